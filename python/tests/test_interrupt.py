"""Ctrl-C, and the GIL."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import chomp_tablebase as chomp


def test_another_thread_runs_during_a_solve_and_ctrl_c_stops_it(tmp_path: Path) -> None:
    path, over = tmp_path / "table.chomp", threading.Event()

    def interrupt_once_begun() -> None:
        while not over.wait(0.005):
            if (tmp_path / "table.chomp.work").exists():
                signal.raise_signal(signal.SIGINT)
                return

    # A shell starts its background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    watcher = threading.Thread(target=interrupt_once_begun)
    watcher.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            chomp.generate("3x200000", path, threads=1)
    finally:
        over.set()
        watcher.join()
        signal.signal(signal.SIGINT, before)
    assert not path.exists()


def test_the_interpreter_ends_while_a_daemon_thread_solves(tmp_path: Path) -> None:
    script = """
import os, threading, time
import chomp_tablebase as chomp
threading.Thread(target=lambda: chomp.generate("3x1000000", "t", threads=1), daemon=True).start()
while not os.path.exists("t.work"):
    time.sleep(0.005)
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
keeps_the_shutdown_going = Slow()
"""
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=60, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")
