"""A script declares its cases, its threads and its way to wait through these functions."""

from __future__ import annotations

import hashlib
import inspect
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, overload

from .axes import declare_axis, text_of, value_of

SetUp = TypeVar("SetUp", bound="Callable[..., Callable[[], object]]")


class Skip(Exception):  # noqa: N818
    """A set-up raises this to skip its case. The message says why."""


@dataclass
class Benchmark:
    name: str
    set_up: Callable[..., object]
    axes: dict[str, dict[str, Any]]

    @cached_property
    def key(self) -> str:
        """It is the same in every interpreter, though the order of a set is not."""
        text = ascii((self.name, sorted((key, sorted(axis)) for key, axis in self.axes.items())))
        return hashlib.sha256(text.encode()).hexdigest()

    def prepare(self, settings: Mapping[str, str]) -> Callable[[], object]:
        """Runs the set-up with those of the settings that it takes, and returns what is timed."""
        parameters = inspect.signature(self.set_up).parameters
        takes_all = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        arguments = {
            key: value_of(key, axis, settings[key.rstrip("_")])
            for key, axis in self.axes.items()
            if (takes_all or key in parameters) and key.rstrip("_") in settings
        }
        call = self.set_up(**arguments)
        if not callable(call):
            raise TypeError(
                f"{self.name}() must return the call to time, like `lambda: f(x)`, "
                f"but it returned {type(call).__name__}"
            )
        return call


@dataclass
class Threads:
    set_size: Callable[[int], object] | None
    size_variables: Sequence[str]
    force: Callable[[], object] | None
    force_variables: Mapping[str, str]


@dataclass
class Script:
    benchmarks: list[Benchmark] = field(default_factory=list)
    threads: Threads | None = None
    waits: list[Callable[[], object]] = field(default_factory=list)
    counters: dict[object, tuple[str, float]] = field(default_factory=dict)  # The keys are set-ups.

    def find(self, key: str) -> Benchmark:
        for benchmark in self.benchmarks:
            if benchmark.key == key:
                return benchmark
        raise LookupError("the script declares other cases each time that it is loaded")


declared = Script()


@overload
def case(set_up: SetUp, /) -> SetUp: ...
@overload
def case(**axes: Any) -> Callable[[SetUp], SetUp]: ...
def case(set_up: SetUp | None = None, /, **axes: Any) -> SetUp | Callable[[SetUp], SetUp]:
    """Declares a case for each combination of the axes' values.

    The function gets one value of each axis, and a shape as a tuple. It is not timed. It returns
    the call to time, which takes no arguments.
    """

    def declare(function: SetUp) -> SetUp:
        if not callable(function):
            raise TypeError("opbench.case() takes its axes by name, like shape=[784]")
        values = {key: declare_axis(key, given) for key, given in axes.items()}
        declared.benchmarks.append(Benchmark(text_of(function), function, values))
        return function

    return declare if set_up is None else declare(set_up)


def weight(calls: float) -> Callable[[SetUp], SetUp]:
    """Says how often the whole model makes a case's call. A run then gives the weighted change."""
    if not (isinstance(calls, numbers.Real) and 0 < calls < math.inf):
        raise ValueError(f"opbench.weight() takes a positive number of calls, not {calls!r}")

    def declare(function: SetUp) -> SetUp:
        declared.counters[function] = ("weight", calls)
        return function

    return declare


def whole(function: SetUp) -> SetUp:
    """Marks the case that runs the whole model, of which the weighted cases are parts."""
    declared.counters[function] = ("whole", 1)
    return function


def threads(
    size: Callable[[int], object] | str | Sequence[str],
    *,
    always: Callable[[], object] | Mapping[str, str] | None = None,
) -> None:
    """Gives every case the modes never and auto, and a decision to judge.

    `size` sets the team's size. It is a function, or the names of environment variables. `always`
    adds that mode, and makes the framework use its team for every call. It is a function, or
    environment variables with their values. Each mode has an interpreter of its own.
    """
    names = [] if callable(size) else [size] if isinstance(size, str) else size
    if not isinstance(names, (list, tuple)):
        raise TypeError("opbench.threads() takes the function that sets the team's size")
    declared.threads = Threads(
        size if callable(size) else None,
        names,
        always if callable(always) else None,
        always if isinstance(always, Mapping) else {},
    )


def synchronize(wait: Callable[[], object]) -> None:
    """Names the function that waits for an asynchronous framework. Its time counts.

    MXNet, JAX and PyTorch's CUDA tensors are waited for without this.
    """
    declared.waits.append(wait)
