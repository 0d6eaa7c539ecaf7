"""What the playground can do, with no knowledge of HTTP."""

import base64
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from mazeart import render
from mazeart.base.errors import InputError, brief, collecting_notes, suggestion
from mazeart.base.limits import limited
from mazeart.base.toml_text import overridden
from mazeart.pipeline import exporters, filming
from mazeart.pipeline.piece import Piece
from mazeart.playground import clicks, faults
from mazeart.playground.changes import Changes, followed_by
from mazeart.playground.downloads import OFFERS, offered
from mazeart.playground.kinds import kind_of
from mazeart.playground.opening import opened, picture_of
from mazeart.playground.settings import EDITS, ENDS, blamed, in_words, label_of, told
from mazeart.playground.shelf import Shelf
from mazeart.playground.workshop import Work, Workshop
from mazeart.plot import Plot
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.relevance import idle_keys
from truchet.arrays import as_pairs

PREVIEW_SECONDS, DOWNLOAD_SECONDS = 30, 120
_CURE_SECONDS = PREVIEW_SECONDS / 2
"""The most that a cure's piece may take. Its preview must also paint it, perhaps in a new process."""
_MOST_STEPS = 20_000
_PREVIEW_PIXELS = (100, 2000)
_FILM_PIXELS, _FILM_FPS = 640, 15
"""Of a film that is only to be looked at."""


class Request(msgspec.Struct, forbid_unknown_fields=True):
    preset: str
    changes: Changes = {}
    drawn: Changes | None = None
    """The changes of the picture that is on screen."""
    pixels: int = 900
    view: Literal["picture", "pen", "film"] = "picture"
    download: str = ""
    setting: str = ""
    """The one that is asked about."""
    tool: str = ENDS
    point: tuple[float, float] = (0, 0)
    """Of a click, in millimetres on the page."""


class Download(NamedTuple):
    name: str
    content: bytes
    warnings: list[str]


