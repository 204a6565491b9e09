"""NumPy calls that last a known share longer in one environment.

Its arguments are that environment's folder, the percentage, and the number of sizes.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from time import perf_counter_ns

import numpy as np

import opbench

SLOWER_PREFIX, PERCENT, SIZES = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
GROWTH = 1 + PERCENT / 100 * os.path.samefile(sys.prefix, SLOWER_PREFIX)
SHAPES = [int(length) for length in np.geomspace(1_000, 500_000, SIZES)]

UNARY = ["absolute", "negative", "square", "sqrt", "exp", "log", "sin", "tanh", "floor", "isnan"]
REDUCTIONS = ["sum", "max", "argmax", "std", "cumsum"]
BINARY = ["add", "multiply", "divide", "maximum", "less"]


def lengthen(call: Callable[[], object]) -> Callable[[], object]:
    """Both environments run this code. Longer arrays would leave a call's overhead as it is."""

    def longer() -> None:
        start = perf_counter_ns()
        call()
        # Both wait a microsecond, or working out the deadline would use up a short wait.
        end = start + int((perf_counter_ns() - start + 1000) * GROWTH)
        while perf_counter_ns() < end:
            pass

    return longer


@opbench.case(op=UNARY + REDUCTIONS + BINARY, dtype=["float32", "float64"], shape=SHAPES)
def control(op: str, dtype: str, shape: tuple[int]) -> Callable[[], object]:
    function, random = getattr(np, op), np.random.default_rng(0)
    x = random.uniform(0.5, 2, shape).astype(dtype)
    y = x[::-1].copy() if op in BINARY else None
    call = (lambda: function(x)) if y is None else (lambda: function(x, y))
    return lengthen(call) if PERCENT else call
