"""A PNG's pixels: its quick ways against cairo and shapely, and its edges and seams."""

import io
import itertools
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
import shapely
import shapely.affinity
from helpers import image, piece, pixels
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from mazeart import render
from mazeart.base.colours import BLACK
from mazeart.drawing.model import Fill, Layer
from mazeart.pipeline.piece import Piece
from mazeart.render import palette, stamps, summing
from mazeart.render.bands import Bands
from mazeart.render.painter import canvas
from truchet.geometry.areas import rings_of
from truchet.geometry.paths import Paths


@pytest.mark.parametrize(
    "sections",
    [
        {"truchet": {"columns": 61}},
        {"truchet": {"columns": 67}, "style": {"lines": 2, "background": "transparent"}},
        {"truchet": {"columns": 47, "maze": "turn"}, "style": {"ink": "#00336688"}, "solution": {}},
        {"truchet": {"columns": 700, "rows": 3}, "page": {"size": "20011x90px", "margin": 0}},
    ],
)
def test_stamped_lines_are_the_lines_that_cairo_strokes(monkeypatch, sections):
    art, drawn, draw = piece(**{"page": {"size": "A4", "dpi": 203}} | sections), [], stamps._drawn
    monkeypatch.setattr(stamps, "_drawn", lambda *shapes: drawn.append(1) or draw(*shapes))
    stamped = pixels(art, "RGBA").astype(int)
    assert drawn
    monkeypatch.setattr(stamps.Stamps, "of", lambda stroke: None)
    stroked = pixels(art, "RGBA").astype(int)
    error = (stamped[..., :3] * stamped[..., 3:] - stroked[..., :3] * stroked[..., 3:]) / 255
    assert np.abs(error).max() < 40
    assert abs(error.mean()) < 0.1


def shapes_apart(seed):
    """Discs, rings and slanting bars in a grid that overhangs a page of 150 × 110 pixels."""
    chance = np.random.default_rng(seed)
    shapes = []
    for x, y in itertools.product(range(0, 180, 30), range(0, 150, 30)):
        centre = shapely.Point(chance.uniform([x - 1, y - 1], [x + 1, y + 1]))
        radius = chance.uniform(0.6, 13)
        bar = shapely.affinity.rotate(centre.buffer(radius * 0.7, cap_style="square"), chance.choice([0, 1, 45, 70]))
        shapes.append(chance.choice([centre.buffer(radius), centre.buffer(radius) - centre.buffer(radius / 2), bar]))
    return shapely.MultiPolygon(shapes)


@given(st.integers(0, 9999), st.integers(0, 100), st.integers(0, 80))
def test_summed_cover_is_the_area_that_shapely_finds_in_each_pixel(seed, left, top):
    area, width, height = shapes_apart(seed), 31, 22
    with mock.patch.multiple(summing, _FEWEST_STEPS=0, _SPARSEST=1e9, _BATCH=200):
        summed = summing.Summed.of(Fill(rings_of(area), BLACK), 150 * 110)
        with canvas(width, height, depth=1) as (context, cover):
            context.translate(-left, -top)
            assert summed.painted(context, left, top, width, height)
    y, x = np.indices(cover.shape) + np.array([top, left])[:, None, None]
    seen = shapely.clip_by_rect(area, left - 1, top - 1, left + width + 1, top + height + 1)
    exact = shapely.area(shapely.intersection(shapely.box(x, y, x + 1, y + 1), seen))
    assert np.abs(cover - 255 * exact).max() < 6


@pytest.mark.parametrize("overlapping", [False, True])
def test_summed_fills_are_what_cairo_fills(monkeypatch, overlapping):
    drawing = Piece.of(
        piece(page={"size": "A5", "dpi": 200}, truchet={"tiles": "multiscale", "columns": 9}).preset
    ).drawing()
    rings = next(iter(drawing.marks())).paths
    if overlapping:
        rings = Paths.concat([rings, rings.placed(1, 3 + 2j)])
    drawing = replace(drawing, layers=(Layer.of("area", Fill(rings, BLACK)),))
    outcomes, painted = [], summing.Summed.painted
    monkeypatch.setattr(summing.Summed, "painted", lambda *given: outcomes.append(painted(*given)) or outcomes[-1])
    summed = Bands(drawing, coverage=True).draw(300, 700).astype(int)
    assert outcomes == [not overlapping]
    monkeypatch.setattr(summing.Summed, "of", lambda fill, pixels: None)
    error = summed - Bands(drawing, coverage=True).draw(300, 700)
    assert np.abs(error).max() < 45
    assert abs(error.mean()) < 0.5


def test_art_that_covers_the_page_reaches_its_last_pixel():
    page = {"size": "74x105mm", "dpi": 71, "cover": True}  # 206.85 by 293.5 pixels.
    style = {"fill": "regions", "palette": ["#100000", "#001000", "#000010"], "ink": "black", "background": "white"}
    assert pixels(piece(page=page, truchet={"columns": 3}, style=style), "L").max() < 20


def test_the_page_does_not_show_where_a_ramps_facets_meet_its_rim():
    style = {"fill": "ramp", "palette": ["#ffffff", "#f0f0f0"], "background": "black", "ink": "white"}
    art = piece(
        page={"size": "A5", "dpi": 300}, truchet={"tiles": "multiscale", "columns": 2, "levels": 1}, style=style
    )
    grey = pixels(art, "L")
    assert grey[ndimage.binary_erosion(ndimage.binary_closing(grey > 128), iterations=2)].min() > 225


def test_a_small_preview_of_a_ramp_shows_no_seams():
    style = {"fill": "ramp", "palette": ["black", "white"], "ink": "transparent", "markers": False}
    art = piece(page={"size": "A2", "margin": 0}, maze={"columns": 8}, style=style)
    preview = Piece.of(art.preset).drawing().within(600)
    grey = np.asarray(Image.open(io.BytesIO(render.encode(preview, "png"))).convert("L"), float)[60:-60, 60:-60]
    assert np.abs(grey - ndimage.uniform_filter(grey, 5)).max() < 7


def test_a_pictures_sharp_edge_has_no_saw_teeth():
    y, x = np.indices((600, 600))
    Image.fromarray(np.where((x > 0.3 * y + 200)[..., None], [255, 255, 0], [255, 0, 0]).astype(np.uint8)).save("e.png")
    page = {"size": "1600x1600px", "margin": 0}
    style = {"fill": "picture", "ink": "transparent", "markers": False}
    art = piece(page=page, maze={"image": "e.png", "columns": 40}, style=style)
    green = pixels(art, "RGB")[200:1400, 200:1400, 1]
    rows, edge = np.arange(len(green)), (green < 128).sum(axis=1)
    assert np.abs(edge - np.polyval(np.polyfit(rows, edge, 1), rows)).max() < 4


@pytest.mark.parametrize("tiles", [{}, {"tiles": "multiscale", "columns": 8, "levels": 3}], ids=["arrows", "haloes"])
def test_specks_of_colour_in_a_palette_image(monkeypatch, tiles):
    art = piece(page={"size": "A5", "dpi": 150, "margin": 0 if tiles else 12}, truchet={"maze": "turn"} | tiles)
    exact = pixels(art, "RGB").astype(int)
    monkeypatch.setattr(palette, "_FEWEST_PIXELS", 0)
    assert image(art).mode == "P"
    assert np.abs(pixels(art, "RGB") - exact).max() < 8
