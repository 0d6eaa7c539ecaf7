"""Options and output that several commands share."""

import glob
import json
import math
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from mazeart.base.errors import InputError

if TYPE_CHECKING:
    from mazeart.base.outputs import Guard

Command = TypeVar("Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
solution_option = click.option("--solution/--no-solution", default=None, help="Draw the answer, or leave it out.")


def preset_options(command: Command) -> Command:
    seed = click.option("--seed", type=int, help="Use this seed instead of the preset's.")
    settings = click.option(
        "--set", "assignments", multiple=True, metavar="SECTION.KEY=VALUE", help="Change a setting."
    )
    return seed(settings(command))


def outputs_option(kinds: str) -> Callable[[Command], Command]:
    return click.option(
        "-o",
        "--output",
        "outputs",
        type=click.Path(readable=False),
        multiple=True,
        metavar="FILE",
        help=f"Write {kinds}; may be repeated.",
    )


class PointType(click.ParamType):  # type: ignore[type-arg]
    name = "X,Y"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[float, float]:
        try:
            x, y = (float(part) for part in value.strip("()[] ").split(","))
        except ValueError:
            x = y = math.nan
        if not math.isfinite(x + y):
            self.fail(f"{value!r} is not a point; write two numbers, such as 10,20.", param, ctx)
        return x, y


def complete_preset(_context: click.Context, _parameter: click.Parameter, begun: str) -> list[CompletionItem]:
    """The bundled names that begin so, or else any file."""
    from mazeart.preset.loading import bundled

    on_disk = begun and glob.glob(f"{glob.escape(begun)}*")  # noqa: PTH207
    names = [CompletionItem(name) for name in bundled() if name.startswith(begun) and not on_disk]
    return names or [CompletionItem(begun, type="file")]


def expanded(patterns: Sequence[str]) -> list[str]:
    """With the wildcards that cmd.exe and PowerShell leave to the program."""
    names = []
    for pattern in patterns:
        matches = [] if os.path.lexists(pattern) else sorted(glob.glob(pattern))  # noqa: PTH207
        names += matches or [pattern]
    return names


def overrides(assignments: Sequence[str], seed: int | None = None) -> dict[str, object]:
    from mazeart.base.toml_text import parse_overrides

    return parse_overrides(assignments) | ({} if seed is None else {"seed": seed})


def check_outputs(outputs: Sequence[str], kinds: Collection[str], guard: "Guard") -> None:
    """Refuse a bad name before any file is written."""
    from mazeart.base.files import format_of

    check_distinct(outputs)
    for output in outputs:
        format_of(output, kinds)
        guard.check(output)


def check_distinct(outputs: Sequence[str | Path]) -> None:
    seen = set[Path]()
    for output in outputs:
        if (path := Path(output).resolve()) in seen:
            raise InputError("is named for two outputs, and one would be lost; choose another name", source=output)
        seen.add(path)


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def wrote(*paths: str | Path) -> None:
    for path in paths:
        click.echo(f"Wrote {click.format_filename(path)}", err=True)
