"""Fuzzes one parser with atheris: `python fuzz/parsers.py preset -max_total_time=60`.

A parser may give a result or raise InputError. Anything else is a fault; keep its input in
tests/test_hostile_input.py.
"""

import io
import logging
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mazeart", "tomllib"]):
    from mazeart import InputError, Preset, read
    from mazeart.base.files import decode
    from mazeart.base.toml_text import parse_overrides, parse_toml
    from mazeart.base.units import millimetres, paper_size
    from mazeart.preset.embedded import recipe_in
    from mazeart.preset.loading import bundled, load
    from mazeart.readers.text import parse_maze
    from mazeart.sudoku.formats import parse_puzzles


def preset(data: bytes) -> None:
    Preset.from_dict(parse_toml(decode(data))).toml()


def setting(data: bytes) -> None:
    text = decode(data)
    with suppress(InputError):
        millimetres(text, 300, 10)
    with suppress(InputError):
        paper_size(text, 300)
    Preset.from_dict({"truchet": {}}).changed(parse_overrides([text])).recipe_text()


def recipe(data: bytes) -> None:
    Preset.from_dict(recipe_in(io.BytesIO(data)) or {}).recipe_text()


def maze(data: bytes) -> None:
    parse_maze(data)
    read(io.BytesIO(data)).solve().as_dict()


def sudoku(data: bytes) -> None:
    assert all(len(puzzle) == 81 and set(puzzle) <= set("0123456789") for puzzle in parse_puzzles(decode(data)))


_RECIPE = load("cat").recipe_text().encode()
TARGETS = {
    preset: [path.read_bytes() for path in bundled().values()],
    setting: [
        b"12.5mm",
        b"18x24in",
        b"style.palette=[red, #00f]",
        b"truchet.bias={gradient=noise, to=0.5}",
        b"solution.end=1,2",
    ],
    recipe: [
        b"<svg><recipe>%s</recipe>" % _RECIPE,
        b"\x89PNG\r\n\x1a\n%stEXtmazeart\0%s" % ((len(_RECIPE) + 8).to_bytes(4), _RECIPE),
    ],
    maze: [
        b"+--+--+\n|S    |\n+--+  +\n|G    |\n+--+--+\n",
        b"# ###\n#   #\n### #\n",
        b"type octile\nheight 1\nwidth 2\nmap\n..\n",
        b"[[1, 0, 1], [1, 0, 1], [1, 0, 1]]",
        b"1,2,1,1\n1,0,0,1\n1,1,3,1\n",
        b" ___\n| | |\n|___|\n",
        "╷ ┌─┐\n│ ╵ │\n└─╴ ╵\n".encode(),
        b"cell,E,W,N,S\n1 1 1 0 0 0\n1 2 0 1 0 0\n",
        b'{"bits": "NESW", "start": [0, 0], "goals": [[1, 0]], "walls": [[13, 7, null]]}',
    ],
    sudoku: [
        b"12." * 27,
        b"#A\n" + b"1..|.2.|..3\n" * 9,
        b"1,,,2,,,3,,\n" * 9,
        b'{"a": [%s]}' % b",".join([b"0"] * 81),
    ],
}

if __name__ == "__main__":
    target = next(each for each in TARGETS if each.__name__ == sys.argv[1])
    logging.disable()

    def attempt(data: bytes) -> None:
        with suppress(InputError):
            target(data)

    with tempfile.TemporaryDirectory() as corpus:
        for number, example in enumerate(TARGETS[target]):
            Path(corpus, str(number)).write_bytes(example)
        atheris.Setup([sys.argv[0], corpus, "-timeout=5", *sys.argv[2:]], attempt)
        atheris.Fuzz()
