"""Counting solutions by search, which knows nothing of the techniques."""

from collections.abc import Callable, Iterator, Sequence

from mazeart.sudoku.board import ALL, DIGITS_IN, PEERS, UNITS

_PEERS = [tuple(peers) for peers in PEERS]
_UNITS = [unit.cells for unit in UNITS]
_COUNT = [len(digits) for digits in DIGITS_IN]
Order = Callable[[Sequence[int]], Sequence[int]]


def solutions(puzzle: str, order: Order = tuple) -> Iterator[str]:
    """Every solution, one at a time. `order` says which digits of a cell to try first."""
    masks = [ALL if letter == "0" else 1 << int(letter) for letter in puzzle]
    return _search(masks, [cell for cell, letter in enumerate(puzzle) if letter != "0"], order)


def _search(masks: list[int], fixed: list[int], order: Order) -> Iterator[str]:
    if not _settle(masks, fixed):
        return
    count, cell = min(((_COUNT[mask], cell) for cell, mask in enumerate(masks) if mask & (mask - 1)), default=(0, 0))
    if not count:
        yield "".join(str(DIGITS_IN[mask][0]) for mask in masks)
        return
    choices = [(cell, digit) for digit in order(DIGITS_IN[masks[cell]])]
    if count > 2:
        choices = _two_places(masks, order) or choices
    for cell, digit in choices:
        trial = masks.copy()
        trial[cell] = 1 << digit
        yield from _search(trial, [cell], order)


def _two_places(masks: list[int], order: Order) -> list[tuple[int, int]]:
    """A digit with just two places in a unit. Without this, some sparse impossible grids take minutes."""
    for unit in _UNITS:
        for digit in range(1, 10):
            if len(cells := [cell for cell in unit if masks[cell] >> digit & 1]) == 2:
                return [(cell, digit) for cell in order(cells)]
    return []


def _settle(masks: list[int], fixed: list[int]) -> bool:
    """Follow naked and hidden singles as far as they go. False on a contradiction."""
    while fixed:
        while fixed:
            bit = masks[cell := fixed.pop()]
            for peer in _PEERS[cell]:
                if masks[peer] & bit:
                    masks[peer] = left = masks[peer] ^ bit
                    if not left:
                        return False
                    if not left & (left - 1):
                        fixed.append(peer)
        for unit in _UNITS:
            once = again = 0
            for cell in unit:
                again |= once & masks[cell]
                once |= masks[cell]
            if once != ALL:
                return False
            for cell in unit:
                if (lone := masks[cell] & ~again) and masks[cell] & (masks[cell] - 1):
                    if lone & (lone - 1):
                        return False
                    masks[cell] = lone
                    fixed.append(cell)
    return True
