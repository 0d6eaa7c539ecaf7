"""A preset's page: the paper, the room for the art, and the caption under it."""

from typing import NamedTuple

import numpy as np

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError, blaming
from mazeart.base.units import Length, millimetres
from mazeart.drawing.lettering import REGULAR, SEMIBOLD, font_name, lettering, open_font, text_width
from mazeart.drawing.model import Layer, Placement, Role
from mazeart.preset.schema import Settings
from mazeart.styling.end_room import leaving_room, wishes_of
from mazeart.styling.papers import area_of, panels_of, paper_of, runs_to_the_edge
from mazeart.styling.scheme import ColourScheme
from truchet.arrays import Flags, Points
from truchet.geometry.box import Box

_HAIR = 1e-6
"""Millimetres by which rounding may part a panel's edge from the page's."""
_TRACKING = 0.04
_DESCENT = 0.25
_USUAL_MARGIN = 21
"""So many go to the page's shorter side."""
_HEADROOM, _LEADING, _BEFORE_SUBTITLE, _SUBTITLE = 0.95, 1.2, 0.3, 0.55
"""In sizes of the title, but for the leading, which is in each line's own."""
_ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}
_SPARE_HEADROOM = 0.8
"""Of the title's size: how much of the space over it an area may take, and still clear its accents."""


class _Line(NamedTuple):
    text: str
    font: str
    size: float
    baseline: float
    """Below the art. Like the size and the width, it counts in sizes of the title."""
    width: float


def filling_count(room: float, pitch: float, spare: float = 0, *, covers: bool = False) -> int:
    """How many rows or columns fit, or how many it takes if it `covers` the room."""
    if covers:
        room += 0.999 * pitch
    return max(1, int(min((room - spare) / pitch, 1e12) + 1e-6))


