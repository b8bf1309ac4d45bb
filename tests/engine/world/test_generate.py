import random
from collections import Counter

import pytest

from blockstep.engine.api import InputError
from blockstep.engine.world.generate import block_names, random_problem, random_state, seeded_problem


@pytest.mark.parametrize(("blocks", "states"), [(3, 13), (4, 73)])
def test_random_states_are_uniform(blocks, states):
    rng, each = random.Random(0), 60
    counts = Counter(random_state(rng, block_names(blocks)) for _ in range(states * each))
    assert len(counts) == states
    assert sum((count - each) ** 2 / each for count in counts.values()) < 2 * states  # χ²


def test_a_random_problem_depends_on_its_seed_and_index():
    assert seeded_problem(30, 1, 2) == seeded_problem(30, 1, 2)
    assert len({seeded_problem(30, seed, index) for seed in range(3) for index in range(3)}) == 9


def test_the_number_of_towers_follows_the_lah_numbers():
    """Of the 501 states of five blocks, 120, 240, 120, 20 and 1 have one to five towers."""

    class Recording(random.Random):
        def choices(self, population, cum_weights):
            self.shares = dict(zip(population, [weight / cum_weights[-1] for weight in cum_weights], strict=True))
            return [1]

    rng = Recording()
    random_state(rng, "abcde")
    assert rng.shares == pytest.approx({1: 120 / 501, 2: 360 / 501, 3: 480 / 501, 4: 500 / 501, 5: 1})


def test_names_are_letters_while_those_last():
    assert (block_names(3), block_names(26)[-1]) == (["a", "b", "c"], "z")
    assert [block_names(count)[:: count - 1] for count in (27, 100)] == [["b01", "b27"], ["b001", "b100"]]


def test_the_goal_differs_from_the_start():
    drawn = [random_problem(random.Random(seed), ["x", "y"]) for seed in range(30)]
    assert all(problem.start != problem.target for problem in drawn)
    assert {(problem.blocks, problem.name) for problem in drawn} == {(("x", "y"), "")}


@pytest.mark.parametrize(("blocks", "shown"), [(1, "1"), (5001, "5,001")])
def test_a_size_out_of_range_is_refused(blocks, shown):
    with pytest.raises(InputError, match=f"^a random problem has 2 to 5,000 blocks, not {shown}$"):
        seeded_problem(blocks, 0)


def test_the_largest_size_is_drawn():
    assert seeded_problem(5000, 0).size == 5000


def test_a_seeded_problem_is_named_and_drawn_by_its_size_seed_and_index():
    problem = seeded_problem(9, 4)
    assert (problem.name, problem) == ("random-9-4-0", random_problem(random.Random("problem|9|4|0"), 9))
