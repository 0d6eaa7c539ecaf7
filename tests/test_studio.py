"""The playground without its page."""

import base64
import io
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, write
from PIL import Image

import mazeart
from mazeart.pipeline import piece as pipeline
from mazeart.playground.kinds import KINDS
from mazeart.playground.shelf import Shelf
from mazeart.playground.studio import Request, Studio

PAGE = 'page = { size = "A6", dpi = 40 }\n'
CAT = (ROOT / "presets" / "assets" / "cat.png").read_bytes()
LEAF = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 4.5L4.5 0" stroke="red"/></svg>'


class Page:
    """Asks as the page does, of the preset that it last opened."""

    def __init__(self, name="uploads"):
        Path(name).mkdir()
        Path(f"{name}-folder").mkdir()
        self.shelf = Shelf(Path(f"{name}-folder").absolute(), Path(name).absolute(), "tide")
        self.studio = Studio(self.shelf)

    def start(self, text):
        self.preset = self.shelf.store("mine.toml", (PAGE + text).encode())
        return self

    def ask(self, action, changes=None, **more):
        return getattr(self.studio, action)(Request(self.preset, changes or {}, **{"pixels": 100, **more}))

    def open(self, name, content, given=None):
        answer = self.studio.open(Request(self.shelf.store(name, content), given or {}))
        self.preset = answer.get("preset")
        return answer


@pytest.fixture
def page():
    return Page()


def pixels(preview):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(preview["picture"].partition(",")[2]))).convert("RGB"))


@pytest.mark.parametrize("drawn", [None, {}, {"seed": "5"}])
def test_only_the_settings_at_fault_are_left_out(page, drawn):
    page.start('truchet = { maze = "turn", columns = 4 }\nstyle.line_width = "4mm"')
    good = {"style.palette": "neon", "caption.title": "Mine"}
    changes = {"seed": "4a", "style.palette": "neon", "truchet.columns": "40", "caption.title": "Mine"}
    preview = page.ask("preview", changes, drawn=drawn)
    assert [fault["setting"] for fault in preview["faults"]] == ["seed", "truchet.columns"]
    assert preview["applied"] == good | (drawn or {})
    assert preview["picture"] == page.ask("preview", good | (drawn or {}))["picture"]


@pytest.mark.parametrize(
    ("preset", "setting", "value", "label"),
    [
        ('truchet = { maze = "turn", columns = 4 }\nstyle.line_width = "4mm"', "truchet.columns", "20", "Line width"),
        ("truchet = { wrap = true, columns = 105, rows = 148 }", "page.size", "Letter", "Seamless repeat: off"),
        ("maze.columns = 4", "reveal.text", "HI", "Columns"),
        ('truchet = { maze = "turn", columns = 4 }\nsolution = {}', "truchet.tiles", "bands", "Route: none"),
        ('truchet = { maze = "turn", columns = 4 }\nsolution = {}', "truchet.symmetry", "mirror", "Maze by: none"),
        ('truchet = { maze = "turn", columns = 4 }', "truchet.shape", "star", "Columns: automatic"),
        ("[maze]", "style.ink", "nvy", "Ink: navy"),
        ("maze.columns = 5\nstyle.start_text = 'Go'", "page.cover", "true", "Start text: none"),
        ("maze = { columns = 5, floors = 2 }", "inset.text", "A", "Floors: 1"),
        ('truchet = { maze = "turn", columns = 4 }', "truchet.tiles", "diagonal", "Maze by: doors"),
        ('maze.columns = 6\nedit = [{ at = [0.5, 0.5], do = "open" }]', "maze.columns", "9", "Undo your clicks"),
    ],
)
def test_a_fault_is_told_in_the_pages_words_and_its_buttons_mend_it(page, preset, setting, value, label):
    (fault,) = page.start(preset).ask("preview", {setting: value})["faults"]
    assert fault["setting"] == setting
    assert not re.search(r"[a-z]\.[a-z]|--| = ", fault["problem"])
    cures = page.ask("cures", {setting: value}, setting=setting)
    assert any(cure["label"].startswith(label) for cure in cures)
    for cure in cures:
        assert not page.ask("preview", {setting: value} | cure["changes"])["faults"]


def test_a_message_names_no_section_and_no_label_twice(page):
    page.start("maze.columns = 4")
    assert page.ask("preview", {"style.stroke": "picture"})["faults"][0]["problem"].count("Photograph") == 1
    assert page.ask("preview", {"maze.end": "top-left"})["faults"][0]["problem"].startswith("The design leaves")


