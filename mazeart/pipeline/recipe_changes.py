"""Loading a preset, with a warning where other paper would give it another design."""

from contextlib import suppress

import numpy as np

from mazeart.base.checking import Point
from mazeart.base.errors import InputError, log, silenced
from mazeart.base.files import StrPath
from mazeart.pipeline.edits import carried_over
from mazeart.preset import loading
from mazeart.preset.embedded import is_picture
from mazeart.preset.loading import Overrides, Preset, find
from truchet import TilingError
from truchet.arrays import Points

_POINTS = ("truchet.start", "truchet.end", "maze.start", "maze.end", "solution.start", "solution.end")
_UNMOVED = 0.05
"""Millimetres, within which a point is where it was."""


def load(source: StrPath, overrides: Overrides | None = None, *, seed: int | None = None) -> Preset:
    """From a TOML file, a bundled preset's name, or a PNG, SVG or PDF that mazeart wrote.

    Files named by `overrides` are found relative to the current folder.
    """
    preset = loading.load(source, overrides, seed=seed)
    if not overrides or overrides.keys() == {"seed"}:
        return preset
    with suppress(InputError, TilingError):  # If it matters, building the piece will say so.
        old = loading.load(source)
        if (old.page, old.caption) != (preset.page, preset.caption) and not preset.edit:
            _warn_if_redesigned(old, preset, is_recipe=is_picture(find(source)))
        return carried_over(old, preset)
    return preset


def _warn_if_redesigned(old: Preset, new: Preset, *, is_recipe: bool) -> None:
    """A recipe stands for one design, and so does a preset that names points. Any other may change with its page."""
    points = dict(sorted(_points(old).items() & _points(new).items()))
    before, after = _without_points(old), _without_points(new)
    if (before.truchet, before.maze) != (after.truchet, after.maze) or not (is_recipe or points):
        return
    causes = []
    keep: dict[str, object] = {}
    then, now = _counts(before), _counts(after)
    if then and now and then != now:
        causes.append(f"this page holds {now[0]} × {now[1]} instead of {then[0]} × {then[1]}")
        keep |= {f"{new.subject}.columns": then[0], f"{new.subject}.rows": then[1]}
    if points and (moved := _moved(points, before, after.changed(keep))):
        causes.append("points in millimetres name other cells on this page")
        keep |= moved
    if causes:
        settings = " ".join(f"--set {key}={value}" for key, value in keep.items())
        log.warning("%s: %s, so the design changes; to keep it, add %s", new.origin, ", and ".join(causes), settings)


def _points(preset: Preset) -> dict[str, tuple[Point, ...]]:
    """Of each setting that holds one or more."""
    points = {}
    for key in _POINTS:
        value = preset.value_of(key)
        if value and isinstance(value, tuple):
            points[key] = value if isinstance(value[0], tuple) else (value,)
    return points


def _without_points(preset: Preset) -> Preset:
    ends = {key: None for key in _points(preset) if not key.startswith("solution")}
    return preset.changed({**ends, "solution": None})


def _moved(points: dict[str, tuple[Point, ...]], old: Preset, new: Preset) -> dict[str, str]:
    """Each setting's points, where they fall on the new page, if any has moved."""
    from mazeart.subjects import scene_of

    with silenced():
        then, now = (scene_of(preset).placement for preset in (old, new))
    before = {key: np.array(pairs) @ [1, 1j] for key, pairs in points.items()}
    after = {key: now.points(then.points_back(places)) for key, places in before.items()}
    if all(np.abs(after[key] - before[key]).max() < _UNMOVED for key in points):
        return {}
    return {key: _for_a_shell(places) for key, places in after.items()}


def _for_a_shell(places: Points) -> str:
    pairs = [f"{place.real:.2f},{place.imag:.2f}" for place in places]
    return pairs[0] if len(pairs) == 1 else f'"[[{"],[".join(pairs)}]]"'


def _counts(preset: Preset) -> tuple[int, int] | None:
    """Columns and rows, where they may follow from the page."""
    from mazeart.preset.automatic import TilingSettings
    from mazeart.styling.sheet import Sheet
    from mazeart.subjects.grid.counts import grid_counts
    from mazeart.subjects.tiling.counts import grid_size

    tiling, maze = preset.truchet, preset.maze
    if preset.reveal:
        return None
    if tiling and not (tiling.has_figure or tiling.form):
        return grid_size(TilingSettings.of(preset), Sheet(preset).room)
    if maze and not (maze.has_figure or maze.file):
        return grid_counts(maze, Sheet(preset).room, shaped=False)
    return None
