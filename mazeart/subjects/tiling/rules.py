"""Combinations of tiling settings that cannot work, each refused with one that can."""

from mazeart.base.errors import InputError
from mazeart.maze.tiled.modes import MODES
from mazeart.preset.automatic import TilingSettings
from mazeart.subjects.tiling.fit import Fit
from mazeart.subjects.widths import SHUTTING
from truchet import Tiling
from truchet.forms import FORMS
from truchet.repeats import SYMMETRIES
from truchet.tiling import EMPTY


def check_combination(tiled: TilingSettings) -> None:
    settings, options, style = tiled.settings, tiled.options, tiled.settings.style
    tile_set, traits, name = tiled.tile_set, tiled.traits, tiled.tile_set.name
    fill, stroke = tiled.fill, tiled.stroke
    mode = tiled.mode
    obstacle = mode.obstacle(tile_set, on_form=bool(options.form))
    lobed = tiled.lobed
    banded = traits.band_lines > 0
    misfit, why = traits.misfit or ("", "")
    repeats = next(iter(_repeating(tiled)), "")
    rules = (
        *(_form_rules(tiled) if options.form else ()),
        (misfit and options.maze != "none", f"truchet.motifs.{misfit}", f"cannot be a maze: {why}"),
        (banded and (options.maze != "none" or settings.solution), "solution" if settings.solution else "truchet.maze",
         'needs corridors, and bands leave none; remove it, or use tiles = "arc" or "hex" with style.lines'),
        (banded and options.interlace is not None, "truchet.interlace",
         'has no meaning for bands, of which the upper hides the lower; remove it, or use tiles = "knot"'),
        (obstacle, "truchet.maze", f'"{options.maze}" {obstacle}'),
        (settings.page.cover and tiled.shaped, "page.cover", "would cut off the shape; remove one or the other"),
        (lobed and (tiled.shaped or settings.inset or mode.one_stroke), "truchet.border",
         'has no meaning in a shape, round an inset or in a single line; use border = "cut"'),
        (mode.framed and lobed, "truchet.border",
         'one could walk round the outside of a maze with lobes; use border = "cut"'),
        (mode.framed and options.frame is False and not settings.page.cover, "truchet.frame",
         f'a "{options.maze}" maze needs its border closed; remove it, or use page.cover or maze = "single-line"'),
        (options.steer == "size" and not traits.divides, "truchet.steer",
         f'{name} tiles have only one size; use tiles = "multiscale", or steer = "weight"'),
        (settings.reveal and not (mode.turns and mode.is_maze), "reveal",
         'needs a maze with just one route; set truchet.maze = "turn"'),
        (tiled.inked and not tile_set.two_colour, "style.fill",
         f'{name} tiles can have one region on both sides of a line; use fill = "regions", or tiles = "triangle"'),
        (fill.spreads and not mode.is_maze and not traits.corner_cells, "style.fill",
         'distance needs a maze to spread through; set truchet.maze = "doors", or use fill = "regions"'),
        (tiled.lines > 1 and tile_set.corner_walls, "style.lines",
         f"the lines of {name} tiles branch, so ribbons would tangle; use arc, chord or hex tiles"),
        (traits.divides and options.image and options.layout is not None, "truchet.image",
         "has nothing to steer in a layout of multiscale tiles; remove one or the other"),
        (tiled.interlaced and (mode.is_maze or not tile_set.two_colour), "truchet.interlace",
         "needs a plain tiling whose curves end apart on the sides of a tile; remove it"),
        (repeats and options.maze != "none", repeats,
         'would repeat every way through, making loops or separate pieces; remove it, or use maze = "none"'),
        (repeats and (options.image or settings.solution), repeats, "cannot go with an image or a route; remove one"),
        (repeats and (fill.spreads or stroke.spreads), repeats,
         "cannot go with colours that spread from one place; use regions, strands or a ramp"),
        (options.symmetry != "none" and tile_set.overhang and not options.form, "truchet.symmetry",
         f"needs square tiles, which {name} tiles are not; remove it"),
        (options.wrap and (tiled.shaped or settings.inset or lobed or options.frame), "truchet.wrap",
         "has no edge for a shape, an inset, lobes or a frame; remove one or the other"),
        (options.wrap and (fill.by_ramp or stroke.by_ramp) and style.ramp.gradient != "noise", "style.ramp",
         'would jump at the edges of a repeat; use gradient = "noise"'),
    )  # fmt: skip
    for broken, setting, problem in rules:
        if broken:
            raise InputError(problem, setting)


def _repeating(tiled: TilingSettings) -> list[str]:
    """The settings that make it repeat."""
    options = tiled.options
    settings = {
        "truchet.wrap": options.wrap,
        "truchet.symmetry": options.symmetry != "none",
        "truchet.repeats": options.form and options.repeats > 1,
    }
    return [name for name, given in settings.items() if given]


