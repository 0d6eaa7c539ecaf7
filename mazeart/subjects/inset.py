"""A clearing in the art, and what is written in it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from mazeart.base.errors import InputError, blaming, silenced
from mazeart.drawing.lettering import CAP_HEIGHT, SEMIBOLD, font_name, open_font
from mazeart.drawing.model import Placement
from mazeart.maze.bounds import Bounds
from mazeart.preset.schema import Inset, Settings
from mazeart.readers.clip_art import picture_path
from mazeart.styling.scene import Scene, Words
from mazeart.styling.sheet import Sheet
from mazeart.subjects.figures import bundled_shape
from mazeart.subjects.request import with_options
from truchet.arrays import as_pairs
from truchet.geometry.areas import as_lines
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline, Polygons
from truchet.geometry.paths import Paths

_USUAL = 0.46
"""The automatic size, as a share of the largest that the art could hold."""
_OF_A_PANEL = 0.8
"""The same, of the largest that one panel could hold, where it must keep off a gap."""
_PADDING, _LEADING = 0.07, 1.2
"""Round what is written, as a share of the clearing's width; and between its lines, in ems."""
_SHIFTS = np.linspace(-0.12, 0.12, 7)
"""Of a room's height: the places above and below its middle that are tried."""
_THIN_RIM, _SMALLEST = 0.7, 0.6
"""In coarse or slender art: the least rim that is still a way round, and the least clearing, in usual rims."""
_LEAST_STEP = 1.05
"""By which counts rise, so that the search for room ends."""
_FEW_CELLS = 6
"""Across a clearing that whole cells follow only loosely."""


class _NoRoom(InputError):
    """The art, now so many cells `across`, must be so many times `finer`."""

    def __init__(self, finer: float, across: float) -> None:
        super().__init__("has no room in this art; raise the columns, or remove it", "inset")
        self.finer = finer
        self.across = across


def roomiest(outline: Outline) -> complex:
    """The middle of the widest room; of several that are nearly as wide, the one nearest the middle."""
    import shapely

    box = outline.box
    radius = shapely.maximum_inscribed_circle(outline.area, box.width / 1000).length
    core = outline.area.buffer(-0.97 * radius)
    middle = core.centroid if core.contains(core.centroid) else core.point_on_surface()
    return complex(middle.x, middle.y)


def _largest(shape: Any, room: Any, centre: complex) -> float:
    """The greatest scale at which a shape that lies round the origin fits in a room, when put at `centre`."""
    import shapely

    low, high = 0.0, 2 * room.length / shape.length
    for _ in range(20):
        scale = (low + high) / 2
        fits = room.contains(shapely.transform(shape, lambda xy, by=scale: xy * by + [centre.real, centre.imag]))
        low, high = (scale, high) if fits else (low, scale)
    return low


def best_fit(shape: Any, room: Any) -> tuple[float, complex]:
    """The scale and the place, a little above or below the middle if that gives much more room."""
    centres = roomiest(Polygons(room)) + 1j * (room.bounds[3] - room.bounds[1]) * _SHIFTS
    scales = np.array([_largest(shape, room, centre) for centre in centres.tolist()])
    best = int((scales * (1 - np.abs(_SHIFTS) / 2)).argmax())
    return float(scales[best]), complex(centres[best])


def with_clearing(bounds: Bounds, sheet: Sheet, placement: Placement, rim: float) -> Bounds:
    """`rim` is what should be left of the art all round it."""
    inset = sheet.settings.inset
    if inset is None:
        return bounds
    shape = bundled_shape(inset.shape)
    centre = roomiest(bounds.outer)
    unit = shape.placed(1 / shape.box.width, -roomiest(shape) / shape.box.width)
    usual = _USUAL * _largest(unit.area, bounds.outer.area, centre)
    most = _largest(unit.area, bounds.outer.area.buffer(-rim), centre)
    if most < rim:
        most = _largest(unit.area, bounds.outer.area.buffer(-_THIN_RIM * rim), centre)
        if min(most, usual) < _SMALLEST * rim:
            depth = float(bounds.outer.distance(np.array([centre]))[0])
            needed = rim * (_THIN_RIM / depth + _SMALLEST * _USUAL / usual)
            raise _NoRoom(max(needed, _LEAST_STEP), bounds.outer.box.width)
    if crosses_a_gap(unit.placed(_size(inset, min(usual, most), sheet, placement), centre), sheet, placement):
        panel = _middle_panel(bounds.outer, centre, sheet, placement)
        room = panel.intersection(bounds.outer.area.buffer(-_THIN_RIM * rim))
        if room.is_empty:
            raise InputError("has no room on any one panel; use fewer panels, or remove it", "inset")
        centre = roomiest(Polygons(room))
        most = _largest(unit.area, room, centre)
        usual = min(usual, _OF_A_PANEL * most)
    size = _size(inset, min(usual, most), sheet, placement)
    if not rim / 10 < size <= most:
        allowed = f"from {rim / 10 * placement.scale + 1:.0f}mm to {int(most * placement.scale)}mm"
        raise InputError(f"must leave art all round it; use {allowed}", "inset.size")
    return replace(bounds, clearing=unit.placed(size, centre))


