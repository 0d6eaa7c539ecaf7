"""Combinations of tiling settings that cannot work, each refused with one that can."""

from mazeart.errors import InputError
from mazeart.maze.tiled import TURNING_MODES
from mazeart.preset.automatic import fill_of
from mazeart.preset.schema import Settings
from truchet import TileSet, Tiling
from truchet.sets import ARC, CHORD, MULTISCALE, TRIANGLE
from truchet.tiling import EMPTY


def check_combination(settings: Settings, tile_set: TileSet) -> None:
    assert settings.truchet is not None
    options, style, fill = settings.truchet, settings.style, fill_of(settings)
    mode, name = options.maze, tile_set.name
    rules = (
        (mode in TURNING_MODES and tile_set not in (ARC, CHORD), "truchet.maze",
         f'"{mode}" needs arc or chord tiles; use those, or maze = "doors"'),
        (mode != "none" and tile_set is TRIANGLE, "truchet.maze",
         'triangle tiles have no walls to open; use tiles = "diagonal" with maze = "doors"'),
        (mode == "doors" and tile_set is MULTISCALE and options.border == "lobes", "truchet.border",
         'one could walk round the outside of a maze with lobes; use border = "cut"'),
        (mode in ("turn", "doors") and options.frame is False, "truchet.frame",
         f'a "{mode}" maze needs its border closed; leave frame out, or use maze = "single-line"'),
        (settings.page.cover and mode != "none", "page.cover",
         'would cut corridors off the maze; remove it, or use maze = "none"'),
        (fill == "two-colour" and not tile_set.two_colour, "style.fill",
         f'{name} tiles can have one region on both sides of a line; use fill = "regions", or tiles = "triangle"'),
        (fill == "distance" and mode == "none" and tile_set not in (ARC, CHORD), "style.fill",
         'distance needs a maze to spread through; set truchet.maze = "doors", or use fill = "regions"'),
        (style.lines > 1 and tile_set.corner_walls, "style.lines",
         f"the lines of {name} tiles branch, so ribbons would tangle; use arc, chord or hex tiles"),
        (tile_set is MULTISCALE and options.image and options.layout is not None, "truchet.image",
         "has nothing to steer in a layout of multiscale tiles; remove one or the other"),
    )  # fmt: skip
    for broken, setting, problem in rules:
        if broken:
            raise InputError(problem, setting)


def check_tiling(settings: Settings, tiling: Tiling, line: float, thickness: float, scale: float) -> None:
    """The checks that need widths, which are in tiles; `scale` gives millimetres."""
    assert settings.truchet is not None
    mode, style, fill = settings.truchet.maze, settings.style, fill_of(settings)
    narrowest = tiling.tile_set.narrowest * tiling.smallest
    thick = "style.ribbon" if style.lines > 1 else "style.line_width"
    if mode in TURNING_MODES and (tiling.variant == EMPTY).any():
        raise InputError(f'"{mode}" cannot have empty tiles; remove them, or use maze = "doors"', "truchet.maze")
    if not line and (fill == "none" or mode == "doors" or style.stroke == "strands"):
        raise InputError("0 draws no lines, and this design needs them; give a width, such as 10%", "style.line_width")
    if mode != "none" and thickness >= 0.9 * narrowest:
        raise InputError(f"would close the corridors; use less than {0.9 * narrowest * scale:.2f}mm", thick)
    if style.lines > 1 and line * style.lines >= thickness:
        most = thickness / style.lines * scale
        raise InputError(
            f"makes the ribbon's lines merge; use under {most:.2f}mm, or widen the ribbon", "style.line_width"
        )
    if style.lines > 1:
        curves = [motif.curves[motif.curves.curved].radii.min(initial=0.5) for motif in tiling.tile_set.motifs]
        if thickness > (widest := 2 * min(curves) * tiling.smallest):
            raise InputError(f"is too wide to follow the tightest curve; use at most {widest * scale:.2f}mm", thick)
