"""Pen strokes, or cuts, in SVG, HPGL, G-code and DXF."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mazeart import render
from mazeart.base.colours import CLEAR, Colour
from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import StrPath, format_of
from mazeart.base.formats import extensions
from mazeart.base.outputs import numbered
from mazeart.base.units import millimetres
from mazeart.drawing.model import Drawing, Layer, Paper, Stroke
from mazeart.plot.devices import LANGUAGES, Device, Mounting, load_device, mount
from mazeart.plot.dxf import dxf
from mazeart.plot.inking import Pen, PlotOptions, is_translucent, paper_colour
from mazeart.plot.languages import gcode, hpgl
from mazeart.plot.report import figures, table
from mazeart.plot.sittings import counted, from_the_far_end, in_spare_stalls, starting_at, with_fresh_pens
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

if TYPE_CHECKING:
    from mazeart.plot.cutting import Cut
    from mazeart.plot.solids import Solid

_TRAVEL = Colour(255, 0, 170, 170)
_VISIBLE_CUT = 0.2
"""How wide a preview shows a cut's hairline, in millimetres."""
_PAUSES = "The machine pauses for each fresh pen."
_FRESH_PENS = {
    "svg": 'The layer of each fresh pen is named with a "!", at which an AxiDraw pauses.',
    "gcode": _PAUSES,
    "hpgl": "Load the fresh pens in the carousel, in the places shown under pen.",
}


def _as_ink(layer: Layer, paper: Colour) -> Layer:
    strokes = (mark for mark in layer.marks if isinstance(mark, Stroke))
    return replace(layer, marks=tuple(replace(each, multiplies=is_translucent(each.colour, paper)) for each in strokes))


