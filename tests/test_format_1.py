"""Files as format 1 wrote them must open, and give the same design, for ever. Never regenerate them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import image, tool
from PIL import Image
from scipy import ndimage

import mazeart

KEPT = Path(__file__).parent / "format-1"
SOURCES = [path for preset in sorted(KEPT.glob("*.toml")) for path in sorted(KEPT.glob(f"{preset.stem}.*"))]


def assert_alike(picture, kept):
    """Another version of cairo may shade an edge differently, but no more."""
    now, then = (
        ndimage.uniform_filter(np.asarray(each.convert("RGB"), float), (3, 3, 1))
        for each in (picture, Image.open(kept))
    )
    assert np.abs(now - then).max() < 24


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
