"""A piece as pen strokes, as cuts or as a solid, which must still be the maze that was verified."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from mazeart.base.colours import BLACK, WHITE
from mazeart.base.errors import InputError, log
from mazeart.base.units import millimetres
from mazeart.drawing.cropping import cropped
from mazeart.drawing.model import Paper, Role
from mazeart.maze.design import Design
from mazeart.maze.model import Maze
from mazeart.pipeline.ink_check import InkCheck
from mazeart.pipeline.piece import Piece, reporting
from mazeart.pipeline.printing import warn_of_gaps
from mazeart.plot import Plot
from mazeart.plot.devices import load_device
from mazeart.plot.inking import PlotOptions, is_bare
from mazeart.plot.making import make_cut, make_plot
from mazeart.plot.panels import Panel, PanelledPlot
from mazeart.plot.widths import at_true_widths, check_tones, needs_true_widths
from mazeart.preset.schema import Style
from mazeart.styling.lines import is_lined
from mazeart.styling.paints import mixes_pens
from mazeart.styling.papers import is_cropped
from mazeart.styling.styler import SCREEN, Medium
from truchet.arrays import Points, Reals
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.geometry.scan import covers

if TYPE_CHECKING:
    from mazeart.plot.boards import Footprint
    from mazeart.plot.solids import Solid


def plot_of(piece: Piece, *, only_to_see: bool) -> Plot:
    options = _options(piece)
    return _cut(piece, options, only_to_see) if options.cut else _in_pens(piece, options, only_to_see)


def solid_of(piece: Piece) -> "Solid":
    from mazeart.plot.solids import Solid

    with reporting(piece.preset.origin):
        options = _options(piece)
        if piece.scene.corridors is None:
            raise InputError("is a sudoku, which has no walls to raise; write .svg or .dxf")
        if piece.scene.signs:
            raise InputError("a solid has one floor, and no stairs for a marble; use maze.floors = 1", "maze.floors")
        _check_can_stand(piece, "maze.weave")
        narrowest_mm = _narrowest_mm(piece, SCREEN, may_be_shut=False)
        panels = [paper.trim for paper in piece.sheet.panels]
        material = _as_material(piece).compose()
        return Solid(material, _footprint(piece), panels, options, narrowest_mm, sunk=bool(piece.scene.passages))


def _options(piece: Piece) -> PlotOptions:
    preset = piece.preset
    if piece.scene.photo is not None:
        raise InputError("is a picture of a maze, which has no lines to plot; plot a preset or a text maze")
    return PlotOptions(
        **msgspec.structs.asdict(preset.plot),
        dpi=preset.page.dpi,
        origin=preset.origin,
        credit=f"{Path(preset.origin).name[-40:]}, seed {preset.seed}",
        guard=piece.guard,
    )


def _panelled(piece: Piece, whole: Plot, panel_at: Callable[[Paper], Panel]) -> Plot:
    whole.solid = partial(solid_of, piece)
    papers = piece.sheet.panels
    if len(papers) == 1:
        return whole
    warn_of_gaps(piece)
    return PanelledPlot(whole, [panel_at(paper) for paper in papers], [paper.trim for paper in papers])


def _narrowest_mm(piece: Piece, medium: Medium, may_be_shut: bool) -> float | None:
    ink = InkCheck(piece.styler(medium), piece.preset.origin)
    if ink.shut and not may_be_shut:
        raise InputError(ink.shut)
    return ink.narrowest_mm


def _in_pens(piece: Piece, options: PlotOptions, only_to_see: bool) -> Plot:
    pen_width = millimetres(options.pen_width, options.dpi)
    mixes = mixes_pens(piece.styler(Medium(overpaints=False)))
    if mixes:  # Single passes leave too much paper bare for any colour to show.
        options = options._replace(passes=True)
    pen = Medium.pen(pen_width, passes=options.passes)
    narrowest_mm = _narrowest_mm(piece, pen, only_to_see)
    drawing = piece.drawing(pen)
    if needs_true_widths(drawing, pen_width) and not options.passes:
        pen = Medium.pen(pen_width, passes=True)
        narrowest_mm = _narrowest_mm(piece, pen, only_to_see)
        drawing = piece.drawing(pen)
    if not (only_to_see or mixes) and getattr(piece.preset.truchet or piece.preset.maze, "image", None):
        check_tones(drawing, pen_width)
    room = piece.sheet.paper.trim if piece.preset.page.cover or piece.preset.page.area else piece.sheet.inside
    picture = partial(_colours_at, piece) if mixes else None
    if picture and piece.preset.style.background == Style().background:
        # The usual cream is a poster's ink. Pens mixed to undo it would turn skin blue on the paper that people have.
        log.info("The pens are mixed for white paper. For another, set style.background to its colour.")
        drawing = replace(drawing, background=WHITE)
    whole = make_plot(at_true_widths(drawing, pen_width), options, room, narrowest_mm, picture)
    return _panelled(piece, whole, lambda paper: Panel.clipped_from(whole, paper.trim))


def _colours_at(piece: Piece, points: Points) -> Reals:
    scene = piece.scene
    assert scene.picture is not None
    return scene.picture(scene.placement.points_back(points), piece.styler().colours.paper)


def _check_can_stand(piece: Piece, setting: str) -> None:
    if piece.is_maze and piece.scene.tiling is None and piece.corridors.crossing_count():
        problem = "one sheet cannot hold a passage that goes under another, so the maze would be sealed"
        raise InputError(f"{problem}; use maze.weave = 0", setting)
    if piece.is_maze and piece.sheet.to_the_edge:
        raise InputError("leaves out the outer wall, which a cut needs to hold the maze; remove it", "page.cover")


def _has_board(piece: Piece, options: PlotOptions) -> bool:
    if options.board is not None:
        return options.board
    # Machines that read HPGL cut vinyl, which needs none, and they do not stop for a change of sheet.
    return piece.is_maze and not (options.device and load_device(options.device).language == "hpgl")


def _channels(maze: Maze) -> Iterator[Paths]:
    """From each opening to its cell. One that is cut through a thick wall is no region, but needs a floor too."""
    for end in maze.openings:
        assert end.opening is not None
        depth = ((end.opening - maze.places[end.cell]) * end.outward.conjugate()).real
        if depth > 0:
            side = 0.5j * end.width
            corners = end.opening + end.outward * np.array([-side, side, side - depth, -side - depth])
            yield Paths.polyline(corners, closed=True)


def _footprint(piece: Piece) -> "Footprint":
    from mazeart.plot.boards import Footprint

    scene = piece.scene
    floor = Paths.rectangle(scene.extent)
    if scene.regions:
        network, right, _ = scene.regions()
        floor = Paths.concat(outlines_by_label(network, np.where(right >= 0, 0, -1)).values())
    if piece.is_maze:
        floor = Paths.concat([floor, *_channels(piece.maze())])
    outermost = scene.lines[-1] if piece.is_maze and scene.lines else None
    wall = outermost.width if outermost else 0
    if scene.passages and isinstance(scene.corridors, Design):
        wall = max(scene.corridors.spacing - scene.passages, 0)
    sharp = outermost is not None and outermost.cap == "square"
    return Footprint(scene.placement(floor), wall / 2 * scene.placement.scale, sharp)


def _cut(piece: Piece, options: PlotOptions, only_to_see: bool) -> Plot:
    _check_can_stand(piece, "plot.cut")
    narrowest_mm = _narrowest_mm(piece, SCREEN, only_to_see)
    material = _as_material(piece).compose()
    overlaid = piece.drawing(Medium(overpaints=False))
    if is_cropped(piece.preset.page):
        material, overlaid = (cropped(each, piece.sheet.paper) for each in (material, overlaid))
    footprint = _footprint(piece) if _has_board(piece, options) else None
    whole = make_cut(material, overlaid, options, narrowest_mm, footprint)

    def panel_at(paper: Paper) -> Panel:
        """Cut anew, as its outlines must close along its own edges."""
        part = cropped(material, paper)
        if not any(layer.marks for layer in part.layers if layer.role is not Role.CAPTION):
            return Panel.clipped_from(whole, paper.trim)
        own = footprint and footprint._replace(floor=footprint.floor.placed(1, -paper.trim.origin))
        return Panel.of(make_cut(part, cropped(overlaid, paper), options, narrowest_mm, own))

    return _panelled(piece, whole, panel_at)


def _as_material(piece: Piece) -> Piece:
    """In a style that inks all that is to be left standing, and nothing else."""
    scene, styler = piece.scene, piece.styler()
    if scene.corridors is None:
        return piece
    if not (scene.passages or is_lined(styler)):
        if styler.fill.floods:
            problem = "is 0, and with a fill all over the cut would be a blank slab"
            raise InputError(f'{problem}; give the lines a width, such as "3mm"', "style.line_width")
        return piece
    fills_the_way = piece.is_maze and styler.fill.inks and covers(scene.ink(), piece.maze().graph.positions).any()
    changes = {}
    if styler.fill.floods or fills_the_way or scene.passages:
        changes["style.fill"] = "none"
    if (changes or piece.is_maze) and not styler.style.casing:
        changes["style.stroke"] = "ink"
        changes["style.ink"] = "white" if is_bare(BLACK, styler.colours.paper) else "black"
    return piece.under(piece.preset.changed(changes))
