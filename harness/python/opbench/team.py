"""Counts the threads that work on a call."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

# An idle team spins before it sleeps. Intel's and LLVM's do so for 200 ms.
_SECONDS_TO_FALL_ASLEEP = 0.4
_LEAST_SHARE = 0.02


def _other_threads() -> list[int]:
    own = threading.get_native_id()
    return [int(name) for name in os.listdir("/proc/self/task") if int(name) != own]


def _is_running(thread: int) -> bool:
    with contextlib.suppress(OSError):
        stat = Path(f"/proc/self/task/{thread}/stat").read_bytes()
        return stat.rpartition(b")")[2].startswith(b" R")
    return False


def _cpu_times() -> dict[int, int]:
    times = {}
    for thread in _other_threads():
        with contextlib.suppress(OSError):
            # This is how Linux numbers the CPU clock of a thread.
            times[thread] = time.clock_gettime_ns(~thread << 3 | 6)
    return times


def count_threads(work: Callable[[], object]) -> int:
    """Lets the other threads fall asleep, and returns how many `work` then keeps busy."""
    deadline = time.monotonic() + _SECONDS_TO_FALL_ASLEEP
    while any(map(_is_running, _other_threads())) and time.monotonic() < deadline:
        time.sleep(0.001)
    before = _cpu_times()
    own, everyone, start = time.thread_time_ns(), time.process_time_ns(), time.perf_counter_ns()
    work()
    least = _LEAST_SHARE * (time.perf_counter_ns() - start)
    # Threads that have ended show only in the time of the whole process.
    others = time.process_time_ns() - everyone - (time.thread_time_ns() - own)
    busy = sum(spent - before.get(thread, 0) > least for thread, spent in _cpu_times().items())
    return 1 + max(busy, int(others > least))
