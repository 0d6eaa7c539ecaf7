"""Seeded puzzles of a given grade, symmetric under a half turn, each with one solution."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count, islice

from mazeart.base.errors import InputError, suggestion
from mazeart.sudoku.explaining import GRADES, reason
from mazeart.sudoku.search import solutions
from truchet.chance import derived_seed, stream

_BEGINNER_CLUES = 32
"""Fewer would need no other technique, but would make a beginner hunt for every digit."""


@lru_cache(maxsize=4)
def generate_sudoku(grade: str = "intermediate", seed: int = 0) -> str:
    """81 digits, with 0 for an empty cell."""
    if grade not in GRADES:
        raise InputError(f'"{grade}" is not known; {suggestion(grade, GRADES)}', "grade")
    draw = stream(seed, f"sudoku {grade}").__next__
    return next(puzzle for _ in count() for puzzle in _attempt(grade, draw))


def series(grade: str, seed: int) -> Iterator[str]:
    """Different puzzles without end, of which the first is that of the seed itself."""
    seen = set()
    for number in count():
        if (puzzle := generate_sudoku(grade, derived_seed(seed, "sudoku", number) if number else seed)) not in seen:
            seen.add(puzzle)
            yield puzzle


def _with_pair(puzzle: str, cell: int, source: str) -> str:
    """With a cell and its opposite taken from `source`."""
    return "".join(source[at] if at in (cell, 80 - cell) else letter for at, letter in enumerate(puzzle))


def _attempt(grade: str, draw: Callable[[], float]) -> Iterator[str]:
    def shuffled(items: Sequence[int]) -> list[int]:
        return sorted(items, key=lambda _: draw())

    puzzle = solution = next(solutions("0" * 81, shuffled))
    for cell in shuffled(range(41)):
        sparser = _with_pair(puzzle, cell, "0" * 81)
        if grade == "beginner" and 81 - sparser.count("0") < _BEGINNER_CLUES:
            break
        if len(list(islice(solutions(sparser), 2))) == 1:
            puzzle = sparser
    found = reason(puzzle)[1]
    if found == grade:
        yield puzzle
    elif GRADES.index(found) > GRADES.index(grade):
        # The middle grades are rare, but often lie one pair of clues short of a harder puzzle.
        eased = (_with_pair(puzzle, cell, solution) for cell in shuffled(range(41)) if puzzle[cell] == "0")
        yield from (each for each in eased if reason(each)[1] == grade)
