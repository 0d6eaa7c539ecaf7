"""Whole processes, timed. This one stays small, since a child's peak memory starts from its parent's."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
MAZEART = [sys.executable, "-m", "mazeart"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def _once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        complaints = errors.read()
        # Status 1 is an answer: a random tiling is not a maze.
        if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in complaints:
            raise RuntimeError(f"{' '.join(command)} failed: {complaints}")
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read())


def measure(*commands: list[str], runs: int = 3) -> list[Cost]:
    """The median of each. The commands take turns, so that a busy moment hits them alike."""
    rounds = [[_once(command) for command in commands] for _ in range(runs)]
    return [
        Cost(
            statistics.median(c.seconds for c in costs), statistics.median(c.megabytes for c in costs), costs[0].output
        )
        for costs in zip(*rounds, strict=True)
    ]


def peer_python(package: str, python: str) -> str:
    """An interpreter that has the peer, in an environment of its own, since peers pin their dependencies."""
    environment = HERE.parent / f".venv-{package}"
    if not (environment / "ready").exists():
        if not shutil.which(python):
            raise RuntimeError(f"{package} needs {python} on the PATH")
        subprocess.run([python, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin" / "pip", "install", "--quiet", package], check=True)
        (environment / "ready").touch()
    return str(environment / "bin" / "python")
