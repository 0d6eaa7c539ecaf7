"""A sudoku as layers. A cell is 1 wide, and the grid's top left corner is the origin."""

from collections.abc import Iterable

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.lettering import CAP_HEIGHT, REGULAR, SEMIBOLD, lettering
from mazeart.drawing.model import Fill, Layer, Mark, Role, Stroke
from mazeart.sudoku.board import DIGITS_IN, LETTERS, Board, Step
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

GRID = Box(0, 0, 9, 9)
DIGIT_SIZE, LINE_WIDTH = 0.66, 0.022
_UNIT, _PATTERN, _PLACED = Colour(232, 240, 250), Colour(255, 226, 140), Colour(190, 232, 196)
_FOUND, _PENCIL, _STRUCK = Colour(28, 96, 190), Colour(105, 112, 122), Colour(214, 36, 44)


def _centre(cell: int) -> complex:
    return complex(cell % 9 + 0.5, cell // 9 + 0.5)


def _pencil_spot(cell: int, digit: int) -> complex:
    return _centre(cell) + 0.3 * complex((digit - 1) % 3 - 1, (digit - 1) // 3 - 1)


def _written(text: object, centre: complex, size: float, colour: Colour, font: str = REGULAR) -> Mark:
    return lettering(str(text), centre + 0.5j * CAP_HEIGHT * size, size, colour, font=font)


def grid(ink: Colour, width: float = LINE_WIDTH, *, doubled: bool = False) -> Layer:
    """A pen has one width, so for it the boxes' lines are `doubled` instead of bold."""

    def rules(*places: float) -> Paths:
        return Paths.apart(Segments.of(*(rule for at in places for rule in ((at, at + 9j), (at * 1j, at * 1j + 9)))))

    bold = Stroke(Paths.concat([Paths.rectangle(GRID), rules(3, 6)]), ink, 3 * width, "square")
    if doubled:
        frames = (Paths.rectangle(GRID.grown(by)) for by in (0, width))
        pairs = rules(*(at + side * width / 2 for at in (3, 6) for side in (-1, 1)))
        bold = Stroke(Paths.concat([*frames, pairs]), ink, width)
    return Layer.of("grid", Stroke(rules(1, 2, 4, 5, 7, 8), ink, width, "butt"), bold)


def clues(puzzle: str, ink: Colour) -> Layer:
    given = ((cell, digit) for cell, digit in enumerate(puzzle) if digit != "0")
    return Layer.of("clues", *(_written(digit, _centre(cell), DIGIT_SIZE, ink, SEMIBOLD) for cell, digit in given))


def answers(puzzle: str, digits: Iterable[object], colour: Colour = _FOUND) -> Layer:
    """The digits that are no clues. It is the puzzle's route, and like a maze's has a layer of its own."""
    found = ((cell, digit) for cell, digit in enumerate(digits) if puzzle[cell] == "0" and str(digit) != "0")
    marks = (_written(digit, _centre(cell), DIGIT_SIZE, colour) for cell, digit in found)
    return Layer.of("route", *marks, role=Role.ROUTE)


def coordinates() -> Layer:
    across = (_written(letter, complex(x + 0.5, -0.35), 0.38, _PENCIL) for x, letter in enumerate(LETTERS))
    down = (_written(y + 1, complex(-0.33, y + 0.5), 0.38, _PENCIL) for y in range(9))
    return Layer.of("coordinates", *across, *down)


def _squares(cells: Iterable[int], colour: Colour) -> Fill:
    square = Box(-0.5, -0.5, 0.5, 0.5)
    return Fill(Paths.concat(Paths.rectangle(square.placed(1, _centre(cell))) for cell in sorted(set(cells))), colour)


def step_layers(puzzle: str, board: Board, step: Step, ink: Colour) -> list[Layer]:
    """The board before a step: its pattern in yellow, the digit placed in green, and removals struck out."""
    placed = dict(step.places)
    spots = np.array([_pencil_spot(*mark) for mark in step.pattern if not board.digits[mark[0]]], complex)
    shading = Layer.of(
        "pattern",
        _squares((cell for unit in step.units for cell in unit.cells), _UNIT),
        _squares((cell for cell, _ in step.pattern), _PATTERN),
        _squares(placed, _PLACED),
        Fill(Paths.circles(spots, 0.155), Colour(255, 176, 32)),
    )
    pencilled = [(cell, digit) for cell in range(81) if cell not in placed for digit in DIGITS_IN[board.marks[cell]]]
    groups: dict[Colour, list[Paths]] = {}
    for mark in pencilled:
        colour = _STRUCK if mark in step.removes else ink if mark in step.pattern else _PENCIL
        groups.setdefault(colour, []).append(lettering(str(mark[1]), _pencil_spot(*mark) + 0.1j, 0.3, colour).paths)
    struck = np.array([_pencil_spot(*mark) for mark in step.removes], complex)
    strikes = Stroke(Paths.apart(Segments.lines(struck + (-0.13 + 0.13j), struck + (0.13 - 0.13j))), _STRUCK, 0.035)
    pencil = Layer.of("pencil marks", *(Fill(Paths.concat(parts), colour) for colour, parts in groups.items()), strikes)
    digits = [placed.get(cell, digit) for cell, digit in enumerate(board.digits)]
    return [shading, grid(ink), coordinates(), clues(puzzle, ink), answers(puzzle, digits), pencil]
