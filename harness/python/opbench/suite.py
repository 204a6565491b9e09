"""A suite is a script, or another tool's benchmarks. This is all that the server knows of one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


class Stopwatch(Protocol):
    def __call__(self, call: Callable[[], object], calls: int, /) -> None:
        """Makes a call so many times in a row, on the clock."""


@dataclass(frozen=True)
class Rounds:
    """This work needs a set-up again and again. `play` does that, and uses the stopwatch once."""

    play: Callable[[Stopwatch], object]


class CaseError(Exception):
    """A case has failed. The arguments are the reason, and the suite's own account of it."""


class Suite(Protocol):
    def open(self, serve: Callable[[], None]) -> None:
        """Loads the suite, and calls `serve`, which returns when there is nothing more to do."""

    def describe(self) -> Iterator[str]:
        """Returns the lines that list the cases."""

    def holds(self, package: Path) -> bool:
        """Returns whether an imported module is a part of the suite, and no package of its own."""

    def run(
        self,
        key: str,
        settings: Mapping[str, str],
        measure: Callable[[Callable[[], object] | Rounds], float],
    ) -> None:
        """Sets a case up, has its work measured, and tears it down. `measure` gives a time."""
