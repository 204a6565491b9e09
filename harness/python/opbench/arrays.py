"""Reads what a call takes and gives as NumPy's arrays, to compare and to sketch it."""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .results import leaves_of
from .suite import CaseError

# These and the sketch are those of results/sketch.h and operands/scan.cc.
_TOLERANCES = {"float16": 1e-2, "bfloat16": 5e-2, "float32": 1e-4, "complex64": 1e-4}
_BLOCKS = 256
_SIGNS = np.uint64(0x9E3779B97F4A7C15)


@dataclass
class Array:
    values: Any  # They are a flat copy, in float64.
    shape: tuple[int, ...]
    dtype: str

    @property
    def is_float(self) -> bool:
        return "float" in self.dtype or "complex" in self.dtype

    def tolerance(self, stated: float | None) -> float:
        default = _TOLERANCES.get(self.dtype, 1e-9 if self.is_float else 1e-12)
        return default if stated is None else stated

    def sketch(self, tolerance: float | None) -> str:
        count = self.values.size
        finite = np.isfinite(self.values)
        values = np.where(finite, self.values, 0)
        index = np.arange(count, dtype=np.uint64)
        signs = 1.0 - 2.0 * ((index * index * _SIGNS) >> np.uint64(63))
        starts = np.arange(0, count, max(-(-count // _BLOCKS), 1))
        with np.errstate(over="ignore", invalid="ignore"):
            sums = np.add.reduceat(signs * values, starts)
            norms = np.sqrt(np.add.reduceat(values * values, starts))
        blocks = np.stack([sums, norms], axis=1).ravel().tolist()
        head = [count, self.tolerance(tolerance), count - int(finite.sum())]
        return " ".join(map(repr, head + blocks))


def _array_of(value: Any) -> Array:
    dtype = str(getattr(value, "dtype", "")).rpartition(".")[2]
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.float() if dtype == "bfloat16" else value
    elif isinstance(value, (bytes, str)):
        value = np.frombuffer(value.encode() if isinstance(value, str) else value, np.uint8)
    array = np.asarray(value.asnumpy() if hasattr(value, "asnumpy") else value)
    values = np.stack([array.real, array.imag], axis=-1) if array.dtype.kind == "c" else array
    if array.dtype.kind in "OUS":
        raise TypeError(f"a {type(value).__name__} cannot be compared; return arrays or numbers")
    return Array(values.astype(np.float64).ravel(), array.shape, dtype or str(array.dtype))


def arrays_of(result: object) -> list[Array]:
    """Plain numbers make one array together."""
    leaves = [leaf for leaf in leaves_of(result) if leaf is not None]
    if len(leaves) > 1 and all(isinstance(leaf, numbers.Number) for leaf in leaves):
        leaves = [leaves]
    return [_array_of(leaf) for leaf in leaves]


def sketch(inputs: Sequence[object], result: object, tolerance: float | None) -> Iterator[str]:
    yield from ("input " + _array_of(one).sketch(None) for one in inputs)
    yield from ("output " + one.sketch(tolerance) for one in arrays_of(result))


def compare(actual: list[Array], expected: list[Array], tolerance: float | None) -> int:
    """Returns how many elements agree, or raises CaseError if any does not."""
    if (ours := [one.shape for one in actual]) != (theirs := [one.shape for one in expected]):
        raise CaseError(f"its shapes are {ours}, expected {theirs}", "")
    for k, (one, other) in enumerate(zip(actual, expected)):
        size = np.abs(other.values)
        with np.errstate(over="ignore", invalid="ignore"):
            # Where terms cancel, a typical element gives the scale.
            finite = size[np.isfinite(size)]
            scale = np.maximum(size, np.median(finite) if finite.size else 0)
            is_near = np.abs(one.values - other.values) <= one.tolerance(tolerance) * scale
        agrees = np.where(np.isfinite(size), is_near, one.values == other.values)
        agrees |= np.isnan(one.values) & np.isnan(other.values)
        if not agrees.all():
            i = int(np.argmin(agrees))
            name = f"out{k if len(actual) > 1 else ''}[{i}]"
            raise CaseError(f"{name} is {one.values[i]:.9g}, expected {other.values[i]:.9g}", "")
    return sum(one.values.size for one in actual)


def resampled(array: Any) -> Any:
    """Returns an array of the same kind, whose values are drawn from this one's."""
    flat = array.reshape(-1)
    return flat[np.random.RandomState(0).randint(len(flat), size=len(flat))].reshape(array.shape)


def uniform(position: int, shape: tuple[int, ...], dtype: str, low: float, high: float) -> Any:
    """These are the values of operands/inputs.cc."""
    random = np.random.RandomState(position)
    count = min(int(np.prod(shape)), 32749)
    if np.dtype(dtype).kind == "f":
        values = random.uniform(low, high, count)
    else:
        limits = np.iinfo(dtype)
        least, most = max(np.ceil(low), limits.min), min(np.floor(high), limits.max)
        values = least + np.floor(random.random_sample(count) * (most - least + 1))
    return np.resize(values.astype(dtype), shape)
