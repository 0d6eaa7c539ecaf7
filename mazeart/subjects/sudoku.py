"""A sudoku on its page."""

from mazeart.base.errors import InputError, blaming
from mazeart.preset.schema import Settings
from mazeart.styling import sudoku
from mazeart.styling.scene import Digits, Scene
from mazeart.styling.sheet import Sheet
from mazeart.sudoku.explaining import Reasoning, reasoned
from mazeart.sudoku.generating import generate_sudoku

_WIDEST_LINE = 0.1


def reasoning_of(settings: Settings) -> Reasoning:
    assert settings.sudoku is not None
    given = settings.sudoku.puzzle
    with blaming(setting="sudoku.puzzle"):
        found = reasoned(generate_sudoku(settings.sudoku.grade, settings.seed) if given is None else given)
        if found.problem:
            raise InputError(f"{found.problem} Correct the clues")
    return found


def sudoku_scene(settings: Settings) -> Scene:
    sheet = Sheet(settings)
    found = reasoning_of(settings)
    asked = settings.style.line_width
    line = f"{100 * sudoku.LINE_WIDTH}%" if asked is None else asked
    placement = sheet.place(sudoku.GRID, line, share=1.5)
    if not 0 < (width := sheet.in_units(line, placement)) <= _WIDEST_LINE:
        raise InputError(f"must be above 0 and at most {_WIDEST_LINE:.0%} of a cell; try 2%", "style.line_width")
    return Scene(placement=placement, extent=sudoku.GRID, digits=Digits(found.puzzle, found.solution, width))
