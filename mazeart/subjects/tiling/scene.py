"""A tiling on its page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from mazeart.base.errors import InputError, log
from mazeart.drawing import linework
from mazeart.maze.bridges import Bounds
from mazeart.maze.design import Design
from mazeart.maze.ends import CORNER_TO_CORNER
from mazeart.maze.fineness import with_suitable_count
from mazeart.maze.tiled.edits import turned_freely
from mazeart.maze.tiled.floor import Ground, plain
from mazeart.maze.tiled.rims import without_crumbs
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.schema import Settings, Truchet
from mazeart.styling.scene import Lines, Partition, Scene
from mazeart.styling.sheet import Sheet
from mazeart.subjects.edge import off_the_corners, page_within
from mazeart.subjects.ends import end_requests, long_enough, off_the_gaps
from mazeart.subjects.figures import Figure, figure_of
from mazeart.subjects.inset import inscribed, with_clearing
from mazeart.subjects.request import request_of
from mazeart.subjects.reveal import Hidden, check_levels, is_on_paper, levels_for_pencil
from mazeart.subjects.roomy_ends import roomy
from mazeart.subjects.tiling.choice import Edge, cell_side, chosen_tiling, following, grid_size
from mazeart.subjects.tiling.clumps import with_sizes_in_clumps
from mazeart.subjects.tiling.drawn import painted, warn_of_drawings
from mazeart.subjects.tiling.fit import FRAME_OUTSET, Fit, fitted
from mazeart.subjects.tiling.repeating import (
    check_shape,
    folded,
    merged_paths,
    merged_regions,
    motions_of,
    repeatable,
    surrounded,
)
from mazeart.subjects.tiling.ribbons import stacked
from mazeart.subjects.tiling.rules import check_combination, check_room, check_tiling
from mazeart.subjects.widths import never_shut
from truchet import Tiling, Topology
from truchet.arrays import Indices
from truchet.crossings import Crossings
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline, Rectangle
from truchet.geometry.paths import Paths
from truchet.repeats import SYMMETRIES, Motion, symmetric

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones

_RIM = 2.5
"""The least of the tiling that is left round a clearing, in smallest tiles."""
_CRUMB = 0.45
"""A scrap of a strand shorter than this share of the smallest tile is left out."""


def tiling_scene(settings: Settings, given: Tiling | None = None) -> Scene:
    """`given` stands in for the tiling that the settings would choose."""
    assert settings.truchet is not None
    automatic = not given and _is_counted_to_suit(settings.truchet)
    return with_suitable_count(partial(_counted_scene, settings, given), automatic=automatic)


def _is_counted_to_suit(options: Truchet) -> bool:
    return options.refit and not (options.layout or options.columns or options.rows)


def with_levels_for_reveal(settings: Settings) -> Settings:
    """The usual number of tile sizes falls, if a pencil could not follow the smallest. One size is too few."""
    tiled = TilingSettings.of(settings)
    options = tiled.options
    is_automatic = tiled.depth and options.levels == Truchet().levels and _is_counted_to_suit(options)
    if not (is_automatic and is_on_paper(settings.page)):
        return settings
    room = Sheet(settings).room
    figure = figure_of(options, "truchet")
    hidden = Hidden.of(settings.reveal, figure.outline if figure else Rectangle(room))
    columns, _ = grid_size(tiled, room, figure, hidden)
    levels = levels_for_pencil(room.width / columns)
    if not 1 < levels < options.levels:
        return settings
    log.info("truchet.levels is %d here, as a pencil could not follow smaller tiles.", levels)
    return msgspec.structs.replace(settings, truchet=msgspec.structs.replace(options, levels=levels))


def _counted_scene(settings: Settings, given: Tiling | None, finer: float) -> Scene:
    sheet, tiled = Sheet(settings), TilingSettings.of(settings, given)
    check_combination(tiled)
    warn_of_drawings(tiled)
    figure = figure_of(tiled.options, "truchet")
    hidden = Hidden.of(settings.reveal, figure.outline if figure else Rectangle(sheet.room))
    size = (given.columns, given.rows) if given else grid_size(tiled, sheet.room, figure, hidden, finer)
    size = repeatable(tiled, size, sheet)
    tones, bounds = _tones(tiled, size), _bounds(tiled, sheet, figure, size)
    check_shape(tiled, size, bounds)
    if hidden:
        host = bounds.outer if bounds else Rectangle(tiled.tile_set.box(*size))
        hidden = hidden.over(host, bounds.clearing if bounds else None)
        hidden.check(hidden.host.box.width / cell_side(tiled), size[0], "truchet.columns")
        if tiled.depth and is_on_paper(settings.page):
            check_levels(sheet.room.width / size[0], tiled.depth + 1)

    # Small tiles all round a page would be a frame.
    along_outline = following(None if sheet.to_the_edge and not settings.inset else bounds)

    def build(seed: int) -> Scene:
        if hidden and tiled.traits.divides and not given:
            return with_sizes_in_clumps(partial(divided_by, seed), along_outline, seed)
        return divided_by(seed, along_outline)

    def divided_by(seed: int, edge: Edge) -> Scene:
        tiling = given or _tiling(tiled, size, tones, seed, edge)
        at_most = partial(_scene, tiled, sheet, tiling, seed, tones, bounds, hidden)
        return never_shut(at_most, settings) if tiled.mode.is_maze and tiled.automatic_width else at_most(np.inf)

    scene = long_enough(build, settings.seed, tiled.options.min_length if tiled.mode.is_maze else 1, "truchet")
    if hidden:
        scene = hidden.judged(scene, settings, hidden.host.box.width / cell_side(tiled), "truchet.columns")
    return inscribed(scene, settings.inset, bounds)


def _tiling(tiled: TilingSettings, size: tuple[int, int], tones: "Tones | None", seed: int, edge: Edge) -> Tiling:
    if tones is None:
        return symmetric(chosen_tiling(tiled, size, seed, edge), SYMMETRIES[tiled.options.symmetry], seed)
    from mazeart.subjects.tiling.steering import steered

    return steered(tiled, size, tones, seed, edge)


def _bounds(tiled: TilingSettings, sheet: Sheet, figure: Figure | None, size: tuple[int, int]) -> Bounds | None:
    box, inset = tiled.tile_set.box(*size), tiled.settings.inset
    # Where the box cuts through corridors anywhere, it is a shape like any other.
    ragged = (tiled.tile_set.overruns or tiled.traits.misfit) and not (tiled.options.wrap or tiled.traits.band_lines)
    # A turned maze would shun cut tiles, so it keeps them whole if it can.
    fills_page = sheet.to_the_edge and not tiled.mode.one_stroke and (ragged or not tiled.mode.turns)
    if not (figure or inset or ragged or fills_page):
        return None
    setting = "inset" if inset else "truchet.columns"
    bounds = figure.within(box) if figure else Bounds(Rectangle(box), setting, shaped=bool(ragged))
    # The tiles follow the clearing, so it is sized before they are chosen, on the page as one of the smallest lies.
    first = np.zeros(1, np.int8)
    bare = Tiling(tiled.tile_set, *size, first, first, first, first + tiled.depth)
    if fills_page:
        wall = fitted(tiled, sheet, bare, np.inf, box).extent.left - box.left
        bounds = Bounds(Rectangle(page_within(box, sheet, wall)), setting)
    return with_clearing(
        bounds, inset, sheet, fitted(tiled, sheet, bare, np.inf, _shape_box(bounds)).placement, _RIM * bare.smallest
    )


def _shape_box(bounds: Bounds | None) -> Box | None:
    return bounds.outer.box if bounds and bounds.shaped else None


def _tones(tiled: TilingSettings, size: tuple[int, int]) -> "Tones | None":
    if not tiled.options.image:
        return None
    from mazeart.subjects.tones import Tones, warn_if_coarse

    if tiled.options.columns is None and tiled.options.rows is None and tiled.options.layout is None:
        warn_if_coarse(size[0], 2**tiled.depth / (2 if tiled.sized else 1), "truchet.columns", with_pen=tiled.sized)
    return Tones(
        tiled.settings,
        "truchet.image",
        tiled.options.image,
        tiled.tile_set.box(*size),
        0.5**tiled.depth,
        portrait=tiled.options.portrait,
    )


def _scene(
    tiled: TilingSettings,
    sheet: Sheet,
    tiling: Tiling,
    seed: int,
    tones: "Tones | None",
    bounds: Bounds | None,
    hidden: Hidden | None,
    widest: float,
) -> Scene:
    fit = fitted(tiled, sheet, tiling, widest, _shape_box(bounds))
    check_tiling(tiled, tiling, fit)
    ends = end_requests(tiled.options, fit.placement, (hidden.usual_ends if hidden else None) or CORNER_TO_CORNER)
    ends = off_the_corners(roomy(ends, tiled.settings, fit.placement), sheet, fit.placement)
    ends = off_the_gaps(ends, tiled.settings, fit.placement)
    counts = tiling.columns, tiling.rows
    request = request_of(tiled.settings, seed, ends, hidden.outline if hidden else None, counts)
    motions = motions_of(tiled, counts)
    symmetry = motions[: len(SYMMETRIES[tiled.options.symmetry])]
    if not tiled.mode.turns:
        tiling = turned_freely(Ground(tiling, fit.thickness, bounds), request.edits, symmetry)
    corridors = tiled.mode.build(Ground(tiling, fit.thickness, bounds), request)
    check_room(tiled, fit, corridors.tightest)
    around = surrounded(tiling, sheet) if tiled.options.wrap else tiling
    shown = plain(Ground(around, fit.thickness), request) if tiled.options.wrap else corridors
    # Which scraps are left out must not depend on the fill, which thins the lines.
    loose = fitted(tiled.unfilled, sheet, tiling, widest, _shape_box(bounds)) if bounds else fit
    strands, *frame = tiling_lines(tiled, fit, loose, shown, bounds, motions)
    scene = Scene(
        placement=fit.placement,
        extent=fit.extent,
        unit=tiling.smallest,
        corridors=corridors,
        lines=(replace(strands, weight=tones.weight if tones and tiled.weighted else None), *frame),
        tiling=tiling,
        ink=lambda: shown.topology().ink,
        regions=lambda: partition(shown.topology(), tiled.settings.seed, motions, loose=tiled.mode.one_stroke),
        folded=partial(folded, motions=symmetry),
        picture=tones.colours if tones else None,
        one_stroke=tiled.mode.one_stroke,
    )
    if tiled.lines > 1:
        style = tiled.settings.style
        casing = sheet.in_units(style.casing_width, fit.placement, tiling.smallest) if style.casing else 0
        scene = stacked(scene, tiled, around, motions, casing)
    if any(motif.look for motif in tiling.tile_set.motifs):
        tiles = around if tiled.options.wrap else corridors.topology().tiling  # A maze may have turned some.
        scene = painted(scene, tiled, tiles, bounds.outline if bounds else Rectangle(around.box))
    return scene


def tiling_lines(
    tiled: TilingSettings, fit: Fit, loose: Fit, corridors: Design, bounds: Bounds | None, motions: tuple[Motion, ...]
) -> list[Lines]:
    border = bounds.outline if bounds else Rectangle(corridors.topology().tiling.box)
    frays = bounds is not None and tiled.frays
    strands = cache(partial(_tidied, corridors.topology(), border, loose) if frays else corridors.walls)
    frame, rim = (cache(part if fit.frame_width else Paths.empty) for part in (corridors.frame, corridors.rim))

    @cache
    def pieces() -> list[Indices]:
        parts = [strands(), frame(), rim()]
        return np.split(linework.piece_ranks(Paths.concat(parts), corridors.unit), np.cumsum([len(p) for p in parts]))

    def pieces_of(part: int) -> Callable[[], Indices] | None:
        joined = tiled.mode.is_maze or tiled.tile_set.corner_walls
        if motions and part == 0:
            return lambda: merged_paths(
                strands(), pieces()[0] if joined else np.arange(len(strands())), motions, corridors.unit
            )
        return (lambda: pieces()[part]) if joined else None

    count, span, lined = tiled.lines, fit.thickness - fit.line_width, fit.line_width > 0
    # A single line never meets the border, however near it comes.
    lines = [
        Lines(
            "strand",
            strands,
            fit.line_width,
            "butt" if tiled.interlaced and tiled.settings.style.ends == "cut" else "round",
            count,
            span,
            None if tiled.mode.one_stroke else border,
            fit.flush,
            pieces=pieces_of(0),
            crossings=cache(lambda: Crossings.alternating(Topology(corridors.topology().tiling).curves))
            if tiled.interlaced
            else None,
        )
    ]
    if fit.frame_width:
        outset = 0 if lined else FRAME_OUTSET * fit.frame_width
        lines.append(
            Lines("frame", frame, fit.frame_width, "round" if lined else "butt", outset=outset, pieces=pieces_of(1))
        )
    if fit.frame_width and bounds:
        lines.append(Lines("frame", rim, fit.line_width, pieces=pieces_of(2)))
    return lines


def _tidied(topology: Topology, border: Outline, fit: Fit) -> Paths:
    """Strands in a shape, less the scraps that would fray its edge. Round ends stop short, so as to stay inside."""
    within = border if fit.flush else border.grown(-fit.thickness / 2)
    kept = without_crumbs(
        Topology(topology.tiling).curves, within, max(_CRUMB * topology.tiling.smallest, 2 * fit.thickness)
    )
    return kept.paths(kept.strands(fewest=topology.tiling.tile_set.traits.strands != "curves"))


def partition(topology: Topology, seed: int, motions: tuple[Motion, ...], *, loose: bool) -> Partition:
    """Where the curves stand `loose` of the border, the region that lines it is just the page."""
    regions = merged_regions(topology.regions, motions, topology.tiling.smallest) if motions else topology.regions

    def colouring(palette: Sequence[Hashable]) -> Indices:
        distinct = [palette.index(colour) for colour in dict.fromkeys(palette)]
        if (found := regions.colouring(len(distinct), seed)) is None:
            problem = (
                f"{len(distinct)} colours are too few for neighbouring regions to differ; list {len(distinct) + 1}"
            )
            raise InputError(f"{problem} or more", "style.palette")
        return np.asarray(np.take(distinct, found))

    page = regions.right[-2] if loose or topology.tiling.border != "cut" else -1
    return Partition(regions.network, np.where(regions.right == page, -1, regions.right), colouring)
