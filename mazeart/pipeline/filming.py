"""Films of a piece, and of a solver's search."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import StrPath, exists
from mazeart.base.units import INCH
from mazeart.drawing.model import Paper
from mazeart.motion import film_of, frame_count, kind_of
from mazeart.motion.shot import Fall, Shot, Solved
from mazeart.pipeline.attempt import Attempt
from mazeart.pipeline.piece import Piece, reporting
from mazeart.preset.automatic import TilingSettings
from mazeart.preset.loading import Preset
from mazeart.preset.schema import Motion, Page, Settings
from mazeart.render.frames import Film, Frame, frame_of, image_of
from mazeart.render.gif import write_gif
from mazeart.render.webp import write_webp
from mazeart.styling.papers import paper_of, sheet_of
from mazeart.subjects.widths import with_room_for_casing
from truchet import Tiling
from truchet.geometry.box import Box

LONGEST_SIDE, MOST_PIXELS = 4096, 4096 * 2304
"""The largest picture in H.264's level 5.2, which is as far as phones go."""
_FOR_PHONES = 1080, 1920
"""The most that the shorter side and the longer side of a poster's film have."""
_FASTEST_GIF = 50
"""Browsers slow a frame of under two hundredths of a second to a tenth."""
_SEARCH = Motion(seconds=5, fps=16)
"""Unless there is a [motion]. Each frame of a search is drawn anew, so it has few."""
_SEARCHING = 0.6
"""The share of that film before the answer shows."""
_LEAST_DIGITS = 4
_WRITERS = {"gif": write_gif, "webp": write_webp}
"""Those that need no extra."""


def paper_for(settings: Settings, *, is_photo: bool = False) -> Paper:
    """The page in its own pixels. One that is too large, and whose pixels nobody chose, is brought down."""
    page = settings.page
    paper = paper_of(page)
    width, height = paper.pixels
    if max(width, height) <= LONGEST_SIDE and width * height <= MOST_PIXELS:
        return paper
    too_large = f"{width:,} × {height:,} pixels is more than a film can have"
    if (page.in_pixels or page.dpi != Page().dpi) and not is_photo:
        limit = f"{LONGEST_SIDE:,} a side and {MOST_PIXELS / 1e6:.1f} million in all"
        setting, fix = ("page.size", "use a smaller size") if page.in_pixels else ("page.dpi", "lower it")
        raise InputError(f"{too_large}, which is {limit}; {fix}", setting)
    shrink = min(most / side for most, side in zip(_FOR_PHONES, sorted(paper.pixels), strict=True))
    even = [max(2 * round(side * shrink / 2), 2) for side in paper.pixels]
    dpi = paper.dpi * shrink
    half = complex(*even) / 2 * INCH / dpi
    middle = paper.media.centre
    media = Box((middle - half).real, (middle - half).imag, (middle + half).real, (middle + half).imag)
    choice = "" if is_photo else "; page.dpi or page.size chooses another size"
    log.info("%s, so it is %s × %s%s.", too_large, *(f"{side:,}" for side in even), choice)
    return replace(paper, media=media, dpi=dpi)


def at_poster_scale(preset: Preset, poster: Page) -> Preset:
    """A preset for paper that was given a size in pixels, at the dpi that keeps its shorter side as long.

    At 300 dpi a screen is a small card, which a poster's margins and hub would fill.
    """
    if poster.in_pixels or not preset.page.in_pixels:
        return preset
    shrink = sheet_of(preset.page).trim.shorter_side / sheet_of(poster).trim.shorter_side
    dpi = max(round(preset.page.dpi * shrink, 1), 1)
    log.info("page.dpi is %g, so that lengths keep their share of the page.", dpi)
    return preset.changed({"page.dpi": dpi})


def check(settings: Settings, kind: str) -> None:
    """Refuse what the format cannot do. It costs nothing, so callers check before they build."""
    if kind == "gif" and settings.motion and settings.motion.fps > _FASTEST_GIF:
        raise InputError(f"is too fast for a GIF; use at most {_FASTEST_GIF}, or write .mp4 or .webp", "motion.fps")
    writer(kind)


def writer(kind: str) -> Callable[[Film, BinaryIO], None]:
    if kind in _WRITERS:
        return _WRITERS[kind]
    try:
        from mazeart.render.mp4 import write_mp4
    except ModuleNotFoundError:
        raise InputError('MP4 needs the video extra: pip install ".[video]"; .gif and .webp need nothing') from None
    return write_mp4