class Studio:
    """Its errors are whole sentences in the page's own words."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._workshop = Workshop(shelf)

    def _told(self, error: InputError, touched: str = "") -> str:
        return self._shelf.shown(told(error, touched))

    @contextmanager
    def _answering(self, request: Request) -> Iterator[None]:
        try:
            with limited(self._shelf.limits):
                yield
        except InputError as error:
            subject = "" if blamed(error) not in ("", "preset") else f"{self._shelf.shown(request.preset)}: "
            raise InputError(subject + self._told(error), blamed(error)) from None

    @contextmanager
    def _noting(self, work: Work, purpose: str, changes: Changes) -> Iterator[list[str]]:
        """The piece's warnings, once the work is over."""
        said: list[str] = []
        with collecting_notes(logging.WARNING) as notes:
            yield said
        work.notes[purpose] += notes
        for note in dict.fromkeys([*work.notes[""], *work.notes[purpose]]):
            key, is_idle, _ = note.removeprefix(f"{work.piece.preset.origin}: ").partition(" has no effect here")
            # What was set for other tiles, or for another kind of piece, is no slip of the user's.
            is_left_over = is_idle and changes and key not in list(changes)[-1:]
            if not is_left_over:
                said.append(self._plain(note, work))

    def _plain(self, note: str, work: Work) -> str:
        return in_words(self._shelf.shown(note).removeprefix(f"{work.piece.preset.origin}: "))

    def _work(self, request: Request) -> Work:
        return self._workshop.work(request.preset, request.changes)

    def preview(self, request: Request) -> dict[str, Any]:
        """Of all the changes that can be drawn. Each of the others is a fault."""
        with self._answering(request):
            make = partial(self._workshop.work, request.preset)
            applied, errors = faults.settled(make, request.changes, request.drawn)
            work = make(applied)
            found = [{"setting": key, "problem": self._told(error, key)} for key, error in errors.items()]
            with self._noting(work, request.view, applied) as notes:
                view = self._view(work, request)
            attempt = None if work.lacks_ends else work.piece.own_attempt
            return {
                **view,
                **self._about(work.piece),
                "applied": applied,
                "faults": found,
                "warnings": notes,
                "advice": {
                    self._plain(note, work): [_button(cure) for cure in faults.advised(note)]
                    for note in (*work.notes[""], *work.notes[request.view])
                },
                "adapted": [label_of(key) for key in self._workshop.adaptation(request.preset, applied)],
                "lacks_ends": work.lacks_ends,
                "solution": in_words(str(attempt)) if attempt else None,
                "downloads": [] if work.lacks_ends else offered(work.piece),
            }

    def _view(self, work: Work, request: Request) -> dict[str, Any]:
        piece = work.piece
        drawing = work.drawing
        pixels = int(np.clip(request.pixels, *_PREVIEW_PIXELS))
        plot, obstacle = _plotted(piece) if request.view == "pen" and not piece.scene.photo else (None, None)
        if plot:
            pixel = max(piece.sheet.paper.trim.width, piece.sheet.paper.trim.height) / pixels
            drawing = plot.preview(least_width=pixel * piece.preset.plot.cut)
        else:
            piece.warn_if_unresolved("png")
        return {
            "picture": _address("png", render.encode(drawing.within(pixels), "png")),
            "page": list(drawing.paper.media),
            "plot": plot and plot.report(plot.language),
            "obstacle": obstacle and {"setting": blamed(obstacle), "problem": self._told(obstacle)},
        }

    def _about(self, piece: Piece) -> dict[str, Any]:
        preset = piece.preset
        files = {key: self._shelf.name_of(path) for key, path in preset.files().items()}
        idle = idle_keys(preset, TilingSettings.of(preset) if preset.truchet else None)
        return {
            "settings": overridden(preset.as_dict(), files),
            "kind": kind_of(preset),
            "idle": [key for key in idle if key != "style.palette" or preset.sudoku],
            "is_photo": piece.scene.photo is not None,
            "art": list(piece.art),
            "tools": clicks.tools(piece),
        }

    def cures(self, request: Request) -> list[dict[str, Any]]:
        """For the error of these changes, of their plot, their film or their download."""

        def check(changes: Changes) -> None:
            began = time.monotonic()
            piece = self._workshop.work(request.preset, changes).piece
            if time.monotonic() - began > _CURE_SECONDS:
                raise InputError("would take too long to be shown")
            if request.download in OFFERS:
                OFFERS[request.download].write(piece)
            elif request.view == "pen":
                _checked_plot(piece)
            elif request.view == "film":
                filming.kind_for(piece)

        with self._answering(request):
            found = faults.cures(check, request.changes, request.setting)
        return [_button(cure) for cure in found]

    def report(self, request: Request) -> dict[str, Any]:
        with self._answering(request):
            work = self._work(request)
            if work.lacks_ends:
                return {"verdict": ""}
            if work.made.report is None:
                with collecting_notes(logging.WARNING) as notes:
                    report = _report(work.piece)
                work.made.report = report | {"warnings": [self._plain(note, work) for note in notes]}
            return work.made.report

    def click(self, request: Request) -> dict[str, Any]:
        """Where it snaps to, or the change that it makes. An edit that cannot be is an error, and no change."""
        with self._answering(request):
            piece = self._work(request).piece
            point = complex(*request.point)
            if request.tool not in clicks.tools(piece):
                raise InputError("cannot be made in this piece", EDITS)
            if request.tool == ENDS:
                place = clicks.snapped(piece, clicks.shares(piece, point))
                return {"point": [place.real, place.imag], "shares": clicks.shares(piece, place)}
            changes = clicks.edited(piece, request.tool, point)
            try:
                self._workshop.work(request.preset, followed_by(request.changes, changes))
            except InputError as error:
                raise InputError(f"the last one {error.problem.partition(';')[0]}.", EDITS) from None
            return {"changes": changes}

    def walk(self, request: Request) -> dict[str, Any]:
        """The solver's steps as lines on the page, in order. A stair is a step with no line."""
        with self._answering(request):
            piece = self._work(request).piece
            attempt = piece.own_attempt or piece.attempt()
            placement = piece.scene.placement
            graph = attempt.maze.graph
            darts = attempt.trace.steps[:_MOST_STEPS]
            points, owner = placement(graph.centre_lines(darts)).flattened(0.2).points()
            lines = np.split(as_pairs(points).round(2), np.flatnonzero(np.diff(owner)) + 1) if len(points) else []
            stairs = graph.is_stair(darts >> 1)
            return {
                "steps": [[] if is_stair else line.tolist() for line, is_stair in zip(lines, stairs, strict=False)],
                "width": piece.corridors.route_width() * placement.scale,
                "total": len(attempt.trace.steps),
                "outcome": in_words(str(attempt)),
            }

    def film(self, request: Request) -> dict[str, str]:
        """Small, and with few frames."""
        with self._answering(request):
            piece = self._work(request).piece
            preset = piece.preset
            paper = piece.sheet.paper
            shrink = min(_FILM_PIXELS / max(paper.pixels), 1)
            small: dict[str, object] = {"page.dpi": paper.dpi * shrink, "motion.fps": _FILM_FPS}
            if "px" in preset.page.size.lower():
                sheet = piece.sheet.panels[0].trim
                small["page.size"] = f"{sheet.width}x{sheet.height}mm"
            return {"picture": _address("webp", exporters.encode(piece.under(preset.changed(small)), "webp"))}

    def download(self, request: Request) -> Download:
        with self._answering(request):
            if request.download not in OFFERS:
                raise InputError(f"{brief(request.download)} is not known; {suggestion(request.download, OFFERS)}")
            work = self._work(request)
            with self._noting(work, request.download, request.changes) as notes:
                file = OFFERS[request.download].write(work.piece)
            preset = work.piece.preset
            seed = f"-{preset.seed}" * work.piece.has_recipe
            stem = Path(preset.origin).stem.removesuffix("-solved").removesuffix(seed)
            is_key = preset.solution and request.download not in ("html", "stl")
            return Download(f"{stem}{seed}{'-solved' * bool(is_key)}{file.ending}", file.content, notes)

    def open(self, request: Request) -> dict[str, Any]:
        """What an upload holds. A design is made at once, so that one which cannot be never takes the screen."""
        with self._answering(request), collecting_notes(logging.WARNING) as notes:
            answer = opened(self._shelf, request.preset, request.changes)
        if "preset" in answer:
            with self._answering(request):
                self._workshop.work(answer["preset"], {})
        return answer | {"warnings": [in_words(self._shelf.shown(note)) for note in notes]}

    def photograph(self, request: Request) -> dict[str, str]:
        """The one that a piece is drawn from, to be cropped."""
        with self._answering(request):
            files = self._work(request).piece.preset.files()
            if not (path := files.get("truchet.image") or files.get("maze.image")):
                raise InputError("has no photograph to crop")
            return {"picture": picture_of(path)}


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _button(cure: Changes) -> dict[str, Any]:
    return {"label": faults.label(cure), "changes": cure}


