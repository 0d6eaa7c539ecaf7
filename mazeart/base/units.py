"""Lengths and paper sizes. Inside mazeart every length on a page is in millimetres."""

import re

from mazeart.base.errors import InputError, brief, suggestion

INCH = 25.4
POINT = INCH / 72
CSS_DPI = 96
"""What SVG, vpype and a picture with no size of its own take a pixel to be."""
Length = float | str

PAPERS = {
    "a0": (841, 1189),
    "a1": (594, 841),
    "a2": (420, 594),
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "a6": (105, 148),
    "letter": (8.5 * INCH, 11 * INCH),
    "legal": (8.5 * INCH, 14 * INCH),
    "tabloid": (11 * INCH, 17 * INCH),
}
_UNITS = {"": 1.0, "mm": 1.0, "cm": 10.0, "m": 1000.0, "in": INCH, "inch": INCH, "inches": INCH, '"': INCH, "pt": POINT}
_NUMBER = r"([-+]?(?:[0-9]{1,12}(?:\.[0-9]*)?|\.[0-9]+))\s*"
_LENGTH = re.compile(rf'{_NUMBER}([a-z%"]*)')
_SIZE = re.compile(rf'{_NUMBER}([a-wyz"]*|px)\s*[x×*]\s*{_NUMBER}([a-z"]*)')
_SHORTEST_SIDE, _LONGEST = 0.01, 1e7


def millimetres(length: Length, dpi: float, whole: float | None = None) -> float:
    """A length with its unit. A percentage is a share of `whole`, where there is one."""
    number, unit = length, ""
    if isinstance(length, str):
        if not (match := _LENGTH.fullmatch(length.strip().lower())):
            raise InputError(f"{brief(length)} is not a length; {_comma_hint(length) or 'write one such as 20mm'}")
        number, unit = float(match[1]), match[2]
    units = _UNITS | {"px": INCH / dpi}
    if whole is not None:
        units["%"] = whole / 100
    if unit not in units:
        known = "mm, cm, in, pt" if whole is None else "mm, cm, in, pt, %"
        raise InputError(f"{brief(length)} has an unknown unit; use {known} or px")
    if isinstance(number, str) or not 0 <= number <= _LONGEST:
        raise InputError(f"{brief(length)} is out of range; use a length from 0 to {_LONGEST:,.0f}")
    return number * units[unit]


def paper_size(size: str, dpi: float) -> tuple[float, float]:
    text = size.strip().lower()
    if text in PAPERS:
        return PAPERS[text]
    if not (match := _SIZE.fullmatch(text)):
        hint = _comma_hint(size) or suggestion(text, PAPERS)
        raise InputError(f"{brief(size)} is not a paper size or a size such as 500x700mm; {hint}")
    width = millimetres(match[1] + (match[2] or match[4]), dpi)
    height = millimetres(match[3] + (match[4] or match[2]), dpi)
    if min(width, height) < _SHORTEST_SIDE:
        raise InputError(f"{brief(size)} has no area; make both sides larger")
    return width, height


def _comma_hint(text: str) -> str:
    return "write decimals with a point, not a comma" if re.search(r"\d,\d", text) else ""
