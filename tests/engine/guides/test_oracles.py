from support import SUSSMAN

from blockstep.engine.api import Problem, seeded_problem
from blockstep.engine.guides import blocks, oracles
from blockstep.engine.world.goal import Goal
from blockstep.engine.world.state import make_state


def test_noise_is_keyed_by_seed_state_and_goal():
    one, other = (SUSSMAN, SUSSMAN.start), (SUSSMAN, make_state(["a", "b", "c"]))
    same_state = (Problem(other[1], SUSSMAN.goal), SUSSMAN.start)
    noisy = oracles.noisy_oracle(1, seed=0)
    assert noisy([one, other]) == noisy([other, same_state])[::-1]
    assert noisy([one]) != oracles.noisy_oracle(1, seed=1)([one])
    assert noisy([one])[0] % 1 != noisy([(Problem(SUSSMAN.start, Goal(make_state(["cba"]))), SUSSMAN.start)])[0] % 1


def test_the_shuffled_oracle_deals_out_its_sources_errors():
    problem = seeded_problem(6, 0)
    queries = [(problem, seeded_problem(6, 1, index).start) for index in range(80)]
    truths = oracles.exact_value()(queries)

    def source(asked):
        return [
            truth + 10 * (len(state) % 2) for truth, (_, state) in zip(oracles.exact_value()(asked), asked, strict=True)
        ]

    shuffled = blocks.shuffled_oracle(source, seed=0)(queries)
    assert {estimate - truth for estimate, truth in zip(shuffled, truths, strict=True)} == {0, 10}
    assert shuffled != source(queries)
