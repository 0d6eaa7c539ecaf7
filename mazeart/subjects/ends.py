"""What a preset asks of a maze's ends. Those that it leaves automatic go where they have room and will be seen."""

from collections.abc import Callable
from copy import copy
from functools import partial

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.base.progress import tracked
from mazeart.drawing.model import Placement
from mazeart.maze.ends import EndRequest, Gates, Usual
from mazeart.maze.graph import Graph
from mazeart.preset.schema import EndSettings
from mazeart.styling.end_room import Sizes, Wish, is_empty_inset, runs_across, wishes_of
from mazeart.styling.scene import Scene
from mazeart.styling.sheet import Sheet
from truchet.arrays import Flags, as_pairs
from truchet.chance import derived_seed

Ends = tuple[EndRequest, EndRequest]
_FEWEST_ATTEMPTS, _MOST_ATTEMPTS = 3, 200
_CORNER = 0.16
"""Of the page's shorter side: a phone's screen is rounded off so far from each corner."""
_FOR_A_MARK = 0.025
"""Of the page's longer side: how far the mark of an end reaches, with its halo."""
_ENOUGH = 0.8
"""Of the strip that is kept for it, what a picture must find bare. It may shift a little along the edge."""


def end_requests(options: EndSettings, placement: Placement, usual: tuple[str, str]) -> Ends:
    def request(asked: str | tuple[float, float] | None, default: str) -> EndRequest:
        return placement.back(complex(*asked)) if isinstance(asked, tuple) else asked or Usual(default)

    return request(options.start, usual[0]), request(options.end, usual[1])


def well_placed(ends: Ends, sheet: Sheet, placement: Placement, *, anywhere: bool = True) -> Ends:
    """With what the page asks of those that are automatic. A form's cannot go just `anywhere`, but keep to its rims."""

    def placed(request: EndRequest, wish: Wish) -> EndRequest:
        if not isinstance(request, Usual):
            return request
        usual = copy(request)
        if anywhere and sheet.to_the_edge:
            usual.has_room = partial(_off_the_corners, sheet, placement)
        elif anywhere and not wish.is_empty:
            usual = _with_room_for(wish, usual, sheet, placement)
        if sheet.has_gaps:
            usual.is_seen = lambda points: sheet.shows(placement.points(points), _reach(wish, sheet))
        return usual

    start, end = map(placed, ends, wishes_of(sheet.settings))
    return start, end


def _reach(wish: Wish, sheet: Sheet) -> float:
    """Of all that stands at an end, in millimetres."""
    whole = sheet.paper.trim
    for_picture = 0 if wish.is_empty else Sizes.on(whole).depth(wish, "top")
    return max(_FOR_A_MARK * whole.longer_side, for_picture)


def _off_the_corners(sheet: Sheet, placement: Placement, gates: Gates, graph: Graph) -> Flags:
    trim = sheet.paper.trim
    from_corners = np.abs(placement.points(gates.points)[:, None] - trim.corners).min(axis=1)
    return np.asarray(from_corners > _CORNER * trim.shorter_side)


def _with_room_for(wish: Wish, usual: Usual, sheet: Sheet, placement: Placement) -> Usual:
    if usual == "centre" and is_empty_inset(sheet.settings):
        return usual
    if runs_across(sheet.paper.trim, sheet.settings):
        usual = Usual("left" if wish.name == "start" else "right")
    elif wish.name == "finish" and usual in ("centre", "top"):
        usual = Usual("bottom")  # A round maze runs between its top and its middle, but the room was left under it.
    usual.has_room = partial(_has_room, wish, sheet, placement)
    return usual


def _has_room(wish: Wish, sheet: Sheet, placement: Placement, gates: Gates, graph: Graph) -> Flags:
    """Whether a square outside each gate lies on the page, and off the maze."""
    from scipy.spatial import KDTree

    depth = Sizes.on(sheet.paper.trim).depth(wish, "top")
    half = _ENOUGH * depth / 2
    openings = placement.points(gates.points)
    ways = np.exp(1j * np.angle(gates.outward))
    squarely = ways / np.maximum(np.abs(ways.real), np.abs(ways.imag))
    middles = openings + squarely * depth / 2
    art = KDTree(as_pairs(np.append(placement.points(graph.positions), openings)))
    is_bare = art.query(as_pairs(middles), p=np.inf)[0] > half
    # In a corner of the page, it can slide along the edge.
    slid = sheet.above_caption.grown(-half).clamp(middles) - middles
    return np.asarray(is_bare & (np.abs((slid / ways).real) < half / 4))


def long_enough(build: Callable[[int], Scene], seed: int, least: int, section: str) -> Scene:
    """The first scene, from this seed or one derived from it, whose route has `least` cells."""
    scene = build(seed)
    if least == 1:
        return scene
    assert scene.corridors is not None
    cells = len(scene.corridors.maze.graph)
    attempts = int(np.clip(4 * limits().cells // cells, _FEWEST_ATTEMPTS, _MOST_ATTEMPTS)) if least <= cells else 1
    longest = 0
    for attempt in tracked(range(attempts), "Seeking a long route", attempts):
        if attempt:
            scene = build(derived_seed(seed, "longer", attempt))
        assert scene.corridors is not None
        maze = scene.corridors.maze
        longest = max(longest, len(maze.graph.shortest_route(maze.start, maze.goals[0])) + 1)
        if longest >= least:
            return scene
    problem = f"the longest route found has {longest:,} cells"
    raise InputError(f'{problem}; ask for fewer, enlarge the maze, or set end = "farthest"', f"{section}.min_length")
