"""`vpype mazeart PRESET`. vpype finds it among the package's entry points."""

from typing import Any

import click
import numpy as np
import vpype
import vpype_cli

from mazeart.base.errors import InputError
from mazeart.base.units import CSS_DPI, INCH
from mazeart.cli.options import overrides, preset_options

_PIXELS_PER_MM = CSS_DPI / INCH
_TOLERANCE = 0.005
"""Millimetres by which vpype's lines may stray from our arcs."""


class _Refusal(click.ClickException):
    exit_code = 2


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In a chain of commands, click takes no options after an argument, so the preset is moved past them."""
        if not args or args[0].startswith("-"):
            return super().parse_args(ctx, args)
        end = 1
        while end < len(args) and args[end].startswith("--"):
            end += 1 if "=" in args[end] else 2
        return super().parse_args(ctx, [*args[1:end], *args[:1], *args[end:]])


def _add_layers(document: Any, source: str, seed: int | None, assignments: tuple[str, ...]) -> Any:
    import mazeart

    try:
        plot = mazeart.build(mazeart.load(source, overrides(assignments, seed))).plot()
    except InputError as error:
        raise _Refusal(str(error)) from None
    document.extend_page_size(tuple(side * _PIXELS_PER_MM for side in plot.size))
    for name, colour, width, strokes in plot.layers():
        lines = strokes.placed(_PIXELS_PER_MM).flattened(_TOLERANCE * _PIXELS_PER_MM)
        points, owner = lines.points()
        properties = {"vp_name": name, "vp_color": vpype.Color(colour), "vp_pen_width": width * _PIXELS_PER_MM}
        layer = vpype.LineCollection(np.split(points, np.flatnonzero(np.diff(owner)) + 1), properties)
        document.add(layer, document.free_id(), with_metadata=True)
    return document


command = click.command("mazeart", cls=_Command, help="Add the layers of a mazeart preset's plot, on its page.")(
    click.argument("source", metavar="PRESET")(preset_options(vpype_cli.global_processor(_add_layers)))
)
command.help_group = "Plugins"  # type: ignore[attr-defined]
