"""Widths, routes, marks and colours, judged by their pixels."""

import logging
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from helpers import PLAIN, ROOT, along, count_areas, piece, pixels, rasterised
from scipy import ndimage
from skimage.color import rgb2lab

import mazeart
from mazeart.base.errors import collecting_notes
from mazeart.pipeline.piece import Piece

CASES = Path(__file__).parent / "cases"
TOUCHING = np.ones((3, 3))
BLACK_ON_WHITE = {f"style.{key}": value for key, value in PLAIN.items()}
SQUARE = {"size": "500x500mm", "margin": 40, "dpi": 25.4}
"""A pixel to the millimetre."""


def case(name, changes=()):
    return mazeart.load(CASES / f"{name}.toml").changed(dict(changes))


def rgb(preset):
    return pixels(mazeart.build(preset), "RGB").astype(np.int16)


def near(seen, colour, within=60):
    colour = np.broadcast_to(colour, 3)
    return np.all([np.abs(seen[..., n] - colour[n]) < within for n in range(3)], axis=0)


def at_places(seen, points, dpi):
    x, y = (np.asarray(points) * dpi / 25.4).astype(int).T
    return seen[y, x]


def contrast(one, other):
    """In CIELAB, where 25 is plain at a glance."""
    return np.linalg.norm(rgb2lab(np.asarray(one) / 255) - rgb2lab(np.asarray(other) / 255), axis=-1)


@pytest.mark.parametrize(
    ("name", "dpi"), [("casing-shuts", 130), ("single-line-casing-shuts", 130), ("ribbon-shuts", 50)]
)
def test_automatic_widths_leave_every_room_joined(name, dpi):
    with collecting_notes(logging.WARNING) as warnings:
        art = mazeart.build(case(name, BLACK_ON_WHITE | {"style.fill": "none", "page.dpi": dpi}))
        floor = pixels(art) > 128
    rooms = at_places(ndimage.label(floor)[0], art.graph.positions, dpi)
    assert not warnings
    assert (rooms == np.bincount(rooms).argmax()).mean() > 0.9  # The rest are the tips of lanes, under a wall's ink.
    assert len(set(rooms) - {0}) == 1 or name == "ribbon-shuts"  # Or between a ribbon's lines.
    assert art.verify().valid


def test_a_book_with_a_casing_is_open():
    with collecting_notes(logging.WARNING) as warnings:
        mazeart.save_book(CASES / "book-shut.toml", "book.pdf")
    assert not [each for each in warnings if "shut" in each]


@pytest.mark.parametrize("style", [{"casing_width": "20%"}, {"casing_width": "9mm", "line_width": "15%"}], ids=str)
def test_the_cure_for_a_casing_that_shuts_works(style):
    art = piece(page=SQUARE, truchet={"maze": "turn", "columns": 9}, style=PLAIN | {"casing": "black"} | style)
    with collecting_notes(logging.WARNING) as warnings:
        assert count_areas(pixels(art) > 128, 9) > 30
    cured = mazeart.build(art.preset.changed(dict(re.findall(r'([\w.]+) = "(\S+)"', "".join(warnings)))))
    corridor = ndimage.label(pixels(cured) > 128)[0][along(cured.solve().path)]
    assert corridor.min() == corridor.max() > 0


def puzzle_and_key(name, dpi, changes=()):
    key = case(name, BLACK_ON_WHITE | {"page.dpi": dpi, "solution.colour": "#f00"} | dict(changes))
    return rgb(key.changed({"solution": None})), rgb(key)


@pytest.mark.parametrize(
    ("name", "dpi", "changes"),
    [
        ("cased-route", 200, {"page.size": "A5"}),
        ("ribbon-route-dashed", 300, {}),
        ("weave-rounded-route", 200, {}),
        ("weave-rounded-route", 200, {"style.casing": "black"}),
    ],
)
def test_a_route_is_whole_clear_of_the_walls_and_in_its_own_colour(name, dpi, changes):
    puzzle, key = puzzle_and_key(name, dpi, changes)
    route = np.abs(key - puzzle).max(axis=2) > 100
    assert not (route & near(puzzle, 0, 20)).any()
    assert near(key, (255, 0, 0), 100)[route].mean() > 0.55
    assert "weave" in name or ndimage.label(route, TOUCHING)[1] == 1


