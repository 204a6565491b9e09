"""Runs the tests of pytest-benchmark and pytest-codspeed through pytest, as one of its plug-ins."""

from __future__ import annotations

import contextlib
import functools
import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pytest

from .declarations import Skip
from .suite import CaseError, Rounds, Stopwatch

# These plug-ins would time the tests themselves, or cut a long turn short.
_RIVALS = ("pytest_benchmark", "pytest_codspeed", "pytest_timeout")
# Both the fixtures and the marks have these names.
_NAMES = {"benchmark", "codspeed_benchmark"}


class _Stats:
    """A test may read its own figures. Each is the time of the latest turn, in seconds."""

    def __init__(self, ns: float) -> None:
        self.stats = self
        self.min = self.max = self.mean = self.median = self.total = self.q1 = self.q3 = ns / 1e9
        self.stddev = self.iqr = 0.0
        self.ops = 1e9 / max(ns, 1e-3)
        self.rounds = self.iterations = 1
        self.data = [self.mean]

    def get(self, name: str, default: object = None) -> object:
        return vars(self).get(name, default)

    def __getitem__(self, name: str) -> object:
        return vars(self)[name]


class _Fixture:
    """This stands in for `benchmark`."""

    enabled = True
    disabled = skipped = has_error = False
    group = None
    stats: _Stats | None = None

    def __init__(self, suite: PytestSuite, request: pytest.FixtureRequest) -> None:
        self._suite = suite
        self.name, self.fullname = request.node.name, request.node.nodeid
        self.params = getattr(getattr(request.node, "callspec", None), "params", None)
        self.extra_info: dict[str, object] = {}

    def __call__(self, function_to_benchmark: Any, /, *args: object, **kwargs: object) -> object:
        call = functools.partial(function_to_benchmark, *args, **kwargs)
        self.stats = _Stats(self._suite.measure(call))
        return call()

    def pedantic(
        self,
        target: Any,
        args: Sequence[object] = (),
        kwargs: Mapping[str, object] | None = None,
        setup: Callable[[], Any] | None = None,
        teardown: Callable[..., object] | None = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> object:
        results: list[object] = []

        def play(stopwatch: Stopwatch) -> None:
            own_args, own_kwargs = (setup and setup()) or (args, kwargs or {})
            results.clear()
            call = functools.partial(target, *own_args, **own_kwargs)
            stopwatch(call if iterations > 1 else lambda: results.append(call()), iterations)
            if teardown:
                teardown(*own_args, **own_kwargs)

        if not setup and (rounds + warmup_rounds) * iterations == 1:
            ns = self._suite.measure_once(play)
        elif setup or teardown:
            for _ in range(warmup_rounds):
                play(_without_clock)
            ns = self._suite.measure(Rounds(play))
        else:
            ns = self._suite.measure(functools.partial(target, *args, **kwargs or {}))
        self.stats = _Stats(ns)
        return results[0] if results else target(*args, **kwargs or {})

    def weave(self, target: object, **_options: object) -> None:
        pytest.skip(f"opbench cannot weave a benchmark into {target}")

    patch = weave


def _without_clock(call: Callable[[], object], calls: int) -> None:
    for _ in range(calls):
        call()


class _Fixtures:
    def __init__(self, suite: PytestSuite) -> None:
        self._suite = suite

    @pytest.fixture
    def benchmark(self, request: pytest.FixtureRequest) -> _Fixture:
        return _Fixture(self._suite, request)

    @pytest.fixture
    def codspeed_benchmark(self, benchmark: _Fixture) -> _Fixture:
        return benchmark


def _has_fixture(item: pytest.Item) -> bool:
    return not _NAMES.isdisjoint(getattr(item, "fixturenames", ()))


def _error_of(report: pytest.TestReport | pytest.CollectReport) -> Exception:
    if report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "it is an xfail"
        return Skip(reason.replace("Skipped: ", "", 1))
    lines = report.longreprtext.splitlines() or ["it failed"]
    causes = [line[1:].strip() for line in lines if line.startswith("E ")]
    crash = getattr(report.longrepr, "reprcrash", None)
    return CaseError(crash.message if crash else (causes or lines)[0], report.longreprtext)


class PytestSuite:
    def __init__(self, _source: str, origin: str) -> None:
        self._origin = Path(origin)
        self._root = self._origin.parent
        self._serve: Callable[[], None] | None = None
        self._cases: dict[str, pytest.Item | Exception] = {}
        self._errors: list[Exception] = []
        self._measure: Callable[[Any], float] | None = None
        self._stopwatch: Stopwatch = _without_clock
        self._is_single_use = False

    def open(self, serve: Callable[[], None]) -> None:
        """The words after -- go to pytest."""
        self._serve = serve
        # A baseline's tests are copies, and may belong to a package that runs where it lies.
        os.environ["PY_IGNORE_IMPORTMISMATCH"] = "1"
        with contextlib.redirect_stderr(io.StringIO()) as said:
            status = pytest.main([str(self._origin), "--tb=short", *sys.argv[1:]], plugins=[self])
        if self._serve is not None:
            raise CaseError(f"pytest ended with status {int(status)}", said.getvalue())

    def describe(self) -> Iterator[str]:
        for name in self._cases:
            yield from (f"named {name}", f"key {name}")

    def holds(self, package: Path) -> bool:
        tests = {item.path for item in self._cases.values() if isinstance(item, pytest.Item)}
        return package.name == "conftest.py" or package in tests or package.match("test_*.py")

    def run(self, key: str, _settings: Mapping[str, str], measure: Callable[[Any], float]) -> None:
        item = self._cases.get(key, LookupError("pytest collects it only in some processes"))
        if isinstance(item, Exception):
            raise item
        self._measure, self._stopwatch, self._is_single_use = measure, _without_clock, False
        self._run_test(item)
        if self._is_single_use:
            measure(Rounds(functools.partial(self._run_again, item)))
        elif self._measure is not None:
            raise Skip("the test does not call its benchmark fixture")

    def _run_test(self, item: pytest.Item) -> None:
        """The session's fixtures are kept for the next test."""
        self._errors.clear()
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        for error in self._errors:
            raise error

    def _run_again(self, item: pytest.Item, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._run_test(item)

    def measure(self, work: Callable[[], object] | Rounds) -> float:
        """Coverage and debuggers trace every line, which is no part of the work."""
        measure, self._measure = self._measure, None
        if measure is None:
            pytest.fail("a test can use its benchmark fixture only once")
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            return measure(work)
        finally:
            sys.settrace(tracer)

    def measure_once(self, play: Callable[[Stopwatch], None]) -> float:
        """A call that is made only once may use up its input, so the test is run for each."""
        self._is_single_use = True
        began = time.perf_counter_ns()
        play(self._stopwatch)
        return time.perf_counter_ns() - began

    def _name_of(self, path: Path, node_id: str) -> str:
        _, separator, rest = node_id.partition("::")
        return os.path.relpath(path, self._root) + separator + rest

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Iterator[None]:
        """The tests must run in this process, whatever the project asks of pytest-xdist."""
        vars(config.option).update(numprocesses=0, dist="no", tx=[], distload=False)
        yield

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        """Without a file of settings, pytest's names would depend on the working directory."""
        for mark in _NAMES:
            config.addinivalue_line("markers", f"{mark}: opbench times this test")
        config.pluginmanager.register(_Fixtures(self))
        tops = [
            p for p in self._origin.parents if (p / "setup.py").exists() or (p / ".git").exists()
        ]
        self._root = config.rootpath if config.inipath else (tops or [self._root])[0]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        manager = session.config.pluginmanager
        for name, plugin in manager.list_name_plugin():
            is_rival = getattr(plugin, "__name__", "").startswith(_RIVALS)
            if is_rival or name in ("lfplugin", "nfplugin", "stepwiseplugin"):
                manager.unregister(name=name)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        """A module that is skipped, or cannot be imported, stands as a case."""
        report = (yield).get_result()
        if not report.passed:
            self._cases[self._name_of(collector.path, collector.nodeid)] = _error_of(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for item in session.items:
            if _has_fixture(item) or any(map(item.get_closest_marker, _NAMES)):
                self._cases[self._name_of(item.path, item.nodeid)] = item
        serve, self._serve = self._serve, None
        if serve is not None:
            serve()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        """A test that has only the mark is timed as a whole."""
        if _has_fixture(pyfuncitem):
            return None
        arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
        self.measure(functools.partial(pyfuncitem.obj, **arguments))
        return True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self._errors.append(_error_of(report))
