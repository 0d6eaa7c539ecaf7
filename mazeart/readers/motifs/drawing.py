"""A drawn motif: its colours, with all that is hidden taken out, and the tile set that several of them make."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError
from mazeart.readers.motifs import tracing
from mazeart.readers.motifs.page import area_of, on_tile
from mazeart.readers.motifs.shapes import Shape, read_shapes
from truchet.arrays import Flags, Indices, Points, Reals, as_points
from truchet.geometry.areas import straight_edges
from truchet.geometry.fitting import fitted
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.patchwork import BARE, Patches
from truchet.polygons import Polygon
from truchet.sets.custom import Traced
from truchet.tiling import Look

_SAMPLES, _ALIKE = 6000, 0.001
"""Two drawings are the same if they differ at no more than this share of so many points."""
_SMOOTH = 1e-4


def colour_of(label: int) -> Colour:
    return Colour(*label.to_bytes(4))


def _label_of(layers: Reals) -> Indices:
    """From rows of premultiplied red, green, blue and alpha."""
    alpha = layers[:, 3:]
    channels = np.rint(np.hstack([layers[:, :3] / alpha.clip(1e-9), 255 * alpha])).astype(np.int64)
    return np.where(channels[:, 3] > 0, channels @ [1 << 24, 1 << 16, 1 << 8, 1], BARE)


def _labels_at(shapes: Sequence[Shape], points: Points) -> Indices:
    """The colour that shows at each point. A shape with no colour at all is paper, which hides what is under it."""
    layers = np.zeros((len(points), 4))
    for colour, area, _, _ in shapes:
        shapely.prepare(area)
        covered = shapely.contains_xy(area, points.real, points.imag)
        alpha = colour.alpha / 255
        layers[covered] = layers[covered] * (1 - alpha if alpha else 0) + np.array([*colour[:3], 1]) * alpha
    return _label_of(layers)


class Wanted(NamedTuple):
    """Which parts of a drawing, and in what form."""

    widest_line: float = 0
    """Strokes up to so wide are lines, and the rest are areas."""
    strands: bool = True
    """Whether to include the strokes that run on to other tiles."""
    grounds: bool = True
    """Whether to include the filled shapes that reach the rim."""


class OwnLines(NamedTuple):
    colour: Colour
    width: float
    curves: Segments


class DrawnMotif:
    def __init__(self, data: bytes, polygon: Polygon) -> None:
        drawn = read_shapes(data)
        self.notes = drawn.notes
        self._polygon = polygon
        self._shapes = on_tile(drawn, polygon)
        self._samples: dict[tuple[complex, bool], Indices] = {}

    @cached_property
    def _strokes(self) -> tuple[Any, set[int]]:
        """The lines that run on to other tiles, and which of the shapes they are."""
        stroked = [number for number, shape in enumerate(self._shapes) if shape.line and shape.colour.alpha]
        parts = [tracing.inside(self._shapes[number].line, self._polygon) for number in stroked]
        lines = np.concatenate([np.zeros(0, object), *parts])
        runs_on = tracing.reaching(lines, self._polygon)
        return lines[runs_on], set(np.repeat(stroked, list(map(len, parts)))[runs_on].tolist()) if parts else set()

    @property
    def has_strands(self) -> bool:
        return len(self._strokes[0]) > 0

    def strands(self) -> Paths:
        return tracing.noded(self._strokes[0], self._polygon)

    def edges(self, *, only_reaching: bool) -> Paths:
        """Where one colour meets another, as lines."""
        flat = Paths.apart(self.patches(Wanted()).inner).flattened(_SMOOTH)
        lines = tracing.inside(flat.to_shapely(), self._polygon)
        return tracing.noded(lines[tracing.reaching(lines, self._polygon)] if only_reaching else lines, self._polygon)

    def _kept(self, wanted: Wanted) -> list[Shape]:
        shapes = [
            shape for number, shape in enumerate(self._shapes) if wanted.strands or number not in self._strokes[1]
        ]
        rim = area_of(self._polygon).boundary
        return [shape for shape in shapes if wanted.grounds or not shape.area.intersects(rim)]

    def patches(self, wanted: Wanted) -> Patches:
        """The colours of the fills and of the strokes that are wider than lines."""
        return _patches([each for each in self._kept(wanted) if not _is_line(each, wanted.widest_line)], self._polygon)

    def lines(self, wanted: Wanted) -> list[OwnLines]:
        """What shows of the other strokes."""
        found = []
        above = shapely.Polygon()
        for shape in reversed(self._kept(wanted)):
            if _is_line(shape, wanted.widest_line):
                seen = tracing.as_paths(tracing.inside(shape.line.difference(above), self._polygon))
                found.append(OwnLines(shape.colour, shape.width, tracing.as_arcs(seen, self._polygon).segments))
            elif shape.colour.alpha in (0, 255):
                above = above.union(shape.area)
        return found[::-1]

    def _sampled(self, turn: complex, reflects: bool) -> Indices:
        key = complex(np.round(turn, 6)), reflects
        if key not in self._samples:
            # A sunflower's spiral, which is even and lines up with nothing.
            count = np.arange(_SAMPLES) + 0.5
            points = abs(self._polygon.corners[0]) * np.sqrt(count / _SAMPLES) * np.exp(2.399963j * count)
            points = points[self._polygon.depths(points).min(axis=1) > 0] / turn
            self._samples[key] = _labels_at(self._shapes, points.conj() if reflects else points)
        return self._samples[key]

    def matches(self, other: Look, turn: complex, reflects: bool) -> bool:
        assert isinstance(other, DrawnMotif)
        return bool((self._sampled(turn, reflects) != other._sampled(1, False)).mean() <= _ALIKE)


def _is_line(shape: Shape, widest: float) -> bool:
    return shape.line is not None and shape.width <= widest and shape.colour.alpha > 0


def _faces(shapes: list[Shape], polygon: Polygon) -> tuple[Any, Indices]:
    """The pieces into which the shapes' edges cut the tile, and the colour of each."""
    shapes = [shape._replace(area=shape.area.simplify(_SMOOTH / 4)) for shape in shapes]
    edges = shapely.union_all([area_of(polygon).boundary, *(shape.area.boundary for shape in shapes)])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
    spots = as_points(shapely.get_coordinates(shapely.point_on_surface(faces)))
    within = polygon.depths(spots).min(axis=1) > 0
    return faces[within], _labels_at(shapes, spots[within])


