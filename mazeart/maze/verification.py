"""Is it a maze? The answer comes from the graph alone, whatever made it."""

from dataclasses import asdict, field
from typing import Any

import numpy as np

from mazeart.maze.graph import Graph
from mazeart.maze.misleading import misleading
from truchet.arrays import Flags
from truchet.chance import uniform
from truchet.geometry.forest import breadth_first, spanning_forest
from truchet.records import Value


class Report(Value):
    valid: bool
    """Every cell can be reached."""
    perfect: bool
    """Valid, with no cycle: just one route joins any two cells."""
    solvable: bool
    cells: int
    passages: int
    components: int
    cycles: int
    dead_ends: int
    solution_length: int | None
    """Cells on a shortest route, both ends counted."""
    unreachable: int
    """Cells that cannot be reached from the start."""
    tiling: dict[str, int | None] = field(default_factory=dict)
    """For a tiling: tiles, regions, strands, loops, tiles_turned and doors."""
    narrowest_mm: float | None = None
    """The tightest place that must be passed, between the walls as inked: 0 if ink shuts it."""
    crossings: int = 0
    """Places where one passage, or one strand, goes under another."""
    solution_mm: float | None = None
    """The length of that route, along the middles of its passages."""
    misleading: float | None = None
    """The share of the corridor that is walked in vain by the luckiest of four who head for the goal."""
    reveal_covered: float | None = None
    """The share of a hidden figure's cells that are on the route."""
    reveal_inside: float | None = None
    """The share of the route that is in the figure."""
    cure: str = field(default="", repr=False)
    """For a pattern: what would make it a maze."""

    def as_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        del fields["tiling"], fields["cure"]
        return {
            name: value for name, value in fields.items() if value is not None or not name.startswith("reveal")
        } | self.tiling

    def __str__(self) -> str:
        figures = ((name, value) for name, value in self.as_dict().items() if type(value) in (int, float))
        rows = [(name.replace("_", " "), value) for name, value in figures]
        return "\n".join([self.verdict(), *(f"  {name:<16}{value:>12,}" for name, value in rows)])

    def verdict(self) -> str:
        cycles = _counted(self.cycles, "cycle")
        if self.perfect:
            return "A perfect maze: every cell can be reached, each by exactly one route."
        if self.valid:
            return f"A valid maze: every cell can be reached. It is not perfect: it has {cycles} to walk round."
        if self.components == 1:
            return "Not a valid maze as drawn: its cells all join, but ink shuts the way between some of them."
        sealed = f"{_counted(self.unreachable, 'cell')} of {self.cells:,} cannot be reached from the start"
        if self.cure:
            return (
                f"Not a valid maze: this pattern falls into {self.components:,} sealed regions. "
                f"To make it one, {self.cure}."
            )
        finish = "" if self.solvable else ", and no route leads to the finish"
        return f"Not a valid maze: it has {self.components:,} separate parts, so {sealed}{finish}. It has {cycles}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def verify(graph: Graph, start: int, goals: list[int]) -> Report:
    spread = graph.spread(start)
    pieces = 1 if len(spread.order) == len(graph) else graph.pieces[0]
    cycles = len(graph.ends) - len(graph) + pieces
    reached = spread.order[np.isin(spread.order, goals)]
    return Report(
        valid=pieces == 1,
        perfect=pieces == 1 and cycles == 0,
        solvable=bool(len(reached)),
        cells=len(graph),
        passages=len(graph.ends),
        components=pieces,
        cycles=cycles,
        dead_ends=int((graph.degrees == 1).sum()),
        solution_length=len(graph.shortest_route(start, int(reached[0]))) + 1 if len(reached) else None,
        unreachable=len(graph) - len(spread.order),
    )


def route_figures(graph: Graph, start: int, goals: list[int], millimetres: float) -> dict[str, float]:
    """Of the way to the nearest goal, if there is one. A unit is so many millimetres."""
    order = graph.spread(start).order
    reached = order[np.isin(order, goals)]
    if not len(reached):
        return {}
    goal = int(reached[0])
    length = float(graph.lengths[graph.shortest_route(start, goal) >> 1].sum())
    return {"solution_mm": round(length * millimetres, 1), "misleading": misleading(graph, start, goal)}


def on_cycles(graph: Graph) -> Flags:
    """The passages that lie on a cycle, whether or not the maze is flat.

    Each passage outside a spanning forest gets a random number. A passage of the forest gets the exclusive
    or of those that leave the part beyond it, which is 0 just when none does.
    """
    count, ends = len(graph), graph.ends
    tree = spanning_forest(count, ends, np.zeros(len(ends)))
    tags = (uniform(0, "cycles", np.flatnonzero(~tree)) * 2**53).astype(np.int64) + 1
    leaving = np.zeros(count + 1, np.int64)
    np.bitwise_xor.at(leaving, ends[~tree].ravel(), tags.repeat(2))
    firsts = np.unique(graph.pieces[1], return_index=True)[1]
    chained = np.column_stack([firsts, np.append(firsts[1:], count)])  # So that one search covers every piece.
    order, parents = breadth_first(count + 1, np.vstack([ends[tree], chained]), count)
    below, above = leaving.data, parents.data
    for cell in order[:0:-1].tolist():
        below[above[cell]] ^= below[cell]
    child = np.where(parents[ends[:, 0]] == ends[:, 1], ends[:, 0], ends[:, 1])
    return np.asarray(~tree | (leaving[child] != 0))
