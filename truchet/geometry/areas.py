"""Between paths and shapely, which is imported on use: a plain picture never needs it."""

from typing import Any

import numpy as np

from truchet.arrays import Indices, Points, as_pairs, as_points
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.scan import covers

_DIGITS = 6
"""Rounding to these makes the ends that paths share exactly equal."""


def line_strings(points: Points, owner: Indices) -> Any:
    """An array with one through each run of points that have the same owner."""
    import shapely

    return shapely.linestrings(as_pairs(points), indices=owner) if len(points) else np.zeros(0, object)


def straight_lines(starts: Points, ends: Points) -> Any:
    import shapely

    return shapely.linestrings(as_pairs(np.column_stack([starts, ends])).reshape(-1, 2, 2))


def straight_edges(lines: Any) -> tuple[Network, Indices]:
    """The sides of an array of lines, joined where their points are equal, and the line that each is part of."""
    import shapely

    pairs, line = shapely.get_coordinates(lines, return_index=True)
    vertices, vertex = np.unique(as_points(pairs), return_inverse=True)
    linked = line[:-1] == line[1:]
    ends = np.column_stack([vertex[:-1], vertex[1:]])[linked].astype(np.int32)
    return Network(vertices, ends, np.zeros(len(ends))), line[1:][linked]


def as_lines(paths: Paths, tolerance: float) -> Any:
    """An array with a line string for each path."""
    points, owner = paths.flattened(tolerance).points()
    return line_strings(np.round(points, _DIGITS), owner)


def as_area(outlines: Paths, tolerance: float) -> Any:
    """What the non-zero rule fills, however the outlines touch or overlap."""
    import shapely

    flat = outlines.flattened(tolerance)
    faces = shapely.get_parts(shapely.polygonize([shapely.node(shapely.multilinestrings(as_lines(flat, tolerance)))]))
    inked = covers(flat, as_points(shapely.get_coordinates(shapely.point_on_surface(faces))))
    return shapely.coverage_union_all(faces[inked])


def as_polygons(outlines: Paths, tolerance: float) -> list[Any]:
    """A polygon for each clockwise outline, with the holes that lie directly in it. Neighbours stay apart."""
    import shapely

    # Two arcs may be all of a ring, so none may shrink to a mere chord.
    flat = outlines.divided(2.0 * outlines.segments.curved).flattened(tolerance)
    points, owner = flat.points()
    rings, size = shapely.linearrings(as_pairs(np.round(points, _DIGITS)), indices=owner), flat.areas
    shells, holes = np.flatnonzero(size > 0), np.flatnonzero(size < 0)
    first = flat.segments[flat.offsets[holes]]
    beside = first.at(0.5) + 1j * (first.end - first.start) * 1e-3
    shell, hole = shapely.STRtree(shapely.points(as_pairs(beside))).query(shapely.polygons(rings[shells]), "contains")
    smallest_last = np.argsort(-size[shells[shell]], kind="stable")
    held: list[list[Any]] = [[] for _ in shells]
    for number, home in dict(zip(hole[smallest_last].tolist(), shell[smallest_last].tolist(), strict=True)).items():
        held[home].append(rings[holes[number]])
    polygons = [shapely.Polygon(rings[each], inner) for each, inner in zip(shells, held, strict=True)]
    # An outline may touch itself at a point, which shapely wants as a hole or as two parts.
    return list(shapely.get_parts(shapely.make_valid(polygons, method="structure", keep_collapsed=False)))


def as_geometry(paths: Paths, tolerance: float, *, filled: bool) -> Any:
    import shapely

    if not filled:
        return shapely.MultiLineString(list(as_lines(paths, tolerance)))
    polygons = as_polygons(paths, tolerance) if len(paths) else []
    together = shapely.MultiPolygon(polygons)
    return together if together.is_valid else shapely.GeometryCollection(polygons)


def rings_of(area: Any) -> Paths:
    """The outlines of shapely's polygons, each with its inside on the right."""
    import shapely

    outlines = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    points, ring = shapely.get_coordinates(outlines, return_index=True)
    rings = Paths.polylines(as_points(points), ring)
    return Paths(rings.segments, rings.offsets, ~rings.closed)


def polygons_in(shapes: Any) -> Any:
    """An array of their parts that have an area, without the lines and points that an overlay leaves."""
    import shapely

    parts = shapely.get_parts(shapes)
    return parts[shapely.area(parts) > 0]