class Sheet:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.paper = paper_of(settings.page)
        self.panels = panels_of(settings.page)
        self.wraps = bool(settings.truchet and settings.truchet.wrap)
        self.to_the_edge = runs_to_the_edge(settings)
        trim = self.paper.trim
        short = trim.shorter_side
        if settings.page.margin is not None:
            self.margin = self.length(settings.page.margin)
        else:
            self.margin = 0 if self.wraps else short / _USUAL_MARGIN
        if 2 * self.margin >= short:
            raise InputError(f"leaves no room on the page; use auto, or less than {short / 2:g}mm", "page.margin")
        self.inside = trim.grown(-self.margin)
        self._lines = self._caption_lines()
        self._type_size = self._caption_size() if self._lines else 0
        self._caption_height = (self._lines[-1].baseline + _DESCENT) * self._type_size if self._lines else 0
        if self._caption_height >= self.inside.height:
            raise InputError("leaves no room for the art; make it smaller, or the margin", "caption.size")
        self.above_caption = self.inside._replace(bottom=self.inside.bottom - self._caption_height)
        self.room = leaving_room(self._area(), trim, settings)
        if self.wraps:
            if self._lines or self.margin:
                raise InputError("needs the whole page; remove the margin and the caption", "truchet.wrap")
        elif settings.page.cover:
            if self._lines:
                raise InputError("leaves no room for a caption; remove one or the other", "page.cover")
            self.room = trim if self.to_the_edge else self.paper.media
            for wish in (wish for wish in wishes_of(settings) if self.to_the_edge and not wish.is_empty):
                raise InputError("needs a margin, which page.cover leaves out; remove one or the other", wish.setting)

    def _area(self) -> Box:
        """For the art and what stands at its ends."""
        if self.settings.page.area is None:
            return self.above_caption
        area = area_of(self.settings, self.paper.trim)
        if not self._lines:
            return area
        lowest = self.above_caption.bottom + _SPARE_HEADROOM * self._type_size
        if area.top >= lowest:
            raise InputError("lies under the caption; move it up, or make the caption smaller", "page.area")
        return area._replace(bottom=min(area.bottom, lowest))

    @property
    def has_gaps(self) -> bool:
        """Whether some of the art is lost between panels."""
        return len(self.panels) > 1 and self.length(self.settings.page.gap) > 0

    def shows(self, points: Points, spare: float = 0) -> Flags:
        """Which points of the page lie on a panel, with so much to `spare` on each side that has a gap."""
        whole = self.paper.trim
        corners = whole.clamp(points[:, None] + spare * np.array([-1 - 1j, 1 + 1j]))
        on_each = [panel.trim.grown(_HAIR).holds(corners).all(axis=1) for panel in self.panels]
        return np.asarray(np.any(on_each, axis=0))

    def page_within(self, room: Box, wall: float = 0) -> Box:
        """For a maze that runs to the edge: the middle of an outer wall whose inside has the page's shape."""
        trim = self.paper.trim
        return Placement.fitting(trim, room.grown(-wall)).box(trim).grown(wall)

    def length(self, length: Length, whole: float | None = None) -> float:
        return millimetres(length, self.paper.dpi, whole)

    def in_units(self, length: Length, placement: Placement, unit: float = 1) -> float:
        """In a subject's own units, where 100% is `unit`."""
        return self.length(length, unit * placement.scale) / placement.scale

    def place(self, extent: Box, pad: Length = 0.0, unit: float = 1, share: float = 0.5) -> Placement:
        """Fit `extent` to the room, with `share` of the width `pad` to spare all round.

        A percentage in `pad` is of `unit`, a length in the subject's own units.
        """
        room = self.room
        if (self.settings.page.cover and not self.to_the_edge) or self.wraps:
            scale = max(room.width / extent.width, room.height / extent.height)
            return Placement(scale, room.centre - extent.centre * scale)

        def in_parts(length: Length) -> tuple[float, float]:
            """What is in millimetres, and what is in the subject's units and so grows with it."""
            return self.length(length, 0), self.length(length, unit) - self.length(length, 0)

        style = self.settings.style
        fixed, loose = in_parts(pad)
        if style.casing and (fixed or loose):
            fixed_casing, loose_casing = in_parts(style.casing_width)
            fixed += 2 * fixed_casing
            loose += 2 * loose_casing
        room = room.grown(-fixed * share)
        if room.shorter_side <= 0:
            raise InputError("is wider than the room on the page; make it thinner", "style.line_width")
        return Placement.fitting(extent.grown(loose * share), room)

    def _caption_lines(self) -> list[_Line]:
        caption = self.settings.caption
        if caption.font:
            with blaming(setting="caption.font"):
                open_font(font_name(caption.font, caption.font_weight, SEMIBOLD))
        lines: list[_Line] = []
        baseline = _HEADROOM
        for setting, usual, size, gap in (
            ("title", SEMIBOLD, 1, 0),
            ("subtitle", REGULAR, _SUBTITLE, _BEFORE_SUBTITLE),
        ):
            font = font_name(caption.font, caption.font_weight, usual)
            for number, text in enumerate(getattr(caption, setting).strip().splitlines()):
                baseline += _LEADING * size + (0 if number else gap)
                with blaming(setting=f"caption.{setting}"):
                    lines.append(_Line(text, font, size, baseline, text_width(text, font, _TRACKING) * size))
        return lines

    def _caption_column(self) -> Box:
        """The part of the margins' inside that one panel holds, since words must not run behind a gap."""
        across = self.settings.page.panels[0]
        column = {"left": 0, "centre": across // 2, "right": across - 1}[self.settings.caption.align]
        panel = self.panels[column].trim
        spare = min(self.margin, panel.width / 4) if across > 1 else self.margin
        left = max(self.inside.left, panel.left + spare)
        right = min(self.inside.right, panel.right - spare)
        if left >= right:
            raise InputError("leaves the caption no room on its panel; make it smaller", "page.margin")
        return self.inside._replace(left=left, right=right)

    def _caption_top(self, art: Box) -> float:
        """Under the art, or lower if it would lie across two rows of panels."""
        top = min(art.bottom, self.above_caption.bottom)
        row = next((panel.trim for panel in self.panels if panel.trim.bottom >= top + self._caption_height), None)
        return min(max(top, row.top), self.above_caption.bottom) if row else top

    def _caption_size(self) -> float:
        widest = max(line.width for line in self._lines)
        largest = self._caption_column().width / max(widest + 0.1, 1)
        asked, trim = self.settings.caption.size, self.paper.trim
        if asked is None:
            return min((trim.width * trim.height) ** 0.5 / 42, trim.height / 20, largest)
        size = self.length(asked, trim.shorter_side)
        if not 0 < size <= largest:
            raise InputError(f"must be above 0, and at most {largest:.1f}mm for this text to fit", "caption.size")
        return size

    def caption(self, art: Box) -> Layer:
        """The caption, set under the art as placed. Art with an area of its own leaves it at the foot of the page."""
        if not self._lines:
            return Layer.of("caption", role=Role.CAPTION)
        if self.settings.page.area:
            art = self.above_caption
        caption, size = self.settings.caption, self._type_size
        colours = ColourScheme.of(self.settings.style, blends=False)
        colour = Colour.parse(caption.colour) if caption.colour else colours.on_paper(colours.ink)
        align = _ALIGNMENTS[caption.align]
        widest = max(line.width for line in self._lines) * size
        column = self._caption_column()
        under_art = column._replace(left=max(art.left, column.left), right=min(art.right, column.right))
        span = under_art if widest <= under_art.width else column
        corner = complex(span.left + align * span.width, self._caption_top(art))
        marks = (
            lettering(text, corner + 1j * drop * size, share * size, colour, align=align, font=font, tracking=_TRACKING)
            for text, font, share, drop, _ in self._lines
        )
        return Layer.of("caption", *marks, role=Role.CAPTION)
