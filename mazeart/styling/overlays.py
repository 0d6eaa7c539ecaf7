"""A maze's passages as lines, and what a solver leaves on them."""

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.model import Fill, Layer, Mark, Stroke
from mazeart.maze.graph import Graph
from mazeart.maze.model import Maze
from mazeart.solvers.trace import Trace
from truchet.arrays import Flags, Indices, Points
from truchet.geometry.network import FINE, Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import straightened


def level_passages(graph: Graph) -> Indices:
    """All but the stairs, which come last."""
    return np.arange(len(graph.ends) - graph.stairs)


def lone_cells(graph: Graph) -> Flags:
    """Those that have no passage on the level, and so lie on no line."""
    return np.asarray(np.bincount(graph.ends[level_passages(graph)].ravel(), minlength=len(graph)) == 0)


def passages(graph: Graph, which: Indices) -> Paths:
    """The centre lines of these passages, each stretch once, in long paths. Stairs have none."""
    which = which[~graph.is_stair(which)]
    if graph.lines is None:
        network = Network(graph.positions, graph.ends[which], np.zeros(len(which)))
    else:
        network = Network.on_lattice(graph.lines[which].segments, complex(FINE, FINE) / 181)
        if graph.merging:
            network = network.only(np.unique(np.sort(network.ends, axis=1), axis=0, return_index=True)[1])
    return straightened(network.paths(network.strands(fewest=True)))


def trail(name: str, maze: Maze, darts: Indices, colour: Colour, width: float) -> Layer:
    """A broad wash along the passages that were visited or filled."""
    return Layer.of(name, Stroke(passages(maze.graph, np.unique(darts >> 1)), colour, width))


def tremaux_marks(maze: Maze, trace: Trace, colour: Colour, width: float) -> Layer:
    """A dot on each passage walked once, and a cross on each walked twice."""
    assert trace.marks is not None
    once, twice = (_middles(maze.graph, np.flatnonzero(trace.marks == count)) for count in (1, 2))
    arms = (twice[:, None] + width * 0.42 * np.array([1 + 1j, 1 - 1j])).ravel()
    crosses = Paths.apart(Segments.lines(arms, 2 * twice.repeat(2) - arms))
    marks: list[Mark] = [
        Fill(Paths.circles(once, width * 0.3), colour, solid=True),
        Stroke(crosses, colour, width * 0.3),
    ]
    return Layer.of("marks", *marks)


def _middles(graph: Graph, which: Indices) -> Points:
    lines = graph.centre_lines(2 * which[~graph.is_stair(which)])
    return lines.segments[lines.offsets[:-1] + lines.counts // 2].at(np.where(lines.counts % 2, 0.5, 0))
