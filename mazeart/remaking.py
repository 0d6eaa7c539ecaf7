"""Loading a preset, with a warning where a picture remade on other paper would show another design."""

from contextlib import suppress

from mazeart.errors import InputError, log
from mazeart.files import StrPath, reading
from mazeart.preset.embedded import picture_kind
from mazeart.preset.loading import Overrides, Preset, find, load


def load_noting_changes(source: StrPath, overrides: Overrides | None) -> Preset:
    preset = load(source, overrides)
    with reading(find(source)) as file:
        remade = overrides and picture_kind(file.read(256))
    with suppress(InputError):  # If it matters, building the piece will say so.
        if remade and (old := load(source)).truchet == preset.truchet and old.maze == preset.maze:
            _compare(old, preset)
    return preset


def _compare(old: Preset, new: Preset) -> None:
    if (before := _counts(old)) != (after := _counts(new)):
        section = "truchet" if new.truchet else "maze"
        keep = f"--set {section}.columns={before[0]} --set {section}.rows={before[1]}"
        change = f"this page holds {after[0]} × {after[1]} instead of {before[0]} × {before[1]}"
        log.warning("%s: %s, so the design changes; to keep it, add %s", new.origin, change, keep)


def _counts(preset: Preset) -> tuple[int, int]:
    """Columns and rows, where they may follow from the page."""
    from mazeart.drawing.sheet import Sheet
    from mazeart.subjects.generated_maze import grid_counts
    from mazeart.subjects.tile_choice import grid_size, tile_set_of

    tiling, maze, room = preset.truchet, preset.maze, Sheet(preset).room
    if tiling and tiling.layout is None:
        return grid_size(tiling, tile_set_of(tiling), room, cover=preset.page.cover)
    return grid_counts(maze, room, shaped=False) if maze and not (maze.file or maze.mask or maze.text) else (0, 0)
