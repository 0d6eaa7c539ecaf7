"""One answer to what is wall, on the grid where the work is done: padded, and reduced if the corridors are wide."""

from functools import cached_property

import numpy as np
from scipy import ndimage

from mazeart.readers.images import EIGHT
from mazeart.readers.pictures import measures
from mazeart.readers.pictures.marks import Mark
from mazeart.readers.pictures.measures import fills_margin, sizes_of, thickened
from mazeart.readers.pictures.necks import NECK
from mazeart.readers.pictures.walls import Walls
from truchet.arrays import Flags, Indices, Points, Reals

PAD = 4
"""Pixels of page round the picture: room for a fence."""
_WORKING_PIXELS, _WORKING_CORRIDOR = 0.6e6, 9
"""A picture is reduced towards the first size, while its narrower corridors keep so many pixels."""
_SMALLEST_FIGURE, _LARGEST_DOT, _LARGEST_FIGURE, _LARGEST_ARROW = 0.2, 1.05, 2.5, 4
"""In corridors: dots and rings lie loose within one, and arrows beside the maze."""
_MOST_FIGURES = 40
"""More are a pattern."""
_STOUTNESS, _ASPECT, _FIGURE_FILL, _DOT_FILL = 1.5, 2.2, 0.36, 0.62
"""Figures are so many walls thick, not much longer than wide, and fill so much of their box: a dot the more."""
_FEWEST_PIXELS = 4
"""Across anything that has a shape."""
BAY = 3
"""Corridors: the width of a disc that fits in no corridor, and so only in a bay or on the page."""
_OPEN_GROUND = 0.4
"""What a wall counts for where it faces so much room."""
_SNAP = 0.6
"""Corridors: how far a point on ink may be moved to the floor."""
_PLAINLY_NEARER = 0.75
"""Of the way to the floor on the other side."""

Pixel = tuple[int, int]


