"""PyTorch's elementwise operators, reductions and matmul: `opbench run --program pytorch`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

import opbench

SHAPES = [784, 28800, 307200]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
UNARY = ["relu", "sigmoid", "sqrt", "abs", "exp", "log", "tanh", "erf"]
BINARY = ["add", "mul", "div", "maximum", "pow"]
REDUCTIONS = ["sum", "mean", "amax", "argmax"]
MATRICES = [(n, n) for n in (16, 32, 64, 96, 128, 256, 512)]

opbench.threads(torch.set_num_threads)


def operand(shape: tuple[int, ...], dtype: str, device: str, seed: int = 0) -> Any:
    """Its values lie in every operator's domain."""
    values = 0.5 + 1.5 * torch.rand(shape, generator=torch.Generator().manual_seed(seed))
    return (values if dtype in FLOATS else 50 * values).to(device, getattr(torch, dtype))


@opbench.case(op=UNARY, dtype=FLOATS, shape=SHAPES, device=DEVICES)
def unary(op: str, dtype: str, shape: tuple[int, ...], device: str) -> Callable[[], object]:
    function, x = getattr(torch, op), operand(shape, dtype, device)
    return lambda: function(x)


@opbench.case(op=["add", "mul"], dtype=["int8", "int32", "int64"], shape=SHAPES, device=DEVICES)
@opbench.case(op=BINARY, dtype=FLOATS, shape=SHAPES, device=DEVICES)
def binary(op: str, dtype: str, shape: tuple[int, ...], device: str) -> Callable[[], object]:
    function = getattr(torch, op)
    x, y = operand(shape, dtype, device), operand(shape, dtype, device, 1)
    return lambda: function(x, y)


@opbench.case(
    op=REDUCTIONS, dtype=FLOATS[2:], shape=["64x450", "512x600"], dim=[0, 1], device=DEVICES
)
@opbench.case(op=REDUCTIONS, dtype=FLOATS[2:], shape=SHAPES, device=DEVICES)
def reduction(
    op: str, dtype: str, shape: tuple[int, ...], device: str, dim: int | None = None
) -> Callable[[], object]:
    function, x = getattr(torch, op), operand(shape, dtype, device)
    return (lambda: function(x)) if dim is None else (lambda: function(x, dim))


@opbench.case(dtype=FLOATS[2:], shape=MATRICES, device=DEVICES)
def matmul(dtype: str, shape: tuple[int, ...], device: str) -> Callable[[], object]:
    x, y = operand(shape, dtype, device), operand(shape[::-1], dtype, device, 1)
    return lambda: x @ y
