"""The paper that a preset's [page] describes: one sheet, or panels that hang side by side as one.

┌───────┐ gap ┌───────┐ gap ┌───────┐
│   1   │     │   2   │     │   3   │      The piece is made once, on a page that spans them all.
└───────┘     └───────┘     └───────┘      Each panel is a crop of it, with a bleed of its own.
"""

from dataclasses import replace

from mazeart.base.errors import InputError, blaming
from mazeart.base.units import millimetres, paper_size
from mazeart.drawing.model import Paper
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.schema import Page, Settings
from truchet.geometry.box import Box


def runs_to_the_edge(settings: Settings) -> bool:
    """Whether it is a maze that covers the page, and so must lie whole inside the trim. A pattern can be cropped."""
    return settings.page.cover and makes_a_maze(settings)


def makes_a_maze(settings: Settings) -> bool:
    return bool(settings.maze or (settings.truchet and TilingSettings.of(settings).mode.is_maze))


def is_cropped(page: Page) -> bool:
    """Whether `area` reaches past an edge."""
    return any(not 0 <= share <= 1 for share in page.area or ())


def area_of(settings: Settings, trim: Box) -> Box:
    """The part of the page, and of what lies beyond it, that `page.area` gives to the art."""
    page = settings.page
    assert page.area is not None
    left, top, right, bottom = page.area
    if left >= right or top >= bottom:
        raise InputError("is empty; give left, top, right and bottom, such as [0.1, 0.1, 0.9, 0.7]", "page.area")
    if min(right, bottom) <= 0 or max(left, top) >= 1:
        raise InputError("lies off the page, which runs from 0 to 1; move it back", "page.area")
    if page.cover or (settings.truchet and settings.truchet.wrap):
        other = "page.cover" if page.cover else "truchet.wrap"
        raise InputError(f"does not go with {other}, which takes the whole page; remove one or the other", "page.area")
    if is_cropped(page) and (settings.sudoku or makes_a_maze(settings)):
        raise InputError("would crop the puzzle, and so spoil it; keep to shares from 0 to 1", "page.area")
    return Box(left * trim.width, top * trim.height, right * trim.width, bottom * trim.height)


def sheet_of(page: Page) -> Paper:
    """What one file, or one page of a PDF, holds."""
    with blaming(setting="page.size"):
        width, height = paper_size(page.size, page.dpi)
    if page.landscape:
        width, height = max(width, height), min(width, height)
    return Paper.of(width, height, page.dpi, millimetres(page.bleed, page.dpi))


def paper_of(page: Page) -> Paper:
    """The whole: every panel, and the gaps between them."""
    trim = sheet_of(page).trim
    across, down = page.panels
    gap = millimetres(page.gap, page.dpi)
    width = across * trim.width + (across - 1) * gap
    height = down * trim.height + (down - 1) * gap
    return replace(Paper.of(width, height, page.dpi, millimetres(page.bleed, page.dpi)), is_covered=page.cover)


def panels_of(page: Page) -> list[Paper]:
    """Where each sheet lies on the whole, in the order of reading."""
    sheet = sheet_of(page)
    across, down = page.panels
    gap = millimetres(page.gap, page.dpi)
    corners = (
        complex(column * (sheet.trim.width + gap), row * (sheet.trim.height + gap))
        for row in range(down)
        for column in range(across)
    )
    return [Paper(sheet.trim.placed(1, corner), sheet.media.placed(1, corner), page.dpi) for corner in corners]
