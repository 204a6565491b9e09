"""Generates pairs of benchmarks with awkward traits, and checks opbench's verdicts by plain runs.

Each seed gives a kind of subject, a base with some traits, and one change. `traits` beside this
file builds what is needed, and passes its arguments on.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path

KINDS = ("program", "library", "script", "relinked")
TRAITS = ("constants", "warm-up", "rare", "growth", "wait", "helper", "faults", "state")
PLAIN_RUNS = 3
LEAST_SLOWDOWN = 1.25
MOST_ERROR = 0.15


@dataclass(frozen=True)
class Traits:
    """The fields are those of workload.h, and then the cycles that a script's call leaves."""

    steps: int
    first_steps: int = 0
    cold_calls: int = 0
    period: int = 1
    flush_steps: int = 0
    growth_calls: int = 0
    wait_us: int = 0
    helper_steps: int = 0
    fresh_bytes: int = 0
    keeps_heap: int = 0
    garbage: int = 0


@dataclass(frozen=True)
class Judged:
    seed: int
    kind: str
    change: str
    plain: float
    verdict: str
    ratio: float


def between(rng: random.Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def with_more(traits: Traits, trait: str, share: float, kind: str) -> Traits:
    """Adds a cost of about this share of a call."""
    steps = traits.steps
    extra = round(share * steps)
    pages = 4096 * (1 + extra // 700)
    changes: dict[str, dict[str, int]] = {
        "constants": {"steps": steps + extra},
        "warm-up": {"first_steps": 2_000_000, "cold_calls": round(min(share, 1) * 2e7 / steps)},
        "rare": {"flush_steps": traits.flush_steps + extra * traits.period},
        "growth": {"growth_calls": max(1, round(2.5e8 / steps / share / (1 + share)))},
        "wait": {"wait_us": traits.wait_us + 1 + extra // 1000},
        "helper": {"helper_steps": traits.helper_steps + extra},
        "faults": {"fresh_bytes": traits.fresh_bytes + pages, "keeps_heap": 0},
        "state": {"garbage": traits.garbage + 1 + extra // 80}
        if kind == "script"
        else {"fresh_bytes": traits.fresh_bytes or pages, "keeps_heap": 0},
    }
    return replace(traits, **changes[trait])


def generate(seed: int) -> tuple[str, str, Traits, Traits]:
    """Returns the kind, the change, the base and the candidate. Half the pairs do the same work."""
    rng = random.Random(seed)
    kind = KINDS[seed % len(KINDS)]
    steps = round(between(rng, 500, 5e5))
    base = Traits(steps, period=round(between(rng, 2, 1e7 / steps)))
    for trait in TRAITS[1:-1]:
        if rng.random() < 0.15:
            base = with_more(base, trait, between(rng, 0.05, 0.5), kind)
    direction, trait = rng.choice(["none"] * 5 + ["more"] * 4 + ["less"]), rng.choice(TRAITS)
    if direction == "none":
        return kind, direction, base, base
    worse = with_more(base, trait, between(rng, 0.3, 3), kind)
    if trait == "state" and kind != "script":
        base = replace(worse, keeps_heap=1)
    pair = (base, worse) if direction == "more" else (worse, base)
    return kind, f"{direction} {trait}", *pair


def output_of(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, text=True, capture_output=True).stdout


class Builder:
    def __init__(self, parts: Path) -> None:
        """The folder has a file of link arguments for each kind, and for the oracle."""
        self._parts = parts

    def build(self, kind: str, traits: Traits, folder: Path) -> tuple[Path, list[object]]:
        """Returns the subject, and the command of its plain run."""
        folder.mkdir()
        if kind == "script":
            (folder / "traits.py").write_text(f"TRAITS = {asdict(traits)}  # {folder.name}\n")
            script = Path(shutil.copy(Path(__file__).with_name("script.py"), folder))
            return script, [sys.executable, script, "plain"]
        # The last number is never read. It keeps opbench from seeing that two builds are the same.
        numbers = ", ".join(map(str, (*astuple(traits), int(folder.name == "base"))))
        source = folder / "traits.c"
        source.write_text(f"const long kTraits[] = {{{numbers}}};\n")
        is_program = kind != "library"
        for target in {kind, kind if is_program else "plain"}:
            output_of(
                "c++",
                "-fPIC",
                "-xc",
                source,
                "-xnone",
                f"@{self._parts / target}",
                "-o",
                folder / target,
            )
        flags = ["--benchmark_min_time=0.5", "--benchmark_format=json"]
        return folder / kind, [folder / kind, *flags] if is_program else [folder / "plain"]


def run_plainly(command: list[object]) -> float:
    """Returns the nanoseconds of a call. A program's own report counts, as for its users."""
    report = json.loads(output_of(*command))
    return float(report["benchmarks"][0]["real_time"] if isinstance(report, dict) else report)


def judge(seed: int, builder: Builder, opbench: str) -> Judged:
    kind, change, *versions = generate(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (base, base_alone), (candidate, candidate_alone) = (
            builder.build(kind, traits, folder / side)
            for side, traits in zip(("base", "candidate"), versions)
        )
        options = {"library": ["--shape", "64"], "script": ["--python", sys.executable]}
        command = [opbench, "compare", base, candidate, *options.get(kind, [])]
        done = subprocess.run(
            [*map(str, command), "--db", f"{folder}/db", "--format", "json"],
            check=False,
            text=True,
            capture_output=True,
        )
        if done.returncode > 1:
            sys.exit(f"seed {seed}: {done.stdout}{done.stderr}")
        case = json.loads(done.stdout)["cases"][0]
        plain = 1.0
        # Noise only adds time, so the fastest plain runs count.
        if change != "none":
            runs = [
                [run_plainly(base_alone), run_plainly(candidate_alone)] for _ in range(PLAIN_RUNS)
            ]
            plain = min(run[1] for run in runs) / min(run[0] for run in runs)
    return Judged(seed, kind, change, plain, case["verdict"], case["ratio"] or math.nan)


def faults_of(one: Judged) -> list[str]:
    if one.plain >= LEAST_SLOWDOWN and one.verdict != "slower":
        return ["slowdowns", "missed"]
    if one.plain >= LEAST_SLOWDOWN:
        return ["slowdowns"] + ["off by 15%"] * (abs(one.ratio / one.plain - 1) > MOST_ERROR)
    if one.change.startswith("more") and one.plain > 1:
        return ["small changes"]
    return ["no slower"] + ["false alarms"] * (one.verdict == "slower")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opbench")
    parser.add_argument("parts", type=Path)
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="pairs at a time")
    given = parser.parse_args()
    builder = Builder(given.parts)
    counts = {kind: Counter[str]() for kind in KINDS}
    seeds = range(given.first_seed, given.first_seed + given.pairs)
    # A pair with a helper thread needs a second core, so it has the machine to itself.
    threaded = {seed for seed in seeds if any(side.helper_steps for side in generate(seed)[2:])}
    for jobs, batch in ((given.jobs, set(seeds) - threaded), (1, threaded)):
        with ThreadPoolExecutor(jobs) as pool:
            for one in pool.map(lambda seed: judge(seed, builder, given.opbench), sorted(batch)):
                found = faults_of(one) + ["inconclusive"] * (one.verdict == "inconclusive")
                counts[one.kind].update(["pairs", *found])
                print(one, *found, file=sys.stderr, flush=True)
    columns = [
        "pairs",
        "slowdowns",
        "missed",
        "off by 15%",
        "no slower",
        "false alarms",
        "inconclusive",
    ]
    print(f"{'kind':10}", *(f"{column:>13}" for column in columns))
    for kind, count in counts.items():
        print(f"{kind:10}", *(f"{count[column]:13}" for column in columns))


if __name__ == "__main__":
    main()
