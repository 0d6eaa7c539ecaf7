"""Edits remember the columns and rows on which they were made."""

import msgspec

from mazeart.base.errors import silenced
from mazeart.maze.design import Design
from mazeart.preset.loading import Preset
from mazeart.styling.scene import Scene


def with_counts(preset: Preset, scene: Scene) -> Preset:
    """With those of the scene in each edit that has none."""
    if not (preset.edit and isinstance(scene.corridors, Design)):
        return preset
    counts = scene.corridors.counts
    edits = tuple(msgspec.structs.replace(edit, counts=edit.counts or counts) for edit in preset.edit)
    return msgspec.structs.replace(preset, edit=edits)


def carried_over(old: Preset, new: Preset) -> Preset:
    """`new` is `old` with some settings changed. If those may change its counts, its edits keep the old ones."""

    def layout(preset: Preset) -> object:
        paper = preset.page if preset.page.in_pixels else msgspec.structs.replace(preset.page, dpi=0)
        return preset.truchet, preset.maze, paper, preset.caption, preset.inset, preset.reveal

    if old.edit != new.edit or all(edit.counts for edit in new.edit) or layout(old) == layout(new):
        return new
    from mazeart.subjects import scene_of

    with silenced():
        return with_counts(new, scene_of(msgspec.structs.replace(old, edit=())))
