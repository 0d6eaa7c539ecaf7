"""How many tiles go round a form, and how they repeat."""

import math

from mazeart.base.errors import InputError
from mazeart.maze.choice.levels import LEVELS
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.sheet import Sheet
from mazeart.subjects.tiling.forms.plan import least_tile, room_round_poles
from truchet.forms import FORMS
from truchet.forms.tube import Tube, steps_of
from truchet.repeats import SYMMETRIES

_FEWEST = 8
"""Tiles round. With fewer, each is over twice the size of its neighbour."""
_MAZE_HUB = 0.2
"""Of its radius. A maze has as many tiles as the pen can draw round such a hub, within these multiples of the usual:"""
_FEWEST_IN_A_MAZE, _MOST_IN_A_MAZE = 0.5, 2
_STEEPEST = 2
"""The most twist, as a multiple of the columns."""
_OF_MIXED_SIZES = 2
"""How many more tiles go round where they divide, since the largest would otherwise look bent."""


def tube_of(tiled: TilingSettings, sheet: Sheet, *, falls: bool) -> Tube:
    """One that `falls` repeats along its radius, whether or not `rows` asks for that."""
    options = tiled.options
    motions = SYMMETRIES[options.symmetry]
    turns = 1 + sum(not motion.reflects for motion in motions)
    repeats = math.lcm(options.repeats, turns)
    across, down = steps_of(tiled.tile_set)
    columns = _columns(tiled, sheet, across * repeats)
    period = options.rows
    if period is not None:
        _check_multiple(period, down, "rows")
    elif falls:  # The art then doubles in size.
        period = _nearest_multiple(columns * math.log(2) / (2 * math.pi) / tiled.tile_set.row_height, down)
    is_mirrored = any(motion.reflects for motion in motions)
    return Tube(tiled.tile_set, columns, _twist(tiled, columns, down * repeats), repeats, is_mirrored, period)


def _nearest_multiple(count: float, step: int) -> int:
    return step * max(1, round(count / step))


def _check_multiple(count: int, step: int, name: str) -> None:
    if count % step:
        below = count - count % step
        near = " or ".join(str(each) for each in (below, below + step) if each)
        raise InputError(
            f"must be a multiple of {step} for the pattern to join all the way round; use {near}", f"truchet.{name}"
        )


def _columns(tiled: TilingSettings, sheet: Sheet, step: int) -> int:
    options = tiled.options
    if options.columns is not None:
        if options.columns < _FEWEST:
            problem = f"is the number of tiles round a form; use at least {step * math.ceil(_FEWEST / step)}"
            raise InputError(problem, "truchet.columns")
        _check_multiple(options.columns, step, "columns")
        return options.columns
    assert options.form is not None
    usual = tiled.traits.columns * FORMS[options.form].columns
    if tiled.traits.divides:
        usual *= _OF_MIXED_SIZES
    if tiled.mode.is_maze:
        radius = room_round_poles(tiled, sheet)
        tile_at_hub = least_tile(tiled, sheet) * (2**tiled.depth if options.rows else 1)
        round_the_hub = 2 * math.pi * _MAZE_HUB * radius / tile_at_hub
        size = LEVELS[options.difficulty].size if options.difficulty else 1
        usual = max(min(round_the_hub, _MOST_IN_A_MAZE * usual) * size, _FEWEST_IN_A_MAZE * usual)
    return step * math.ceil(max(usual, _FEWEST) / step)


def _twist(tiled: TilingSettings, columns: int, step: int) -> int:
    options = tiled.options
    assert options.form is not None
    usual = FORMS[options.form].twist
    if not usual:
        return 0
    if options.twist is None:
        return _nearest_multiple(usual * columns / tiled.tile_set.row_height, step)
    if abs(options.twist) > _STEEPEST * columns:
        raise InputError(f"is too steep for {columns} columns; use at most {_STEEPEST * columns}", "truchet.twist")
    _check_multiple(options.twist, step, "twist")
    return options.twist
