"""verify and solve."""

import sys
from typing import TYPE_CHECKING, Any

import click

from mazeart.base.errors import InputError
from mazeart.base.formats import extensions
from mazeart.cli.options import (
    Command,
    PointType,
    check_outputs,
    complete_preset,
    json_option,
    outputs_option,
    overrides,
    preset_options,
    print_json,
    wrote,
)

if TYPE_CHECKING:
    from mazeart.pipeline.artwork import Solution
    from mazeart.pipeline.piece import Piece

Point = tuple[float, float]


def source_options(command: Command) -> Command:
    for option in (
        json_option,
        preset_options,
        click.option("--walls", metavar="WHICH", help="In a picture: dark or light. In text: the walls' characters."),
        click.option(
            "--threshold", type=click.IntRange(1, 255), help="In a picture: the grey level where light begins."
        ),
        click.option(
            "--end", "ends", type=PointType(), multiple=True, help="Where to finish; repeat for any of several."
        ),
        click.option(
            "--start", type=PointType(), help="Where to start: mm in a preset, cells in text, pixels in a picture."
        ),
        click.argument("source", shell_complete=complete_preset),
    ):
        command = option(command)
    return command


def _read(source: str, seed: int | None, assignments: tuple[str, ...], **reading: Any) -> "Piece":
    from mazeart.pipeline.sources import open_source

    return open_source(sys.stdin.buffer if source == "-" else source, overrides(assignments, seed), **reading)


@click.command()
@source_options
@click.option("--perfect", is_flag=True, help="Fail unless the maze also has no cycle.")
@outputs_option("the sealed areas and the cycles as .png, .svg or .pdf")
def verify(
    source: str,
    perfect: bool,
    outputs: tuple[str, ...],
    as_json: bool,
    start: Point | None,
    ends: tuple[Point, ...],
    **options: Any,
) -> int:
    """Say whether it is a valid maze, and a perfect one.

    SOURCE is a preset, a picture of a maze, or a text maze (- for standard input).
    """
    from mazeart.pipeline.artwork import Artwork

    piece = _read(source, **options)
    check_outputs(outputs, extensions("page"), piece.guard)
    artwork = Artwork(piece)
    report = artwork.verify(start, ends)
    for output in outputs:
        artwork.save_findings(output, start, ends)
        wrote(output)
    if as_json:
        print_json(report.as_dict())
    else:
        click.echo(report)
    return 0 if (report.perfect if perfect else report.valid) else 1


@click.command()
@source_options
@click.option(
    "--solver", "solvers", multiple=True, metavar="NAME", help="Default bfs. Give several, or all, to compare."
)
@click.option("--show", multiple=True, metavar="WHAT", help="Also draw: visited, marks (tremaux), filled (dead-end).")
@outputs_option("the route as .png, .svg, .pdf, .txt or .json, the search as .gif, .mp4 or .webp, or .html to play")
def solve(
    source: str,
    solvers: tuple[str, ...],
    show: tuple[str, ...],
    outputs: tuple[str, ...],
    as_json: bool,
    start: Point | None,
    ends: tuple[Point, ...],
    **options: Any,
) -> int:
    """Find a route and draw it.

    SOURCE is a preset, a picture of a maze, or a text maze (- for standard input). The solvers include
    bfs, astar, recursive, dead-end, tremaux, left-hand, right-hand, pledge, routing and mouse.
    """
    from mazeart.base.files import format_of
    from mazeart.pipeline import views
    from mazeart.pipeline.artwork import Solution
    from mazeart.pipeline.exporters import SOLUTION_FORMATS

    names: list[str | None] = [name.strip() for given in solvers for name in given.lower().split(",")]
    several = len(names) > 1 or "all" in names
    for output in outputs:
        if several and format_of(output, SOLUTION_FORMATS) not in extensions("page"):
            raise InputError("can show only one solver; name one, or write .png, .svg or .pdf", source=output)
    if show:
        options["assignments"] += (f"solution.show={','.join(show)}",)
    piece = _read(source, **options)
    check_outputs(outputs, SOLUTION_FORMATS, piece.guard)
    with views.showing_candidates(piece, outputs):
        if "all" in names:
            names = list(piece.solvers(start, ends))
        attempts = [piece.attempt(name, start, ends) for name in names or [None]]
    solutions = [Solution(piece, attempt) for attempt in attempts]
    for output in outputs:
        if several:
            piece.write(views.comparison(piece, attempts), output)
            wrote(output)
        else:
            wrote(*solutions[0].save(output))
    if as_json:
        print_json([solution.as_dict() for solution in solutions] if several else solutions[0].as_dict())
    else:
        click.echo(_table(solutions) if several else solutions[0])
        if not outputs and sys.stdout.isatty():
            click.echo("Add -o solved.png to see it.", err=True)
    return 0 if any(solution.solved for solution in solutions) else 1


def _table(solutions: list["Solution"]) -> str:
    rows = [("solver", "outcome", "steps", "length")]
    rows += [(s.solver, s.outcome, f"{s.steps:,}", f"{s.length:,}" if s.solved else "-") for s in solutions]
    return "\n".join("{:<12}{:<13}{:>11}{:>10}".format(*row) for row in rows)
