"""Maze routing (Fattah et al., 2015): close in on the goal, and go round whatever blocks that.

Directions are 0 to 3: east, south, west, north.
"""

from array import array
from typing import Any

import numpy as np

from mazeart.solvers.trace import Task, Trace, new_walk
from truchet.arrays import Indices
from truchet.geometry.network import at_opposites

_STEPS = (1, 1j, -1, -1j)
_MOST_STEPS = 40_000_000
"""Each detour may go round most of the maze, so the steps grow as the cube of its side. These take a few seconds."""
_BLOCKED, _GOAL = -1, -2


def routing(task: Task) -> Trace:
    graph = task.graph
    facing = np.rint(graph.headings / (np.pi / 2)).astype(np.int8) % 4
    ways = np.full((len(graph), 4), -1, np.int32)
    ways[graph.origins, facing] = np.arange(len(graph.origins))
    heads, following = at_opposites(graph.origins), np.full(len(facing), -1, np.int32)
    for turn in (2, 3, 0, 1):  # The rightmost way on is written last.
        onward = ways[heads, (facing + turn) % 4]
        following = np.where(onward >= 0, onward, following)
    cell, walk = task.start, new_walk()
    for goal in sorted(task.goals, key=lambda goal: (_blocks(graph.positions[goal] - graph.positions[cell]), goal)):
        cell = _make_for(goal, cell, task, ways, following.data, walk)
        if cell in task.goals:
            return Trace.of_walk(task, "solved", walk)
    return Trace.of_walk(task, "gave-up" if len(walk) >= _MOST_STEPS else "unreachable", walk)


def _blocks(offset: Any) -> Any:
    return np.rint(np.abs(offset.real) + np.abs(offset.imag)).astype(np.int32)


def _make_for(goal: int, cell: int, task: Task, ways: Indices, following: memoryview, walk: "array[int]") -> int:
    """Walk until at some goal, or sure that this one cannot be reached. Gives the cell reached."""
    graph, offsets = task.graph, task.graph.positions[goal] - task.graph.positions
    distances = _blocks(offsets)
    lowering = np.column_stack([_blocks(offsets - step) < distances for step in _STEPS])
    onward = lowering & (ways >= 0)
    # A detour ends at a goal, or where it is as near as it began and can go nearer.
    release = np.where(onward.any(axis=1), distances, _BLOCKED)
    release[list(task.goals)] = _GOAL
    heads, releases, step = at_opposites(graph.origins), release[at_opposites(graph.origins)].data, walk.append
    while cell not in task.goals and len(walk) < _MOST_STEPS:
        if release[cell] != _BLOCKED:
            step(dart := int(ways[cell, onward[cell].argmax()]))
        else:
            sides = ways[cell, (lowering[cell].argmax() - np.arange(4)) % 4]
            if sides.max() < 0:
                break
            noted, dart = int(distances[cell]), int(sides[sides >= 0][0])
            step(first := dart)
            while noted != releases[dart] != _GOAL:
                if (dart := following[dart]) == first:
                    return cell
                step(dart)
        cell = int(heads[dart])
    return cell
