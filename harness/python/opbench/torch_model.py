"""Loads a PyTorch model, and makes the operands of the calls that `opbench capture` found in it."""

from __future__ import annotations

import functools
import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch


def load(file: Path) -> Callable[[], object]:
    """Returns one inference of the model on its inputs.

    The file is an exported program, or Python that sets `model` and `inputs`. As in KernelBench,
    it may instead define `Model`, `get_init_inputs()` and `get_inputs()`.
    """
    torch.manual_seed(0)
    if file.suffix == ".pt2":
        program = torch.export.load(file)
        arguments, keywords = program.example_inputs
        return functools.partial(program.module(), *arguments, **keywords)
    sys.path.insert(0, str(file.parent))
    names = runpy.run_path(str(file))
    if names.keys() >= {"model", "inputs"}:
        model, inputs = names["model"], names["inputs"]
    elif names.keys() >= {"Model", "get_inputs"}:
        model = names["Model"](*names.get("get_init_inputs", list)())
        inputs = names["get_inputs"]()
    else:
        raise ValueError("it must set `model` and `inputs`, like inputs = (torch.randn(1, 8),)")
    if isinstance(model, torch.nn.Module):
        model.eval()
    if isinstance(inputs, Mapping):
        return functools.partial(model, **inputs)
    return functools.partial(model, *(inputs if isinstance(inputs, (tuple, list)) else [inputs]))


def tensor(
    shape: Sequence[int],
    dtype: str,
    low: float,
    high: float,
    strides: Sequence[int] | None = None,
    device: str = "cpu",
) -> Any:
    """Returns uniform values from `low` to `high`, which are the same every time."""
    strides = strides or torch.empty(shape, device="meta").stride()
    span = 0 if 0 in shape else 1 + sum((n - 1) * step for n, step in zip(shape, strides))
    values = torch.rand(span, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    kind = getattr(torch, dtype)
    is_real = kind.is_floating_point or kind.is_complex
    values = low + (values * (high - low) if is_real else (values * (high - low + 1)).floor())
    return values.to(device, kind).as_strided(shape, strides)
