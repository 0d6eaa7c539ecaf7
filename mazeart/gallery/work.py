"""Running one job. It takes and gives bytes, and never touches the gallery's folder."""

import io
import logging
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from mazeart.errors import InputError, collecting_notes
from mazeart.gallery.jobs import Job

_VIEW_PIXELS, _THUMBNAIL_PIXELS = 1400, 480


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
    from mazeart import render
    from mazeart.artwork import build
    from mazeart.render import png
    from mazeart.render.gif import as_image

    assert job.preset is not None
    png.threads, preset, copies = 1, job.preset, {}
    for key, content in (job.attachments or {}).items():
        section, setting = key.split(".")
        copies[key] = folder / key / (job.recipe or {})[section][setting]
        copies[key].parent.mkdir()
        copies[key].write_bytes(content)
    artwork = build(preset := preset.changed(copies) if copies else preset)
    report = None if preset.sudoku else artwork.verify().as_dict()
    if not all(test.passes(report or {}) for test in job.tests):
        return Result("rejected", report)
    drawing = artwork._drawing()
    files = [
        (
            kind,
            f"{job.name}.{kind}",
            render.encode(drawing, kind) if kind in render.FORMATS else artwork.plot()._encode(kind),
        )
        for kind in job.formats
    ]
    pixels = min(_VIEW_PIXELS, max(drawing.paper.pixels))
    for role, view in artwork._puzzle_and_answer().items():
        files.append((role, f"{role}s/{job.name}.png", render.encode(view.within(pixels), "png")))
    thumbnail = io.BytesIO()
    as_image(drawing.within(min(_THUMBNAIL_PIXELS, pixels))).save(thumbnail, "JPEG", quality=88, subsampling=0)
    return Result("done", report, (*files, ("thumbnail", f"thumbnails/{job.name}.jpg", thumbnail.getvalue())))
