"""The levels of difficulty. Each is one entry here."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.lazy import imported_on_use
from mazeart.maze.choice.links import Links
from mazeart.maze.choice.stubs import with_fewer_stubs
from mazeart.maze.graph import Graph
from mazeart.maze.misleading import misleading
from truchet.arrays import Flags
from truchet.chance import derived_seed

FEWEST_CELLS = 500
"""A smaller maze gets the best that can be found, with no promise."""
_FEW_TRIALS, _SOME_TRIALS, _MOST_TRIALS = 2, 4, 16
_AS_EXPECTED = 0.05
"""Where the true figure is so near to the one that the search saw, another trial would do no better."""
_WITHIN_REACH = 0.85
"""Of what is promised. If the first searches fall shorter, so will the rest."""


class _Trial(NamedTuple):
    is_open: Flags
    figure: float
    expected: float
    cells: int


class Level(NamedTuple):
    shape_tree: Callable[[Links, int, int, int], Flags]
    """Given the links, the start, the goal and a seed."""
    aim: float = 0
    least: float = 0
    """The `misleading` that it is to have, and that below which it is made again."""
    is_promised: bool = False
    """Whether a maze that never reaches that is refused."""
    long_dead_ends: bool = False
    """Whether a tiling's stubs are joined up. A grid's are its generator's, which the user chose."""
    size: float = 1
    """Of the usual automatic columns."""


_hardened = imported_on_use("mazeart.maze.choice.hardening", "hardened")


def _hard(aim: float, least: float) -> Level:
    return Level(partial(_hardened, aim=aim, least=least), aim, least, is_promised=True, long_dead_ends=True)


LEVELS = {
    "easy": Level(imported_on_use("mazeart.maze.choice.simplifying", "simplified"), size=0.35),
    "medium": Level(partial(_hardened, aim=0.2, least=0.12), 0.2, 0.12),
    "hard": _hard(aim=0.42, least=0.25),
    "fiendish": _hard(aim=0.85, least=0.4),
}


def at_level(
    links: Links,
    level: Level,
    ends: tuple[int, int],
    seed: int,
    made: Callable[[Flags], tuple[Graph, int, int]],
    section: str,
) -> Flags:
    """Which links are open. Those that are open now must be a tree.

    The search sees straight links between cells, and `verify` the true lanes. So `made` gives the maze that some
    open links make, with its ends, and the promise is held against that.
    """
    if ends[0] == ends[1]:
        return links.is_open
    simple, kept, number = links.simplified()
    start, goal = number[list(ends)].tolist()
    if level.long_dead_ends and links.are_tiles:
        simple = with_fewer_stubs(simple, seed)
    trials: list[_Trial] = []
    while not _are_enough(trials, level):
        chosen = level.shape_tree(simple, start, goal, derived_seed(seed, "level", len(trials)))
        is_open = np.zeros(len(links.pairs), bool)
        is_open[kept] = chosen
        if not level.aim:
            return is_open
        graph, *true_ends = made(is_open)
        expected = misleading(simple.tree(chosen), start, goal)
        trials.append(_Trial(is_open, misleading(graph, *true_ends), expected, len(graph)))
    best = min(trials, key=lambda trial: (trial.figure < level.least, abs(trial.figure - level.aim)))
    if best.figure < level.least and level.is_promised and best.cells >= FEWEST_CELLS:
        problem = f"reaches a misleading of only {best.figure:.2f}, not {level.least}, for want of room to turn back"
        raise InputError(f"{problem}; use more columns, a fuller shape or an easier level", f"{section}.difficulty")
    return best.is_open


def _are_enough(trials: list[_Trial], level: Level) -> bool:
    if not trials:
        return False
    last = trials[-1]
    if last.cells < FEWEST_CELLS:
        return last.figure >= level.least or len(trials) >= _FEW_TRIALS
    if any(trial.figure >= level.least for trial in trials):
        return abs(last.figure - last.expected) < _AS_EXPECTED or len(trials) >= _SOME_TRIALS
    is_hopeless = max(trial.expected for trial in trials) < _WITHIN_REACH * level.least
    return len(trials) >= (_FEW_TRIALS if is_hopeless else _MOST_TRIALS)
