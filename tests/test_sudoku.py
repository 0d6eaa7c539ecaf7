import json
import re

import pytest
from helpers import table, tool, write
from pypdf import PdfReader

import mazeart
from mazeart.sudoku.board import ALL, Board
from mazeart.sudoku.explaining import GRADES, grid_text
from mazeart.sudoku.formats import parse_puzzles
from mazeart.sudoku.techniques import TECHNIQUES

PUZZLE = mazeart.generate_sudoku("intermediate", 1)
ROWS = [PUZZLE[start : start + 9] for start in range(0, 81, 9)]


def cells(names):
    return ["ABCDEFGHI".index(name[0]) + 9 * (int(name[1]) - 1) for name in names.split()]


def board(placed=(), only=(), without=()):
    """An empty board with some digits placed, some cells cut down to a few marks, and some marks removed."""
    digits = {cells(name)[0]: digit for name, digit in dict(placed).items()}
    made = Board("".join(str(digits.get(cell, 0)) for cell in range(81)))
    for marks, keep in ((only, True), (without, False)):
        for names, listed in dict(marks).items():
            mask = sum(1 << int(digit) for digit in listed)
            for cell in cells(names):
                made.marks[cell] &= mask if keep else ALL ^ mask
    return made


def row(number, letters):
    return " ".join(f"{letter}{number}" for letter in letters)


def column(letter, numbers):
    return " ".join(f"{letter}{number}" for number in numbers)


CASES = {
    "last-free-cell": (board(zip(row(1, "ABCDEFGH").split(), range(1, 9), strict=True)), "I1", "9"),
    "last-remaining-cell": (board({"D2": 5, "G3": 5, "B4": 5, "C7": 5}), "A1", "5"),
    "last-possible-digit": (board(only={"G3": "4"}), "G3", "4"),
    "hidden-single": (board(without={row(5, "ABCDEFGH"): "7"}), "I5", "7"),
    "naked-pair": (board(only={"A1 I1": "12"}), row(1, "BCDEFGH"), "12"),
    "naked-triple": (board(only={"A1": "12", "E1": "23", "I1": "13"}), row(1, "BCDFGH"), "123"),
    "hidden-pair": (board(without={row(1, "BCDEFGH"): "12"}), "A1 I1", "3456789"),
    "hidden-triple": (board(without={row(1, "BCDFGH"): "123"}), "A1 E1 I1", "456789"),
    "pointing": (board(without={"A2 B2 C2 A3 B3 C3": "6"}), row(1, "DEFGHI"), "6"),
    "claiming": (board(without={row(1, "DEFGHI"): "6"}), "A2 B2 C2 A3 B3 C3", "6"),
    "x-wing": (
        board(without={row(n, "ACDEFGI"): "8" for n in (2, 7)}),
        f"{column('B', '1345689')} {column('H', '1345689')}",
        "8",
    ),
    "swordfish": (
        board(without={row(1, "BCDFGHI"): "3", row(4, "ABCDFGH"): "3", row(7, "BCDEFGH"): "3"}),
        " ".join(column(letter, "235689") for letter in "AEI"),
        "3",
    ),
    "xy-wing": (board(only={"A1": "12", "E1": "13", "A5": "23"}), "E5", "3"),
}


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_each_technique_finds_its_pattern_and_nothing_in_an_empty_board(technique):
    start, names, digits = CASES[technique]
    step = TECHNIQUES[technique][1](start)
    assert step.technique == technique
    assert {*step.places, *step.removes} == {(cell, int(digit)) for cell in cells(names) for digit in digits}
    assert all(name in step.text for name in names.split())
    assert TECHNIQUES[technique][1](board()) is None


def test_public_puzzles(data, cli):
    expected = table(data / "sudoku" / "expected.tsv")
    for name in sorted({each["file"] for each in expected}):
        found = json.loads(cli("sudoku", "solve", data / "sudoku" / name, "--json").out)
        for result, known in zip(found, (each for each in expected if each["file"] == name), strict=True):
            assert (result["puzzle"], result["solution"] or "") == (known["puzzle"], known["solution"])
            assert result["solutions"] == min(int(known["solutions"]), 2)
            for step in result["steps"]:
                assert all(known["solution"][9 * y + x] == str(digit) for x, y, digit in step["places"])
                assert all(known["solution"][9 * y + x] != str(digit) for x, y, digit in step["removes"])
            assert not (float(known["se_rating"] or 99) <= 3.8 and result["needs_search"])
            assert (known["needs"] == "singles") == (result["grade"] == "beginner")