def _patches(shapes: list[Shape], polygon: Polygon) -> Patches:
    faces, labels = _faces(shapes, polygon)
    rings, face = shapely.get_rings(shapely.orient_polygons(faces), return_index=True)
    sides, ring = straight_edges(rings)
    vertices = sides.vertices
    right = dict(zip(map(tuple, sides.ends.tolist()), labels[face[ring]].tolist(), strict=True))
    # A side at the rim has no face on its left. Any other comes both ways, and is kept once if it parts two colours.
    rim = [(start, end, label) for (start, end), label in right.items() if (end, start) not in right]
    inner = [(a, b, label, right[b, a]) for (a, b), label in right.items() if right.get((b, a), label) < label]

    rim_starts, rim_ends, rim_labels = np.array(rim).T
    at_rim = np.isin(np.arange(len(vertices)), rim_starts)
    step = np.zeros(len(vertices), np.int64)
    step[at_rim] = polygon.steps(vertices[at_rim])
    vertices[at_rim] = polygon.at_steps(step[at_rim])
    clockwise = np.argsort(step[rim_starts])
    has_length = step[rim_starts] != step[rim_ends]
    clockwise = clockwise[has_length[clockwise]]

    curves, beside = _fitted_edges(vertices, np.array(inner, np.int64).reshape(-1, 4), at_rim)
    return Patches(curves, beside, step[rim_starts][clockwise], rim_labels[clockwise])


def _fitted_edges(vertices: Points, edges: Indices, at_rim: Flags) -> tuple[Segments, Indices]:
    """From rows of two vertices and two labels: arcs from junction to junction, and the labels on their two sides."""
    if not len(edges):
        return Segments.of(), edges[:, 2:]
    network = Network(vertices, edges[:, :2].astype(np.int32), np.zeros(len(edges)))
    chains = network.runs_through((network.degrees == 2) & ~at_rim)
    arcs = fitted(network.paths(chains), tracing.FIDELITY)
    labels = edges[:, 2:].ravel()
    sides = np.column_stack([labels[chains.firsts], labels[chains.firsts ^ 1]])[arcs.owner]
    real = arcs.segments.start != arcs.segments.end
    return arcs.segments[real], sides[real]


def traced(drawings: Mapping[str, DrawnMotif], polygon: Polygon) -> dict[str, Traced]:
    """Their curves are their strokes. If no stroke reaches a side, they are the edges between their colours."""
    lines = {name: drawing.strands() for name, drawing in drawings.items()}
    for only_reaching in (True, False):
        if not any(map(len, lines.values())):
            lines = {name: drawing.edges(only_reaching=only_reaching) for name, drawing in drawings.items()}
    if not any(map(len, lines.values())):
        raise InputError("show no more than a plain colour each; draw lines or shapes on the tile", "truchet.motifs")
    ports = tracing.shared_ports(list(lines.values()), polygon)
    curves = {name: tracing.as_arcs(each, polygon, ports).segments for name, each in lines.items()}
    return {name: Traced(each[each.start != each.end], drawings[name]) for name, each in curves.items()}
