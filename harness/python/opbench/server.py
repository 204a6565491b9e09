"""Runs a script for the opbench program, and speaks the protocol of docs/reference/protocol.md."""

from __future__ import annotations

import atexit
import gc
import importlib.util
import linecache
import os
import random
import socket
import sys
import traceback
import types
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import packages
from .declarations import Skip, declared
from .timing import Timer, loop_ns


def _run_script(source: Path, origin: str) -> None:
    """The source may be an archived copy. It finds its data, and is quoted, as the original."""
    text = importlib.util.decode_source(source.read_bytes())
    linecache.cache[origin] = (len(text), None, text.splitlines(keepends=True), origin)
    module = sys.modules["__opbench__"] = types.ModuleType("__opbench__")
    module.__file__ = origin
    exec(compile(text, origin, "exec", dont_inherit=True), vars(module))


def _shuffle_heap() -> object:
    """Returns blocks of random sizes, which shift what is allocated while they are held."""
    size = random.Random().randrange
    return [bytearray(16 * size(33, 1 << bits)) for bits in range(6, 13) for _ in "ab"]


def _failure(error: BaseException) -> Iterator[str]:
    if isinstance(error, (Skip, packages.PackageError)):
        reason = " ".join(str(error).split()) or "the script skips it"
        yield ("skip " if isinstance(error, Skip) else "error ") + reason
        return
    report = traceback.TracebackException.from_exception(error)
    ours = os.path.dirname(__file__)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    yield from ("detail " + line for line in "".join(report.format()).splitlines())
    reason = f"{type(error).__name__}: {error}".strip().splitlines()[0].rstrip(":")
    yield f"error {reason}" + (f" in {sys.executable}" if isinstance(error, ImportError) else "")


class Server:
    def __init__(self, source: str, origin: str, own: Sequence[str]) -> None:
        """Each word of `own` is a package's name, or the absolute path of a file or folder."""
        self._source, self._origin = Path(source), origin
        self._names = [word for word in own if not os.path.isabs(word)]
        self._paths = [Path(word) for word in own if os.path.isabs(word)]
        self._finder = packages.OwnPackages(self._paths)
        self._modules: set[str] | None = None  # The script imported these as it was loaded.
        self._timer: Timer | None = None
        self._padding: object = None

    def load(self) -> None:
        if self._modules is not None:
            return
        # The hooks of pip and setuptools are there before any script.
        hooks = set(sys.modules)
        sys.path.insert(0, os.path.dirname(self._origin))
        sys.meta_path.insert(0, self._finder)
        _run_script(self._source, self._origin)
        self._finder.check()
        self._take_mode(os.environ.get("OPBENCH_MODE", ""))
        self._modules = sys.modules.keys() - hooks

    def _take_mode(self, mode: str) -> None:
        threads = declared.threads
        if threads and threads.set_size and mode:
            threads.set_size(int(os.environ["OPBENCH_THREADS"]))
        if threads and threads.force and mode == "always":
            threads.force()

    def _list(self) -> Iterator[str]:
        for benchmark in declared.benchmarks:
            yield f"case {benchmark.name}"
            yield f"key {benchmark.key}"
            for key, axis in benchmark.axes.items():
                yield from (f"axis {key.rstrip('_')} {text}" for text in axis)
        if threads := declared.threads:
            yield from ("mode auto", "mode never")
            if threads.force or threads.force_variables:
                yield "mode always"
            yield from (f"team-variable {name}" for name in threads.size_variables)
            yield from (f"always-variable {k} {v}" for k, v in threads.force_variables.items())
        yield f"process {os.getpid()}"
        yield f"interpreter {os.path.realpath(sys.executable)}"
        yield f"standard {packages.STANDARD_LIBRARY}"
        own = [*self._paths, *(place for name in self._names for place in packages.locate(name))]
        yield from (f"package {place}" for place in own + packages.imported(self._modules or ()))

    def _prepare(self, request: str) -> Iterator[str]:
        wanted, *words = request.split("\t")
        settings = {key: text for key, _, text in (word.partition("=") for word in words)}
        # A case that is set up again still holds its old arrays, so the new ones get other pages.
        self._padding = _shuffle_heap()
        self._timer = Timer(declared.find(wanted).prepare(settings), declared.waits)
        self._finder.check()
        yield f"threads {self._timer.team.size}"

    def _run(self, calls: int, *, is_whole: bool) -> Iterator[str]:
        assert self._timer is not None
        ns, waited_ns = self._timer.run_whole(calls) if is_whole else self._timer.run(calls)
        yield f"time {ns}"
        yield f"waited {waited_ns}"
        yield f"bytes {self._timer.bytes}"
        yield f"counter {loop_ns()} loop_ns"

    def _release(self) -> None:
        self._timer = self._padding = None
        gc.collect()

    def answer(self, request: str) -> list[str]:
        word, _, rest = request.partition(" ")
        try:
            if word == "end":
                # These remove temporary folders. The rest of a shutdown is slow, and not needed.
                atexit._run_exitfuncs()
                return ["ok"]
            self.load()
            if word == "list":
                return [*self._list(), "ok"]
            if word == "prepare":
                return [*self._prepare(rest), "ok"]
            if word in ("run", "whole"):
                return [*self._run(int(rest), is_whole=word == "whole"), "ok"]
            if word == "release":
                self._release()
        except BaseException as error:  # Even sys.exit() must cost only its case.
            return list(_failure(error))
        return ["ok"]


def serve() -> None:
    """The arguments are the source, its origin, the build's packages by line, and the script's."""
    source, origin, own, *arguments = sys.argv[1:]
    sys.argv = [origin, *arguments]
    channel = socket.socket(fileno=int(os.environ.pop("OPBENCH_SOCKET")))
    channel.set_inheritable(False)
    server = Server(source, origin, own.splitlines())
    # A worker that multiprocessing spawns runs the file of the main module before its first task.
    os.environ["OPBENCH_SCRIPT"] = f"{source}\n{origin}\n{own}"
    sys.modules["__main__"].__file__ = str(Path(__file__).with_name("spawned.py"))
    channel.sendall(b"opbench 1\n")
    for request in channel.makefile("rb"):
        lines = server.answer(request.rstrip(b"\n").decode(errors="surrogateescape"))
        channel.sendall("".join(line + "\n" for line in lines).encode(errors="surrogateescape"))
