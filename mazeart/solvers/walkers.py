"""Solvers that stand in the maze and see only their own cell: the mouse, wall followers and Trémaux."""

import numpy as np

from mazeart.solvers.trace import Task, Trace, new_walk
from truchet.chance import stream

_MOUSE_STEPS = (100_000, 5_000_000)
"""The least and the most that a mouse is given; in between, the square of the number of cells."""


def mouse(task: Task) -> Trace:
    graph, draw = task.graph, stream(task.seed, "mouse").__next__
    origins, darts, offsets = graph.origins.data, graph.exits.darts.data, graph.exits.offsets.data
    cell, back, walk = task.start, -1, new_walk()
    for _ in range(int(np.clip(len(graph) ** 2, *_MOUSE_STEPS))):
        if cell in task.goals or offsets[cell] == offsets[cell + 1]:
            break
        onward = [dart for dart in darts[offsets[cell] : offsets[cell + 1]] if dart != back] or [back]
        dart = onward[int(draw() * len(onward))] if len(onward) > 1 else onward[0]
        walk.append(dart)
        back = dart ^ 1
        cell = origins[back]
    return Trace.of_walk(task, "solved" if cell in task.goals else "gave-up" if walk else "unreachable", walk)


def left_hand(task: Task) -> Trace:
    return _follow_wall(task, clockwise=True)


def right_hand(task: Task) -> Trace:
    return _follow_wall(task, clockwise=False)


def _follow_wall(task: Task, *, clockwise: bool) -> Trace:
    graph, walk = task.graph, new_walk()
    fan = graph.exits.darts[graph.exits.offsets[task.start] : graph.exits.offsets[task.start + 1]]
    if task.start in task.goals or not len(fan):
        return Trace.of_walk(task, "solved" if task.start in task.goals else "unreachable", walk)
    headings, behind = graph.headings[fan], task.behind
    if behind is None:
        # With no entrance, the hand goes to the longest stretch of wall.
        behind = float(headings[np.round((np.roll(headings, -1) - headings) % (2 * np.pi), 6).argmax()]) + 1e-3
    first = dart = int(fan[((headings - behind) * (1 if clockwise else -1) % (2 * np.pi)).argmin()])
    origins, turn = graph.origins.data, (graph.exits.clockwise() if clockwise else graph.exits.anticlockwise()).data
    while True:
        walk.append(dart)
        if origins[dart ^ 1] in task.goals:
            return Trace.of_walk(task, "solved", walk)
        dart = turn[dart ^ 1]
        if dart == first:
            return Trace.of_walk(task, "looped", walk)


def tremaux(task: Task) -> Trace:
    graph, walk = task.graph, new_walk()
    origins, darts, offsets = graph.origins.data, graph.exits.darts.data, graph.exits.offsets.data
    marks, known = bytearray(len(graph.ends)), bytearray(len(graph))
    cell, back = task.start, -1
    while cell not in task.goals:
        if known[cell] and marks[back >> 1] == 1:
            dart = back
        else:
            dart = min(darts[offsets[cell] : offsets[cell + 1]], key=lambda way: marks[way >> 1], default=-1)
            if dart < 0 or marks[dart >> 1] == 2:
                break
        known[cell] = True
        marks[dart >> 1] += 1
        walk.append(dart)
        back = dart ^ 1
        cell = origins[back]
    steps, counts = np.array(walk, np.int32), np.array(marks, np.int8)
    return Trace("solved" if cell in task.goals else "unreachable", steps[counts[steps >> 1] == 1], steps, counts)
