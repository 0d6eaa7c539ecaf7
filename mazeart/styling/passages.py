"""A maze drawn by its passages, with bare paper for walls."""

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.model import Fill, Mark, Stroke
from mazeart.styling import overlays
from mazeart.styling.floors import distance_steps
from mazeart.styling.lines import varied, weighted
from mazeart.styling.paints import BY_PLACE
from mazeart.styling.styler import Styler
from truchet.arrays import Indices
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments


def _cell_colours(styler: Styler) -> tuple[list[Colour], Indices]:
    graph, palette = styler.corridors.maze.graph, styler.colours.palette
    if styler.scene.fill == "distance":
        colours, steps = distance_steps(styler)
        return colours, np.maximum(steps, 0)
    if paint := BY_PLACE.get(styler.scene.fill):
        return paint(styler, graph.positions)
    if styler.scene.fill == "regions" or styler.style.stroke == "strands":
        return palette, graph.pieces[1] % len(palette)
    return [styler.colours.ink], np.zeros(len(graph), np.int64)


def passage_marks(styler: Styler) -> list[Mark]:
    maze, width, (colours, colour) = styler.corridors.maze, styler.scene.passages, _cell_colours(styler)
    graph, marks, weight = maze.graph, list[Mark](), styler.scene.lines[0].weight
    of_passage = colour[graph.ends].max(axis=1, initial=0)
    for number, ink in enumerate(colours):
        ends = (end for end in maze.openings if colour[end.cell] == number)
        stubs = Segments.of(*((graph.positions[e.cell], (e.opening or 0) - e.outward * width / 2) for e in ends))
        lines = Paths.concat([overlays.passages(graph, np.flatnonzero(of_passage == number)), Paths.apart(stubs)])
        lone = graph.positions[(graph.degrees == 0) & (colour == number)]
        drawn = weighted(Stroke(lines, ink, width), weight) if weight and len(lines) else Stroke(lines, ink, width)
        plain = styler.scene.fill != "none" or styler.style.stroke in ("ink", "strands")
        marks += [*([drawn] if plain else varied(styler, drawn)), Fill(Paths.circles(lone, width / 2), ink)]
    return marks
