"""Files as format 1 wrote them must open, and give the same design, for ever. Never regenerate them."""

import json
import shutil
from pathlib import Path

import designs
import numpy as np
import promises
import pytest
from helpers import ROOT, image, tool
from PIL import Image
from scipy import ndimage

import mazeart

KEPT = Path(__file__).parent / "format-1"
MENDED = {"hex-doors": np.s_[17:40, 6:17]}
"""Pixels where the release drew its route on a wall."""
SOURCES = [path for preset in sorted(KEPT.glob("*.toml")) for path in sorted(KEPT.glob(f"{preset.stem}.*"))]


def assert_alike(picture, kept):
    """Another version of cairo may shade an edge differently, but no more."""
    now, then = (
        ndimage.uniform_filter(np.asarray(each.convert("RGB"), float), (3, 3, 1))
        for each in (picture, Image.open(kept))
    )
    difference = np.abs(now - then)
    difference[MENDED.get(kept.stem, np.s_[:0])] = 0
    assert difference.max() < 24


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_presets_and_recipes_give_the_same_design(source):
    assert_alike(image(mazeart.build(mazeart.load(source))), source.with_suffix(".png"))


def test_a_book_has_the_same_puzzles():
    mazeart.save_book(KEPT / "book" / "book.toml", "book.pdf")
    tool("pdftoppm", "-png", "-gray", "-r", 40, "-f", 3, "-singlefile", "book.pdf", "page")
    assert_alike(Image.open("page.png"), KEPT / "book" / "page-3.png")


def test_a_gallery_is_taken_up_where_it_was_left():
    shutil.copytree(KEPT / "gallery", "g")
    assert mazeart.make_gallery([KEPT / "prim.toml"], "g", seeds=[1, 2]) == []
    (old,), (new, _) = (
        json.loads((folder / "manifest.json").read_text())["jobs"] for folder in (KEPT / "gallery", Path("g"))
    )
    assert old["report"].items() <= new["report"].items()
    assert_alike(image(mazeart.build(mazeart.Preset.from_dict(old["recipe"]))), KEPT / "gallery" / old["files"]["png"])


DESIGNS, CASES = json.loads((KEPT / "designs.json").read_text()), designs.cases()


@pytest.mark.parametrize("name", [name for name in DESIGNS if name != "variants"])
def test_a_design_is_as_it_was_released(name):
    now = designs.digest(CASES[name]())
    assert designs.agrees(now, DESIGNS[name]), (now, DESIGNS[name])


def test_the_library_chooses_the_same_variants():
    assert designs.variants() == DESIGNS["variants"]


def test_nothing_promised_has_gone():
    assert set((KEPT / "promises.list").read_text().splitlines()) - set(promises.promises()) == set()


def test_new_members_of_public_classes_are_in_the_manual():
    released, manual = (KEPT / "promises.list").read_text().splitlines(), (ROOT / "docs" / "library.md").read_text()
    named = [(type(each).__name__, member) for each in promises.examples() for member in promises.members(each)]
    assert [name for name in named if ".".join(name) not in released and name[1] not in manual] == []
