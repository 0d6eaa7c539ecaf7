"""An animated GIF from a series of drawings."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
from PIL import Image

from mazeart.base.colours import WHITE
from mazeart.drawing.model import Drawing
from mazeart.render.bands import Bands
from mazeart.render.png import straight_colour

_FRAME_MS, _LAST_FRAME_MS = 60, 2500


def as_image(drawing: Drawing) -> Image.Image:
    """The whole drawing in memory, laid on white."""
    bands = Bands(drawing)
    rows = straight_colour(np.vstack([bands.draw(*span) for span in bands.spans]), opaque=False)
    image = Image.fromarray(rows.reshape(bands.height, bands.width, 4))
    return Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image).convert("RGB")


def write_gif(drawings: Iterable[Drawing], file: BinaryIO) -> None:
    frames = [as_image(drawing) for drawing in drawings]
    # One palette for all frames, or still parts would shimmer.
    samples = Image.fromarray(np.vstack([np.asarray(frames[i]) for i in (0, len(frames) // 2, -1)]))
    palette = samples.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations if rest else _LAST_FRAME_MS, loop=0)
