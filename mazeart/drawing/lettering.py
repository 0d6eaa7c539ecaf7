"""Text as outlines, shaped and kerned by HarfBuzz, so that no reader needs the font."""

import re
import unicodedata
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError
from mazeart.base.files import read_bytes
from mazeart.drawing.directions import runs
from mazeart.drawing.model import Lettering
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

CAP_HEIGHT = 0.66
"""Of the bundled family, in ems."""
_MOST_LETTERS = 2000
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = "、。，．！？：；）」』】ーぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_WORD = re.compile(rf"( ?)([（「『【]*(?:[{_UNSPACED}]|[^ {_UNSPACED}]+)(?:[{_CLOSING}]| [!?:;»](?!\w))*)")
"""A space, and what no line may break within. Chinese and Japanese break anywhere but before a closing sign."""
_PHRASE = re.compile(rf"( ?)([^ ][^ 、。]*[{_CLOSING}]*)")
_LONGEST_PHRASE = 0.8
"""Of a line. A longer run of full-width letters was not spaced to show where it breaks."""


def bundled_font(weight: str) -> str:
    # Importing the package would pull in pkg_resources.
    package = find_spec("font_source_sans_pro")
    assert package is not None and package.origin is not None
    return str(Path(package.origin).parent / "files" / f"SourceSansPro-{weight}.otf")


REGULAR, SEMIBOLD, BLACK_WEIGHT = (bundled_font(weight) for weight in ("Regular", "Semibold", "Black"))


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
        stops = np.array([self.here, *(complex(*point) for point in points)])[:, None]
        share = np.arange(7) / 6
        while len(stops) > 1:
            stops = stops[:-1] * (1 - share) + stops[1:] * share
        for middle, end in stops[0, 1:].reshape(3, 2).tolist():
            self._add(end, 2 * float(np.angle((end - middle) * (middle - self.here).conjugate())))

    qCurveTo = curveTo

    def closePath(self) -> None:
        self._add(self.first, 0)

    def _add(self, end: complex, sweep: float) -> None:
        if abs(end - self.here) > 1e-6:
            self.contours[-1].append((self.here, end, sweep if 1e-3 < abs(sweep) < 3 else 0))
            self.here = end


class Font:
    """Lengths are in ems, from the left end of the baseline."""

    def __init__(self, path: Path) -> None:
        import uharfbuzz

        face = uharfbuzz.Face(read_bytes(path, 200_000_000))
        if not face.glyph_count:
            raise InputError("is not a font that can be read; use a .ttf or .otf file", source=path)
        self._name, self._font, self._em = path.name, uharfbuzz.Font(face), face.upem
        self._coloured = face.has_color_png or face.has_color_svg or face.has_color_paint or face.has_color_layers
        self._glyphs: dict[int, Paths] = {}

    def _glyph(self, number: int) -> Paths:
        if number not in self._glyphs:
            pen = _Pen()
            self._font.draw_glyph_with_pen(number, pen)
            contours = Paths.concat(Paths.single(Segments.of(*contour), closed=True) for contour in pen.contours)
            self._glyphs[number] = contours.mirrored().placed(1 / self._em)
        return self._glyphs[number]

    def shape(self, text: str, tracking: float = 0) -> tuple[Paths, float]:
        """The outlines of one line, and its width."""
        import uharfbuzz

        text = unicodedata.normalize("NFC", text).replace("\t", " ")
        if len(text) > _MOST_LETTERS:
            raise InputError(f"is longer than {_MOST_LETTERS} letters; shorten it")
        if not text:
            return Paths.empty(), 0
        parts, x, codes = [], 0.0, [ord(letter) for letter in text]
        for first, count, backwards in runs(text):
            buffer = uharfbuzz.Buffer()
            buffer.add_codepoints(codes, first, count)
            buffer.cluster_level = uharfbuzz.BufferClusterLevel.CHARACTERS
            buffer.direction = "rtl" if backwards else "ltr"
            buffer.guess_segment_properties()
            uharfbuzz.shape(self._font, buffer, {"liga": False})
            for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                outline = self._outline(glyph.codepoint, text[glyph.cluster])
                parts.append(outline.placed(1, x + complex(place.x_offset, -place.y_offset) / self._em))
                x += place.x_advance / self._em + tracking * bool(place.x_advance)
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
def _font(path: Path, changed: int) -> Font:
    return Font(path)


def open_font(name: str) -> Font:
    return _font(Path(name), Path(name).stat().st_mtime_ns)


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
    lines, used = [""], 0.0
    text = re.sub(r"[ \t\r\n]+", " ", text)
    # Japanese for children has spaces between its phrases, and then breaks only there.
    phrases = _PHRASE.findall(text) if is_unspaced(text) and " " in text else []
    phrased = phrases and all(len(phrase) < _LONGEST_PHRASE * width for _, phrase in phrases)
    for space, word in phrases if phrased else _WORD.findall(text):
        gap, length = text_width(space, font), text_width(word, font)
        if lines[-1] and used + gap + length > width:
            lines.append("")
        lines[-1], used = (lines[-1] + space + word, used + gap + length) if lines[-1] else (word, length)
    return lines
