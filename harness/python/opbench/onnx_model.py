"""Runs an ONNX model, or one node that `opbench capture` found in it, with ONNX Runtime."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

# Every release of ONNX Runtime since 1.10 reads this version of the format.
_IR_VERSION = 8


@dataclass
class Constant:
    """The runtime may pack such an input before the first call, as it does a model's weights."""

    array: Any


def tensor(shape: Sequence[int], dtype: str, low: float, high: float) -> Any:
    """Returns uniform values from `low` to `high`, which are the same every time."""
    random = np.random.RandomState(0)
    is_real = np.dtype(dtype).kind == "f"
    values = (
        random.uniform(low, high, shape)
        if is_real
        else random.randint(int(low), int(high) + 1, shape)
    )
    return np.asarray(values).astype(dtype)


def open_session(model: bytes | str, options: Any = None) -> Any:
    options = options or onnxruntime.SessionOptions()
    options.log_severity_level = 4  # Its errors are raised too.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def load(file: Path, inputs: Mapping[str, Any]) -> Callable[[], object]:
    """Returns one inference of the model."""
    return functools.partial(open_session(str(file)).run, None, inputs)


def node(
    op: str, opset: tuple[str, int], inputs: Sequence[Any], outputs: int = 1, /, **attributes: Any
) -> Callable[[], object]:
    """Returns one call of a model that has only this node. An input that is left out is None."""
    helper, as_tensor = onnx.helper, onnx.numpy_helper.from_array
    named = {f"in{k}": one for k, one in enumerate(inputs) if one is not None}
    feeds = {name: one for name, one in named.items() if not isinstance(one, Constant)}
    results = [f"out{k}" for k in range(outputs)]
    only = helper.make_node(
        op,
        ["" if one is None else f"in{k}" for k, one in enumerate(inputs)],
        results,
        domain=opset[0],
        **{k: as_tensor(v) if isinstance(v, np.ndarray) else v for k, v in attributes.items()},
    )
    graph = helper.make_graph(
        [only],
        op,
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in feeds.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in results],
        [as_tensor(one.array, name) for name, one in named.items() if name not in feeds],
    )
    imports = [helper.make_opsetid(*entry) for entry in dict([("", 17), opset]).items()]
    model = helper.make_model(graph, opset_imports=imports, ir_version=_IR_VERSION)
    return functools.partial(open_session(model.SerializeToString()).run, results, feeds)
