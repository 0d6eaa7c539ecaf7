"""How many columns and rows a flat tiling has, and how many sizes of tile, where its preset does not say."""

import math

from mazeart.base.errors import log
from mazeart.base.units import millimetres
from mazeart.preset import schema
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.motifs import drawn_motifs
from mazeart.styling.sheet import Sheet, filling_count
from mazeart.subjects.figures import Figure, figure_of
from mazeart.subjects.request import with_options
from mazeart.subjects.reveal import Hidden, is_on_paper, levels_for_pencil
from mazeart.subjects.tiling.choice import laid_out
from mazeart.subjects.tiling.fit import LOBE, darkest_share
from truchet.geometry.box import Box
from truchet.geometry.outline import Rectangle

_FINER_SHAPE, _FINER_WORD = 1.5, 1.4
"""How many times the usual columns a shape gets, and each em of a word."""
_DRAWN_COLUMNS = 10
"""A drawn motif has details, which are specks on tiles as small as plain arcs."""
_FINER_KNOT = 2
"""A knot keeps a whole tile from the edge of its shape."""
_FACE_IN_TILES, _FACE_IN_MOTIFS, _FACE_IN_SIZES = 96, 176, 256
"""Smallest tiles across a portrait. Where their size is the tone, most details take four of them."""
_TO_FIT_THE_PAGE = 1.25
"""How many times the usual columns may be taken, so that whole tiles fill a page."""
_FINEST_PEN = 0.1


def has_automatic_counts(options: schema.Truchet) -> bool:
    return not (options.layout or options.columns or options.rows)


def cell_side(tiled: TilingSettings) -> float:
    """In tiles: the side of a square that holds one of a turned maze's rooms, where they are sparsest."""
    return math.sqrt(2) if len(tiled.traits.anchors) == 4 else 1


def figures_on(tiled: TilingSettings, room: Box) -> tuple[Figure | None, Hidden | None]:
    """The shape that it fills, and the one that its route paints."""
    figure = figure_of(tiled.options, "truchet")
    return figure, Hidden.of(tiled.settings.reveal, figure.outline if figure else Rectangle(room))


def with_levels_for_reveal(settings: schema.Settings) -> schema.Settings:
    """The usual number of tile sizes falls, if a pencil could not follow the smallest. One size is too few."""
    tiled = TilingSettings.of(settings)
    options = tiled.options
    is_usual = tiled.depth and options.levels == schema.Truchet().levels
    if not (is_usual and options.refit and has_automatic_counts(options) and is_on_paper(settings.page)):
        return settings
    room = Sheet(settings).room
    columns, _ = grid_size(tiled, room, *figures_on(tiled, room))
    levels = levels_for_pencil(room.width / columns)
    if not 1 < levels < options.levels:
        return settings
    log.info("truchet.levels is %d here, as a pencil could not follow smaller tiles.", levels)
    return with_options(settings, levels=levels)


def grid_size(
    tiled: TilingSettings, room: Box, figure: Figure | None = None, hidden: Hidden | None = None, finer: float = 1
) -> tuple[int, int]:
    """Columns and rows. One left out is as many as fit the room, or as cover it; automatic ones are so much `finer`."""
    options, tile_set = tiled.options, tiled.tile_set
    if options.layout is not None:
        tiling = laid_out(options, tile_set)
        return tiling.columns, tiling.rows
    columns, rows = options.columns, options.rows
    if columns and rows:
        return columns, rows
    if not (columns or rows):
        columns = math.ceil(_usual_columns(tiled, room, figure, hidden) * finer)
        if options.image and options.portrait and not tiled.sized:
            columns = max(columns, _for_a_face(tiled))
    covers = tiled.settings.page.cover
    beyond = 1.0 if tiled.mode.one_stroke else 2 * LOBE * tiled.lobed
    if covers and tiled.mode.is_maze and tiled.mode.turns and not tile_set.overruns:
        return _whole_tiles(tiled, room, columns, rows, beyond)
    if figure:
        room = figure.outline.box
        covers = True
        beyond = 0
    spare = beyond - tile_set.overhang
    shape = room.height / room.width
    if columns:
        return columns, filling_count((columns + spare) * shape, tile_set.row_height, beyond, covers=covers)
    assert rows is not None
    return filling_count((rows * tile_set.row_height + beyond) / shape, 1, spare, covers=covers), rows


def _usual_columns(tiled: TilingSettings, room: Box, figure: Figure | None, hidden: Hidden | None) -> int:
    if tiled.sized:
        return _sized_columns(tiled, room)
    if hidden:
        return math.ceil(hidden.cells_across() * cell_side(tiled))
    columns = tiled.traits.columns
    if not figure:
        shows_a_drawing = any(drawn_motifs(tiled.options)) and not tiled.mode.is_maze
        return _DRAWN_COLUMNS if shows_a_drawing else columns
    if tiled.mode.one_stroke and tiled.traits.crossing_motif:
        columns *= _FINER_KNOT
    return math.ceil(columns * (_FINER_WORD * figure.outline.box.width if figure.lines else _FINER_SHAPE))


def _for_a_face(tiled: TilingSettings) -> int:
    if not tiled.depth and not tiled.sized:
        return _FACE_IN_TILES
    return math.ceil((_FACE_IN_SIZES if tiled.sized else _FACE_IN_MOTIFS) / (1 << tiled.depth))


def _sized_columns(tiled: TilingSettings, room: Box) -> int:
    """As many as suit the pen. If none is named, it may well be for a screen, where the face matters more."""
    plot = tiled.settings.plot
    pen = millimetres(plot.pen_width, tiled.settings.page.dpi)
    columns = max(1, int(room.width * darkest_share(tiled) / max(pen, _FINEST_PEN) / 2**tiled.depth))
    if tiled.options.portrait and plot.pen_width == schema.Plot().pen_width:
        return max(columns, _for_a_face(tiled))
    return columns


def _whole_tiles(
    tiled: TilingSettings, room: Box, columns: int | None, rows: int | None, beyond: float
) -> tuple[int, int]:
    """Those that come nearest to the page's shape, since none may be cut. Automatic columns may rise a little."""
    shape = room.height / room.width
    spare = beyond - tiled.tile_set.overhang
    row = tiled.tile_set.row_height
    exact: list[tuple[float, float]]
    if columns:
        most = columns if tiled.options.columns else math.ceil(columns * _TO_FIT_THE_PAGE)
        exact = [(each, ((each + spare) * shape - beyond) / row) for each in range(columns, most + 1)]
    else:
        assert rows is not None
        exact = [((rows * row + beyond) / shape - spare, rows)]
    choices = [(max(1, near(across)), max(1, near(down))) for across, down in exact for near in (math.floor, math.ceil)]

    def left_over(counts: tuple[int, int]) -> float:
        box = tiled.tile_set.box(*counts).grown(beyond / 2)
        scale = min(room.width / box.width, room.height / box.height)
        return max(room.width - scale * box.width, room.height - scale * box.height)

    return min(choices, key=left_over)
