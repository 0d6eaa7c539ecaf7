"""Several pictures on one page."""

from collections.abc import Sequence
from dataclasses import replace

from mazeart.base.colours import Colour
from mazeart.drawing.lettering import SEMIBOLD, lettering
from mazeart.drawing.model import Layer, Placement
from truchet.geometry.box import Box

Panel = tuple[Sequence[Layer], str, str]
"""Layers, a title and a line of small print."""
_GAPS, _TITLES = 30, 16
"""So many gaps would span the page's shorter side, and so many sizes of a title its slot's."""
_WORDS = 0.16
"""About the height of a panel's words, in its widths."""


def slots(room: Box, count: int, shape: float, gap: float) -> list[Box]:
    """The grid of `count` boxes that gives most space to things `shape` times as high as wide."""

    def size(columns: int) -> tuple[float, float]:
        rows = -(-count // columns)
        return (room.width + gap) / columns - gap, (room.height + gap) / rows - gap

    columns = max(range(1, count + 1), key=lambda columns: round(min(size(columns)[0], size(columns)[1] / shape), 6))
    width, height = size(columns)
    corners = (room.origin + complex(n % columns * (width + gap), n // columns * (height + gap)) for n in range(count))
    return [Box(0, 0, width, height).placed(1, corner) for corner in corners]


def side_by_side(panels: Sequence[Panel], art: Box, page: Box, ink: Colour) -> tuple[Layer, ...]:
    """Each panel's `art` in a slot of the page, with its words under it."""
    gap = page.shorter_side / _GAPS
    layers = []
    boxes = slots(page.grown(-gap), len(panels), art.height / art.width + _WORDS, gap)
    for (content, title, small_print), slot in zip(panels, boxes, strict=True):
        size = slot.shorter_side / _TITLES
        placement = Placement.fitting(art, slot._replace(bottom=slot.bottom - 2.6 * size))
        foot = complex(slot.centre.real, placement.box(art).bottom)
        layers += [placement.layer(replace(layer, name=f"{title} {layer.name}")) for layer in content]
        heading = lettering(title, foot + 1.4j * size, size, ink, font=SEMIBOLD)
        layers.append(Layer.of(f"{title} label", heading, lettering(small_print, foot + 2.5j * size, 0.75 * size, ink)))
    return tuple(layers)