def test_a_route_stays_on_passages_of_any_weight():
    puzzle, key = puzzle_and_key("route-off-passage", 150)
    route = key[..., 0] - key[..., 1] > 100
    assert (puzzle[..., 0] > 230)[route].mean() < 0.002
    assert ndimage.label(key[..., 0] - key[..., 1] > 30, TOUCHING)[1] == 1


@pytest.mark.parametrize("subject", [{}, {"maze": None, "truchet": {"maze": "doors", "columns": 16, "end": "centre"}}])
def test_a_route_goes_to_the_middle_of_an_empty_clearing(subject):
    _, key = puzzle_and_key("short-of-the-clearing", 100, subject)
    rows, columns = np.nonzero(route := near(key, (255, 0, 0), 100))
    assert np.hypot(rows - len(key) / 2, columns - len(key) / 2).min() < 8
    assert ndimage.label(route, TOUCHING)[1] == 1


def test_a_route_enters_a_clearing_and_keeps_off_its_words():
    changes = {"inset.text": "Ann\nBob", "inset.colour": "blue", "style.markers": True, "style.finish_colour": "red"}
    puzzle, key = puzzle_and_key("short-of-the-clearing", 100, changes)
    rows, columns = np.nonzero(red := near(key, (255, 0, 0), 100))
    assert np.hypot(rows - len(key) / 2, columns - len(key) / 2).min() < 30 * 100 / 25.4
    assert ndimage.distance_transform_edt(~near(puzzle, (0, 0, 255)))[red].min() > 2


@pytest.mark.parametrize(("mode", "seed"), [("turn", 1), ("turn", 2), ("doors", 3), ("single-line", 4)])
def test_a_multiscale_route_is_even_and_has_no_hook(mode, seed):
    tiling = {"tiles": "multiscale", "maze": mode, "columns": 3, "levels": 3}
    page = SQUARE | {"dpi": 50.8}
    art = piece(seed=seed, page=page, truchet=tiling, style=PLAIN | {"fill": "none"}, solution={"colour": "#f00"})
    path = np.array(art.solve().path)
    seen = pixels(art, "RGB").astype(np.int16)
    halves = ndimage.distance_transform_edt(seen[..., 0] - seen[..., 1] > 128)
    halves = ndimage.maximum_filter(halves, 3)[along(2 * path)][60:-60]
    assert halves.max() < 1.5 * np.percentile(halves, 5) + 1
    rows, columns = along(path, 2)
    for last in ((columns + 1j * rows)[:16:3], (columns + 1j * rows)[:-16:-3]):
        steps = np.diff(last)
        assert np.abs(np.angle(steps / steps[0])).max() < 0.6 * np.pi


@pytest.mark.parametrize(
    "maze",
    [
        {"columns": 10},
        {"columns": 140},
        {"grid": "hex", "columns": 9},
        {"grid": "triangle", "columns": 15},
        {"grid": "polar", "rows": 6, "start": "top-left", "end": "right"},
    ],
    ids=str,
)
def test_arrows_can_be_found_and_point_one_way(maze):
    art = piece(page=SQUARE | {"dpi": 50.8}, maze=maze, style={"background": "white", "ink": "black"})
    seen, path = pixels(art, "RGB").astype(np.int16), 2 * np.array(art.solve().path) @ [1, 1j]
    for colour, way in (((31, 157, 85), path[1] - path[0]), ((217, 43, 43), path[-1] - path[-2])):
        rows, columns = np.nonzero(near(seen, colour, 40))
        own = (columns + 1j * rows) * abs(way) / way
        own -= own.real.min() + 1j * own.imag.mean()
        assert own.real.max() > 0.012 * 2 * 420
        assert np.abs(own.imag[own.real > 0.85 * own.real.max()]).max() < 0.3 * own.imag.max()
        assert own.real[np.abs(own.imag) < 1].min() > 0.15 * own.real.max()  # The notch.


