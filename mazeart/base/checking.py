"""Raw values against a schema: forgiving about spelling, exact about meaning."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from msgspec import inspect as types

from mazeart.base.colours import Colour, is_palette_file, listed, parse_palette
from mazeart.base.errors import InputError, blaming, brief, suggestion
from mazeart.base.units import millimetres, paper_size

Schema = TypeVar("Schema", bound=msgspec.Struct)
_SEQUENCES = (types.VarTupleType, types.TupleType)
_AT_THE_TOP = ("seed", "format", "description")
_VAST = 1e18
"""The bound of a number that declares none."""
_TABLES = (types.StructType, types.DictType)


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of settings."""


Coordinate = Annotated[float, msgspec.Meta(ge=-1e7, le=1e7)]
Point = tuple[Coordinate, Coordinate]


class Typed(str):
    """A value from the command line, where text needs no quotes. `parsed` is its reading as TOML."""

    parsed: object


def checked(raw: Mapping[str, object], schema: type[Schema]) -> Schema:
    return msgspec.convert(_clean(raw, _description(schema), ""), schema)


@cache
def _description(schema: type) -> types.Type:
    return types.type_info(schema)


def canonical(name: str, joiner: str = "_") -> str:
    """One spelling for every letter case, for American English, and for hyphens and underscores."""
    return re.sub(r"[-_\s]+", joiner, name.strip().lower()).replace("color", "colour").replace("center", "centre")


def _options(expected: types.Type) -> tuple[list[types.Type], str]:
    """The types that a value may have, and its kind of text."""
    if isinstance(expected, types.Metadata):
        return _options(expected.type)[0], (expected.extra_json_schema or {}).get("format", "")
    if isinstance(expected, types.UnionType):
        return [option for member in expected.types for option in _options(member)[0]], ""
    return [expected], ""


def _clean(value: object, expected: types.Type, setting: str) -> object:
    options, kind = _options(expected)

    def option(*classes: type) -> Any:
        return next((each for each in options if isinstance(each, classes)), None)

    free_text = option(types.StrType) and not kind
    if isinstance(value, Typed):
        is_hex = kind in ("colour", "palette") and _is_number(value.parsed)  # As 264653 is.
        value = str(value) if (free_text or is_hex) and not isinstance(value.parsed, str) else value.parsed
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    words = option(types.LiteralType)
    if isinstance(value, str) and words and canonical(value, "-") in words.values:
        return canonical(value, "-")
    unset = isinstance(value, str) and canonical(value) in ("auto", "none") and not free_text
    if option(types.NoneType) and (value is None or unset):
        return None
    with blaming(setting=setting):
        cleaned: object
        if isinstance(value, Mapping) and option(*_TABLES):
            cleaned = _clean_table(value, option(*_TABLES), setting)
        elif isinstance(value, list | tuple) and option(*_SEQUENCES):
            cleaned = _clean_list(value, option(*_SEQUENCES), setting)
        elif isinstance(value, bool) and option(types.BoolType):
            cleaned = value
        elif _is_number(value) and option(types.IntType, types.FloatType):
            cleaned = _clean_number(value, option(types.IntType, types.FloatType))
        elif (isinstance(value, str) or (_is_number(value) and free_text)) and option(types.StrType):
            cleaned = _clean_text(value if isinstance(value, str) else brief(value))
        elif isinstance(value, str):
            return _clean(_unquoted(value, options), expected, setting)
        elif isinstance(value, Mapping) and setting == "section":
            raise InputError("is a list; head each one [[section]], and change them in the file, not with --set")
        else:
            raise InputError(f"{brief(value)} will not do; write {_wanted(options)}")
        _check_kind(cleaned, kind)
        return cleaned


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _unquoted(text: str, options: list[types.Type]) -> object:
    """What was meant by text where none belongs: "24", "true", "10,20", "3x1"."""
    has = {type(option) for option in options}
    word = text.strip().lower()
    if types.BoolType in has and word in ("true", "false", "yes", "no"):
        return word in ("true", "yes")
    if has & {types.IntType, types.FloatType} and re.fullmatch(r"[-+]?([0-9]{1,19}(\.[0-9]*)?|\.[0-9]+)", word):
        return float(word) if "." in word else int(word)
    if any(map(_is_counts, options)) and re.fullmatch(r"\d+\s*[x×]\s*\d+", word):
        return re.findall(r"\d+", word)
    if types.VarTupleType in has or (types.TupleType in has and "," in word):
        return listed(text)
    for option in options:
        if isinstance(option, types.LiteralType):
            raise InputError(f"{brief(text)} is not known; {suggestion(canonical(text, '-'), map(str, option.values))}")
    comma = ", with a point and not a comma" if re.fullmatch(r"\d+,\d+", word) else ""
    raise InputError(f"{brief(text)} will not do; write {_wanted(options)}{comma}")


