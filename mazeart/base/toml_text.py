"""TOML from a file or the command line, with a hint for each usual slip."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mazeart.base.checking import Typed, canonical
from mazeart.base.errors import InputError, blaming, brief
from mazeart.base.files import decode, read_bytes

MOST_BYTES = 1_000_000
_MOST_MENDED = 10_000
"""Letters. The search for bare words is quadratic."""
_BARE_WORD = r"""([\[,=]\s*)([^\s\[\]{},="'](?:\([^()]*\)|[^\[\]{},=(])*?)(?=\s*[\]},])"""
_HINTS = (
    ("[“”‘’„«»]", 'use straight quotes ("), not curly ones'),
    ("[\u00a0\u2007\u202f\u200b]", "it has a no-break space; type a plain one"),
    (r'=\s*""[^"]+""', "its quotes are doubled; use one at each end"),
    (r"[=,\[]\s*#[0-9a-fA-F]{3,8}\b", 'put the colour in quotes, as in "#ff0000"; a bare # starts a comment'),
    (r'"[^"]*\\', "put a path with backslashes in 'single quotes', or use forward slashes"),
    (r"=\s*[-+]?\d+,\d", "write decimals with a point (0.5), not a comma"),
    (r"=\s*[-+]?\.\d", "write a digit before the point (0.5)"),
    (r"=\s*[-+]?0\d+\s*(#|$)", "leave out the leading zeros"),
    (r"=\s*(?i:true|false)\b", "write true or false in small letters"),
    (r"""=\s*[^\s"'\[{]""", 'put text and lengths in quotes, as in "20mm"'),
    (r"^\s*[\w.]+\s*:", "write = between a setting and its value"),
)


def read_toml(path: Path) -> dict[str, Any]:
    with blaming(path):
        return parse_toml(decode(read_bytes(path, MOST_BYTES)))


def parse_toml(text: str) -> dict[str, Any]:
    # tomllib takes quadratic time over a key of very many parts.
    if re.search(r"^\s*\[*(?:[^.=\n#\"]{0,99}+\.){200}", text, re.MULTILINE):
        raise InputError("has a key with hundreds of parts; write section.key")
    try:
        return tomllib.loads(text)
    except (RecursionError, MemoryError):
        raise InputError("is nested too deeply; remove some brackets") from None
    except ValueError as error:
        reason, _, place = str(error).partition(" (at ")
        lines = text.rstrip().split("\n")
        named = re.match(r"line (\d+)", place)
        number = min(int(named[1]), len(lines)) if named else len(lines)
        line = lines[number - 1].strip()[:500]
        hint = next((hint for pattern, hint in _HINTS if re.search(pattern, line)), "check its quotes and brackets")
        if re.search("twice|overwrite|Duplicate", reason):
            hint = "write [[section]] for each" if line == "[section]" else "it is given twice; remove one"
        raise InputError(f"cannot read `{line[:70]}`; {hint}", f"line {number}") from None


def typed(text: str) -> Typed:
    value = Typed(text)
    try:
        value.parsed = parse_toml(f"value = {text}")["value"]
    except InputError:
        # Bare words inside a list or a table get the quotes that TOML wants.
        head = text[:_MOST_MENDED]
        quoted = re.sub(_BARE_WORD, r'\1"\2"', head)
        nested = text.lstrip().startswith(("[", "{")) and quoted != head
        value.parsed = typed(quoted).parsed if nested else text
    return value


def parse_overrides(assignments: Iterable[str]) -> dict[str, object]:
    """From the command line's `section.key=value`."""
    overrides: dict[str, object] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{brief(assignment)} has no value; write section.key=value", "--set")
        overrides[key.strip()] = typed(value.strip())
    return overrides


def overridden(raw: Mapping[str, Any], overrides: Mapping[str, object]) -> dict[str, Any]:
    """A copy with each dotted key replaced, however the original spelt it."""
    result = dict(raw)
    for dotted, value in overrides.items():
        table = result
        *sections, last = (canonical(part) for part in dotted.split("."))
        for name in sections:
            old = _taken_out(table, name)
            table[name] = dict(old) if isinstance(old, Mapping) else {}
            table = table[name]
        _taken_out(table, last)
        table[last] = value
    return result


def _taken_out(table: dict[str, Any], name: str) -> object:
    """Removes every spelling of a key, and gives the value of the first."""
    values = [table.pop(key) for key in list(table) if canonical(key) == name]
    return values[0] if values else None
