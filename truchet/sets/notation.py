"""A motif's curves as people write them.

A curve is `line A B` or `arc A B`, with an optional sweep in degrees, clockwise from A. A point is
a corner, a side's midpoint (`E`), or a side and a share of it from the left or the top (`E:1/3`).
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from truchet.arrays import Reals
from truchet.geometry.segments import Segments, wrapped
from truchet.polygons import Polygon
from truchet.tiling import TilingError

_MOST_CURVES = 32
_HAIR = 1e-7


def parsed(label: str, texts: Sequence[str], polygon: Polygon) -> Segments:
    if not 0 < len(texts) <= _MOST_CURVES:
        raise TilingError(f"motifs.{label}", f"give it 1 to {_MOST_CURVES} curves; blank tiles come from `empty`")
    curves = Segments.of(*(_curve(f"motifs.{label}", text, polygon) for text in texts))
    if len(shape_of(curves)) < len(curves):
        raise TilingError(f"motifs.{label}", "has the same curve twice; remove one")
    return curves


def shape_of(curves: Segments) -> set[frozenset[complex]]:
    """Equal for equal drawings, whatever the order and direction of their curves."""
    marks = np.round(np.column_stack([curves.start, curves.at(0.5), curves.end]), 6)
    return {frozenset(row) for row in marks.tolist()}


def square_sweep(start: complex, end: complex, polygon: Polygon) -> float:
    """Of the arc that leaves its side squarely. At a corner, that is the more upright of the two sides."""
    spans = polygon.spans[np.abs(polygon.depths(np.array([start]))[0]) < _HAIR]
    inward = 1j * spans[np.abs(spans.imag).round(9).argmax()]
    return 2 * float(wrapped(np.angle(np.array([(end - start) / inward])))[0])


def _point(setting: str, word: str, polygon: Polygon) -> complex:
    side, _, share = word.upper().partition(":")
    if side in polygon.corner_names and not share:
        return complex(polygon.corners[polygon.corner_names[side]])
    try:
        # Fraction would work out a power such as 1e999999999 in full.
        along = Fraction(share or "1/2") if "E" not in share else Fraction(-1)
    except (ValueError, ZeroDivisionError):
        along = Fraction(-1)
    if side not in polygon.side_names or not 0 <= along <= 1:
        sides = ", ".join(polygon.side_names)
        corner = next(iter(polygon.corner_names))
        examples = f"{sides}, {corner} or {polygon.side_names[0]}:1/3"
        raise TilingError(setting, f"{word!r} is no point of the edge; write {examples}")
    first, last = polygon.as_written(polygon.side_names.index(side))
    step = 1 / polygon.divisions
    # So that 0.333 means a third.
    return first + (last - first) * (round(along.limit_denominator(100) / step) * step)


def _curve(setting: str, text: str, polygon: Polygon) -> tuple[complex, complex, float]:
    kind, *words = text.lower().split() or [""]
    if (kind, len(words)) not in (("line", 2), ("arc", 2), ("arc", 3)):
        one, two, three = polygon.side_names[:3]
        examples = f'"line {one} {three}", "arc {one} {two}" or "arc {one} {two} 60"'
        raise TilingError(setting, f"cannot read {text!r}; write {examples}")
    start, end = (_point(setting, word, polygon) for word in words[:2])
    sweep = 0.0
    if len(words) == 3:
        try:
            sweep = float(np.radians(float(words[2])))
        except ValueError:
            sweep = np.nan
    elif kind == "arc":
        sweep = square_sweep(start, end, polygon)
    if not abs(sweep) <= np.pi + 1e-9 or abs(end - start) < 1e-9:
        raise TilingError(setting, f"{text!r} needs two different points and a sweep from -180 to 180")
    curve = Segments.of((start, end, sweep))
    if least_depths(curve, polygon).min() < -_HAIR or polygon.on_rim(curve.at(0.5))[0]:
        raise TilingError(setting, f"{text!r} must run inside the tile; change its points or its sweep")
    return start, end, sweep


def least_depths(curves: Segments, polygon: Polygon) -> Reals:
    """For each side and each curve, how near the one comes to the other."""
    ways = polygon.spans / polygon.side
    seen = (curves.placed(1, -corner).placed(1 / way) for corner, way in zip(polygon.corners, ways, strict=True))
    return np.concatenate([each.y_ranges()[0] for each in seen])