def _is_counts(option: types.Type) -> bool:
    return isinstance(option, types.TupleType) and isinstance(option.item_types[0], types.IntType)


def _wanted(options: list[types.Type]) -> str:
    return " or ".join(_in_words(option) for option in options if not isinstance(option, types.NoneType))


def _in_words(option: types.Type) -> str:
    if isinstance(option, types.LiteralType):
        return f"one of {', '.join(map(str, option.values))}"
    if _is_counts(option):
        return "the counts across and down, such as [3, 1]"
    if isinstance(option, types.TupleType):
        count = len(option.item_types)
        if count != 2:
            return f"{count} numbers in square brackets"
        takes_shares = getattr(option.item_types[0], "le", None) == 1
        return "two shares such as [0.5, 0.25]" if takes_shares else "a point such as [10, 20]"
    names: dict[type, str] = {
        types.BoolType: "true or false",
        types.IntType: "a whole number",
        types.FloatType: "a number",
        types.StrType: "text in quotes",
        types.VarTupleType: "a list in square brackets",
        types.StructType: "a table of settings",
        types.DictType: "a table",
    }
    return names[type(option)]


def _clean_table(table: Mapping[str, object], expected: types.Type, setting: str) -> dict[str, object]:
    cleaned: dict[str, object] = {}
    fields = {field.encode_name: field for field in getattr(expected, "fields", ())}
    for written, value in table.items():
        key = canonical(_clean_text(written))
        where = f"{setting}.{key}".lstrip(".")
        if key in cleaned:
            raise InputError("is given twice, in different spellings; remove one", where)
        if isinstance(expected, types.DictType):
            cleaned[key] = _clean(value, expected.value_type, where)
        elif key in fields:
            cleaned[key] = _clean(value, fields[key].type, where)
        else:
            homes = [name for name, field in fields.items() if key in _keys_of(field.type)]
            hint = f"it belongs under [{homes[0]}]" if homes else suggestion(key, fields)
            if setting and key in _AT_THE_TOP:
                hint = "it belongs at the top of the file, before any [section]"
            raise InputError(f"is not a setting; {hint}", where[:80])
    if missing := [name for name, field in fields.items() if field.required and name not in cleaned]:
        raise InputError("is missing; add it", f"{setting}.{missing[0]}".lstrip("."))
    return cleaned


def _keys_of(expected: types.Type) -> list[str]:
    return [field.encode_name for option in _options(expected)[0] for field in getattr(option, "fields", ())]


def _clean_list(items: list[object] | tuple[object, ...], expected: types.Type, setting: str) -> list[object]:
    if isinstance(expected, types.TupleType):
        if len(items) != len(expected.item_types):
            raise InputError(f"{brief(list(items))} will not do; write {_in_words(expected)}")
        return [_clean(item, kind, setting) for item, kind in zip(items, expected.item_types, strict=True)]
    assert isinstance(expected, types.VarTupleType)
    if isinstance(expected.item_type, types.TupleType) and items and not isinstance(items[0], list | tuple):
        items = [items]  # One point, where several may be given.
    item_type = _options(expected.item_type)[0][0]
    if isinstance(item_type, types.StructType):
        return [_clean(item, expected.item_type, f"{setting}[{number}]") for number, item in enumerate(items, 1)]
    if isinstance(item_type, types.StrType) and any(map(_is_number, items)):
        raise InputError("each item must be text; put quotes round it")
    return [_clean(item, expected.item_type, setting) for item in items]


def _clean_number(number: Any, expected: types.IntType | types.FloatType) -> float:
    low = -_VAST if expected.ge is None else expected.ge
    high = _VAST if expected.le is None else expected.le
    if number != number:
        raise InputError("nan is not a number; write one")
    if not low <= number <= high:
        bound, side = (high, "at most") if number > high else (low, "at least")
        cure = f"use {side} {bound:,}".removesuffix(".0")
        if (low, high) == (0, 1):
            cure += ", as it is a share of the whole"
        raise InputError(f"{brief(number)} is beyond the limit; {cure}")
    if isinstance(expected, types.FloatType):
        return float(number)
    if number != int(number):
        raise InputError(f"{number} will not do; write a whole number")
    return int(number)


def _clean_text(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise InputError("holds bytes that are not text; type it again in UTF-8")
    return str(text)


def _check_kind(value: Any, kind: str) -> None:
    if kind in ("length", "width"):
        millimetres(value, 1, 1 if kind == "width" else None)
    elif kind == "size":
        paper_size(value, 1)
    elif kind == "colour":
        Colour.parse(value)
    elif kind in ("palette", "colours") and not is_palette_file(value):
        parse_palette(value)
    elif kind in ("file", "device", "palette") and re.search(r"[\x00-\x1f]", value):
        raise InputError(f"{brief(value)} has a backslash that was read as a code; put the path in 'single quotes'")
