"""Rosettes, spirals and warps, judged by their pixels."""

import cmath

import networkx as nx
import numpy as np
import pytest
import shapely
from helpers import PLAIN, along, count_areas, image, piece, pixels, rasterised, write
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mazeart
from mazeart.pipeline.piece import Piece
from mazeart.render.frames import as_image
from mazeart.subjects.tiling.forms.scene import falling
from truchet.forms import FORMS
from truchet.forms.mapping import FormMap
from truchet.geometry.bending import bent_paths
from truchet.geometry.paths import Paths
from truchet.sets import TILE_SETS

SIDE = 600
MIDDLE = SIDE / 2 * (1 + 1j)


def sections(style=(), seed=0, side=SIDE, **tiling):
    """At one pixel to the millimetre."""
    page = {"size": f"{side}x{side}mm", "margin": 10, "dpi": 25.4}
    return {"seed": seed, "page": page, "truchet": tiling, "style": PLAIN | dict(style)}


def formed(style=(), **tiling):
    return piece(**sections(style, **tiling))


def turned(picture, times):
    return np.asarray(picture.rotate(360 / times, resample=2, fillcolor="white"), float)


def unlike(one, other):
    """The share of pixels that differ plainly, after a blur that forgives resampling."""
    apart = ndimage.gaussian_filter(np.asarray(one, float) - np.asarray(other, float), (1, 1, 0))
    return (np.abs(apart).max(axis=2) > 40).mean()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(8, 60), st.integers(-20, 20), st.sampled_from([(3 + 1j,), (0j, 4 + 2j)]))
def test_a_form_keeps_its_arcs_true_and_can_be_undone(columns, twist, poles):
    form = FormMap(complex(columns, twist), poles)
    centre = 0.7 + 0.4j
    rings = bent_paths(Paths.circles(np.array([centre]), 0.5), form)
    on_arcs = np.concatenate([rings.segments.at(share) for share in (0.1, 0.3, 0.8)])
    assert np.abs(form.back(on_arcs) - centre) == pytest.approx(0.5, abs=3e-4)
    step = abs(np.diff(form(np.array([centre, centre + 1e-6])))[0]) / 1e-6
    assert form.scale(form(np.array([centre])))[0] == pytest.approx(step, rel=1e-4)


@pytest.mark.parametrize("tiles", TILE_SETS)
def test_a_pattern_and_its_colours_come_round_without_a_seam(tiles):
    """The seam is turned onto places that have none."""
    tiling = {"tiles": tiles, "columns": 24, "shape": "circle", "hub": 60, "levels": 2 + 2 * (tiles != "multiscale")}
    spiral = image(formed({"fill": "regions"}, side=400, form="spiral", repeats=3, **tiling)).convert("RGB")
    assert unlike(spiral, turned(spiral, 3)) < 0.002
    assert unlike(spiral, turned(spiral, 6)) > 0.05


@pytest.mark.parametrize("tiles", ["arc", "multiscale", "hex", "triangle-arcs", "triangle"])
def test_a_mandala_is_its_own_reflection(tiles):
    tiling = {"tiles": tiles, "repeats": 5, "symmetry": "mirror", "shape": "circle", "hub": 60}
    mandala = image(formed({"fill": "two-colour"}, side=400, form="rosette", **tiling)).convert("RGB")
    assert unlike(mandala, np.asarray(mandala)[:, ::-1]) < 0.001
    assert unlike(mandala, turned(mandala, 5)) < 0.004


@pytest.mark.parametrize("form", FORMS)
def test_strands_and_regions_join_all_the_way_round(form):
    art = formed({"line_width": "12%"}, form=form, columns=20, hub=90, shape="circle", seed=2)
    report = art.verify().tiling
    lines = shapely.get_parts(art.strands.to_shapely(0.01))
    merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(lines))))
    assert len(merged) == len(lines) == report["strands"]
    # A strand ends only on the rim or at a hub, and no two regions touch but across one.
    regions = shapely.get_parts(art.regions.to_shapely(0.01))
    edge = shapely.union_all(shapely.buffer(regions, 0.05)).boundary
    assert shapely.distance(shapely.get_parts(shapely.MultiLineString(list(lines)).boundary), edge).max() < 0.2
    assert len(regions) == report["regions"] == art.verify().components


