"""Paths that grow until they fill their room.

A path grows by going round the other side of a face that it runs along (after Kurokawa). That is a flip:

    o--o--o        o  o--o
           ->      |  |
    o  o  o        o--o  o

Each cell has a worth, and a flip gains the worth of the cells that it takes, less that of those it gives up. Taking
only gains soon traps cells that no flip can reach. So the paths are shaken: for a while they accept losses too, the
more readily the warmer they are.
"""

from typing import NamedTuple

import numpy as np

from mazeart.maze.graph import Graph
from truchet.arrays import Flags, Indices, Reals, offsets_of, owners, ranges, sorted_set
from truchet.chance import uniform
from truchet.geometry.chains import follow
from truchet.geometry.network import at_opposites

_SHAKES = 1_600_000
"""Rounds of shaking, times the cells."""
_FEWEST_ROUNDS, _MOST_ROUNDS = 10, 150
_MELTED = 1.6
"""A warmth at which long straight runs crumple. They would follow the figure's strokes, and give it away."""
_COOLED = 0.1
_FEW_FACES = 1 / 40
"""Of them all. So few are quicker sorted than counted."""


class Effort(NamedTuple):
    longest_face: int = 6
    """A longer one is a hole, or the outside."""
    warmth: float = 0.3
    """How readily a path gives up a little, which frays the figure's edge and frees trapped cells."""
    patience: int = 1
    """How many times the usual rounds it is shaken."""


EVEN_CELLS = Effort()
MIXED_CELLS = Effort(20, 0.55, 3)
"""A large cell has many small ones round it, and traps them more easily."""


class Faces(NamedTuple):
    """Each face is a column, with a row for each corner. Short ones are padded with a spare cell and a spare link."""

    cells: Indices
    leaving: Indices
    """The link that leaves each corner."""
    arriving: Indices
    is_corner: Flags
    """False for padding."""
    by_cell: Indices
    """The faces round each cell, cell after cell."""
    offsets: Indices
    """Where each cell's begin in that."""
    at_edge: Flags
    """The cells beside the outside or a hole."""

    @classmethod
    def of(cls, graph: Graph, longest: int) -> "Faces":
        spare_cell, spare_link = len(graph), len(graph.ends)
        walks = follow(at_opposites(graph.exits.anticlockwise()))
        at_edge = np.zeros(len(graph), bool)
        at_edge[graph.origins[walks.only(walks.counts > longest).order]] = True

        faces = walks.only((walks.counts > 2) & (walks.counts <= longest))
        darts = np.full((int(faces.counts.max(initial=1)), len(faces.counts)), 2 * spare_link, np.int32)
        darts[ranges(0, faces.counts), owners(faces.counts)] = faces.order
        cells = np.append(graph.origins, spare_cell).astype(np.int32)[darts]

        # A face that comes to one cell twice cannot be flipped.
        in_order = np.sort(cells, axis=0)
        repeats = (in_order[1:] == in_order[:-1]) & (in_order[1:] != spare_cell)
        simple = ~repeats.any(axis=0)
        cells = cells[:, simple]
        leaving = darts[:, simple] >> 1
        count = cells.shape[1]

        is_corner = leaving != spare_link
        arriving = np.where(is_corner, np.roll(leaving, 1, axis=0), spare_link)
        arriving[0] = leaving[is_corner.sum(axis=0) - 1, np.arange(count)]
        by_cell = np.argsort(cells.ravel(), kind="stable").astype(np.int32) % max(count, 1)
        offsets = offsets_of(np.bincount(cells.ravel(), minlength=spare_cell + 1))
        # `take` would copy a table that is laid out by columns, at every call.
        cells, leaving, arriving, is_corner = map(np.ascontiguousarray, (cells, leaving, arriving, is_corner))
        return cls(cells, leaving, arriving, is_corner, by_cell, offsets, at_edge)

    def around(self, cells: Indices) -> Indices:
        first = self.offsets[cells]
        return self.distinct(self.by_cell[ranges(first, self.offsets[cells + 1] - first)])

    def distinct(self, faces: Indices) -> Indices:
        if len(faces) < _FEW_FACES * self.cells.shape[1]:
            return sorted_set(faces)
        return np.flatnonzero(np.bincount(faces) > 0)


class _Round(NamedTuple):
    """The faces that are worth another look after a round of flips."""

    able: Indices
    willing: Indices
    """Those that would have flipped, had no neighbour come first."""
    disturbed: Indices
    """Those that touch a face that did."""


