"""Sees to it that a call has done its work by the time that it returns."""

from __future__ import annotations

import re
import sys
import types
from collections.abc import Callable
from typing import Any

_LAZY = (
    types.GeneratorType,
    types.CoroutineType,
    types.AsyncGeneratorType,
    type(re.finditer("", "")),
    map,
    filter,
    zip,
    enumerate,
)


def leaves_of(result: object) -> list[Any]:
    """Returns what lies in tuples, lists and dicts, and in whatever else JAX takes for a tree."""
    leaves: list[Any] = []
    seen = set()
    waiting = [result]
    while waiting:
        value = waiting.pop()
        if not isinstance(value, (tuple, list, dict)):
            leaves.append(value)
        elif id(value) not in seen:
            seen.add(id(value))
            waiting += reversed(list(value.values()) if isinstance(value, dict) else value)
    trees = getattr(sys.modules.get("jax"), "tree_util", None)
    return trees.tree_leaves(leaves) if trees else leaves


def _wait_of(kind: type) -> Callable[[Any], object] | None:
    future = getattr(sys.modules.get("concurrent.futures"), "Future", None)
    if future and issubclass(kind, future):
        return lambda result: result.result()
    if hasattr(kind, "block_until_ready"):
        return lambda result: result.block_until_ready()
    return None


def completed(call: Callable[[], Any], result: object) -> Callable[[], object]:
    """Returns the call, made to wait for whatever is not ready in results like this one.

    Raises TypeError if the result only holds work that nothing has run.
    """
    kinds = set(map(type, leaves_of(result)))
    for kind in kinds:
        if kind in _LAZY or kind.__module__ == "itertools":
            raise TypeError(f"the call only makes a {kind.__name__}; it must also run it")
    waits = {kind: wait for kind in kinds if (wait := _wait_of(kind))}

    def finish(one: object) -> None:
        for leaf in [one] if type(one) in waits else leaves_of(one):
            if wait := waits.get(type(leaf)):
                wait(leaf)

    if not waits:
        return call
    finish(result)
    return lambda: finish(call())
