"""`zoom`: an endless fall into a rosette or a spiral.

A form is a flat tiling, rolled up. If that repeats downwards, then sliding it by one repeat brings every tile to where
a larger copy of it was. So one repeat is drawn flat, once, and each pixel is told where it lies in that strip. A frame
reads the strip a little lower down. Towards the pole a pixel spans many tiles, and reads a smaller copy of the strip,
so that the tiles melt into their mean colour and do not sparkle.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeart.base.colours import BLACK, CLEAR, WHITE, Colour
from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Fill, Layer, Paper, Placement, Role
from mazeart.motion.shot import Fall, Moving, Shot
from mazeart.render.frames import Frame, as_weights, frame_of, in_chunks, mixed, packed, sampled
from mazeart.styling.layers import styled
from mazeart.styling.lines import line_marks
from mazeart.styling.paints import by_ramp
from mazeart.styling.styler import Styler
from truchet.arrays import Points, Reals
from truchet.geometry.box import Box

_SECONDS_TO_DOUBLE = 3
_MOST_DOUBLINGS = 3
"""In one repeat. The eye does not know a pattern again at an eighth of the size."""
_SHRINK = 2**0.5
"""From one copy of the strip to the next. With a larger step, a ring would show where the sharpness changes."""
_SHARPNESS = 1.15
"""At least so many pixels of the strip go to one of the film, since reading between them softens edges."""
_MOST_PIXELS = 24_000_000
"""In the strip, which is drawn more coarsely if need be. Only a repeat of very many rows comes near it."""
_BORDER = 1
"""In tiles: how much is drawn round the strip. No copy has larger pixels, but for the last."""
_NOTHING = np.zeros(1, np.uint32)


def against_zoom(shot: Shot) -> str:
    styler = shot.styler
    options = styler.settings.truchet
    if not (options and options.form):
        return "needs a truchet.form to fall into"
    if options.maze != "none":
        return "needs a pattern that goes on for ever, and this one ends at its hub"
    if styler.fill.nests or styler.stroke.spreads:
        return "needs colours that can repeat, which those by depth or by length cannot"
    return "cannot follow a warp" if shot.is_warped else ""


def zoom(shot: Shot) -> Moving:
    fall = shot.fall(int(np.clip(round(shot.motion.seconds / _SECONDS_TO_DOUBLE), 1, _MOST_DOUBLINGS)))
    shot = replace(shot, styler=replace(shot.styler, scene=fall.scene))
    styler, settings = shot.styler, shot.styler.settings
    # A hub that nobody asked for is there for a pen. Here the tiles go on to the pole.
    has_hub = bool(settings.inset or (settings.truchet and settings.truchet.hub is not None))
    cover = shot.cover(Fill((fall.outline if has_hub else fall.outer).rings, WHITE)).ravel()
    pixels = np.flatnonzero(cover)
    points = shot.in_units(shot.places(pixels)) + 1e-9  # No pixel lies on a pole.
    strip = _Strip(fall, points, fall.form.scale(points) * shot.pixels_per_unit)
    flat = replace(styler, scene=fall.flat)
    background = styler.colours.background
    if styler.fill.by_ramp or styler.stroke.by_ramp:
        # A ramp stays on the page as the tiles pass through it.
        dark, light = (strip.copies(_with_ramp_in(flat, colour), background) for colour in (BLACK, WHITE))
        colours, steps = by_ramp(styler, points)
        ramp = packed(colours)[steps] & np.uint32(0xFFFFFF)
        covers = (light & 255) - np.minimum(dark & 255, light & 255)
    else:
        floor, walls = styled(flat)
        dark = strip.copies([*floor, *walls], background)
        covers = None

    edges = fall.scene.lines[1:] if has_hub else fall.scene.lines[1:-1]
    marks = line_marks(replace(styler, scene=replace(fall.scene, lines=edges)))
    fixed = [fall.scene.placement.layer(Layer.of("frame", *marks))]
    fixed += [layer for layer in shot.still.layers if layer.role in (Role.INSET, Role.CAPTION)]
    ground = shot.frame(shot.still, fixed)
    top = shot.frame(replace(shot.still, background=CLEAR), fixed).ravel()[pixels]
    rim = np.flatnonzero((cover[pixels] < 255) | (top > 0))
    top = top[rim]
    within, hidden = as_weights(cover[pixels[rim]] / 255), as_weights((top >> 24) / 255)
    bare = shot.bare
    doublings = (2 * np.pi * fall.window.height / fall.form.turn).real / math.log(2)
    repeats = max(round(shot.motion.seconds / _SECONDS_TO_DOUBLE / doublings), 1)

    def at(moment: float) -> Frame:
        colours = np.empty(len(pixels), np.uint32)
        for some in in_chunks(len(pixels)):
            places = strip.places(moment * repeats, some)
            colours[some] = sampled(dark, places)
            if covers is not None:
                colours[some] += mixed(_NOTHING, ramp[some], sampled(covers, places))
        colours[rim] = top + mixed(mixed(bare, colours[rim], within), _NOTHING, hidden)
        frame = ground.copy()
        frame.ravel()[pixels] = colours
        return frame

    return at


def _with_ramp_in(flat: Styler, colour: Colour) -> list[Layer]:
    """The layers, with one colour wherever the ramp would be."""
    own = styled(flat)
    plain = styled(flat.in_style(palette=(colour.hex, colour.hex)))
    return [*(plain if flat.fill.by_ramp else own).floor, *(plain if flat.stroke.by_ramp else own).walls]


class _Strip:
    """One turn across and one repeat down, in smaller and smaller copies, one under another.

    Each copy has a border of one pixel from its other side, so that it can be read across its joins.
    """

    def __init__(self, fall: Fall, points: Points, tile_pixels: Reals) -> None:
        self._window = window = fall.window
        finest = min(_SHARPNESS * tile_pixels.max(), math.sqrt(_MOST_PIXELS / (window.width * window.height)))
        levels = max(int(math.log(finest * _BORDER, _SHRINK)), 0) + 1
        scales = np.append(max(finest, 1 / _BORDER) / _SHRINK ** np.arange(levels), 1e-9)  # The last is one pixel.
        self._widths, self._heights = (np.ceil(side * scales).astype(int) for side in (window.width, window.height))
        self._tops = np.cumsum(self._heights + 2) - self._heights - 1
        level = (np.log(finest / (_SHARPNESS * tile_pixels)) / math.log(_SHRINK)).astype(int).clip(0, levels)
        flat = fall.form.back(points) - window.origin
        self._x = (flat.real / window.width * self._widths[level] + 0.5).astype(np.float32)
        self._down = (flat.imag / window.height % 1).astype(np.float32)
        self._top = (self._tops[level] - 0.5).astype(np.float32)
        self._height = self._heights[level].astype(np.float32)

    def places(self, fallen: float, some: slice) -> NDArray[np.complex64]:
        """Of some pixels, after so many repeats."""
        down = self._down[some] + np.float32(fallen % 1)
        down -= down >= 1
        places = np.empty(len(down), np.complex64)
        places.real = self._x[some]
        places.imag = self._top[some] + down * self._height[some]
        return places

    def copies(self, layers: list[Layer], background: Colour) -> Frame:
        scale = self._widths[0] / self._window.width
        around = self._window.grown(_BORDER).placed(scale, 0)
        box = Box(math.floor(around.left), math.floor(around.top), math.ceil(around.right), math.ceil(around.bottom))
        drawn = frame_of(Drawing(Paper(box, box, INCH), background, tuple(map(Placement(scale).layer, layers))))
        # To Pillow these are four plain channels, as they are premultiplied already.
        image = Image.frombuffer("CMYK", drawn.shape[::-1], drawn, "raw", "CMYK", 0, 1)
        window = self._window.placed(scale, -box.origin)
        copies = np.zeros(((self._heights + 2).sum(), self._widths[0] + 2), np.uint32)
        for top, width, height in zip(self._tops.tolist(), self._widths.tolist(), self._heights.tolist(), strict=True):
            across, down = window.width / width, window.height / height
            if width == 1:
                copy = image.resize((1, 1), Image.Resampling.BOX, window)
            else:
                bordered = (window.left - across, window.top - down, window.right + across, window.bottom + down)
                copy = image.resize((width + 2, height + 2), Image.Resampling.HAMMING, bordered, reducing_gap=3)
            copies[top - 1 : top + height + 1, : width + 2] = np.asarray(copy).view(np.uint32)[..., 0]
        return copies
