"""From a drawing's marks to the strokes of each pen."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.base.blending import differences, oklab
from mazeart.base.colours import WHITE, Colour
from mazeart.base.errors import InputError, log
from mazeart.base.outputs import Guard
from mazeart.base.units import Length, millimetres
from mazeart.drawing.mixture import Mixture
from mazeart.drawing.model import Drawing, Fill, Lettering, Role, Stroke
from truchet.arrays import Points, Reals
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import joints, offset

_OVERLAP = 0.85
"""Passes lie this many pen widths apart, so that no paper shows between them."""
_FINEST_PEN = 0.01
"""Millimetres."""
_UNNOTICED = 0.05
"""Pen widths on each side of a line, which are not worth another pass."""
_SMOOTH = 1e-3
"""Radians. A joint that turns by less is no corner."""
_GRADES = 4
"""How many places an outer pass has between its neighbour's and its own, as a line swells."""
_USUAL_HATCH = 1.0
"""Millimetres. A photograph's lines touch instead, as its pale parts are left bare and its dark ones need the ink."""
_LIGHT_PAPER = 0.7
"""A lightness in Oklab. Darker paper takes gel or paint, which hides what is under it."""
_TURNS = (0, 90, 45, 135)
"""Colours that share a pen are told apart by turning their hatch so many degrees."""
_HALO = 2
"""Pen widths of paper that set a wall off from a hatch in the same ink."""
_SAME_COLOUR, _NEAR_COLOUR = 0.02, 0.16
"""Differences in Oklab: one that can just be seen, and one at which a colour would get another name."""
_BLACKEST = 0.25
"""The lightness of black ink on paper. Oklab sets darker colours far apart, but no pen can."""
_MOST_NAMED = 3
_STRUCTURAL = (Role.WALLS, Role.PASSAGES, Role.ROUTE, Role.MARKERS)
"""Without all of these, it would not be the same maze."""


class Pen(NamedTuple):
    number: int
    """Its place in the carousel, or in the preset's list."""
    name: str
    colour: Colour
    strokes: Paths
    width: float
    task: str
    """Which of a cutter's `layers` gives it its power and speed."""
    on_backing: bool = False
    """Whether it is engraved between a cut's pieces, and so on another sheet than theirs."""
    numbers: range = range(0)
    """Of its strokes, in the whole plot."""
    fresh: bool = False
    """Whether it takes the place of one that has drawn its length."""


class PlotOptions(NamedTuple):
    """A preset's [plot], the resolution that gives a px its size, and what messages call the preset."""

    hatch: Length | None
    hatch_angle: float
    hatch_style: str
    pens: tuple[str, ...] | None
    pen_width: Length
    passes: bool
    device: str | None
    cut: bool
    kerf: Length
    stretch: Length | None
    pause_after: Length | None
    board: bool | None
    tabs: Length
    height: Length
    base: Length
    dpi: float
    origin: str
    credit: str
    """The preset and the seed, for files that have no room for a recipe."""
    guard: Guard


def paper_colour(drawing: Drawing) -> Colour:
    return drawing.background if drawing.background.opaque else WHITE


def is_bare(colour: Colour, paper: Colour) -> bool:
    return bool(differences([colour.solid], paper)[0] < _SAME_COLOUR)


def is_translucent(pen: Colour, paper: Colour) -> bool:
    """Whether its ink filters what lies under it. One that is lighter than the paper can only show by hiding it."""
    ink, ground = oklab([pen, paper])[:, 0]
    return bool(ground > max(_LIGHT_PAPER, ink - _SAME_COLOUR))


def strokes_in(drawing: Drawing, *roles: Role) -> list[Stroke]:
    marks = (mark for layer in drawing.layers if layer.role in roles for mark in layer.marks)
    return [mark for mark in marks if isinstance(mark, Stroke)]


class _Layer(NamedTuple):
    is_route: bool
    pen: Colour


