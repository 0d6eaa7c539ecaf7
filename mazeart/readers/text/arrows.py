"""Arrows as the ends of a maze. One that points in is the start, and one that points out the finish.

They are rewritten as S and E, in the gaps that they point through, so that every layout reads them.
"""

import re
from collections import Counter
from typing import NamedTuple

from mazeart.readers.text.symbols import ARROWS, BLOCKS, CORNERS, FLOORS, GOALS, STARTS, UPRIGHT

_LABEL = r"(?i:start|entrance|entry|enter|in|exit|finish|end|goal|out)"
_HEADS = re.escape("".join(head for head in ARROWS if head not in "vV"))
_BEFORE = rf"^ *(?:{_LABEL}:? *)?[-=]*|(?<=[ .])[-=]+"
_HEAD = rf"[{_HEADS}]|(?<![^\W\d])[vV](?![\w.]\w)"
_AFTER = rf"[-=]* *{_LABEL}? *$|[-=]+(?=[ .])"
_ARROW = re.compile(rf"(?:{_BEFORE})?({_HEAD})(?:{_AFTER})?")
"""With the shaft and the word that it may have, at either end of a line."""


class _Arrow(NamedTuple):
    x: int
    y: int
    way: complex


def lettered(lines: list[str]) -> list[str]:
    """Unchanged unless there are one or two arrows. More are a route, or a kind of floor."""
    if not 0 < sum(line.count(head) for line in lines for head in ARROWS) < 20:
        return lines
    bare = [_ARROW.sub(lambda found: " " * len(found[0]), line) for line in lines]
    walls = BLOCKS + UPRIGHT + CORNERS + "+"
    if not any(wall in line for line in bare for wall in walls):
        walls = "".join(symbol for symbol, _ in Counter("".join(bare).replace(" ", "")).most_common(1))
    rows = [y for y, line in enumerate(bare) if any(wall in line for wall in walls)]
    arrows = [
        _Arrow(found.start(1), y, ARROWS[found[1]])
        for y, line in enumerate(lines)
        for found in _ARROW.finditer(line)
        if y in rows or not bare[y].strip()
    ]
    if not rows or not 0 < len(arrows) <= 2:
        return lines
    left = min(len(bare[y]) - len(bare[y].lstrip()) for y in rows)
    right = max(len(bare[y].rstrip()) for y in rows) - 1
    middle = complex(left + right, rows[0] + rows[-1]) / 2

    def inwards(arrow: _Arrow) -> float:
        """1 if it points in through the outer wall, -1 if out, and 0 within the maze."""
        within = left < arrow.x < right and rows[0] < arrow.y < rows[-1]
        ahead = ((middle - complex(arrow.x, arrow.y)) / arrow.way).real
        return 0 if within else (ahead > 0) - (ahead < 0)

    body = "".join(bare[y] for y in rows)
    wanted = [letter for letter, known in (("S", STARTS), ("E", GOALS)) if not set(known) & set(body)]
    arrows.sort(key=inwards, reverse=True)
    if wanted == ["E"] or (len(arrows) == 1 and inwards(arrows[0]) < 0):
        arrows = arrows[-1:]
        wanted = [letter for letter in wanted if letter == "E"]
    is_walled_by_blocks = any(block in body for block in BLOCKS)
    floors = FLOORS if is_walled_by_blocks else FLOORS.replace("+", "")
    for arrow, letter in zip(arrows, wanted, strict=False):
        x = min(max(arrow.x, left), right)
        y = min(max(arrow.y, rows[0]), rows[-1])
        # An arrow over a narrow gap is often typed one place off.
        beside = (x - 1, x + 1) if arrow.y != y else ()
        places = [place for place in (x, *beside) if left <= place <= right]
        line = bare[y].ljust(right + 1)
        gaps = [place for place in places if line[place] in floors]
        if gaps:
            bare[y] = line[: gaps[0]] + letter + line[gaps[0] + 1 :]
    return [new if new == old else new.rstrip() for new, old in zip(bare, lines, strict=True)]