class Plot:
    """Strokes in the order in which they are drawn. Made by `Artwork.plot`."""

    mixing_strokes: int | None = None
    """How many more it takes for its pens being mixed."""
    solid: "Callable[[], Solid]"
    """Gives the same piece as walls on a base, which is what an `.stl` holds."""

    def __init__(
        self, page: Drawing, pens: list[Pen], options: PlotOptions, narrowest_mm: float | None, cut: "Cut | None" = None
    ) -> None:
        self._page = replace(page, paper=Paper(page.paper.trim, page.paper.trim, page.paper.dpi), layers=())
        self._options = options
        self._whole_layers = counted(pens)
        self._pens = self._in_sittings(self._whole_layers)
        self._narrowest_mm = narrowest_mm
        self._cut = cut
        self._device = load_device(options.device) if options.device else None

    def _in_sittings(self, pens: list[Pen]) -> list[Pen]:
        options = self._options
        if options.pause_after is None or options.cut:
            return pens
        return with_fresh_pens(pens, millimetres(options.pause_after, options.dpi))

    def resumed(self, start_at: int | str = 1, *, backwards: bool = False) -> "Plot":
        """What is left, for a fresh pen: from a stroke's number, a length of line such as "35m", or a percentage.

        `backwards` draws each layer from its far end, to be stopped where it meets what is drawn.
        """
        if backwards and self._cut:
            problem = "would cut pieces free before their holes; use --start-at alone"
            raise InputError(problem, "--backwards", self._options.origin)
        with blaming(self._options.origin, "--start-at"):
            pens = starting_at(self._whole_layers, start_at, self._options.dpi)
        rest = copy(self)
        rest._pens = self._in_sittings(from_the_far_end(pens) if backwards else pens)
        rest.mixing_strokes = None
        return rest

    def panel(self, number: int) -> "Plot":
        """One sheet, counted from 1."""
        if number != 1:
            raise InputError("there is only one sheet; remove it, or set page.panels", "--panel", self._options.origin)
        return self

    @property
    def size(self) -> tuple[float, float]:
        """Of the page, in millimetres."""
        return self._page.paper.trim.width, self._page.paper.trim.height

    @property
    def language(self) -> str:
        """The format that its device reads."""
        return (self._device and self._device.language) or "svg"

    def layers(self) -> list[tuple[str, str, float, Paths]]:
        """The name, colour, pen width and strokes of each."""
        return [(pen.name, pen.colour.hex, pen.width, pen.strokes) for pen in self._pens]

    def _device_for(self, kind: str) -> Device:
        return self._device or (load_device(LANGUAGES[kind]) if kind == "hpgl" else Device())

    def check(self, kind: str, *, per_pen: bool = False) -> Mounting:
        """Raise the error that saving in this format would, such as art beyond the machine's reach."""
        device = self._device_for(kind)
        most = max(pen.number for pen in self._loaded(kind))
        with blaming(self._options.origin):
            if kind in LANGUAGES:
                device.check_program(kind, [pen.task for pen in self._pens])
            if kind == "hpgl" and most > device.pens and not per_pen:
                problem = f"needs {most} pens, and {device.name} holds {device.pens}"
                if any(pen.fresh for pen in self._pens) and not device.pause:
                    raise InputError(f"{problem}, and cannot pause; use --per-pen", "plot.pause_after")
                raise InputError(f"{problem}; list the pens that you have, or use --per-pen", "plot.pens")
            art = Box.around(np.concatenate([pen.strokes.bounds.corners for pen in self._pens]))
            return mount(device, self._page.paper.trim, art)

    def _loaded(self, kind: str) -> list[Pen]:
        """With the places that they have in one file."""
        if kind != "hpgl" or self._device_for(kind).pause:
            return self._pens
        taken = max([len(self._options.pens or ()), *(pen.number for pen in self._whole_layers)])
        return in_spare_stalls(self._pens, taken + 1)

    def _layer_number(self, pen: Pen) -> int:
        return [each.name for each in self._whole_layers].index(pen.name) + 1

    def _layers(self, pens: Sequence[Pen], least_width: float = 0) -> tuple[Layer, ...]:
        # AxiDraw and vpype both take a layer's number from the start of its name, and AxiDraw pauses at a "!".
        return tuple(
            Layer(
                f"{'!' * pen.fresh}{self._layer_number(pen)} {pen.name}",
                (Stroke(pen.strokes, pen.colour, max(pen.width, least_width)),),
            )
            for pen in pens
        )

    def _as_run(self, pen: Pen, kind: str) -> Pen:
        """A machine's program holds every pass, and only the pens that the machine has."""
        if kind not in LANGUAGES:
            return pen
        device = self._device_for(kind)
        # Each outline is finished before the next, so nothing is cut after the piece that holds it has dropped.
        each_pass = np.repeat(np.arange(len(pen.strokes)), device.passes(pen.task))
        return pen._replace(strokes=pen.strokes[each_pass], number=(pen.number - 1) % device.pens + 1)

    def encode(self, kind: str, only: Pen | None = None) -> bytes:
        """The content of an "svg", "hpgl", "gcode", "dxf" or "stl" file."""
        if kind == "stl":
            return self.solid().encode()
        mounting = self.check(kind, per_pen=only is not None)
        pens = self._loaded(kind) if only is None else [only._replace(fresh=False)]
        if kind == "svg":
            return render.encode(replace(self._page, background=CLEAR, layers=self._layers(pens)), "plotter-svg")
        if kind == "dxf":
            upright = [pen._replace(strokes=Mounting(mounting.page)(pen.strokes)) for pen in pens]
            return dxf(upright, [layer.name for layer in self._layers(pens)], mounting.page)
        device = self._device_for(kind)
        if mounting.turned:
            log.info("The page is turned a quarter turn, to lie along the X axis of %s.", device.name)
        pens = [self._as_run(pen._replace(strokes=mounting(pen.strokes)), kind) for pen in pens]
        if kind == "hpgl":
            lines = hpgl(pens, device, mounting.bed)
        else:
            lines = gcode(pens, device, self._page.title, self._options.credit)
        return ("\n".join(lines) + "\n").encode("ascii", "replace")

    def save(self, path: StrPath, *, per_pen: bool = False) -> list[Path]:
        """Write `.svg`, `.hpgl`, `.gcode`, `.dxf` or `.stl`, or a numbered file for each pen. Gives those written."""
        kind = format_of(path, extensions("plot"))
        if kind == "stl":
            return self.solid().save(path)
        return self._save(path, kind, per_pen=per_pen)

    def _save(self, path: StrPath, kind: str, *, per_pen: bool) -> list[Path]:
        guard = self._options.guard
        if per_pen:
            return guard.write_series(path, (self.encode(kind, pen) for pen in self._pens), len(self._pens))
        guard.write(path, self.encode(kind))
        return [Path(path)]

    def files(self, path: StrPath, *, per_pen: bool = False) -> list[Path]:
        """Those that `save` would write."""
        return numbered(path, len(self._pens)) if per_pen else [Path(path)]

    def save_preview(self, path: StrPath, *, pen_up: bool = True) -> None:
        """Write a picture of the ink on its paper, with the pen-up moves in pink."""
        with blaming(self._options.origin):
            kind = format_of(path, extensions("page"))
            with self._options.guard.writing(path) as file:
                render.write(self.preview(pen_up=pen_up), kind, file)

    def preview(self, *, pen_up: bool = True, least_width: float = 0) -> Drawing:
        layers = self._layers(self._pens, max(least_width, _VISIBLE_CUT if self._cut else 0))
        paper = paper_colour(self._page)
        if not self._cut and len({pen.colour for pen in self._pens}) > 1:
            layers = tuple(_as_ink(layer, paper) for layer in layers)
        if pen_up:
            moves = Segments.concat(Segments.lines(pen.strokes.ends[:-1], pen.strokes.starts[1:]) for pen in self._pens)
            width = _VISIBLE_CUT / 2 if self._cut else self._pens[0].width
            layers += (Layer.of("pen up", Stroke(Paths.apart(moves), _TRAVEL, 0.7 * width)),)
        return replace(self._page, background=paper, layers=layers)

    def report(self, kind: str | None = None, *, per_pen: bool = False) -> dict[str, Any]:
        """The figures of a file in that format, or else in the device's own."""
        return self.solid().report() if kind == "stl" else self._report(kind or self.language, per_pen=per_pen)

    def _report(self, kind: str, *, per_pen: bool) -> dict[str, Any]:
        pens = [self._as_run(pen, kind) for pen in (self._pens if per_pen else self._loaded(kind))]
        report = figures(pens, [self._layer_number(pen) for pen in pens], self._device_for(kind))
        if self.mixing_strokes is not None:
            report["mixing_strokes"] = self.mixing_strokes
        if self._cut:
            report["pieces"] = self._cut.pieces
            report["tabs"] = self._cut.tabs
            report["loose_pieces"] = 0 if self._cut.tabs else self._cut.pieces - 1
            report["thinnest_mm"] = self._cut.thinnest_mm
        return report | {"narrowest_mm": self._narrowest_mm}

    def table(self, kind: str | None = None, *, per_pen: bool = False) -> str:
        """The report as text."""
        return self.solid().table() if kind == "stl" else self._table(kind or self.language, per_pen=per_pen)

    def _table(self, kind: str, *, per_pen: bool) -> str:
        lines = table(self.report(kind, per_pen=per_pen))
        if any(pen.fresh for pen in self._pens) and not per_pen and kind in _FRESH_PENS:
            can_pause = kind == "hpgl" and self._device_for(kind).pause
            lines.append(_PAUSES if can_pause else _FRESH_PENS[kind])
        if backed := sum(pen.on_backing for pen in self._pens):
            which = "The first layer is" if backed == 1 else f"The first {backed} layers are"
            lines.append(f"{which} for a backing board; the rest is for the sheet that is glued to it.")
            if kind == "gcode" and not per_pen:
                lines.append("The machine stops between the two, so that you can change them.")
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.table()
