"""Finds and runs the benchmarks of an asv folder, by asv's rules and under asv's names."""

from __future__ import annotations

import atexit
import functools
import importlib.machinery
import importlib.util
import inspect
import itertools
import os
import pickle
import pkgutil
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from .declarations import Skip
from .suite import Rounds, Stopwatch

_KINDS = {
    "time": "Time",
    "peakmem": "PeakMem",
    "mem": "Mem",
    "timeraw": "Timeraw",
    "track": "Track",
}
_NOT_RUN = {
    "mem": "a mem_ benchmark sizes an object, and opbench measures only time and peak memory",
    "timeraw": "a timeraw_ benchmark needs a new interpreter; gate it with --as command",
    "track": "a track_ benchmark returns a number of its own, which opbench cannot judge",
}


def _kind_of(name: str) -> str | None:
    for kind, capitalised in _KINDS.items():
        if re.match(f"{kind}_.|{capitalised}[A-Z_].", name):
            return kind
    return None


def _labels(values: Sequence[object]) -> list[str]:
    """A value is known by its repr(), without its address. Equal ones are numbered."""
    texts = [re.sub(r" at 0x[0-9a-f]+>", ">", repr(value)) for value in values]
    counts = Counter(texts)
    seen: Counter[str] = Counter()
    labels = []
    for text in texts:
        labels.append(f"{text} ({seen[text]})" if counts[text] > 1 else text)
        seen[text] += 1
    return [re.sub(r"\s*[\n\r\t]\s*", " ", label) for label in labels]


@dataclass
class _Benchmark:
    name: str
    kind: str
    sources: list[Any]  # An attribute is the function's, or else its instance's or its module's.

    def attribute(self, name: str, default: Any = None) -> Any:
        found = (getattr(source, name, None) for source in self.sources)
        return next((value for value in found if value is not None), default)

    def hooks(self, name: str) -> list[Callable[..., object]]:
        """The function's comes first. The case of the name does not matter."""
        found = (getattr(s, key) for s in self.sources for key in dir(s) if key.lower() == name)
        return [hook for hook in found if hook is not None]

    def cases(self) -> Iterator[tuple[str, tuple[object, ...]]]:
        axes = list(self.attribute("params", ()))
        if axes and not isinstance(axes[0], (list, tuple)):
            axes = [axes]
        axes = [list(axis) for axis in axes]
        for point in itertools.product(*(zip(_labels(axis), axis) for axis in axes)):
            labels = ", ".join(label for label, _ in point)
            yield f"{self.name}({labels})" if axes else self.name, tuple(v for _, v in point)


def _benchmarks_in(module: ModuleType) -> Iterator[_Benchmark]:
    for key, value in list(vars(module).items()):
        if key.startswith("_") or inspect.isabstract(value):
            continue
        is_class = inspect.isclass(value)
        for attribute, function in inspect.getmembers(value) if is_class else [(key, value)]:
            if not (inspect.isfunction(function) or (is_class and inspect.ismethod(function))):
                continue
            given = getattr(function, "benchmark_name", None)
            kind = _kind_of(given.rpartition(".")[2] if given else attribute)
            if kind is None:
                continue
            own = [value.__name__, attribute] if is_class else [value.__name__]
            instance = [value()] if is_class else []
            yield _Benchmark(
                given or ".".join(module.__name__.split(".")[1:] + own),
                kind,
                [getattr(instance[0], attribute) if is_class else value, *instance, module],
            )


def _package_of(folder: Path) -> Path:
    """A folder with asv's settings names the one that has the benchmarks."""
    for settings in folder.glob("asv.conf.json*"):
        text = re.sub(r"(?m)^\s*//.*", "", settings.read_text("utf-8", "replace"))
        named = re.search(r'"benchmark_dir"\s*:\s*"([^"]*)"', text)
        return Path(os.path.normpath(folder / (named[1] if named else "benchmarks")))
    return folder


def _takes_no_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return False
    return inspect.isfunction(function)


