"""Laying a [reveal] figure over a maze, and the number of cells that it needs."""

import math
from typing import NamedTuple

from mazeart.base.errors import InputError, log
from mazeart.preset.schema import Reveal
from mazeart.styling.scene import Scene
from mazeart.subjects.figures import Figure, figure_of
from mazeart.subjects.inset import best_fit
from truchet.geometry.outline import Outline, Silhouette

_TRACKING, _MARGIN = 0.07, 0.06
"""Between letters, in ems; and round a word or a shape, as a share of the art's shorter side."""
_BOLD = 0.9
"""The figure's strokes are as wide as the largest disc that can reach this share of it."""
_TOO_FINE, _FINE, _AMPLE = 2.4, 3.6, 5.2
"""Strokes, in cells: below the first a route cannot go up one and back, and the last is what is chosen."""
_FEWEST_CELLS = 44
"""Across the art, for a figure's outline to be smooth."""
_OUTWEIGHS, _BETWEEN_PIECES = 16, 0.15
"""Cells of the figure to each that leads to it; and an allowance for its gaps, as a share of the art's width."""
_PLAIN = 0.8
"""A figure is plain to see when the route covers so much of it, and so much of the route is in it."""
_PENCIL_MM = 1.0
"""A narrower corridor cannot be followed by hand, and then the figure is never seen."""
_LONG_LINE = 4.5
"""A word so many times as wide as it is high gains by being broken."""


class Hidden(NamedTuple):
    """A figure, laid over some art."""

    figure: Figure
    host: Outline
    outline: Outline

    @classmethod
    def of(cls, reveal: Reveal | None, host: Outline) -> "Hidden | None":
        if reveal is None:
            return None
        if (figure := figure_of(reveal, "reveal", _TRACKING)) is None:
            raise InputError("needs one of text, shape and mask; add one", "reveal")
        return cls(figure, host, host).over(host)

    def over(self, host: Outline) -> "Hidden":
        shape, box = self.figure.outline, host.box
        if isinstance(shape, Silhouette):  # Its margins say where it goes.
            height, width = shape.pixels.shape
            scale = min(box.width / width, box.height / height)
            return Hidden(self.figure, host, shape.placed(scale, box.centre - complex(width, height) * scale / 2))
        centred, room = shape.placed(1, -shape.box.centre), host.area.buffer(-_MARGIN * min(box.width, box.height))
        if room.is_empty or not (fit := best_fit(centred.area.convex_hull, room))[0]:
            raise InputError(
                "has no room inside the maze's shape; use a fuller shape, or reveal.mask", self.figure.setting
            )
        return Hidden(self.figure, host, centred.placed(*fit))

    @property
    def stroke(self) -> float:
        """As a share of the art's width."""
        area, low, high = self.outline.area.simplify(self.host.box.width / 1000), 0.0, self.host.box.width
        for _ in range(11):
            width = (low + high) / 2
            kept = area.buffer(-width / 2, quad_segs=3).buffer(width / 2, join_style="mitre", mitre_limit=1.5)
            low, high = (width, high) if kept.intersection(area).area >= _BOLD * area.area else (low, width)
        return max(low / self.host.box.width, 1e-4)

    def cells_across(self) -> float:
        """Enough for its strokes, and for it to outweigh the ways that lead to it."""
        width, by_strokes = self.host.box.width, max(_AMPLE / self.stroke, _FEWEST_CELLS)
        lead = 1 + _BETWEEN_PIECES - self.outline.box.width / width
        return min(max(by_strokes, _OUTWEIGHS * lead * width**2 / self.outline.area.area), 2 * by_strokes)

    def check(self, across: float, count: int, setting: str) -> None:
        """The art is `across` cells wide, which the `count` of that setting gave."""
        stroke = self.stroke * across
        needed = math.ceil(count * (_FINE + 1) / stroke)
        problem = f"has strokes only {stroke:.1f} cells wide; it needs {setting} = {needed} or more"
        if stroke < _TOO_FINE:
            raise InputError(problem + self._or_shorter, self.figure.setting)
        if stroke < _FINE:
            log.warning("%s %s to be plain%s", self.figure.name, problem, self._or_shorter)

    @property
    def _or_shorter(self) -> str:
        box = self.outline.box
        return ", or a line break in the text" * (self.figure.lines > 0 and box.width > _LONG_LINE * box.height)

    def warn_if_lost(self, scene: Scene) -> None:
        """Where the route does not show the figure, or nobody could draw it."""
        assert scene.corridors is not None
        shares = scene.corridors.revealed()
        if min(shares.values(), default=1) < _PLAIN:
            covered, inside = (round(100 * share) for share in shares.values())
            problem = f"the route covers {covered}% of it, and is {inside}% inside it"
            log.warning("%s is faint: %s; use more columns, or nearer ends", self.figure.name, problem)
        if (width := scene.corridors.free_width() * scene.placement.scale) < _PENCIL_MM:
            problem = f"lies in corridors of {width:.1f}mm, too fine for a pencil"
            log.warning("%s %s; use a larger page%s", self.figure.name, problem, self._or_shorter)

    @property
    def usual_ends(self) -> tuple[str, str] | None:
        """A word is read from left to right."""
        return ("left", "right") if self.figure.lines == 1 else None
