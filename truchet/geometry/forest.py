"""Components and spanning forests of links, given as rows of two node numbers.

scipy takes long to import, so it is imported on use: a plain picture never needs it.
"""

from typing import Any

import numpy as np

from truchet.arrays import Flags, Indices, Reals


def sparse_links(count: int, links: Indices, weights: Reals | None = None) -> Any:
    """Each link once, in the form that `scipy.sparse.csgraph` reads."""
    from scipy.sparse import csr_array

    values = np.ones(len(links)) if weights is None else weights
    ends = links.astype(np.int32, copy=False)
    return csr_array((values, (ends[:, 0], ends[:, 1])), shape=(count, count))


def components(count: int, links: Indices) -> tuple[int, Indices]:
    """How many connected pieces there are, and each node's, numbered in order of first node."""
    from scipy.sparse.csgraph import connected_components

    if not count:
        return 0, np.zeros(0, np.int32)
    pieces, labels = connected_components(sparse_links(count, links), directed=False)
    return int(pieces), labels


def spanning_forest(count: int, links: Indices, costs: Reals) -> Flags:
    """The cheapest links that join all that can be joined. Earlier links win ties."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    order = np.argsort(costs, kind="stable")
    ends = np.sort(links, axis=1)[order]
    # A sparse matrix would add parallel links together, so only the cheapest of each goes in.
    _, distinct = np.unique(ends[:, 0].astype(np.int64) * count + ends[:, 1], return_index=True)
    tree = minimum_spanning_tree(sparse_links(count, ends[distinct], distinct + 1.0), overwrite=True)
    chosen = np.zeros(len(links), bool)
    chosen[order[tree.data.astype(np.int64) - 1]] = True
    chosen &= links[:, 0] != links[:, 1]
    return chosen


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
