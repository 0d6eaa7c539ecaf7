"""Which inks a piece is printed in, and how much of them each of its colours takes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeart.base.blending import oklab
from mazeart.base.colours import Colour, palette_items
from mazeart.base.errors import InputError, log
from mazeart.drawing.model import Drawing, Fill, Layer, Mark, Raster, Role
from mazeart.drawing.mosaic import without_underlays
from mazeart.drawing.plates import Plates
from mazeart.drawing.tints import Inks
from mazeart.pipeline.piece import Piece
from mazeart.preset import schema
from mazeart.styling.contrast import grounds_at, plainest
from mazeart.styling.styler import Styler
from truchet.arrays import Reals

_MOST_INKS = 16
"""More than the largest screen press has stations."""
_WIDEST_TRAP = 2.0
"""Millimetres: several times what the loosest press needs."""
_PROCESS = {"cyan": "#00aeef", "magenta": "#ec008c", "yellow": "#fff200", "black": "#000000"}
"""For a photograph, where no inks are given."""
_SAME_TINT, _OUT_OF_REACH = 2.5, 40
"""In levels of 255: a miss that is only rounding, and one that anyone would see."""
_LIGHTER = 0.05
"""In Oklab: how much lighter than the paper an ink must be to need to hide it."""
_Tints = dict[Colour, Reals]


def plates_of(piece: Piece, drawing: Drawing) -> Plates:
    drawing = without_underlays(drawing)  # Its ink would show at pinholes, as specks all over one plate.
    styler = piece.styler()
    asked = piece.preset.print or schema.Print()
    trap = piece.sheet.length(asked.trap)
    if trap > _WIDEST_TRAP:
        raise InputError(f"would show as an outline; use at most {_WIDEST_TRAP:g}mm, and usually 0.2mm", "print.trap")
    is_automatic = asked.inks is None
    names = _automatic(styler, drawing) if asked.inks is None else _by_colour(palette_items(asked.inks))
    names.pop(drawing.background, None)
    if not names:
        raise InputError("needs an ink that is not the paper's colour; list one", "print.inks")
    if len(names) > _MOST_INKS:
        raise InputError(f"{len(names)} inks are more than the limit of {_MOST_INKS}; list fewer", "print.inks")
    inks = _in_printing_order(list(names), styler.colours.paper, asked.opaque)
    drawing = _with_markers_in(inks, drawing, styler)
    tints = _tints(inks, [*_colours(drawing), inks.paper])
    if is_automatic:
        tints |= _blends(styler, drawing, inks)
    if is_automatic and not _has_raster(drawing):
        inks, tints = _without_idle(inks, tints)
    _warn_of_misses(piece, tints, inks)
    return Plates(drawing, inks, [names[ink] for ink in inks.colours], tints, trap)


def _with_markers_in(inks: Inks, drawing: Drawing, styler: Styler) -> Drawing:
    """Two small marks whose colours nobody chose are not worth two plates. Each takes an ink that shows there."""
    if _has_own_markers(styler.style):
        return drawing
    floor = [layer for layer in drawing.layers if layer.role in (Role.FLOOR, Role.PASSAGES)]
    choices = [*reversed(inks.colours), inks.paper]

    def in_ink(mark: Mark) -> Mark:
        assert isinstance(mark, Fill)
        middle = np.array([mark.paths[:1].bounds.centre])
        return replace(mark, colour=plainest(choices, grounds_at(middle, inks.paper, floor, choices[0])))

    def reinked(markers: Layer) -> Layer:
        # In the ink of the walls, a halo would look like a blot.
        solid = (mark for mark in markers.marks if isinstance(mark, Fill) and mark.colour.opaque)
        return replace(markers, marks=tuple(map(in_ink, solid)))

    layers = (reinked(layer) if layer.role is Role.MARKERS else layer for layer in drawing.layers)
    return replace(drawing, layers=tuple(layers))


def _has_own_markers(style: schema.Style) -> bool:
    usual = schema.Style()
    return (style.start_colour, style.finish_colour) != (usual.start_colour, usual.finish_colour)


def _tints(inks: Inks, colours: Sequence[Colour]) -> _Tints:
    return dict(zip(colours, inks.tints(np.array(colours, float)[:, :3]), strict=True))


def _blends(styler: Styler, drawing: Drawing, inks: Inks) -> _Tints:
    """A ramp takes only the inks that it runs through, and leaves those of a route or a mark alone."""
    blended = [colour for colour in _colours(drawing, _blended_roles(styler)) if colour not in inks.colours]
    sources = _blended_from(styler)
    own = [number for number, ink in enumerate(inks.colours) if ink in sources]
    if not (blended and own):
        return {}
    fewer = replace(inks, colours=tuple(inks.colours[number] for number in own))
    among_all = np.eye(len(inks.colours))[own]
    return {colour: tints @ among_all for colour, tints in _tints(fewer, blended).items()}


def _without_idle(inks: Inks, tints: _Tints) -> tuple[Inks, _Tints]:
    used = np.flatnonzero(np.any(list(tints.values()), axis=0))
    kept = replace(inks, colours=tuple(inks.colours[number] for number in used))
    return kept, {colour: shares[used] for colour, shares in tints.items()}


def _colours(drawing: Drawing, roles: Sequence[Role] = tuple(Role)) -> list[Colour]:
    marks = (mark for layer in drawing.layers if layer.role in roles for mark in layer.marks)
    return list(dict.fromkeys(mark.colour.solid for mark in marks if not isinstance(mark, Raster)))


def _by_colour(names: Sequence[str]) -> dict[Colour, str]:
    return {Colour.parse(name).solid: name.strip() for name in names}


def _automatic(styler: Styler, drawing: Drawing) -> dict[Colour, str]:
    """Each flat colour that is drawn, and what the blended ones are blended from."""
    style, solution = styler.style, styler.settings.solution or schema.Solution()
    chosen = [*palette_items(style.palette), style.ink, style.casing, style.fill_colour, solution.colour]
    chosen += [style.start_colour, style.finish_colour, styler.settings.caption.colour]
    named = _by_colour([name for name in chosen if name])
    blended = _blended_roles(styler)
    inks = _blended_from(styler) if blended or _has_raster(drawing) else {}
    plain = {styler.colours.ink, *_by_colour([style.casing] if style.casing else [])}
    flat = [colour for colour in _colours(drawing, blended) if colour in plain]
    slight = [Role.CAPTION] if _has_own_markers(style) else [Role.CAPTION, Role.MARKERS]
    flat += _colours(drawing, [role for role in Role if role not in (*blended, *slight)])
    beside = _colours(drawing, [Role.CAPTION])
    flat += [colour for colour in beside if colour in named]
    inks |= {colour: named[colour] for colour in flat if colour in named and colour not in inks}
    for colour in sorted(flat, key=lambda colour: oklab([colour])[0, 0]):
        if colour not in inks and not _is_tint(colour, list(inks), styler.colours.paper):
            inks[colour] = colour.hex
    return inks | {colour: colour.hex for colour in _lacking(beside, list(inks), styler)}


def _lacking(colours: list[Colour], inks: list[Colour], styler: Styler) -> list[Colour]:
    """Pictures at the ends are mixed from the inks that there are. These of their colours must be added to do it."""
    opaque = styler.settings.value_of("print.opaque")
    added: list[Colour] = []
    while rest := [colour for colour in colours if colour not in (*inks, *added)]:
        worst = rest[0]
        if inks or added:
            at_hand = _in_printing_order([*inks, *added], styler.colours.paper, opaque)
            misses = _misses(_tints(at_hand, rest), at_hand)
            if misses.max() <= _OUT_OF_REACH:
                break
            worst = rest[int(misses.argmax())]
        added.append(worst)
    return added


def _blended_roles(styler: Styler) -> list[Role]:
    """The layers whose colours run smoothly, in steps too many to be inks."""
    fill, stroke = styler.fill, styler.stroke
    roles = []
    if fill.by_place or fill.spreads or fill.nests:
        roles += [Role.FLOOR, Role.PASSAGES]
    if stroke.by_place or stroke.spreads:
        roles += [Role.WALLS, Role.STRANDS, Role.PASSAGES]
    return roles


def _has_raster(drawing: Drawing) -> bool:
    return any(isinstance(mark, Raster) for mark in drawing.marks())


def _blended_from(styler: Styler) -> dict[Colour, str]:
    fill, stroke = styler.fill, styler.stroke
    has_palette = fill.takes_palette or stroke.takes_palette or styler.style.palette != schema.Style().palette
    if has_palette:
        return _by_colour(palette_items(styler.style.palette))
    return {Colour.parse(colour): name for name, colour in _PROCESS.items()}


def _is_tint(colour: Colour, inks: Sequence[Colour], paper: Colour) -> bool:
    if not inks:
        return False
    towards = np.array(inks, float)[:, :3] - paper[:3]
    wanted = np.array(colour[:3], float) - paper[:3]
    shares = (towards @ wanted / np.maximum((towards**2).sum(axis=1), 1)).clip(0, 1)
    return bool(np.abs(shares[:, None] * towards - wanted).max(axis=1).min() < _SAME_TINT)


def _in_printing_order(colours: list[Colour], paper: Colour, opaque: bool | None) -> Inks:
    """The lightest first."""
    lightness = oklab(colours)[:, 0]
    if opaque is None:
        # White ink on a clear page is for cloth or stock of some other colour.
        opaque = paper in colours or bool(lightness.max() > oklab([paper])[0, 0] + _LIGHTER)
    return Inks(tuple(colours[each] for each in np.argsort(-lightness, kind="stable")), paper, opaque)


def _misses(tints: _Tints, inks: Inks) -> Reals:
    """How far each colour comes out from what it should be, in levels of its worst channel."""
    colours = list(tints)
    printed = inks.printed(np.array(list(tints.values())))
    misses = np.abs(printed - np.array(colours)[:, :3]).max(axis=1)
    misses[[colour in inks.colours for colour in colours]] = 0
    return np.asarray(misses)


def _warn_of_misses(piece: Piece, tints: _Tints, inks: Inks) -> None:
    colours = list(tints)
    misses = _misses(tints, inks)
    if count := int((misses > _OUT_OF_REACH).sum()):
        worst = colours[int(misses.argmax())].hex
        problem = f"these inks cannot mix {count} of the {len(colours)} colours, and least of all {worst}"
        log.warning("%s: print.inks: %s; list an ink nearer to it", piece.preset.origin, problem)
