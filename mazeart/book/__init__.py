"""A puzzle book: one PDF from one TOML file."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mazeart.base.checking import checked
from mazeart.base.errors import InputError, blaming
from mazeart.base.files import StrPath, format_of
from mazeart.base.outputs import Guard
from mazeart.base.progress import progress, tracked
from mazeart.base.toml_text import overridden, read_toml
from mazeart.book.layout import Pages, padded
from mazeart.book.puzzles import Puzzle, choose_puzzles, with_masks_listed
from mazeart.book.schema import Answers, Book, Labels
from mazeart.drawing.lettering import REGULAR, text_width
from mazeart.drawing.model import Drawing
from mazeart.preset.loading import BUNDLED, Overrides, Preset, check_format, find, located
from mazeart.preset.migration import migrated
from mazeart.render.binding import cairo_module
from mazeart.render.pdf import write_pdf
from mazeart.render.sizes import check_size
from truchet.chance import derived_seed


class _Entry(NamedTuple):
    puzzle: Puzzle
    label: str
    page: int


def save_book(source: StrPath, path: StrPath, overrides: Overrides | None = None) -> int:
    """Write the book that a TOML file, or a bundled book's name, describes. Gives the number of pages."""
    return write_book(source, path, overrides, typed=True)


def write_book(source: StrPath, path: StrPath, overrides: Overrides | None, *, typed: bool) -> int:
    """`typed` is whether the user chose the path."""
    format_of(path, ["pdf"])
    file = find(source, BUNDLED / "books")
    origin = str(source)
    guard = Guard([file])
    guard.check(path, typed=typed)
    with blaming(origin):
        raw = overridden(migrated(read_toml(file)), overrides or {})
        check_format(raw)
        if not any(key.lower().startswith("section") for key in raw):
            raise InputError("has no [[section]]; see `mazeart presets puzzle-book` for a book to edit")
        book = _with_files(checked(raw, Book), file.parent)
        pages, front, count = _paginated(book)
        pages.check()
        check_size(pages.page(1).paper, "pdf")
        cairo_module()
        sections = _sections(book, pages, len(front) + 1, file.parent, origin)
        guard.protect([book.font] if book.font else [])
        guard.protect(each for entry in chain(*sections) for each in entry.puzzle.preset.inputs())
        with guard.writing(path, typed=typed) as output, pages.finishing(output) as pdf:
            drawings = chain(front, _drawings(book, pages, len(front), sections, count))
            write_pdf(tracked(drawings, "Drawing pages", count), pdf, bare=True)
    return count


def _with_files(book: Book, folder: Path) -> Book:
    with blaming(setting="font"):
        font = book.font and str(located(book.font, folder))
        text_width("0123456789", font or REGULAR)
    for name in book.labels.__struct_fields__:
        with blaming(setting=f"labels.{name}"):
            if (label := getattr(book.labels, name)) != getattr(Labels(), name):
                text_width(label, font or REGULAR)
    chapters = []
    for place, chapter in enumerate(book.section, 1):
        with _within(f"section[{place}]"):
            chapters.append(with_masks_listed(chapter, folder))
    return replace(book, font=font, section=tuple(chapters))


def _paginated(book: Book) -> tuple[Pages, list[Drawing], int]:
    """The layout, the pages before the first puzzle, and how many pages there are in all."""
    puzzles = sum(math.ceil(chapter.total / chapter.per_page) for chapter in book.section)
    answers = math.ceil(sum(chapter.total for chapter in book.section) / book.answers.per_page)
    rest = padded(book, puzzles + answers)
    before = 2 if book.title_page else 0
    while True:  # More pages need a wider gutter, which may make the text take more pages.
        pages = Pages(book, before + rest)
        texts = pages.text_pages()
        used = book.title_page + len(texts)
        if used <= before:
            title = [pages.title_page()] if book.title_page else []
            blank = [pages.page(number) for number in range(used + 1, before + 1)]
            return pages, [*title, *texts, *blank], before + rest
        before = used + used % 2


@contextmanager
def _within(section: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.setting = f"{section}.{error.setting}".rstrip(".")
        raise


def _sections(book: Book, pages: Pages, page: int, folder: Path, origin: str) -> list[list[_Entry]]:
    """The entries of each, from that page on. Mazes and sudoku are numbered apart."""
    sections = []
    seen: set[bytes] = set()
    numbers = {"maze": itertools.count(1), "sudoku": itertools.count(1)}
    with progress("Making puzzles", sum(chapter.total for chapter in book.section)) as advance:
        for place, chapter in enumerate(book.section, 1):
            puzzles = []
            seed = derived_seed(book.seed, "section", place)
            with _within(f"section[{place}]"):
                slot = pages.slots(chapter.per_page, wide=chapter.wide)[0]
                for puzzle in choose_puzzles(chapter, slot, seed, folder, origin, seen, book.font):
                    puzzles.append(puzzle)
                    advance(1)
            puzzles.sort(key=lambda puzzle: puzzle.rank)
            kind = "sudoku" if chapter.sudoku else "maze"
            entries = [
                _Entry(puzzle, book.labels.numbered(kind, next(numbers[kind])), page + n // chapter.per_page)
                for n, puzzle in enumerate(puzzles)
            ]
            sections.append(entries)
            page = entries[-1].page + 1
    return sections


def _note(puzzle: Puzzle, labels: Labels) -> str:
    if puzzle.grade:
        return str(getattr(labels, puzzle.grade, puzzle.grade))
    return labels.numbered("difficulty", round(puzzle.rank[-1]))


def _answer(preset: Preset, answers: Answers) -> Preset:
    """Whatever outlines the puzzle stands back, so that the route, and any picture that it paints, stands out."""
    outline = "style.casing" if preset.style.casing else "style.ink"
    ink = {"style.ink": answers.ink} if preset.style.ink == "black" else {}
    return preset.changed({"solution.colour": answers.colour, outline: answers.ink} | ink)


def _drawings(book: Book, pages: Pages, number: int, sections: list[list[_Entry]], count: int) -> Iterator[Drawing]:
    """Those after page `number`."""
    labels, answers = book.labels, book.answers
    for place, (chapter, entries) in enumerate(zip(book.section, sections, strict=True), 1):
        items = ((entry.puzzle.preset, entry.label, _note(entry.puzzle, labels)) for entry in entries)
        while batch := list(islice(items, chapter.per_page)):
            number += 1
            with _within(f"section[{place}]"):
                page = pages.puzzle_page(number, chapter.title, chapter.per_page, batch, wide=chapter.wide)
            yield page
    items = ((_answer(e.puzzle.preset, answers), e.label, labels.numbered("page", e.page)) for e in chain(*sections))
    head = answers.title if labels.answers is None else labels.answers
    while batch := list(islice(items, answers.per_page)):
        number += 1
        with _within("answers"):
            page = pages.puzzle_page(number, head, answers.per_page, batch)
        yield page
    yield from map(pages.page, range(number + 1, count + 1))
