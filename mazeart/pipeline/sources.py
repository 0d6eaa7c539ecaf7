"""Opening anything that holds a maze, by its content: a preset, a picture or text."""

import io
import os
import re
from functools import partial
from pathlib import Path
from typing import BinaryIO

from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import StrPath, decode, extension_of, read_bytes
from mazeart.base.formats import extensions, is_svg, recognised
from mazeart.base.toml_text import MOST_BYTES, parse_toml
from mazeart.base.units import CSS_DPI, INCH
from mazeart.pipeline.piece import Piece
from mazeart.pipeline.recipe_changes import load
from mazeart.preset.embedded import recipe_in
from mazeart.preset.loading import Overrides, Preset, find

_PRESET = re.compile(r"^\s*(\[\s*)?(truchet|maze|sudoku)\s*(\]|\.\w+\s*=|=\s*[{])", re.MULTILINE | re.IGNORECASE)
_LARGEST_SOURCE = 1_000_000_000
"""Bytes."""
_TEXT_SIDE, _TEXT_MARGIN = 190, 10
"""Millimetres: the longer side of a text maze, which then fits the width of A4, and the paper round it."""
_TONES = ("dark", "light")


def open_source(
    source: StrPath | BinaryIO, overrides: Overrides | None, walls: str | None, threshold: int | None
) -> Piece:
    if isinstance(source, str | os.PathLike):
        path, name = find(source), os.fspath(source)
        data = read_bytes(path, _LARGEST_SOURCE)
    else:
        path, name = None, "standard input"
        data = source.read(_LARGEST_SOURCE)
    tone = walls.lower() if walls and walls.lower() in _TONES else None
    by_pixels = tone is not None or threshold is not None
    with blaming(name):
        if not data.strip():
            raise InputError("is empty; check that the file was saved or copied whole")
        is_drawn = recognised(data, "photo") or recognised(data, "page") or is_svg(data)
        if walls and not tone and is_drawn:
            raise InputError(f"must be {' or '.join(_TONES)} in a picture", "--walls")
        recipe = None if by_pixels else recipe_in(io.BytesIO(data))
        if recipe is None and (is_drawn or (path and extension_of(path) in extensions("photo"))):
            return _picture(data, path, name, overrides, tone, threshold)
        if by_pixels:
            log.warning("--walls dark or light and --threshold have no effect here: they need a picture")
        from mazeart.readers.text import is_packed

        text = "" if is_drawn or is_packed(data) else decode(data)
        if is_drawn or _PRESET.search(text[:MOST_BYTES]) or (path and path.suffix.lower() == ".toml"):
            if walls and not tone:
                log.warning("--walls has no effect here: it needs a picture or a text maze")
            if path:
                return Piece.of(load(name, overrides))
            return Piece.of(Preset.from_dict(recipe or parse_toml(text), origin=name).changed(overrides))
        return _text(text or data, path, name, overrides, None if tone else walls)


def _text(content: str | bytes, path: Path | None, name: str, overrides: Overrides | None, walls: str | None) -> Piece:
    from mazeart.readers.text import parse_maze
    from mazeart.subjects.imported.text import text_scene

    asked = Preset.from_dict({"maze": {"file_walls": walls} if walls else {}}, origin=name).changed(overrides).maze
    walls = asked.file_walls if asked else None
    maze = parse_maze(content, walls)
    rows, columns = maze.floor.shape
    cell = _TEXT_SIDE / max(rows, columns)
    width, height = (count * cell + 2 * _TEXT_MARGIN for count in (columns, rows))
    page = {"size": f"{width:.1f}x{height:.1f}mm", "margin": f"{_TEXT_MARGIN}mm"}
    stored = {"file": str(path.absolute())} if path and path.is_file() else {}
    settings = {"maze": stored | ({"file_walls": walls} if walls else {}), "page": page}
    preset = Preset.from_dict(settings, origin=name).changed(overrides)
    return Piece(preset, partial(text_scene, preset, maze), in_cells=True, has_recipe=bool(stored))


def _picture(
    data: bytes, path: Path | None, name: str, overrides: Overrides | None, walls: str | None, threshold: int | None
) -> Piece:
    from mazeart.readers.pictures.opening import Picture
    from mazeart.subjects.imported.picture import PicturedMaze, picture_scene

    picture = Picture(data, threshold)
    width, height = (side * INCH / CSS_DPI for side in picture.image.size)
    page = {"size": f"{width:.9f}x{height:.9f}mm", "margin": 0, "dpi": CSS_DPI}
    settings = {"maze": {}, "page": page, "style": {"background": "white"}}
    preset = Preset.from_dict(settings, origin=name).changed(overrides)
    scene = partial(picture_scene, preset, PicturedMaze(picture, walls), (path,) if path else ())
    return Piece(preset, scene, in_cells=True, has_recipe=False)
