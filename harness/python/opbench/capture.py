"""Writes a script with a case for each distinct operator call of a model."""

from __future__ import annotations

import importlib
import json
import math
import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

_FIRST_WORDS = '"""Captured by opbench'
# A tensor this small is usually a shape, an axis or a scalar, so its very values are kept.
MOST_LISTED = 8


@dataclass(frozen=True)
class Argument:
    source: str = field(compare=False)
    identity: str  # It leaves out the range of a tensor's values, which differs from call to call.
    shape: tuple[int, ...] | None = None


def literal(source: str) -> Argument:
    return Argument(source, source)


def source_of(value: object) -> str:
    """Returns Python for a number, a string or None, or for lists of those."""
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(source_of, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return json.dumps(value) if isinstance(value, str) else repr(value)


def range_of(least: float, most: float, mean: float, deviation: float) -> str:
    """Returns the ends of a uniform range with about that spread. Outliers would widen it."""
    reach = math.sqrt(3) * deviation
    return f"{max(least, mean - reach):.3g}, {min(most, mean + reach):.3g}"


@dataclass(frozen=True)
class Call:
    op: str
    function: str  # This source is called with the arguments, and returns the call to time.
    arguments: tuple[tuple[str, Argument], ...]  # Each has a format, which holds {} for it.

    @property
    def shapes(self) -> str:
        shapes = [one.shape for _, one in self.arguments if one.shape is not None]
        return "+".join("x".join(map(str, shape)) or "scalar" for shape in shapes) or "nothing"

    @property
    def source(self) -> str:
        lines = "".join(f"        {form.format(one.source)}\n" for form, one in self.arguments)
        return f"{self.function}(\n{lines}    )"


@dataclass
class Capture:
    framework: str
    preamble: str  # It imports all that the calls need.
    whole: Call
    calls: list[Call]
    left_out: Counter[str] = field(default_factory=Counter)  # It counts calls by operator.


def _runnable(capture: Capture) -> Counter[Call]:
    """Counts the distinct calls, and leaves out those that cannot be made alone."""
    names: dict[str, object] = {}
    exec(capture.preamble, names)
    counts = Counter(capture.calls)
    for call in list(counts):
        try:
            eval(call.source, names)()
        except Exception:
            capture.left_out[call.op] += counts.pop(call)
    return counts


def _script(capture: Capture, counts: Counter[Call], model: str) -> str:
    parts = [
        f"{_FIRST_WORDS}, with {capture.framework}.\n\n"
        "Each case is one distinct operator call. Its weight says how often the model makes it.\n"
        f'"""\n\n{capture.preamble}\nMODEL = Path(__file__).parent / {source_of(model)}\n',
        f"@opbench.case\n@opbench.whole\ndef whole_model():\n    return {capture.whole.source}\n",
    ]
    numbers: Counter[object] = Counter()
    for call, count in counts.items():
        numbers.update([call.op, (call.op, call.shapes)])
        variant = numbers[call.op, call.shapes]
        axes = f"op={source_of(call.op)}, of={source_of(call.shapes)}"
        parts.append(
            f"@opbench.case({axes}{f', variant={variant}' if variant > 1 else ''})\n"
            f"@opbench.weight({count})\n"
            f"def {re.sub(r'[^A-Za-z0-9]', '_', call.op)}_{numbers[call.op]}():\n"
            f"    return {call.source}\n"
        )
    return "\n\n".join(parts)


def _write(model: Path, out: Path, settings: Sequence[str]) -> str:
    kinds = {".onnx": "onnx", ".py": "torch", ".pt2": "torch"}
    if model.suffix.lower() not in kinds:
        raise ValueError(
            "give an .onnx file, a .pt2 file, or Python that sets `model` and `inputs`"
        )
    if out.exists() and not out.read_bytes().startswith(_FIRST_WORDS.encode()):
        raise ValueError(f"{out} exists, and is no captured script; give another --out")
    sizes = {name.strip(): text.strip() for name, _, text in (s.partition("=") for s in settings)}
    for name, text in sizes.items():
        if not text.isdecimal() or int(text) < 1:
            raise ValueError(f'--set {name}: "{text}" is not an extent; write it like {name}=128')
    module = importlib.import_module(f".{kinds[model.suffix.lower()]}_capture", __package__)
    capture = module.capture(model.resolve(), {name: int(text) for name, text in sizes.items()})
    counts = _runnable(capture)
    out.write_text(_script(capture, counts, os.path.relpath(model, out.parent)), encoding="utf-8")
    summary = f"{out} has {len(counts)} cases for {sum(counts.values())} operator calls."
    lacking = ", ".join(f"{count} of {op}" for op, count in capture.left_out.items())
    return summary + (f" These cannot run alone, and are left out: {lacking}." if lacking else "")


def main() -> None:
    """The arguments are the model, the script, and NAME=EXTENT for symbolic dimensions."""
    model, out, *settings = sys.argv[1:]
    del sys.argv[1:]
    try:
        print(_write(Path(model), Path(out), settings))
    except ImportError as error:
        print(f"opbench: {error} in {sys.executable}; see --python", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        print(f"opbench: {model}: {kind}{error}", file=sys.stderr)
        sys.exit(2)
