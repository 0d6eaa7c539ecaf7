import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from helpers import ROOT, piece, tool, write

import mazeart
from mazeart.preset.loading import BUNDLED, showcase

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "gallery" / "README.md"]


def blocks(page):
    """The language, file name and text of each block of code."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_examples_run_and_links_lead_somewhere(page, cli):
    text = page.read_text("utf-8")
    assert all((page.parent / target).exists() for target in re.findall(r"\]\(([^)#]+)", text))
    for language, name, body in blocks(page):
        if "/" in name:
            continue  # An addition to the source, which has a test of its own.
        if name:
            write(name, body)
        elif language == "toml":
            piece(**tomllib.loads(body)).save("example.svg")
        elif language == "python":
            exec(body, {})
        elif language == "console":
            for line in body.splitlines():
                outcome = cli(*shlex.split(line.removeprefix("$ mazeart "), comments=True))
                assert outcome.status == line.endswith("# exits 1"), (line, outcome.err)


def test_the_reference_and_the_gallery_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from make_reference import generated_pages

    assert all(path.read_text("utf-8") == text for path, text in generated_pages().items()), "run make docs"
    pictures = {path.stem: path for path in (ROOT / "gallery").glob("*.png")}
    assert {name: mazeart.load(path).recipe() for name, path in pictures.items()} == {
        name: mazeart.load(name).recipe() for name in showcase()
    }
    assert {path.stem for path in (BUNDLED / "thumbnails").iterdir()} == set(showcase())
    assert sum(path.stat().st_size for path in pictures.values()) < 6_000_000


def test_every_public_name_can_be_imported():
    assert all(getattr(mazeart, name) for name in mazeart.__all__)


def test_each_addition_takes_just_what_the_architecture_page_shows():
    for folder in ("mazeart", "truchet", "presets"):
        shutil.copytree(ROOT / folder, folder)
    for _, name, body in blocks(ROOT / "docs" / "architecture.md"):
        if name:
            with Path(name).open("a", encoding="utf-8") as file:
                file.write(f"\n\n{body}")

    def command(*arguments):
        return json.loads(tool(sys.executable, "-m", "mazeart", *arguments))

    knots = write("knots.toml", 'truchet = { tiles = "plaid", columns = 6, maze = "doors" }')
    bricks = write("bricks.toml", 'maze.grid = "brick"\npage.size = "A6"\nplot.device = "postcard"')
    assert command("verify", knots, "--json", "-o", "knots.png")["valid"]
    assert command("verify", bricks, "--json")["perfect"]
    forwards, backwards = command("solve", bricks, "--solver", "bfs,backwards", "--json", "-o", "bricks.png")
    assert backwards["path"] == forwards["path"]
    assert command("plot", bricks, "--json", "-o", "bricks.svg")["strokes"]
    assert "backwards" in command("schema")["$defs"]["Solution"]["properties"]["solver"]["enum"]


def test_the_wheel_works_in_any_folder():
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    subprocess.run([sys.executable, "-m", "zipfile", "-e", next(Path().glob("*-none-any.whl")), "site"], check=True)
    code = "import sys; sys.path.insert(0, 'site'); import mazeart.cli as c; "
    code += "assert not c.__file__.startswith(sys.argv[1]); "
    subprocess.run(
        [
            sys.executable,
            "-c",
            code + "sys.exit(c.run('render cat -o a.svg'.split()) + c.run('plot one-line'.split()))",
            ROOT / "mazeart",
        ],
        check=True,
    )
    assert all(
        Path("site", name).exists()
        for name in (
            "truchet/py.typed",
            "mazeart/py.typed",
            "mazeart/playground/page/index.html",
            "mazeart/presets/books",
            "mazeart/presets/showcase.txt",
            "mazeart/presets/thumbnails",
        )
    )
