"""Taking the kinks out of a route whose corridors vary in width."""

from collections.abc import Callable

import numpy as np

from truchet.arrays import Points, Reals, as_pairs, as_points
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import stretches

_OPEN_GROUND = 1e6
"""Stands for the distance to a wall where there is none."""
_SAMPLES = 4
"""Points in a stretch of route as long as its distance from the walls."""
_SWEEPS = np.array([1.5, 2, 2.5, 3, 3.75, 4.5, 6])
"""The stretches before an opening that may become one curve, in halves of its width."""
_HANDLE = 0.4
"""Of the way between a curve's ends, how far it holds to the heading at each."""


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


def spaced_by_room(line: Paths, room_at: Callable[[Points], Reals], least: float, most: float, step: float) -> Points:
    """Points along it, closer where walls are nearer. The room is read every `step`, and taken within two limits."""
    coarse = line.divided(line.segments.lengths / step)
    ends = room_at(coarse.points()[0]).clip(least, most)
    effort = np.append(0, np.cumsum(coarse.segments.lengths * _SAMPLES / np.minimum(ends[1:], ends[:-1])))
    places = np.interp(np.linspace(0, effort[-1], int(effort[-1]) + 2), effort, np.arange(len(effort)))
    segment = np.minimum(places.astype(np.int64), len(effort) - 2)
    return coarse.segments[segment].at(places - segment)


def eased(line: Paths, clearance: Callable[[Points], Reals], corridor: float) -> Paths:
    """Smoothed over a distance that follows the room there is, so that it never nears a wall."""
    if not len(line):
        return line
    points = spaced_by_room(line, clearance, corridor / 8, 2 * corridor, corridor / 2)
    # The ends keep their way straight through the openings.
    from_end = np.abs(points[:, None] - points[[0, -1]]).min(axis=1) / corridor
    most = 0.7 * clearance(points).clip(0, _OPEN_GROUND) * (from_end - 1).clip(0, 1)
    return Paths.polyline(towards(points, blurred(points, 1.1 * _SAMPLES), most, 2 * _SAMPLES + 1))


def squared_up(line: Paths, outward: complex, sill: float, room_at: Callable[[Points], Reals], needed: float) -> Paths:
    """A route whose last stretch sweeps to its opening in one curve, and goes squarely through it for `sill`.

    Lanes meet an opening from wherever they happen to pass, which leaves a hook. Of the curves that could replace it,
    the one that bends least is taken, if it keeps the room that is `needed`.
    """
    if not outward:
        return line
    door = complex(line.ends[0])
    length = float(line.lengths[0])
    breadth = max(float(room_at(np.array([door]))[0]), sill, needed)
    inner = door - outward * sill
    first = np.zeros(1, np.int64)
    best, least_bend = line, np.inf
    for reach in _SWEEPS * breadth:
        if reach > length / 2:
            continue
        cut = np.array([length - reach])
        kept = stretches(line, first, np.zeros(1), cut).segments
        start, heading = complex(kept.end[-1]), complex(np.exp(1j * kept.heading(1)[-1]))
        handle = _HANDLE * abs(inner - start)
        sweep = _bezier(start, start + heading * handle, inner - outward * handle, inner)
        replaced = stretches(line, first, cut, np.array([length]))
        had = room_at(replaced.divided(replaced.segments.lengths / needed).points()[0]).min()
        steps = np.diff(sweep)
        bend = float((np.abs(np.angle(steps[1:] * steps[:-1].conj())) / np.abs(steps[1:]).clip(1e-9)).max())
        if bend < least_bend and room_at(sweep).min() >= min(had, needed):
            least_bend = bend
            best = Paths.single(Segments.concat([kept, Paths.polyline(np.append(sweep, door)).segments]))
    return best


def _bezier(*controls: complex) -> Points:
    t = np.linspace(0, 1, 65)[:, None]
    return np.asarray((np.array([1, 3, 3, 1]) * t ** np.arange(4) * (1 - t) ** np.arange(3, -1, -1)) @ controls)
