"""Which changes cannot be drawn, and what would mend them."""

import math
import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mazeart.base.errors import InputError
from mazeart.playground.changes import Changes, followed_by, without
from mazeart.playground.settings import EDITS, VALUE, blamed, full_key, is_free_text, label_of, properties, section_of

Check = Callable[[Changes], object]
"""Raises an InputError if the piece cannot be made."""

_MOST_CURES, _MOST_STEPS, _SECONDS = 2, 3, 30
"""A cure may lead to another error, which has its own. The search for them is given so long."""
_JUST_UNDER = 0.97
"""A message rounds its bound, so the bound itself may be beyond it."""
_OPTIONAL = ("solution", "reveal", "inset")
_COUNTED = ("truchet", "maze")


class Settled(NamedTuple):
    applied: Changes
    faults: dict[str, InputError]


def settled(check: Check, changes: Changes, drawn: Changes | None) -> Settled:
    """All the changes that can be drawn together. One that cannot keeps its value in `drawn`, which was last shown.

    Changes are held back until the rest works, and then let in again one by one, so that none is left out for
    another's fault.
    """
    errors: dict[frozenset[str], InputError | None] = {}
    good = drawn or {}

    def less(held: set[str]) -> Changes:
        earlier = {key: good[key] for key in held if good.get(key, changes[key]) != changes[key]}
        return without(changes | earlier, held - earlier.keys())

    def error_without(held: set[str]) -> InputError | None:
        if frozenset(held) not in errors:
            try:
                check(less(held))
                errors[frozenset(held)] = None
            except InputError as error:
                errors[frozenset(held)] = error
        return errors[frozenset(held)]

    # A fault that has stood for a while is the oldest of the changes that have never been drawn.
    untried = [key for key in changes if drawn is not None and good.get(key) != changes[key]]
    suspects = [*untried, *(key for key in reversed(changes) if key not in untried)]
    held: set[str] = set()
    while error := error_without(held):
        if not suspects and drawn:
            return settled(check, changes, None)
        if not suspects:
            raise error
        held.add(suspects.pop(0))
    while innocent := next((key for key in changes if key in held and not error_without(held - {key})), None):
        held.remove(innocent)
    faults = {key: error for key in changes if key in held and (error := error_without(held - {key}))}
    return Settled(less(held), faults)


def cures(check: Check, changes: Changes, touched: str) -> list[Changes]:
    """Further changes with which these work. Each has been tried."""
    found: dict[str, Changes] = {}  # By label: a value and its default may come to the same.
    queue: deque[tuple[Changes, int]] = deque([({}, 0)])
    seen: list[Changes] = []
    began = time.monotonic()
    while queue and len(found) < _MOST_CURES and time.monotonic() - began < _SECONDS:
        cure, steps = queue.popleft()
        if cure in seen or (found and steps > 1):
            continue
        seen.append(cure)
        try:
            check(followed_by(changes, cure))
            if cure:
                found.setdefault(label(cure), cure)
        except InputError as error:
            if steps < _MOST_STEPS:
                queue += [(cure | more, steps + 1) for more in _advice(error, touched)]
    return list(found.values())


def advised(message: str, section: str = "") -> Iterator[Changes]:
    """Each of the alternatives that a message spells out after its semicolon."""
    for alternative in re.split(r",? or (?=use |set |[a-z_.]+ = )", message.partition(";")[2]):
        named = re.findall(rf"\b([a-z_.]+) = ({VALUE})", alternative)
        changes = {full_key(name, section) or "": text.strip('"') for name, text in named}
        if changes and "" not in changes:
            yield changes


def _advice(error: InputError, touched: str) -> Iterator[Changes]:
    """What a message advises, and then what is always worth a try."""
    key = blamed(error) or touched
    problem = error.problem
    if key == EDITS:
        yield {EDITS: "[]"}
        return
    # To change the touched setting back is no cure for a fault that lies in another.
    yield from (each for each in advised(problem, section_of(key)) if key == touched or each.keys() != {touched})
    if word := re.search(r'(?:did you mean|use) "([^"]+)"', problem):
        yield {key: word[1]}
    if bound := re.search(r"use at (?:most|least) ([\d,.]*\d)(?!\w|\.\d)", problem):
        yield {key: bound[1].replace(",", "")}
    if bound := re.search(r"use (?:less than|under|at most) ([\d.]+)mm", problem):
        yield {key: f"{math.floor(100 * _JUST_UNDER * float(bound[1])) / 100:g}mm"}
    if "remove one or the other" in problem:
        rivals = (name for name in re.findall(r"[a-z]+\.[a-z_]+", problem) if name in properties())
        yield from ({rival: ""} for rival in rivals if rival != touched)
    if "a route; remove one" in problem and section_of(touched) != "solution":
        yield {"solution": "none"}
    if re.search(r"(raise|more) (the |\w+\.)?columns", problem) and not touched.endswith(".columns"):
        # The automatic number suits the shape.
        named = [section for section in _COUNTED if section == section_of(key)]
        yield from ({f"{section}.columns": ""} for section in named or _COUNTED)
    if key in _OPTIONAL and key != section_of(touched):
        yield {key: "none"}
    elif key != touched and key in properties():
        least = properties()[key].get("minimum")
        yield {key: str(least) if "; lower" in problem and least is not None else ""}


def label(cure: Changes) -> str:
    """For its button."""

    def step(key: str, text: str) -> str:
        if key == EDITS:
            return "Undo your clicks"
        if not text:
            usual = properties()[key].get("default")
            unset = "none" if is_free_text(key) else "automatic"
            text = str(usual).lower() if usual not in (None, "") else unset
        return f"{label_of(key)}: {({'true': 'on', 'false': 'off'}).get(text, text)}"

    return ", ".join(step(key, text) for key, text in cure.items())
