"""Makes calls under opbench's probe, and finds the peak memory of a process."""

from __future__ import annotations

import ctypes
import faulthandler
import re
import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from .suite import Rounds
from .timing import Timer


def _nothing() -> None:
    pass


def observe(timer: Timer, seconds: float) -> Iterator[str]:
    """The sampler gets calls for so long. A counter gets intervals without work, then one with."""
    probe = ctypes.PyDLL(None)
    begin, end = probe.opbench_probe_begin, probe.opbench_probe_end
    # The probe has this handler write the stack, where the interpreter offers no other way.
    faulthandler.register(signal.SIGRTMAX, file=2, all_threads=False)
    made = 0

    def interval(call: Callable[[], object], calls: int) -> float:
        begin()
        try:
            return timer.time(call, calls)
        finally:
            end()

    def watched(call: Callable[[], object], calls: int) -> float:
        nonlocal made
        made += calls
        for _ in range(0 if seconds else 2):
            interval(_nothing, calls)
        return interval(call, calls)

    deadline = time.monotonic() + seconds
    while made == 0 or time.monotonic() < deadline:
        timer.make_calls(timer.calls_in(10e6) if seconds else 1, watched)
    probe.opbench_probe_rest()
    yield f"calls {made}"


def peak_of(work: Callable[[], object] | Rounds) -> int:
    """Returns the most bytes that are resident during a call, with all that its set-up holds."""
    assert callable(work)
    Path("/proc/self/clear_refs").write_text("5")
    work()
    (kibibytes,) = re.findall(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
    return 1024 * int(kibibytes)
