"""Choosing motifs that make a tiling's corridor a tree: Kruskal's method, over tiles in place of edges.

Each tile keeps its own motif if that closes no cycle. The others take the most joined motif that closes none.
Then, while any tile has parts on it that are still apart, it takes a motif that joins them.
"""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices
from truchet.chance import uniform
from truchet.geometry.forest import Merger, components, spanning_forest
from truchet.ports import Ports, Wiring, wirings
from truchet.tiling import Tiling

HAIRLINE = 0.1
"""Of its tile. A narrower neck is avoided, unless the tile is so large that the neck is wide enough:"""
_WIDE_ENOUGH = 0.3
"""of the smallest tile."""
_ABSENT, _SHUT = -1, -2


class _Choice(NamedTuple):
    variant: int
    joins: tuple[tuple[int, int], ...]
    """The pairs of ports that it joins, beyond those joined already."""


def turned(tiling: Tiling, ports: Ports, seed: int, usable: Flags, fixed: Indices | None = None) -> Tiling:
    """Ports that are not `usable` stay apart. `fixed` gives each tile a variant whose joins must be kept."""
    wired = wirings(tiling.tile_set)
    apart = np.array([wiring.groupings.index(wiring.apart) for wiring in wired])[ports.colouring]
    if ports.node.shape[1] == 2 and len(tiling.tile_set.variants) == 2:
        return by_edges(tiling, ports.node_count, ports.node, apart, seed, usable[:, 0] & usable[:, 1], fixed)
    growth = _Growth(tiling, ports, seed, usable, apart)
    if fixed is not None:
        growth.take(np.flatnonzero(fixed != apart), fixed)
    own = tiling.variant
    others = growth.take(growth.order[growth.allowed[growth.kind, own][growth.order]], own)
    others = np.append(others, growth.order[~growth.allowed[growth.kind, own][growth.order]])
    # Tiles that must change anyway do all that they can first, and the user's own motifs are tried before the rest.
    growth.join(others, growth.allowed & growth.favoured, settle=True)
    for tiles, variants in (
        (others, growth.allowed),
        (growth.order, growth.allowed & growth.favoured),
        (growth.order, growth.allowed),
        (growth.order, growth.allowed | True),
    ):
        growth.join(growth.still_apart(tiles), variants)
    return replace(tiling, variant=np.array(growth.variant, np.int8))


def by_edges(
    tiling: Tiling,
    count: int,
    links: Indices,
    apart: Indices,
    seed: int,
    usable: Flags | slice = np.s_[:],
    fixed: Indices | None = None,
) -> Tiling:
    """With two ports, a tile is an edge, and a spanning tree turns the fewest that can be."""
    costs, tree = (tiling.variant == apart) + uniform(seed, "turn", tiling.x, tiling.y), np.zeros(len(tiling), bool)
    if fixed is not None:
        costs[fixed != apart] = -1
    tree[usable] = spanning_forest(count, links[usable], costs[usable])
    return replace(tiling, variant=np.where(tree, 1 - apart, apart).astype(np.int8))


