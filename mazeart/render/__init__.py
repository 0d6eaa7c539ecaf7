"""A drawing as PNG, PDF, SVG or GIF. Each writer is imported only when it is needed."""

import io
from typing import BinaryIO

from mazeart.drawing.model import Drawing, Paper
from mazeart.errors import InputError
from mazeart.files import StrPath, format_of, writing
from mazeart.units import INCH

FORMATS = ("png", "svg", "pdf")
MOST_MEGAPIXELS = 1500
MOST_PDF_INCHES = 200


def check_size(paper: Paper, kind: str) -> None:
    """Refuse what the format cannot hold. It costs nothing, so callers check before they build."""
    width, height = paper.pixels
    if kind == "png" and width * height > MOST_MEGAPIXELS * 1e6:
        problem = f"{width:,} × {height:,} pixels is over the limit of {MOST_MEGAPIXELS:,} megapixels"
        raise InputError(f"{problem}; lower page.dpi or page.size, or write SVG or PDF", "page.dpi")
    inches = max(paper.media.width, paper.media.height) / INCH
    if kind == "pdf" and inches > MOST_PDF_INCHES + 1e-9:
        problem = f"{inches:.0f} inches is over the limit of {MOST_PDF_INCHES} inches for a PDF page"
        raise InputError(f"{problem}; use a smaller size, or write SVG or PNG", "page.size")


def write(drawing: Drawing, kind: str, file: BinaryIO) -> None:
    check_size(drawing.paper, kind)
    if kind == "png":
        from mazeart.render.png import write_png

        write_png(drawing, file)
    elif kind in ("svg", "plotter-svg"):
        from mazeart.render.svg import write_svg

        write_svg(drawing, file, for_plotter=kind != "svg")
    else:
        from mazeart.render.pdf import write_pdf

        write_pdf([drawing], file)


def save(drawing: Drawing, path: StrPath) -> None:
    kind = format_of(path, FORMATS)
    with writing(path) as file:
        write(drawing, kind, file)


def encode(drawing: Drawing, kind: str) -> bytes:
    file = io.BytesIO()
    write(drawing, kind, file)
    return file.getvalue()
