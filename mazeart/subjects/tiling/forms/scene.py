"""A form on its page. Its scene holds geometry that is already bent, and the scale at each place.

A pattern is first made as a flat scene, amid its own copies as a repeat is, so that all that is done to flat tiles is
done to these. Each part of that scene is then rolled up. A maze makes its own design, since its walls depend on where
the outline falls.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing import linework
from mazeart.maze.design import Design
from mazeart.maze.ends import CORNER_TO_CORNER
from mazeart.maze.request import Request
from mazeart.maze.tiled.edits import turned_freely
from mazeart.maze.tiled.floor import Ground, plain
from mazeart.maze.tiled.formed import designs
from mazeart.maze.tiled.formed.ground import FormGround
from mazeart.maze.tiled.formed.knot import tied
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.schema import Settings
from mazeart.styling.scene import Lines, Paintwork, Partition, Scene
from mazeart.styling.sheet import Sheet
from mazeart.subjects.ends import end_requests, long_enough, well_placed
from mazeart.subjects.inset import crosses_a_gap, inscribed
from mazeart.subjects.request import request_of
from mazeart.subjects.tiling.choice import chosen_tiling, most_tiles
from mazeart.subjects.tiling.drawn import painted, warn_of_drawings
from mazeart.subjects.tiling.fit import Fit, fitted
from mazeart.subjects.tiling.forms.counts import tube_of
from mazeart.subjects.tiling.forms.plan import Plan, plan_of
from mazeart.subjects.tiling.parts import partition, tiling_lines
from mazeart.subjects.tiling.ribbons import stacked
from mazeart.subjects.tiling.rules import check_combination, check_room, check_tiling
from mazeart.subjects.widths import never_shut
from truchet import Tiling, TilingError
from truchet.arrays import Indices, Points, Reals
from truchet.fields import Field, Sites, read
from truchet.forms.tube import Tube, mirrored
from truchet.geometry.fitting import fitted as as_arcs
from truchet.geometry.outline import Outline, Rectangle
from truchet.geometry.paths import Paths
from truchet.repeats import SYMMETRIES

_RIM_TO_HUB, _HUB_TO_RIM = ("top", "centre"), ("centre", "top")
_RING = 0.3
"""In tiles at the hub: the width of its ring, unless the lines that end under it are wider."""
_OF_A_NECK = 0.45
"""The most of one that an automatic line takes, where tiles stop dividing."""
_ROUNDNESS = 2e-4
"""In widths of an outline: how far the arcs that are drawn for it may be from its straight sides."""


class Pattern(NamedTuple):
    scene_at: Callable[[float], Scene]
    """Given a depth, in periods. The tiles flow out of the last hub, and depth 1 looks just as depth 0 does."""
    flat: Scene
    """Before it is rolled up."""
    tube: Tube
    plan: Plan


def form_scene(settings: Settings) -> Scene:
    tiled, sheet = _checked(settings)
    tube = tube_of(tiled, sheet, falls=False)
    plan = plan_of(tiled, sheet, tube)
    if not tiled.mode.is_maze:
        return _pattern(tiled, sheet, tube, plan).scene_at(0)

    def build(seed: int) -> Scene:
        at_most = partial(_maze, tiled, sheet, tube, plan, _tiles(tiled, tube, plan, seed), seed)
        return never_shut(at_most, settings) if tiled.automatic_width else at_most(np.inf)

    return _with_inset(long_enough(build, settings.seed, tiled.options.min_length, "truchet"), tiled, plan)


def falling(settings: Settings) -> Pattern:
    """Made to repeat along its radius, so that one can fall into it for ever."""
    tiled, sheet = _checked(settings)
    if tiled.mode.turns:
        raise InputError('ends at its hub, so nothing can fall into it; use maze = "none"', "truchet.maze")
    tube = tube_of(tiled, sheet, falls=True)
    return _pattern(tiled, sheet, tube, plan_of(tiled, sheet, tube))


def _checked(settings: Settings) -> tuple[TilingSettings, Sheet]:
    tiled = TilingSettings.of(settings)
    check_combination(tiled)
    warn_of_drawings(tiled)
    return tiled, Sheet(settings)


def _tiles(tiled: TilingSettings, tube: Tube, plan: Plan, seed: int) -> Tiling:
    """The block that repeats. A gradient is read where its tiles come to lie on the page."""
    box = plan.bounds.outer.box

    def on_the_page(field: Field) -> Field:
        def at(sites: Sites) -> Reals:
            places = box.clamp(plan.form(sites.centres + tube.margin))
            return np.asarray(read(field, sites._replace(centres=places, box=box)))

        return at if callable(field) else field

    def unless_too_small(split: Field) -> Field:
        def at(sites: Sites) -> Reals:
            halved = sites.side / 2 * plan.form.scale(plan.form(sites.centres + tube.margin))
            return np.where(halved >= plan.finest, read(split, sites), 0)

        return at

    _check_count(tiled, tube.columns * plan.rows, "columns")
    size = tube.columns // tube.repeats, tube.period or plan.rows
    block = chosen_tiling(tiled, size, seed, unless_too_small, on_the_page)
    _check_count(tiled, len(block) * tube.repeats * plan.rows // block.rows, "levels")
    return mirrored(block, seed) if tube.is_mirrored else block


def _check_count(tiled: TilingSettings, count: int, setting: str) -> None:
    if count > (most := most_tiles(tiled.tile_set)):
        problem = f"{count:,} tiles are more than the limit of {most:,}"
        raise TilingError(setting, f"{problem}; lower {setting}, or use a larger hub")


def _fit(tiled: TilingSettings, sheet: Sheet, plan: Plan, flat: Tiling, widest: float) -> Fit:
    fit = fitted(tiled, sheet, flat, widest, plan.bounds.outer.box)
    check_tiling(tiled, flat, fit)
    return fit


def _usual_ends(tiled: TilingSettings, plan: Plan, fit: Fit) -> tuple[str, str]:
    """A finish in the hub would be lost, if a gap between panels runs through it."""
    sheet = Sheet(tiled.settings)
    hubs = fit.placement.points(np.array([hub.box.centre for hub in plan.hubs]))
    is_hidden = sheet.has_gaps and not sheet.shows(hubs).all()
    if is_hidden:
        return CORNER_TO_CORNER
    return _HUB_TO_RIM if tiled.options.start == "centre" else _RIM_TO_HUB


def _request(tiled: TilingSettings, sheet: Sheet, tube: Tube, plan: Plan, fit: Fit, seed: int) -> Request:
    ends = end_requests(tiled.options, fit.placement, _usual_ends(tiled, plan, fit))
    ends = well_placed(ends, sheet, fit.placement, anywhere=False)
    return request_of(tiled.settings, seed, ends, None, (tube.columns, tube.period or plan.rows))


def _with_inset(scene: Scene, tiled: TilingSettings, plan: Plan) -> Scene:
    """It lies in the last hub."""
    scene = inscribed(scene, tiled.settings.inset, replace(plan.bounds, clearing=plan.hubs[-1]))
    if (scene.words or scene.emblem) and crosses_a_gap(plan.hubs[-1], Sheet(tiled.settings), scene.placement):
        cure = "use an odd number of panels and a smaller inset.size, or move the art with page.area"
        raise InputError(f"would hide the inset behind a gap, as a form's hub cannot move; {cure}", "page.panels")
    return replace(scene, clearing=plan.bounds.clearing)


def _scene(ground: FormGround, fit: Fit, design: Design, lines: tuple[Lines, ...]) -> Scene:
    return Scene(
        placement=fit.placement,
        extent=fit.extent,
        unit=ground.flat.smallest,
        tiling=ground.flat,
        corridors=design,
        lines=lines,
        local_scale=ground.scale,
        folded=partial(_folded, ground),
    )


def _folded(ground: FormGround, points: Points) -> Points:
    """Into one wedge, there and back, so that a ramp is as symmetric as the tiles and has no seam."""
    tube = ground.tube
    pole, *others = ground.form.poles
    if others or not (tube.repeats > 1 or tube.is_mirrored):
        return points
    spokes = 1j * (points - pole)
    angle = np.abs(np.angle(spokes**tube.repeats)) / tube.repeats
    return np.asarray(pole - 1j * np.abs(spokes) * np.exp(1j * angle))


def _with_paintwork(scene: Scene, tiled: TilingSettings, ground: FormGround) -> Scene:
    flat = painted(scene, tiled, ground.flat, Rectangle(ground.flat.box)).paintwork
    if flat is None:
        return scene

    def paintwork(widest_line: float) -> Paintwork:
        network, right, colours, lines = flat(widest_line)
        rolled = [(colour, width, ground.roll.lines(paths)) for colour, width, paths in lines]
        return Paintwork(*ground.roll.areas(network, right), colours, rolled)

    return replace(scene, paintwork=paintwork)


def _maze(
    tiled: TilingSettings, sheet: Sheet, tube: Tube, plan: Plan, block: Tiling, seed: int, widest: float
) -> Scene:
    flat = tube.written_out(block, plan.rows)
    if plan.finest:  # Whole tiles at the hub are then as small as any, and have necks that small tiles avoid.
        widest = min(widest, _OF_A_NECK * tiled.tile_set.narrowest)
    fit = _fit(tiled, sheet, plan, flat, widest)
    ground = FormGround(tube, flat, plan.form, plan.bounds, fit.thickness, plan.finest)
    build = designs.single_line if tiled.mode.one_stroke else designs.perfect_maze
    design, flat = build(ground, _request(tiled, sheet, tube, plan, fit, seed))
    check_room(tiled, fit, design.tightest)
    ground = replace(ground, flat=flat)

    @cache
    def pieces() -> list[Indices]:
        walls = design.walls()
        return np.split(linework.piece_ranks(Paths.concat([walls, design.rim()]), design.unit / 16), [len(walls)])

    along_rim = float(ground.scale(plan.bounds.outer.nearest(np.array(plan.form.poles))).min())
    lines = [
        Lines("strand", design.walls, fit.line_width, count=tiled.lines, span=fit.span, pieces=lambda: pieces()[0])
    ]
    if not tiled.mode.one_stroke:
        lines.append(Lines("frame", design.rim, fit.line_width, pieces=lambda: pieces()[1], most_scale=along_rim))
    elif fit.frame_width:
        lines.append(Lines("frame", partial(_drawn_round, plan.bounds.outline), fit.frame_width, most_scale=along_rim))
    scene = replace(
        _scene(ground, fit, design, tuple(lines)),
        ink=lambda: design.topology().ink,
        regions=lambda: partition(design.topology(), tiled.settings.seed, (), loose=tiled.mode.one_stroke),
        one_stroke=tiled.mode.one_stroke,
    )
    return _with_paintwork(scene, tiled, ground)


def _pattern(tiled: TilingSettings, sheet: Sheet, tube: Tube, plan: Plan) -> Pattern:
    seed = tiled.settings.seed
    block = _tiles(tiled, tube, plan, seed)
    fit = _fit(tiled, sheet, plan, block, np.inf)
    request = _request(tiled, sheet, tube, plan, fit, seed)
    still = FormGround(tube, block, plan.form, plan.bounds, fit.thickness, plan.finest)
    # A tile's reflection turns with it.
    images = [motion.about(block.columns / 2) for motion in SYMMETRIES["mirror"] if tube.is_mirrored]
    edits = [edit._replace(at=_in_shares(tube, block, edit.at)) for edit in still.in_block(request.edits)]
    edited = turned_freely(Ground(block, fit.thickness), edits, images)
    if tiled.mode.one_stroke:
        design = tied(still, edited, edited.variant != block.variant, seed)
    else:
        design = plain(Ground(tube.written_out(edited, plan.rows), fit.thickness), request)
    flat = _flat_scene(tiled, tube, fit, design)
    tiling = design.topology().tiling

    def at_depth(depth: float) -> Scene:
        ground = replace(still, flat=tiling, form=plan.form.shifted(depth % 1 * tube.fall))
        return _with_inset(_with_paintwork(_rolled(tiled, plan, fit, flat, ground), tiled, ground), tiled, plan)

    return Pattern(at_depth, painted(flat, tiled, tiling, Rectangle(tiling.box)), tube, plan)


def _in_shares(tube: Tube, block: Tiling, flat: tuple[float, float]) -> tuple[float, float]:
    """Where a point of one turn comes in the block."""
    place = complex(tube.folded(np.array([complex(*flat) + tube.margin]))[0])
    return place.real / block.box.width, place.imag / block.box.height


def _flat_scene(tiled: TilingSettings, tube: Tube, fit: Fit, design: Design) -> Scene:
    topology = design.topology()
    tiling = topology.tiling
    unframed = fit._replace(frame_width=0, flush=False)
    (strands,) = tiling_lines(tiled, unframed, unframed, design, None, tube.motions)
    scene = Scene(
        placement=fit.placement,
        extent=tiling.box,
        unit=tiling.smallest,
        tiling=tiling,
        corridors=design,
        lines=(strands,),
        ink=lambda: topology.ink,
        regions=cache(lambda: partition(topology, tiled.settings.seed, tube.motions, loose=False)),
        folded=tube.folded,
    )
    return stacked(scene, tiled, tiling, tube.motions)


def _rolled(tiled: TilingSettings, plan: Plan, fit: Fit, flat: Scene, ground: FormGround) -> Scene:
    assert isinstance(flat.corridors, Design)
    roll = ground.roll
    (strands,) = flat.lines
    design = designs.pattern(ground, flat.corridors.topology())

    def drawn() -> Lines:
        clip = plan.bounds.outer if fit.flush else None
        return replace(strands.as_seen(), border=None, rolled=roll.lines, clip=clip)

    def regions() -> Partition:
        assert flat.regions is not None
        network, right, colouring = flat.regions()
        network, right = roll.areas(network, right)
        if tiled.mode.one_stroke:  # The regions round the knot and in its middle are just the page.
            sides = right.reshape(-1, 2)
            right = np.where(np.isin(right, sides[sides[:, 1] < 0, 0]), -1, right)
        return Partition(network, right, colouring)

    lines = [replace(strands, paths=design.walls, border=None, pieces=None, crossings=None, drawn=drawn)]
    if fit.frame_width:
        lines.append(Lines("frame", partial(_drawn_round, plan.bounds.outer), fit.frame_width, is_even=True))
    ring = max(_RING * tiled.tile_set.polygon.side * ground.hub_scale, fit.line_width * ground.least_scale)
    if not tiled.mode.one_stroke:
        lines.append(Lines("frame", lambda: Paths.concat(map(_drawn_round, plan.hubs)), ring, is_even=True))
    scene = _scene(ground, fit, design, tuple(lines))
    return replace(scene, ink=cache(lambda: roll.area(flat.ink())), regions=regions, one_stroke=tiled.mode.one_stroke)


def _drawn_round(outline: Outline) -> Paths:
    return as_arcs(outline.rings, _ROUNDNESS * outline.box.width)
