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
CORNER_TO_CORNER = ("top-left", "bottom-right")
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


class Usual(str):
    """A place that nobody asked for. The nearest roomy gate will do for it, however far off."""

    has_room: Callable[["Gates", Graph], Flags] | None = None
    """Which gates have room outside them for what is to stand there."""
    is_seen: Callable[[Points], Flags] | None = None
    """Which places will be in sight, where some of the art is not."""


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


class Site(NamedTuple):
    """A maze that has no ends yet."""

    graph: Graph
    gates: Gates
    box: Box
    locate: Callable[[complex], int]
    """Gives the cell at a point."""
    cramped_gates: Callable[[], Gates] | None = None
    """Gives more gates, for a place that has none of the others near it."""


def choose_ends(site: Site, requests: tuple[EndRequest, EndRequest], section: str) -> tuple[End, End]:
    """A request is a named place, "farthest", or a point, which is opened if it is on the border."""

    def depends_on_the_other(name: str) -> bool:
        """The door of a clearing is the one farthest from the other end."""
        return asked[name] == "farthest" or (asked[name] == "centre" and bool(site.gates.onto_clearing.any()))

    asked = dict(zip(("start", "end"), requests, strict=True))
    chosen = dict[str, End]()
    other = None
    for name in sorted(asked, key=depends_on_the_other):
        with blaming(setting=f"{section}.{name}"):
            chosen[name] = other = _chosen(site, asked[name], other)
    return chosen["start"], chosen["end"]


def _chosen(site: Site, request: EndRequest, other: End | None) -> End:
    gates = _free(site.gates, other)
    gates = gates.only(gates.onto_clearing == (request == "centre"))
    if isinstance(request, complex):
        return _at_point(site, gates, request)
    gates = gates.only(_in_sight(gates.points, request))
    if request == "farthest" or (request == "centre" and len(gates.cells)):
        return _farthest(site.graph, gates, other)
    if isinstance(request, Usual) and request.has_room and len(gates.cells):
        roomy = request.has_room(gates, site.graph)
        if roomy.any():
            gates = gates.only(roomy)
    target = _named_places(site.box)[request]
    if not len(gates.cells):
        cells = np.flatnonzero(_in_sight(site.graph.positions, request))
        return End(int(cells[_nearest(site.graph.positions[cells], target)]))
    end = gates.end(_nearest(gates.points, target))
    is_astray = _nearest_name(site.box, end.opening or 0) != request
    if is_astray and site.cramped_gates and not isinstance(request, Usual):
        gates = Gates.joined([gates, _free(site.cramped_gates(), other)])
        return gates.end(_nearest(gates.points, target))
    return end


def _in_sight(points: Points, request: str) -> Flags:
    """All of them, if none is."""
    if isinstance(request, Usual) and request.is_seen and (seen := request.is_seen(points)).any():
        return seen
    return np.ones(len(points), bool)


def _free(gates: Gates, other: End | None) -> Gates:
    return gates.only(gates.points != other.opening) if other else gates


def _nearest(points: Points, target: complex) -> int:
    return int(np.round(np.abs(points - target), 9).argmin())


def _named_places(box: Box) -> dict[str, complex]:
    return {name: box.origin + complex(at.real * box.width, at.imag * box.height) for name, at in _PLACES.items()}


def _nearest_name(box: Box, point: complex) -> str:
    """Of a place on the border."""
    places = _named_places(box)
    del places["centre"]
    return min(places, key=lambda name: abs(places[name] - point))


def _at_point(site: Site, gates: Gates, point: complex) -> End:
    cell = site.locate(point)
    own = gates.only(gates.cells == cell)
    return own.end(_nearest(own.points, point)) if len(own.cells) else End(cell)


def _farthest(graph: Graph, gates: Gates, other: End | None) -> End:
    """On foot: the farthest gate or, with none, the farthest cell."""
    cells = gates.cells if len(gates.cells) else np.arange(len(graph))
    distances = graph.distances(other.cell if other else int(cells[0]))
    best = int(np.nan_to_num(distances, posinf=-1)[cells].argmax())
    return gates.end(best) if len(gates.cells) else End(best)


def longest_way(graph: Graph) -> tuple[End, End]:
    """Two cells far apart in the largest piece."""
    count, piece = graph.pieces
    largest = np.bincount(piece[graph.ends[:, 0]], graph.costs, count).argmax()
    if count > 1:  # In a pattern it is a small part of the whole, and far quicker to search alone.
        graph = graph.only(piece[graph.ends[:, 0]] == largest)
    one = int(graph.spread(int((piece == largest).argmax())).order[-1])
    other = int(graph.spread(one).order[-1])
    first, second = sorted((one, other), key=lambda cell: graph.positions[cell].real + graph.positions[cell].imag)
    return End(first), End(second)
