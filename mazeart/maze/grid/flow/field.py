"""Which way the corridors run at each place, how close together, and where the picture wants a wall.

A direction has no front or back, so directions are added with their angles doubled: opposite ones then agree,
and square ones cancel. The picture's edges, the outline and the pattern each cast such votes, of some strength.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mazeart.maze.grid.flow.choices import PATTERNS, SHADINGS, Crowding
from mazeart.maze.grid.flow.developing import attention
from mazeart.maze.grid.grids import GridRequest
from mazeart.maze.grid.raster import Raster, settled, settled_points
from truchet.arrays import Points, Reals
from truchet.geometry.outline import Polygons

_EDGE = 0.12
"""The change of tone across a corridor at which an edge has a quarter of a vote. Grain and skin have next to none."""
_CARRIES = ((0.6, 1.0), (2.0, 0.7), (6.0, 0.5), (16.0, 0.3))
"""How far an edge's vote carries, and its strength there. The far ones lead corridors through the flat parts."""
_FAINT, _ASKED = 0.004, 0.15
"""The vote of a pattern: one that only settles blank ground, and one that was asked for."""
_FIRM, _CALM = 0.8, 2.2
"""A vote that stands as it is, and the distance over which weaker ones are evened."""
_HEM = 2.6
"""How far from an outline the corridors run along it, where something else leads the rest."""
_LIMB = 5.5
"""In a wider one, part of a corridor more or less is lost among the rest."""
_DENSEST = 1.8
"""Corridors to a unit of length."""
_COMBINGS = (2.0, 0.8)
_FINE_DETAIL, _GRAIN = 0.06, 0.1
"""The contrast of an eye's small parts, and that below which a blotch is not worth a change of spacing."""
_PULL, _FAINT_LINE = 5.0, 0.06
"""How hard a line of the picture draws a wall onto itself, and the contrast at which that halves."""


class Field(NamedTuple):
    raster: Raster
    normal: Points
    """Square to the corridors, and of length 1."""
    spacing: Reals
    """From wall to wall."""
    pull: Points
    """Its angle is the phase that the stripes should have, and its length how much that matters."""
    depth: Reals
    """How far inside the outline."""
    breadth: Reals
    """Of a corridor, which is as wide as the spacing all across it, and not as that at its middle."""


class _Hem(NamedTuple):
    """The ground in which corridors run along an outline."""

    depth: Reals
    inward: Points
    share: Reals
    """How much of the say the outline has."""


def field_of(request: GridRequest) -> Field:
    raster = Raster.over(request.bounds.outer.box)
    tones = request.tones
    depth = raster.depth(request.bounds.outline)
    hem = _hem(raster, request, depth)
    if tones is None:
        normal = _normal(raster, _ASKED * _pattern_votes(raster, request.flow or "noise", request.seed), hem)
        spacing = _fitting_limbs(raster, depth)
        pull = np.zeros(raster.shape, complex)
    else:
        # Filters let go of the interpreter, so those that wait for no other can share the cores.
        with ThreadPoolExecutor(1) as aside:
            pattern = aside.submit(_pattern_votes, raster, request.flow or "waves", request.seed)
            density = aside.submit(_density, raster, tones, SHADINGS[request.shading])
            ridges = aside.submit(_ridges, raster, tones)
            votes = _edge_votes(raster, tones) + pattern.result() * (_ASKED if request.flow else _FAINT)
            normal = _normal(raster, votes, hem)
        spacing = settled(1 / _combed(raster, density.result(), normal))
        pull = _pull(raster, ridges.result(), normal, spacing)
    if hem:
        inwards = np.where(settled((hem.inward * normal.conj()).real) < 0, -1, 1)
        # Where the spacing is even, the depth says where every wall is, and not just the outermost.
        firmness = (1.2 - np.abs(hem.depth)).clip(0.3 if tones is None else 0, 1)
        pull += hem.share * firmness * np.exp(2j * np.pi * inwards * hem.depth / spacing)
    breadth = settled(1 / raster.blurred(1 / spacing, 0.8))
    return Field(raster, normal, spacing, settled_points(pull), depth, breadth)


