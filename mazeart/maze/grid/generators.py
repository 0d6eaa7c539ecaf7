"""Spanning trees of any grid. Each generator gives the links that become passages."""

import heapq
from array import array
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, islice
from math import floor
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.progress import progress
from truchet.arrays import Flags, Indices, offsets_of
from truchet.chance import stream, uniform
from truchet.geometry.forest import spanning_forest
from truchet.geometry.network import at_opposites
from truchet.records import Record

_BLOCK = 1 << 15
"""Hashes made at a time: few enough to stay in the processor's cache."""
_TICK = 4096
"""Cells between reports of progress."""
_PARTS = 4
"""Closing a gap among the active cells moves the rest of its part. More parts cost more to search than they save."""
_MOST_WANDERING, _STEPS_TO_A_CELL = 40_000_000, 400
"""Steps: about ten seconds of them, and several times what a walk needs to cover a square grid."""


class Adjacency(NamedTuple):
    """The neighbours of cell c are `cells[offsets[c]:offsets[c + 1]]`, in a seeded order."""

    cells: Indices
    offsets: Indices


class Carving(Record):
    """Connected cells, and the links between them that may be opened."""

    count: int
    links: Indices
    seed: int
    newest: float = 0.5
    slenderness: float = 1
    """How many times as long as it is wide."""

    @cached_property
    def adjacency(self) -> Adjacency:
        origins = self.links.reshape(-1)
        # One sort of packed keys shuffles every cell's neighbours: cell, 13 random bits, neighbour.
        keys = np.left_shift(origins, 37, dtype=np.int64)
        keys |= at_opposites(origins)
        for low in range(0, len(keys), _BLOCK):
            block = keys[low : low + _BLOCK]
            block |= (uniform(self.seed, "neighbours", np.arange(low, low + len(block))) * 8192).astype(np.int64) << 24
            block.sort()
        keys.sort(kind="stable")  # It merges the blocks, which barely overlap.
        keys &= (1 << 24) - 1
        return Adjacency(keys.astype(np.int32), offsets_of(np.bincount(origins, minlength=self.count)).astype(np.int32))

    @property
    def root(self) -> int:
        return int(uniform(self.seed, "root")[0] * self.count)

    def to_parents(self, parents: Indices | list[int]) -> Flags:
        parent, (one, other) = np.asarray(parents), self.links.T
        return np.asarray((parent[one] == other) | (parent[other] == one))

    def first_parents(self) -> list[int]:
        """Only the root has one: itself."""
        parents = [-1] * self.count
        parents[self.root] = self.root
        return parents

    def neighbours(self) -> Callable[[int], list[int]]:
        cells, offsets = (each.data for each in self.adjacency)
        return lambda cell: cells[offsets[cell] : offsets[cell + 1]].tolist()


def backtracker(carving: Carving) -> Flags:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import depth_first_order

    cells, offsets = carving.adjacency
    # With any data but float64, scipy would sort the neighbours and undo the shuffle. Zeros take no memory.
    shuffled = csr_array((np.zeros(len(cells)), cells, offsets), shape=(carving.count, carving.count))
    return carving.to_parents(depth_first_order(shuffled, carving.root)[1])


def kruskal(carving: Carving) -> Flags:
    return spanning_forest(
        carving.count, carving.links, uniform(carving.seed, "kruskal", np.arange(len(carving.links)))
    )


def hunt_and_kill(carving: Carving) -> Flags:
    neighbours = carving.neighbours()
    draw = stream(carving.seed, "carve").__next__
    parents = carving.first_parents()
    cell = carving.root
    hunted: list[int] = []  # Cells beside the maze, as a heap: the hunt finds the first without a scan.
    with progress("Carving", carving.count) as advance:
        for carved in range(1, carving.count):
            fresh = [other for other in neighbours(cell) if parents[other] < 0]
            for other in fresh[1:]:
                heapq.heappush(hunted, other)
            if fresh:
                parents[fresh[0]], cell = cell, fresh[0]
            else:
                while parents[cell] >= 0:
                    cell = heapq.heappop(hunted)
                known = [other for other in neighbours(cell) if parents[other] >= 0]
                parents[cell] = known[int(draw() * len(known))]
            if not carved % _TICK:
                advance(_TICK)
    return carving.to_parents(parents)


def _wandering(carving: Carving, name: str) -> Iterator[float]:
    """The choices of a random walk. It needs the square of a grid's length to cross it, and so is bounded."""
    refusal = InputError(
        f'{name} would wander too long in a grid so long and thin; use "kruskal", which looks much the same',
        "maze.algorithm",
    )

    def exhausted() -> float:
        raise refusal

    if carving.count * carving.slenderness > _MOST_WANDERING:
        raise refusal
    most = 4 * _MOST_WANDERING + _STEPS_TO_A_CELL * carving.count
    return chain(islice(stream(carving.seed, "carve"), most), iter(exhausted, None))


def wilson(carving: Carving) -> Flags:
    draw = _wandering(carving, "wilson").__next__
    parents = carving.first_parents()
    cells, offsets = (each.data for each in carving.adjacency)
    degrees = np.diff(offsets).data
    last_exit = [0] * carving.count  # Keeping only the last exit from each cell erases the walk's loops.
    with progress("Carving", carving.count) as advance:
        for start in range(carving.count):
            cell = start
            while parents[cell] < 0:
                last_exit[cell] = cell = cells[offsets[cell] + int(draw() * degrees[cell])]
            cell = start
            while parents[cell] < 0:
                parents[cell] = cell = last_exit[cell]
            if not start % _TICK:
                advance(_TICK)
    return carving.to_parents(parents)


