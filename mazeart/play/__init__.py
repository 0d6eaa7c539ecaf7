"""A maze as one HTML file, to be played with no server and no network.

The file holds the poster as curves, the middles of the corridors as tracks, and a script that runs a line along them.
It holds no route and no recipe: the script finds its hints by searching the tracks.
"""

import base64
import html
import io
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import NamedTuple

import msgspec
import numpy as np

from mazeart.base.colours import BLACK, WHITE, Colour
from mazeart.drawing.model import Drawing, Mark, Raster, Stroke
from mazeart.play.packing import Pack
from mazeart.play.poster import packed_marks
from mazeart.play.tracks import Tracks
from mazeart.preset.schema import PlayLabels
from truchet.geometry.box import Box

_PARTS = ("unpack.js", "poster.js", "network.js", "trail.js", "steering.js", "view.js", "board.js")
_SCRIPTS = (*_PARTS, "game.js", "pointers.js", "keys.js", "frames.js", "start.js")
"""They are joined into one module, in this order."""
_STEPS_ACROSS = 120
"""Places are rounded to this share of a corridor, which is under a pixel when a corridor is as wide as a finger."""
_COARSEST_MM = 0.04
"""However wide the corridors are, letters must stay smooth."""
_LEAST_CONTRAST = 6
_MARGIN = 0.03
_GOLD = Colour(255, 190, 0)
_DARK = 130
"""A line with no channel above this would glow like soot, and so glows in gold."""
_STILL_PIXELS, _STILL_QUALITY = 640, 55


class Game(NamedTuple):
    poster: Drawing
    tracks: Tracks
    figure: Sequence[Mark]
    """The route as it paints a hidden figure, if it does, for the finish."""
    rider: Sequence[Mark]
    """The start's picture, if it has one, which travels at the head of the line."""
    line: Colour
    ink: Colour
    """For words on the poster's paper."""
    labels: PlayLabels


def page_of(game: Game) -> bytes:
    poster, labels = game.poster, game.labels
    pack = Pack(min(float(game.tracks.rooms.min()) / _STEPS_ACROSS, _COARSEST_MM))
    paper = poster.background.over(WHITE)
    contents: dict[str, object] = {
        "box": _drawn_part(list(poster.marks()))._asdict(),
        "paper": paper.hex,
        "line": game.line.hex,
        "glow": (_GOLD if max(game.line[:3]) < _DARK else game.line).hex,
        "labels": msgspec.to_builtins(labels),
        "marks": packed_marks(poster.marks(), pack),
        "figure": packed_marks(game.figure, pack),
        "tracks": game.tracks.packed(pack),
    }
    if game.rider:
        contents["rider"] = {"marks": packed_marks(game.rider, pack), "box": _drawn_part(game.rider)._asdict()}
    return (
        Template(_source("index.html"))
        .substitute(
            {name: html.escape(getattr(labels, name)) for name in labels.__struct_fields__},
            title=html.escape(" ".join(poster.title.split()) or labels.maze),
            paper=paper.hex,
            ink=_readable(game.ink, paper).hex,
            line=game.line.hex,
            still=_still(poster),
            style=_source("style.css"),
            # With no "<" in it, no word of a user's can end the element.
            contents=json.dumps(contents | pack.finished(), separators=(",", ":")).replace("<", "\\u003c"),
            script="\n".join(map(_source, _SCRIPTS)),
        )
        .encode(errors="xmlcharrefreplace")
    )


def _readable(ink: Colour, paper: Colour) -> Colour:
    """Walls may be dim, but buttons may not."""
    extreme = max(WHITE, BLACK, key=lambda colour: _contrast(colour, paper))
    tints = (ink.solid.towards(extreme, tenths / 10) for tenths in range(10))
    return next((tint for tint in tints if _contrast(tint, paper) >= _LEAST_CONTRAST), extreme)


def _contrast(one: Colour, other: Colour) -> float:
    """As WCAG defines it, with a plain gamma."""
    luminances = (np.array([one[:3], other[:3]]) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722] + 0.05
    return float(luminances.max() / luminances.min())


def _drawn_part(marks: Sequence[Mark]) -> Box:
    """A phone has no room for wide margins, and its screen is the paper's colour anyway."""
    boxes = (mark.box if isinstance(mark, Raster) else mark.paths.bounds for mark in marks)
    drawn = Box.around(np.concatenate([box.corners for box in boxes]))
    widest = max((mark.width for mark in marks if isinstance(mark, Stroke)), default=0)
    return drawn.grown(_MARGIN * max(drawn.width, drawn.height) + widest / 2)


def _source(name: str) -> str:
    return (files(__name__) / "page" / name).read_text("utf-8")


def _still(poster: Drawing) -> str:
    """For the previews of mail and messages, which run no scripts."""
    from mazeart.render.frames import as_image

    encoded = io.BytesIO()
    as_image(poster.within(_STILL_PIXELS)).save(encoded, "WEBP", quality=_STILL_QUALITY)
    return base64.b64encode(encoded.getvalue()).decode()
