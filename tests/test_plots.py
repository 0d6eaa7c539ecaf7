import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from helpers import PLAIN, piece, pixels, tool, write
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

import mazeart
from mazeart.base.colours import BLACK
from mazeart.drawing.lettering import lettering
from mazeart.plot.single_stroke import written
from mazeart.preset.loading import bundled
from mazeart.styling.sheet import Sheet

vpype = pytest.importorskip("vpype")
MM = 25.4 / 96
PAGE = {"size": "280x190mm", "margin": 15}


def read_back(path):
    """Layers of polylines in millimetres, as vpype sees them."""
    document = vpype.read_multilayer_svg(str(path), 0.1)
    document.scale(MM)
    return document


def lines_of(plot):
    plot.save("a.svg")
    return [line for layer in read_back("a.svg").layers.values() for line in layer]


def as_shapely(lines):
    return shapely.MultiLineString([np.column_stack([line.real, line.imag]) for line in lines])


def replay(text):
    """The strokes that GRBL would draw, checking its rules on the way."""
    strokes, here, down, fed = [], 0j, False, False
    for line in text.splitlines():
        assert line.isascii()
        assert not set("!?~") & set(line)
        code = re.sub(r"\([^()]*\)|\s", "", line)
        assert len(code) <= 79
        assert re.fullmatch(r"([GMXYZIJFSP]-?\d+(\.\d+)?)*", code)
        words = {letter: float(number) for letter, number in re.findall(r"([A-Z])([-\d.]+)", code)}
        fed |= "F" in words
        if "Z" in words and (down := words["Z"] < 0):
            strokes.append([here])
        if "X" in words:
            target = complex(words["X"], words["Y"])
            assert down == (words["G"] > 0)
            assert fed or not down
            if words["G"] > 1:
                centre = here + complex(words["I"], words["J"])
                assert abs(abs(here - centre) - abs(target - centre)) <= 0.005
                assert target != here
                sign = 1 if words["G"] == 3 else -1
                sweep = sign * (sign * np.angle((target - centre) / (here - centre)) % (2 * np.pi))
                strokes[-1] += list(centre + (here - centre) * np.exp(1j * sweep * np.arange(1, 24) / 24))
            if down:
                strokes[-1].append(target)
            here = target
    return [np.array(stroke) for stroke in strokes]


@pytest.mark.parametrize("name", ["one-line", "hatchwork", "contours", "labyrinth", "doors", "sudoku", "kyiv"])
def test_vpype_finds_what_the_report_says(cli, name):
    report = json.loads(cli("plot", name, "-o", "a.svg", "--json").out)
    document, art = read_back("a.svg"), mazeart.build(mazeart.load(name))
    assert list(document.layers) == list(range(1, len(report["pens"]) + 1))
    for layer, pen in zip(document.layers.values(), report["pens"], strict=True):
        assert len(layer) == pen["strokes"]
        assert layer.length() == pytest.approx(pen["pen_down_mm"], rel=0.002)
        assert layer.pen_up_length()[0] == pytest.approx(pen["pen_up_mm"], rel=0.002, abs=0.1)
        assert layer.property("vp_color").as_hex() == pen["colour"]
    left, top, right, bottom = document.bounds()
    assert Sheet(art.preset).inside.grown(0.01).holds(np.array([complex(left, top), complex(right, bottom)])).all()
    tags = {element.tag.split("}")[1] for element in ElementTree.parse("a.svg").iter()}
    assert tags <= {"svg", "g", "path", "defs", "title", "metadata", "recipe"}


@pytest.mark.parametrize("name", bundled())
def test_every_preset_plots_as_gcode_that_grbl_accepts(name):
    coarser = {"truchet.columns": 6} if name in ("saturn", "halftone") else {}
    plot = mazeart.build(mazeart.load(name, {"plot.device": "grbl-z", "plot.hatch": "4mm"} | coarser)).plot()
    plot.save("a.gcode")
    strokes = replay(Path("a.gcode").read_text())
    assert len(strokes) == plot.report()["strokes"]
    assert sum(np.abs(np.diff(stroke)).sum() for stroke in strokes) == pytest.approx(
        plot.report()["pen_down_mm"], rel=0.002
    )


