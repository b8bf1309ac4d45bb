"""Run files. Opening one replays the search on the stored outputs, so it needs no model and can go on from there."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..collector import rare_collections
from ..errors import InputError
from ..formats.files import read_text, write_atomically
from ..formats.notation import read_problem, write_problem
from ..formats.problem_file import naming
from ..search.events import Phase
from ..search.task import Options, Reason
from ..world.state import Move, State, why_illegal
from .answers import Edits
from .driver import Run
from .parts import ROLES, SAVED, named_by_file
from .settings import NO_WATCHER, Settings
from .tape import Tape, read_move, read_state, read_value, write_state, write_tape, write_value

FORMAT = 1
MAX_RUN_BYTES = 2**30
Predictions = Mapping[tuple[State, Move], State]


class SavedRun(NamedTuple):
    run: Run
    watched: Predictions
    """What the watching world model had predicted."""


@rare_collections()
def save_run(path: Path, run: Run, watched: Predictions | None = None) -> None:
    start, goal = write_problem(run.problem)
    names = {role: run.settings.part(role).removeprefix(f"{SAVED}:") for role in (*ROLES, "watch")}
    document = {
        "blockstep": "run",
        "format": FORMAT,
        "problem": {"name": run.problem.name, "start": start, "goal": goal},
        "settings": asdict(run.settings) | names | {role: f"given {role}" for role in run.given},
        "edits": {
            "moves": [[write_state(state), move] for state, move in run.edits.moves.items()],
            "values": [[write_state(state), write_value(value)] for state, value in run.edits.values.items()],
        },
        "result": run.result and {"reason": run.result.reason, "detail": run.result.detail, "plan": run.result.plan},
        "steps": len(run.timeline.step_ends),
        "seconds": run.seconds,
        "calls": run.answerer.calls,
        "events": [(event.phase, event.node.id) for event in run.timeline.events],
        "outputs": write_tape(run.answerer.outputs),
        "watched": [[state, move, write_state(predicted)] for (state, move), predicted in (watched or {}).items()],
    }
    write_atomically(path, json.dumps(document, separators=(",", ":"), allow_nan=False) + "\n")


@rare_collections()
def load_run(path: Path, parts: Mapping[str, str] | None = None) -> SavedRun:
    """`parts` names, by role, what to go on with. The file's own names are used only where they run no code."""
    with naming(path):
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
        try:
            return _replay(document, parts or {})
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, AssertionError) as error:
            raise InputError(f"the run file is damaged: {type(error).__name__}: {str(error)[:100]}") from None


def _replay(document: dict[str, Any], parts: Mapping[str, str]) -> SavedRun:
    stored, tape = document["problem"], Tape(document["outputs"])
    problem = read_problem(stored["start"], stored["goal"], str(stored["name"]))
    edits = Edits(
        {read_state(state): read_move(move) for state, move in document["edits"]["moves"]},
        {read_state(state): read_value(value) for state, value in document["edits"]["values"]},
    )
    if any(why_illegal(*forced) for forced in edits.moves.items()):
        raise ValueError("a forced move is illegal")
    run = Run(problem, _settings(document["settings"], parts), earlier=tape, edits=edits)
    events, result = document["events"], document["result"]
    for number, (phase, node) in enumerate(events):
        if phase == Phase.END:
            run.seconds = float(document["seconds"])
        if phase == Phase.END and result["reason"] in (Reason.TIME, Reason.PART):  # the search did not choose to end
            if len(run.timeline.step_ends) < document["steps"] - 1:
                run.advance()
            run.answerer.calls.update({role: int(document["calls"][role]) for role in ROLES})
            run.end(Reason(result["reason"]), str(result["detail"]))
        elif not ((event := next(run, None)) and event.phase == phase and event.node.id == node):
            raise InputError(f"the run file is damaged: event {number:,} does not follow from the outputs before it")
    if not events or bool(result) != bool(run.result) or (run.result and run.result.reason != result["reason"]):
        raise InputError("the run file is damaged: its result does not follow from its events")
    if len(run.timeline.step_ends) < document["steps"]:
        run.advance()
    tape.playing, run.seconds = False, float(document["seconds"])
    watched = {(read_state(state), read_move(move)): read_state(after) for state, move, after in document["watched"]}
    return SavedRun(run, watched)


def _settings(stored: dict[str, Any], parts: Mapping[str, str]) -> Settings:
    names = {role: named_by_file(role, stored[role]) for role in ROLES}
    names["watch"] = NO_WATCHER if stored["watch"] == NO_WATCHER else named_by_file("world", stored["watch"])
    if "world" in parts and (parts["world"] == "simulator") != (names["world"] == "simulator"):
        raise InputError("a saved run cannot change between the simulator and a world model")
    options = Options(**stored["options"])
    return Settings(
        stored["search"], seed=int(stored["seed"]), family=str(stored["family"]), options=options, **{**names, **parts}
    )
