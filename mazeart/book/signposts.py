"""The words at a maze's start and finish. They are upright, and never over its ink."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeart.base.colours import BLACK, WHITE
from mazeart.book.schema import Labels
from mazeart.book.typesetting import SMALLEST_TYPE
from mazeart.drawing.lettering import lettering
from mazeart.drawing.model import Fill, Layer, Mark, Placement, Raster, Role, Stroke
from mazeart.pipeline.piece import Piece
from mazeart.styling.end_room import wishes_of
from truchet.arrays import as_pairs
from truchet.geometry.box import Box
from truchet.geometry.scan import covers

_SIZE = 1.1 * SMALLEST_TYPE
_ROOM, _CLEARANCE = 4.4, 0.9
"""Millimetres: the height of the strip beside the art in which a word lies, and the space kept round a word."""
_OFF_THE_WALL = 0.4
"""Millimetres. A thick outer wall stands out beyond the art's box, and pushes a word before it."""
_NEAR, _REACH = _ROOM + 1, 7
"""An end so near to a side has its word beyond that side. Any other has it within reach, or else in a key."""


class Signpost(NamedTuple):
    word: str
    width: float
    point: complex
    opens: bool
    size: float

    @property
    def room(self) -> float:
        return _ROOM + self.size - _SIZE


class Signposts:
    def __init__(self, piece: Piece, labels: Labels, font: str, scale: float) -> None:
        self._size = scale * _SIZE
        self._piece = piece
        self._font = font
        self._posts: list[Signpost] = []
        if piece.is_maze:
            maze = piece.maze()
            ends = zip(
                (labels.start, labels.finish), (maze.entrance, maze.exits[0]), wishes_of(piece.preset), strict=True
            )
            for label, end, wish in ends:
                word = label if wish.is_empty else ""
                point = piece.scene.placement.point(maze.point_of(end))
                width = lettering(word, 0, self._size, BLACK, font=font).paths.bounds.width if word.strip() else 0
                self._posts.append(Signpost(word, width, point, end.opening is not None, self._size))

    def leaving_room(self, slot: Box) -> Box:
        """For the words that stand to the left or the right."""
        left = right = 0.0
        for post in self._posts:
            distance, outward = _nearest_side(post.point, self._piece.art)
            if post.word and post.opens and outward.real:
                room = post.width + 2 * _CLEARANCE - (distance / 2 if distance > _NEAR else 0)
                if outward.real < 0:
                    left = max(left, room)
                else:
                    right = max(right, room)
        return slot._replace(left=slot.left + left, right=slot.right - right)

    def marks(self, placement: Placement, layers: Sequence[Layer], slot: Box) -> Iterator[Mark]:
        art = placement.box(self._piece.art)
        taken: list[Mark] = []
        keyed: list[int] = []
        drawn = [mark for layer in layers for mark in layer.marks]
        arrows = [mark for layer in layers if layer.role is Role.MARKERS for mark in layer.marks]
        walls = (mark for layer in layers if layer.role is Role.WALLS for mark in layer.marks)
        wall = max((mark.width for mark in walls if isinstance(mark, Stroke)), default=0)
        for number, post in enumerate(self._posts):
            if not post.word:
                continue
            post = post._replace(point=placement.point(post.point))
            centre = _beside(post, art, wall / 2 + _OFF_THE_WALL, slot, [*arrows, *taken])
            if centre is None:
                centre = _in_the_clear(post, [*drawn, *taken], art, slot)
            if centre is None:
                keyed.append(number)
            else:
                taken.append(lettering(post.word, centre + 0.35j * self._size, self._size, BLACK, font=self._font))
        yield from taken
        yield from self._key(keyed, placement, art, taken)

    def _key(self, ends: list[int], placement: Placement, art: Box, taken: list[Mark]) -> Iterator[Mark]:
        """Under the art: each end's own mark, and its word."""
        if not ends:
            return
        piece = self._piece
        marked = piece if piece.preset.style.markers else Piece.of(piece.preset.changed({"style.markers": True}))
        signs = placement.layer(piece.scene.placement.layer(marked.markers(marked.maze())[0])).marks
        width = sum(self._posts[end].width + 3 * self._size for end in ends)
        crowded = any(
            isinstance(m, Fill) and m.paths.bounds.top > art.bottom and m.paths.bounds.left < art.left + width
            for m in taken
        )
        here = complex(art.right - width if crowded else art.left, art.bottom + self._posts[0].room / 2 + 0.3)
        for end, sign in ((end, signs[end]) for end in ends if end < len(signs)):
            assert isinstance(sign, Fill)
            box = sign.paths.bounds
            scale = 0.9 * self._size / max(box.width, box.height)
            if marked is not piece:
                yield sign
            yield replace(sign, paths=sign.paths.placed(scale, here + self._size / 2 - box.centre * scale))
            word = self._posts[end].word
            yield lettering(word, here + (1.4 + 0.3j) * self._size, self._size, BLACK, align=0, font=self._font)
            here += self._posts[end].width + 3 * self._size