def sketch(picture):
    """Cropped to its ink, and blurred, so that pictures of one drawing correlate."""
    ink = ImageOps.invert(picture.convert("L"))
    return ndimage.gaussian_filter(
        np.asarray(ink.crop(ink.getbbox()).resize((300, 300), Image.Resampling.BOX), float), 1.5
    ).ravel()


def drawn(lines):
    picture = Image.new("L", (1500, 1500), 255)
    for line in lines:
        ImageDraw.Draw(picture).line([(5 * point.real, 5 * point.imag) for point in line], 0, 2)
    return picture


@pytest.mark.parametrize("size", ["280x190mm", "190x280mm"])
def test_all_three_formats_show_the_same_picture_unmirrored(size):
    plot = piece(
        page={"size": size, "margin": 15}, truchet={"columns": 7, "empty": 0.2}, caption={"title": "Right way round"}
    ).plot()
    for kind in ("hpgl", "gcode"):
        plot.save(f"a.{kind}")
    tool("hp2xx", "-q", "-m", "png", "-d", "150", "-f", "hpgl.png", "a.hpgl")
    height = int(size[4:7])
    from_hpgl = Image.open("hpgl.png").rotate(-90 if height > 200 else 0, expand=True)
    from_gcode = drawn(stroke.conj() + 1j * height for stroke in replay(Path("a.gcode").read_text()))
    for other in (from_hpgl, from_gcode):
        assert np.corrcoef(sketch(drawn(lines_of(plot))), sketch(other))[0, 1] > 0.85
        assert np.corrcoef(sketch(drawn(lines_of(plot))), sketch(ImageOps.mirror(other)))[0, 1] < 0.5
    assert max(map(len, Path("a.hpgl").read_text().split())) < 256


def test_strokes_are_the_fewest():
    def strokes(**sections):
        return piece(page=PAGE, **sections).plot().report()["strokes"]

    tiling = {"columns": 15, "empty": 0.1}
    assert strokes(truchet=tiling) == piece(page=PAGE, truchet=tiling).verify().tiling["strands"]
    assert strokes(truchet={"maze": "single-line"}) == 1
    art = piece(page=PAGE, maze={"grid": "hex", "columns": 12}, style=PLAIN)
    _, degrees = np.unique(np.round(np.append(art.walls.segments.start, art.walls.segments.end), 6), return_counts=True)
    assert art.plot().report()["strokes"] == (degrees % 2).sum() / 2


@pytest.mark.parametrize(
    "sections",
    [
        {"truchet": {"tiles": "multiscale", "columns": 3}},
        {"truchet": {"columns": 9, "maze": "turn"}, "style": {"fill": "two-colour"}},
        {"truchet": {"tiles": "triangle", "columns": 9}, "style": {"fill": "regions", "line_width": 0}},
        {"maze": {"grid": "polar", "rows": 7, "walls": "passages"}},
    ],
)
def test_no_line_is_drawn_twice(sections):
    ink = as_shapely(lines_of(piece(page=PAGE, **sections).plot()))
    assert ink.buffer(0.02, quad_segs=1).area / 0.04 == pytest.approx(ink.length, rel=0.008)


