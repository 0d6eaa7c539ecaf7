"""Presets drawn from the schema either work and agree with their pixels, or are refused in one line."""

import logging
from dataclasses import replace

import numpy as np
from helpers import KNOTS, along, count_areas, piece, pixels
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mazeart
from mazeart import InputError, render
from mazeart.base.errors import collecting_notes
from mazeart.pipeline.piece import Piece
from mazeart.preset.json_schema import json_schema

SCHEMA = json_schema()["$defs"]
sides = st.sampled_from([1, 2, 3, 4, 5])


def choices(section, key):
    setting = SCHEMA[section]["properties"][key]
    return st.sampled_from([value for option in setting.get("anyOf", [setting]) for value in option.get("enum", ())])


def table(section, always, sometimes, **others):
    required = {key: others.pop(key) if key in others else choices(section, key) for key in always.split()}
    return st.fixed_dictionaries(required, optional={key: choices(section, key) for key in sometimes.split()} | others)


def with_motifs(tiling):
    return tiling | ({"motifs": KNOTS} if tiling["tiles"] == "custom" else {})


tilings = table(
    "Truchet",
    "tiles columns rows levels",
    "maze border start end",
    columns=sides,
    rows=sides,
    levels=st.integers(1, 2),
    bias=st.sampled_from([0, 0.3, 1, {"gradient": "noise"}]),
    empty=st.sampled_from([0, 0, 0.3, 1]),
    frame=st.just(True),
    interlace=st.booleans(),
).map(with_motifs)
mazes = table(
    "Maze",
    "grid columns rows",
    "algorithm walls start end",
    columns=sides,
    rows=sides,
    braid=st.just(0.7),
    text=st.just("i"),
)
styles = table(
    "Style",
    "",
    "fill stroke ends",
    lines=st.integers(1, 2),
    line_width=st.sampled_from([0, "4%", "15%"]),
    casing=st.just("grey"),
    ramp=st.just({"gradient": "radial"}),
    background=st.just("transparent"),
)
pages = st.fixed_dictionaries(
    {"size": st.sampled_from(["A6", "90x20mm", "300x300px"]), "dpi": st.just(50)},
    optional={"bleed": st.just(3), "landscape": st.booleans()},
)
solutions = st.none() | table("Solution", "solver", "", show=st.just(["visited", "marks", "filled"]))
repeats = table(
    "Truchet", "tiles columns levels symmetry", "", columns=st.integers(1, 4), levels=st.just(2), wrap=st.just(True)
)
storeys = table(
    "Maze", "columns floors", "grid walls end", columns=st.just(6), floors=st.integers(1, 3), weave=st.just(1)
)
subjects = st.fixed_dictionaries({"truchet": tilings | repeats.map(with_motifs)}) | st.fixed_dictionaries(
    {"maze": mazes | storeys}
)


@settings(max_examples=settings().max_examples * 10)
@given(
    st.integers(0, 99),
    subjects,
    styles,
    pages,
    solutions,
    st.sampled_from(["png", "svg", "pdf", "gcode", "hpgl", "dxf"]),
)
@example(
    0,
    {"truchet": {"tiles": "hex", "columns": 2, "rows": 2, "maze": "doors", "start": "right"}},
    {},
    {"size": "A6", "dpi": 50},
    None,
    "png",
)
def each_combination(accepted, seed, subject, style, page, solution, kind):
    try:
        art = piece(seed=seed, **subject, style=style, page=page, solution=solution)
        report = art.verify()
        (art.plot() if kind in ("gcode", "hpgl", "dxf") else art).save(f"out.{kind}")
        art.save_findings("findings.svg")
    except InputError as error:
        accepted.append(False)
        assert "came out wrong" not in error.problem  # That is our fault, and no refusal.
        assert "\n" not in str(error)
        assert error.source
        assert ";" in error.problem or "try" in error.problem or "must be" in error.problem
        return
    accepted.append(True)
    options = next(iter(subject.values()))
    knot = (options.get("tiles"), options.get("maze")) == ("knot", "single-line")
    assert report.valid or knot or subject["truchet"].get("maze", "none") == "none"
    overlaps = options.get("tiles", "").endswith("bands")
    if not (knot or overlaps or options.keys() & {"weave", "floors", "wrap"}):  # Their own tests count their areas.
        assert_pixels_agree(seed, subject, report)


def test_every_combination():
    """A refusal passes each example, so a share of them must be accepted."""
    each_combination(accepted := [])
    assert np.mean(accepted) > 0.35


def assert_pixels_agree(seed, subject, report):
    """The same design in thin lines, at one pixel to the millimetre."""
    tiling = subject.get("truchet", {})
    subject = (
        {"truchet": tiling | {"frame": True, "interlace": False}}
        if tiling
        else {"maze": subject["maze"] | {"walls": "lines"}}
    )
    style = {"background": "white", "ink": "black", "fill": "none", "markers": False, "line_width": 2.5}
    art = piece(seed=seed, **subject, style=style, page={"size": "900x900mm", "margin": 5, "dpi": 25.4})
    floor, mode = pixels(art) > 128, tiling.get("maze", "none")
    opened = bool(Piece.of(art.preset).maze().openings)
    if "rows" not in next(iter(subject.values())):  # Then they follow the page's shape.
        report = art.verify()
    rooms = 1 if not tiling or mode == "doors" else report.tiling["regions"]
    assert count_areas(floor, 12) == rooms + 1 - opened  # An opening makes the outside one with the corridor.
    assert art.solve().length == 1 or floor[along(art.solve().path)].all()


