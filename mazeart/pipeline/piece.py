"""The one pipeline: a scene on its page, to be verified, solved and drawn.

The front ends work with a `Piece`. `Artwork` and `Solution` show users the part of it that is promised.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

import msgspec
import numpy as np

from mazeart import render
from mazeart.base.errors import InputError, blaming, log, point_named
from mazeart.base.files import StrPath, format_of
from mazeart.base.formats import extensions
from mazeart.base.outputs import Guard
from mazeart.drawing.model import Drawing, Layer, Placement
from mazeart.maze.corridors import Corridors
from mazeart.maze.model import End, Maze
from mazeart.maze.verification import Report, route_figures, verify
from mazeart.pipeline.choice_check import has_choice, no_choice
from mazeart.pipeline.edits import with_counts
from mazeart.pipeline.geometry import in_true_shape
from mazeart.pipeline.ink_check import InkCheck
from mazeart.pipeline.warping import warped_scene
from mazeart.preset import schema
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.loading import Preset
from mazeart.preset.relevance import idle_settings, likely_slips, telltale_colours, unseen_colours, vanishing_picture
from mazeart.solvers import SOLVERS, applies
from mazeart.styling.end_room import wishes_of
from mazeart.styling.layers import Styled, markers, overlaid, styled
from mazeart.styling.paints import mixes_pens
from mazeart.styling.scene import Scene
from mazeart.styling.sheet import Sheet
from mazeart.styling.styler import SCREEN, Kept, Medium, Styler
from mazeart.subjects import scene_of
from mazeart.subjects.restyling import can_restyle
from mazeart.subjects.widths import with_room_for_casing
from truchet import Tiling, TilingError
from truchet.geometry.bending import Map
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

if TYPE_CHECKING:
    from mazeart.pipeline.attempt import Attempt
    from mazeart.plot import Plot
    from mazeart.styling.end_pictures import EndPictures

Point = tuple[float, float]
Goals = Point | Sequence[Point]


@contextmanager
def reporting(origin: str) -> Iterator[None]:
    """Errors name the preset, and a tiling's errors name its section."""
    with blaming(origin):
        try:
            yield
        except TilingError as error:
            raise InputError(error.problem, f"truchet.{error.setting}") from None


def guard_of(preset: Preset) -> Guard:
    """Of the file that it was loaded from, and of those that it names."""
    return Guard([preset.origin, *preset.inputs()])


