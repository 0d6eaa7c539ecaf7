"""Choosing motifs that make a tiling's corridor a tree: Kruskal's method, over tiles in place of edges.

Each tile keeps its own motif if that closes no cycle. The others take the most joined motif that closes none.
Then, while any tile has parts on it that are still apart, it takes a motif that joins them.
"""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from mazeart.maze.tiled.rooms import Rooms
from truchet.arrays import Flags, Indices, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import Merger, components, spanning_forest
from truchet.ports import wirings
from truchet.tiling import Tiling

HAIRLINE = 0.1
"""Of its tile. A narrower neck is avoided, unless the tile is so large that the neck is wide enough."""
_WIDE_ENOUGH = 0.3
"""Of the smallest tile."""
_ABSENT, _SHUT = -1, -2
"""In place of a room: a port that is cut away, and one that may not be used."""


_Joins = tuple[tuple[int, int], ...]
"""The pairs of ports that a variant joins, beyond those joined already."""


def turned(tiling: Tiling, rooms: Rooms, seed: int, fixed: Indices | None = None) -> Tiling:
    """Ports that are not usable stay apart. `fixed` gives each tile a variant whose joins must be kept."""
    wired = wirings(tiling.tile_set)
    apart = np.array([wiring.groupings.index(wiring.apart) for wiring in wired], np.int8)[rooms.colouring]
    if rooms.of_port.shape[1] == 2 and len(tiling.tile_set.variants) == 2:
        return _as_links(tiling, rooms, apart, seed, fixed)
    growth = _Growth(tiling, rooms, seed, apart)
    if fixed is not None:
        growth.take(np.flatnonzero(fixed != apart), fixed)
    may_stay = growth.allowed[growth.kind, tiling.variant][growth.order]
    refused = growth.take(growth.order[may_stay], tiling.variant)
    must_change = np.append(refused, growth.order[~may_stay])
    # Tiles that must change anyway do all that they can first, and the user's own motifs are tried before the rest.
    growth.join(must_change, growth.allowed & growth.favoured, settle=True)
    for tiles, variants in (
        (must_change, growth.allowed),
        (growth.order, growth.allowed & growth.favoured),
        (growth.order, growth.allowed),
        (growth.order, np.ones_like(growth.allowed)),
    ):
        growth.join(growth.still_apart(tiles), variants)
    return replace(tiling, variant=np.array(growth.variant, np.int8))


def _as_links(tiling: Tiling, rooms: Rooms, apart: Indices, seed: int, fixed: Indices | None) -> Tiling:
    """With two ports, a tile is a link, and a spanning tree turns the fewest that can be."""
    costs = (tiling.variant == apart) + uniform(seed, "turn", tiling.x, tiling.y)
    if fixed is not None:
        costs[fixed != apart] = -1
    usable = rooms.usable[:, 0] & rooms.usable[:, 1]
    joins = np.zeros(len(tiling), bool)
    joins[usable] = spanning_forest(len(rooms.places), rows_of(rooms.of_port, usable), costs[usable])
    return replace(tiling, variant=np.where(joins, 1 - apart, apart).astype(np.int8))


def _roomy_variants(tiling: Tiling) -> Flags:
    """For each kind of tile, the variants with no hairline neck; and the user's own, if those all have one."""
    wired = wirings(tiling.tile_set)
    favoured = np.bincount(tiling.variant, minlength=len(wired[0].groupings)) > 0
    rows = []
    for kind in range(2 * int(tiling.level.max()) + 2):
        level, colouring = divmod(kind, 2)
        necks = wired[colouring % len(wired)].necks
        wide = (necks >= HAIRLINE) | (necks * 0.5**level >= _WIDE_ENOUGH * tiling.smallest)
        rows.append(wide if (wide & favoured).any() else wide | favoured)
    return np.array(rows)


