"""The shapes that settings can name: a bundled one, a silhouette or a word."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from mazeart.base.errors import InputError, blaming
from mazeart.drawing.lettering import BLACK_WEIGHT, font_name, open_font
from mazeart.maze.bounds import Bounds
from mazeart.preset.schema import ShapeSettings
from mazeart.readers.clip_art import CLIP_ART, shape_pixels
from truchet.geometry.box import Box
from truchet.geometry.outline import Curves, Outline, Silhouette
from truchet.geometry.paths import Paths
from truchet.geometry.shapes import SHAPES

_LEADING, _TRACKING = 0.86, 0.01
"""In ems: tight, so that the bridges are short."""


class Figure(NamedTuple):
    outline: Outline
    setting: str
    lines: int = 0
    """Of text, if it is a word; its lengths are then in ems."""
    file: str = ""

    @property
    def name(self) -> str:
        """For warnings. In a book, only the file tells one mask from another."""
        return f"{self.setting} ({self.file})" if self.file else self.setting

    def within(self, room: Box, scale: float | None = None) -> Bounds:
        """In the middle of the room, and as large as fits unless the scale is given."""
        box = self.outline.box
        scale = scale or min(room.width / box.width, room.height / box.height)
        shift = room.centre - box.centre * scale
        baselines = tuple(_LEADING * line * scale + shift.imag for line in range(self.lines))
        return Bounds(self.outline.placed(scale, shift), self.setting, baselines=baselines, em=scale)


def figure_of(options: ShapeSettings, section: str, tracking: float = _TRACKING) -> Figure | None:
    given = [name for name in ("shape", "mask", "text") if getattr(options, name) is not None]
    if len(given) > 1:
        raise InputError(f"cannot be used together with {given[0]}; remove one of them", f"{section}.{given[1]}")
    if options.shape:
        return Figure(bundled_shape(options.shape), f"{section}.shape")
    if options.mask:
        path = Path(options.mask)
        with blaming(setting=f"{section}.mask"):
            return Figure(_silhouette(path, path.stat().st_mtime_ns), f"{section}.mask", file=path.name)
    if options.text is None:
        return None
    with blaming(setting=f"{section}.font"):
        font = open_font(font_name(options.font, options.font_weight, BLACK_WEIGHT))
    with blaming(setting=f"{section}.text"):
        lines = [font.shape(line.strip(), tracking) for line in options.text.splitlines()]
        placed = (paths.placed(1, -width / 2 + _LEADING * 1j * row) for row, (paths, width) in enumerate(lines))
        if not len(outlines := Paths.concat(placed)):
            raise InputError("has no letters; give a word, or remove it")
    return Figure(Curves(outlines), f"{section}.text", len(lines))


@cache
def bundled_shape(name: str) -> Outline:
    return Silhouette(shape_pixels(name)) if name in CLIP_ART else Curves(SHAPES[name]())


@lru_cache(maxsize=4)
def _silhouette(path: Path, changed: int) -> Silhouette:
    """A book or a gallery fills one shape many times."""
    from mazeart.readers.artwork import open_artwork
    from mazeart.readers.silhouettes import silhouette

    with blaming(path):
        return Silhouette(silhouette(open_artwork(path)))
