"""How tiles of any design are laid on hexagons and triangles.

No rectangle is made of whole hexagons or triangles, so the tiles overrun the box and their curves are cut on it.
"""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from truchet.arrays import Flags, Indices, Points
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.scan import within_box
from truchet.geometry.segments import Segments
from truchet.polygons import HEXAGON, TRIANGLE, Polygon
from truchet.tiling import TileSet, Tiling, TilingError, is_whole

_SPECK = 1e-6
"""What is left of a curve that only touches the box."""


class _Overrunning(TileSet):
    overruns: ClassVar[bool] = True

    def curves(self, tiling: Tiling) -> Segments:
        return _cut_on(tiling.box, super().curves(self.covering(tiling)))

    def rims(self, tiling: Tiling) -> Segments:
        return _cut_on(tiling.box, super().rims(self.covering(tiling)))


class HexLayout(TileSet):
    """Point up, with each odd row half a tile to the right."""

    polygon: ClassVar[Polygon] = HEXAGON
    turn: ClassVar[complex] = HEXAGON.turn
    row_height: ClassVar[float] = np.sqrt(3) / 2
    overhang: ClassVar[float] = 0.5
    period: ClassVar[tuple[int, int]] = (1, 2)
    lane_inset: ClassVar[float] = 0.06

    def centres(self, x: Indices, y: Indices, level: Indices | int) -> Points:
        return np.asarray(x + y % 2 / 2 + 1j * (y + 0.5) * self.row_height)

    def swapped(self, tiling: Tiling) -> None:
        return None

    def on_sides(self, points: Points) -> Flags:
        found = np.zeros(len(points), bool)
        above = np.floor(points.imag / self.row_height - 0.5).astype(np.int64)
        for row in (above, above + 1):
            column = np.rint(points.real - row % 2 / 2).astype(np.int64)
            found |= HEXAGON.on_rim(points - self.centres(column, row, 0))
        return found


class HexGrid(_Overrunning, HexLayout):
    def covering(self, tiling: Tiling) -> Tiling:
        """With a row more at the top and at the bottom, whose points reach into the box. Each copies the far row."""
        first = np.arange(tiling.columns)
        tile = np.concatenate([first + len(tiling) - tiling.columns, np.arange(len(tiling)), first])
        y = np.concatenate([tiling.y[first] - 1, tiling.y, tiling.y[first] + tiling.rows])
        return replace(tiling, variant=tiling.variant[tile], x=tiling.x[tile], y=y, level=tiling.level[tile])


class TriangleGrid(_Overrunning):
    polygon: ClassVar[Polygon] = TRIANGLE
    turn: ClassVar[complex] = TRIANGLE.turn
    row_height: ClassVar[float] = np.sqrt(3)
    overhang: ClassVar[float] = 1.0
    fewest_columns: ClassVar[int] = 11
    period: ClassVar[tuple[int, int]] = (2, 2)
    lane_inset: ClassVar[float] = 0.06

    def box(self, columns: int, rows: int) -> Box:
        if columns < 2:
            raise TilingError("columns", "the first and the last triangle of a row are halved; use 2 or more")
        return super().box(columns, rows)

    def centres(self, x: Indices, y: Indices, level: Indices | int) -> Points:
        return np.asarray(x + 1j * (y + (2 - (x + y) % 2) / 3) * self.row_height)

    def on_sides(self, points: Points) -> Flags:
        across = points.real
        rows = points.imag / self.row_height
        return is_whole(rows) | is_whole((across + rows) / 2) | is_whole((across - rows) / 2)

    def inverted(self, tiling: Tiling) -> Flags:
        return np.asarray((tiling.x + tiling.y) % 2 == 1)


GRIDS: dict[str, type[TileSet]] = {kind.polygon.name: kind for kind in (TileSet, HexGrid, TriangleGrid)}


def _cut_on(box: Box, segments: Segments) -> Segments:
    # No curve is longer than a tile is wide, so few can reach the box.
    deep = box.grown(-TRIANGLE.side).holds(segments.start)
    pieces = within_box(Paths.apart(segments[~deep]), box).segments
    along_the_box = box.touches(pieces.at(0.3)) & box.touches(pieces.at(0.6))
    return Segments.concat([segments[deep], pieces[~along_the_box & (pieces.lengths > _SPECK)]])