class _Growth:
    """A forest of rooms, which grows as tiles take variants."""

    def __init__(self, tiling: Tiling, rooms: Rooms, seed: int, apart: Indices) -> None:
        self._wired = wirings(tiling.tile_set)
        self.kind = 2 * tiling.level.astype(np.int64) + rooms.colouring
        """Tiles are of a kind when they have the same size and colouring."""
        self._kinds = self.kind.tolist()
        cut_away = (rooms.of_port < 0) & rooms.usable.any(axis=1, keepdims=True)
        self._table = np.where(rooms.usable, rooms.of_port, np.where(cut_away, _ABSENT, _SHUT))
        self._nodes = self._table.tolist()
        self._parent = list(range(len(rooms.places)))
        self.variant: list[int] = apart.tolist()
        self._shares = np.bincount(tiling.variant, minlength=len(self._wired[0].groupings)).tolist()
        self.favoured = np.array(self._shares) > 0
        self.allowed = _roomy_variants(tiling)
        joins = np.array([[len(g) - len(set(g)) if g else 0 for g in w.groupings] for w in self._wired])
        # Large tiles are the ones that show. Those that join little go first, as they shut out the fewest others.
        chance = uniform(seed, "turn", tiling.level, tiling.x, tiling.y)
        self.order = np.lexsort((chance, joins[rooms.colouring, tiling.variant], tiling.level))
        self._draws = (chance * 1e6 % 1).tolist()
        self._choices = cache(self._find_choices)

    def _find_choices(self, colouring: int, current: int, pattern: tuple[int, ...]) -> dict[int, _Joins]:
        """The variants that keep the joins of the current one and close no cycle. Equal ports are joined already."""
        offered = self._supersets(colouring, current, pattern)
        return {variant: joins for variant, joins in offered.items() if _acyclic(joins, pattern)}

    def _supersets(self, colouring: int, current: int, pattern: tuple[int, ...]) -> dict[int, _Joins]:
        """The variants that keep the joins of the current one, and join no port that is shut."""
        groupings = self._wired[colouring].groupings
        now = groupings[current] or ()
        present = [port for port, part in enumerate(pattern) if part != _ABSENT]
        found = {}
        for variant, grouping in enumerate(groupings):
            if grouping is None or any(grouping[port] != grouping[now[port]] for port in present):
                continue
            # For each of its groups, one port from each of the current groups in it.
            blocks: dict[int, dict[int, int]] = {}
            for port in present:
                blocks.setdefault(grouping[port], {}).setdefault(now[port], port)
            groups = [list(block.values()) for block in blocks.values() if len(block) > 1]
            if all(pattern[port] != _SHUT for group in groups for port in group):
                found[variant] = tuple((group[0], port) for group in groups for port in group[1:])
        return found

    def _visit(self, tiles: Indices) -> Iterator[tuple[int, list[int], tuple[int, ...]]]:
        """Each tile, the part that each of its ports is in by now, and which of those are the same."""
        parent = self._parent
        for tile in tiles.tolist():
            roots = []
            for node in self._nodes[tile]:
                while node >= 0 and parent[node] != node:
                    parent[node] = node = parent[parent[node]]
                roots.append(node)
            pattern = tuple([root if root < 0 else roots.index(root) for root in roots])
            yield tile, roots, pattern

    def _apply(self, tile: int, roots: list[int], variant: int, joins: _Joins) -> None:
        self.variant[tile] = variant
        parent = self._parent
        for pair in joins:
            one, other = roots[pair[0]], roots[pair[1]]
            while parent[one] != one:
                one = parent[one]
            while parent[other] != other:
                other = parent[other]
            parent[other] = one

    def take(self, tiles: Indices, wanted: Indices) -> Indices:
        """Give the tiles the variants wanted. Gives those that could not have them."""
        refused = []
        variants = wanted.tolist()
        for tile, roots, pattern in self._visit(tiles):
            choices = self._choices(self._kinds[tile] % 2, self.variant[tile], pattern)
            if (variant := variants[tile]) in choices:
                self._apply(tile, roots, variant, choices[variant])
            else:
                refused.append(tile)
        return np.array(refused, np.int64)

    def join(self, tiles: Indices, permitted: Flags, *, settle: bool = False) -> None:
        """Give each tile the permitted variant that joins the most; to `settle`, even one that joins nothing."""

        @cache
        def best(kind: int, current: int, pattern: tuple[int, ...]) -> tuple[list[tuple[int, _Joins]], list[float]]:
            """With where each one's share of the chances ends: they go by how common the user has made them."""
            choices = self._choices(kind % 2, current, pattern)
            offered = [(variant, joins) for variant, joins in choices.items() if permitted[kind, variant]]
            most = max((len(joins) for _, joins in offered), default=0)
            found = [(variant, joins) for variant, joins in offered if len(joins) == most and (most or settle)]
            shares = np.cumsum([self._shares[variant] + 1 for variant, _ in found])
            return found, (shares / shares.max(initial=1)).tolist()

        for tile, roots, pattern in self._visit(tiles):
            found, shares = best(self._kinds[tile], self.variant[tile], pattern)
            if found:
                self._apply(tile, roots, *found[bisect(shares, self._draws[tile])])

    def still_apart(self, tiles: Indices) -> Indices:
        """Those of the tiles that have ports in different parts."""
        count = len(self._parent)
        table = self._table[tiles]
        part = components(count, np.column_stack([np.arange(count), self._parent]))[1][table]
        highest = np.where(table < 0, -1, part).max(axis=1)
        lowest = np.where(table < 0, count, part).min(axis=1)
        return np.asarray(tiles[highest > lowest])


def _acyclic(joins: tuple[tuple[int, int], ...], pattern: tuple[int, ...]) -> bool:
    merger = Merger()
    return all(merger.merge(pattern[one], pattern[other]) for one, other in joins)
