"""Keeps results between runs. If the cache cannot be read or written, lint is slower but still works."""

import hashlib
import os
import pickle
import sqlite3
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_LINT_FOLDER = Path(__file__).parents[1]
_KEPT_SECONDS = 30 * 24 * 3600
_FAILURES = (sqlite3.Error, OSError)


class Cache:
    """Without a folder, it keeps results only for this run."""

    def __init__(self, folder: Path | None = None) -> None:
        self._values: dict[bytes, Any] = {}
        self._unsaved: set[bytes] = set()
        self._database, self._version = None, b""
        if folder:
            with suppress(*_FAILURES):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                database = sqlite3.connect(folder / "lint.sqlite3")
                database.execute("PRAGMA synchronous = OFF")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, made INT, value BLOB)"
                )
                self._database, self._version = database, _code_version()

    def key(self, content: bytes, *arguments: object) -> bytes:
        """Return the key for a result that depends only on this content and these arguments."""
        return hashlib.sha256(self._version + ascii(arguments).encode() + content).digest()

    def get(self, key: bytes) -> Any:
        if key not in self._values and self._database:
            with suppress(*_FAILURES, pickle.UnpicklingError, EOFError):
                for (value,) in self._database.execute("SELECT value FROM results WHERE key = ?", [key]):
                    self._values[key] = pickle.loads(value)
        return self._values.get(key)

    def set(self, key: bytes, value: object, *, keep: bool = True) -> None:
        self._values[key] = value
        if keep:
            self._unsaved.add(key)

    def save(self) -> None:
        if self._database and self._unsaved:
            now = int(time.time())
            rows = [(key, now, pickle.dumps(self._values[key])) for key in self._unsaved]
            with suppress(*_FAILURES), self._database:
                self._database.execute("DELETE FROM results WHERE made < ?", [now - _KEPT_SECONDS])
                self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)


def _code_version() -> bytes:
    """Return a hash that changes when lint's code or one of its parsers does."""
    specs = map(find_spec, ("docutils", "markdown_it", "griffe"))
    installed = [Path(spec.origin).stat().st_mtime_ns for spec in specs if spec and spec.origin]
    version = hashlib.sha256(f"{sys.version}{installed}".encode())
    # This runs at every start, and pathlib's rglob is much slower.
    for folder, subfolders, names in os.walk(_LINT_FOLDER):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                version.update(file.read())
    return version.digest()
