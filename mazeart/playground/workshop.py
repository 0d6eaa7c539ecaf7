"""Makes the piece that a page asks for, from what it made before wherever it can."""

import logging
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from mazeart.base.errors import InputError, collecting_notes
from mazeart.drawing.model import Drawing
from mazeart.pipeline.piece import Piece, reporting
from mazeart.pipeline.sources import open_source
from mazeart.playground.changes import Changes, changed, followed_by, in_force
from mazeart.playground.clicks import route_between
from mazeart.playground.kinds import KINDS, adaptation
from mazeart.playground.settings import ENDS, KIND, properties
from mazeart.playground.shelf import UPLOAD, Shelf
from mazeart.preset.loading import Preset, load
from mazeart.preset.schema import SUBJECTS
from mazeart.subjects.imported.found_ends import AmbiguousEnds
from mazeart.subjects.restyling import can_restyle

_KEPT = 4
"""Pieces: a photograph's three previews, and the one on screen."""


@dataclass
class Made:
    """A scene, in the first piece that had it, with what holds for it in any colours."""

    source: str
    files: object
    piece: Piece
    notes: list[str]
    report: dict[str, Any] | None = None


@dataclass
class Work:
    """A piece warns of each thing once, so its warnings are kept with it, by what was asked of it."""

    key: object
    made: Made
    piece: Piece
    drawing: Drawing
    lacks_ends: bool
    """Whether it is someone else's maze, whose ends could not be found."""
    notes: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Workshop:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._made: deque[Made] = deque(maxlen=_KEPT)
        self._works: deque[Work] = deque(maxlen=_KEPT)
        self._adaptations: dict[str, Changes] = {}
        self._read: tuple[Path, Piece, list[str]] | None = None

    def work(self, source: str, changes: Changes) -> Work:
        base = self._base(source, changes)
        subject = _subject(base, changes)
        earlier, later = _at_kind(changes)
        adapted = followed_by(followed_by(earlier, self.adaptation(source, changes)), later)
        return self._work(source, base, subject, adapted)

    def adaptation(self, source: str, changes: Changes) -> Changes:
        """What the latest change of kind brings with it. Changes made since then stand as they are."""
        if KIND not in changes:
            return {}
        base = self._base(source, changes)
        earlier, _ = _at_kind(changes)
        subject = _subject(base, changes)
        key = repr((base, earlier, changes[KIND]))
        if key not in self._adaptations:
            self._adaptations[key] = adaptation(
                changes[KIND],
                self._preset(base, earlier, base.subject),
                lambda more: self._preset(base, followed_by(earlier, more), subject),
                lambda more: self._work(source, base, subject, followed_by(earlier, more)),
            )
        return self._adaptations[key]

    def _preset(self, base: Preset, changes: Changes, subject: str) -> Preset:
        return changed(base, changes, subject, self._shelf.with_uploads)

    def _base(self, source: str, changes: Changes) -> Preset:
        path = self._shelf.source(source)
        if source.startswith(UPLOAD) and path.suffix != ".toml":
            base = self._picture(path)[0].preset
        else:
            try:
                base = load(path)
            except InputError:  # It may have been started with a --set that mends it.
                base = load(path, {key: text for key, text in changes.items() if key in properties() and text})
        return msgspec.structs.replace(base, origin=self._shelf.shown(source))

    def _picture(self, path: Path) -> tuple[Piece, list[str]]:
        """Someone else's maze takes long to read, so it is kept."""
        if self._read is None or self._read[0] != path:
            with collecting_notes(logging.WARNING) as notes:
                self._read = path, open_source(path, {"solution": {}}, None, None), notes
        return self._read[1:]

    def _work(self, source: str, base: Preset, subject: str, changes: Changes) -> Work:
        preset = self._preset(base, changes, subject)
        ends = in_force(changes, subject).get(ENDS)
        recipe = preset.recipe()
        key = source, recipe, ends
        if known := next((work for work in self._works if work.key == key), None):
            return known
        made = self._scene(source, preset, recipe.get("files"))
        with collecting_notes(logging.WARNING) as notes:
            piece = made.piece.under(preset)
            piece.warn_of_settings()
            if ends and piece.scene.corridors:
                piece = piece.under(piece.preset.changed(route_between(piece, ends)))
            try:
                drawing, lacks_ends = piece.drawing(), False
            except AmbiguousEnds:
                drawing, lacks_ends = piece.unsolved(), True
        self._works.append(Work(key, made, piece, drawing, lacks_ends))
        self._works[-1].notes[""] = [*made.notes, *notes]
        return self._works[-1]

    def _scene(self, source: str, preset: Preset, files: object) -> Made:
        for made in reversed(self._made):
            with suppress(InputError), reporting(preset.origin):
                is_same = (made.source, made.files) == (source, files)
                if is_same and can_restyle(made.piece.scene, made.piece.preset, preset):
                    return made
        if self._read and self._read[0] == self._shelf.source(source):
            make, notes_of_reading = partial(self._read[1].under, preset), self._read[2]
        else:
            make, notes_of_reading = partial(Piece.unwarned, preset), []
        with collecting_notes(logging.WARNING) as notes:
            piece = make()
        self._made.append(Made(source, files, piece, [*notes_of_reading, *notes]))
        return self._made[-1]


def _subject(base: Preset, changes: Changes) -> str:
    if KIND not in changes:
        return next((each for each in SUBJECTS if changes.get(each, "none") != "none"), base.subject)
    if changes[KIND] not in KINDS:
        raise InputError(f"is not known; choose from {', '.join(KINDS)}", KIND)
    return KINDS[changes[KIND]].subject


def _at_kind(changes: Changes) -> tuple[Changes, Changes]:
    """Those before the change of kind, and those since."""
    items = list(changes.items())
    place = list(changes).index(KIND) if KIND in changes else 0
    return dict(items[:place]), dict(items[place:])
