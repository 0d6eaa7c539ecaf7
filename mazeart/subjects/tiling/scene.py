"""A tiling on its page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing import linework
from mazeart.maze.tiled.base import Brief, TiledMaze
from mazeart.preset.automatic import Tiled
from mazeart.preset.schema import Settings
from mazeart.styling.inked import SAFE_SHARE, Clearance
from mazeart.styling.scene import Lines, Partition, Scene
from mazeart.styling.sheet import Sheet
from mazeart.styling.styler import Styler
from mazeart.subjects.ends import end_requests, long_enough
from mazeart.subjects.tiling.choice import chosen_tiling, grid_size
from mazeart.subjects.tiling.fit import FRAME_OUTSET, SHUTTING, Fit, fitted
from mazeart.subjects.tiling.rules import check_combination, check_tiling
from truchet import Tiling, Topology
from truchet.arrays import Indices
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths

if TYPE_CHECKING:
    from mazeart.subjects.tiling.steering import Tones

_DOORS_TINT = 0.72


def tiling_scene(settings: Settings, given: Tiling | None = None) -> Scene:
    """`given` stands in for the tiling that the settings would choose."""
    sheet, tiled = Sheet(settings), Tiled.of(settings, given)
    check_combination(tiled)
    size = (given.columns, given.rows) if given else grid_size(tiled, sheet.room)
    tones = _tones(tiled, size)

    def build(seed: int) -> Scene:
        tiling = given or (tones.steer(tiled, size, seed) if tones else chosen_tiling(tiled, size, seed))
        return _never_shut(partial(_scene, tiled, sheet, tiling, seed, tones), tiled)

    return long_enough(build, settings.seed, tiled.options.min_length if tiled.mode.is_maze else 1, "truchet")


def _tones(tiled: Tiled, size: tuple[int, int]) -> "Tones | None":
    if not tiled.options.image:
        return None
    from mazeart.subjects.tiling.steering import Tones

    return Tones(tiled, size)


def _never_shut(build: Callable[[float], Scene], tiled: Tiled) -> Scene:
    """An automatic width that would all but shut a corridor gives way to one that leaves it plain to see."""
    scene = build(np.inf)
    if not (tiled.mode.is_maze and tiled.automatic_width):
        return scene
    clearance = Clearance(Styler(scene, tiled.settings))
    if clearance.exceeds((1 - SHUTTING) / SHUTTING * 2 * clearance.reach()):
        return scene
    return build(SAFE_SHARE * clearance.bare / scene.unit)


def _scene(tiled: Tiled, sheet: Sheet, tiling: Tiling, seed: int, tones: "Tones | None", widest: float) -> Scene:
    fit = fitted(tiled, sheet, tiling, widest)
    check_tiling(tiled, tiling, fit)
    corridors = tiled.mode.build(Brief(tiling, seed, fit.thickness, end_requests(tiled.options, fit.placement)))
    strands, *frame = _lines(tiled, fit, corridors)
    return Scene(
        sheet=sheet,
        placement=fit.placement,
        extent=fit.extent,
        unit=tiling.smallest,
        corridors=corridors,
        lines=(replace(strands, weight=tones.weight if tones and tiled.weighted else None), *frame),
        fill=tiled.fill,
        ink=lambda: corridors.topology.ink,
        tint=_DOORS_TINT * tiled.mode.opens_walls,
        regions=partial(_partition, corridors.topology, tiled.settings.seed),
        one_stroke=tiled.mode.one_stroke,
    )


def _lines(tiled: Tiled, fit: Fit, corridors: TiledMaze) -> list[Lines]:
    strands, frame = cache(corridors.strands), cache(corridors.frame if fit.frame_width else Paths.empty)

    @cache
    def pieces() -> list[Indices]:
        return np.split(linework.piece_ranks(Paths.concat([strands(), frame()]), corridors.unit), [len(strands())])

    joined = tiled.mode.is_maze or tiled.tile_set.corner_walls
    inner = Lines(
        "strand",
        strands,
        fit.line_width,
        count=tiled.settings.style.lines,
        span=fit.thickness - fit.line_width,
        border=Rectangle(corridors.tiling.box),
        flush=fit.flush,
        pieces=(lambda: pieces()[0]) if joined else None,
    )
    outer = Lines(
        "frame",
        frame,
        fit.frame_width,
        "round" if fit.line_width else "butt",
        outset=0 if fit.line_width else FRAME_OUTSET * fit.frame_width,
        pieces=(lambda: pieces()[1]) if joined else None,
    )
    return [inner, outer] if fit.frame_width else [inner]


def _partition(topology: Topology, seed: int) -> Partition:
    regions = topology.regions

    def colouring(palette: Sequence[Hashable]) -> Indices:
        distinct = [palette.index(colour) for colour in dict.fromkeys(palette)]
        if (found := regions.colouring(len(distinct), seed)) is None:
            problem = (
                f"{len(distinct)} colours are too few for neighbouring regions to differ; list {len(distinct) + 1}"
            )
            raise InputError(f"{problem} or more", "style.palette")
        return np.asarray(np.take(distinct, found))

    # Unless the border is cut, the region that lines the frame is just the page.
    page = -1 if topology.tiling.border == "cut" else regions.right[-2]
    return Partition(regions.network, np.where(regions.right == page, -1, regions.right), colouring)
