"""The replies that are kept on disk, and the tokens that each command has spent. SQLite lets processes share them."""

import hashlib
import json
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import PartError
from . import variables
from .messages import Reply, Request, Sample

_TABLES = """
    CREATE TABLE IF NOT EXISTS replies (digest TEXT PRIMARY KEY, reply TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS spending (command TEXT PRIMARY KEY, tokens INTEGER NOT NULL);
"""
_THIS_PROCESS = uuid.uuid4().hex


def digest_of(address: str, request: Request) -> str:
    """Name a request to a server. Only this digest is stored, because an address may hold a password."""
    return hashlib.sha256(json.dumps([address, request], sort_keys=True).encode()).hexdigest()


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._command = os.environ.get(variables.COMMAND) or _THIS_PROCESS

    def find(self, digest: str) -> Reply | None:
        row = self._database.execute("SELECT reply FROM replies WHERE digest = ?", [digest]).fetchone()
        if row is None:
            return None
        samples, tokens, estimated = json.loads(row[0])
        return Reply([Sample(*sample) for sample in samples], tokens, estimated)

    def keep(self, digest: str, reply: Reply) -> Reply:
        """Store a reply. If another process stored one first, give that one, so that both runs can be repeated."""
        self._database.execute("INSERT OR IGNORE INTO replies VALUES (?, ?)", [digest, json.dumps(reply)])
        return self.find(digest) or reply

    def spend(self, tokens: int) -> None:
        self._database.execute(
            "INSERT INTO spending VALUES (?, ?) ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens",
            [self._command, tokens],
        )

    def spent(self) -> int:
        """Give the tokens that this command has spent, in all its processes."""
        row = self._database.execute("SELECT tokens FROM spending WHERE command = ?", [self._command]).fetchone()
        return int(row[0]) if row else 0


@contextmanager
def opened(folder: Path) -> Iterator[Store]:
    path = folder / "replies.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30, autocommit=True)) as database:
            database.executescript(_TABLES)
            yield Store(database)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        advice = f"delete it, or set {variables.CACHE} to another folder"
        raise PartError(f"the cache of replies, {path}, cannot be used: {cause}; {advice}") from None
