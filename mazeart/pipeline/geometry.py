"""A piece's geometry and graph for other programs, in millimetres on the page."""

from dataclasses import replace
from typing import Any

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing.warping import Warped
from mazeart.maze import graph as graphs
from mazeart.maze.model import Maze
from mazeart.styling.scene import Scene
from truchet.arrays import Indices, Reals, as_pairs
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.records import Record


class Graph(Record):
    """Cells are numbered from 0. Made by `Artwork.graph`."""

    positions: Reals
    """A row of x and y for each cell."""
    passages: Indices
    """A row of two cells for each."""
    lengths: Reals
    """Of each passage, along its middle."""
    start: int
    goals: tuple[int, ...]

    def to_networkx(self) -> Any:
        """A MultiGraph, since two cells may have two ways between them. Nodes have `pos`, and edges `length`."""
        try:
            import networkx
        except ImportError:
            raise InputError("to_networkx needs networkx: pip install networkx") from None
        network = networkx.MultiGraph(start=self.start, goals=self.goals)
        network.add_nodes_from((cell, {"pos": tuple(place)}) for cell, place in enumerate(self.positions.tolist()))
        network.add_weighted_edges_from(zip(*self.passages.T.tolist(), self.lengths.tolist(), strict=True), "length")
        return network


def graph_of(scene: Scene, maze: Maze) -> Graph:
    graph, millimetres = in_true_shape(scene, maze)
    positions = as_pairs(scene.placement.points(maze.graph.positions))
    return Graph(positions, graph.ends.copy(), graph.lengths * millimetres, maze.start, tuple(maze.goals))


def in_true_shape(scene: Scene, maze: Maze) -> tuple[graphs.Graph, float]:
    """Its graph with any warp, and the millimetres in a unit of that."""
    graph, placement = maze.graph, scene.placement
    if not isinstance(placement, Warped):
        return graph, placement.scale
    lines = placement(graph.centre_lines(2 * np.arange(len(graph.ends)))).placed(1 / placement.scale)
    positions = placement.points(graph.positions) / placement.scale
    return replace(graph, positions=positions, lines=lines, square=False), placement.scale


def lines_of(scene: Scene, *roles: str) -> Paths:
    paths = Paths.concat(lines.paths() for lines in scene.lines if lines.role in roles)
    return replace(scene.placement(paths), filled=False)


def regions_of(scene: Scene) -> Paths:
    if scene.regions is None:
        return Paths.empty()
    network, right, _ = scene.regions()
    return replace(scene.placement(Paths.concat(outlines_by_label(network, right).values())), filled=True)
