"""NumPy's elementwise functions, reductions and matrix products: `opbench run --program numpy`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import opbench

SHAPES = [784, 28800, 307200]
FLOATS = ["float32", "float64"]
UNARY = ["absolute", "negative", "square", "sqrt", "exp", "log", "sin", "tanh", "floor", "isnan"]
BINARY = ["add", "subtract", "multiply", "divide", "maximum", "less", "power"]
INTEGER = ["add", "multiply", "floor_divide", "maximum", "less", "bitwise_and"]
REDUCTIONS = ["sum", "mean", "max", "argmax", "std"]

# Only the matrix products have a team, which belongs to NumPy's BLAS.
opbench.threads(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"])


def operand(shape: tuple[int, ...], dtype: str, seed: int = 0) -> Any:
    """Its values lie in every function's domain, and are the same in every release."""
    values = np.random.RandomState(seed).uniform(0.5, 2, shape)
    return (values if dtype in FLOATS else 50 * values).astype(dtype)


@opbench.case(op=UNARY, dtype=FLOATS, shape=SHAPES, mode="auto")
def unary(op: str, dtype: str, shape: tuple[int, ...]) -> Callable[[], object]:
    function, x = getattr(np, op), operand(shape, dtype)
    return lambda: function(x)


@opbench.case(op=INTEGER, dtype=["int32", "int64"], shape=SHAPES, mode="auto")
@opbench.case(op=BINARY, dtype=FLOATS, shape=SHAPES, mode="auto")
def binary(op: str, dtype: str, shape: tuple[int, ...]) -> Callable[[], object]:
    function, x, y = getattr(np, op), operand(shape, dtype), operand(shape, dtype, 1)
    return lambda: function(x, y)


@opbench.case(op=REDUCTIONS, dtype=FLOATS, shape=["64x450", "512x600"], axis=[0, 1], mode="auto")
@opbench.case(op=REDUCTIONS, dtype=FLOATS, shape=SHAPES, mode="auto")
def reduction(
    op: str, dtype: str, shape: tuple[int, ...], axis: int | None = None
) -> Callable[[], object]:
    function, x = getattr(np, op), operand(shape, dtype)
    return lambda: function(x, axis)


@opbench.case(dtype=FLOATS, shape=[(n, n) for n in (16, 32, 64, 96, 128, 256, 512)])
def matmul(dtype: str, shape: tuple[int, ...]) -> Callable[[], object]:
    x, y = operand(shape, dtype), operand(shape[::-1], dtype, 1)
    return lambda: x @ y
