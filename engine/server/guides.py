"""The policy, the value and the world model. Each fills in its template, asks, and reads the samples as written."""

import math
import os
import zlib
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ..errors import PartError
from ..guides.protocols import Exchange, Exchanges, PolicyQuery, Proposed, Unreadable, ValueQuery, WorldQuery
from ..puzzle.protocol import Move, Puzzle, State
from ..stopping import Stop
from ..wording import count, listed
from . import variables
from .asking import Asker
from .messages import Request, Sample
from .meter import Meter
from .reading import answer_line, answer_lines, read_estimate
from .templates import load_templates
from .wordings import WORDINGS


class _Served:
    """A model on a server, with the templates for one role."""

    def __init__(self, model: str, role: str, seed: int, meter: Meter, stop: Stop) -> None:
        self.model = model
        self.seed = seed
        self.meter = meter
        self.templates = load_templates(role)
        self.asker = Asker(role, meter, stop)
        self.exchanges: Exchanges = {}

    def question(self, problem: Puzzle, state: State, move: Move | None = None, moves: Sequence[Move] = ()) -> str:
        if problem.kind not in WORDINGS:
            raise PartError(f"the {self.asker.role} has prompts for {listed(list(WORDINGS))}, not {problem.kind}")
        wording = WORDINGS[problem.kind]
        return self.templates[problem.kind].fill(
            state=wording.state(state),
            goal=wording.goal(problem),
            move="" if move is None else wording.move(move),
            moves=", ".join(map(wording.move, moves)),
        )

    def ask(self, problems: Sequence[Puzzle], questions: Sequence[str]) -> list[list[Sample]]:
        requests = list(map(self._request, problems, questions, strict=True))
        return [reply.samples for reply in self.asker.ask(requests)]

    def _request(self, problem: Puzzle, question: str) -> Request:
        template = self.templates[problem.kind]
        return {
            "model": self.model,
            "messages": [*template.opening, {"role": "user", "content": question}],
            "n": template.samples,
            # One seed for every question would give them all the same luck.
            "seed": zlib.crc32(f"{self.seed}|{question}".encode()) // 2,
            **template.request,
        }

    def transcribe(self, problem: Puzzle, question: str, samples: Sequence[Sample], reading: str) -> Exchange:
        texts = []
        for number, sample in enumerate(samples, 1):
            heading = f"[sample {number}]\n" if len(samples) > 1 else ""
            ending = "\n[cut off at max_tokens]" if sample.cut_off else ""
            texts.append(heading + sample.text + ending)
        return Exchange(self.templates[problem.kind].preamble, question, "\n".join(texts), reading)


class ServedPolicy(_Served):
    """A move's probability is its share of the answers. A move that the model never wrote is never tried."""

    def __call__(self, queries: Sequence[PolicyQuery]) -> list[Proposed]:
        questions = [self.question(problem, state, moves=moves) for problem, state, moves in queries]
        replies = self.ask([problem for problem, _, _ in queries], questions)
        return list(map(self._proposals, queries, questions, replies, strict=True))

    def _proposals(self, query: PolicyQuery, question: str, samples: list[Sample]) -> Proposed:
        problem, state, moves = query
        votes = Counter([*self._moves_in(problem, sample) for sample in samples])
        answers = votes.total()
        unreadable = votes.pop(None, 0)
        places = {move: place for place, move in enumerate(moves)}
        shares, reading = {}, []
        for move, times in votes.most_common():  # ties keep the order in which the model wrote them
            reading.append(f"{problem.show_move(move)}: {times} of {answers}")
            if move in places:
                shares[places[move]] = times / answers
            else:
                self.meter.illegal += times
                reading[-1] += f", illegal: {problem.why_illegal(state, move)}"
        if unreadable:
            reading.append(f"unreadable: {unreadable} of {answers}")

        self.meter.answers += answers
        self.meter.unreadable += unreadable
        self.exchanges[state, None] = self.transcribe(problem, question, samples, "\n".join(reading))
        return Proposed(shares, len(moves))

    def _moves_in(self, problem: Puzzle, sample: Sample) -> list[Move | None]:
        """Give the sample's different moves, or one None if it has no move."""
        template, wording = self.templates[problem.kind], WORDINGS[problem.kind]
        read = (wording.read_move(problem, line) for line in answer_lines(sample, template.label))
        moves = list(dict.fromkeys(move for move in read if move is not None))
        return moves[: template.most_moves] or [None]


class ServedValue(_Served):
    """The mean of the samples that can be read. If none can, the state cannot be scored."""

    def __call__(self, queries: Sequence[ValueQuery]) -> list[float]:
        questions = [self.question(problem, state) for problem, state in queries]
        replies = self.ask([problem for problem, _ in queries], questions)
        return list(map(self._estimate, queries, questions, replies, strict=True))

    def _estimate(self, query: ValueQuery, question: str, samples: list[Sample]) -> float:
        problem, state = query
        template = self.templates[problem.kind]
        moves_left = WORDINGS[problem.kind].moves_left(state) if template.verdicts else 0
        estimates, reading = [], []
        for sample in samples:
            line = answer_line(sample, template.label)
            estimate = read_estimate(line, template.verdicts)
            if estimate is None:
                reading.append("unreadable")
            else:
                estimates.append(moves_left + estimate)
                reading.append(f"{line} ({estimates[-1]:g})" if template.verdicts else f"{estimate:g}")

        if estimates:
            value = fmean(estimates)
            outcome = f"The mean of {count(len(estimates), 'answer')} is {value:.2f}."
        else:
            value = math.inf
            outcome = "The state cannot be scored, so the search takes it for a dead end."
        self.meter.answers += len(samples)
        self.meter.unreadable += len(samples) - len(estimates)
        self.exchanges[state, None] = self.transcribe(problem, question, samples, f"{', '.join(reading)}\n{outcome}")
        return value


class ServedWorld(_Served):
    """The next state as the model writes it, whether or not it is possible."""

    def __call__(self, queries: Sequence[WorldQuery]) -> list[State]:
        questions = [self.question(problem, state, move) for problem, state, move in queries]
        replies = self.ask([problem for problem, _, _ in queries], questions)
        return list(map(self._prediction, queries, questions, replies, strict=True))

    def _prediction(self, query: WorldQuery, question: str, samples: list[Sample]) -> State:
        problem, state, move = query
        wording, (sample,) = WORDINGS[problem.kind], samples
        predicted = wording.read_state(problem, answer_line(sample, self.templates[problem.kind].label))
        reading = "unreadable" if predicted is None else wording.state(predicted)
        self.exchanges[state, move] = self.transcribe(problem, question, samples, reading)
        self.meter.answers += 1
        if predicted is None:
            self.meter.unreadable += 1
            return Unreadable(sample.text)
        return predicted


GUIDES = frozendict(policy=ServedPolicy, value=ServedValue, world=ServedWorld)


def facts_behind(role: str) -> list[object]:
    """Give what a run's result depends on besides the model's name: the server, the budget and the templates."""
    return [os.environ.get(variables.ADDRESS), variables.number(variables.TOKEN_BUDGET), load_templates(role)]
