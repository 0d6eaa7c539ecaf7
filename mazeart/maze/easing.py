"""Taking the kinks out of a route whose corridors vary in width."""

from collections.abc import Callable

import numpy as np

from truchet.arrays import Points, Reals, as_pairs, as_points
from truchet.geometry.paths import Paths

_OPEN_GROUND = 1e6
"""Stands for the distance to a wall where there is none."""
_SAMPLES = 4
"""Points in a stretch of route as long as its distance from the walls."""


def blurred(points: Points, sigma: float) -> Points:
    """Each point averaged with those round it. Mirroring through the ends keeps them where they are."""
    from scipy import ndimage

    reach = min(int(4 * sigma), len(points) - 1)
    padded = np.pad(as_pairs(points), ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return as_points(ndimage.gaussian_filter1d(padded, sigma, axis=0))[reach : reach + len(points)]


def towards(points: Points, targets: Points, most: Reals, span: int) -> Points:
    """No point moves by more than `most`, and its neighbours within `span` hold back with it."""
    from scipy import ndimage

    shift = targets - points
    share = np.minimum(1, most / np.maximum(np.abs(shift), 1e-9))
    return np.asarray(points + shift * ndimage.uniform_filter1d(ndimage.minimum_filter1d(share, span), span))


def eased(line: Paths, clearance: Callable[[Points], Reals], corridor: float) -> Paths:
    """Smoothed over a distance that follows the room there is, so that it never nears a wall."""
    if not len(line):
        return line
    coarse = line.divided(line.segments.lengths * 2 / corridor)
    ends = clearance(coarse.points()[0]).clip(corridor / 8, 2 * corridor)
    effort = np.append(0, np.cumsum(coarse.segments.lengths * _SAMPLES / np.minimum(ends[1:], ends[:-1])))
    places = np.interp(np.linspace(0, effort[-1], int(effort[-1]) + 2), effort, np.arange(len(effort)))
    segment = np.minimum(places.astype(np.int64), len(effort) - 2)
    points = coarse.segments[segment].at(places - segment)
    # The ends keep their way straight through the openings.
    from_end = np.abs(points[:, None] - points[[0, -1]]).min(axis=1) / corridor
    most = 0.7 * clearance(points).clip(0, _OPEN_GROUND) * (from_end - 1).clip(0, 1)
    return Paths.polyline(towards(points, blurred(points, 1.1 * _SAMPLES), most, 2 * _SAMPLES + 1))
