"""What a preset asks of any tiling or generated maze, such as a difficulty and edits, and whether it can have that."""

from msgspec import structs

from mazeart.base.errors import InputError
from mazeart.maze.choice.edits import TURN, Edit
from mazeart.maze.choice.levels import LEVELS, Level
from mazeart.maze.ends import EndRequest
from mazeart.maze.grid.grids import GRIDS
from mazeart.maze.request import Request
from mazeart.maze.tiled.modes import MODES
from mazeart.preset.automatic import TilingSettings, fill_of
from mazeart.preset.colouring import STROKES
from mazeart.preset.schema import Settings
from truchet import Tiling
from truchet.geometry.outline import Outline

_MOST_EDITS = 1000
"""Each mends the whole tree."""
_USUAL_CELLS = 24
_IN_A_SHAPE, _IN_A_MASK = 1.7, 2.6
"""How many times the columns of a rectangle a figure needs to be known."""


def with_options(settings: Settings, **changes: object) -> Settings:
    """With these changed in its [truchet] or its [maze]."""
    section = settings.subject
    return structs.replace(settings, **{section: structs.replace(getattr(settings, section), **changes)})


def check_request(settings: Settings, tiling: Tiling | None) -> None:
    options = settings.truchet or settings.maze
    is_made = options is not None and not (settings.maze and settings.maze.file)
    for section in ("edit", "inset", "reveal"):
        if getattr(settings, section) and not is_made:
            raise InputError("needs a tiling or a generated maze; remove it", section)
    has_image = is_made and options is not None and options.image
    for setting, kind in (("stroke", STROKES[settings.style.stroke]), ("fill", fill_of(settings, tiling))):
        if kind.by_picture and not has_image and not settings.sudoku:
            problem = "needs a picture to take its colours from; set truchet.image or maze.image"
            raise InputError(problem, f"style.{setting}")
    tiled = TilingSettings.of(settings, tiling) if settings.truchet else None
    _check_edits(settings, tiled)
    if options and options.difficulty:
        _check_difficulty(settings, tiled)


def _check_edits(settings: Settings, tiled: TilingSettings | None) -> None:
    if len(settings.edit) > _MOST_EDITS:
        raise InputError(f"has {len(settings.edit):,} entries, and the limit is {_MOST_EDITS:,}; use a layout", "edit")
    for number, edit in enumerate(settings.edit, 1):
        if edit.do != TURN and tiled and not tiled.mode.is_maze:
            from mazeart.subjects.tiling.rules import way_to_a_maze

            problem = "needs a maze, in which a wall can be told from a way"
            raise InputError(f'{problem}; use do = "turn", or {way_to_a_maze(tiled)}', f"edit[{number}]")


def _check_difficulty(settings: Settings, tiled: TilingSettings | None) -> None:
    mode = tiled.mode if tiled else None
    cannot_turn = tiled and MODES["turn"].obstacle(tiled.tile_set)
    obstacles = (
        (settings.maze and settings.maze.file, "cannot change a maze that is read from a file; remove it"),
        (cannot_turn, 'needs tiles that can make a perfect maze, such as "arc" or "hex"'),
        (mode and not (mode.turns and mode.is_maze), 'needs a maze with just one route; set truchet.maze = "turn"'),
        (settings.reveal, "would move the route that paints the [reveal]; remove one or the other"),
        (settings.maze and settings.maze.braid, "would be undone by the short cuts of maze.braid; remove one of them"),
    )
    for applies, problem in obstacles:
        if applies:
            raise InputError(problem, f"{settings.subject}.difficulty")


def _level_of(settings: Settings) -> Level | None:
    options = settings.truchet or settings.maze
    return LEVELS[options.difficulty] if options and options.difficulty else None


def sized_for_level(settings: Settings, tiling: Tiling | None) -> Settings:
    """With automatic columns that suit the level. A word, a picture or a form keeps those that it needs."""
    options = settings.truchet or settings.maze
    level = _level_of(settings)
    if options is None or level is None or level.size == 1:
        return settings
    has_own_size = settings.truchet and (settings.truchet.layout or settings.truchet.form)
    if has_own_size or options.columns or options.rows or options.text or options.image:
        return settings
    if settings.truchet:
        tile_set = TilingSettings.of(settings, tiling).tile_set
        columns = max(tile_set.traits.columns * level.size, tile_set.fewest_columns)
    else:
        columns = _USUAL_CELLS * level.size
    if options.mask:
        columns *= _IN_A_MASK
    elif options.shape or settings.inset:
        columns *= _IN_A_SHAPE
    return with_options(settings, columns=round(columns))


def sized_for_edits(settings: Settings) -> Settings:
    """Counts that are automatic become those on which the edits were made, so that those hold on any paper."""
    options = settings.truchet or settings.maze
    counts = next((edit.counts for edit in settings.edit if edit.counts), None)
    if options is None or counts is None:
        return settings
    if settings.truchet:
        follows_page = not (settings.truchet.form or settings.truchet.layout)
    else:  # Rings are the same on any paper, and floors may be laid out anew.
        follows_page = settings.maze is not None and settings.maze.floors == 1 and not GRIDS[settings.maze.grid].round
    columns, rows = counts
    if not follows_page or options.columns not in (None, columns) or options.rows not in (None, rows):
        return settings
    return with_options(settings, columns=columns, rows=rows)


def request_of(
    settings: Settings, seed: int, ends: tuple[EndRequest, EndRequest], figure: Outline | None, counts: tuple[int, int]
) -> Request:
    return Request(seed, ends, figure, _level_of(settings), _edits_of(settings, counts))


def _edits_of(settings: Settings, counts: tuple[int, int]) -> tuple[Edit, ...]:
    """The art has so many columns and rows. An edit that was made on others would land on something else."""
    section = settings.subject
    for number, edit in enumerate(settings.edit, 1):
        if edit.counts not in (None, counts):
            assert edit.counts is not None
            columns, rows = edit.counts
            problem = f"was made on {columns} × {rows}, and would land elsewhere on {counts[0]} × {counts[1]}"
            cure = f"set {section}.columns = {columns} and {section}.rows = {rows}, or remove the edits with edit = []"
            raise InputError(f"{problem}; {cure}", f"edit[{number}]")
    return tuple(Edit(number, edit.at, edit.do) for number, edit in enumerate(settings.edit, 1))