@pytest.mark.parametrize(
    ("style", "angle", "layers"), [("lines", 45, 1), ("lines", 0, 1), ("cross", 17, 2), ("concentric", 0, 1)]
)
def test_hatching_fills_the_ink_and_spares_its_holes(style, angle, layers):
    page = {"size": "200x290mm", "margin": 10, "dpi": 127}
    art = piece(
        page=page,
        truchet={"columns": 12, "rows": 18},
        style=PLAIN | {"fill": "two-colour"},
        plot={"hatch_style": style, "hatch_angle": angle},
    )
    ink, plot = pixels(art) < 128, art.plot()
    marked = np.asarray(drawn(lines_of(plot)))[: ink.shape[0], : ink.shape[1]] == 0
    assert ndimage.distance_transform_edt(~ink)[marked].max() < 3
    assert ndimage.distance_transform_edt(~marked)[ink].max() < 6
    assert layers <= plot.report()["pen_down_mm"] / (ink.sum() / 25) < layers + 0.5
    if style == "lines":
        assert plot.report()["strokes"] <= 200


@pytest.mark.parametrize("tiles", ["arc", "diagonal"])
def test_passes_cover_a_wide_line(tiles):
    art = piece(
        page=PAGE | {"dpi": 127},
        truchet={"tiles": tiles, "columns": 6},
        style=PLAIN | {"line_width": 3},
        plot={"passes": True},
    )
    covered = as_shapely(lines_of(art.plot())).buffer(0.2)
    assert covered.area == pytest.approx((pixels(art) < 128).sum() / 25, rel=0.03)


def test_colours_go_to_the_nearest_pen_and_the_route_keeps_its_own_layer(cli):
    write(
        "p.toml",
        '[maze]\ncolumns = 6\n[style]\nfill = "distance"\n[solution]\n[plot]\npens = ["black", "red"]\nhatch = 5',
    )
    report = json.loads(cli("plot", "p.toml", "-o", "a.svg", "--per-pen", "--preview", "b.svg", "--json").out)
    assert [pen["name"] for pen in report["pens"]] == ["#000000", "#ff0000", "route #ff0000"]
    assert [list(read_back(f"a-{number}.svg").layers) for number in (1, 2, 3)] == [[1], [2], [3]]
    assert "pen up" in Path("b.svg").read_text()
    cli("plot", "p.toml", "-o", "a.gcode")
    assert Path("a.gcode").read_text().split().count("M0") == 1


@pytest.mark.parametrize(
    ("device", "kind"), [("axidraw-a4", "svg"), ("axidraw-a3", "svg"), ("hp7475a", "hpgl"), ("hp7550", "hpgl")]
)
def test_art_beyond_reach_is_refused_with_a_size_that_fits(cli, refusal, device, kind):
    command = (
        "plot",
        write("p.toml", f'page.margin = 0\n[truchet]\ncolumns = 14\n[plot]\ndevice = "{device}"'),
        "-o",
        f"a.{kind}",
    )
    advice = re.findall(r'(\w+) = "([^"]+)"', refusal(*command))
    assert cli(*command, *(f"--set=page.{key}={value}" for key, value in advice)).status == 0


def test_a_program_in_another_machines_language_is_refused(cli, refusal):
    assert "reads hpgl" in refusal("plot", "one-line", "--set", "plot.device=hp7475a", "-o", "a.gcode")
    assert "reads svg" in refusal("plot", "one-line", "-o", "a.gcode")
    assert cli("plot", "one-line", "--set", "plot.device=grbl-z", "-o", "a.svg").err == "Wrote a.svg\n"


def test_own_device_and_a_caption_that_tries_to_be_a_command(cli):
    write("mine.toml", 'pen_up = ["M5"]\npen_down = ["M3 S90", "G4 P0.1"]\nbeds = [{ reach = [700, 700] }]')
    changes = ["--set", "plot.device=mine.toml", "--set", "caption.title=Hi!) M30\nG0 X999 (é?~"]
    assert cli("plot", "labyrinth", *changes, "--set", "plot.hatch=0", "-o", "a.gcode").status == 0
    text = Path("a.gcode").read_text("ascii")
    assert "M3 S90\nG4 P0.1" in text
    assert not re.search(r"M30|X999|[!?~()]", re.sub(r"(?m)^\([\w #.,-]*\)$", "", text))


