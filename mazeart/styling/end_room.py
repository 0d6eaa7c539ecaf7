"""What a preset wants beside a maze's ends, and the room that the page keeps for it. Lengths are millimetres."""

from typing import NamedTuple

from mazeart.base.errors import InputError
from mazeart.base.units import POINT
from mazeart.preset.schema import Settings
from mazeart.styling.papers import makes_a_maze
from truchet.geometry.box import Box

_PICTURE, _WORDS, _ARROW = 0.16, 0.03, 0.03
"""Shares of the page's shorter side: a picture's longer side, the size of type, and the room for an end's mark."""
SMALLEST_TYPE = 8 * POINT
_EMS_A_LETTER, _MOST_EMS, _EMS_A_LINE = 0.6, 8, 1.4
"""The room for words: to the left or the right of the art, at most there, and above or below it."""
_WIDE = 1.25
"""A page so much wider than it is high has more room beside a bundled shape than above and below it."""
_ALL_SIDES = ("left", "top", "right", "bottom")


class Wish(NamedTuple):
    """For one end. Its `name` is start or finish."""

    name: str
    picture: str | None
    text: str

    @property
    def setting(self) -> str:
        return f"style.{self.name}_{'picture' if self.picture else 'text'}"

    @property
    def is_empty(self) -> bool:
        return not (self.picture or self.text)


class Sizes(NamedTuple):
    picture: float
    type: float
    arrow: float

    @classmethod
    def on(cls, trim: Box) -> "Sizes":
        short = trim.shorter_side
        return cls(_PICTURE * short, max(_WORDS * short, SMALLEST_TYPE), _ARROW * short)

    def depth(self, wish: Wish, side: str) -> float:
        """Of the strip in which it stands, on that side of the art."""
        lines = wish.text.splitlines()
        if side in ("left", "right"):
            ems = min(_EMS_A_LETTER * max(map(len, lines), default=0), _MOST_EMS)
        else:
            ems = _EMS_A_LINE * len(lines)
        return self.arrow + max(self.picture * bool(wish.picture), ems * self.type)


def wishes_of(settings: Settings) -> tuple[Wish, Wish]:
    style = settings.style
    start = Wish("start", style.start_picture, style.start_text.strip())
    return start, Wish("finish", style.finish_picture, style.finish_text.strip())


def is_empty_inset(settings: Settings) -> bool:
    inset = settings.inset
    return inset is not None and not (inset.text.strip() or inset.picture)


def runs_across(trim: Box, settings: Settings) -> bool:
    """Whether automatic ends with pictures go to the left and the right, which leaves the art larger."""
    options = settings.truchet or settings.maze
    is_form = settings.truchet and settings.truchet.form
    return bool(options and options.shape and not is_form and trim.width >= _WIDE * trim.height)


def leaving_room(room: Box, trim: Box, settings: Settings) -> Box:
    """For the art, less a strip on each side where an end with a picture or words may lie."""
    options = settings.truchet or settings.maze
    if options is None or not makes_a_maze(settings):
        return room
    sizes = Sizes.on(trim)
    depths = dict.fromkeys(_ALL_SIDES, 0.0)
    is_rectangle = not options.has_figure
    is_one_word = settings.reveal and len((settings.reveal.text or "").splitlines()) == 1
    usuals = ("left", "right") if is_one_word or runs_across(trim, settings) else ("top", "bottom")
    is_read = bool(settings.maze and settings.maze.file)
    for wish, asked, usual in zip(wishes_of(settings), (options.start, options.end), usuals, strict=True):
        if wish.is_empty:
            continue
        for side in _ALL_SIDES if is_read else _sides(asked or usual, is_rectangle=is_rectangle):
            depths[side] = max(depths[side], sizes.depth(wish, side))
    left, top, right, bottom = depths.values()
    if left + right >= room.width or top + bottom >= room.height:
        setting = next(wish.setting for wish in wishes_of(settings) if not wish.is_empty)
        raise InputError("leaves no room for the maze; use fewer lines, a smaller margin or a larger page", setting)
    return Box(room.left + left, room.top + top, room.right - right, room.bottom - bottom)


def _sides(place: object, *, is_rectangle: bool) -> tuple[str, ...]:
    """Those on which an end at that place may open. At the corner of a rectangle, it opens up or down."""
    if place == "centre":
        return ()
    if not isinstance(place, str) or place == "farthest":
        return _ALL_SIDES
    sides = tuple(place.split("-"))
    return sides[:1] if is_rectangle else sides
