"""Tiles of your own: on every grid, and as drawings."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
import shapely
from helpers import count_areas, piece, pixels, rasterised, write
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mazeart
import truchet
from mazeart import InputError
from mazeart.readers.motifs.templates import TEMPLATES, template

PLAIN = {"background": "white", "ink": "black"}
SETS = {
    "triangle-arcs": {"tiles": "triangle-arcs", "columns": 8},
    "hex-double": {"tiles": "hex-double", "columns": 4},
    "crossing hexagons": {
        "tiles": "custom",
        "grid": "hex",
        "columns": 4,
        "motifs": {"a": "arc NW NE, arc E SW, arc W SE"},
    },
    "triangles from corners": {
        "tiles": "custom",
        "grid": "triangle",
        "columns": 8,
        "motifs": {"a": ["line N S", "line NW NE"]},
    },
}
BENDS = (
    '<path d="M50 0C50 27.6 72.4 50 100 50M50 100C50 72.4 27.6 50 0 50" fill="none" stroke="#123" stroke-width="8"/>'
)
AS_SAVED = {
    "figma": """<svg width="48" height="48" viewBox="0 0 48 48" fill="none" xmlns="http://www.w3.org/2000/svg">
        <g clip-path="url(#clip0_1_2)"><rect width="48" height="48" fill="#FFE9B0"/>
        <circle cx="48" r="24" fill="#E4572E" stroke="#17BEBB" stroke-width="4"/>
        <mask id="m" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="0" y="20" width="28" height="28">
        <rect y="20" width="28" height="28" rx="6" fill="#D9D9D9"/></mask>
        <g mask="url(#m)"><ellipse cx="8" cy="40" rx="26" ry="12" transform="rotate(-30 8 40)" fill="#2E282A"/></g>
        <path opacity="0.5" fill-rule="evenodd" d="M4 4H40V30H4V4ZM10 10H20V20H10V10Z" fill="#0000FF"/></g>
        <defs><clipPath id="clip0_1_2"><rect width="48" height="44" fill="white"/></clipPath></defs></svg>""",
    "inkscape": """<?xml version="1.0" encoding="UTF-8" standalone="no"?>
        <svg width="40mm" height="40mm" viewBox="0 0 40 40" xmlns="http://www.w3.org/2000/svg"
        xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:xlink="http://www.w3.org/1999/xlink">
        <defs><linearGradient id="s" inkscape:swatch="solid"><stop style="stop-color:#208040" offset="0"/>
        </linearGradient><linearGradient id="t" xlink:href="#s"/></defs>
        <g inkscape:groupmode="layer" style="display:none"><rect width="40" height="40"/></g>
        <g inkscape:groupmode="layer" transform="translate(-60,-100)">
        <path id="p" style="fill:url(#t);stroke:#802020;stroke-width:1mm;stroke-linejoin:round;paint-order:stroke fill"
        d="m 64,104 c 10,0 14,4 14,14 q -14,0 -14,-14 z"/>
        <use xlink:href="#p" transform="matrix(-1,0,0.2,-0.8,134,220)"/>
        <path style="fill:none;stroke:#000;stroke-width:1.5;stroke-linecap:square" d="m 80,100 a 20,20 0 0 0 20,20"/>
        </g></svg>""",
    "style sheet": """<svg xmlns="http://www.w3.org/2000/svg" width="2in" height="2in" color="teal">
        <style>/* } */ .a, .b { fill: gold } .b { stroke: currentColor; stroke-width: 3% } #c { fill: navy }</style>
        <symbol id="s" viewBox="-1 -1 2 2"><polygon id="c" class="a" points="0,-1 1,1 -1,1"/></symbol>
        <rect class="b" x="10%" y="12pt" width="2cm" height="50%" fill="red"/>
        <use href="#s" x="100" y="90" width="80" height="60"/></svg>""",
}


def svg(body, name="a.svg", size="100 100"):
    return write(name, f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}">{body}</svg>')


def drawn(*files, style=PLAIN, side=300, **tiling):
    motifs = {f"m{number}": name for number, name in enumerate(files)}
    page = {"size": f"{side}x{side}mm", "dpi": 25.4, "margin": 0}
    return piece(page=page, truchet={"tiles": "custom", "motifs": motifs} | tiling, style=style)


def differing(one, other):
    """The share of pixels, but for a hair along the edges."""
    apart = np.abs(np.atleast_3d(one).astype(int) - np.atleast_3d(other)).max(axis=2) > 40
    return ndimage.binary_erosion(apart, np.ones((2, 2))).mean()


@settings(max_examples=8, deadline=None)
@given(st.sampled_from(list(SETS)), st.integers(0, 999))
def test_regions_and_strands_are_those_that_pixels_show(name, seed):
    page = {"size": "900x900mm", "dpi": 25.4, "margin": 10}
    art = piece(seed=seed, page=page, truchet=SETS[name] | {"frame": True}, style=PLAIN | {"line_width": "1.5mm"})
    labels = ndimage.label(pixels(art) > 200)[0]
    # Slivers at the frame may be lost under the ink.
    cores = shapely.buffer(shapely.get_parts(art.regions.to_shapely(0.1)), -2.5)
    x, y = shapely.get_coordinates(shapely.point_on_surface(cores)).astype(int).T
    found = labels[y, x][labels[y, x] > 0]  # A point may fall on a line that ends inside its region.
    assert len(set(found)) == len(found) > 10
    assert count_areas(labels > 0, least=400) - 1 <= len(x)
    strands = art.strands
    tips = np.append(strands.starts[~strands.closed], strands.ends[~strands.closed])
    if name != "triangles from corners":
        assert not strands.bounds.grown(-0.5).holds(tips).any(), "lines end only at the border"


@pytest.mark.parametrize("tiles", ["triangle-arcs", "hex-double"])
@pytest.mark.parametrize("seed", [0, 1])
def test_turned_they_are_one_corridor_round_two_walls(tiles, seed):
    page = {"size": "700x700mm", "dpi": 25.4, "margin": 10}
    tiling = {"tiles": tiles, "columns": 8 if "hex" in tiles else 14, "maze": "turn"}
    art = piece(seed=seed, page=page, truchet=tiling, style=PLAIN | {"fill": "two-colour", "markers": False})
    dark = pixels(art) < 128
    assert (count_areas(~dark, least=4), count_areas(dark, least=4)) == (1, 2)


def test_the_motif_that_turning_lacks_is_one_that_can_be_pasted_in():
    motifs = {"arcs": ["arc NW NE", "arc E SE", "arc SW W"]}
    for number in range(4):
        try:
            art = piece(truchet={"tiles": "custom", "grid": "hex", "columns": 7, "maze": "turn", "motifs": motifs})
            break
        except InputError as error:
            motifs[f"more{number}"] = json.loads(error.problem[error.problem.index("[") : error.problem.index("]") + 1])
    assert len(motifs) > 1 and art.verify().perfect


@pytest.mark.parametrize(
    "tiling",
    [
        {"tiles": "multiscale", "subset": "flowing", "border": "lobes", "levels": 3},
        {"tiles": "knot", "crossings": 0.3},
        {"tiles": "hex-bands", "subset": "curves"},
        {"tiles": "arc", "symmetry": "mirror", "empty": 0.2},
        {"tiles": "arc", "layout": ["0110", "1.01", "0000", "1111"]},
        SETS["triangles from corners"],
    ],
    ids=lambda tiling: tiling["tiles"],
)
def test_generate_takes_what_a_preset_takes(tiling):
    tiling = tiling | {"columns": 4, "rows": 4}
    census = truchet.Topology(truchet.generate(seed=6, **tiling)).census
    art = piece(seed=6, truchet=tiling)
    given_ = mazeart.build(art.preset, truchet.generate(seed=6, **tiling))
    assert np.array_equal(given_.strands.segments.start, art.strands.segments.start)
    assert census.tiles >= 16


@pytest.mark.parametrize("editor", AS_SAVED)
def test_a_drawing_looks_as_another_renderer_shows_it(editor):
    ours = pixels(drawn(write("a.svg", AS_SAVED[editor]), layout=["0"], style={"background": "white"}), "RGB")
    theirs = np.asarray(rasterised("a.svg", (300, 300)).convert("RGBA"), float)
    on_white = theirs[..., :3] * theirs[..., 3:] / 255 + 255 - theirs[..., 3:]
    assert differing(ours, on_white) < 0.001


@pytest.mark.parametrize(
    "body",
    [
        BENDS,
        BENDS.replace("M50 0", "M50.6 0.7").replace(' 0 50"', ' -0.4 49.3"'),
        '<g fill="none" stroke="red"><circle cx="100" r="50"/><circle cy="100" r="50"/>'
        '<rect width="100" height="100"/></g>',
        '<rect width="100" height="100" fill="white"/><circle cx="100" r="50"/><circle cy="100" r="50"/>',
    ],
    ids=["exact", "by hand", "overrunning and outlined", "only fills"],
)
def test_drawn_arcs_are_as_good_as_the_bundled_ones(body):
    style = PLAIN | {"fill": "two-colour"}
    layout = ["01101", "10010", "11001", "00110", "10100"]
    ours = drawn(svg(body), style=style, layout=layout)
    bundled = piece(page={"size": "300x300mm", "dpi": 25.4, "margin": 0}, truchet={"layout": layout}, style=style)
    assert ours.verify().tiling == bundled.verify().tiling
    assert differing(pixels(ours), pixels(bundled)) < 0.003
    maze = pixels(drawn("a.svg", style=style | {"markers": False}, columns=7, maze="turn"))
    assert count_areas(maze > 128, least=9) == 1 and count_areas(maze < 128, least=9) == 2


def test_an_end_that_misses_is_named_and_it_is_still_a_pattern(caplog):
    name = svg(BENDS.replace("M50 0C50", "M60 0C60"))
    assert (pixels(drawn(name, columns=4)) < 100).mean() > 0.05
    assert "truchet.motifs.m0" in caplog.text and "ends at N:3/5" in caplog.text
    with pytest.raises(InputError, match=r"motifs\.m0: cannot be a maze: .*N:3/5"):
        drawn(name, maze="doors")


def test_a_shape_in_a_corridor_cannot_be_taken_for_a_wall():
    art = drawn(
        svg(BENDS + '<circle cx="50" cy="50" r="20"/>'), columns=6, maze="turn", style=PLAIN | {"markers": False}
    )
    bare = drawn(svg(BENDS, "b.svg"), columns=6, maze="turn", style=PLAIN | {"markers": False})
    assert differing((pixels(art) < 128) * 255, (pixels(bare) < 128) * 255) == 0 < differing(pixels(art), pixels(bare))


def test_a_pen_draws_thin_strokes_once_and_nothing_that_is_hidden():
    body = '<path d="M0 50H100" stroke="blue" stroke-width="4"/><path d="M40 0H60V100H40z" fill="red"/>'
    art = drawn(svg(body), layout=["00", "00"], side=100, style={"background": "white"})
    blue = next(strokes for name, *_, strokes in art.plot().layers() if name == "#0000ff")
    assert blue.lengths.sum() == pytest.approx(4 * 40, rel=0.01) and len(blue) == 6


def test_drawings_turn_and_repeat_as_tiles_do():
    name = svg('<path d="M0 0H70L20 60z" fill="red"/><circle cx="80" cy="80" r="12"/>')
    picture = pixels(drawn(name, columns=6, symmetry="quarter-turn", style={"background": "white"}), "RGB")
    assert differing(picture, np.rot90(picture)) == 0
    with pytest.raises(InputError, match="mirror image of the motif m0"):
        drawn(name, columns=6, symmetry="mirror")
    mirrored = svg(f'<g transform="matrix(-1 0 0 1 100 0)">{Path(name).read_text()}</g>', "b.svg")
    picture = pixels(drawn(name, mirrored, columns=6, symmetry="mirror", style={"background": "white"}), "RGB")
    assert differing(picture, picture[:, ::-1]) == 0
    repeat = {"tiles": "custom", "motifs": {"a": name}, "columns": 4, "wrap": True}
    picture = pixels(piece(page={"size": "200x200mm", "dpi": 25.4, "bleed": 30}, truchet=repeat), "RGB")
    assert differing(picture[:60], picture[200:]) == differing(picture[:, :60], picture[:, 200:]) == 0


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_works_as_it_is_and_its_guides_are_not_drawn(name, caplog):
    write("tile.svg", template(TEMPLATES[name]))
    art = drawn("tile.svg", grid=name.removesuffix("-tile"), columns=6, style={"background": "white"})
    picture = pixels(art, "RGB").astype(int)
    assert (picture[..., 2] - picture[..., 0]).max() < 70 and picture.min() < 40
    assert art.strands.closed.any() and not caplog.text


def test_a_picture_remakes_from_its_recipe_until_the_drawing_changes():
    Path("art").mkdir()
    svg(BENDS, "art/Leaf one.svg")
    write("art/p.toml", 'page.dpi = 20\n[truchet]\ntiles = "custom"\n[truchet.motifs]\nMy-Leaf = "Leaf one.svg"')
    art = mazeart.build("art/p.toml")
    art.save("art/p.png")
    assert np.array_equal(pixels(mazeart.build("art/p.png")), pixels(art))
    with pytest.raises(InputError):
        art.save("art/Leaf one.svg")
    svg(BENDS.replace("#123", "red"), "art/Leaf one.svg")
    with pytest.raises(InputError, match="has changed"):
        mazeart.build("art/p.png")
    assert not np.array_equal(pixels(mazeart.build("art/p.toml")), pixels(art))


OPENED = []
sys.addaudithook(lambda event, details: event == "open" and "other" in str(details[0]) and OPENED.append(details[0]))


@pytest.mark.parametrize(
    "body",
    [
        '<image href="other.svg" width="99" height="99"/>',
        '<use href="other.svg#a"/>',
        '<rect width="50" height="50" fill="url(other.svg#a)"/>',
        '<rect width="50" height="50" clip-path="url(other.svg#a)"/>',
        '<rect width="50" height="50" mask="url( \'other.svg#a\' )"/>',
        '<linearGradient id="g" href="other.svg#a"/><rect width="50" height="50" fill="url(#g)"/>',
        '<use href="#/../other.svg"/>',
        "<style>@import url(other.css);</style>",
        '<include xmlns="http://www.w3.org/2001/XInclude" href="other.svg"/>',
        "&other;",
    ],
)
def test_a_drawing_reads_nothing_but_itself(body):
    svg('<rect id="a" width="100" height="100" fill="red"/>', "other.svg")
    write("other.css", "path { stroke: red }")
    entity = '<!DOCTYPE svg [<!ENTITY other SYSTEM "other.svg">]>' * body.startswith("&")
    write("a.svg", entity + Path(svg(BENDS + body)).read_text())
    OPENED.clear()
    try:
        picture = pixels(drawn("a.svg", columns=2, side=60, style={"background": "white"}), "RGB").astype(int)
    except InputError as error:
        assert "a.svg" in str(error)
    else:
        assert (picture[..., 0] - picture[..., 1]).max() < 10
    assert not [path for path in OPENED if Path(path).stem == "other"]


@pytest.mark.parametrize(
    ("body", "size", "reason"),
    [
        (BENDS, "100 141", r"a\.svg: has a page of 100 × 141\.0.*square-tile"),
        ("", "100 100", "shows nothing"),
        ("<text>Hi</text>", "100 100", "convert the text to paths"),
        ('<g id="a"><use href="#a"/></g>', "100 100", "beyond the limit"),
        ('<path d="M0 0 L" stroke="red"/>', "100 100", "cannot be drawn|shows nothing"),
        ('<circle r="1e999"/>', "100 100", "cannot be drawn"),
        ('<rect width="100" height="100"/>', "100 100", "plain colour"),
        (BENDS, "0 0", "no size"),
    ],
)
def test_a_drawing_that_cannot_be_a_motif_is_refused(body, size, reason):
    with pytest.raises(InputError, match=reason):
        drawn(svg(body + '<circle cy="130" r="5"/>' * (size == "100 141"), size=size))


def test_a_row_of_one_triangle_is_refused():
    with pytest.raises(InputError, match=r"truchet\.columns: .*2 or more"):
        piece(truchet={"tiles": "triangle-arcs", "columns": 1})


def test_the_line_that_a_bare_drawing_is_refused_with_makes_tiles_large_enough_to_see(cli, refusal):
    cli("presets", "square-tile", "-o", "leaf.svg")
    advice = refusal("render", "leaf.svg")
    line = advice[advice.index("truchet =") : advice.index("}") + 1].replace("FILE", "leaf.svg")
    pattern = mazeart.load(write("leaf.toml", line))
    assert mazeart.build(pattern).verify().as_dict()["tiles"] == 10 * 14
    assert mazeart.build(pattern.changed({"truchet.maze": "turn"})).verify().as_dict()["tiles"] > 500
