"""A flat tiling, and where it comes to lie."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.choice.edits import Edit
from mazeart.maze.clearance import Stops
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.maze.tiled.edits import OUTSIDE
from mazeart.maze.tiled.floor import Floor, typical_width
from mazeart.maze.visibility import Walls, cell_at
from truchet.arrays import Flags, Points, Reals
from truchet.forms.mapping import FormMap
from truchet.forms.rolling import Roll
from truchet.forms.tube import Tube
from truchet.geometry.network import Network
from truchet.geometry.segments import Segments
from truchet.records import Record
from truchet.tiling import Tiling


class FormGround(Record):
    """What a form's maze is made on. Lengths are in its largest tile."""

    tube: Tube
    flat: Tiling
    """The tube, written out."""
    form: FormMap
    bounds: Bounds
    """Its hubs are the clearing."""
    thickness: float
    """Of the walls as drawn, in tiles of their own place."""
    finest: float = 0
    """If tiles stop dividing near a hub, the size that they stop at."""

    @cached_property
    def roll(self) -> Roll:
        return Roll(self.form, self.bounds.outline)

    @cached_property
    def hub_scale(self) -> float:
        """The size of the smallest whole tile that shows."""
        return float(self.form.scale(self.roll.outline.rings.segments.start).min())

    @cached_property
    def least_scale(self) -> float:
        """Lines thin with the smallest tiles, and no further."""
        return min(max(self.hub_scale, self.finest / self.flat.smallest), 1)

    def scale(self, points: Points) -> Reals:
        """What is drawn in a hub or in the margin is as large as what is beside it."""
        return self.form.scale(points).clip(self.least_scale, 1)

    def clears(self, flat: Points, room: Reals | float) -> Flags:
        """Which flat points come to lie inside by so many tiles, even where those grow fastest."""
        form = self.form
        points = form(flat)
        scales = form.scale(points)
        unthinned = self.thickness * (self.least_scale - scales).clip(0)
        return self.bounds.clears(points, scales * np.expm1(form.rate * room) / form.rate + unthinned)

    def with_turn(self, block: Tiling) -> "FormGround":
        return replace(self, flat=self.tube.written_out(block, self.flat.rows))

    def centres_of(self, block: Tiling) -> Points:
        """Where the tiles of one turn come to lie."""
        return self.form(block.centres + self.tube.margin)

    def maze_along(self, lanes: Network, ends: tuple[End, End], obstacles: Callable[[], Segments]) -> Maze:
        """Where corridors vary in width, `obstacles` gives what a route must keep from."""
        traits = self.flat.tile_set.traits
        whole = Graph.of_lanes(lanes) if traits.corner_cells else lanes
        walls = cache(lambda: Walls(obstacles()))

        def clearance(points: Points) -> Reals:
            return walls().distance(points) - self.thickness / 2 * self.scale(points)

        return Maze(whole, ends[0], ends[1:], typical_width(self.flat), None if traits.even_corridors else clearance)

    def in_block(self, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        """With the flat point of each in place of its shares."""
        moved = []
        for edit in edits:
            point = np.array([edit.point(self.bounds.outer.box)])
            if not self.roll.outline.holds(point)[0]:
                raise edit.refused(OUTSIDE)
            flat = complex(self.form.back(point)[0]) - self.tube.margin
            moved.append(edit._replace(at=(flat.real, flat.imag)))
        return tuple(moved)


class BentFloor(Floor, kw_only=True):
    """Its lanes are always centre lines, and its walls thin with its tiles."""

    ground: FormGround

    @classmethod
    def of(cls, ground: FormGround, lanes: Network, walls: Callable[[], Segments]) -> "BentFloor":
        return cls(ground.flat, ground.thickness, lanes, walls, ground=ground)

    def locate(self, point: complex) -> int:
        thickness = self.thickness * float(self.ground.scale(np.array([point]))[0])
        return cell_at(point, self.graph.positions, self.walls(), self.ground.bounds.outer.box, thickness)

    def stops(self) -> Stops:
        return Stops(self.graph.positions, (self.graph.degrees != 2) | self.tiling.tile_set.traits.corner_cells)
