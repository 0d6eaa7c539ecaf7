"""Randomness as a hash, so that a seed means the same under every version of numpy.

A choice depends only on the seed, its purpose and its integer coordinates: a design survives a
taller page, or a change to some other setting.
"""

import zlib
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from truchet.arrays import Indices, Reals

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def _mixed(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014), in place."""
    state ^= state >> np.uint64(30)
    state *= np.uint64(0xBF58476D1CE4E5B9)
    state ^= state >> np.uint64(27)
    state *= np.uint64(0x94D049BB133111EB)
    state ^= state >> np.uint64(31)
    return state


def uniform(seed: int, purpose: str, *coordinates: Indices | int) -> Reals:
    """A number in [0, 1) for each position in the broadcast coordinates."""
    state = _mixed(np.array([int(seed) % 2**64], np.uint64) + _GOLDEN)
    for coordinate in (zlib.crc32(purpose.encode()), *coordinates):
        state = _mixed(state + (np.atleast_1d(coordinate).astype(np.uint64) + np.uint64(1)) * _GOLDEN)
    return (state >> np.uint64(11)) * 2.0**-53


def stream(seed: int, purpose: str) -> Iterator[float]:
    """Endless numbers in [0, 1), for methods that choose one thing after another."""
    return chain.from_iterable(_blocks(seed, purpose))


def _blocks(seed: int, purpose: str) -> Iterator[list[float]]:
    drawn, block = 0, 256
    while True:
        yield uniform(seed, purpose, np.arange(drawn, drawn + block)).tolist()
        drawn = drawn + block
        block = min(2 * block, 16384)


def derived_seed(seed: int, purpose: str, *numbers: int) -> int:
    """An unrelated seed for one attempt, or for one item of a series."""
    return int(uniform(seed, purpose, *numbers)[0] * 2**53)
