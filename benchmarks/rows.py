"""What a benchmark's commands and its row of the table are made from."""

import itertools
import sys
from pathlib import Path

from measuring import HERE, MAZEART, Cost, measure

Row = tuple[str, object, object, str, str, str]
"""What, ours, the peer's, the ratio, growth at ten times the size, and the target."""
A1 = 'page = { size = "A1", margin = 0 }\n'
_numbers = itertools.count()


def preset(text: str) -> str:
    path = Path(f"preset-{next(_numbers)}.toml")
    path.write_text(text)
    return str(path)


def peer(script: str, *arguments: str, python: str = sys.executable) -> list[str]:
    return [python, str(HERE / "peers" / script), *arguments]


def helper(*arguments: str) -> str:
    return measure([sys.executable, str(HERE / "inputs.py"), *arguments], runs=1)[0].output


def ratio(ours: Cost, theirs: Cost) -> str:
    return f"time {ours.seconds / theirs.seconds:.2f}, memory {ours.megabytes / theirs.megabytes:.2f}"


def growth(small: Cost, large: Cost) -> str:
    return f"{large.seconds / small.seconds:.1f}×"


def render(text: str, output: str = "out.png") -> list[str]:
    return [*MAZEART, "render", preset(text), "-o", output]
