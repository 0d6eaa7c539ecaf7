"""sudoku solve and sudoku generate."""

import re
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from mazeart.base.errors import InputError, blaming
from mazeart.base.formats import extensions, recognised
from mazeart.cli.options import check_outputs, json_option, outputs_option, print_json, wrote

_MOST_BYTES = 100_000_000
_TYPED_PUZZLE = r"[^/\\]{60,}|[0-9.\s]{9,}"
"""Too long, or too full of digits, to be meant for a file's name."""


@click.group()
def sudoku() -> None:
    """Explain and generate sudoku."""


def _puzzles(source: str) -> list[str]:
    from mazeart.base.files import decode, exists, read_bytes
    from mazeart.sudoku.formats import parse_puzzles

    if not exists(Path(source)) and re.fullmatch(_TYPED_PUZZLE, source):
        with blaming("the puzzle"):
            return parse_puzzles(source)
    with blaming("standard input" if source == "-" else source):
        data = sys.stdin.buffer.read(_MOST_BYTES) if source == "-" else read_bytes(Path(source), _MOST_BYTES)
        if recognised(data, "photo"):
            raise InputError("is a picture, from which a sudoku cannot be read; type its 81 digits, 0 for empty")
        return parse_puzzles(decode(data))


@sudoku.command()
@click.argument("source", metavar="PUZZLE-OR-FILE")
@outputs_option("the solved grid as .png or .svg, or an illustrated walk-through as .pdf")
@click.option("--hint", is_flag=True, help="Give just the next step.")
@click.option(
    "--walkthrough/--no-walkthrough", default=None, help="Whether a PDF shows every step. By default it does."
)
@json_option
def solve(source: str, outputs: tuple[str, ...], hint: bool, walkthrough: bool | None, as_json: bool) -> int:
    """Solve step by step, as a person would.

    Give 81 digits (0 or . for an empty cell), a file of puzzles, or - for standard input.
    """
    from mazeart.base.outputs import Guard
    from mazeart.base.progress import tracked
    from mazeart.pipeline.explanation import explain_sudoku

    guard = Guard([source])
    check_outputs(outputs, extensions("page"), guard)
    puzzles = _puzzles(source)
    explanations = [explain_sudoku(puzzle) for puzzle in tracked(puzzles, "Solving", len(puzzles))]
    for output in outputs:
        from mazeart.pipeline.sudoku_pages import save_explanations

        save_explanations(explanations, output, guard, walkthrough=walkthrough, hint=hint)
        wrote(output)
    if as_json:
        print_json([(replace(each, steps=each.steps[:1]) if hint else each).as_dict() for each in explanations])
    else:
        for number, each in enumerate(explanations, 1):
            if number > 1:
                click.echo()
            if len(explanations) > 1:
                click.echo(f"Puzzle {number}")
            click.echo(each.hint() if hint else each)
    return int(any(each.solutions != 1 for each in explanations))


@sudoku.command()
@click.option("--grade", default="intermediate", metavar="NAME", help="beginner, intermediate, advanced or expert.")
@click.option("--count", default=1, type=click.IntRange(1, 1_000_000), help="How many.")
@click.option("--seed", default=0, help="Default 0. Give another for other puzzles.")
@click.option("-o", "--output", metavar="FILE", help="Write them to this file, instead of printing them.")
def generate(grade: str, count: int, seed: int, output: str | None) -> None:
    """Print symmetric puzzles, one a line, each with exactly one solution."""
    from mazeart.base.files import format_of
    from mazeart.base.outputs import Guard
    from mazeart.sudoku.generating import series

    puzzles = islice(series(grade.lower(), seed), count)
    if not output:
        for puzzle in puzzles:
            click.echo(puzzle)
        return
    format_of(output, ["sdm", "txt"])
    Guard([]).write(output, "".join(f"{puzzle}\n" for puzzle in puzzles).encode())
    wrote(output)
