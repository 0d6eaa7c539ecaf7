"""From what was done on the page to a preset.

The page holds a preset's name and its changes, the latest last, and never drops one. What a change implies is worked
out here each time, so a change that does not apply just now comes back when it does.
"""

from collections.abc import Callable, Iterable

from mazeart.base.toml_text import typed
from mazeart.pipeline.edits import carried_over
from mazeart.playground.settings import EDITS, ENDS, KIND, emptied, is_free_text, section_of
from mazeart.preset.automatic import TilingSettings, fill_of
from mazeart.preset.loading import Preset
from mazeart.preset.relevance import idle_keys
from mazeart.preset.schema import SUBJECTS

Changes = dict[str, str]
"""Dotted keys, with values as `--set` takes them. An empty one is automatic, and a section may be "none"."""

_PUT_BY = f"{EDITS} in "
"""Followed by a kind of piece: the page keeps that kind's edits so while it shows another."""
_FIGURES = ("shape", "mask", "text")
_SHARED = (*_FIGURES, "font", "font_weight", "image", "difficulty")
"""What a tiling and a grid both have, and mean the same by."""
_RIVALS = (
    *([f"{section}.{name}" for name in _FIGURES] for section in ("truchet", "maze", "reveal")),
    ["inset.text", "inset.picture"],
)
_SUBSTANCE = {"reveal": _FIGURES, "inset": ("text", "picture", "size")}
"""An optional section goes when the last of these is cleared."""


def followed_by(changes: Changes, later: Changes) -> Changes:
    return without(changes, later) | later


def without(changes: Changes, keys: Iterable[str]) -> Changes:
    unwanted = set(keys)
    return {key: text for key, text in changes.items() if key not in unwanted}


def in_force(changes: Changes, subject: str) -> Changes:
    """Less those of other subjects, and those of sections that have since been switched off."""
    kept: Changes = {}
    dormant: dict[str, Changes] = {}
    for key, text in changes.items():
        if key == KIND or key.startswith(_PUT_BY):
            continue
        section = section_of(key)
        name = key.partition(".")[2]
        if section in SUBJECTS and section != subject:
            if name in _SHARED and "sudoku" not in (section, subject):
                kept = followed_by(kept, {f"{subject}.{name}": text})
        elif key == section and text == "none":
            own = [each for each in kept if section_of(each) == section]
            dormant[section] = {each: kept.pop(each) for each in own}
            kept[key] = text
        else:
            if kept.get(section) == "none":
                kept = without(kept, [section]) | dormant.pop(section)
            kept = followed_by(kept, {key: text})
    return kept


def changed(base: Preset, changes: Changes, subject: str, with_uploads: Callable[[str, str], str]) -> Preset:
    """`with_uploads` turns the names of uploads in a setting's text into paths."""
    changes = in_force(changes, subject)
    overrides = _as_subject(base, subject)
    for key, text in sorted(changes.items(), key=lambda change: "." in change[0]):
        if key == ENDS:
            overrides.setdefault("solution.show", list(base.value_of("solution.show") or ()))
        elif not text:
            overrides[key] = emptied(key)
        else:
            overrides |= {rival: emptied(rival) for rivals in _RIVALS if key in rivals for rival in rivals}
            overrides[key] = text if is_free_text(key) else typed(with_uploads(text, key))
    _imply(overrides, base, changes, subject)
    preset = base.changed(overrides)
    if "style.palette" in changes and not {"style.fill", "style.stroke"} <= changes.keys():
        preset = _showing_its_palette(preset, changes)
    return carried_over(base, preset)


def _as_subject(base: Preset, subject: str) -> dict[str, object]:
    own = base.subject
    if subject == own:
        return {}
    shared = () if "sudoku" in (own, subject) else _SHARED
    return {own: None, subject: {name: base.value_of(f"{own}.{name}") for name in shared}, EDITS: []}


def _imply(overrides: dict[str, object], base: Preset, changes: Changes, subject: str) -> None:
    if f"{subject}.columns" in changes and subject != "sudoku":
        # Rows that were counted for other columns would leave a strip.
        overrides.setdefault(f"{subject}.rows", None)
    for section, names in _SUBSTANCE.items():
        keys = [f"{section}.{name}" for name in names]
        if changes.keys() & keys and not any(overrides.get(key, base.value_of(key)) for key in keys):
            for key in [key for key in overrides if section_of(key) == section]:
                del overrides[key]
            overrides[section] = None
    hides = any(key.startswith("reveal.") for key in overrides)
    if hides and not (base.reveal or base.solution or "solution" in changes):
        overrides.setdefault("solution.show", [])


def _showing_its_palette(preset: Preset, changes: Changes) -> Preset:
    """Whoever chooses a palette wants to see it, so it takes the place of the one ink."""
    tiled = TilingSettings.of(preset) if preset.truchet else None
    if preset.sudoku or "style.palette" not in idle_keys(preset, tiled):
        return preset
    key = "style.fill" if tiled and fill_of(preset).paints else "style.stroke"
    return preset if key in changes else preset.changed({key: "ramp"})