def _checked_plot(piece: Piece) -> Plot:
    plot = piece.plot()
    plot.check(plot.language)
    return plot


def _plotted(piece: Piece) -> tuple[Plot | None, InputError | None]:
    """The very plot that would be downloaded, or else what stops it, with whatever can be shown of it."""
    plot = None
    try:
        plot = piece.plot()
        plot.check(plot.language)
        return plot, None
    except InputError as obstacle:
        try:
            return plot or piece.plot(only_to_see=True), obstacle
        except InputError:
            return None, obstacle


def _report(piece: Piece) -> dict[str, Any]:
    if piece.preset.sudoku:
        return {"verdict": "A sudoku with exactly one solution."}
    report = piece.report()
    figures = report.as_dict()
    if piece.is_maze or not piece.preset.truchet:
        return {"verdict": in_words(report.verdict()), "figures": figures}
    own = {name: figures.get(name) for name in ("tiles", "regions", "strands", "loops", "crossings")}
    if piece.scene.one_stroke:
        return {"verdict": "A knot of one strand. It is not meant to be a maze.", "figures": own}
    regions = f" of {own['regions']:,} regions" if (own["regions"] or 0) > 1 else ""
    return {"verdict": f"A pattern{regions}. Tile maze makes a maze of it.", "figures": own}
