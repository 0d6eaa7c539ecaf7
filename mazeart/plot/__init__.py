"""A drawing as pen strokes, for SVG plotters, HPGL and G-code."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mazeart import render
from mazeart.base.colours import WHITE, Colour
from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import StrPath, format_of, write_bytes
from mazeart.base.formats import extensions
from mazeart.drawing.model import Drawing, Layer, Paper, Stroke
from mazeart.plot.devices import Device, Mounting, load_device, mount
from mazeart.plot.inking import Inking, Pen, PlotOptions
from mazeart.plot.languages import gcode, hpgl
from mazeart.plot.ordering import ordered, travel
from truchet.geometry.box import Box
from truchet.geometry.cutting import lines_inside
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

__all__ = ["Plot", "PlotOptions", "make_plot"]
_CLEAR, _TRAVEL = Colour(0, 0, 0, 0), Colour(255, 0, 170, 170)


def make_plot(drawing: Drawing, options: PlotOptions, room: Box, narrowest_mm: float | None) -> "Plot":
    device, inking = load_device(options.device) if options.device else None, Inking(options)
    pens = [pen._replace(strokes=ordered(lines_inside(pen.strokes, Rectangle(room)))) for pen in inking.pens(drawing)]
    if not (pens := [pen for pen in pens if len(pen.strokes)]):
        raise InputError("leaves the pen nothing to draw; use fewer empty tiles, a visible ink or a finer plot.hatch")
    page = replace(drawing, paper=Paper(drawing.paper.trim, drawing.paper.trim, drawing.paper.dpi), layers=())
    return Plot(page, pens, inking.pen_width, device, options.origin, narrowest_mm)


class Plot:
    """Strokes in the order in which they are drawn. Made by `Artwork.plot`."""

    def __init__(
        self,
        page: Drawing,
        pens: list[Pen],
        pen_width: float,
        device: Device | None,
        origin: str,
        narrowest_mm: float | None = None,
    ) -> None:
        self._narrowest_mm = narrowest_mm
        self._page, self._pens, self._pen_width, self._device, self._origin = page, pens, pen_width, device, origin

    def _device_for(self, kind: str) -> Device:
        return self._device or (load_device("hp7475a") if kind == "hpgl" else Device())

    def check(self, kind: str, *, per_pen: bool = False) -> None:
        """Raise the error that saving in this format would, such as art beyond the machine's reach."""
        self._mounting(kind, per_pen=per_pen)

    def _mounting(self, kind: str, *, per_pen: bool) -> Mounting:
        device, most = self._device_for(kind), max(pen.number for pen in self._pens)
        with blaming(self._origin):
            if kind == "hpgl" and most > device.pens and not per_pen:
                problem = f"needs {most} pens, and {device.name} holds {device.pens}"
                raise InputError(f"{problem}; list the pens that you have, or use --per-pen", "plot.pens")
            if {device.language, kind} == {"hpgl", "gcode"}:
                raise InputError(
                    f"{device.name} reads {device.language}; write that, or choose another device", "plot.device"
                )
            if device.language not in (None, kind):
                log.warning(
                    "%s reads %s, so only its reach and speeds apply to this .%s", device.name, device.language, kind
                )
            art = Box.around(np.concatenate([pen.strokes.bounds.corners for pen in self._pens]))
            return mount(device, self._page.paper.trim, art)

    def _layers(self, pens: Sequence[Pen]) -> tuple[Layer, ...]:
        # AxiDraw and vpype both take a layer's number from the start of its name.
        return tuple(
            Layer(
                f"{self._pens.index(pen) + 1} {pen.name}",
                (Stroke(pen.strokes, pen.colour, self._pen_width),),
            )
            for pen in pens
        )

    def encode(self, kind: str) -> bytes:
        """The content of an "svg", "hpgl" or "gcode" file."""
        return self._encode(format_of(f"plot.{kind}", extensions("plot")), None)

    def _encode(self, kind: str, only: Pen | None) -> bytes:
        mounting, device = self._mounting(kind, per_pen=only is not None), self._device_for(kind)
        pens = self._pens if only is None else [only]
        if kind == "svg":
            return render.encode(replace(self._page, background=_CLEAR, layers=self._layers(pens)), "plotter-svg")
        if mounting.turned:
            log.info("The page is turned a quarter turn, to lie along the X axis of %s.", device.name)
        pens = [pen._replace(strokes=mounting(pen.strokes), number=(pen.number - 1) % device.pens + 1) for pen in pens]
        lines = hpgl(pens, device, mounting.bed) if kind == "hpgl" else gcode(pens, device, self._page.title)
        return ("\n".join(lines) + "\n").encode("ascii", "replace")

    def save(self, path: StrPath, *, per_pen: bool = False) -> list[Path]:
        """Write `.svg`, `.hpgl` or `.gcode`, or a numbered file for each pen. Gives the files written."""
        kind, whole = format_of(path, extensions("plot")), Path(path)
        numbered = {whole.with_stem(f"{whole.stem}-{place}"): pen for place, pen in enumerate(self._pens, 1)}
        files = {name: self._encode(kind, pen) for name, pen in (numbered.items() if per_pen else [(whole, None)])}
        for name, data in files.items():
            write_bytes(name, data)
        return list(files)

    def save_preview(self, path: StrPath) -> None:
        """Write a picture of the strokes, with the pen-up moves in pink."""
        moves = Segments.concat(Segments.lines(pen.strokes.ends[:-1], pen.strokes.starts[1:]) for pen in self._pens)
        lifted = Layer.of("pen up", Stroke(Paths.apart(moves), _TRAVEL, self._pen_width * 0.7))
        paper = self._page.background if self._page.background.opaque else WHITE
        with blaming(self._origin):
            render.save(replace(self._page, background=paper, layers=(*self._layers(self._pens), lifted)), path)

    def report(self, kind: str = "svg") -> dict[str, Any]:
        """Strokes, ink, travel and estimated time, in all and for each pen. `kind` is the file's format."""
        device = self._device_for(kind)
        pens: list[dict[str, Any]] = [
            {"pen": pen.number, "name": pen.name, "colour": pen.colour.hex} | _figures(pen.strokes, device)
            for pen in self._pens
        ]
        totals = {
            key: round(sum(pen[key] for pen in pens), 2) for key in ("strokes", "pen_down_mm", "pen_up_mm", "seconds")
        }
        return totals | {"narrowest_mm": self._narrowest_mm, "pens": pens}

    def table(self, kind: str = "svg") -> str:
        """The report as text."""
        report = self.report(kind)
        rows = [f"{'pen':<18}{'strokes':>9}{'ink':>11}{'travel':>11}{'time':>10}"]
        for label, row in [*((f"{pen['pen']} {pen['name']}", pen) for pen in report["pens"]), ("total", report)]:
            minutes, seconds = divmod(round(row["seconds"]), 60)
            lengths = f"{row['pen_down_mm'] / 1000:>9.2f} m{row['pen_up_mm'] / 1000:>9.2f} m"
            rows.append(f"{label:<18}{row['strokes']:>9,}{lengths}{minutes:>7}:{seconds:02}")
        if report["narrowest_mm"] is not None:
            rows.append(f"The narrowest corridor is {report['narrowest_mm']:.2f} mm wide, with this pen.")
        return "\n".join(rows)

    def __str__(self) -> str:
        return self.table()


def _figures(strokes: Paths, device: Device) -> dict[str, Any]:
    def seconds(lengths: Any, speed: float) -> float:
        """Each move starts and ends at rest."""
        reaches_speed = lengths > speed**2 / device.acceleration
        times = np.where(
            reaches_speed, lengths / speed + speed / device.acceleration, 2 * np.sqrt(lengths / device.acceleration)
        )
        return float(times.sum())

    lifted = np.abs(strokes.starts[1:] - strokes.ends[:-1])
    time = (
        seconds(strokes.lengths, device.draw_speed)
        + seconds(lifted, device.travel_speed)
        + len(strokes) * device.lift_seconds
    )
    ink = float(strokes.lengths.sum())
    return {
        "strokes": len(strokes),
        "pen_down_mm": round(ink, 2),
        "pen_up_mm": round(travel(strokes), 2),
        "seconds": round(time, 1),
    }
