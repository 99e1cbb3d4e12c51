"""Times cutline beside Polars and a plain file copy, checks that they agree, and prints a Markdown table.

Input comes from the page cache, and output goes to memory where /dev/shm exists. Figures are medians.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from cases import CASES, Case, make

HERE = Path(__file__).parent
CUTLINE = Path(os.environ.get("CUTLINE", HERE.parent / "target/release/cutline"))
RIVALS = {"polars": "Polars", "duckdb": "DuckDB"}


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    # The size of the special class, or how many moved.
    answer: int | None


def spawn(command: list[object]) -> tuple[str, float, float]:
    """Standard output, seconds and peak memory. Through GNU time, since a child of ours would start at our size."""
    start = time.perf_counter()
    done = subprocess.run(["time", "--format=%M", *map(str, command)], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout, seconds, int(done.stderr.splitlines()[-1]) / 1024


def flags(case: Case, output: Path) -> list[object]:
    values = {
        "-o": case.output and output,
        "--by": case.by_school and "school",
        "--duplicates": not case.checks_ids and "allow",
        "--rosters": case.rosters and output.with_name("rosters"),
        "--roster-order": case.rosters,
        "--sizes": case.seats,
    }
    total = "--score maths --score language --weights 2,1 --tie-break maths --ties include"
    rule = (total if case.seats else f"--score {case.score}").split() + ["--rank"] * case.ranks
    return [*rule, *(part for flag, value in values.items() if value for part in (flag, value))]


def run(engine: str, name: str, sources: list[Path]) -> Run:
    case = CASES[name]
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as folder:
        output = Path(folder, f"placed.{case.output}")
        if engine == "copy":
            return Run(*spawn(["cp", *sources, folder])[1:], None)
        if engine != "cutline" or case.is_frame:
            printed, _, memory = spawn([sys.executable, "-B", HERE / "rivals.py", engine, name, output, *sources])
            own_seconds, answer = printed.split()[-2:]
            return Run(float(own_seconds), memory, int(answer))
        if case.earlier:
            printed, seconds, memory = spawn([CUTLINE, "compare", *sources, "--json", "-q", "-o", output])
            return Run(seconds, memory, json.loads(printed)["changed_class"])
        inputs = [sources[0], "--join", sources[1]] if case.joined else sources
        printed, seconds, memory = spawn([CUTLINE, "split", *inputs, "--json", "-q", *flags(case, output)])
        special = sum(best["size"] for group in json.loads(printed)["groups"] for best in group["classes"][:1])
        return Run(seconds, memory, special)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"some of: {', '.join(CASES)}")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rival", choices=RIVALS, default="polars")
    arguments = parser.parse_args()
    folder = HERE.parent / "target/bench-data"
    folder.mkdir(parents=True, exist_ok=True)

    print(f"| Job | Input | cutline | {RIVALS[arguments.rival]} | File copy | Times as fast |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in arguments.cases or CASES:
        if CASES[name].needs_polars and arguments.rival != "polars":
            continue
        sources = [make(file, arguments.rows, folder) for file in CASES[name].files]
        os.sync()
        rounds = [
            [run(engine, name, sources) for engine in ("cutline", arguments.rival, "copy")]
            for _ in range(arguments.runs)
        ]
        if len({one.answer for runs in rounds for one in runs[:2]}) != 1:
            sys.exit(f"the answers differ in {name}: {rounds}")
        by_engine = list(zip(*rounds, strict=True))
        times = [f"{median(one.seconds for one in runs):.2f} s" for runs in by_engine]
        peaks = [f", {median(one.mebibytes for one in runs):,.0f} MiB" for runs in by_engine[:2]]
        ratio = median(rival.seconds / own.seconds for own, rival, _ in rounds)
        cells = [time + peak for time, peak in zip(times, [*peaks, ""], strict=True)]
        size = f"{sum(source.stat().st_size for source in sources) / 1e6:.0f} MB"
        print("|", " | ".join([CASES[name].title, size, *cells, f"{ratio:.1f}×"]), "|", flush=True)


if __name__ == "__main__":
    main()
