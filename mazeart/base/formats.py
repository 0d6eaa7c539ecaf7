"""Every kind of file that mazeart writes, or knows by its first bytes."""

import re
from typing import Literal, NamedTuple

Use = Literal["page", "animation", "plot", "text", "photo"]
"""A page is a drawing with its recipe inside. A photo is pixels that can be read."""


class Format(NamedTuple):
    uses: tuple[Use, ...]
    signature: bytes = b""
    """A pattern that its first bytes match."""


FORMATS = {
    "png": Format(("page", "photo"), rb"\x89PNG"),
    "svg": Format(("page", "plot"), rb"(\xef\xbb\xbf)?\s*<(\?xml|svg|!--|!DOCTYPE)"),
    "pdf": Format(("page",), rb"%PDF"),
    "gif": Format(("animation", "photo"), rb"GIF8[79]a"),
    "txt": Format(("text",)),
    "json": Format(("text",)),
    "hpgl": Format(("plot",)),
    "gcode": Format(("plot",)),
    "dxf": Format(("plot",)),
    "jpg": Format(("photo",), rb"\xff\xd8\xff"),
    "jpeg": Format(("photo",)),
    "bmp": Format(("photo",), rb"BM....\0\0\0\0"),
    "webp": Format(("photo",), rb"RIFF....WEBP"),
    "tif": Format(("photo",), rb"II\*\0|MM\0\*"),
    "tiff": Format(("photo",)),
    "heic": Format(("photo",), rb"....ftyp"),
}
HEAD = 256
"""Bytes enough to tell a file by."""


def extensions(*uses: Use) -> tuple[str, ...]:
    return tuple(name for name, kind in FORMATS.items() if set(uses) & set(kind.uses))


def recognised(data: bytes, use: Use) -> str | None:
    """The format of that use with which the bytes begin."""
    signatures = ((name, FORMATS[name].signature) for name in extensions(use))
    return next((name for name, pattern in signatures if pattern and re.match(pattern, data[:HEAD], re.DOTALL)), None)
