import json
import shutil
import tomllib
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from helpers import ROOT, write
from PIL import Image

import mazeart
from mazeart.preset.loading import bundled
from mazeart.readers.images import on_white, open_picture

CLEAN = '[caption]\ntitle = "Café"\n[truchet]\ntiles = "chord"\n[style]\nfill = "two-colour"\nline_width = "1mm"\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("[truchet]\ntiles", "[Truchet]\nTILES")
        .replace("two-colour", "Two-Color")
        .replace("e_w", "e-w")
        .encode(),
    ],
)
def test_a_preset_as_people_save_it(saved):
    Path("saved.toml").write_bytes(saved)
    assert mazeart.load("saved.toml").recipe() == mazeart.load(write("clean.toml", CLEAN)).recipe()


@pytest.mark.parametrize("word", ["I♥U", "A☃", "É", "Zoë", "Я", "日本", "“A”"])
def test_a_short_preset_in_utf_8_is_read_as_that(word):
    Path("saved.toml").write_bytes(f'maze.text="{word}"'.encode())
    assert mazeart.load("saved.toml").maze.text == word


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("truchet.colums = 3", 'truchet.colums: is not a setting; did you mean "columns"?'),
        ('truchet.tiles = "arcs"', 'did you mean "arc"?'),
        ("columns = 3", "belongs under [truchet]"),
        ("page.size = “A2”", "line 2: cannot read `page.size = “A2”`; use straight quotes"),
        ("truchet.bias = 0,5", "not a comma"),
        ('page.margin = "1,5cm"', "not a comma"),
        ("style.ink = #ff0000", "put the colour in quotes"),
        ('truchet.image = "C:\\Users\\x.png"', "single quotes"),
        ('truchet.image = "C:\\temp\\new.png"', "single quotes"),
        ('truchet.image = "gone.png"', "is missing"),
        ('style.ink = "crimsn"', 'did you mean "crimson"?'),
        ('style.palette = "harbor"', 'did you mean "harbour"?'),
        ('page.margin = "30cm"', "page.margin: leaves no room"),
        ("truchet.bias = nan", "nan is not a number"),
        ('page.size = "-5x7in"', "out of range"),
        ("page.margin = -1", "out of range"),
        ("seed = 2026-01-01", "write a whole number"),
        ("format = 3\nhologram = true", "upgrade mazeart"),
        ("maze.columns = 3", "exactly one of"),
        ("truchet.columns = 5000\ntruchet.rows = 5000", "limit of 16,000,000"),
        ("truchet.levels = 9", "at most 8"),
        (
            'truchet.tiles = "multiscale"\ntruchet.levels = 8\ntruchet.split = 1\ntruchet.columns = 99',
            "limit of 16,000,000",
        ),
        ("page.dpi = 3000", "limit of 1,500 megapixels"),
        ('page.size = "201x10in"\npage.dpi = 9', "limit of 200 inches"),
        ("#" + "x" * 1_000_000, "limit of 1 MB"),
        ('truchet.tiles = "diagonal"\ntruchet.maze = "turn"', 'maze = "doors"'),
        ('truchet.maze = "turn"\ntruchet.empty = 0.3', 'maze = "doors"'),
        ('truchet.tiles = "diagonal"\nstyle.fill = "two-colour"', 'fill = "regions"'),
        ('truchet.maze = "turn"\nstyle.line_width = "50%"', "would close the corridors"),
        ('truchet.layout = ["01", "0"]', "row 2 has 1 tiles"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_gets_one_line_with_the_fix(refusal, line, hint):
    message = refusal("render", write("bad.toml", f"truchet.frame = true\n{line}"), "-o", "a.png", "-o", "a.pdf")
    assert message.startswith("mazeart: bad.toml: ")
    assert hint in message


def test_set_needs_no_quotes(cli):
    changes = [
        "caption.title=1984",
        "style.palette=[red, #00f]",
        "style.fill=regions",
        "truchet.rows=auto",
        "Page.Size=a5",
    ]
    assert (
        cli("render", "labyrinth", *(f"--set={change}" for change in changes), "--no-solution", "-o", "a.svg").status
        == 0
    )
    preset = mazeart.load("a.svg")
    assert (preset.caption.title, preset.style.palette) == ("1984", ("red", "#00f"))
    assert preset.truchet.rows is preset.solution is None


def test_an_idle_setting_is_pointed_out(cli):
    assert "hardly show" in cli("render", "tide", "--set", "style.ink=ivory", "-o", "a.svg").err
    gaps = ("--set", "style.ink=ivory", "--set", "style.fill=ramp", "--set", "truchet.columns=4")
    assert "hardly show" not in cli("render", "tide", *gaps, "-o", "a.svg").err
    assert "no effect" not in cli("solve", "labyrinth", "--solver", "tremaux", "--show", "marks").err
    assert "style.ink has no effect" in cli("render", "lagoon", "--set", "style.ink=red", "-o", "a.svg").err
    assert "truchet.levels has no effect" in cli("render", "tide", "--set", "truchet.levels=2", "-o", "a.svg").err


@pytest.mark.parametrize("name", bundled())
def test_a_printed_preset_works_anywhere_and_fits_the_schema(cli, name):
    text = cli("presets", name).out
    jsonschema.validate(tomllib.loads(text), json.loads(cli("schema").out))
    assert mazeart.load(write("mine.toml", text)).recipe() == mazeart.load(name).recipe()
    assert name in cli("presets").out


def test_a_recipe_knows_its_picture_by_name_and_hash(cli, refusal):
    Path("work").mkdir()
    Image.radial_gradient("L").save("work/face.png")
    assert cli("render", write("work/p.toml", '[truchet]\nimage = "face.png"'), "-o", "a.svg").status == 0
    assert "work" not in Path("a.svg").read_text()
    assert '"face.png" is missing' in refusal("render", "a.svg", "-o", "b.svg")
    shutil.copy(ROOT / "presets" / "assets" / "cat.png", "face.png")
    assert "has changed" in refusal("render", "a.svg", "-o", "b.svg")
    assert cli("render", "a.svg", "--set", "truchet.image=work/face.png", "-o", "b.svg").status == 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


def test_pictures_are_read_as_they_look():
    grey = Image.linear_gradient("L").resize((64, 40))
    values, sideways = np.asarray(grey), Image.Exif()
    sideways[0x0112] = 6
    grey.transpose(Image.Transpose.ROTATE_90).save("phone.jpg", exif=sideways)
    Image.fromarray(values.astype(np.uint16) * 257).save("deep.png")
    Image.fromarray(np.dstack([0 * values] * 3 + [255 - values])).save("clear.png")
    grey.convert("RGB").quantize().save("palette.gif")
    grey.convert("CMYK").save("press.jpg")
    for path in Path().iterdir():
        assert np.abs(np.asarray(on_white(open_picture(path)).convert("L"), int) - values).max() < 8, path


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["render", "own"], 'did you mean "own.toml"?'),
        (["render", "own.toml", "--set", "truchet.seed=5"], "at the top of the file"),
        (["render", "own.toml", "--set", "caption.font=Helvetica"], "such as .ttf"),
        (["render", "photo.jpg"], "truchet.image"),
        (["sudoku", "solve", "photo.jpg"], "type its 81 digits"),
        (["plot", "own.toml", "-o", "a.png"], "--preview"),
        (["book", "book.toml", "-o", "a.pdf"], "[[section]]"),
        (["book", "puzzle-book", "--set", "section.count=2", "-o", "a.pdf"], "change them in the file"),
    ],
)
def test_a_newcomers_slip_gets_the_advice_that_fits(refusal, arguments, advice):
    write("own.toml", "[truchet]")
    write("book.toml", "[section]\ncount = 1\n[section]\ncount = 2")
    Image.new("RGB", (9, 9)).save("photo.jpg")
    assert advice in refusal(*arguments)


def test_a_setting_that_was_hardly_meant_is_pointed_out(cli):
    assert '"18x24in"' in cli("render", "tide", "--set", "page.size=18x24", "--set", "page.margin=1", "-o", "a.svg").err
    steered = ["--set", "truchet.columns=6", "--set", "style.fill=regions"]
    assert "colours over the tones" in cli("render", "saturn", *steered, "-o", "a.svg").err


@pytest.mark.parametrize("name", ["me.jpg", "me.png"])
def test_a_photograph_given_as_a_preset_is_refused_with_the_line_that_engraves_it(refusal, name):
    Image.linear_gradient("L").save(name)
    advice = refusal("render", name)
    line = advice[advice.index("maze =") : advice.index("}") + 1].replace("FILE", name)
    maze = mazeart.load(write("me.toml", line)).maze
    assert (maze.grid, Path(maze.image).name) == ("flow", name)
