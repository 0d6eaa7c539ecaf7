"""The rectangle of symbols in a text, without its titles, brackets, separators and indent."""

import re
import unicodedata
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError, brief, log
from mazeart.readers.text.arrows import lettered
from mazeart.readers.text.model import Letters, broken, check_size, letters_of
from mazeart.readers.text.symbols import BLOCKS, CORNERS, FLOORS, GOALS, LEVEL, LINES, STARTS, UPRIGHT
from truchet.arrays import Flags
from truchet.records import Value

NO_MAZE = "holds no maze that can be read; draw its walls as lines or as blocks, or give a preset"
_SAMPLE = 1_000_000
"""Characters enough to tell which are common."""
_SYMBOLS_TO_A_CELL = 9
"""The most, in the usual layouts."""
_CLOSED = 0.7
"""A row with this share of wall may be the top or the bottom of a maze."""
_WORDS = {"true": "1", "false": "0", "": " ", "255": "1", "-1": "#"}
"""Fields that stand for one symbol."""
_INNERMOST = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_ESCAPE = re.compile(r"\\u([0-9a-cA-C][0-9a-fA-F]{3})")
_TITLE = re.compile(r"(?i)(?!true|false)(?=[^,;\t]*[^\W\d]{2})[^,;\t]*[,;\t]*")
"""Words alone in a spreadsheet's row, which is saved with all its separators."""
_QUOTED = re.compile(r"""(["'])(.*?)\1""")


class Row(NamedTuple):
    number: int
    text: str


class Sheet(Value):
    rows: list[Row]
    """Blank ones are kept: they may be open floor."""
    indent: int
    trail: int
    """Columns of spaces that all rows began and ended with."""
    stride: int
    """Columns of the file to each of these."""
    is_lined: bool
    """Whether walls are lines between the cells."""

    def letters(self, least_width: int = 0) -> Letters:
        return letters_of([row.text for row in self.rows], max(least_width, *(len(row.text) for row in self.rows)))

    def require(self, good: Flags, wanted: str) -> None:
        if not good.all():
            y, x = (int(index) for index in np.unravel_index(good.argmin(), good.shape))
            found = f'found "{self.rows[y].text[x]}"' if x < len(self.rows[y].text) else "the line ends"
            raise self.broken(y, x, f"{found}; {wanted}")

    def broken(self, y: int, x: int, problem: str) -> InputError:
        return broken(self.rows[y].number, self.indent + x * self.stride, problem)


def sheet_of(text: str) -> Sheet:
    text = text.replace("\u00a0", " ").replace("\ufe0f", "")
    if sum(map(text.count, filter(_is_wide, set(text)))) > text.count("\n"):
        text = text.replace("  ", " ")  # Two spaces fill the place of one such symbol.
    lines = [Row(number, line) for number, line in enumerate(text.split("\n"), 1)]
    table = _bracketed(text) or _delimited(lines)
    rows = table or [Row(*each) for each in enumerate(lettered([row.text.expandtabs() for row in lines]), 1)]
    if not any(one.text.strip() and other.text.strip() for one, other in pairwise(rows)):
        rows = [row for row in rows if row.text.strip()]
    common = Counter("".join(row.text for row in rows)[:_SAMPLE].replace(" ", ""))
    parts = _parts(rows, "".join(letter for letter, _ in common.most_common(None if table else 2)))
    if not parts:
        raise InputError(NO_MAZE)
    rows = parts[0]
    filled = [row.text for row in rows if row.text.strip()]
    check_size(max(map(len, filled)) * len(rows) / _SYMBOLS_TO_A_CELL)
    indent = min(len(line) - len(line.lstrip()) for line in filled)
    lined = _is_lined(filled)
    stride = 1 if lined or any(line[indent + 1 :: 2].strip() for line in filled) else 2
    bodies = [Row(number, line[indent::stride].rstrip()) for number, line in rows]
    trail = min(map(len, filled)) - max(len(line.rstrip()) for line in filled)
    if len(parts) > 1:
        log.warning("only the first maze is read, which ends at line %d; save each by itself", rows[-1].number)
    return Sheet(bodies, indent, max(trail, 0), stride, lined)


