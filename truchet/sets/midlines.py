"""Centre lines for one face of a motif, found by triangulating it."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from truchet.arrays import Points, as_pairs, as_points
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_SPACING = 0.12


def midlines(face: Paths, anchors: Points) -> Segments:
    """A tree down the middle of a face that reaches each of the anchors on its outline."""
    import shapely

    parts = face.segments
    outline = face.divided(np.maximum(parts.lengths / _SPACING, np.abs(parts.sweep) * 5)).segments.start
    shape = shapely.make_valid(shapely.Polygon(as_pairs(np.round(outline, 9))))
    found = shapely.get_parts(shapely.constrained_delaunay_triangles(shape))
    largest_first = found[np.argsort(-np.round(shapely.area(found), 9), kind="stable")]
    triangles = [as_points(shapely.get_coordinates(one))[:3].tolist() for one in largest_first]
    if not triangles:
        middle = complex(outline.mean())
        return Segments.of((middle, middle))
    uses = Counter(frozenset(side) for corners in triangles for side in combinations(corners, 2))
    waiting = set(np.round(anchors, 9).tolist())
    ends = set(waiting)
    links: dict[complex, set[complex]] = defaultdict(set)
    for corners in triangles:
        reached = [corner for corner in corners if corner in waiting]
        waiting -= set(reached)
        stops = [(a + b) / 2 for a, b in combinations(corners, 2) if uses[frozenset((a, b))] == 2]
        hub = stops.pop() if len(stops) == 2 and not reached else sum(corners) / 3
        for stop in stops + reached:
            links[hub].add(stop)
            links[stop].add(hub)
    heart = sum(triangles[0]) / 3
    ends.add(min(links, key=lambda point: abs(point - heart), default=heart))
    while twigs := [point for point, around in links.items() if len(around) == 1 and point not in ends]:
        for twig in twigs:
            for neighbour in links.pop(twig):
                links[neighbour].discard(twig)
    pairs = sorted((a.real, a.imag, b.real, b.imag) for a, around in links.items() for b in around or {a})
    kept = [(complex(*row[:2]), complex(*row[2:])) for row in pairs if row[:2] <= row[2:]]
    return Segments.of(*kept or [(heart, heart)])
