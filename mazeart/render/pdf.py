"""PDF: cairo draws the pages, and pypdf adds the boxes and the recipe."""

import tempfile
from collections.abc import Iterable
from typing import Any, BinaryIO

from pypdf import PdfWriter
from pypdf.generic import RectangleObject

from mazeart.drawing.model import Drawing, Layer, Paper, Placement, Raster
from mazeart.progress import progress
from mazeart.render import check_size
from mazeart.render.binding import cairo_module
from mazeart.render.painter import paint, paint_raster, painted_paths, set_colour
from mazeart.units import POINT


def write_pdf(drawings: Iterable[Drawing], file: BinaryIO, *, bare: bool = False) -> None:
    """One page for each drawing, of which only one is held at a time.

    `bare` leaves out the metadata and the transparency groups, as print-on-demand services ask.
    """
    cairo, papers, metadata = cairo_module(), [], {"/Creator": "mazeart"}
    with tempfile.TemporaryFile() as scratch:
        surface = cairo.PDFSurface(scratch, 1, 1)
        for drawing in drawings:
            check_size(drawing.paper, "pdf")
            papers.append(drawing.paper)
            metadata |= {key: text for key, text in (("/Title", drawing.title), ("/Mazeart", drawing.recipe)) if text}
            _draw_page(surface, drawing)
        # A fixed date, for the copy of cairo's own metadata that may stay behind.
        surface.set_metadata(cairo.PDF_METADATA_CREATE_DATE, "2000-01-01T00:00:00Z")
        surface.finish()
        scratch.seek(0)
        header = scratch.read(8)
        document = PdfWriter(clone_from=scratch)
        document.pdf_header = header.decode()
        document.metadata = None if bare else metadata
        for page, paper in zip(document.pages, papers, strict=True):
            page.bleedbox, page.trimbox = page.mediabox, _trim_box(paper)
            if bare:
                page.pop("/Group", None)
        document.write(file)


def _trim_box(paper: Paper) -> RectangleObject:
    trim, media = paper.trim, paper.media
    edges = (trim.left - media.left, media.bottom - trim.bottom, trim.right - media.left, media.bottom - trim.top)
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
