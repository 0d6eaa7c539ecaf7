"""What automatic settings come to, where that follows from the other settings alone."""

from mazeart.preset.schema import Settings


def fill_of(settings: Settings) -> str:
    style, tiles = settings.style, settings.truchet and settings.truchet.tiles
    wants_lines = style.stroke == "strands" or style.lines > 1
    filled = tiles == "triangle" or (tiles == "multiscale" and not wants_lines)
    return style.fill or ("two-colour" if filled else "none")


def is_unlined(settings: Settings) -> bool:
    """Whether a tiling is bare fills, as two colours are unless something needs the lines."""
    style, tiling = settings.style, settings.truchet
    if tiling is None or style.line_width is not None or style.lines > 1 or is_weighted(settings):
        return False
    return fill_of(settings) == "two-colour" and style.stroke == "ink" and tiling.maze != "doors"


def is_weighted(settings: Settings) -> bool:
    """Whether a picture sets the weight of a tiling's lines."""
    tiling = settings.truchet
    return bool(tiling and tiling.image and tiling.steer == "weight" and tiling.tiles not in ("multiscale", "triangle"))
