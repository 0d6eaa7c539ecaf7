"""The order, direction and starting point of strokes, chosen to cut pen-up travel."""

import numpy as np

from mazeart.base.progress import tracked
from truchet.arrays import Indices, offsets_of, owners, ranges
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import restarted

_DISTRICT = 1500
"""Strokes planned together. The search is quadratic, so a large plot goes district by district."""
_MOST_ENTRIES, _GAPS_TRIED = 64, 4
_ROUNDS, _MOST_POLISHED = 5, 15_000
"""Rounds of improvement, and of strokes times rounds. Among very many, lifting takes the time, and travel does not."""


def travel(strokes: Paths) -> float:
    """From the end of each stroke to the start of the next."""
    return float(np.abs(strokes.starts[1:] - strokes.ends[:-1]).sum())


def ordered(strokes: Paths) -> Paths:
    districts = _districts(strokes)
    rounds = min(_ROUNDS, max(1, _MOST_POLISHED // max(len(strokes), 1)))
    here = 0j
    parts = []
    for district in tracked(districts, "Ordering strokes", len(districts)):
        tour = _Tour(strokes[district], here)
        for _ in range(rounds):
            tour.untangle()
            tour.relocate()
        parts.append(tour.strokes())
        here = complex(parts[-1].ends[-1])
    return Paths.concat(parts)


def _districts(strokes: Paths) -> list[Indices]:
    """Equal groups, in the order in which an ox would plough them."""
    if not len(strokes):
        return []
    side = int(np.ceil(np.sqrt(len(strokes) / _DISTRICT)))
    starts = strokes.starts
    districts = []
    for number, strip in enumerate(np.array_split(np.argsort(starts.imag, kind="stable"), side)):
        way = -1 if number % 2 else 1
        districts += np.array_split(strip[np.argsort(starts.real[strip] * way, kind="stable")], side)
    return districts


class _Tour:
    """A stroke has entries: its two ends, or some points round a loop. The tour is a list of entries."""

    def __init__(self, paths: Paths, home: complex) -> None:
        self._paths = paths
        self._home = home
        counts = np.where(paths.closed, np.minimum(paths.counts, _MOST_ENTRIES), 2)
        self._first = offsets_of(counts)
        """Of each stroke's entries. All the arrays below are by entry."""
        self._stroke = owners(counts)
        number = ranges(0, counts)
        on_loop = paths.closed[self._stroke]
        self._segment = np.where(on_loop, number * paths.counts[self._stroke] // counts[self._stroke], 0)
        self._backwards = ~on_loop & (number == 1)
        starts = paths.segments.start[paths.offsets[self._stroke] + self._segment]
        self._point = np.where(self._backwards, paths.ends[self._stroke], starts)
        self._exit = np.arange(len(number)) + np.where(on_loop, 0, 1 - 2 * number)
        """The entry at which the pen lifts: the same one of a loop, or the other end of a line."""
        self._entries = self._nearest_first()

    def _nearest_first(self) -> Indices:
        x, y = self._point.real.copy(), self._point.imag.copy()
        here = self._home
        entries = []
        for _ in range(len(self._paths)):
            entry = int(((x - here.real) ** 2 + (y - here.imag) ** 2).argmin())
            entries.append(entry)
            here = self._point[self._exit[entry]]
            stroke = self._stroke[entry]
            x[self._first[stroke] : self._first[stroke + 1]] = np.inf
        return np.array(entries)

    def untangle(self) -> None:
        """2-opt: draw a run of strokes backwards wherever that shortens the two moves beside it."""
        entries = self._entries
        has_changed = True
        for low in range(len(entries)):
            if has_changed:
                firsts, exits = self._point[entries], self._point[self._exit[entries]]
                gaps = np.abs(firsts[1:] - exits[:-1])
            before = exits[low - 1] if low else self._home
            change = np.abs(exits[low:] - before)
            change[:-1] += np.abs(firsts[low + 1 :] - firsts[low]) - gaps[low:]
            high = low + int(change.argmin())
            has_changed = bool(change[high - low] < abs(firsts[low] - before) - 1e-9)
            if has_changed:
                entries[low : high + 1] = self._exit[entries[low : high + 1]][::-1]

    def relocate(self) -> None:
        """Give each loop its best entry, and move any stroke to a gap where it costs less."""
        for stroke in self._stroke[self._entries].tolist():
            place = int((self._stroke[self._entries] == stroke).argmax())
            entry = self._entries[place]
            rest = np.concatenate([self._entries[:place], self._entries[place + 1 :]])
            # A gap lies before each of the rest, and one more after the last, where the pen need not go on.
            leaving = np.concatenate([[self._home], self._point[self._exit[rest]]])
            arriving = self._point[rest]
            detours = np.abs(leaving - self._point[entry])
            detours[:-1] += np.abs(arriving - self._point[self._exit[entry]]) - np.abs(arriving - leaving[:-1])
            # Every entry is tried, but only in its own gap and in the few that suit its present one.
            gaps = np.append(np.argpartition(detours, min(_GAPS_TRIED - 1, len(rest)))[:_GAPS_TRIED], place)
            gaps.sort()
            own = np.arange(self._first[stroke], self._first[stroke + 1])
            costs = np.abs(leaving[gaps, None] - self._point[own])
            inner = gaps[gaps < len(rest), None]
            onward = np.abs(arriving[inner] - self._point[self._exit[own]])
            costs[: len(inner)] += onward - np.abs(arriving[inner] - leaving[inner])
            gap, best = divmod(int(costs.argmin()), len(own))
            self._entries = np.concatenate([rest[: gaps[gap]], own[best : best + 1], rest[gaps[gap] :]])

    def strokes(self) -> Paths:
        entries = self._entries
        return restarted(self._paths[self._stroke[entries]], self._segment[entries]).flipped(self._backwards[entries])
