"""Plants OpenMP regions that are too eager, too shy or sound, and scores --omp-audit on them.

usage: score.py OPBENCH [COMPILER...]

A compiler is a command, with any flags that choose its runtime. The default is g++ and clang++.
"""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

# Each form is the rest of a pragma, and the statement under it.
LOOP = "for (int i = 0; i < n; ++i) y[i] = f(x[i]);"
ROWS = "for (int r = 0; r < 8; ++r) {}for (int i = 0; i < n / 8; ++i) y[r * (n / 8) + i] = f(x[i]);"
SUM = "for (int i = 0; i < n; ++i) sum += f(x[i]);"
HALF = "for (int i = {}; i < {}; ++i) y[i] = f(x[i]);"
FORMS = {
    "static": ("for", LOOP),
    "dynamic": ("for schedule(dynamic, n / 16)", LOOP),
    "guided": ("for schedule(guided, 16)", LOOP),
    "fixed_dynamic": ("for schedule(dynamic)", ROWS.format("")),
    "reduction": ("for reduction(+ : sum)", SUM),
    "dynamic_reduction": ("for schedule(dynamic, n / 16) reduction(+ : sum)", SUM),
    "collapsed": ("for collapse(2)", ROWS.format("")),
    "nested": ("for", ROWS.format("\n#pragma omp parallel for CLAUSE\n")),
    "two_loops": (
        "",
        f"{{\n#pragma omp for\n{LOOP}\n#pragma omp for reduction(+ : sum)\n{SUM}\n}}",
    ),
    "sections": (
        "sections",
        "{{\n#pragma omp section\n{}\n#pragma omp section\n{}\n}}".format(
            HALF.format(0, "n / 2"), HALF.format("n / 2", "n")
        ),
    ),
}
SMALL, LARGE = 64, 1 << 17
HEAD = """#include <benchmark/benchmark.h>
#include <cmath>
#include <vector>
static std::vector<float> input(1 << 17, 2), output(1 << 17);
static inline float f(float v) { return std::sqrt(v) + 1; }
"""


class Planted(NamedTuple):
    name: str
    line: int
    size: int
    verdict: str


def plant() -> tuple[str, list[Planted]]:
    """Returns a program with a benchmark for each region, and one that calls ten of them."""
    source, regions = HEAD, []
    for index, (form, (pragma, statement)) in enumerate(FORMS.items()):
        for kind, clause, size in (
            ("eager", "if (n > 8)" if index % 2 else "", SMALL),
            ("shy", "if (n > 10000000)", LARGE),
            ("sound", "if (n > 8192)", LARGE if index % 2 else SMALL),
        ):
            name = f"{kind}_{form}"
            source += (
                f"__attribute__((noinline)) float {name}(const float* x, float* y, int n) {{\n"
            )
            source += "float sum = 0;\n"
            line = source.count("\n") + 1
            body = statement.replace("CLAUSE", clause)
            source += f"#pragma omp parallel {pragma} {clause}\n{body}\nreturn sum;\n}}\n"
            regions.append(Planted(name, line, size, "right" if kind == "sound" else "wrong"))
    ten = [region for region in regions if region.size == SMALL][:10]
    for name, called in [*((region.name, [region]) for region in regions), ("ten", ten)]:
        calls = "".join(
            f"benchmark::DoNotOptimize({one.name}(input.data(), output.data(), n * {one.size}));"
            for one in called
        )
        source += (
            f'auto* bm_{name} = benchmark::RegisterBenchmark("{name}", [](benchmark::State& s) {{'
        )
        source += f"int n = 1; benchmark::DoNotOptimize(n); for (auto _ : s) {{ {calls} }} }});\n"
    return source + "BENCHMARK_MAIN();\n", regions


def audit(opbench: str, program: Path, *options: str) -> tuple[Any, float]:
    database = tempfile.mkdtemp(dir=program.parent) + "/opbench.db"
    words = ["run", "--program", str(program), "--db", database, "--format", "json", *options]
    began = time.monotonic()
    ending = subprocess.run([opbench, *words], capture_output=True, text=True, check=False)
    if ending.returncode > 1:
        sys.exit(ending.stderr + ending.stdout[:2000])
    return json.loads(ending.stdout), time.monotonic() - began


def score(opbench: str, compiler: str, folder: Path) -> None:
    source, regions = plant()
    (folder / "planted.cc").write_text(source)
    flags = ["-O2", "-g", "-fopenmp", "planted.cc", "-o", "planted", "-lbenchmark"]
    subprocess.run([*shlex.split(compiler), *flags], cwd=folder, check=True)
    run, seconds = audit(opbench, folder / "planted", "--omp-audit", "--filter", "*_*")
    found = {(row["case"], row["line"]): row for row in run["regions"]}
    hits = alarms = 0
    for region in regions:
        row = found.get((region.name, region.line), {"verdict": "absent", "note": None})
        if row["verdict"] == region.verdict and region.name in row["function"]:
            hits += 1
        else:
            alarms += row["verdict"] == "wrong" and region.verdict == "right"
            print(f"  {region.name}: {row['verdict']}, {row['note']}")
    plain = audit(opbench, folder / "planted", "--filter", "ten")[1]
    ten = audit(opbench, folder / "planted", "--omp-audit", "--filter", "ten")[1]
    print(
        f"{compiler}: {hits} of {len(regions)} judged rightly at their line, "
        f"{alarms} sound ones called wrong, {seconds / len(regions):.1f} s a case; "
        f"ten regions take {ten:.1f} s, against {plain:.1f} s without the audit"
    )


if __name__ == "__main__":
    if len(sys.argv) <= 1:
        sys.exit(__doc__)
    for command in sys.argv[2:] or ["g++", "clang++"]:
        with tempfile.TemporaryDirectory() as scratch:
            score(sys.argv[1], command, Path(scratch))
