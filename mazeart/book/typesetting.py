"""Fitting a book's words into the room that they have."""

import textwrap
from itertools import takewhile

from mazeart.base.colours import BLACK
from mazeart.base.errors import InputError
from mazeart.base.units import POINT
from mazeart.book.schema import Text
from mazeart.drawing.directions import reads_backwards
from mazeart.drawing.lettering import is_unspaced, lettering, text_width, wrapped_lines
from mazeart.drawing.model import Lettering
from truchet.geometry.box import Box

SMALLEST_TYPE = 7 * POINT
_LEADING, _MOST_LINES = 1.12, 3
_FOR_A_LINE_FEWER = 0.85
"""The share of its size to which type may shrink, to save a line."""
_BODY, _HEADING, _BODY_LEADING = 12 * POINT, 20 * POINT, 1.5


def fitted_line(text: str, anchor: complex, size: float, room: float, font: str, align: float = 0.5) -> Lettering:
    text = " ".join(text.split())
    size = min(size, room / max(text_width(text, font), 1e-9))
    if text and size < SMALLEST_TYPE:
        raise InputError("is too long for the page; shorten it")
    return lettering(text, anchor, size, BLACK, align=align, font=font)


def fitted_block(text: str, box: Box, size: float, font: str, *, low: bool) -> list[Lettering]:
    """Centred lines at the top of the box, or `low` in it. Another line is taken only for much larger type."""

    def fitting(lines: list[str]) -> float:
        widest = max(text_width(line, font) for line in lines)
        return min(size, box.width / max(widest, 1e-9), box.height / (_LEADING * len(lines)))

    text = " ".join(text.split())
    anywhere = is_unspaced(text) and " " not in text
    wraps = (textwrap.wrap(text, letters, break_long_words=anywhere) or [""] for letters in range(len(text) + 1, 0, -1))
    choices = takewhile(lambda lines: len(lines) <= _MOST_LINES, wraps)
    lines = max(choices, key=lambda lines: fitting(lines) * _FOR_A_LINE_FEWER ** len(lines))
    chosen = fitting(lines)
    first = box.bottom - _LEADING * chosen * (len(lines) - 1) if low else box.top + chosen
    return [
        fitted_line(line, complex(box.centre.real, first + _LEADING * chosen * row), chosen, box.width, font)
        for row, line in enumerate(lines)
    ]


def flowed(text: Text, box: Box, font: str, heading_font: str, scale: float) -> list[list[Lettering]]:
    """The lines of each page that it takes."""
    paragraphs = [(line, scale * _BODY, font) for line in text.body.strip().splitlines()]
    if text.title:
        paragraphs.insert(0, (text.title, scale * _HEADING, heading_font))
    pages: list[list[Lettering]] = [[]]
    down = box.top
    for words, size, face in paragraphs:
        align = reads_backwards(words)
        for line in wrapped_lines(words, box.width / size, face):
            down += _BODY_LEADING * size
            if down > box.bottom:
                pages.append([])
                down = box.top + _BODY_LEADING * size
            anchor = complex(box.right if align else box.left, down - 0.4 * size)
            pages[-1].append(fitted_line(line, anchor, size, box.width, face, align))
        down += 0.4 * size
    return pages
