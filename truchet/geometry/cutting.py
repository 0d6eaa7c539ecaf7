"""Cutting lines, areas and networks on an outline. Arcs stay exact."""

from typing import NamedTuple

import numpy as np

from truchet.arrays import Indices, Reals, next_in_run, numbers_among
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline, Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.regions import OUTSIDE, Regions, outline_of
from truchet.geometry.scan import covers, within_box
from truchet.geometry.segments import Segments, pieces_between

NUDGE = 1e-4
"""An outline is shrunk and turned by so much before it cuts, so that it passes through no vertex of a lattice."""
_FEW = 16
_BLOCK = 20_000
"""Segments sought at a time. Each takes about 500 bytes meanwhile."""


def _nudged(outline: Outline) -> Outline:
    """The factors are only meant to be unlike any simple fraction. Stored designs depend on them."""
    box = outline.box
    short, long = sorted((box.width, box.height))
    scale = 1 - NUDGE * (2.3 + 0.71j * short / long) / long
    aside = NUDGE * (0.0137 + 0.0291j) * (short / long)
    return outline.placed(scale, box.centre * (1 - scale) + aside)


def sides_near(segments: Segments, outline: Outline, reach: float = 0) -> Indices:
    """A row of segments, and a row of the sides whose boxes come within `reach` of theirs."""
    import shapely

    top, bottom = segments.y_ranges()
    left, right = segments.placed(1j).y_ranges()
    lows = np.array([left, top]) - reach
    highs = np.array([right, bottom]) + reach
    # Segments that follow each other mostly lie together, so a few at a time are ruled out by one box.
    firsts = np.arange(0, len(segments), _FEW)
    boxes = shapely.box(*np.minimum.reduceat(lows, firsts, axis=1), *np.maximum.reduceat(highs, firsts, axis=1))
    is_near = np.zeros(len(firsts), bool)
    is_near[outline.sides.query(boxes)[0]] = True
    near = np.flatnonzero(is_near.repeat(_FEW)[: len(segments)])
    which, side = outline.sides.query(shapely.box(*lows[:, near], *highs[:, near]))
    return np.array([near[which], side])


def meetings(segments: Segments, outline: Outline) -> tuple[Indices, Reals, Indices, Reals]:
    """Each crossing: its segment and the share of the way along that, then the same of the outline's side."""
    near = [
        sides_near(segments[low : low + _BLOCK], outline) + np.array([[low], [0]])
        for low in range(0, max(len(segments), 1), _BLOCK)
    ]
    which, side = np.hstack(near)
    sides = outline.rings.segments[side]
    # Seen from its side, which then runs from 0 to 1, a segment meets the real axis at most twice.
    seen = segments[which].placed(1, -sides.start).placed(1 / (sides.end - sides.start))
    centre, curved, rise = seen.centres[:, None], seen.curved[:, None], (seen.end - seen.start).imag[:, None]
    with np.errstate(all="ignore"):
        on_circle = centre.real + np.sqrt(seen.radii[:, None] ** 2 - centre.imag**2) * np.array([-1, 1])
        round_arc = 0.5 + np.angle((on_circle - centre) / (seen.at(0.5)[:, None] - centre)) / seen.sweep[:, None]
        along_line = -seen.start.imag[:, None] / rise * np.array([1, np.nan])
        t = np.where(curved, round_arc, along_line)
        share = np.where(curved, on_circle, seen.start.real[:, None] + t * (seen.end - seen.start).real[:, None])
    row, _ = found = np.nonzero((t > 0) & (t < 1) & (share >= 0) & (share < 1))
    return which[row], t[found], side[row], share[found]


def split_edges(
    ends: Indices, sweep: Reals, which: Indices, t: Reals, vertex: Indices
) -> tuple[Indices, Reals, Indices]:
    """Edges with new vertices put into them: the ends and the sweep of each piece, and the edge that it came from."""
    order, parent, begin, finish = pieces_between(len(ends), which, t)
    first = np.append(ends[:, 0], vertex)[order]
    last = np.where(np.diff(parent, append=-1) == 0, np.roll(first, -1), ends[parent, 1])
    return np.column_stack([first, last]), sweep[parent] * (finish - begin), parent


class Cut(NamedTuple):
    """The edges inside an outline, followed by the outline's own: its rim, with the inside on the right."""

    network: Network
    source: Indices
    """For each inner edge, the edge that it is part of."""
    ring: Indices
    """For each edge of the rim, its ring."""

    @classmethod
    def of(cls, network: Network, outline: Outline) -> "Cut":
        outline = _nudged(outline)
        rings = outline.rings
        known = len(network.vertices)
        which, t, side, share = meetings(network.segments, outline)
        fresh = known + len(rings.segments) + np.arange(len(which))
        vertices = np.concatenate([network.vertices, rings.segments.start, rings.segments[side].at(share)])
        ends, sweep, source = split_edges(network.ends, network.sweep, which, t, fresh)
        kept = outline.holds(Network(vertices, ends, sweep).segments.at(0.5))
        round_rings = known + np.column_stack([np.arange(len(rings.segments)), next_in_run(rings.offsets)])
        rim, level, of_side = split_edges(round_rings, rings.segments.sweep, side, share, fresh)
        edges = np.vstack([ends[kept], rim]).astype(np.int32)
        return cls(Network(vertices, edges, np.append(sweep[kept], level)), source[kept], rings.owner[of_side])

    @property
    def inner(self) -> Network:
        return self.network.only(slice(len(self.source)))

    @property
    def rim(self) -> Paths:
        return Paths.runs(self.network.only(slice(len(self.source), None)).segments, self.ring, closed=True)

    def regions(self) -> Regions:
        """The holes of the outline are none."""
        found = Regions.of(self.network)
        kept = np.ones(found.count + 1, bool)
        kept[found.sides[len(self.source) :, 1]] = kept[OUTSIDE] = False
        return Regions(self.network, numbers_among(kept).astype(np.int64)[found.right], int(kept.sum()))


def as_network(paths: Paths) -> Network:
    """With vertices shared only along each path."""
    count = len(paths.segments)
    following = next_in_run(paths.offsets)
    following[paths.offsets[1:][~paths.closed] - 1] = count + np.arange((~paths.closed).sum())
    vertices = np.append(paths.segments.start, paths.ends[~paths.closed])
    return Network(vertices, np.column_stack([np.arange(count), following]).astype(np.int32), paths.segments.sweep)


def lines_inside(paths: Paths, outline: Outline) -> Paths:
    if isinstance(outline, Rectangle):
        return within_box(paths, outline.box)
    if not len(paths):
        return paths
    inner = Cut.of(as_network(paths), outline).inner
    return inner.paths(inner.strands())


def area_inside(area: Paths, outline: Outline) -> Paths:
    """The part of an area, whose outlines do not overlap, that lies inside."""
    if not len(area):
        return area
    cut = Cut.of(as_network(area), outline)
    filled = np.append(np.ones(len(cut.source), bool), covers(area, cut.rim.segments.at(0.5)))
    return outline_of(cut.network, np.column_stack([filled, np.zeros_like(filled)]).ravel())
