"""Solvers by name: each takes a graph with its ends and gives a trace."""

from collections.abc import Callable

from mazeart.base.errors import InputError
from mazeart.maze.graph import Graph
from mazeart.solvers.pledge import pledge
from mazeart.solvers.routing import routing
from mazeart.solvers.searches import astar, bfs, dead_end, recursive
from mazeart.solvers.trace import Task, Trace
from mazeart.solvers.walkers import left_hand, mouse, right_hand, tremaux

SOLVERS: dict[str, Callable[[Task], Trace]] = {
    "bfs": bfs,
    "astar": astar,
    "recursive": recursive,
    "dead-end": dead_end,
    "tremaux": tremaux,
    "left-hand": left_hand,
    "right-hand": right_hand,
    "pledge": pledge,
    "routing": routing,
    "mouse": mouse,
}
NEEDS: dict[str, tuple[Callable[[Graph], bool], str]] = {
    "routing": (lambda graph: graph.square, "works on flat square grids only; use tremaux here"),
    "pledge": (lambda graph: graph.flat, "counts turns in the plane, so bridges and stairs mislead it; use tremaux"),
}
"""What a solver asks of a maze, and what to say where that is lacking."""


def applies(name: str, graph: Graph) -> bool:
    return name not in NEEDS or NEEDS[name][0](graph)


def solve(name: str, task: Task) -> Trace:
    if not applies(name, task.graph):
        raise InputError(f"{name} {NEEDS[name][1]}", "solver")
    return SOLVERS[name](task)
