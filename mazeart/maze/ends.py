"""Choosing where a maze is entered and left."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import blaming
from mazeart.maze.graph import Graph
from mazeart.maze.model import End
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.box import Box

EndRequest = str | complex
# Corners lean towards the top and the bottom, so that a maze is read downwards.
_PLACES = {
    "top-left": 0.001 - 0.01j,
    "top": 0.5,
    "top-right": 0.999 - 0.01j,
    "right": 1 + 0.5j,
    "bottom-right": 0.999 + 1.01j,
    "bottom": 0.5 + 1j,
    "bottom-left": 0.001 + 1.01j,
    "left": 0.5j,
    "centre": 0.5 + 0.5j,
}


class Gates(NamedTuple):
    """The places where the outer wall could be opened."""

    cells: Indices
    points: Points
    outward: Points
    widths: Reals
    central: Flags | None = None
    """Which of them open onto a clearing, if any may."""

    @classmethod
    def joined(cls, parts: Sequence["Gates"]) -> "Gates":
        return cls(*map(np.concatenate, zip(*((*part[:4], part.onto_clearing) for part in parts), strict=True)))

    @property
    def onto_clearing(self) -> Flags:
        return np.zeros(len(self.cells), bool) if self.central is None else self.central

    def only(self, which: Flags) -> "Gates":
        return Gates(
            self.cells[which], self.points[which], self.outward[which], self.widths[which], self.onto_clearing[which]
        )

    def end(self, gate: int) -> End:
        return End(
            int(self.cells[gate]), complex(self.points[gate]), complex(self.outward[gate]), float(self.widths[gate])
        )


NO_GATES = Gates(np.zeros(0, np.int64), np.zeros(0, complex), np.zeros(0, complex), np.zeros(0))


def choose_ends(
    graph: Graph,
    gates: Gates,
    box: Box,
    start: EndRequest,
    end: EndRequest,
    locate: Callable[[complex], int],
    section: str,
) -> tuple[End, End]:
    """A request is a named place, "farthest", or a point, which is opened if it is on the border."""

    def pick(request: EndRequest, other: End | None) -> End:
        apart = gates.points != (other.opening if other else None)
        free = np.flatnonzero(apart & (gates.onto_clearing == (request == "centre")))
        cells, at_gate = gates.cells[free] if len(free) else np.arange(len(graph)), len(free) > 0
        if isinstance(request, complex):
            cell = locate(request)
            own = free[gates.cells[free] == cell]
            return gates.end(own[np.abs(gates.points[own] - request).argmin()]) if len(own) else End(cell)
        if request == "farthest" or (request == "centre" and at_gate):
            best = np.nan_to_num(graph.distances(other.cell if other else int(cells[0])), posinf=-1)[cells].argmax()
        else:
            share = complex(_PLACES[request])
            target = box.origin + complex(share.real * box.width, share.imag * box.height)
            best = np.round(np.abs((gates.points[free] if at_gate else graph.positions) - target), 9).argmin()
        return gates.end(free[best]) if at_gate else End(int(best))

    def last(request: EndRequest) -> bool:
        """Whether it depends on the other end. The door of a clearing is the one farthest from that."""
        return request == "farthest" or (request == "centre" and bool(gates.onto_clearing.any()))

    requests, chosen = {"start": start, "end": end}, dict[str, End]()
    for name in sorted(requests, key=lambda name: last(requests[name])):
        with blaming(setting=f"{section}.{name}"):
            chosen[name] = pick(requests[name], next(iter(chosen.values()), None))
    return chosen["start"], chosen["end"]


def longest_way(graph: Graph) -> tuple[End, End]:
    """Two cells far apart in the largest piece."""
    count, piece = graph.pieces
    largest = np.bincount(piece[graph.ends[:, 0]], graph.costs, count).argmax()
    one = int(graph.spread(int((piece == largest).argmax())).order[-1])
    other = int(graph.spread(one).order[-1])
    first, second = sorted((one, other), key=lambda cell: graph.positions[cell].real + graph.positions[cell].imag)
    return End(first), End(second)
