"""What a tiling's scene is made of, flat or on a form: its lines and its regions."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing import linework
from mazeart.maze.bounds import Bounds
from mazeart.maze.design import Design
from mazeart.maze.tiled.rims import without_crumbs
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.scene import Lines, Partition
from mazeart.subjects.tiling.fit import FRAME_OUTSET, Fit
from mazeart.subjects.tiling.repeating import merged_paths, merged_regions
from truchet import Topology
from truchet.arrays import Indices
from truchet.crossings import Crossings
from truchet.geometry.outline import Outline, Rectangle
from truchet.geometry.paths import Paths
from truchet.repeats import Motion

_CRUMB = 0.45
"""A scrap of a strand shorter than this share of the smallest tile is left out."""
_STRANDS, _FRAME, _RIM = range(3)


def tiling_lines(
    tiled: TilingSettings, fit: Fit, loose: Fit, design: Design, bounds: Bounds | None, motions: tuple[Motion, ...]
) -> list[Lines]:
    """The strands, and then any frame. Scraps are judged by the widths in `loose`."""
    topology = design.topology()
    border = bounds.outline if bounds else Rectangle(topology.tiling.box)
    strands = cache(partial(_tidied, topology, border, loose) if bounds and tiled.frays else design.walls)
    frame = cache(design.frame if fit.frame_width else Paths.empty)
    rim = cache(design.rim if fit.frame_width else Paths.empty)
    are_joined = tiled.mode.is_maze or tiled.tile_set.corner_walls

    @cache
    def ranks() -> list[Indices]:
        parts = [strands(), frame(), rim()]
        return np.split(linework.piece_ranks(Paths.concat(parts), design.unit), np.cumsum([len(p) for p in parts]))

    def pieces_of(part: int) -> Callable[[], Indices] | None:
        return (lambda: ranks()[part]) if are_joined else None

    def with_their_images() -> Indices:
        pieces = ranks()[_STRANDS] if are_joined else np.arange(len(strands()))
        return merged_paths(strands(), pieces, motions, design.unit)

    @cache
    def crossings() -> Crossings:
        return Crossings.alternating(Topology(topology.tiling).curves)

    lines = [
        Lines(
            "strand",
            strands,
            fit.line_width,
            cap="butt" if tiled.interlaced and tiled.settings.style.ends == "cut" else "round",
            count=tiled.lines,
            span=fit.span,
            border=None if tiled.mode.one_stroke else border,  # A single line never meets it, however near it comes.
            flush=fit.flush,
            pieces=with_their_images if motions else pieces_of(_STRANDS),
            crossings=crossings if tiled.interlaced else None,
        )
    ]
    if not fit.frame_width:
        return lines
    if fit.line_width > 0:
        lines.append(Lines("frame", frame, fit.frame_width, pieces=pieces_of(_FRAME)))
    else:
        outset = FRAME_OUTSET * fit.frame_width
        lines.append(Lines("frame", frame, fit.frame_width, "butt", outset=outset, pieces=pieces_of(_FRAME)))
    if bounds:
        lines.append(Lines("frame", rim, fit.line_width, pieces=pieces_of(_RIM)))
    return lines


def _tidied(topology: Topology, border: Outline, fit: Fit) -> Paths:
    """Strands in a shape, less the scraps that would fray its edge. Round ends stop short, so as to stay inside."""
    tiling = topology.tiling
    within = border if fit.flush else border.grown(-fit.thickness / 2)
    shortest = max(_CRUMB * tiling.smallest, 2 * fit.thickness)
    kept = without_crumbs(Topology(tiling).curves, within, shortest)
    return kept.paths(kept.strands(fewest=tiling.tile_set.traits.strands != "curves"))


def partition(topology: Topology, seed: int, motions: tuple[Motion, ...], *, loose: bool) -> Partition:
    """Where the curves stand `loose` of the border, the region that lines it is just the page."""
    regions = merged_regions(topology.regions, motions, topology.tiling.smallest) if motions else topology.regions

    def colouring(palette: Sequence[Hashable]) -> Indices:
        distinct = [palette.index(colour) for colour in dict.fromkeys(palette)]
        count = len(distinct)
        if (found := regions.colouring(count, seed)) is None:
            problem = f"{count} colours are too few for neighbouring regions to differ; list {count + 1} or more"
            raise InputError(problem, "style.palette")
        return np.asarray(np.take(distinct, found))

    page = regions.right[-2] if loose or topology.tiling.border != "cut" else -1
    return Partition(regions.network, np.where(regions.right == page, -1, regions.right), colouring)
