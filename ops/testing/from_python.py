"""Calls the operators on NumPy's arrays. $OPS_LIBRARY is built from from_python.cc."""

import ctypes
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensor = NDArray[Any]

LIBRARY = ctypes.CDLL(os.environ["OPS_LIBRARY"])
LIBRARY.call.restype = ctypes.c_bool


class Array(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_char_p),
        ("extents", ctypes.POINTER(ctypes.c_int64)),
        ("rank", ctypes.c_size_t),
    )


class Number(ctypes.Structure):
    _fields_ = (("value", ctypes.c_double), ("is_integer", ctypes.c_bool))


def call(
    op: str,
    inputs: Sequence[Tensor],
    like: Sequence[Tensor],
    scalars: Sequence[float] = (),
    backward: bool = False,
) -> list[Tensor]:
    """Returns the outputs, which have the shapes and dtypes of `like`."""
    outputs = [np.full(model.shape, 99, model.dtype) for model in like]
    tensors = [*map(np.ascontiguousarray, inputs), *outputs]
    arrays = [
        Array(t.ctypes.data, t.dtype.name.encode(), (ctypes.c_int64 * 8)(*t.shape), t.ndim)
        for t in tensors
    ]
    assert LIBRARY.call(
        op.encode(),
        backward,
        (Array * len(arrays))(*arrays),
        ctypes.c_size_t(len(inputs)),
        ctypes.c_size_t(len(arrays)),
        (Number * 2)(*(Number(s, isinstance(s, int)) for s in scalars)),
    ), op
    return outputs
