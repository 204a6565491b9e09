"""MXNet's elementwise operators, and the choices of its tuner: `opbench run --program mxnet`."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable
from typing import Any

import numpy as np

import opbench

# The default engine hands each operator to another thread, which would hide the operator's time.
# MXNet reads this when it is imported.
os.environ.setdefault("MXNET_ENGINE_TYPE", "NaiveEngine")
nd = importlib.import_module("mxnet").nd

SHAPES = [784, 28800, 307200]
FLOATS = ["float16", "float32", "float64"]
UNARY = ["relu", "sigmoid", "sqrt", "abs", "exp", "log", "tanh", "erf"]
BINARY = ["add", "sub", "mul", "div"]

# Without the variable, MXNet takes half of the cores. Without its tuner, every loop is parallel.
opbench.threads("OMP_NUM_THREADS", always={"MXNET_USE_OPERATOR_TUNING": "0"})


def operand(shape: tuple[int, ...], dtype: str, seed: int = 0) -> Any:
    """Its values lie in every operator's domain."""
    values = np.random.RandomState(seed).uniform(0.5, 2, shape)
    return nd.array(values if dtype in FLOATS else 50 * values, dtype=dtype)


@opbench.case(op=UNARY, dtype=FLOATS, shape=SHAPES)
def unary(op: str, dtype: str, shape: tuple[int, ...]) -> Callable[[], object]:
    function, x, out = getattr(nd, op), operand(shape, dtype), nd.empty(shape, dtype=dtype)
    return lambda: function(x, out=out)


@opbench.case(op=["add", "mul"], dtype=["int8", "int32", "int64"], shape=SHAPES)
@opbench.case(op=BINARY, dtype=FLOATS, shape=SHAPES)
def binary(op: str, dtype: str, shape: tuple[int, ...]) -> Callable[[], object]:
    function, out = getattr(nd, "elemwise_" + op), nd.empty(shape, dtype=dtype)
    x, y = operand(shape, dtype), operand(shape, dtype, 1)
    return lambda: function(x, y, out=out)
