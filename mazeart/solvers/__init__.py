"""Solvers by name: each takes a graph with its ends and gives a trace."""

from collections.abc import Callable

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
