import re
import shlex
import subprocess
import sys
import tomllib
import typing
from pathlib import Path

import pytest
from helpers import ROOT, piece, write

import mazeart
from mazeart.maze.generators import GENERATORS
from mazeart.maze.grids import GRIDS
from mazeart.maze.row_generators import ROW_GENERATORS
from mazeart.preset import schema
from mazeart.preset.loading import bundled
from mazeart.solvers import SOLVERS
from truchet.sets import TILE_SETS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "gallery" / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_examples_run_and_links_lead_somewhere(page, cli):
    text = page.read_text("utf-8")
    assert all((page.parent / target).exists() for target in re.findall(r"\]\(([^)#]+)", text))
    for language, name, body in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if name:
            write(name, body)
        elif language == "toml":
            piece(**tomllib.loads(body)).save("example.svg")
        elif language == "python":
            exec(body, {})
        elif language == "console":
            for line in body.splitlines():
                command, _, redirect = line.removeprefix("$ mazeart ").partition(" > ")
                outcome = cli(*shlex.split(command, comments=True))
                assert outcome.status == line.endswith("# exits 1"), (line, outcome.err)
                write(redirect or "output.txt", outcome.out)


def test_the_reference_and_the_gallery_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from make_reference import generated_pages

    assert all(path.read_text("utf-8") == text for path, text in generated_pages().items()), "run make docs"
    pictures = {path.stem: path for path in (ROOT / "gallery").glob("*.png")}
    assert {name: mazeart.load(path).recipe() for name, path in pictures.items()} == {
        name: mazeart.load(name).recipe() for name in bundled()
    }
    assert sum(path.stat().st_size for path in pictures.values()) < 6_000_000


def test_the_schema_names_all_that_there_is():
    def names(section, setting):
        return set(typing.get_args(typing.get_type_hints(section)[setting]))

    assert names(schema.Truchet, "tiles") == {*TILE_SETS, "custom"}
    assert names(schema.Maze, "grid") == set(GRIDS)
    assert names(schema.Maze, "algorithm") == {*GENERATORS, *ROW_GENERATORS}
    assert names(schema.Solution, "solver") == set(SOLVERS)
    assert all(getattr(mazeart, name) for name in mazeart.__all__)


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
        for name in ("truchet/py.typed", "mazeart/py.typed", "mazeart/playground/app.js", "mazeart/presets/books")
    )
