"""From the walls of a drawn maze to its floor, its gaps and its centre lines."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np
from scipy import ndimage

from mazeart.base.errors import InputError
from mazeart.maze.easing import blurred, towards
from mazeart.readers.pictures import surroundings
from mazeart.readers.pictures.measures import EIGHT, box_of, corridor_width, narrow_corridor_width, thickened
from mazeart.readers.pictures.necks import NECK, shut_necks
from mazeart.readers.pictures.skeleton import centre_lines, pixel_links
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.forest import sparse_links
from truchet.geometry.network import Network

_WORKING_PIXELS, _MOST_WORKING_PIXELS, _WORKING_CORRIDOR = 1.5e6, 13e6, 9
"""A picture is reduced towards the first size, while its narrower corridors keep so many pixels."""
_SPECK, _BAY_AREA, _BAY_SHORE, _BAY_SHARE = 0.2, 3, 2, 0.1
"""In cells, corridors and shares of the largest room: floor too small to count, and a mere bay of the page."""
_MOST_GAPS, _ONE_GAP = 100, 1.8
"""Openings under so many corridors apart are one."""
_DOORSTEP = 4
"""Corridors: a point on the page so near to a gap means that gap."""
_ROOM = 1.55
"""So many corridors wide is more than a crossroads, whose diagonal is 1.41."""
_EASING, _LEEWAY = 0.26, 0.6
"""A route is smoothed over this share of a corridor, and moves by at most that of its distance from the walls."""
_SNAP = 0.6
"""Corridors: how far a point on ink may be moved to the floor."""


class FloorPlan:
    """Points are in the picture's pixels. The work is done on a padded copy, reduced if corridors are wide.

    `ends` are where the maze is thought to start and finish. If they are `given`, the floor round them is kept whole.
    """

    def __init__(self, walls: Flags, ends: Sequence[complex], *, given: bool = False, fence: bool = False) -> None:
        self.corridor = corridor_width(walls)
        self._step = _reduction(walls, self.corridor)
        width = min(self.corridor, min(walls.shape) / 3) / self._step
        self._pad = pad = int(2 * surroundings.DISC * width) + 6
        self._walls = np.pad(_pooled(walls, self._step), pad)
        focus = tuple(map(int, np.ravel(self._pixels(np.array(ends[:1]))))) if given else None
        kept, stubs = surroundings.without_surroundings(self._walls, width, cast("tuple[int, int] | None", focus), pad)
        self._ink, self._width = self._walls, width
        if fence and kept.any():
            sides = zip(box_of(kept), kept.shape, strict=True)
            at_edge = any(side.start <= pad or side.stop >= size - pad for side, size in sides)
            page = slice(pad, len(kept) - pad), slice(pad, kept.shape[1] - pad)
            kept = surroundings.fenced(self._walls, page) if at_edge else surroundings.fenced(kept, None)
        self._walls, dots = surroundings.loose_dots(kept, width)
        self.dots = [(complex(self._to_picture(np.array(at))), size * self._step) for at, size in dots]
        self._depth = ndimage.distance_transform_edt(~self._walls).astype(np.float32)
        self._outside, self.convex = surroundings.find_outside(self._walls, self._depth, width)
        self._rooms, gaps, self.breaks = self._find_rooms(width, self._pixels(np.array(ends if given else [], complex)))
        self.is_open = stubs and (fence or self.breaks > 2)
        self.breaks = self.breaks if self.is_open else len(gaps)
        if not self._rooms.any():
            raise InputError("shows no corridors; try --walls dark or --walls light, or another --threshold")
        self.gaps: list[complex] = self._to_picture(np.array(gaps, complex)).tolist()
        self._drop_scenery(ends if len(ends) == 2 else self.gaps, width)
        lanes = centre_lines(self._rooms > 0, self._depth)
        self._nodes, vertices = lanes.vertices, self._to_picture(lanes.vertices)
        widths = 2 * self.clearance(vertices)
        keep, necks = shut_necks(lanes.ends, widths / self._step, float(np.median(widths)) / self._step)
        self.lanes, self.necks = Network(vertices, lanes.ends[keep], lanes.sweep[keep]), vertices[necks]
        self.corridor = float(np.median(widths)) + 1
        if self.breaks != 2:
            self.gaps = [gap for gap in self.gaps if self._gap_width(gap) >= NECK * self.corridor]
        areas = np.bincount(self._rooms.ravel())[1:]
        self.coherence = float(areas.max() / areas.sum())
        """The share of the floor that lies in its largest room."""

    def _gap_width(self, gap: complex) -> float:
        return 2 * float(self.clearance(np.array([gap]))[0]) + self._step

    def _to_picture(self, points: Points) -> Points:
        return (points - self._pad * (1 + 1j)) * self._step

    def _pixels(self, points: Points) -> tuple[Indices, Indices]:
        own, (height, width) = points / self._step + self._pad * (1 + 1j), self._walls.shape
        return np.clip(own.imag, 0, height - 1).astype(int), np.clip(own.real, 0, width - 1).astype(int)

    def clearance(self, points: Points) -> Reals:
        return np.asarray(np.maximum(self._depth[self._pixels(points)] - 0.5, 0) * self._step)

    def room_at(self, points: Points) -> Indices:
        """A number for each connected piece of floor; 0 for none."""
        return np.asarray(self._rooms[self._pixels(points)])

    def _find_rooms(self, width: float, given: tuple[Indices, Indices]) -> tuple[Indices, list[complex], int]:
        """The floor by connected piece, less specks and bays; its gaps; and theirs, counted."""
        rooms, count = ndimage.label(~self._walls & ~self._outside)
        area = np.bincount(rooms.ravel(), minlength=count + 1) * (np.arange(count + 1) > 0)
        mouth = (rooms > 0) & ndimage.binary_dilation(self._outside)
        shore, spared = np.bincount(rooms[mouth], minlength=count + 1), np.isin(np.arange(count + 1), rooms[given])
        bay = (shore > 0) & (area < _BAY_SHARE * area.max())
        bay &= (shore > _BAY_SHORE * width) | (area < _BAY_AREA * width**2)
        rooms[(bay | ((area < max(_SPECK * width**2, 1)) & ~spared))[rooms]] = 0
        gaps = self._gaps_in(mouth & (rooms > 0), width)
        if [rooms[int(gap.imag), int(gap.real)] for gap in gaps].count(area.argmax()) >= 2:
            # The largest room has its way in and out, so others that lie wide open are bays, however deep.
            rooms[((shore > (_BAY_SHORE + 0.5) * width) & (area < area.max()) & ~spared)[rooms]] = 0
        return rooms, [gap for gap in gaps if rooms[int(gap.imag), int(gap.real)]], len(gaps)

    def _gaps_in(self, mouth: Flags, width: float) -> list[complex]:
        """The widest place in each, the widest first."""
        groups, _ = ndimage.label(thickened(mouth, width), EIGHT)
        (y, x), depth = np.nonzero(mouth), self._depth[mouth]
        order = np.argsort(-depth, kind="stable")
        widest = order[np.sort(np.unique(groups[mouth][order], return_index=True)[1])[:_MOST_GAPS]]
        gaps = [complex(x[at] + 0.5, y[at] + 0.5) for at in widest if depth[at] > NECK * width / 4]
        # An arrow that stands in a gap leaves a way on either side.
        return [
            gap for n, gap in enumerate(gaps) if len(gaps) < 3 or all(abs(gap - g) > _ONE_GAP * width for g in gaps[:n])
        ]

    def _drop_scenery(self, ends: Sequence[complex], width: float) -> None:
        rooms = set(self.room_at(np.array(ends, complex)).tolist()) - {0}
        if len(ends) <= 2 and len(rooms) == 1:
            self._rooms[
                surroundings.scenery(self._rooms, rooms.pop(), self._walls, self._depth, width)[self._rooms]
            ] = 0
            self.gaps = [gap for gap in self.gaps if self.room_at(np.array([gap]))[0]]

    def central_room(self) -> complex | None:
        """The middle of a room at the middle of the maze, if it has one there."""
        y, x = np.nonzero(self._rooms)
        away, clearance = (
            np.abs(self._nodes - complex(x.mean(), y.mean())) * self._step,
            self.clearance(self.lanes.vertices),
        )
        best = (away - 2 * clearance).argmin()
        is_room = self.convex and 2 * clearance[best] + 1 > _ROOM * self.corridor and away[best] < 2 * clearance[best]
        return complex(self.lanes.vertices[best]) if is_room else None

    def pointers(self) -> Points:
        """Figures beside the maze, which may show an opening that was inked shut."""
        return self._to_picture(np.array(surroundings.pointers(self._ink, self._rooms > 0, self._width), complex))

    def gap_beside(self, point: complex, size: float = 0) -> complex | None:
        """For a point, or a mark so large, on the page round the maze."""
        gap = min(self.gaps, key=lambda gap: abs(gap - point), default=None)
        return gap if gap is not None and abs(gap - point) < _DOORSTEP * self.corridor + size else None

    def is_outside(self, point: complex) -> bool:
        """On the page, or in a bay that is open to it."""
        return bool(self._page[self._pixels(np.array([point]))][0])

    @cached_property
    def _page(self) -> Flags:
        pieces, _ = ndimage.label(~self._walls & (self._rooms == 0))
        return np.asarray(pieces == pieces[0, 0])

    def approach(self, point: complex) -> tuple[int, Points]:
        """The nearest vertex of the lanes on foot, and the way from the point to it."""
        from scipy.sparse.csgraph import dijkstra

        (y,), (x,) = self._pixels(np.array([point]))
        if not self._rooms[y, x]:
            y, x = self._floor_for(point, y, x)
        mine = np.flatnonzero(self._node_rooms == self._rooms[y, x])
        reach = int(np.abs(self._nodes[mine] - complex(x, y)).min()) + 4
        while True:
            corner = complex(max(x - reach, 0), max(y - reach, 0))
            window = np.s_[int(corner.imag) : y + reach + 1, int(corner.real) : x + reach + 1]
            floor = self._rooms[window] == self._rooms[y, x]
            centres, links = pixel_links(floor)
            centres, cost = centres + corner, 1 / self._depth[window][floor][links].min(axis=1).astype(float)
            start = int(np.abs(centres - complex(x + 0.5, y + 0.5)).argmin())
            far, before = dijkstra(sparse_links(len(centres), links, cost), False, start, return_predecessors=True)
            far[~np.isin(centres, self._nodes[mine])] = np.inf
            if np.isfinite(far.min()):
                break
            reach *= 2
        way = [int(far.argmin())]
        while way[-1] != start:
            way.append(before[way[-1]])
        return int((self._nodes == centres[way[0]]).argmax()), self._to_picture(centres[way[::-1]])

    @cached_property
    def _node_rooms(self) -> Indices:
        return self.room_at(self.lanes.vertices)

    def _floor_for(self, point: complex, y: int, x: int) -> tuple[int, int]:
        """Where a point that is not on the floor means. It is never moved across a wall."""
        if self._walls[y, x]:
            y, x = self._off_the_ink(y, x)
        if self._rooms[y, x]:
            return y, x
        if not self._page[y, x]:
            raise InputError("is inside a wall, or a space that is walled off; move it into a corridor")
        if (gap := self.gap_beside(point)) is None:
            raise InputError("is outside the maze; move it into a corridor, or into a gap of the outer wall")
        (y,), (x,) = self._pixels(np.array([gap]))
        return y, x

    def _off_the_ink(self, y: int, x: int) -> tuple[int, int]:
        """The nearest floor, if it is plain which side is meant, as on the edge of a wall or on a mark against it."""
        reach = min(int(_SNAP * self.corridor / self._step) + 2, self._pad)
        sides, count = ndimage.label(~self._walls[y - reach : y + reach + 1, x - reach : x + reach + 1])
        away = np.hypot(*(np.indices(sides.shape) - reach))
        nearest = np.sort(np.append(ndimage.minimum(away, sides, np.arange(1, count + 1)), [np.inf, np.inf]))
        if not nearest[0] + 1 < nearest[1] * 0.75:
            raise InputError("is on a wall; move it into a corridor")
        down, across = np.argwhere((sides > 0) & (away == nearest[0]))[0] - reach
        return y + down, x + across

    def smoothed(self, points: Points) -> Points:
        """A run of pixels as a curve, each point moved by less than its distance from the walls."""
        room = self.clearance(points)
        sigma = max(_EASING * self.corridor / self._step, 1)
        most = _LEEWAY * np.maximum(room - self._step / 2, 0)
        moved = towards(points, blurred(points, sigma), most, int(sigma) | 1)
        keep = np.diff(np.floor(np.cumsum(3 * self._step / room)), prepend=-1) > 0
        keep[-1] = True
        return np.asarray(moved[keep])


def _reduction(walls: Flags, corridor: float) -> int:
    """By how much the picture can be reduced without closing the only way into any part of the floor."""
    step = max(
        1, int(min(narrow_corridor_width(walls) / _WORKING_CORRIDOR, np.ceil(np.sqrt(walls.size / _WORKING_PIXELS))))
    )
    whole = ndimage.label(~walls)[0] if step > 1 else None
    while whole is not None and step > 1 and walls.size / (step - 1) ** 2 < _MOST_WORKING_PIXELS:
        rooms, count = ndimage.label(~_pooled(walls, step))
        part_of = np.zeros(count + 1, np.int32)
        part_of[rooms] = whole[::step, ::step]
        large = part_of[1:][np.bincount(rooms.ravel())[1:] > (corridor / step) ** 2]
        if len(np.unique(large)) == len(large):
            break
        step -= 1
    return step


def _pooled(walls: Flags, step: int) -> Flags:
    """Reduced so that any wall in a block makes it wall: nothing can open."""
    if step == 1:
        return walls
    padded = np.pad(walls, [(0, -side % step) for side in walls.shape])
    rows = np.logical_or.reduce([padded[start::step] for start in range(step)])
    return np.asarray(np.logical_or.reduce([rows[:, start::step] for start in range(step)]))