def _nearest_side(point: complex, art: Box) -> tuple[float, complex]:
    """How far it is, and the way out through it. The top and the bottom win a near tie."""
    across = ((point.real - art.left + 1, -1 + 0j), (art.right - point.real + 1, 1 + 0j))
    return min((point.imag - art.top, -1j), (art.bottom - point.imag, 1j), *across, key=lambda side: side[0])


def _beside(post: Signpost, art: Box, beyond: float, slot: Box, taken: list[Mark]) -> complex | None:
    """The middle of the word, at least so far `beyond` the art's box. It slides past an arrow that stands there."""
    distance, outward = _nearest_side(post.point, art)
    if distance > _NEAR or not post.opens:
        return None
    if outward.real:
        out = (art.width + post.width) / 2 + max(_CLEARANCE, beyond)
        centre = complex(art.centre.real + outward.real * out, post.point.imag)
    else:
        reach = min(post.width, art.width) / 2
        across = np.clip(post.point.real, art.left + reach, art.right - reach)
        out = art.height / 2 + max(post.room / 2 + 0.3, post.size / 2 + beyond)
        centre = complex(across, art.centre.imag + outward.imag * out)
    along = 1j if outward.real else 1
    inwards = along if ((art.centre - centre) / along).real > 0 else -along
    centres = centre + inwards * np.arange(0, post.width / 2 + 2 * _REACH, 0.5)
    fits = (slot.left - 0.1 <= centres.real - post.width / 2) & (centres.real + post.width / 2 <= slot.right + 0.1)
    free = centres[fits & _is_clear(centres, post, taken)]
    return complex(free[0]) if len(free) else None


def _in_the_clear(post: Signpost, marks: list[Mark], art: Box, slot: Box) -> complex | None:
    """The nearest bare place outside an opening. Within a maze, a word could be taken to name another cell."""
    if not post.opens:
        return None
    half = complex(post.width, post.size) / 2
    steps = np.arange(-_REACH, _REACH, 0.5)
    across = np.union1d(steps + half.real * np.sign(steps), np.linspace(-half.real, half.real, 9))
    offsets = (across + 1j * (steps + half.imag * np.sign(steps))[:, None]).ravel()
    gaps = np.hypot((np.abs(offsets.real) - half.real).clip(0), (np.abs(offsets.imag) - half.imag).clip(0))
    centres = post.point + offsets[np.argsort(gaps + 0.1 * np.abs(offsets), kind="stable")]
    room = Box(slot.left + half.real, art.top - post.room / 2, slot.right - half.real, art.bottom + post.room / 2 + 0.5)
    free = centres[room.holds(centres) & _is_clear(centres, post, marks)]
    return complex(free[0]) if len(free) else None


def _is_clear(centres: np.ndarray, post: Signpost, marks: list[Mark]) -> np.ndarray:
    from scipy.spatial import KDTree

    clear = np.ones(len(centres), bool)
    for mark in (mark for mark in marks if not isinstance(mark, Raster) and mark.colour != WHITE):
        spare = _CLEARANCE + (mark.width / 2 if isinstance(mark, Stroke) else 0)
        half = np.array([post.width / 2 + spare, post.size / 2 + spare])
        near = mark.paths.divided(mark.paths.segments.lengths).points()[0]
        clear &= KDTree(as_pairs(near) / half).query(as_pairs(centres) / half, p=np.inf)[0] > 1
        if isinstance(mark, Fill):
            clear &= ~covers(mark.paths.flattened(0.1), centres)
    return clear