def test_a_caption_is_single_strokes_unless_a_sign_is_lacking():
    def closed(title):
        lines = lines_of(piece(page=PAGE, truchet={"layout": ["."]}, caption={"title": title}).plot())
        return [abs(line[0] - line[-1]) < 0.01 for line in lines]

    assert closed("LT") == closed("ÉΓ")[1:3] * 2 == closed("Ж") == [False] * 4
    assert closed("→") == [True]


@pytest.mark.parametrize(
    "letters",
    ["ÀÇÉÎÑÖØÅÆŒÞÐŁŐŠŽĞİȘ", "àçéîñöøåæœþßłőšžğıąďệơ", "ΆΓΔΘΛΞΣΦΨΩάβγδεζηλμξπςσφψωΐ", "БДЁЖЗЙЛФЦЩЪЫЭЮЯҐЄЇЂЉЊЋЏ"],
)
def test_single_strokes_lie_where_another_sans_has_its_letter(letters):
    for letter in {*letters, *letters.replace("İ", "").lower()}:
        outlined = lettering(letter, 0, 10, BLACK)
        strokes = written(outlined)
        assert strokes is not outlined.paths
        ours, theirs = (
            as_shapely(np.split(*[(p := each.flattened(0.02).points())[0], np.flatnonzero(np.diff(p[1])) + 1]))
            for each in (strokes, outlined.paths)
        )
        assert shapely.hausdorff_distance(ours, theirs, 0.2) < 2.6, letter


def test_hatching_keeps_clear_of_the_lines_and_turns_for_colours_that_share_a_pen():
    style = {"fill": "regions", "palette": ["#f00", "#e00", "#d00", "#c00"], "ink": "black"}
    plot = {"pens": ["black", "red"], "pen_width": 0.5, "hatch": 2, "hatch_angle": 0}
    piece(page=PAGE, truchet={"columns": 6}, style=style, plot=plot).plot().save("a.svg")
    black, red = read_back("a.svg").layers.values()
    assert as_shapely(black).distance(as_shapely(red)) > 0.46
    steps = np.concatenate([np.diff(line) for line in red])
    assert set(np.round(np.angle(steps[np.abs(steps) > 10], deg=True)) % 180) >= {0, 90}


def test_dashes_and_curly_quotes_keep_a_caption_in_single_strokes():
    plain, typeset = (
        piece(page=PAGE, truchet={"columns": 2}, caption={"title": title}).plot().report()["strokes"]
        for title in ("It's 1-2", "It’s 1–2")
    )
    assert typeset == plain


def test_paper_stays_bare_and_colours_with_no_pen_are_named(cli):
    def ink(third):
        style = {"fill": "regions", "background": "white", "palette": ["teal", "orange", third], "ink": "black"}
        art = piece(page=PAGE, truchet={"columns": 7}, style=style, plot={"pens": ["black", "teal", "orange"]})
        return [pen["pen_down_mm"] for pen in art.plot().report()["pens"]]

    assert ink("white") == ink("#ffffff00") == ink("#fff3e0")
    assert ink("white")[2] < ink("darkorange")[2]
    said = cli("plot", write("p.toml", '[maze]\n[style]\nink = "#eee"\nbackground = "white"\n[plot]\npens = ["blue"]'))
    assert "#eeeeee is drawn in #0000ff" in said.err
    assert "no pen is near" not in cli("plot", "p.toml", "--set=style.ink=#1c120c", "--set=plot.pens=cyan,black").err
    assert "no pen is near" not in cli("plot", "hatchwork", "--set", "plot.hatch=0").err


