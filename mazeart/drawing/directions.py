"""Which way each stretch of a line runs, by Unicode's bidirectional algorithm."""

import unicodedata
from itertools import groupby
from typing import Any, NamedTuple

_BACKWARDS = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
_AS_EMBEDDINGS = str.maketrans("\u2066\u2067\u2068\u2069\n\r\x1c\x1d\x1e\x85\u2029", "\u202a\u202b\u200b\u202c       ")
"""python-bidi gives levels only by its older rules, which know no isolates; and a line has no paragraphs."""


class Run(NamedTuple):
    first: int
    length: int
    backwards: bool


def reads_backwards(text: str) -> bool:
    """Whether its first letter is of a script that runs from the right."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)


def runs(text: str) -> list[Run]:
    """From left to right, as they are seen."""
    if _BACKWARDS.isdisjoint(map(unicodedata.bidirectional, text)):
        return [Run(0, len(text), False)]
    from bidi import algorithm

    level = int(reads_backwards(text))
    state = algorithm.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    known = (each if unicodedata.bidirectional(each) else "x" for each in text.translate(_AS_EMBEDDINGS))
    algorithm.get_embedding_levels("".join(known), state)
    for place, letter in enumerate(state["chars"]):
        letter["place"] = place
    algorithm.explicit_embed_and_overrides(state, False)
    algorithm.resolve_weak_types(state, False)
    _pair_brackets(state["chars"], state["base_dir"])
    algorithm.resolve_neutral_types(state, False)
    algorithm.resolve_implicit_levels(state, False)
    algorithm.reorder_resolved_levels(state, False)
    found = []
    for level, letters in groupby(state["chars"], lambda letter: letter["level"]):
        places = [letter["place"] for letter in letters]
        found.append(Run(min(places), max(places) + 1 - min(places), bool(level % 2)))
    return found


def _pair_brackets(letters: list[dict[str, Any]], base: str) -> None:
    """Rule N0, which is newer than those rules: both brackets of a pair run the same way."""
    ways = [{"L": "L", "R": "R", "EN": "R", "AN": "R"}.get(letter["type"]) for letter in letters]
    opened = []
    for place, letter in enumerate(letters):
        kind = unicodedata.category(letter["ch"])
        if kind == "Ps":
            opened.append(place)
        if kind != "Pe" or not opened:
            continue
        first = opened.pop()
        if inside := set(ways[first:place]) - {None}:
            before = next(filter(None, reversed(ways[:first])), base)
            letters[first]["type"] = letter["type"] = base if base in inside else before
