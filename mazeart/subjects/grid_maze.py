"""A maze on a grid, on its page."""

import numpy as np

from mazeart.colours import Colour
from mazeart.drawing import linework, overlays
from mazeart.drawing.model import Fill, Layer, Mark, Stroke
from mazeart.drawing.mosaic import mosaic
from mazeart.errors import InputError
from mazeart.maze.classic import Ground
from mazeart.maze.model import End, Maze
from mazeart.maze.sight import cell_at
from mazeart.preset import schema
from mazeart.subjects.base import BuiltMaze
from truchet.arrays import Flags, Indices
from truchet.box import Box
from truchet.network import Network
from truchet.paths import Paths
from truchet.segments import Segments
from truchet.shaping import rounded, straightened


class GridSubject(BuiltMaze):
    """Draws whatever `ground`, `passages` and maze a subclass provides."""

    ground: Ground
    passages: Flags
    _maze: Maze

    def __init__(self, settings: schema.Settings) -> None:
        super().__init__(settings)
        assert settings.maze is not None
        self.options, self.style = settings.maze, settings.style
        if self.style.fill == "two-colour" and self.options.walls == "passages":
            raise InputError('would hide the passages; use fill = "none", or walls = "lines"', "style.fill")
        if settings.page.cover:
            raise InputError("would cut corridors off the maze; remove it", "page.cover")

    def fit(self, extent: Box) -> None:
        corridor, thick = self.ground.grid.corridor, self.options.walls == "passages"
        line = self.style.line_width
        if line is None:
            line = f"{100 * corridor * (0.62 if thick else 0.26 if self.options.walls == 'rounded' else 0.16):f}%"
        self.extent, self.placement = extent, self.sheet.place(extent, line, share=0.71)
        self.line_width = self.width(line)
        self.thickness = corridor - self.line_width if thick else self.line_width
        if not 0 < self.line_width < 0.9 * corridor:
            most = 0.9 * corridor * self.placement.scale
            raise InputError(
                f"must be above 0 and below {most:.3g}mm, or the maze could not be followed", "style.line_width"
            )

    @property
    def maze(self) -> Maze:
        return self._maze

    @property
    def ends(self) -> tuple[End, ...]:
        return (self._maze.entrance, *self._maze.exits)

    def standing(self) -> Flags:
        """The sides that are walls."""
        return self.ground.standing(self.passages, self.ends)

    def locate(self, point: complex) -> int:
        grid = self.ground.grid
        near = np.abs(grid.sides.vertices - point) < 4
        walls = grid.sides.only(~self.passages & near[grid.sides.ends[:, 0]]).segments
        if abs(self.ground.gates.points - point).min() < 0.3:
            return int(self.ground.gates.cells[abs(self.ground.gates.points - point).argmin()])
        return cell_at(point, grid.centres, walls, self.extent, self.thickness)

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        return self.ground.grid.sides, self.ground.grid.cells.reshape(-1)

    def as_text(self, maze: Maze | None = None, route: Indices | None = None) -> str:
        from mazeart.readers.text_out import as_posts

        if self.ground.grid.name != "square":
            return super().as_text()
        return as_posts(self.ground.grid.sides.only(self.standing()), maze or self._maze, route)

    def layers(self, *, pen: bool) -> list[Layer]:
        if self.options.walls == "passages":
            return [Layer.of("passages", *self._passages(pen))]
        return [Layer.of("fill", *self.floor(pen)), Layer.of("walls", *self._walls())]

    def floor(self, pen: bool) -> list[Mark]:
        grid, fill = self.ground.grid, self.style.fill
        if fill == "distance":
            return self.distance_fill(pen=pen)
        if fill == "regions":
            piece = self._maze.graph.pieces[1]
            return self.shaded(self._maze, piece % len(self.look.palette), self.look.palette, pen=pen)
        if fill == "two-colour":
            tint = self.look.ink.towards(self.look.paper, 0.85)
            colour = Colour.parse(self.style.fill_colour) if self.style.fill_colour else tint
            return mosaic(grid.sides, np.minimum(grid.cells.reshape(-1), 0), [colour], trap=0)
        return []

    def _walls(self) -> list[Mark]:
        network = self.ground.grid.sides.only(self.standing())
        chains = network.strands(fewest=True)
        walls, colours, colour = network.paths(chains), [self.look.ink], np.zeros(len(chains.closed), np.int64)
        if self.style.stroke == "strands":
            colours = self.look.contrasting()
            colour = linework.colours_by_piece(walls, len(colours))
        if self.options.walls == "rounded":
            # A corner where a third wall ends must stay, or that wall would fall short.
            plain = network.degrees[network.origins[chains.order ^ 1]] == 2
            walls = rounded(walls, np.where(plain, 0.5, 0))
        del network, chains
        walls = straightened(walls)
        sharp = self.options.walls == "lines" and self.ground.grid.name == "square"
        parts = [walls] if len(colours) == 1 else [walls[colour == number] for number in range(len(colours))]
        return [
            Stroke(p, ink, self.line_width, "square" if sharp else "round")
            for p, ink in zip(parts, colours, strict=True)
        ]

    def _passages(self, pen: bool) -> list[Mark]:
        graph, colours = self._maze.graph, [self.look.ink]
        colour = np.zeros(len(graph), np.int64)
        if self.style.fill == "distance":
            colours, colour = self.distance_steps(pen=pen)
            colour = np.maximum(colour, 0)
        elif self.style.fill == "regions" or self.style.stroke == "strands":
            colours, colour = self.look.palette, graph.pieces[1] % len(self.look.palette)
        of_passage, marks = colour[graph.ends].max(axis=1, initial=0), list[Mark]()
        for number, ink in enumerate(colours):
            stubs = [(graph.positions[e.cell], e.opening - e.outward * self.line_width / 2) for e in self.ends
                     if e.opening is not None and colour[e.cell] == number]  # fmt: skip
            lines = [overlays.passages(graph, np.flatnonzero(of_passage == number)), Paths.apart(Segments.of(*stubs))]
            marks.append(Stroke(Paths.concat(lines), ink, self.line_width))
            lone = graph.positions[(graph.degrees == 0) & (colour == number)]
            marks.append(Fill(Paths.circles(lone, self.line_width / 2), ink))
        return marks
