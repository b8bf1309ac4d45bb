"""A digest of everything that a study's figures depend on, so that unfinished work is resumed only if it still fits."""

import ast
import hashlib
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from ..nets.card import SUFFIX, shipped_path
from ..run.parts import look_up
from .design import Study
lazy from ..nets import pretrained
lazy from ..server.guides import facts_behind

_ENGINE = Path(__file__).parent.parent
_LANGUAGE_MODEL = "hf:"


class Contents:
    """The code and the models that a study runs, known by their content."""

    def __init__(self, parts: Sequence[tuple[str, str]], code: Sequence[Path]) -> None:
        shipped = shipped_path("sequence", "policy").parent
        ours = [*sorted(_ENGINE.rglob("*.py")), *sorted(shipped.glob(f"*{SUFFIX}"))]
        self.facts: list[tuple[str, object]] = [("blockstep", [version("blockstep"), *map(_digest, ours)])]
        """Each thing's name and what identifies it. Where a file lies is no part of this."""

        files = {*files_behind(file) for file in code}
        for role, name in parts:
            if name.startswith(_LANGUAGE_MODEL):
                model = name.removeprefix(_LANGUAGE_MODEL)
                self.facts.append((name, [Path(pretrained.folder_of(model)).name, pretrained.chosen_placement()]))
                if Path(model).is_dir():  # on the Hub, the commit that names the folder stands for the content
                    files.update(file.resolve() for file in Path(model).iterdir() if file.is_file())
            elif look_up(role, name).uses_tokens:
                self.facts.append((name, facts_behind(role)))
            elif file := look_up(role, name).file:
                files.update(files_behind(file))
        self.times = {file: _change_time(file) for file in files}
        self.digests = {file: _digest(file) for file in sorted(files)}
        self.facts += [(file.name, digest) for file, digest in self.digests.items() if file.parent != shipped.resolve()]


class Fingerprint:
    """Covers the settings and problems, blockstep's version, engine and models, and the content of the user's parts."""

    def __init__(self, study: Study) -> None:
        contents = Contents(study.parts, study.code)
        self._times, self._digests = contents.times, contents.digests
        facts = [study.experiments, contents.facts, self._digests]
        self.digest = hashlib.sha256(repr(facts).encode(errors="backslashreplace")).hexdigest()
        self._loaded_again = [file for file in self._digests if file.suffix in (".py", SUFFIX)]

    def changed_file(self) -> Path | None:
        """A part's code or checkpoint that is no longer what it was. Other files, such as a log, may change."""
        for file in self._loaded_again:
            if (time := _change_time(file)) != self._times[file]:
                if _digest(file) != self._digests[file]:
                    return file
                self._times[file] = time
        return None


def files_behind(part: Path) -> set[Path]:
    """A part's file and, if it is Python, the files that it imports from beside it or names in a string.

    The code is read and never run. It may find more files than the part uses, which only makes a study start afresh.
    """
    part = part.resolve()
    found, unread = {part}, [part]
    while unread:
        source = unread.pop()
        if source.suffix != ".py":
            continue
        packages = [folder for folder in source.parents if folder.is_relative_to(part.parent)]
        for name in set(_names_in(source)):
            for folder in {*packages, source.parent, Path.cwd()}:
                new = set(_files_called(name, folder)) - found
                found |= new
                unread += new
    return found


def _names_in(source: Path) -> Iterator[str]:
    """The modules that a Python file imports, and its strings."""
    try:
        tree = ast.parse(source.read_bytes())
    except OSError, SyntaxError, ValueError:
        return  # loading the part will say what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _files_called(name: str, folder: Path) -> list[Path]:
    """The files that a name could stand for: as a path, a folder of modules, or a module with its packages."""
    candidates = [folder / name]
    module = folder
    for word in filter(str.isidentifier, name.split(".")):
        module /= word
        candidates += [module.with_suffix(".py"), module / "__init__.py"]
    try:
        if name.strip("./"):
            candidates += (folder / name).glob("*.py")
        return [path.resolve() for path in candidates if path.is_file()]
    except OSError, ValueError:  # most strings are no path at all
        return []


def _digest(file: Path) -> str | None:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:
        return None


def _change_time(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns
