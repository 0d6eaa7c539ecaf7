"""A flat tiling on its page."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.ends import CORNER_TO_CORNER
from mazeart.maze.fineness import with_suitable_count
from mazeart.maze.tiled.edits import turned_freely
from mazeart.maze.tiled.floor import Ground, plain
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.schema import Settings
from mazeart.styling.scene import Scene
from mazeart.styling.sheet import Sheet
from mazeart.subjects.ends import end_requests, long_enough, well_placed
from mazeart.subjects.figures import Figure
from mazeart.subjects.inset import inscribed, with_clearing
from mazeart.subjects.request import request_of
from mazeart.subjects.reveal import Hidden, check_levels, is_on_paper
from mazeart.subjects.tiling import repeating
from mazeart.subjects.tiling.choice import Edge, chosen_tiling, following
from mazeart.subjects.tiling.counts import cell_side, figures_on, grid_size, has_automatic_counts
from mazeart.subjects.tiling.drawn import painted, warn_of_drawings
from mazeart.subjects.tiling.fit import fitted
from mazeart.subjects.tiling.parts import partition, tiling_lines
from mazeart.subjects.tiling.ribbons import stacked
from mazeart.subjects.tiling.rules import check_combination, check_room, check_tiling
from mazeart.subjects.widths import never_shut
from truchet import Tiling
from truchet.geometry.box import Box
from truchet.geometry.outline import Rectangle
from truchet.repeats import SYMMETRIES, symmetric

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones

_RIM = 2.5
"""The least of the tiling that is left round a clearing, in smallest tiles."""


class _Site(NamedTuple):
    """All that is settled before any tile is chosen."""

    tiled: TilingSettings
    sheet: Sheet
    size: tuple[int, int]
    tones: "Tones | None"
    bounds: Bounds | None
    hidden: Hidden | None


def tiling_scene(settings: Settings, given: Tiling | None = None) -> Scene:
    """`given` stands in for the tiling that the settings would choose."""
    tiled = TilingSettings.of(settings, given)
    automatic = tiled.options.refit and has_automatic_counts(tiled.options) and not given
    return with_suitable_count(partial(_counted_scene, tiled, given), automatic=automatic)


def _counted_scene(tiled: TilingSettings, given: Tiling | None, finer: float) -> Scene:
    settings = tiled.settings
    site = _site(tiled, given, finer)
    # Small tiles all round a page would be a frame.
    along_outline = following(None if site.sheet.to_the_edge and not settings.inset else site.bounds)

    def divided_by(seed: int, edge: Edge) -> Scene:
        at_most = partial(_scene, site, given or _tiling(site, seed, edge), seed)
        return never_shut(at_most, settings) if tiled.mode.is_maze and tiled.automatic_width else at_most(np.inf)

    def build(seed: int) -> Scene:
        if site.hidden and tiled.traits.divides and not given:
            from mazeart.subjects.tiling.clumps import with_sizes_in_clumps

            return with_sizes_in_clumps(partial(divided_by, seed), along_outline, seed)
        return divided_by(seed, along_outline)

    scene = long_enough(build, settings.seed, tiled.options.min_length if tiled.mode.is_maze else 1, "truchet")
    if site.hidden:
        scene = site.hidden.judged(scene, settings, cell_side(tiled), "truchet.columns")
    return inscribed(scene, settings.inset, site.bounds)


def _site(tiled: TilingSettings, given: Tiling | None, finer: float) -> _Site:
    sheet = Sheet(tiled.settings)
    check_combination(tiled)
    warn_of_drawings(tiled)
    figure, hidden = figures_on(tiled, sheet.room)
    size = (given.columns, given.rows) if given else grid_size(tiled, sheet.room, figure, hidden, finer)
    size = repeating.repeatable(tiled, size, sheet)
    tones = _tones(tiled, size)
    bounds = _bounds(tiled, sheet, figure, size)
    if bounds:
        repeating.check_shape(tiled, size, bounds)
    if hidden:
        host = bounds.outer if bounds else Rectangle(tiled.tile_set.box(*size))
        hidden = hidden.over(host, bounds.clearing if bounds else None)
        hidden.check(cell_side(tiled), size[0], "truchet.columns")
        if tiled.depth and is_on_paper(tiled.settings.page):
            check_levels(sheet.room.width / size[0], tiled.depth + 1)
    return _Site(tiled, sheet, size, tones, bounds, hidden)


def _tones(tiled: TilingSettings, size: tuple[int, int]) -> "Tones | None":
    options = tiled.options
    if not options.image:
        return None
    from mazeart.subjects.tones import Tones, warn_if_coarse

    if has_automatic_counts(options):
        warn_if_coarse(size[0], 2**tiled.depth / (2 if tiled.sized else 1), "truchet.columns", with_pen=tiled.sized)
    box = tiled.tile_set.box(*size)
    return Tones(tiled.settings, "truchet.image", options.image, box, 0.5**tiled.depth, portrait=options.portrait)


def _bounds(tiled: TilingSettings, sheet: Sheet, figure: Figure | None, size: tuple[int, int]) -> Bounds | None:
    box = tiled.tile_set.box(*size)
    inset = tiled.settings.inset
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
        bounds = Bounds(Rectangle(sheet.page_within(box, wall)), setting)
    placement = fitted(tiled, sheet, bare, np.inf, _shape_box(bounds)).placement
    return with_clearing(bounds, sheet, placement, _RIM * bare.smallest)


def _shape_box(bounds: Bounds | None) -> Box | None:
    return bounds.outer.box if bounds and bounds.shaped else None


def _tiling(site: _Site, seed: int, edge: Edge) -> Tiling:
    tiled = site.tiled
    if site.tones is None:
        return symmetric(chosen_tiling(tiled, site.size, seed, edge), SYMMETRIES[tiled.options.symmetry], seed)
    from mazeart.subjects.tiling.steering import steered

    return steered(tiled, site.size, site.tones, seed, edge)


def _scene(site: _Site, tiling: Tiling, seed: int, widest: float) -> Scene:
    tiled, sheet, _, tones, bounds, hidden = site
    fit = fitted(tiled, sheet, tiling, widest, _shape_box(bounds))
    check_tiling(tiled, tiling, fit)
    ends = end_requests(tiled.options, fit.placement, hidden.usual_ends if hidden else CORNER_TO_CORNER)
    ends = well_placed(ends, sheet, fit.placement)
    counts = tiling.columns, tiling.rows
    request = request_of(tiled.settings, seed, ends, hidden.outline if hidden else None, counts)
    motions = repeating.motions_of(tiled, counts)
    symmetry = motions[: len(SYMMETRIES[tiled.options.symmetry])]

    if not tiled.mode.turns:
        tiling = turned_freely(Ground(tiling, fit.thickness, bounds), request.edits, symmetry)
    design = tiled.mode.build(Ground(tiling, fit.thickness, bounds), request)
    check_room(tiled, fit, design.tightest)
    # A repeat is drawn amid its own copies.
    around = repeating.surrounded(tiling, sheet) if tiled.options.wrap else tiling
    shown = plain(Ground(around, fit.thickness), request) if tiled.options.wrap else design

    # Which scraps are left out must not depend on the fill, which thins the lines.
    loose = fitted(tiled.unfilled, sheet, tiling, widest, _shape_box(bounds)) if bounds else fit
    strands, *frame = tiling_lines(tiled, fit, loose, shown, bounds, motions)
    scene = Scene(
        placement=fit.placement,
        extent=fit.extent,
        unit=tiling.smallest,
        corridors=design,
        lines=(replace(strands, weight=tones.weight if tones and tiled.weighted else None), *frame),
        tiling=tiling,
        ink=lambda: shown.topology().ink,
        regions=lambda: partition(shown.topology(), tiled.settings.seed, motions, loose=tiled.mode.one_stroke),
        folded=partial(repeating.folded, motions=symmetry),
        picture=tones.colours if tones else None,
        one_stroke=tiled.mode.one_stroke,
    )
    scene = stacked(scene, tiled, around, motions)
    tiles = around if tiled.options.wrap else design.topology().tiling  # A maze may have turned some.
    return painted(scene, tiled, tiles, bounds.outline if bounds else Rectangle(around.box))
