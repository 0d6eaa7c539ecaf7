"""SVG path data, formatted in bulk and in pieces that every reader accepts.

libxml2 refuses an attribute over 10 MB, and in a file over 10 MB it is only reliable with
attributes under 10 KB.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from mazeart.base.progress import progress, tracked
from truchet.arrays import Indices, Reals, offsets_of, renumbered, sorted_set
from truchet.geometry.paths import Paths
from truchet.geometry.scan import clipped

PIECE_BYTES = 9_500
_DEEPEST = 30
_BATCH = 200_000
_OVERLAP = 0.02  # Of a piece's longer side.


def _decimals(thousandths: Indices) -> list[str]:
    return [f"{value:.12g}" for value in (thousandths / 1000).tolist()]


def _labelled(prefix: str, thousandths: Reals) -> NDArray[np.object_]:
    distinct, place = np.unique(thousandths.astype(np.int64), return_inverse=True)
    return np.array([prefix + text for text in _decimals(distinct)], object)[place]


def _command(dx: str, dy: str, radius: str, turn: int) -> str:
    if turn:
        return f"a{radius} {radius} 0 0 {int(turn > 0)} {dx} {dy}"
    if dy == "0":
        return f"h{dx}"
    if dx == "0":
        return f"v{dy}"
    return f"l{dx} {dy}"


def _commands(paths: Paths) -> tuple[list[str], Paths]:
    """One string for each segment, with the move and the close attached, and the paths as divided.

    Steps are relative and taken between rounded points, so that errors do not add up, and a
    tiling has only a few distinct steps to format.
    """
    # The centre of an arc near a half circle cannot be recovered from rounded numbers.
    paths = paths.divided(np.abs(paths.segments.sweep) / 2.2)
    parts = paths.segments
    start = np.round(parts.start * 1000)
    step = np.round(parts.end * 1000) - start
    columns = [np.rint(c).astype(np.int64) for c in (step.real, step.imag, 1000 * parts.radii * np.sign(parts.sweep))]
    kind, count = np.zeros(len(parts), np.int32), 1
    for column in columns:
        rank, distinct = renumbered(column - column.min())
        kind, count = renumbered(kind * np.int64(distinct) + rank)
    example = np.empty(count, np.int64)
    example[kind] = np.arange(len(parts))
    x, y, radius = (column[example] for column in columns)
    table = list(map(_command, _decimals(x), _decimals(y), _decimals(np.abs(radius)), radius.tolist()))
    commands = np.array(table, object)[kind]
    first = paths.offsets[:-1]
    commands[first] = _labelled("M", start[first].real) + _labelled(" ", start[first].imag) + commands[first]
    commands[paths.offsets[1:][paths.closed] - 1] += "z"
    return commands.tolist(), paths


def _batches(paths: Paths) -> Iterator[Paths]:
    bounds = sorted_set(np.searchsorted(paths.offsets, [*range(0, len(paths.segments), _BATCH), len(paths.segments)]))
    return (paths[low:high] for low, high in tracked(itertools.pairwise(bounds), "Writing", len(bounds) - 1))


def whole(paths: Paths) -> str:
    return "".join("".join(_commands(batch)[0]) for batch in _batches(paths))


def in_groups(paths: Paths) -> Iterator[str]:
    """Whole paths, as many to a piece as fit."""
    for batch in _batches(paths):
        commands, divided = _commands(batch)
        text = "".join(commands)
        ends = offsets_of(np.fromiter(map(len, commands), np.int64, len(commands)))[divided.offsets]
        low = 0
        while low < len(batch):
            high = max(low + 1, int(np.searchsorted(ends, ends[low] + PIECE_BYTES, "right")) - 1)
            yield text[ends[low] : ends[high]]
            low = high


def shortened(paths: Paths, *, overlap: bool) -> Paths:
    """Long paths in stretches that fit a piece. Butt ends must overlap, or a seam would show."""
    most = 80
    long = paths.counts > most
    if not long.any():
        return paths
    rest = paths[long]
    stretch = np.arange(len(rest.segments)) // most + rest.owner
    parts = [paths[~long], Paths.runs(rest.segments, stretch)]
    if overlap:
        last = np.flatnonzero(np.diff(stretch, append=-1))
        following = np.where(np.isin(last + 1, rest.offsets), rest.offsets[rest.owner[last]], last + 1)
        joined = np.abs(rest.segments.end[last] - rest.segments.start[following]) < 1e-9
        pairs = np.column_stack([last, following])[joined].ravel()
        parts.append(Paths.runs(rest.segments[pairs], np.arange(len(pairs)) // 2))
    return Paths.concat(parts)


def in_patches(outlines: Paths) -> Iterator[str]:
    """A fill as slightly overlapping rectangular patches, each of which fits a piece."""
    with progress("Writing", 1 << _DEEPEST) as advance:
        yield from _patches(outlines, 0, advance)


def _patches(outlines: Paths, depth: int, advance: Callable[[int], object]) -> Iterator[str]:
    if not len(outlines):
        return
    if len(outlines.segments) < PIECE_BYTES // 20 or depth == _DEEPEST:
        data = whole(outlines)
        if len(data) <= PIECE_BYTES or depth == _DEEPEST:
            advance(1 << (_DEEPEST - depth))
            yield data
            return
    box = outlines.bounds
    axis, side = (1 + 0j, box.width) if box.width > box.height else (1j, box.height)
    middle = (box.centre / axis).real
    for sign in (1, -1):
        half = clipped(outlines, sign * axis, sign * middle + min(_OVERLAP * side, 0.5), filled=True)
        yield from _patches(half, depth + 1, advance)
