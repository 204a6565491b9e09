"""Checks what a script's call returns. NumPy is imported only once that is asked for."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .suite import CaseError


@dataclass
class Checked:
    call: Callable[[], object]
    inputs: Sequence[Any]
    reference: Callable[..., object] | None
    tolerance: float | None

    def __call__(self) -> object:
        return self.call()

    def check(self, occasion: str = "") -> int:
        """Returns how many elements agree with the reference. Raises CaseError if any does not.

        The call comes first, since memory that it leaves unwritten might hold the right result.
        """
        from . import arrays

        tensors = [one for one in self.inputs if hasattr(one, "shape")]
        before = arrays.arrays_of(tensors)
        actual = arrays.arrays_of(self.call())
        stage = "it changed an input: "
        try:
            arrays.compare(arrays.arrays_of(tensors), before, 0)
            stage = ""
            if self.reference is None:
                return 0
            expected = arrays.arrays_of(self.reference(*self.inputs))
            return arrays.compare(actual, expected, self.tolerance)
        except CaseError as error:
            raise CaseError(f"wrong output{occasion}: {stage}{error.args[0]}", "") from None

    def check_again(self) -> int:
        """Finds a call that has kept its result, by changing its floats in place for a while."""
        from . import arrays

        with contextlib.ExitStack() as undo:
            for one in self.inputs if self.reference else ():
                if "float" not in str(getattr(one, "dtype", "")) or 0 in one.shape:
                    continue
                array = one.detach() if hasattr(one, "detach") else one
                old = array * 1
                with contextlib.suppress(TypeError, ValueError):  # It cannot be written.
                    array[...] = arrays.resampled(old)
                    undo.callback(array.__setitem__, ..., old)
            return self.check(" after its inputs changed in place")

    def sketch(self) -> Iterator[str]:
        from . import arrays

        tensors = [one for one in self.inputs if getattr(one, "shape", ())]
        return arrays.sketch(tensors, self.call(), self.tolerance)


def checked(
    function: Callable[..., object],
    *inputs: Any,
    reference: Callable[..., object] | None = None,
    tolerance: float | None = None,
) -> Checked:
    """Returns the call `function(*inputs)` to time, and has its result checked.

    It must agree with `reference(*inputs)`, or without a reference with the baseline's result.
    `tolerance` is a share of an element's size. By default it follows from the dtype.
    """
    return Checked(functools.partial(function, *inputs), inputs, reference, tolerance)


def operand(
    position: int, shape: tuple[int, ...], dtype: str = "float32", low: float = -8, high: float = 8
) -> Any:
    """Returns, as a NumPy array, what a library's kernel gets as its input at this position."""
    from . import arrays

    return arrays.uniform(position, shape, dtype, low, high)
