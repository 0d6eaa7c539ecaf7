"""The pictures and words at a maze's ends, set upright on the page where there is no ink. Lengths are millimetres.

Each is a box that is tried at many places round its end, and then at smaller sizes. Of the places that are clear of
the art, it takes the one nearest to where a hand would put it: straight out from the opening.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeart.base.errors import InputError, blaming
from mazeart.drawing.lettering import CAP_HEIGHT, SEMIBOLD, font_name, lettering
from mazeart.drawing.model import Fill, Layer, Mark, Placement, Raster, Role, Stroke
from mazeart.maze.model import End, Maze
from mazeart.readers.clip_art import picture_path
from mazeart.styling.end_room import SMALLEST_TYPE, Sizes, Wish, wishes_of
from mazeart.styling.layers import emblem_marks
from mazeart.styling.markers import faces_clearing, heart_of_clearing, marker_of
from mazeart.styling.sheet import Sheet
from mazeart.styling.styler import Styler
from truchet.arrays import Flags, Points, Reals, as_pairs
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

if TYPE_CHECKING:
    from mazeart.drawing.emblem import Emblem

_PICTURE_SHARES = (1, 0.88, 0.76, 0.64, 0.52, 0.42, 0.33, 0.25, 0.19)
_TYPE_SHARES = (1, 0.85, 0.7, 0.55)
"""Of the usual sizes, tried in turn."""
_AIR, _NEAR = 0.2, 1.5
"""In the usual size of type: the space kept round a box, and the farthest that it may stand from its end."""
_TRIES = 41
"""Places across, and as many down."""
_LEADING = 1.2


class _Spot(NamedTuple):
    """What a box is to stand beside, and the way from that in which it would best lie. With no way, it lies on it."""

    beside: Box
    way: complex


class _Ground:
    """The page round one end, and what is drawn on it."""

    def __init__(self, layers: Sequence[Layer], page: Box, around: complex, sizes: Sizes) -> None:
        self._page = page
        self._air = _AIR * sizes.type
        self._near = _NEAR * sizes.type
        self._reach = page.longer_side / 2
        self._around = around
        self._ink = [self._sampled(mark) for layer in layers for mark in layer.marks if not isinstance(mark, Raster)]
        self.taken: list[Box] = []

    def _sampled(self, mark: Mark) -> tuple[Points, float]:
        """Points along its lines or edges, and how far its ink reaches from them."""
        assert not isinstance(mark, Raster)
        parts = mark.paths.segments
        parts = parts[np.abs(parts.start - self._around) < self._reach + parts.lengths]
        points = Paths.apart(parts).divided(parts.lengths / self._air).points()[0] if len(parts) else parts.start
        return points, mark.width / 2 if isinstance(mark, Stroke) else 0

    def place_for(self, size: complex, spot: _Spot) -> Box | None:
        """For a box of that width and height."""
        page = self._page
        if size.real > page.width or size.imag > page.height:
            return None
        half = size / 2
        touching = half + spot.beside.size / 2
        steps = np.linspace(-1, 1, _TRIES)
        offsets = (steps * (touching.real + self._near) + 1j * steps[:, None] * (touching.imag + self._near)).ravel()
        on_page = Box.around(np.array([page.origin + half, complex(page.right, page.bottom) - half]))
        centres = on_page.clamp(spot.beside.centre + offsets)
        gaps = _gaps(centres - spot.beside.centre, touching)
        ideal = spot.beside.centre + complex(spot.way.real * touching.real, spot.way.imag * touching.imag)
        # Inside a maze, a picture that missed its end would name another cell.
        is_by_it = (gaps >= self._air) & (gaps <= self._near) if spot.way else gaps == 0
        possible = is_by_it & self._is_clear(centres, half)
        if not possible.any():
            return None
        costs = np.where(possible, gaps + np.abs(centres - ideal) / 2, np.inf)
        centre = complex(centres[costs.argmin()])
        return Box.around(np.array([centre - half, centre + half]))

    def _is_clear(self, centres: Points, half: complex) -> Flags:
        from scipy.spatial import KDTree

        clear = np.ones(len(centres), bool)
        tried = Box.around(centres)
        for points, reach in self._ink:
            spans = np.array([half.real, half.imag]) + reach + self._air
            near = as_pairs(points[tried.grown(spans.max()).holds(points)])
            if len(near):
                clear &= KDTree(near / spans).query(as_pairs(centres) / spans, p=np.inf, distance_upper_bound=1)[0] > 1
        for box in self.taken:
            clear &= _gaps(centres - box.centre, half + box.size / 2) >= self._air
        return clear


def _gaps(offsets: Points, touching: complex) -> Reals:
    """Between two boxes whose middles are so far apart."""
    across = (np.abs(offsets.real) - touching.real).clip(0)
    return np.asarray(np.hypot(across, (np.abs(offsets.imag) - touching.imag).clip(0)))


class EndPictures:
    """Placed once, among the layers as a screen shows them, so that every medium has them in the same places."""

    def __init__(self, styler: Styler, sheet: Sheet, maze: Maze, layers: Sequence[Layer]) -> None:
        self._sizes = Sizes.on(sheet.paper.trim)
        caption = styler.settings.caption
        self._font = font_name(caption.font, caption.font_weight, SEMIBOLD)
        self._pictures: dict[str, Emblem] = {}
        self._words: list[tuple[str, Placement]] = []
        self.boxes: list[Box] = []
        for wish, end in zip(wishes_of(styler.settings), (maze.entrance, maze.exits[0]), strict=True):
            if not wish.is_empty:
                self._place(styler, sheet, maze, layers, wish, end)

    def _place(self, styler: Styler, sheet: Sheet, maze: Maze, layers: Sequence[Layer], wish: Wish, end: End) -> None:
        if styler.scene.one_stroke:
            raise InputError(
                "needs an opening, which one closed line has not; remove it, or use a maze of walls", wish.setting
            )
        starts = wish.name == "start"
        spot = _spot_of(styler, maze, end, starts=starts)
        if spot.way and styler.style.markers:
            mark = Fill(marker_of(styler, maze, end, starts=starts).outline(starts=starts), styler.colours.ink)
            layers = [*layers, styler.scene.placement.layer(Layer.of("marker", mark))]
        ground = _Ground(layers, sheet.above_caption, spot.beside.centre, self._sizes)
        ground.taken = list(self.boxes)
        if not wish.picture:
            has_room = self._place_words(styler, wish, ground, spot)
        else:
            has_room = self._place_picture(styler, wish, ground, spot, sheet.inside)
        if not has_room:
            raise InputError(f"has no room beside its end; {_cure(wish)}", wish.setting)

    def _place_picture(self, styler: Styler, wish: Wish, ground: _Ground, spot: _Spot, page: Box) -> bool:
        """As large as leaves room for its words."""
        from mazeart.drawing.emblem import open_emblem

        assert wish.picture is not None
        with blaming(setting=wish.setting):
            emblem = open_emblem(picture_path(wish.picture))
        usual = emblem.box.size * self._sizes.picture / emblem.box.longer_side
        for share in _PICTURE_SHARES:
            box = ground.place_for(share * usual, spot)
            if box is None:
                continue
            ground.taken.append(box)
            if not wish.text or self._place_words(styler, wish, ground, _Spot(box, _way_to_words(box, spot, page))):
                self._pictures[wish.name] = emblem.fitted(box)
                self.boxes.append(box)
                return True
            ground.taken.pop()
        return False

    def _place_words(self, styler: Styler, wish: Wish, ground: _Ground, spot: _Spot) -> bool:
        with blaming(setting=f"style.{wish.name}_text"):
            own = _bounds_of(self._lines(wish.text, styler))
        sizes = (share * self._sizes.type for share in _TYPE_SHARES)
        for size in (size for size in sizes if size >= SMALLEST_TYPE):
            if box := ground.place_for(size * own.size, spot):
                self._words.append((wish.text, Placement.fitting(own, box)))
                self.boxes.append(box)
                return True
        return False

    def _lines(self, text: str, styler: Styler) -> Layer:
        """At a size of 1."""
        lines = (
            lettering(line.strip(), 1j * (CAP_HEIGHT + row * _LEADING), 1, styler.lettering_colour, font=self._font)
            for row, line in enumerate(text.splitlines())
        )
        layer = Layer.of("words", *lines)
        if not layer.marks:
            raise InputError("has no letters that can be drawn; change it, or remove it")
        return layer

    def among(self, layers: Iterable[Layer], styler: Styler) -> list[Layer]:
        """The layers and these. Inside a maze, they take the place of their end's mark."""
        kept = [self._uncovered(layer) if layer.role is Role.MARKERS else layer for layer in layers]
        return [*kept, Layer.of("ends", *self._marks(styler), role=Role.CAPTION)]

    def _uncovered(self, markers: Layer) -> Layer:
        marks = []
        for mark in markers.marks:
            assert isinstance(mark, Fill)
            middles = np.array([mark.paths[n : n + 1].bounds.centre for n in range(len(mark.paths))])
            is_covered = np.any([box.holds(middles) for box in self.boxes], axis=0)
            marks.append(replace(mark, paths=mark.paths[~is_covered]))
        return Layer.of(markers.name, *marks, role=markers.role)

    def picture(self, name: str, styler: Styler) -> list[Mark]:
        """That of the start or the finish, if it has one."""
        return emblem_marks(styler, self._pictures[name]) if name in self._pictures else []

    def _marks(self, styler: Styler) -> Iterator[Mark]:
        for name in self._pictures:
            yield from self.picture(name, styler)
        for text, placement in self._words:
            yield from placement.layer(self._lines(text, styler)).marks


