"""Laying a [reveal] figure over a maze, and the number of cells that it needs."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from mazeart.base.errors import InputError, log
from mazeart.maze.design import Design
from mazeart.maze.ends import CORNER_TO_CORNER
from mazeart.maze.fineness import coarsen, count_is_automatic, unsuitable
from mazeart.preset.schema import Page, Reveal, Settings
from mazeart.styling.papers import paper_of
from mazeart.styling.scene import Scene
from mazeart.subjects.figures import Figure, figure_of
from mazeart.subjects.inset import best_fit
from truchet.arrays import Points, as_pairs, as_points
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline, Polygons, Silhouette

_TRACKING, _MARGIN = 0.07, 0.06
"""Between letters, in ems; and round a word or a shape, as a share of the art's shorter side."""
_BESIDE_CLEARING = 0.5
"""Of that margin, what is kept where a clearing has left little room."""
_PLACES_TRIED = 21
"""Across and down, for a figure that must lie beside a clearing."""
_BOLD = 0.9
"""The figure's strokes are as wide as the largest disc that can reach this share of it."""
_TOO_FINE, _FINE, _ENOUGH, _AMPLE = 2.4, 3.6, 4.0, 5.2
"""Strokes, in cells. Below the first a route cannot go up one and back, and below the second it is not plain.
The last is what is chosen, or the third where the page is small."""
_FEWEST_CELLS, _FEWEST_ON_A_FLOOR = 44, 28
"""Across the art, for a figure's outline to be smooth."""
_OUTWEIGHS, _BETWEEN_PIECES = 16, 0.15
"""Cells of the figure to each that leads to it; and an allowance for its gaps, as a share of the art's width."""
_PLAIN = 0.8
"""A figure is plain to see when the route covers so much of it, and so much of the route is in it."""
_EASY_MM, _LEAD_MM = 1.0, 0.5
"""A narrower corridor is hard to follow by hand; and one narrower than a pencil's lead cannot be."""
_FINEST_WALL_MM = 0.2
"""Any printer can draw it."""
_OF_A_TILE = 1 / 3
"""The width of a multiscale tile's corridor."""
_LONG_LINE = 4.5
"""A word so many times as wide as it is high gains by being broken."""


