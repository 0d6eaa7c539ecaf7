"""A book's pages: mirrored margins, running heads, numbers, and puzzles in their slots."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from mazeart.base.colours import BLACK, Colour
from mazeart.base.errors import InputError, blaming, log
from mazeart.base.units import INCH, POINT, millimetres, paper_size
from mazeart.book.schema import Book
from mazeart.book.typesetting import SMALLEST_TYPE, fitted_block, fitted_line
from mazeart.drawing.lettering import BLACK_WEIGHT, REGULAR, SEMIBOLD, lettering, text_width
from mazeart.drawing.model import Drawing, Layer, Lettering, Mark, Paper, Placement, Stroke
from mazeart.drawing.panels import slots
from mazeart.maze.model import End
from mazeart.pipeline.piece import Piece
from mazeart.preset.loading import Preset
from mazeart.styling.styler import Medium
from truchet.geometry.box import Box

_DPI = 300
_GUTTERS = ((150, 0.375), (300, 0.5), (500, 0.625), (700, 0.75), (10**9, 0.875))
"""The least gutter, in inches, for a book of up to so many pages."""
_LABEL, _HEAD = 9.5 * POINT, 13 * POINT
_LABEL_ROOM, _GAP = 2.8 * _LABEL, 8
_SIGNPOST, _SIGNPOST_ROOM = 1.1 * SMALLEST_TYPE, 4.4
_GREY, _CLEAR = Colour(96, 96, 96), Colour(0, 0, 0, 0)


class Pages:
    """Page 1 is a right-hand page."""

    def __init__(self, book: Book, count: int) -> None:
        page, self._book = book.page, book
        self._trim = Box(0, 0, *paper_size(page.size, _DPI))
        self._margin, self._bleed, self._thinnest = (
            millimetres(n, _DPI) for n in (page.margin, page.bleed, page.min_line_width)
        )
        least = next(inches for most, inches in _GUTTERS if count <= most) * INCH
        self._gutter = max(least, self._margin) + INCH / 8 if page.gutter is None else millimetres(page.gutter, _DPI)
        if min(self._body(1).width, self._body(1).height) < 30:
            raise InputError("leaves no room for puzzles; use smaller margins or a larger page.size", "page.margin")
        outer = (0.375 if self._bleed else 0.25) * INCH
        for setting, given, needed in (("gutter", self._gutter, least), ("margin", self._margin, outer)):
            if given < needed - 1e-6:
                log.warning("page.%s: print-on-demand services ask for at least %gin here", setting, needed / INCH)

    def _type_area(self, number: int) -> Box:
        left, right = (self._gutter, self._margin) if number % 2 else (self._margin, self._gutter)
        return Box(left, self._margin, self._trim.right - right, self._trim.bottom - self._margin)

    def _body(self, number: int) -> Box:
        area = self._type_area(number)
        return area._replace(top=area.top + 2.2 * _HEAD, bottom=area.bottom - 2.4 * _LABEL)

    def slots(self, count: int, number: int = 1, *, wide: bool = False) -> list[Box]:
        """Where the puzzles go, each with room for a label above it."""
        boxes = [
            slot._replace(top=slot.top + _LABEL_ROOM)
            for slot in slots(self._body(number), count, 0.35 if wide else 1.12, _GAP)
        ]
        if min(boxes[0].width, boxes[0].height) < 20:
            raise InputError(f"{count} puzzles do not fit on a page; lower per_page")
        return boxes

    def page(self, number: int, layers: Iterable[Layer] = ()) -> Drawing:
        """The bleed skips the spine."""
        media = self._trim.grown(self._bleed)
        media = media._replace(left=0) if number % 2 else media._replace(right=self._trim.right)
        return Drawing(Paper(self._trim, media, _DPI), _CLEAR, tuple(layers))

    def title_page(self) -> Drawing:
        book, area = self._book, self._type_area(1)
        size, words = area.width / 8, list[Lettering]()
        for setting, top, bottom, largest, font in (
            ("title", 0, 0.16, size, BLACK_WEIGHT),
            ("subtitle", 0.19, 0.28, size / 3, REGULAR),
            ("author", 0.93, 0.99, size / 3.2, SEMIBOLD),
        ):
            box = area._replace(top=area.top + top * area.height, bottom=area.top + bottom * area.height)
            with blaming(setting=setting):
                words += fitted_block(getattr(book, setting), box, largest, font, low=setting == "title")
        plate = Box(area.left, area.top + 0.31 * area.height, area.right, area.top + 0.9 * area.height)
        ornament = {
            "truchet": {"columns": 13, "maze": "single-line"},
            "seed": book.seed,
            "page": {"size": f"{plate.width:f}x{plate.height:f}mm", "margin": 0},
        }
        piece = Piece.of(Preset.from_dict(ornament | {"style": {"ink": "black", "markers": False}}))
        return self.page(1, [Layer.of("title", *words), *self._figure(piece, plate)[0]])

    def puzzle_page(
        self, number: int, head: str, per_page: int, items: Sequence[tuple[Preset, str, str]], *, wide: bool = False
    ) -> Drawing:
        """Each item is a preset, its label, and a note to the right of that."""
        area, outer = self._type_area(number), number % 2
        edge = area.right if outer else area.left
        furniture = [
            fitted_line(head, complex(edge, area.top + 0.8 * _HEAD), _HEAD, area.width, SEMIBOLD, outer),
            lettering(str(number), complex(edge, area.bottom - 0.1), _LABEL, BLACK, align=outer),
        ]
        layers = []
        for (preset, label, note), slot in zip(items, self.slots(per_page, number, wide=wide), strict=False):
            figure, art = self._figure(Piece.of(preset), slot, alone=per_page == 1)
            span = art if art.width > (text_width(label, SEMIBOLD) + text_width(note) + 1) * _LABEL else slot
            baseline = 1j * (art.top - 1.7 * _LABEL)
            furniture.append(lettering(label, span.left + baseline, _LABEL, BLACK, align=0, font=SEMIBOLD))
            furniture.append(lettering(note, span.right + baseline, 0.85 * _LABEL, _GREY, align=1))
            layers += figure
        return self.page(number, [*layers, Layer.of("words", *furniture)])

    def _figure(self, piece: Piece, slot: Box, *, alone: bool = False) -> tuple[list[Layer], Box]:
        scene, art = piece.scene, piece.art
        gaps = [(word, scene.placement.point(end.opening or 0j)) for word, end in _signposted(piece)]
        if any(_nearest_side(gap, art)[1].real for _, gap in gaps):
            slot = slot._replace(left=slot.left + _SIGNPOST_ROOM, right=slot.right - _SIGNPOST_ROOM)
        placement = Placement.fitting(art.grown(min(art.left, art.top)), slot.grown(-self._thinnest / 2))
        if not alone:  # Neighbours on a page line up along their tops.
            placement = Placement(placement.scale, placement.shift + 1j * min(0, slot.top + 2 - placement.box(art).top))
        if scene.corridors:
            corridor = scene.corridors.maze.corridor * scene.placement.scale * placement.scale
            if corridor < 2.5 * self._thinnest:
                problem = f"corridors of {corridor:.2f}mm are too narrow for page.min_line_width"
                raise InputError(f"{problem}; use fewer columns, or fewer puzzles or answers to a page")
        layers = [
            placement.layer(layer) for layer in piece.drawing(Medium(thinnest=self._thinnest / placement.scale)).layers
        ]
        if piece.preset.solution:  # An answer's route shows which stairs it takes, so their letters can be spared.
            layers = [_legible(layer) if layer.name == "stairs" else layer for layer in layers]
        signs = (sign for word, gap in gaps for sign in _signpost(word, placement.point(gap), placement.box(art)))
        layers.append(Layer.of("signposts", *signs))
        return [Layer(layer.name, tuple(map(self._printable, layer.marks))) for layer in layers], placement.box(art)

    def _printable(self, mark: Mark) -> Mark:
        if isinstance(mark, Lettering) and mark.size < SMALLEST_TYPE:
            raise InputError("its digits or letters would be under 7 pt; put fewer puzzles or answers on a page")
        if not isinstance(mark, Stroke):
            return mark
        width = max(mark.width, self._thinnest)
        return replace(mark, width=width, taper=None if mark.taper is None else mark.taper.clip(self._thinnest / width))


def _signposted(piece: Piece) -> list[tuple[str, End]]:
    """The openings of a puzzle that are to have a word beside them."""
    if not piece.is_maze or piece.preset.solution or not piece.preset.style.markers:
        return []
    ends = (("start", piece.maze().entrance), ("finish", piece.maze().exits[0]))
    return [(word, end) for word, end in ends if end.opening is not None]


def _nearest_side(point: complex, art: Box) -> tuple[float, complex]:
    """How far it is, and the way out through it. The top and the bottom win a near tie."""
    across = ((point.real - art.left + 1, -1 + 0j), (art.right - point.real + 1, 1 + 0j))
    return min((point.imag - art.top, -1j), (art.bottom - point.imag, 1j), *across, key=lambda side: side[0])


def _signpost(word: str, gap: complex, art: Box) -> list[Lettering]:
    """Outside the art and along its side, unless the opening lies far within."""
    distance, outward = _nearest_side(gap, art)
    if distance > _SIGNPOST_ROOM + 1:
        return []
    sign = lettering(word, 0.35j * _SIGNPOST, _SIGNPOST, BLACK)
    reach, beside = sign.paths.bounds.width / 2, art.grown(_SIGNPOST_ROOM / 2 + 0.3)
    along = art.grown(-min(reach, art.width / 2, art.height / 2)).clamp(np.array([gap]))[0]
    out = beside.clamp(np.array([gap + outward * 1e6]))[0]
    centre = complex(out.real, along.imag) if outward.real else complex(along.real, out.imag)
    return [replace(sign, paths=sign.paths.placed(1j * outward if outward.real else 1, centre))]


def _legible(layer: Layer) -> Layer:
    return Layer.of(layer.name, *(m for m in layer.marks if not (isinstance(m, Lettering) and m.size < SMALLEST_TYPE)))