def _shot(piece: Piece, paper: Paper) -> Shot:
    @cache
    def solved() -> Solved:
        attempt = piece.own_attempt or piece.attempt()
        return Solved(piece.solved(attempt), attempt.route.line)

    def retiled(tiling: Tiling | None) -> Shot:
        # Edits are in the tiles that it is given already.
        preset = piece.preset.changed({"edit": []}) if tiling else piece.preset.changed(seed=piece.preset.seed + 1)
        return _shot(piece.retiled(preset, tiling), paper)

    def in_palette(colours: Sequence[Colour]) -> Shot:
        return _shot(piece.under(piece.preset.changed({"style.palette": [colour.hex for colour in colours]})), paper)

    return Shot(
        piece.styler(), paper, piece.drawing, piece.unsolved, solved, retiled, in_palette, partial(_fall, piece)
    )


def _fall(piece: Piece, doublings: int) -> Fall:
    from mazeart.subjects.tiling.forms.counts import tube_of
    from mazeart.subjects.tiling.forms.scene import falling

    preset = piece.preset
    if preset.truchet and preset.truchet.rows is None:
        doubling = tube_of(TilingSettings.of(preset), piece.sheet, falls=True).period or 1
        preset = preset.changed({"truchet.rows": doubling * doublings})
    scene_at, flat, tube, plan = falling(preset)
    scene = with_room_for_casing(scene_at(0), piece.preset)
    corner = complex(plan.form.origin.real, flat.extent.centre.imag) - tube.fall / 2
    window = Box(0, 0, tube.turn.real, tube.fall.imag).placed(1, corner)
    flat = replace(flat, unit=scene.unit, widest_casing=scene.widest_casing)
    return Fall(scene, flat, plan.form, window, plan.bounds.outer, plan.bounds.outline)


def _paper(piece: Piece) -> Paper:
    return paper_for(piece.preset, is_photo=piece.scene.photo is not None)


def kind_for(piece: Piece) -> str:
    """That which is asked for, or else that which suits it."""
    with reporting(piece.preset.origin):
        return kind_of(_shot(piece, paper_of(piece.preset.page)))


def film(piece: Piece) -> Film:
    with reporting(piece.preset.origin):
        return film_of(_shot(piece, _paper(piece)))


def search(piece: Piece, attempt: Attempt) -> Film:
    """The solver's steps at an even pace, and then its answer."""
    motion = piece.preset.motion or _SEARCH
    count = frame_count(motion)
    searching = max(round(_SEARCHING * count), 1)
    with blaming(piece.preset.origin):
        paper = _paper(piece)
    answer = piece.solved(attempt, also_show=["visited"])
    last = frame_of(replace(answer, paper=paper))
    markers = piece.markers(attempt.maze)

    def frame(number: int) -> Frame:
        if number >= searching:
            return last
        layers = attempt.searching(number / searching, (number + 1) / searching)
        return frame_of(replace(piece.compose(over=layers + markers, recipe=attempt.preset), paper=paper))

    return Film(paper.pixels, count, motion.fps, frame, loops=False, is_opaque=answer.background.opaque)


def write(kind: str, piece: Piece, file: BinaryIO, attempt: Attempt | None = None) -> None:
    with blaming(piece.preset.origin):
        check(piece.preset, kind)
    writer(kind)(search(piece, attempt) if attempt else film(piece), file)


def write_frames(piece: Piece, folder: StrPath) -> None:
    """As frame-0001.png and so on. The folder is made if need be."""
    folder = Path(folder)
    count = frame_count(piece.preset.motion or Motion())
    digits = max(len(str(count)), _LEAST_DIGITS)
    is_new = not exists(folder)
    if is_new:
        piece.guard.check(folder)
    elif not folder.is_dir():
        raise InputError("is a file, not a folder for frames; choose another name", source=folder)

    def contents() -> Iterator[bytes]:
        made = film(piece)
        yield from made.each(partial(_as_png, opaque=made.is_opaque))

    try:
        folder.mkdir(exist_ok=True)
        piece.guard.write_series(folder / "frame.png", contents(), count, digits)
    finally:
        if is_new:
            with suppress(OSError):  # It goes only if it is still empty.
                folder.rmdir()


def _as_png(frame: Frame, *, opaque: bool) -> bytes:
    file = io.BytesIO()
    image_of(frame, opaque=opaque).save(file, "PNG", compress_level=2)
    return file.getvalue()
