"""The settings of a book file."""

from typing import Annotated, Literal

from msgspec import Meta

from mazeart.base.checking import Section
from mazeart.base.units import Length
from mazeart.preset.schema import (
    ABOUT_WEIGHT,
    FORMAT,
    Count,
    FontWeight,
    Inset,
    LevelName,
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
    bleed: Annotated[
        Length | None, about("Added to the top, the bottom and the outer edge. Automatic: the printer's.", "length")
    ] = None
    printer: Annotated[
        Literal["kdp", "ingram", "lulu"] | None, about("Take this service's bleed, and keep to its limits.")
    ] = None
    binding: Annotated[
        Literal["left", "right"] | None,
        about("The spine's side. Automatic: right if the title is read from the right and no printer is named."),
    ] = None
    min_line_width: Annotated[Length, about("Thinner lines are widened to this.", "length")] = "0.75pt"


class Chapter(Section, frozen=True, kw_only=True):
    """Puzzles of one kind, in rising difficulty. Give one of maze, truchet and sudoku, as in a preset."""

    title: Annotated[str, about("Shown at the head of its pages.")] = ""
    count: Annotated[Annotated[int, Meta(ge=1, le=5000)] | None, about("How many. Automatic: 4, or one to a mask.")] = (
        None
    )
    per_page: Annotated[PerPage, about("How many to a page.")] = 1
    grow_to: Annotated[Count | None, about("Mazes grow to this many columns, or rings, by the last one.")] = None
    rise_to: Annotated[
        LevelName | None, about("Mazes rise to this difficulty by the last one, from their own or from easy.")
    ] = None
    masks: Annotated[
        str | tuple[str, ...] | None, about("Silhouettes, as files or a folder, for the mazes or their reveal in turn.")
    ] = None
    maze: Maze | None = None
    truchet: Truchet | None = None
    sudoku: Sudoku | None = None
    inset: Inset | None = None
    reveal: Reveal | None = None
    picture: Picture | None = None
    style: Style | None = None

    @property
    def total(self) -> int:
        return self.count or len(self.masks or ()) or 4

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


class Labels(Section, frozen=True, kw_only=True):
    """Every word that the book adds. A number follows its word, or takes the place of {n}. "" leaves a label out."""

    maze: Annotated[str, about("Above each maze.")] = "Maze"
    sudoku: Annotated[str, about("Above each sudoku.")] = "Sudoku"
    start: Annotated[str, about("At a maze's entrance.")] = "start"
    finish: Annotated[str, about("At its exit.")] = "finish"
    difficulty: Annotated[str, about("With a maze's score.")] = "difficulty"
    page: Annotated[str, about("With the page of an answer's puzzle.")] = "page"
    answers: Annotated[str | None, about("At the head of the answers. Automatic: answers.title.")] = None
    beginner: Annotated[str, about("A sudoku's grade.")] = "beginner"
    intermediate: Annotated[str, about("A sudoku's grade.")] = "intermediate"
    advanced: Annotated[str, about("A sudoku's grade.")] = "advanced"
    expert: Annotated[str, about("A sudoku's grade.")] = "expert"

    def numbered(self, name: str, number: int) -> str:
        label: str = getattr(self, name)
        return label.replace("{n}", str(number)) if "{n}" in label or not label else f"{label} {number}"


class Text(Section, frozen=True, kw_only=True):
    """A page of words after the title page, such as the copyright or the rules. A long one runs on."""

    title: Annotated[str, about("Its heading.")] = ""
    body: Annotated[str, Meta(max_length=200_000), about("Each line is a paragraph.")] = ""


class Book(Section, frozen=True, kw_only=True):
    """A puzzle book."""

    format: Annotated[int, Meta(ge=1), about("The version of the book format.")] = FORMAT
    description: Annotated[str, about("One line about the book.")] = ""
    seed: Annotated[Seed, about("The same seed gives the same puzzles.")] = 0
    title: Annotated[str, about("For the title page.")] = "Puzzles"
    title_page: Annotated[bool, about("Begin with one. Without it, one puzzle is a sheet and its key.")] = True
    subtitle: Annotated[str, about("Under the title.")] = ""
    author: Annotated[str, about("At the foot of the title page.")] = ""
    font: Annotated[str | None, about("A font's file, for all its words. Automatic: a sans.", "file")] = None
    font_weight: Annotated[FontWeight | None, about(f"{ABOUT_WEIGHT} Automatic: heavier for headings.")] = None
    type_scale: Annotated[float, Meta(ge=1, le=2.5), about("Enlarges labels, heads and text, as for children.")] = 1.0
    page: BookPage = BookPage()
    labels: Labels = Labels()
    text: tuple[Text, ...] = ()
    section: tuple[Chapter, ...] = ()
    answers: Answers = Answers()
