"""Ports: where the corridor's colour meets a tile's border. To a maze, a motif is just a way of grouping them.

    o     o      o-----o      o-----o
                              |
    o     o      o-----o      o     o
     apart       two pairs    three and one

A grouping names, for each port, the first port of its group.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, sorted_set
from truchet.geometry.forest import Merger, components
from truchet.geometry.network import FINE, Network
from truchet.geometry.segments import Segments
from truchet.sets.doubled import next_in_group
from truchet.sets.notation import square_sweep
from truchet.tiling import TileSet, Tiling

Grouping = tuple[int, ...]
_SAMPLES = 24


class Wiring(NamedTuple):
    """How a set's variants join the ports of one of its two colourings."""

    ports: Points
    groupings: tuple[Grouping | None, ...]
    """None for a variant whose curves cross."""
    necks: Reals
    """Each variant's corridors are no narrower than this."""
    radii: Reals
    """Of the room round each port."""

    @property
    def apart(self) -> Grouping:
        return tuple(range(len(self.ports)))


def _key(point: complex) -> complex:
    return complex(round(point.real, 6), round(point.imag, 6))


def _distances(points: Points, curves: Segments) -> Reals:
    fine = curves.divided(np.full(len(curves), _SAMPLES))
    return np.asarray(np.abs(sorted_set(np.append(fine.start, fine.end)) - points[:, None]).min(axis=1))


def _wired(ports: Points, curves: Segments, lanes: Segments) -> tuple[Grouping | None, float]:
    if Network.on_lattice(curves, complex(FINE, FINE)).degrees.max() > 2:
        return None, 0
    merger = Merger()
    names = dict[complex, int]()

    def named(points: Points) -> list[int]:
        return [names.setdefault(_key(point), len(names)) for point in points.tolist()]

    starts, ends, own = named(lanes.start), named(lanes.end), named(ports)
    for one, other in zip(starts, ends, strict=True):
        merger.merge(one, other)
    roots = [merger.find(port) for port in own]
    corridor = lanes[np.array([merger.find(start) in roots for start in starts])]
    neck = 2 * _distances(corridor.divided(np.full(len(corridor), _SAMPLES)).start, curves).min()
    return tuple(map(roots.index, roots)), float(neck)


@lru_cache(maxsize=16)
def wirings(tile_set: TileSet) -> tuple[Wiring, ...]:
    """For tiles in their own colours and, if the set has such tiles, for those with the two swapped."""
    anchors = np.array(tile_set.traits.anchors, complex)
    shapes = [(m.curves.placed(tile_set.turn**r), m.lanes.placed(tile_set.turn**r)) for m, r in tile_set.variants]
    colourings = [anchors[::2]]
    if tile_set.alternating or tile_set.traits.divides:
        colourings.append(anchors[1::2])
    found = []
    for ports in colourings:
        groupings, necks = zip(*(_wired(ports, *shape) for shape in shapes), strict=True)
        radii = np.min([_distances(ports, curves) for curves, _ in shapes], axis=0)
        found.append(Wiring(ports, groupings, np.array(necks), radii))
    return tuple(found)


def merged(grouping: Grouping, one: int, other: int) -> Grouping:
    low, high = sorted((grouping[one], grouping[other]))
    return tuple(low if group == high else group for group in grouping)


def _needed(apart: Grouping) -> Iterator[Grouping]:
    """All that joining neighbouring ports leads to. With those, some motif always joins what is still apart."""
    seen = {apart}
    pending = [apart]
    for grouping in pending:
        yield grouping
        fresh = {merged(grouping, port, port - 1) for port in range(len(apart))} - seen
        seen |= fresh
        pending += sorted(fresh)


def lacking_motif(tile_set: TileSet) -> list[str] | None:
    """The curves of a motif without which not every tiling of the set can be made a tree."""
    for colouring, wiring in enumerate(wirings(tile_set)):
        for grouping in _needed(wiring.apart):
            if grouping not in wiring.groupings:
                return _curves_for(tile_set, colouring, grouping)
    return None


def _curves_for(tile_set: TileSet, colouring: int, grouping: Grouping) -> list[str]:
    """A curve runs from the far end of each port to the near end of the next port of its group."""
    polygon = tile_set.polygon
    curves = tile_set.motifs[0].curves
    tips = np.append(curves.start, curves.end)
    ends = polygon.at_steps(np.unique(polygon.steps(tips[polygon.on_rim(tips)]))).tolist()
    written = []
    for port, other in enumerate(next_in_group(grouping)):
        start, end = ends[2 * port + colouring], ends[2 * other + colouring - 1]
        kind = "line" if abs(square_sweep(start, end, polygon)) < FINE else "arc"
        written.append(f"{kind} {polygon.name_of(start)} {polygon.name_of(end)}")
    return written


class Ports(NamedTuple):
    """A row for each tile. A node is a piece of corridor that no choice of motifs can part."""

    colouring: Indices
    """Which of the set's wirings each tile has."""
    places: Points
    radii: Reals
    node: Indices
    """Or -1, where the port is in a part of the tile that is cut away."""
    lanes: Network
    """Those that no motif changes. Each port lies on a vertex."""
    of_vertex: Indices
    """The node of each of their vertices."""
    vertex: Indices

    @classmethod
    def of(cls, tiling: Tiling) -> "Ports":
        tile_set = tiling.tile_set
        swapped = tiling.tile_set.swapped(tiling)
        colouring = np.zeros(len(tiling), np.int8) if swapped is None else swapped.astype(np.int8)
        side = tiling.sides[:, None]
        wired = wirings(tile_set)
        offsets = np.array([wiring.ports for wiring in wired])[colouring] * side
        radii = np.array([wiring.radii for wiring in wired])[colouring] * side
        if (inverted := tile_set.inverted(tiling)) is not None:
            offsets[inverted] *= -1
        places = tiling.centres[:, None] + offsets
        spots = places.ravel()
        fixed = Segments.of()
        if tile_set.traits.fixed_lanes:
            spots, fixed = tile_set.traits.fixed_lanes(tiling, spots, -offsets.ravel())
        step = complex(FINE, FINE * tile_set.row_height) * tiling.smallest
        # Each port is put in as a line of no length, to learn its vertex.
        lanes = Network.on_lattice([Segments.lines(spots, spots), fixed], step)
        vertex = lanes.ends[: places.size, 0].reshape(places.shape)
        lanes = lanes.only(slice(places.size, None))
        of_vertex = components(len(lanes.vertices), lanes.ends)[1] if len(lanes) else np.arange(len(lanes.vertices))
        present: Flags = np.abs(places.real - tiling.box.centre.real) < tiling.box.width / 2 + FINE
        return cls(colouring, places, radii, np.where(present, of_vertex[vertex], -1), lanes, of_vertex, vertex)

    @property
    def node_count(self) -> int:
        return int(self.of_vertex.max()) + 1
