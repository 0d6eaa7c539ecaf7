"""Weaves and floors on the page: where each floor lies, and the signs on its stairs."""

import math
import string
from dataclasses import replace

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.drawing.lettering import SEMIBOLD
from mazeart.maze.grid.carving import BoundedGrid, Carved, carve
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.storeys import placed_stairs, side_by_side, storeys
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.maze.grid.woven import WOVEN_CORRIDOR
from mazeart.preset import schema
from mazeart.styling.scene import Scene, Signs, Words
from mazeart.subjects.grid.scene import GridFit, fitted
from truchet.arrays import Points, Reals, as_pairs
from truchet.chance import derived_seed
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths

_FEWEST = 6
_BETWEEN, _HEADING = 1.5, 1.3
"""In cells: the gap between floors, and the room above each for its number."""
_LIGHTEST = 0.15
"""The weight of the walls round a stair, in a picture."""
_ROUND_A_STAIR = (0.75, 1.25)
"""In cells: as far as that weight holds, and where the picture's own is back."""
_SIGN, _LETTER, _NUMBER = 0.95, 0.62, 1.1
"""Sizes: of a stair's sign in its corridor, of the letter in that sign, and of a floor's number in cells."""
_ARROW = np.array([-0.2j, 0.2 + 0.06j, -0.2 + 0.06j])


def wall_thickness(options: schema.Maze) -> float:
    """Before any ink. A weave's walls are strips, unless it is drawn by its passages."""
    return 1 - WOVEN_CORRIDOR if options.weave and not WALL_STYLES[options.walls].draws_passages else 0


def _floors_across(options: schema.Maze, room: Box) -> int:
    """As makes each one's share of the room nearest to its own shape."""
    floors = options.floors
    shape = options.columns / options.rows if options.columns and options.rows else 1
    return min(
        (across for across in range(1, floors + 1) if floors % across == 0),
        key=lambda across: abs(math.log(room.width / room.height * floors / across**2 / shape)),
    )


def room_of_one(options: schema.Maze, room: Box) -> Box:
    """A floor's share of the room."""
    if options.floors == 1:
        return room
    across = _floors_across(options, room)
    return Box(0, 0, room.width / across, room.height * across / options.floors)


def laid_out(one: BoundedGrid, fit: GridFit) -> tuple[BoundedGrid, GridFit]:
    settings = fit.sheet.settings
    assert settings.maze is not None
    floors = settings.maze.floors
    box = one.grid.box
    across = _floors_across(settings.maze, fit.sheet.room)
    if (count := floors * len(one.grid.centres)) > limits().cells:
        raise InputError(f"{count:,} cells are more than the limit of {limits().cells:,}; use fewer", "maze.floors")
    if floors > 1 and len(one.grid.centres) < _FEWEST:
        raise InputError(f"needs {_FEWEST} cells on each, to have room for stairs; use more columns", "maze.floors")
    if settings.maze.weave and not fit.style.draws_passages:
        one = replace(one, grid=replace(one.grid, corridor=WOVEN_CORRIDOR))
    down, along = np.divmod(np.arange(floors), across)
    # Whole steps keep square cells on their lattice.
    shifts = along * math.ceil(box.width + _BETWEEN) + 1j * down * math.ceil(box.height + _HEADING + 0.5)
    whole = side_by_side(one, shifts) if floors > 1 else one
    extent = whole.grid.box._replace(top=box.top - _HEADING * (floors > 1))
    return whole, fitted(fit.sheet, extent, one.grid.corridor, one.grid.tightest or 1)


def carved_storeys(options: schema.Maze, one: BoundedGrid, whole: BoundedGrid, seed: int) -> Carved:
    seeds = (derived_seed(seed, "floor", floor) for floor in range(options.floors))
    flat = np.concatenate([carve(one.grid, options.algorithm, each, newest=options.newest) for each in seeds])
    return storeys(whole, flat, options.floors, options.weave, options.braid, seed)


def all_open(options: schema.Maze, whole: BoundedGrid, figure: Outline, seed: int) -> Carved:
    """The draft from which a figure is painted. Its stairs keep out of the figure."""
    grid = whole.grid
    draft = Carved(whole, grid.openable, options.weave)
    if options.floors == 1:
        return draft
    return replace(draft, stairs=placed_stairs(grid, options.floors, seed, figure.holds(grid.centres)))


def shifts_of(grid: Grid, floors: int) -> Points:
    """How far each floor lies from the first."""
    return np.asarray(grid.centres.reshape(floors, -1)[:, 0] - grid.centres[0])


def signed(scene: Scene, carved: Carved, box: Box, floors: int) -> Scene:
    """Both ends of a stair have its letter, with an arrow over it to go up and under it to go down."""
    assert scene.corridors is not None
    grid = carved.grid
    places = grid.centres[carved.stairs].ravel()
    shifts = shifts_of(grid, floors)
    room = scene.corridors.free_width()
    if scene.lines[0].weight:
        scene = _pictured_on_each(scene, box, shifts, places)
        room = room if scene.passages else grid.corridor - _LIGHTEST * scene.lines[0].width
    size = _SIGN * min(room, grid.tightest or grid.corridor)

    upwards = np.tile([1, -1], len(carved.stairs))
    baselines = places + (0.21 + 0.19 * upwards) * size * 1j
    names = string.ascii_letters.swapcase()
    letters = (Words(names[end // 2], at, _LETTER * size, SEMIBOLD) for end, at in enumerate(baselines.tolist()))
    arrows = places[:, None] + upwards[:, None] * size * (_ARROW - 0.22j)
    signs = Signs(tuple(letters), Paths.polylines(arrows.ravel(), np.arange(arrows.size) // 3, closed=True))

    headings = shifts + complex(box.centre.real, box.top - 0.4)
    numbers = (Words(str(floor), at, _NUMBER, SEMIBOLD) for floor, at in enumerate(headings.tolist(), 1))
    return replace(scene, words=tuple(numbers), signs=signs)


def _pictured_on_each(scene: Scene, box: Box, shifts: Points, stair_places: Points) -> Scene:
    """The first floor's picture is shown on every floor. However dark it is at a stair, it leaves room for the sign."""
    from scipy.spatial import KDTree

    walls = scene.lines[0]
    own_weight, own_colours = walls.weight, scene.picture
    assert own_weight is not None
    assert own_colours is not None
    floor_centres = KDTree(as_pairs(box.centre + shifts))
    stairs = KDTree(as_pairs(stair_places))
    roomiest = 1 if scene.passages else _LIGHTEST

    def on_first_floor(points: Points) -> Points:
        _, floor = floor_centres.query(as_pairs(points))
        return np.asarray(points - shifts[floor])

    def weight(points: Points) -> Reals:
        distance, _ = stairs.query(as_pairs(points), distance_upper_bound=_ROUND_A_STAIR[1])
        nearness = np.interp(distance, _ROUND_A_STAIR, (1, 0))
        return np.asarray(nearness * roomiest + (1 - nearness) * own_weight(on_first_floor(points)))

    lines = (replace(walls, weight=weight), *scene.lines[1:])
    return replace(scene, lines=lines, picture=lambda points, paper: own_colours(on_first_floor(points), paper))
