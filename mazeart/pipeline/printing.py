"""A drawing as the sheets that are printed: itself or its panels, in colour or as a plate for each ink."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mazeart import render
from mazeart.base.errors import blaming, log
from mazeart.base.files import StrPath, format_of
from mazeart.base.formats import extensions
from mazeart.drawing.cropping import cropped
from mazeart.drawing.model import Drawing
from mazeart.pipeline.piece import Piece

if TYPE_CHECKING:
    from mazeart.drawing.plates import Plates

PAGED = "pdf"
"""The format that holds all the sheets in one file."""


def save(piece: Piece, drawing: Drawing, path: StrPath, *, separations: bool = False) -> list[Path]:
    """Gives the files written."""
    panels = len(piece.sheet.panels)
    if panels == 1 and not separations:
        piece.write(drawing, path)
        return [Path(path)]
    with blaming(piece.preset.origin):
        kind = format_of(path, extensions("page"))
        piece.warn_if_unresolved(kind)
        warn_of_gaps(piece)
        if separations:
            return _save_plates(piece, drawing, path, kind)
        if kind == PAGED:
            return _save_pages(piece, _sheets(piece, drawing), path)
        return piece.guard.write_series(path, (render.encode(each, kind) for each in _sheets(piece, drawing)), panels)


def encode(piece: Piece, drawing: Drawing, kind: str) -> bytes:
    """As one file. Unless that can have a page for each panel, it shows the whole."""
    if kind != PAGED:
        return piece.encode(drawing, kind)
    from mazeart.render.pdf import write_pdf

    piece.warn_if_unresolved(kind)
    file = io.BytesIO()
    write_pdf(_sheets(piece, drawing), file)
    return file.getvalue()


def _sheets(piece: Piece, drawing: Drawing) -> Iterable[Drawing]:
    panels = piece.sheet.panels
    if len(panels) == 1:
        return [drawing]
    return (cropped(drawing, panel) for panel in panels)


def _save_pages(piece: Piece, pages: Iterable[Drawing], path: StrPath) -> list[Path]:
    from mazeart.render.pdf import write_pdf

    with piece.guard.writing(path) as file:
        write_pdf(pages, file)
    return [Path(path)]


def _save_plates(piece: Piece, drawing: Drawing, path: StrPath, kind: str) -> list[Path]:
    """Every panel has the same inks, in the same order."""
    from mazeart.pipeline.separating import plates_of

    whole = plates_of(piece, drawing)
    panels = len(piece.sheet.panels)
    sets = [
        replace(whole, art=sheet, note=f"panel {number} of {panels}" if panels > 1 else "")
        for number, sheet in enumerate(_sheets(piece, whole.art), 1)
    ]
    mixing = "opaque" if whole.inks.opaque else "translucent"
    log.info("The plates are for %s inks, lightest first: %s.", mixing, ", ".join(whole.names))
    if kind != PAGED:
        contents = (content for plates in sets for content in _encoded(plates, kind))
        return piece.guard.write_series(path, contents, panels * len(whole))
    from mazeart.render.plate_pages import write_plates

    with piece.guard.writing(path) as file:
        write_plates(sets, file)
    return [Path(path)]


def _encoded(plates: "Plates", kind: str) -> Iterator[bytes]:
    if kind == "png":
        from mazeart.render.plates import encode_plates

        yield from encode_plates(plates)
    else:
        yield from (render.encode(plates.plate(ink), kind) for ink in range(len(plates)))


def warn_of_gaps(piece: Piece) -> None:
    """Corridors are meant to go on behind a gap, but an end there is lost. Automatic ones keep off it if they can."""
    if not (piece.sheet.has_gaps and piece.is_maze) or piece.scene.one_stroke:
        return
    maze = piece.own_attempt.maze if piece.own_attempt else piece.maze()
    for name, end in (("start", maze.entrance), ("end", maze.exits[0])):
        if not piece.sheet.shows(piece.scene.placement.points(np.array([maze.point_of(end)]))).all():
            problem = f"the maze's {name} lies behind a gap; give it another place with `{name}`"
            log.warning("%s: page.panels: %s", piece.preset.origin, problem)
