"""A maze on a grid, on its page."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing import linework
from mazeart.drawing.model import Placement
from mazeart.maze.design import Design
from mazeart.maze.grid.grids import GRIDS
from mazeart.maze.grid.wall_styles import WALL_STYLES, WallStyle
from mazeart.maze.grid.woven import WOVEN_CORRIDOR
from mazeart.preset.automatic import fill_of
from mazeart.preset.schema import Settings
from mazeart.styling.areas import within_walls
from mazeart.styling.scene import Lines, Partition, Scene
from mazeart.styling.sheet import Sheet
from truchet.arrays import Indices
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outline_of
from truchet.geometry.shaping import straightened

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones

_WIDEST = 0.9
"""Of a corridor."""
_DARKEST, _DARKEST_PASSAGE = 0.68, 0.85
"""Of a corridor: the automatic width of lines, where a picture is darkest."""
_CORNER_REACH = 0.71
"""How far beyond the grid a wall's corner may stand, in widths of the wall."""


class GridFit(NamedTuple):
    sheet: Sheet
    extent: Box
    placement: Placement
    style: WallStyle
    line_width: float


def checked_sheet(settings: Settings) -> Sheet:
    assert settings.maze is not None
    sheet = Sheet(settings)
    if fill_of(settings).flat and WALL_STYLES[settings.maze.walls].draws_passages:
        raise InputError('would hide the passages; use fill = "none", or walls = "lines"', "style.fill")
    if fill_of(settings).nests:
        raise InputError('needs regions inside regions, which a maze has not; use fill = "distance"', "style.fill")
    if settings.reveal and settings.maze.braid:
        raise InputError("would give other routes than the one that paints the figure; remove it", "maze.braid")
    if sheet.to_the_edge and settings.maze.has_figure:
        raise InputError("would cut off the shape; remove one or the other", "page.cover")
    if sheet.to_the_edge and settings.maze.floors > 1:
        raise InputError("cannot fill the page with floors, which need paper between them; remove it", "page.cover")
    return sheet


def fitted(sheet: Sheet, extent: Box, corridor: float, neck: float = 1) -> GridFit:
    settings = sheet.settings
    assert settings.maze is not None
    style = WALL_STYLES[settings.maze.walls]
    asked = settings.style.line_width
    if settings.maze.image and not settings.maze.file:
        corridor = min(corridor, neck)
        style = replace(style, weighted=True, share=_DARKEST_PASSAGE if style.draws_passages else _DARKEST)
    line = f"{100 * corridor * style.share:f}%" if asked is None else asked
    placement = sheet.place(extent, line, share=_CORNER_REACH)
    if sheet.to_the_edge and not style.one_line:
        # Where lines vary in width, only their middle is sure to be inked.
        is_even = not (style.draws_passages or style.weighted or GRIDS[settings.maze.grid].uneven)
        hidden = sheet.in_units(line, sheet.place(extent)) / 2 if is_even and not settings.maze.file else 0
        extent = extent.grown(-min(hidden, _WIDEST / 2))
        placement = sheet.place(extent)
    if not 0 < (width := sheet.in_units(line, placement)) < _WIDEST * corridor:
        most = _WIDEST * corridor * placement.scale
        problem = f"must be above 0 and below {most:.3g}mm, or the maze could not be followed"
        raise InputError(problem, "style.line_width")
    return GridFit(sheet, extent, placement, style, width)


def grid_scene(fit: GridFit, corridors: Design, tones: "Tones | None" = None) -> Scene:
    def floor() -> Paths:
        network, cells = corridors.areas(corridors.maze)
        edges, right = within_walls(corridors, network, np.minimum(cells, 0), rounded=fit.style.rounded)
        return straightened(outline_of(edges, right >= 0))

    def regions() -> Partition:
        count, piece = corridors.maze.graph.pieces

        def in_turn(palette: Sequence[Hashable]) -> Indices:
            return np.arange(count) % len(palette)

        network, cells = corridors.areas(corridors.maze)
        edges, right = within_walls(corridors, network, np.append(piece, -1)[cells], rounded=fit.style.rounded)
        return Partition(edges, right, in_turn)

    walls = Lines(
        "wall",
        corridors.walls,
        fit.line_width,
        "square" if corridors.sharp else "round",
        weight=tones.weight if tones else None,
        pieces=lambda: linework.piece_ranks(corridors.unrounded_walls()),
    )
    return Scene(
        placement=fit.placement,
        extent=fit.extent,
        corridors=corridors,
        lines=(walls,),
        lines_name="walls",
        passages=fit.line_width if fit.style.draws_passages else 0,
        rounded=fit.style.rounded,
        ink=floor,
        regions=regions,
        picture=tones.colours if tones else None,
        bridges=corridors.bridges,
        bridge_width=WOVEN_CORRIDOR + fit.line_width,
    )
