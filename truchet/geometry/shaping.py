"""New paths from old: straightened, rounded, offset, thickened or cut."""

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, next_in_run, offsets_of, owners, ranges
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments, wrapped

_SMOOTH = 0.01
"""Of a line's width: how far apart its edges may be on the two sides of a joint that needs no rounding."""
_GENTLE = 0.2
"""In radians. Half way across such a turn, a line is thinner by half a percent."""
_LONGEST_RUN = 64
"""Segments in one outline of a tapering line, which keeps each small enough for any file."""
_NO_TURN, _HAIRPIN = 1e-4, 3.1
"""In radians. Only the corners between these have an arc that can be drawn."""
_LONGEST_MITRE = 4
"""In distances of the offset."""


def joints(paths: Paths) -> tuple[Indices, Reals]:
    """For each segment the one that follows, and the turn onto it, which is 0 at an open end."""
    following = next_in_run(paths.offsets)
    turn = wrapped(paths.segments.heading(0)[following] - paths.segments.heading(1))
    turn[paths.offsets[1:][~paths.closed] - 1] = 0
    return following, turn


def straightened(paths: Paths) -> Paths:
    """With each run of lines in one direction as a single line."""
    if not len(paths):
        return paths
    parts = paths.segments
    chord = parts.end - parts.start
    bend = chord[1:] * chord[:-1].conj()
    line = ~parts.curved
    begins = np.append(True, ~(line[1:] & line[:-1] & (np.abs(bend.imag) < 1e-9 * bend.real)))
    begins[paths.offsets[:-1]] = True
    return with_runs_merged(paths, begins, parts.sweep)


def with_runs_merged(paths: Paths, begins: Flags, sweep: Reals) -> Paths:
    """One segment from each that `begins` up to the next, with the sweep given for the first."""
    parts = paths.segments
    first = np.flatnonzero(begins)
    last = np.append(first[1:], len(parts)) - 1
    merged = Segments(parts.start[first], parts.end[last], sweep[first])
    return Paths(merged, np.searchsorted(first, paths.offsets), paths.closed)


def rounded(paths: Paths, reach: Reals | float = np.inf) -> Paths:
    """With corners replaced by tangent arcs.

    The arcs begin at most `reach` from the corner, which may be given for each segment's end, and
    use at most half of any segment.
    """
    parts = paths.segments
    following, turn = joints(paths)
    lengths = np.maximum(parts.lengths, 1e-300)
    cut = np.minimum(np.minimum(lengths, lengths[following]) / 2, reach)
    cut[(np.abs(turn) < _NO_TURN) | (np.abs(turn) > _HAIRPIN)] = 0
    begin = np.empty(len(parts))
    begin[following] = cut / lengths[following]
    finish = 1 - cut / lengths
    kept = parts.part(begin, finish)
    corner = np.flatnonzero(cut > 0)
    after = following[corner]
    bends, second = biarcs(
        kept.end[corner], parts.heading(finish)[corner], kept.start[after], parts.heading(begin)[after]
    )
    remains = np.flatnonzero(finish - begin > 1e-9)
    source = np.concatenate([remains, corner, corner[second]])
    order = np.argsort(source, kind="stable")
    joined = Segments.concat([kept[remains], bends])[order]
    return Paths(joined, np.searchsorted(source[order], paths.offsets), paths.closed)


def biarcs(start: Points, leaving: Reals, end: Points, arriving: Reals) -> tuple[Segments, Flags]:
    """Arcs between headed points: a first for each pair, then a second where one will not do."""
    chord = end - start
    before, after = wrapped(np.angle(chord) - leaving), wrapped(arriving - np.angle(chord))
    second = np.abs(before - after) > 1e-6
    middle = np.where(second, start + chord / 2 * (1 - 1j * np.tan((before + after) / 4)), end)
    firsts = Segments(start, middle, 2 * wrapped(np.angle(middle - start) - leaving))
    seconds = Segments(middle, end, 2 * wrapped(arriving - np.angle(end - middle)))
    return Segments.concat([firsts, seconds[second]]), second


def offset(paths: Paths, distance: float | Reals) -> Paths:
    """Parallel paths `distance` to the right, with mitred corners.

    Several distances are those at each segment's start and end, as two columns.
    """
    parts = paths.segments
    following, turn = joints(paths)
    turn_before = np.empty(len(parts))
    turn_before[following] = turn
    apart = np.broadcast_to(distance, (len(parts), 2))

    def mitre(heading: Reals, turning: Reals) -> Points:
        return np.asarray(
            1j * np.exp(1j * (heading + turning / 2)) / np.maximum(np.cos(turning / 2), 1 / _LONGEST_MITRE)
        )

    start = parts.start + apart[:, 0] * mitre(parts.heading(0), -turn_before)
    end = parts.end + apart[:, 1] * mitre(parts.heading(1), turn)
    return Paths(Segments(start, end, parts.sweep), paths.offsets, paths.closed)


def _gentle_joints(parts: Segments, widths: Reals, steps: Reals) -> Flags:
    """Those at which an edge can take one corner, half way between its places on the two sides, so many `steps` apart.

    Round ends there would look the same, and take several times as long to fill.
    """
    before, after = widths[:-1, 1], widths[1:, 0]
    chords = np.abs(parts.end - parts.start)
    # On the inside of the bend, a shorter segment's edge would run backwards.
    has_room = 2 * steps < np.minimum(chords[:-1], chords[1:])
    # Where a line swells fast, it is those ends that make its shoulder round.
    is_even = np.abs(widths[:, 1] - widths[:, 0]) < 2 * _GENTLE * chords
    is_slight = (steps < _GENTLE * after / 2) & (np.abs(after - before) < _SMOOTH * after)
    return np.asarray(is_slight & has_room & is_even[:-1] & is_even[1:])


