"""What a solver is given, and what it gives back."""

from array import array
from collections.abc import Sequence
from typing import Literal

import numpy as np

from mazeart.maze.graph import Graph
from truchet.arrays import Indices
from truchet.records import Record

Outcome = Literal["solved", "unreachable", "looped", "gave-up"]
NO_DARTS: Indices = np.zeros(0, np.int32)


class Task(Record):
    graph: Graph
    start: int
    goals: frozenset[int]
    behind: float | None = None
    """The direction of the entrance, seen from the start."""
    seed: int = 0


class Trace(Record):
    outcome: Outcome
    route: Indices
    """Darts from the start to a goal; none unless it was solved."""
    steps: Indices
    """Darts in the order in which they were walked, searched or filled."""
    marks: Indices | None = None
    """Trémaux's: how often each passage was walked."""
    filled: bool = False
    """Whether the steps filled dead ends instead of exploring."""

    @classmethod
    def of_walk(cls, task: Task, outcome: Outcome, walk: Sequence[int]) -> "Trace":
        """The route is the walk with its loops erased."""
        steps, route = np.array(walk, np.int32), []
        if outcome == "solved":
            origins, cell = task.graph.origins, task.start
            last_step = np.full(len(task.graph), -1, np.int32)
            np.maximum.at(last_step, origins[steps], np.arange(len(steps), dtype=np.int32))
            while cell not in task.goals:
                route.append(walk[last_step[cell]])
                cell = int(origins[route[-1] ^ 1])
        return cls(outcome, np.array(route, np.int32), steps)


def new_walk() -> "array[int]":
    """Millions of steps take a tenth of the memory of a list."""
    return array("i")
