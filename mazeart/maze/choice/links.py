"""All that the steps see of a maze."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.maze.graph import Graph
from truchet.arrays import Flags, Indices, Points, Reals, numbers_among, rows_of
from truchet.geometry.forest import first_links, pair_keys, spanning_forest
from truchet.records import Record


class Links(Record):
    """Cells, and the links that may join them. Arrays but `places` have an entry for each link."""

    places: Points
    pairs: Indices
    is_open: Flags
    pinned: Flags
    """Those that must stay as they are."""
    reluctance: Reals
    """How much it would spoil the look to open or shut each: 0 for nothing, and 1 for a little."""
    stairs: int = 0
    """How many of the last links are stairs, which are always open."""
    are_tiles: bool = False

    def tree(self, is_open: Flags) -> Graph:
        return Graph(self.places, rows_of(self.pairs, is_open), stairs=self.stairs)

    def clear_of(self, cells: Flags) -> Flags:
        """The links that touch none of them."""
        return np.asarray(~(cells[self.pairs[:, 0]] | cells[self.pairs[:, 1]]))

    def cheapest_tree(self, costs: Reals) -> Flags:
        """Which links are open in it. Pinned ones stay as they are, whatever their costs."""
        free = np.flatnonzero(~self.pinned | self.is_open)
        chosen = np.zeros(len(costs), bool)
        costs = np.where(self.pinned, -np.inf, costs)
        chosen[free] = spanning_forest(len(self.places), rows_of(self.pairs, free), costs[free])
        return chosen

    @cached_property
    def _by_key(self) -> tuple[Indices, Indices]:
        keys = pair_keys(len(self.places), self.pairs)
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    def between(self, one: Indices, other: Indices) -> Indices:
        """The link that joins each pair of neighbours."""
        keys, order = self._by_key
        return order[np.searchsorted(keys, pair_keys(len(self.places), np.column_stack([one, other])))]

    def simplified(self) -> tuple["Links", Indices, Indices]:
        """With only the cells in the maze, and one link that can be open between any two.

        Also gives the number here of each link that is kept, and the new number of each cell.
        """
        can_open = np.flatnonzero((~self.pinned | self.is_open) & (self.pairs[:, 0] != self.pairs[:, 1]))
        best_first = can_open[np.lexsort((self.reluctance[can_open], ~self.is_open[can_open]))]
        kept = np.sort(best_first[first_links(len(self.places), self.pairs[best_first])])
        in_maze = np.zeros(len(self.places), bool)
        in_maze[self.pairs[self.is_open]] = True
        kept = kept[in_maze[self.pairs[kept]].all(axis=1)]
        number = numbers_among(in_maze)
        simple = replace(
            self,
            places=self.places[in_maze],
            pairs=number[self.pairs[kept]],
            is_open=self.is_open[kept],
            pinned=self.pinned[kept],
            reluctance=self.reluctance[kept],
        )
        return simple, kept, number
