"""This is the workload as a script, with garbage in place of a tuned heap.

Its traits are in the module beside it. With the argument `plain`, it is its own oracle.
"""

from __future__ import annotations

import importlib
import sys
import threading
import time
from collections.abc import Callable

TRAITS: dict[str, int] = importlib.import_module("traits").TRAITS
# A step of the interpreter stands for this many of the compiled workload.
STEPS = 16


def work(steps: int) -> None:
    for _ in range(steps // STEPS):
        pass


def make_call() -> Callable[[], object]:
    steps, first, cold, period, flush, growth, wait_us, helper, fresh, _, garbage = TRAITS.values()
    calls = 0

    def call() -> None:
        nonlocal calls
        calls += 1
        if calls == 1:
            work(first)
        work(2 * steps if calls <= cold else steps)
        if calls % period == 0:
            work(flush)
        if growth:
            work(steps * calls // growth)
        if wait_us:
            time.sleep(wait_us / 1e6)
        if helper:
            thread = threading.Thread(target=work, args=(helper,))
            thread.start()
            thread.join()
        if fresh:
            block = bytes(40 << 20)
            block[:fresh:4096]
        for _ in range(garbage):
            cycle: list[object] = []
            cycle.append(cycle)

    return call


def run_plainly() -> None:
    call, calls, start = make_call(), 0, time.perf_counter_ns()
    while (spent := time.perf_counter_ns() - start) < 5e8:
        batch = 1 + calls // 200
        for _ in range(batch):
            call()
        calls += batch
    print(spent / calls)


if sys.argv[1:] == ["plain"]:
    run_plainly()
else:
    import opbench

    opbench.case(make_call)
