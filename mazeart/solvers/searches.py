"""Solvers that see the whole maze, or remember it."""

import heapq
from collections import deque

import numpy as np

from mazeart.solvers.trace import NO_DARTS, Task, Trace, new_walk
from truchet.arrays import Reals


def bfs(task: Task) -> Trace:
    order, entered_by = task.graph.spread(task.start)
    reached = np.flatnonzero(np.isin(order, list(task.goals)))
    if not len(reached):
        return Trace("unreachable", NO_DARTS, entered_by[order[1:]])
    route = task.graph.shortest_route(task.start, int(order[reached[0]]))
    return Trace("solved", route, entered_by[order[1 : reached[0] + 1]])


def _estimates(task: Task) -> Reals:
    """For each cell, a cost to the nearest goal that is never too high."""
    graph, least = task.graph, np.full(len(task.graph), np.inf)
    spans = np.abs(np.diff(graph.positions[graph.ends], axis=1))
    stride = 1 if graph.uneven else spans.max(initial=1e-9)
    for goal in task.goals:
        way = graph.positions - graph.positions[goal]
        least = np.minimum(least, np.abs(way.real) + np.abs(way.imag) if graph.square else np.abs(way) / stride)
    return least


def astar(task: Task) -> Trace:
    graph, steps = task.graph, new_walk()
    origins, darts, offsets = graph.origins.data, graph.exits.darts.data, graph.exits.offsets.data
    estimates, costs = _estimates(task).data, graph.costs.data
    entered_by, done = np.full(len(graph), -1, np.int32), bytearray(len(graph))
    queue = [(0.0, 0.0, task.start, -1)]  # The cost is negated, so that of equal hopes the farthest on goes first.
    while queue:
        _, negated, cell, dart = heapq.heappop(queue)
        if done[cell]:
            continue
        done[cell], entered_by[cell] = True, dart
        steps.append(dart)
        if cell in task.goals:
            return Trace("solved", graph.route_to(cell, entered_by), np.array(steps[1:], np.int32))
        for way in darts[offsets[cell] : offsets[cell + 1]]:
            if not done[other := origins[way ^ 1]]:
                cost = costs[way >> 1] - negated
                heapq.heappush(queue, (cost + estimates[other], -cost, other, way))
    return Trace("unreachable", NO_DARTS, np.array(steps[1:], np.int32))


def recursive(task: Task) -> Trace:
    graph, walk, stack = task.graph, new_walk(), new_walk()
    origins, darts, offsets = graph.origins.data, graph.exits.darts.data, graph.exits.offsets.data
    cell, seen = task.start, bytearray(len(graph))
    while cell not in task.goals:
        seen[cell] = True
        dart = next((way for way in darts[offsets[cell] : offsets[cell + 1]] if not seen[origins[way ^ 1]]), -1)
        if dart >= 0:
            stack.append(dart)
        elif stack:
            dart = stack.pop() ^ 1
        else:
            return Trace.of_walk(task, "unreachable", walk)
        walk.append(dart)
        cell = origins[dart ^ 1]
    return Trace.of_walk(task, "solved", walk)


def dead_end(task: Task) -> Trace:
    graph, filled = task.graph, new_walk()
    origins, darts, offsets = graph.origins.data, graph.exits.darts.data, graph.exits.offsets.data
    ways_out, remains = graph.degrees.tolist(), np.ones(len(graph.ends), bool)
    dead = deque(np.flatnonzero(graph.degrees == 1).tolist())
    while dead:
        cell = dead.popleft()
        if ways_out[cell] == 1 and cell != task.start and cell not in task.goals:
            dart = next(way for way in darts[offsets[cell] : offsets[cell + 1]] if remains[way >> 1])
            remains[dart >> 1], ways_out[cell] = False, 0
            filled.append(dart)
            ways_out[origins[dart ^ 1]] -= 1
            dead.append(origins[dart ^ 1])
    # With loops, several routes remain, of which the shortest is the one to show.
    left = bfs(Task(graph.only(remains), task.start, task.goals))
    route = 2 * np.flatnonzero(remains)[left.route >> 1] + left.route % 2
    return Trace(left.outcome, route, np.array(filled, np.int32), filled=True)
