import pytest

from blockstep.engine.errors import InputError
from blockstep.engine.run.options import OPTIONS, spell


@pytest.mark.parametrize("name", OPTIONS)
def test_every_suggestion_is_read_back_as_itself(name):
    offered = [value for value in OPTIONS[name].suggestions if value is not None]
    assert [OPTIONS[name].parse(spell(value)) for value in offered] == offered


@pytest.mark.parametrize(
    ("name", "ends", "outside", "message"),
    [
        ("rollout", (0, 10**6), ("-1", "1000001", "1.5", ""), "a whole number from 0 to 1,000,000"),
        ("gamma", (0.01, 1), ("0.009", "1.01", "nan", "x"), "a number from 0.01 to 1"),
        ("memory", (True, False), ("yes",), "one of on, off"),
    ],
)
def test_an_option_takes_the_ends_of_its_range_and_nothing_outside(name, ends, outside, message):
    parse = OPTIONS[name].parse
    assert tuple(parse(spell(end)) for end in ends) == ends
    for text in outside:
        with pytest.raises(InputError, match=f"^must be {message}, not '{text}'$"):
            parse(text)
