"""A sudoku on its page."""

from mazeart.colours import Colour
from mazeart.drawing import sudoku
from mazeart.drawing.model import Layer
from mazeart.errors import InputError, blaming
from mazeart.preset.schema import Settings
from mazeart.subjects.base import Subject
from mazeart.sudoku.explaining import explain_sudoku
from mazeart.sudoku.generating import generate_sudoku


class SudokuSubject(Subject):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        assert settings.sudoku is not None
        given = settings.sudoku.puzzle
        with blaming(setting="sudoku.puzzle"):
            self.explanation = explain_sudoku(
                generate_sudoku(settings.sudoku.grade, settings.seed) if given is None else given
            )
            if self.explanation.problem:
                raise InputError(f"{self.explanation.problem} Correct the clues")
        line = f"{100 * sudoku.LINE_WIDTH}%" if settings.style.line_width is None else settings.style.line_width
        self.extent, self.placement = sudoku.GRID, self.sheet.place(sudoku.GRID, line, share=1.5)
        self._line_width = self.width(line)
        if not 0 < self._line_width <= 0.1:
            raise InputError("must be above 0 and at most 10% of a cell; try 2%", "style.line_width")

    def layers(self, *, pen: bool) -> list[Layer]:
        puzzle, solution = self.explanation.puzzle, self.settings.solution
        layers = [sudoku.grid(self.look.ink, self._line_width, doubled=pen), sudoku.clues(puzzle, self.look.ink)]
        if solution:
            layers.append(sudoku.answers(puzzle, self.explanation.solution or "", Colour.parse(solution.colour)))
        return layers
