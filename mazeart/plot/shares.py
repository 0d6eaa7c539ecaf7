"""How much of each pen makes a photograph's colour, from a step away.

Lines side by side blend in linear light, along with the paper between them:

    seen = paper × (1 - cover) + cover × Σ share × ink

Lines seldom cover enough to reach a photograph's depth or its chroma. So its tones are fitted into the range that
there is, and the shares come of least squares in which the hue counts most, as that is what makes skin look like skin.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from mazeart.base.blending import from_oklab, in_linear_light, oklab
from mazeart.base.colours import Colour
from mazeart.plot.inking import is_translucent
from truchet.arrays import Flags, Indices, Reals

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_ACROSS_GREY = np.array([1, -0.5 + 0.75**0.5 * 1j, -0.5 - 0.75**0.5 * 1j]) * (2 / 3) ** 0.5
"""Takes red, green and blue to a point of the plane of hues, in which all greys are 0."""
_TONE, _CHROMA, _HUE, _WHOLE = 1.5, 1.0, 6.0, 100.0
"""What errors weigh. The last is of a total cover that is out of bounds."""
_FEW_HUES = 0.15
"""Pens that cannot make a grey cannot make most hues either. Their colours weigh so much less, to save the tones."""
_NEARLY_GREY = 0.15
"""The chroma that may be left in the dullest mix of the pens."""
_THRIFT = 0.05
"""What ink weighs. Of two mixes that look alike, it chooses the one with less of it."""
_VIVIDNESS = 3.0
"""The share of its chroma that a picture keeps, for each share of its range of tones. Pale colours need the more."""
_USUAL_COVER = 0.75
"""Black is as dark as this share of the places can be, so that the few with a pass more do not show as blots."""
_OWN_PEN = 0.08
"""A colour so near a pen's, in Oklab, is drawn with that pen alone."""
_WORTH_A_CHANGE = 0.002
"""A pen with a smaller share of the whole is not worth putting in."""
_SLIGHTEST = 0.01
_LEVELS, _COVERS = 8, 0.06
"""Places share one solution if they are within so many of 255 levels, and so much of their cover."""


def shares_of(
    colours: Reals, by_lines: Reals, by_shading: Reals, is_line: Flags, pens: Sequence[Colour], paper: Colour
) -> Reals:
    """A row for each stretch, with a share for each pen and a last one for none, which only shading may have.

    `by_lines` and `by_shading` are the shares of the paper round it that each would cover.
    """
    ground = in_linear_light([paper])[0]
    inks = in_linear_light(pens)
    inks[[is_translucent(pen, paper) for pen in pens]] *= ground
    changes = inks - ground
    colourfulness = 1 if _can_make_grey(changes) else _FEW_HUES
    most = (by_lines + by_shading).clip(_SLIGHTEST, 1)
    least = np.minimum(by_lines, most)
    kind, alike = _alike(np.column_stack([colours, least, most]), np.array([_LEVELS] * 3 + [_COVERS] * 2))
    colours, least, most = alike[:, :3], alike[:, 3], alike[:, 4]
    # Where cover is thin, a range taken from the whole picture would spend every line on black.
    usual = np.minimum(most, np.quantile(most[kind], _USUAL_COVER))
    tones = np.cbrt(ground @ _LUMINANCE + usual[:, None] * np.append(changes @ _LUMINANCE, 0))
    wanted = _fitted(colours, tones.min(axis=1), tones.max(axis=1))
    covers = np.array(
        [
            _nearest_mix(colour, ground, changes, low, high, colourfulness)
            for colour, low, high in zip(wanted, least.tolist(), most.tolist(), strict=True)
        ]
    )
    from_pens = np.linalg.norm(oklab(colours)[:, None] - oklab(pens), axis=2)
    matched = from_pens.min(axis=1) < _OWN_PEN
    covers[matched] = np.eye(len(pens))[from_pens[matched].argmin(axis=1)] * covers[matched].sum(axis=1, keepdims=True)
    due = np.bincount(kind) @ covers
    covers[:, due < _WORTH_A_CHANGE * due.sum()] *= 1e-6  # Not 0, for a line that has no other pen.
    inked = covers.sum(axis=1).clip(1e-30)
    shading_drawn = ((inked - least) / (most - least).clip(1e-9)).clip(0, 1)
    drawn = np.where(is_line, 1, shading_drawn[kind])
    return np.column_stack([(covers / inked[:, None])[kind] * drawn[:, None], 1 - drawn])


def _alike(rows: Reals, steps: Reals) -> tuple[Indices, Reals]:
    """The group of each row, and the mean of each group."""
    keys = np.rint(rows / steps).astype(np.int64) @ 256 ** np.arange(len(steps))
    _, kind, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return kind, np.column_stack([np.bincount(kind, column) / counts for column in rows.T])


def _can_make_grey(changes: Reals) -> bool:
    rows = np.vstack([(changes @ _ACROSS_GREY).real, (changes @ _ACROSS_GREY).imag, np.ones(len(changes))])
    return bool(nnls(rows, np.array([0.0, 0.0, 1.0]))[1] < _NEARLY_GREY)


def _fitted(colours: Reals, darkest: Reals, lightest: Reals) -> Reals:
    """In linear light, with the same hues, and with black and white at those lightnesses."""
    lab = oklab(colours)
    span = lightest - darkest
    lab[:, 0] = darkest + span * lab[:, 0]
    lab[:, 1:] *= np.minimum(1, _VIVIDNESS * span)[:, None]
    return from_oklab(lab)


def _nearest_mix(
    wanted: Reals, ground: Reals, changes: Reals, least: float, most: float, colourfulness: float
) -> Reals:
    """The cover of each pen, in all between `least` and `most`. `changes` is what each does to the ground."""
    hue = np.exp(1j * np.angle(wanted @ _ACROSS_GREY))
    along_the_hue = colourfulness * _ACROSS_GREY / hue
    measures = np.array([_TONE * _LUMINANCE, _CHROMA * along_the_hue.real, _HUE * along_the_hue.imag])
    rows = np.vstack([measures @ changes.T, np.full(len(changes), _THRIFT)])
    targets = np.append(measures @ (wanted - ground), 0)
    covers: Reals = nnls(rows, targets)[0]
    if least <= covers.sum() <= most:
        return covers
    bound = least if covers.sum() < least else most
    return np.asarray(nnls(np.vstack([rows, np.full(len(changes), _WHOLE)]), np.append(targets, _WHOLE * bound))[0])
