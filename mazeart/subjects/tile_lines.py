"""A tiling's strands and frame, as strokes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from mazeart.colours import Colour
from mazeart.drawing import linework
from mazeart.drawing.look import Look
from mazeart.drawing.model import Mark, Stroke
from mazeart.maze.tiled import TiledMaze
from mazeart.preset.schema import Settings
from mazeart.subjects.tile_fit import FRAME_OUTSET, Fit
from truchet.arrays import Indices
from truchet.paths import Paths
from truchet.shaping import offset, straightened

if TYPE_CHECKING:
    from mazeart.subjects.steering import Tones

_HAIRLINE = 1e-3
_THINNEST = 0.1
"""Of a line whose weight follows a picture, as a share of its full width."""


@dataclass(frozen=True)
class TileLines:
    settings: Settings
    look: Look
    tiled: TiledMaze
    fit: Fit
    weights: "Tones | None"
    """The picture that the weight of the lines follows."""
    pen: bool

    @property
    def width(self) -> float:
        # A pen outlines a framed fill by its strands, or it would run twice along the frame.
        return self.fit.line_width or (_HAIRLINE if self.pen and self.fit.frame_width else 0)

    def marks(self) -> list[Mark]:
        strands = self.tiled.strands() if self.width else Paths.empty()
        frame = self.tiled.frame() if self.fit.frame_width else Paths.empty()
        colours, colour = self._colours(strands, frame)
        of_strand, of_side = np.split(colour, [len(strands)])
        marks: list[Mark] = []
        for number, ink in enumerate(colours):
            if (mine := of_strand == number).any():
                marks.append(self._strands(strands if mine.all() else strands[mine], ink))
        return marks + [self._frame(frame[of_side == number], ink) for number, ink in enumerate(colours)]

    def _colours(self, strands: Paths, frame: Paths) -> tuple[list[Colour], Indices]:
        """The colours used, and which of them each strand has, and then each part of the frame."""
        assert self.settings.truchet is not None
        if self.settings.style.stroke != "strands" or not self.width:
            return [self.look.ink], np.zeros(len(strands) + len(frame), np.int64)
        colours, tiling = self.look.contrasting(), self.tiled.tiling
        if self.settings.truchet.maze != "none" or tiling.tile_set.corner_walls:
            return colours, linework.colours_by_piece(Paths.concat([strands, frame]), len(colours), tiling.smallest)
        of_strand = linework.colours_by_strand(strands, len(colours), self.settings.seed)
        return [*colours, self.look.ink], np.append(of_strand, np.full(len(frame), len(colours)))

    def _frame(self, sides: Paths, colour: Colour) -> Stroke:
        sides = straightened(sides)
        if sides and not self.width:
            sides = offset(sides, -FRAME_OUTSET * self.fit.frame_width)
        return Stroke(sides, colour, self.fit.frame_width, "round" if self.fit.line_width else "butt")

    def _strands(self, strands: Paths, colour: Colour) -> Stroke:
        box, lines, clipped = self.tiled.tiling.box, self.settings.style.lines, self.fit.flush and not self.pen
        if clipped or lines > 1:
            strands = linework.run_on(strands, box, self.fit.thickness)
        if lines > 1:
            strands = linework.ribbons(strands, lines, self.fit.thickness - self.width)
            strands = strands if clipped else linework.inside(strands, box)
        stroke = Stroke(strands, colour, self.width, clip=box if clipped else None)
        if self.weights is None:
            return replace(stroke, paths=straightened(strands))
        strands = strands.divided(strands.segments.lengths * 2.5)
        tone = np.column_stack([self.weights.at(ends, 0.6) for ends in (strands.segments.start, strands.segments.end)])
        return replace(stroke, paths=strands, taper=_THINNEST + (1 - _THINNEST) * tone)
