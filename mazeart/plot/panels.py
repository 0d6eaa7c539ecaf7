"""One plot on several sheets, so that a small machine can make a large piece."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from mazeart.base.errors import InputError
from mazeart.base.files import StrPath
from mazeart.base.outputs import numbered
from mazeart.drawing.model import Drawing, Layer, Paper, Placement
from mazeart.plot import Plot
from mazeart.plot.devices import Device, Mounting
from mazeart.plot.inking import Pen
from mazeart.plot.ordering import ordered
from mazeart.plot.report import SUMMED
from truchet.geometry.box import Box
from truchet.geometry.cutting import lines_inside
from truchet.geometry.outline import Rectangle


class Panel(Plot):
    """It is drawn to its very edges, so it starts where the machine's reach does, on a sheet that is then trimmed."""

    @classmethod
    def of(cls, plot: Plot) -> "Panel":
        return cls(plot._page, plot._whole_layers, plot._options, plot._narrowest_mm, plot._cut)

    @classmethod
    def clipped_from(cls, whole: Plot, trim: Box) -> "Panel":
        """Hatching and passes are the whole's, so that they run on from one panel to the next."""
        pens = []
        for pen in whole._whole_layers:
            strokes = lines_inside(pen.strokes, Rectangle(trim))
            if len(strokes):
                pens.append(pen._replace(strokes=ordered(strokes.placed(1, -trim.origin))))
        page = replace(whole._page, paper=Paper.of(trim.width, trim.height, whole._page.paper.dpi))
        return cls(page, pens, whole._options, whole._narrowest_mm)

    def _device_for(self, kind: str) -> Device:
        device = super()._device_for(kind)
        beds = tuple(msgspec.structs.replace(bed, origin=(0, 0)) for bed in device.beds)
        return msgspec.structs.replace(device, beds=beds)

    def check(self, kind: str, *, per_pen: bool = False) -> Mounting:
        if not self._pens:  # As in the corner of a heart. Its file is written all the same, to keep the numbers.
            return Mounting(self._page.paper.trim)
        try:
            return super().check(kind, per_pen=per_pen)
        except InputError as error:
            if error.setting not in ("page.size", "page.margin"):
                raise
            device = self._device_for(kind)
            sizes = " or ".join(
                dict.fromkeys(f'"{int(min(bed.reach))}x{int(max(bed.reach))}mm"' for bed in device.beds)
            )
            problem = f"panels are drawn to their edges, which {device.name} cannot reach"
            raise InputError(f"{problem}; use {sizes}, and trim the sheets", "page.size", error.source) from None


class PanelledPlot(Plot):
    """Its layers are the whole's. Its files, its preview and its figures are the panels'."""

    def __init__(self, whole: Plot, panels: Sequence[Panel], trims: Sequence[Box]) -> None:
        super().__init__(whole._page, whole._whole_layers, whole._options, whole._narrowest_mm, whole._cut)
        self.mixing_strokes = whole.mixing_strokes
        self.solid = whole.solid
        self._whole = whole
        self._panels = panels
        for panel in panels:
            panel.solid = whole.solid
        self._trims = trims

    def resumed(self, start_at: int | str = 1, *, backwards: bool = False) -> Plot:
        raise InputError("is on several sheets; choose one with --panel", source=self._options.origin)

    def panel(self, number: int) -> Plot:
        if not 1 <= number <= len(self._panels):
            raise InputError(f"there is no such sheet; use 1 to {len(self._panels)}", "--panel", self._options.origin)
        return self._panels[number - 1]

    def check(self, kind: str, *, per_pen: bool = False) -> Mounting:
        mountings = [panel.check(kind, per_pen=per_pen) for panel in self._panels]
        return mountings[0]

    def encode(self, kind: str, only: Pen | None = None) -> bytes:
        """One file can only hold the whole, which the machine must then reach."""
        return self._whole.encode(kind, only)

    def _save(self, path: StrPath, kind: str, *, per_pen: bool) -> list[Path]:
        """A numbered file for each panel: wall-2.svg. With `per_pen`, wall-2-1.svg is that panel's first pen."""
        guard = self._options.guard
        self.check(kind, per_pen=per_pen)
        if not per_pen:
            return guard.write_series(path, (panel.encode(kind) for panel in self._panels), len(self._panels))
        named = list(zip(numbered(path, len(self._panels)), self._panels, strict=True))
        for name, panel in named:
            guard.check_series(name, len(panel.layers()))
        return [file for name, panel in named for file in panel.save(name, per_pen=True)]

    def files(self, path: StrPath, *, per_pen: bool = False) -> list[Path]:
        named = zip(numbered(path, len(self._panels)), self._panels, strict=True)
        return [file for name, panel in named for file in panel.files(name, per_pen=per_pen)]

    def preview(self, *, pen_up: bool = True, least_width: float = 0) -> Drawing:
        """The panels as they will hang."""
        layers: list[Layer] = []
        for number, (panel, trim) in enumerate(zip(self._panels, self._trims, strict=True), 1):
            for layer in panel.preview(pen_up=pen_up and bool(panel.layers()), least_width=least_width).layers:
                layers.append(Placement(1, trim.origin).layer(replace(layer, name=f"panel {number}: {layer.name}")))
        return replace(self._whole.preview(pen_up=False), layers=tuple(layers))

    def _report(self, kind: str, *, per_pen: bool) -> dict[str, Any]:
        reports = [panel.report(kind, per_pen=per_pen) for panel in self._panels]
        counts = (*SUMMED, "pieces", "loose_pieces", "tabs") if self._cut else SUMMED
        totals = {key: round(sum(report.get(key, 0) for report in reports), 2) for key in counts}
        rows = [row | {"panel": number} for number, report in enumerate(reports, 1) for row in report["pens"]]
        if self._cut:
            totals["thinnest_mm"] = min(filter(None, (report.get("thinnest_mm") for report in reports)), default=None)
        if self.mixing_strokes is not None:
            totals["mixing_strokes"] = self.mixing_strokes
        return totals | {"pens": rows, "narrowest_mm": self._narrowest_mm, "panels": reports}

    def _table(self, kind: str, *, per_pen: bool) -> str:
        tables = (panel.table(kind, per_pen=per_pen) for panel in self._panels)
        return "\n\n".join(f"Panel {number}\n{table}" for number, table in enumerate(tables, 1))
