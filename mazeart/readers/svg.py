"""An SVG as pixels. Nothing outside the file is read."""

import io
import re
from xml.etree import ElementTree

from PIL import Image

from mazeart.base.errors import InputError
from mazeart.base.units import CSS_DPI, INCH

MOST_BYTES, MOST_ELEMENTS = 10_000_000, 50_000
_PIXELS = 2400
"""Along the longer side: a third of a millimetre each on an A1 poster, which tracing then smooths."""
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_TO_THE_INCH = {"pt": 72, "pc": 6, "mm": INCH, "cm": INCH / 10, "in": 1}
_UNITS = {"": 1, "px": 1} | {unit: CSS_DPI / n for unit, n in _TO_THE_INCH.items()}
_WITHIN = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])", re.IGNORECASE)


def rasterised(data: bytes, side: int = _PIXELS, *, without_text: bool = False) -> Image.Image:
    """Text has no font to be drawn with, so it is refused unless it may be left out."""
    import resvg_py

    if len(data) > MOST_BYTES:
        raise InputError(f"is over the limit of {MOST_BYTES / 1e6:g} MB for an SVG; simplify it, or save it as PNG")
    try:
        root = ElementTree.fromstring(data.lstrip())
        _check(root, without_text)
        text = ElementTree.tostring(root, "unicode")
        png = resvg_py.svg_to_bytes(svg_string=text, width=side, height=side, dpi=CSS_DPI, skip_system_fonts=True)
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError, RecursionError, LookupError) as error:
        raise InputError(f"is an SVG that cannot be drawn ({str(error)[:80]}); save it again, or as PNG") from None
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def longer_side(data: bytes) -> float:
    """In its own pixels, of an SVG that could be drawn."""
    root = ElementTree.fromstring(data.lstrip())
    box = [float(each) for each in re.findall(_NUMBER, root.get("viewBox", ""))][2:4]
    found = (re.fullmatch(rf"({_NUMBER})\s*([a-z]*)", root.get(side, "").strip()) for side in ("width", "height"))
    sides = [float(each[1]) * _UNITS[each[2]] for each in found if each and each[2] in _UNITS]
    if len(sides) == 1 and len(box) == 2 and min(box) > 0:
        sides = [sides[0] * max(box) / box[0 if root.get("width") else 1]]
    if not (longer := max(sides or box, default=0)) > 0:
        raise InputError("is an SVG with no size; give it a viewBox, or save it as PNG")
    return longer


def _check(root: ElementTree.Element, without_text: bool) -> None:
    for count, element in enumerate(root.iter(), 1):
        tag = element.tag.rpartition("}")[2]
        if count > MOST_ELEMENTS:
            raise InputError(f"has more than the limit of {MOST_ELEMENTS:,} elements; simplify it, or save it as PNG")
        if tag == "text" and not without_text and "".join(element.itertext()).strip():
            raise InputError("has text, whose font is not in the file; convert the text to paths, or save it as PNG")
        links = (value for name, value in element.attrib.items() if name.rpartition("}")[2] == "href")
        if tag != "a" and not all(map(_WITHIN.match, links)):
            raise InputError("refers to another file or an address, which is not followed; embed it, or save it as PNG")