class Hidden(NamedTuple):
    """A figure, laid over some art."""

    parts: tuple[Figure, ...]
    """What each floor shows."""
    host: Outline
    """The art, or one floor of it."""
    outlines: tuple[Outline, ...]
    """Each part, as it lies on the host."""
    beside_clearing: bool = False
    """Whether it had to make way for one."""
    on_art: float = 1
    """The share of the figure that has any maze under it."""

    @classmethod
    def of(cls, reveal: Reveal | None, host: Outline, floors: int = 1) -> "Hidden | None":
        if reveal is None:
            return None
        parts = []
        for options in _dealt_out(reveal, floors):
            if (figure := figure_of(options, "reveal", _TRACKING)) is None:
                raise InputError("needs one of text, shape and mask; add one", "reveal")
            parts.append(figure)
        return cls(tuple(parts), host, ()).over(host)

    @property
    def figure(self) -> Figure:
        return self.parts[0]

    @property
    def outline(self) -> Outline:
        return self.outlines[0]

    def on_floors(self, shifts: Points) -> Outline:
        """All its parts, when each floor lies so far from the first."""
        import shapely

        if len(shifts) == 1:
            return self.outline
        pairs = list(zip(self.outlines, shifts.tolist(), strict=True))
        area = shapely.union_all([part.placed(1, shift).area for part, shift in pairs])
        from mazeart.maze.reveal.words import Word

        if not isinstance(self.outline, Word):
            return Polygons(area)
        baselines = [part.baselines + shift.imag for part, shift in pairs if isinstance(part, Word)]
        return Word(area, np.concatenate(baselines), self.outline.em)

    def over(self, host: Outline, clearing: Outline | None = None) -> "Hidden":
        if isinstance(self.figure.outline, Silhouette):
            return self._mask_over(self.figure.outline, host, clearing)
        import shapely

        centre = Box.around(np.concatenate([part.outline.box.corners for part in self.parts])).centre
        centred = [part.outline.placed(1, -centre) for part in self.parts]
        hull = shapely.GeometryCollection([part.area for part in centred]).convex_hull
        margin = _MARGIN * host.box.shorter_side
        room = host.area.buffer(-margin)
        scale, place = (0.0, 0j) if room.is_empty else best_fit(hull, room)
        makes_way = bool(scale and clearing and self._is_spoiled(centred[0].placed(scale, place), clearing))
        if clearing and makes_way:
            room = host.area.difference(clearing.area).buffer(-_BESIDE_CLEARING * margin)
            scale, place = _largest_anywhere(hull, room)
        if not scale:
            means = "a smaller inset" if clearing else "a fuller shape, or reveal.mask"
            raise InputError(f"has no room inside the maze's shape; use {means}", self.figure.setting)

        from mazeart.maze.reveal.words import Word

        def laid(part: Figure, shape: Outline) -> Outline:
            shape = shape.placed(scale, place)
            return Word(shape.area, np.array(part.within(shape.box, scale).baselines), scale) if part.lines else shape

        return Hidden(self.parts, host, tuple(map(laid, self.parts, centred)), makes_way)

    def _is_spoiled(self, laid: Outline, clearing: Outline) -> bool:
        """A shape may frame a clearing, and lose nothing of its outline. A letter may not."""
        frames_it = not self.figure.lines and laid.area.contains(clearing.area)
        return bool(laid.area.intersects(clearing.area) and not frames_it)

    def _mask_over(self, mask: Silhouette, host: Outline, clearing: Outline | None) -> "Hidden":
        """Its margins say where it goes, so it is not moved."""
        height, width = mask.pixels.shape
        scale = min(host.box.width / width, host.box.height / height)
        laid = mask.placed(scale, host.box.centre - complex(width, height) * scale / 2)
        whole = laid.area.area
        on_art = laid.area.intersection(host.area).area
        if clearing and self._is_spoiled(laid, clearing):
            hidden = laid.area.intersection(clearing.area).area
            if hidden > (1 - _PLAIN) * whole:
                problem = f"would lose {hidden / whole:.0%} of its figure under the inset"
                raise InputError(f"{problem}; lower inset.size, or leave room for it in the mask", self.figure.setting)
            on_art -= hidden
        return Hidden(self.parts, host, (laid,) * len(self.parts), on_art=on_art / whole)

    @property
    def stroke(self) -> float:
        """As a share of the art's width."""
        width = self.host.box.width
        return max(min(_stroke_of(outline.area, width) for outline in set(self.outlines)) / width, 1e-4)

    def cells_across(self) -> float:
        """Enough for its strokes, and for it to outweigh the ways that lead to it."""
        width = self.host.box.width
        if len(self.parts) > 1:  # Cells must be large enough for the signs on the stairs.
            return max(_AMPLE / self.stroke, _FEWEST_ON_A_FLOOR)
        by_strokes = max(_AMPLE / self.stroke, _FEWEST_CELLS)
        lead = 1 + _BETWEEN_PIECES - self.outline.box.width / width
        by_leads = _OUTWEIGHS * lead * width**2 / self.outline.area.area
        return min(max(by_strokes, by_leads), 2 * by_strokes)

    def _stroke_in_cells(self, cell_side: float) -> float:
        return self.stroke * (self.host.box.width / cell_side)

    def check(self, cell_side: float, count: int, setting: str) -> None:
        """That its strokes have cells enough. The art has the `count` of that setting."""
        stroke = self._stroke_in_cells(cell_side)
        if stroke >= _FINE:
            return
        factor = (_FINE + 1) / stroke
        problem = f"has strokes only {stroke:.1f} cells wide; it needs {setting} = {math.ceil(count * factor)} or more"
        if stroke < _TOO_FINE and not count_is_automatic():
            raise InputError(problem + self._other_means, self.figure.setting)
        unsuitable(f"{problem} to be plain{self._other_means}", self.figure.name, factor)

    @property
    def _other_means(self) -> str:
        box = self.outline.box
        is_long = self.figure.lines > 0 and box.width > _LONG_LINE * box.height
        if self.beside_clearing:
            return ", or a smaller [inset], or none"
        return ", or a line break in the text" if is_long else ""

    def judged(self, scene: Scene, settings: Settings, cell_side: float, setting: str) -> Scene:
        """With shares that count the whole figure, once it is known to show, and to be fit for a pencil."""
        self._check_plain(scene)
        if self.on_art < _PLAIN:
            log.warning("%s lies only %.0f%% on the maze; give it wider margins", self.figure.name, 100 * self.on_art)
        if is_on_paper(settings.page) and _corridor_mm(scene) < _EASY_MM:
            self._coarsen_for_pencil(_corridor_mm(scene), cell_side)
            if count_is_automatic() and settings.style.line_width is None:
                scene = _with_thinner_walls(scene)
            self._check_pencil(_corridor_mm(scene), settings.page, setting)
        assert isinstance(scene.corridors, Design)
        shares = dict(scene.corridors.revealed())
        shares["reveal_covered"] = round(shares["reveal_covered"] * self.on_art, 4)
        return replace(scene, corridors=replace(scene.corridors, painted=shares))

    def _check_plain(self, scene: Scene) -> None:
        assert scene.corridors is not None
        shares = scene.corridors.revealed()
        covered, inside = shares["reveal_covered"], shares["reveal_inside"]
        if min(covered, inside) < _PLAIN:
            problem = f"is faint: the route covers {covered:.0%} of it, and is {inside:.0%} inside it"
            unsuitable(f"{problem}; use more columns, or nearer ends", self.figure.name)

    def _coarsen_for_pencil(self, width: float, cell_side: float) -> None:
        coarsest = _ENOUGH / self._stroke_in_cells(cell_side)
        wanted = _LEAD_MM if width < _LEAD_MM else _EASY_MM
        if width / coarsest > wanted:
            coarsen(max(coarsest, 0.95 * width / _EASY_MM))

    def _check_pencil(self, width: float, page: Page, setting: str) -> None:
        if round(width, 6) >= _EASY_MM:
            return
        trim = paper_of(page).trim
        size = "x".join(str(math.ceil(side * _EASY_MM / width / 10 + 1) * 10) for side in (trim.width, trim.height))
        problem = f'lies in corridors of {width:.1f}mm, too fine for a pencil; use page.size = "{size}mm"'
        if width < _LEAD_MM and count_is_automatic():
            raise InputError(f"{problem}{self._other_means}; or give {setting} to have it anyway", self.figure.setting)
        log.warning("%s %s%s", self.figure.name, problem, self._other_means)

    @property
    def usual_ends(self) -> tuple[str, str]:
        """A word is read from left to right, and its route walks every second line backwards."""
        if not self.figure.lines or len(self.parts) > 1:
            return CORNER_TO_CORNER
        if self.beside_clearing:
            side = "top" if self.outline.box.centre.imag < self.host.box.centre.imag else "bottom"
            return f"{side}-left", f"{side}-right"
        if self.figure.lines == 1:
            return "left", "right"
        return "top-left", "bottom-right" if self.figure.lines % 2 else "bottom-left"


