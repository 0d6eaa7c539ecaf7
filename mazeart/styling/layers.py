"""A whole scene as layers, in its own units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.lettering import lettering
from mazeart.drawing.model import Fill, Layer, Mark, Raster, Role, Stroke
from mazeart.maze.model import Maze
from mazeart.preset import schema
from mazeart.styling.casing import ROUTE_CASING, beneath_bridges, cased
from mazeart.styling.contrast import grounds_at, shades, standing_out
from mazeart.styling.floors import floor
from mazeart.styling.lines import line_marks
from mazeart.styling.markers import Marker, marker_layer, markers_of
from mazeart.styling.paintwork import paintwork_marks
from mazeart.styling.papers import runs_to_the_edge
from mazeart.styling.passages import passage_marks
from mazeart.styling.scene import Signs, Words
from mazeart.styling.styler import Styler

if TYPE_CHECKING:
    from mazeart.drawing.emblem import Emblem


class Styled(NamedTuple):
    """Overlays go between the two, or over both."""

    floor: list[Layer]
    walls: list[Layer]


def styled(styler: Styler) -> Styled:
    scene = styler.scene
    if scene.photo:
        return Styled([Layer.of("picture", Raster(scene.photo.pixels(), scene.extent), role=Role.FLOOR)], [])
    if scene.digits:
        return Styled([], _digits(styler))
    if scene.passages:
        return Styled([Layer.of("passages", *passage_marks(styler), role=Role.PASSAGES)], _inscription(styler))
    role = Role.WALLS if styler.corridors.is_maze else Role.STRANDS
    fills = [*floor(styler), *paintwork_marks(styler)]
    lines = line_marks(styler)
    has_outer_wall = not scene.one_stroke or (scene.tiling and styler.fill.inks)
    if runs_to_the_edge(styler.settings) and styler.medium.overpaints and has_outer_wall:
        from mazeart.styling.surround import with_surround

        lines = with_surround(styler, fills, lines)
    walls = Layer.of(scene.lines_name, *lines, role=role)
    return Styled([Layer.of("fill", *fills, role=Role.FLOOR)], [walls, *_inscription(styler)])


def _inscription(styler: Styler) -> list[Layer]:
    scene, inset = styler.scene, styler.settings.inset
    if not (scene.words or scene.emblem):
        return []
    asked = Colour.parse(inset.colour) if inset and inset.colour else None
    marks = _lettered(scene.words, asked or styler.lettering_colour)
    if scene.emblem:
        marks += [scene.emblem.in_one_ink(asked)] if asked else emblem_marks(styler, scene.emblem)
    return [Layer.of("inset", *marks, role=Role.INSET)]


def _lettered(words: Sequence[Words], colour: Colour) -> list[Mark]:
    return [lettering(text, anchor, size, colour, font=font) for text, anchor, size, font in words]


def emblem_marks(styler: Styler, emblem: "Emblem") -> list[Mark]:
    """In its own colours, unless it is cut or has just one pen."""
    ink = styler.lettering_colour
    if styler.settings.plot.cut or len(styler.pens) == 1:
        return [emblem.in_one_ink(ink)]
    return emblem.marks(ink, styler.colours.paper, overpaints=styler.medium.overpaints)


def _digits(styler: Styler) -> list[Layer]:
    from mazeart.styling import sudoku

    assert styler.scene.digits is not None
    puzzle, answer, width = styler.scene.digits
    ink = styler.colours.ink
    layers = [sudoku.grid(ink, width, doubled=not styler.medium.overpaints), sudoku.clues(puzzle, ink)]
    if solution := styler.settings.solution:
        from mazeart.styling.route import route_colour

        layers.append(sudoku.answers(puzzle, answer or "", route_colour(solution.colour, [styler.colours.paper], ink)))
    return layers


def overlaid(styler: Styler, layers: Sequence[Layer], floor: Sequence[Layer]) -> list[Layer]:
    """Overlays as they meet the scene: under its bridges and its signs, and with a casing round the route."""
    layers = [beneath_bridges(styler, layer) for layer in layers]
    for place, layer in enumerate(layers):
        if layer.role is Role.ROUTE:
            strokes = [mark for mark in layer.marks if isinstance(mark, Stroke)]
            widest = ROUTE_CASING * max((each.width for each in strokes), default=0)
            layers[place] = replace(layer, marks=(*cased(styler, strokes, widest), *layer.marks))
    return [*layers, _signs(styler, styler.scene.signs, floor)] if styler.scene.signs else layers


def _signs(styler: Styler, signs: Signs, floor: Sequence[Layer]) -> Layer:
    """In a colour that shows on whatever they stand on."""
    on_ink = styler.scene.passages and styler.medium.overpaints
    colours = styler.colours
    passages = colours.ink if styler.stroke.in_ink and not styler.fill.paints else colours.palette[0]
    colour = styler.legible_on(passages if on_ink else colours.paper)
    if styler.fill.paints and styler.medium.overpaints:
        places = np.array([words.anchor for words in signs.words])
        grounds = grounds_at(places, colours.paper, floor, colour)
        colour = standing_out(colour, grounds, [colours.paper, *shades(colour)])
    return Layer.of("stairs", *_lettered(signs.words, colour), Fill(signs.shapes, colour, solid=True), role=Role.SIGNS)


def markers(styler: Styler, maze: Maze, floor: Sequence[Layer]) -> list[Layer]:
    style, usual = styler.style, schema.Style()
    if not style.markers:
        return []
    start, finishes = markers_of(styler, maze)
    are_usual = style.start_colour == usual.start_colour and style.finish_colour == usual.finish_colour
    if are_usual and not styler.medium.overpaints:
        ink = styler.legible_on(styler.colours.paper)  # Two small marks are not worth two changes of pen.
        return [marker_layer(styler, start, finishes, (ink, ink))]

    def colour_of(some: list[Marker], asked: str, automatic: str) -> Colour:
        colour = Colour.parse(asked)
        if asked != automatic:
            return colour
        grounds = grounds_at(np.array([each.middle for each in some]), styler.colours.paper, floor, colour)
        return standing_out(colour, grounds, shades(colour))

    colours = (
        colour_of([start], style.start_colour, usual.start_colour),
        colour_of(finishes, style.finish_colour, usual.finish_colour),
    )
    return [marker_layer(styler, start, finishes, colours)]
