"""Solving as a person would: always by the easiest technique that makes progress."""

from functools import lru_cache
from itertools import islice
from typing import Any

from mazeart.base.errors import InputError
from mazeart.sudoku.board import Board, Step, clash, name
from mazeart.sudoku.formats import parse_puzzles
from mazeart.sudoku.search import solutions
from mazeart.sudoku.techniques import TECHNIQUES
from truchet.records import Value

GRADES = ("beginner", "intermediate", "advanced", "expert")
SEARCHED = "None of the techniques helps from here, so the rest was found by search."


class Reasoning(Value):
    """Boards are 81 digits, row by row, with 0 for an empty cell."""

    puzzle: str
    solutions: int
    """0, 1, or 2 for several."""
    solution: str | None = None
    grade: str | None = None
    steps: tuple[Step, ...] = ()
    problem: str | None = None
    """Why it does not have exactly one solution."""

    @property
    def needs_search(self) -> bool:
        return self.grade == "expert"

    def as_dict(self) -> dict[str, Any]:
        fields = ("puzzle", "solutions", "solution", "grade", "needs_search", "problem")
        return {field: getattr(self, field) for field in fields} | {"steps": [step.as_dict() for step in self.steps]}

    def __str__(self) -> str:
        if self.solution is None:
            return f"{grid_text(self.puzzle)}\n{self.problem}"
        lines = [f"{number:>3}. {step.technique}: {step.text}" for number, step in enumerate(self.steps, 1)]
        if self.needs_search:
            lines.append(SEARCHED)
        return "\n".join([grid_text(self.puzzle), "", *lines, "", grid_text(self.solution), f"Grade: {self.grade}"])

    def hint(self) -> str:
        """Just the next step, and where it leads if it places nothing. With no step to take, one digit."""
        if self.steps:
            step = self.steps[0]
            placed = [cell for each in self.steps for cell, _ in each.places]
            leads = f" Keep at the pencil marks: {name(placed[0])} can be filled next." if placed else ""
            return f"{step.technique}: {step.text}{'' if step.places else leads}"
        if self.solution and "0" in self.puzzle:
            cell = self.puzzle.index("0")
            return f"None of the techniques helps here. Search shows that {name(cell)} is {self.solution[cell]}."
        return self.problem or "It is already solved."


def grid_text(board: str) -> str:
    lines = ["    A B C   D E F   G H I"]
    for y in range(9):
        threes = (" ".join(board[9 * y + x : 9 * y + x + 3].replace("0", ".")) for x in (0, 3, 6))
        if y in (3, 6):
            lines.append("    ------+-------+------")
        lines.append(f"{y + 1}   {' | '.join(threes)}")
    return "\n".join(lines)


def reason(puzzle: str) -> tuple[tuple[Step, ...], str]:
    """The steps, and the grade, of a puzzle that has one solution."""
    board = Board(puzzle)
    steps: list[Step] = []
    while 0 in board.digits:
        step = next((step for _, technique in TECHNIQUES.values() if (step := technique(board))), None)
        if step is None:
            return tuple(steps), "expert"
        board.apply(step)
        steps.append(step)
    return tuple(steps), max((TECHNIQUES[step.technique][0] for step in steps), key=GRADES.index, default=GRADES[0])


@lru_cache(maxsize=4)
def reasoned(puzzle: str) -> Reasoning:
    """Solve one puzzle, given as 81 characters or in any of the layouts that files use."""
    given, *more = parse_puzzles(puzzle)
    if more:
        raise InputError(f"holds {len(more) + 1} puzzles; give one at a time")
    found = list(islice(solutions(given), 2))
    if not found:
        return Reasoning(
            given, 0, problem=f"No solution. {clash(given) or 'No two clues clash, but one must be wrong.'}"
        )
    if len(found) > 1:
        cell = next(cell for cell in range(81) if found[0][cell] != found[1][cell])
        problem = f"Several solutions: {name(cell)} can be {found[0][cell]} or {found[1][cell]}. A clue may be missing."
        return Reasoning(given, 2, problem=problem)
    steps, grade = reason(given)
    return Reasoning(given, 1, found[0], grade, steps)
