"""Text in a font made for pens.

The letters are the work of Dr A. V. Hershey (US National Bureau of Standards), in the format of
James Hurt (Cognition, Inc.).
"""

import unicodedata
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mazeart.base.errors import log
from mazeart.drawing.lettering import CAP_HEIGHT, REGULAR, SEMIBOLD
from mazeart.drawing.model import Lettering
from mazeart.plot.pen_letters import ABOVE, ALIKE, BELOW, CYRILLIC, HORN, LETTERS, STRUCK
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_BASELINE, _CAPITAL, _SMALL, _BEARING, _ACCENT_GAP = 9, 21, 14, 3.5, 3
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
_GREEK_SLANT = 0.27
"""Hershey's small Greek leans by so much, and his Latin does not."""
_DOTLESS = {"i": "ı", "j": "ȷ"}
_TALL_WITH_CARON = "dltL"
"""Czech and Slovak write their caron beside these, like an apostrophe."""


class _Glyph(NamedTuple):
    strokes: Paths
    """From the left end of its baseline, y down."""
    advance: float


@cache
def _face(name: str) -> Any:
    from HersheyFonts import HersheyFonts

    font = HersheyFonts()
    font.load_default_font(name)
    return font.all_glyphs


def _hershey(face: str, code: str) -> _Glyph:
    glyph = _face(face)[code]
    lines = (np.array([complex(*point) for point in stroke]) for stroke in glyph.strokes)
    strokes = Paths.concat(Paths.polyline(line - complex(glyph.left_offset, _BASELINE)) for line in lines)
    return _Glyph(strokes, glyph.char_width)


def _drawn(description: str) -> Paths:
    strokes = []
    for stroke in description.split(";"):
        points, sweeps = [], [0.0]
        for word in stroke.split():
            if "," in word:
                points.append(complex(*map(float, word.split(","))).conjugate())
                sweeps.append(0)
            else:
                sweeps[-1] = np.radians(float(word))
        strokes.append(Paths.single(Segments.of(*zip(points, points[1:], sweeps[1:], strict=False))))
    return Paths.concat(strokes)


def _spaced(strokes: Paths, across: float = 1, up: float = 1, lean: float = 0) -> _Glyph:
    lines = strokes.flattened(0.05)
    points, owner = lines.points()
    lines = Paths.polylines(points.real * across + points.imag * (lean + 1j * up), owner)
    return _Glyph(lines.placed(1, _BEARING - lines.bounds.left), lines.bounds.width + 2 * _BEARING)


def _plain(letter: str) -> _Glyph | None:
    if " " <= letter <= "~":
        return _hershey("futural", letter)
    if description := LETTERS.get(letter) or CYRILLIC.get(letter):
        return _spaced(_drawn(description))
    if letter.upper() in CYRILLIC:
        return _spaced(_drawn(CYRILLIC[letter.upper()]), 0.78, _SMALL / _CAPITAL)
    if letter in _GREEK:
        return _spaced(_hershey("greeks", chr(ord("a") + _GREEK.index(letter))).strokes, lean=_GREEK_SLANT)
    if letter in _GREEK.upper():
        return _hershey("greeks", chr(ord("A") + _GREEK.upper().index(letter)))
    if letter in STRUCK:
        base, line = _hershey("futural", STRUCK[letter][0]), _drawn(STRUCK[letter][1])
        return base._replace(strokes=Paths.concat([base.strokes, line.placed(1, base.advance / 2)]))
    return None


@cache
def _glyph(letter: str) -> _Glyph | None:
    first, *accents = list(unicodedata.normalize("NFD", letter))
    base = ALIKE.get(first, first)
    glyph = _plain(_DOTLESS.get(base, base) if set(accents) & set(ABOVE) else base)
    for accent in accents:
        if glyph is None or not len(strokes := glyph.strokes):
            return None
        box, advance = strokes.bounds, glyph.advance
        if accent == "\u030c" and base in _TALL_WITH_CARON:
            beside = box.centre.real if base == "L" else box.right + 2.5
            mark, advance = _drawn(ABOVE["\u0313"]).placed(1, complex(beside, 4 - _CAPITAL)), advance + 2
        elif accent == "\u0301" and first in _GREEK.upper():  # Greek capitals have it before them.
            strokes, advance = strokes.placed(1, 3), advance + 3
            mark = _drawn(ABOVE[accent]).placed(1, complex(1.5, 4 - _CAPITAL))
        elif accent in ABOVE:
            mark = _drawn(ABOVE[accent]).placed(1, complex(box.centre.real, box.top - _ACCENT_GAP))
        elif accent in BELOW:
            mark = _drawn(BELOW[accent]).placed(1, complex(box.centre.real, box.bottom))
        elif accent in HORN:
            mark = _drawn(HORN[accent]).placed(1, complex(box.right, box.top))
        else:
            return None
        glyph = _Glyph(Paths.concat([strokes, mark]), advance)
    return glyph


def written(line: Lettering) -> Paths:
    """In single strokes; or as outlines, if it is in the user's own font or has a sign that these lack."""
    if line.font not in (REGULAR, SEMIBOLD):
        return line.paths
    strokes, x = [], 0.0
    for letter in "".join(ALIKE.get(each, each) for each in unicodedata.normalize("NFC", line.text.expandtabs(1))):
        if (glyph := _glyph(letter)) is None:
            log.info('The single-stroke font has no "%s", so that line is drawn in outline.', letter)
            return line.paths
        strokes.append(glyph.strokes.placed(1, x))
        x += glyph.advance
    paths, room = Paths.concat(strokes), line.paths.bounds
    box = paths.bounds
    # The page was laid out for the outlines, so the strokes take no more width than those.
    scale = min(line.size * CAP_HEIGHT / _CAPITAL, room.width / box.width if len(line.text) > 2 else np.inf)
    across = room.left + line.align * room.width - (box.left + line.align * box.width) * scale
    return paths.placed(scale, complex(across, line.anchor.imag))