def _hem(raster: Raster, request: GridRequest, depth: Reals) -> _Hem | None:
    """Corridors run into a plain frame, but round a clearing. A shape with nothing else in it is all hem."""
    bounds = request.bounds
    if not bounds.shaped:
        if bounds.clearing is None:
            return None
        depth = raster.depth(Polygons(bounds.outer.grown(1).area.difference(bounds.clearing.area)), framed=False)
    depth = raster.blurred(depth, 0.3)
    is_bare = bounds.shaped and request.tones is None and request.flow is None
    share = np.ones(raster.shape) if is_bare else (2 * (_HEM - np.abs(depth))).clip(0, 1)
    return _Hem(depth, raster.slope(depth), share)


def _blurred_votes(raster: Raster, votes: Points, length: float) -> Points:
    blurred = np.empty_like(votes)
    blurred.real = raster.blurred(votes.real, length)
    blurred.imag = raster.blurred(votes.imag, length)
    return blurred


def _pattern_votes(raster: Raster, pattern: str, seed: int) -> Points:
    box = raster.box
    angle = PATTERNS[pattern]((raster.points - box.centre) / min(box.width, box.height), seed)
    return np.asarray(np.exp(2j * angle))


def _edge_votes(raster: Raster, tones: Reals) -> Points:
    """All strong edges have the same say, so that a collar does not outvote a lip."""
    slope = raster.slope(raster.blurred(tones, 0.4))
    squared = _blurred_votes(raster, slope * slope, 0.7)
    energy = np.abs(squared)
    votes = squared * energy / (energy + _EDGE**2) ** 2
    return np.asarray(sum(strength * _blurred_votes(raster, votes, far) for far, strength in _CARRIES))


def _normal(raster: Raster, votes: Points, hem: _Hem | None) -> Points:
    """Where the vote is weak, as on a cheek, the direction is calmed by its surroundings."""
    if hem:
        votes = votes + hem.share * (hem.inward * hem.inward - votes)
    strength = np.abs(votes)
    sharp = _blurred_votes(raster, votes / (strength + 1e-5), 0.6)
    calm = _blurred_votes(raster, sharp, _CALM)
    doubled = settled_points(calm + (sharp - calm) * (strength / _FIRM).clip(0, 1))
    return settled_points(np.exp(0.5j * np.angle(doubled)))


def _fitting_limbs(raster: Raster, depth: Reals) -> Reals:
    """An even spacing, except that a narrow limb holds a whole number of corridors."""
    breadth = 2 * ndimage.maximum_filter(depth, int(_LIMB / raster.pixel) | 1).clip(0.4) + raster.pixel / 2
    spacing = np.where(breadth < _LIMB, breadth / np.floor(breadth + 0.4).clip(1), 1)
    return settled(raster.blurred(spacing, 0.5))


def _density(raster: Raster, tones: Reals, crowding: Crowding) -> Reals:
    """Corridors to a unit of length."""
    near = raster.blurred(tones, 0.45)
    # Lines crowd into a small dark feature only by leaving its surroundings.
    around = raster.blurred(tones, 2.0)
    feature = near - around
    darkness = (around + 1.4 * feature * feature**2 / (feature**2 + _GRAIN**2)).clip(0, 1)
    small_parts = raster.blurred(tones, 0.3) - raster.blurred(tones, 1.2)
    detail = (raster.blurred(small_parts**2, 3) / _FINE_DETAIL**2).clip(0, 1)
    density = crowding.lightest + (crowding.darkest - crowding.lightest) * darkness * (0.7 + 0.3 * darkness)
    density += (_DENSEST - density) * crowding.for_detail * detail * (0.15 + 0.85 * attention(raster, 1.4))
    return np.asarray(density)


def _combed(raster: Raster, values: Reals, normal: Points) -> Reals:
    """Blurred along the corridors alone. Spacing can change across them freely, but along them only by a fork."""
    points = raster.points
    for length in _COMBINGS:
        ahead, behind = (raster.read(values, points + way * length * normal) for way in (1j, -1j))
        values = (ahead + behind + values) / 3
    return values


def _ridges(raster: Raster, tones: Reals) -> Reals:
    """Positive on a dark line."""
    return np.asarray(raster.blurred(tones, 0.22) - raster.blurred(tones, 0.8))


def _pull(raster: Raster, ridges: Reals, normal: Points, spacing: Reals) -> Points:
    """The picture's own phase: a wall lies on a dark line, and just on the dark side of an edge."""
    flanks = -(raster.slope(ridges) * normal.conj()).real * spacing / 4
    phase = ridges + 1j * flanks
    return np.asarray(_PULL * phase * np.abs(phase) / (np.abs(phase) + _FAINT_LINE))
