"""A first route through a word, which joins its letters as handwriting does.

     #####    ###    #####
        #    #   #   #
    ---#     #   #   ####-----
      #      #   #   #
     #####====###====#####

Each letter is joined (=) to the next where they come nearest, and for choice along the baseline. Between its two
joins the route keeps to the letter's own strokes. Last, the leads (-) go round all that to the ends. A second line is
walked backwards, so that the route need not return across the page.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mazeart.maze.graph import Graph
from mazeart.maze.reveal.pieces import Pieces
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.box import Box
from truchet.geometry.forest import cheapest_way
from truchet.geometry.outline import Polygons

_ALOFT = 5
"""How many times its length a join costs more, for each em that it lies off the baseline."""
_ASLANT = 2
"""How much more a join's rise counts than its run. On a grid, a slant is a staircase."""
_TRESPASS = 40
"""What a cell costs where a leg has no business, if one where it has costs 1."""
_SWERVE = 3
"""What a cell of a join costs more, for each step that it lies off the straight line."""
_ELBOW_ROOM = 0.3
"""In ems: how far from its letters a leg is looked for."""
_ACCENT = 0.25
"""In ems: an accent is no taller than this, and no farther from its letter."""
_MOST_CANDIDATES = 600
"""Cells of a letter's edge that are tried for a join. All pairs are compared."""


class Word(Polygons):
    """An outline that is known to be lines of letters."""

    def __init__(self, area: Any, baselines: Reals, em: float) -> None:
        super().__init__(area)
        self.baselines = np.sort(baselines)
        self.em = em


class _Letter(NamedTuple):
    cells: Indices
    edge: Indices
    box: Box
    baseline: float
    heart: int
    accents: list["_Letter"]


class _BlockedError(Exception):
    """A leg is shut in by the others."""


def word_route(graph: Graph, word: Word, pieces: Pieces, start: int, goal: int) -> tuple[Indices, Indices] | None:
    """Its cells in order, and those of them that lie between letters or lead to the ends.

    None for a word of one piece, and where the maze leaves no room to join it in this way.
    """
    if len(pieces.hearts) < 2 or start == goal:
        return None
    letters = _walking_order(_letters(graph, word, pieces), graph.positions[start], graph.positions[goal])
    try:
        return _Pen(graph, word, pieces, start, goal).write(letters)
    except _BlockedError:
        return None


def _letters(graph: Graph, word: Word, pieces: Pieces) -> list[_Letter]:
    """A piece that stands over or under a larger one, such as the dot of an i, is its accent."""
    found = []
    for heart in pieces.hearts.tolist():
        cells = np.flatnonzero(pieces.piece == pieces.piece[heart])
        box = Box.around(graph.positions[cells])
        line = min(int(np.searchsorted(word.baselines, box.top)), len(word.baselines) - 1)
        found.append(_Letter(cells, cells[pieces.edge[cells]], box, float(word.baselines[line]), heart, []))

    def gap(letter: _Letter, piece: _Letter) -> float:
        """Up or down to a letter that could bear it."""
        in_its_column = letter.box.left <= piece.box.centre.real <= letter.box.right
        apart = max(letter.box.top - piece.box.bottom, piece.box.top - letter.box.bottom)
        return apart if in_its_column and apart > 0 else np.inf

    letters: list[_Letter] = []
    for piece in sorted(found, key=lambda each: -len(each.cells)):
        gaps = [gap(letter, piece) for letter in letters]
        if max(piece.box.height, min(gaps, default=np.inf)) < _ACCENT * word.em:
            letters[int(np.argmin(gaps))].accents.append(piece)
        else:
            letters.append(piece)
    return letters


def _walking_order(letters: list[_Letter], start: complex, goal: complex) -> list[_Letter]:
    """Along each line and back along the next, from whichever corner makes the shortest leads."""
    from_the_left = sorted(letters, key=lambda letter: letter.box.centre.real)
    baselines = sorted({letter.baseline for letter in letters})
    lines = [[letter for letter in from_the_left if letter.baseline == baseline] for baseline in baselines]
    orders = []
    for first_way in (1, -1):
        order = [letter for row, line in enumerate(lines) for letter in line[:: first_way * (-1) ** row]]
        orders += [order, order[::-1]]
    return min(orders, key=lambda order: abs(order[0].box.centre - start) + abs(order[-1].box.centre - goal))


