"""The slowest of the showcase, on the command line and in the playground, against the whole run of `labyrinth`.

Each piece is tried once, and the slowest few are then measured with care. Given a name, this times its previews.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import HERE, MAZEART, measure
from rows import Row

_FINALISTS, _RUNS = 3, 3
_PALETTE = "ember"


def _whole(name: str) -> list[str]:
    return [*MAZEART, "render", name, "-o", "out.png"]


def _previews(name: str) -> list[float]:
    """The seconds of its first, and of its slowest change of colour."""
    (cost,) = measure([sys.executable, __file__, name], runs=1)
    return [float(figure) for figure in cost.output.split()]


def _slowest(seconds: dict[str, float]) -> list[str]:
    return sorted(seconds, key=seconds.__getitem__, reverse=True)[:_FINALISTS]


def showcase() -> Iterator[Row]:
    names = (HERE.parent / "presets" / "showcase.txt").read_text().split()
    tried = {name: cost.seconds for name, cost in zip(names, measure(*map(_whole, names), runs=1), strict=True)}
    finalists = _slowest(tried)
    labyrinth, *costs = measure(*map(_whole, ["labyrinth", *finalists]), runs=_RUNS)

    def row(what: str, figure: str, seconds: float, target: str) -> Row:
        return what, figure, f"`labyrinth`: {labyrinth}", f"time {seconds / labyrinth.seconds:.2f}", "", target

    cost, name = max(zip(costs, finalists, strict=True))
    yield row("The slowest showcase piece, as a PNG", f"`{name}`: {cost}", cost.seconds, "6")
    previews = {name: _previews(name) for name in names}
    for column, (what, target) in enumerate([("first preview", "6"), ("preview in other colours", "")]):
        finalists = _slowest({name: figures[column] for name, figures in previews.items()})
        again = {name: [_previews(name)[column] for _ in range(_RUNS - 1)] for name in finalists}
        seconds, name = max((median([previews[name][column], *more]), name) for name, more in again.items())
        yield row(f"The slowest {what} of a showcase piece", f"`{name}`: {seconds:.2f} s", seconds, target)


def _time_previews(name: str) -> None:
    """As in a playground that has just started, and has loaded nothing that only this piece needs."""
    from mazeart.base.colours import Colour
    from mazeart.playground.shelf import Shelf
    from mazeart.playground.studio import Request, Studio
    from mazeart.preset.loading import load

    studio = Studio(Shelf(Path.cwd(), Path.cwd(), name))

    def seconds(changes: dict[str, str]) -> float:
        began = time.perf_counter()
        if faults := studio.preview(Request(name, changes))["faults"]:
            raise RuntimeError(faults)
        return time.perf_counter() - began

    first = seconds({})
    style = load(name).style
    # Each stays near to what it was: were ink and paper to change places, a portrait would be another maze.
    ink, paper = (Colour.parse(each).towards(Colour.parse("teal"), 0.1).hex for each in (style.ink, style.background))
    changes = ({"style.ink": ink}, {"style.background": paper}, {"style.palette": _PALETTE})
    print(first, max(map(seconds, changes)))


if __name__ == "__main__":
    _time_previews(sys.argv[1])
