"""Mazes whose lines are not just the sides of cells: smoothed, gone round by one line, or swollen with a picture.

Their corridors differ in width, so the room is measured along the lines as they are drawn, and the ink is fitted to it.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeart.base.units import INCH
from mazeart.drawing import linework
from mazeart.maze.design import Design, Neck
from mazeart.maze.grid.carving import Carved
from mazeart.maze.grid.flow.choices import SHADINGS
from mazeart.maze.grid.flow.smoothing import curves, on_rim, smooth_sides, smooth_walls
from mazeart.maze.grid.grids import GRIDS, GridKind
from mazeart.maze.grid.single_line import half_way, loop_round
from mazeart.maze.grid.swelling import Bare, Widths, swollen
from mazeart.maze.model import End
from mazeart.preset.colouring import STROKES
from mazeart.preset.schema import Maze
from mazeart.styling.overlays import level_passages
from mazeart.styling.scene import Scene
from mazeart.subjects.grid.counts import shading_of
from mazeart.subjects.grid.scene import GridFit, grid_scene
from truchet.arrays import Flags, Points, Reals
from truchet.geometry.paths import Paths

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones

_MEASURED = 0.94
"""Room is measured between points. Lines may be nearer by this much."""
_FULLEST, _FULLEST_PASSAGE = 0.7, 0.88
"""Of the tightest place, what a line of one width takes at most."""
_HAIRLINE, _GAP = 0.06, 0.11
"""In cells: the thinnest of a swelling line, and the least that it leaves of a corridor."""
_SURE_PIXELS, _COARSEST = 1.5, 0.14
"""A line or a gap of so many pixels is unbroken. Where that is more than so much of a cell, the tones would be lost."""
_DARKEST = 0.5
"""The usual width of a swelling line in a shadow, which is what style.line_width sets."""
_DETAIL = 0.09
"""By how much a tone differs from those round it, in a detail."""
_ONE_WIDTH = 0.33
"""Of walls that shade by their spacing: over half of the paper, where they are closest."""
_IN_COLOUR = 0.42
"""The least tone of walls in a picture's colours, which a hairline could not show."""
_WEIGHED = 0.25
"""The length of a passage that has one width."""
_FRAME, _NEAR_FRAME = 0.3, 1.5
"""In cells: the width of the outer wall among swelling lines, and how far from it they are held back."""
_FINE = 0.01
"""Curves that meet share their points exactly, so a very fine lattice can match them."""


class _Drawn(NamedTuple):
    design: Design
    bare: Bare
    """What its walls must keep off."""
    frame: Points
    """The points of the outer wall."""


def engraved_scene(options: Maze, fit: GridFit, carved: Carved, design: Design, tones: "Tones | None") -> Scene:
    settings = fit.sheet.settings
    kind = GRIDS[options.grid]
    if fit.style.one_line:
        drawn = _in_one_line(carved, design, kind)
    elif kind.flows:
        drawn = _flowing(carved, design, tones)
    else:
        drawn = _Drawn(design, _ways(carved), carved.grid.sides.vertices[on_rim(carved.grid)])
    walls = drawn.design.walls()
    if drawn.design is not design:  # They are curves already.
        fit = fit._replace(style=replace(fit.style, rounded=False))
    room = drawn.bare.room_along(walls) * _MEASURED
    neck = 2 * float(room.min())
    design = replace(
        drawn.design,
        walls=lambda: walls,
        sharp=False,
        necks=lambda: [Neck(neck)],
        necks_are_exact=not carved.is_flat,
        spacing=neck,
        route_room=lambda maze: 0,
    )
    fitted = _fitted_to_room(options, fit, carved, walls, room, drawn.frame, tones)
    if not fitted and settings.style.line_width is None:
        fullest = neck * (_FULLEST_PASSAGE if fit.style.draws_passages else _FULLEST)
        fit = fit._replace(line_width=min(fit.line_width, fullest))
    usual_width = fitted.usual if fitted else fit.line_width
    design = replace(design, thickness=fit.style.thickness(carved.grid.corridor, usual_width))
    if fitted:
        fit = fit._replace(line_width=fitted.widest)
        if fit.style.draws_passages:
            design = replace(design, spacing=fitted.widest + fitted.leaves)  # However wide, two never come nearer.
    scene = grid_scene(fit, design, tones)
    lines = replace(
        scene.lines[0],
        weight=fitted.shares if fitted else None,
        leaves=fitted.leaves if fitted else 0,
        pieces=lambda: linework.piece_ranks(walls, _FINE),
    )
    picture = tones.deep_colours if tones and STROKES[settings.style.stroke].by_picture else scene.picture
    return replace(scene, lines=(lines,), picture=picture, one_stroke=fit.style.one_line)