figures = st.sampled_from([{}, {}, {"shape": "heart"}, {"shape": "star"}, {"text": "O"}, {"mask": "assets/cat.png"}])
shaped_tilings = table(
    "Truchet",
    "tiles columns levels maze",
    "",
    tiles=st.sampled_from(["arc", "arc", "chord", "hex", "diagonal", "triangle", "multiscale"]),
    columns=st.just(14),
    levels=st.just(2),
    maze=st.sampled_from(["turn", "turn", "doors", "single-line"]),
)
shaped_mazes = table("Maze", "grid columns outline", "end", columns=st.just(22), braid=st.just(0.3))
extras = st.sampled_from([{}, {"inset": {"text": "i"}}, {"inset": {"shape": "heart"}}, {"reveal": {"shape": "circle"}}])


@settings(max_examples=settings().max_examples * 2)
@given(
    st.integers(0, 99),
    st.fixed_dictionaries({"truchet": shaped_tilings}) | st.fixed_dictionaries({"maze": shaped_mazes}),
    figures,
    extras,
    st.sampled_from(["none", "two-colour"]),
    st.booleans(),
)
@example(20, {"truchet": {"columns": 14, "maze": "turn"}}, {}, {"inset": {"text": "i"}}, "two-colour", False)
def each_shaped_maze(accepted, seed, subject, figure, extra, fill, cut):
    ((name, options),) = subject.items()
    style = {"background": "white", "ink": "black", "markers": False} | ({"fill": fill} if name == "truchet" else {})
    page, plot = {"size": "900x900mm", "margin": 20, "dpi": 25.4}, {"cut": cut, "hatch": 8}
    try:
        art = piece(seed=seed, **{name: options | figure}, **extra, style=style, page=page, plot=plot)
        report, floor = art.verify(), pixels(art) > 100
        art.plot().save("out.dxf")
    except InputError as error:
        accepted.append(False)
        assert "came out wrong" not in error.problem
        return
    accepted.append(True)
    assert report.valid
    route, corridor = along(art.solve().path), along(art.graph.positions[[art.graph.start] * 2])
    if options.get("maze") == "single-line" and fill == "two-colour" and not floor[corridor].any():
        floor = ~floor  # Its inside is what is inked.
    assert floor[route].mean() > 0.995
    x, y = art.graph.positions.astype(int).T
    areas = ndimage.label(floor, np.ones((3, 3)))[0][y, x]
    assert (areas == np.bincount(areas).argmax()).mean() > 0.7  # The rest lie on the frame, or in hairline ends.
    assert len(set(areas) - {0}) <= 1 + len(areas) // 100


def test_shapes_clearings_and_hidden_figures_are_mazes_in_their_pixels():
    each_shaped_maze(accepted := [])
    assert np.mean(accepted) > 0.6


CHANGES = [
    ("page.margin", 13),
    ("page.cover", True),
    ("caption.size", 3),
    ("caption.colour", "red"),
    ("style.ink", "#300"),
    ("style.palette", ["red", "blue", "green", "orange", "pink"]),
    ("style.line_width", "3%"),
    ("style.fill", "distance"),
    ("style.fill_colour", "teal"),
    ("style.stroke", "strands"),
    ("style.lines", 3),
    ("style.ribbon", "20%"),
    ("style.ends", "round"),
    ("style.start_colour", "blue"),
    ("truchet.bias", 0.02),
    ("truchet.empty", 0.6),
    ("truchet.split", 0.9),
    ("truchet.subset", "beads"),
    ("truchet.border", "lobes"),
    ("truchet.steer", "empty"),
    ("truchet.start", "right"),
    ("maze.newest", 0.05),
    ("maze.braid", 1),
    ("maze.end", "left"),
]
five, two = st.just(5), st.just(2)
roomy = st.fixed_dictionaries(
    {"truchet": table("Truchet", "tiles columns levels", "maze", columns=five, levels=two, frame=st.just(True))}
) | st.fixed_dictionaries({"maze": table("Maze", "grid columns", "algorithm walls", columns=st.just(9))})


def drawn(preset):
    with collecting_notes(logging.WARNING) as warnings:
        return render.encode(replace(Piece.of(preset).drawing(), recipe=""), "svg"), warnings


@settings(max_examples=settings().max_examples * 5)
@given(roomy, table("Style", "", "fill stroke"), st.sampled_from(CHANGES))
def test_a_changed_setting_changes_the_picture_or_is_pointed_out(subject, style, change):
    key, value = change
    assume(key.split(".")[0] in ("page", "caption", "style", *subject))
    try:
        preset = mazeart.Preset.from_dict(subject | {"style": style, "page": {"size": "A6"}})
        assume((changed := preset.changed({key: value})) != preset)
        (before, _), (after, warnings) = drawn(preset), drawn(changed)
    except InputError:
        assume(False)
    assert after != before or any("has no effect" in text for text in warnings if key in text or "passages" in text)
