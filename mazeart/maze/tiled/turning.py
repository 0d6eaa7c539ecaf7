"""Tiles that join their corners, in a rectangle, made a perfect maze. It needs no lanes, and so is quick."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.maze.clearance import Stops
from mazeart.maze.corridors import Neck
from mazeart.maze.ends import NO_GATES
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.maze.tiled.base import Brief, TiledMaze
from mazeart.maze.tiled.corners import even_graph, turned
from truchet.geometry.network import Network
from truchet.tiling import Tiling
from truchet.topology import Topology


class Turned(TiledMaze):
    is_maze = True
    necks_are_exact = lies_on_paper = True

    def __init__(self, brief: Brief) -> None:
        super().__init__(brief)
        self._turned = turned(brief.tiling, brief.seed)
        self.tiles_turned = int((self._turned.variant != brief.tiling.variant).sum())

    @property
    def tiling(self) -> Tiling:
        return self.topology.tiling

    @cached_property
    def topology(self) -> Topology:
        return Topology(self._turned)

    @cached_property
    def _whole(self) -> Graph | Network:
        return even_graph(self.tiling)

    def _ends(self) -> tuple[End, End]:
        return self._ends_among(self._border_gates(self._unreduced.positions, 0))

    def necks(self) -> list[Neck]:
        graph, opened = self.maze.graph, [end.cell for end in self.maze.openings]
        along_frame = self.tiling.box.touches(graph.positions) & (graph.degrees == 2)
        along_frame[opened] = False
        posts = [
            Neck(end.width * max(abs(end.outward.real), abs(end.outward.imag)), at_frame=True)
            for end in self.maze.openings
        ]
        return super().necks()[: 1 + bool(along_frame.any())] + posts

    def stops(self) -> Stops:
        """The middles of the passages, since a corner on the frame has a wall through it."""
        graph = self.maze.graph
        return Stops(graph.positions[graph.ends].mean(axis=1), np.ones(len(graph.ends), bool))

    def route_room(self, maze: Maze) -> float:
        """Its first and last turns are tighter than the rest, which matters if they are made at the frame."""
        graph, ends = maze.graph, (maze.entrance, *maze.exits)
        beside = graph.ends[np.isin(graph.ends, [end.cell for end in ends]).any(axis=1)]
        at_frame = np.setdiff1d(
            beside[self.tiling.box.touches(graph.positions[beside])], [e.cell for e in maze.openings]
        )
        return 0 if len(at_frame) else self.traits.route_room


class SingleLine(Turned):
    """The strands' ends are joined outside the tiles, so that one curve goes round the whole corridor."""

    @cached_property
    def topology(self) -> Topology:
        return Topology(replace(self._turned, border="joined"))

    def _ends(self) -> tuple[End, End]:
        return self._ends_among(NO_GATES)

    def necks(self) -> list[Neck]:
        return super().necks()[:1]
