"""HPGL and G-code. Strokes arrive in the machine's millimetres, with Y up."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mazeart.plot.devices import Bed, Device, Tooling
from mazeart.plot.inking import Pen
from truchet.arrays import as_pairs
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_PAIRS_PER_COMMAND = 16  # The 7475A's buffer holds only 1,024 bytes.
_LARGEST_RADIUS, _STRAYING = 5000, 0.005
"""Millimetres. A flatter arc's centre would not fit on a line of G-code, so it becomes chords that stray so far."""
_SHORTEST_ARC = 0.02
"""Millimetres. One whose ends round to one point would be drawn as a full circle."""
_WIDEST_SWEEP = 3.2
"""Radians: just over half a turn."""


def hpgl(pens: Sequence[Pen], device: Device, bed: Bed | None) -> Iterator[str]:
    select = f"{bed.select};" if bed and bed.select else ""
    yield f"IN;{select}{_velocity(device.draw_speed)}PA;"
    yield from _terminated(device.opening)
    for pen in pens:
        if pen.fresh and device.pause:
            yield "SP0;"
            yield from _terminated(device.pause)
        yield f"SP{pen.number};"
        if tooling := device.tooling(pen.task):
            yield _velocity(device.speed(pen.task))
            yield from _terminated(tooling.pen_down or ())
        flat = pen.strokes.flattened(device.unit / 2)
        pairs = [f"{x},{y}" for x, y in np.rint(as_pairs(flat.points()[0]) / device.unit).astype(np.int64).tolist()]
        bounds = (flat.offsets + np.arange(len(flat) + 1)).tolist()
        for low, high in itertools.pairwise(bounds):
            yield f"PU{pairs[low]};"
            for first in range(low + 1, high, _PAIRS_PER_COMMAND):
                yield f"PD{','.join(pairs[first : min(first + _PAIRS_PER_COMMAND, high)])};"
        yield "PU;"
    yield "SP0;"
    yield from _terminated(device.closing)


def _velocity(speed: float) -> str:
    return f"VS{max(1, round(speed / 10))};"


def _terminated(commands: Sequence[str]) -> Iterator[str]:
    return (f"{command.rstrip(';')};" for command in commands)


def _plain(text: str) -> str:
    """GRBL acts on `!`, `?`, `~` and bytes above 127 even inside a comment, so few signs pass."""
    return re.sub(r"[^A-Za-z0-9 #.,-]+", "_", text)[:76]


def _comment(label: str, text: str) -> str:
    return f"({_plain(f'{label} {text}')})"


def gcode(pens: Sequence[Pen], device: Device, title: str, credit: str) -> Iterator[str]:
    yield _comment("mazeart", title)
    yield _comment("from", credit)
    yield from _starting(device)
    for place, pen in enumerate(pens):
        label = "fresh pen" if pen.fresh else "pen"
        yield _comment("layer" if device.is_cutter else label, f"{pen.number} {pen.name}")
        if place:
            yield from _changing(pens[place - 1], pen, device)
        tool = _tool(device, pen.task)
        yield from _strokes(pen.strokes, pen.numbers, tool)
        yield f"G0 X0 Y0{tool.idle}"
    yield from _stopping(device)
    yield "M2"


def _starting(device: Device) -> Iterator[str]:
    yield from device.opening  # First, as a machine that must be homed takes nothing else until it is.
    yield "G21 G90 G17"
    # M4 lowers the power as the head slows, so corners are not scorched, and a head at rest does not burn.
    yield from ["M4 S0"] if device.is_laser else device.pen_up


def _stopping(device: Device) -> Iterator[str]:
    if device.is_laser:
        yield "M5"
    yield from device.closing


def _changing(before: Pen, pen: Pen, device: Device) -> Iterator[str]:
    pause = ("M0",) if device.pause is None else device.pause
    if not device.is_cutter and (pen.fresh or pen.number != before.number):
        yield from pause
    if before.on_backing and not pen.on_backing:  # Hands go in to change the sheet, so the tool must stop.
        yield from _stopping(device)
        yield from pause
        yield from _starting(device)


class _Tool(NamedTuple):
    """The lines before and after a stroke, and the words that end its first move and any travel."""

    down: Sequence[str]
    up: Sequence[str]
    working: str
    idle: str = ""


def _tool(device: Device, task: str) -> _Tool:
    tooling = device.tooling(task) or Tooling()
    feed = f" F{max(device.speed(task) * 60, 1):.0f}"
    if not tooling.power:
        return _Tool(tooling.pen_down or device.pen_down, device.pen_up, feed)
    power = f"{tooling.power / 100 * device.full_power:.3f}".rstrip("0").rstrip(".")
    # Travel is dark by itself only in laser mode, which may not be set.
    return _Tool((), (), f" S{power}{feed}", " S0")


def _strokes(strokes: Paths, numbers: range, tool: _Tool) -> Iterator[str]:
    """Each number stands over as many passes as its stroke has."""
    passes = len(strokes) // len(numbers)
    radii = strokes.segments.radii
    parts_to_a_radian = np.where(radii > _LARGEST_RADIUS, np.sqrt(radii / (8 * _STRAYING)), 1 / _WIDEST_SWEEP)
    strokes = strokes.divided(np.abs(strokes.segments.sweep) * parts_to_a_radian)
    # Centres come from the rounded ends, or GRBL would find two radii and stop with error 33.
    exact = strokes.segments
    parts = Segments(np.round(exact.start, 3) + 0, np.round(exact.end, 3) + 0, exact.sweep)
    moves = _moves(parts)
    for place, (low, high) in enumerate(itertools.pairwise(strokes.offsets.tolist())):
        if place % passes == 0:
            yield f"(stroke {numbers[place // passes]})"
        start = complex(parts.start[low])
        yield f"G0 X{start.real:.3f} Y{start.imag:.3f}{tool.idle}"
        yield from tool.down
        yield moves[low] + tool.working
        yield from moves[low + 1 : high]
        yield from tool.up


def _moves(parts: Segments) -> list[str]:
    """G1 for a line, and G2 or G3 for an arc."""
    is_arc = parts.curved & (np.abs(parts.end - parts.start) > _SHORTEST_ARC) & (parts.radii <= _LARGEST_RADIUS)
    codes = np.where(is_arc, np.where(parts.sweep > 0, 3, 2), 1)
    to_centres = parts.centres - parts.start
    return [
        f"G{code} X{end.real:.3f} Y{end.imag:.3f}" + (f" I{centre.real:.4f} J{centre.imag:.4f}" if code > 1 else "")
        for code, end, centre in zip(codes.tolist(), parts.end.tolist(), to_centres.tolist(), strict=True)
    ]
