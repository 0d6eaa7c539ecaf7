"""What a preset asks of a maze's ends."""

from collections.abc import Callable
from copy import copy

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.base.progress import tracked
from mazeart.drawing.model import Placement
from mazeart.maze.ends import CORNER_TO_CORNER, EndRequest, Usual
from mazeart.preset.schema import EndSettings, Settings
from mazeart.styling.end_room import Sizes, Wish, wishes_of
from mazeart.styling.scene import Scene
from mazeart.styling.sheet import Sheet
from truchet.chance import derived_seed

_FEWEST_ATTEMPTS, _MOST_ATTEMPTS = 3, 200
_FOR_A_MARK = 0.025
"""Of the page's longer side: how far the mark of an end reaches, with its halo."""


def end_requests(
    options: EndSettings, placement: Placement, usual: tuple[str, str] = CORNER_TO_CORNER
) -> tuple[EndRequest, EndRequest]:
    start, end = (
        placement.back(complex(*asked)) if isinstance(asked, tuple) else asked or Usual(default)
        for asked, default in zip((options.start, options.end), usual, strict=True)
    )
    return start, end


def off_the_gaps(
    requests: tuple[EndRequest, EndRequest], settings: Settings, placement: Placement
) -> tuple[EndRequest, EndRequest]:
    """Automatic ends keep far enough from the gaps between panels for their marks and pictures to be seen."""
    sheet = Sheet(settings)
    if not sheet.has_gaps:
        return requests
    whole = sheet.paper.trim

    def kept_in_sight(request: EndRequest, wish: Wish) -> EndRequest:
        if not isinstance(request, Usual):
            return request
        for_picture = 0 if wish.is_empty else Sizes.on(whole).depth(wish, "top")
        spare = max(_FOR_A_MARK * max(whole.width, whole.height), for_picture)
        usual = copy(request)
        usual.is_seen = lambda points: sheet.shows(placement.points(points), spare)
        return usual

    start, end = map(kept_in_sight, requests, wishes_of(settings))
    return start, end


def long_enough(build: Callable[[int], Scene], seed: int, least: int, section: str) -> Scene:
    """The first scene, from this seed or one derived from it, whose route has `least` cells."""
    scene = build(seed)
    if least == 1:
        return scene
    assert scene.corridors is not None
    longest, cells = 0, len(scene.corridors.maze.graph)
    attempts = int(np.clip(4 * limits().cells // cells, _FEWEST_ATTEMPTS, _MOST_ATTEMPTS)) if least <= cells else 1
    for attempt in tracked(range(attempts), "Seeking a long route", attempts):
        scene = build(derived_seed(seed, "longer", attempt)) if attempt else scene
        assert scene.corridors is not None
        maze = scene.corridors.maze
        if (longest := max(longest, len(maze.graph.shortest_route(maze.start, maze.goals[0])) + 1)) >= least:
            return scene
    problem = f"the longest route found has {longest:,} cells"
    raise InputError(f'{problem}; ask for fewer, enlarge the maze, or set end = "farthest"', f"{section}.min_length")
