"""Maze routing (Fattah et al., 2015): close in on the goal, and go round whatever blocks that.

Directions are 0 to 3: east, south, west, north.
"""

from array import array

import numpy as np

from mazeart.solvers.trace import Task, Trace, new_walk

_STEPS = (1, 1j, -1, -1j)


def routing(task: Task) -> Trace:
    graph = task.graph
    ways = np.full((len(graph), 4), -1, np.int32)
    ways[graph.origins, np.rint(graph.headings / (np.pi / 2)).astype(np.int64) % 4] = np.arange(len(graph.origins))
    cell, walk = task.start, new_walk()
    for goal in sorted(task.goals, key=lambda goal: (_blocks(graph.positions[goal] - graph.positions[cell]), goal)):
        cell = _make_for(goal, cell, task, ways.reshape(-1).data, walk)
        if cell in task.goals:
            return Trace.of_walk(task, "solved", walk)
    return Trace.of_walk(task, "unreachable", walk)


def _blocks(offset: complex) -> int:
    return round(abs(offset.real) + abs(offset.imag))


def _make_for(goal: int, cell: int, task: Task, ways: memoryview, walk: "array[int]") -> int:
    """Walk until at some goal, or sure that this one cannot be reached. Gives the cell reached."""
    origins, offset = task.graph.origins.data, complex(task.graph.positions[goal] - task.graph.positions[cell])
    noted, first, facing = 0, -1, 0  # A detour is under way while `first`, its first dart, is set.
    while cell not in task.goals:
        distance = _blocks(offset)
        lowering = [way for way in range(4) if _blocks(offset - _STEPS[way]) < distance]
        onward = [way for way in lowering if ways[4 * cell + way] >= 0]
        if onward and (first < 0 or distance == noted):
            facing, first = onward[0], -1
        else:
            rightmost = lowering[0] if first < 0 else facing + 1
            sides = [way % 4 for way in range(rightmost, rightmost - 4, -1) if ways[4 * cell + way % 4] >= 0]
            if not sides or ways[4 * cell + sides[0]] == first:
                break
            facing = sides[0]
            if first < 0:
                noted, first = distance, ways[4 * cell + facing]
        walk.append(ways[4 * cell + facing])
        cell, offset = origins[walk[-1] ^ 1], offset - _STEPS[facing]
    return cell
