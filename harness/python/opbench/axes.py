"""An axis maps the text that stands in a case's name to the value that its set-up gets."""

from __future__ import annotations

import ast
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any


def _are_extents(value: object) -> bool:
    if not isinstance(value, (tuple, list)) or not value:
        return False
    return all(isinstance(item, numbers.Integral) for item in value)


def text_of(value: Any) -> str:
    """Returns a name for the value that is the same in every process."""
    if isinstance(value, (tuple, list)) and value:
        return ("x" if _are_extents(value) else "+").join(map(text_of, value))
    text = str(getattr(value, "__name__", value)).strip() or repr(value)
    if not isinstance(value, str):
        if " at 0x" in text:
            text = type(value).__name__
        text = re.sub(r"^torch\.", "", text)
    # These characters divide names, lists and messages.
    return re.sub(r"[/,=\x00-\x1f]", "_", text)


def declare_axis(key: str, given: Any) -> dict[str, Any]:
    """The values are a list, a mapping that names them, or a single value."""
    if isinstance(given, (str, bytes)) or not isinstance(given, Iterable):
        given = [given]
    pairs = given.items() if isinstance(given, Mapping) else ((value, value) for value in given)
    axis: dict[str, Any] = {}
    for label, value in pairs:
        text = text_of(label)
        if text in axis and repr(axis[text]) != repr(value):
            raise ValueError(f"two values of {key} are both called {text}; name them in a dict")
        axis[text] = value
    if not axis:
        raise ValueError(f"the axis {key} has no values")
    return axis


def value_of(key: str, axis: Mapping[str, Any], text: str) -> Any:
    """The command line may ask for a value that the script does not list."""
    if key == "shape" and re.fullmatch(r"\d+(x\d+)*", text):
        return tuple(int(extent) for extent in text.split("x"))
    if text in axis:
        return axis[text]
    if all(isinstance(value, str) for value in axis.values()):
        return text
    if all(map(_are_extents, axis.values())):
        return value_of("shape", {}, text)
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
