"""Colour that varies from place to place, in steps too fine to see. A pen gets a few colours instead."""

from collections.abc import Callable

import numpy as np

from mazeart.base.blending import blend, differences, nearest
from mazeart.base.colours import Colour
from mazeart.drawing.mixture import Mixture
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points, Reals
from truchet.fields import Gradient, Sites

Painting = tuple[list[Colour], Indices]
"""Colours, and which of them each thing has."""
_STEPS, _PICTURE_COLOURS, _PICTURE_PENS = 128, 160, 5
ACROSS = 160
"""How many times colour can change across the art."""


def along_palette(styler: Styler, shares: Reals) -> Painting:
    colours = blend(styler.colours.palette, _STEPS) if styler.medium.overpaints else styler.colours.palette
    return for_pens(styler, (colours, (shares * len(colours)).astype(np.int64).clip(0, len(colours) - 1)))


def for_pens(styler: Styler, painting: Painting) -> Painting:
    """Colours that will share a pen are one, so that it does not lift between them."""
    if styler.medium.overpaints or not styler.settings.plot.pens:
        return painting
    pens = [Colour.parse(name) for name in styler.settings.plot.pens]
    return pens, nearest(painting[0], pens)[painting[1]]


def by_ramp(styler: Styler, points: Points) -> Painting:
    ramp = styler.style.ramp
    wraps = bool(styler.settings.truchet and styler.settings.truchet.wrap)
    field = Gradient(ramp.gradient, ramp.start, ramp.end, ramp.angle, ramp.centre, ramp.scale, wraps)
    return along_palette(
        styler, field(Sites(styler.scene.folded(points), 1, styler.scene.extent, styler.settings.seed))
    )


def mixes_pens(styler: Styler) -> bool:
    plot = styler.settings.plot
    in_colour = styler.fill.by_picture or styler.stroke.by_picture
    return in_colour and not (styler.medium.overpaints or plot.cut) and len(plot.pens or ()) > 1


def for_mixed_pens(styler: Styler, weight: Callable[[Points], Reals]) -> Callable[[Points], Reals]:
    """Lines keep their full width, as a hairline would hold no colour. Mixing leaves passes out where it is pale."""
    if not (mixes_pens(styler) and (styler.stroke.by_picture or styler.scene.passages)):
        return weight
    return lambda points: np.ones(len(points))


def by_picture(styler: Styler, points: Points) -> Painting:
    if mixes_pens(styler):  # That is done once the strokes are known, as it depends on how close they lie.
        pens = [Colour.parse(name) for name in styler.settings.plot.pens or ()]
        strongest = pens[int(differences(pens, styler.colours.paper).argmax())]
        return [Mixture(*strongest[:3], 255)], np.zeros(len(points), np.int64)
    from PIL import Image

    assert styler.scene.picture is not None
    count = _PICTURE_COLOURS if styler.medium.overpaints else _PICTURE_PENS
    # The colours are chosen from the whole picture, so that all that is painted from it agrees.
    box, shares = styler.scene.extent, (np.arange(ACROSS) + 0.5) / ACROSS
    picture, paper = styler.scene.picture, styler.colours.paper
    whole = picture((box.origin + shares * box.width + 1j * box.height * shares[:, None]).ravel(), paper)
    palette = Image.fromarray(np.rint(whole[None]).astype(np.uint8)).quantize(count)
    found = Image.fromarray(np.rint(picture(points, paper)[None]).astype(np.uint8)).quantize(
        palette=palette, dither=Image.Dither.NONE
    )
    colours = [Colour(*row) for row in np.reshape(palette.getpalette() or [], (-1, 3)).tolist()]
    return for_pens(styler, (colours, np.asarray(found, np.int64)[0]))


BY_PLACE: dict[str, Callable[[Styler, Points], Painting]] = {"ramp": by_ramp, "picture": by_picture}
