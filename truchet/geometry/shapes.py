"""The bundled shapes, each about 2 wide."""

from collections.abc import Callable

import numpy as np

from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments


def _star(points: int, inner: float = 1) -> Paths:
    """Point up. With no inner radius, a regular polygon."""
    count = points * (2 if inner < 1 else 1)
    return Paths.polyline(-1j * np.exp(2j * np.pi * np.arange(count) / count) * inner ** (np.arange(count) % 2), True)


def _heart() -> Paths:
    """Each half is a lobe, and a flatter arc that carries on from it down to the point."""
    notch = -0.56j
    shoulder = 0.845 + 0.1j
    tip = 0.92j
    right = Segments.of((notch, 1 - 0.34j, 2.66), (1 - 0.34j, shoulder, 0.6), (shoulder, tip, 0.36))
    return Paths.single(Segments.concat([right, right.mirrored().placed(-1)[::-1].flipped()]), closed=True)


SHAPES: dict[str, Callable[[], Paths]] = {
    "circle": lambda: Paths.circles(np.zeros(1, complex), 1),
    "heart": _heart,
    "star": lambda: _star(5, 0.52),
    "hexagon": lambda: _star(6),
    "diamond": lambda: _star(4),
}
