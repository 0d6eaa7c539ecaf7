"""From a preset's [maze] to a scene: its cells are counted, laid, carved and given their walls."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.design import Design
from mazeart.maze.ends import CORNER_TO_CORNER
from mazeart.maze.fineness import with_suitable_count
from mazeart.maze.grid.carving import Carved, carve
from mazeart.maze.grid.grids import GRIDS
from mazeart.maze.grid.maze import finished, grid_design
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.preset import schema
from mazeart.styling.scene import Scene
from mazeart.subjects.ends import end_requests, long_enough, well_placed
from mazeart.subjects.figures import Figure, figure_of
from mazeart.subjects.grid import floors, laying
from mazeart.subjects.grid.counts import grid_counts, has_storeys, with_needed_counts
from mazeart.subjects.grid.scene import GridFit, checked_sheet, grid_scene
from mazeart.subjects.inset import inscribed
from mazeart.subjects.request import request_of
from mazeart.subjects.reveal import Hidden
from mazeart.subjects.widths import never_shut

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones


def generated_scene(settings: schema.Settings) -> Scene:
    options = settings.maze
    assert options is not None
    automatic = options.refit and not (options.columns or options.rows)
    return with_suitable_count(partial(_scene, settings, options), automatic=automatic)


def _scene(settings: schema.Settings, options: schema.Maze, finer: float) -> Scene:
    """With so many times the automatic count."""
    kind = GRIDS[options.grid]
    sheet = checked_sheet(settings)
    figure = figure_of(options, "maze")
    room = floors.room_of_one(options, sheet.room)
    host = figure.outline if figure else laying.own_edge(options, room).outer
    hidden = Hidden.of(settings.reveal, host, options.floors)
    is_smooth = laying.is_smooth(sheet, options, figure)
    _check_combination(settings, options, is_smooth=is_smooth)

    options = with_needed_counts(settings, figure, hidden, room)
    counts = grid_counts(options, figure.outline.box if figure else room, shaped=bool(figure), finer=finer)
    one_floor, fit, bounds, tones = laying.laid(sheet, options, figure, counts)
    whole = one_floor
    if has_storeys(options):
        whole, fit = floors.laid_out(one_floor, fit)
    tones = tones or laying.tones_over(settings, options, fit.extent if options.floors == 1 else one_floor.grid.box)

    count, count_setting = (counts[1], "maze.rows") if kind.round else (counts[0], "maze.columns")
    to_paint = None
    if hidden and bounds:
        hidden = hidden.over(bounds.outer, bounds.clearing)
        hidden.check(kind.cell_side, count, count_setting)
        to_paint = hidden.on_floors(floors.shifts_of(whole.grid, options.floors))
    ends = end_requests(options, fit.placement, _usual_ends(options, figure, hidden))
    ends = well_placed(ends, sheet, fit.placement)

    def draft(seed: int) -> Carved:
        if to_paint:
            return floors.all_open(options, whole, to_paint, seed)
        if has_storeys(options):
            return floors.carved_storeys(options, one_floor, whole, seed)
        return Carved(whole, carve(whole.grid, options.algorithm, seed, braid=options.braid, newest=options.newest))

    def build(seed: int) -> Scene:
        request = request_of(settings, seed, ends, to_paint, counts)
        carved, maze = finished(draft(seed), request, fit.style.thickness(whole.grid.corridor, fit.line_width))

        def at_most(widest: float) -> Scene:
            thinned = fit._replace(line_width=min(fit.line_width, widest))
            design = grid_design(carved, maze, thinned.style, thinned.line_width)
            design = replace(design, figure=request.figure, counts=counts)
            scene = _with_walls(options, thinned, carved, design, tones)
            return floors.signed(scene, carved, one_floor.grid.box, options.floors) if options.floors > 1 else scene

        return never_shut(at_most, settings) if is_smooth and settings.style.line_width is None else at_most(np.inf)

    scene = long_enough(build, settings.seed, options.min_length, "maze")
    if hidden:
        scene = hidden.judged(scene, settings, kind.cell_side, count_setting)
    return inscribed(scene, settings.inset, bounds)


def _check_combination(settings: schema.Settings, options: schema.Maze, *, is_smooth: bool) -> None:
    has_floors = options.floors > 1
    if GRIDS[options.grid].uneven and options.image and has_floors:
        raise InputError('cannot go with a picture on this grid; remove one, or use grid = "square"', "maze.floors")
    if WALL_STYLES[options.walls].one_line:
        for setting, given in (("braid", options.braid), ("weave", options.weave), ("floors", has_floors)):
            if given:
                raise InputError('would need several lines; remove it, or walls = "single-line"', f"maze.{setting}")
        if is_smooth:
            raise InputError('leaves no room for a single line; remove it, or use grid = "flow"', "maze.outline")
    if options.weave and options.grid != "square":
        raise InputError('needs passages that cross squarely; use grid = "square"', "maze.weave")
    if settings.inset and has_floors:
        raise InputError("would repeat the [inset] on every floor; remove one or the other", "maze.floors")


def _usual_ends(options: schema.Maze, figure: Figure | None, hidden: Hidden | None) -> tuple[str, str]:
    if hidden:
        return hidden.usual_ends
    if GRIDS[options.grid].round and options.floors == 1 and not figure:
        return ("centre", "top") if options.start == "centre" else ("top", "centre")
    return CORNER_TO_CORNER


def _with_walls(options: schema.Maze, fit: GridFit, carved: Carved, design: Design, tones: "Tones | None") -> Scene:
    if not (fit.style.one_line or GRIDS[options.grid].uneven):
        return grid_scene(fit, design, tones)
    from mazeart.subjects.grid.engraved import engraved_scene

    return engraved_scene(options, fit, carved, design, tones)