def is_on_paper(page: Page) -> bool:
    return not page.in_pixels


def _corridor_mm(scene: Scene) -> float:
    assert scene.corridors is not None
    return scene.corridors.free_width() * scene.placement.scale


def _with_thinner_walls(scene: Scene) -> Scene:
    """If that is enough to make the corridors easy. Only plain lines can be thinned, and the frame stays as it is."""
    assert isinstance(scene.corridors, Design)
    walls, *frame = scene.lines
    lacking = (_EASY_MM - _corridor_mm(scene)) / scene.placement.scale
    is_plain = walls.count == 1 and not (walls.weight or scene.passages)
    if not is_plain or (walls.width - lacking) * scene.placement.scale < _FINEST_WALL_MM:
        return scene
    thinner = replace(walls, width=walls.width - lacking)
    corridors = replace(scene.corridors, thickness=scene.corridors.thickness - lacking)
    return replace(scene, lines=(thinner, *frame), corridors=corridors)


def levels_for_pencil(tile_mm: float) -> int:
    """How many sizes of multiscale tile a pencil can follow, when the largest has that side."""
    return math.floor(math.log2(tile_mm * _OF_A_TILE / _LEAD_MM)) + 1


def check_levels(tile_mm: float, levels: int) -> None:
    """Automatic columns suit the figure to the largest tiles, which may leave the smallest too fine to be seen."""
    fitting = levels_for_pencil(tile_mm)
    if count_is_automatic() and 0 < fitting < levels:
        width = tile_mm * _OF_A_TILE / 2 ** (levels - 1)
        problem = f"would need corridors of {width:.2f}mm among the smallest tiles, too fine for a pencil"
        cure = f"use truchet.levels = {fitting}, or give truchet.columns to have it anyway"
        raise InputError(f"{problem}; {cure}", "reveal")


