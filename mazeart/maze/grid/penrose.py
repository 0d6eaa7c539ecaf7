"""Penrose's rhombs, by de Bruijn's pentagrid (1981).

Five families of parallel lines cross at fifths of a turn, and each crossing is a rhomb. A space between the lines is
known by how many of each family lie before it, and is a corner of the rhombs at the crossings round it.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from mazeart.maze.grid.grids import Grid
from truchet.arrays import Flags, Indices, Points, commonest
from truchet.geometry.forest import components
from truchet.geometry.paths import Paths

_EDGE = 1.11
"""Makes the mean area of a rhomb 1."""
_WAYS = np.exp(2j * np.pi * (np.arange(5) / 5 + 1 / 4))
_OFFSET = 0.2
"""Of every family. No three lines then meet, and the middle has five-fold symmetry."""
_SPREAD = 2.5 * _EDGE
"""How many times larger the rhombs' pattern is than the lines'."""
_THIN = _EDGE * float(np.sin(np.pi / 5))
_INSET = 0.3137
"""Rhombs whose middles are nearer to the border are left out. It is no simple fraction, so none lies just there."""


def penrose(columns: int, rows: int) -> Grid:
    half = complex(columns, rows) / 2
    counts = np.concatenate([_rhombs(one, other, half) for one, other in combinations(range(5), 2)])
    corners = counts @ _WAYS * _EDGE
    centres = corners.mean(axis=1)
    beyond = np.maximum(np.abs(centres.real) - half.real, np.abs(centres.imag) - half.imag)
    # A grid of a single column still needs rhombs that join up.
    kept = beyond < max(-_INSET, 1.5 - _INSET - min(half.real, half.imag))
    least = counts.min()
    keys = np.ravel_multi_index(tuple((counts[kept].reshape(-1, 5) - least).T), (counts.max() - least + 1,) * 5)
    _, first, corner = np.unique(keys, return_index=True, return_inverse=True)
    vertices = corners[kept].ravel()[first] + half
    grid = Grid.of_faces(centres[kept] + half, vertices, corner.astype(np.int32), np.full(kept.sum(), 4), 0.85)
    piece = components(len(grid.centres), grid.cells[grid.inner])[1]
    grid = grid.only(piece == commonest(piece))[0]
    return replace(grid, neck=_THIN, even=True, route_room=0.4 * _THIN, spacing=_THIN, ways=_through_sides)


def _rhombs(one: int, other: int, half: complex) -> Indices:
    """Where two families cross in or near the box: for each rhomb, the five counts of each corner, clockwise."""
    if (_WAYS[other] / _WAYS[one]).imag < 0:
        one, other = other, one
    reach = (half + 3 + 3j) / _SPREAD
    lines = [np.arange(-most, most + 1) for most in (_lines_within(reach, way) for way in _WAYS[[one, other]])]
    mine, theirs = (each.ravel() for each in np.meshgrid(*lines))
    crossings: Points = 1j * ((theirs - _OFFSET) * _WAYS[one] - (mine - _OFFSET) * _WAYS[other])
    crossings /= (_WAYS[other] / _WAYS[one]).imag
    near = (np.abs(crossings.real) < reach.real) & (np.abs(crossings.imag) < reach.imag)
    counts = np.ceil((crossings[near, None] / _WAYS).real + _OFFSET).astype(np.int64)[:, None].repeat(4, axis=1)
    counts[:, :, one] = mine[near, None] + [0, 1, 1, 0]
    counts[:, :, other] = theirs[near, None] + [0, 0, 1, 1]
    return np.asarray(counts)


def _lines_within(reach: complex, way: complex) -> int:
    return int(reach.real * abs(way.real) + reach.imag * abs(way.imag)) + 2


def _through_sides(grid: Grid, sides: Flags) -> Paths:
    one, other = grid.centres[grid.cells[sides]].T
    points = np.column_stack([one, grid.sides.only(sides).segments.at(0.5), other])
    return Paths.polylines(points.ravel(), np.arange(points.size) // 3)
