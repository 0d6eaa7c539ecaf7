"""Settings that the rest of a preset leaves with nothing to do. None is ignored in silence."""

import re
from collections.abc import Iterator

from mazeart.base.colours import Colour
from mazeart.base.units import millimetres, paper_size
from mazeart.maze.grid.grids import GRIDS
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.preset.automatic import TilingSettings, fill_of, stroke_of
from mazeart.preset.colouring import FILLS, STROKES, FillKind
from mazeart.preset.schema import Maze, Settings, Solution, Style
from truchet.forms import FORMS

_ALIKE = 150
"""Colours whose red, green and blue differ by less, all told, make poor lines and poor paper for each other."""
_MOST_INCHES = 60
"""A page of no more millimetres than this, with no unit, was meant in inches."""
_LIGHT_MOTIFS = {"dots", "frown"}
"""Only these leave most of a tile in one colour."""
_Rule = tuple[str, object, str]
"""Keys with spaces between them, whether they have an effect, and what they need if not."""


def idle_settings(settings: Settings, tiled: TilingSettings | None) -> Iterator[str]:
    """A sentence for each."""
    for key, needs in idle_keys(settings, tiled).items():
        name, setting = key.split(".")
        section = getattr(settings, name)
        if section is not None and getattr(section, setting) != getattr(type(section)(), setting):
            yield f"{key} has no effect here: it needs {needs}"


def idle_keys(settings: Settings, tiled: TilingSettings | None) -> dict[str, str]:
    """Whether set or not, with what each needs."""
    return {key: needs for keys, applies, needs in _rules(settings, tiled) if not applies for key in keys.split()}


def _hardly_shows(name: str, style: Style) -> bool:
    colour, background = Colour.parse(name), Colour.parse(style.background)
    apart = sum(abs(mine - theirs) for mine, theirs in zip(colour[:3], background[:3], strict=True))
    return background.opaque and apart < _ALIKE


def ink_is_lost(style: Style) -> bool:
    """Whether it lies on the bare background, and is much the same colour."""
    on_background = not (style.fill_colour or style.casing or (style.fill and FILLS[style.fill].floods))
    return on_background and _hardly_shows(style.ink, style)


def unseen_colours(settings: Settings) -> Iterator[str]:
    """A sentence for each colour that the user chose, and that would be lost. Automatic ones give way instead."""
    style, solution = settings.style, settings.solution
    # Beside a fill in other colours, lines of the paper's own show as the gaps in it.
    is_alone = stroke_of(settings).in_ink and not fill_of(settings).by_place
    if style.ink != Style().ink and is_alone and ink_is_lost(style):
        yield f"style.ink ({style.ink}) will hardly show on the background; choose another, or leave it out"
    if settings.sudoku and solution and solution.colour != Solution().colour and _hardly_shows(solution.colour, style):
        yield f"solution.colour ({solution.colour}) will hardly show on the background; choose another, or leave it out"


def telltale_colours(settings: Settings) -> Iterator[str]:
    """A sentence for each way of colouring walls that was set aside, to keep a figure hidden."""
    style = settings.style
    for key, drawn in (("stroke", stroke_of(settings)), ("fill", fill_of(settings))):
        asked = getattr(style, key)
        if asked not in (None, drawn.name):
            instead = f'so the palette runs across the art instead; say so with style.{key} = "{drawn.name}"'
            yield f'style.{key} = "{asked}" would give the hidden figure away, {instead}'


def likely_slips(settings: Settings) -> Iterator[str]:
    """A sentence for each setting that works, but hardly as was meant."""
    size = settings.page.size.strip()
    if re.fullmatch(r"[0-9.\s]+[xX×*][0-9.\s]+", size) and max(paper_size(size, 1)) <= _MOST_INCHES:
        yield f'page.size is in millimetres; for inches write "{size}in"'


def vanishing_picture(settings: Settings, tiled: TilingSettings | None) -> Iterator[str]:
    """A sentence if the picture would not be seen, with the setting that would show it."""
    image = f"{settings.subject}.image"
    fill = tiled.fill if tiled else fill_of(settings)
    if not settings.value_of(image) or STROKES[settings.style.stroke].by_picture or fill.by_picture:
        return
    if fill.floods:
        yield f'style.fill = "{fill.name}" colours over the tones of {image}; leave it out to see them'
    elif tiled and (cure := _to_show(tiled)):
        yield f"truchet.image will hardly show with these settings; use {cure}"


