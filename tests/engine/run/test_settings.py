import pytest

from blockstep.engine.api import InputError, Options, Settings, seeded_problem


def test_a_beam_of_width_zero_is_refused():
    with pytest.raises(InputError, match="width must be a whole number from 1"):
        Settings("beam", options=Options(width=0))


@pytest.mark.parametrize(
    ("blocks", "defaults"),
    [(12, (200, 48, 1, 0.8, None)), (13, (520, 52, 0.00769, 0.9231, None)), (40, (1600, 160, 0.0025, 0.975, 8))],
)
def test_the_defaults_follow_the_problems_size(blocks, defaults):
    options = Settings("mcts").resolved(seeded_problem(blocks, 0)).options
    assert (options.budget, options.max_depth, options.c, options.gamma, options.top) == defaults


def test_an_option_that_was_given_is_kept():
    assert Settings("mcts", options=Options(c=0.0)).resolved(seeded_problem(40, 0)).options.c == 0


def test_a_search_that_replans_asks_the_parts_of_its_inner_search():
    assert Settings("mpc", options=Options(inner="greedy")).roles == ["policy", "world"]
    assert Settings("beam", options=Options(by="policy")).roles == ["policy", "world"]
