"""Pledge's method: keep a direction, and at a wall follow it until the turns add up to nothing.

Angles here are left-positive, with the chosen direction as 0.
"""

import math
from collections.abc import Sequence

import numpy as np

from mazeart.maze.graph import Graph
from mazeart.solvers.trace import Outcome, Task, Trace, new_walk
from truchet.arrays import Indices

_HAIR = 1e-9


def pledge(task: Task) -> Trace:
    graph = task.graph
    towards = np.angle(graph.positions[min(task.goals)] - graph.positions[task.start])
    direction = round(float(towards) / (np.pi / 2)) * np.pi / 2
    if graph.lines is None or graph.merging:
        return Trace.of_walk(task, *_walk(graph, task, direction))
    # The sum can come back to zero half-way round a curve, so the walker is given every bend.
    bends, passage = _with_bends(graph)
    outcome, steps = _walk(bends, task, direction)
    walk, entered = new_walk(), -1
    for step in steps:
        dart = 2 * int(passage[step >> 1]) + step % 2
        entered = dart if bends.origins[step] < len(graph) else entered
        if bends.origins[step ^ 1] < len(graph) and dart == entered:
            walk.append(dart)
    return Trace.of_walk(task, outcome, walk)


def _with_bends(graph: Graph) -> tuple[Graph, Indices]:
    """Passages as chains of short straight ones, and the passage that each of those is part of."""
    assert graph.lines is not None
    lines = graph.lines.divided(np.abs(graph.lines.segments.sweep) * 3)
    head = len(graph) + np.arange(len(lines.segments))
    tail = head - 1
    tail[lines.offsets[:-1]], head[lines.offsets[1:] - 1] = graph.ends.T
    return Graph(np.append(graph.positions, lines.segments.end), np.column_stack([tail, head])), lines.owner


def _walk(graph: Graph, task: Task, direction: float) -> tuple[Outcome, Sequence[int]]:
    angles = ((direction - graph.headings + _HAIR) % math.tau - _HAIR).tolist()
    origins, darts, offsets = graph.origins.data, graph.exits.darts.data, graph.exits.offsets.data
    rightmost, walk = graph.exits.anticlockwise().data, new_walk()
    cell, total, dart = task.start, 0.0, -1
    let_go_at: set[int] = set()
    followed: set[int] = set()
    while cell not in task.goals:
        if offsets[cell] == offsets[cell + 1]:
            return "unreachable", walk
        if dart >= 0:
            back, dart = dart ^ 1, rightmost[dart ^ 1]
            total += math.pi if dart == back else (angles[dart] - angles[back]) % math.tau - math.pi
        if total <= 1e-6:
            if cell in let_go_at:
                return "looped", walk
            let_go_at.add(cell)
            dart = min(darts[offsets[cell] : offsets[cell + 1]], key=angles.__getitem__)
            total = angles[dart]
            followed.clear()
        if dart in followed:
            return "looped", walk
        followed.add(dart)
        walk.append(dart)
        cell = origins[dart ^ 1]
    return "solved", walk
