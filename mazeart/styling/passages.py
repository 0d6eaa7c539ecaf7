"""A maze drawn by its passages, with bare paper for walls."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.base.colours import BLACK, Colour
from mazeart.drawing.linework import specks
from mazeart.drawing.model import Fill, Mark, Stroke
from mazeart.styling import overlays
from mazeart.styling.casing import cased, clearing
from mazeart.styling.distance import cell_steps, facet_size, lines_by_distance
from mazeart.styling.lines import varied, weighted
from mazeart.styling.paints import BY_PLACE, for_mixed_pens
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments


def _cell_colours(styler: Styler) -> tuple[list[Colour], Indices]:
    graph, palette = styler.corridors.maze.graph, styler.colours.palette
    if styler.fill.spreads:
        return styler.colours.gradient, np.maximum(cell_steps(styler), 0)
    if paint := BY_PLACE.get(styler.fill.name):
        return paint(styler, graph.positions)
    if styler.fill.by_piece or styler.stroke.by_piece:
        return palette, graph.pieces[1] % len(palette)
    return [styler.colours.ink], np.zeros(len(graph), np.int64)


class _Shapes(NamedTuple):
    """Of one colour, which is not yet known."""

    lines: Stroke
    spots: Stroke
    discs: Paths
    """The cells that have no passage."""


def passage_marks(styler: Styler) -> list[Mark]:
    colours, colour = _cell_colours(styler)
    make = partial(_shapes, styler, colour, len(colours))
    shapes = styler.once("passages", make, colour.tobytes(), len(colours), styler.fill)
    plain = styler.fill.paints or styler.stroke.in_ink or styler.stroke.by_piece
    has_spots = styler.scene.bridges and styler.medium.overpaints
    marks: list[Mark] = []
    outlined: list[Stroke] = []
    for number, (own, ink) in enumerate(zip(shapes, colours, strict=True)):
        lines, spots = replace(own.lines, colour=ink), replace(own.spots, colour=ink)
        outlined += [lines, spots]
        marks += [lines] if plain else varied(styler, f"passages {number}", lines)
        if has_spots:
            marks += [spots] if plain else varied(styler, f"spots {number}", spots)
        marks.append(Fill(own.discs, ink))
    return [*cased(styler, outlined), *marks]


def _shapes(styler: Styler, colour: Indices, count: int) -> list[_Shapes]:
    """For each of so many colours, given that of each cell."""
    maze, width = styler.corridors.maze, styler.scene.passages
    graph = maze.graph
    alone = overlays.lone_cells(graph)
    lines_of = _lines_by_colour(styler, colour)
    shapes = []
    for number in range(count):
        ends = (end for end in maze.openings if colour[end.cell] == number)
        stubs = Segments.of(*((graph.positions[e.cell], (e.opening or 0) - e.outward * width / 2) for e in ends))
        lone = graph.positions[alone & (colour == number)]
        lines, spots = _strokes(styler, Paths.concat([lines_of(number), Paths.apart(stubs)]), lone)
        shapes.append(_Shapes(lines, spots, Paths.circles(lone, width / 2)))
    return shapes


def _lines_by_colour(styler: Styler, colour: Indices) -> Callable[[int], Paths]:
    """A passage has the later colour of its two cells, unless the distance changes plainly along it."""
    graph = styler.corridors.maze.graph
    all_reached = graph.pieces[0] == 1
    if styler.fill.spreads and all_reached and not styler.scene.bridges and (size := facet_size(styler)):
        lines, steps = lines_by_distance(styler, size)
        return lambda number: lines.subset(steps == number)
    of_passage = colour[graph.ends].max(axis=1, initial=0)
    return lambda number: overlays.passages(graph, np.flatnonzero(of_passage == number))


def _strokes(styler: Styler, lines: Paths, lone: Points) -> tuple[Stroke, Stroke]:
    """The lines, and round spots. Only the ends that go under a bridge are cut square, so the others get spots."""
    width, weight, bridges = styler.scene.passages, styler.scene.lines[0].weight, styler.scene.bridges
    spots = lone.astype(complex)
    if bridges:
        spots = np.append(spots, np.unique(np.append(lines.starts, lines.ends)))
        lines = bridges.dipped(lines, clearing(styler, width if styler.casing else float(styler.inked(width))))
    drawn = Stroke(lines, BLACK, width, "butt" if bridges else "round")
    dots = Stroke(specks(spots), BLACK, width)
    if weight and len(lines):
        drawn = weighted(drawn, for_mixed_pens(styler, weight))
    if weight and len(spots):
        dots = weighted(dots, weight)
    return drawn, dots