def test_a_wide_route_narrows_once_and_touches_no_wall():
    changes = {"style.fill": "two-colour", "style.ink": "black", "style.background": "white", "solution.colour": "#f00"}
    key = mazeart.load("estuary").changed(changes | {"page.dpi": 120})
    art = mazeart.build(key)
    seen = pixels(art, "RGB").astype(np.int16)
    red = seen[..., 0] - seen[..., 1] > 128
    assert pixels(mazeart.build(key.changed({"solution": None})))[red].min() > 200
    halves = ndimage.maximum_filter(ndimage.distance_transform_edt(red), 3)
    halves = halves[along(np.array(art.solve().path) * 120 / 25.4, 2)][20:-20]
    assert halves[0] > 2 * halves.min()
    assert (halves - np.minimum.accumulate(halves)).max() < 1.5


def test_an_unmarked_route_winds_into_a_hub_and_ends_in_a_dot():
    tiling = {"form": "spiral", "maze": "turn", "columns": 24, "hub": 120}
    seen = pixels(piece(page=SQUARE, truchet=tiling, style=PLAIN, solution={"colour": "#f00"}), "RGB")
    red = near(seen.astype(np.int16), (255, 0, 0), 120)
    assert ndimage.distance_transform_edt(red)[250, 250] > 3
    rows, columns = np.nonzero(red)
    spokes = columns + 1j * rows - (250 + 250j)
    winding = spokes[(abs(spokes) > 15) & (abs(spokes) < 55)]
    assert np.histogram(np.angle(winding), 6, (-np.pi, np.pi))[0].all()


def test_a_form_that_starts_in_its_hub_ends_at_its_rim():
    tiling = {"form": "rosette", "maze": "turn", "columns": 16, "start": "centre"}
    path = piece(page=SQUARE, truchet=tiling).solve().path
    assert path[0] == pytest.approx([250, 250], abs=1)
    assert path[-1][1] < 60


def test_arrows_are_not_specks_on_small_paper():
    seen = pixels(piece(page={"size": "A5", "dpi": 127}, maze={"columns": 30}), "RGB").astype(np.int16)
    rows, _ = np.nonzero(near(seen, (31, 157, 85), 60))
    assert np.ptp(rows) / 5 > 3.4


def test_a_small_mark_inside_a_fine_maze_has_a_halo():
    seen = pixels(piece(page=SQUARE, maze={"columns": 120, "start": "centre"}, style=PLAIN | {"markers": True}), "RGB")
    assert (seen[200:300, 200:300, 1].astype(int) - seen[200:300, 200:300, 0] > 20).sum() > 150


def rendered(art, kind):
    seen = pixels(art, "RGB")
    if kind != "png":
        art.save(f"art.{kind}")
        seen = np.asarray(rasterised(f"art.{kind}", seen.shape[1::-1]).convert("RGB"))
    return seen.astype(int)


@pytest.mark.parametrize("name", ["distance-facets", "fill-past-rounded-walls"])
def test_colour_by_distance_has_no_facet_or_leak(name):
    changes = {"style.palette": ["#0000ff", "#ff0000"], "page.size": "A5", "page.dpi": 130, "style.line_width": "6%"}
    art = mazeart.build(case(name, BLACK_ON_WHITE | changes))
    lines = pixels(mazeart.build(art.preset.changed({"style.fill": "none"}))) < 250
    for kind in ("png", "svg", "pdf"):
        seen = rendered(art, kind)
        coloured = (seen[..., 1] < 60) & (seen.sum(axis=2) > 200)
        floor = ndimage.binary_erosion(coloured & ~lines, iterations=3)
        jumps = ndimage.maximum_filter(seen, (2, 2, 1)) - ndimage.minimum_filter(seen, (2, 2, 1))
        assert jumps[floor].max() <= 6, kind
        # A leak is a scrap of colour that a wall cuts off, or a scrap of paper where colour should be.
        assert count_areas(coloured & ~ndimage.binary_dilation(lines), 2) == 1 or name == "distance-facets", kind


