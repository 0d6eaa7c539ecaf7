"""Running one job. It takes and gives bytes, and never touches the gallery's folder."""

import base64
import io
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError, collecting_notes
from mazeart.base.formats import extensions
from mazeart.gallery.jobs import Job
from mazeart.gallery.layout import file_names
from mazeart.preset.loading import Preset

if TYPE_CHECKING:
    from mazeart.drawing.model import Drawing
    from mazeart.pipeline.piece import Piece

_VIEW_PIXELS, _THUMBNAIL_PIXELS = 1400, 480
_DARK = Colour(60, 61, 66)
_LIGHT, _FAINT = 160, 128
"""The level above which ink needs that backing, and the opacity below which a page is none."""


class Result(NamedTuple):
    status: str
    """done, rejected by a test, or failed."""
    report: dict[str, Any] | None = None
    files: tuple[tuple[str, str, bytes], ...] = ()
    """The role, name and content of each."""
    error: str = ""
    notes: tuple[str, ...] = ()


def run_job(job: Job) -> Result:
    try:
        with collecting_notes(logging.WARNING) as notes, tempfile.TemporaryDirectory() as folder:
            return _made(job, Path(folder))._replace(notes=tuple(notes))
    except InputError as error:
        return Result("failed", error=str(error))
    except Exception as error:  # Whatever goes wrong, the other jobs must go on.
        return Result("failed", error=f"{type(error).__name__}: {error}")


def _made(job: Job, folder: Path) -> Result:
    from mazeart.pipeline.ink_check import InkCheck
    from mazeart.pipeline.piece import Piece
    from mazeart.render import png

    png.threads = 1  # There is a worker for each core already.
    piece = Piece.of(_unpacked(job, folder))
    report = None if piece.preset.sudoku else piece.report().as_dict()
    if not all(test.passes(report or {}) for test in job.tests):
        return Result("rejected", report)
    if report and report["narrowest_mm"] == 0:
        raise InputError(InkCheck(piece.styler(), piece.preset.origin).shut, source=piece.preset.origin)
    if job.is_on_disk:
        return Result("done", report)
    contents = _contents(piece, job.formats)
    names = file_names(job.name).items()
    return Result("done", report, tuple((role, name, contents[role]) for role, name in names if role in contents))


def _contents(piece: "Piece", formats: Sequence[str]) -> dict[str, bytes]:
    """Of its files, by their roles."""
    from mazeart import render
    from mazeart.pipeline import exporters, printing, views

    drawing = piece.drawing()
    pixels = min(_VIEW_PIXELS, max(drawing.paper.pixels))
    exported = [kind for kind in formats if kind in exporters.EXPORTERS]
    drawn = [kind for kind in formats if kind not in exported]
    contents = {}
    for role, each in views.puzzle_and_answer(piece).items():
        view = drawing if each is piece else each.drawing()
        contents[role] = render.encode(view.within(pixels), "png")
        for kind in drawn:
            try:
                content = printing.encode(each, view, kind) if kind in extensions("page") else each.plot().encode(kind)
            except InputError:
                if each is piece:
                    raise
                continue  # Such as one pen too many. The piece that was asked for does not depend on it.
            contents[f"{role} {kind}"] = _download(content)
            if each is piece:
                contents[kind] = content
    for kind in exported:
        contents[kind] = exporters.encode(piece, kind)
        contents[f"view {kind}"] = _download(contents[kind])
    contents["thumbnail"] = _thumbnail(_backed(drawing).within(min(_THUMBNAIL_PIXELS, pixels)))
    return contents


def _thumbnail(drawing: "Drawing") -> bytes:
    from mazeart.render.frames import as_image

    file = io.BytesIO()
    as_image(drawing).save(file, "JPEG", quality=88, subsampling=0)
    return file.getvalue()


def _backed(drawing: "Drawing") -> "Drawing":
    """A thumbnail cannot be transparent, and on white it would lose light ink."""
    colours = [mark.colour for mark in drawing.marks() if hasattr(mark, "colour")]
    is_light = sum(sum(colour[:3]) - 3 * _LIGHT for colour in colours) > 0
    return replace(drawing, background=_DARK) if is_light and drawing.background.alpha < _FAINT else drawing


def _download(content: bytes) -> bytes:
    return b'deliver("%s");\n' % base64.b64encode(content)


def _unpacked(job: Job, folder: Path) -> Preset:
    """The job's preset, naming copies of the files that came with it."""
    assert job.preset is not None
    copies = {}
    for key, content in (job.attachments or {}).items():
        name: Any = reduce(getitem, key.split("."), job.recipe or {})
        copies[key] = folder / key / name
        copies[key].parent.mkdir()
        copies[key].write_bytes(content)
    return job.preset.changed(copies) if copies else job.preset