@pytest.mark.parametrize("grade", GRADES)
def test_generated_puzzles_are_symmetric_graded_and_unique_by_qqwing(cli, grade):
    out = cli("sudoku", "generate", "--grade", grade, "--count", 3, "--seed", 4).out
    assert len(set(out.split())) == 3
    assert out.split()[0] == mazeart.generate_sudoku(grade, 4)
    assert tool("qqwing", "--solve", "--count-solutions", input=out).count("is unique") == 3
    for puzzle in out.split():
        assert [clue == "0" for clue in puzzle] == [clue == "0" for clue in puzzle[::-1]]
        assert mazeart.explain_sudoku(puzzle).grade == grade


@pytest.mark.parametrize("layout", ["--one-line", "--compact", "--readable", "--csv"])
def test_the_layouts_of_qqwing(layout):
    text = tool(
        "qqwing",
        "--solve",
        "--puzzle",
        "--solution",
        "--stats",
        "--instructions",
        layout,
        input=f"{PUZZLE}\n{PUZZLE[::-1]}\n",
    )
    assert parse_puzzles(text) == [PUZZLE, PUZZLE[::-1]]


@pytest.mark.parametrize(
    "text",
    [
        "#A someone 123\n#B 2020-01-02\n" + "\n".join(ROWS).replace("0", "."),
        "[Puzzle]\n" + "\n".join(ROWS) + "\n[State]\n" + "\n".join(ROWS[::-1]),
        "*-----------*\n" + "\n|---+---+---|\n".join(f"|{r[:3]}|{r[3:6]}|{r[6:]}|" for r in ROWS).replace("0", "X"),
        "My puzzle,,,,,,,,\n,,,,,,,,\n" + "\n".join(",".join(r).replace("0", "") for r in ROWS),
        "\n".join(";".join(f'"{digit}"' for digit in r) for r in ROWS),
        f"id,puzzle,rating\n12,{PUZZLE},3.4",
        grid_text(PUZZLE),
    ],
)
def test_other_layouts(text):
    assert parse_puzzles(text) == [PUZZLE]


def test_improper_puzzles_are_reported_and_the_rest_solved(cli):
    status, out, _ = cli(
        "sudoku", "solve", write("a.sdm", "\n".join(["5" + "0" * 7 + "5" + "0" * 72, "0" * 81, PUZZLE])), "--json"
    )
    clash, several, good = json.loads(out)
    assert (status, clash["solutions"], several["solutions"], good["solutions"]) == (1, 0, 2, 1)
    assert "A1 and I1 each hold 5 in row 1" in clash["problem"]


def test_broken_puzzles_are_refused_with_their_line(refusal):
    assert "has 80 cells" in refusal("sudoku", "solve", PUZZLE[1:])
    assert "line 2, column 3" in refusal("sudoku", "solve", write("a.sdk", f"{ROWS[0]}\n00q000000"))
    assert 'line 1, cell 2: found "#N/A"' in refusal("sudoku", "solve", write("a.csv", "1,#N/A,3,,,,,,"))
    assert "has 8 rows" in refusal("sudoku", "solve", write("a.sdk", "\n".join(ROWS[1:])))


def test_a_hint_is_one_step_and_a_walkthrough_shows_them_all(cli):
    assert re.fullmatch(r"[a-z-]+: .* [A-I][1-9]\b.*\n", cli("sudoku", "solve", PUZZLE, "--hint", "-o", "hint.png").out)
    assert cli("sudoku", "solve", PUZZLE, "-o", "steps.pdf", "-o", "grid.svg").status == 0
    assert len(PdfReader("steps.pdf").pages) == -(-(len(mazeart.explain_sudoku(PUZZLE).steps) + 2) // 6)


def test_a_hint_always_offers_a_way_on():
    stalled = mazeart.explain_sudoku(
        "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
    )
    assert stalled.hint().endswith("B1 is 1.")
    marks = mazeart.explain_sudoku("100000569492056108056109240009640801064010000218035604040500016905061402621000005")
    assert not marks.steps[0].places
    assert re.search(r"[A-I][1-9] can be filled next", marks.hint())


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_does_not_hide_the_puzzle_beside_it(error):
    assert parse_puzzles(f"solution,puzzle\n{error},{PUZZLE}\n# {PUZZLE[::-1]}\n") == [PUZZLE]
