"""What the scripts share: building the product, and timing a process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@cache
def built() -> str:
    """The path of a release build of `chomp`. $CHOMP overrides it."""
    if given := os.environ.get("CHOMP"):
        return str(Path(given).resolve())
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", "--bin", "chomp"]
    lines = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return str([path for line in lines if (path := json.loads(line).get("executable"))][-1])


@dataclass(frozen=True)
class Timed:
    """One run of a process. The peak is of resident memory, so it counts mapped file pages too."""

    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str

    def json(self) -> dict[str, Any]:
        return dict(json.loads(self.output))

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s {self.peak_bytes / 2**20:7.0f} MiB"


def run(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Timed:
    """Runs `command`, and ends the script if it fails."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, env={**os.environ, **(environment or {})})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"`{' '.join(words)}` failed with {process.returncode}")
        output.seek(0)
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Timed(seconds, usage.ru_utime + usage.ru_stime, peak_bytes, output.read())


def chomp(*arguments: object) -> Timed:
    return run([built(), "--quiet", *arguments])


def generate(board: str, table: Path, *options: object) -> Timed:
    """Times a fresh table. The old one goes first, since freeing its pages is no part of the job."""
    table.unlink(missing_ok=True)
    return chomp("generate", board, "-o", table, "--json", *options)


def quickest(runs: Sequence[Timed]) -> Timed:
    return min(runs, key=lambda timed: timed.seconds)


def openings_text(openings: Sequence[Sequence[int]]) -> str:
    return " ".join(":".join(map(str, move)) for move in openings)