def _to_show(tiled: TilingSettings) -> str:
    """The settings with which a tiling would show its picture, or nothing if it does."""
    options = tiled.options
    filled = tiled.fill.paints
    if tiled.sized or tiled.weighted:
        return 'style.fill = "none", since only the lines follow it' if filled else ""
    if tiled.traits.follows_picture == "bend":
        return "" if filled else 'style.fill = "two-colour"'
    if tiled.traits.follows_picture == "lines":
        return ""
    by_size = 'truchet.steer = "size"'
    if not filled:
        return by_size
    if tiled.mode.is_maze:
        return f'{by_size} with style.fill = "none"' if tiled.settings.style.fill else by_size
    motifs = options.weights if isinstance(options.weights, dict) else tiled.traits.subsets[options.subset]
    if _LIGHT_MOTIFS.intersection(motifs):
        return ""
    return f'{by_size}, or a subset with light motifs, such as "curves"'


def _uses_ink(settings: Settings, tiled: TilingSettings | None, fill: FillKind) -> bool:
    style, caption = settings.style, settings.caption
    if tiled and tiled.options.form:  # For the ring round its hub.
        return True
    if caption.title or caption.subtitle or settings.solution or settings.sudoku or settings.inset:
        return True
    if (tiled and tiled.options.image) or (fill.flat and not style.fill_colour):
        return True
    if not STROKES[style.stroke].in_ink:
        return bool(tiled and tiled.framed and not tiled.mode.is_maze and tiled.traits.strands == "curves")
    if settings.maze and WALL_STYLES[settings.maze.walls].draws_passages:
        return not fill.paints
    no_width = style.lines == 1 and style.line_width is not None and not millimetres(style.line_width, 1, 1)
    return not tiled or tiled.framed or not (tiled.unlined or no_width)


def _rules(settings: Settings, tiled: TilingSettings | None) -> Iterator[_Rule]:
    yield from _page_rules(settings)
    yield from _style_rules(settings, tiled)
    if tiled:
        yield from _tiling_rules(settings, tiled)
    if settings.maze:
        yield from _grid_rules(settings, settings.maze)
    if settings.sudoku:
        of_style = "style.stroke style.fill style.fill_colour style.palette page.cover"
        of_mazes = "solution.solver solution.width solution.start solution.end solution.show"
        yield f"{of_style} {of_mazes}", False, "a tiling or a maze"
        yield "sudoku.grade", not settings.sudoku.puzzle, "a generated puzzle"


def _page_rules(settings: Settings) -> Iterator[_Rule]:
    """Of what lies round the art, and of what is made from it."""
    style = settings.style
    turns = settings.truchet and settings.motion and settings.motion.kind in (None, "turn")
    yield "motion.order", turns, 'a tiling and kind = "turn"'
    yield "page.gap", settings.page.panels != (1, 1), "page.panels"
    worded = settings.caption.title or settings.caption.subtitle
    yield "caption.size caption.align caption.colour", worded, "a title or a subtitle"
    yield "caption.font caption.font_weight", worded or style.start_text or style.finish_text, "a title or a subtitle"
    yield "plot.kerf plot.board plot.tabs", settings.plot.cut, "plot.cut = true"
    yield "plot.pens plot.passes plot.pause_after", not settings.plot.cut, "a pen, not plot.cut"
    yield "picture.crop picture.focus picture.gamma", settings.value_of(f"{settings.subject}.image"), "an image"
    yield "reveal.font reveal.font_weight", settings.value_of("reveal.text"), "reveal.text"
    if inset := settings.inset:
        yield "inset.font inset.font_weight", inset.text, "inset.text"
        yield "inset.colour", inset.text or inset.picture, "inset.text or inset.picture"


def _drifts(settings: Settings, tiled: TilingSettings | None) -> bool:
    """Whether it asks for a film in which the palette moves."""
    if settings.motion is None:
        return False
    if settings.motion.kind is None:
        return bool(tiled and tiled.mode.one_stroke and not (settings.solution or settings.reveal))
    return settings.motion.kind == "drift"


