"""A figure as cells: its separate pieces, and the heart of each."""

from typing import NamedTuple

import numpy as np

from mazeart.maze.graph import Graph
from truchet.arrays import Flags, Indices, Reals
from truchet.geometry.forest import components, from_nearest

_SMALLEST_PIECE = 3
"""In cells. A route is not led out of its way for less."""


class Pieces(NamedTuple):
    inside: Flags
    piece: Indices
    """Of each cell. One outside the figure is a piece by itself."""
    edge: Flags
    """The cells inside that have a neighbour outside."""
    fringe: Flags
    """And those neighbours."""
    hearts: Indices
    """The deepest cell of each piece that is worth a visit."""

    @classmethod
    def of(cls, graph: Graph, inside: Flags) -> "Pieces":
        count = len(graph)
        links = graph.ends
        ends_inside = inside[links].sum(axis=1)
        within = links[ends_inside == 2]
        _, piece = components(count, within)
        on_outline = np.zeros(count, bool)
        on_outline[links[ends_inside == 1]] = True
        edge = on_outline & inside

        depth: Reals = np.zeros(count)
        if edge.any():
            depth, _, _ = from_nearest(count, within, np.flatnonzero(edge))
            depth = np.nan_to_num(depth, posinf=0)
        cells = np.flatnonzero(inside & (np.bincount(piece)[piece] >= _SMALLEST_PIECE))
        deepest_first = cells[np.argsort(-depth[cells], kind="stable")]
        _, first_of_each = np.unique(piece[deepest_first], return_index=True)
        return cls(inside, piece, edge, on_outline & ~inside, deepest_first[first_of_each])
