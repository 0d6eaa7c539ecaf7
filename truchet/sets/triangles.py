"""Sébastien Truchet's own tile (1704), with the bending diagonal of Bosch and Colley (2013)."""

import itertools

import numpy as np

from truchet.arrays import Flags, Points
from truchet.geometry.network import FINE
from truchet.geometry.segments import Segments
from truchet.sets.compass import NE, NW, SE, SW, E, N, S, W, line, spokes
from truchet.tiling import EMPTY, Motif, TileSet, Tiling
from truchet.traits import Traits

_TURNS = np.array([1, 1j, -1, -1j])
_MOST_BEND = 0.8  # Any more and the thin part would close up.


class Triangles(TileSet):
    """Curves run wherever the colour changes, which includes some sides of tiles."""

    def curves(self, tiling: Tiling) -> Segments:
        drawn = tiling.variant != EMPTY
        centres = tiling.centres
        turn = _TURNS[tiling.variant]
        stops = [centres + NW * turn, centres + SE * turn]
        if tiling.bend is not None:
            stops.insert(1, _knees(tiling))
        parts = [Segments.lines(a[drawn], b[drawn]) for a, b in itertools.pairwise(stops)]
        for side, (inked, changes) in enumerate(_sides(tiling)):
            at = centres[inked & changes]
            parts.append(Segments.lines(at + NW * _TURNS[side], at + NE * _TURNS[side]))
        return Segments.concat(parts)

    def lanes(self, tiling: Tiling) -> Segments:
        centres = tiling.centres
        knees = _knees(tiling)
        turn = _TURNS[tiling.variant]
        dark, light = (
            np.where(tiling.variant == EMPTY, centres, (knees + centres + corner * turn) / 2) for corner in (SW, NE)
        )
        parts = [Segments.lines(dark, dark), Segments.lines(light, light)]
        for side, (inked, changes) in enumerate(_sides(tiling)):
            parts.append(Segments.lines(np.where(inked, dark, light), centres + N * _TURNS[side])[~changes])
        return Segments.concat(parts)

    def rims(self, tiling: Tiling) -> Segments:
        return Segments.of()


def _knees(tiling: Tiling) -> Points:
    """Where each diagonal bends."""
    bend = 0 if tiling.bend is None else tiling.bend
    return np.asarray(tiling.centres + NE * _TURNS[tiling.variant] * bend * _MOST_BEND)


def _sides(tiling: Tiling) -> list[tuple[Flags, Flags]]:
    """For north, east, south and west: is that side of each tile inked, and is the neighbour's unlike it?"""
    variant = tiling.variant.reshape(tiling.rows, tiling.columns)
    inked = [(variant != EMPTY) & ((side - variant) % 4 >= 2) for side in range(4)]
    north, east, south, west = changes = np.zeros((4, *variant.shape), bool)
    north[1:] = south[:-1] = inked[0][1:] != inked[2][:-1]
    west[:, 1:] = east[:, :-1] = inked[3][:, 1:] != inked[1][:, :-1]
    return [(ink.ravel(), change.ravel()) for ink, change in zip(inked, changes, strict=True)]


TRIANGLE = Triangles(
    "triangle",
    (Motif("triangle", 4, line(NW, SE), Segments.of()),),
    narrowest=0.5,
    blank=Motif("empty", 1, Segments.of(), spokes(N, E, S, W)),
    corner_walls=True,
    step=FINE + FINE * 1j,
    traits=Traits(filled=True, strands="edges", follows_picture="bend"),
)
