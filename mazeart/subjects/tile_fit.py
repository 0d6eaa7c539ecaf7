"""How wide a tiling's lines are, and where that puts it on the page."""

from typing import NamedTuple

import numpy as np

from mazeart.drawing.model import Placement
from mazeart.drawing.sheet import Sheet
from mazeart.preset.automatic import fill_of, is_unlined, is_weighted
from mazeart.preset.schema import Settings
from mazeart.units import Length
from truchet import TileSet, Tiling
from truchet.box import Box

FRAME_OUTSET = 0.4
"""Round bare fills the frame lies outside, overlapping just enough to leave no seam. In frame widths."""


class Fit(NamedTuple):
    """Lengths are in tiles."""

    extent: Box
    placement: Placement
    line_width: float
    thickness: float
    """Of all that is drawn along a strand: one line, or a ribbon."""
    frame_width: float
    """0 for no frame."""
    flush: bool
    """Whether lines are cut off at the border."""


def fitted(settings: Settings, sheet: Sheet, tiling: Tiling) -> Fit:
    assert settings.truchet is not None
    options, style = settings.truchet, settings.style
    framed = bool(options.frame) or options.maze in ("turn", "doors")
    extent = _extent(tiling, options.maze, fill_of(settings), framed=framed)
    flush = not framed and options.maze != "single-line" and tiling.border != "lobes" and style.ends == "cut"
    line, whole = _widths(settings, tiling.tile_set)
    lined = sheet.length(whole, 1) > 0
    frame = whole if lined else "8%" if options.maze == "none" else "14%"
    pad = frame if framed else 0.0 if flush else whole
    placement = sheet.place(extent, pad, tiling.smallest, 0.5 if lined else 0.5 + FRAME_OUTSET)

    def in_tiles(length: Length) -> float:
        return sheet.length(length, tiling.smallest * placement.scale) / placement.scale

    line_width = in_tiles(whole) / (2 * style.lines - 1) if line is None else in_tiles(line)
    return Fit(extent, placement, line_width, in_tiles(whole), in_tiles(frame) if framed else 0, flush)


def _extent(tiling: Tiling, maze: str, fill: str, *, framed: bool) -> Box:
    box = tiling.tile_set.box(tiling.columns, tiling.rows)
    if maze == "single-line":  # It turns back half a tile beyond the border, and may have a rim beyond that.
        return box.grown(1 if fill == "two-colour" or framed else 0.5)
    return tiling.box if framed else box.grown((tiling.border == "lobes") / 6)


def _widths(settings: Settings, tile_set: TileSet) -> tuple[Length | None, Length]:
    """Of a line, unless a ribbon is to decide that, and of all that is drawn along a strand."""
    assert settings.truchet is not None
    style, fill, narrowest, maze = settings.style, fill_of(settings), tile_set.narrowest, settings.truchet.maze
    if style.lines > 1:
        usual = min(narrowest * (0.72 if maze == "none" else 0.5), 0.42)
        return style.line_width, f"{100 * usual:f}%" if style.ribbon is None else style.ribbon
    if style.line_width is not None:
        return style.line_width, style.line_width
    share = float(np.clip(narrowest * 0.42, 0.05, 0.2))
    if is_weighted(settings):
        share = min(narrowest * (0.92 if maze == "none" else 0.7), 0.56)
    elif is_unlined(settings):
        share = 0
    elif fill != "none":
        share = max(share * (0.4 if maze == "none" else 0.7), 0.04)
    return f"{100 * share:f}%", f"{100 * share:f}%"