class AsvSuite:
    def __init__(self, _source: str, origin: str) -> None:
        self._package = _package_of(Path(origin))
        self._caches: dict[object, tuple[str, bytes]] = {}

    def open(self, serve: Callable[[], None]) -> None:
        """As in asv, only the module of a benchmark is imported to run it."""
        os.environ["ASV"] = "true"
        spec = importlib.machinery.ModuleSpec(self._package.name, None, is_package=True)
        start = self._package / "__init__.py"
        if start.exists():
            spec = importlib.util.spec_from_file_location(spec.name, start) or spec
        spec.submodule_search_locations = [str(self._package)]
        package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        sys.path.append(str(self._package.parent))
        if spec.loader and start.exists():
            spec.loader.exec_module(package)
        serve()

    def describe(self, name: str = "") -> Iterator[str]:
        """A module that cannot be read stands as a case, which fails."""
        name = name or self._package.name
        lines = []
        try:
            module = importlib.import_module(name)
            for benchmark in _benchmarks_in(module):
                for case, _ in benchmark.cases():
                    lines += [f"named {case}", f"key {name} {case}"]
                    lines.append(f"version {benchmark.attribute('version', '')!a}")
                    lines += ["resident"] * (benchmark.kind == "peakmem")
        except Exception:
            yield from (f"named {name.partition('.')[2] or name}", f"key {name}")
            return
        yield from lines
        for inner in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
            yield from self.describe(inner.name)

    def holds(self, package: Path) -> bool:
        return package == self._package

    def _enter_folder(self, benchmark: _Benchmark) -> tuple[object, ...]:
        """Returns what setup_cache() gave. It runs once, in a folder that its benchmarks share."""
        make = benchmark.attribute("setup_cache")
        key = getattr(make, "__func__", make)
        if key not in self._caches:
            folder = tempfile.mkdtemp(prefix="opbench-asv-")
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            os.chdir(folder)
            for set_up in filter(_takes_no_argument, reversed(benchmark.hooks("setup"))):
                if make:
                    set_up()
            self._caches[key] = folder, pickle.dumps(make() if make else None)
        folder, pickled = self._caches[key]
        os.chdir(folder)
        cache = pickle.loads(pickled)
        return () if cache is None else (cache,)

    def _find(self, key: str) -> tuple[_Benchmark, tuple[object, ...]]:
        module, _, name = key.partition(" ")
        for benchmark in _benchmarks_in(importlib.import_module(module)):
            for case, values in (
                benchmark.cases() if name.startswith(benchmark.name) or not name else ()
            ):
                if case == name:
                    return benchmark, values
        raise LookupError("its parameters have another repr() in each process")

    def run(
        self,
        key: str,
        _settings: Mapping[str, str],
        measure: Callable[[Callable[[], object] | Rounds], float],
    ) -> None:
        benchmark, values = self._find(key)
        if benchmark.kind in _NOT_RUN:
            raise Skip(_NOT_RUN[benchmark.kind])
        if getattr(benchmark.sources[0], "skip_benchmark", False) or values in benchmark.attribute(
            "skip_params", ()
        ):
            raise Skip("it is marked to be skipped")
        try:
            arguments = self._enter_folder(benchmark) + values
            for set_up in reversed(benchmark.hooks("setup")):
                set_up(*arguments)
        except NotImplementedError as error:
            raise Skip(str(error) or "its set-up raises NotImplementedError") from None
        try:
            measure(_work_of(benchmark, arguments))
        except NotImplementedError as error:
            if type(error).__name__ != "SkipNotImplemented":
                raise
            raise Skip(str(error) or "it raises SkipNotImplemented") from None
        finally:
            for tear_down in benchmark.hooks("teardown"):
                tear_down(*arguments)


def _work_of(benchmark: _Benchmark, arguments: tuple[object, ...]) -> Callable[[], object] | Rounds:
    """A benchmark that gives its `number` is set up again after so many calls."""
    call = functools.partial(benchmark.sources[0], *arguments)
    number = int(benchmark.attribute("number", 0))
    if number <= 0 or benchmark.kind != "time":
        return call
    hooks = [*benchmark.hooks("teardown"), *reversed(benchmark.hooks("setup"))]
    is_used = False

    def play(stopwatch: Stopwatch) -> None:
        nonlocal is_used
        for hook in hooks if is_used else ():
            hook(*arguments)
        is_used = True
        stopwatch(call, number)

    return Rounds(play)