class _Growth:
    """Tiles are of a kind when they have the same size and colouring."""

    def __init__(self, tiling: Tiling, ports: Ports, seed: int, usable: Flags, apart: Indices) -> None:
        self._wired, own = wirings(tiling.tile_set), tiling.variant
        self.kind = 2 * tiling.level.astype(np.int64) + ports.colouring
        self._table = np.where(
            usable, ports.node, np.where((ports.node < 0) & usable.any(axis=1, keepdims=True), _ABSENT, _SHUT)
        )
        self._nodes, self._parent = self._table.tolist(), list(range(ports.node_count))
        self.variant: list[int] = apart.tolist()
        self._shares = np.bincount(own, minlength=len(self._wired[0].groupings)).tolist()
        self.favoured = np.array(self._shares) > 0
        self.allowed = np.array([self._wide(kind, tiling.smallest) for kind in range(int(self.kind.max()) + 1)])
        joins = np.array([[len(g) - len(set(g)) if g else 0 for g in w.groupings] for w in self._wired])
        # Large tiles are the ones that show. Those that join little go first, as they shut out the fewest others.
        chance = uniform(seed, "turn", tiling.level, tiling.x, tiling.y)
        self.order = np.lexsort((chance, joins[ports.colouring, own], tiling.level))
        self._draws, self._kinds = (chance * 1e6 % 1).tolist(), self.kind.tolist()
        self._choices = cache(self._find_choices)

    def _wiring(self, kind: int) -> Wiring:
        return self._wired[kind % 2 % len(self._wired)]

    def _wide(self, kind: int, smallest: float) -> Flags:
        """The variants with no hairline neck; all of them, if the user has chosen none other."""
        necks = self._wiring(kind).necks
        wide: Flags = (necks >= HAIRLINE) | (necks * 0.5 ** (kind // 2) >= _WIDE_ENOUGH * smallest)
        return wide if (wide & self.favoured).any() else wide | self.favoured

    def _find_choices(self, colouring: int, current: int, pattern: tuple[int, ...]) -> dict[int, _Choice]:
        """The variants that keep the joins of the current one and close no cycle. Equal ports are joined already."""
        groupings, found = self._wiring(colouring).groupings, {}
        now, present = groupings[current] or (), [port for port, part in enumerate(pattern) if part != _ABSENT]
        for variant, grouping in enumerate(groupings):
            if grouping is None or any(grouping[port] != grouping[now[port]] for port in present):
                continue
            blocks: dict[int, dict[int, int]] = {}
            for port in present:
                blocks.setdefault(grouping[port], {}).setdefault(now[port], port)
            groups = [list(block.values()) for block in blocks.values() if len(block) > 1]
            joins = tuple((group[0], port) for group in groups for port in group[1:])
            if all(pattern[port] != _SHUT for group in groups for port in group) and _acyclic(joins, pattern):
                found[variant] = _Choice(variant, joins)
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

    def _apply(self, tile: int, roots: list[int], choice: _Choice) -> None:
        self.variant[tile], parent = choice.variant, self._parent
        for pair in choice.joins:
            one, other = roots[pair[0]], roots[pair[1]]
            while parent[one] != one:
                one = parent[one]
            while parent[other] != other:
                other = parent[other]
            parent[other] = one

    def take(self, tiles: Indices, wanted: Indices) -> Indices:
        """Give the tiles the variants wanted. Gives those that could not have them."""
        refused, variants = [], wanted.tolist()
        for tile, roots, pattern in self._visit(tiles):
            if choice := self._choices(self._kinds[tile] % 2, self.variant[tile], pattern).get(variants[tile]):
                self._apply(tile, roots, choice)
            else:
                refused.append(tile)
        return np.array(refused, np.int64)

    def join(self, tiles: Indices, permitted: Flags, *, settle: bool = False) -> None:
        """Give each tile the permitted variant that joins the most; to `settle`, even one that joins nothing."""

        @cache
        def best(kind: int, current: int, pattern: tuple[int, ...]) -> tuple[list[_Choice], list[float]]:
            """With where each one's share of the chances ends: they go by how common the user has made them."""
            offered = [
                choice
                for choice in self._choices(kind % 2, current, pattern).values()
                if permitted[kind, choice.variant]
            ]
            most = max((len(choice.joins) for choice in offered), default=0)
            found = [choice for choice in offered if len(choice.joins) == most >= 1 - settle]
            shares = np.cumsum([self._shares[choice.variant] + 1 for choice in found])
            return found, (shares / shares.max(initial=1)).tolist()

        for tile, roots, pattern in self._visit(tiles):
            found, shares = best(self._kinds[tile], self.variant[tile], pattern)
            if found:
                self._apply(tile, roots, found[bisect(shares, self._draws[tile])])

    def still_apart(self, tiles: Indices) -> Indices:
        """Those of the tiles that have ports in different parts."""
        count, table = len(self._parent), self._table[tiles]
        part = components(count, np.column_stack([np.arange(count), self._parent]))[1][table]
        return np.asarray(
            tiles[np.where(table < 0, -1, part).max(axis=1) > np.where(table < 0, count, part).min(axis=1)]
        )


def _acyclic(joins: tuple[tuple[int, int], ...], pattern: tuple[int, ...]) -> bool:
    merger = Merger()
    return all(merger.merge(pattern[one], pattern[other]) for one, other in joins)
