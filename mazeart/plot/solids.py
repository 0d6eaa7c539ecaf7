"""Walls on a base, for a 3D printer: a marble maze, or a tile in relief."""

import math
import struct
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from mazeart import render
from mazeart.base.colours import WHITE, Colour
from mazeart.base.errors import InputError, blaming
from mazeart.base.files import StrPath, format_of
from mazeart.base.formats import extensions
from mazeart.base.units import Length, millimetres
from mazeart.drawing.model import Drawing, Fill, Layer
from mazeart.plot.boards import Footprint, board_under
from mazeart.plot.cutting import merged, thinnest_of
from mazeart.plot.inking import PlotOptions
from mazeart.plot.making import pieces_of
from mazeart.plot.meshing import skin
from truchet.arrays import Reals
from truchet.geometry.areas import polygons_in, rings_of
from truchet.geometry.box import Box

_THINNEST, _THICKEST = 0.05, 1000
"""Millimetres: the finest layer of a printer, and more than any can build."""
_PLAY = 0.1
"""Millimetres by which a marble is smaller than the narrowest corridor, at least. Curves are only so true."""
_BASE, _WALLS = Colour(225, 220, 210), Colour(70, 80, 95)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


class Solid:
    """Millimetres, with z up. Seen from above it lies as on the page, whose bottom left corner is the origin."""

    def __init__(
        self,
        material: Drawing,
        footprint: Footprint,
        panels: Sequence[Box],
        options: PlotOptions,
        narrowest_mm: float | None,
        *,
        sunk: bool,
    ) -> None:
        """What `material` shows stands up, unless it is `sunk`, as passages are."""
        self._page = material
        self._options = options
        self._narrowest_mm = narrowest_mm
        self._base = _thickness(options.base, options.dpi, "plot.base")
        self._height = _thickness(options.height, options.dpi, "plot.height")
        pieces = pieces_of(material)
        self._board = board_under(pieces, footprint, material.paper.trim)
        if sunk:
            pieces = polygons_in(self._board.difference(merged(pieces)))
        self._walls = pieces
        self._panels = panels

    def _part(self, panel: Box | None) -> tuple[Any, Any]:
        """The walls and the board of one panel, or of the whole."""
        if panel is None:
            return self._walls, self._board
        walls = polygons_in(shapely.intersection(self._walls, shapely.box(*panel)))
        boards = polygons_in(self._board.intersection(shapely.box(*panel)))
        if not (len(walls) and len(boards)):
            problem = "leaves a panel with nothing on it; use fewer panels"
            raise InputError(problem, "page.panels", self._options.origin)
        return walls, boards[0] if len(boards) == 1 else shapely.multipolygons(boards).convex_hull

    def _skin(self, panel: Box | None) -> Reals:
        walls, board = self._part(panel)
        sheet = panel or self._page.paper.trim

        def upright(points: Any) -> Any:
            return (points - (sheet.left, sheet.bottom)) * (1, -1)

        return skin(shapely.transform(walls, upright), shapely.transform(board, upright), self._base, self._height)

    def encode(self, panel: Box | None = None) -> bytes:
        """Binary STL, of the whole unless a panel is given."""
        with blaming(self._options.origin):
            corners = self._skin(panel)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facets = np.zeros(len(corners), _FACET)
        facets["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
        facets["corners"] = corners
        header = f"mazeart, in mm, from {self._options.credit}".encode("ascii", "replace")
        return struct.pack("<80sI", header.ljust(80), len(facets)) + facets.tobytes()

    def save(self, path: StrPath) -> list[Path]:
        """With panels, a numbered file for each. Gives the files written."""
        if len(self._panels) > 1:
            return self._options.guard.write_series(path, map(self.encode, self._panels), len(self._panels))
        self._options.guard.write(path, self.encode())
        return [Path(path)]

    def save_preview(self, path: StrPath) -> None:
        """From above."""
        walls, boards = zip(*self._parts(), strict=True)
        plan = (
            Layer.of("base", Fill(rings_of(np.array(boards)), _BASE)),
            Layer.of("walls", Fill(rings_of(np.concatenate(walls)), _WALLS)),
        )
        with blaming(self._options.origin), self._options.guard.writing(path) as file:
            render.write(replace(self._page, background=WHITE, layers=plan), format_of(path, extensions("page")), file)

    def _parts(self) -> list[tuple[Any, Any]]:
        """Of each file."""
        return [self._part(panel) for panel in self._panels] if len(self._panels) > 1 else [self._part(None)]

    def _measured(self, walls: Any, board: Any) -> dict[str, Any]:
        left, top, right, bottom = board.bounds
        volume = board.area * self._base + shapely.area(walls).sum() * self._height
        return {
            "size_mm": [round(side, 2) for side in (right - left, bottom - top, self._base + self._height)],
            "volume_mm3": round(float(volume)),
            "thinnest_mm": thinnest_of(walls),
        }

    def report(self) -> dict[str, Any]:
        """With panels, the size is that of a bed on which each can be printed."""
        parts = [self._measured(walls, board) for walls, board in self._parts()]
        thinnest = (part["thinnest_mm"] for part in parts if part["thinnest_mm"] is not None)
        marble = math.floor(10 * (self._narrowest_mm - _PLAY) + 1e-6) / 10 if self._narrowest_mm else None
        report = {
            "size_mm": np.max([part["size_mm"] for part in parts], axis=0).tolist(),
            "volume_mm3": sum(part["volume_mm3"] for part in parts),
            "thinnest_mm": min(thinnest, default=None),
            "narrowest_mm": self._narrowest_mm,
            "marble_mm": marble if marble and marble > 0 else None,
        }
        return report | {"panels": parts} if len(parts) > 1 else report

    def table(self) -> str:
        report = self.report()
        lines = []
        for number, part in enumerate(report.get("panels", [report]), 1):
            name = f"Panel {number}" if "panels" in report else "The solid"
            size = " × ".join(f"{side:.1f}" for side in part["size_mm"])
            lines.append(f"{name} is {size} mm, and {part['volume_mm3'] / 1000:.1f} cm³ in volume.")
        if report["thinnest_mm"] is not None:
            lines.append(f"The thinnest wall is {report['thinnest_mm']:.2f} mm thick.")
        if marble := report["marble_mm"]:
            lines.append(
                f"A marble of up to {marble:g} mm fits; the narrowest corridor is {report['narrowest_mm']:.2f} mm."
            )
            if marble > 2 * self._height:
                lines.append(
                    f"One over {2 * self._height:g} mm may roll over the walls, unless plot.height is greater."
                )
        return "\n".join(lines)


def _thickness(length: Length, dpi: float, setting: str) -> float:
    thickness = millimetres(length, dpi)
    if not _THINNEST <= thickness <= _THICKEST:
        raise InputError(f"cannot be printed; use from {_THINNEST:g}mm to {_THICKEST:g}mm", setting)
    return thickness
