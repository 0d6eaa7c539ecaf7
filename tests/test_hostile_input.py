"""Small inputs of the kinds that break parsers. Each must be refused in one line."""

from pathlib import Path

import pytest

PNG = b"\x89PNG\r\n\x1a\n"
CASES = {
    "render": [
        b"",
        b"\xff\xfe\x00",
        b"a = " + b"[" * 5000,
        b"a" + b".a" * 5000 + b" = 1",
        b"seed = " + b"9" * 5000 + b"\n[maze]",
        b"seed = 0x" + b"f" * 5000 + b"\n[maze]",
        b"caption.title = [0x" + b"f" * 5000 + b"]\n[maze]",
        b"files = 3\n[maze]",
        b'[maze]\nmask = "' + b"x" * 5000 + b'"',
        b'[maze]\n[page]\nsize = "0x0mm"',
        b"[maze]\n[page]\nmargin = inf",
        b"[maze]\ncolumns = 3\nColumns = 4",
        b'[truchet]\ntiles = "custom"\nmotifs.a = ["arc N:1e999999999 E"]',
        b'[truchet]\ntiles = "custom"\nmotifs.a = ["arc N:1/0 E nan"]',
        b"[truchet]\nweights = [0, 0]",
        b"%PDF-1.4\nnothing",
        b"<svg><recipe>[1]</recipe>",
        b"<svg><recipe>" + b"[" * 100_000 + b"</recipe>",
        b'<svg><recipe>{"maze": {}, "caption": {"title": "\\ud800"}}</recipe>',
        PNG + b"\xff\xff\xff\xfftEXtmazeart\0{",
    ],
    "solve": [
        b"\0\1\2",
        b"+-+",
        b"| |\n| |",
        b"##\n##",
        b"+-+\n|#|\n+-+",
        b"type octile",
        b"type octile\nheight 1\nheight 1\nmap\n.",
        PNG,
    ],
    "sudoku solve": [b"", "²".encode() * 81, b"1.23E+80", b",,,,,,,,\n", b"123456789\n" * 11],
}


@pytest.mark.parametrize(
    ("command", "content"), [(c, each) for c, cases in CASES.items() for each in cases], ids=lambda v: repr(v[:24])
)
def test_it_is_refused(refusal, command, content):
    Path("input").write_bytes(content)
    message = refusal(*command.split(), "input")
    assert message.startswith("mazeart: input: ")
    assert len(message) < 400
