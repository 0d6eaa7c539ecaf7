"""PNG, streamed: threads draw and deflate bands, whose sizes never depend on the number of cores."""

import os
import struct
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from mazeart.base.progress import tracked
from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Paper
from mazeart.render.bands import Bands
from mazeart.render.painter import Pixels
from mazeart.render.palette import Indexed

_GREY, _RGB, _PALETTE, _RGBA = 0, 2, 3, 6
_ADLER = 65521
_KEPT_BYTES = 16_000_000
_Draw = Callable[[int, int], list[Pixels]]
_Spans = list[tuple[int, int]]
threads = min(os.cpu_count() or 1, 8)
"""A process that shares the cores with others of its kind sets this to 1."""


class _Piece(NamedTuple):
    deflated: bytes
    checksum: int
    size: int


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib_ng.crc32(data, zlib_ng.crc32(kind)))


class _Stream:
    """The pixels of one file, as they arrive in deflated pieces."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._opening = b"\x78\x5e"
        self._low, self._high = 1, 0

    def add(self, piece: _Piece) -> None:
        self._file.write(_chunk(b"IDAT", self._opening + piece.deflated))
        self._opening = b""
        # The Adler-32 of the whole, from those of its pieces.
        self._high = (self._high + (piece.checksum >> 16) + piece.size * (self._low - 1)) % _ADLER
        self._low = (self._low + (piece.checksum & 0xFFFF) - 1) % _ADLER

    def close(self) -> None:
        self._file.write(_chunk(b"IDAT", b"\x03\x00" + struct.pack(">HH", self._high, self._low)))
        self._file.write(_chunk(b"IEND", b""))


def write_png(drawing: Drawing, file: BinaryIO) -> None:
    indexed = Indexed.of(drawing)
    bands = indexed.bands if indexed else Bands(drawing)

    def draw(top: int, bottom: int) -> list[Pixels]:
        if indexed:
            return [indexed.draw(top, bottom)]
        return [straight_colour(bands.draw(top, bottom), opaque=drawing.background.opaque)]

    file.write(_head(drawing.paper, _PALETTE if indexed else _RGB if drawing.background.opaque else _RGBA))
    if indexed:
        shades = indexed.palette
        file.write(_chunk(b"PLTE", shades[:, :3].tobytes()))
        if not drawing.background.opaque:
            file.write(_chunk(b"tRNS", shades[:, 3].tobytes()))
    file.write(_recipe(drawing.recipe))
    _write_pixels(draw, bands.spans, [file], in_turn=bands.is_array_work)


def write_greys(
    draw: _Draw, spans: _Spans, paper: Paper, recipe: str, titles: Sequence[str], files: Sequence[BinaryIO]
) -> None:
    """Several grey pictures of one size, of which `draw` gives the same rows at once."""
    for title, file in zip(titles, files, strict=True):
        file.write(_head(paper, _GREY) + _recipe(recipe))
        file.write(_chunk(b"tEXt", b"Title\0" + title.encode("latin-1", "replace")))
    _write_pixels(draw, spans, files)


def _head(paper: Paper, form: int) -> bytes:
    per_metre = max(1, round(paper.dpi * 1000 / INCH))
    size = _chunk(b"IHDR", struct.pack(">II5B", *paper.pixels, 8, form, 0, 0, 0))
    resolution = _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
    return b"\x89PNG\r\n\x1a\n" + size + _chunk(b"sRGB", b"\0") + resolution


def _recipe(recipe: str) -> bytes:
    return _chunk(b"tEXt", b"mazeart\0" + recipe.encode("ascii")) if recipe else b""


def _write_pixels(draw: _Draw, spans: _Spans, files: Sequence[BinaryIO], *, in_turn: bool = False) -> None:
    streams = [_Stream(file) for file in files]
    for pieces in tracked(_pieces(draw, spans, in_turn), "Drawing", len(spans)):
        for stream, piece in zip(streams, pieces, strict=True):
            stream.add(piece)
    for stream in streams:
        stream.close()


def _each_deflated(pictures: list[Pixels]) -> list[_Piece]:
    return [_deflated(rows) for rows in pictures]


def _pieces(draw: _Draw, spans: _Spans, in_turn: bool) -> Iterator[list[_Piece]]:
    """This thread works too whenever the others have enough, as only it can use the memory that the design left free.

    Bands that must be drawn `in_turn` are all drawn here, and only their deflating is handed out.
    """

    def band(top: int, bottom: int) -> list[_Piece]:
        return _each_deflated(draw(top, bottom))

    # Once glibc has been given back a block so large, it keeps a band's memory for the next, and does not map it anew.
    np.empty(_KEPT_BYTES, np.uint8)
    others = threads - 1
    with ThreadPoolExecutor(max(others, 1)) as pool:
        pending: deque[Future[list[_Piece]]] = deque()
        for number, span in enumerate(spans):
            # Each has its next band waiting, but not near the end, or this thread would be left with nothing to do.
            enough = 2 * others if len(spans) - number > 2 * threads else others
            job = partial(_each_deflated, draw(*span)) if in_turn else partial(band, *span)
            if sum(not each.done() for each in pending) < enough:
                pending.append(pool.submit(job))
            else:
                pending.append(Future())
                pending[-1].set_result(job())
            while pending and pending[0].done():
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _deflated(rows: Pixels) -> _Piece:
    lines = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    lines[:, 0], lines[:, 1:] = 0, rows
    packer = zlib_ng.compressobj(2, zlib_ng.DEFLATED, -15, memLevel=9)
    deflated = packer.compress(lines.data) + packer.flush(zlib_ng.Z_SYNC_FLUSH)
    return _Piece(deflated, zlib_ng.adler32(lines.data), lines.size)


def straight_colour(rows: NDArray[np.uint8], *, opaque: bool) -> NDArray[np.uint8]:
    """cairo's premultiplied pixels as RGB or RGBA bytes."""
    from PIL import Image

    if sys.byteorder == "big":
        rows = rows.view(np.uint32).byteswap().view(np.uint8)
    size = rows.shape[1] // 4, len(rows)
    data = np.ascontiguousarray(rows)
    if opaque:  # Pillow shares a buffer that it takes for RGBA, so the channels are turned round on the way out.
        pixels = Image.frombuffer("RGBA", size, data, "raw", "RGBA", 0, 1).tobytes("raw", "BGR")
    else:
        pixels = Image.frombytes("RGBA", size, data.data, "raw", "BGRa").tobytes()
    return np.frombuffer(pixels, np.uint8).reshape(len(rows), -1)
