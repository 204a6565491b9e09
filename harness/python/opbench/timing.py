"""Times the call of a prepared case."""

from __future__ import annotations

import contextlib
import functools
import sys
import types
from collections.abc import Callable, Sequence
from itertools import repeat
from time import monotonic_ns, perf_counter_ns
from typing import Any

from .results import completed
from .suite import Rounds
from .team import Team, waited_ns

# A turn is repeated once more for each of these that its call is shorter than.
_REPEATED_BELOW_NS = (200e3, 1e6, 1e7)
_TEAM_SEARCH_NS = 400e3
# Waiting has a cost of its own, which must be spread over many calls.
_AWAITED_TURN_NS = 400e3
# A quick call may have a slow set-up, which must not draw a turn out beyond these.
_MOST_SET_UP_NS = 1e6
_MOST_WHOLE_SET_UP_NS = 100e6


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


def arrays_held(call: Callable[[], object], *more: object) -> list[Any]:
    """Returns the arrays that the call holds, and those among `more`."""
    held: list[Any] = [
        *more,
        *getattr(call, "args", ()),
        *(getattr(call, "__defaults__", None) or ()),
    ]
    if isinstance(call, types.FunctionType):
        held += map(call.__globals__.get, call.__code__.co_names)
    for cell in getattr(call, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # The cell is not filled yet.
            held.append(cell.cell_contents)
    held += [item for group in held if type(group) in (tuple, list) for item in group[:16]]
    return list(filter(_size_of, {id(value): value for value in held}.values()))


def _size_of(value: Any) -> int:
    """MXNet's arrays have only a size and a dtype."""
    try:
        size = value.nbytes if hasattr(value, "nbytes") else value.size * value.dtype().itemsize
    except Exception:  # It is no array, or a sparse one.
        return 0
    return size if isinstance(size, int) else 0


class Timer:
    """Making one warms the work up, and finds its team.

    A turn returns the nanoseconds of one call, and how long its threads waited for a core.
    """

    def __init__(
        self,
        work: Callable[[], Any] | Rounds,
        waits: Sequence[Callable[[], object]],
        *,
        is_as_written: bool = False,
    ) -> None:
        """Another tool's benchmark is timed as it is written, whatever its call returns."""
        self._work, self._waits, self.bytes = work, list(waits), 0
        if isinstance(work, Rounds) or is_as_written:
            self.make_calls(1, self.time)
        else:
            result = work()
            self._work = completed(work, result)
            self.bytes = sum(map(_size_of, arrays_held(work, result)))
            del result
        self._waits += _framework_waits()
        for wait in self._waits:
            wait()
        self.call_ns = 0.0
        self.team = Team(self._keep_busy)

    def time(self, call: Callable[[], object], calls: int) -> float:
        return _time(call, calls, self._waits)

    def calls_in(self, ns: float) -> int:
        return max(1, int(ns / max(self.call_ns, 100)))

    def make_calls(
        self,
        calls: int,
        time: Callable[[Callable[[], object], int], float],
        most_ns: float = _MOST_SET_UP_NS,
    ) -> float:
        """Returns the nanoseconds of one. Rounds end early once they have taken `most_ns`."""
        if not isinstance(self._work, Rounds):
            return time(self._work, calls)
        total_ns, made = 0.0, 0

        def stopwatch(call: Callable[[], object], count: int) -> None:
            nonlocal total_ns, made
            total_ns += time(call, count) * count
            made += count

        deadline = monotonic_ns() + most_ns
        self._work.play(stopwatch)
        while 0 < made < calls and monotonic_ns() < deadline:
            self._work.play(stopwatch)
        return total_ns / made

    def _keep_busy(self) -> None:
        self.call_ns = self.make_calls(1, self.time)
        if self.call_ns < _TEAM_SEARCH_NS:
            self.call_ns = self.make_calls(self.calls_in(_TEAM_SEARCH_NS), self.time)

    def _turn(self, calls: int, repetitions: int, most_ns: float) -> tuple[float, int]:
        with self.team.spread():
            before = {thread: waited_ns(thread) for thread in self.team.members}
            times = [self.make_calls(calls, self.time, most_ns) for _ in range(repetitions)]
            self.call_ns = min(times)
            # A team is held up by its longest wait, and the sum would grow with its size.
            return self.call_ns, max(waited_ns(thread) - ns for thread, ns in before.items())

    def run(self, calls: int) -> tuple[float, int]:
        """The first repetitions refill the caches, and an interrupt only adds time to others."""
        if self._waits:
            calls = max(calls, self.calls_in(_AWAITED_TURN_NS))
        repetitions = 1 + sum(self.call_ns < limit for limit in _REPEATED_BELOW_NS)
        return self._turn(calls, repetitions, _MOST_SET_UP_NS)

    def run_whole(self, calls: int) -> tuple[float, int]:
        """Every call counts, with whatever it makes the allocator and the collector do."""
        return self._turn(calls, 1, _MOST_WHOLE_SET_UP_NS)
