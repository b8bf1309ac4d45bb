"""Run files. One holds the whole run, so it opens without any search or model, and can go on from there."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..collector import rare_collections
from ..errors import InputError
from ..formats.files import read_text, write_atomically
from ..formats.problem_file import naming
from ..guides.user_code import place_of
from ..puzzle.protocol import Move, Puzzle, State
from ..search.task import Options, Reason
from .answers import Edits
from .driver import RULES, Run
from .own_puzzle import check_savable
from .own_search import search_for
from .parts import FAMILIES, NO_WATCHER, ROLES, SAVED, named_by_file
from .puzzles import DEFAULT_KIND, reader_for
from .searches import SEARCHES
from .settings import Settings
from .stored.columns import DAMAGE, damaged
from .stored.run import ChangedPuzzleError, StoredRun, checksum, write_run
from .stored.search import NOT_LOADED, add_described_search, describe_search
from .tape import Document, Tape, read_state, read_value, replay, write_state, write_value
from .transcripts import read_exchanges, write_exchanges

FORMAT = 2
MAX_RUN_BYTES = 2**30

type Predictions = Mapping[tuple[State, Move], State]


class SavedRun(NamedTuple):
    run: Run
    watched: Predictions
    """What the watching world model had predicted."""


@rare_collections()
def save_run(path: Path, run: Run, watched: Predictions | None = None) -> None:
    if run.is_trace:
        raise InputError("a trace cannot be saved as a run; export it as .trace.json, .dot or .csv")
    if run.is_replay:
        raise InputError("this search is a replay of a log; open the log itself to see it again")
    check_savable(run.tree)
    start, goal = run.problem.written()
    names = {role: run.settings.part(role).removeprefix(f"{SAVED}:") for role in (*ROLES, "watch")}
    names |= {role: f"given {role}" for role in run.given}
    search = names["search"] = run.settings.search.removesuffix(NOT_LOADED)
    is_stuck = isinstance(run, StoredRun) and run.result is not None and run.result.reason is Reason.STUCK
    result = None if is_stuck else run.result  # it is saved again as it was opened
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
        "seconds": run.seconds,
        "watched": [[state, move, write_state(predicted)] for (state, move), predicted in (watched or {}).items()],
    }
    if run.meter.tokens:
        document["tokens"] = run.meter.tokens
    if exchanges := {role: write_exchanges(kept) for role in ROLES if (kept := run.exchanges(role))}:
        document["exchanges"] = exchanges
    if place_of(search):
        document["search"] = describe_search(run.settings)
    document["run"] = write_run(run)
    document["checksum"] = _checksum(document)
    text = json.dumps(document, separators=(",", ":"), allow_nan=False) + "\n"
    if len(text) > MAX_RUN_BYTES:
        raise InputError(f"the run would take {len(text) / 2**30:.1f} GB, and a run file can have at most 1 GB")
    write_atomically(path, text)


@rare_collections()
def load_run(path: Path, parts: Mapping[str, str] | None = None) -> SavedRun:
    """Open a run file. `parts` names what to go on with: a file's own names never load code.

    Its keys are the roles, "watch", and for a user's own code "search" and "puzzle".
    """
    with naming(path):
        document = _read_document(path)
        try:
            problem = _problem(document["problem"], (parts or {}).get("puzzle"))
            settings = _settings(document, parts or {})
        except InputError:
            raise
        except DAMAGE as error:
            raise damaged(error) from None
        try:
            return SavedRun(_run(document, problem, settings), _watched(document["watched"], problem))
        except ChangedPuzzleError:
            raise
        except DAMAGE as error:
            raise damaged(error) from None


def _run(document: Document, problem: Puzzle, settings: Settings) -> Run:
    edits = _edits(document["edits"], problem)
    if document["format"] == 1:
        tape = Tape(document["outputs"])
        run = Run(problem, settings, earlier=tape, edits=edits, rules=document["rules"])
        _restore_talk(run, document)
        replay(run, tape, document)
    elif document["checksum"] == _checksum(document):
        run = StoredRun(document["run"], problem, settings, edits, document["rules"])
        _restore_talk(run, document)
    else:
        raise ValueError("its contents do not match its checksum")
    run.seconds = float(document["seconds"])
    return run


def _restore_talk(run: Run, document: Document) -> None:
    """Give the run the tokens that it spent, and its exchanges with language models."""
    run.meter.tokens = max(0, int(document.get("tokens", 0)))
    for role, stored in document.get("exchanges", {}).items():
        run.earlier_exchanges[role] = read_exchanges(run.problem, stored)


def _checksum(document: Document) -> int:
    """Most of a run is read only when it is looked at, so this is what finds damage at once."""
    return checksum([document["problem"]["start"], document["problem"]["goal"], document["run"]])


def _read_document(path: Path) -> Document:
    try:
        document = json.loads(read_text(path, MAX_RUN_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"the run file is damaged or cut short: {error}") from None
    if not isinstance(document, dict) or document.get("blockstep") != "run":
        raise InputError("this is JSON, but not a blockstep run")
    if (version := document.get("format")) not in range(1, FORMAT + 1):
        raise InputError(f"the run has format {repr(version)[:20]}; this blockstep reads up to {FORMAT}, so upgrade it")
    if (rules := document.setdefault("rules", 1)) not in range(1, RULES + 1):
        raise InputError(f"the run has rules {repr(rules)[:20]}; this blockstep knows up to {RULES}, so upgrade it")
    return document


def _problem(stored: Document, named_again: str | None) -> Puzzle:
    reader = reader_for(stored.get("puzzle", DEFAULT_KIND), named_again)
    return reader(stored["start"], stored["goal"], str(stored["name"]))


def _settings(document: Document, parts: Mapping[str, str]) -> Settings:
    stored = document["settings"]
    names = {role: named_by_file(role, stored[role]) for role in ROLES}
    names["watch"] = NO_WATCHER if stored["watch"] == NO_WATCHER else named_by_file("world", stored["watch"])
    if "world" in parts and (parts["world"] == "simulator") != (names["world"] == "simulator"):
        raise InputError("a saved run cannot change between the simulator and a world model")
    # Opening does not need the family, which only says what `auto` would stand for from here on.
    family = stored["family"] if stored["family"] in FAMILIES else Settings.family
    options = Options(**stored["options"])
    names |= {role: parts[role] for role in names if role in parts}
    search = search_for(stored["search"], parts.get("search"))
    if place_of(search) and search not in SEARCHES and "search" in document:
        search = add_described_search(search, document["search"])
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
