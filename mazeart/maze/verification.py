"""Is it a maze? The answer comes from the graph alone, whatever made it."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from mazeart.maze.graph import Graph
from truchet.arrays import Flags
from truchet.chains import follow
from truchet.network import at_opposites


@dataclass(frozen=True)
class Report:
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

    def as_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        del fields["tiling"]
        return fields | self.tiling

    def __str__(self) -> str:
        rows = [(name.replace("_", " "), value) for name, value in self.as_dict().items() if type(value) is int]
        return "\n".join([self.verdict(), *(f"  {name:<16}{value:>12,}" for name, value in rows)])

    def verdict(self) -> str:
        cycles = _counted(self.cycles, "cycle")
        if self.perfect:
            return "A perfect maze: every cell can be reached, each by exactly one route."
        if self.valid:
            return f"A valid maze: every cell can be reached. It is not perfect: it has {cycles} to walk round."
        sealed = f"{_counted(self.unreachable, 'cell')} of {self.cells:,} cannot be reached from the start"
        if self.tiling:
            return (
                f"Not a valid maze: this tiling falls into {self.components:,} sealed regions, as random tilings do. "
                'Set truchet.maze to "doors" (or "turn", for arcs and chords) to make it one.'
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


def on_cycles(graph: Graph) -> Flags:
    """The passages that lie on a cycle. In the plane, those have a different wall on each side."""
    walls = follow(at_opposites(graph.exits.anticlockwise())).labels()
    return np.asarray(walls[::2] != walls[1::2])
