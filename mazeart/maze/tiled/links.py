"""A turned tiling as links between its rooms, and back.

Each tile has a link for every pair of its ports, and its variant says which of them are open. Where three or more
ports are joined, the open links go from each to its neighbour, so that the tile's links are a tree too.

A port is where corridor crosses a tile's border, and a room is the corridor round it. A variant's grouping says which
ports it joins. That depends on the tile's colouring: which of its two colours is corridor.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from mazeart.maze.choice.levels import Level, at_level
from mazeart.maze.choice.links import Links
from mazeart.maze.graph import Graph
from mazeart.maze.model import Maze
from mazeart.maze.tiled.rooms import Rooms
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.forest import Merger
from truchet.ports import Grouping, merged, wirings
from truchet.records import Record
from truchet.tiling import Tiling

_PATCH = 7
"""In tiles of a size: the side of the square in which variants are counted, to learn the look of that place."""
_STRAY = 0.4
"""A count that every variant is given beside its own, so that one that was left out is rare and not impossible."""
_TO_A_LEVEL = 0.4
"""Reluctance, for each doubling of a tile's side: large tiles are the ones that show."""
Pairs = frozenset[int]
"""Some of a tile's links."""


class TileLinks(Record):
    rooms: Rooms
    chosen: Tiling
    """As the settings chose it, before any tile was turned. This is the look to keep."""

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Of ports, neighbours first."""
        return sorted(combinations(range(self.rooms.of_port.shape[1]), 2), key=self._apart_by)

    def _apart_by(self, pair: tuple[int, int]) -> int:
        return min(pair[1] - pair[0], self.rooms.of_port.shape[1] + pair[0] - pair[1])

    @cached_property
    def middles(self) -> Points:
        """Of each link."""
        return np.asarray(self.rooms.port_places[:, self.pairs].mean(axis=2).ravel())

    def of_tile(self, tile: int) -> Indices:
        return tile * len(self.pairs) + np.arange(len(self.pairs))

    def grouping(self, tile: int, variant: int) -> Grouping | None:
        return wirings(self.chosen.tile_set)[int(self.rooms.colouring[tile])].groupings[variant]

    def open_in(self, tile: int, variant: int) -> Pairs | None:
        """The links that a variant opens there; None if its curves cross, or it would lead out of the shape."""
        grouping = self.grouping(tile, variant)
        usable = self.rooms.usable[tile]
        if grouping is None:
            return None
        present = self.rooms.of_port[tile] >= 0
        joined = [n for n, (a, b) in enumerate(self.pairs) if grouping[a] == grouping[b] and present[a] and present[b]]
        if not all(usable[list(self.pairs[n])].all() for n in joined):
            return None
        merger = Merger()
        return frozenset(n for n in joined if merger.merge(*self.pairs[n]))

    @cached_property
    def _commonest(self) -> list[dict[Grouping | None, int]]:
        """For each colouring, the variant that best gives each grouping."""
        wired = wirings(self.chosen.tile_set)
        rarest_first = np.argsort(np.bincount(self.chosen.variant, minlength=len(wired[0].groupings)), kind="stable")
        return [{wiring.groupings[each]: each for each in rarest_first.tolist()} for wiring in wired]

    def _variant_with(self, colouring: int, opened: Pairs) -> int:
        """Or -1, if the set has none."""
        grouping = tuple(range(self.rooms.of_port.shape[1]))
        for each in opened:
            grouping = merged(grouping, *self.pairs[each])
        return self._commonest[colouring].get(grouping, -1)

    def links(self, tiling: Tiling, held: Flags) -> Links:
        """The `held` tiles must stay as they are."""
        rooms = self.rooms
        # Tiles that are alike in all this have the same links, so one of each kind is described.
        traits = np.column_stack([rooms.usable, rooms.of_port < 0, tiling.variant, rooms.colouring])
        _, examples, kind = np.unique(traits, axis=0, return_index=True, return_inverse=True)
        described = [self._described(tile, int(tiling.variant[tile])) for tile in examples.tolist()]
        is_open, toggled = (np.array(each)[kind] for each in zip(*described, strict=True))
        pinned = (toggled < 0) | held[:, None]
        pairs = rooms.of_port[:, self.pairs].reshape(-1, 2).clip(0).astype(np.int32)
        reluctance = self._reluctance(tiling, toggled)
        return Links(rooms.places, pairs, is_open.ravel(), pinned.ravel(), reluctance.ravel(), are_tiles=True)

    def _described(self, tile: int, variant: int) -> tuple[list[bool], list[int]]:
        """Which of a tile's links are open, and the variant that changing each alone would give, or -1."""
        colouring = int(self.rooms.colouring[tile])
        usable = self.rooms.usable[tile]
        opened = self.open_in(tile, variant) or frozenset()
        # Only neighbours are joined anew, since ways across a tile could cross each other.
        neighbours = {n for n, pair in enumerate(self.pairs) if self._apart_by(pair) == 1 and usable[list(pair)].all()}
        free = self._changeable(colouring, opened, [*sorted(opened), *sorted(neighbours - opened)])
        numbers = range(len(self.pairs))
        toggled = [self._variant_with(colouring, opened ^ {n}) if n in free else -1 for n in numbers]
        return [n in opened for n in numbers], toggled

    def _changeable(self, colouring: int, opened: Pairs, wanted: list[int]) -> Pairs:
        """As many of the wanted links as can be opened and shut in any mix, and leave a variant of the set."""
        free = set[int]()
        mixes = [opened]
        for link in wanted:
            toggled = [mix ^ {link} for mix in mixes]
            if all(self._variant_with(colouring, mix) >= 0 for mix in toggled):
                free.add(link)
                mixes += toggled
        return frozenset(free)

    def _reluctance(self, tiling: Tiling, toggled: Indices) -> Reals:
        """By how much rarer each other variant is round there than the tile's own."""
        chosen = self.chosen
        across, down = chosen.x // _PATCH, chosen.y // _PATCH
        patch = np.unique(np.column_stack([chosen.level, down, across]), axis=0, return_inverse=True)[1]
        counts = np.full((int(patch.max()) + 1, len(chosen.tile_set.variants)), _STRAY)
        np.add.at(counts, (patch, chosen.variant), 1)
        # A small patch says little, so it leans on the whole.
        counts += _PATCH * np.bincount(chosen.variant, minlength=counts.shape[1]) / len(chosen)
        rarer = np.log(counts[patch, tiling.variant][:, None] / counts[patch[:, None], toggled])
        larger = (chosen.level.max() - chosen.level)[:, None]
        return np.asarray(np.round(rarer + _TO_A_LEVEL * larger, 4))

    def applied(self, tiling: Tiling, before: Flags, after: Flags) -> Tiling:
        """With the tiles turned whose links have changed."""
        by_tile = after.reshape(len(tiling), -1)
        changed = np.flatnonzero((before != after).reshape(len(tiling), -1).any(axis=1))
        variant_with = cache(self._variant_with)
        variant = tiling.variant.copy()
        variant[changed] = [
            variant_with(colouring, frozenset(n for n, is_open in enumerate(row) if is_open))
            for colouring, row in zip(self.rooms.colouring[changed].tolist(), by_tile[changed].tolist(), strict=True)
        ]
        return replace(tiling, variant=variant)

    def levelled(
        self,
        tiling: Tiling,
        held: Flags,
        level: Level,
        ends: tuple[int, int],
        seed: int,
        maze_of: Callable[[Tiling], Maze],
    ) -> Tiling:
        """Turned until it is so difficult. `ends` are rooms."""
        links = self.links(tiling, held)

        def made(is_open: Flags) -> tuple[Graph, int, int]:
            maze = maze_of(self.applied(tiling, links.is_open, is_open))
            return maze.graph, maze.start, maze.goals[0]

        return self.applied(tiling, links.is_open, at_level(links, level, ends, seed, made, "truchet"))
