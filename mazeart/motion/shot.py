"""A piece as a film sees it: in pixels, whose middles are at whole numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import BLACK, Colour
from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Layer, Mark, Paper, Placement, Role
from mazeart.drawing.warping import Warped
from mazeart.preset.schema import Motion
from mazeart.render.frames import Frame, frame_of
from mazeart.styling.scene import Scene
from mazeart.styling.styler import Styler
from truchet import Tiling
from truchet.arrays import Indices, Points
from truchet.forms.mapping import FormMap
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.records import Value

Moving = Callable[[float], Frame]
"""The frame at each moment, from 0 to 1."""
LINE_ROLES = (Role.STRANDS, Role.WALLS, Role.PASSAGES)


class Solved(NamedTuple):
    drawing: Drawing
    line: Paths
    """The route from its start, in the scene's units. Empty if there is none."""


class Fall(NamedTuple):
    """A form whose pattern repeats inwards."""

    scene: Scene
    flat: Scene
    """The same before it is rolled up."""
    form: FormMap
    window: Box
    """In the flat: one turn across, and one repeat down."""
    outer: Outline
    outline: Outline
    """Less its hubs."""


class Shot(Value):
    styler: Styler
    paper: Paper
    """The page, at the film's resolution."""
    as_asked: Callable[[], Drawing]
    unsolved: Callable[[], Drawing]
    solved: Callable[[], Solved]
    retiled: "Callable[[Tiling | None], Shot]"
    """The same piece with other tiles or, given none, with those of the next seed."""
    in_palette: "Callable[[Sequence[Colour]], Shot]"
    fall: Callable[[int], Fall]
    """Given how many times the size is to double in a repeat, unless `truchet.rows` says."""

    @property
    def scene(self) -> Scene:
        return self.styler.scene

    @property
    def tiling(self) -> Tiling:
        assert self.scene.tiling is not None
        return self.scene.tiling

    @property
    def motion(self) -> Motion:
        return self.styler.settings.motion or Motion()

    @property
    def is_maze(self) -> bool:
        """One line is no puzzle, though it is made as one."""
        return self.scene.corridors is not None and self.scene.corridors.is_maze and not self.scene.one_stroke

    @property
    def is_warped(self) -> bool:
        return isinstance(self.scene.placement, Warped)

    @property
    def is_form(self) -> bool:
        options = self.styler.settings.truchet
        return bool(options and options.form)

    @cached_property
    def still(self) -> Drawing:
        return self.as_asked()

    @property
    def size(self) -> tuple[int, int]:
        return self.paper.pixels

    @property
    def pixels_per_unit(self) -> float:
        return self.scene.placement.scale * self.paper.dpi / INCH

    @property
    def from_page(self) -> Placement:
        scale = self.paper.dpi / INCH
        middle = complex(*self.size) / 2 - (0.5 + 0.5j)
        return Placement(scale, middle - self.paper.media.centre * scale)

    def from_scene(self, paths: Paths) -> Paths:
        return self.from_page(self.scene.placement(paths))

    def points(self, points: Points) -> Points:
        """From the scene's units."""
        return self.from_page.points(self.scene.placement.points(points))

    def in_pixels(self, marks: Iterable[Mark]) -> tuple[Mark, ...]:
        """From the scene's units."""
        return self.from_page.layer(self.scene.placement.layer(Layer.of("marks", *marks))).marks

    def in_units(self, places: Points) -> Points:
        """From pixels to the scene's units, unless a warp bends it."""
        return np.asarray((places - self.points(np.zeros(1, complex))) / self.pixels_per_unit)

    def places(self, which: Indices | None = None) -> Points:
        """Of pixels, which are numbered row by row."""
        width, height = self.size
        y, x = np.divmod(np.arange(width * height) if which is None else which, width)
        return np.asarray(x + 1j * y)

    def pixels_at(self, places: Points) -> Indices:
        """The numbers of the nearest."""
        width, height = self.size
        column = np.rint(places.real).astype(np.intp).clip(0, width - 1)
        row = np.rint(places.imag).astype(np.intp).clip(0, height - 1)
        return np.asarray(row * width + column)

    @property
    def bare(self) -> Frame:
        """One pixel of the background."""
        return self.frame(self.still, []).ravel()[:1]

    def frame(self, drawing: Drawing, layers: Iterable[Layer] | None = None) -> Frame:
        """Of a drawing, or of these layers on its page."""
        return frame_of(replace(drawing, paper=self.paper, layers=drawing.layers if layers is None else tuple(layers)))

    def cover(self, mark: Mark) -> NDArray[np.uint8]:
        """How much of each pixel, up to 255, a white mark in the scene covers."""
        layer = self.scene.placement.layer(Layer.of("mark", mark))
        return frame_of(Drawing(self.paper, BLACK, (layer,))).astype(np.uint8)
