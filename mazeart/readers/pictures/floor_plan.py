"""The rooms and gaps of a maze, given its ink and the area that it fills.

A room is a connected piece of floor. Its mouth is where it meets the page, and each stretch of mouth is a gap in the
outer wall. A plan is cheap, so that many can be weighed. Pixels are those of the ink's grid, as row and column.
"""

import math
from functools import cached_property

import numpy as np
from scipy import ndimage

from mazeart.readers.images import EIGHT
from mazeart.readers.pictures.ink import Ink, Pixel
from mazeart.readers.pictures.measures import edge_of, hull, thickened
from mazeart.readers.pictures.necks import NECK
from mazeart.readers.pictures.outlines import strays
from truchet.arrays import Flags, Indices, Reals, box_of

_SLIVER = 0.15
"""Corridors by which the page reaches into the area, along a wall that is not quite straight."""
_SPECK = 0.2
"""Cells: floor too small to count."""
_BAY_DEPTH, _BAY_SHARE = 2.5, 0.3
"""A bay of the page is at most so many times as deep as its mouth is wide, and has this share of the largest room."""
_LINED, _CLOSED = (0.7, 0.88), (0.87, 0.95)
"""Shares of a hull, and of an outline with bays, from no outer wall to a sure one."""
_MOST_GAPS, _AS_WIDE = 100, 0.6
"""A third gap has this share of the width of the second, at least."""
_ONE_GAP = 1.8
"""Corridors. An arrow that stands in a gap leaves a way on either side, and ways so near each other are one."""
_DOORSTEP = 4
"""Corridors: a mark on the page so near to a gap means that gap."""
_ROOM = 1.55
"""So many corridors wide is more than a crossroads, whose diagonal is 1.41."""


def _numbered(floor: Flags) -> tuple[Indices, int]:
    """Its pieces, in as few bytes as will do, and how many they are."""
    pieces, count = ndimage.label(floor)
    return pieces.astype(np.min_scalar_type(count)), count


