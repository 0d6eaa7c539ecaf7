"""Finding the recipe inside a PNG, an SVG or a PDF."""

import json
import logging
import re
import struct
from pathlib import Path
from typing import Any, BinaryIO

from mazeart.base.errors import InputError
from mazeart.base.files import reading
from mazeart.base.formats import HEAD, recognised

_PNG = b"\x89PNG\r\n\x1a\n"
_MOST_BYTES = 8_000_000  # A preset of the largest size, with every letter escaped.


def is_picture(path: Path) -> bool:
    """Whether it is of a kind that can hold a recipe."""
    with reading(path) as file:
        return recognised(file.read(HEAD), "page") is not None


def read_recipe(path: Path) -> dict[str, Any] | None:
    with reading(path) as file:
        return recipe_in(file)


def recipe_in(file: BinaryIO) -> dict[str, Any] | None:
    """The recipe, or None if the file is no picture of ours."""
    kind = recognised(file.read(HEAD), "page")
    file.seek(0)
    text = {"png": _in_png, "svg": _in_svg, "pdf": _in_pdf}[kind](file) if kind else None
    if text is None:
        return None
    try:
        recipe = json.loads(text)
    except (ValueError, RecursionError):
        recipe = None
    if not isinstance(recipe, dict):
        raise InputError("its recipe is damaged; use the original file or its preset")
    return recipe


def _in_png(file: BinaryIO) -> bytes | None:
    file.seek(len(_PNG))
    while len(header := file.read(8)) == 8:
        size, kind = struct.unpack(">I4s", header)
        if kind == b"tEXt" and size <= _MOST_BYTES:
            keyword, _, text = file.read(size).partition(b"\0")
            if keyword == b"mazeart":
                return text
            size = 0
        file.seek(size + 4, 1)
    return None


def _in_svg(file: BinaryIO) -> str | None:
    head = file.read(_MOST_BYTES).decode("utf-8", "replace")
    match = re.search(r"<(?:\w{1,20}:)?recipe\b[^<>]{0,200}>([^<]*)<", head)
    # Bounded references only: int() refuses thousands of digits.
    import html

    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), match[1]) if match else None


def _in_pdf(file: BinaryIO) -> str | None:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        metadata = PdfReader(file).metadata
        return str(metadata["/Mazeart"]) if metadata and "/Mazeart" in metadata else None
    except Exception:  # pypdf lets many kinds of error out of a damaged file.
        raise InputError("is a damaged PDF; use the original file or its preset") from None
