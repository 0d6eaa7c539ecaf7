"""A maze of any origin: its graph, its ends and its walls, in its own units."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeart.maze.easing import eased
from mazeart.maze.graph import Graph
from truchet.arrays import Flags, Indices, Points, Reals, median, run_offsets
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints, rounded, straightened
from truchet.records import Record

DOORSTEP = 0.12
"""How far inside its opening a route turns, when the first cell lies in the opening itself."""


class End(NamedTuple):
    cell: int
    opening: complex | None = None
    """The middle of its gap in the outer wall."""
    outward: complex = 0j
    """Through that gap, or through the outer wall on which the cell lies."""
    width: float = 0
    """Of the gap."""


class Maze(Record):
    whole: Graph | Network
    """A graph, or centre lines whose junctions and ends are to be the cells."""
    entrance: End
    exits: tuple[End, ...]
    """Reaching any one solves it. Ends name cells of `whole`; `start` and `goals` name those of `graph`."""
    corridor: float
    """The width of a typical corridor."""
    clearance: Callable[[Points], Reals] | None = None
    """The distance from points to the nearest wall, where corridors vary in width."""
    ends_from: str = ""
    """How the ends of someone else's maze were found."""

    @cached_property
    def _reduced(self) -> tuple[Graph, Indices]:
        cells = np.array([end.cell for end in (self.entrance, *self.exits)])
        return (self.whole, cells) if isinstance(self.whole, Graph) else Graph.of_junctions(self.whole, cells)

    @property
    def graph(self) -> Graph:
        return self._reduced[0]

    @property
    def start(self) -> int:
        return int(self._reduced[1][0])

    @property
    def goals(self) -> list[int]:
        return list(self._reduced[1][1:].tolist())

    @property
    def places(self) -> Points:
        """The position of each cell of `whole`."""
        return self.whole.positions if isinstance(self.whole, Graph) else self.whole.vertices

    @property
    def openings(self) -> list[End]:
        return [end for end in (self.entrance, *self.exits) if end.opening is not None]

    def point_of(self, end: End) -> complex:
        """Its opening, or else the middle of its cell."""
        return complex(self.places[end.cell]) if end.opening is None else end.opening

    def between(self, entrance: End | None, exits: Sequence[End]) -> "Maze":
        if entrance is None and not exits:
            return self
        return replace(self, entrance=entrance or self.entrance, exits=tuple(exits) or self.exits)

    def route_line(self, darts: Indices, cornered: tuple[float, float] | None = None) -> Paths:
        """A route as one smooth curve down the middle of its corridors, from opening to opening.

        Where they have sharp corners to be kept off, `cornered` gives half their width and half the route's.
        """
        stairs = np.flatnonzero(self.graph.is_stair(darts >> 1))
        if len(stairs):
            return self._floor_by_floor(darts, stairs, cornered)
        last = int(self.graph.origins[darts[-1] ^ 1]) if len(darts) else self.start
        line = self._from_opening(self.entrance, self.graph.centre_lines(darts).segments)
        if last in self.goals:
            line = _backwards(self._from_opening(self.exits[self.goals.index(last)], _backwards(line)))
        if self.graph.merging and len(line):
            return _turning(Paths.single(_without_spurs(line)), self.corridor / 2, cornered)
        if self.clearance is not None:
            # A turn no wider than the room at its corner cannot reach the wall inside it.
            reach = self.clearance(line.end).clip(0) if len(line) else 0.0
            return eased(rounded(Paths.single(line), reach), self.clearance, self.corridor)
        if self.graph.uneven:
            return rounded(straightened(Paths.single(line)), self.corridor * 0.65)
        return _turning(Paths.single(line), self._widest_turn, cornered)

    @cached_property
    def _widest_turn(self) -> float:
        """A tunnel is two cells long, but the turn at its mouth has only one to be made in."""
        graph = self.graph
        if graph.lines is not None or not len(graph.ends):
            return np.inf
        if graph.square:
            return 0.5
        lengths = np.abs(graph.positions.take(graph.ends[:, 1]) - graph.positions.take(graph.ends[:, 0]))
        return median(lengths) / 2

    def _floor_by_floor(self, darts: Indices, stairs: Indices, cornered: tuple[float, float] | None) -> Paths:
        """A path for each stretch between the stairs, which are at these places among the darts."""
        landings = [End(int(cell)) for cell in self.graph.origins[darts[stairs] ^ 1]]
        runs = zip([self.entrance, *landings], [0, *(stairs + 1)], [*stairs, len(darts)], strict=True)
        return Paths.concat(
            replace(self, entrance=entrance).route_line(darts[first:last], cornered) for entrance, first, last in runs
        )

    def _from_opening(self, end: End, line: Segments) -> Segments:
        place = complex(self.places[end.cell])
        if end.opening is not None and abs(end.opening - place) > 1e-9:
            return Segments.concat([Segments.of((end.opening, place)), line])
        if not len(line) or (end.opening is None and not end.outward):
            return line
        step = place - end.outward * DOORSTEP
        middle = complex(line[:1].at(0.5)[0])
        beyond = complex(line.end[0])
        lead_in = Segments.of((place, step), (step, middle), (middle, beyond))
        return Segments.concat([lead_in[1:] if end.opening is None else lead_in, line[1:]])


def _turning(line: Paths, reach: float, cornered: tuple[float, float] | None) -> Paths:
    """With its corners rounded, and more tightly wherever a wide turn would clip the wall inside it."""
    if cornered is None or not len(line):
        return rounded(line, reach)
    room, half = cornered
    following, turn = joints(line)
    lengths = line.segments.lengths
    angle = np.abs(turn).clip(1e-3, 3) / 2
    # The wall's corner lies room / cos from the route's own, and rounding moves the route towards it.
    to_corner = room / np.cos(angle)
    drift = np.tan(angle / 2)
    usual = np.minimum(np.minimum(lengths, lengths[following]) / 2, reach)
    tight = np.maximum(to_corner - (half + room) / 2, 0) / drift
    return rounded(line, np.where(to_corner - usual * drift < half, np.minimum(tight, usual), reach))


def _backwards(line: Segments) -> Segments:
    return line[::-1].flipped()


def _without_spurs(line: Segments) -> Segments:
    """Drop each stretch that is at once walked back, then join up the arcs of each ring."""
    back = np.abs(line.end[1:] - line.start[:-1]) < 1e-9
    spur: Flags = np.append(back, False) | np.append(False, back)
    line = line[~spur] if not spur.all() else line
    runs = run_offsets(np.cumsum(~line.curved | ~np.roll(line.curved, 1)))
    joined = Segments(line.start[runs[:-1]], line.end[runs[1:] - 1], np.add.reduceat(line.sweep, runs[:-1]))
    return joined.divided(1 + (np.abs(joined.sweep) > np.pi))
