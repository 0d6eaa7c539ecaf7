"""A tiling on its page."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import numpy as np

from mazeart.colours import Colour
from mazeart.drawing import linework
from mazeart.drawing.model import Fill, Layer, Mark, Stroke
from mazeart.drawing.mosaic import mosaic
from mazeart.errors import InputError
from mazeart.maze.model import Maze
from mazeart.maze.tiled import TiledMaze
from mazeart.preset.schema import Settings
from mazeart.subjects.base import BuiltMaze
from mazeart.subjects.tile_choice import chosen_tiling, grid_size, tile_set_of
from mazeart.subjects.tile_rules import check_combination, check_tiling, fill_of
from mazeart.units import Length
from truchet import Tiling
from truchet.arrays import Indices
from truchet.network import Network
from truchet.paths import Paths
from truchet.sets import MULTISCALE, TRIANGLE
from truchet.shaping import offset, straightened

if TYPE_CHECKING:
    from mazeart.subjects.steering import Tones

_HAIRLINE = 1e-3
_FRAME_OUTSET = 0.4
"""Round bare fills the frame lies outside, overlapping just enough to leave no seam. In frame widths."""
_THINNEST = 0.1
"""Of a line whose weight follows a picture, as a share of its full width."""


class TilingSubject(BuiltMaze):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        assert settings.truchet is not None
        self.options = options = settings.truchet
        self.style, self.tile_set = settings.style, tile_set_of(options)
        self.is_maze, self.fill = options.maze != "none", fill_of(settings)
        self.framed = options.frame or options.maze in ("turn", "doors")
        self._weighted = (
            bool(options.image) and options.steer == "weight" and self.tile_set not in (MULTISCALE, TRIANGLE)
        )
        check_combination(settings, self.tile_set)
        self._size = grid_size(options, self.tile_set, self.sheet.room, cover=settings.page.cover)
        self._tones = self._read_tones()
        for seed in self.seeds(options, "truchet") if self.is_maze else [settings.seed]:
            tiling = self._tiling(seed)
            self._fit(tiling)
            check_tiling(settings, tiling, self.line_width, self.thickness, self.placement.scale)
            wishes = self.wish(options.start, "top-left"), self.wish(options.end, "bottom-right")
            self.tiled = TiledMaze(tiling, options.maze, seed, self.thickness, wishes)

    def _read_tones(self) -> "Tones | None":
        if not self.options.image:
            return None
        from mazeart.subjects.steering import Tones

        if self.options.layout is not None:
            laid_out = chosen_tiling(self.options, self.tile_set, *self._size, 0)
            self._size = laid_out.columns, laid_out.rows
        smallest = 0.5 ** (self.options.levels - 1) if self.tile_set is MULTISCALE else 1
        return Tones(self.options.image, self.tile_set.box(*self._size), smallest, self.look)

    def _tiling(self, seed: int) -> Tiling:
        if self._tones is None:
            return chosen_tiling(self.options, self.tile_set, *self._size, seed)
        from mazeart.subjects.steering import steered, steered_multiscale

        if self.tile_set is MULTISCALE:
            return steered_multiscale(self.options, *self._size, self._tones, seed)
        return steered(chosen_tiling(self.options, self.tile_set, *self._size, seed), self.options, self._tones, seed)

    def _widths(self) -> tuple[Length | None, Length]:
        """Of a line, unless a ribbon is to decide that, and of all that is drawn along a strand."""
        style, narrowest = self.style, self.tile_set.narrowest
        if style.lines > 1:
            usual = min(narrowest * (0.5 if self.is_maze else 0.72), 0.42)
            return style.line_width, f"{100 * usual:f}%" if style.ribbon is None else style.ribbon
        if style.line_width is not None:
            return style.line_width, style.line_width
        share = float(np.clip(narrowest * 0.42, 0.05, 0.2))
        if self._weighted:
            share = min(narrowest * (0.7 if self.is_maze else 0.92), 0.56)
        elif self.fill == "two-colour" and style.stroke == "ink" and self.options.maze != "doors":
            share = 0
        elif self.fill != "none":
            share = max(share * (0.7 if self.is_maze else 0.4), 0.04)
        return f"{100 * share:f}%", f"{100 * share:f}%"

    def _fit(self, tiling: Tiling) -> None:
        self.unit = tiling.smallest
        line, whole = self._widths()
        beyond = 0.5 if self.options.maze == "single-line" else (tiling.border == "lobes") / 6
        self.extent = self.tile_set.box(tiling.columns, tiling.rows).grown(beyond)
        if self.options.maze == "single-line" and (self.fill == "two-colour" or self.framed):
            self.extent = self.extent.grown(0.5)
        elif self.framed:
            self.extent = tiling.box
        lined = self.sheet.length(whole, 1) > 0
        frame = whole if lined else f"{14 if self.is_maze else 8}%"
        self._flush = not self.framed and not beyond and self.style.ends == "cut"
        pad = frame if self.framed else 0.0 if self._flush else whole
        self.placement = self.sheet.place(self.extent, pad, self.unit, 0.5 if lined else 0.5 + _FRAME_OUTSET)
        self.thickness, self._frame_width = self.width(whole, self.unit), self.width(frame, self.unit)
        self.line_width = self.thickness / (2 * self.style.lines - 1) if line is None else self.width(line, self.unit)

    @property
    def maze(self) -> Maze:
        return self.tiled.maze

    def locate(self, point: complex) -> int:
        return self.tiled.locate(point)

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        return self.tiled.areas(maze)

    def marker_radius(self) -> float:
        # Corner cells are round rooms, far wider than the necks between them.
        return min(0.27, 0.45 - self.thickness / 2) if self.tiled.by_corners else super().marker_radius()

    def facts(self) -> dict[str, int | None]:
        return {
            **asdict(self.tiled.topology.census),
            "tiles_turned": self.tiled.tiles_turned,
            "doors": self.tiled.doors,
        }

    def layers(self, *, pen: bool) -> list[Layer]:
        # A pen outlines a framed fill by its strands, or it would run twice along the frame.
        width = self.line_width or (_HAIRLINE if pen and self.framed else 0)
        return [Layer.of("fill", *self._fills(pen, lined=width > 0)), Layer.of("lines", *self._lines(pen, width))]

    def _fills(self, pen: bool, *, lined: bool) -> list[Mark]:
        topology, look = self.tiled.topology, self.look
        if self.fill == "two-colour":
            tint = look.ink.towards(look.paper, 0.72) if self.options.maze == "doors" else look.ink
            colour = Colour.parse(self.style.fill_colour) if self.style.fill_colour else tint
            return [Fill(topology.ink, colour, outlined=not lined)]
        if self.fill == "distance":
            return self.distance_fill(pen=pen)
        if self.fill == "none":
            return []
        regions, palette = topology.regions, list(dict.fromkeys(look.palette))
        colouring = regions.colouring(len(palette), self.settings.seed)
        if colouring is None:
            problem = f"{len(palette)} colours are too few for neighbouring regions to differ; list {len(palette) + 1}"
            raise InputError(f"{problem} or more", "style.palette")
        labels = np.append(colouring, -1)
        if self.tiled.tiling.border != "cut":
            labels[regions.right[-2]] = -1  # The region that lines the frame is just the page.
        return mosaic(
            regions.network, labels[regions.right], palette, trap=self.trap(pen=pen), outline=pen and not lined
        )

    def _lines(self, pen: bool, width: float) -> list[Mark]:
        strands = self.tiled.strands() if width else Paths.empty()
        frame = self.tiled.frame() if self.framed else Paths.empty()
        colours, colour = [self.look.ink], np.zeros(len(strands) + len(frame), np.int64)
        if self.style.stroke == "strands" and width:
            colours = self.look.contrasting()
            if self.is_maze or self.tile_set.corner_walls:
                colour = linework.colours_by_piece(Paths.concat([strands, frame]), len(colours), self.unit)
            else:
                colour[: len(strands)] = linework.colours_by_strand(strands, len(colours), self.settings.seed)
                colour[len(strands) :] = len(colours)
                colours.append(self.look.ink)
        marks: list[Mark] = []
        for number, ink in enumerate(colours):
            if (mine := colour[: len(strands)] == number).any():
                marks.append(self._stroke(strands if mine.all() else strands[mine], ink, width, pen))
        for number, ink in enumerate(colours):
            sides = straightened(frame[colour[len(strands) :] == number])
            if sides and not width:
                sides = offset(sides, -_FRAME_OUTSET * self._frame_width)
            marks.append(Stroke(sides, ink, self._frame_width, "round" if self.line_width else "butt"))
        return marks

    def _stroke(self, strands: Paths, colour: Colour, width: float, pen: bool) -> Stroke:
        box, lines = self.tiled.tiling.box, self.style.lines
        if (self._flush and not pen) or lines > 1:
            strands = linework.run_on(strands, box, self.thickness)
        if lines > 1:
            strands = linework.ribbons(strands, lines, self.thickness - width)
            strands = linework.inside(strands, box) if pen or not self._flush else strands
        stroke = Stroke(strands, colour, width, clip=box if self._flush and not pen else None)
        if self._tones is None or not self._weighted:
            return replace(stroke, paths=straightened(strands))
        strands = strands.divided(strands.segments.lengths * 2.5)
        tone = np.column_stack(
            [self._tones.at(points, 0.6) for points in (strands.segments.start, strands.segments.end)]
        )
        return replace(stroke, paths=strands, taper=_THINNEST + (1 - _THINNEST) * tone)
