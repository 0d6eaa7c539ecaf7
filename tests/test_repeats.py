"""Repeats and symmetry, judged on their renders."""

import re

import numpy as np
import pytest
from helpers import KNOTS, piece, pixels
from hypothesis import given, settings
from hypothesis import strategies as st

from mazeart import InputError

seeds = st.integers(0, 10**6)
PAGE = {"size": "480x480mm", "margin": 0, "dpi": 25.4}
NOISE = {"gradient": "noise", "from": 0.1, "to": 0.9}
DESIGNS = [
    ({"tiles": "arc"}, {"fill": "two-colour"}),
    ({"tiles": "arc", "empty": 0.2}, {"stroke": "strands"}),
    ({"tiles": "chord"}, {"fill": "regions", "line_width": "25%"}),
    ({"tiles": "diagonal"}, {"stroke": "strands", "line_width": "35%"}),
    ({"tiles": "triangle"}, {}),
    ({"tiles": "knot", "crossings": NOISE}, {"stroke": "strands", "casing": "black"}),
    ({"tiles": "custom", "motifs": KNOTS}, {"fill": "depth"}),
    ({"tiles": "multiscale", "split": NOISE, "levels": 3}, {"fill": "regions"}),
    ({"tiles": "multiscale", "levels": 3}, {"fill": "ramp", "ramp": {"gradient": "noise"}}),
]
IMAGES = {
    "mirror": [np.fliplr],
    "double-mirror": [np.fliplr, np.flipud],
    "half-turn": [lambda seen: np.rot90(seen, 2)],
    "quarter-turn": [np.rot90],
}


def unlike(one, other):
    """The share of pixels that differ by more than antialiasing does."""
    return (np.abs(one.astype(int) - other).max(axis=2) > 70).mean()


@pytest.mark.parametrize(("tiles", "style"), DESIGNS)
@settings(max_examples=2)
@given(seeds)
def test_the_pattern_runs_on_into_its_own_copy(tiles, style, seed):
    """The bleed shows what lies beyond each edge, which must be the far side of the page."""
    art = piece(seed=seed, page=PAGE | {"bleed": 30}, style=style, truchet=tiles | {"wrap": True, "columns": 8})
    seen = pixels(art, "RGB")
    assert unlike(seen, np.tile(seen[30:-30, 30:-30], (3, 3, 1))[450:990, 450:990]) < 2e-4
    assert seen.std() > 10


def test_hexagons_repeat_on_the_page_that_the_refusal_gives():
    tiles = {"tiles": "hex", "wrap": True, "columns": 8}
    with pytest.raises(InputError, match=r"page\.size") as refusal:
        piece(page=PAGE, truchet=tiles)
    rows, size = re.search(r'rows = (\d+) with page.size = "(.*)"', str(refusal.value)).groups()
    seen = pixels(
        piece(page=PAGE | {"size": size}, truchet=tiles | {"rows": int(rows)}, style={"fill": "regions"}), "RGB"
    )
    assert unlike(seen[:1], seen[-1:]) < 0.06
    assert unlike(seen[:, :1], seen[:, -1:]) < 0.06


@pytest.mark.parametrize("symmetry", IMAGES)
@pytest.mark.parametrize(("tiles", "style"), DESIGNS)
def test_a_symmetric_piece_is_its_own_image(tiles, style, symmetry):
    seen = pixels(piece(seed=5, page=PAGE, style=style, truchet=tiles | {"symmetry": symmetry}), "RGB")
    assert all(unlike(seen, image(seen)) < 1e-3 for image in IMAGES[symmetry])
    assert unlike(seen, seen.transpose(1, 0, 2)) > 0.02


@given(seeds, st.sampled_from(list(IMAGES)), st.sampled_from([1, 3, 5]))
def test_multiscale_tiles_can_lie_on_an_axis(seed, symmetry, count):
    tiles = {"tiles": "multiscale", "levels": 3, "columns": count, "rows": count, "symmetry": symmetry}
    seen = pixels(piece(seed=seed, page=PAGE, truchet=tiles), "RGB")
    assert all(unlike(seen, image(seen)) < 1e-3 for image in IMAGES[symmetry])


@pytest.mark.parametrize(
    ("tiles", "cure"),
    [
        ({"symmetry": "mirror", "columns": 7, "rows": 8}, "columns = [68] and rows = 8"),
        ({"symmetry": "quarter-turn", "columns": 8, "rows": 10}, "columns = 9 and rows = 9|columns = 8 and rows = 8"),
        ({"symmetry": "mirror", "tiles": "hex"}, "square tiles"),
        ({"symmetry": "half-turn", "shape": "heart"}, "shape"),
        ({"wrap": True, "maze": "turn"}, 'maze = "none"'),
        ({"wrap": True, "columns": 8, "rows": 4}, 'page.size = "480x240'),
    ],
)
def test_what_cannot_repeat_is_refused_with_what_can(tiles, cure):
    with pytest.raises(InputError, match=cure):
        piece(page=PAGE, truchet=tiles)
