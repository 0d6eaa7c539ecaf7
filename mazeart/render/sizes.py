"""The largest page that each format can hold."""

from mazeart.base.errors import InputError
from mazeart.base.units import INCH
from mazeart.drawing.model import Paper

MOST_MEGAPIXELS = 1500
MOST_PDF_INCHES = 200


def check_size(paper: Paper, kind: str) -> None:
    """Refuse what the format cannot hold. It costs nothing, so callers check before they build."""
    width, height = paper.pixels
    if kind == "png" and width * height > MOST_MEGAPIXELS * 1e6:
        problem = f"{width:,} × {height:,} pixels is over the limit of {MOST_MEGAPIXELS:,} megapixels"
        raise InputError(f"{problem}; lower page.dpi or page.size, or write SVG or PDF", "page.dpi")
    inches = paper.media.longer_side / INCH
    if kind == "pdf" and inches > MOST_PDF_INCHES + 1e-9:
        problem = f"{inches:.0f} inches is over the limit of {MOST_PDF_INCHES} inches for a PDF page"
        raise InputError(f"{problem}; use a smaller size, or write SVG or PNG", "page.size")