class GrowingPaths:
    """Paths that share no cell. The last of their cells and of their links are the spare ones, and stay free."""

    def __init__(self, graph: Graph, faces: Faces, seed: int, effort: Effort) -> None:
        self._links = graph.ends
        self._faces = faces
        self._seed = seed
        self._effort = effort
        self._round = 0
        self._used = np.zeros(len(graph.ends) + 1, bool)
        self._taken = np.zeros(len(graph) + 1, bool)
        self._claimed_by = np.zeros(len(graph) + 1, np.int32)

    def lay(self, links: Indices, cells: list[int]) -> None:
        self._used[links] = True
        self._taken[self._links[links]] = True
        self._taken[cells] = True

    def finish(self) -> Flags:
        """The links of the paths so far, which keep their cells and change no more."""
        links = self._used[:-1].copy()
        self._used[:] = False
        return links

    def seedlings(self, spacing: int) -> Indices:
        """Scattered free links, about one to so many cells, of which no two meet."""
        free = np.asarray(~self._taken[self._links].any(axis=1))
        chance = uniform(self._seed, "decoys", spacing, np.arange(len(free)))
        sown = np.flatnonzero(free & (chance * len(free) * spacing < len(self._taken)))
        at_cell = np.bincount(self._links[sown].ravel(), minlength=len(self._taken))
        alone = (at_cell[self._links[sown]] == 1).all(axis=1)
        return np.asarray(sown[alone])

    def grow(self, worth: Reals, *, shaken: bool = True) -> None:
        """To the most worth that they can reach: greedily, then shaken for a while, then greedily again."""
        worth = np.append(worth, 0).astype(np.float32)
        self._take_all_gains(self._faces_beside(), worth)
        faces = self._faces_beside()
        for warmth in self._cooling() if shaken else ():
            # Losses weigh more as it warms, so that it is no keener to stray.
            weighed = np.minimum(worth, worth * max(1, warmth / self._effort.warmth))
            tried = self._flip(faces, weighed, warmth)
            faces = self._faces.distinct(np.append(tried.able, tried.disturbed))
        self._take_all_gains(faces, worth)

    def _cooling(self) -> list[float]:
        """The warmth of each round."""
        rounds = self._effort.patience * int(np.clip(_SHAKES // len(self._taken), _FEWEST_ROUNDS, _MOST_ROUNDS))
        stages = (_MELTED, _MELTED, self._effort.warmth, _COOLED)
        return list(np.interp(np.linspace(0, 1, rounds), (0, 0.35, 0.7, 1), stages).tolist())

    def _faces_beside(self) -> Indices:
        return self._faces.around(self._links[self._used[:-1]].ravel())

    def _take_all_gains(self, faces: Indices, worth: Reals) -> None:
        while len((tried := self._flip(faces, worth, warmth=0)).willing):
            faces = self._faces.distinct(np.append(tried.willing, tried.disturbed))

    def _flip(self, faces: Indices, worth: Reals, warmth: float) -> _Round:
        """One round, in which some of these faces flip, no two of which meet."""
        self._round += 1
        table = self._faces
        cells = table.cells.take(faces, axis=1)
        taken = self._taken.take(cells)
        leaves = self._used.take(table.leaving.take(faces, axis=1))

        # One more cell than links means a single stretch of one path, and nothing else on the face.
        stretch = leaves.sum(axis=0)
        able = np.flatnonzero((stretch > 0) & (taken.sum(axis=0) == stretch + 1))
        faces = faces[able]
        cells = cells[:, able]
        won_cells = ~taken[:, able]
        lost_cells = leaves[:, able] & self._used.take(table.arriving.take(faces, axis=1))

        gain = (worth[cells] * (won_cells * np.float32(1) - lost_cells)).sum(axis=0)
        luck = uniform(self._seed, "flip", self._round, faces)
        least_gain = warmth * np.log(luck + 1e-12) if warmth else 1e-6
        willing = np.flatnonzero(gain > least_gain)

        # They claim their cells in a shuffled order, and the last to claim a cell has it.
        willing = willing[np.argsort(luck[willing] * 4096 % 1)]
        claimed = cells.take(willing, axis=1)
        self._claimed_by[np.ascontiguousarray(claimed.T)] = willing[:, None]
        has_corner = (self._claimed_by.take(claimed) == willing) | ~table.is_corner.take(faces[willing], axis=1)
        flipping = willing[has_corner.all(axis=0)]

        self._used[table.leaving[:, faces[flipping]]] ^= True
        self._taken[cells[:, flipping]] = ~lost_cells[:, flipping]
        self._used[-1] = False
        self._taken[-1] = False
        corners = cells[:, flipping][table.is_corner[:, faces[flipping]]]
        return _Round(faces, faces[willing], table.around(corners))
