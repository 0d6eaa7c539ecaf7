"""A maze read from a picture, with the picture itself as its floor: the likeliest of its rival readings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mazeart.base.errors import InputError, blaming, log, point_named
from mazeart.drawing.model import Placement
from mazeart.maze.corridors import Corridors, Doubt
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Settings
from mazeart.readers.pictures.opening import Picture
from mazeart.styling.scene import Photo, Scene
from mazeart.styling.sheet import Sheet
from mazeart.subjects.imported.found_ends import AmbiguousEnds
from mazeart.subjects.imported.readings import Guess, Reading, joins, read
from truchet.arrays import Indices
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_FEW_BREAKS = 4
"""An outer wall has no more gaps. Read in the wrong tone, a maze has one wherever a wall meets its edge."""
_COHERENT = 0.8
"""A rival must have this share of its floor in one piece."""
_UNDECIDED = -1
"""The cell of a given point, until the reading is chosen."""


class PicturedMaze(Corridors):
    """Units are the pixels that were read."""

    is_maze = is_ours = False
    when_unreachable = " Bridges and tunnels in a picture are read as walls; see also --walls and --threshold."

    def __init__(self, picture: Picture, walls: str | None) -> None:
        self.picture, self.extent, self.scale = picture, Box(0, 0, *picture.image.size), picture.scale
        self._readings: dict[Guess, Reading] = {}
        self._tone_is_given = walls is not None
        self._first = self._likeliest(Guess(walls == "light" if walls else picture.likelier_tone()))
        if self._first.found.how and not self._first.is_solved:
            self._first = next((each for each in self._rivals() if each.is_solved), self._first)
        self.unit, self.in_pixels = self._first.unit, self._first.in_pixels

    def _read(self, guess: Guess) -> Reading:
        if guess not in self._readings:
            self._readings[guess] = read(self.picture, guess)
        return self._readings[guess]

    def _possible(self, *guesses: Guess) -> Iterator[Reading]:
        for guess in guesses:
            with suppress(InputError):
                yield self._read(guess)

    def _likeliest(self, guess: Guess) -> Reading:
        """The first guess, if it has an outer wall. Otherwise the rival that has one, and the most coherent floor."""
        other = [] if self._tone_is_given else [Guess(not guess.light)]
        try:
            first = self._read(guess)
        except InputError:
            if (reading := next(self._possible(*other), None)) is None:
                raise
            return reading
        walled = first.breaks <= _FEW_BREAKS and not first.is_open
        if walled and first.coherence > _COHERENT and not first.floods and (first.is_solved or not first.found.how):
            return first
        tones = [first, *self._possible(*other)]
        rivals = [*tones[1:], *self._possible(*(each.guess._replace(fenced=True) for each in tones if each.is_open))]
        # The walls of any maze make a coherent floor, so those of one that is merely broken must not win.
        sound = [r for r in rivals if r.breaks <= _FEW_BREAKS and r.coherence > _COHERENT and not (walled and r.floods)]
        if first.breaks <= _FEW_BREAKS and first.coherence > _COHERENT:
            sound.insert(0, first)
        return max(sound, key=lambda each: (each.is_solved, round(each.coherence, 1), not each.floods), default=first)

    def _rivals(self, *points: complex) -> Iterator[Reading]:
        """Readings to fall back on where the likeliest has no route."""
        first = self._first
        guesses = [first.guess._replace(points=points)] if points and first.in_pixels else []
        if first.walls.plain is not first.walls.found:
            guesses.append(first.guess._replace(plain=True, points=points))
        if first.is_open:
            guesses.append(first.guess._replace(fenced=True, points=points))
        return self._possible(*guesses)

    def _of(self, maze: Maze) -> Reading:
        return next(each for each in self._readings.values() if each.maze.whole is maze.whole)

    @property
    def maze(self) -> Maze:
        return self._first.maze

    def end_at(self, point: complex) -> End:
        if not (0 <= point.real < self.extent.right and 0 <= point.imag < self.extent.bottom):
            size = " × ".join(f"{side / self.scale:.0f}" for side in self.picture.image.size)
            raise InputError(f"is outside the picture, which is {size} pixels")
        return End(_UNDECIDED, point)

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        """Given points choose among the readings."""
        points = [end.opening for end in (start, *goals) if end and end.opening is not None]
        outcomes: list[Maze | InputError] = []
        for reading in self._candidates(points):
            try:
                outcomes.append(maze := self._between(reading, start, goals))
            except AmbiguousEnds:
                raise
            except InputError as error:
                outcomes.append(error)
                continue
            if joins(maze):
                outcomes = [maze]
                break
        chosen = next((each for each in outcomes if isinstance(each, Maze)), outcomes[0])
        if isinstance(chosen, InputError):
            raise chosen
        guess = self._of(chosen).guess
        fence = " It has no outer wall, so its edge was taken as one." * guess.fenced
        log.info("Walls: the %s parts.%s Ends: %s.", "light" if guess.light else "dark", fence, chosen.ends_from)
        return chosen

    def _candidates(self, points: list[complex]) -> Iterator[Reading]:
        yield self._first
        if points:
            yield from self._rivals(*points)
        on_walls = all(self._first.walls.plain[int(point.imag), int(point.real)] for point in points)
        if len(points) > 1 and on_walls and not self._tone_is_given:
            other = self._possible(Guess(not self._first.guess.light, points=tuple(points)))
            yield from (each for each in other if each.coherence > _COHERENT)

    def _between(self, reading: Reading, start: End | None, goals: Sequence[End]) -> Maze:
        def placed(name: str, end: End) -> End:
            point = end.opening or 0j
            with blaming(setting=point_named(name, point / self.scale - (0.5 + 0.5j))):
                return reading.end_at(point)

        ends = start and placed("start", start), [placed("end", goal) for goal in goals]
        return reading.found.settle(reading.maze, *ends, self.extent, self.scale)

    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        return self._of(maze).pixel_labels(maze, labels)

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        return self._of(maze).route_line(maze, darts)

    def doubts(self, maze: Maze, route: Paths) -> list[Doubt]:
        reading = self._of(maze)
        doubts = reading.doubts(route) if len(route) else []
        if len(route) and reading.guess.light != self._first.guess.light:
            doubts.append(Doubt(complex(route.starts[0]), "runs on what looks like wall, because the points lie on it"))
        return doubts

    def route_width(self) -> float:
        return super().route_width() if self.in_pixels else 1

    def marker_radius(self) -> float:
        return super().marker_radius() if self.in_pixels else 0.5


def picture_scene(settings: Settings, corridors: PicturedMaze, sources: tuple[Path, ...]) -> Scene:
    sheet, extent, image = Sheet(settings), corridors.extent, corridors.picture.image
    return Scene(
        sheet=sheet,
        placement=Placement.fitting(extent, sheet.room),
        extent=extent,
        unit=corridors.unit,
        corridors=corridors,
        photo=Photo(lambda: np.asarray(image.convert("RGB")), corridors.pixel_labels),
        sources=sources,
    )
