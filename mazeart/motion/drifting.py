"""`drift`: the palette flows along strands or corridors.

What flows is drawn twice, in black and in white, which tells how much of each pixel it covers. Each such pixel is also
given a phase. A frame is then one look-up in a table of colours that has been turned a little further.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeart.base.blending import blend, differences, oklab
from mazeart.base.colours import BLACK, WHITE, Colour
from mazeart.drawing.linework import joined_up
from mazeart.drawing.model import Fill, Layer, Mark, Role
from mazeart.maze.design import Design
from mazeart.maze.graph import Graph
from mazeart.motion.phases import along_strands, in_corridors, on_lines, through
from mazeart.motion.shot import LINE_ROLES, Moving, Shot
from mazeart.render.frames import Frame, mixed, packed
from mazeart.styling.floors import shaded
from mazeart.styling.lines import is_lined, line_marks
from mazeart.styling.passages import passage_marks
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Reals

_STEPS = 512
"""Colours in one length of the palette."""
_SECONDS_A_WAVE = 3
_LEAST_CONTRAST = 0.12
"""In Oklab. A colour nearer to what lies beside it would make a hole in the pattern."""
_LEAP = 1.3
"""A palette whose ends are so much farther apart than any neighbours is gone through there and back."""


class _Flow(NamedTuple):
    layers: Callable[[Colour], list[Layer]]
    """Of the whole picture, with all that flows in one colour."""
    phases: Callable[[Indices], Reals]
    """Of pixels."""
    beside: Colour
    """What the colours must be told from."""


def against_drift(shot: Shot) -> str:
    if not isinstance(shot.scene.corridors, Design):
        return "needs strands or corridors of mazeart's own drawing"
    if not (shot.scene.passages or is_lined(shot.styler) or shot.styler.fill.paints):
        return "needs lines or a fill to colour, and these tiles have colours of their own"
    return ""


def is_made_for_it(shot: Shot) -> bool:
    """Whether its palette already runs along its lines or its corridors, and there is no route to show."""
    styler = shot.styler
    wants_route = styler.settings.solution or styler.settings.reveal
    return bool(styler.stroke.spreads or styler.fill.spreads or shot.scene.one_stroke) and not wants_route


def drift(shot: Shot) -> Moving:
    flow = _flow(shot)
    dark = shot.frame(shot.still, flow.layers(BLACK))
    light = shot.frame(shot.still, flow.layers(WHITE))
    gained = light.view(np.uint8).astype(np.int16) - dark.view(np.uint8)
    cover = np.sort(gained.reshape(-1, 4), axis=1)[:, 1].clip(0)  # The least but for the alpha, which gains nothing.
    pixels = np.flatnonzero(cover)
    entry = cover.astype(np.intp) * _STEPS
    if len(pixels):
        entry[pixels] += (flow.phases(pixels) * _STEPS).astype(np.intp) % _STEPS
    entry = entry.reshape(dark.shape)
    wheel = packed(_wheel(shot.styler.colours.palette, flow.beside)) & np.uint32(0xFFFFFF)
    covers = np.arange(256, dtype=np.uint32)[:, None]
    table = mixed(np.zeros(1, np.uint32), wheel, covers + (covers == 255))
    waves = max(round(shot.motion.seconds / _SECONDS_A_WAVE), 1)

    def at(moment: float) -> Frame:
        return dark + np.roll(table, round(moment * waves * _STEPS), axis=1).take(entry)

    return at


def _wheel(palette: list[Colour], beside: Colour) -> list[Colour]:
    """The palette as a ring, less the colours that would be lost."""
    plain = [each for each, apart in zip(palette, differences(palette, beside), strict=True) if apart > _LEAST_CONTRAST]
    colours = list(dict.fromkeys(plain or palette))
    if len(colours) == 1:
        colours.append(colours[0].towards(beside, 0.6))
    steps = np.linalg.norm(oklab(colours) - oklab([*colours[1:], colours[0]]), axis=1)
    # From the light end of a ramp straight to the dark one, the way leads through grey.
    way_back = colours[-2::-1] if steps[-1] > _LEAP * steps[:-1].max() else colours[:1]
    return blend([*colours, *way_back], _STEPS + 1)[:-1]


def _flow(shot: Shot) -> _Flow:
    styler = shot.styler
    if shot.scene.passages:
        return _passages(shot)
    if not is_lined(styler):
        return _floor(shot) if shot.is_maze else _ink(shot)
    if styler.fill.floods or (shot.is_maze and styler.stroke.in_ink):
        return _floor(shot)
    return _lines(shot)


def _in_one_ink(styler: Styler, colour: Colour) -> Styler:
    return styler.in_style(ink=colour.hex, stroke="ink", fill="none")


def _replacing(
    shot: Shot, roles: tuple[Role, ...], marks: Callable[[Colour], list[Mark]], *, keeps: bool = False
) -> Callable[[Colour], list[Layer]]:
    """The picture with these marks, in the scene's units, in place of a layer's own or, if it `keeps` those, on top."""

    def layers(colour: Colour) -> list[Layer]:
        new = shot.scene.placement.layer(Layer.of("flow", *marks(colour))).marks
        return [
            replace(layer, marks=(*layer.marks, *new) if keeps else new) if layer.role in roles else layer
            for layer in shot.still.layers
        ]

    return layers


def _ground(styler: Styler) -> Colour:
    return styler.casing_colour or styler.colours.paper


def _passages(shot: Shot) -> _Flow:
    styler = shot.styler
    layers = _replacing(shot, LINE_ROLES, lambda colour: passage_marks(_in_one_ink(styler, colour)))
    track, phases = through(shot, styler.corridors.maze.graph, styler.corridors.maze.start)
    return _Flow(layers, lambda pixels: on_lines(shot, track, phases, pixels), _ground(styler))


def _lines(shot: Shot) -> _Flow:
    styler = shot.styler
    layers = _replacing(shot, LINE_ROLES, lambda colour: line_marks(_in_one_ink(styler, colour)))
    tiling = shot.scene.tiling
    if tiling is None or shot.is_maze or tiling.tile_set.traits.strands != "curves":
        track, phases = through(shot, Graph.of_lanes(joined_up(shot.scene.line_paths(), shot.scene.unit)), 0)
    else:
        track, phases = along_strands(shot, shot.scene.line_paths())
    return _Flow(layers, lambda pixels: on_lines(shot, track, phases, pixels), _ground(styler))


def _floor(shot: Shot) -> _Flow:
    """A maze's corridors, or all the regions between a pattern's lines."""
    styler = shot.styler
    maze = styler.corridors.maze
    piece = maze.graph.pieces[1]
    labels = np.where(piece == piece[maze.start], 0, -1) if shot.is_maze else np.zeros(len(piece), np.int64)
    layers = _replacing(shot, (Role.FLOOR,), lambda colour: shaded(styler, maze, labels, [colour]), keeps=True)
    beside = styler.colours.ink
    if not is_lined(styler) and styler.style.fill_colour:
        beside = Colour.parse(styler.style.fill_colour)
    return _Flow(layers, lambda pixels: in_corridors(shot, pixels), beside)


def _ink(shot: Shot) -> _Flow:
    """With no lines to part the regions, only the inked ones flow, and the rest are paper."""
    layers = _replacing(shot, (Role.FLOOR,), lambda colour: [Fill(shot.scene.ink(), colour)])
    return _Flow(layers, lambda pixels: in_corridors(shot, pixels), shot.styler.colours.paper)
