"""Finds the operator calls of a PyTorch model, as its dispatcher sees them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from .capture import MOST_LISTED, Argument, Call, Capture, literal, range_of, source_of
from .torch_model import load

_PREAMBLE = """from functools import partial
from pathlib import Path

import torch

import opbench
from opbench.torch_model import load, tensor

torch.set_grad_enabled(False)
"""


def _tensor(x: Any) -> Argument:
    shape, dtype = tuple(x.shape), str(x.dtype).rpartition(".")[2]
    device = "" if x.device.type == "cpu" else f", device={source_of(str(x.device))}"
    is_real = x.is_floating_point() or x.is_complex()
    if not is_real and 0 < x.numel() <= MOST_LISTED:
        source = f"torch.tensor({source_of(x.tolist())}, dtype={x.dtype}{device})"
        return Argument(source, source, shape)
    values = (x.abs() if x.is_complex() else x).double().flatten()
    values = values[values.isfinite()] if is_real else values
    if values.numel() == 0:
        ends = "0, 0"
    elif is_real:
        ends = range_of(*map(float, (*values.aminmax(), values.mean(), values.std(correction=0))))
    else:
        ends = ", ".join(str(int(end)) for end in values.aminmax())
    strides = "" if x.is_contiguous() else f", strides={x.stride()}"
    form = f'tensor({shape}, "{dtype}", {{}}{strides}{device})'
    return Argument(form.format(ends), form, shape)


def _argument(value: Any) -> Argument:
    if isinstance(value, torch.Tensor):
        return _tensor(value)
    if isinstance(value, (list, tuple)):
        items = [_argument(item) for item in value]
        return Argument(
            f"[{', '.join(item.source for item in items)}]",
            repr([item.identity for item in items]),
            items[0].shape if items else None,
        )
    return literal(source_of(str(value) if isinstance(value, torch.device) else value))


def _repeatable(function: Any) -> Any:
    """An operator that works in place would use up its input, so its twin stands in for it."""
    namespace, name, overload = str(function).split(".")
    twin = getattr(getattr(torch.ops, namespace), name[:-1], None) if name.endswith("_") else None
    return function if name == "copy_" else getattr(twin, overload, function)


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []

    def __torch_dispatch__(
        self,
        function: Any,
        _types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        names = [argument.name for argument in function._schema.arguments]
        arguments = [
            ("{},", literal(f"torch.ops.{_repeatable(function)}")),
            *((f"{{}},  # {name}", _argument(value)) for name, value in zip(names, args)),
            *((f"{name}={{}},", _argument(value)) for name, value in (kwargs or {}).items()),
        ]
        self.calls.append(Call(str(function).split(".")[1], "partial", tuple(arguments)))
        return function(*args, **(kwargs or {}))


def capture(file: Path, sizes: Mapping[str, int]) -> Capture:
    if sizes:
        raise ValueError("--set is for an ONNX model; a PyTorch model brings its inputs")
    torch.set_grad_enabled(False)
    infer = load(file)
    infer()  # A first call may build what later ones reuse.
    # In this mode, an operator like linear is seen whole, and not as its parts.
    with torch.inference_mode(), _Recorder() as recorder:
        infer()
    whole = Call("whole_model", "load", (("{},", literal("MODEL")),))
    return Capture(f"PyTorch {torch.__version__}", _PREAMBLE, whole, recorder.calls)
