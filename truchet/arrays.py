"""Array types, and helpers for ragged data kept as one flat array plus offsets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complexfloating[Any, Any]]
Reals = NDArray[np.floating[Any]]
Indices = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]


def offsets_of(counts: Indices) -> Indices:
    """Where each run begins, followed by the total."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def owners(counts: Indices) -> Indices:
    """The run that each item belongs to: counts 2, 0, 1 give 0, 0, 2."""
    return np.repeat(np.arange(len(counts)), counts)


def ranges(starts: Indices | int, counts: Indices) -> Indices:
    """One `arange(start, start + count)` after another."""
    offsets = offsets_of(counts)
    return np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])


def run_offsets(values: NDArray[Any]) -> Indices:
    """Offsets of the runs of equal values."""
    if not len(values):
        return np.zeros(1, np.int64)
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])


def sorted_set(values: NDArray[Any]) -> NDArray[Any]:
    """`np.unique`, whose first call imports all of `numpy.ma`."""
    ordered = np.sort(values, axis=None)
    return ordered[run_offsets(ordered)[:-1]]


def median(values: Reals) -> float:
    """`np.median`, whose first call imports all of `numpy.ma`."""
    middle = [(len(values) - 1) // 2, len(values) // 2]
    return float(np.partition(values, middle)[middle].mean())


def next_in_run(offsets: Indices) -> Indices:
    """For each item the next one of its run, the last leading back to the first."""
    following = np.arange(1, offsets[-1] + 1)
    filled = offsets[1:] > offsets[:-1]
    following[offsets[1:][filled] - 1] = offsets[:-1][filled]
    return following


def renumbered(keys: Indices) -> tuple[Indices, int]:
    """Non-negative keys replaced by their rank among the distinct keys, and how many those are."""
    if not len(keys):
        return np.zeros(0, np.int32), 0
    span = int(keys.max()) + 1
    if span > 8 * len(keys):
        distinct, ranks = np.unique(keys, return_inverse=True)
        return ranks.astype(np.int32), len(distinct)
    # Dense keys need no sort, which keeps large tilings linear in time.
    used = np.zeros(span, bool)
    used[keys] = True
    table = np.cumsum(used, dtype=np.int32)
    table -= 1
    return table[keys], int(table[-1]) + 1


def numbers_among(kept: Flags) -> Indices:
    """The number that each item has once only the kept ones are left, or -1."""
    numbers = np.cumsum(kept, dtype=np.int32)
    numbers *= kept
    numbers -= 1
    return numbers


def commonest(labels: Indices) -> int:
    """The lowest, if several are as common."""
    return int(np.bincount(labels).argmax())


def box_of(pixels: Flags) -> tuple[slice, slice]:
    """The rows and the columns that hold all the set ones."""
    rows = np.flatnonzero(pixels.any(axis=1))
    columns = np.flatnonzero(pixels.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def rows_of(table: Indices, which: Flags | Indices | slice) -> Indices:
    """`table[which]`, which numpy does several times more slowly."""
    if isinstance(which, slice):
        return table[which]
    return table.compress(which, axis=0) if which.dtype == bool else table.take(which, axis=0)


def as_pairs(points: Points) -> Reals:
    """Complex points as rows of x and y."""
    return np.ascontiguousarray(points, np.complex128).view(np.float64).reshape(-1, 2)


def as_points(pairs: NDArray[Any]) -> Points:
    """Rows of x and y as complex points."""
    return np.ascontiguousarray(pairs, np.float64).view(np.complex128).reshape(-1)
