"""Pictures of a piece other than the one that its preset asks for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from mazeart.attempt import Attempt
from mazeart.colours import Colour
from mazeart.drawing import overlays
from mazeart.drawing.model import Drawing, Layer, Stroke
from mazeart.drawing.panels import side_by_side
from mazeart.files import exists
from mazeart.maze.model import Maze
from mazeart.maze.verification import on_cycles
from mazeart.preset import schema
from mazeart.stage import Stage

_SEALED = ("#e4572e", "#f3a712", "#a23b72", "#d98e73", "#c1292e")
_CYCLE = "#0a7fd6"
_SCREEN_PIXELS = 800


def puzzle_and_answer(stage: Stage) -> dict[str, Drawing]:
    """The piece as a "view" with no solution and, if it is a puzzle, with one as its "answer"."""
    preset = stage.preset
    if preset.sudoku:
        changes = {"view": None, "answer": msgspec.to_builtins(preset.solution or schema.Solution())}
        return {role: Stage.of(preset.changed({"solution": asked})).drawing() for role, asked in changes.items()}
    if not (stage.is_maze or preset.solution):
        return {"view": stage.unsolved()}
    return {"view": stage.unsolved(), "answer": stage.solved(stage.own_attempt or stage.attempt())}


def findings(stage: Stage, maze: Maze) -> Drawing:
    """Sealed areas in warm colours, and cycles in blue."""
    subject, piece = stage.corridors, maze.graph.pieces[1]
    colours = [Colour.parse(name).faded(0.7) for name in _SEALED]
    sealed = subject.shaded(maze, np.where(piece == piece[maze.start], -1, piece % len(colours)), colours)
    rings = overlays.passages(maze.graph, np.flatnonzero(on_cycles(maze.graph)))
    cycles = Layer.of("cycles", Stroke(rings, Colour.parse(_CYCLE), 0.4 * subject.free_width()))
    return stage.compose([Layer.of("sealed", *sealed)], [cycles, *stage.markers(maze)])


def animation(stage: Stage, attempt: Attempt) -> Iterator[Drawing]:
    markers = stage.markers(attempt.maze)
    for layers in attempt.frames():
        yield stage.compose(over=layers + markers, recipe=attempt.preset).within(_SCREEN_PIXELS)
    yield stage.solved(attempt, also_show=["visited"]).within(_SCREEN_PIXELS)


def comparison(stage: Stage, attempts: Sequence[Attempt]) -> Drawing:
    """Several solvers side by side."""
    panels = []
    for each in attempts:
        layers = stage.solved(each, also_show=["visited"]).layers[:-1]  # The last is the caption.
        result = f"route {each.length:,}" if each.solved else each.trace.outcome
        panels.append((layers, each.solver, f"{len(each.trace.steps):,} steps, {result}"))
    page = stage.solved(attempts[0])
    return replace(page, layers=side_by_side(panels, stage.art, page.paper.trim, stage.subject.look.ink))


@contextmanager
def showing_candidates(stage: Stage, outputs: Sequence[str]) -> Iterator[None]:
    """Where the ends are ambiguous, write a picture of the candidates before asking."""
    from mazeart.subjects.found_ends import AmbiguousEnds

    try:
        yield
    except AmbiguousEnds as question:
        beside = Path(outputs[0] if outputs else Path(stage.preset.origin).name)
        names = (beside.with_name(f"{beside.stem}-candidates{f'-{n}' * (n > 1)}.png") for n in range(1, 10_000))
        path = next(name for name in names if not exists(name))
        drawing = stage.compose(over=[question.badges])
        stage.write(drawing if max(drawing.paper.pixels) >= _SCREEN_PIXELS else drawing.within(_SCREEN_PIXELS), path)
        question.problem += f"; they are numbered in {path}"
        raise
