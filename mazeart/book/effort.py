"""How long a maze may take, by which a book orders those that have no level."""

import numpy as np

from mazeart.maze.model import Maze
from truchet.geometry.forest import components


def effort(maze: Maze) -> float:
    """A quarter of a point for each cell of the route, and for each wrong turn beside it the square root
    of the cells that lie that way: a deep branch wastes more time, but the eye never searches all of it.
    """
    graph = maze.graph
    route = graph.shortest_route(maze.start, maze.goals[0])
    on_route = np.zeros(len(graph), bool)
    on_route[[maze.start, *graph.origins[route ^ 1]]] = True
    touching = on_route[graph.ends]
    _, branch = components(len(graph), graph.ends[~touching.any(axis=1)])
    turns = touching.sum(axis=1) == 1
    first_cells = graph.ends[turns][~touching[turns]]
    sizes = np.bincount(branch)[branch[first_cells]]
    return float(on_route.sum() / 4 + np.sqrt(sizes).sum())