def _bounds_of(layer: Layer) -> Box:
    return Paths.concat(mark.paths for mark in layer.marks if not isinstance(mark, Raster)).bounds


def _cure(wish: Wish) -> str:
    moving = 'move that end to the edge; or add an empty [inset], and put the end at "centre"'
    return f"shorten {wish.name}_text or break it into lines; or {moving}" if wish.text else moving


def _spot_of(styler: Styler, maze: Maze, end: End, *, starts: bool) -> _Spot:
    """Beyond the end's mark, if that stands outside its opening."""
    point = maze.point_of(end)
    way = end.outward
    if (heart := heart_of_clearing(styler, end)) is not None:
        point = heart
        way = 0j
    elif styler.style.markers and way and not faces_clearing(styler, end):
        corners = marker_of(styler, maze, end, starts=starts).outline(starts=starts).points()[0]
        point += way * max(styler.corridors.thickness / 2, float(((corners - point) / way).real.max()))
    else:
        point += way * styler.corridors.thickness / 2
    tick = styler.scene.placement(Paths.single(Segments.of((point, point + (way or 1) / 1000))))
    on_page = complex(tick.starts[0])
    heading = complex(tick.ends[0]) - on_page
    return _Spot(Box.around(np.array([on_page])), heading / abs(heading) if way else 0j)


def _way_to_words(picture: Box, spot: _Spot, page: Box) -> complex:
    """Beside a picture that stands over or under the art, towards the middle of the page. Otherwise below it."""
    if abs(spot.way.imag) <= abs(spot.way.real):
        return 1j
    return 1 if picture.centre.real <= page.centre.real else -1