class Piece:
    """Users' points are millimetres on the page or, with `in_cells`, cells of a text or pixels of a picture."""

    def __init__(
        self,
        preset: Preset,
        make: "partial[Scene]",
        in_cells: bool = False,
        has_recipe: bool = True,
        scene: Scene | None = None,
    ) -> None:
        """The first argument of `make` is the preset. `scene` is what it would make, if that is at hand."""
        self._make = make
        self.in_cells = in_cells
        self.has_recipe = has_recipe
        with reporting(preset.origin):
            self.scene = scene or with_room_for_casing(make(), preset)
            self.sheet = Sheet(preset)
        self.preset = with_counts(preset, self.scene)
        self.coordinates = Placement(1 / self.corridors.scale, -0.5 - 0.5j) if in_cells else self.scene.placement
        self.guard = guard_of(preset)
        self.guard.protect(self.scene.sources)
        self._kept: Kept = {}
        self._styled: dict[Medium, Styled] = {}
        self._inspected: set[Medium] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """A scene holds functions, so it is made again instead of being stored."""
        return Piece, (self.preset, self._make, self.in_cells, self.has_recipe)

    @classmethod
    def of(cls, preset: Preset, tiling: Tiling | None = None, warp: Map | None = None) -> "Piece":
        piece = cls.unwarned(preset, tiling, warp)
        piece.warn_of_settings(tiling)
        return piece

    @classmethod
    def unwarned(cls, preset: Preset, tiling: Tiling | None = None, warp: Map | None = None) -> "Piece":
        make = partial(scene_of, preset, tiling) if warp is None else partial(warped_scene, preset, tiling, warp)
        return cls(preset, make, has_recipe=tiling is None and warp is None)

    def warn_of_settings(self, tiling: Tiling | None = None, *, film: str | None = None) -> None:
        """Of those that do nothing, or hardly what was meant. `film` is the kind that is about to be made."""
        preset = self.preset.changed({"motion.kind": film}) if film else self.preset
        tiled = TilingSettings.of(preset, tiling) if preset.truchet else None
        for sentence in (
            *idle_settings(preset, tiled),
            *unseen_colours(preset),
            *telltale_colours(preset),
            *likely_slips(preset),
            *vanishing_picture(preset, tiled),
        ):
            log.warning("%s: %s", preset.origin, sentence)

    def under(self, preset: Preset) -> "Piece":
        """In another style, with another caption or route. The scene is made again only if they move its lines."""
        make = partial(self._make.func, preset, *self._make.args[1:], **self._make.keywords)
        with reporting(preset.origin):
            scene = self.scene if can_restyle(self.scene, self.preset, preset) else None
        piece = Piece(preset, make, self.in_cells, self.has_recipe, scene)
        if scene:
            piece._kept = self._kept
        return piece

    def retiled(self, preset: Preset, tiling: Tiling | None) -> "Piece":
        """With other tiles, or those that the preset chooses, and any warp that this one has."""
        return Piece(preset, partial(self._make.func, preset, tiling, *self._make.args[2:]), has_recipe=False)

    def styler(self, medium: Medium = SCREEN) -> Styler:
        return Styler(self.scene, self.preset, medium, self._kept)

    @property
    def corridors(self) -> Corridors:
        if self.scene.corridors is None:
            raise InputError("is a sudoku, not a maze; use `mazeart sudoku solve`", source=self.preset.origin)
        return self.scene.corridors

    @property
    def is_maze(self) -> bool:
        return self.scene.corridors is not None and self.scene.corridors.is_maze

    @property
    def art(self) -> Box:
        """Where the subject lies on the page."""
        return self.scene.placement.box(self.scene.extent)

    @property
    def art_and_ends(self) -> Box:
        """With the pictures and words at its ends."""
        boxes = [self.art, *(self.end_pictures.boxes if self.end_pictures else [])]
        return Box.around(np.concatenate([box.corners for box in boxes]))

    @cached_property
    def end_pictures(self) -> "EndPictures | None":
        wishes = [wish for wish in wishes_of(self.preset) if not wish.is_empty]
        if wishes and self.scene.photo:
            raise InputError("has no place on a picture of a maze; remove it", wishes[0].setting, self.preset.origin)
        if not (wishes and self.is_maze):
            return None
        from mazeart.styling.end_pictures import EndPictures

        styler = self.styler()

        def placed() -> EndPictures:
            floor, walls = self._layers(SCREEN)
            drawn = [self.scene.placement.layer(layer) for layer in (*floor, *walls)]
            return EndPictures(styler, self.sheet, self.maze(), drawn)

        with reporting(self.preset.origin):
            return styler.once("end pictures", placed, self.preset.caption, styler.fill, styler.style.markers)

    def maze(self, start: Point | None = None, end: Goals = ()) -> Maze:
        """With its own ends, unless others are given."""
        with reporting(self.preset.origin):
            given = start is not None or len(end)
            return self._between(self._asking(None, start, end)) if given else self.corridors.maze

    def report(self, start: Point | None = None, end: Goals = ()) -> Report:
        """Of the graph, and of the ink."""
        maze = self.maze(start, end)
        if not self.offers_choice:
            log.warning("%s: %s", self.preset.origin, no_choice(self.maze(), self.preset))
        for point, reason in self.corridors.doubts(maze, Paths.empty())[:1]:
            at = self.coordinates.point(point)
            log.warning("the verdict is unsure: at %d,%d the route %s", at.real, at.imag, reason)
        with reporting(self.preset.origin):
            report = self.graph_report if maze is self.maze() else verify(maze.graph, maze.start, maze.goals)
            true_graph, millimetres = in_true_shape(self.scene, maze)
            return self._ink().amended(
                replace(
                    report,
                    tiling=self.corridors.facts(),
                    cure=self.way_to_a_maze(),
                    crossings=self.corridors.crossing_count(),
                    **cast(Any, self.corridors.revealed()),
                    **cast(Any, route_figures(true_graph, maze.start, maze.goals, millimetres)),
                )
            )

    def way_to_a_maze(self) -> str:
        """Nothing, unless it is a tiling that is no maze."""
        if self.is_maze or not self.preset.truchet:
            return ""
        from mazeart.subjects.tiling.rules import way_to_a_maze

        return way_to_a_maze(TilingSettings.of(self.preset, self.scene.tiling))

    @property
    def graph_report(self) -> Report:
        maze = self.maze()
        return self.styler().once("verdict", partial(verify, maze.graph, maze.start, maze.goals))

    def _ink(self, medium: Medium = SCREEN) -> InkCheck:
        styler = self.styler(medium)
        shaping = self.preset.origin, styler.colours.ink.opaque, mixes_pens(styler)
        return styler.once("clearance", partial(InkCheck, styler.alone(), self.preset.origin), *shaping)

    def check_graph(self) -> None:
        """A maze of our own must pass before anything is written."""
        if self.is_maze and self.corridors.is_ours and not self.graph_report.valid:
            problem = f"came out wrong, so nothing was written; try another seed. {self.graph_report.verdict()}"
            raise InputError(problem, source=self.preset.origin)
        if not self.offers_choice:
            with blaming(self.preset.origin):
                raise no_choice(self.maze(), self.preset)

    @property
    def offers_choice(self) -> bool:
        """False only of a maze of our own that has no wrong turn to take. One line is no puzzle, and needs none."""
        is_puzzle = self.is_maze and self.corridors.is_ours and not self.scene.one_stroke
        return not is_puzzle or self.styler().once("choice", partial(has_choice, self.maze()))

    def solvers(self, start: Point | None = None, end: Goals = ()) -> list[str]:
        """Those that work here."""
        graph = self.maze(start, end).graph
        return [name for name in SOLVERS if applies(name, graph)]

    def attempt(self, solver: str | None = None, start: Point | None = None, end: Goals = ()) -> "Attempt":
        with reporting(self.preset.origin):
            return self.attempt_of(self._asking(solver, start, end))

    def attempt_of(self, preset: Preset) -> "Attempt":
        from mazeart.pipeline.attempt import Attempt

        return Attempt(preset, self.styler(), partial(self._between, preset), lambda: self._layers(SCREEN).floor)

    @cached_property
    def own_attempt(self) -> "Attempt | None":
        """The one that the preset itself asks to have drawn."""
        return self.attempt() if self.preset.solution and self.scene.corridors else None

    def _asking(self, solver: str | None, start: Point | None, end: Goals) -> Preset:
        asked = msgspec.to_builtins(self.preset.solution or schema.Solution())
        if solver is not None:
            asked["solver"] = solver
        if start is not None:
            asked["start"] = self._on_page(start)
        if len(end):
            asked["end"] = [self._on_page(point) for point in np.reshape(end, (-1, 2)).tolist()]
        return self.preset.changed({"solution": asked})

    def _on_page(self, point: Sequence[float]) -> list[float]:
        if not self.in_cells:
            return [float(point[0]), float(point[1])]
        placed = self.scene.placement.point(self.coordinates.back(complex(*point)))
        return [round(placed.real, 6), round(placed.imag, 6)]

    def _between(self, preset: Preset) -> Maze:
        assert preset.solution is not None
        corridors, solution = self.corridors, preset.solution

        def end_at(name: str, point: Point) -> End:
            own = self.scene.placement.back(complex(*point))
            with blaming(setting=point_named(name, self.coordinates.point(own))):
                return corridors.end_at(own)

        start = end_at("start", solution.start) if solution.start else None
        return corridors.between(start, [end_at("end", point) for point in solution.end])

    def drawing(self, medium: Medium = SCREEN) -> Drawing:
        """As the preset asks."""
        return self.solved(self.own_attempt, medium) if self.own_attempt else self.unsolved(medium)

    def unsolved(self, medium: Medium = SCREEN) -> Drawing:
        marked = self.is_maze and (medium.overpaints or not self.scene.one_stroke)
        return self.compose(over=self.markers(self.maze(), medium) if marked else [], medium=medium)

    def solved(self, attempt: "Attempt", medium: Medium = SCREEN, *, also_show: Sequence[str] = ()) -> Drawing:
        with reporting(self.preset.origin):
            under, over = attempt.under_walls(medium), attempt.over_walls(also_show, medium)
        return self.compose(under, over + self.markers(attempt.maze, medium), recipe=attempt.preset, medium=medium)

    def markers(self, maze: Maze, medium: Medium = SCREEN) -> list[Layer]:
        return markers(self.styler(medium), maze, self._layers(medium).floor)

    def _layers(self, medium: Medium) -> Styled:
        if medium not in self._styled:
            with reporting(self.preset.origin):
                self.check_graph()
                self._styled[medium] = styled(self.styler(medium))
        return self._styled[medium]

    def compose(
        self,
        under: Sequence[Layer] = (),
        over: Sequence[Layer] = (),
        *,
        recipe: Preset | None = None,
        medium: Medium = SCREEN,
    ) -> Drawing:
        """The scene's layers, with overlays under its walls and over them, on the page."""
        preset = recipe or self.preset
        styler = self.styler(medium)
        with reporting(preset.origin):
            self.check_graph()
            if medium not in self._inspected:
                self._inspected.add(medium)
                self._ink(medium).warn_if_shut()
            floor, walls = self._layers(medium)
            placement = self.scene.placement.with_even_lines() if medium.is_one_width else self.scene.placement
            placed = list(map(placement.layer, (*floor, *under, *walls, *overlaid(styler, over, floor))))
            if self.end_pictures:
                placed = self.end_pictures.among(placed, styler)
            layers = (*placed, self.sheet.caption(self.art._replace(bottom=self.art_and_ends.bottom)))
            text = preset.recipe_text() if self.has_recipe else ""
        return Drawing(self.sheet.paper, styler.colours.background, layers, text, preset.caption.title)

    def plot(self, *, only_to_see: bool = False) -> "Plot":
        """One that is `only_to_see` is made even if its ink shuts the maze."""
        from mazeart.pipeline.plotting import plot_of

        with reporting(self.preset.origin):
            return plot_of(self, only_to_see=only_to_see)

    def warn_if_unresolved(self, kind: str) -> None:
        self._ink().warn_if_unresolved(kind)

    def encode(self, drawing: Drawing, kind: str) -> bytes:
        self.warn_if_unresolved(kind)
        return render.encode(drawing, kind)

    def write(self, drawing: Drawing, path: StrPath) -> None:
        with blaming(self.preset.origin):
            kind = format_of(path, extensions("page"))
            with self.guard.writing(path) as file:
                self.warn_if_unresolved(kind)
                render.write(drawing, kind, file)
