"""A puzzle book: one PDF from one TOML file."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mazeart.base.checking import checked
from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import StrPath, check_writable, format_of, writing
from mazeart.base.progress import progress, tracked
from mazeart.base.toml_text import overridden, read_toml
from mazeart.book.layout import Pages
from mazeart.book.puzzles import Puzzle, choose_puzzles
from mazeart.book.schema import Book
from mazeart.drawing.model import Drawing
from mazeart.preset.loading import BUNDLED, Overrides, check_format, find
from mazeart.render.binding import cairo_module
from mazeart.render.pdf import write_pdf
from mazeart.render.sizes import check_size
from truchet.chance import derived_seed

_FEWEST_PAGES, _FIRST_PUZZLE_PAGE = 24, 3


class _Entry(NamedTuple):
    puzzle: Puzzle
    label: str
    page: int


def save_book(source: StrPath, path: StrPath, overrides: Overrides | None = None) -> int:
    """Write the book that a TOML file, or a bundled book's name, describes. Gives the number of pages."""
    format_of(path, ["pdf"])
    check_writable(path)
    file, origin = find(source, BUNDLED / "books"), str(source)
    with blaming(origin):
        raw = overridden(read_toml(file), overrides or {})
        check_format(raw)
        if not any(key.lower().startswith("section") for key in raw):
            raise InputError("has no [[section]]; see `mazeart presets puzzle-book` for a book to edit")
        book = checked(raw, Book)
        count = _page_count(book)
        pages = Pages(book, count)
        check_size(pages.page(1).paper, "pdf")
        cairo_module()
        title_page, sections = pages.title_page(), _sections(book, pages, file.parent, origin)
        with writing(path) as pdf:
            write_pdf(
                tracked(_drawings(book, pages, title_page, sections, count), "Drawing pages", count), pdf, bare=True
            )
    if count < _FEWEST_PAGES:
        log.warning("the book has %d pages; print-on-demand services ask for at least %d", count, _FEWEST_PAGES)
    return count


def _page_count(book: Book) -> int:
    puzzles = sum(-(-chapter.count // chapter.per_page) for chapter in book.section)
    count = (
        _FIRST_PUZZLE_PAGE - 1 + puzzles + -(-sum(chapter.count for chapter in book.section) // book.answers.per_page)
    )
    return count + count % 2


@contextmanager
def _within(section: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.setting = f"{section}.{error.setting}".rstrip(".")
        raise


def _sections(book: Book, pages: Pages, folder: Path, origin: str) -> list[list[_Entry]]:
    sections, seen, page, numbers = [], set[bytes](), _FIRST_PUZZLE_PAGE, {"Maze": 1, "Sudoku": 1}
    with progress("Making puzzles", sum(chapter.count for chapter in book.section)) as advance:
        for place, chapter in enumerate(book.section, 1):
            puzzles, seed = [], derived_seed(book.seed, "section", place)
            with _within(f"section[{place}]"):
                for puzzle in choose_puzzles(
                    chapter, pages.slots(chapter.per_page, wide=chapter.wide)[0], seed, folder, origin, seen
                ):
                    puzzles.append(puzzle)
                    advance(1)
            puzzles.sort(key=lambda puzzle: puzzle.difficulty)
            kind = "Sudoku" if chapter.sudoku else "Maze"
            sections.append(
                [_Entry(p, f"{kind} {numbers[kind] + n}", page + n // chapter.per_page) for n, p in enumerate(puzzles)]
            )
            page, numbers[kind] = sections[-1][-1].page + 1, numbers[kind] + chapter.count
    return sections


def _drawings(
    book: Book, pages: Pages, title_page: Drawing, sections: list[list[_Entry]], count: int
) -> Iterator[Drawing]:
    yield title_page
    yield pages.page(number := 2)
    for place, (chapter, entries) in enumerate(zip(book.section, sections, strict=True), 1):
        items = ((entry.puzzle.preset, entry.label, entry.puzzle.note) for entry in entries)
        while batch := list(islice(items, chapter.per_page)):
            with _within(f"section[{place}]"):
                page = pages.puzzle_page(
                    number := number + 1, chapter.title, chapter.per_page, batch, wide=chapter.wide
                )
            yield page
    solved = {"solution.colour": book.answers.colour, "style.ink": book.answers.ink}
    items = ((e.puzzle.preset.changed(solved), e.label, f"page {e.page}") for entries in sections for e in entries)
    while batch := list(islice(items, book.answers.per_page)):
        with _within("answers"):
            page = pages.puzzle_page(number := number + 1, book.answers.title, book.answers.per_page, batch)
        yield page
    if number < count:
        yield pages.page(count)
