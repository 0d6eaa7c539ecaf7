"""The settings of a book file."""

from typing import Annotated

from msgspec import Meta

from mazeart.base.checking import Section
from mazeart.preset.schema import (
    FORMAT,
    Count,
    Inset,
    Length,
    Maze,
    Picture,
    Reveal,
    Seed,
    Style,
    Sudoku,
    Truchet,
    about,
)

PerPage = Annotated[int, Meta(ge=1, le=16)]


class BookPage(Section, frozen=True, kw_only=True):
    """The paper."""

    size: Annotated[str, about("The trim size, such as 6x9in, 8.5x11in or A5.", "size")] = "8.5x11in"
    margin: Annotated[Length, about("The top, bottom and outer margins.", "length")] = "0.6in"
    gutter: Annotated[Length | None, about("The margin at the spine. Automatic: to suit the pages.", "length")] = None
    bleed: Annotated[Length, about("Added to the top, the bottom and the outer edge.", "length")] = "0mm"
    min_line_width: Annotated[Length, about("Thinner lines are widened to this.", "length")] = "0.75pt"


class Chapter(Section, frozen=True, kw_only=True):
    """Puzzles of one kind, in rising difficulty. Give one of maze, truchet and sudoku, as in a preset."""

    title: Annotated[str, about("Shown at the head of its pages.")] = ""
    count: Annotated[int, Meta(ge=1, le=5000), about("How many puzzles.")] = 4
    per_page: Annotated[PerPage, about("How many to a page.")] = 1
    grow_to: Annotated[Count | None, about("Mazes grow to this many columns, or rings, by the last one.")] = None
    maze: Maze | None = None
    truchet: Truchet | None = None
    sudoku: Sudoku | None = None
    inset: Inset | None = None
    reveal: Reveal | None = None
    picture: Picture | None = None
    style: Style | None = None

    @property
    def wide(self) -> bool:
        """Words are best stacked."""
        return any(each and each.text for each in (self.maze, self.truchet))


class Answers(Section, frozen=True, kw_only=True):
    """The pages at the back."""

    title: Annotated[str, about("Shown at their head.")] = "Answers"
    per_page: Annotated[PerPage, about("How many to a page.")] = 4
    colour: Annotated[str, about("The colour of routes and of digits filled in.", "colour")] = "black"
    ink: Annotated[str, about("The colour of walls and clues there, which should stand back.", "colour")] = "#9a9a9a"


class Book(Section, frozen=True, kw_only=True):
    """A puzzle book."""

    format: Annotated[int, Meta(ge=1), about("The version of the book format.")] = FORMAT
    description: Annotated[str, about("One line about the book.")] = ""
    seed: Annotated[Seed, about("The same seed gives the same puzzles.")] = 0
    title: Annotated[str, about("For the title page.")] = "Puzzles"
    subtitle: Annotated[str, about("Under the title.")] = ""
    author: Annotated[str, about("At the foot of the title page.")] = ""
    page: BookPage = BookPage()
    section: tuple[Chapter, ...] = ()
    answers: Answers = Answers()
