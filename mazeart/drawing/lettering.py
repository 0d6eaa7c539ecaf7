"""Text as outlines, shaped and kerned by HarfBuzz, so that no reader needs the font."""

import cmath
import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError
from mazeart.drawing.directions import runs
from mazeart.drawing.model import Lettering
from mazeart.drawing.signs import SIGNS, sign
from mazeart.readers.fonts import BUNDLED, OWN_WEIGHT, WEIGHTS, bundled_nearest, open_face
from truchet.arrays import Reals
from truchet.geometry.areas import as_area, rings_of
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

CAP_HEIGHT = 0.66
"""Of the bundled family, in ems."""
_MOST_LETTERS = 2000
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "、。，．！？：；）」』】ーぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_WORD = rf"( ?)([（「『【]*(?:[{_UNSPACED}]|[^ {_UNSPACED}]+)(?:[{_CLOSING}]| [!?:;»](?!\w))*)"
"""A space, and what no line may break within. Chinese and Japanese break anywhere but before a closing sign."""
_PHRASE = rf"( ?)([^ ][^ 、。]*[{_CLOSING}]*)"
_LONGEST_PHRASE = 0.8
"""Of a line. A longer run of full-width letters was not spaced to show where it breaks."""
_SIGN_BEARING = 0.07
"""The space on each side of a bundled sign, in ems."""
_FIDELITY = 2e-4
"""In ems: how far the merged outline of a glyph may stray from its curves."""

REGULAR, SEMIBOLD, BLACK_WEIGHT = (BUNDLED[WEIGHTS[name]] for name in ("regular", "semibold", "black"))


def font_name(file: str | None, weight: int | str | None, usual: str) -> str:
    """What the functions here take as a `font`: a file's path and, after a tab, a weight.

    `usual` is the bundled font that stands in for no file. With no weight asked, the file's nearest to it is taken.
    """
    asked = WEIGHTS.get(weight, weight) if isinstance(weight, str) else weight
    if file is None:
        return bundled_nearest(asked) if isinstance(asked, int) else usual
    if asked == OWN_WEIGHT:
        return file
    if asked is None:
        return f"{file}\t~{next(number for number, bundled in BUNDLED.items() if bundled == usual)}"
    return f"{file}\t{asked}"


@cache
def _thirds(count: int) -> Reals:
    """The weights of so many control points at the middle and at the end of each third of their curve."""
    share = np.arange(1, 7).reshape(3, 2, 1) / 6
    weights = list(np.eye(count))
    while len(weights) > 1:
        weights = [before * (1 - share) + after * share for before, after in pairwise(weights)]
    return np.asarray(weights[0])


class _Pen:
    """Takes a glyph's outline, and follows each Bézier curve with three arcs."""

    def __init__(self) -> None:
        self.contours: list[list[tuple[complex, complex, float]]] = []
        self.first = self.here = 0j

    def moveTo(self, point: tuple[float, float]) -> None:
        self.first = self.here = complex(*point)
        self.contours.append([])

    def lineTo(self, point: tuple[float, float]) -> None:
        self._add(complex(*point), 0)

    def curveTo(self, *points: tuple[float, float]) -> None:
        controls = [self.here, *(complex(*point) for point in points)]
        for middle, end in (_thirds(len(controls)) @ controls).tolist():
            self._add(end, 2 * cmath.phase((end - middle) * (middle - self.here).conjugate()))

    qCurveTo = curveTo

    def closePath(self) -> None:
        self._add(self.first, 0)

    def _add(self, end: complex, sweep: float) -> None:
        if abs(end - self.here) > 1e-6:
            self.contours[-1].append((self.here, end, sweep if 1e-3 < abs(sweep) < 3 else 0))
            self.here = end


