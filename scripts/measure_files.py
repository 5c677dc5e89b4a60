#!/usr/bin/env python3
"""Measures `probe --file` and `export` on one table, and prints the median of each.

    cargo build --release && target/release/chomp generate 10x42 && scripts/measure_files.py 10x42.chomp

Output is counted through a pipe, so no disk is timed. The targets, on 10x42, are a million probes
in at most 5 s, and at least 5 million CSV lines a second.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_random_positions(path: Path, rows: int, cols: int, count: int) -> None:
    """Uniform among the positions within the board: each is a choice of the steps down in a lattice path."""
    chooser = random.Random(1)
    with path.open("w") as file:
        while count:
            steps = sorted(chooser.sample(range(rows + cols), rows))
            lengths = [step - index for index, step in enumerate(steps)][::-1]
            if lengths[0] > 0:
                print(*lengths, sep=",", file=file)
                count -= 1


def seconds(command: list[str], lines: int) -> float:
    """The time of one run, which must succeed and print this many lines."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        counted = int(subprocess.check_output(["wc", "-l"], stdin=process.stdout))
    if process.returncode != 0 or counted != lines:
        sys.exit(f"{' '.join(command)} exited with {process.returncode} after {counted} lines of {lines}")
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", help="a table of the sieve")
    parser.add_argument("--chomp", default="target/release/chomp", help="the program")
    parser.add_argument("--probes", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    info = json.loads(subprocess.check_output([args.chomp, "info", args.table, "--json"]))
    if info["p_positions"] is None:
        parser.error("the table is of the three-rows engine; generate one with --engine sieve")

    def report(name: str, arguments: list[str], lines: int) -> None:
        taken = statistics.median(seconds([args.chomp, "--quiet", *arguments], lines) for _ in range(args.runs))
        print(f"{name}: {lines:,} lines in {taken:.2f} s, {lines / taken / 1e6:.2f} million a second")

    with tempfile.TemporaryDirectory() as folder:
        positions = Path(folder, "positions.csv")
        write_random_positions(positions, info["rows"], info["cols"], args.probes)
        report("probe", ["probe", "--file", str(positions), "--table", args.table, "--no-moves"], args.probes)
    report("export", ["export", args.table, "--format", "csv"], info["p_positions"] + 1)


if __name__ == "__main__":
    main()
