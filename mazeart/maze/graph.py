"""The graph that every maze becomes. As in `truchet.geometry.network`, passage p has darts 2p and 2p + 1."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, numbers_among
from truchet.geometry.forest import breadth_first, components, first_links, sparse_links
from truchet.geometry.network import Fans, Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record


class Spread(NamedTuple):
    """The cells that can be reached, nearest first, and the dart by which each is entered."""

    order: Indices
    entered_by: Indices


class Graph(Record):
    positions: Points
    ends: Indices
    """The two cells of each passage."""
    lines: Paths | None = None
    """The centre line of each passage, unless all are straight."""
    uneven: bool = False
    """Whether routes are measured by distance, as passages differ too much to be counted."""
    square: bool = False
    """Whether cells lie one apart in rows and columns."""
    merging: bool = False
    """Whether centre lines may share their first stretch, so that only chords can order the exits."""
    flat: bool = True
    """Whether it lies in the plane, with no passage over another."""
    stairs: int = 0
    """How many of the last passages are stairs, each from its lower cell to its upper."""

    @classmethod
    def of_lanes(cls, lanes: Network) -> "Graph":
        return cls(lanes.vertices, lanes.ends, Paths.apart(lanes.segments) if lanes.sweep.any() else None)

    @classmethod
    def of_junctions(cls, lanes: Network, keep: Indices) -> tuple["Graph", Indices]:
        """With a cell only at junctions, at ends and at the vertices `keep`, whose cells are given too."""
        passing = lanes.degrees == 2
        passing[keep] = False
        chains = lanes.runs_through(passing)
        ends = lanes.origins[np.column_stack([chains.firsts, chains.lasts ^ 1])]
        passing[ends] = False  # A ring with no junction still needs one cell.
        cell = numbers_among(~passing)
        lines = lanes.paths(chains._replace(closed=np.zeros_like(chains.closed)))
        return cls(lanes.vertices[~passing], cell[ends], lines, uneven=True), cell[keep]

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def origins(self) -> Indices:
        """The cell that each dart leaves; `origins[dart ^ 1]` is the one that it enters."""
        return self.ends.reshape(-1)

    @cached_property
    def degrees(self) -> Indices:
        return np.bincount(self.origins, minlength=len(self))

    @cached_property
    def headings(self) -> Reals:
        """The direction in which each dart sets out. Up counts as north-west and down as south-east."""
        headings = self._level_headings()
        headings[len(headings) - 2 * self.stairs :] = np.tile([-0.75 * np.pi, 0.25 * np.pi], self.stairs)
        return headings

    def is_stair(self, passages: Indices) -> Flags:
        return np.asarray(passages >= len(self.ends) - self.stairs)

    def _level_headings(self) -> Reals:
        if self.lines is None or self.merging:
            return Network(self.positions, self.ends, np.zeros(len(self.ends))).headings()
        parts, offsets = self.lines.segments, self.lines.offsets
        return np.column_stack(
            [parts[offsets[:-1]].heading(1e-4), parts[offsets[1:] - 1].heading(1 - 1e-4) + np.pi]
        ).ravel()

    @cached_property
    def exits(self) -> Fans:
        """Each cell's darts, clockwise."""
        return Fans.sort(self.origins, self.headings, len(self))

    @cached_property
    def lengths(self) -> Reals:
        """Of each passage, along its middle. A stair is one step, however far apart its floors are drawn."""
        if self.lines is None:
            lengths = np.abs(self.positions.take(self.ends[:, 1]) - self.positions.take(self.ends[:, 0]))
        else:
            lengths = self.lines.lengths.copy()
        lengths[len(lengths) - self.stairs :] = 1
        return lengths

    @cached_property
    def costs(self) -> Reals:
        """What each passage adds to the length of a route."""
        return self.lines.lengths if self.uneven and self.lines is not None else np.ones(len(self.ends))

    @cached_property
    def pieces(self) -> tuple[int, Indices]:
        """How many connected pieces there are, and each cell's."""
        return components(len(self), self.ends)

    @cached_property
    def _cheapest(self) -> Indices | slice:
        """Of passages between the same two cells, only the shortest."""
        if not self.uneven:
            return slice(None)
        order = np.argsort(self.costs, kind="stable")
        return order[first_links(len(self), self.ends[order])]

    @cached_property
    def _matrix(self) -> Any:
        return sparse_links(len(self), self.ends[self._cheapest], self.costs[self._cheapest] if self.uneven else None)

    def distances(self, start: int) -> Reals:
        """Infinite where there is no route."""
        from scipy.sparse.csgraph import dijkstra

        return np.asarray(dijkstra(self._matrix, directed=False, indices=start, unweighted=not self.uneven))

    @cached_property
    def _last_search(self) -> dict[int, tuple[Spread, dict[int, Indices]]]:
        """It is kept with its routes, since verifying and solving ask for the same."""
        return {}

    def spread(self, start: int) -> Spread:
        if start not in self._last_search:
            self._last_search.clear()
            self._last_search[start] = self._search(start), {}
        return self._last_search[start][0]

    def shortest_route(self, start: int, goal: int) -> Indices:
        """Its darts; none if there is no route."""
        entered_by, routes = self.spread(start).entered_by, self._last_search[start][1]
        if goal not in routes:
            routes[goal] = self.route_to(goal, entered_by)
        return routes[goal]

    def cells_between(self, start: int, goal: int) -> Indices:
        """Those of the shortest route, both ends included."""
        return np.append(start, self.origins[self.shortest_route(start, goal) ^ 1])

    def _search(self, start: int) -> Spread:
        if self.uneven:
            from scipy.sparse.csgraph import dijkstra

            distance, before = dijkstra(self._matrix, directed=False, indices=start, return_predecessors=True)
            order = np.argsort(distance, kind="stable")[: np.isfinite(distance).sum()]
        else:
            order, before = breadth_first(len(self), self.ends, start)
        passages = np.arange(len(self.ends), dtype=np.int32)[self._cheapest]
        entered_by = np.full(len(self), -1, np.int32)
        for way in (0, 1):
            source, target = self.ends[self._cheapest, way], self.ends[self._cheapest, 1 - way]
            taken = np.flatnonzero(before.take(target) == source)
            entered_by[target.take(taken)] = 2 * passages.take(taken) + way
        return Spread(order, entered_by)

    def route_to(self, cell: int, entered_by: Indices) -> Indices:
        """The darts that lead to `cell` through a search tree."""
        entered, origins, darts = entered_by.data, self.origins.data, []
        while (dart := entered[cell]) >= 0:
            darts.append(dart)
            cell = origins[dart]
        return np.array(darts[::-1], np.int32)

    def centre_lines(self, darts: Indices) -> Paths:
        """One path for each dart."""
        if self.lines is None:
            return Paths.apart(Segments.lines(*(self.positions[self.origins[d]] for d in (darts, darts ^ 1))))
        return self.lines[darts >> 1].flipped(darts % 2 == 1)

    def only(self, passages: Flags) -> "Graph":
        """With all the cells but just these passages."""
        lines = None if self.lines is None else self.lines[passages]
        stairs = int(self.is_stair(np.flatnonzero(passages)).sum()) if self.stairs else 0
        return replace(self, ends=self.ends[passages], lines=lines, stairs=stairs)
