"""Plots, solids, films, galleries and sudoku."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import MAZEART, Cost, measure
from rows import Row, growth, helper, peer, preset, ratio


def plotting() -> Iterator[Row]:
    page = 'page = { size = "420x420mm", margin = 10 }\n'
    sizes = ([*MAZEART, "plot", preset(f"{page}truchet.columns = {n}"), "-o", f"plot-{n}.svg"] for n in (100, 316))
    helper("loose-arcs", "loose.svg")
    vpype = [
        str(Path(sys.executable).with_name("vpype")),
        "read",
        "loose.svg",
        "linemerge",
        "linesort",
        "write",
        "peer.svg",
    ]
    ours, larger, theirs = measure(*sizes, vpype)
    yield "Plot 100 × 100 arcs", ours, f"vpype: {theirs}", ratio(ours, theirs), growth(ours, larger), "0.1"
    mine, its = (float(helper("travel", name)) / 1000 for name in ("plot-100.svg", "peer.svg"))
    yield "Its pen-up travel", f"{mine:.2f} m", f"vpype: {its:.2f} m", f"{mine / its:.2f}", "", "0.75"
    maze = [*MAZEART, "plot", preset(f"{page}maze = {{ columns = 100, rows = 100 }}"), "-o", "maze.svg"]
    cut, plotted = measure([*maze, "--set", "plot.cut=true", "--set", "plot.kerf=0.15"], maze)
    yield "Cut a 100 × 100 maze", cut, f"its plot: {plotted}", ratio(cut, plotted), "", "5"


def solids() -> Iterator[Row]:
    maze = [
        *MAZEART,
        "plot",
        preset('page = { size = "420x420mm", margin = 10 }\nmaze = { columns = 100, rows = 100 }'),
    ]
    ours, cut = measure([*maze, "-o", "maze.stl"], [*maze, "-o", "maze.svg", "--set", "plot.cut=true"])
    yield "The solid of a 100 × 100 maze", ours, f"its cut: {cut}", ratio(ours, cut), "", "3"


def films() -> Iterator[Row]:
    pieces = [
        ("route", "a maze", "maze.columns = 40\nsolution = {}"),
        ("draw", "multiscale tiles", 'truchet.tiles = "multiscale"'),
        ("turn", "coloured regions", 'truchet.tiles = "multiscale"\nstyle.fill = "regions"'),
        ("turn", "arcs in one ink", "truchet = {}"),
        ("drift", "one line", 'truchet.maze = "single-line"\nstyle.stroke = "length"'),
        ("zoom", "a spiral", 'truchet.form = "spiral"\nstyle.fill = "regions"'),
    ]
    for kind, subject, piece in pieces:
        film = preset(f'page.size = "1080x1080px"\nmotion.kind = "{kind}"\n{piece}')
        animate = [*MAZEART, "animate", film, "-o", "out.mp4"]
        ours, theirs = measure(animate, peer("stills_loop.py", film))
        (longer,) = measure([*animate, "--set", "motion.seconds=60"], runs=1)
        grown = f"{growth(ours, longer)}, {longer.megabytes:.0f} MB"
        name = f"`{kind}` of {subject}: 6 s of MP4 at 1080 × 1080"
        yield name, ours, f"180 stills: {theirs}", ratio(ours, theirs), grown, "0.5, 500 MB, flat"


def galleries() -> Iterator[Row]:
    piece = preset('page = { size = "A6", dpi = 150 }\ntruchet = { columns = 12, maze = "turn" }')

    def gallery(count: int, jobs: int) -> Cost:
        shutil.rmtree("gallery", ignore_errors=True)
        return measure(
            [*MAZEART, "gallery", piece, "-o", "gallery", "--seeds", f"1-{count}", "--jobs", str(jobs)], runs=1
        )[0]

    one, two = (sorted(costs)[1] for costs in zip(*((gallery(200, 1), gallery(200, 2)) for _ in range(3)), strict=True))
    many = gallery(2000, 2)
    grown = f"{growth(two, many)}, {many.megabytes:.0f} MB"
    yield (
        "Gallery of 200 on two cores",
        two,
        f"one core: {one}",
        f"{one.seconds / two.seconds:.2f}× as fast",
        grown,
        "1.7×, flat",
    )
    yield (
        "Playground preview of `labyrinth`, inside the server",
        f"{helper('preview').strip()} ms",
        "",
        "",
        "",
        "150 ms",
    )


def sudoku() -> Iterator[Row]:
    grades = {"beginner": "easy", "intermediate": "intermediate", "advanced": "expert", "expert": "expert"}
    puzzles = ""
    for grade, nearest in grades.items():
        qqwing = ["qqwing", "--generate", "25", "--difficulty", nearest, "--symmetry", "rotate180", "--one-line"]
        ours, theirs = measure([*MAZEART, "sudoku", "generate", "--grade", grade, "--count", "25"], qqwing, runs=1)
        each = (f"{cost.seconds * 40:.0f} ms each" for cost in (ours, theirs))
        yield (
            f"Generate 25 {grade} sudoku",
            next(each),
            f"qqwing {nearest}: {next(each)}",
            f"{ours.seconds / theirs.seconds:.1f}",
            "",
            "seconds",
        )
        puzzles += ours.output
    Path("puzzles.sdm").write_text(puzzles * 10)
    qqwing = ["sh", "-c", "qqwing --solve --count-solutions --instructions < puzzles.sdm"]
    ours, theirs = measure([*MAZEART, "sudoku", "solve", "puzzles.sdm"], qqwing)
    each = (f"{cost.seconds:.1f} ms each" for cost in (ours, theirs))
    yield (
        "Explain 1,000 sudoku",
        next(each),
        f"qqwing: {next(each)}",
        f"{ours.seconds / theirs.seconds:.1f}",
        "",
        "milliseconds",
    )
