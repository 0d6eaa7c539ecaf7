"""render, animate, plot, presets and schema."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mazeart.base.errors import InputError, blaming
from mazeart.base.formats import extensions
from mazeart.cli.options import (
    check_distinct,
    check_outputs,
    complete_preset,
    json_option,
    outputs_option,
    overrides,
    preset_options,
    solution_option,
    wrote,
)

if TYPE_CHECKING:
    from mazeart.pipeline.piece import Piece
    from mazeart.preset.loading import Preset


def _preset(source: str, seed: int | None, assignments: tuple[str, ...], solution: bool | None) -> "Preset":
    from mazeart.pipeline.recipe_changes import load

    preset = load(source, overrides(assignments, seed))
    if solution is None or solution == (preset.solution is not None):
        return preset
    return preset.changed({"solution": {} if solution else None})


def _for_a_screen(preset: "Preset", source: str, assignments: tuple[str, ...]) -> "Preset":
    """A dpi that was typed is kept."""
    from mazeart.base.toml_text import overridden
    from mazeart.pipeline.filming import at_poster_scale
    from mazeart.preset.loading import load

    typed = overrides(assignments)
    page = overridden({}, typed).get("page")
    if not isinstance(page, dict) or "size" not in page or "dpi" in page:
        return preset
    others = {key: value for key, value in typed.items() if value is not page["size"]}
    with blaming(source):
        return at_poster_scale(preset, load(source, others).page)


def _status(piece: "Piece") -> int:
    """1 if a route was asked for and there is none."""
    if piece.own_attempt is None or piece.own_attempt.solved:
        return 0
    click.echo(piece.own_attempt, err=True)
    return 1


@click.command()
@click.argument("source", metavar="PRESET", shell_complete=complete_preset)
@outputs_option(".png, .svg, .pdf, .html to play, or .txt or .json for a square maze")
@click.option("--as-plotted", is_flag=True, help="Show it as its pens will draw it, with their widths and hatching.")
@click.option("--separations", is_flag=True, help="Write a grey plate for each ink, black where it prints.")
@preset_options
@solution_option
def render(
    source: str,
    outputs: tuple[str, ...],
    as_plotted: bool,
    separations: bool,
    seed: int | None,
    assignments: tuple[str, ...],
    solution: bool | None,
) -> int:
    """Make a poster from a preset.

    PRESET is a TOML file, a bundled preset's name, or a picture that mazeart wrote. With no -o, it
    writes a PNG of the same name in the current folder. Panels and plates are numbered files,
    or the pages of a PDF.
    """
    if as_plotted and separations:
        raise InputError("is for inks, and --as-plotted for pens; remove one or the other", "--separations")
    preset = _preset(source, seed, assignments, solution)
    from mazeart.base.files import format_of
    from mazeart.pipeline.artwork import Artwork
    from mazeart.pipeline.exporters import ARTWORK_FORMATS
    from mazeart.pipeline.piece import Piece, guard_of
    from mazeart.render.sizes import check_size
    from mazeart.styling.papers import paper_of, sheet_of

    guard = guard_of(preset)
    if not outputs:
        outputs = (f"{Path(source).stem}.png",)
        guard.check(outputs[0], typed=False)
    check_outputs(outputs, extensions("page") if as_plotted or separations else ARTWORK_FORMATS, guard)
    with blaming(source):
        paper = paper_of(preset.page) if as_plotted else sheet_of(preset.page)
        for output in outputs:
            check_size(paper, format_of(output, ARTWORK_FORMATS))
    piece = Piece.of(preset)
    if as_plotted:
        strokes = piece.plot(only_to_see=True)
        for output in outputs:
            strokes.save_preview(output, pen_up=False)
            wrote(output)
    else:
        for output in outputs:
            wrote(*Artwork(piece).save(output, separations=separations))
    return _status(piece)


@click.command()
@click.argument("source", metavar="PRESET", shell_complete=complete_preset)
@outputs_option(".mp4, .gif or .webp, or a FOLDER/ of numbered PNGs")
@preset_options
@solution_option
def animate(
    source: str, outputs: tuple[str, ...], seed: int | None, assignments: tuple[str, ...], solution: bool | None
) -> None:
    """Make a film from a preset, at the page's size in pixels.

    `--set motion.kind=` chooses route, draw, turn, drift or zoom; motion.seconds and motion.fps give
    its length and rate. With no -o, it writes an MP4 of the same name in the current folder.
    """
    preset = _preset(source, seed, assignments, solution)
    if preset.page.in_pixels:
        preset = _for_a_screen(preset, source, assignments)
    from mazeart.pipeline import exporters, filming
    from mazeart.pipeline.piece import Piece, guard_of

    guard = guard_of(preset)
    is_typed = bool(outputs)
    outputs = outputs or (f"{Path(source).stem}.mp4",)
    check_distinct(outputs)
    for output in outputs:
        if exporters.is_for_frames(output):
            continue
        kind = exporters.film_format(output)
        guard.check(output, typed=is_typed)
        with blaming(source):
            filming.check(preset, kind)
    with blaming(source):
        filming.paper_for(preset)
    piece = Piece.unwarned(preset)
    piece.warn_of_settings(film=filming.kind_for(piece))
    for output in outputs:
        exporters.animate(piece, output, typed=is_typed)
        wrote(output)


@click.command()
@click.argument("source", metavar="PRESET", shell_complete=complete_preset)
@outputs_option(".svg, .hpgl, .gcode, .dxf, or .stl for a solid")
@click.option("--per-pen", is_flag=True, help="Write a file for each pen, numbered.")
@click.option("--preview", metavar="FILE", help="Also draw the strokes and the pen-up moves, as .png, .svg or .pdf.")
@click.option(
    "--start-at", metavar="PLACE", help="Leave out what is drawn: up to a stroke's number, 35m of line, or 60%."
)
@click.option("--backwards", is_flag=True, help="Draw each layer from its far end.")
@click.option("--panel", type=int, metavar="N", help="Only this one of the panels.")
@preset_options
@solution_option
@json_option
def plot(
    source: str,
    outputs: tuple[str, ...],
    per_pen: bool,
    preview: str | None,
    start_at: str | None,
    backwards: bool,
    panel: int | None,
    seed: int | None,
    assignments: tuple[str, ...],
    solution: bool | None,
    as_json: bool,
) -> int:
    """Make a file for a pen plotter, a cutter or a 3D printer, and report its strokes, ink and time."""
    preset = _preset(source, seed, assignments, solution)
    from mazeart.cli.plotting import Order, write_plots
    from mazeart.pipeline.piece import Piece, guard_of

    order = Order(outputs, preview, per_pen, start_at, backwards, panel)
    order.check(guard_of(preset))
    piece = Piece.of(preset)
    report = write_plots(piece, order, as_json=as_json)
    click.echo(json.dumps(report) if as_json else report)
    return _status(piece)


@click.command()
@click.argument("name", required=False, shell_complete=complete_preset)
@click.option("-o", "--output", metavar="FILE.toml", help="Write it to this new file, instead of printing it.")
def presets(name: str | None, output: str | None) -> None:
    """List the bundled presets, the showcase first, or give one to edit."""
    from mazeart.base.files import exists, format_of
    from mazeart.base.outputs import Guard
    from mazeart.base.toml_text import read_toml
    from mazeart.preset.loading import BUNDLED, bundled, find, showcase
    from mazeart.readers.motifs.templates import TEMPLATES, template

    books = bundled(BUNDLED / "books")
    if not name:
        if output:
            raise InputError("needs a preset's name, as in `mazeart presets lagoon -o mine.toml`", "-o")
        paths = bundled() | books
        for label in dict.fromkeys([*showcase(), *paths]):
            click.echo(f"{label:<16}{read_toml(paths[label])['description']}")
        for label in TEMPLATES:
            click.echo(f"{label:<16}An SVG to draw a motif of your own on")
        return
    if name.lower() in TEMPLATES:
        kind = "svg"
        content = template(TEMPLATES[name.lower()]).encode()
    else:
        kind = "toml"
        content = (books.get(name.lower()) or find(name, only_bundled=True)).read_bytes()
    if not output:
        click.echo(content, nl=False)
        return
    format_of(output, [kind])
    if exists(Path(output)):
        raise InputError("exists already, and may hold your changes; choose another name", source=output)
    Guard([]).write(output, content)
    wrote(output)


@click.command()
def schema() -> None:
    """Print the JSON Schema of presets, for editors."""
    from mazeart.preset.json_schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))