@pytest.mark.parametrize(
    "subject",
    [
        {"maze": {"columns": 8, "weave": 0.7}},
        {"maze": {"columns": 4, "floors": 2}},
        {"maze": {"columns": 9, "shape": "heart", "outline": "smooth", "walls": "rounded"}},
        {"maze": {"columns": 9, "grid": "polar", "walls": "passages"}},
        {"truchet": {"columns": 5, "tiles": "hex", "maze": "doors"}},
        {"truchet": {"columns": 6, "maze": "single-line"}},
    ],
    ids=str,
)
def test_colour_by_distance_agrees_with_the_graph(subject):
    art = piece(page=SQUARE, style=PLAIN | {"fill": "distance", "palette": ["#0000ff", "#ff0000"]}, **subject)
    graph = Piece.of(art.preset).maze().graph
    network = nx.MultiGraph()
    network.add_weighted_edges_from(zip(*graph.ends.T.tolist(), graph.costs, strict=True))
    distances = nx.single_source_dijkstra_path_length(network, art.graph.start)
    shares = np.array([distances[cell] for cell in range(len(graph))]) / max(distances.values())
    red, green, blue = at_places(pixels(art, "RGB").astype(np.int16), art.graph.positions, 25.4).T
    on_floor = (green == 0) & (red + blue > 250)
    assert on_floor.mean() > 0.5
    assert np.abs(red / 255 - shares)[on_floor].max() < 0.1


@pytest.mark.parametrize("fill", ["two-colour", "regions", "ramp"])
@pytest.mark.parametrize("grid", ["square", "hex", "polar"])
def test_no_fill_shows_past_rounded_walls(fill, grid):
    maze = {"columns": 6, "grid": grid, "walls": "rounded"}
    style = PLAIN | {"line_width": "5%", "palette": ["red", "red"], "fill_colour": "red"}
    red = near(pixels(piece(page=SQUARE, maze=maze, style=style | {"fill": fill}), "RGB").astype(np.int16), (255, 0, 0))
    assert count_areas(red, 2) == 1


@pytest.mark.parametrize(
    ("subject", "style"),
    [
        ({"maze": {"columns": 44}}, {"stroke": "strands"}),
        ({"truchet": {"maze": "turn", "columns": 32}}, {"fill": "regions"}),
    ],
)
def test_wall_colours_do_not_show_a_hidden_figure(subject, style):
    def redness(figure):
        look = PLAIN | style | {"palette": ["red", "blue"]}
        seen = pixels(piece(page=SQUARE, reveal={"shape": figure}, style=look, **subject), "RGB").astype(float)
        red, blue = (ndimage.gaussian_filter(seen[..., channel] - seen[..., 1], 10) for channel in (0, 2))
        return (red - blue)[50:-50, 50:-50] / (np.abs(red) + np.abs(blue))[50:-50, 50:-50]

    assert np.abs(redness("heart") - redness("circle")).max() < 0.15


def changed_pixels(preset, removal):
    """The colours of what `removal` takes away, where it is solid, and of what lies beneath."""
    whole, bare = rgb(preset), rgb(preset.changed(removal))
    solid = ndimage.binary_erosion((whole != bare).any(axis=2))
    return whole[solid], bare[solid]


@pytest.mark.parametrize("background", ["#141225", "crimson", "#1f9d55"])
def test_automatic_colours_stand_out(background):
    style = {"background": background, "stroke": "strands", "palette": "neon"}
    page, maze = SQUARE, {"columns": 12}
    plain = mazeart.Preset.from_dict({"page": page, "maze": maze, "style": style, "inset": {}, "solution": {}})
    for preset, removal in (
        (plain, {"solution": None}),
        (plain.changed({"solution": None}), {"style.markers": False}),
        (plain.changed({"inset.text": "A"}), {"inset.colour": background}),
        (plain.changed({"caption": {"title": "A", "size": 30}}), {"caption.colour": background}),
    ):
        drawn, beneath = changed_pixels(preset, removal)
        assert np.median(contrast(drawn, beneath)) > 25, removal


