"""The marks at a maze's start and finish, and where the route meets them.

An opening gets an arrow: inside it if it is wide enough for one that can be found, and otherwise out in the margin.
Any other end gets a dot to start at or a ring to finish in, and so does the middle of an empty clearing.
"""

from typing import NamedTuple

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.model import Fill, Layer, Mark, Role
from mazeart.maze.design import Design
from mazeart.maze.model import DOORSTEP, End, Maze
from mazeart.styling.end_room import is_empty_inset
from mazeart.styling.papers import paper_of, runs_to_the_edge
from mazeart.styling.styler import Styler
from truchet.geometry.outline import Outline, Polygons
from truchet.geometry.paths import Paths

_LENGTH, _NOTCH = 1.75, 0.5
_ARROW = np.array([-0.85j, _LENGTH, 0.85j, _NOTCH])
"""In sizes, pointing right. A plain triangle would point three ways at once; the notch says which is meant."""
_RING = 0.48
"""The hole in the finish mark, as a share of its radius."""
_FINDABLE, _AMPLE = 0.008, 0.012
"""Sizes, as shares of the art's longer side: the least that the eye finds unaided, and that of a mark with room."""
_FINDABLE_MM, _LARGEST = 2.4, 0.02
"""On small paper, an arrow needs this size, which makes it over 4 mm long; but on a stamp, no more than that share."""
_HARD_TO_FIND = 0.005
"""A mark that must stay smaller than this gets a halo."""
_ON_THE_FRAME = 0.78
"""The size of a round mark in half a room, as a share of the usual."""
_HALO, _HALO_ALPHA = 1.7, 0.35
"""The disc that shows where a small mark is: its radius in ample sizes, and how much it hides."""
_BESIDE_CLEARING = 1.5
"""A door is so near to its clearing, in cells or tiles, and the outer wall is not."""
_OFF_THE_EDGE = 0.015
"""The share of the page that an arrow leaves to the guillotine."""
_INSIDE_THE_EDGE = 0.15
"""In its own sizes, how far a mark stays from the edge of a page that has no margin."""
_ROUND_THE_WORDS = 0.06
"""The share of a clearing's width that is bare all round what is written in it."""


class Marker(NamedTuple):
    place: complex
    """The tail of an arrow, or the middle of a round mark."""
    size: float
    way: complex = 0j
    """In which an arrow points."""

    def outline(self, *, starts: bool) -> Paths:
        if self.way:
            return Paths.polyline(self.place + self.way * self.size * _ARROW, closed=True)
        centre = np.array([self.place])
        disc = Paths.circles(centre, self.size)
        return disc if starts else Paths.concat([disc, Paths.circles(centre, self.size * _RING).flipped()])

    @property
    def middle(self) -> complex:
        return self.place + self.way * self.size * _LENGTH / 2

    def overrun(self, point: complex, outward: complex, width: float, *, starts: bool) -> float:
        """How far a route that ends at `point` must go on `outward` to end under this mark; or, below 0, stop short."""
        if self.way:
            # Its round end is hidden where the arrow is solid, and must not blunt the tip of one that finishes.
            along = 0.7 * _LENGTH * self.size if starts else _NOTCH * self.size
            return ((self.place + self.way * along - point) * outward.conjugate()).real
        short = abs(self.place - point)
        return -short if starts else -short - _RING * self.size - width / 2


def _clearing_by(styler: Styler, end: End) -> Outline:
    """The nearest, since a double spiral has two."""
    import shapely

    assert styler.scene.clearing is not None
    door = shapely.Point((end.opening or 0).real, (end.opening or 0).imag)
    return Polygons(min(shapely.get_parts(styler.scene.clearing.area), key=door.distance))


def faces_clearing(styler: Styler, end: End) -> bool:
    clearing = styler.scene.clearing
    if clearing is None or end.opening is None:
        return False
    scale = styler.scale_at(np.array([end.opening])).item()
    step = styler.scene.unit / 4 * scale
    at_door, beyond = clearing.distance(end.opening + end.outward * np.array([0, step]))
    return bool(beyond > at_door > -_BESIDE_CLEARING * scale)


def heart_of_clearing(styler: Styler, end: End) -> complex | None:
    """Its middle, if this end leads into a clearing with nothing in it."""
    settings = styler.settings
    if not faces_clearing(styler, end) or (settings.inset and not is_empty_inset(settings)):
        return None
    middle = _clearing_by(styler, end).area.centroid
    return complex(middle.x, middle.y)


