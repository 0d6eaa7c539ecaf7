"""HPGL and G-code. Strokes arrive in the machine's millimetres, with Y up."""

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from mazeart.plot.devices import Bed, Device
from mazeart.plot.inking import Pen
from truchet.arrays import as_pairs
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_PAIRS_PER_COMMAND = 16  # The 7475A's buffer holds only 1,024 bytes.


def hpgl(pens: Sequence[Pen], device: Device, bed: Bed | None, credit: str) -> Iterator[str]:
    select = f"{bed.select};" if bed and bed.select else ""
    yield f"IN;{select}VS{max(1, round(device.draw_speed / 10))};PA;"
    for pen in pens:
        yield f"SP{pen.number};"
        flat = pen.strokes.flattened(device.unit / 2)
        pairs = [f"{x},{y}" for x, y in np.rint(as_pairs(flat.points()[0]) / device.unit).astype(np.int64).tolist()]
        bounds = (flat.offsets + np.arange(len(flat) + 1)).tolist()
        for low, high in itertools.pairwise(bounds):
            yield f"PU{pairs[low]};"
            for first in range(low + 1, high, _PAIRS_PER_COMMAND):
                yield f"PD{','.join(pairs[first : min(first + _PAIRS_PER_COMMAND, high)])};"
        yield "PU;"
    yield "SP0;"
    # A plotter older than HP-GL/2 obeys the letters of a comment. So it comes when the pen is put away, and
    # can neither take one up nor begin a label.
    text = re.sub(r"(?i)sp(?= *[0-9])|l(?=b)", r"\g<0>_", _plain(f"mazeart {credit}"))
    yield f'CO "{text}";'


def _plain(text: str) -> str:
    """GRBL acts on `!`, `?`, `~` and bytes above 127 even inside a comment, so few signs pass."""
    return re.sub(r"[^A-Za-z0-9 #.,-]+", "_", text)[:76]


def _comment(label: str, text: str) -> str:
    return f"({_plain(f'{label} {text}')})"


def gcode(pens: Sequence[Pen], device: Device, title: str, credit: str) -> Iterator[str]:
    yield _comment("mazeart", title)
    yield _comment("from", credit)
    yield "G21 G90 G17"
    yield from device.pen_up
    for place, pen in enumerate(pens):
        yield _comment(f"pen {pen.number}", pen.name)
        if place and pen.number != pens[place - 1].number:
            yield from device.pause
        yield from _strokes(pen.strokes, device)
        yield "G0 X0 Y0"
    yield "M2"


def _strokes(strokes: Paths, device: Device) -> Iterator[str]:
    # Nearly straight arcs become lines, whose centres would not fit on a line of G-code.
    radii = strokes.segments.radii
    strokes = strokes.divided(np.abs(strokes.segments.sweep) * np.where(radii > 5000, np.sqrt(radii / 0.04), 1 / 3.2))
    # Centres come from the rounded ends, or GRBL would find two radii and stop with error 33.
    parts = Segments(
        np.round(strokes.segments.start, 3) + 0, np.round(strokes.segments.end, 3) + 0, strokes.segments.sweep
    )
    # An arc whose ends round to one point would be drawn as a full circle.
    arc = parts.curved & (np.abs(parts.end - parts.start) > 0.02) & (parts.radii <= 5000)
    code = np.where(arc, np.where(parts.sweep > 0, 3, 2), 1)
    moves = [
        f"G{kind} X{end.real:.3f} Y{end.imag:.3f}" + (f" I{centre.real:.4f} J{centre.imag:.4f}" if kind > 1 else "")
        for kind, end, centre in zip(
            code.tolist(), parts.end.tolist(), (parts.centres - parts.start).tolist(), strict=True
        )
    ]
    bounds = strokes.offsets.tolist()
    for start, low, high in zip(parts.start[bounds[:-1]].tolist(), bounds, bounds[1:], strict=False):
        yield f"G0 X{start.real:.3f} Y{start.imag:.3f}"
        yield from device.pen_down
        yield f"{moves[low]} F{max(device.draw_speed * 60, 1):.0f}"
        yield from moves[low + 1 : high]
        yield from device.pen_up