@pytest.mark.parametrize("colour", ["crimson", "#e5533d"])
def test_a_route_shows_all_along_a_floor_of_many_colours(colour):
    changes = {"maze.columns": 10, "page.dpi": 20, "solution.colour": colour}
    art = mazeart.build(mazeart.load("rose-window", changes))
    key, puzzle = pixels(art, "RGB"), rgb(art.preset.changed({"solution": None}))
    plainest = ndimage.maximum_filter(contrast(key, puzzle), 15)
    assert at_places(plainest, art.solve().path, 20).min() > 35


def test_a_colour_that_was_chosen_is_kept_and_the_default_ink_gives_way():
    seen = pixels(piece(page=SQUARE, maze={"columns": 6}, style={"background": "black", "markers": False}), "RGB")
    assert seen.max() > 200
    key = pixels(
        piece(page=SQUARE, maze={"columns": 6}, style={"background": "red"}, solution={"colour": "#e00"}), "RGB"
    )
    assert (key == (0xEE, 0, 0)).all(axis=2).sum() > 1000


def test_no_bundled_preset_fixes_its_rows():
    """Changing its columns would then leave the page part empty."""
    presets = (mazeart.load(path) for path in (ROOT / "presets").glob("*.toml"))
    assert [each.origin for each in presets if getattr(each.truchet or each.maze, "rows", None)] == []


def test_other_columns_fill_the_page():
    seen = pixels(mazeart.build(mazeart.load("lagoon", {"truchet.columns": 12, "page.dpi": 15, "truchet.levels": 2})))
    assert (seen != seen[0, 0]).any(axis=1).mean() > 0.82


@pytest.mark.parametrize("edge", [{"style.ends": "round"}, {"truchet.frame": False}, {}], ids=str)
def test_a_fill_does_not_change_the_strands(edge):
    heart = mazeart.Preset.from_dict({"truchet": {"shape": "heart", "columns": 16}}).changed(edge)
    lines = [Piece.of(heart.changed({"style.fill": fill})).scene.lines[0].paths() for fill in ("none", "regions")]
    assert np.array_equal(lines[0].segments.start, lines[1].segments.start)


@pytest.mark.parametrize(
    ("changes", "is_reused"),
    [
        ({"style.ink": "teal", "style.background": "black", "style.palette": "neon", "style.fill": "regions"}, True),
        ({"style.fill": "regions", "style.stroke": "ramp", "caption.title": "Two", "solution": {}}, True),
        ({"caption.subtitle": "A line more", "style.fill": "none", "style.casing": "red"}, False),
    ],
    ids=str,
)
@pytest.mark.parametrize("subject", [{"maze": {"columns": 5}}, {"truchet": {"columns": 4, "maze": "turn"}}], ids=str)
def test_a_piece_under_another_style_is_what_that_style_would_make(subject, changes, is_reused):
    usual = {
        "page": {"size": "A6", "dpi": 60},
        "caption": {"title": "One"},
        "style": {"fill": "regions", "stroke": "strands"},
    }
    first = Piece.of(mazeart.Preset.from_dict(subject | usual))
    restyled, fresh = first.under(first.preset.changed(changes)), Piece.of(first.preset.changed(changes))
    assert restyled.encode(restyled.drawing(), "png") == fresh.encode(fresh.drawing(), "png")
    assert (restyled.scene is first.scene) == is_reused


def test_a_style_that_does_not_suit_a_piece_is_refused_under_it_too():
    first = Piece.of(mazeart.Preset.from_dict({"maze": {"columns": 5}}))
    with pytest.raises(mazeart.InputError, match="regions inside regions"):
        first.under(first.preset.changed({"style.fill": "depth"}))
