"""Values that vary across a tiling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from truchet.arrays import Indices, Points, Reals
from truchet.chance import uniform
from truchet.geometry.box import Box


class Sites(NamedTuple):
    """Tiles of one size, at which a field is read."""

    centres: Points
    side: float
    box: Box
    """The whole tiling."""
    seed: int


Field = float | Callable[[Sites], Reals]


def read(field: Field, sites: Sites) -> Reals | float:
    return field(sites) if callable(field) else field


@dataclass(frozen=True)
class Gradient:
    """A value that passes from `start` to `end`.

    Linear runs along `angle`, in degrees clockwise from left-to-right. Radial runs from `centre`,
    given as shares of the width and height, to the farthest corner. Noise has hills about `scale`
    of the width apart.
    """

    kind: Literal["linear", "radial", "noise"]
    start: float
    end: float
    angle: float = 90
    centre: tuple[float, float] = (0.5, 0.5)
    scale: float = 0.35
    wraps: bool = False
    """Whether noise repeats across and down."""

    def __call__(self, sites: Sites) -> Reals:
        box = sites.box
        if self.kind == "linear":
            turn = np.exp(-1j * np.radians(self.angle))
            extent = (box.corners * turn).real
            share = ((sites.centres * turn).real - extent.min()) / np.ptp(extent)
        elif self.kind == "radial":
            centre = box.origin + complex(self.centre[0] * box.width, self.centre[1] * box.height)
            share = np.abs(sites.centres - centre) / np.abs(box.corners - centre).max()
        elif self.wraps:
            across, down = (max(2, round(side / (self.scale * box.width))) for side in (box.width, box.height))
            points = sites.centres.real * across / box.width + 1j * sites.centres.imag * down / box.height
            share = _noise(points, sites.seed, (across, down))
        else:
            share = _noise(sites.centres / (self.scale * box.width), sites.seed)
        return np.asarray(self.start + (self.end - self.start) * share)


def _eased(share: Reals) -> Reals:
    return share * share * (3 - 2 * share)


def _noise(points: Points, seed: int, period: tuple[int, int] | None = None) -> Reals:
    """Smooth value noise, stretched so that it reaches both 0 and 1."""
    x, y = np.floor(points.real).astype(np.int64), np.floor(points.imag).astype(np.int64)
    across, down = _eased(points.real - x), _eased(points.imag - y)

    def hill(column: Indices, row: Indices) -> Reals:
        return uniform(seed, "noise", *((column % period[0], row % period[1]) if period else (column, row)))

    top, bottom = (hill(x, row) * (1 - across) + hill(x + 1, row) * across for row in (y, y + 1))
    return _eased(np.clip(1.5 * (top * (1 - down) + bottom * down) - 0.25, 0, 1))
