"""Scores the gate and hyperfine on pairs of commands that take 50 ms.

usage: versus_hyperfine.py OPBENCH SLOWER_PAIRS EQUAL_PAIRS [JOBS [THRESHOLD]]

The two builds of a pair have their code at other addresses. A slower one does 3% more work.
hyperfine gets the first 100 pairs of each kind, for as long as the gate took. Its slowdown is a
t-test of its runs at 95%.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, variance

SECONDS = 0.05
RIVAL_PAIRS = 100
SOURCE = """asm(".text; .skip PADDING; .previous");
int main() {
  unsigned long state = 1;
  for (long i = 0; i < STEPS; ++i) {
    state = state * 6364136223846793005 + (state >> 33);
    asm volatile("" : "+r"(state));
  }
}
"""


def build(path: Path, steps: int, padding: int) -> str:
    text = SOURCE.replace("STEPS", str(steps)).replace("PADDING", str(padding))
    command = ["cc", "-O2", "-falign-loops=64", "-xc", "-", "-o", str(path)]
    subprocess.run(command, input=text, text=True, check=True)
    return str(path)


def seconds_of(command: list[str]) -> tuple[float, str]:
    began = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return time.perf_counter() - began, output


def hyperfine_finds(pair: list[str], seconds: float, report: Path) -> bool:
    runs = str(max(2, round(seconds / SECONDS / 2) - 1))
    seconds_of(["hyperfine", "-N", "-w1", "-r", runs, "--export-json", str(report), *pair])
    old, new = (result["times"] for result in json.loads(report.read_text())["results"])
    return fmean(new) - fmean(old) > 2 * math.sqrt((variance(old) + variance(new)) / len(old))


def main(opbench: str, slower: str, equal: str, jobs: str = "1", threshold: str = "2%") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trial = build(folder / "trial", 10**8, 64)
        steps = round(10**8 * SECONDS / min(seconds_of([trial])[0] for _ in range(5)))
        builds = {
            (more, place): build(folder / f"{more}-{place}", round(steps * more), 64 * (place + 1))
            for more in (1, 1.03)
            for place in range(8)
        }

        def judge(more: float, number: int) -> tuple[str, float, bool]:
            pair = [builds[1, number % 8], builds[more, (number + 1 + number // 8 % 7) % 8]]
            stem = folder / f"pair-{more}-{number}"
            options = ["--threshold", threshold, "--format", "json", "--db", f"{stem}.db"]
            seconds, output = seconds_of([opbench, "compare", *pair, "--as", "command", *options])
            verdict = json.loads(output)["cases"][0]["verdict"]
            is_found = number < RIVAL_PAIRS and hyperfine_finds(pair, seconds, Path(f"{stem}.json"))
            return verdict, seconds, is_found

        for more, count in ((1.03, int(slower)), (1, int(equal))):
            with ThreadPoolExecutor(int(jobs)) as pool:
                results = list(pool.map(judge, [more] * count, range(count)))
            if not results:
                continue
            verdicts, seconds, found = zip(*results)
            tally = ", ".join(f"{verdicts.count(word)} {word}" for word in sorted(set(verdicts)))
            print(
                f"{more - 1:.0%} more work, {count} pairs: {tally}, {fmean(seconds):.1f} s each; "
                f"hyperfine has {sum(found)} of {min(count, RIVAL_PAIRS)} slower",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
