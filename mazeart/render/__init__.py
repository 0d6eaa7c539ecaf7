"""A drawing as PNG, PDF or SVG. Each writer is imported only when it is needed."""

import io
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from mazeart.base.lazy import imported_on_use
from mazeart.drawing.model import Drawing
from mazeart.render.sizes import check_size


def _svg(drawing: Drawing, file: BinaryIO, *, for_plotter: bool = False) -> None:
    from mazeart.drawing.mosaic import without_underlays
    from mazeart.render.svg import write_svg

    write_svg(without_underlays(drawing), file, for_plotter=for_plotter)


def _pdf(drawing: Drawing, file: BinaryIO) -> None:
    from mazeart.render.pdf import write_pdf

    write_pdf([drawing], file)


_WRITERS: dict[str, Callable[[Drawing, BinaryIO], None]] = {
    "png": imported_on_use("mazeart.render.png", "write_png"),
    "svg": _svg,
    "plotter-svg": partial(_svg, for_plotter=True),
    "pdf": _pdf,
}


def write(drawing: Drawing, kind: str, file: BinaryIO) -> None:
    check_size(drawing.paper, kind)
    _WRITERS[kind](drawing, file)


def encode(drawing: Drawing, kind: str) -> bytes:
    file = io.BytesIO()
    write(drawing, kind, file)
    return file.getvalue()
