"""Run files. Opening one replays the search on the stored outputs, so it needs no model and can go on from there."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..collector import rare_collections
from ..errors import InputError
from ..formats.files import read_text, write_atomically
from ..formats.problem_file import naming
from ..puzzle.protocol import Move, Puzzle, State
from ..search.events import Phase
from ..search.task import Options, Reason
from .answers import Edits
from .driver import RULES, Run
from .own_puzzle import check_savable
from .own_search import search_for
from .parts import FAMILIES, NO_WATCHER, ROLES, SAVED, named_by_file
from .puzzles import DEFAULT_KIND, reader_for
from .settings import Settings
from .tape import Tape, read_state, read_value, write_state, write_tape, write_value
from .transcripts import read_exchanges, write_exchanges

FORMAT = 1
MAX_RUN_BYTES = 2**30
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, AssertionError)
"""What reading a value of the wrong shape can raise. InputError is a ValueError."""

type Document = dict[str, Any]
type Predictions = Mapping[tuple[State, Move], State]


class SavedRun(NamedTuple):
    run: Run
    watched: Predictions
    """What the watching world model had predicted."""


@rare_collections()
def save_run(path: Path, run: Run, watched: Predictions | None = None) -> None:
    if run.is_replay:
        raise InputError("this search is a replay of a log; open the log itself to see it again")
    check_savable(run.tree)
    start, goal = run.problem.written()
    names = {role: run.settings.part(role).removeprefix(f"{SAVED}:") for role in (*ROLES, "watch")}
    names |= {role: f"given {role}" for role in run.given}
    result = run.result
    document = {
        "blockstep": "run",
        "format": FORMAT,
        "rules": run.rules,
        "problem": {"puzzle": run.problem.kind, "name": run.problem.name, "start": start, "goal": goal},
        "settings": asdict(run.settings) | names,
        "edits": {
            "moves": [[write_state(state), move] for state, move in run.edits.moves.items()],
            "values": [[write_state(state), write_value(value)] for state, value in run.edits.values.items()],
        },
        "result": result and {"reason": result.reason, "detail": result.detail, "plan": result.plan},
        "steps": len(run.timeline.step_ends),
        "seconds": run.seconds,
        "calls": run.answerer.calls,
        "events": [(event.phase, event.node.id) for event in run.timeline.events],
        "outputs": write_tape(run.answerer.outputs),
        "watched": [[state, move, write_state(predicted)] for (state, move), predicted in (watched or {}).items()],
    }
    if run.meter.tokens:
        document["tokens"] = run.meter.tokens
    if exchanges := {role: write_exchanges(kept) for role in ROLES if (kept := run.exchanges(role))}:
        document["exchanges"] = exchanges
    write_atomically(path, json.dumps(document, separators=(",", ":"), allow_nan=False) + "\n")


@rare_collections()
def load_run(path: Path, parts: Mapping[str, str] | None = None) -> SavedRun:
    """Open a run file. `parts` names what to go on with: a file's own names never load code.

    Its keys are the roles, "watch", and for a user's own code "search" and "puzzle".
    """
    with naming(path):
        document = _read_document(path)
        try:
            problem = _problem(document["problem"], (parts or {}).get("puzzle"))
            settings = _settings(document["settings"], parts or {})
        except InputError:
            raise
        except _DAMAGE as error:
            raise _damaged(error) from None
        try:
            return SavedRun(_replay(document, problem, settings), _watched(document["watched"], problem))
        except _DAMAGE as error:
            raise _damaged(error) from None


def _damaged(error: Exception) -> InputError:
    cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    return InputError(f"the run file is damaged: {cause[:120]}")


def _read_document(path: Path) -> Document:
    try:
        document = json.loads(read_text(path, MAX_RUN_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"the run file is damaged or cut short: {error}") from None
    if not isinstance(document, dict) or document.get("blockstep") != "run":
        raise InputError("this is JSON, but not a blockstep run")
    if (version := document.get("format")) != FORMAT:
        raise InputError(
            f"the run has format {repr(version)[:20]}; this blockstep reads format {FORMAT}, so upgrade it"
        )
    if (rules := document.setdefault("rules", 1)) not in range(1, RULES + 1):
        raise InputError(f"the run has rules {repr(rules)[:20]}; this blockstep knows up to {RULES}, so upgrade it")
    return document


def _problem(stored: Document, named_again: str | None) -> Puzzle:
    reader = reader_for(stored.get("puzzle", DEFAULT_KIND), named_again)
    return reader(stored["start"], stored["goal"], str(stored["name"]))


def _settings(stored: Document, parts: Mapping[str, str]) -> Settings:
    names = {role: named_by_file(role, stored[role]) for role in ROLES}
    names["watch"] = NO_WATCHER if stored["watch"] == NO_WATCHER else named_by_file("world", stored["watch"])
    if "world" in parts and (parts["world"] == "simulator") != (names["world"] == "simulator"):
        raise InputError("a saved run cannot change between the simulator and a world model")
    # The replay does not need the family, which only says what `auto` would stand for from here on.
    family = stored["family"] if stored["family"] in FAMILIES else Settings.family
    options = Options(**stored["options"])
    names |= {role: parts[role] for role in names if role in parts}
    search = search_for(stored["search"], parts.get("search"))
    return Settings(search, seed=int(stored["seed"]), family=family, options=options, **names)


def _edits(stored: Document, problem: Puzzle) -> Edits:
    moves = {read_state(problem, state): problem.move_from(move) for state, move in stored["moves"]}
    values = {read_state(problem, state): read_value(value) for state, value in stored["values"]}
    if any(problem.why_illegal(state, move) for state, move in moves.items()):
        raise ValueError("a forced move is illegal")
    return Edits(moves, values)


def _watched(stored: list[Any], problem: Puzzle) -> Predictions:
    return {
        (read_state(problem, state), problem.move_from(move)): read_state(problem, predicted)
        for state, move, predicted in stored
    }


def _replay(document: Document, problem: Puzzle, settings: Settings) -> Run:
    """Run the search on the stored outputs, checking each event against the stored one."""
    tape = Tape(document["outputs"])
    run = Run(problem, settings, earlier=tape, edits=_edits(document["edits"], problem), rules=document["rules"])
    run.meter.tokens = max(0, int(document.get("tokens", 0)))
    for role, stored in document.get("exchanges", {}).items():
        run.earlier_exchanges[role] = read_exchanges(problem, stored)
    events, result = document["events"], document["result"]
    for number, (phase, node) in enumerate(events):
        if phase == Phase.END:
            run.seconds = float(document["seconds"])
            if result["reason"] in (Reason.TIME, Reason.TOKENS, Reason.PART):
                _end_from_outside(run, document)
                continue
        event = next(run, None)
        if event is None or event.phase != phase or event.node.id != node:
            raise ValueError(f"event {number:,} does not follow from the outputs before it")

    stored_reason = result["reason"] if result else None
    replayed_reason = run.result.reason if run.result else None
    if not events or replayed_reason != stored_reason:
        raise ValueError("its result does not follow from its events")
    if len(run.timeline.step_ends) < document["steps"]:
        run.advance()  # to the end of the step
    tape.playing = False
    run.seconds = float(document["seconds"])
    return run


def _end_from_outside(run: Run, document: Document) -> None:
    """End the replay as the run ended: by a limit or a failed part, which the search itself did not choose."""
    if len(run.timeline.step_ends) < document["steps"] - 1:
        run.advance()  # to the end of the step
    run.answerer.calls.update({role: int(document["calls"][role]) for role in ROLES})
    run.end(Reason(document["result"]["reason"]), str(document["result"]["detail"]))
