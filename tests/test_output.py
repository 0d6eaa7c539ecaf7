import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import image, piece, pixels, rasterised, tiled, tool, write
from PIL import Image
from pypdf import PdfReader
from scipy import ndimage

import mazeart
from mazeart import render
from mazeart.base.formats import extensions
from mazeart.pipeline.piece import Piece
from mazeart.preset.loading import bundled
from mazeart.render import png, svg

SMALL = {"size": "A6", "dpi": 100}
INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"


def difference(one, other):
    signed = np.asarray(one.convert("RGB"), np.float32) - np.asarray(other.convert("RGB"), np.float32)
    red, green, blue = (np.abs(ndimage.uniform_filter(signed[..., channel], 3)) for channel in range(3))
    return np.maximum(np.maximum(red, green), blue)


@pytest.mark.parametrize("name", bundled())
def test_every_preset_shows_the_same_picture_in_each_format(name, caplog):
    preset = mazeart.load(name)
    drawing = Piece.of(preset).drawing().within(1500)
    assert not caplog.records
    assert preset.description
    for kind in extensions("page"):
        Path(f"out.{kind}").write_bytes(render.encode(drawing, kind))
    ours = Image.open("out.png")
    assert np.asarray(ours.convert("L")).std() > 10
    for other in ("out.svg", "out.pdf"):
        assert (difference(ours, rasterised(other, ours.size)) > 90).mean() < 0.004


@pytest.mark.parametrize("kind", extensions("page"))
@pytest.mark.parametrize("name", ["labyrinth", "cat", "sudoku"])
def test_a_file_is_remade_from_its_recipe_byte_for_byte(cli, name, kind):
    assert (
        cli(
            "render", name, "--seed", 5, "--set", "page.dpi=30", "--set", 'caption.title=<Ї&">', "-o", f"a.{kind}"
        ).status
        == 0
    )
    assert cli("render", f"a.{kind}", "-o", f"b.{kind}").status == 0
    assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


def test_automatic_values_stay_automatic_in_a_recipe():
    piece(page=SMALL, truchet={"columns": 10}).save("a.png")
    assert (
        mazeart.build(mazeart.load("a.png", {"page.size": "100x300mm", "page.margin": 0})).verify().tiling["tiles"]
        == 300
    )


def test_bytes_do_not_depend_on_the_cores(monkeypatch):
    drawing, results = Piece.of(piece(page={"size": "A4"}, truchet={}).preset).drawing(), set()
    for threads in (1, 3):
        monkeypatch.setattr(png, "threads", threads)
        results.add(render.encode(drawing, "png"))
    assert len(results) == 1


def test_png_has_its_size_and_tags():
    picture = image(piece(page={"size": "A6", "bleed": "3mm", "landscape": True}, truchet={}))
    assert picture.size == (1819, 1311)
    assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert picture.info["srgb"] == 0
    assert image(piece(page={"size": "1920x1080px"}, truchet={})).size == (1920, 1080)


def test_pdf_is_vector_with_trim_and_bleed_boxes():
    piece(page={"size": "5x7in", "bleed": "0.125in"}, truchet={}).save("a.pdf")
    page = PdfReader("a.pdf").pages[0]
    assert list(page.trimbox) == pytest.approx([9, 9, 369, 513])
    assert list(page.bleedbox) == list(page.mediabox) == pytest.approx([0, 0, 378, 522])
    assert not page.images


def test_svg_has_millimetres_arcs_layers_and_inert_text():
    piece(page={"size": "A4"}, truchet={"maze": "turn"}, solution={}, caption={"title": "</title><script>&"}).save(
        "a.svg"
    )
    root = ElementTree.parse("a.svg").getroot()
    assert (root.get("width"), root.get("viewBox")) == ("210mm", "0 0 210 297")
    assert [g.get(f"{INKSCAPE}label") for g in root.findall("{*}g")] == [
        "background",
        "lines",
        "route",
        "markers",
        "caption",
    ]
    assert root.find("{*}title").text == "</title><script>&"
    assert all(
        "a" in path.get("d") and "c" not in path.get("d") for path in root.findall("{*}g[@id='layer2']//{*}path")
    )


@pytest.mark.parametrize("kind", extensions("page"))
@pytest.mark.parametrize("tiles", ["arc", "triangle", "multiscale"])
def test_no_background_shows_between_fills(tiles, kind):
    style = {
        "background": "white",
        "fill": "regions",
        "line_width": 0,
        "palette": ["#f00", "#00f", "#800", "#008", "#808"],
    }
    piece(
        page={"size": "100x100mm", "margin": 0, "dpi": 131}, truchet={"tiles": tiles, "columns": 7}, style=style
    ).save(f"a.{kind}")
    picture = Image.open("a.png") if kind == "png" else rasterised(f"a.{kind}", (517, 517))
    assert np.asarray(picture.convert("RGB"))[3:-3, 3:-3, 1].max() <= 2


