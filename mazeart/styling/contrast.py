"""Colours that stand out from what they lie on.

A colour that is left as it comes is automatic: it is kept wherever it shows, and gives way where it does not. A recipe
spells out every default, so a colour is known to be automatic by being the default.
"""

from collections.abc import Sequence

import numpy as np

from mazeart.base.blending import oklab
from mazeart.base.colours import BLACK, WHITE, Colour
from mazeart.drawing.model import Fill, Layer, Raster, Seam, Stroke
from mazeart.drawing.mosaic import Underlay
from truchet.arrays import Flags, Points, Reals, as_pairs
from truchet.geometry.box import Box
from truchet.geometry.scan import covers

_ALIKE = 0.17
"""In Oklab. Nearer colours are told apart only on a second look."""
_PLAIN = 0.25
"""A colour that stands in for another must differ so much from the ground, if any can."""
_TOO_MUCH = 0.04
"""The share of a route that may be faint. The eye carries a line over so little."""
_HUE = 0.6
"""What a difference of hue counts for, beside one of lightness. The eye sees fine lines by their lightness."""


def _contrasts(grounds: Sequence[Colour], colour: Colour) -> Reals:
    return np.asarray(np.linalg.norm((oklab(grounds) - oklab([colour])) * [1, _HUE, _HUE], axis=1))


def is_lost(colour: Colour, grounds: Sequence[Colour]) -> bool:
    return bool((_contrasts(grounds, colour) < _ALIKE).mean() > _TOO_MUCH)


def is_plain(colour: Colour, beside: Colour) -> bool:
    return bool(_contrasts([beside], colour)[0] >= _PLAIN)


def standing_out(usual: Colour, grounds: Sequence[Colour], others: Sequence[Colour]) -> Colour:
    return plainest(others, grounds) if is_lost(usual, grounds) else usual


def plainest(choices: Sequence[Colour], grounds: Sequence[Colour]) -> Colour:
    """The first that is plain on all the grounds, or else the one that shows best."""
    least = np.array([_contrasts(grounds, each).min() for each in choices])
    return choices[int(np.minimum(least, _PLAIN).argmax())]


def shades(colour: Colour) -> list[Colour]:
    """Paler and darker, from those that are still known for it to white and black."""
    return [colour.towards(end, share) for share in (0.5, 0.7, 1) for end in (WHITE, BLACK)]


def grounds_at(points: Points, paper: Colour, floor: Sequence[Layer], drawn: Colour) -> list[Colour]:
    """What something of the colour `drawn` would lie on at each point. Only the paper, if nothing could hide it."""
    marks = [mark for layer in floor for mark in layer.marks if not isinstance(mark, Seam | Underlay)]
    paints = [mark.colour.over(paper) for mark in marks if not isinstance(mark, Raster)]
    if len(paints) == len(marks) and _contrasts([paper, *paints], drawn).min() >= _ALIKE:
        return [paper]
    grounds = [paper] * len(points)
    for mark in marks:
        if isinstance(mark, Raster):
            grounds = _pixels(mark, points)
            continue
        for place in np.flatnonzero(_holds(mark, points)).tolist():
            grounds[place] = mark.colour.over(grounds[place])
    return grounds


def _holds(mark: Fill | Stroke, points: Points) -> Flags:
    lines = mark.paths.segments
    reach = lines.lengths.max() + (mark.width if isinstance(mark, Stroke) else 0)
    near = Box.around(lines.start).grown(reach).holds(points)
    if not near.any():  # A ramp has hundreds of marks, most of them far away.
        return near
    if isinstance(mark, Fill):
        return covers(mark.paths, points)
    from scipy.spatial import KDTree

    # A hairline between two fills is no ground, so it is not sampled as finely as it is wide.
    samples = mark.paths.divided(np.minimum(2 * lines.lengths / mark.width, 64)).points()[0]
    tree = KDTree(as_pairs(samples), balanced_tree=False, compact_nodes=False)
    distances, _ = tree.query(as_pairs(points), distance_upper_bound=mark.width / 2)
    return np.asarray(np.isfinite(distances))


def _pixels(raster: Raster, points: Points) -> list[Colour]:
    height, width = raster.pixels.shape[:2]
    within = (points - raster.box.origin) * width / raster.box.width
    rows = within.imag.astype(np.int64).clip(0, height - 1)
    columns = within.real.astype(np.int64).clip(0, width - 1)
    return [Colour(*pixel) for pixel in raster.pixels[rows, columns].tolist()]
