"""A book's pages: mirrored margins, running heads, numbers, and puzzles in their slots."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import BinaryIO

from mazeart.base.colours import BLACK, CLEAR, WHITE, Colour
from mazeart.base.errors import InputError, blaming
from mazeart.base.units import INCH, POINT, millimetres, paper_size
from mazeart.book.printers import PRINTERS, automatic_gutter, finishing
from mazeart.book.puzzles import page_like
from mazeart.book.schema import Book, Labels
from mazeart.book.signposts import Signposts
from mazeart.book.typesetting import SMALLEST_TYPE, fitted_block, fitted_line, flowed
from mazeart.drawing.directions import reads_backwards
from mazeart.drawing.lettering import BLACK_WEIGHT, REGULAR, SEMIBOLD, font_name, lettering, open_font, text_width
from mazeart.drawing.model import Drawing, Layer, Lettering, Mark, Paper, Placement, Raster, Role, Stroke
from mazeart.drawing.panels import slots
from mazeart.pipeline.ink_check import InkCheck
from mazeart.pipeline.piece import Piece
from mazeart.preset.loading import Preset
from mazeart.styling.styler import Medium
from truchet.geometry.box import Box

_DPI = 300
_LABEL, _HEAD = 9.5 * POINT, 13 * POINT
_LABEL_ROOM, _GAP = 2.8, 8
"""Above a puzzle, in ems of its label; and between puzzles, in millimetres."""
_LEAST_BODY, _LEAST_SLOT = 30, 20
"""Millimetres, below which no puzzle can be done with a pencil."""
_LEAST_CORRIDOR = 2.5
"""In widths of the thinnest line."""
_WIDE, _TALL = 0.35, 1.12
"""The height for its width at which a slot is best: for a word, and for any other puzzle with its label."""
_GREY = Colour(96, 96, 96)


def padded(book: Book, used: int) -> int:
    """The number of pages, with the blank ones that must follow those used."""
    if book.page.printer and PRINTERS[book.page.printer].ends_blank:
        used += 1
    return used + used % 2


class Pages:
    """Page 1 is a right-hand page, unless the book is bound on the right."""

    def __init__(self, book: Book, count: int) -> None:
        page = book.page
        self._book = book
        self._label = book.type_scale * _LABEL
        self._head = book.type_scale * _HEAD
        self._trim = Box(0, 0, *paper_size(page.size, _DPI))
        self._printer = PRINTERS[page.printer] if page.printer else None
        usual_binding = "right" if reads_backwards(book.title) and not page.printer else "left"
        self._bound_right = (page.binding or usual_binding) == "right"
        self._margin = millimetres(page.margin, _DPI)
        self._thinnest = millimetres(page.min_line_width, _DPI)
        self._bleed = self._printer.bleed * INCH if self._printer else 0
        if page.bleed is not None:
            self._bleed = millimetres(page.bleed, _DPI)
        if self._printer:
            self._printer.check_paper(self._trim, self._bleed)
        self._gutter = automatic_gutter(self._printer, count, self._margin)
        if page.gutter is not None:
            self._gutter = millimetres(page.gutter, _DPI)
        if min(self._body(1).width, self._body(1).height) < _LEAST_BODY:
            raise InputError("leaves no room for puzzles; use smaller margins or a larger page.size", "page.margin")
        self._regular, self._bold, self._heavy = (
            font_name(book.font, book.font_weight, usual) for usual in (REGULAR, SEMIBOLD, BLACK_WEIGHT)
        )
        with blaming(setting="font"):
            open_font(self._regular)
        self._count = count

    def check(self) -> None:
        """Against the printer's limits, once the number of pages is settled."""
        if self._printer:
            self._printer.check_pages(self._count, self._trim, self._gutter, self._margin, bleeds=bool(self._bleed))

    def finishing(self, file: BinaryIO) -> AbstractContextManager[BinaryIO]:
        """Where to write a plain PDF, so that `file` gets the kind that the printer takes."""
        return finishing(self._printer, file, self._book.title)

    def _is_on_the_right(self, number: int) -> bool:
        return bool(number % 2) != self._bound_right

    def text_pages(self) -> list[Drawing]:
        """They follow the title page, if there is one."""
        pages: list[Drawing] = []
        for place, text in enumerate(self._book.text, 1):
            with blaming(setting=f"text[{place}]"):
                for lines in flowed(text, self._type_area(1), self._regular, self._bold, self._book.type_scale):
                    number = self._book.title_page + len(pages) + 1
                    shift = self._type_area(number).left - self._type_area(1).left
                    pages.append(self.page(number, [Placement(1, shift).layer(Layer.of("words", *lines))]))
        return pages

    def _type_area(self, number: int) -> Box:
        left, right = (self._gutter, self._margin) if self._is_on_the_right(number) else (self._margin, self._gutter)
        return Box(left, self._margin, self._trim.right - right, self._trim.bottom - self._margin)

    def _body(self, number: int) -> Box:
        area = self._type_area(number)
        return area._replace(top=area.top + 2.2 * self._head, bottom=area.bottom - 2.4 * self._label)

    def slots(self, count: int, number: int = 1, *, wide: bool = False) -> list[Box]:
        """Where the puzzles go, each with room for a label above it."""
        boxes = [
            slot._replace(top=slot.top + _LABEL_ROOM * self._label)
            for slot in slots(self._body(number), count, _WIDE if wide else _TALL, _GAP)
        ]
        if min(boxes[0].width, boxes[0].height) < _LEAST_SLOT:
            raise InputError(f"{count} puzzles do not fit on a page; lower per_page")
        if self._bound_right:
            across = self._body(number).left + self._body(number).right
            return [box._replace(left=across - box.right, right=across - box.left) for box in boxes]
        return boxes

    def page(self, number: int, layers: Iterable[Layer] = ()) -> Drawing:
        media = self._trim.grown(self._bleed)
        if not (self._printer and self._printer.bleeds_at_spine):
            media = media._replace(left=0) if self._is_on_the_right(number) else media._replace(right=self._trim.right)
        return Drawing(Paper(self._trim, media, _DPI), CLEAR, tuple(layers))

    def title_page(self) -> Drawing:
        book = self._book
        area = self._type_area(1)
        size = area.width / 8
        words: list[Lettering] = []
        for setting, top, bottom, largest, font in (
            ("title", 0, 0.16, size, self._heavy),
            ("subtitle", 0.19, 0.28, size / 3, self._regular),
            ("author", 0.93, 0.99, size / 3.2, self._bold),
        ):
            box = area._replace(top=area.top + top * area.height, bottom=area.top + bottom * area.height)
            with blaming(setting=setting):
                words += fitted_block(getattr(book, setting), box, largest, font, low=setting == "title")
        plate = Box(area.left, area.top + 0.31 * area.height, area.right, area.top + 0.9 * area.height)
        ornament = {
            "truchet": {"columns": 13, "maze": "single-line"},
            "seed": book.seed,
            "page": page_like(plate),
            "style": {"ink": "black", "markers": False},
        }
        figure, _ = self._figure(Piece.of(Preset.from_dict(ornament)), plate, Labels(start="", finish=""))
        return self.page(1, [Layer.of("title", *words), *figure])

    def puzzle_page(
        self, number: int, head: str, per_page: int, items: Sequence[tuple[Preset, str, str]], *, wide: bool = False
    ) -> Drawing:
        """Each item is a preset, its label, and a note to the right of that."""
        area = self._type_area(number)
        outer = int(self._is_on_the_right(number))
        edge = area.right if outer else area.left
        furniture = [
            fitted_line(head, complex(edge, area.top + 0.8 * self._head), self._head, area.width, self._bold, outer),
            lettering(
                str(number), complex(edge, area.bottom - 0.1), self._label, BLACK, align=outer, font=self._regular
            ),
        ]
        layers = []
        for (preset, label, note), slot in zip(items, self.slots(per_page, number, wide=wide), strict=False):
            figure, art = self._figure(Piece.of(preset), slot, self._book.labels, alone=per_page == 1)
            ems = text_width(label, self._bold) + text_width(note, self._regular) + 1
            span = art if art.width > ems * self._label else slot
            baseline = 1j * (art.top - 1.7 * self._label)
            furniture.append(lettering(label, span.left + baseline, self._label, BLACK, align=0, font=self._bold))
            furniture.append(
                lettering(note, span.right + baseline, 0.85 * self._label, _GREY, align=1, font=self._regular)
            )
            layers += figure
        return self.page(number, [*layers, Layer.of("words", *furniture)])

    def _figure(self, piece: Piece, whole: Box, labels: Labels, *, alone: bool = False) -> tuple[list[Layer], Box]:
        scene, art = piece.scene, piece.art_and_ends
        signposts = Signposts(piece, labels, self._regular, self._book.type_scale)
        slot = signposts.leaving_room(whole)
        if slot.width < whole.width / 2:
            raise InputError("are too long to stand beside a maze; shorten start and finish", "labels")
        placement = Placement.fitting(art.grown(min(art.left, art.top)), slot.grown(-self._thinnest / 2))
        if not alone:  # Neighbours on a page line up along their tops.
            placement = Placement(placement.scale, placement.shift + 1j * min(0, slot.top + 2 - placement.box(art).top))
        if scene.corridors:
            corridor = scene.corridors.maze.corridor * scene.placement.scale * placement.scale
            if corridor < _LEAST_CORRIDOR * self._thinnest:
                problem = f"corridors of {corridor:.2f}mm are too narrow for page.min_line_width"
                raise InputError(f"{problem}; use fewer columns, or fewer puzzles or answers to a page")
        medium = Medium(thinnest=self._thinnest / placement.scale)
        if shut := InkCheck(piece.styler(medium), piece.preset.origin).shut:
            raise InputError(shut)
        layers = [placement.layer(layer) for layer in piece.drawing(medium).layers]
        if piece.preset.solution:  # An answer's route shows its stairs and its ends, so their letters can be spared.
            layers = [_legible(layer) if layer.role in (Role.SIGNS, Role.CAPTION) else layer for layer in layers]
        if self._printer:  # Made opaque, the halo round a small end would hide walls.
            layers = [_without_halos(layer) if layer.role is Role.MARKERS else layer for layer in layers]
        layers.append(Layer.of("signposts", *signposts.marks(placement, layers, whole)))
        return [replace(layer, marks=tuple(map(self._printable, layer.marks))) for layer in layers], placement.box(art)

    def _printable(self, mark: Mark) -> Mark:
        if isinstance(mark, Lettering) and mark.size < SMALLEST_TYPE:
            raise InputError("its digits or letters would be under 7 pt; put fewer puzzles or answers on a page")
        if self._printer and not isinstance(mark, Raster):  # None takes transparency.
            mark = replace(mark, colour=mark.colour.over(WHITE))
        if not isinstance(mark, Stroke):
            return mark
        width = max(mark.width, self._thinnest)
        return replace(mark, width=width, taper=None if mark.taper is None else mark.taper.clip(self._thinnest / width))


def _without_halos(markers: Layer) -> Layer:
    """The start and the finish come first."""
    others = (mark for mark in markers.marks[2:] if isinstance(mark, Raster) or mark.colour.opaque)
    return replace(markers, marks=(*markers.marks[:2], *others))


def _legible(layer: Layer) -> Layer:
    kept = (mark for mark in layer.marks if not (isinstance(mark, Lettering) and mark.size < SMALLEST_TYPE))
    return replace(layer, marks=tuple(kept))
