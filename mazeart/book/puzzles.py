"""Choosing a section's puzzles: verified, all different, and in rising difficulty."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from mazeart.base.errors import InputError, blaming
from mazeart.base.files import extension_of, is_folder
from mazeart.base.formats import extensions
from mazeart.book.effort import effort
from mazeart.book.schema import Chapter
from mazeart.maze import model
from mazeart.maze.choice.levels import LEVELS
from mazeart.maze.grid.grids import GRIDS
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.maze.misleading import misleading
from mazeart.maze.tiled.modes import MODES
from mazeart.pipeline.piece import Piece
from mazeart.preset.colouring import STROKES
from mazeart.preset.loading import Preset, located
from mazeart.preset.schema import SUBJECTS, Maze, Style
from mazeart.subjects.sudoku import reasoning_of
from mazeart.sudoku.techniques import TECHNIQUES
from truchet.chance import derived_seed
from truchet.geometry.box import Box
from truchet.sets import TILE_SETS

_MOST_REPEATS = 200
_SILHOUETTES = (*extensions("photo"), "svg", "svgz")
_ON_INK = "#b0b0b0"
"""The colour of marks that lie on inked passages."""
_UNREASONED = 1000
"""In a sudoku's score, what a digit costs that no technique finds."""


class Puzzle(NamedTuple):
    """Only the preset is kept, so that a long book takes no more memory than a short one."""

    preset: Preset
    rank: tuple[float, ...]
    """By which a section is put in order. The last of it is the score that is printed."""
    grade: str | None
    """A sudoku's."""


def with_masks_listed(chapter: Chapter, folder: Path) -> Chapter:
    """With each folder among its masks replaced by the pictures in it."""
    if chapter.masks is None:
        return chapter
    files = []
    for name in [chapter.masks] if isinstance(chapter.masks, str) else chapter.masks:
        place = folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111
        if is_folder(place):
            inside = (each for each in sorted(place.iterdir()) if not each.name.startswith("."))
            files += [str(each.absolute()) for each in inside if extension_of(each) in _SILHOUETTES]
        else:
            with blaming(setting="masks"):
                files.append(str(located(name, folder)))
    if not files:
        raise InputError("has no pictures; name a folder of silhouettes, or list their files", "masks")
    if chapter.sudoku:
        raise InputError("cannot shape a sudoku; remove it", "masks")
    maze = chapter.maze or (None if chapter.truchet else Maze())
    return msgspec.structs.replace(chapter, masks=tuple(files), maze=maze)