def _dealt_out(reveal: Reveal, floors: int) -> list[Reveal]:
    """For each floor its share of the lines, the words or the letters. Anything else is shown on every floor."""
    text = reveal.text or ""
    lines = [line for line in text.splitlines() if line.strip()]
    letters = _letters("".join(text.split()))
    if floors == 1 or len(letters) < floors:
        return [reveal] * floors
    if len(lines) >= floors:
        items, joint = lines, "\n"
    elif len(text.split()) >= floors:
        items, joint = text.split(), " "
    else:
        items, joint = letters, ""
    shares = np.array_split(np.array(items), floors)
    return [msgspec.structs.replace(reveal, text=joint.join(share)) for share in shares]


def _letters(text: str) -> list[str]:
    """Each with its accents."""
    import unicodedata

    letters: list[str] = []
    for mark in text:
        if letters and unicodedata.combining(mark):
            letters[-1] += mark
        else:
            letters.append(mark)
    return letters


def _stroke_of(area: Any, widest: float) -> float:
    area = area.simplify(widest / 1000)
    low, high = 0.0, widest
    for _ in range(11):
        width = (low + high) / 2
        reached = area.buffer(-width / 2, quad_segs=3).buffer(width / 2, join_style="mitre", mitre_limit=1.5)
        if reached.intersection(area).area >= _BOLD * area.area:
            low = width
        else:
            high = width
    return low


def _largest_anywhere(hull: Any, room: Any) -> tuple[float, complex]:
    """The scale and the place at which a shape round the origin is largest. Of equals, the upper and more central."""
    import shapely

    if room.is_empty:
        return 0, 0j
    box = Box(*room.bounds)
    across = np.linspace(box.left, box.right, _PLACES_TRIED)
    down = np.linspace(box.top, box.bottom, 3 * _PLACES_TRIED)
    places = (across + 1j * down[:, None]).ravel()
    corners = as_points(shapely.get_coordinates(hull.simplify(hull.length / 500)))
    shapely.prepare(room)
    low = np.zeros(len(places))
    high = np.full(len(places), room.length / hull.length)
    for _ in range(12):
        scale = (low + high) / 2
        rings = as_pairs(places[:, None] + scale[:, None] * corners).reshape(len(places), -1, 2)
        fits = shapely.contains(room, shapely.polygons(rings))
        low = np.where(fits, scale, low)
        high = np.where(fits, high, scale)
    off_centre = np.abs(places.real - box.centre.real) / box.width
    best = int((low * (1 - off_centre / 2) * (1 - 0.05 * (places.imag > box.centre.imag))).argmax())
    return float(low[best]), complex(places[best])
