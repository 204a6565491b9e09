"""PyTorch's elementwise operators, reductions, matmul and RMSNorm, for `--program pytorch`."""

from __future__ import annotations

import importlib.util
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
ROWS = ["64x450", "512x600"]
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


def kernel_operand(position: int, shape: tuple[int, ...], dtype: str, device: str) -> Any:
    """Its values are those that a library's kernel gets, so the two can be rivals."""
    if importlib.util.find_spec("numpy") is None:
        raise opbench.Skip("its inputs are made with NumPy, which is not installed")
    values = torch.from_numpy(opbench.operand(position, shape, "float64"))
    return values.to(device, getattr(torch, dtype))


if hasattr(torch, "rms_norm"):

    @opbench.case(op="rms_norm_unweighted", dtype=FLOATS[1:3], shape=ROWS, device=DEVICES)
    @opbench.case(op="rms_norm", dtype=FLOATS[1:3], shape=ROWS, device=DEVICES)
    def rms_norm(op: str, dtype: str, shape: tuple[int, ...], device: str) -> Callable[[], object]:
        x, row = kernel_operand(0, shape, dtype, device), shape[-1:]
        weight = kernel_operand(1, row, dtype, device) if op == "rms_norm" else None
        return lambda: torch.rms_norm(x, row, weight, 1e-5)