def thickened(paths: Paths, widths: Reals, *, butt: bool = False) -> Paths:
    """Outlines that together cover lines whose width is given at each segment's start and end.

    There is one for each smooth run of segments. Their ends are round, but for the very ends of `butt` lines.
    """
    parts = paths.segments
    if not len(parts):
        return paths
    start = 0.5j * widths[:, 0] * np.exp(1j * parts.heading(0))
    end = 0.5j * widths[:, 1] * np.exp(1j * parts.heading(1))
    # Where a line is wider than its bend, its inner side runs backwards, and would cut a hole in its neighbours.
    overturned = parts.curved & (widths.max(axis=1) > 2 * parts.radii)
    is_smooth = np.abs(start[1:] - end[:-1]) < _SMOOTH * np.abs(start[1:])
    is_gentle = ~is_smooth & _gentle_joints(parts, widths, np.abs(start[1:] - end[:-1]))
    begins = np.append(True, ~(is_smooth | is_gentle) | overturned[1:] | overturned[:-1])
    begins[paths.offsets[:-1]] = True
    bends = np.flatnonzero(is_gentle & ~begins[1:])
    start[bends + 1] = end[bends] = (start[bends + 1] + end[bends]) / 2
    begins[::_LONGEST_RUN] = True
    first = np.flatnonzero(begins)
    last = np.append(first[1:], len(parts)) - 1
    # Each outline goes up the left side, over the far cap, down the right side and over the near cap.
    run = np.cumsum(begins) - 1
    offsets = 2 * (np.append(first, len(parts)) + np.arange(len(first) + 1))
    step = np.arange(len(parts)) - first[run]
    left = offsets[run] + step
    right = offsets[run + 1] - 2 - step
    far_cap, near_cap = left[last] + 1, offsets[1:] - 1
    corners = np.empty(offsets[-1], complex)
    sweeps = np.full(offsets[-1], np.pi)
    corners[left], sweeps[left] = parts.start - start, parts.sweep
    corners[right], sweeps[right] = parts.end + end, -parts.sweep
    corners[far_cap] = (parts.end - end)[last]
    corners[near_cap] = (parts.start + start)[first]
    if butt:
        sweeps[near_cap[run[paths.offsets[:-1][~paths.closed]]]] = 0
        sweeps[far_cap[run[paths.offsets[1:][~paths.closed] - 1]]] = 0
    return Paths(Segments(corners, corners[next_in_run(offsets)], sweeps), offsets, np.ones(len(first), bool))


def stretches(paths: Paths, which: Indices, begin: Reals, finish: Reals) -> Paths:
    """The parts of the paths `which` between two distances along them. Empty parts are left out."""
    real = finish - begin > 1e-9
    which, begin, finish = which[real], begin[real], finish[real]
    lengths = np.maximum(paths.segments.lengths, 1e-300)
    measure = np.append(0, np.cumsum(lengths))
    low = paths.offsets[which]
    high = paths.offsets[which + 1] - 1
    begin, finish = begin + measure[low], finish + measure[low]
    first = np.clip(np.searchsorted(measure, begin + 1e-9) - 1, low, high)
    counts = np.clip(np.searchsorted(measure, finish - 1e-9) - 1, first, high) - first + 1
    index = ranges(first, counts)
    owner = owners(counts)
    t0, t1 = (np.clip((place[owner] - measure[index]) / lengths[index], 0, 1) for place in (begin, finish))
    return Paths(paths.segments[index].part(t0, t1), offsets_of(counts), np.zeros(len(which), bool))


def restarted(paths: Paths, first: Indices) -> Paths:
    """With each closed path beginning at its segment number `first`."""
    owner = paths.owner
    index = (ranges(np.where(paths.closed, first, 0), paths.counts) % paths.counts[owner]) + paths.offsets[owner]
    return Paths(paths.segments[index], paths.offsets, paths.closed)


def with_gaps(paths: Paths, which: Indices, middle: Reals, width: Reals) -> Paths:
    """With a gap cut in each of the paths `which`, centred a distance `middle` along it."""
    if not len(which):
        return paths
    order = np.lexsort((middle, which))
    which, low, high = which[order], (middle - width / 2)[order], (middle + width / 2)[order]
    cut, place, counts = np.unique(which, return_inverse=True, return_counts=True)
    gapped = paths[cut]
    length, closed = gapped.lengths[place], gapped.closed[place]
    # Going round a loop three times lets a piece run across the loop's own start.
    laps = np.where(gapped.closed, 3, 1)
    unrolled = gapped[owners(laps)]
    unrolled = Paths(unrolled.segments, unrolled.offsets[offsets_of(laps)], gapped.closed)
    bounds = offsets_of(counts)
    following = next_in_run(bounds)
    last = following <= np.arange(len(which))
    until = np.where(last, np.where(closed, low[following] + length, length), low[following])
    lead = bounds[:-1][~gapped.closed]
    untouched = np.ones(len(paths), bool)
    untouched[cut] = False
    return Paths.concat(
        [
            paths[untouched],
            stretches(unrolled, place[lead], np.zeros(len(lead)), low[lead]),
            stretches(unrolled, place, high, until),
        ]
    )
