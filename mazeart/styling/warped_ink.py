"""How much room the ink leaves once a user's function has bent it. Lengths are still in the scene's units."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.drawing.linework import at_both_ends
from mazeart.drawing.warping import Warped
from mazeart.maze.clearance import InkedWalls, Stops
from mazeart.styling.inked import Clearance
from mazeart.styling.styler import Styler
from truchet.arrays import Points
from truchet.geometry.bending import bent
from truchet.geometry.segments import Segments


class WarpedClearance(Clearance):
    def __init__(self, styler: Styler, placement: Warped) -> None:
        super().__init__(styler)
        self._placement = placement
        self._flat = Clearance(styler)

    def _moved(self, points: Points) -> Points:
        return self._placement.points(points) / self._placement.scale

    @cached_property
    def at_least(self) -> float:
        """No neck is known, so all of it is measured."""
        return -np.inf

    @cached_property
    def narrowest(self) -> float:
        least = self._placement.warp.least_scale
        graph = self._corridors.maze.graph
        if graph.flat and not (graph.stairs or self._scene.passages or self._scene.bridges):
            return self._measured(self._spacing(least))
        # Its walls do not tell its ways, so it is taken to be as small all over as where it is smallest.
        medium = self._styler.medium
        as_large = replace(medium, thinnest=medium.thinnest / least, widest=medium.widest / least)
        return Clearance(replace(self._styler, medium=as_large)).narrowest * least

    def room_for_ink(self) -> float:
        """A pen's line does not shrink with the art."""
        shrinks = self._styler.medium.overpaints
        return self._flat.room_for_ink() * (1 if shrinks else self._placement.warp.least_scale)

    @cached_property
    def walls(self) -> InkedWalls:
        flat, placement = self._flat.walls, self._placement
        arcs, counts = bent(flat.segments, self._moved, placement.warp.longest / placement.scale)
        pieces, reach = flat.divided(counts)
        scales = at_both_ends(pieces, placement.local_scale)
        medium = self._styler.medium
        tip = medium.thinnest / placement.scale / 2
        if medium.is_one_width:
            return InkedWalls(arcs, tip + (reach - tip) * scales)
        return InkedWalls(arcs, np.maximum(reach * scales, tip))

    def _stops(self) -> Stops:
        stops = self._flat._stops()
        return stops._replace(points=self._moved(stops.points))

    def _doorways(self) -> Segments:
        """With the maze on their right, even if the function mirrors it."""
        flat = self._flat._doorways()
        start, end = self._moved(flat.start), self._moved(flat.end)
        indoors = self._moved(flat.start + (flat.end - flat.start) * (0.5 + 0.5j))
        return Segments.lines(start, end).flipped(((indoors - start) / (end - start)).imag < 0)
