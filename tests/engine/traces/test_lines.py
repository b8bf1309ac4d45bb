import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.errors import InputError
from blockstep.engine.traces.lines import read_update, update_from

VALUES = st.one_of(
    st.none(), st.booleans(), st.integers(), st.integers(2**52, 2**70), st.floats(), st.text(max_size=3), st.just([1])
)
KEYS = st.sampled_from(["node", "parent", "state", "prior", "value", "n", "q", "score", "pruned", "text", "step", "x"])


def outcome(read, given):
    try:
        return repr(read(given))
    except InputError as error:
        return str(error)


@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_a_line_means_the_same_as_text_and_as_parsed_data(fields):
    written = {"node": 1, **fields}
    if written["node"] is None:  # such a line's figures are never used
        written = {"step": written.get("step")}
    assert outcome(read_update, json.dumps(written)) == outcome(update_from, written)


def test_what_strict_json_forbids_is_still_read():
    update = read_update('{"node": 100000000000000000000001, "q": NaN, "value": -Infinity, "score": 1e999, "n": "3"}')
    assert (update.node, update.value, update.score, update.n) == (10**23 + 1, -math.inf, math.inf, 3)
    assert math.isnan(update.q)


def test_a_wrong_type_is_named_in_the_traces_own_words():
    with pytest.raises(InputError, match='"q" is true, but must be a number'):
        read_update('{"node": 1, "q": true}')