def _size(inset: Inset, automatic: float, sheet: Sheet, placement: Placement) -> float:
    return automatic if inset.size is None else sheet.in_units(inset.size, placement)


def crosses_a_gap(clearing: Outline, sheet: Sheet, placement: Placement) -> bool:
    corners = placement.box(clearing.box).corners
    return sheet.has_gaps and not any(panel.trim.holds(corners).all() for panel in sheet.panels)


def _middle_panel(art: Outline, middle: complex, sheet: Sheet, placement: Placement) -> Any:
    """The one that holds the middle of the art, or else most of it. It is shapely's polygon, in the art's units."""
    import shapely

    boxes = [Box.around(placement.points_back(panel.trim.corners)) for panel in sheet.panels]
    holding = [box for box in boxes if box.holds(np.array([middle])).all()]
    panels = [shapely.box(*box) for box in holding or boxes]
    # Of those that are alike, the last: the caption is on that side too.
    return max(reversed(panels), key=lambda panel: round(panel.intersection(art.area).area / art.area.area, 2))


def with_room(build: Callable[[Settings], Scene], settings: Settings, *, fixed: bool = False) -> Scene:
    """Automatic counts rise until the inset has room. The user's own are refused, with those that would give it."""
    try:
        return build(settings)
    except _NoRoom as error:
        if fixed or (settings.truchet and settings.truchet.layout):
            raise InputError("has no room among so few tiles; lay out more, or remove it", "inset") from None
        shortfall = error
    options = getattr(settings, settings.subject)
    given = {name: count for name in ("columns", "rows") if (count := getattr(options, name))}
    counts = given or {"columns": shortfall.across}
    while True:
        counts = {name: math.ceil(count * shortfall.finer) for name, count in counts.items()}
        try:
            if not given:
                return build(with_options(settings, **counts))
            _try_for_room(build, with_options(settings, **counts))
            break
        except _NoRoom as error:
            shortfall = error
    cure = " and ".join(f"{settings.subject}.{name} = {count}" for name, count in counts.items())
    raise InputError(f"has no room in art so coarse; use {cure} or more", "inset")


def _try_for_room(build: Callable[[Settings], Scene], settings: Settings) -> None:
    """The user did not ask for these settings, so whatever else is amiss with them goes unsaid."""
    try:
        with silenced():
            build(settings)
    except _NoRoom:
        raise
    except InputError:
        pass


def _bare_room(scene: Scene, clearing: Outline) -> Any:
    """Where things may be written, as shapely's polygon."""
    import shapely

    clearance = _PADDING * clearing.box.width + max(lines.span + lines.width for lines in scene.lines) / 2
    room = clearing.area.buffer(-clearance)
    if clearing.box.width > _FEW_CELLS * scene.unit:
        return room
    # Whole cells follow a small clearing so loosely that their corners may stand in it.
    walls = Paths.concat(lines.paths() for lines in scene.lines if lines.role == "wall")
    sides = as_lines(Paths.apart(walls.segments), scene.unit / 100)
    intruding = sides[shapely.intersects(sides, room.buffer(clearance / 2))]
    if not len(intruding):
        return room
    parts = shapely.get_parts(room.difference(shapely.union_all(shapely.buffer(intruding, clearance))))
    return max(parts, key=lambda part: part.area, default=shapely.Polygon())


def inscribed(scene: Scene, inset: Inset | None, bounds: Bounds | None) -> Scene:
    """With the words or the logo in the clearing."""
    if inset is None or bounds is None or bounds.clearing is None:
        return scene
    scene = replace(scene, clearing=bounds.clearing)
    if not (inset.text.strip() or inset.picture):
        return scene
    if inset.text and inset.picture:
        raise InputError("cannot be used together with text; remove one of them", "inset.picture")
    room = _bare_room(scene, bounds.clearing)
    if room.is_empty:
        raise InputError("is too small to hold anything; make it larger", "inset.size")
    if inset.picture:
        from mazeart.drawing.emblem import open_emblem

        with blaming(setting="inset.picture"):
            logo = open_emblem(picture_path(inset.picture))
        return replace(scene, emblem=logo.placed(*best_fit(logo.hull, room)))
    return replace(scene, words=_words(inset, room))


def _words(inset: Inset, room: Any) -> tuple[Words, ...]:
    """Its lines, centred, and as large as fits."""
    import shapely

    texts = [line.strip() for line in inset.text.strip().splitlines()]
    font = font_name(inset.font, inset.font_weight, SEMIBOLD)
    with blaming(setting="inset.font"):
        face = open_font(font)
    with blaming(setting="inset.text"):
        shaped = [face.shape(text) for text in texts]
    anchors = 1j * ((np.arange(len(texts)) - (len(texts) - 1) / 2) * _LEADING + CAP_HEIGHT / 2)
    corners = [
        paths.bounds.corners + anchor - width / 2
        for (paths, width), anchor in zip(shaped, anchors, strict=True)
        if len(paths)
    ]
    if not corners:
        raise InputError("has no letters that can be drawn; change it, or its font", "inset.text")
    size, centre = best_fit(shapely.multipoints(as_pairs(np.concatenate(corners))).convex_hull, room)
    places = (centre + anchors * size).tolist()
    return tuple(Words(text, place, size, font) for text, place in zip(texts, places, strict=True))
