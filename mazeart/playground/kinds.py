"""Making one kind of piece into another. All is kept but what the new kind refuses, and that is only set aside."""

from collections.abc import Callable
from typing import NamedTuple

from mazeart.base.errors import InputError
from mazeart.playground.changes import Changes, followed_by
from mazeart.playground.settings import EDITS, blamed, emptied, properties, section_of
from mazeart.preset.automatic import TilingSettings, fill_of
from mazeart.preset.loading import Preset
from mazeart.preset.relevance import ink_is_lost


class Kind(NamedTuple):
    subject: str
    ways: tuple[Changes, ...] = ({},)
    """The first that can be made is taken."""
    lacks: tuple[str, ...] = ()
    """Sections that mean nothing in it."""


_MODE = "truchet.maze"
_PLAIN_TILES = {"truchet.layout": "", "truchet.motifs": "", "truchet.weights": "", "truchet.bias": ""}
KINDS = {
    "Tiling": Kind("truchet", ({_MODE: "none"},), ("solution", "reveal")),
    "Tile maze": Kind(
        "truchet",
        (
            {_MODE: "turn"},
            {_MODE: "doors"},
            {_MODE: "turn", "truchet.tiles": "arc", **_PLAIN_TILES},
        ),
    ),
    "Grid maze": Kind("maze"),
    "Sudoku": Kind("sudoku", lacks=("solution", "reveal", "inset")),
}
_WIDTHS = ("style.line_width", "style.ribbon", "style.lines", "solution.width")
"""Chosen for one subject's lines, they seldom suit another's."""
_PAINTS = ("style.fill", "style.fill_colour", "style.casing")
"""What lines may lie on, instead of the paper."""


def kind_of(preset: Preset) -> str:
    if preset.truchet:
        return "Tile maze" if TilingSettings.of(preset).mode.is_maze else "Tiling"
    return "Grid maze" if preset.maze else "Sudoku"


def adaptation(
    name: str, old: Preset, preset_with: Callable[[Changes], Preset], check: Callable[[Changes], object]
) -> Changes:
    """What must change in `old`. `preset_with` gives the new subject's preset, and `check` makes its piece."""
    if kind_of(old) == name:
        return {}
    kind = KINDS[name]
    aside = {section: "none" for section in kind.lacks if getattr(old, section)}
    if old.edit:
        aside[EDITS] = "[]"
    if not getattr(old, kind.subject):
        aside |= _restyled(old, kind)
    if name == "Tiling" and fill_of(old).spreads:
        aside["style.fill"] = "regions"  # It would reach only one of them.
    for way in kind.ways[:-1]:
        try:
            return _until_it_works(way | aside, preset_with, check)
        except InputError:
            continue
    return _until_it_works(kind.ways[-1] | aside, preset_with, check)


def _is_set(preset: Preset, key: str) -> bool:
    return preset.value_of(key) not in (None, emptied(key))


def _restyled(old: Preset, kind: Kind) -> Changes:
    unwanted = _WIDTHS + _PAINTS if kind.subject == "sudoku" else _WIDTHS
    changes = {key: "" for key in unwanted if _is_set(old, key) and section_of(key) not in kind.lacks}
    fill = fill_of(old)
    if kind.subject == "maze" and fill.paints:
        # A grid maze is all one region, and has no second colour.
        changes["style.fill"] = "distance" if fill.floods else ""
    is_bare = kind.subject == "sudoku" or changes.get("style.fill") == ""
    plain = old.changed(dict.fromkeys(_PAINTS))
    if is_bare and _is_set(old, "style.ink") and ink_is_lost(plain.style):
        changes["style.ink"] = ""
    return changes


def _until_it_works(
    changes: Changes, preset_with: Callable[[Changes], Preset], check: Callable[[Changes], object]
) -> Changes:
    """Each setting that is refused goes back to its default."""
    while True:
        try:
            check(changes)
            return changes
        except InputError as error:
            key = blamed(error)
            if key == _MODE or key in changes or not key or not _is_set(preset_with(changes), key):
                raise
            changes = followed_by(changes, {key: "" if key in properties() else "none"})
