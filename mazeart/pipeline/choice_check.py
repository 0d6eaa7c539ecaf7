"""A maze must offer a choice: somewhere between its start and its finish there is a wrong turn to take."""

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.model import Maze
from mazeart.preset.schema import Settings


def has_choice(maze: Maze) -> bool:
    """Whether one who walks from the start meets a fork before the finish."""
    graph = maze.graph
    reached = graph.spread(maze.start).order
    forks = graph.degrees[reached] > np.where(reached == maze.start, 1, 2)
    goals = np.isin(reached, maze.goals)
    # Up to its first fork, the search goes along the only way that there is.
    return bool(forks.any()) and not goals[: forks.argmax() + 1].any()


def no_choice(maze: Maze, settings: Settings) -> InputError:
    """The refusal, with the likeliest cure."""
    section = settings.subject
    options = settings.truchet or settings.maze
    assert options is not None
    cells = len(maze.graph)
    if (maze.graph.degrees > 2).any():
        problem = "its route reaches the finish before any fork"
        cure = f"move {section}.start and {section}.end apart, or try another seed"
    else:
        problem = "it is a single cell" if cells == 1 else f"its {cells:,} cells are one corridor"
        cure = f"raise {section}.columns"
        if options.rows:
            cure += f" and {section}.rows"
        if options.text or options.mask:
            cure += ", or use a bolder " + ("font" if options.text else "shape")
    return InputError(f"leaves no choice to make, as {problem}; {cure}", section)
