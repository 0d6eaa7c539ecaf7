"""Solved grids, hints and illustrated walk-throughs, as pages."""

from collections.abc import Iterator, Sequence

from mazeart import render
from mazeart.base.colours import WHITE, Colour
from mazeart.base.errors import InputError
from mazeart.base.files import StrPath, format_of
from mazeart.base.formats import extensions
from mazeart.base.outputs import Guard
from mazeart.base.progress import tracked
from mazeart.drawing.lettering import SEMIBOLD, lettering, wrapped_lines
from mazeart.drawing.model import Drawing, Layer, Paper, Placement
from mazeart.drawing.panels import slots
from mazeart.styling import sudoku
from mazeart.sudoku.board import Board
from mazeart.sudoku.explaining import SEARCHED, Reasoning
from truchet.geometry.box import Box

_INK = Colour(24, 30, 40)
_A4, _CARD = Paper.of(210, 297, 150), Paper.of(160, 190, 200)
_TO_A_PAGE = 6
_LABELLED = Box(-0.6, -0.65, 9.6, 9.05)
_KEY = "Blue: where to look. Yellow: the pattern. Green: the digit found. Red: the pencil marks to strike out."
_WINGS = {"x-wing": "X-wing", "xy-wing": "XY-wing"}
Figure = tuple[list[Layer], str, str]


def _placed(figure: Figure, slot: Box, size: float) -> list[Layer]:
    """A grid with a heading and a sentence under it, in type of `size`."""
    layers, heading, sentence = figure
    placement = Placement.fitting(_LABELLED, slot._replace(bottom=slot.bottom - 6 * size))
    grid = placement.box(sudoku.GRID)
    corner = complex(grid.left, grid.bottom + 1.7 * size)
    lines = enumerate(wrapped_lines(sentence, (slot.right - grid.left) / size), 1)
    words = [lettering(line, corner + 1.2j * size * row, size, _INK, align=0) for row, line in lines]
    return [
        *map(placement.layer, layers),
        Layer.of("words", lettering(heading, corner, size, _INK, align=0, font=SEMIBOLD), *words),
    ]


def _whole(explanation: Reasoning, *, solved: bool) -> Figure:
    puzzle = explanation.puzzle
    layers = [sudoku.grid(_INK), sudoku.coordinates(), sudoku.clues(puzzle, _INK)]
    if explanation.solution is None:
        return layers, "Not a proper puzzle", (explanation.problem or "")[:240]
    if not solved:
        return layers, "The puzzle", f"{81 - puzzle.count('0')} clues; grade: {explanation.grade}."
    sentence = SEARCHED if explanation.needs_search else f"Grade: {explanation.grade}."
    return [*layers, sudoku.answers(puzzle, explanation.solution)], "The solution", sentence


def _steps(explanation: Reasoning) -> Iterator[Figure]:
    board = Board(explanation.puzzle)
    for number, step in enumerate(explanation.steps, 1):
        heading = f"{number}. {_WINGS.get(step.technique) or step.technique.replace('-', ' ').capitalize()}"
        yield sudoku.step_layers(explanation.puzzle, board, step, _INK), heading, step.text
        board.apply(step)


def _card(figure: Figure) -> Drawing:
    return Drawing(_CARD, WHITE, tuple(_placed(figure, _CARD.trim.grown(-7), 4.6)))


def step_cards(explanation: Reasoning) -> Iterator[Drawing]:
    return map(_card, _steps(explanation))


def _walkthrough(explanation: Reasoning) -> Iterator[Drawing]:
    figures = [_whole(explanation, solved=False), *_steps(explanation)]
    if explanation.solution:
        figures.append(_whole(explanation, solved=True))
    boxes = slots(_A4.trim.grown(-12), _TO_A_PAGE, shape=1.1, gap=4)
    foot_at = complex(_A4.trim.centre.real, _A4.trim.bottom - 7)
    for number, first in enumerate(range(0, len(figures), _TO_A_PAGE), 1):
        on_page = zip(figures[first:], boxes, strict=False)
        layers = (layer for figure, box in on_page for layer in _placed(figure, box, size=2.9))
        foot = lettering(f"{number}  ·  {_KEY}", foot_at, 2.7, _INK)
        yield Drawing(_A4, WHITE, (*layers, Layer.of("foot", foot)), title="Sudoku, step by step")


def save_explanations(
    explanations: Sequence[Reasoning],
    path: StrPath,
    guard: Guard,
    *,
    walkthrough: bool | None = None,
    hint: bool = False,
) -> None:
    kind = format_of(path, extensions("page"))
    if kind != "pdf" and (walkthrough or len(explanations) > 1):
        raise InputError("holds only one picture; write a .pdf for a walk-through or for several puzzles", source=path)

    def pages() -> Iterator[Drawing]:
        for each in tracked(explanations, "Drawing", len(explanations)):
            if kind == "pdf" and walkthrough is not False and not hint:
                yield from _walkthrough(each)
            elif hint and each.steps:
                yield next(step_cards(each))
            else:
                yield _card(_whole(each, solved=not hint))

    with guard.writing(path) as file:
        if kind == "pdf":
            from mazeart.render.pdf import write_pdf

            write_pdf(pages(), file)
        else:
            render.write(next(pages()), kind, file)
