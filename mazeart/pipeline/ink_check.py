"""Is what is inked still the maze that was verified?"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from mazeart.base.errors import log
from mazeart.base.formats import extensions
from mazeart.base.units import INCH
from mazeart.drawing.warping import Warped
from mazeart.maze.design import Design
from mazeart.maze.verification import Report
from mazeart.styling.inked import Clearance
from mazeart.styling.styler import Styler
from mazeart.styling.warped_ink import WarpedClearance

_SHUT_MM = 5e-4
"""Less would be reported as 0."""
_PIXELS = 2
"""A gap so wide holds a whole pixel, wherever it lies."""


def _rounded_down(value: float) -> str:
    step = 10.0 ** (math.floor(math.log10(value)) - 1)
    return f"{math.floor(value / step) * step:g}"


def _clearance_of(styler: Styler) -> Clearance:
    placement = styler.scene.placement
    return WarpedClearance(styler, placement) if isinstance(placement, Warped) else Clearance(styler)


class InkCheck:
    def __init__(self, styler: Styler, origin: str) -> None:
        self._styler = styler
        self._origin = origin
        self._scale = styler.scene.placement.scale
        corridors = styler.scene.corridors
        self._clearance = _clearance_of(styler) if isinstance(corridors, Design) and corridors.is_maze else None

    @cached_property
    def narrowest_mm(self) -> float | None:
        if self._clearance is None or not self._styler.corridors.is_ours:
            return None
        return max(0.0, round(float(self._clearance.narrowest * self._scale), 3))

    def amended(self, report: Report) -> Report:
        if self.narrowest_mm != 0:
            return replace(report, narrowest_mm=self.narrowest_mm)
        self.warn_if_shut()
        return replace(report, narrowest_mm=0.0, valid=False, perfect=False)

    @cached_property
    def shut(self) -> str:
        """If ink shuts a corridor, a sentence with the settings that open it."""
        if self._clearance is None or self._clearance.exceeds(_SHUT_MM / self._scale):
            return ""
        cure = " and ".join(self._cures(self._clearance)) or "thinner lines, or fewer columns"
        return f"ink shuts some corridors, so this is no valid maze on paper; use {cure}"

    def warn_if_shut(self) -> None:
        if self.shut:
            log.warning("%s: %s", self._origin, self.shut)

    def _cures(self, clearance: Clearance) -> Iterator[str]:
        """One for each width that is over its share of the room."""
        styler, medium = self._styler, self._styler.medium
        room = clearance.room_for_ink() * self._scale
        casing = styler.casing * self._scale
        # A cased line is three lines side by side, and a pen can draw none of them finer than itself.
        finest = room / 3 if casing and not medium.overpaints else room / (2 * styler.scene.lines[0].count - 1)
        if medium.thinnest > finest:
            setting = "page.min_line_width" if medium.overpaints else "plot.pen_width"
            larger = math.ceil(10 * medium.thinnest / finest) / 10
            yield f'{setting} = "{_rounded_down(finest)}mm" (or make the page {larger:g} times as wide)'
        if math.isfinite(medium.widest):
            return
        if casing > room / 3:
            casing = room / 3
            yield f'style.casing_width = "{_rounded_down(casing)}mm"'
        thickness = styler.scene.passages or styler.corridors.thickness
        if thickness * self._scale > room - 2 * casing:
            setting = "ribbon" if styler.scene.lines[0].count > 1 else "line_width"
            yield f'style.{setting} = "{_rounded_down(room - 2 * casing)}mm"'

    def warn_if_unresolved(self, kind: str) -> None:
        """Where a gap that is open is finer than a picture's pixels."""
        pixel = INCH / self._styler.settings.page.dpi / self._scale
        if self._clearance is None or kind not in extensions("photo") or self._clearance.exceeds(pixel):
            return
        if (gap := self._clearance.narrowest * self._scale) > _SHUT_MM:
            cure = f"use page.dpi = {math.ceil(_PIXELS * INCH / gap)}, thinner lines, or SVG or PDF"
            log.warning(
                "%s: the narrowest gap, %.2gmm, is under a pixel and may look shut; %s", self._origin, gap, cure
            )
