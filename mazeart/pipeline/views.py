"""Pictures of a piece other than the one that its preset asks for."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.model import Drawing, Layer, Role, Stroke
from mazeart.drawing.panels import side_by_side
from mazeart.maze.model import Maze
from mazeart.maze.verification import on_cycles
from mazeart.pipeline.attempt import Attempt
from mazeart.pipeline.piece import Piece
from mazeart.styling import overlays
from mazeart.styling.floors import shaded

_SEALED = ("#e4572e", "#f3a712", "#a23b72", "#d98e73", "#c1292e")
_CYCLE = "#0a7fd6"
_SCREEN_PIXELS = 800


def puzzle_and_answer(piece: Piece) -> dict[str, Piece]:
    """The piece as a "view" with no solution and, if it is a puzzle, with one as its "answer". One is the piece."""
    preset = piece.preset
    if not (piece.is_maze or preset.solution or preset.sudoku):
        return {"view": piece}
    other = preset.changed({"solution": None if preset.solution else {}})
    twin = Piece.of(other) if preset.sudoku else piece.under(other)
    return {"view": twin, "answer": piece} if preset.solution else {"view": piece, "answer": twin}


def findings(piece: Piece, maze: Maze) -> Drawing:
    """Sealed areas in warm colours, and cycles in blue."""
    part = maze.graph.pieces[1]
    colours = [Colour.parse(name).faded(0.7) for name in _SEALED]
    sealed = shaded(piece.styler(), maze, np.where(part == part[maze.start], -1, part % len(colours)), colours)
    rings = overlays.passages(maze.graph, np.flatnonzero(on_cycles(maze.graph)))
    cycles = Layer.of("cycles", Stroke(rings, Colour.parse(_CYCLE), 0.4 * piece.corridors.free_width()))
    return piece.compose([Layer.of("sealed", *sealed)], [cycles, *piece.markers(maze)])


def comparison(piece: Piece, attempts: Sequence[Attempt]) -> Drawing:
    """Several solvers side by side."""
    panels = []
    for each in attempts:
        layers = [layer for layer in piece.solved(each, also_show=["visited"]).layers if layer.role is not Role.CAPTION]
        result = f"route {each.length:,}" if each.solved else each.trace.outcome
        panels.append((layers, each.solver, f"{len(each.trace.steps):,} steps, {result}"))
    page = piece.solved(attempts[0])
    return replace(page, layers=side_by_side(panels, piece.art, page.paper.trim, piece.styler().colours.ink))


@contextmanager
def showing_candidates(piece: Piece, outputs: Sequence[str]) -> Iterator[None]:
    """Where the ends are ambiguous, write a picture of the candidates before asking."""
    from mazeart.subjects.imported.found_ends import AmbiguousEnds

    try:
        yield
    except AmbiguousEnds as question:
        beside = Path(outputs[0] if outputs else Path(piece.preset.origin).name)
        endings = chain([""], (f"-{number}" for number in count(2)))
        names = (beside.with_name(f"{beside.stem}-candidates{ending}.png") for ending in endings)
        path = next(name for name in names if not os.path.lexists(name))
        drawing = piece.compose(over=[question.badges])
        piece.write(drawing if max(drawing.paper.pixels) >= _SCREEN_PIXELS else drawing.within(_SCREEN_PIXELS), path)
        question.problem += f"; they are numbered in {path}"
        raise
