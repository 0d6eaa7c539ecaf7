"""Settings in, scene out."""

from functools import partial

from mazeart.preset.schema import Settings
from mazeart.styling.scene import Scene
from mazeart.subjects.request import check_request, sized_for_edits, sized_for_level
from truchet import Tiling


def scene_of(settings: Settings, tiling: Tiling | None = None) -> Scene:
    check_request(settings, tiling)
    if not settings.inset:
        return _scene_of(settings, tiling)
    from mazeart.subjects.inset import with_room

    return with_room(partial(_scene_of, tiling=tiling), settings, fixed=tiling is not None)


def _scene_of(settings: Settings, tiling: Tiling | None) -> Scene:
    if settings.truchet and settings.reveal and not (tiling or settings.truchet.form):
        from mazeart.subjects.tiling.counts import with_levels_for_reveal

        settings = with_levels_for_reveal(settings)
    settings = sized_for_level(sized_for_edits(settings), tiling)
    # Each is imported on use, as a poster's time is mostly start-up.
    if settings.truchet and settings.truchet.form:
        from mazeart.subjects.tiling.forms.scene import form_scene

        return form_scene(settings)
    if settings.truchet:
        from mazeart.subjects.tiling.scene import tiling_scene

        return tiling_scene(settings, tiling)
    if settings.maze and settings.maze.file:
        from mazeart.subjects.imported.text import file_scene

        return file_scene(settings)
    if settings.maze:
        from mazeart.subjects.grid.generated import generated_scene

        return generated_scene(settings)
    from mazeart.subjects.sudoku import sudoku_scene

    return sudoku_scene(settings)
