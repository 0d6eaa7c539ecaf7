"""PNG, streamed: threads draw and deflate bands, whose sizes never depend on the number of cores."""

import os
import struct
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from zlib_ng import zlib_ng

from mazeart.base.progress import tracked
from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing
from mazeart.render.bands import Bands
from mazeart.render.palette import Indexed

_PALETTE, _RGB, _RGBA = 3, 2, 6
_ADLER = 65521
_Draw = Callable[[int, int], NDArray[np.uint8]]
threads = min(os.cpu_count() or 1, 8)
"""A process that shares the cores with others of its kind sets this to 1."""


class _Piece(NamedTuple):
    deflated: bytes
    checksum: int
    size: int


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib_ng.crc32(data, zlib_ng.crc32(kind)))


def write_png(drawing: Drawing, file: BinaryIO) -> None:
    indexed = Indexed.of(drawing)
    bands = indexed.bands if indexed else Bands(drawing)

    def draw(top: int, bottom: int) -> NDArray[np.uint8]:
        return (
            indexed.draw(top, bottom)
            if indexed
            else straight_colour(bands.draw(top, bottom), opaque=drawing.background.opaque)
        )

    form = _PALETTE if indexed else _RGB if drawing.background.opaque else _RGBA
    per_metre = max(1, round(drawing.paper.dpi * 1000 / INCH))
    file.write(
        b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", struct.pack(">II5B", bands.width, bands.height, 8, form, 0, 0, 0))
    )
    file.write(_chunk(b"sRGB", b"\0") + _chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1)))
    if indexed:
        shades = indexed.palette
        file.write(_chunk(b"PLTE", shades[:, :3].tobytes()))
        if not drawing.background.opaque:
            file.write(_chunk(b"tRNS", shades[:, 3].tobytes()))
    if drawing.recipe:
        file.write(_chunk(b"tEXt", b"mazeart\0" + drawing.recipe.encode("ascii")))
    low, high, opening = 1, 0, b"\x78\x5e"
    for piece in tracked(_pieces(draw, bands.spans), "Drawing", len(bands.spans)):
        file.write(_chunk(b"IDAT", opening + piece.deflated))
        # The Adler-32 of the whole, from those of its pieces.
        high = (high + (piece.checksum >> 16) + piece.size * (low - 1)) % _ADLER
        low, opening = (low + (piece.checksum & 0xFFFF) - 1) % _ADLER, b""
    file.write(_chunk(b"IDAT", b"\x03\x00" + struct.pack(">HH", high, low)) + _chunk(b"IEND", b""))


def _pieces(draw: _Draw, spans: list[tuple[int, int]]) -> Iterator[_Piece]:
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[_Piece]] = deque()
        for span in spans:
            pending.append(pool.submit(_piece, draw, *span))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _piece(draw: _Draw, top: int, bottom: int) -> _Piece:
    rows = draw(top, bottom)
    lines = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    lines[:, 0], lines[:, 1:] = 0, rows
    packer = zlib_ng.compressobj(2, zlib_ng.DEFLATED, -15)
    deflated = packer.compress(lines.data) + packer.flush(zlib_ng.Z_SYNC_FLUSH)
    return _Piece(deflated, zlib_ng.adler32(lines.data), lines.size)


def straight_colour(rows: NDArray[np.uint8], *, opaque: bool) -> NDArray[np.uint8]:
    """cairo's premultiplied pixels as RGB or RGBA bytes."""
    from PIL import Image

    if sys.byteorder == "big":
        rows = rows.view(np.uint32).byteswap().view(np.uint8)
    mode, raw = ("RGB", "BGRX") if opaque else ("RGBA", "BGRa")
    image = Image.frombytes(mode, (rows.shape[1] // 4, len(rows)), np.ascontiguousarray(rows).data, "raw", raw)
    return np.frombuffer(image.tobytes(), np.uint8).reshape(len(rows), -1)
