"""Making, verifying and reading large mazes."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import MAZEART, measure, peer_python
from rows import Row, growth, helper, peer, preset, ratio, render


def revealing() -> Iterator[Row]:
    maze, figure = "maze = {{ columns = {0}, rows = {0} }}\n[solution]\n", '[reveal]\nshape = "star"'
    texts = (maze.format(316) + figure, maze.format(1000) + figure, maze.format(316))
    ours, larger, plain = measure(*(render(text, "out.svg") for text in texts))
    yield "`[reveal]` on 316 × 316 cells", ours, f"without: {plain}", ratio(ours, plain), growth(ours, larger), "3, 15×"


def many_pieces() -> Iterator[Row]:
    for across in ("10", "32"):
        helper("dots", across)
    for name, table, cells_to_a_dot in (
        ("`[reveal]` of 1,024 pieces", 'maze.columns = {1}\nreveal.mask = "dots-{0}.png"', 8),
        ("Smooth outline of 1,024 pieces", 'maze = {{ mask = "dots-{0}.png", columns = {1}, outline = "smooth" }}', 6),
    ):
        small, large = measure(*(render(table.format(n, n * cells_to_a_dot), "out.svg") for n in (10, 32)), runs=1)
        yield name, large, "", "", growth(small, large), "15×"


def smoothing() -> Iterator[Row]:
    heart = 'maze = {{ shape = "heart", columns = {}, outline = "{}" }}'
    sizes = ((316, "smooth"), (1000, "smooth"), (316, "cells"))
    ours, larger, cells = measure(*(render(heart.format(*size), "out.svg") for size in sizes))
    yield (
        "Smooth heart, 316 cells wide",
        ours,
        f"whole cells: {cells}",
        ratio(ours, cells),
        growth(ours, larger),
        "5, 15×",
    )


def hardening() -> Iterator[Row]:
    maze = "maze = {{ columns = {0}, rows = {0}, difficulty = '{1}' }}"
    sizes = ((100, "fiendish"), (316, "fiendish"), (100, "none"))
    ours, larger, plain = measure(*(render(maze.format(*size)) for size in sizes))
    yield "`fiendish` on 100 × 100 cells", ours, f"without: {plain}", ratio(ours, plain), growth(ours, larger), "5, 15×"


def verifying() -> Iterator[Row]:
    for name, table, target in (
        ("tiling", "truchet = {", "350 MB, 12×"),
        ("turn maze", 'truchet = { maze = "turn",', "15×"),
        ("kruskal maze", 'maze = { algorithm = "kruskal",', "15×"),
    ):
        small, large = measure(
            *([*MAZEART, "verify", preset(f"{table} columns = {n}, rows = {n} }}")] for n in (316, 1000))
        )
        yield f"Make and verify a 1000 × 1000 {name}", large, "", "", growth(small, large), target


def generating() -> Iterator[Row]:
    maze = 'maze = {{ algorithm = "{}", columns = 1000, rows = 1000 }}'
    ours, plain = measure(
        *([*MAZEART, "verify", preset(maze.format(name))] for name in ("growing-tree", "backtracker")), runs=5
    )
    yield "Make and verify a 1000 × 1000 growing-tree maze", ours, f"backtracker: {plain}", ratio(ours, plain), "", "3"
    doors = preset('truchet = { maze = "doors", columns = 320, rows = 450 }')
    yield "Make and verify `doors` on 320 × 450 tiles", measure([*MAZEART, "verify", doors])[0], "", "", "", "300 MB"


def mazes() -> Iterator[Row]:
    sizes = (render(f"maze = {{ columns = {n}, rows = {n} }}\n[solution]", "out.svg") for n in (316, 1000))
    small, ours, theirs = measure(*sizes, peer("mazelib_generate.py", python=peer_python("mazelib", sys.executable)))
    name = "1000 × 1000 backtracker: generate, verify, solve, SVG"
    yield (
        name,
        ours,
        f"mazelib, generating 316 × 316: {theirs}",
        ratio(ours, theirs),
        growth(small, ours),
        "0.3, 400 MB, 15×",
    )


def pictures() -> Iterator[Row]:
    if data := os.environ.get("MAZEART_TEST_DATA"):
        maze = str(Path(data, "pictures", "pixel", "perfect2k.png"))
        ours, theirs = measure([*MAZEART, "solve", maze], peer("pixel_bfs.py", maze))
        yield "Solve perfect2k.png", ours, f"Python search: {theirs}", ratio(ours, theirs), "", "0.5"
    helper("photo", "small.jpg", "32", "1265")
    helper("photo", "large.jpg", "101", "4000")
    small, large = measure(*([*MAZEART, "solve", name, "-o", "out.png"] for name in ("small.jpg", "large.jpg")))
    yield "Solve a 12-megapixel photo", large, "", "", growth(small, large), "1 GB, 15×"
    small, large = measure(*([*MAZEART, "verify", helper("speckle", side).strip()] for side in ("800", "2530")))
    yield "Read 800 × 800 pixels of speckle", small, "", "", growth(small, large), "15×"


def extremes() -> Iterator[Row]:
    poster = render('page = { size = "A0", dpi = 600 }\ntruchet.columns = 60\nstyle.fill = "regions"')
    yield "A0 poster in colour, 600 dpi", measure(poster, runs=1)[0], "", "", "", "500 MB"
    maze = [*MAZEART, "solve", preset("maze = { columns = 3163, rows = 3163 }"), "-o", "out.svg"]
    yield "10 million cells: generate, verify, solve, SVG", measure(maze, runs=1)[0], "", "", "", "works"
    books = (
        [*MAZEART, "book", preset(f"[[section]]\ncount = {n}\nmaze.columns = 24"), "-o", "out.pdf"] for n in (16, 170)
    )
    small, large = measure(*books, runs=1)
    yield "A book of 20 pages", small, "", "", f"{growth(small, large)}, {large.megabytes:.0f} MB", "flat"