class Ink:
    """`drawn` is one of the masks of `source`, each pixel of which is `shrunk` of the picture's."""

    def __init__(self, source: Walls, drawn: Flags, shrunk: int, marks: list[Mark]) -> None:
        self.source, self.drawn, self._shrunk = source, drawn, shrunk
        corridor = 1 if source.per_pixel else measures.corridor_width(drawn)
        self._pool = 1 if source.per_pixel else _reduction(drawn, corridor)
        self.step = shrunk * self._pool
        """Pixels of the picture to each of the grid."""
        self.corridor = min(corridor, min(drawn.shape) / 3) / self._pool
        self.walls = self.on_grid(drawn)
        self.figures = np.zeros(self.walls.shape, bool)
        """Loose ink that is more like an arrow or a letter than a wall."""
        self.marks = marks if source.per_pixel else marks + self._lift_figures()

    def on_grid(self, mask: Flags) -> Flags:
        return np.pad(_pooled(mask, self._pool), PAD)

    def to_picture(self, points: Points) -> Points:
        return (points - PAD * (1 + 1j)) * self.step

    def point_at(self, pixel: Pixel) -> complex:
        return complex(pixel[1] - PAD + 0.5, pixel[0] - PAD + 0.5) * self.step

    def pixels(self, points: Points) -> tuple[Indices, Indices]:
        own = points / self.step + PAD * (1 + 1j)
        height, width = self.walls.shape
        return np.clip(own.imag, 0, height - 1).astype(int), np.clip(own.real, 0, width - 1).astype(int)

    def pixel(self, point: complex) -> Pixel:
        return int(point.imag / self.step) + PAD, int(point.real / self.step) + PAD

    @cached_property
    def pieces(self) -> Indices:
        return np.asarray(ndimage.label(self.walls, EIGHT)[0])

    @cached_property
    def floods(self) -> bool:
        """Whether it fills a broad margin all round, which is likelier to be the page, in the wrong tone."""
        return fills_margin(self.drawn, int(self.corridor * self._pool))

    @cached_property
    def faces(self) -> tuple[Flags, Reals]:
        """The pixels of floor along the walls, and how much each counts as a maze's.

        Cracks and specks count for nothing, and open ground or dim floor for little: they are likelier page or table.
        """
        is_long = sizes_of(self.pieces).max(axis=1) > self.corridor
        faces = self._room_for(NECK) & thickened(is_long[self.pieces], 3)
        return faces, self.brightness[faces] ** 2 * np.where(self._room_for(BAY)[faces], _OPEN_GROUND, 1)

    def _room_for(self, corridors: float) -> Flags:
        """The floor on which a square of that side can lie."""
        return thickened(~thickened(self.walls, corridors * self.corridor), corridors * self.corridor)

    @cached_property
    def brightness(self) -> Reals:
        """Of the floor, from 0 for the picture's darkest to 1 for its brightest."""
        grey = self.source.grey[:: self._pool, :: self._pool]
        darkest, brightest = np.percentile(grey[::2, ::2], [0.5, 99])
        levels = ((np.arange(256) - darkest) / max(brightest - darkest, 1)).clip(0, 1).astype(np.float32)
        return np.asarray(levels[np.pad(ndimage.maximum_filter(grey, 5), PAD, "edge")])

    def _lift_figures(self) -> list[Mark]:
        """Takes small loose figures off the floor. Those that are round or square may mark the ends."""
        short, long = np.sort(sizes_of(self.pieces), axis=1).T
        least = max(_STOUTNESS * measures.thickness(self.walls), _SMALLEST_FIGURE * self.corridor, _FEWEST_PIXELS)
        stout = np.flatnonzero((short > least) & (long <= _ASPECT * short) & (long < _LARGEST_FIGURE * self.corridor))
        if len(stout) > _MOST_FIGURES:
            return []
        boxes = ndimage.find_objects(self.pieces)
        dots = []
        for piece in stout:
            rows, columns = box = boxes[piece - 1]
            figure = self.pieces[box] == piece
            fill = ndimage.binary_fill_holes(figure).mean()
            if fill <= _FIGURE_FILL:
                continue
            if long[piece] > _LARGEST_DOT * self.corridor:
                self.figures[box] |= figure
                continue
            self.walls[box][figure] = self.pieces[box][figure] = 0
            if fill > _DOT_FILL:
                middle = (rows.start + rows.stop) // 2, (columns.start + columns.stop) // 2
                dots.append(Mark(self.point_at(middle), "", float(long[piece] * self.step)))
        return dots

    def pointers(self, floor: Flags) -> Points:
        """The middle of each lone figure beside the floor, such as an arrow at an opening that was inked shut."""
        around = self.walls & ~np.isin(self.pieces, self.pieces[thickened(floor, 3)])
        labels = ndimage.label(thickened(around, self.corridor / 2), EIGHT)[0] * around
        short, long = np.sort(sizes_of(labels), axis=1).T
        figures = np.flatnonzero((short > self.corridor / 2) & (long < _LARGEST_ARROW * self.corridor))
        near = np.intersect1d(figures, labels[thickened(floor, 3 * self.corridor)])
        return np.array([self.point_at(middle) for middle in ndimage.center_of_mass(around, labels, near)], complex)

    def floor_for(self, point: complex) -> Pixel | None:
        """The floor that a point means. It never lies across a wall, so on ink it must be plain which side is meant."""
        if not self.walls[self.pixel(point)]:
            return self.pixel(point)
        if self.source.per_pixel:
            return None
        return self._floor_beside(int(point.imag / self._shrunk), int(point.real / self._shrunk))

    def _floor_beside(self, y: int, x: int) -> Pixel | None:
        """For a pixel of the drawn mask, in which a thin wall has not yet been thickened by pooling."""
        reach = (int(_SNAP * self.corridor) + 2) * self._pool
        top, left = max(y - reach, 0), max(x - reach, 0)
        sides, count = ndimage.label(~self.drawn[top : y + reach + 1, left : x + reach + 1])
        rows, columns = np.mgrid[top : top + sides.shape[0], left : left + sides.shape[1]]
        away = np.hypot(rows - y, columns - x)
        distances = np.append(ndimage.minimum(away, sides, np.arange(1, count + 1)), [np.inf, np.inf])
        nearest, second = np.sort(distances)[:2]
        if nearest and not nearest + 1 < _PLAINLY_NEARER * second:
            return None
        rows, columns = rows // self._pool + PAD, columns // self._pool + PAD
        free = (sides == distances.argmin() + 1) & ~self.walls[rows, columns]
        if not free.any():
            return None
        best = np.where(free, away, np.inf).argmin()
        return int(rows.flat[best]), int(columns.flat[best])


def _reduction(walls: Flags, corridor: float) -> int:
    """By how much the picture can be reduced without closing the only way into any part of the floor."""
    wanted = np.ceil(np.sqrt(walls.size / _WORKING_PIXELS))
    most = int(min(measures.narrow_corridor_width(walls) / _WORKING_CORRIDOR, wanted))
    if most < 2:
        return 1
    whole = ndimage.label(~walls)[0]
    for step in range(most, 1, -1):
        rooms, count = ndimage.label(~_pooled(walls, step))
        part_of = np.zeros(count + 1, np.int32)
        part_of[rooms] = whole[::step, ::step]
        large = part_of[1:][np.bincount(rooms.ravel())[1:] > (corridor / step) ** 2]
        if len(np.unique(large)) == len(large):
            return step
    return 1


def _pooled(walls: Flags, step: int) -> Flags:
    """Reduced so that any wall in a block makes it wall: nothing can open."""
    if step == 1:
        return walls
    padded = np.pad(walls, [(0, -side % step) for side in walls.shape])
    rows = np.logical_or.reduce([padded[start::step] for start in range(step)])
    return np.asarray(np.logical_or.reduce([rows[:, start::step] for start in range(step)]))
