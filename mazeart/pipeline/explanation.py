"""A solved sudoku, as the library's users see it."""

from mazeart.base.files import StrPath
from mazeart.base.outputs import Guard
from mazeart.sudoku.explaining import Reasoning, reasoned


class Explanation(Reasoning):
    """Boards are 81 digits, row by row, with 0 for an empty cell."""

    def save(self, path: StrPath, *, walkthrough: bool | None = None) -> None:
        """Write the solved grid as PNG, SVG or PDF. A PDF has every step illustrated, unless told not to."""
        from mazeart.pipeline.sudoku_pages import save_explanations

        save_explanations([self], path, Guard([]), walkthrough=walkthrough)


def explain_sudoku(puzzle: str) -> Explanation:
    """Solve one puzzle, given as 81 characters or in any of the layouts that files use."""
    return Explanation(**vars(reasoned(puzzle)))