def _risen(chapter: Chapter, first: str | None, number: int) -> str:
    """The level of one of the section's puzzles. Each level has an equal share of them."""
    if chapter.sudoku:
        raise InputError("is for mazes; give each grade of sudoku a section of its own", "rise_to")
    names = list(LEVELS)
    levels = names[names.index(first) if first else 0 : names.index(str(chapter.rise_to)) + 1]
    if not levels:
        raise InputError(f'is easier than the difficulty that it rises from, "{first}"; exchange them', "rise_to")
    if chapter.total == 1:
        return levels[-1]
    if chapter.total < len(levels):  # Some in the middle are left out.
        return levels[round(number * (len(levels) - 1) / (chapter.total - 1))]
    return levels[number * len(levels) // chapter.total]


def page_like(slot: Box) -> dict[str, Any]:
    """A [page] that is all room. Automatic counts and lengths in millimetres come out as they will be printed."""
    return {"size": f"{slot.width:f}x{slot.height:f}mm", "margin": 0}


def _settings(chapter: Chapter, slot: Box, number: int, font: str | None) -> dict[str, Any]:
    """The preset of one of the section's puzzles."""
    subjects = [subject for subject in SUBJECTS if getattr(chapter, subject)]
    if len(subjects) != 1:
        raise InputError("needs exactly one of maze, truchet and sudoku; write, for one, maze = { columns = 20 }")
    (subject,) = subjects
    options = _options(chapter, subject, number)
    tables = {name: msgspec.to_builtins(getattr(chapter, name)) for name in ("inset", "reveal", "picture")}
    tables[subject] = options
    if chapter.masks:
        figures = (table for table in (tables["reveal"], options) if table)
        unshaped = [table for table in figures if not (table["shape"] or table["mask"] or table["text"])]
        if not unshaped:
            raise InputError(f"has nothing left to shape; remove the shape, mask or text of {subject}", "masks")
        unshaped[0]["mask"] = chapter.masks[number % len(chapter.masks)]
    for table in tables.values():
        if table and table.get("text"):
            table["font"] = table["font"] or font
    if font and chapter.style and (chapter.style.start_text or chapter.style.finish_text):
        tables["caption"] = {"font": font}
    return tables | {"style": _style(chapter), "page": page_like(slot)}


def _options(chapter: Chapter, subject: str, number: int) -> dict[str, Any]:
    """The section's own table, with this puzzle's level and size. A tiling is made a maze, if it is none."""
    options: dict[str, Any] = msgspec.to_builtins(getattr(chapter, subject))
    if chapter.rise_to:
        options["difficulty"] = _risen(chapter, options.get("difficulty"), number)
    if (tiling := chapter.truchet) and not MODES[tiling.maze].is_maze:
        by_corners = tiling.tiles in TILE_SETS and TILE_SETS[tiling.tiles].traits.corner_cells
        options["maze"] = "turn" if options["difficulty"] or (by_corners and not tiling.empty) else "doors"
    if chapter.grow_to:
        measure = "rows" if chapter.maze and GRIDS[chapter.maze.grid].round else "columns"
        if not (first := options.get(measure)):
            raise InputError(f"needs a maze whose {measure} say where to grow from; give them, or remove grow_to")
        share = number / max(chapter.total - 1, 1)
        grown = (first + (chapter.grow_to - first) * share) / first
        options |= {side: max(1, round(options[side] * grown)) for side in ("columns", "rows") if options[side]}
    return options


def _style(chapter: Chapter) -> dict[str, Any]:
    """Black on white, but for what the section chose."""
    given = chapter.style or Style()
    draws_passages = chapter.maze and WALL_STYLES[chapter.maze.walls].draws_passages
    style = {"background": "white"}
    if not (STROKES[given.stroke].by_piece or (draws_passages and given.fill)):  # Else the palette takes its place.
        style["ink"] = "black"
    if not chapter.sudoku:
        style |= dict.fromkeys(("start_colour", "finish_colour"), _ON_INK if draws_passages else "black")
    usual = msgspec.to_builtins(Style())
    return style | {key: value for key, value in msgspec.to_builtins(given).items() if value != usual[key]}


def _measured(piece: Piece) -> tuple[Puzzle, bytes]:
    """The puzzle, and a fingerprint that any repeat of it would share."""
    preset = piece.preset
    if preset.sudoku:
        found = reasoning_of(preset)
        ranks = list(TECHNIQUES)
        steps = sum(ranks.index(step.technique) ** 2 + 1 for step in found.steps)
        steps += _UNREASONED * (found.puzzle.count("0") - sum(len(step.places) for step in found.steps))
        fixed = preset.changed({"sudoku": {"puzzle": found.puzzle}})
        return Puzzle(fixed, (steps,), str(found.grade)), found.puzzle.encode()
    if not (report := piece.graph_report).valid:
        raise InputError(f"has a maze that cannot be used; choose another. {report.verdict()}")
    maze = piece.maze()
    passages = maze.graph.positions[maze.graph.ends].round(6)
    return Puzzle(preset, _rank(preset, maze), None), hashlib.sha256(passages.tobytes()).digest()


def _rank(preset: Preset, maze: model.Maze) -> tuple[float, ...]:
    options = preset.truchet or preset.maze
    if options is None or options.difficulty is None:
        return (effort(maze),)
    size = options.columns or options.rows or 0
    return list(LEVELS).index(options.difficulty), size, 100 * misleading(maze.graph, maze.start, maze.goals[0])


@contextmanager
def _naming_mask(chapter: Chapter, number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not (chapter.masks and error.setting.endswith(".mask")):
            raise
        file = Path(chapter.masks[number % len(chapter.masks)]).name
        problem = error.problem if file in error.problem else f"{file} {error.problem}"
        raise InputError(problem, "masks", error.source) from None


def choose_puzzles(
    chapter: Chapter, slot: Box, seed: int, folder: Path, origin: str, seen: set[bytes], font: str | None
) -> Iterator[Puzzle]:
    """`seen` holds the fingerprints of the book's puzzles so far, and gains these."""
    for number in range(chapter.total):
        settings = _settings(chapter, slot, number, font)
        for attempt in range(_MOST_REPEATS):
            settings["seed"] = derived_seed(seed, "puzzle", number, attempt)
            preset = Preset.from_dict(settings, folder, origin)
            with _naming_mask(chapter, number):
                piece = Piece.of(preset)
                puzzle, fingerprint = _measured(piece)
            if fingerprint not in seen and piece.offers_choice:
                break
        else:
            raise InputError(f"has only {number} new puzzles of this kind; lower count, or make them larger")
        seen.add(fingerprint)
        yield puzzle
