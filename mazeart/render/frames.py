"""A film, and the arithmetic of its frames.

A frame is rows of pixels as cairo keeps them: one 32-bit word each, with the colour premultiplied by its alpha. Two
channels of a word can be multiplied at once, and numpy lets go of the interpreter while it does so, which is why
threads are enough to use every core.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mazeart.base.colours import Colour
from mazeart.base.progress import tracked
from mazeart.drawing.model import Drawing, Mark, Raster
from mazeart.render import png
from mazeart.render.bands import Bands
from mazeart.render.painter import canvas, paint, painted_paths
from truchet.records import Value

Frame = NDArray[np.uint32]
Given = TypeVar("Given")
Made = TypeVar("Made")
WHOLE = 256
"""Weights run from 0 to this."""
_CHUNK = 1 << 15
"""So many pixels at a time stay in the processor's cache through a dozen steps of arithmetic."""
_EVEN, _ODD = np.uint32(0x00FF00FF), np.uint32(0xFF00FF00)


class Film(Value):
    size: tuple[int, int]
    count: int
    fps: float
    frame: Callable[[int], Frame]
    """By its number. Several threads may ask at once, and none may change what it gets."""
    loops: bool
    """If so, all of it is always moving. If not, a little is added in each frame."""
    is_opaque: bool

    def each(self, finish: Callable[[Frame], Made]) -> Generator[Made, None, None]:
        """Every frame in order, made and finished on all the cores."""
        made = in_parallel(lambda number: finish(self.frame(number)), range(self.count))
        yield from tracked(made, "Animating", self.count)

    def each_change(
        self, prepare: Callable[[Frame], Made], finish: Callable[[int, Made | None, Made], bytes]
    ) -> Iterator[bytes]:
        """The same, where finishing a frame takes its number and the one before it."""
        with closing(self.each(prepare)) as frames:  # At Ctrl-C, its progress bar must go before the message comes.
            pairs = enumerate(_with_previous(frames))
            yield from in_parallel(lambda pair: finish(pair[0], *pair[1]), pairs)

    def ticks(self, number: int, per_second: int) -> int:
        """How long a frame lasts. Rounding does not add up, so that the whole film is as long as it should be."""
        return round((number + 1) * per_second / self.fps) - round(number * per_second / self.fps)


def _with_previous(items: Iterable[Made]) -> Iterator[tuple[Made | None, Made]]:
    previous = None
    for item in items:
        yield previous, item
        previous = item


def in_parallel(work: Callable[[Given], Made], items: Iterable[Given]) -> Iterator[Made]:
    """In order, and never more than a few ahead of the reader."""
    pool = ThreadPoolExecutor(png.threads)
    pending: deque[Future[Made]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > png.threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_chunks(count: int) -> Iterator[slice]:
    return (slice(low, min(low + _CHUNK, count)) for low in range(0, count, _CHUNK))


def frame_of(drawing: Drawing) -> Frame:
    bands = Bands(drawing)
    return np.vstack([bands.draw(*span) for span in bands.spans]).view(np.uint32)


def packed(colours: Iterable[Colour]) -> Frame:
    """As opaque pixels."""
    return np.array([0xFF << 24 | red << 16 | green << 8 | blue for red, green, blue, _ in colours], np.uint32)


def as_weights(shares: NDArray[np.floating]) -> Frame:
    return np.asarray(shares.clip(0, 1) * WHOLE + 0.5, np.uint32)


def mixed(first: Frame, second: Frame, weight: Frame | np.uint32) -> Frame:
    """`weight` is that of the second. Both ends are exact."""
    rest = WHOLE - weight
    even = ((first & _EVEN) * rest + (second & _EVEN) * weight) >> 8 & _EVEN
    odd = ((first >> 8 & _EVEN) * rest + (second >> 8 & _EVEN) * weight) & _ODD
    return np.asarray(even | odd)


def painted(ground: Frame, marks: Iterable[Mark]) -> Frame:
    """With these fills and strokes on top. They are in pixels, whose middles are at whole numbers."""
    height, width = ground.shape
    with canvas(width, height, depth=4) as (context, pixels):
        pixels[:] = ground.view(np.uint8)
        context.translate(0.5, 0.5)
        for mark in marks:
            if not isinstance(mark, Raster):
                paint(context, mark, painted_paths(mark))
    return pixels.view(np.uint32)


def on_white(frame: Frame) -> Frame:
    """For files that cannot be partly clear."""
    return np.asarray(frame + (255 - (frame >> 24)) * np.uint32(0x01010101), np.uint32)


def sampled(frame: Frame, places: NDArray[np.complexfloating]) -> Frame:
    """Its colour at each place, between pixels, whose middles are at whole numbers. Its edges go on for ever."""
    height, width = frame.shape
    x = (places.real.clip(0, width - 1.01) * WHOLE + 0.5).astype(np.uint32)
    y = (places.imag.clip(0, height - 1.01) * WHOLE + 0.5).astype(np.uint32)
    corner = ((y >> 8) * width + (x >> 8)).astype(np.intp)
    flat = frame.ravel()
    across = x & 255
    upper = mixed(flat.take(corner), flat[1:].take(corner), across)
    lower = mixed(flat[width:].take(corner), flat[width + 1 :].take(corner), across)
    return mixed(upper, lower, y & 255)


def image_of(frame: Frame, *, opaque: bool) -> Image.Image:
    """RGB or RGBA."""
    height, width = frame.shape
    mode, raw = ("RGB", "BGRX") if opaque else ("RGBA", "BGRa")
    return Image.frombytes(mode, (width, height), np.ascontiguousarray(frame, "<u4").data, "raw", raw)


def as_image(drawing: Drawing) -> Image.Image:
    """The whole drawing in memory, laid on white."""
    return image_of(on_white(frame_of(drawing)), opaque=True)


def changed_box(differs: NDArray[np.bool_]) -> tuple[slice, slice]:
    """The rows and columns that hold every change: at least one pixel, and starting at even numbers, as WebP needs."""
    rows = np.flatnonzero(differs.any(axis=1))
    columns = np.flatnonzero(differs.any(axis=0))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    return slice(int(rows[0]) & ~1, int(rows[-1]) + 1), slice(int(columns[0]) & ~1, int(columns[-1]) + 1)