class FloorPlan:
    """With a `fence`, the edge of the area is a wall, though none is drawn. `walls` stand in for the ink's own."""

    def __init__(self, ink: Ink, area: Flags, *, fence: bool = False, walls: Flags | None = None) -> None:
        self.ink = ink
        self.area = area
        self.is_fenced = fence
        self.walls = self._own_walls() if walls is None else walls
        page = self._page()
        self.rooms, self._count = _numbered(~self.walls & ~page)
        """A number for each room; 0 on walls and on the page."""
        mouths = edge_of(~page) & ~self.walls
        self.areas = self._by_room(self.rooms > 0)
        self.mouth_widths = self._by_room(mouths)
        if not ink.source.per_pixel:
            self._give_up_bays()
        self.is_speck = self.areas < max(_SPECK * ink.corridor**2, 1)
        mouths[mouths] = ~self.is_speck[self.rooms[mouths]]
        self.gaps = self._gaps_in(mouths)
        self.wall_lengths = self.areas if ink.source.per_pixel else self._by_room(*ink.faces)
        """Of the walls round each room. With one pixel to a cell, all of the floor lies along them."""
        self.closed = 1 - np.count_nonzero(mouths) / np.count_nonzero(edge_of(area))
        """The share of the outline that is no gap."""

    @cached_property
    def walled(self) -> float:
        """How sure its outer wall is, from 0 to 1: ink all but shuts its outline, or lines its hull."""
        if self.is_fenced:
            return 0
        if self.closed >= _CLOSED[1]:
            return 1
        rim = edge_of(hull(self.area))
        lined = thickened(self.walls, max(NECK * self.ink.corridor, min(self.ink.corridor, 5)))[rim].mean()
        return float(max(np.interp(lined, _LINED, (0, 1)), np.interp(self.closed, _CLOSED, (0, 1))))

    def _by_room(self, mask: Flags, weights: Reals | None = None) -> Reals:
        """How many of its pixels lie in each room, or how much they weigh."""
        counts = np.bincount(self.rooms.compress(mask.ravel()), weights, self._count + 1)
        counts[0] = 0
        return np.asarray(counts, float)

    def _own_walls(self) -> Flags:
        if self.is_fenced:
            return (self.ink.walls & self.area) | (thickened(self.area, 5) & ~self.area)
        if self.ink.source.per_pixel:
            return self.ink.walls
        return self.ink.walls & thickened(self.area, 3) & ~strays(self.ink, self.area)

    def _page(self) -> Flags:
        page = ~self.area & ~self.walls
        if reach := int(_SLIVER * self.ink.corridor):
            return np.asarray(ndimage.binary_dilation(page, iterations=reach, mask=~self.walls))
        return page

    def _give_up_bays(self) -> None:
        """Small rooms that lie wide open are only dents in the outer wall."""
        widths = self.mouth_widths
        is_shallow = self.areas < _BAY_DEPTH * np.maximum(widths, self.ink.corridor) ** 2
        is_bay = (widths > 0) & is_shallow & (self.areas < _BAY_SHARE * self.areas.max())
        self.rooms[is_bay[self.rooms]] = 0
        self.areas[is_bay] = 0

    def _gaps_in(self, mouths: Flags) -> list[Pixel]:
        """The place in each that is farthest from the walls. A narrow one is a crack, unless it makes a pair."""
        corridor = self.ink.corridor
        places = np.column_stack(np.divmod(np.flatnonzero(mouths), mouths.shape[1]))
        numbers = ndimage.label(thickened(mouths, corridor / 2), EIGHT)[0][mouths]
        if self.ink.source.per_pixel:  # There are no cracks, so each has its middle cell.
            cells = (places[numbers == number] for number in np.unique(numbers)[:_MOST_GAPS])
            return [tuple(gap[len(gap) // 2].tolist()) for gap in cells]
        clearance = ndimage.distance_transform_cdt(~self.walls, "taxicab")[mouths]
        order = np.argsort(-clearance, kind="stable")
        _, firsts = np.unique(numbers[order], return_index=True)
        widest = order[np.sort(firsts)][:_MOST_GAPS]
        least = NECK * corridor / 2
        if np.count_nonzero(clearance[widest] > least / 2) == 2:
            least /= 2
        if len(widest) > 2:
            least = max(least, _AS_WIDE * clearance[widest[1]])
        gaps = places[widest[clearance[widest] > least]].tolist()
        apart: list[Pixel] = []
        for y, x in gaps:
            if len(gaps) < 3 or all(math.dist((y, x), gap) > _ONE_GAP * corridor for gap in apart):
                apart.append((y, x))
        return apart

    @cached_property
    def page(self) -> Flags:
        """The floor round the maze, with its bays."""
        return np.asarray(~self.walls & (self.rooms == 0))

    def way_in(self, pixel: Pixel) -> Pixel | None:
        """The pixel itself, in a room. From the page, the nearest gap."""
        if self.rooms[pixel]:
            return pixel
        if self.walls[pixel]:
            return None
        return min(self.gaps, key=lambda gap: (not self.is_beside(pixel, gap), math.dist(gap, pixel)), default=None)

    def is_beside(self, pixel: Pixel, gap: Pixel, size: float = 0) -> bool:
        """Whether a point, or a mark so large, lies on the doorstep, with no ink between."""
        distance = math.dist(gap, pixel)
        rows, columns = np.linspace(pixel, gap, int(2 * distance) + 1).round().astype(int).T
        is_hidden = (self.ink.walls[rows, columns] & ~self.ink.figures[rows, columns]).any()
        return distance < _DOORSTEP * self.ink.corridor + size and not is_hidden

    def central_room(self) -> Pixel | None:
        """The middle of a chamber at the middle of the maze, if it has one there."""
        box = box_of(self.area)
        middle = np.array([(side.start + side.stop) // 2 for side in box])
        reach = min(self.area[box].shape) // 4 + 1
        corner = middle - reach
        window = tuple(slice(start, start + 2 * reach + 1) for start in corner)
        depth = ndimage.distance_transform_edt(self.rooms[window] > 0)
        away = np.hypot(*(np.indices(depth.shape) - reach))
        best = np.unravel_index((away - 2 * depth).argmin(), depth.shape)
        is_wide = 2 * depth[best] - 1.5 > _ROOM * self.ink.corridor
        y, x = (corner + best).tolist()
        return (y, x) if is_wide and away[best] < depth[best] else None
