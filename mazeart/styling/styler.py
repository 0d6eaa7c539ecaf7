"""A scene, the style that it is to have, and what it is to be drawn with."""

from collections.abc import Callable, Hashable
from dataclasses import field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from msgspec import structs

from mazeart.base.blending import differences
from mazeart.base.colours import Colour
from mazeart.base.units import INCH, Length, millimetres
from mazeart.drawing.linework import at_both_ends
from mazeart.drawing.model import Stroke
from mazeart.maze.corridors import Corridors
from mazeart.preset.automatic import fill_of, stroke_of
from mazeart.preset.colouring import FillKind, StrokeKind
from mazeart.preset.schema import Settings, Style
from mazeart.styling.scene import Scene
from mazeart.styling.scheme import ColourScheme
from truchet.arrays import Points, Reals
from truchet.geometry.segments import Segments
from truchet.records import Value

_SEAM_MM, _SEAM_PIXELS, _WIDEST_SEAM = 0.4, 2.5, 0.15
"""A stroke that hides a seam is a couple of pixels wide, unless that would show beyond the smallest shapes."""
_WIDEST_REGION_SEAM = 0.22
"""Whole regions are larger than facets, and have room for more."""


class Medium(Value):
    """Widths are in millimetres."""

    thinnest: float = 0
    """No line comes out finer."""
    widest: float = np.inf
    overpaints: bool = True
    """Whether one mark can hide, clip or blend into another. If not, nothing is drawn twice."""

    @property
    def is_one_width(self) -> bool:
        return self.widest == self.thinnest

    @classmethod
    def pen(cls, width: float, *, passes: bool) -> "Medium":
        return cls(width, np.inf if passes else width, overpaints=False)


SCREEN = Medium()
Kept = dict[tuple[str, Medium], tuple[Hashable, Any]]
"""Geometry, by its name and its medium, with what it was made for."""
_Geometry = TypeVar("_Geometry")


class Styler(Value):
    scene: Scene
    settings: Settings
    medium: Medium = SCREEN
    kept: Kept = field(default_factory=dict, repr=False)
    """Shared by the stylers of one scene, so that other colours cost no geometry."""

    def once(self, name: str, make: Callable[[], _Geometry], *depends_on: Hashable) -> _Geometry:
        """What `make` gave last time, unless the scene or one of the things that it `depends_on` has changed.

        Only settings that leave a scene as it is need be named: `subjects/restyling.py` lists them.
        """
        slot = name, self.medium
        made_for = self.scene, *depends_on
        entry = self.kept.get(slot)
        if entry is None or entry[0] != made_for:
            entry = self.kept[slot] = made_for, make()
        return cast(_Geometry, entry[1])

    def alone(self) -> "Styler":
        """For something that is itself kept. It would otherwise hold its own keeper, and be freed late."""
        return replace(self, kept={})

    def in_style(self, **changes: object) -> "Styler":
        return replace(self, settings=structs.replace(self.settings, style=structs.replace(self.style, **changes)))

    @property
    def style(self) -> Style:
        return self.settings.style

    @property
    def corridors(self) -> Corridors:
        assert self.scene.corridors is not None
        return self.scene.corridors

    @cached_property
    def fill(self) -> FillKind:
        return fill_of(self.settings, self.scene.tiling)

    @property
    def stroke(self) -> StrokeKind:
        return stroke_of(self.settings)

    def width(self, length: Length) -> float:
        """A width from the settings, in the scene's own units."""
        scale = self.scene.placement.scale
        return millimetres(length, self.settings.page.dpi, self.scene.unit * scale) / scale

    @cached_property
    def colours(self) -> ColourScheme:
        return ColourScheme.of(self.style, blends=self.medium.overpaints)

    @cached_property
    def casing(self) -> float:
        """The width of the outline on each side of a line."""
        if not (self.style.casing and self.scene.widest_casing):
            return 0
        width = min(self.width(self.style.casing_width), self.scene.widest_casing)
        # In print it is only the edge of a wider line, and so may be finer than any line can.
        return width if self.medium.overpaints else float(self.inked(width))

    @property
    def casing_colour(self) -> Colour | None:
        return Colour.parse(self.style.casing) if self.style.casing else None

    @property
    def pens(self) -> list[Colour]:
        """Those that the preset names, if it is being plotted."""
        return [] if self.medium.overpaints else [Colour.parse(name) for name in self.settings.plot.pens or ()]

    def legible_on(self, ground: Colour) -> Colour:
        """For marks that usually have the ink's colour, or on ink the paper's. A casing's may show better."""
        usual = self.colours.ink if ground == self.colours.paper else self.colours.paper
        choices = [usual, self.casing_colour] if self.casing_colour else [usual]
        return choices[int(differences(choices, ground).argmax())]

    @property
    def lettering_colour(self) -> Colour:
        """For words on the paper."""
        return self.colours.on_paper(self.legible_on(self.colours.paper))

    @property
    def seam(self) -> float:
        return self._seam(_WIDEST_SEAM)

    @property
    def region_seam(self) -> float:
        return self._seam(_WIDEST_REGION_SEAM)

    def _seam(self, widest: float) -> float:
        scene = self.scene
        wanted = max(_SEAM_MM, _SEAM_PIXELS * INCH / self.settings.page.dpi) / scene.placement.scale
        return min(wanted, widest * scene.unit) if self.medium.overpaints else 0

    def scale_at(self, points: Points) -> Reals:
        return self.scene.local_scale(points) if self.scene.local_scale else np.ones(())

    def scales(self, segments: Segments) -> Reals:
        """The scene's local scale at the start and at the end of each."""
        scale = self.scene.local_scale
        return at_both_ends(segments, scale) if scale else np.ones(())

    def to_scale(self, stroke: Stroke, most: float = 1) -> Stroke:
        """Thinned where the tiles shrink. A pen's line is not, unless it is one of several side by side."""
        is_one_pass = self.inked(stroke.width) == self.inked(0) and not self.casing
        if self.scene.local_scale is None or is_one_pass:
            return stroke
        return replace(stroke, taper=self.scales(stroke.paths.segments).clip(max=most))

    def inked(self, widths: Reals | float) -> Reals:
        """How wide lines come out, in the scene's units."""
        scale = self.scene.placement.scale
        return np.asarray(np.clip(widths, self.medium.thinnest / scale, self.medium.widest / scale))
