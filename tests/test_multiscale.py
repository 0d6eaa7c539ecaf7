"""The exact outlines against Carlson's overpainting, done here in plain numpy."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import ROOT, count_areas, image, pixels, tiled
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

import truchet

seeds = st.integers(0, 10**6)


def figure(name, z):
    """Where a motif is, for points z of a tile centred on the origin."""
    inside = (abs(z.real) <= 0.5) & (abs(z.imag) <= 0.5)
    north_east, south_west = (abs(abs(z - corner) - 0.5) < 1 / 6 for corner in (0.5 - 0.5j, -0.5 + 0.5j))
    star = np.all([abs(z - (0.5 + 0.5j) * 1j**k) > 1 / 3 for k in range(4)], axis=0)
    across, down = abs(z.imag) < 1 / 6, abs(z.real) < 1 / 6
    shapes = {"arcs": north_east | south_west, "bar": across, "cross": across | down, "dots": False}
    shapes |= {"star": star, "frown": north_east, "tee": star & (z.imag < 1 / 6)}
    dots = np.any([abs(z - 0.5 * 1j**k) < 1 / 6 for k in range(4)], axis=0)
    return dots | (inside & shapes[name]), dots | inside | ~star


def overpainted(tiling, shape, scale, shift):
    y, x = np.indices(shape)
    page, ink = (x + 0.5 + 1j * (y + 0.5) - shift) / scale, np.zeros(shape, bool)
    leaves = dict(
        zip(zip(tiling.level.tolist(), tiling.x.tolist(), tiling.y.tolist(), strict=True), tiling.variant, strict=True)
    )
    tree = {(level - up, x >> up, y >> up) for level, x, y in leaves for up in range(level + 1)}
    for level, x, y in sorted(tree):
        motif, rotation = tiling.tile_set.variants[leaves.get((level, x, y), 0)]
        middle, side = complex(x + 0.5, y + 0.5) * scale / 2**level + shift, scale / 2**level
        window = tuple(slice(max(0, int(at - side)), int(at + side) + 1) for at in (middle.imag, middle.real))
        drawn, covered = figure(motif.name, (page[window] * 2**level - complex(x + 0.5, y + 0.5)) / 1j**rotation)
        ink[window][covered] = drawn[covered] ^ (level % 2 == 1)
    return ink


@given(seeds, st.integers(1, 5), st.sampled_from([0.3, 0.5, 0.7]), st.sampled_from(["cut", "lobes"]))
def test_only_antialiasing_differs_from_overpainting(seed, levels, split, border):
    art = tiled(pitch=250, seed=seed, tiles="multiscale", columns=3, rows=2, levels=levels, split=split, border=border)
    grey, tiling = pixels(art), truchet.generate("multiscale", 3, 2, seed=seed, levels=levels, split=split)
    scale = 500 / (2 + (border == "lobes") / 3)
    expected = overpainted(replace(tiling, border=border), grey.shape, scale, 375 + 250j - (1.5 + 1j) * scale)
    assert grey[expected].max(initial=0) < 235
    assert grey[~expected].min() > 20


@given(seeds)
def test_outlines_are_closed_and_have_no_edge_twice(seed):
    topology = truchet.Topology(truchet.generate("multiscale", 3, 3, seed=seed, levels=5))
    middles = np.round(topology.curves.segments.at(0.5), 7)
    assert len(np.unique(middles)) == len(middles)
    assert topology.ink.starts == pytest.approx(topology.ink.ends)
    inner = ~topology.tiling.box.touches(topology.curves.vertices)
    assert (topology.curves.degrees[inner] == 2).all()


@given(seeds)
def test_regions_are_those_of_the_pixels(seed):
    art = tiled(pitch=288, seed=seed, tiles="multiscale", columns=2, rows=2, levels=3)
    grey, report = pixels(art), art.verify()
    assert count_areas(grey < 128) + count_areas(grey >= 128) == report.tiling["regions"] == report.components


def test_a_transparent_background_shows_through_the_ground():
    options = {"pitch": 120, "tiles": "multiscale", "columns": 3, "rows": 3}
    clear = np.asarray(image(tiled({"background": "transparent"}, **options)).convert("RGBA"))
    assert (255 - clear[..., 3] == pixels(tiled(**options))).all()


def test_there_are_fifteen_motifs_and_subsets_choose_among_them():
    assert len(truchet.generate("multiscale", 1, 1).tile_set.variants) == 15
    arcs = tiled(tiles="multiscale", columns=4, rows=4, subset="arcs").strands.segments
    assert np.abs(arcs.sweep) == pytest.approx(np.pi / 2)


@pytest.mark.parametrize(
    "options",
    [
        {"tiles": "multiscale", "columns": 14, "rows": 10, "pitch": 50},
        {"tiles": "triangle"},
        {"tiles": "arc"},
        {"tiles": "arc", "maze": "turn"},
        {"tiles": "diagonal", "steer": "empty"},
        {"tiles": "diagonal", "steer": "empty", "maze": "doors"},
    ],
)
def test_a_picture_is_recognisable_from_afar(options):
    source = ROOT / "presets" / "assets" / "saturn.png"
    art = tiled(**{"columns": 70, "rows": 50, "pitch": 10, "image": str(source)} | options)
    seen, meant = (ndimage.gaussian_filter(np.asarray(grey, float), 12) for grey in (pixels(art), Image.open(source)))
    assert np.corrcoef(seen.ravel(), meant.ravel())[0, 1] > 0.9
    assert art.verify().valid == ("maze" in options)