def test_a_warning_has_a_button_for_its_advice(page):
    changes = {"reveal.text": "I"}
    preview = page.start("maze.columns = 8").ask("preview", changes)
    (cure,) = preview["advice"][preview["warnings"][0]]
    assert preview["warnings"][0] not in page.ask("preview", changes | cure["changes"])["warnings"]


def test_new_columns_free_the_presets_rows(page):
    page.start("truchet = { columns = 4, rows = 6 }")
    left, top, right, bottom = page.ask("preview", {"truchet.columns": "12"})["art"]
    assert bottom - top > right - left


@pytest.mark.parametrize(
    "preset",
    [
        'truchet = { tiles = "diagonal", columns = 5, empty = 0.3 }',
        'truchet = { tiles = "triangle", layout = ["0123", "2301", "1032", "3210"] }',
        'truchet = { tiles = "bands", columns = 4 }',
        'truchet = { columns = 6, symmetry = "mirror" }\nstyle = { fill = "regions", line_width = 0 }',
        'maze = { columns = 8, shape = "heart" }\nsolution = {}\nstyle.fill = "distance"',
    ],
)
def test_any_kind_can_be_reached_and_going_back_loses_nothing(page, preset):
    changes = {"caption.title": "Mine", "style.background": "ivory"}
    before = page.start(preset).ask("preview", changes)
    for kind in (*KINDS, before["kind"]):
        after = page.ask("preview", changes | {"kind": kind})
        assert (after["kind"], after["faults"], after["settings"]["caption"]["title"]) == (kind, [], "Mine")
        if "maze" in kind:
            assert page.ask("report", changes | {"kind": kind})["figures"]["valid"]
    assert after["settings"] == before["settings"]


def test_a_word_goes_with_the_kind_and_a_cleared_one_gives_back_the_shape(page):
    page.start('truchet = { shape = "heart", columns = 12 }')
    as_grid = page.ask("preview", {"truchet.text": "O", "kind": "Grid maze"})["settings"]["maze"]
    assert (as_grid["text"], as_grid["shape"]) == ("O", None)
    cleared = page.ask("preview", {"truchet.text": "", "inset.text": ""})["settings"]
    assert (cleared["truchet"]["text"], cleared["truchet"]["shape"], cleared["inset"]) == (None, "heart", None)


@pytest.mark.parametrize(
    ("preset", "files"),
    [
        ('truchet = { columns = 5, maze = "turn" }\nsolution = {}\nedit = [{ at = [0.4, 0.4], do = "turn" }]', {}),
        ('truchet = { tiles = "bands", columns = 3 }\nstyle.palette = "neon"', {}),
        ('truchet = { form = "rosette", columns = 8 }', {}),
        ('maze = { columns = 6, difficulty = "easy" }\ninset.text = "A\\nB"', {}),
        ('maze = { grid = "flow", columns = 10 }', {"maze.image": ("my cat.png", CAT)}),
        ('truchet = { tiles = "custom", columns = 3 }', {"truchet.motifs.leaf": ("leaf.svg", LEAF)}),
        ("[maze]", {"maze.file": ("maze.txt", b"#####\n    #\n# # #\n# #  \n#####\n")}),
        ('sudoku.grade = "beginner"', {}),
    ],
)
def test_whatever_was_downloaded_opens_as_that_design(page, preset, files):
    page.start(preset)
    changes = {setting: page.shelf.store(*file) for setting, file in files.items()}
    if "truchet.motifs.leaf" in files:
        page.start(preset.replace(" }", ', motifs.leaf = ["arc N E"] }'))
    before = page.ask("preview", changes)
    assert not before["faults"]
    for kind, download in [
        (kind, page.ask("download", changes, download=kind)) for kind in ("png", "svg", "pdf", "toml")
    ]:
        later = Page(kind)  # Another day, with nothing uploaded.
        answer = later.open(download.name, download.content)
        for setting, file in files.items() if kind != "toml" else ():
            assert answer["missing"] == {"setting": setting, "name": file[0]}
            later.open(download.name, download.content, {setting: later.shelf.store(*file)})
        after = later.ask("preview")
        assert (after["settings"], after["picture"]) == (before["settings"], before["picture"])


@pytest.mark.parametrize(
    ("kind", "ending"), [("png", "-png.zip"), ("pdf", ".pdf"), ("plates", "-plates.pdf"), ("plot.svg", "-plot-svg.zip")]
)
def test_panels_and_plates_open_as_their_design(page, kind, ending):
    changes = {"page.panels": "[2, 1]"}
    before = page.start("maze.columns = 8").ask("preview", changes)
    download = page.ask("download", changes, download=kind)
    assert download.name.endswith(ending)
    page.open(download.name, download.content)
    assert page.ask("preview")["settings"] == before["settings"]