def _is_wide(symbol: str) -> bool:
    return unicodedata.east_asian_width(symbol) == "W" and not symbol.isalpha()


def _is_lined(lines: list[str]) -> bool:
    top = lines[0].replace(" ", "")
    is_drawn = sum(map(top.count, LINES)) > len(top) / 2 and any(letter in top for letter in LEVEL + CORNERS)
    if not is_drawn or "++" in lines[0]:
        return False
    return any(letter in line for line in lines for letter in UPRIGHT + CORNERS + "+o")


def _symbols(number: int, fields: list[str]) -> Row:
    """One for each field of a table."""
    if all(fields) and max(map(len, fields)) == 1:
        return Row(number, "".join(fields))
    for field in dict.fromkeys(fields):
        plain = re.sub(r"(?<=\d)(\.0*)?([eE]\+00)?$", "", field.strip(" \"'"))
        if len(symbol := _WORDS.get(plain.lower(), plain)) > 1:
            fix = "print the array whole" if plain == "..." else "give each cell one symbol, such as 0 or 1"
            raise InputError(f"found {brief(plain)}; {fix}", f"line {number}, cell {fields.index(field) + 1}")
        fields = [symbol if each == field else each for each in fields] if symbol != field else fields
    return Row(number, "".join(fields))


def _bracketed(text: str) -> list[Row]:
    """The rows of a nested list in any language, or a list of strings."""
    groups = list(_INNERMOST.finditer(text))
    if sum(len(group[0]) for group in groups) < len(re.sub(r"\s", "", text)) / 2:
        return []
    found = []
    number = 1
    place = 0
    for group in groups:
        number = number + text.count("\n", place, group.start())
        place = group.start()
        fields = [_ESCAPE.sub(lambda code: chr(int(code[1], 16)), each[2]) for each in _QUOTED.finditer(group[1])]
        fields = fields or group[1].replace(",", " ").split()
        found.append((number, fields))
    widths = Counter(len(fields) for _, fields in found for _ in range(len(fields)))
    found = [(number, fields) for number, fields in found if len(fields) > max(widths, default=0) / 2]
    if len(found) == 1:
        return [Row(found[0][0], line) for line in found[0][1]]
    return _even([_symbols(number, fields) for number, fields in found])