@pytest.mark.parametrize("device", ["hp7475a", "hp7550"])
@pytest.mark.parametrize(("size", "select"), [("A4", "PS4"), ("Letter", "PS4"), ("A3", "PS0"), ("Tabloid", "PS0")])
def test_the_paper_is_the_pages_own_and_is_used_within_vpypes_limits(cli, refusal, device, size, select):
    preset = write("p.toml", f'seed = 7\npage.size = "{size}"\nmaze.columns = 30\nplot.device = "{device}"')
    margin = re.search(r'use margin = "(\w+)"', refusal("plot", preset, "--set=page.margin=2", "-o", "a.hpgl"))[1]
    assert cli("plot", preset, f"--set=page.margin={margin}", "-o", "a.hpgl").status == 0
    text, paper = Path("a.hpgl").read_text(), vpype.config_manager.get_plotter_config(device).paper_config(size.lower())
    assert re.findall(r"PS\d", text) == [select]
    points = np.array(",".join(re.findall(r"P[UD]([-\d,]+);", text)).split(","), int).reshape(-1, 2)
    assert points.min() >= 0
    assert (points.max(axis=0) <= [paper.x_range[1], paper.y_range[1]]).all()
    assert set(re.findall("[A-Z]{2}", text)) == {"IN", "PS", "VS", "PA", "SP", "PU", "PD"}


def test_a_presets_name_cannot_command_a_machine():
    plot = mazeart.build(
        mazeart.load(write('wasp2 album";PD(!é).toml', "seed = 4\nmaze.columns = 3\npage.size='A5'\npage.margin=20"))
    ).plot()
    assert plot.encode("hpgl").endswith(b"PU;\nSP0;\n")
    assert b"(from wasp2 album_PD_.toml, seed 4)\n" in plot.encode("gcode")


def test_empty_profiles_and_clashing_outputs_are_refused(refusal):
    assert "says nothing" in refusal("plot", "one-line", "--set", f"plot.device={write('none.toml', '# nothing')}")
    for clash in (["-o", "./a.svg"], ["--preview", "a.svg"], ["--per-pen", "--preview", "a-1.svg"]):
        assert "two outputs" in refusal("plot", "one-line", "-o", "a.svg", *clash)
    assert not list(Path().glob("*.svg"))


@pytest.mark.parametrize(
    ("name", "theirs"),
    [(Path(__file__).parent / "cases" / "timed-cat.toml", 337), ("hatchwork", 1773)],
    ids=["cat", "hatchwork"],
)
def test_the_time_is_near_that_of_axidraws_own_preview(name, theirs):
    plot = mazeart.build(mazeart.load(name, {"page.size": "A4", "plot.device": "axidraw-a4"})).plot()
    assert plot.report()["seconds"] == pytest.approx(theirs, rel=0.15)


def test_render_shows_a_plot_as_its_ink(cli):
    assert cli("render", "hatchwork", "--as-plotted", "--set", "page.dpi=60", "-o", "ink.png").status == 0
    cli("plot", "hatchwork", "-o", "a.svg")
    ours = Image.open("ink.png").convert("RGB")
    tool("rsvg-convert", "-b", "#fdfbf5", "-w", ours.width, "-h", ours.height, "-o", "theirs.png", "a.svg")
    assert np.abs(np.asarray(ours.reduce(4), int) - Image.open("theirs.png").convert("RGB").reduce(4)).mean() < 3


def test_vpype_takes_the_layers_through_the_plug_in():
    import vpype_cli

    document = vpype_cli.execute("line 0 0 9 9 mazeart hatchwork --seed 3 --set=plot.hatch=4 linemerge -t 0")
    report = mazeart.build(mazeart.load("hatchwork", {"seed": 3, "plot.hatch": 4})).plot().report()
    assert np.multiply(document.page_size, MM) == pytest.approx([210, 297])
    for layer, pen in zip(list(document.layers.values())[1:], report["pens"], strict=True):
        assert layer.length() * MM == pytest.approx(pen["pen_down_mm"], rel=0.002)
        assert layer.property("vp_color").as_hex() == pen["colour"]
