from mazeart.preset.schema import Settings
from mazeart.subjects.base import Subject


def subject_of(settings: Settings) -> Subject:
    # Each is imported on use, as a poster's time is mostly start-up.
    if settings.truchet:
        from mazeart.subjects.tiling import TilingSubject

        return TilingSubject(settings)
    if settings.maze and settings.maze.file:
        from mazeart.subjects.text_maze import TextMazeSubject

        return TextMazeSubject.of_file(settings)
    if settings.maze:
        from mazeart.subjects.generated_maze import GeneratedMaze

        return GeneratedMaze(settings)
    from mazeart.subjects.sudoku import SudokuSubject

    return SudokuSubject(settings)