def _delimited(lines: list[Row]) -> list[Row]:
    """The rows of a spreadsheet. A title has other fields than they, and a header counts them."""
    filled = [row for row in lines if row.text.strip(" ")]
    for separator, indent in (("\t", ""), (",", "\t"), (";", "\t")):
        table = [row for row in filled if separator in row.text.lstrip(indent)]
        if len(table) < max(2, len(filled) / 2) or np.median([row.text.count(separator) for row in table]) < 2:
            continue
        if any(separator not in row.text and "###" in row.text for row in filled[-1:]):
            continue  # Between such walls, it is a kind of floor.
        fields = [row.text.split(separator) for row in table]
        if np.median([len(each.strip()) for each in fields[len(fields) // 2]]) > len("false"):
            continue
        while len(table) > 1 and _TITLE.fullmatch(table[0].text):
            table, fields = table[1:], fields[1:]
        first = int(fields[0][0] == "" and fields[0][1:] == [str(n) for n in range(len(fields[0]) - 1)])
        return [_symbols(row.number, each[first:]) for row, each in zip(table[first:], fields[first:], strict=True)]
    numbers = [row for row in filled if re.fullmatch(r"[-+0-9.e ]+", row.text) and len(row.text.split()) > 2]
    if len(numbers) > len(filled) / 2 and any(re.search(r"\d\.0| -1|255", row.text) for row in numbers):
        return _even([_symbols(row.number, row.text.split()) for row in numbers])
    return []


def _even(rows: list[Row]) -> list[Row]:
    for above, row in pairwise(rows):
        if len(row.text) != len(above.text):
            raise InputError(f"this row has {len(row.text)} cells; it needs {len(above.text)}", f"line {row.number}")
    return rows


def _parts(rows: list[Row], common: str) -> list[list[Row]]:
    """Each maze in turn. Words or blank lines between two outer walls part them."""
    widths = Counter(len(row.text) for row in rows if row.text.strip())
    usual = max(widths, key=widths.__getitem__, default=0)
    text = _words_test(common)

    def is_of_a_maze(row: Row) -> bool:
        if _is_walled(row, usual, common):
            return True
        return bool(row.text.strip()) and not text.search(row.text) and not _is_size(row, usual)

    drawn = list(map(is_of_a_maze, rows))
    places = [place for place, is_drawn in enumerate(drawn) if is_drawn]
    for end in (0, -1):
        if places and _is_rule(rows[places[end]], [rows[place] for place in places if place != places[end]]):
            drawn[places.pop(end)] = False
    parts: list[list[Row]] = []
    between: list[Row] = []
    for is_drawn, group in groupby(range(len(rows)), drawn.__getitem__):
        run = [rows[place] for place in group]
        if not is_drawn:
            between = run
        elif not parts or (_is_whole(parts[-1]) and _is_whole(run)):
            parts.append(run)
        elif not any(row.text.strip() for row in between):
            parts[-1] += between + run
        elif len(parts[-1]) == 1:
            parts[-1] = run
        elif len(run) > 1 or not _is_whole(parts[-1]):
            words = next(row for row in between if row.text.strip())
            place = found.start() if (found := text.search(words.text)) else 0
            raise broken(words.number, place, "words lie inside the maze; remove them")
    return parts


def _words_test(common: str) -> re.Pattern[str]:
    """Two different letters or digits together that are neither cells nor ends, or a line with no cell at all."""
    cells = re.escape(common + BLOCKS + FLOORS[1:] + LINES)
    ends = STARTS + GOALS
    letter = rf"[^\W_{re.escape(common)}o]"
    return re.compile(rf"(?![{ends}]{{2}})({letter})(?!\1){letter}|^(?![ {ends}]*$)[^{cells}]*$")


def _is_walled(row: Row, usual: int, common: str) -> bool:
    """A full row between plain walls is no title, though its floor may be letters or digits. A title has words."""
    is_full = len(row.text) == usual and not re.search(r" [^\W\d]{4,}\b(?<![SE])", row.text)
    return is_full and any(wall in common and wall in row.text for wall in BLOCKS)


def _is_size(row: Row, usual: int) -> bool:
    """Such as "9 11", above a maze of digits."""
    numbers = re.fullmatch(r"\s*\d+([ ,x]+\d+){0,3}\s*", row.text[:40])
    return bool(numbers) and len(row.text) < usual - 2 and row.number <= 4 and len(row.text) < 20


def _is_rule(row: Row, others: list[Row]) -> bool:
    """A line under a title, unlike a row of floor drawn in dashes."""
    if not others or not (rule := re.fullmatch(r"\s*([-=~])\1+\s*", row.text)):
        return False
    return not any(rule[1] in other.text for other in others) or _is_lined([other.text for other in others])


def _is_whole(rows: list[Row]) -> bool:
    """Whether they begin and end with a wall."""
    if len(rows) < 3:
        return False
    top, bottom = rows[0].text.strip(), rows[-1].text.strip()
    if not top[1::2].strip():
        top, bottom = top[::2], bottom[::2]
    wall = LINES if _is_lined([row.text for row in rows]) else Counter(top).most_common(1)[0][0].strip(" .")
    return all(sum(map(line.count, wall)) >= _CLOSED * len(line) for line in (top, bottom))
