"""Runs every benchmark beside its peer, and writes the table in docs/performance.md.

Give the names of some to run only those, and replace just their rows.
"""

import compileall
import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import HERE
from rows import Row
from showcase import showcase
from suites import mazes, outputs, posters

BENCHMARKS: list[Callable[[], Iterator[Row]]] = [
    posters.starting,
    showcase,
    posters.arcs,
    posters.multiscale,
    posters.turning,
    posters.portraits,
    posters.flowing,
    posters.crossing,
    posters.banding,
    posters.forming,
    posters.printing,
    mazes.revealing,
    mazes.many_pieces,
    mazes.smoothing,
    mazes.hardening,
    mazes.verifying,
    mazes.generating,
    mazes.mazes,
    mazes.pictures,
    mazes.extremes,
    outputs.plotting,
    outputs.solids,
    outputs.films,
    outputs.galleries,
    outputs.sudoku,
]
TABLE = HERE.parent / "docs" / "performance.md"


def enter(row: Row, page: Path) -> None:
    """In place of the row of the same name, or at the table's end."""
    line = f"| {' | '.join(map(str, row))} |"
    print(line, flush=True)
    lines = page.read_text("utf-8").split("\n")
    table = [place for place, text in enumerate(lines) if text.count("|") == len(row) + 1]
    same = [place for place in table if lines[place].startswith(f"| {row[0]} |")]
    if same:
        lines[same[0]] = line
    else:
        lines.insert(table[-1] + 1, line)
    page.write_text("\n".join(lines), "utf-8")


def main(chosen: list[str]) -> None:
    by_name = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if unknown := [name for name in chosen if name not in by_name]:
        sys.exit(f"there is no benchmark {unknown[0]}; choose from {', '.join(by_name)}")
    for package in ("mazeart", "truchet"):  # pip does this for the peers, but not for an editable install.
        compileall.compile_dir(HERE.parent / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in chosen or by_name:
            for row in by_name[name]():
                enter(row, TABLE)


if __name__ == "__main__":
    main(sys.argv[1:])
