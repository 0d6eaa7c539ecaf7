"""What the playground can do, with no knowledge of HTTP."""

import base64
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from mazeart import render
from mazeart.base.checking import Typed
from mazeart.base.colours import PALETTES
from mazeart.base.errors import InputError, brief, collecting_notes, suggestion
from mazeart.base.formats import extensions
from mazeart.base.limits import Limits, limited
from mazeart.base.toml_text import typed
from mazeart.pipeline.piece import Piece
from mazeart.preset.loading import BUNDLED, Overrides, bundled, find, load
from mazeart.preset.schema import Settings
from truchet.arrays import as_pairs

DOWNLOADS = ("toml", "plot.svg", *extensions("page", "plot"))
_MOST_CELLS, _MOST_HATCH, _MOST_MEGAPIXELS, _MOST_STEPS = 40_000, 1e6, 150, 20_000


class Request(msgspec.Struct, forbid_unknown_fields=True):
    preset: str
    changes: dict[str, str] = {}
    """Dotted keys, with values as `--set` takes them."""
    pixels: int = 900
    kind: str = "png"


class Studio:
    def __init__(self, folder: Path, first: str, overrides: Overrides) -> None:
        self._folder, self._limits = folder, Limits(_MOST_CELLS, _MOST_HATCH, (folder, BUNDLED))
        if not self._limits.may_read(path := find(first)):
            raise InputError(
                "is outside the current folder; start the playground in the folder that holds it", source=first
            )
        self._first = {path.stem if path.parent == BUNDLED else first: path}
        self._changes = {key: str(value) for key, value in overrides.items()}
        self._last: tuple[object, Piece, list[str]] | None = None
        with limited(self._limits):
            load(first, overrides)

    def _presets(self) -> dict[str, Path]:
        own = {path.name: path for path in sorted(self._folder.glob("*.toml")) if path.name != "pyproject.toml"}
        return {name: path for name, path in (own | bundled() | self._first).items() if self._limits.may_read(path)}

    def opening(self) -> dict[str, Any]:
        state = {"preset": next(iter(self._first)), "changes": self._changes}
        schema = msgspec.json.schema(Settings)["$defs"]
        return {"schema": schema, "presets": list(self._presets()), "palettes": list(PALETTES), "state": state}

    @contextmanager
    def _working_on(self, request: Request) -> Iterator[tuple[Piece, list[str]]]:
        """The piece and its warnings. The last one is kept, as its report is asked for next."""
        presets = self._presets()
        if request.preset not in presets:
            raise InputError(
                f"there is no preset {brief(request.preset)}; {suggestion(request.preset, presets)}", "preset"
            )
        changes: dict[str, Typed] = {key: typed(text) for key, text in request.changes.items()}
        with limited(self._limits), collecting_notes(logging.WARNING) as notes:
            preset = msgspec.structs.replace(load(presets[request.preset], changes), origin=request.preset)
            if self._last is None or self._last[0] != preset.recipe():
                self._last = preset.recipe(), Piece.of(preset), notes
            yield self._last[1:]

    def preview(self, request: Request) -> dict[str, Any]:
        with self._working_on(request) as (piece, notes):
            drawing = piece.drawing()
            picture = render.encode(drawing.within(min(max(request.pixels, 100), 2000)), "png")
            return {
                "picture": "data:image/png;base64," + base64.b64encode(picture).decode(),
                "settings": json.loads(drawing.recipe),
                "page": list(drawing.paper.media),
                "solution": piece.own_attempt and str(piece.own_attempt),
                "warnings": notes,
            }

    def report(self, request: Request) -> dict[str, Any]:
        with self._working_on(request) as (piece, _):
            if piece.preset.sudoku:
                return {"verdict": "A sudoku with exactly one solution.", "figures": {}}
            report = piece.report()
            return {"verdict": report.verdict(), "figures": report.as_dict()}

    def walk(self, request: Request) -> dict[str, Any]:
        """The solver's steps as lines on the page, in order."""
        with self._working_on(request) as (piece, _):
            attempt, placement = piece.own_attempt or piece.attempt(), piece.scene.placement
            lines = placement(attempt.maze.graph.centre_lines(attempt.trace.steps[:_MOST_STEPS]))
            points, owner = lines.flattened(0.2).points()
            steps = np.split(as_pairs(points).round(2), np.flatnonzero(np.diff(owner)) + 1) if len(points) else []
            width = piece.corridors.route_width() * placement.scale
            return {"steps": [step.tolist() for step in steps], "width": width, "total": len(attempt.trace.steps)}

    def download(self, request: Request) -> bytes:
        if request.kind not in DOWNLOADS:
            raise InputError(f"{brief(request.kind)} is not known; {suggestion(request.kind, DOWNLOADS)}", "kind")
        with self._working_on(request) as (piece, _):
            if request.kind == "toml":
                return piece.preset.toml().encode()
            if request.kind not in extensions("page"):
                return piece.plot().encode(request.kind.removeprefix("plot."))
            drawing = piece.drawing()
            if request.kind == "png" and np.prod(drawing.paper.pixels, dtype=float) > _MOST_MEGAPIXELS * 1e6:
                raise InputError(
                    f"makes over {_MOST_MEGAPIXELS} megapixels; lower it, or use `mazeart render`", "page.dpi"
                )
            return render.encode(drawing, request.kind)
