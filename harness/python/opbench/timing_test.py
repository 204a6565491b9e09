from __future__ import annotations

import gc
import itertools
import os
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest import mock

import numpy as np

from . import timing
from .team import Team


class Queue:
    """This is an asynchronous framework on a scripted clock. Work takes time when it is awaited."""

    def __init__(self) -> None:
        self.now = self.pending = 0

    def push(self) -> None:
        self.now += 1_000
        self.pending += 9_000

    def wait(self) -> None:
        self.now, self.pending = self.now + self.pending, 0


class TimerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.queue = Queue()
        clock = mock.patch.object(timing, "perf_counter_ns", lambda: self.queue.now)
        clock.start()
        self.addCleanup(clock.stop)

    def time_with(self, modules: dict[str, object]) -> float:
        with mock.patch.dict(sys.modules, modules):
            return timing.Timer(self.queue.push, []).run(10)[0]

    def test_asynchronous_work_is_waited_for(self) -> None:
        wait = self.queue.wait
        self.assertEqual(timing.Timer(self.queue.push, [wait]).run(10)[0], 10_000)
        mxnet = SimpleNamespace(nd=SimpleNamespace(waitall=wait))
        self.assertEqual(self.time_with({"mxnet": mxnet}), 10_000)
        cuda = SimpleNamespace(is_initialized=lambda: True, synchronize=wait)
        self.assertEqual(self.time_with({"torch": SimpleNamespace(cuda=cuda)}), 10_000)

    def test_a_result_that_is_not_ready_is_waited_for(self) -> None:
        future = type("Array", (), {"block_until_ready": self.queue.wait})()

        def call() -> object:
            self.queue.push()
            return future

        self.assertEqual(timing.Timer(call, []).run(10)[0], 10_000)

    def test_results_in_a_tree_are_waited_for(self) -> None:
        future = type("Array", (), {"block_until_ready": self.queue.wait})()

        def call() -> object:
            self.queue.push()
            return 1, {"gradients": [future]}

        self.assertEqual(timing.Timer(call, []).run_whole(10)[0], 10_000)

    def test_a_call_that_does_not_run_its_work_is_refused(self) -> None:
        with self.assertRaisesRegex(TypeError, "only makes a generator"):
            timing.Timer(lambda: (i for i in range(9)), [])
        with self.assertRaisesRegex(TypeError, "only makes a map"):
            timing.Timer(lambda: (1, map(abs, range(9))), [])
        with self.assertRaisesRegex(TypeError, "only makes a repeat"):
            timing.Timer(lambda: itertools.repeat(1), [])

    def test_a_gpu_that_is_not_in_use_is_not_started(self) -> None:
        cuda = SimpleNamespace(is_initialized=lambda: False, synchronize=self.fail)
        self.assertEqual(self.time_with({"torch": SimpleNamespace(cuda=cuda)}), 1_000)

    def test_slow_first_calls_do_not_count(self) -> None:
        costs = [10**9, 10**8]

        def call() -> None:
            self.queue.now += costs.pop(0) if costs else 500

        self.assertEqual(timing.Timer(call, []).run(3)[0], 500)

    def test_a_whole_turn_counts_the_collector(self) -> None:
        def call() -> None:
            self.queue.now += 1_000
            cycle: list[object] = []
            cycle.append(cycle)

        def collect(_phase: str, _info: object) -> None:
            self.queue.now += 10**9

        timer = timing.Timer(call, [])
        gc.callbacks.append(collect)
        self.addCleanup(gc.callbacks.remove, collect)
        self.assertGreater(timer.run_whole(5_000)[0], 10**9 / 5_000)

    def test_bytes_are_those_of_the_arrays_that_are_held_and_returned(self) -> None:
        x, out = np.ones(100, "float32"), np.ones(100, "float64")
        self.assertEqual(timing.Timer(lambda: np.tanh(x), []).bytes, 800)
        self.assertEqual(timing.Timer(lambda: np.add(x, x, out=out), []).bytes, 1200)


def burn() -> None:
    """However busy the machine is, this thread then has had its share of the time."""
    start = time.perf_counter()
    spent = time.thread_time()
    while time.thread_time() - spent < max(0.02, (time.perf_counter() - start) / 20):
        pass


class TeamTest(unittest.TestCase):
    def test_a_pool_counts_only_when_it_works(self) -> None:
        with ThreadPoolExecutor(1) as pool:
            self.assertEqual(Team(lambda: pool.submit(burn).result()).size, 2)
            self.assertEqual(Team(burn).size, 1)

    def test_a_thread_that_has_ended_counts(self) -> None:
        def work() -> None:
            thread = threading.Thread(target=burn)
            thread.start()
            thread.join()

        self.assertEqual(Team(work).size, 2)

    def test_no_thread_stays_pinned(self) -> None:
        cpus = os.sched_getaffinity(0)
        with ThreadPoolExecutor(1) as pool, ThreadPoolExecutor(1) as late:
            with Team(lambda: pool.submit(burn).result()).spread():
                places = os.sched_getaffinity(0) | pool.submit(os.sched_getaffinity, 0).result()
                late.submit(int).result()
            self.assertEqual(len(places), min(len(cpus), 2))
            self.assertEqual(os.sched_getaffinity(0), cpus)
            for executor in (pool, late):
                self.assertEqual(executor.submit(os.sched_getaffinity, 0).result(), cpus)