class _Pen:
    """It lays the legs of a route one by one, each clear of those before."""

    def __init__(self, graph: Graph, word: Word, pieces: Pieces, start: int, goal: int) -> None:
        self._graph = graph
        self._places = graph.positions
        self._em = word.em
        self._pieces = pieces
        self._ends = start, goal
        self._lengths = np.abs(np.diff(graph.positions[graph.ends]).ravel())
        self._step = float(np.median(self._lengths))
        self._taken = np.zeros(len(graph), bool)
        self._taken[[start, goal]] = True

    def write(self, letters: list[_Letter]) -> tuple[Indices, Indices]:
        start, goal = self._ends
        joins = [self._join(one, other) for one, other in pairwise(letters)]
        entries = [self._nearest_to(start, letters[0]), *(join[-1] for join in joins)]
        exits = [*(join[0] for join in joins), self._nearest_to(goal, letters[-1])]
        strokes = [self._through(*each) for each in zip(letters, entries, exits, strict=True)]
        lead_in = self._between(start, entries[0], np.ones(len(self._places), bool))
        lead_out = self._between(exits[-1], goal, np.ones(len(self._places), bool))

        cells = lead_in
        for stroke, onwards in zip(strokes, [*joins, lead_out], strict=True):
            cells = cells + stroke[1:] + onwards[1:]
        between = np.concatenate([lead_in, *joins, lead_out])
        return np.array(cells), between[~self._pieces.inside[between]]

    def _free_edge(self, letter: _Letter) -> Indices:
        free = letter.edge[~self._taken[letter.edge]]
        if not len(free):
            raise _BlockedError
        return free[:: 1 + len(free) // _MOST_CANDIDATES]

    def _nearest_to(self, end: int, letter: _Letter) -> int:
        """The cell of the letter where the lead from that end meets it. It is kept for the lead."""
        edge = self._free_edge(letter)
        cell = int(edge[_level_length(self._places[edge] - self._places[end]).argmin()])
        self._taken[cell] = True
        return cell

    def _join(self, one: _Letter, other: _Letter) -> list[int]:
        leaving, arriving = self._free_edge(one), self._free_edge(other)
        here, there = self._places[leaving, None], self._places[arriving]
        if one.baseline == other.baseline:
            height = np.abs((here + there).imag / 2 - one.baseline) / self._em
            costs: Reals = _level_length(there - here) * (1 + _ALOFT * height)
        else:
            costs = _level_length(1j * (there - here))
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        return self._between(int(leaving[row]), int(arriving[column]), self._near([one, other]))

    def _between(self, one: int, other: int, within: Flags) -> list[int]:
        """As straight as it can go without touching a letter."""
        origin = self._places[one]
        way = self._places[other] - origin
        along = ((self._places - origin) / way).real.clip(0, 1)
        off_line = np.abs(self._places - origin - along * way) / self._step
        # Once it has to go round something, the straight line is no guide.
        swerving = _SWERVE * np.minimum(off_line, 2)
        brushes_a_letter = self._pieces.fringe & (off_line > 1)
        trespassing = _TRESPASS * (self._pieces.inside + brushes_a_letter / 4)
        return self._leg(one, other, 1 + swerving + trespassing, within)

    def _through(self, letter: _Letter, entry: int, exit_: int) -> list[int]:
        """By its own strokes, and out to each accent and back."""
        toll = np.full(len(self._places), float(_TRESPASS))
        for part in (letter, *letter.accents):
            toll[part.cells] = 1
            toll[part.edge] = 2  # In the middle of a stroke, it leaves room to pass on either hand.
        within = self._near([letter, *letter.accents])
        accents = sorted(letter.accents, key=lambda accent: abs(accent.box.centre - self._places[entry]))
        stops = [entry]
        for accent in (each for each in accents if not self._taken[each.heart]):
            if len(stops) > 1:  # A way from one dot straight to the next would make them a bar.
                stops.append(self._under(letter, (self._places[stops[-1]] + self._places[accent.heart]) / 2))
            stops.append(accent.heart)
        stops.append(exit_)
        self._taken[stops] = True
        cells = [entry]
        for one, other in pairwise(stops):
            cells += self._leg(one, other, toll, within)[1:]
        return cells

    def _under(self, letter: _Letter, point: complex) -> int:
        edge = self._free_edge(letter)
        return int(edge[np.abs(self._places[edge] - point).argmin()])

    def _near(self, letters: list[_Letter]) -> Flags:
        corners = np.concatenate([letter.box.corners for letter in letters])
        return Box.around(corners).grown(_ELBOW_ROOM * self._em).holds(self._places)

    def _leg(self, one: int, other: int, toll: Reals, within: Flags) -> list[int]:
        free = within & ~self._taken
        free[[one, other]] = True
        usable = free[self._graph.ends].all(axis=1)
        links = self._graph.ends[usable]
        costs = self._lengths[usable] * toll[links].sum(axis=1) + 1e-9
        way = cheapest_way(len(free), links, costs, one, other)
        if way is None:
            raise _BlockedError
        self._taken[way] = True
        return way


def _level_length(ways: Points) -> Reals:
    return np.asarray(np.abs(ways.real) + _ASLANT * np.abs(ways.imag))
