"""How much of each ink makes a colour.

A tint `t` of an ink is dots that cover that share of the paper. Translucent inks, such as a risograph's, filter
what lies under them, so plates multiply. Opaque inks hide it. Either way, the colour that results is linear in any one
tint while the others stand still, so each ink in turn is set to its best amount, until they settle.

Many mixtures may give one colour. Each is pulled gently towards the inks nearest to the colour, which keeps a ramp
mostly to its neighbouring inks, and a grey to the black. A light ink may stop abruptly where a darker one all but
hides it.
"""

import numpy as np

from mazeart.base.colours import Colour
from truchet.arrays import Reals
from truchet.records import Value

_ROUNDS, _SETTLED = 60, 1e-3
"""At most so many, until no tint moves by a quarter of a level of grey."""
_PULL = 2e-3
"""What it costs to be a whole tint from the nearest inks, against a squared error in channels from 0 to 1."""
_THRIFT = 4e-4
"""What a whole tint costs in itself, so that an ink which hardly helps is left out."""
_NEARNESS = 4
"""The power of distance by which nearer inks count for more."""
_FAINTEST = 0.02
"""No screen holds dots finer than this share."""


class Inks(Value):
    colours: tuple[Colour, ...]
    """As each looks alone on the paper, in the order of printing."""
    paper: Colour
    opaque: bool

    def tints(self, wanted: Reals) -> Reals:
        """For rows of red, green and blue up to 255, a row with the share of each ink."""
        is_ink = (wanted[:, None] == np.array(self.colours)[:, :3]).all(axis=2)
        mixed = ~is_ink.any(axis=1)
        tints = is_ink.astype(float)
        tints[mixed] = self._mixed(wanted[mixed] / 255)
        tints[tints < _FAINTEST] = 0
        tints[tints > 1 - _FAINTEST] = 1
        return np.asarray(tints)

    def _mixed(self, target: Reals) -> Reals:
        nearest = self._nearest(target)
        tints = nearest.copy()
        for _ in range(_ROUNDS):
            before = tints.copy()
            for ink in range(len(self.colours)):
                tints[:, ink] = 0
                without = self._printed(tints)
                tints[:, ink] = 1
                effect = self._printed(tints) - without
                gain = (effect * (target - without)).sum(axis=1) + _PULL * nearest[:, ink] - _THRIFT
                tints[:, ink] = (gain / ((effect**2).sum(axis=1) + _PULL)).clip(0, 1)
            if np.abs(tints - before).max(initial=0) < _SETTLED:
                break
        return tints

    def printed(self, tints: Reals) -> Reals:
        """The red, green and blue, up to 255, that rows of tints come out as."""
        return 255 * self._printed(tints)

    def _printed(self, tints: Reals) -> Reals:
        paper = np.array(self.paper[:3]) / 255
        inks = np.array(self.colours)[:, :3] / 255
        if not self.opaque:
            absorbed = 1 - np.minimum(inks / np.maximum(paper, 1 / 255), 1)
            return np.asarray(paper * (1 - tints[:, :, None] * absorbed).prod(axis=1))
        seen = np.broadcast_to(paper, (len(tints), 3))
        for tint, ink in zip(tints.T, inks, strict=True):
            seen = seen + tint[:, None] * (ink - seen)
        return seen

    def _nearest(self, target: Reals) -> Reals:
        """The tint of each ink that comes nearest by itself, counting for more the nearer it comes."""
        paper = np.array(self.paper[:3]) / 255
        towards = np.array(self.colours)[:, :3] / 255 - paper
        alone = ((target - paper) @ towards.T / np.maximum((towards**2).sum(axis=1), 1e-9)).clip(0, 1)
        misses = np.linalg.norm(paper + alone[:, :, None] * towards - target[:, None], axis=2)
        weights = (misses + 1e-3) ** -_NEARNESS
        return np.asarray(alone * weights / weights.sum(axis=1, keepdims=True))