def test_a_photograph_that_is_at_hand_is_not_asked_for(page):
    changes = {"truchet.image": page.shelf.store("puss.png", CAT)}
    download = page.start("truchet.columns = 8").ask("download", changes, download="png")
    assert "missing" not in page.open(download.name, download.content)
    later = Page("later")
    other = later.shelf.store("eye.png", (ROOT / "presets" / "assets" / "eye.png").read_bytes())
    assert "not the file" in later.open(download.name, download.content, {"truchet.image": other})["warnings"][0]
    (later.shelf.folder / "puss.png").write_bytes(CAT)
    assert "missing" not in later.open(download.name, download.content)


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as bundle:
        for name, text in members.items():
            bundle.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", b"Buy milk."),
        ("empty.png", b""),
        ("cut.png", CAT[:200]),
        ("cut.zip", zipped(a="b")[:40]),
        ("other.zip", zipped(a="b")),
        ("slip.toml", b"[maze]\ncolumns = 'many'"),
        ("walls.txt", b"ab\nba\n"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_in_the_pages_words(page, name, content):
    with pytest.raises(mazeart.InputError) as refusal:
        page.open(name, content)
    assert not re.search(r"--\w|uploads|upload:", refusal.value.problem)


def test_a_palette_can_be_uploaded_and_always_shows(page):
    assert page.open("mine.hex", b"ff0000\nff00ff\n")["holds"] == "palette"
    for preset in ("maze.columns = 3", 'truchet.columns = 3\nstyle.fill = "two-colour"'):
        picture = pixels(page.start(preset).ask("preview", {"style.palette": page.shelf.store("a.hex", b"ff0000")}))
        assert (picture == (255, 0, 0)).all(axis=2).sum() > 20


@pytest.mark.parametrize(
    "preset",
    [
        "maze.columns = 6",
        'truchet = { columns = 5, maze = "turn" }',
        'maze = { grid = "flow", columns = 10, image = "assets/cat.png" }',
    ],
)
def test_a_change_of_colour_does_not_build_the_design_again(page, preset, monkeypatch):
    builds, scene_of = [], pipeline.scene_of
    changes = {"style.ink": "#500", "style.background": "lavender", "solution.colour": "teal"}
    expected = Page("fresh").start(preset).ask("preview", changes)
    monkeypatch.setattr(pipeline, "scene_of", lambda *given: builds.append(1) or scene_of(*given))
    page.start(preset).ask("preview")
    assert page.ask("preview", changes) == expected
    assert len(builds) == 1


@pytest.mark.parametrize(
    "preset",
    [
        'maze = { columns = 6, shape = "circle" }',
        'truchet = { form = "rosette", columns = 16, rows = 4, maze = "turn" }',
    ],
)
def test_clicks_snap_to_corridors_and_hold_on_other_paper(page, preset):
    write("mine.toml", PAGE + preset)
    cells = mazeart.build("mine.toml").graph.positions
    clicks = [page.start(preset).ask("click", point=point) for point in ((1, 1), (60, 80))]
    assert all(np.hypot(*(cells - click["point"]).T).min() < 0.01 for click in clicks)
    ends = {"ends": ",".join(str(share) for click in clicks for share in click["shares"])}
    route = page.ask("preview", ends)["solution"]
    assert "solved" in route
    assert page.ask("preview", ends | {"page.size": "A3"})["solution"].endswith(route.partition(";")[2])
    assert page.ask("preview", ends | {"solution": "none"})["solution"] is None
    assert page.ask("preview", ends | {"solution": "none", "solution.solver": "bfs"})["solution"] == route


def test_a_click_on_a_pictures_wall_snaps_too(page):
    page.preset = page.shelf.store("maze.png", (ROOT / "tests/cases/pictures/arrows-closed.png").read_bytes())
    preview = page.ask("preview", view="pen", pixels=480)
    assert preview["lacks_ends"]
    walls = np.argwhere(pixels(preview)[100:380, 100:380].max(axis=2) < 60) + 100
    clicks = [page.ask("click", point=tuple(wall[::-1] / 480 * preview["page"][2])) for wall in walls[[0, -1]]]
    ends = ",".join(str(share) for click in clicks for share in click["shares"])
    assert "solved" in page.ask("preview", {"ends": ends})["solution"]


@pytest.mark.parametrize(
    ("preset", "tool"),
    [
        ("truchet.columns = 4", "turn"),
        ("maze.columns = 5", "open"),
        ('truchet = { form = "rosette", columns = 8 }', "turn"),
    ],
)
def test_a_click_edits_the_place_that_was_clicked(page, preset, tool):
    before = page.start(preset).ask("preview", pixels=148)
    after = page.ask("preview", page.ask("click", tool=tool, point=(70, 55))["changes"], pixels=148)
    changed = np.argwhere(np.abs(pixels(before).astype(int) - pixels(after)).max(axis=2) > 40)
    assert np.hypot(*(changed - (55, 70)).T).min() < 10
    assert after["settings"]["edit"][0]["counts"]


def test_the_solver_draws_no_line_for_a_stair(page):
    walk = page.start("maze = { columns = 4, floors = 2 }").ask("walk")
    lengths = [np.hypot(*np.subtract(step[-1], step[0])) for step in walk["steps"] if step]
    assert len(lengths) < walk["total"]
    assert max(lengths) < 1.01 * min(lengths)


@pytest.mark.parametrize("preset", ["maze.columns = 4", "truchet.columns = 3", 'sudoku.grade = "beginner"'])
def test_every_download_that_is_offered_can_be_made(page, preset):
    page.start(f"{preset}\nmotion = {{ seconds = 0.2, fps = 10 }}")
    names = [page.ask("download", download=kind).name for kind in page.ask("preview")["downloads"]]
    assert len(set(names)) == len(names) > 8
    assert page.ask("film")["picture"].startswith("data:image/webp")


def test_a_film_that_does_not_suit_has_a_cure(page):
    page.start('truchet.columns = 3\nmotion = { kind = "zoom", seconds = 0.2 }')
    cure = page.ask("cures", view="film", setting="motion.kind")[0]
    assert page.ask("film", cure["changes"])["picture"].startswith("data:image/webp")


@pytest.mark.parametrize("kind", ["html", "plot.dxf", "stl"])
def test_a_download_that_holds_no_design_names_those_that_do(page, kind):
    download = page.start("maze.columns = 4").ask("download", download=kind)
    with pytest.raises(mazeart.InputError, match="open the piece's PNG"):
        page.open(download.name, download.content)


def test_the_pen_view_is_the_plot_that_is_downloaded_or_says_what_stops_it(page):
    page.start("truchet.columns = 3")
    too_large = {"page.size": "A2", "plot.device": "axidraw-a4"}
    assert "reach" in page.ask("preview", too_large, view="pen")["obstacle"]["problem"]
    cure = page.ask("cures", too_large, download="plot.svg")[0]["changes"]
    assert cure["page.size"] == "A4"
    preview = page.ask("preview", too_large | cure, view="pen")
    svg = page.ask("download", too_large | cure, download="plot.svg").content.decode()
    strokes = sum(path.count("M") for path in re.findall(r' d="([^"]*)"', svg))
    assert (preview["obstacle"], preview["plot"]["strokes"]) == (None, strokes)


def test_a_knot_is_not_called_a_broken_maze(page):
    report = page.start('truchet = { tiles = "knot", columns = 4, maze = "single-line" }').ask("report")
    assert "valid" not in str(report)
    assert report["figures"]["strands"] == 1


@pytest.mark.parametrize(
    ("preset", "changes", "reason"),
    [
        ("cat", {"maze.mask": "../secret.png"}, "outside the folder"),
        ("cat", {"maze.mask": "../absent.png"}, "outside the folder"),
        ("cat", {"maze.mask": "link.png"}, "outside the folder"),
        ("tide", {"truchet.columns": "2000"}, "limit of 40,000"),
        ("carlson", {"truchet.levels": "8", "truchet.split": "1"}, "limit of 40,000"),
        ("many.toml", {"truchet.columns": "100", "style.fill": "regions"}, "limit of"),
        ("../secret.toml", {}, "no preset"),
        ("sly.toml", {}, "outside the folder"),
        ("upload:000000000000/..", {}, "open the file again"),
    ],
)
def test_it_keeps_to_its_folder_and_its_limits(page, preset, changes, reason, monkeypatch):
    Path("secret.png").write_bytes(CAT)
    write("secret.toml", "[maze]")
    monkeypatch.chdir(page.shelf.folder)
    Path("link.png").symlink_to("../secret.png")
    write("sly.toml", '[maze]\nmask = "../secret.png"')
    shutil.copy(ROOT / "tests" / "cases" / "many-crossing-motifs.toml", "many.toml")
    with pytest.raises(mazeart.InputError, match=reason):
        page.studio.download(Request(preset, changes, download="toml"))
