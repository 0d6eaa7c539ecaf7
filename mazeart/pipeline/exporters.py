"""Outputs that need more than a drawing, by their extensions.

An exporter is given the piece and an open file. It never sees a name, so every write goes through the piece's guard.
"""

import io
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from mazeart.base.errors import InputError, blaming
from mazeart.base.files import StrPath, format_of, is_folder
from mazeart.base.formats import extensions
from mazeart.maze.corridors import NOT_TEXT
from mazeart.pipeline import printing
from mazeart.pipeline.piece import Piece

if TYPE_CHECKING:
    from mazeart.pipeline.attempt import Attempt


class Exporter(NamedTuple):
    """How a piece is written, how one solver's attempt at it is, and how it is in motion. Any may have no meaning."""

    piece: Callable[[Piece, BinaryIO], None] | None = None
    attempt: Callable[[Piece, BinaryIO, "Attempt"], None] | None = None
    film: Callable[[Piece, BinaryIO], None] | None = None


def _text(piece: Piece, file: BinaryIO, attempt: "Attempt | None" = None, *, layout: str | None = None) -> None:
    piece.check_graph()
    if piece.scene.corridors is None:
        raise InputError(NOT_TEXT)
    if layout is None and piece.preset.maze:
        layout = piece.preset.maze.layout
    maze = attempt.maze if attempt else piece.maze()
    route = attempt.cells if attempt else None
    file.write(piece.corridors.as_text(maze, route, layout).encode())


def _film(kind: str, piece: Piece, file: BinaryIO, attempt: "Attempt | None" = None) -> None:
    from mazeart.pipeline import filming

    filming.write(kind, piece, file, attempt)


def _game(piece: Piece, file: BinaryIO, attempt: "Attempt | None" = None) -> None:
    from mazeart.pipeline.playing import write_game

    write_game(piece, file, attempt)


FILM_FORMATS = extensions("animation")
_json = partial(_text, layout="json")

EXPORTERS = {
    "html": Exporter(piece=_game, attempt=_game),
    **{kind: Exporter(film=partial(_film, kind), attempt=partial(_film, kind)) for kind in FILM_FORMATS},
    "txt": Exporter(piece=_text, attempt=_text),
    "json": Exporter(piece=_json, attempt=_json),
}

ARTWORK_FORMATS = (*extensions("page"), *(kind for kind, exporter in EXPORTERS.items() if exporter.piece))
SOLUTION_FORMATS = (*extensions("page"), *(kind for kind, exporter in EXPORTERS.items() if exporter.attempt))


def _export(piece: Piece, kind: str, file: BinaryIO, attempt: "Attempt | None") -> None:
    exporter = EXPORTERS[kind]
    if attempt and exporter.attempt:
        exporter.attempt(piece, file, attempt)
    else:
        write = exporter.piece or exporter.film
        assert write is not None
        write(piece, file)


def encode(piece: Piece, kind: str, attempt: "Attempt | None" = None) -> bytes:
    """For a kind in `EXPORTERS`. One that cannot show an attempt gives the piece."""
    file = io.BytesIO()
    _export(piece, kind, file, attempt)
    return file.getvalue()


def save(piece: Piece, path: StrPath, attempt: "Attempt | None" = None, *, separations: bool = False) -> list[Path]:
    """The piece, or an attempt at it, as pages or by its exporter. Gives the files written."""
    kinds = SOLUTION_FORMATS if attempt else ARTWORK_FORMATS
    kind = format_of(path, extensions("page") if separations else kinds)
    if kind not in EXPORTERS:
        drawing = piece.solved(attempt) if attempt else piece.drawing()
        return printing.save(piece, drawing, path, separations=separations)
    with blaming(path), piece.guard.writing(path) as file:
        _export(piece, kind, file, attempt)
    return [Path(path)]


def is_for_frames(path: StrPath) -> bool:
    """Whether a film of that name is to be a folder of pictures."""
    return os.fspath(path).endswith(("/", os.sep)) or is_folder(path)


def film_format(path: StrPath) -> str:
    try:
        return format_of(path, FILM_FORMATS)
    except InputError as error:
        error.problem += ", or end a folder's name with / for frames"
        raise


def animate(piece: Piece, path: StrPath, *, typed: bool = True) -> None:
    if is_for_frames(path):
        from mazeart.pipeline.filming import write_frames

        write_frames(piece, path)
        return
    kind = film_format(path)
    with blaming(path), piece.guard.writing(path, typed=typed) as file:
        _export(piece, kind, file, None)
