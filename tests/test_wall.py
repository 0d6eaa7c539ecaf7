"""Panels, mazes that run to the edge, and plates, as other programs see them."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import along, piece, pixels, rasterised, tool, write
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageColor, ImageOps
from pypdf import PdfReader
from scipy import ndimage
from skimage import data, measure

import mazeart
from mazeart.base.colours import WHITE, Colour
from mazeart.drawing.tints import Inks

TRIPTYCH = {"size": "60x90mm", "panels": [3, 1], "gap": 10, "bleed": 2, "dpi": 76.2}
WHOLE = {"size": "200x90mm", "bleed": 2, "dpi": 76.2}
SOLVED = {"truchet": {"maze": "turn", "columns": 12}, "style": {"fill": "regions"}, "solution": {}}
CARD = {"size": "70x90mm", "dpi": 127}
SLUG = 50


def seen(path, size):
    picture = Image.open(path) if str(path).endswith(".png") else rasterised(path, size)
    return np.asarray(picture.convert("RGB"), int)


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_panels_with_their_bleeds_are_crops_of_the_whole(kind):
    files = piece(page=TRIPTYCH, caption={"title": "Tide"}, **SOLVED).save(f"wall.{kind}")
    piece(page=WHOLE, caption={"title": "Tide"}, **SOLVED).save(f"whole.{kind}")
    if kind == "pdf":
        assert [round(page.trimbox.width * 25.4 / 72, 3) for page in PdfReader("wall.pdf").pages] == [60] * 3
        tool("pdfseparate", "wall.pdf", "wall-%d.pdf")
    else:
        assert files == [Path(f"wall-{number}.{kind}") for number in (1, 2, 3)]
    whole = seen(f"whole.{kind}", (612, 282))
    for number in range(3):
        panel = seen(f"wall-{number + 1}.{kind}", (192, 282))
        assert (np.abs(panel - whole[:, 210 * number :][:, :192]) > 48).mean() < 0.002


def test_any_panel_remakes_them_all_and_verifies_the_whole(cli):
    piece(page=TRIPTYCH, **SOLVED).save("wall.png")
    assert cli("render", "wall-2.png", "-o", "again.png").err.count("Wrote") == 3
    assert Path("again-3.png").read_bytes() == Path("wall-3.png").read_bytes()
    whole = piece(page=WHOLE, **SOLVED).verify().as_dict()
    assert json.loads(cli("verify", "wall-3.png", "--json").out) == whole


def test_a_caption_keeps_out_of_the_gap_and_an_end_in_it_is_pointed_out(caplog):
    page = TRIPTYCH | {"panels": [2, 1], "bleed": 0}
    words = {"title": "A long title for two", "colour": "#f0f"}
    files = piece(page=page, caption=words, maze={"grid": "polar", "rows": 4, "start": "top"}).save("wall.png")
    left, right = ((np.abs(seen(file, None) - [255, 0, 255]).max(axis=2) < 90).any(axis=0) for file in files)
    assert not left.any()
    assert right.any()
    assert not right[[0, -1]].any()
    assert "start lies behind a gap" in caplog.text


@pytest.mark.parametrize(
    "subject",
    [
        {"maze": {"grid": "polar", "rows": 6}},
        {"truchet": {"maze": "turn", "form": "rosette", "columns": 16}},
        {"maze": {"grid": "polar", "rows": 9}, "inset": {"text": "Ada"}},
        {"maze": {"columns": 20}, "inset": {"text": "Ada"}},
        {"truchet": {"maze": "turn", "columns": 20}, "inset": {"text": "Ada"}},
    ],
    ids=str,
)
def test_no_mark_and_no_inset_is_lost_in_a_gap_unasked(subject, caplog):
    style = {"start_colour": "#f0f", "finish_colour": "#0f0", "background": "white", "ink": "black"}
    if "inset" in subject:
        subject = subject | {"inset": subject["inset"] | {"colour": "#00f"}}
    art = piece(page=TRIPTYCH | {"panels": [2, 1], "bleed": 0}, style=style, **subject)
    left, right = (seen(file, None) for file in art.save("wall.png"))
    for colour in [(255, 0, 255), (0, 255, 0), (0, 0, 255)][: 1 + len(subject)]:
        on_left, on_right = ((np.abs(panel - colour).max(axis=2) < 90).any(axis=0) for panel in (left, right))
        assert on_left.any() != on_right.any()
        assert not (on_left[-1] or on_right[0])
    assert "gap" not in caplog.text


def test_an_inset_that_cannot_leave_a_gap_is_refused():
    with pytest.raises(mazeart.InputError, match="behind a gap"):
        piece(page=TRIPTYCH | {"panels": [2, 1]}, truchet={"form": "rosette"}, inset={"text": "Ada"})


def test_plotted_panels_are_clipped_and_lose_no_line():
    import vpype

    def lines(path):
        return vpype.read_multilayer_svg(str(path), 0.05, crop=False)

    page = {"size": "60x90mm", "panels": [2, 2]}
    art = {"truchet": {"columns": 7}, "style": {"fill": "two-colour"}}
    plot = piece(page=page, **art).plot()
    panels = [lines(path) for path in plot.save("wall.svg")]
    whole = lines(piece(page={"size": "120x180mm"}, **art).plot().save("whole.svg")[0])
    assert sum(panel.length() for panel in panels) == pytest.approx(whole.length(), rel=2e-3)
    assert plot.report()["pen_down_mm"] == pytest.approx(whole.length() * 25.4 / 96, rel=2e-3)
    for panel in panels:
        bounds = np.array(panel.bounds()) * 25.4 / 96
        assert (bounds >= -0.01).all()
        assert (bounds[2:] <= [60.01, 90.01]).all()


@pytest.mark.parametrize("kind", ["hpgl", "gcode", "dxf"])
def test_a_panel_with_nothing_on_it_keeps_its_number(kind):
    heart = piece(page={"size": "40x40mm", "panels": [4, 4]}, maze={"shape": "heart", "columns": 12})
    sizes = [path.stat().st_size for path in heart.plot().save(f"wall.{kind}")]
    assert len(sizes) == 16
    assert sizes[12] == min(sizes) < sizes[5]


def test_cut_panels_close_along_their_own_edges():
    plot = piece(page=TRIPTYCH, maze={"columns": 12}, plot={"cut": True}, style={"markers": False}).plot()
    for path in plot.save("wall.svg"):
        outlines = "".join(re.findall(r' d="([^"]*)"', path.read_text()))
        assert outlines.count("M") == outlines.count("z") > 0


def test_panels_beyond_a_machines_reach_are_refused_with_a_size_that_fits(cli, refusal):
    write("wall.toml", 'page = { size = "A4", panels = [2, 1] }\nmaze.columns = 6')
    size = re.search(r'use "(\w+)"', refusal("plot", "wall.toml", "-o", "wall.hpgl"))[1]
    assert cli("plot", "wall.toml", "--set", f"page.size={size}", "-o", "wall.hpgl").status == 0


EDGES = [
    *({"maze": {"grid": grid, "columns": 7}} for grid in ("square", "hex", "triangle", "polar", "flow", "organic")),
    {"maze": {"columns": 7, "walls": "rounded"}},
    {"truchet": {"maze": "turn", "columns": 8}, "style": {"fill": "two-colour"}},
    {"truchet": {"maze": "turn", "tiles": "chord", "frame": False}, "style": {"fill": "two-colour"}},
    {"truchet": {"maze": "doors", "tiles": "diagonal", "columns": 6}},
]


@pytest.mark.parametrize("subject", EDGES, ids=str)
def test_a_maze_that_runs_to_the_edge_is_one_wherever_it_is_trimmed(subject):
    style = subject.get("style", {}) | {"background": "white", "ink": "black", "markers": False}
    art = piece(**subject | {"page": {"size": "300x650mm", "bleed": 12, "cover": True, "dpi": 25.4}, "style": style})
    paper = pixels(art) > 127
    trimmed = paper[12:-12, 12:-12]
    route = along(np.clip(art.solve().path, 0, [299, 649]))
    assert trimmed[route].all()
    floor = measure.label(trimmed, connectivity=1)
    floor = floor == floor[route][0]
    assert floor.sum() > 0.995 * trimmed.sum()
    if "doors" not in str(subject):  # Its tiles make loops of their own.
        assert measure.euler_number(floor, connectivity=1) == 1
    for turns in range(4):  # There is neither a frame nor a bar.
        side = np.rot90(trimmed, turns)
        assert side[7].mean() > 0.2
        assert not side[:70].all()
    bleed = paper.copy()
    bleed[11:-11, 11:-11] = False
    assert ndimage.label(bleed)[1] == (1 if "polar" in str(subject) else 2)
    assert bleed.sum() < 0.1 * (paper.size - trimmed.size)


@pytest.mark.parametrize("subject", [EDGES[0], EDGES[7], EDGES[9]], ids=str)
def test_a_wallpapers_ends_are_whole_and_clear_of_its_round_corners(subject):
    style = subject.get("style", {}) | {"start_colour": "#00ff00", "finish_colour": "#ff00ff"}
    picture = pixels(piece(**subject | {"page": {"size": "390x844px", "cover": True}, "style": style}), "RGB")
    assert picture.shape == (844, 390, 3)
    for colour in ((0, 255, 0), (255, 0, 255)):
        y, x = np.nonzero((picture == colour).all(axis=2))
        from_side, from_end = np.minimum(x, 389 - x), np.minimum(y, 843 - y)
        assert len(x) > 10
        assert np.minimum(from_side, from_end).min() > 0
        assert np.hypot(from_side, from_end).min() > 40


@pytest.mark.parametrize("change", ["maze.shape=heart", "maze.floors=2", "style.start_text=Go", "plot.cut=true"])
def test_what_needs_a_margin_or_an_outer_wall_is_refused_at_the_edge(refusal, change):
    write("edge.toml", "page.cover = true\nmaze.columns = 8")
    assert "page.cover" in refusal("plot", "edge.toml", "--set", change)


def ink_of(title):
    name = title.rpartition(": ")[2]
    return {"cyan": "#00aeef", "magenta": "#ec008c", "yellow": "#fff200"}.get(name, name)


def multiplied(files):
    """On white paper, by Pillow."""
    proof = None
    for plate in map(Image.open, files):
        inked = ImageOps.colorize(plate, ink_of(plate.info["Title"]), "white")
        proof = ImageChops.multiply(proof or Image.new("RGB", plate.size, "white"), inked)
    return np.asarray(proof, int)[SLUG:-SLUG, SLUG:-SLUG]


POSTERS = {
    "flat": {"truchet": {"columns": 5}, "style": {"fill": "regions"}},
    "ramp": {"truchet": {"columns": 5}, "style": {"fill": "ramp", "palette": "ember"}},
    "cased route": {"maze": {"columns": 6}, "style": {"casing": "gold"}, "solution": {}, "caption": {"title": "Hi"}},
    "photograph": {"truchet": {"image": "photo.png", "columns": 12, "portrait": False}, "style": {"fill": "picture"}},
    "three inks": SOLVED | {"print": {"inks": ["#0078bf", "#ffe800", "#ff48b0"]}},
}


@pytest.mark.parametrize("name", POSTERS)
def test_plates_multiply_back_to_the_poster(name):
    Image.fromarray(data.astronaut()[::4, ::4]).save("photo.png")
    art = piece(page=CARD, **POSTERS[name] | {"style": POSTERS[name]["style"] | {"background": "white"}})
    errors = np.abs(multiplied(art.save("plate.png", separations=True)) - pixels(art, "RGB")).max(axis=2)
    assert errors.mean() < 4
    assert np.percentile(errors, 95) < 16


def test_each_ink_has_a_solid_plate_with_the_others_knocked_out_and_the_paper_has_none(cli):
    colours = 'style = { fill = "regions", palette = ["gold", "ivory", "teal", "tomato"], background = "ivory" }'
    write("mine.toml", f'page = {{ size = "70x90mm", dpi = 127 }}\ntruchet.columns = 5\n{colours}')
    cli("render", "mine.toml", "-o", "poster.png")
    assert cli("render", "mine.toml", "--separations", "-o", "plate.png").status == 0
    plates = [Image.open(path) for path in sorted(Path().glob("plate-*.png"))]
    assert [ink_of(plate.info["Title"]) for plate in plates] == ["gold", "tomato", "teal", "#14324f"]
    poster = seen("poster.png", None)
    slugs = []
    for plate in plates:
        grey = np.asarray(plate)
        own = (poster == ImageColor.getrgb(ink_of(plate.info["Title"]))).all(axis=2)
        art = grey[SLUG:-SLUG, SLUG:-SLUG]
        assert art[own].max() < 4
        assert (
            art[~ndimage.binary_dilation(own, iterations=3)].min() > 185
        )  # Two soft edges that coincide leave a quarter.
        slugs.append(grey[:SLUG])
    assert slugs[0].min() < 128
    assert all((slug == slugs[0]).all() for slug in slugs)


def test_the_marks_and_pictures_at_the_ends_take_few_plates_or_none():
    def plates(**style):
        art = piece(page=CARD, maze={"columns": 5}, style={"background": "white", "ink": "navy"} | style)
        return art, art.save(f"{len(style)}.png", separations=True)

    art, files = plates()
    assert len(files) == 1
    is_mark = np.abs(pixels(art, "RGB") - [0x1F, 0x9D, 0x55]).max(axis=2) < 9
    assert multiplied(files)[is_mark].mean(axis=0) == pytest.approx([0, 0, 128], abs=9)
    assert len(plates(start_colour="green")[1]) == 3
    art, files = plates(start_picture="mouse", finish_picture="cheese", markers=False)
    assert len(files) <= 4
    assert np.percentile(np.abs(multiplied(files) - pixels(art, "RGB")).max(axis=2), 99) < 45


def test_light_inks_on_dark_paper_are_laid_opaquely():
    style = {"background": "#101020", "fill": "ramp", "palette": ["#ffe060", "#e04080"]}
    art = piece(page=CARD, truchet={"columns": 5}, style=style)
    plates = [Image.open(path) for path in art.save("plate.png", separations=True)]
    proof = Image.new("RGB", plates[0].size, "#101020")
    for plate in plates:
        proof.paste(ink_of(plate.info["Title"]), mask=ImageOps.invert(plate))
    assert np.abs(np.asarray(proof, int)[SLUG:-SLUG, SLUG:-SLUG] - pixels(art, "RGB")).mean() < 2


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_trap_spreads_the_lighter_ink_under_the_darker_and_nowhere_else(kind):
    def plates(trap):
        style = {"fill": "two-colour", "fill_colour": "gold", "ink": "navy", "line_width": "4mm"}
        piece(page=CARD, truchet={"columns": 3}, style=style, print={"trap": trap}).save(f"p.{kind}", separations=True)
        if kind == "pdf":
            tool("pdfseparate", "p.pdf", "p-%d.pdf")
        return [seen(f"p-{number}.{kind}", (450, 550))[SLUG:-SLUG, SLUG:-SLUG, 0] < 128 for number in (1, 2)]

    (gold, navy), (spread, same) = plates(0), plates("0.8mm")
    assert (navy == same).all()
    distance = ndimage.distance_transform_edt(~gold)
    assert spread[navy & (distance <= 3)].mean() > 0.98
    assert not spread[distance > 5.5].any()
    assert not spread[~ndimage.binary_dilation(gold | navy)].any()


def test_plates_in_a_pdf_are_named_vector_pages_in_black_alone():
    piece(page=CARD | {"bleed": 3}, **SOLVED, print={"trap": 0.2, "inks": ["navy", "gold"]}).save(
        "plates.pdf", separations=True
    )
    document = PdfReader("plates.pdf")
    assert document.page_labels == ["plate 1 of 2: gold", "plate 2 of 2: navy"]
    page = document.pages[0]
    widths = [round(box.width * 25.4 / 72, 2) for box in (page.trimbox, page.bleedbox, page.mediabox)]
    assert widths == [70, 76, 96]
    assert not page.images
    coverage = tool("gs", "-q", "-o", "-", "-sDEVICE=inkcov", "plates.pdf").splitlines()
    assert [[float(ink) > 0 for ink in line.split()[:4]] for line in coverage] == [[False, False, False, True]] * 2
    assert mazeart.load("plates.pdf").print.inks == ("navy", "gold")


@pytest.mark.parametrize("source", ["drawn.toml", "scan.bmp"])
def test_plates_are_alike_in_every_format(source):
    write("drawn.toml", 'page = { size = "70x90mm", dpi = 127 }\nmaze.columns = 6\nstyle.fill = "distance"')
    Image.fromarray(pixels(piece(page=CARD, maze={"columns": 6}), "RGB")).save("scan.bmp")
    solved = mazeart.read(source, {"print.inks": ["#0078bf", "#ff48b0"]}).solve()
    for kind in ("png", "svg", "pdf"):
        solved.save(f"plate.{kind}", separations=True)
    tool("pdfseparate", "plate.pdf", "plate-%d.pdf")
    for number in (1, 2):
        png = seen(f"plate-{number}.png", None)
        for kind in ("svg", "pdf"):
            assert np.abs(seen(f"plate-{number}.{kind}", png.shape[1::-1]) - png).mean() < 5


@given(st.lists(st.floats(0, 1), min_size=3, max_size=3), st.booleans())
def test_any_colour_that_inks_can_make_is_found_again(shares, opaque):
    inks = Inks((Colour(255, 232, 0), Colour(255, 72, 176), Colour(0, 120, 191)), WHITE, opaque)
    wanted = inks.printed(np.array([shares]))
    assert np.abs(inks.printed(inks.tints(wanted)) - wanted).max() < 10


def test_seams_are_closed_without_fraying_a_ramp():
    def inked(**style):
        page = {"size": "420x420px", "margin": 0}
        return pixels(piece(page=page, truchet={"columns": 12}, style=style | {"background": "white"})) < 128

    assert (inked(fill="ramp", palette=["#000", "#020202"]) != inked(fill="two-colour", ink="black")).mean() < 0.012


@pytest.mark.parametrize("hidden", ["#ff0000", "#00ff00", "#0000ff", "#000000"])
def test_hiding_a_colour_of_an_svg_uncovers_paper(hidden):
    style = {"fill": "regions", "line_width": 0, "palette": ["#f00", "#0f0", "#00f", "#000"], "background": "white"}
    piece(page=CARD, truchet={"columns": 5}, style=style).save("art.svg")
    own = (seen("art.svg", (350, 450)) == ImageColor.getrgb(hidden)).all(axis=2)
    tree = ElementTree.parse("art.svg")
    for group in tree.iter():
        if hidden in (group.get("fill"), group.get("stroke")):
            group.set("display", "none")
    tree.write("less.svg")
    assert (seen("less.svg", (350, 450))[ndimage.binary_erosion(own, iterations=2)] == 255).all()


@pytest.mark.parametrize("fill", ["ramp", "depth"])
def test_the_wall_round_a_maze_that_runs_to_the_edge_has_the_colours_beside_it(fill):
    tiling = {"tiles": "multiscale", "maze": "turn", "columns": 4, "levels": 3, "start": "top", "end": "bottom"}
    style = {"fill": fill, "palette": ["#f00", "#00f"], "background": "white", "markers": False}
    page = {"size": "200x283mm", "cover": True, "bleed": 5, "dpi": 25.4}
    seen = pixels(piece(seed=3, page=page, truchet=tiling, style=style), "RGB").astype(int)
    for margin in (seen[10:-10, 2], seen[10:-10, -3]):
        assert np.abs(np.diff(margin, axis=0)).max() < 25


def test_a_plate_is_bare_where_a_ramp_has_left_its_ink_behind():
    style = {"fill": "ramp", "palette": ["#ffe800", "#ff48b0", "#0078bf"], "background": "white"}
    art = piece(page=CARD, truchet={"columns": 5}, style=style, print={"trap": "0.2mm"})
    yellow = np.asarray(Image.open(art.save("plate.png", separations=True)[0]).convert("L"))
    inside = yellow[SLUG:-SLUG, SLUG:-SLUG]
    assert inside[: len(inside) // 3].min() < 40
    assert inside[2 * len(inside) // 3 :].min() == 255
