"""The geometry of one element of an SVG, in its own coordinates. svgelements parses it, and shapely fills it."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import svgelements

from mazeart.base.units import CSS_DPI
from mazeart.readers.motifs.cascade import Style, tag_of
from truchet.arrays import Points, as_pairs, as_points, owners
from truchet.geometry.areas import as_area, polygons_in
from truchet.geometry.paths import Paths

_LENGTHS = {
    "rect": ("x", "y", "width", "height", "rx", "ry"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    "line": ("x1", "y1", "x2", "y2"),
}
SHAPES = (*_LENGTHS, "path", "polyline", "polygon")
_ACROSS, _DOWN = ("x", "cx", "x1", "x2", "rx", "width"), ("y", "cy", "y1", "y2", "ry", "height")
_MOST_CHORDS = 600
_CAPS = {"round": "round", "square": "square"}
_JOINS = {"round": "round", "bevel": "bevel"}


class Subpath(NamedTuple):
    points: Points
    closed: bool


def length(text: str, name: str, viewport: complex) -> float:
    """A percentage is of the viewport's width or height, as the name suggests, or else of their mean."""
    if name in _ACROSS:
        whole = viewport.real
    elif name in _DOWN:
        whole = viewport.imag
    else:
        whole = abs(viewport) / np.sqrt(2)
    value = float(svgelements.Length(text).value(ppi=CSS_DPI, relative_length=whole, font_size=16))
    if not np.isfinite(value):
        raise ValueError(f"{name} is {text}")
    return value


def _path(element: Element, viewport: complex) -> Any:
    tag = tag_of(element)
    if tag == "path":
        return svgelements.Path(element.get("d", ""))
    if tag not in _LENGTHS:
        points = element.get("points", "").strip()
        closing = "Z" if tag == "polygon" else ""
        return svgelements.Path(f"M {points} {closing}" if points else "")
    given = {name: length(text, name, viewport) for name in _LENGTHS[tag] if (text := element.get(name))}
    if tag == "rect" and not (given.get("width", 0) > 0 and given.get("height", 0) > 0):
        return svgelements.Path()
    kinds = {"rect": svgelements.Rect, "line": svgelements.SimpleLine}
    return svgelements.Path(kinds.get(tag, svgelements.Ellipse)(**given))


def subpaths(element: Element, viewport: complex, tolerance: float) -> list[Subpath]:
    """As chords that stray from their curves by about `tolerance`."""
    found: list[Subpath] = []
    run: list[Any] = []

    def finish(closed: bool) -> None:
        if run:
            points = np.concatenate(run)
            found.append(Subpath(points[np.append(True, np.abs(np.diff(points)) > tolerance / 100)], closed))
        run.clear()

    for segment in _path(element, viewport):
        if isinstance(segment, svgelements.Move) or segment.start is None or segment.end is None:
            finish(False)
            continue
        ends = np.array([complex(*segment.start), complex(*segment.end)])
        if isinstance(segment, svgelements.Linear):
            run.append(ends)
        else:
            rough = as_points(segment.npoint(np.linspace(0, 1, 9)))
            turning = abs(segment.sweep) if isinstance(segment, svgelements.Arc) else np.pi
            chords = np.sqrt(np.abs(np.diff(rough)).sum() * turning / (8 * tolerance))
            between = segment.npoint(np.linspace(0, 1, int(min(chords, _MOST_CHORDS)) + 3)[1:-1])
            run.append(np.insert(ends, 1, as_points(between)))
        if isinstance(segment, svgelements.Close):
            finish(True)
    finish(False)
    return found


def filled(parts: list[Subpath], rule: str) -> Any:
    rings = [part.points for part in parts if len(part.points) > 2]
    if not rings:
        return shapely.Polygon()
    if rule == "evenodd":
        area = shapely.Polygon()
        for ring in rings:
            area = area.symmetric_difference(polygons_of(shapely.make_valid(shapely.Polygon(as_pairs(ring)))))
        return area
    outlines = Paths.polylines(np.concatenate(rings), owners(np.array(list(map(len, rings)))), closed=True)
    return polygons_of(as_area(outlines, 1))


def polygons_of(geometry: Any) -> Any:
    """Without the lines and points that are left where areas only touch."""
    return shapely.MultiPolygon(list(polygons_in(shapely.get_parts(geometry))))


def centre_lines(parts: list[Subpath]) -> Any:
    return shapely.MultiLineString([as_pairs(part.points) for part in parts if len(part.points) > 1])


def stroked(lines: Any, width: float, style: Style) -> Any:
    cap = _CAPS.get(style["stroke-linecap"], "flat")
    join = _JOINS.get(style["stroke-linejoin"], "mitre")
    limit = max(float(style["stroke-miterlimit"]), 1)
    options = {"quad_segs": 32, "cap_style": cap, "join_style": join, "mitre_limit": limit}
    return shapely.union_all(shapely.buffer(shapely.get_parts(lines), width / 2, **options))