def aldous_broder(carving: Carving) -> Flags:
    draw = _wandering(carving, "aldous-broder").__next__
    parents = carving.first_parents()
    cells, offsets = (each.data for each in carving.adjacency)
    degrees = np.diff(offsets).data
    cell = before = carving.root
    with progress("Carving", carving.count) as advance:
        for carved in range(1, carving.count):
            while parents[cell] >= 0:
                before, cell = cell, cells[offsets[cell] + int(draw() * degrees[cell])]
            parents[cell] = before
            if not carved % _TICK:
                advance(_TICK)
    return carving.to_parents(parents)


def prim(carving: Carving) -> Flags:
    neighbours = carving.neighbours()
    draw = stream(carving.seed, "carve").__next__
    parents = carving.first_parents()
    frontier: list[int] = []
    cell = carving.root
    waiting = -2  # The parent of a cell on the frontier.
    with progress("Carving", carving.count) as advance:
        for carved in range(1, carving.count):
            for other in neighbours(cell):
                if parents[other] == -1:
                    parents[other] = waiting
                    frontier.append(other)
            place = int(draw() * len(frontier))
            frontier[place], frontier[-1] = frontier[-1], frontier[place]
            cell = frontier.pop()
            known = [other for other in neighbours(cell) if parents[other] >= 0]
            parents[cell] = known[int(draw() * len(known))]
            if not carved % _TICK:
                advance(_TICK)
    return carving.to_parents(parents)


def _picks(seed: int, newest: float) -> Iterator[list[float]]:
    """In blocks of at most `_TICK`, how far along the active cells each step looks: from 0 to 1, or -1 for the newest.

    A number at or above `newest` asks for the next one as the place, so in a run of such numbers every other one asks.
    """
    drawn, order = 0, np.arange(_TICK)
    while True:
        numbers = uniform(seed, "carve", np.arange(drawn, drawn + _TICK + 1))
        asks = (order - np.maximum.accumulate(np.where(numbers[:-1] < newest, order, -1))) % 2 == 1
        steps = np.flatnonzero(np.append(True, ~asks[:-1]))
        yield np.where(asks[steps], numbers[steps + 1], -1).tolist()
        drawn += _TICK + int(asks[-1])


def growing_tree(carving: Carving) -> Flags:
    # Each cell's neighbours are laid in one row and closed by `end`. A cell is known by where its own begin, and
    # an active cell by the next that it will try, so that a step touches little memory.
    cells, offsets = carving.adjacency
    begins = offsets[:-1] + np.arange(carving.count, dtype=np.int32)
    end = len(cells) + carving.count
    row = np.insert(begins[cells], offsets[1:], end).data
    taken = bytearray(end + 1)
    opened = bytearray(end)
    active = array("i", [begins[carving.root]])
    picks = _picks(carving.seed, carving.newest)
    taken[active[0]] = 1
    with progress("Carving", 2 * carving.count) as advance:
        while count := len(active):
            older, last = active[:-_TICK], active[-_TICK:]  # No block can empty `last` while older cells remain.
            size = max(_TICK, count // _PARTS)
            parts = [*(older[low : low + size] for low in range(0, len(older), size)), last]
            for pick in (block := next(picks)):
                if pick < 0.0:
                    part, place = last, -1
                else:
                    place = floor(pick * count)
                    for part in parts:
                        if place < (size := len(part)):
                            break
                        place -= size
                at = part[place]
                while taken[other := row[at]]:
                    at += 1
                if other < end:
                    part[place] = at + 1
                    taken[other] = opened[at] = 1
                    last.append(other)
                    count += 1
                else:
                    del part[place]
                    if not (count := count - 1):
                        break
            active = array("i", b"".join(parts))
            advance(len(block))
    places = np.flatnonzero(opened)
    parents = np.full(carving.count, carving.root)
    owners = np.searchsorted(begins, places, side="right") - 1
    parents[cells[places - owners]] = owners
    return carving.to_parents(parents)


def braided(carving: Carving, passages: Flags, share: float) -> Flags:
    """With that share of the dead ends opened into loops."""
    degrees = np.bincount(carving.links[passages].reshape(-1), minlength=carving.count)
    shut = np.flatnonzero(~passages & (degrees[carving.links] == 1).any(axis=1))
    shut = shut[np.argsort(uniform(carving.seed, "braid", shut), kind="stable")]
    dead = (degrees == 1).tolist()
    wanted = round(share * sum(dead))
    opened = passages.copy()
    for link, (one, other) in zip(shut.tolist(), carving.links[shut].tolist(), strict=True):
        if wanted > 0 and (dead[one] or dead[other]):
            opened[link] = True
            wanted -= dead[one] + dead[other]
            dead[one] = dead[other] = False
    return opened


GENERATORS: dict[str, Callable[[Carving], Flags]] = {
    "backtracker": backtracker,
    "hunt-and-kill": hunt_and_kill,
    "wilson": wilson,
    "aldous-broder": aldous_broder,
    "kruskal": kruskal,
    "prim": prim,
    "growing-tree": growing_tree,
}
