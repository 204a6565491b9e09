"""Times the findings of a script's latest run again, in plain loops and without the program.

    PYTHONPATH=harness/python python3 ci/benchmarks/python/confirm.py DB SCRIPT PYTHON [BASE_PYTHON]

With two interpreters it takes the changes between them, and with one the wrong decisions.
"""

from __future__ import annotations

import json
import os
import runpy
import subprocess
import sys
import timeit
from typing import Any

import opbench
from opbench.declarations import Benchmark, declared

PROCESSES = 9
# These set the team's size where a suite has no function for it, and turn MXNet's tuner off.
TEAM_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
TUNING_VARIABLE = "MXNET_USE_OPERATOR_TUNING"


def settings_of(name: str) -> dict[str, str]:
    op, _, dtype, shape, _, *attributes = name.split("/")
    settings = {key: value for key, _, value in (word.partition("=") for word in attributes)}
    return {"op": op, "dtype": dtype, "shape": shape, **settings}


def declares(benchmark: Benchmark, settings: dict[str, str]) -> bool:
    axes: dict[str, Any] = {"op": [benchmark.name], **benchmark.axes}
    return settings["op"] in axes["op"] and settings.keys() <= axes.keys()


def time_here(script: str, names: list[str]) -> list[float]:
    runpy.run_path(script)
    if declared.threads and declared.threads.set_size:
        declared.threads.set_size(int(os.environ[TEAM_VARIABLES[0]]))
    times = []
    for settings in map(settings_of, names):
        benchmark = next(b for b in declared.benchmarks if declares(b, settings))
        timer = timeit.Timer(benchmark.prepare({"device": "cpu", **settings}))
        calls = int(0.005 / min(timer.repeat(3, 1))) + 1
        times.append(min(timer.repeat(7, calls)) / calls)
    return times


def time_in(python: str, script: str, names: list[str], mode: str) -> list[float]:
    team = 1 if mode == "never" else len(os.sched_getaffinity(0))
    variables = dict.fromkeys(TEAM_VARIABLES, str(team))
    if mode == "always":
        variables[TUNING_VARIABLE] = "0"
    command = [python, __file__, "--time", script, *names]
    output = subprocess.check_output(command, env={**os.environ, **variables})
    return list(json.loads(output))


def confirm(database: str, script: str, python: str, base: str = "") -> None:
    views = opbench.read(database)
    run = max(row["run"] for row in views.runs)
    # Each pair of sides has its findings, with their ratios.
    groups: dict[tuple[str, str, str], dict[str, float]] = {}
    for row in views.verdicts if base else views.omp_decisions:
        if row["run"] != run or row["verdict"] not in ("slower", "faster", "wrong"):
            continue
        if base:
            groups.setdefault((row["mode"], base, row["mode"]), {})[row["case_name"]] = row["ratio"]
        else:
            best = "never" if row["never_ns"] < row["always_ns"] else "always"
            groups.setdefault(("auto", python, best), {})[row["case_name"]] = row["regret"]
    print("case,against,opbench,plain")
    for (mode, other_python, other_mode), findings in groups.items():
        names = list(findings)
        sides = ((python, mode), (other_python, other_mode))
        rounds = [[time_in(p, script, names, m) for p, m in sides] for _ in range(PROCESSES)]
        for i, name in enumerate(names):
            ours, theirs = (min(r[side][i] for r in rounds) for side in (0, 1))
            print(f"{name},{other_mode},{findings[name]:.3f},{ours / theirs:.3f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--time"]:
        print(json.dumps(time_here(sys.argv[2], sys.argv[3:])))
    elif len(sys.argv) in (4, 5):
        confirm(*sys.argv[1:])
    else:
        sys.exit(__doc__)
