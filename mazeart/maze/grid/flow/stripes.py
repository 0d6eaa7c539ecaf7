"""Even stripes that run as a field says, and lie on the picture's own lines.

Each pixel has a phase: 0 on a wall, and half a turn in the middle of a corridor. The field says how much the phase
should advance from one pixel to the next, so each can be predicted from its four neighbours. Taking the mean of those
predictions, again and again and from coarse to fine, settles into stripes that fork wherever they must crowd.
The idea is from Knöppel, Crane, Pinkall and Schröder (2015), and from Tricard and others (2020).

A stripe has no front or back, so neighbours may count their phases in opposite directions. One is then mirrored.
Phases are kept as a cosine and a sine in real arrays, whose arithmetic is exact: see `raster`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazeart.maze.grid.flow.field import Field
from mazeart.maze.grid.raster import halved, settled
from truchet.arrays import Points, Reals
from truchet.chance import uniform

_ROUNDS = (18, 64, 160, 200, 200)
"""At each size of pixel, from the finest. The coarse ones cost little, and leave fewer needless forks."""
_TINY = np.float32(1e-12)


class _Wave(NamedTuple):
    """The advance of the phase over one pixel, rightwards and downwards, and the phase that the picture asks for."""

    across: Reals
    down: Reals
    pull_cos: Reals
    pull_sin: Reals

    def coarser(self) -> "_Wave":
        rows, columns = self.across.shape
        first_across, first_down = (_doubled(part[::2, ::2], rows, columns) for part in (self.across, self.down))
        agrees = _sign(self.across * first_across + self.down * first_down)
        # The phase asked for at each pixel, carried to the middle of its four.
        turn = -self.from_middles()
        cos, sin = _turned(self.pull_cos, self.pull_sin, *_cos_sin(turn))
        return _Wave(*(2 * halved(part) for part in (agrees * self.across, agrees * self.down, cos, agrees * sin)))

    def from_middles(self) -> Reals:
        """The advance to each pixel from the middle of the coarser one that holds it."""
        rows, columns = self.across.shape
        return np.asarray(
            self.across * (np.arange(columns) % 2 - 0.5) + self.down * (np.arange(rows)[:, None] % 2 - 0.5)
        )


def _doubled(values: Reals, rows: int, columns: int) -> Reals:
    return values.repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns]


def _sign(values: Reals) -> Reals:
    return np.where(values < 0, np.float32(-1), np.float32(1))


def _cos_sin(angle: Reals) -> tuple[Reals, Reals]:
    return settled(np.cos(angle)).astype(np.float32), settled(np.sin(angle)).astype(np.float32)


def _turned(cos: Reals, sin: Reals, by_cos: Reals, by_sin: Reals) -> tuple[Reals, Reals]:
    return cos * by_cos - sin * by_sin, sin * by_cos + cos * by_sin


class _Step(NamedTuple):
    """From each pixel to the one so far on, with the rows laid end to end. No step leads from one row to the next."""

    far: int
    by_cos: Reals
    by_sin: Reals
    mirrored_cos: Reals
    mirrored_sin: Reals


def _steps(wave: _Wave) -> Iterator[_Step]:
    """Rightwards, and downwards."""
    columns = wave.across.shape[1]
    across, down = wave.across.ravel(), wave.down.ravel()
    for far, advance, is_level in ((1, across, True), (columns, down, False)):
        agrees = _sign(across[:-far] * across[far:] + down[:-far] * down[far:])
        by_cos, by_sin = _cos_sin((advance[:-far] + agrees * advance[far:]) / 2)
        if is_level:
            by_cos[columns - 1 :: columns] = by_sin[columns - 1 :: columns] = 0
        yield _Step(far, by_cos, by_sin, agrees * by_cos, agrees * by_sin)


def _relaxed(wave: _Wave, rounds: int, cos: Reals, sin: Reals) -> tuple[Reals, Reals]:
    steps = list(_steps(wave))
    pull_cos, pull_sin = (part.astype(np.float32).ravel() for part in (wave.pull_cos, wave.pull_sin))
    cos, sin = cos.ravel(), sin.ravel()
    for _ in range(rounds):
        sum_cos = cos / 2 + pull_cos
        sum_sin = sin / 2 + pull_sin
        for far, by_cos, by_sin, mirrored_cos, mirrored_sin in steps:
            sum_cos[far:] += cos[:-far] * by_cos - sin[:-far] * by_sin
            sum_sin[far:] += sin[:-far] * mirrored_cos + cos[:-far] * mirrored_sin
            sum_cos[:-far] += cos[far:] * by_cos + sin[far:] * mirrored_sin
            sum_sin[:-far] += sin[far:] * mirrored_cos - cos[far:] * by_sin
        length = np.sqrt(sum_cos * sum_cos + sum_sin * sum_sin) + _TINY
        cos = sum_cos / length
        sin = sum_sin / length
    return cos.reshape(wave.across.shape), sin.reshape(wave.across.shape)


def _phases(wave: _Wave, rounds: tuple[int, ...], seed: int) -> tuple[Reals, Reals]:
    rows, columns = wave.across.shape
    if len(rounds) == 1:
        chance = uniform(seed, "stripes", np.arange(rows)[:, None], np.arange(columns))
        return _relaxed(wave, rounds[0], *_cos_sin(2 * np.pi * chance))
    coarse = wave.coarser()
    cos, sin = (_doubled(part, rows, columns) for part in _phases(coarse, rounds[1:], seed))
    across, down = (_doubled(part, rows, columns) for part in (coarse.across, coarse.down))
    agrees = _sign(wave.across * across + wave.down * down)
    return _relaxed(wave, rounds[0], *_turned(cos, agrees * sin, *_cos_sin(wave.from_middles())))


def corridor_middles(field: Field, seed: int) -> Points:
    """For each pixel, the way to the middle of its corridor."""
    advance = 2 * np.pi * field.raster.pixel / field.spacing
    wave = _Wave(field.normal.real * advance, field.normal.imag * advance, field.pull.real, field.pull.imag)
    cos, sin = _phases(wave, _ROUNDS, seed)
    turns = settled(np.arctan2(sin.astype(float), -cos.astype(float)) / (2 * np.pi))
    return np.asarray(field.normal * (turns * field.spacing))
