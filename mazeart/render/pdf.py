"""PDF: cairo draws the pages, and pypdf adds the boxes and the recipe."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from pypdf import PdfWriter
from pypdf.generic import RectangleObject

from mazeart.base.progress import progress
from mazeart.base.stopping import scratch_folder
from mazeart.base.units import POINT
from mazeart.drawing.model import Drawing, Layer, Paper, Placement, Raster
from mazeart.render.binding import cairo_module
from mazeart.render.painter import paint, paint_raster, painted_paths, set_colour
from mazeart.render.sizes import check_size
from truchet.geometry.box import Box

_GREY_AS_RGB = re.compile(rb"(?<![\d.])([\d.]+) \1 \1 (rg|RG)\b")


def write_pdf(
    drawings: Iterable[Drawing],
    file: BinaryIO,
    *,
    bare: bool = False,
    finish: Callable[[PdfWriter], None] | None = None,
) -> None:
    """One page for each drawing, of which only one is held at a time.

    `bare` leaves out the metadata and the transparency groups, as print-on-demand services ask, and writes
    greys as greys. `finish` may rework the pages before they are written.
    """
    papers = []
    metadata = {"/Creator": "mazeart"}
    with scratch_folder() as folder:
        scratch = Path(folder, "pages.pdf")
        with _surface(scratch) as surface:
            for drawing in drawings:
                check_size(drawing.paper, "pdf")
                papers.append(drawing.paper)
                named = (("/Title", drawing.title), ("/Mazeart", drawing.recipe))
                metadata |= {key: text for key, text in named if text}
                _draw_page(surface, drawing)
        with scratch.open("rb") as pages:
            header = pages.read(8)
            document = PdfWriter(clone_from=pages)
            document.pdf_header = header.decode()
            document.metadata = None if bare else metadata
            for page, paper in zip(document.pages, papers, strict=True):
                page.bleedbox = _page_box(paper.bled, paper) if paper.bled else page.mediabox
                page.trimbox = _page_box(paper.trim, paper)
                if bare:
                    page.pop("/Group", None)
                    in_one_ink(page["/Contents"].get_object(), page["/Resources"])
            if finish:
                finish(document)
            document.write(file)


def in_one_ink(stream: Any, resources: Any) -> None:
    """cairo writes only RGB, of which a press would make black from four inks."""
    stream.set_data(_GREY_AS_RGB.sub(lambda found: found[1] + b" " + found[2][1:], stream.get_data()))
    for form in (each.get_object() for each in resources.get("/XObject", {}).values()):
        if form["/Subtype"] == "/Form":
            in_one_ink(form, form["/Resources"])


@contextmanager
def _surface(path: Path) -> Iterator[Any]:
    """cairo gets a name, since cairocffi writes to an open file through a callback that prints its errors."""
    cairo = cairo_module()
    ending = b""
    with suppress(OSError):  # Raised again below, in words: cairocffi gives only a number.
        surface = cairo.PDFSurface(str(path), 1, 1)
        try:
            # A fixed date, for the copy of cairo's own metadata that may stay behind.
            surface.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "2000-01-01T00:00:00Z")
            yield surface
        finally:
            surface.finish()
        with path.open("rb") as file:
            file.seek(-8, os.SEEK_END)
            ending = file.read()
    if b"%%EOF" not in ending:  # cairo does not notice when its last block fails to reach the disk.
        raise OSError(f"its pages could not be stored in {tempfile.gettempdir()}")


def _page_box(box: Box, paper: Paper) -> RectangleObject:
    media = paper.media
    edges = (box.left - media.left, media.bottom - box.bottom, box.right - media.left, media.bottom - box.top)
    left, bottom, right, top = (round(edge / POINT, 6) for edge in edges)
    return RectangleObject((left, bottom, right, top))


def _draw_page(surface: Any, drawing: Drawing) -> None:
    media = drawing.paper.media
    surface.set_size(media.width / POINT, media.height / POINT)
    context = cairo_module().Context(surface)
    context.set_tolerance(0.02)
    if drawing.background.alpha:
        set_colour(context, drawing.background)
        context.paint()
    placement = Placement(1 / POINT, -media.origin / POINT)
    with progress("Drawing", drawing.segment_count) as advance:
        for mark in placement.layer(Layer("all", tuple(drawing.marks()))).marks:
            if isinstance(mark, Raster):
                paint_raster(context, mark)
            else:
                paint(context, mark, painted_paths(mark), advance)
    context.show_page()
