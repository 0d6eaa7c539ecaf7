"""The wall round a maze that runs to the edge of its page.

Such a maze is made in the very shape of the trim, with its outer wall just beyond it. So the page's edge closes its
corridors, and none is cut. From there outwards all is wall, but for a channel from each opening: wherever the
guillotine falls, it finds the same maze.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mazeart.drawing.model import Fill, Mark, Raster, Stroke
from mazeart.drawing.mosaic import Underlay
from mazeart.maze.model import Maze
from mazeart.styling.lines import is_lined
from mazeart.styling.paints import BY_PLACE, Painting
from mazeart.styling.papers import paper_of
from mazeart.styling.styler import Styler
from truchet.arrays import Points, Reals, as_pairs
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_PATCHES = 160
"""To a side, where the wall changes colour along it."""
_LAP = 0.3
"""Of a patch, the share that lies under the next, so that no seam shows."""
_INTO_THE_RIM = 0.1
"""In tiles. Round one line, the wall is an area with no line to hide the join."""
_SPARE = 1.0
"""Millimetres beyond the paper."""


def with_surround(styler: Styler, floor: Sequence[Mark], lines: Sequence[Mark]) -> list[Mark]:
    """The lines, and the wall round them. That is like the nearest line or, where none are drawn, the nearest fill."""
    tiling = styler.settings.truchet
    if is_lined(styler):
        return [*lines, *_surround(styler, lines, styler.stroke.name)]
    if tiling and tiling.frame:
        return [*lines, *_surround(styler, lines)]
    # The frame of bare fills has a colour of its own, of which a hair would show.
    inner_lines = [_inside(mark, styler.scene.extent) for mark in lines]
    return [*inner_lines, *_surround(styler, floor, styler.fill.name)]


def _inside(mark: Mark, box: Box) -> Mark:
    if not isinstance(mark, Stroke) or not len(mark.paths):
        return mark
    return replace(mark, paths=mark.paths.subset(box.holds(mark.paths.segments.at(0.5))))


def _surround(styler: Styler, marks: Sequence[Mark], painted_by: str = "") -> list[Mark]:
    """`painted_by` names the fill or the stroke that gave the marks their colours."""
    scene = styler.scene
    paper = paper_of(styler.settings.page).media.grown(_SPARE)
    outer = Box.around(np.array([scene.placement.back(corner) for corner in paper.corners]))
    walls = [mark for mark in marks if not isinstance(mark, Raster | Underlay) and len(mark.paths)]
    walls = [mark for mark in walls if mark.colour != styler.casing_colour] or walls
    colours = list(dict.fromkeys(mark.colour for mark in walls)) or [styler.colours.ink]
    inner = scene.extent.grown(-_INTO_THE_RIM * scene.one_stroke)
    patches, places = _patches(inner, outer, styler, _PATCHES if len(colours) > 1 else 1)
    if len(colours) == 1:
        return [Fill(patches, colours[0])]
    if paint := BY_PLACE.get(painted_by):
        colours, which = paint(styler, inner.clamp(places))
    else:
        colours, which = _like_nearest(walls, places, scene.unit)
    return [Fill(patches[which == each], colours[each]) for each in np.unique(which).tolist()]


def _like_nearest(walls: Sequence[Fill | Stroke], places: Points, unit: float) -> Painting:
    from scipy.spatial import KDTree

    colours = list(dict.fromkeys(mark.colour for mark in walls))
    points = [mark.paths.divided(mark.paths.segments.lengths * 2 / unit).segments.at(0.5) for mark in walls]
    colour_at = np.repeat([colours.index(mark.colour) for mark in walls], [len(each) for each in points])
    _, nearest = KDTree(as_pairs(np.concatenate(points)), balanced_tree=False).query(as_pairs(places))
    return colours, colour_at[nearest]


def _patches(inner: Box, outer: Box, styler: Styler, count: int) -> tuple[Paths, Points]:
    """Rectangles that fill the space between two boxes, and the place on the inner one that each touches."""
    corners = []
    places = []
    for side in range(4):
        along = 1j**side
        outward = -1j * along
        start = inner.corners[side]
        depth = ((outer.corners[side] - start) / outward).real
        first = ((outer.corners[side] - start) / along).real
        last = ((outer.corners[(side + 1) % 4] - start) / along).real
        gaps = _openings(styler.corridors.maze, start, along, styler.corridors.thickness)
        cuts = np.unique(np.append(np.linspace(first, last, count + 1), gaps))
        begin, finish = cuts[:-1], cuts[1:]
        middle = (begin + finish) / 2
        is_wall = np.asarray(((middle[:, None] < gaps[:, 0]) | (middle[:, None] > gaps[:, 1])).all(axis=1))
        finish = finish + _LAP * np.append(np.diff(finish) * is_wall[1:], 0)
        near = start + along * np.column_stack([finish, begin])[is_wall]
        corners.append(np.hstack([near, near[:, ::-1] + outward * depth]))
        places.append(start + along * middle[is_wall])
    points = np.vstack(corners)
    return Paths.polylines(points.ravel(), np.arange(points.size) // 4, closed=True), np.concatenate(places)


def _openings(maze: Maze, start: complex, along: complex, thickness: float) -> Reals:
    """From where to where along one side each of its openings is clear."""
    spans = []
    for end in maze.openings:
        assert end.opening is not None
        place = (end.opening - start) / along
        faces_out = (end.outward / along).imag < -0.5
        if faces_out and place.imag < thickness + end.width / 4:
            half = max(end.width - thickness, 0) / 2
            spans.append((place.real - half, place.real + half))
    return np.reshape(spans, (-1, 2))
