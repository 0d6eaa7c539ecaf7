"""Components and spanning forests of links, given as rows of two node numbers.

scipy takes as long to import as a poster takes to make, so few links are walked here, with the same results.
"""

import sys
from typing import Any

import numpy as np

from truchet.arrays import Flags, Indices, Reals, rows_of

_FEW = 4096
"""Nodes and links: a few milliseconds of plain Python."""
_VERY_FEW = 300
"""About what one call to scipy costs, once that is loaded."""
_BACKWARDS = 1 << 30
"""A bit above any node's number, which sorts a link after those that lack it."""


def _is_quicker_here(size: int) -> bool:
    return size < (_VERY_FEW if "scipy.sparse.csgraph" in sys.modules else _FEW)


def sparse_links(count: int, links: Indices, weights: Reals | None = None) -> Any:
    """Each link once, in the form that `scipy.sparse.csgraph` reads."""
    from scipy.sparse import csr_array

    values = np.ones(len(links)) if weights is None else weights
    ends = links.astype(np.int32, copy=False)
    return csr_array((values, (ends[:, 0], ends[:, 1])), shape=(count, count))


def components(count: int, links: Indices) -> tuple[int, Indices]:
    """How many connected pieces there are, and each node's, numbered in order of first node."""
    if _is_quicker_here(count + len(links)):
        merger = Merger()
        first = dict[int, int]()
        for one, other in links.tolist():
            merger.merge(one, other)
        labels = np.array([first.setdefault(merger.find(node), len(first)) for node in range(count)], np.int32)
        return len(first), labels
    from scipy.sparse.csgraph import connected_components

    pieces, labels = connected_components(sparse_links(count, links), directed=False)
    return int(pieces), labels


def spanning_forest(count: int, links: Indices, costs: Reals) -> Flags:
    """The cheapest links that join all that can be joined. Earlier links win ties."""
    order = np.argsort(costs, kind="stable")
    chosen = np.zeros(len(links), bool)
    if _is_quicker_here(count + len(links)):
        merge = Merger().merge
        chosen[order] = [merge(one, other) for one, other in links[order].tolist()]
        return chosen
    from scipy.sparse.csgraph import minimum_spanning_tree

    # A sparse matrix would add parallel links together, so only the cheapest of each goes in.
    distinct = first_links(count, rows_of(links, order))
    ends = rows_of(links, order[distinct])
    ends = np.column_stack([np.minimum(*ends.T), np.maximum(*ends.T)])
    tree = minimum_spanning_tree(sparse_links(count, ends, distinct + 1.0), overwrite=True)
    chosen[order[tree.data.astype(np.int64) - 1]] = True
    chosen &= links[:, 0] != links[:, 1]
    return chosen


def breadth_first(count: int, links: Indices, start: int) -> tuple[Indices, Indices]:
    """The nodes that can be reached, nearest first, and the node before each; negative for none."""
    if not _is_quicker_here(count + len(links)):
        from scipy.sparse.csgraph import breadth_first_order

        found, behind = breadth_first_order(_both_ways(count, links), start)
        return found, behind
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for one, other in sorted(links.tolist()) + sorted(links[:, ::-1].tolist()):
        neighbours[one].append(other)
    order = [start]
    before = [-1] * count
    for node in order:
        for other in neighbours[node]:
            if before[other] < 0 and other != start:
                before[other] = node
                order.append(other)
    return np.array(order, np.int32), np.array(before, np.int32)


def _both_ways(count: int, links: Indices) -> Any:
    """Each node's neighbours, in the order in which scipy would take them, but without its two sets of weights."""
    from scipy.sparse import csr_array

    # Taken from the last link to the first, those that run backwards often need no sorting.
    sources = np.concatenate([links[:, 0], links[::-1, 1]], dtype=np.int32)
    targets = np.concatenate([links[:, 1], links[::-1, 0]], dtype=np.int32)
    targets[len(links) :] |= _BACKWARDS
    both = csr_array((np.ones(links.size, bool), (sources, targets)), shape=(count, _BACKWARDS + count))
    del sources, targets
    both.indices &= _BACKWARDS - 1
    return csr_array((np.broadcast_to(1.0, both.nnz), both.indices, both.indptr), shape=(count, count))


def way_back(before: Indices, node: int) -> list[int]:
    """From a node to the root of a search, which gave the node `before` each; negative for none."""
    earlier = before.data
    way = [node]
    while earlier[way[-1]] >= 0:
        way.append(earlier[way[-1]])
    return way


def cheapest_way(count: int, links: Indices, costs: Reals, start: int, goal: int) -> list[int] | None:
    """Its nodes, both ends included."""
    from scipy.sparse.csgraph import dijkstra

    _, before = dijkstra(sparse_links(count, links, costs), directed=False, indices=start, return_predecessors=True)
    way = way_back(before, goal)
    return way[::-1] if way[-1] == start else None


def from_nearest(
    count: int, links: Indices, sources: Indices, costs: Reals | None = None
) -> tuple[Reals, Indices, Indices]:
    """For each node: how far the nearest source is, the next node towards it, and that source; negative for none."""
    from scipy.sparse.csgraph import dijkstra

    matrix = sparse_links(count, links, costs)
    distance, before, source = dijkstra(matrix, False, sources, return_predecessors=True, min_only=True)
    return distance, before, source


def pair_keys(count: int, pairs: Indices) -> Indices:
    """One number for each two nodes, whichever comes first."""
    one, other = pairs.T
    return np.asarray(np.minimum(one, other).astype(np.int64) * count + np.maximum(one, other))


def first_links(count: int, links: Indices) -> Indices:
    """The first link between each two nodes that have any, in the order of their keys."""
    return np.unique(pair_keys(count, links), return_index=True)[1]


def link_numbers(count: int, links: Indices, pairs: Indices) -> Indices:
    """Which link joins each pair of nodes, either way round. There must be one."""
    known = pair_keys(count, links)
    order = np.argsort(known, kind="stable")
    return np.asarray(order[np.searchsorted(known[order], pair_keys(count, pairs))])


class Merger:
    """Union-find, for the few cases where one merge decides the next."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def find(self, item: int) -> int:
        root = item
        while root in self._parent:
            root = self._parent[root]
        while item != root:
            self._parent[item], item = root, self._parent[item]
        return root

    def merge(self, one: int, other: int) -> bool:
        """Join two sets, and say whether they were apart."""
        one, other = self.find(one), self.find(other)
        if one != other:
            self._parent[other] = one
        return one != other
