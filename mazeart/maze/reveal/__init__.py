"""A route that paints a figure, among false ways that look just like it.

1. A thin first route goes from the start, through each piece of the figure, to the goal: `tour`, or for a word `words`.
2. It grows until it fills the figure: `growth`.
3. Decoys are sown everywhere else and grow in the same way, so that the figure has no texture of its own.

Whatever joins these paths into a tree leaves the route the only way from start to finish.
"""

from typing import NamedTuple

import numpy as np

from mazeart.maze.graph import Graph
from mazeart.maze.reveal.growth import EVEN_CELLS, Effort, Faces, GrowingPaths
from mazeart.maze.reveal.pieces import Pieces
from mazeart.maze.reveal.tour import touring_route
from mazeart.maze.reveal.words import Word, word_route
from truchet.arrays import Flags
from truchet.geometry.forest import link_numbers
from truchet.geometry.outline import Outline

_INSIDE, _FRINGE, _STRAY = 1.0, -1.0, -2.0
"""What the route gains by a cell in the figure, by one just outside it, and by one farther out."""
_JOIN = 12.0
"""And by a cell of a join between letters: so much that the join stays where it was put."""
_CELLS_TO_A_DECOY = (130, 25, 8, 4)
"""Sowing after sowing. A pocket left bare would have more dead ends than the figure."""
_SHAKEN_SOWING = 25


class Painted(NamedTuple):
    route: Flags
    """The links that are the route."""
    paths: Flags
    """Those, and the decoys'."""


def painted(graph: Graph, figure: Outline, start: int, goal: int, seed: int, effort: Effort = EVEN_CELLS) -> Painted:
    """The graph has every link that could be opened, and must be flat."""
    inside = cells_under(figure, graph)
    pieces = Pieces.of(graph, inside)
    faces = Faces.of(graph, effort.longest_face)
    worth = np.where(inside, _INSIDE, np.where(pieces.fringe, _FRINGE, _STRAY))

    lettered = word_route(graph, figure, pieces, start, goal) if isinstance(figure, Word) else None
    if lettered:
        cells, joins = lettered
        worth[joins] = _JOIN
    else:
        cells = touring_route(graph, pieces, faces.at_edge, start, goal, seed)

    paths = GrowingPaths(graph, faces, seed, effort)
    steps = np.column_stack([cells[:-1], cells[1:]])
    paths.lay(link_numbers(len(graph), graph.ends, steps), [start, goal])
    paths.grow(worth)
    route = paths.finish()

    for spacing in _CELLS_TO_A_DECOY:
        paths.lay(paths.seedlings(spacing), [])
        paths.grow(np.ones(len(graph)), shaken=spacing == _SHAKEN_SOWING)
    return Painted(route, route | paths.finish())


def cells_under(figure: Outline, graph: Graph) -> Flags:
    """Of those that a route could reach."""
    return np.asarray(figure.holds(graph.positions) & (graph.degrees > 0))


def shares(on_route: Flags, in_figure: Flags) -> dict[str, float]:
    both = int((on_route & in_figure).sum())
    return {
        "reveal_covered": round(both / max(int(in_figure.sum()), 1), 4),
        "reveal_inside": round(both / int(on_route.sum()), 4),
    }
