"""The contact sheet and the index page."""

import html
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PIL import Image, ImageDraw, ImageFont

from mazeart.base.formats import extensions
from mazeart.drawing.lettering import REGULAR
from mazeart.gallery.jobs import Test, command_for
from mazeart.gallery.layout import FORMATS, VIEWS
from mazeart.gallery.store import Entry, Store
from mazeart.maze.tiled.modes import MODES
from mazeart.preset.loading import BUNDLED
from truchet.sets import TILE_SETS

_SHEET_PIXELS, _LARGEST_CELL, _LEAST_LABELLED = 2400, 360, 120
_OF_A_PATTERN = ("tiles", "regions", "strands", "loops", "crossings")
_NAMES = {
    "solution_mm": "route, in mm",
    "solution_length": "route, in cells of any size",
    "misleading": "misleading, from 0 to 1",
    "narrowest_mm": "narrowest corridor, in mm",
}
"""Of the figures that are looked for first, and that need their units."""
_TEMPLATE = Path(__file__).with_name("index.html")


def write_contact_sheet(store: Store, entries: Iterable[Entry], count: int) -> None:
    """Its size is bounded: more pieces make smaller cells."""
    columns = max(1, math.ceil(math.sqrt(count)))
    cell = min(_LARGEST_CELL, _SHEET_PIXELS // columns)
    rows = max(1, math.ceil(count / columns))
    gap = max(1, cell // 24)
    side = cell - gap
    label = cell // 12 if cell >= _LEAST_LABELLED else 0
    sheet = Image.new("RGB", (columns * cell + gap, rows * (cell + label) + gap), "#26272b")
    pen = ImageDraw.Draw(sheet)
    font = ImageFont.truetype(REGULAR, max(9, cell // 22))
    for place, entry in enumerate(entries):
        row, column = divmod(place, columns)
        left = column * cell + gap
        top = row * (cell + label) + gap
        with Image.open(store.folder / entry["files"]["thumbnail"]) as picture:
            picture.thumbnail((side, side), Image.Resampling.BILINEAR)
            sheet.paste(picture, (left + (side - picture.width) // 2, top + side - picture.height))
        if label:
            name = entry["name"]
            while len(name) > 2 and font.getlength(name) > side:
                name = "…" + name[2:]
            pen.text((left + side / 2, top + side + 3), name, "#d8d6d0", font, "mt")
    with store.guard.writing(store.folder / "contact-sheet.png") as file:
        sheet.save(file, "PNG", compress_level=1)


def _is_pattern(recipe: Mapping[str, Any]) -> bool:
    """Whether it makes no claim to be a maze, as a knot does not."""
    if not (tiling := recipe["truchet"]):
        return False
    mode = MODES[tiling["maze"]]
    tile_set = TILE_SETS.get(tiling["tiles"])
    return not (mode.on(tile_set) if tile_set else mode).is_maze


def _figures(entry: Entry) -> dict[str, Any]:
    report = entry["report"] or {}
    fields = _OF_A_PATTERN if _is_pattern(entry["recipe"]) else [*_NAMES, *report]
    return {field: report[field] for field in fields if report.get(field) is not None}


def _way_to(path: Path, folder: Path) -> str:
    """From the gallery's folder. It names no folder above the current one, as the page may be published."""
    if folder.absolute().is_relative_to(Path.cwd()) and path.is_relative_to(Path.cwd()):
        return Path(os.path.relpath(path, folder)).as_posix()
    return path.name


def _command(entry: Entry, view: str, kind: str, inputs: Mapping[str, str]) -> str:
    """From the recipe in the piece's own picture, since its preset may have been edited since."""
    output = f"{entry['name']}{'-solved' * (view == 'answer')}-copy.{kind}"
    return command_for(entry["files"][view], None, inputs, output)


def _card(entry: Entry, inputs: Mapping[str, str]) -> str:
    # With its hash in its address, no browser can show a file of an earlier run.
    links = {role: f"{quote(name)}?{entry['sha256'][name][:10]}" for role, name in entry["files"].items()}
    recipe = entry["recipe"]
    kinds = {view: [kind for kind in FORMATS if f"{view} {kind}" in links] for view in VIEWS if view in links}
    details = {
        "name": entry["name"],
        "description": recipe["description"],
        "pattern": _is_pattern(recipe),
        "seed": recipe["seed"],
        "report": _figures(entry),
        "solved": recipe["solution"] is not None,
        "view": links["view"],
        "answer": links.get("answer"),
        "game": links.get("html"),
        "film": next((links[kind] for kind in extensions("animation") if kind in links), None),
        "downloads": {view: {kind: links[f"{view} {kind}"] for kind in kinds[view]} for view in kinds},
        "commands": {
            view: {kind: _command(entry, view, kind, inputs) for kind in kinds[view] or ["png"]} for view in kinds
        },
        "needs": list(inputs.values()),
    }
    varied = (f"{key.rpartition('.')[2].replace('_', ' ')} {value}" for key, value in entry["varied"].items())
    facts = " · ".join([f"seed {recipe['seed']}", *varied])
    first_label = next(iter(entry["varied"]), "seed").rpartition(".")[2]
    stem = entry["name"].rsplit(f"_{first_label}-", 1)[0]
    return (
        f'<a class="card" href="#{quote(entry["name"])}" data-piece="{html.escape(json.dumps(details))}">'
        f'<span class="mount"><img src="{links["thumbnail"]}" alt="" loading="lazy"></span>'
        f"<b>{html.escape(stem)}</b><span>{html.escape(facts)}</span></a>\n"
    )


def rejections(entries: Iterable[Entry], tests: Sequence[Test]) -> list[str]:
    """For each test that left pieces out, how many, and what they had."""
    values: dict[Test, list[Any]] = {test: [] for test in tests}
    for report in (entry["report"] or {} for entry in entries):
        for test in (test for test in values if not test.passes(report)):
            values[test].append(report.get(test.field))
    lines = []
    for test, failed in values.items():
        known = sorted({value for value in failed if value is not None})
        had = " to ".join(dict.fromkeys(json.dumps(value) for value in known[:1] + known[-1:]))
        why = f"{test.field} was {had}" if had else f"they have no {test.field}"
        asked = test.field if test[1:] == (">", 0) else f"{test.field}{test.comparison}{test.value}"
        if failed:
            lines.append(f"{asked} left out {len(failed):,}: {why}")
    return lines


def _listed(title: str, lines: Iterable[str]) -> str:
    items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
    return items and f"<h2>{title}</h2><ul>{items}</ul>"


def write_index(
    store: Store,
    entries: Iterable[Entry],
    inputs: Mapping[str, Mapping[str, Path]],
    summary: str,
    notes: Mapping[str, Iterable[str]],
) -> None:
    """`inputs` has the files of each piece that names any, and `notes` the lists that follow the cards."""
    head, tail = _TEMPLATE.read_text("utf-8").split("<!-- cards -->")
    fields = {"seed": "seed"}
    with store.guard.writing(store.folder / "index.html") as file:
        file.write(head.replace("<!-- summary -->", html.escape(summary)).encode())
        for entry in entries:
            files = inputs.get(entry["name"], {}).items()
            own = {key: _way_to(path, store.folder) for key, path in files if not path.is_relative_to(BUNDLED)}
            file.write(_card(entry, own).encode(errors="replace"))
            fields |= {field: _NAMES.get(field, field.replace("_", " ")) for field in _figures(entry)}
        tail = tail.replace("{/* fields */}", json.dumps(fields))
        lists = "".join(_listed(title, lines) for title, lines in notes.items())
        file.write(tail.replace("<!-- notes -->", lists).encode(errors="replace"))
