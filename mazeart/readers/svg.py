"""An SVG as pixels. Nothing outside the file is read."""

import io
import re
from xml.etree import ElementTree

from PIL import Image

from mazeart.base.errors import InputError

MOST_BYTES, MOST_ELEMENTS = 10_000_000, 50_000
_PIXELS = 2400
"""Along the longer side: a third of a millimetre each on an A1 poster, which tracing then smooths."""
_WITHIN = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])", re.IGNORECASE)


def rasterised(data: bytes) -> Image.Image:
    import resvg_py

    if len(data) > MOST_BYTES:
        raise InputError(f"is over the limit of {MOST_BYTES / 1e6:g} MB for an SVG; simplify it, or save it as PNG")
    try:
        root = ElementTree.fromstring(data.lstrip())
        _check(root)
        text = ElementTree.tostring(root, "unicode")
        png = resvg_py.svg_to_bytes(svg_string=text, width=_PIXELS, height=_PIXELS, dpi=96, skip_system_fonts=True)
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError, RecursionError, LookupError) as error:
        raise InputError(f"is an SVG that cannot be drawn ({str(error)[:80]}); save it again, or as PNG") from None
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def _check(root: ElementTree.Element) -> None:
    for count, element in enumerate(root.iter(), 1):
        tag = element.tag.rpartition("}")[2]
        if count > MOST_ELEMENTS:
            raise InputError(f"has more than the limit of {MOST_ELEMENTS:,} elements; simplify it, or save it as PNG")
        if tag == "text" and "".join(element.itertext()).strip():
            raise InputError("has text, whose font is not in the file; convert the text to paths, or save it as PNG")
        links = (value for name, value in element.attrib.items() if name.rpartition("}")[2] == "href")
        if tag != "a" and not all(map(_WITHIN.match, links)):
            raise InputError("refers to another file or an address, which is not followed; embed it, or save it as PNG")
