"""Colour that varies from place to place, in steps too fine to see. A pen gets a few colours instead."""

from collections.abc import Callable

import numpy as np

from mazeart.base.blending import blend, differences, nearest
from mazeart.base.colours import Colour
from mazeart.drawing.mixture import Mixture
from mazeart.styling.scheme import gradient_of
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points, Reals
from truchet.fields import Sites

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
    if not styler.pens:
        return painting
    colours, which = painting
    return styler.pens, nearest(colours, styler.pens)[which]


def by_ramp(styler: Styler, points: Points) -> Painting:
    settings, scene = styler.settings, styler.scene
    ramp = gradient_of(styler.style.ramp, wraps=bool(settings.truchet and settings.truchet.wrap))
    return along_palette(styler, ramp(Sites(scene.folded(points), 1, scene.extent, settings.seed)))


def mixes_pens(styler: Styler) -> bool:
    in_colour = styler.fill.by_picture or styler.stroke.by_picture
    return in_colour and len(styler.pens) > 1 and not styler.settings.plot.cut


def for_mixed_pens(styler: Styler, weight: Callable[[Points], Reals]) -> Callable[[Points], Reals]:
    """Lines keep their full width, as a hairline would hold no colour. Mixing leaves passes out where it is pale."""
    if not (mixes_pens(styler) and (styler.stroke.by_picture or styler.scene.passages)):
        return weight
    return lambda points: np.ones(len(points))


def by_picture(styler: Styler, points: Points) -> Painting:
    if mixes_pens(styler):  # That is done once the strokes are known, as it depends on how close they lie.
        strongest = styler.pens[int(differences(styler.pens, styler.colours.paper).argmax())]
        return [Mixture(*strongest[:3], 255)], np.zeros(len(points), np.int64)
    from PIL import Image

    def as_image(places: Points) -> Image.Image:
        assert styler.scene.picture is not None
        return Image.fromarray(np.rint(styler.scene.picture(places, styler.colours.paper)[None]).astype(np.uint8))

    count = _PICTURE_COLOURS if styler.medium.overpaints else _PICTURE_PENS
    # The colours are chosen from the whole picture, so that all that is painted from it agrees.
    palette = as_image(styler.scene.extent.samples(ACROSS)).quantize(count)
    found = as_image(points).quantize(palette=palette, dither=Image.Dither.NONE)
    colours = [Colour(*row) for row in np.reshape(palette.getpalette() or [], (-1, 3)).tolist()]
    return for_pens(styler, (colours, np.asarray(found, np.int64)[0]))


BY_PLACE: dict[str, Callable[[Styler, Points], Painting]] = {"ramp": by_ramp, "picture": by_picture}
