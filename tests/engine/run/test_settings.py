import pytest

from blockstep.engine.api import (
    InputError,
    Options,
    Settings,
)


def test_a_beam_of_width_zero_is_refused():
    with pytest.raises(InputError, match="width must be a whole number from 1"):
        Settings("beam", options=Options(width=0))
