"""Thinning a floor to its centre lines. Pixels join along sides only, so nothing slips past a corner."""

import numpy as np
from scipy import ndimage

from truchet.arrays import Flags, Indices, Points, Reals, numbers_among
from truchet.geometry.forest import components, sparse_links, way_back
from truchet.geometry.network import Network

_BAND = 32
"""Rows worked on at a time. Arrays as large as the whole picture would take longer to get than to fill."""
_AROUND = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
# Yokoi's connectivity number: where it is 1, removing the pixel changes neither pieces nor holes.
_SIMPLE = (_BITS[:, ::2] * (1 - _BITS[:, 1::2] * np.roll(_BITS[:, ::2], -1, axis=1))).sum(axis=1) == 1
_TIP = _BITS[:, ::2].sum(axis=1) == 1


def pixel_links(mask: Flags) -> tuple[Points, Indices]:
    """The centres of the set pixels, in reading order, and the pairs that share a side."""
    links = _sides_shared(mask)
    centres = np.empty(np.count_nonzero(mask), complex)
    done = 0
    for top in range(0, len(mask), _BAND):
        rows, columns = np.divmod(np.flatnonzero(mask[top : top + _BAND]).astype(np.int32), mask.shape[1])
        own = centres[done : done + len(rows)]
        own.real = columns + 0.5
        own.imag = rows + (top + 0.5)
        done += len(rows)
    return centres, links


def _sides_shared(mask: Flags) -> Indices:
    """Those across, and then those down. The set pixels are numbered in reading order."""
    across, down = [], []
    done = 0
    for top in range(0, len(mask), _BAND):
        band = mask[top : top + _BAND + 1]  # With the first row of the next.
        number = np.cumsum(band, dtype=np.int32).reshape(band.shape) + (done - 1)
        own = band[:_BAND]
        left = number[:_BAND, :-1].compress((own[:, :-1] & own[:, 1:]).ravel())
        across.append(np.column_stack([left, left + 1]))
        has_lower = (band[:-1] & band[1:]).ravel()
        down.append(np.column_stack([number[:-1].compress(has_lower), number[1:].compress(has_lower)]))
        done += int(np.count_nonzero(own))
    return np.concatenate(across + down)


def way_over(floor: Flags, cost: Reals, start: tuple[int, int], goals: Flags) -> tuple[Indices, Indices] | None:
    """The rows and columns of the way to any goal, if there is one. Each pixel entered has its cost."""
    from scipy.sparse.csgraph import dijkstra

    rows, columns = np.nonzero(floor)
    links = _sides_shared(floor)
    first = int(((rows == start[0]) & (columns == start[1])).argmax())
    graph = sparse_links(len(rows), links, cost[floor][links].max(axis=1).astype(float))
    far, before = dijkstra(graph, False, first, return_predecessors=True)
    far[~goals[floor]] = np.inf
    if np.isinf(far.min()):
        return None
    way = way_back(before, int(far.argmin()))[::-1]
    return rows[way], columns[way]


def _thinned(floor: Flags, depth: Reals) -> Flags:
    """Peel pixels in order of `depth`, sparing the tips of ridges. The border must be clear of floor."""
    width = floor.shape[1]
    alive = floor.ravel().copy()
    around = np.array([down * width + across for down, across in _AROUND])
    ridge = (depth >= ndimage.maximum_filter(depth, 3)).ravel()
    level = np.minimum(depth.ravel() * 2, 30_000).astype(np.int16)
    pixels = np.flatnonzero(alive)
    pixels = pixels[np.argsort(level[pixels], kind="stable")]
    for pending in np.split(pixels, np.flatnonzero(np.diff(level[pixels])) + 1):
        reached = level[pending[:1]]
        while len(pending):
            # Pixels of one quarter of a chequerboard never touch, so they can go together.
            quarter = pending % width % 2 + 2 * (pending // width % 2)
            gone = []
            for group in (pending[quarter == number] for number in range(4)):
                code = np.packbits(alive[group[:, None] + around], axis=1, bitorder="little")[:, 0]
                peeled = group[_SIMPLE[code] & ~(ridge[group] & _TIP[code])]
                alive[peeled] = False
                gone.append(peeled)
            near = (np.concatenate(gone)[:, None] + around).ravel()
            near = np.sort(near[alive[near] & (level[near] <= reached)])
            pending = near[np.diff(near, prepend=-1) > 0]
    return alive.reshape(floor.shape)


def centre_lines(floor: Flags, depth: Reals) -> Network:
    skeleton = _thinned(floor, depth)
    centres, links = pixel_links(skeleton)
    y, x = centres.imag.astype(int), centres.real.astype(int)
    # Where four lines meet in a block of four pixels, the block is no cycle.
    block = skeleton[y, x + 1] & skeleton[y + 1, x] & skeleton[y + 1, x + 1]
    links = links[~(block[links[:, 0]] & (y[links[:, 0]] == y[links[:, 1]]))]
    for _ in range(2):
        links, keep = _without_whiskers(links, depth[y, x])
        centres, x, y = centres[keep], x[keep], y[keep]
    return Network(centres, links, np.zeros(len(links)))


def _without_whiskers(links: Indices, depth: Reals) -> tuple[Indices, Flags]:
    """Drop each twig that hardly leaves the room round its junction."""
    degrees = np.bincount(links.ravel(), minlength=len(depth))
    junction = degrees > 2
    count, branch = components(len(depth), links[~junction[links].any(axis=1)])
    roots = np.vstack([links, links[:, ::-1]])
    roots = roots[junction[roots[:, 0]] & ~junction[roots[:, 1]]]
    room_at_root = np.zeros(count)
    room_at_root[branch[roots[:, 1]]] = depth[roots[:, 0]]
    room_at_tip = np.full(count, np.inf)
    room_at_tip[branch[degrees == 1]] = depth[degrees == 1]
    is_whisker = (np.bincount(branch) + room_at_tip < 2 * room_at_root + 2) & (room_at_root > 0)
    keep = ~is_whisker[branch]
    return numbers_among(keep)[links[keep[links].all(axis=1)]], keep
