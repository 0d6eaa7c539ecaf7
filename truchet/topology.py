"""What a tiling amounts to: whole strands, regions, ink and corridors."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from truchet.arrays import renumbered
from truchet.geometry.chains import Chains
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.network import FINE, Network
from truchet.geometry.paths import Paths
from truchet.geometry.regions import Regions, frame_round
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import straightened
from truchet.records import Value
from truchet.tiling import EMPTY, Tiling, TilingError


class Census(Value):
    """For diagonal tiles a strand is a connected piece of wall, and loops are enclosed regions."""

    tiles: int
    regions: int
    strands: int | None
    loops: int | None


class Topology:
    """Each property is worked out when first asked for."""

    def __init__(self, tiling: Tiling) -> None:
        self.tiling = tiling

    def _network(self, *parts: Segments, fine: bool = False) -> Network:
        step = complex(FINE, FINE * self.tiling.tile_set.row_height) if fine else self.tiling.tile_set.step
        return Network.on_lattice(parts, step * self.tiling.smallest)

    def _with_frame(self, *parts: Segments) -> Network:
        inner = parts[0] if len(parts) == 1 else Segments.concat(parts)
        return self._network(inner, frame_round(inner, self.tiling.box))

    @cached_property
    def _framed(self) -> tuple[Network, int]:
        """The curves followed by the frame, and how many edges are curves."""
        curves = self.tiling.tile_set.curves(self.tiling)
        if self.tiling.border == "joined":
            curves = Segments.concat([curves, _joining_arcs(self.tiling)])
        return self._with_frame(curves), len(curves)

    @cached_property
    def curves(self) -> Network:
        framed, count = self._framed
        return framed.only(slice(count))

    @cached_property
    def chains(self) -> Chains:
        """The strands as darts of `curves`."""
        return self.curves.strands(fewest=self.tiling.tile_set.traits.strands != "curves")

    @cached_property
    def strands(self) -> Paths:
        """Every curve once, in whole strands. Branching walls take the fewest paths that cover them."""
        return replace(self.curves.paths(self.chains), filled=False)

    @cached_property
    def regions(self) -> Regions:
        return Regions.of(self._framed[0])

    @cached_property
    def ink(self) -> Paths:
        """The outline of the inked part of the two-colour form."""
        tiling = self.tiling
        if not tiling.tile_set.two_colour:
            raise TilingError("tiles", f"{tiling.tile_set.name} tiles have no two-colour form")
        network, count = self._framed
        if (tiling.variant == EMPTY).any():
            rims = tiling.tile_set.rims(tiling)
            rims = rims[~tiling.box.touches(rims.at(0.5))]
            _, once = np.unique(np.round(rims.at(0.5), 6), return_index=True)
            network = self._with_frame(self.curves.segments, rims[once])
        faces = network.faces()
        inked = np.zeros(len(faces.closed), bool)
        inked[faces.labels()[: 2 * count : 2]] = True
        outlines = straightened(network.paths(faces.only(inked)))
        return Paths.concat([outlines, Paths.rectangle(tiling.box)]) if tiling.border == "joined" else outlines

    @cached_property
    def lanes(self) -> Network:
        """Centre lines: one connected piece in each region, and a cycle only round a wall."""
        tiling = self.tiling
        lanes = self._network(tiling.tile_set.lanes(tiling), fine=True)
        lanes = lanes.only(lanes.ends[:, 0] != lanes.ends[:, 1])
        if len(lanes) and (tiling.tile_set.corner_walls or (tiling.variant == EMPTY).any()):
            lanes = self._without_idle_cycles(lanes)
        return Network(tiling.lane_box.clamp(lanes.vertices), lanes.ends, lanes.sweep)

    def _without_idle_cycles(self, lanes: Network) -> Network:
        """Open up each area that lanes enclose with no wall in it."""
        regions = Regions.of(self._network(lanes.segments, self.curves.segments, fine=True))
        area = np.arange(regions.count + 1)  # The last is the outside, whose number is -1.
        area[regions.sides[len(lanes) :]] = regions.count
        links = area[regions.sides[: len(lanes)]]
        # The longest lanes go first, so that the way across open ground stays direct.
        return lanes.only(~spanning_forest(len(area), links, -np.round(lanes.segments.lengths, 6)))

    @cached_property
    def census(self) -> Census:
        """Counted by Euler's formula, so nothing need be traced."""
        framed = self._framed[0]
        curves = self.curves
        count = len(framed.vertices)
        pieces, piece = components(count, curves.ends)
        frame, touching = renumbered(piece[framed.origins[2 * len(curves) :]])
        regions = len(framed) - count + pieces - (touching - components(touching, frame.reshape(-1, 2))[0])
        return self._counted(len(self.tiling), regions, pieces)

    def _counted(self, tiles: int, regions: int, pieces: int) -> Census:
        """`pieces` are those of the curves' network, its lone vertices included."""
        kind = self.tiling.tile_set.traits.strands
        if kind == "edges":
            return Census(tiles, regions, None, None)
        curves = self.curves
        degrees = curves.degrees
        if kind == "walls" or degrees.max(initial=0) <= 2:
            loops = len(curves) - len(curves.vertices) + pieces
            return Census(tiles, regions, pieces - int((degrees == 0).sum()), loops)
        return Census(tiles, regions, len(self.chains.closed), int(self.chains.closed.sum()))


def _joining_arcs(tiling: Tiling) -> Segments:
    """Quarter circles outside the tiles, round each even corner of the border."""
    tiles = tiling.tile_set.box(tiling.columns, tiling.rows)
    across, down = np.arange(tiling.columns + 1), np.arange(tiling.rows + 1)
    border = np.unique(np.concatenate([across, across + 1j * tiling.rows, 1j * down, tiling.columns + 1j * down]))
    even = border[(border.real + border.imag) % 2 == 0, None]
    spokes = np.array([0.5, 0.5j, -0.5, -0.5j])
    arcs = Segments((even + spokes * 1j).ravel(), (even + spokes).ravel(), np.full(4 * len(even), -np.pi / 2))
    return arcs[~tiles.holds(arcs.at(0.5))]
