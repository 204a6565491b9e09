"""Runs a suite for the opbench program, and speaks the protocol of docs/reference/protocol.md."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import random
import re
import socket
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from . import packages
from .declarations import Skip, declared
from .outputs import Checked
from .suite import CaseError, Rounds, Suite
from .timing import Timer, arrays_held, loop_ns

_MIRROR = r"""[^\s"']*/opbench-mirror-\w+"""


def _shuffle_heap() -> object:
    """Returns blocks of random sizes, which shift what is allocated while they are held."""
    size = random.Random().randrange
    return [bytearray(16 * size(33, 1 << bits)) for bits in range(6, 13) for _ in "ab"]


def _failure(error: BaseException) -> Iterator[str]:
    if isinstance(error, (Skip, packages.PackageError)):
        reason = " ".join(str(error).split()) or "the script skips it"
        yield ("skip " if isinstance(error, Skip) else "error ") + reason
        return
    if isinstance(error, CaseError):
        reason, account = error.args
    else:
        report = traceback.TracebackException.from_exception(error)
        ours = (os.path.dirname(__file__), "<frozen importlib", importlib.__file__)
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        reason, account = f"{type(error).__name__}: {error}", "".join(report.format())
    # People know a file by the place of its original.
    yield from ("detail " + line for line in re.sub(_MIRROR, "", account).splitlines())
    reason = (reason.strip() or "it failed").splitlines()[0].rstrip(":")
    yield f"error {reason}" + (f" in {sys.executable}" if isinstance(error, ImportError) else "")


def _sketch(work: Callable[[], object] | Rounds, whose: str) -> list[str]:
    """The gate asks for a sketch only where the baseline is the reference. Rivals ask for any."""
    if isinstance(work, Checked):
        return list(work.sketch()) if whose == "any" or work.reference is None else []
    if whose != "any" or isinstance(work, Rounds) or "numpy" not in sys.modules:
        return []
    try:
        return list(Checked(work, arrays_held(work), None, None).sketch())
    except TypeError:  # It returns something other than numbers.
        return []


def take_own_packages(own: Sequence[str]) -> packages.OwnPackages:
    finder = packages.OwnPackages([Path(word) for word in own if os.path.isabs(word)])
    sys.meta_path.insert(0, finder)
    return finder


class Server:
    """A suite may be in the middle of a test while its case is timed. So it calls the server."""

    def __init__(self, channel: socket.socket, kind: str, own: Sequence[str]) -> None:
        """Each word of `own` is a package's name, or the absolute path of a file or folder."""
        self._channel, self._requests = channel, channel.makefile("rb")
        self._kind, self._own = kind, own
        self._word = self._rest = ""  # This request awaits its answer.
        self._hooks = set(sys.modules)  # Those of pip and setuptools are there before any suite.
        self._finder = take_own_packages(own)
        self._timer: Timer | None = None
        self._padding: object = None

    def _send(self, lines: Iterable[str]) -> None:
        """Answers the request, and waits for the next."""
        text = "".join(line + "\n" for line in lines)
        self._channel.sendall(text.encode(errors="surrogateescape"))
        request = self._requests.readline().rstrip(b"\n") or b"end"
        self._word, _, self._rest = request.decode(errors="surrogateescape").partition(" ")

    def _list(self, suite: Suite) -> Iterator[str]:
        yield from suite.describe()
        self._finder.check()
        yield f"process {os.getpid()}"
        yield f"interpreter {os.path.realpath(sys.executable)}"
        yield "python {}.{}.{}".format(*sys.version_info)
        yield f"standard {packages.STANDARD_LIBRARY}"
        imported = packages.imported(sys.modules.keys() - self._hooks)
        for word in self._own:
            places = [Path(word)] if os.path.isabs(word) else packages.locate(word)
            yield from (f"package {place}" for place in places)
        yield from (f"package {place}" for place in imported if not suite.holds(place))

    def _turn(self, timer: Timer) -> Iterator[str]:
        if self._word == "probe":
            from .probing import observe

            yield from observe(timer, float(self._rest))
            return
        ns, waited_ns = (timer.run_whole if self._word == "whole" else timer.run)(int(self._rest))
        yield f"time {ns}"
        yield f"waited {waited_ns}"
        yield f"bytes {timer.bytes}"
        yield f"counter {loop_ns()} loop_ns"

    def _take_turns(self, work: Callable[[], object] | Rounds) -> float:
        if isinstance(work, Checked):
            work.check()
        timed = work.call if isinstance(work, Checked) else work
        timer = self._timer = Timer(timed, declared.waits, is_as_written=self._kind != "script")
        self._finder.check()
        self._send([f"threads {timer.team.size}", "ok"])
        while self._word in ("run", "whole", "probe", "sketch"):
            is_turn = self._word != "sketch"
            self._send([*(self._turn(timer) if is_turn else _sketch(work, self._rest)), "ok"])
        if isinstance(work, Checked) and self._word == "conclude":
            work.check_again()
        return timer.call_ns

    def _verify(self, work: Callable[[], object] | Rounds) -> float:
        if callable(work):
            work()
        count = work.check() + work.check_again() if isinstance(work, Checked) else 0
        self._send([f"checked {count}", "ok"])
        return 0

    def _find_peak(self, work: Callable[[], object] | Rounds) -> float:
        from .probing import peak_of

        self._send([f"bytes {peak_of(work)}", "ok"])
        return 0

    def _answer(self, suite: Suite) -> None:
        """A case that fails as it ends says so in answer to the request that ended it."""
        uses = {"prepare": self._take_turns, "peak": self._find_peak, "verify": self._verify}
        if self._word in uses:
            key, *words = self._rest.split("\t")
            settings = {name: text for name, _, text in (word.partition("=") for word in words)}
            # A case that is set up again still holds its old arrays, so new ones get other pages.
            self._padding = _shuffle_heap()
            suite.run(key, settings, uses[self._word])
            return
        if self._word == "release":
            self._timer = self._padding = None
            gc.collect()
        self._send([*(self._list(suite) if self._word == "list" else ()), "ok"])

    def _serve(self, suite: Suite) -> None:
        self._finder.check()
        while self._word != "end":
            try:
                self._answer(suite)
            except BaseException as error:  # Even sys.exit() must cost only its case.
                if self._word != "end":
                    self._send(_failure(error))

    def run(self, source: str, origin: str) -> None:
        self._send(["opbench 1"])
        try:
            module = importlib.import_module(f".{self._kind}_suite", __package__)
            suite = getattr(module, f"{self._kind.title()}Suite")(source, origin)
            suite.open(lambda: self._serve(suite))
        except BaseException as error:
            while self._word != "end":
                self._send(_failure(error))
        # These remove temporary folders. The rest of a shutdown is slow, and not needed.
        atexit._run_exitfuncs()
        self._send(["ok"])


def main() -> None:
    """The arguments are the kind, the source, its origin, its packages by line, and its own."""
    kind, source, origin, own, *arguments = sys.argv[1:]
    sys.argv = [origin, *arguments]
    channel = socket.socket(fileno=int(os.environ.pop("OPBENCH_SOCKET")))
    channel.set_inheritable(False)
    # A worker that multiprocessing spawns runs the file of the main module before its first task.
    os.environ["OPBENCH_SCRIPT"] = f"{kind}\n{source}\n{origin}\n{own}"
    sys.modules["__main__"].__file__ = str(Path(__file__).with_name("spawned.py"))
    Server(channel, kind, own.splitlines()).run(source, origin)
