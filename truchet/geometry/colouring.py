"""Colouring a map, so that no two neighbours are alike."""

import heapq

import numpy as np

from truchet.arrays import Indices


def coloured(neighbours: list[list[int]], colours: int, chances: list[float]) -> Indices | None:
    """Greedy colouring in smallest-last order, freeing a colour by a Kempe swap when stuck."""
    colour = [-1] * len(neighbours)
    for region in reversed(_smallest_last(neighbours)):
        taken = {colour[other] for other in neighbours[region]}
        free = [c for c in range(colours) if c not in taken] or _freed(region, neighbours, colour, colours)
        if not free:
            return None
        colour[region] = free[int(chances[region] * len(free))]
    return np.array(colour)


def _smallest_last(neighbours: list[list[int]]) -> list[int]:
    degree = [len(around) for around in neighbours]
    queue = sorted((count, region) for region, count in enumerate(degree))
    order = []
    while queue:
        count, region = heapq.heappop(queue)
        if count == degree[region]:
            order.append(region)
            degree[region] = -1
            for other in neighbours[region]:
                if degree[other] > 0:
                    degree[other] -= 1
                    heapq.heappush(queue, (degree[other], other))
    return order


def _freed(region: int, neighbours: list[list[int]], colour: list[int], colours: int) -> list[int]:
    for wanted in range(colours):
        for spare in set(range(colours)) - {wanted}:
            pending = [other for other in neighbours[region] if colour[other] == wanted]
            chain = set(pending)
            while pending:
                fresh = [n for n in neighbours[pending.pop()] if colour[n] in (wanted, spare) and n not in chain]
                chain.update(fresh)
                pending += fresh
            if not any(colour[other] == spare and other in chain for other in neighbours[region]):
                for member in chain:
                    colour[member] = wanted + spare - colour[member]
                return [wanted]
    return []