def _form_rules(tiled: TilingSettings) -> tuple[tuple[object, str, str], ...]:
    options = tiled.options
    assert options.form is not None
    kind, mode = FORMS[options.form], tiled.mode
    reflects = any(motion.reflects for motion in SYMMETRIES[options.symmetry])
    flat_only = {
        "truchet.wrap": options.wrap,
        "truchet.layout": options.layout is not None,
        "truchet.image": options.image,
        "truchet.border": tiled.lobed,
        "reveal": tiled.settings.reveal,
    }
    return (
        *((given, name, "cannot go with truchet.form; remove one or the other") for name, given in flat_only.items()),
        (options.maze != "none" and not mode.turns, "truchet.maze",
         'on a form must be "turn" or "single-line"; use one of them, or remove truchet.form'),
        (mode.turns and not (tiled.traits.anchors or tiled.traits.crossing_motif or tiled.traits.band_lines),
         "truchet.maze",
         f"on a form cannot be made of {tiled.tile_set.name} tiles; use arc, chord, hex or multiscale tiles"),
        (mode.one_stroke and not mode.is_maze and options.rows, "truchet.rows",
         "cannot repeat a knot of one strand; remove it"),
        (reflects and kind.twist, "truchet.symmetry",
         'cannot reflect a spiral, which winds one way; use form = "rosette", or truchet.repeats'),
        (options.symmetry != "none" and kind.poles > 1, "truchet.symmetry",
         "needs a form with one hub; use truchet.repeats"),
        (reflects and tiled.interlaced, "truchet.symmetry",
         "cannot reflect over and under; use truchet.repeats, or truchet.interlace = false"),
        (tiled.stroke.spreads and tiled.lines > 1 and not mode.is_maze, "style.stroke",
         'cannot run along the ribbons of a form; use "strands" or "ramp"'),
        (tiled.fill.spreads and not mode.is_maze, "style.fill",
         'distance needs a maze to spread through; set truchet.maze = "turn", or use fill = "regions"'),
    )  # fmt: skip


def way_to_a_maze(tiled: TilingSettings) -> str:
    """What to change in a pattern, naming only modes that its tiles and its form can take."""
    options = tiled.options
    unwanted = _repeating(tiled)
    has_corridors = not (tiled.traits.band_lines or tiled.traits.misfit)
    modes = {
        name: mode
        for name, mode in MODES.items()
        if has_corridors and mode.framed and not mode.obstacle(tiled.tile_set) and (mode.turns or not options.form)
    }
    if options.empty:
        modes = {name: mode for name, mode in modes.items() if not mode.turns}
        if not modes:
            unwanted.append("truchet.empty")
    if modes:
        change = "set truchet.maze to " + " or ".join(f'"{name}"' for name in modes)
    else:
        change = 'use arc, chord, hex or multiscale tiles with truchet.maze = "turn"'
    return f"remove {' and '.join(unwanted)}, and {change}" if unwanted else change


def check_tiling(tiled: TilingSettings, tiling: Tiling, fit: Fit) -> None:
    """The checks that need the tiles, or the widths."""
    mode, fill = tiled.mode, tiled.fill
    line, thickness, scale = fit.line_width, fit.thickness, fit.placement.scale
    thick = _thickness_setting(tiled)
    if mode.turns and (tiling.variant == EMPTY).any():
        cure = "remove them" if tiled.options.form else 'remove them, or use maze = "doors"'
        raise InputError(f'"{tiled.options.maze}" cannot have empty tiles; {cure}', "truchet.maze")
    if not line and not tiled.as_drawn and (not fill.paints or mode.opens_walls or not tiled.stroke.in_ink):
        raise InputError("0 draws no lines, and this design needs them; give a width, such as 10%", "style.line_width")
    if tiled.lines > 1 and line * tiled.lines >= thickness:
        most = thickness / tiled.lines * scale
        raise InputError(
            f"makes the ribbon's lines merge; use under {most:.2f}mm, or widen the ribbon", "style.line_width"
        )
    if tiled.traits.band_lines:
        if fit.span >= (widest := tiling.tile_set.polygon.side) - 1e-4:
            raise InputError(f"is wider than a tile's side; use less than {widest * scale:.2f}mm", thick)
    elif tiled.lines > 1:
        curves = [motif.curves[motif.curves.curved].radii.min(initial=0.5) for motif in tiling.tile_set.motifs]
        if thickness > (widest := 2 * min(curves) * tiling.smallest):
            raise InputError(f"is too wide to follow the tightest curve; use at most {widest * scale:.2f}mm", thick)


def check_room(tiled: TilingSettings, fit: Fit, tightest: float) -> None:
    if tiled.mode.is_maze and not tiled.automatic_width and fit.thickness >= SHUTTING * tightest:
        most = SHUTTING * tightest * fit.placement.scale
        raise InputError(f"would close the corridors; use less than {most:.2f}mm", _thickness_setting(tiled))


def _thickness_setting(tiled: TilingSettings) -> str:
    return "style.ribbon" if tiled.lines > 1 else "style.line_width"
