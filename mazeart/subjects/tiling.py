"""A tiling on its page."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from mazeart.colours import Colour
from mazeart.drawing.model import Fill, Layer, Mark
from mazeart.drawing.mosaic import mosaic
from mazeart.errors import InputError
from mazeart.maze.model import End, Maze
from mazeart.maze.tiled import TiledMaze
from mazeart.preset.automatic import fill_of, is_weighted
from mazeart.preset.schema import Settings
from mazeart.subjects.base import BuiltMaze
from mazeart.subjects.tile_choice import chosen_tiling, grid_size, tile_set_of
from mazeart.subjects.tile_fit import fitted
from mazeart.subjects.tile_lines import TileLines
from mazeart.subjects.tile_rules import check_combination, check_tiling
from truchet import Tiling
from truchet.arrays import Indices
from truchet.network import Network
from truchet.sets import MULTISCALE

if TYPE_CHECKING:
    from mazeart.subjects.steering import Tones


class TilingSubject(BuiltMaze):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        assert settings.truchet is not None
        self.options = options = settings.truchet
        self.style, self.tile_set = settings.style, tile_set_of(options)
        self.is_maze, self.fill = options.maze != "none", fill_of(settings)
        check_combination(settings, self.tile_set)
        self._size = grid_size(options, self.tile_set, self.sheet.room, cover=settings.page.cover)
        self._tones = self._read_tones()
        for seed in self.seeds(options, "truchet") if self.is_maze else [settings.seed]:
            tiling = self._tiling(seed)
            self._fit = fit = fitted(settings, self.sheet, tiling)
            self.extent, self.placement = fit.extent, fit.placement
            self.unit, self.thickness = tiling.smallest, fit.thickness
            check_tiling(settings, tiling, fit.line_width, fit.thickness, fit.placement.scale)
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

    @property
    def maze(self) -> Maze:
        return self.tiled.maze

    def locate(self, point: complex) -> int:
        return self.tiled.locate(point)

    def end_at(self, point: complex) -> End:
        return self.tiled.end_in(self.locate(point))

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
        weights = self._tones if is_weighted(self.settings) else None
        lines = TileLines(self.settings, self.look, self.tiled, self._fit, weights, pen)
        return [Layer.of("fill", *self._fills(pen, lined=lines.width > 0)), Layer.of("lines", *lines.marks())]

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
