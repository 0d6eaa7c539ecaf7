"""gallery, playground and book."""

import re
from pathlib import Path

import click

from mazeart.base.errors import InputError, brief
from mazeart.cli.options import complete_preset, expanded, overrides, preset_options

_MOST_SEEDS = 100_000


def _seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,18})\s*(?:(?:-|–|\.\.)\s*(\d{1,18})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(span) <= _MOST_SEEDS - len(seeds):
            raise InputError(
                f"cannot use {brief(part)}; write such as 1-24 or 3,7,10-12, up to {_MOST_SEEDS:,}", "--seeds"
            )
        seeds += span
    return list(dict.fromkeys(seeds))


def _variations(given: tuple[str, ...]) -> dict[str, list[object]]:
    from mazeart.base.toml_text import typed

    variations: dict[str, list[object]] = {}
    for text in given:
        key, _, values = text.partition("=")
        # Commas inside brackets or quotes belong to one value.
        parts = re.findall(r"""(?:\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|"[^"]*"|[^,])+""", values)
        if not key.strip() or not parts:
            raise InputError(f"{brief(text)} lists no values; write section.key=A,B", "--vary")
        variations.setdefault(key.strip(), []).extend(typed(part.strip()) for part in parts)
    return variations


@click.command()
@click.argument("presets", metavar="PRESET-OR-FOLDER...", nargs=-1, required=True, shell_complete=complete_preset)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="The gallery's folder.")
@click.option("--seeds", metavar="1-24", help="Seeds and ranges of them. Default: each preset's own.")
@click.option("--vary", multiple=True, metavar="KEY=A,B", help="Make each piece with each of these values.")
@click.option(
    "--formats", default="png", metavar="png,svg", help="Of png, svg, pdf, html, mp4, gif, webp, hpgl, gcode, dxf, stl."
)
@click.option("--keep", multiple=True, metavar="TEST", help='Keep only pieces that pass, as in "solution_length>=100".')
@click.option("--jobs", type=click.IntRange(1, 1024), help="How many processes. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
@preset_options
def gallery(
    presets: tuple[str, ...],
    folder: str,
    seeds: str | None,
    vary: tuple[str, ...],
    formats: str,
    keep: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    seed: int | None,
    assignments: tuple[str, ...],
) -> int:
    """Render many seeds and settings, with a page to browse them."""
    from mazeart.gallery import grouped, make_gallery

    if seeds is not None and seed is not None:
        raise InputError("cannot be used together with --seeds; remove one of them", "--seed")
    chosen = None if seed is None else [seed]
    if seeds is not None:
        chosen = _seeds(seeds)
    failures = make_gallery(
        expanded(presets),
        folder,
        seeds=chosen,
        vary=_variations(vary),
        overrides=overrides(assignments),
        formats=formats.split(","),
        keep=keep,
        jobs=jobs,
        scheduler=scheduler,
    )
    for failure in grouped(failures):
        click.echo(f"failed: {failure}", err=True)
    return int(bool(failures))


@click.command()
@click.argument("preset", required=False, shell_complete=complete_preset)
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8765, or any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@preset_options
def playground(
    preset: str | None, port: int | None, no_browser: bool, seed: int | None, assignments: tuple[str, ...]
) -> None:
    """Make a piece in the browser, from a preset or from their thumbnails."""
    try:
        from mazeart.playground.server import serve
    except ModuleNotFoundError:
        raise InputError('the playground needs its extra: pip install ".[playground]"') from None
    serve(
        preset,
        overrides(assignments, seed),
        port,
        lambda address: click.echo(f"Playground at {address} (Ctrl-C stops it)"),
        browse=not no_browser,
    )


@click.command()
@click.argument("source", metavar="BOOK")
@click.option("-o", "--output", metavar="FILE.pdf", help="Default: the book's name, in the current folder.")
@preset_options
def book(source: str, output: str | None, seed: int | None, assignments: tuple[str, ...]) -> None:
    """Make a print-ready puzzle book. BOOK is a TOML file, or puzzle-book."""
    from mazeart.book import write_book

    path = output or f"{Path(source).stem}.pdf"
    pages = write_book(source, path, overrides(assignments, seed), typed=bool(output))
    click.echo(f"Wrote {click.format_filename(path)}, {pages} pages", err=True)