def test_art_fills_the_margins_exactly():
    ink = (
        pixels(
            piece(
                page={"size": "200x300mm", "margin": 20, "dpi": 25.4},
                truchet={"tiles": "diagonal", "columns": 8, "rows": 8},
            )
        )
        < 200
    )
    assert [*np.flatnonzero(ink.any(0))[[0, -1]], *np.flatnonzero(ink.any(1))[[0, -1]]] == [20, 179, 70, 229]


@pytest.mark.parametrize("style", [{}, {"fill": "two-colour"}, {"fill": "regions"}])
def test_a_banner_is_wider_than_any_cairo_surface(style):
    wide = pixels(tiled(style, pitch=20, columns=4000, rows=2, layout=["01" * 2000, "11" * 2000], frame=False))
    assert wide.shape == (40, 80_000)
    if style != {"fill": "regions"}:
        assert np.abs(wide[:, 40:-80].astype(int) - wide[:, 80:-40]).max() < 30
    assert wide[:, -40:].std() > 10


@pytest.mark.parametrize("style", [{}, {"fill": "two-colour", "ink": "#00000080"}])
def test_a_huge_svg_is_cut_into_small_paths_that_show_the_same(monkeypatch, style):
    art = tiled(style, pitch=12, columns=70, rows=70, maze="turn")
    monkeypatch.setattr(svg, "_SMALL_FILE", 1000)
    art.save("a.svg")
    assert max(len(path.get("d")) for path in ElementTree.parse("a.svg").findall(".//{*}path")) < 10_000
    assert difference(image(art), rasterised("a.svg", (840, 840))).max() < 40


def test_an_svg_over_ten_megabytes_opens_in_rsvg():
    tiled({"fill": "two-colour"}, pitch=1.37, columns=420, rows=420).save("a.svg")
    assert Path("a.svg").stat().st_size > 10_000_000
    assert np.asarray(rasterised("a.svg", (600, 600)).convert("L")).mean() == pytest.approx(128, abs=8)


def test_captions_take_greek_cyrillic_and_own_fonts_and_name_a_missing_glyph(refusal):
    from mazeart.readers.fonts import _bundled

    def caption(**options):
        return pixels(piece(page=SMALL, truchet={}, caption={"title": "Λαβύρινθος Київ é"} | options))

    assert (caption() == caption(title="Λαβύρινθος Киі\u0308в e\u0301")).all()
    assert (caption() != caption(font=_bundled("Black").replace(".otf", ".ttf"))).any()
    assert "U+8FF7" in refusal("render", "tide", "--set", "caption.title=迷")
    assert "not a font" in refusal(
        "render", "tide", "--set", "caption.title=a", "--set", f"caption.font={write('x.ttf', 'no')}"
    )


