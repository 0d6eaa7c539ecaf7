"""A route that paints a figure, among false ways that look just like it.

A path grows by going round the other side of a face that it runs along (after Kurokawa):

    o--o--o        o  o--o
           ->      |  |
    o  o  o        o--o  o

The route does so inside the figure. Then decoys do the same everywhere else, so that the figure has no texture
of its own. Whatever joins these paths into a tree leaves the route the only way from start to finish.
"""

from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.graph import Graph
from truchet.arrays import Flags, Indices, Points, Reals, offsets_of, ranges
from truchet.chance import uniform
from truchet.geometry.chains import follow
from truchet.geometry.forest import components, sparse_links
from truchet.geometry.network import at_opposites

_DEAR, _HEMMED = 5, 12
"""What a step costs the first route outside the figure; and where it could cut the maze in two."""
_SMALLEST_PIECE = 3
_FRINGE, _STRAY = -1.0, -2.0
"""What the route gains by a cell just outside the figure, and by one farther out; a cell inside is worth 1."""
_SHAKES = 1_600_000
"""Rounds of shaking, times the cells."""
_MELTED = 1.6
"""A warmth at which long straight runs crumple. They would follow the figure's strokes, and give it away."""
_FEWEST_ROUNDS, _MOST_ROUNDS = 10, 150
_DECOYS = (130, 25, 8, 4)
"""Free cells to each decoy, sowing after sowing. A pocket left bare would have more dead ends than the figure."""


class Effort(NamedTuple):
    longest_face: int = 6
    """A longer one is a hole, or the outside."""
    warmth: float = 0.3
    """How readily a path gives up a little, which frays the figure's edge and frees trapped cells."""
    patience: int = 1


EVEN_CELLS = Effort()
MIXED_CELLS = Effort(20, 0.55, 3)
"""A large cell has many small ones round it, and traps them more easily."""


class Painted(NamedTuple):
    route: Flags
    """The links that are the route."""
    paths: Flags
    """Those, and the decoys'."""


def painted(graph: Graph, figure: Flags, start: int, goal: int, seed: int, effort: Effort = EVEN_CELLS) -> Painted:
    """The graph has every link that could be opened, and must be flat."""
    paths, places, links = _Paths(graph, seed, effort), graph.positions, graph.ends
    paths.lay(_first_route(places, links, figure, paths.hemmed, start, goal, seed), [start, goal])
    beside = np.zeros(len(places), bool)
    beside[links[figure[links[:, 0]] != figure[links[:, 1]]]] = True
    paths.grow(np.where(figure, 1, np.where(beside, _FRINGE, _STRAY)))
    route = paths.used.copy()
    paths.freeze()
    for cells in _DECOYS:
        paths.lay(paths.seedlings(cells), [])
        paths.grow(np.ones(len(places)), shaken=cells == _DECOYS[1])
    return Painted(route[:-1], (route | paths.used)[:-1])


def _first_route(
    places: Points, links: Indices, figure: Flags, hemmed: Flags, start: int, goal: int, seed: int
) -> Indices:
    """The links of a way through the heart of each piece of the figure, as far as it can without trapping itself."""
    from scipy.sparse.csgraph import dijkstra

    count, taken, found = len(places), np.zeros(len(places), bool), [np.zeros(0, np.int64)]
    toll = np.where(figure, 1, _DEAR) + _HEMMED * hemmed
    wobble, keys = (
        0.2 + uniform(seed, "first route", np.arange(len(links))) ** 2 * 3,
        np.sort(links, axis=1).astype(np.int64) @ [count, 1],
    )
    order = np.argsort(keys)

    def search(source: int, barred: Flags) -> Indices:
        free = np.flatnonzero(~(barred[links[:, 0]] | barred[links[:, 1]]))
        costs = wobble[free] * (toll[links[free, 0]] + toll[links[free, 1]])
        return np.asarray(dijkstra(sparse_links(count, links[free], costs), False, source, return_predecessors=True)[1])

    here, is_goal = start, np.arange(count) == goal
    for stop in [*_hearts(places, links, figure, start, goal), goal] if start != goal else []:
        before, way = search(here, taken if stop == goal else taken | is_goal), [stop]
        while before[way[-1]] >= 0:
            way.append(int(before[way[-1]]))
        after = taken.copy()
        after[way[1:]] = True
        part = components(count, links[~(after[links[:, 0]] | after[links[:, 1]])])[1]
        if way[-1] == here and part[stop] == part[goal]:
            steps = np.sort(np.column_stack([way[1:], way[:-1]]), axis=1).astype(np.int64) @ [count, 1]
            found.append(order[np.searchsorted(keys[order], steps)])
            here, taken = stop, after
    if here != goal:
        raise InputError("has no way from the start to the finish; move them")
    return np.concatenate(found)