class Font:
    """Lengths are in ems, from the left end of the baseline."""

    def __init__(self, path: Path, weight: int | None = None, *, exactly: bool = False) -> None:
        self._name = path.name
        self._font = open_face(path, weight, exactly=exactly)
        face = self._font.face
        self._em = face.upem
        self._coloured = face.has_color_png or face.has_color_svg or face.has_color_paint or face.has_color_layers
        # A variable font builds its letters of overlapping strokes, whose hidden edges a pen would draw.
        self._overlaps = weight is not None and face.has_var_data
        self._glyphs: dict[int, Paths] = {}

    def _glyph(self, number: int) -> Paths:
        if number not in self._glyphs:
            pen = _Pen()
            self._font.draw_glyph_with_pen(number, pen)
            drawn = (contour for contour in pen.contours if contour)
            contours = Paths.concat(Paths.single(Segments.of(*contour), closed=True) for contour in drawn)
            outline = contours.mirrored().placed(1 / self._em)
            if self._overlaps and len(outline):
                outline = rings_of(as_area(outline, _FIDELITY))
            self._glyphs[number] = outline
        return self._glyphs[number]

    def has(self, letter: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(letter)))

    def _sign(self, letter: str) -> tuple[Paths, float]:
        """A bundled sign as tall as the font's capitals, and its width."""
        capital = self._glyph(self._font.get_nominal_glyph(ord("H"))) if self.has("H") else Paths.empty()
        outline = sign(letter, capital.bounds.height if len(capital) else CAP_HEIGHT)
        return outline.placed(1, _SIGN_BEARING), outline.bounds.width + 2 * _SIGN_BEARING

    def shape(self, text: str, tracking: float = 0) -> tuple[Paths, float]:
        """The outlines of one line, and its width."""
        import uharfbuzz

        text = unicodedata.normalize("NFC", text).replace("\t", " ")
        if len(text) > _MOST_LETTERS:
            raise InputError(f"is longer than {_MOST_LETTERS} letters; shorten it")
        if not text:
            return Paths.empty(), 0
        codes = [ord(letter) for letter in text]
        parts = []
        x = 0.0
        for first, count, backwards in runs(text):
            buffer = uharfbuzz.Buffer()
            buffer.add_codepoints(codes, first, count)
            buffer.cluster_level = uharfbuzz.BufferClusterLevel.CHARACTERS
            buffer.direction = "rtl" if backwards else "ltr"
            buffer.guess_segment_properties()
            uharfbuzz.shape(self._font, buffer, {"liga": False})
            for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                letter = text[glyph.cluster]
                if letter in SIGNS and not (glyph.codepoint and len(self._glyph(glyph.codepoint))):
                    outline, advance = self._sign(letter)
                else:
                    outline = self._outline(glyph.codepoint, letter)
                    advance = place.x_advance / self._em
                parts.append(outline.placed(1, x + complex(place.x_offset, -place.y_offset) / self._em))
                x += advance + tracking * bool(advance)
        return Paths.concat(parts), x - tracking

    def _outline(self, number: int, letter: str) -> Paths:
        named = f'"{letter}" (U+{ord(letter):04X} {unicodedata.name(letter, "unnamed")})'
        if not number:
            raise InputError(f"the font {self._name} has no {named}; remove it, or set a font that has it")
        if self._coloured and not len(self._glyph(number)) and unicodedata.category(letter)[0] in "LNPS":
            problem = f"the font {self._name} has {named} only as a colour picture, which has no outline to draw"
            raise InputError(f"{problem}; set a font of one colour, such as Noto Emoji")
        return self._glyph(number)


@lru_cache(maxsize=16)
def _font(path: Path, weight: str, changed: int) -> Font:
    if not weight:
        return Font(path)
    return Font(path, int(weight.lstrip("~")), exactly=not weight.startswith("~"))


def open_font(name: str) -> Font:
    """From a file's path, or what `font_name` gives."""
    file, _, weight = name.partition("\t")
    return _font(Path(file), weight, Path(file).stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _shaped(font: Font, text: str, tracking: float) -> tuple[Paths, float]:
    """Sudoku pages set the same nine digits thousands of times."""
    return font.shape(text, tracking)


def lettering(
    text: str,
    anchor: complex,
    size: float,
    colour: Colour,
    *,
    align: float = 0.5,
    font: str = REGULAR,
    tracking: float = 0,
) -> Lettering:
    """One line of text, with the point `align` of the way along its baseline at `anchor`."""
    outlines, width = _shaped(open_font(font), text, tracking)
    paths = outlines.placed(size, anchor - align * width * size)
    return Lettering(paths, colour, text=text, anchor=anchor, align=align, size=size, font=font)


def text_width(text: str, font: str = REGULAR, tracking: float = 0) -> float:
    """In ems."""
    return _shaped(open_font(font), text, tracking)[1]


def is_unspaced(text: str) -> bool:
    """Whether it is in a script that puts no spaces between its words."""
    return bool(re.search(f"[{_UNSPACED}]", text))


def wrapped_lines(text: str, width: float, font: str = REGULAR) -> list[str]:
    """Lines at most `width` ems long, but for a word that is longer."""
    lines = [""]
    used = 0.0
    text = re.sub(r"[ \t\r\n]+", " ", text)
    # Japanese for children has spaces between its phrases, and then breaks only there.
    phrases = re.findall(_PHRASE, text) if is_unspaced(text) and " " in text else []
    phrased = phrases and all(len(phrase) < _LONGEST_PHRASE * width for _, phrase in phrases)
    for space, word in phrases if phrased else re.findall(_WORD, text):
        gap, length = text_width(space, font), text_width(word, font)
        if not lines[-1]:
            lines[-1] = word
            used = length
        elif used + gap + length > width:
            lines.append(word)
            used = length
        else:
            lines[-1] += space + word
            used = used + gap + length
    return lines