@pytest.mark.parametrize(
    ("failure", "status"), [(OSError(errno.ENOSPC, "No space left on device"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_the_old_file_whole(cli, monkeypatch, failure, status):
    def fail(drawing, file):
        file.write(b"half")
        raise failure

    monkeypatch.setattr(png, "write_png", fail)
    outcome = cli("render", "tide", "-o", write("a.png", "old"))
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.png", "old")]


def test_awkward_places_to_write(cli, refusal):
    assert "folder does not exist" in refusal("render", "tide", "-o", "nowhere/a.svg")
    assert '".jpg"' in refusal("render", "tide", "-o", "a.svg", "-o", "a.jpg")
    assert not Path("a.svg").exists()
    Path("моя тека").mkdir()
    assert cli("render", "tide", "-o", "моя тека/Плакат 1.SVG").status == 0
    assert "also an input" in refusal("solve", "моя тека/Плакат 1.SVG", "-o", "моя тека/Плакат 1.SVG")


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment)


def test_both_cairo_bindings_give_the_same_bytes():
    pytest.importorskip("cairo")
    pytest.importorskip("cairocffi")
    for binding in ("pycairo", "cairocffi"):
        command = f"render labyrinth --set page.dpi=40 -o {binding}.png -o {binding}.pdf"
        code = f"import sys, mazeart.cli as c; c.run({command.split()}); print('cairocffi' in sys.modules)"
        assert python(code, MAZEART_CAIRO=binding).stdout.strip() == str(binding == "cairocffi")
    for kind in ("png", "pdf"):
        assert Path(f"pycairo.{kind}").read_bytes() == Path(f"cairocffi.{kind}").read_bytes()


def test_without_cairo_svg_works_and_png_says_what_to_install():
    code = "import sys; sys.modules.update(cairo=None, cairocffi=None); import mazeart.cli as c; "
    result = python(code + "print([c.run(f'render labyrinth -o a.{k}'.split()) for k in ('svg', 'png', 'pdf')])")
    assert result.stdout.strip() == "[0, 2, 2]"
    assert "libcairo2" in result.stderr


def test_the_first_poster_imports_nothing_that_it_does_not_need():
    code = "import sys, mazeart.__main__ as m; sys.argv[1:] = 'render labyrinth -o a.svg'.split()\n"
    code += "try: m.main()\n"
    code += "finally: print({'scipy', 'shapely', 'PIL', 'numpy.ma', 'ssl', 'hashlib'} & set(sys.modules))"
    assert python(code).stdout == "set()\n"


def test_a_command_uses_scipy_without_loading_numpys_build_tools():
    code = "import sys, mazeart.__main__ as m; sys.argv[1:] = 'render estuary -o a.svg'.split()\n"
    code += "try: m.main()\n"
    code += "finally: print({'scipy', 'numpy.f2py.f2py2e'} & set(sys.modules))"
    assert python(code).stdout == "{'scipy'}\n"


def test_help_imports_nothing_heavy():
    code = "import sys, mazeart.cli as c; c.run(['--help']); "
    code += "print({'numpy', 'scipy', 'cairo', 'cairocffi'} & set(sys.modules))"
    assert python(code).stdout.endswith("set()\n")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell and a pseudo-terminal")
def test_a_closed_pipe_is_quiet_and_a_terminal_shows_progress():
    command = f'"{sys.executable}" -m mazeart'
    assert tool("sh", "-c", f"({command} sudoku generate --grade beginner --count 500 | head -1) 2>&1").count("\n") == 1
    slow = "import time, mazeart.render.png as p, mazeart.cli as c\n"
    slow += "f = p._deflated; p._deflated = lambda *a: time.sleep(.1) or f(*a)"
    write("slow.py", f"{slow}\np.threads = 1\nc.run('render tide -o a.png'.split())")
    assert "Drawing" in tool(
        "script", "-qc", f'stty cols 80 rows 24; "{sys.executable}" slow.py', os.devnull, stdin=subprocess.DEVNULL
    )


def test_jupyter_shows_a_picture():
    art = mazeart.build(mazeart.load("labyrinth"))
    assert art._repr_png_()[:4] == art.solve()._repr_png_()[:4] == b"\x89PNG"


@pytest.mark.parametrize("section", ["maze", "truchet"])
def test_a_remake_on_paper_of_another_shape_says_how_to_keep_the_design(cli, section):
    piece(page=SMALL, **{section: {"columns": 15}}).save("a.png")
    assert "warning" not in cli("render", "a.png", "--set", "page.size=A5", "-o", "b.svg").err
    warning = cli("render", "a.png", "--set", "page.size=Letter", "-o", "b.svg").err.splitlines()[0]
    assert "the design changes" in warning
    kept = cli("verify", "a.png", "--json", "--set", "page.size=Letter", *warning.split("add ")[1].split())
    sizes = {"narrowest_mm": None, "solution_mm": None}
    first, again = (json.loads(run.out) | sizes for run in (cli("verify", "a.png", "--json"), kept))
    assert (again, kept.err) == (first, "")


@pytest.mark.parametrize("binding", ["pycairo", "cairocffi"])
def test_a_pdf_that_fails_half_drawn_leaves_no_traceback(binding):
    pytest.importorskip("cairo" if binding == "pycairo" else binding)
    pytest.importorskip("resource")
    start = "import gc, resource, mazeart.cli as c, mazeart.render.pdf as p\n"
    finish = "\nprint(c.run('render labyrinth -o a.pdf'.split())); gc.collect()"
    mazeart.build(mazeart.load("labyrinth")).save("a.pdf")
    whole = Path("a.pdf").read_bytes()
    for fault, status, words in (
        ("def stop(*_): raise KeyboardInterrupt\np.paint = stop", "130", "interrupted"),
        *(
            (f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))", "2", words)
            for room, words in ((5000, "could not be stored"), (len(whole) - 3000, "cannot be written"))
        ),
    ):
        result = python(start + fault + finish, MAZEART_CAIRO=binding)
        assert (result.stdout.strip(), result.stderr.count("\n")) == (status, 1), result.stderr
        assert words in result.stderr
    assert [path.read_bytes() for path in Path().iterdir()] == [whole]
