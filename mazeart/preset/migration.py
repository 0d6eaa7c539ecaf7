"""Files of an earlier format, brought up to date by writing in the values that they had.

Format 1 read a tiling's picture as it was, with dithered tiles and a plain tiling's automatic columns.
It shaped a word in its font's own weight, however thin, and kept its first automatic count, however it suited a figure.
A file that names no format is taken to be of the newest.
"""

from collections.abc import Mapping
from typing import Any

from mazeart.base.checking import canonical
from mazeart.preset.schema import FORMAT
from mazeart.readers.fonts import OWN_WEIGHT


def migrated(raw: Mapping[str, Any]) -> dict[str, Any]:
    """A preset, a recipe or a book. Whatever is amiss in it is left for the schema to name."""
    if not any(canonical(key) == "format" and version == 1 and version is not True for key, version in raw.items()):
        return dict(raw)
    return {key: FORMAT if canonical(key) == "format" else value for key, value in _from_format_1(raw).items()}


def _given(table: Mapping[str, Any]) -> set[str]:
    return {canonical(name) for name, setting in table.items() if setting is not None}


def _with_own_weight(table: Mapping[str, Any], *, book_has_font: bool) -> Mapping[str, Any]:
    given = _given(table)
    if "text" in given and ("font" in given or book_has_font) and "font_weight" not in given:
        return {**table, "font_weight": OWN_WEIGHT}
    return table


def _with_first_count(table: Mapping[str, Any], *, has_reveal: bool) -> Mapping[str, Any]:
    given = _given(table)
    has_figure = has_reveal or given & {"shape", "mask", "text"}
    if has_figure and not given & {"columns", "rows", "refit"}:
        return {**table, "refit": False}
    return table


def _with_plain_picture(table: Mapping[str, Any]) -> Mapping[str, Any]:
    given = _given(table)
    if "image" in given and "portrait" not in given:
        return {**table, "portrait": False}
    return table


def _from_format_1(table: Mapping[str, Any], *, book_has_font: bool = False) -> dict[str, Any]:
    updated = dict(table)
    for key, value in table.items():
        name = canonical(key)
        if name in ("truchet", "maze", "reveal") and isinstance(value, Mapping):
            updated[key] = _with_own_weight(value, book_has_font=book_has_font)
            if name != "reveal":
                updated[key] = _with_first_count(updated[key], has_reveal="reveal" in _given(table))
            if name == "truchet":
                updated[key] = _with_plain_picture(updated[key])
        elif name == "section" and isinstance(value, list):
            has_font = "font" in _given(table)
            updated[key] = [
                _from_format_1(each, book_has_font=has_font) if isinstance(each, Mapping) else each for each in value
            ]
    return updated
