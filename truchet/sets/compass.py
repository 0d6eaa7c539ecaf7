"""Named points of a square tile centred on the origin, and shapes made from them."""

from itertools import pairwise

import numpy as np

from truchet.geometry.segments import Segments

N, E, S, W = -0.5j, 0.5 + 0j, 0.5j, -0.5 + 0j
NW, NE, SE, SW = N + W, N + E, S + E, S + W
QUARTER = np.pi / 2


def line(*points: complex) -> Segments:
    return Segments.of(*pairwise(points))


def spots(*points: complex) -> Segments:
    return Segments.of(*((point, point) for point in points))


def spokes(*points: complex) -> Segments:
    """A line from the centre to each point."""
    return Segments.of(*((0j, point) for point in points))


def joined(*parts: Segments) -> Segments:
    return Segments.concat(parts)


def repeated(shape: Segments, times: int) -> Segments:
    """The shape and its copies at equal turns round the centre."""
    return Segments.concat(shape.placed(complex(np.exp(2j * np.pi * k / times).round(15))) for k in range(times))
