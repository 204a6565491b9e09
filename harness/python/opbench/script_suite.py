"""Runs a script that declares its cases with opbench.case."""

from __future__ import annotations

import importlib.util
import linecache
import os
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from .declarations import declared


class ScriptSuite:
    def __init__(self, source: str, origin: str) -> None:
        """The source may be an archived copy. It finds its data, and is quoted, as the original."""
        self._source, self._origin = Path(source), origin

    def open(self, serve: Callable[[], None]) -> None:
        sys.path.insert(0, os.path.dirname(self._origin))
        text = importlib.util.decode_source(self._source.read_bytes())
        lines = text.splitlines(keepends=True)
        linecache.cache[self._origin] = (len(text), None, lines, self._origin)
        module = sys.modules["__opbench__"] = types.ModuleType("__opbench__")
        module.__file__ = self._origin
        exec(compile(text, self._origin, "exec", dont_inherit=True), vars(module))
        threads, mode = declared.threads, os.environ.get("OPBENCH_MODE", "")
        if threads and threads.set_size and mode:
            threads.set_size(int(os.environ["OPBENCH_THREADS"]))
        if threads and threads.force and mode == "always":
            threads.force()
        serve()

    def describe(self) -> Iterator[str]:
        for benchmark in declared.benchmarks:
            yield f"case {benchmark.name}"
            yield f"key {benchmark.key}"
            if counter := declared.counters.get(benchmark.set_up):
                yield f"counter {counter[1]} {counter[0]}"
            for key, axis in benchmark.axes.items():
                yield from (f"axis {key.rstrip('_')} {text}" for text in axis)
        if threads := declared.threads:
            yield from ("mode auto", "mode never")
            if threads.force or threads.force_variables:
                yield "mode always"
            yield from (f"team-variable {name}" for name in threads.size_variables)
            yield from (f"always-variable {k} {v}" for k, v in threads.force_variables.items())

    def holds(self, _package: Path) -> bool:
        return False

    def run(
        self,
        key: str,
        settings: Mapping[str, str],
        measure: Callable[[Callable[[], object]], float],
    ) -> None:
        measure(declared.find(key).prepare(settings))
