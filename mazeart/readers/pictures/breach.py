"""Finding what shuts a maze that should be open: a pencil mark, a watermark or a crease is weaker than its walls."""

import numpy as np
from scipy import ndimage

from mazeart.readers.images import EIGHT
from mazeart.readers.pictures.floor_plan import FloorPlan
from mazeart.readers.pictures.ink import Pixel
from mazeart.readers.pictures.measures import thickened
from mazeart.readers.pictures.skeleton import way_over

_TOLL = 20
"""Corridors that a route would rather walk than cross one pixel of ink."""
_MOST = 12
"""With more in the way, the ink is no stray mark but, say, a solution drawn in. It is better left out whole."""
_WIDTH = 0.8
"""Corridors: of the opening that is made."""


def breached(plan: FloorPlan, start: Pixel, finish: Pixel) -> FloorPlan | None:
    """With the least weak ink cleared that lets them meet, if any will. Bold ink is never crossed."""
    ink = plan.ink
    weak = plan.walls & plan.area & ~ink.on_grid(ink.source.bold)
    if not weak.any():
        return None
    goal = np.zeros_like(weak)
    goal[finish] = True
    way = way_over((plan.rooms > 0) | weak, 1 + _TOLL * ink.corridor * weak, start, goal)
    if way is None:
        return None
    crossed = np.zeros_like(weak)
    crossed[way] = weak[way]
    opening = thickened(crossed, _WIDTH * ink.corridor) & weak
    if ndimage.label(opening, EIGHT)[1] > _MOST:
        return None
    return FloorPlan(ink, plan.area, fence=plan.is_fenced, walls=plan.walls & ~opening)


def restored(plan: FloorPlan, stops: list[Pixel]) -> FloorPlan:
    """With the ink put back that its reading left out, except on the way through any gap that is an end."""
    ink = plan.ink
    left_out = ink.on_grid(ink.source.found & ~ink.drawn)
    doorways = np.zeros_like(plan.area)
    for gap in set(plan.gaps) & set(stops):
        doorways[gap] = True
    if doorways.any():
        left_out &= plan.area & ~thickened(doorways, 2 * ink.corridor)
    return FloorPlan(ink, plan.area, fence=plan.is_fenced, walls=plan.walls | left_out)
