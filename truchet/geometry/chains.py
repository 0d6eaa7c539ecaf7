"""Putting linked items in order without following the links one by one."""

from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, offsets_of, owners

_FEW = 50
"""With no more chains left, a step along all of them costs more than jumping does."""


class Chains(NamedTuple):
    """Chain i is `order[offsets[i]:offsets[i + 1]]`. A closed one starts at its lowest item."""

    order: Indices
    offsets: Indices
    closed: Flags

    @property
    def counts(self) -> Indices:
        return np.diff(self.offsets)

    @property
    def firsts(self) -> Indices:
        return self.order[self.offsets[:-1]]

    @property
    def lasts(self) -> Indices:
        return self.order[self.offsets[1:] - 1]

    def labels(self) -> Indices:
        """The chain of each item, when every item is in one."""
        labels = np.empty(len(self.order), np.int32)
        labels[self.order] = owners(self.counts)
        return labels

    def only(self, keep: Flags) -> "Chains":
        return Chains(self.order[np.repeat(keep, self.counts)], offsets_of(self.counts[keep]), self.closed[keep])


def follow(successor: Indices) -> Chains:
    """The chains formed when each item names the next, or -1, and none is named twice."""
    count = len(successor)
    items = np.arange(count, dtype=np.int32)
    back = np.full(count + 1, -1, np.int32)
    back[successor] = items
    opens = back[:count] < 0
    # An open chain's first item counts as negative, so that it ranks lowest and marks its chain as settled.
    first = items.copy()
    distance = np.zeros(count, np.int32)
    _walk(successor, np.flatnonzero(opens), first, distance)
    _jump(back, first, distance)
    leaders = distance == 0
    chain = (np.cumsum(leaders, dtype=np.int32) - 1)[first]  # A negative first wraps round to itself.
    offsets = offsets_of(np.bincount(chain))
    order = np.empty(count, np.int32)
    order[offsets[chain] + distance] = items
    return Chains(order, offsets, ~opens[leaders])


def _walk(successor: Indices, starts: Indices, first: Indices, distance: Indices) -> None:
    """Step along all the open chains together, for as long as there are many."""
    here = starts
    starts = (starts - len(first)).astype(np.int32)
    steps = 0
    first[here] = starts
    while len(here) > _FEW:
        ahead = successor.take(here)
        steps = steps + 1
        going = np.flatnonzero(ahead >= 0)
        here = ahead.take(going).astype(np.intp)
        starts = starts.take(going)
        first[here], distance[here] = starts, steps


def _jump(back: Indices, first: Indices, distance: Indices) -> None:
    """Pointer jumping: in each round an item doubles how far back it has looked for its chain's first item."""
    settled = first < 0
    active = np.flatnonzero(~settled)
    span = 1
    while len(active):
        earlier = back[active].astype(np.intp)  # Or numpy would convert it at every use.
        mine, theirs = first[active], first[earlier]
        done = settled[earlier] | (mine == theirs)
        better = np.flatnonzero(theirs < mine)
        distance[active[better]] = distance[earlier[better]] + span
        first[active[better]] = theirs[better]
        back[active] = back[earlier]
        settled[active] = done
        active = active[~done]
        span = 2 * span
