"""Finds the threads that work on a call, and keeps them on CPUs of their own."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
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


def _move(thread: int, expected: set[int], cpus: set[int]) -> bool:
    """A thread that is not where it is expected was placed on purpose, and stays."""
    with contextlib.suppress(ProcessLookupError):
        if os.sched_getaffinity(thread) == expected:
            os.sched_setaffinity(thread, cpus)
            return True
    return False


def waited_ns(thread: int) -> int:
    """Returns how long a thread has been ready to run, but without a core."""
    with contextlib.suppress(OSError, IndexError):
        file = os.open(f"/proc/self/task/{thread}/schedstat", os.O_RDONLY)
        try:
            return int(os.read(file, 96).split()[1])
        finally:
            os.close(file)
    return 0


@functools.lru_cache(maxsize=None)
def _rank(cpu: int) -> tuple[bool, int, int]:
    """A team fills the cores of one socket after another, and only then their second threads."""
    topology = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology")
    with contextlib.suppress(OSError):
        first = re.split("[,-]", (topology / "thread_siblings_list").read_text())[0]
        return int(first) != cpu, int((topology / "physical_package_id").read_text()), cpu
    return False, 0, cpu


class Team:
    def __init__(self, work: Callable[[], object]) -> None:
        """Lets the other threads fall asleep, and sees which of them `work` then keeps busy."""
        deadline = time.monotonic() + _SECONDS_TO_FALL_ASLEEP
        while any(map(_is_running, _other_threads())) and time.monotonic() < deadline:
            time.sleep(0.001)
        before = _cpu_times()
        own, everyone, start = time.thread_time_ns(), time.process_time_ns(), time.perf_counter_ns()
        work()
        least = _LEAST_SHARE * (time.perf_counter_ns() - start)
        # Threads that have ended show only in the time of the whole process.
        others = time.process_time_ns() - everyone - (time.thread_time_ns() - own)
        spent = {thread: now - before.get(thread, 0) for thread, now in _cpu_times().items()}
        self._workers = [thread for thread in spent if spent[thread] > least]
        self.members = [threading.get_native_id(), *self._workers]
        self.size = 1 + max(len(self._workers), int(others > least))

    @contextlib.contextmanager
    def spread(self) -> Iterator[None]:
        """A team that was stopped may wake on one CPU, and stay there for longer than its turn."""
        cpus = os.sched_getaffinity(0)
        if not 0 < len(self._workers) < len(cpus):
            yield
            return
        places = dict(zip([0, *self._workers], sorted(cpus, key=_rank)))
        older = set(_other_threads())
        pinned = [thread for thread, cpu in places.items() if _move(thread, cpus, {cpu})]
        try:
            yield
        finally:
            for thread in pinned:
                _move(thread, {places[thread]}, cpus)
            # A new thread has inherited the pin of the first.
            for thread in set(_other_threads()) - older:
                _move(thread, {places[0]}, cpus)
