"""Parallel trajectories. Each writes a test, writes a candidate, and revises until its own test passes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random

from .bench import Bench, Draft, System, Verdict


@dataclass
class Trajectory:
    test: Hashable
    drafts: list[Draft]
    verdicts: list[Verdict] = field(default_factory=list)
    """Its own test's, on each draft."""

    @property
    def candidate(self) -> Draft:
        return self.drafts[-1]

    @property
    def calls(self) -> int:
        """Writing the test and each draft, and running the test where that could have led to a revision."""
        return 1 + len(self.drafts) + sum(verdict.calls for verdict in self.verdicts)

    def within(self, rounds: int) -> Trajectory:
        """What it would have been with fewer rounds. The last round's draft is the candidate, so it goes untested."""
        return Trajectory(self.test, self.drafts[:rounds], self.verdicts[: rounds - 1])


def explore(bench: Bench, system: System, trajectories: int, rounds: int, seed: int) -> list[Trajectory]:
    """Each has a random stream of its own, so fewer trajectories or rounds give a part of the same picture."""
    agent = bench.agent(system)
    streams = [Random(f"{seed}|{bench.name}|{system.name}|{index}") for index in range(trajectories)]
    tests = agent.write_tests(streams)
    lanes = [Trajectory(test, [draft]) for test, draft in zip(tests, agent.write(streams), strict=True)]
    going = list(zip(lanes, streams, strict=True))
    for _ in range(rounds - 1):
        verdicts = bench.run_tests([(lane.test, lane.candidate) for lane, _ in going])
        for (lane, _), verdict in zip(going, verdicts, strict=True):
            lane.verdicts.append(verdict)
        going = [(lane, stream) for lane, stream in going if not lane.verdicts[-1].passed]
        if not going:
            break
        revised = agent.revise(
            [(lane.candidate, lane.verdicts[-1]) for lane, _ in going], [stream for _, stream in going]
        )
        for (lane, _), draft in zip(going, revised, strict=True):
            lane.drafts.append(draft)
    return lanes
