"""How wide a tiling's lines are, and where that puts it on the page."""

from typing import NamedTuple

import numpy as np

from mazeart.base.units import Length
from mazeart.drawing.model import Placement
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.inked import SAFE_SHARE
from mazeart.styling.sheet import Sheet
from mazeart.subjects.widths import SHUTTING
from truchet import Tiling
from truchet.geometry.box import Box

FRAME_OUTSET = 0.4
"""Round bare fills the frame lies outside, overlapping just enough to leave no seam. In frame widths."""
LOBE = 1 / 6
"""How far a multiscale tile's lobes stand out."""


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

    @property
    def span(self) -> float:
        """Between the middles of a ribbon's outermost lines."""
        return self.thickness - self.line_width


def fitted(tiled: TilingSettings, sheet: Sheet, tiling: Tiling, widest: float, shape: Box | None) -> Fit:
    """No automatic width is more than `widest` of the smallest tile."""
    style, framed = tiled.settings.style, tiled.framed
    extent = shape or _extent(tiled, tiling)
    flush = not framed and not tiled.mode.one_stroke and not tiled.lobed and style.ends == "cut"
    banded = tiled.traits.band_lines > 0
    given = style.ribbon if tiled.lines > 1 and not banded else style.line_width
    whole = f"{100 * min(_automatic_share(tiled), widest):f}%" if given is None else given
    lined = sheet.length(whole, 1) > 0
    frame = whole if lined else _frame_round_fills(tiled)
    spilling = 0.0 if flush or tiled.options.wrap else whole
    pad = frame if framed else spilling
    placement = sheet.place(extent, pad, tiling.smallest, 0.5 if lined else 0.5 + FRAME_OUTSET)

    if sheet.to_the_edge and framed and not (tiled.options.frame or tiled.mode.one_stroke):
        # The page's edge takes the frame's place.
        inner_half = 0.5 if lined else 0.5 - FRAME_OUTSET
        extent = extent.grown(-inner_half * sheet.in_units(frame, sheet.place(extent), tiling.smallest))
        placement = sheet.place(extent)

    def in_tiles(length: Length) -> float:
        return sheet.in_units(length, placement, tiling.smallest)

    frame_width = in_tiles(frame) if framed else 0
    if banded:  # Its lines are as far apart as those of neighbouring bands, and its frame is just one more of them.
        line = in_tiles(whole)
        span = tiling.tile_set.polygon.side * (1 - 1 / tiled.lines)
        thickness = span + line if style.ribbon is None else in_tiles(style.ribbon)
        return Fit(extent, placement, line, thickness, frame_width, flush)
    line = in_tiles(whole) / (2 * style.lines - 1) if style.line_width is None else in_tiles(style.line_width)
    return Fit(extent, placement, line, in_tiles(whole), frame_width, flush)


def _frame_round_fills(tiled: TilingSettings) -> Length:
    """A maze's is a wall, and as heavy as the others."""
    if not tiled.mode.is_maze:
        return "8%"
    return "30%" if tiled.traits.divides else "14%"


def darkest_share(tiled: TilingSettings) -> float:
    """The width of a portrait's line, in smallest tiles: over half of their area, and of their narrowest corridor."""
    return 0.2 if tiled.depth % 2 or not tiled.mode.is_maze else 0.11


def _extent(tiled: TilingSettings, tiling: Tiling) -> Box:
    box = tiling.tile_set.box(tiling.columns, tiling.rows)
    if tiled.options.wrap:
        return box._replace(right=tiling.columns)
    if tiled.mode.one_stroke:  # It turns back half a tile beyond the border, and may have a rim beyond that.
        return box.grown(1 if tiled.inked or tiled.framed else 0.5)
    return tiling.box if tiled.framed else box.grown(LOBE * tiled.lobed)


def _automatic_share(tiled: TilingSettings) -> float:
    """Of the smallest tile, for all that is drawn along a strand. A maze's lines leave more room than a pattern's."""
    narrowest, maze = tiled.narrowest, tiled.mode.is_maze
    share = float(np.clip(narrowest * (0.6 if tiled.mode.turns and tiled.traits.divides else 0.42), 0.05, 0.2))
    if tiled.traits.band_lines:
        share = tiled.tile_set.polygon.side / tiled.lines * (0.85 if tiled.weighted else 0.3)
    elif tiled.lines > 1:
        share = min(narrowest * (0.5 if maze else 0.72), 0.42)
    elif tiled.interlaced and not tiled.weighted:
        share = narrowest * 0.62
    elif tiled.weighted:
        share = min(narrowest * (0.7 if maze else 0.92), 0.56)
    elif tiled.sized and not tiled.unlined:
        share = darkest_share(tiled)
    elif tiled.unlined:
        share = 0
    elif tiled.fill.paints:
        share = max(share * (0.7 if maze else 0.4), 0.04)
    return SAFE_SHARE * narrowest if maze and not tiled.sized and share >= SHUTTING * narrowest else share