def _hearts(places: Points, links: Indices, figure: Flags, start: int, goal: int) -> list[int]:
    """A cell deep in each piece of the figure, in an order that makes a short tour."""
    from scipy.sparse.csgraph import dijkstra

    inner = links[figure[links[:, 0]] & figure[links[:, 1]]]
    piece, matrix = components(len(places), inner)[1], sparse_links(len(places), inner)
    edge = np.setdiff1d(links[figure[links[:, 0]] != figure[links[:, 1]]], np.flatnonzero(~figure))
    depth = (
        np.nan_to_num(dijkstra(matrix, False, edge, min_only=True), posinf=0) if len(edge) else np.zeros(len(places))
    )
    cells = np.flatnonzero(figure & (np.bincount(piece)[piece] >= _SMALLEST_PIECE))
    cells = cells[np.argsort(-depth[cells], kind="stable")]
    hearts = cells[np.unique(piece[cells], return_index=True)[1]]
    tour = np.array(
        [
            start,
            *hearts[np.argsort(((places[hearts] - places[start]) * (places[goal] - places[start]).conj()).real)],
            goal,
        ]
    )
    shorter = True
    while shorter:  # 2-opt.
        shorter = False
        for low in range(1, len(tour) - 2):
            at = places[tour]
            change = (
                np.abs(at[low:-1] - at[low - 1])
                + np.abs(at[low + 1 :] - at[low])
                - np.abs(np.diff(at[low:]))
                - abs(at[low] - at[low - 1])
            )
            if change.min() < -1e-6:
                tour[low : low + change.argmin() + 1], shorter = tour[low : low + change.argmin() + 1][::-1], True
    return [cell for cell in tour[1:-1].tolist() if cell not in (start, goal)]