def test_drawn_tiles_keep_their_colours_round_a_form():
    leaf = '<path d="M0 0H50A50 50 0 0 1 0 50Z" fill="red"/>'
    leaf += '<path d="M100 50L60 60L50 100" fill="none" stroke="blue" stroke-width="6"/>'
    write("leaf.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{leaf}</svg>')
    tiling = {"tiles": "custom", "motifs": {"leaf": "leaf.svg"}, "columns": 15, "repeats": 3, "shape": "circle"}
    page = sections(side=400, form="spiral", hub=50, **tiling) | {"style": {"background": "white"}}
    picture = image(piece(**page)).convert("RGB")
    assert unlike(picture, turned(picture, 3)) < 0.002
    assert {(255, 0, 0), (0, 0, 255)} <= {colour for _, colour in picture.getcolors(1 << 20)}


def assert_perfect_on_paper(art, *, rim_to_hub):
    """A tree of corridor from end to end cuts a ring of wall once, and leaves no island."""
    ink = pixels(art) < 128
    floor = ndimage.label(~ink)[0]
    cells = art.graph.positions.astype(int)
    assert len(set(floor[cells[:, 1], cells[:, 0]])) == 1
    assert (floor[0, 0] == floor[cells[0, 1], cells[0, 0]]) == rim_to_hub
    assert ndimage.label(ink, np.ones((3, 3)))[1] == 1
    assert not ink[along(art.solve().path)].any()
    assert art.verify().perfect
    assert nx.is_tree(art.graph.to_networkx())
    return floor


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("tiles", ["arc", "hex", "multiscale", "triangle-arcs"])
def test_turning_makes_a_perfect_maze_to_the_hub(form, tiles):
    sizes = {"levels": 2, "columns": 14} if tiles == "multiscale" else {"columns": 24}
    art = formed(side=900, form=form, tiles=tiles, maze="turn", hub=130, **sizes)
    floor = assert_perfect_on_paper(art, rim_to_hub=form != "double-spiral")
    assert count_areas(floor > 0, 4) == 1 + (form == "double-spiral")
    (start, finish) = (complex(*art.solve().path[end]) - 450 - 450j for end in (0, -1))
    assert (start, finish) == pytest.approx((-finish, finish) if form == "double-spiral" else (start, 0), abs=0.5)


def test_a_form_takes_a_difficulty_and_edits():
    asked = sections(form="spiral", maze="turn", columns=40, hub=130, shape="circle")
    plain = piece(**asked)
    hard = piece(**asked | {"truchet": asked["truchet"] | {"difficulty": "hard"}})
    assert hard.verify().misleading > max(0.25, plain.verify().misleading)
    assert_perfect_on_paper(hard, rim_to_hub=True)
    for action in ("turn", "open", "shut"):
        edited = piece(**asked, edit=[{"at": [0.5, 0.8], "do": action}])
        assert_perfect_on_paper(edited, rim_to_hub=True)
        changed = np.argwhere(pixels(edited) != pixels(plain))
        assert np.hypot(*(changed - [474, 300]).T).min() < 25


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("tiles", ["arc", "hex"])
def test_a_single_line_is_one_stroke(form, tiles):
    art = formed(form=form, tiles=tiles, maze="single-line", columns=20, hub=110)
    ink = pixels(art) < 160
    assert (ndimage.label(ink, np.ones((3, 3)))[1], count_areas(~ink, 4)) == (1, 2)
    assert art.plot().report()["strokes"] == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_knot_is_one_strand_round_its_hub(form):
    art = formed(form=form, tiles="knot", maze="single-line", columns=20, hub=60)
    assert art.strands.closed.tolist() == [True]
    assert art.verify().crossings > 30
    assert count_areas(pixels(art) < 128, 3) == art.verify().crossings


def narrowest_in_pixels(art):
    """The widest disc that reaches every cell. Pixels may lose it a diagonal of one."""
    room = ndimage.distance_transform_edt(pixels(art) > 128)
    cells = np.rint(art.graph.positions - 0.5).astype(int)
    for radius in np.arange(1, 30, 0.25):
        floor = ndimage.label(room > radius, np.ones((3, 3)))[0][cells[:, 1], cells[:, 0]]
        if len(set(floor)) > 1 or not floor[0]:
            break
    return 2 * radius - 1


def test_clearance_is_that_of_the_bent_ink():
    art = formed({"fill": "none"}, side=1000, form="spiral", maze="turn", columns=16, hub=130, shape="circle")
    assert -0.5 < art.verify().narrowest_mm - narrowest_in_pixels(art) < 1.42


def test_the_automatic_hub_suits_the_pen():
    def hub_and_gap(pen):
        asked = sections({"fill": "none"}, form="rosette", maze="turn", columns=32, shape="circle")
        art = piece(**asked, plot={"pen_width": pen})
        return np.abs(art.graph.positions @ [1, 1j] - MIDDLE).min(), art.plot().report()["narrowest_mm"]

    (small, fine_gap), (large, wide_gap) = hub_and_gap(0.5), hub_and_gap(1.5)
    assert 2 < large / small < 4.5
    assert fine_gap > 0.5
    assert wide_gap > 1.5


def test_multiscale_tiles_stop_dividing_where_a_pen_would_shut_them():
    tiling = {"form": "double-spiral", "tiles": "multiscale", "maze": "turn"}
    art = piece(page={"size": "A3"}, truchet=tiling, style={"fill": "none"})
    assert art.verify().narrowest_mm > 0.3
    assert art.plot().report()["narrowest_mm"] > 0.3


def test_lines_thin_towards_a_hub_that_holds_an_inset():
    art = piece(**sections(form="rosette", columns=24, shape="circle"), inset={"text": "Hub", "size": 100})
    widths = 2 * ndimage.distance_transform_edt(pixels(art) < 128)
    y, x = np.indices(widths.shape)
    radius = np.abs(x + 1j * y - MIDDLE)
    inner, outer = (widths[np.abs(radius - at) < 0.08 * at].max() for at in (80, 240))
    assert outer / inner == pytest.approx(3, rel=0.3)
    assert widths[radius < 30].any()
    assert not widths[np.abs(radius - 45) < 1].any()


def test_another_renderer_draws_the_same_true_arcs():
    art = formed({"fill": "regions"}, form="double-spiral", columns=24)
    art.save("form.svg")
    assert unlike(image(art).convert("RGB"), rasterised("form.svg", (SIDE, SIDE)).convert("RGB")) < 0.001
    assert art.strands.segments.curved.mean() > 0.99
    assert (pixels(mazeart.build(mazeart.load("form.svg"))) == pixels(art)).all()


def test_one_period_of_a_fall_comes_back_to_its_start():
    asked = sections({"fill": "regions"}, side=300, form="spiral", tiles="hex", columns=16, hub=10)
    preset = mazeart.Preset.from_dict(asked)
    scene_at = falling(preset).scene_at
    first, middle, last = (
        as_image(Piece(preset, None, scene=scene_at(depth)).drawing()).convert("RGB") for depth in (0, 0.5, 1 - 1e-6)
    )
    assert unlike(first, last) < 0.0005
    assert unlike(first, middle) > 0.1


@pytest.mark.parametrize(
    ("tiling", "words"),
    [
        ({"columns": 30, "repeats": 4}, "use 24 or 32"),
        ({"columns": 4}, "at least 8"),
        ({"form": "spiral", "symmetry": "mirror"}, "winds one way"),
        ({"form": "spiral", "twist": 3}, "use 2 or 4"),
        ({"maze": "doors"}, '"turn" or "single-line"'),
        ({"maze": "turn", "repeats": 4}, "would repeat every way through"),
        ({"maze": "turn", "text": "HI"}, "several pieces"),
        ({"hub": 590}, "truchet.hub"),
        ({"columns": 100_000}, "limit"),
    ],
)
def test_what_cannot_be_a_form_is_refused_with_the_cure(tiling, words):
    with pytest.raises(mazeart.InputError, match=words):
        formed(**{"form": "rosette"} | tiling)


def swirl(points):
    spokes = points - MIDDLE
    return MIDDLE + 0.8 * spokes * np.exp(0.9j * np.exp(-((np.abs(spokes) / 200) ** 2)))


def flat_maze(subject):
    asked = sections()
    del asked["truchet"]
    return mazeart.Preset.from_dict(asked | subject)


@pytest.mark.parametrize("subject", [{"maze": {"columns": 12}}, {"truchet": {"columns": 10, "maze": "turn"}}])
@pytest.mark.parametrize("warp", [swirl, lambda z: SIDE - swirl(z).conj()], ids=["swirl", "mirrored"])
def test_a_warped_maze_is_still_drawn_measured_solved_and_plotted(subject, warp):
    flat, art = (mazeart.build(flat_maze(subject), warp=each) for each in (None, warp))
    assert art.graph.positions @ [1, 1j] == pytest.approx(warp(flat.graph.positions @ [1, 1j]))
    ink = pixels(art) < 128
    assert ndimage.label(ink, np.ones((3, 3)))[1] == 2
    path = art.solve().path
    assert not ink[along(path)].any()
    assert art.solve(start=path[len(path) // 2]).length < art.solve().length
    assert art.verify().perfect
    assert art.verify().narrowest_mm < 0.75 * flat.verify().narrowest_mm
    assert art.plot().report()["strokes"] == flat.plot().report()["strokes"]
    with pytest.raises(mazeart.InputError):
        mazeart.load("seen.png")


def test_a_warp_that_only_shrinks_gives_the_same_figures_shrunk():
    preset = flat_maze({"maze": {"columns": 10}})
    flat = mazeart.build(preset).verify()
    half = mazeart.build(preset, warp=lambda z: MIDDLE + (z - MIDDLE) * cmath.rect(0.5, cmath.phase(z + 1e12) + 1))
    assert half.verify().narrowest_mm == pytest.approx(flat.narrowest_mm / 2, rel=0.01)
    assert half.verify().solution_mm == pytest.approx(flat.solution_mm / 2, abs=0.1)


def test_a_pen_that_would_shut_a_warped_maze_is_refused():
    art = mazeart.build(flat_maze({"maze": {"columns": 30}}), warp=lambda z: z.real / 60 + 1j * z.imag)
    with pytest.raises(mazeart.InputError, match=r"plot\.pen_width"):
        art.plot()


@pytest.mark.parametrize(
    ("warp", "words"),
    [
        (lambda z: np.abs(z.real - 250) + 1j * z.imag, "folds"),
        (lambda z: MIDDLE + 50 * np.exp(z / 70j) * 1e-2, "over another"),
        (lambda z: z * 3, "off the page"),
        (lambda z: z * np.nan, "no finite point"),
        (lambda z: z[:1], "one complex number for each"),
        ("swirl", "must be a function"),
    ],
)
def test_a_warp_that_would_spoil_a_maze_is_refused(warp, words):
    with pytest.raises(mazeart.InputError, match=words):
        mazeart.build(flat_maze({"maze": {"columns": 6}}), warp=warp)