def _style_rules(settings: Settings, tiled: TilingSettings | None) -> Iterator[_Rule]:
    style = settings.style
    fill = tiled.fill if tiled else fill_of(settings)
    stroke = stroke_of(settings)
    is_maze = settings.maze or (tiled and tiled.mode.is_maze)
    has_route = tiled and settings.solution
    by_picture = fill.by_picture or stroke.by_picture
    yield "style.start_picture style.finish_picture style.start_text style.finish_text", is_maze, "a maze"
    mixes = by_picture and len(settings.plot.pens or ()) > 1
    yield "plot.stretch", mixes, 'two or more plot.pens, and a fill or a stroke that is "picture"'
    yield "style.lines style.ends", tiled, "a tiling"
    yield "style.ribbon", tiled and tiled.lines > 1, "a tiling with style.lines above 1"
    as_inks = settings.print and by_picture
    coloured = fill.takes_palette or stroke.takes_palette or as_inks or _drifts(settings, tiled)
    takers = "a fill or a stroke that takes its colours, such as regions or strands, or a film that drifts"
    yield "style.palette", coloured, takers
    yield "style.casing_width", style.casing, "style.casing"
    yield "style.casing", settings.maze or has_route or (tiled and not tiled.unlined), "lines, passages or a route"
    yield "style.ramp", fill.by_ramp or stroke.by_ramp, 'a fill or a stroke that is "ramp"'
    yield "style.start_colour style.finish_colour", (is_maze or has_route) and style.markers, "a maze with markers"
    yield "style.fill_colour", fill.flat, 'fill = "two-colour"'
    yield "style.ink", _uses_ink(settings, tiled, fill), "lines, a fill or a caption in that colour"


def _tiling_rules(settings: Settings, tiled: TilingSettings) -> Iterator[_Rule]:
    tiling, traits, mode = tiled.options, tiled.traits, tiled.mode
    by_chance = tiling.layout is None
    yield "truchet.levels truchet.split", traits.divides and by_chance, "multiscale tiles with no layout"
    yield "truchet.subset", traits.subsets and by_chance, "tiles that have subsets, with no layout"
    yield "truchet.grid", tiling.motifs, "custom tiles"
    yield "truchet.repeats", tiling.form, "truchet.form"
    yield "truchet.hub", tiling.form and not settings.value_of("inset.size"), "truchet.form, with no inset.size"
    yield "truchet.twist", tiling.form and FORMS[tiling.form].twist, "a form that is a spiral"
    is_closed = mode.is_maze or mode.one_stroke or tiled.lobed or tiled.framed or settings.page.cover
    yield "style.ends", not (is_closed or tiled.unlined), "lines that end at an open border"
    yield "truchet.crossings", traits.crossing_motif and by_chance, "knot tiles with no layout"
    yield "truchet.interlace", traits.crossing_motif or tiling.motifs, "tiles whose curves cross"
    yield "truchet.font truchet.font_weight", tiling.text, "truchet.text"
    yield "truchet.split", not tiled.sized, 'a steer that is not "size"'
    yield "truchet.portrait", tiling.image, "an image"
    yield "truchet.border", traits.divides, "multiscale tiles"
    yield "truchet.bias truchet.weights truchet.empty", by_chance, "a tiling with no layout"
    can_be_steered = traits.follows_picture == "lines" or tiled.sized
    yield "truchet.steer", tiling.image and can_be_steered, "an image and line tiles"
    yield "truchet.start truchet.end truchet.min_length", mode.is_maze, "truchet.maze to be set"


def _grid_rules(settings: Settings, maze: Maze) -> Iterator[_Rule]:
    grid = GRIDS[maze.grid]
    yield "maze.algorithm", not settings.reveal, "a maze with no [reveal], whose texture must be the same all over"
    generated = "maze.grid maze.columns maze.rows maze.algorithm maze.braid"
    generated += " maze.image maze.shape maze.mask maze.text maze.min_length maze.weave maze.floors"
    yield generated, not maze.file, "a generated maze, not maze.file"
    fills_passages = WALL_STYLES[maze.walls].draws_passages and fill_of(settings).paints
    yield "style.stroke", not fills_passages, "walls, or passages with no fill"
    yield "maze.newest", maze.algorithm == "growing-tree", 'algorithm = "growing-tree"'
    yield "maze.file_walls", maze.file, "maze.file"
    yield "maze.font maze.font_weight", maze.text, "maze.text"
    has_outline = (maze.has_figure or settings.inset) and not (maze.file or grid.fits_outline)
    outlined = "a shape or an inset, on a grid that does not always follow its outline"
    yield "maze.outline", has_outline or maze.outline == "cells", outlined  # Older recipes all say "cells".
    yield "maze.flow", grid.flows, 'grid = "flow"'
    yield "maze.shading", grid.flows and maze.image, 'grid = "flow" and an image'
    yield "maze.cell_size", grid.fits_outline and not grid.flows, 'grid = "organic"'
    yield "maze.columns", not (grid.round and maze.rows), "a grid that is not polar, whose rows are its rings"