class Inking:
    def __init__(self, options: PlotOptions, picture: Callable[[Points], Reals] | None = None) -> None:
        """`picture` gives the colours, on the page, for which a `Mixture` stands."""
        self._options = options
        self._picture = picture
        self.pen_width = millimetres(options.pen_width, options.dpi)
        self._spacing = _USUAL_HATCH if options.hatch is None else millimetres(options.hatch, options.dpi)
        self.mixing_strokes: int | None = None
        """How many more strokes the last drawing took for its pens being mixed."""
        if self.pen_width < _FINEST_PEN:
            raise InputError("is too fine for any pen; use at least 0.01mm", "plot.pen_width")
        self._listed = [Colour.parse(name).solid for name in options.pens or ()]

    def _pen_for(self, colour: Colour) -> Colour:
        return min(self._listed, key=partial(_unlikeness, colour), default=colour.solid)

    def pens(self, drawing: Drawing) -> list[Pen]:
        """A layer for each pen, and one more for the route."""
        work = {_Layer(False, pen): [strokes] for pen, strokes in self._mixed(drawing)}
        for layer, strokes in self._unmixed(drawing):
            if len(strokes):
                work.setdefault(layer, []).append(strokes)
        listed = self._listed
        in_order = sorted(work, key=lambda layer: (layer.is_route, listed.index(layer.pen) if listed else 0))
        return [
            Pen(
                number=listed.index(layer.pen) + 1 if listed else place,
                name=f"route {layer.pen.hex}" if layer.is_route else layer.pen.hex,
                colour=layer.pen,
                strokes=Paths.concat(work[layer]),
                width=self.pen_width,
                task="route" if layer.is_route else "engrave",
            )
            for place, layer in enumerate(in_order, 1)
        ]

    def _unmixed(self, drawing: Drawing) -> Iterator[tuple[_Layer, Paths]]:
        """The strokes of each mark that has one colour."""
        paper = paper_colour(drawing)
        hatched: dict[Colour, list[Colour]] = {}
        unmatched: dict[str, str] = {}
        for role, mark in ((layer.role, mark) for layer in drawing.layers for mark in layer.marks):
            assert isinstance(mark, Fill | Stroke)
            colour = mark.colour.solid
            if self._is_mixed(mark) or is_bare(colour, paper):
                continue
            pen = self._pen_for(colour)
            if _can_be_spared(mark, role, paper) and _unlikeness(colour, paper) < _unlikeness(colour, pen):
                unmatched[colour.hex] = "is left bare"
                continue
            if not _passes_for(pen, colour):
                unmatched[colour.hex] = f"is drawn in {pen.hex}"
            if isinstance(mark, Stroke):
                strokes = self._stroked(mark, role)
            else:
                sharing = hatched.setdefault(pen, [])
                if colour not in sharing:
                    sharing.append(colour)
                fill = self._off_the_walls(mark, drawing) if role is Role.FLOOR else mark
                strokes = self._filled(fill, _TURNS[sharing.index(colour) % len(_TURNS)])
            yield _Layer(role is Role.ROUTE, pen), strokes
        if unmatched:
            some = ", ".join(f"{name} {fate}" for name, fate in list(unmatched.items())[:_MOST_NAMED])
            if len(unmatched) > _MOST_NAMED:
                some += f" and {len(unmatched) - _MOST_NAMED} more"
            log.warning("%s: plot.pens: no pen is near some colours (%s); add one", self._options.origin, some)

    def _is_mixed(self, mark: Fill | Stroke) -> bool:
        return self._picture is not None and isinstance(mark.colour, Mixture)

    def _mixed(self, drawing: Drawing) -> list[tuple[Colour, Paths]]:
        lines, shading = [], []
        for mark in drawing.marks():
            if isinstance(mark, Stroke) and self._is_mixed(mark):
                middle, *beside = self._passes(mark)
                lines.append(middle)
                shading += beside
            elif isinstance(mark, Fill) and self._is_mixed(mark):
                lines.append(mark.paths if mark.outlined else Paths.empty())
                shading.append(self._hatched_for_a_picture(mark))
        if self._picture is None or not any(map(len, lines + shading)):
            return []
        from mazeart.plot.mixing import mixed

        options = self._options
        paper = paper_colour(drawing)
        pens = [pen for pen in dict.fromkeys(self._listed) if not is_bare(pen, paper)]
        if not pens:
            raise InputError("are all the paper's colour; add one that shows on it", "plot.pens")
        walls = self._walls_over_the_mixture(drawing)
        pens = [pen for pen in pens if pen not in walls] or pens
        stretch = None if options.stretch is None else millimetres(options.stretch, options.dpi)
        if stretch is not None and stretch < self.pen_width:
            raise InputError(f'is shorter than the pen is wide; use "{self.pen_width:g}mm" or more', "plot.stretch")
        made = mixed(Paths.concat(lines), Paths.concat(shading), self._picture, pens, paper, self.pen_width, stretch)
        self.mixing_strokes = made.added
        return [(pen, strokes) for pen, strokes in zip(pens, made.strokes, strict=True) if len(strokes)]

    def _walls_over_the_mixture(self, drawing: Drawing) -> set[Colour]:
        """Their pens, in which a mixed floor would swallow them. A mere frame round the floor does not count."""
        floor = sum(
            mark.paths.lengths.sum() for mark in drawing.marks() if isinstance(mark, Fill) and self._is_mixed(mark)
        )
        walls = [
            wall for wall in strokes_in(drawing, Role.WALLS) if wall.width > _FINEST_PEN and not self._is_mixed(wall)
        ]
        if not floor or sum(wall.paths.lengths.sum() for wall in walls) < floor / 2:
            return set()
        return {self._pen_for(wall.colour) for wall in walls}

    def _hatched_for_a_picture(self, fill: Fill) -> Paths:
        from mazeart.plot.hatching import hatch

        options = self._options
        spacing = self.pen_width if options.hatch is None else self._spacing
        if not spacing:
            return Paths.empty()
        return hatch(fill.paths, options.hatch_style, spacing, options.hatch_angle, min(self.pen_width, spacing))

    def _stroked(self, stroke: Stroke, role: Role) -> Paths:
        shows_tones = stroke.taper is not None and role is not Role.ROUTE
        return Paths.concat(self._passes(stroke)) if shows_tones or self._options.passes else stroke.paths

    def _off_the_walls(self, floor: Fill, drawing: Drawing) -> Fill:
        """Walls would be lost in a hatch of their own pen. What has their very colour is part of them."""
        pen = self._pen_for(floor.colour)
        walls = [wall for wall in strokes_in(drawing, Role.WALLS) if self._pen_for(wall.colour) == pen]
        if floor.outlined or not (walls and self._spacing) or floor.colour in (wall.colour for wall in walls):
            return floor
        from mazeart.plot.bands import clear_of

        widest = max(wall.width for wall in walls) if self._options.passes else self.pen_width
        return clear_of(floor, walls, widest / 2 + _HALO * self.pen_width)

    def _filled(self, fill: Fill, turn: float) -> Paths:
        if isinstance(fill, Lettering):
            from mazeart.plot.single_stroke import written

            return written(fill)
        outline = fill.paths if fill.outlined else Paths.empty()
        if not (self._spacing and len(fill.paths)):
            return outline
        from mazeart.plot.hatching import hatch

        if fill.solid:
            return Paths.concat([outline, hatch(fill.paths, "concentric", _OVERLAP * self.pen_width, 0, 0)])
        options = self._options
        inset = min(self.pen_width, self._spacing)
        lines = hatch(fill.paths, options.hatch_style, self._spacing, options.hatch_angle + turn, inset)
        return Paths.concat([outline, lines])

    def _passes(self, stroke: Stroke) -> list[Paths]:
        """The first runs all along it, nearest the middle."""
        spare = (stroke.width - self.pen_width) / 2
        if spare < _UNNOTICED * self.pen_width:
            return [stroke.paths]
        step = _OVERLAP * self.pen_width
        paths = stroke.paths
        tightest = paths.segments.radii[paths.segments.curved].min(initial=np.inf)
        if stroke.taper is None and spare < tightest and np.abs(joints(paths)[1]).max() < _SMOOTH:
            distances = np.linspace(-spare, spare, int(np.ceil(2 * spare / step)) + 1)
            return [offset(paths, distance) for distance in sorted(distances.tolist(), key=abs)]
        from mazeart.plot.hatching import around

        # Parallel copies would cross at corners and junctions, so these passes go round the lines.
        shares = np.ones(len(paths.segments)) if stroke.taper is None else stroke.taper.min(axis=1)
        room = (shares * stroke.width - self.pen_width) / 2
        distances = np.linspace(0, spare, int(np.ceil(spare / step)) + 1)[1:]
        # Rounded down, so that no pass strays beyond the width that was checked, and shuts a corridor.
        grade = distances[0] / _GRADES
        reach = np.floor(room / grade + 1e-6) * grade
        return [paths, *(around(paths, np.where(room >= far - step / 2, reach.clip(0, far), 0)) for far in distances)]


def _can_be_spared(mark: Fill | Stroke, role: Role, paper: Colour) -> bool:
    """A line is kept unless it is pale, since dark paper is often shown with pens listed for white."""
    is_area = isinstance(mark, Fill) and not isinstance(mark, Lettering)
    is_pale = differences([paper], mark.colour)[0] < _NEAR_COLOUR
    return role not in _STRUCTURAL and bool(is_area or is_pale)


def _passes_for(pen: Colour, colour: Colour) -> bool:
    lab = oklab([pen, colour])
    lab[:, 0] = lab[:, 0].clip(_BLACKEST)
    return bool(np.linalg.norm(lab[0] - lab[1]) <= _NEAR_COLOUR)


def _unlikeness(one: Colour, other: Colour) -> float:
    """The "redmean" approximation to how different two colours look. Stored presets rely on its choice of pens."""
    redness = (one.red + other.red) / 512
    red, green, blue = (mine - theirs for mine, theirs in zip(one[:3], other[:3], strict=True))
    return (2 + redness) * red**2 + 4 * green**2 + (3 - redness) * blue**2
