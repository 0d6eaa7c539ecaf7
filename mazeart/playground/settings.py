"""The settings as the page has them: their properties, their labels, and messages in those words."""

import re
from functools import cache
from typing import Any

import msgspec

from mazeart.base.errors import InputError
from mazeart.preset.schema import SUBJECTS, Settings

KIND, ENDS, EDITS = "kind", "ends", "edit"
"""Changes that have no control: the kind of piece, the two points that were clicked, and the clicks on tiles."""
_LABELS = {
    KIND: "Kind of piece",
    ENDS: "Ends",
    EDITS: "Your clicks",
    "reveal": "Hidden figure",
    "solution": "Route",
    "truchet.maze": "Maze by",
    "reveal.text": "Hidden word",
    "reveal.shape": "Hidden shape",
    "reveal.mask": "Hidden picture",
    "inset.text": "Words in the middle",
    "inset.picture": "Logo",
    "caption.title": "Title",
    "caption.subtitle": "Subtitle",
    "page.size": "Paper",
    "page.dpi": "Dots an inch",
    "motion.kind": "What moves",
    "motion.fps": "Frames a second",
    "plot.height": "Height of a solid",
    "plot.base": "Base of a solid",
    "print.inks": "Inks for plates",
    "solution.solver": "Solver",
    "truchet.wrap": "Seamless repeat",
    **{f"{subject}.text": "Shape of a word" for subject in ("truchet", "maze")},
    **{f"{subject}.image": "Photograph" for subject in ("truchet", "maze")},
    **{f"{subject}.mask": "Silhouette" for subject in ("truchet", "maze")},
}
_PREFIXES = {
    "caption": "caption",
    "reveal": "hidden word's",
    "inset": "inset",
    "solution": "route",
    "labels": "game:",
}
_FOR_A_TERMINAL = re.compile(r"[;,] [^;,]*(?<![\w-])--[a-z][^;]*")
"""A clause that advises a flag."""
VALUE = r'"[^"]*"|\[[^\]]*\]|-?\d+(?:\.\d+)?|true|false'
"""As a message writes one."""


@cache
def properties() -> dict[str, dict[str, Any]]:
    """The JSON Schema of each setting of each section, by its dotted key."""
    definitions = msgspec.json.schema(Settings)["$defs"]
    found: dict[str, dict[str, Any]] = {}
    for section, about in definitions["Settings"]["properties"].items():
        for option in about.get("anyOf", [about]):
            if "$ref" in option:
                own = definitions[option["$ref"].rpartition("/")[2]]["properties"]
                found |= {f"{section}.{name}": each for name, each in own.items()}
    return found


def _types(key: str) -> set[str]:
    about = properties().get(key, {})
    return {option.get("type", "") for option in about.get("anyOf", [about])}


def is_free_text(key: str) -> bool:
    return _types(key) - {"null"} == {"string"} and "format" not in properties()[key]


def emptied(key: str) -> object:
    """What an empty box means: automatic, no words, or else the default."""
    if key not in properties() or "null" in _types(key):
        return None
    return "" if is_free_text(key) else properties()[key].get("default", {})


def section_of(key: str) -> str:
    return "solution" if key == ENDS else key.partition(".")[0]


def blamed(error: InputError) -> str:
    """The key that holds what an error names, which may be an item of a list, or a point."""
    if point := re.match(r"(start|end) ", error.setting):
        return f"solution.{point[1]}"
    return ".".join(error.setting.partition("[")[0].split(".")[:2])


def label_of(key: str) -> str:
    section, _, name = key.partition(".")
    words = f"{_PREFIXES.get(section, '')} {name}" if name else section
    return _LABELS.get(key) or words.strip().replace("_", " ").capitalize()


def full_key(name: str, section: str) -> str | None:
    """Messages leave out the section where it is plain."""
    candidates = (name, f"{section}.{name}", *(key for key in properties() if key.endswith(f".{name}")))
    return next((key for key in candidates if key in properties()), None)


def in_words(text: str, section: str = "") -> str:
    """With labels for keys, and no advice that needs a terminal."""

    def assignment(match: re.Match[str]) -> str:
        key = full_key(match[1], section)
        value = {"true": "on", "false": "off"}.get(match[2], match[2])
        return f"{label_of(key)} {value}" if key else match[0]

    def mention(match: re.Match[str]) -> str:
        return label_of(match[0]) if match[0] in properties() else match[0]

    text = _FOR_A_TERMINAL.sub("", text)
    text = re.sub(rf"\b([a-z_.]+) = ({VALUE})", assignment, text)
    text = re.sub(r"\[(reveal|inset|solution|picture)\]", lambda match: label_of(match[1]).lower(), text)
    text = re.sub(r"\btruchet\.(\w+) or maze\.\1\b", r"maze.\1", text)  # The page has one label for both.
    return re.sub(r"\b[a-z]+\.[a-z_]+\b", mention, text)


def told(error: InputError, touched: str = "") -> str:
    """As a sentence about the setting that it blames, or else about the one that was touched."""
    key = blamed(error) or touched
    if key == EDITS and "land elsewhere" in error.problem:
        return "Your clicks were made on other columns and rows, and would land elsewhere"
    problem = in_words(error.problem, section_of(key))
    if touched and key in SUBJECTS:
        return f"The design {problem}"
    return f"{label_of(key)}: {problem}" if key and key != "preset" else problem