def _centre_lines(carved: Carved) -> Paths:
    return carved.graph.centre_lines(2 * level_passages(carved.graph))


def _ways(carved: Carved) -> Bare:
    return Bare(_centre_lines(carved), carved.grid.centres)


def _flowing(carved: Carved, design: Design, tones: "Tones | None") -> _Drawn:
    grid = carved.grid
    ways = _ways(carved)
    darkness: Reals = np.zeros(len(grid.sides.vertices))
    detailed: Flags = np.zeros(len(darkness), bool)
    if tones:
        raster, pixels = tones.for_engraving
        darkness = raster.read(pixels, grid.sides.vertices)
        detailed = np.abs(darkness - raster.read(raster.blurred(pixels, 1), grid.sides.vertices)) > _DETAIL
    sides, standing = smooth_walls(grid, carved.standing(design.maze.openings), ways, darkness)
    walls = sides.only(standing)
    fixed = on_rim(grid)
    smooth = replace(
        design, walls=lambda: curves(walls, fixed, ways, detailed), areas=lambda maze: (sides, grid.cells.reshape(-1))
    )
    return _Drawn(smooth, ways, sides.vertices[fixed])


def _in_one_line(carved: Carved, design: Design, kind: GridKind) -> _Drawn:
    """The line is closed, so the ends lie inside it."""
    grid = carved.grid
    maze = design.maze
    ways = _ways(carved)
    if kind.flows:
        grid = replace(grid, sides=smooth_sides(grid, ~carved.passages, ways))
    # On an uneven grid, a way is two lines that meet in the gap.
    gaps = _centre_lines(carved).segments.end[::2] if kind.uneven else grid.sides.only(carved.passages).segments.at(0.5)
    loop = loop_round(grid, carved.passages, gaps)
    if kind.fits_outline:
        loop = half_way(loop, ways, Bare(Paths.apart(grid.sides.only(~carved.passages).segments), grid.centres[:0]))
    closed = maze.between(End(maze.entrance.cell), [End(end.cell) for end in maze.exits])
    everywhere = np.ones(len(loop.points), bool)
    line = curves(loop.line, ~everywhere, ways, everywhere)
    lined = replace(design, walls=lambda: line, lanes=lambda: closed, areas=lambda maze: loop.floor())
    return _Drawn(lined, ways, grid.centres[:0])


def _fitted_to_room(
    options: Maze, fit: GridFit, carved: Carved, walls: Paths, room: Reals, frame: Points, tones: "Tones | None"
) -> Widths | None:
    """None if the lines have one width. `room` is that along the walls."""
    swells = tones is not None and SHADINGS[shading_of(options)].swells
    if tones and fit.style.draws_passages:
        ways = _centre_lines(carved)
        ways = ways.divided(ways.segments.lengths / _WEIGHED)
        between_walls = Bare(walls, walls.starts).room_along(ways) * _MEASURED
        return _fitted(fit, ways, between_walls, frame, tones, swells=swells)
    is_automatic = fit.sheet.settings.style.line_width is None
    if swells or (is_automatic and (tones or fit.style.one_line)):
        return _fitted(fit, walls, room, frame, tones, swells=swells)
    return None


def _fitted(fit: GridFit, inked: Paths, room: Reals, frame: Points, tones: "Tones | None", *, swells: bool) -> Widths:
    """Each line as wide as its tone asks and its room allows."""
    settings = fit.sheet.settings
    pixels = _SURE_PIXELS * INCH / settings.page.dpi / fit.placement.scale
    if pixels > _COARSEST:
        pixels = 0
    hairline, gap = max(pixels, _HAIRLINE), max(pixels, _GAP)
    points = inked.points()[0]
    is_automatic = settings.style.line_width is None
    if tones and swells:
        raster, darkness = tones.for_engraving
        if STROKES[settings.style.stroke].by_picture:
            darkness = _IN_COLOUR + (1 - _IN_COLOUR) * darkness
        widths = swollen(inked, room, raster, darkness, gap) * (1 if is_automatic else fit.line_width / _DARKEST)
        if len(frame):
            # Ways stop short of the frame. Walls would swell into that room until they met, and leave holes behind.
            from_frame = Bare(Paths.empty(), frame).room(points, within=_NEAR_FRAME)
            widths = np.where(from_frame == 0, _FRAME, np.minimum(widths, _FRAME + from_frame**2 / 2))
    elif tones and is_automatic:
        widths = np.full(len(points), _ONE_WIDTH / (2 if fit.style.one_line else 1))
    else:
        widths = np.full(len(points), fit.line_width)
    return Widths.at(points, np.maximum(np.minimum(widths, 2 * room - gap), hairline), room)
