"""Times the call of a prepared case."""

from __future__ import annotations

import contextlib
import functools
import sys
import types
from collections.abc import Callable, Sequence
from itertools import repeat
from time import perf_counter_ns
from typing import Any

from .results import completed
from .team import Team, waited_ns

# A turn is repeated once more for each of these that its call is shorter than.
_REPEATED_BELOW_NS = (200e3, 1e6, 1e7)
_TEAM_SEARCH_NS = 400e3
# Waiting has a cost of its own, which must be spread over many calls.
_AWAITED_TURN_NS = 400e3


def _framework_waits() -> list[Callable[[], object]]:
    waits = []
    mxnet, torch = sys.modules.get("mxnet"), sys.modules.get("torch")
    if mxnet is not None:
        waits.append(mxnet.nd.waitall)
    if torch is not None and hasattr(torch, "cuda") and torch.cuda.is_initialized():
        waits.append(torch.cuda.synchronize)
    return waits


def _time(call: Callable[[], object], calls: int, waits: Sequence[Callable[[], object]]) -> float:
    """Returns the nanoseconds of one call."""
    turns = repeat(None, calls)
    start = perf_counter_ns()
    for _ in turns:
        call()
    for wait in waits:
        wait()
    return (perf_counter_ns() - start) / calls


@functools.lru_cache(maxsize=None)
def loop_ns() -> float:
    """Returns what a call that does nothing seems to take."""
    return min(_time(lambda: None, 2000, ()) for _ in range(5))


def _bytes_of(call: Callable[[], object], result: object) -> int:
    """Adds up the arrays that the call holds and returns."""
    held: list[Any] = [
        result,
        *getattr(call, "args", ()),
        *(getattr(call, "__defaults__", None) or ()),
    ]
    if isinstance(call, types.FunctionType):
        held += map(call.__globals__.get, call.__code__.co_names)
    for cell in getattr(call, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # The cell is not filled yet.
            held.append(cell.cell_contents)
    held += [item for group in held if type(group) in (tuple, list) for item in group[:16]]
    return sum(map(_size_of, {id(value): value for value in held}.values()))


def _size_of(value: Any) -> int:
    """MXNet's arrays have only a size and a dtype."""
    try:
        size = value.nbytes if hasattr(value, "nbytes") else value.size * value.dtype().itemsize
    except Exception:  # It is no array, or a sparse one.
        return 0
    return size if isinstance(size, int) else 0


class Timer:
    """Making one warms the call up, and finds its team.

    A turn returns the nanoseconds of one call, and how long its threads waited for a core.
    """

    def __init__(self, call: Callable[[], Any], waits: Sequence[Callable[[], object]]) -> None:
        result = call()
        self._call = completed(call, result)
        self.bytes = _bytes_of(call, result)
        del result
        self._waits = [*waits, *_framework_waits()]
        for wait in self._waits:
            wait()
        self._call_ns = 0.0
        self.team = Team(self._keep_busy)

    def _keep_busy(self) -> None:
        self._call_ns = _time(self._call, 1, self._waits)
        if self._call_ns < _TEAM_SEARCH_NS:
            calls = int(_TEAM_SEARCH_NS / max(self._call_ns, 100))
            self._call_ns = _time(self._call, calls, self._waits)

    def _turn(self, calls: int, repetitions: int) -> tuple[float, int]:
        with self.team.spread():
            before = {thread: waited_ns(thread) for thread in self.team.members}
            self._call_ns = min(_time(self._call, calls, self._waits) for _ in range(repetitions))
            # A team is held up by its longest wait, and the sum would grow with its size.
            return self._call_ns, max(waited_ns(thread) - ns for thread, ns in before.items())

    def run(self, calls: int) -> tuple[float, int]:
        """The first repetitions refill the caches, and an interrupt only adds time to others."""
        if self._waits:
            calls = max(calls, int(_AWAITED_TURN_NS / max(self._call_ns, 100)))
        return self._turn(calls, 1 + sum(self._call_ns < limit for limit in _REPEATED_BELOW_NS))

    def run_whole(self, calls: int) -> tuple[float, int]:
        """Every call counts, with whatever it makes the allocator and the collector do."""
        return self._turn(calls, 1)
