"""Finds the operator calls of an ONNX model, after ONNX Runtime has folded and fused its nodes."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from .capture import MOST_LISTED, Argument, Call, Capture, literal, range_of, source_of
from .onnx_model import open_session

_PREAMBLE = """from pathlib import Path

import numpy as np

import opbench
from opbench.onnx_model import Constant, load, node, tensor
"""
_OPEN_EXTENT = 128


def _tensor(x: Any) -> Argument:
    if 0 < x.size <= MOST_LISTED and (x.dtype.kind != "f" or x.size == 1):
        source = f'np.array({source_of(x.tolist())}, "{x.dtype}")'
        return Argument(source, source, x.shape)
    values = x[np.isfinite(x)].astype(np.float64)
    if values.size == 0:
        ends = "0, 0"
    elif x.dtype.kind == "f":
        ends = range_of(values.min(), values.max(), values.mean(), values.std())
    else:
        ends = f"{int(values.min())}, {int(values.max())}"
    form = f'tensor({x.shape}, "{x.dtype}", {{}})'
    return Argument(form.format(ends), form, x.shape)


def _attribute(attribute: Any) -> Argument:
    value = onnx.helper.get_attribute_value(attribute)
    if attribute.type == attribute.TENSOR:
        array = onnx.numpy_helper.to_array(value)
        return literal(f'np.array({source_of(array.tolist())}, "{array.dtype}")')
    if attribute.type == attribute.STRINGS:
        value = [item.decode() for item in value]
    return literal(source_of(value.decode() if attribute.type == attribute.STRING else value))


def _feeds(graph: Any, sizes: Mapping[str, int]) -> dict[str, Any]:
    """Integers are 1, which is a valid token, mask and index almost everywhere."""
    constants = {one.name for one in graph.initializer}
    chosen: dict[str, int] = {}
    feeds = {}
    for one in (one for one in graph.input if one.name not in constants):
        shape = []
        for axis, extent in enumerate(one.type.tensor_type.shape.dim):
            name = extent.dim_param or f"{one.name}.{axis}"
            if extent.dim_value <= 0:
                chosen.setdefault(name, sizes.get(name, _OPEN_EXTENT if axis else 1))
            shape.append(extent.dim_value if extent.dim_value > 0 else chosen[name])
        dtype = onnx.helper.tensor_dtype_to_np_dtype(one.type.tensor_type.elem_type)
        values = np.random.RandomState(0).uniform(-1, 1, shape)
        feeds[one.name] = np.asarray(values if dtype.kind == "f" else np.ones(shape)).astype(dtype)
    for name in sizes.keys() - chosen.keys():
        raise ValueError(f"--set: it has no dimension {name}, only {', '.join(chosen) or 'none'}")
    if chosen:
        print(" ".join(f"--set {name}={size}" for name, size in chosen.items()), file=sys.stderr)
    return feeds


def _optimised(file: Path) -> Any:
    """The last level is left out, since its nodes are for one processor only."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = f"{folder}/model.onnx"
        open_session(str(file), options)
        model = onnx.load(options.optimized_model_filepath, load_external_data=False)
    onnx.load_external_data_for_model(model, str(file.parent))
    return model


def _values(model: Any, feeds: Mapping[str, Any]) -> dict[str, Any]:
    """Returns what every node gives."""
    names = [name for node in model.graph.node for name in node.output if name]
    del model.graph.output[:]
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return dict(zip(names, open_session(model.SerializeToString(), options).run(names, feeds)))


def capture(file: Path, sizes: Mapping[str, int]) -> Capture:
    model = _optimised(file)
    feeds = _feeds(model.graph, sizes)
    operands = {"": literal("None")}
    for name, value in {**feeds, **_values(model, feeds)}.items():
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            operands[name] = _tensor(value)
    for constant in model.graph.initializer:
        one = _tensor(onnx.numpy_helper.to_array(constant))
        operands[constant.name] = Argument(f"Constant({one.source})", "=" + one.identity, one.shape)
    whole = [
        ("{},", literal("MODEL")),
        ("{}", literal("{")),
        *(("    {},", literal(f"{source_of(name)}: {operands[name].source}")) for name in feeds),
        ("{},", literal("}")),
    ]
    framework = f"ONNX Runtime {onnxruntime.__version__}"
    found = Capture(framework, _PREAMBLE, Call("whole_model", "load", tuple(whole)), [])
    versions = {one.domain: one.version for one in model.opset_import}
    for node in model.graph.node:
        has_graph = any(one.type in (one.GRAPH, one.GRAPHS) for one in node.attribute)
        if has_graph or not operands.keys() >= set(node.input):
            found.left_out[node.op_type] += 1
            continue
        opset = f"({source_of(node.domain)}, {versions[node.domain]})"
        arguments = [
            ("{},", literal(f"{source_of(node.op_type)}, {opset}")),
            ("{}", literal("[")),
            *(("    {},", operands[name]) for name in node.input),
            ("{},", literal("]")),
            *([("{},  # outputs", literal(str(len(node.output))))] if node.output[1:] else []),
            *(
                (f"{one.name}={{}},", _attribute(one))
                for one in sorted(node.attribute, key=lambda one: one.name)
                if one.name.isidentifier()
            ),
        ]
        found.calls.append(Call(node.op_type, "node", tuple(arguments)))
    return found
