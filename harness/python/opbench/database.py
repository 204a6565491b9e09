"""Reads the views of a results database."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Dict, List, overload

Rows = List[Dict[str, Any]]

_APPLICATION_ID = int.from_bytes(b"OPBC", "big")
# A run that is being stored holds the lock for a moment.
_SECONDS_TO_WAIT = 60


# Python 3.8 cannot subscript the abstract classes.
class Views(Mapping):  # type: ignore[type-arg]
    """Maps each view's name to its rows. A view is read when it is asked for."""

    def __init__(self, database: str | os.PathLike[str]) -> None:
        self._path = Path(database).expanduser().absolute()
        if not self._path.is_file():
            raise FileNotFoundError(f"there is no database at {database}; `opbench run` makes one")
        with self._path.open("rb") as file:
            # SQLite keeps the application's number at this place in its header.
            if int.from_bytes(file.read(72)[68:], "big") != _APPLICATION_ID:
                raise ValueError(f"{database} is not an opbench database")
        views = self._query("SELECT name FROM sqlite_master WHERE type = 'view' ORDER BY name")
        self._names = [row["name"] for row in views]

    def _query(self, sql: str) -> Rows:
        # The interpreter under test imports this module too, and may lack SQLite.
        import sqlite3

        uri = self._path.as_uri() + "?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, timeout=_SECONDS_TO_WAIT)) as connection:
            connection.text_factory = lambda raw: raw.decode(errors="replace")
            cursor = connection.execute(sql)
            columns = [column[0] for column in cursor.description]
            return [dict(zip(columns, row)) for row in cursor]

    def __getitem__(self, view: str) -> Rows:
        if view not in self:
            raise KeyError(f"{view} is no view; there are {', '.join(self._names)}")
        quoted = view.replace('"', '""')
        return self._query(f'SELECT * FROM "{quoted}"')

    def __getattr__(self, view: str) -> Rows:
        if view.startswith("_") or view not in self:
            raise AttributeError(view)
        return self[view]

    def __contains__(self, view: object) -> bool:
        return view in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<views of {self._path}: {', '.join(self._names)}>"


@overload
def read(database: str | os.PathLike[str] | None = None) -> Views: ...
@overload
def read(database: str | os.PathLike[str] | None, view: str) -> Rows: ...
def read(database: str | os.PathLike[str] | None = None, view: str | None = None) -> Views | Rows:
    """Returns the views of a database, or the rows of one. A row is a dict, as pandas takes it.

    The default is the program's: $OPBENCH_DB, or else opbench.db. Nothing is written.
    """
    views = Views(database or os.environ.get("OPBENCH_DB") or "opbench.db")
    return views if view is None else views[view]
