"""Text in a font made for pens.

The letters are the work of Dr A. V. Hershey (US National Bureau of Standards), in the format of
James Hurt (Cognition, Inc.).
"""

from functools import cache
from typing import Any

import numpy as np

from mazeart.base.errors import log
from mazeart.drawing.lettering import CAP_HEIGHT, REGULAR, SEMIBOLD
from mazeart.drawing.model import Lettering
from truchet.geometry.paths import Paths

_BASELINE, _CAPITAL = 9, 21
_PLAIN_PUNCTUATION = str.maketrans("–—‘’“”\u00a0", "--''\"\" ") | {ord("…"): "..."}


@cache
def _glyphs() -> Any:
    from HersheyFonts import HersheyFonts

    font = HersheyFonts()
    font.load_default_font("futural")
    return font.all_glyphs


def written(line: Lettering) -> Paths:
    """In single strokes; or as outlines, if it is in the user's own font or has a letter beyond ASCII."""
    if line.font not in (REGULAR, SEMIBOLD):
        return line.paths
    text = line.text.translate(_PLAIN_PUNCTUATION)
    if lacking := next((letter for letter in text if not " " <= letter <= "~"), None):
        log.info('The single-stroke font has no "%s", so that line is drawn in outline.', lacking)
        return line.paths
    strokes, x = [], 0
    for glyph in (_glyphs()[letter] for letter in text):
        corner = complex(x - glyph.left_offset, -_BASELINE)
        strokes += [
            Paths.polyline(np.array([complex(*point) for point in stroke]) + corner) for stroke in glyph.strokes
        ]
        x += glyph.char_width
    paths, room = Paths.concat(strokes), line.paths.bounds
    box = paths.bounds
    # The page was laid out for the outlines, so the strokes take no more width than those.
    scale = min(line.size * CAP_HEIGHT / _CAPITAL, room.width / box.width if len(line.text) > 2 else np.inf)
    across = room.left + line.align * room.width - (box.left + line.align * box.width) * scale
    return paths.placed(scale, complex(across, line.anchor.imag))
