"""A film as a GIF, streamed. Pillow packs each frame, of which only the pixels that changed are kept."""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from mazeart.render.frames import Film, Frame, changed_box, image_of, in_parallel, on_white

_UNCHANGED = 255
"""The one place in the palette that is clear."""
_SAMPLE_FRAMES, _SAMPLE_PIXELS = 9, 40_000
"""The palette is chosen from so many frames, and so many pixels of each."""
_FLAT_SHARE, _RIVAL = 0.01, 8
"""A colour that covers so much is kept exactly. Pillow matches colours only roughly, so none may lie so near to it."""
_LEAVE_IN_PLACE = 1


def _palette(film: Film) -> Image.Image:
    """One for all frames, or still parts would shimmer."""

    def sample(number: int) -> Frame:
        pixels = film.frame(number).ravel()
        return on_white(pixels[:: len(pixels) // _SAMPLE_PIXELS | 1])

    numbers = np.unique(np.linspace(0, film.count - 1, _SAMPLE_FRAMES).astype(int)).tolist()
    pixels = np.concatenate(list(in_parallel(sample, numbers)))
    # With each colour counted by the root of its area, a small marker is not crowded out by the paper.
    colours, areas = np.unique(pixels, return_counts=True)
    weighed = colours.repeat(np.sqrt(areas).astype(int))
    flat = np.asarray(image_of(colours[None], opaque=True), int)[0, areas > _FLAT_SHARE * len(pixels)]
    chosen = image_of(weighed[None], opaque=True).quantize(_UNCHANGED - len(flat), Image.Quantize.MAXCOVERAGE, kmeans=2)
    blends = np.reshape(chosen.getpalette() or [], (-1, 3))
    is_rival = (np.abs(blends[:, None] - flat).max(axis=2) <= _RIVAL).any(axis=1)
    chosen.putpalette(np.vstack([flat, blends[~is_rival]]).astype(np.uint8).tobytes())
    return chosen


def write_gif(film: Film, file: BinaryIO) -> None:
    palette = _palette(film)

    def indexed(frame: Frame) -> NDArray[np.uint8]:
        image = image_of(frame if film.is_opaque else on_white(frame), opaque=True)
        return np.asarray(image.quantize(palette=palette, dither=Image.Dither.NONE))

    def block(number: int, before: NDArray[np.uint8] | None, now: NDArray[np.uint8]) -> bytes:
        differs = np.ones(now.shape, bool) if before is None else before != now
        rows, columns = changed_box(differs)
        patch = np.where(differs[rows, columns], now[rows, columns], np.uint8(_UNCHANGED))
        parts = GifImagePlugin.getdata(
            Image.fromarray(patch),
            (columns.start, rows.start),
            duration=10 * film.ticks(number, 100),
            transparency=_UNCHANGED,
            disposal=_LEAVE_IN_PLACE,
        )
        data = b"".join(parts)
        parts.clear()  # The list belongs to a class, which only the garbage collector would free.
        return data

    screen = Image.new("P", film.size)
    screen.putpalette(bytes(palette.getpalette() or ()).ljust(3 * 256, b"\0"))
    file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
    file.writelines(film.each_change(indexed, block))
    file.write(b";")
