"""The bounds of a maze, and the bridges that make them one piece."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mazeart.base.errors import InputError, log
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, as_points
from truchet.geometry.box import Box
from truchet.geometry.forest import components, spanning_forest, sparse_links
from truchet.geometry.mesh import Mesh
from truchet.geometry.outline import Outline, Polygons

_OUTSIDE = 5
"""How many times dearer a bridge is where it shows than where it only widens a thin part."""
_ALOFT = 1.5
"""How much dearer again it is for each em above a word's baseline, along which the eye forgives it."""
_LARGE_CORE = 0.4


@dataclass(frozen=True)
class Bounds:
    """What the art must lie in. Lengths are in tiles or cells."""

    outer: Outline
    setting: str
    """The one that gave it."""
    shaped: bool = True
    """False where the outer edge is the art's own, and only a clearing is cut from it."""
    clearing: Outline | None = None
    baselines: tuple[float, ...] = ()
    em: float = 1

    @property
    def outline(self) -> Outline:
        return Polygons(self.outer.area.difference(self.clearing.area)) if self.clearing else self.outer

    def clears(self, points: Points, room: Reals | float) -> Flags:
        """Which points are inside by so much. The art's own edge does not count."""
        flat, needed = points.ravel(), np.broadcast_to(room, points.shape).ravel()
        clear = self.outer.clears(flat, needed) if self.shaped else np.ones(len(flat), bool)
        return (clear & self.clearing.clears(flat, -needed) if self.clearing else clear).reshape(points.shape)

    def excludes(self, points: Points, room: float) -> Flags:
        """Which points are outside by so much."""
        needed = np.full(len(points), room)
        beyond = self.outer.clears(points, -needed) if self.shaped else np.zeros(len(points), bool)
        return beyond | self.clearing.clears(points, needed) if self.clearing else beyond

    def harm(self, start: Points, end: Points) -> Reals:
        """What a bridge from each start to its end does to the shape."""
        stations = start[:, None] + (end - start)[:, None] * np.array([0.1, 0.3, 0.5, 0.7, 0.9])
        shows = 1 - self.outer.holds(stations.ravel()).reshape(stations.shape).mean(axis=1)
        height = np.abs(stations[:, 2, None].imag - self.baselines).min(axis=1) / self.em if self.baselines else 0
        crosses = self.clearing.grown(1).holds(stations[:, 2]) if self.clearing else False
        return np.asarray(np.abs(end - start) * (1 + _OUTSIDE * shows * (1 + _ALOFT * height) + 1e3 * crosses))

    def joined(self, width: float) -> "Bounds":
        """In one piece, with bridges of that width between its pieces and along its thinnest necks."""
        import shapely

        area = self.outer.area
        # Large parts get a way to walk between them. Small ones only get one that ink cannot seal.
        for radius, least, bridge in ((0.42 * width, _LARGE_CORE * width**2, width), (0.17 * width, 0, width / 2)):
            cores = shapely.get_parts(area.buffer(-radius, quad_segs=4))
            if len(cores := cores[shapely.area(cores) > least]) > 1:
                area = shapely.union_all([area, *shapely.buffer(self._spans(cores, width), bridge / 2, quad_segs=6)])
        if not len(cores):
            raise InputError("is too thin to hold a corridor; raise the columns, or use a bolder shape", self.setting)
        whole, *specks = sorted(shapely.get_parts(area), key=lambda piece: -piece.area)
        if specks:
            log.warning("%s: some details of the shape are too fine; raise the columns to keep them", self.setting)
        return replace(self, outer=Polygons(whole))

    def _spans(self, cores: Any, width: float) -> Any:
        """The least harmful straight lines that join the cores."""
        import shapely

        pairs, core = shapely.get_coordinates(shapely.segmentize(cores, width / 2), return_index=True)
        points = as_points(pairs)
        one, other = Mesh.of(points, np.zeros((0, 2), np.int64), Box.around(points).grown(1e3)).side_ends
        ends = np.column_stack([one.ravel(), other.ravel()])
        ends = ends[ends.max(axis=1) < len(points)]
        ends = ends[core[ends[:, 0]] < core[ends[:, 1]]]
        chosen = ends[spanning_forest(len(cores), core[ends], self.harm(*points[ends].T))]
        return shapely.linestrings(as_pairs(points[chosen]).reshape(-1, 2, 2))


def bridging_cells(places: Points, links: Indices, is_open: Flags, inside: Flags, bounds: Bounds) -> Indices:
    """The links that must be opened to join up the cells `inside`, along the least harmful ways."""
    from scipy.sparse.csgraph import dijkstra

    count, piece = components(len(places), links[is_open])
    if len(np.unique(piece[inside])) == 1:
        return np.zeros(0, np.int64)
    pairs, first = np.unique(np.sort(links, axis=1), axis=0, return_index=True)
    harm = bounds.harm(*places[pairs].T) + 1e-9
    far, before, source = dijkstra(
        sparse_links(len(places), pairs, harm), False, np.flatnonzero(inside), return_predecessors=True, min_only=True
    )
    meetings = np.flatnonzero((source[pairs] >= 0).all(axis=1) & ~is_open[first])
    costs = far[pairs[meetings]].sum(axis=1) + harm[meetings]
    chosen = [meetings[spanning_forest(count, piece[source[pairs[meetings]]], costs)]]
    cells, keys = pairs[chosen[0]].ravel(), pairs.astype(np.int64) @ [len(places), 1]
    while len(cells := cells[before[cells] >= 0]):
        steps = np.sort(np.column_stack([cells, before[cells]]), axis=1).astype(np.int64)
        chosen.append(np.searchsorted(keys, steps @ [len(places), 1]))
        cells = before[cells]
    return np.asarray(first[np.concatenate(chosen)])