def marker_of(styler: Styler, maze: Maze, end: End, *, starts: bool) -> Marker:
    scene = styler.scene
    usual = styler.corridors.marker_radius() * styler.scale_at(maze.places[[end.cell]]).item()
    side = scene.extent.longer_side
    findable = float(np.clip(_FINDABLE_MM / scene.placement.scale, _FINDABLE * side, _LARGEST * side))
    ample = usual if maze.clearance is None else min(usual, 2 * _AMPLE * side)
    ample = max(ample, _AMPLE * side, findable)
    if (heart := heart_of_clearing(styler, end)) is not None:
        return Marker(heart, min(1.5 * ample, _clearing_by(styler, end).box.width / 6))
    if faces_clearing(styler, end):
        return _beside_words(styler, end, ample, starts=starts)
    inside = _inside(maze, end, usual, starts=starts)
    if runs_to_the_edge(styler.settings):
        return _on_the_page(styler, inside)
    # A pen keeps within the margins.
    if end.opening is None or not styler.medium.overpaints:
        return inside
    # Where corridors vary, the route may come to the opening from one side, with no room to meet an arrow's tail.
    # On a floor of many colours, an arrow is harder to find than on the paper.
    suits_inside = maze.clearance is None and not styler.fill.floods
    if suits_inside and inside.size >= findable:
        return inside
    least = max(_FINDABLE * side, inside.size if suits_inside else inside.size / 2)
    for size in np.geomspace(ample, least, 5).tolist():
        if _has_room_outside(styler, maze, end, size):
            return _arrow(end, styler.corridors.thickness / 2, size, starts=starts)
    return inside


def _on_the_page(styler: Styler, marker: Marker) -> Marker:
    """Moved in as far as it must be, where the outer wall lies beyond the trim."""
    page = styler.scene.extent.grown(-_INSIDE_THE_EDGE * marker.size)
    corners = marker.outline(starts=True).bounds.corners
    moves = page.clamp(corners) - corners
    across, down = (each[np.abs(each).argmax()] for each in (moves.real, moves.imag))
    return marker._replace(place=marker.place + complex(across, down))


def _arrow(end: End, beyond: float, size: float, *, starts: bool) -> Marker:
    """On the line through an opening, with its inner end so far beyond it."""
    assert end.opening is not None
    inner = end.opening + end.outward * beyond
    if starts:
        return Marker(inner + end.outward * _LENGTH * size, size, -end.outward)
    return Marker(inner, size, end.outward)


def _inside(maze: Maze, end: End, usual: float, *, starts: bool) -> Marker:
    cell = complex(maze.places[end.cell])
    place = cell if end.opening is None or end.outward else end.opening
    size = usual
    if maze.clearance is not None:
        size = float(np.clip(maze.clearance(np.array([place]))[0], usual / 2, usual))
    if not end.outward:
        return Marker(place, size)
    if end.opening in (None, cell):
        return Marker(place - end.outward * DOORSTEP, _ON_THE_FRAME * size)
    return _arrow(end, -_LENGTH * size, size, starts=starts)


def _beside_words(styler: Styler, end: End, size: float, *, starts: bool) -> Marker:
    """In a clearing, as far from the door as its words allow."""
    clearing = _clearing_by(styler, end)
    threshold = -float(clearing.distance(np.array([end.opening]))[0])
    depth = max(threshold, 0) + _ROUND_THE_WORDS * clearing.box.width
    size = min(size, depth / _LENGTH)
    return _arrow(end, min(depth - _LENGTH * size, _LENGTH * size), size, starts=starts)


def _has_room_outside(styler: Styler, maze: Maze, end: End, size: float) -> bool:
    """Whether an arrow there would be on the paper, and off the rest of the maze."""
    assert end.opening is not None
    if not (end.outward and isinstance(styler.corridors, Design)):
        return False
    length = _LENGTH * size + styler.corridors.thickness / 2
    far = end.opening + end.outward * length
    corners = far + end.outward * size * np.array([1j, -1j])
    placement = styler.scene.placement
    trim = paper_of(styler.settings.page).trim
    on_paper = trim.grown(-_OFF_THE_EDGE * trim.shorter_side).holds(placement.points(corners)).all()
    reach = 0.7 * length
    level = maze.places[np.abs(maze.places.imag - far.imag) <= reach]
    return bool(on_paper and (np.abs(level - far) > reach).all())


def markers_of(styler: Styler, maze: Maze) -> tuple[Marker, list[Marker]]:
    finishes = [marker_of(styler, maze, end, starts=False) for end in maze.exits]
    return marker_of(styler, maze, maze.entrance, starts=True), finishes


def marker_layer(styler: Styler, start: Marker, finishes: list[Marker], colours: tuple[Colour, Colour]) -> Layer:
    """Its first mark is the start's, and its second the finishes'."""
    marks: list[Mark] = [
        Fill(start.outline(starts=True), colours[0], solid=True),
        Fill(Paths.concat(each.outline(starts=False) for each in finishes), colours[1], solid=True),
    ]
    side = styler.scene.extent.longer_side
    # With no frame to have a gap in it, only the marks tell where the ends are.
    least = (_AMPLE if runs_to_the_edge(styler.settings) else _HARD_TO_FIND) * side
    for some, colour in zip(([start], finishes), colours, strict=True):
        small = np.array([each.middle for each in some if each.size < least], complex)
        # In the walls' own colour, a halo would look like a blot.
        if styler.medium.overpaints and colour != styler.colours.ink and not styler.scene.photo:
            marks.append(Fill(Paths.circles(small, _HALO * _AMPLE * side), colour.faded(_HALO_ALPHA)))
    return Layer.of("markers", *marks, role=Role.MARKERS)