class _Paths:
    """Paths that share no cell. Faces are columns, padded with a last link and a last cell that are never used."""

    def __init__(self, graph: Graph, seed: int, effort: Effort) -> None:
        self._effort, longest_face = effort, effort.longest_face
        places, links = graph.positions, graph.ends
        self._links, self._seed, self._round = links, seed, 0
        walks = follow(at_opposites(graph.exits.anticlockwise()))
        self.hemmed = np.zeros(len(places), bool)
        self.hemmed[graph.origins[walks.only(walks.counts > longest_face).order]] = True
        faces = walks.only((walks.counts <= longest_face) & (walks.counts > 2))
        darts = np.full((int(faces.counts.max(initial=1)), len(faces.counts)), 2 * len(links), np.int32)
        darts[ranges(0, faces.counts), np.repeat(np.arange(len(faces.counts)), faces.counts)] = faces.order
        cells = np.append(graph.origins, len(places)).astype(np.int32)[darts]
        simple = ((np.diff(np.sort(cells, axis=0), axis=0) > 0) | (np.sort(cells, axis=0)[1:] == len(places))).all(
            axis=0
        )
        self._sides, self._cells, self._real = (
            darts[:, simple] >> 1,
            cells[:, simple],
            darts[:, simple] < 2 * len(links),
        )
        # The side that arrives at each corner, as `_sides` are those that leave.
        self._arriving = np.where(self._real, np.roll(self._sides, 1, axis=0), len(links))
        self._arriving[0] = self._sides[self._real.sum(axis=0) - 1, np.arange(simple.sum())]
        self._around = np.argsort(self._cells.ravel(), kind="stable") % max(int(simple.sum()), 1)
        self._offsets = offsets_of(np.bincount(self._cells.ravel(), minlength=len(places) + 1))
        self.used, self._taken = np.zeros(len(links) + 1, bool), np.zeros(len(places) + 1, bool)
        self._claim = np.zeros(len(places) + 1, np.int32)

    def lay(self, links: Indices, cells: list[int]) -> None:
        self.used[links] = self._taken[self._links[links]] = self._taken[cells] = True

    def freeze(self) -> None:
        """The paths so far keep their cells, and change no more."""
        self.used[:] = False

    def seedlings(self, cells: int) -> Indices:
        """Scattered free links, no two of which meet."""
        free = ~(self._taken[self._links[:, 0]] | self._taken[self._links[:, 1]])
        chosen = np.flatnonzero(
            free & (uniform(self._seed, "decoys", cells, np.arange(len(free))) * len(free) * cells < len(self._taken))
        )
        return np.asarray(
            chosen[
                (np.bincount(self._links[chosen].ravel(), minlength=len(self._taken))[self._links[chosen]] == 1).all(
                    axis=1
                )
            ]
        )

    def grow(self, worth: Reals, *, shaken: bool = True) -> None:
        """To the most worth that they can reach: greedily, then shaken for a while, then greedily again."""
        worth, faces = np.append(worth, 0).astype(np.float32), self._faces_at(self._links[self.used[:-1]].ravel())
        rounds = (
            shaken * self._effort.patience * int(np.clip(_SHAKES // len(self._taken), _FEWEST_ROUNDS, _MOST_ROUNDS))
        )
        cooling = np.interp(np.linspace(0, 1, rounds), (0, 0.35, 0.7, 1), (_MELTED, _MELTED, self._effort.warmth, 0.1))
        for warmth in (0, *cooling.tolist(), 0):
            # However warm, it must be no keener to stray.
            faces, changed = self._step(faces, np.minimum(worth, worth * max(1, warmth / self._effort.warmth)), warmth)
            while changed and not warmth:
                faces, changed = self._step(faces, worth, 0)
            faces = self._faces_at(self._links[self.used[:-1]].ravel()) if not warmth else faces

    def _faces_at(self, cells: Indices) -> Indices:
        found = self._around[ranges(self._offsets[cells], self._offsets[cells + 1] - self._offsets[cells])]
        return self._distinct(found)

    def _distinct(self, faces: Indices) -> Indices:
        if 40 * len(faces) < self._cells.shape[1]:
            return np.unique(faces)
        return np.flatnonzero(np.bincount(faces))

    def _step(self, faces: Indices, worth: Reals, warmth: float) -> tuple[Indices, bool]:
        """Flip some of the faces, no two of which meet. Gives those to look at next, and whether any might gain."""
        self._round += 1
        leaving, cells = self.used[self._sides[:, faces]], self._cells[:, faces]
        taken, run = self._taken[cells], leaving.sum(axis=0)
        # One more cell than links means a single stretch of one path, and nothing else on the face.
        able = np.flatnonzero((run > 0) & (taken.sum(axis=0) == run + 1))
        faces, cells, taken = faces[able], cells[:, able], taken[:, able]
        within = leaving[:, able] & self.used[self._arriving[:, faces]]
        gain, luck = (
            (worth[cells] * (~taken * np.float32(1) - within)).sum(axis=0),
            uniform(self._seed, "flip", self._round, faces),
        )
        willing = np.flatnonzero(gain > (warmth * np.log(luck + 1e-12) if warmth else 1e-6))
        willing = willing[np.argsort(luck[willing] * 4096 % 1)]
        self._claim[cells[:, willing].T] = willing[:, None]  # The last to claim a cell has it.
        won = willing[((self._claim[cells[:, willing]] == willing) | ~self._real[:, faces[willing]]).all(axis=0)]
        self.used[self._sides[:, faces[won]]] ^= True
        self._taken[cells[:, won]] = ~within[:, won]
        self.used[-1] = self._taken[-1] = False
        touched = cells[:, won][self._real[:, faces[won]]]
        return self._distinct(np.append(faces if warmth else faces[willing], self._faces_at(touched))), len(willing) > 0


def shares(on_route: Flags, figure: Flags) -> dict[str, float]:
    both = int((on_route & figure).sum())
    return {
        "reveal_covered": round(both / max(int(figure.sum()), 1), 4),
        "reveal_inside": round(both / int(on_route.sum()), 4),
    }
