import io
from pathlib import Path

import numpy as np
import pytest
from helpers import tool, write
from PIL import Image
from pypdf import PdfReader

import mazeart
from mazeart import book
from mazeart.book.typesetting import fitted_block
from mazeart.drawing.lettering import REGULAR
from mazeart.drawing.model import Lettering, Stroke
from mazeart.maze.difficulty import difficulty
from mazeart.pipeline.sources import open_source
from truchet.geometry.box import Box

SMALL = """
title = "Small"
page = { size = "6x9in", bleed = "0.125in", margin = "0.5in", gutter = "0.9in", min_line_width = "1.5pt" }
answers.per_page = 4
[[section]]
count = 5
per_page = 2
maze = { columns = 6 }
grow_to = 12
[[section]]
count = 2
sudoku.grade = "beginner"
"""


@pytest.fixture
def pages(monkeypatch):
    kept = []
    monkeypatch.setattr(book, "write_pdf", lambda drawings, file, bare: kept.extend(drawings))
    mazeart.save_book(write("b.toml", SMALL), "b.pdf")
    return kept


def words(page):
    return [mark.text for mark in page.layers[-1].marks]


def test_the_bundled_book_is_ready_for_print(cli):
    assert cli("book", "puzzle-book", "-o", "a.pdf").status == 0
    reader = PdfReader("a.pdf")
    assert len(reader.pages) >= 24
    assert len(reader.pages) % 2 == 0
    assert not reader.metadata
    assert not any("/Group" in page or "/Annots" in page for page in reader.pages)


def test_margins_and_bleed_are_mirrored():
    mazeart.save_book(write("b.toml", SMALL), "b.pdf")
    mazeart.save_book("b.toml", "again.pdf")
    assert Path("b.pdf").read_bytes() == Path("again.pdf").read_bytes()
    recto, verso = PdfReader("b.pdf").pages[2:4]
    assert list(recto.mediabox) == [0, 0, 441, 666]
    assert (list(recto.trimbox), list(verso.trimbox)) == ([0, 9, 432, 657], [9, 9, 441, 657])
    tool("pdftoppm", "-r", 100, "-gray", "-f", 6, "-l", 7, "b.pdf", "page")
    for path, expected in zip(sorted(Path().glob("page*")), ([62, 522], [90, 550]), strict=True):
        assert np.flatnonzero((np.asarray(Image.open(path)) < 128).any(axis=0))[[0, -1]] == pytest.approx(
            expected, abs=3
        )


def test_puzzles_rise_and_each_answer_names_its_page(pages):
    scores = [int(word.split()[1]) for page in pages[2:5] for word in words(page) if word.startswith("difficulty")]
    assert len(scores) == 5
    assert scores == sorted(scores)
    answers = [word for page in pages[7:9] for word in words(page)[2:]]
    assert len(answers) == 14
    for label, page in zip(answers[::2], answers[1::2], strict=True):
        assert {label, page.split()[1]} <= set(words(pages[int(page.split()[1]) - 1]))


def test_nothing_is_too_fine_to_print(pages):
    marks = [mark for page in pages for mark in page.marks()]
    assert min(mark.width for mark in marks if isinstance(mark, Stroke)) == pytest.approx(1.5 * 25.4 / 72)
    assert min(mark.size for mark in marks if isinstance(mark, Lettering)) >= 7 * 25.4 / 72


def test_difficulty_is_as_documented():
    maze = open_source(io.BytesIO(b"######\nS    E\n## ###\n#   ##\n######"), None, None, None).maze()
    assert difficulty(maze) == 6 / 4 + 4**0.5


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("[[section]]\ncount = 5\nmaze = { columns = 2, rows = 2 }", "section[1]: has only 4 new puzzles"),
        ("[[section]]\nmaze.colums = 3", 'section[1].maze.colums: is not a setting; did you mean "columns"?'),
        ("[[section]]\ncount = 1", "needs exactly one of"),
        ("[[section]]\ncount = 1\nmaze.columns = 150", "too narrow for page.min_line_width"),
        ("[truchet]", "has no [[section]]"),
    ],
)
def test_bad_books_are_refused(refusal, text, hint):
    assert hint in refusal("book", write("b.toml", text))
    assert not Path("b.pdf").exists()


def test_a_long_title_takes_more_lines_instead_of_shrinking():
    title, box = "The Great Big Book of Mazes and Sudoku for Rainy Days", Box(0, 0, 150, 40)
    lines = fitted_block(title, box, 18, REGULAR, low=True)
    assert [line.text for line in lines] == ["The Great Big Book of Mazes", "and Sudoku for Rainy Days"]
    assert all(line.size > 11 and line.paths.bounds.width <= 150 for line in lines)
    assert [line.size for line in fitted_block("Mazes", box, 18, REGULAR, low=True)] == [18]


def test_openings_in_the_sides_have_their_words_beside_them(monkeypatch):
    kept, section = [], '[[section]]\ncount = 1\nmaze = { columns = 9, start = "left", end = "right" }'
    monkeypatch.setattr(book, "write_pdf", lambda drawings, file, bare: kept.extend(drawings))
    mazeart.save_book(write("b.toml", f"page = {{ size = 'A5', margin = 15, gutter = 15 }}\n{section}"), "b.pdf")
    layers = {layer.name: layer.marks for layer in kept[2].layers}
    (start, finish), walls = (mark.paths.bounds for mark in layers["signposts"]), layers["walls"][0].paths.bounds
    assert 15 < start.left < start.right < walls.left < walls.right < finish.left < finish.right < 148 - 15
