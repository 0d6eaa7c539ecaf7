"""The phase of a place in a `drift`: how many lengths of the palette it lies along its strand, or from the start."""

import numpy as np

from mazeart.base.colours import WHITE
from mazeart.drawing.linework import specks
from mazeart.drawing.model import Stroke
from mazeart.maze.graph import Graph
from mazeart.motion.shot import Shot
from mazeart.motion.tracks import Track, inked_lines, under_bridges
from mazeart.styling.overlays import level_passages, lone_cells, passages
from truchet.arrays import Flags, Indices, Reals
from truchet.chance import uniform
from truchet.geometry.paths import Paths

_WAVELENGTH = 0.9
"""Of the art's longer side: how far along a strand the palette comes again."""
_MOST_WAVES = 6
"""From a maze's start to its far end. With more, the colours would be confetti."""
_WALL_PIXELS = 1.6
"""A line so wide leaves no way through between its pixels."""


def _wavelength(shot: Shot) -> float:
    """In pixels."""
    return _WAVELENGTH * shot.scene.extent.longer_side * shot.pixels_per_unit


def along_strands(shot: Shot, strands: Paths) -> tuple[Track, Reals]:
    """A loop holds a whole number of waves, so that it has no join. A small one holds none, and pulses."""
    strands = shot.from_scene(strands)
    track = Track.of(strands)
    lengths = strands.lengths.clip(1e-9)
    waves = (lengths / _wavelength(shot)).clip(max=4 * _MOST_WAVES)
    waves = np.where(strands.closed, np.rint(waves + 0.3), waves)
    head_start = uniform(shot.styler.settings.seed, "drift", np.arange(len(strands)))
    return track, head_start[track.owner] + track.along * (waves / lengths)[track.owner]


def through(shot: Shot, graph: Graph, start: int) -> tuple[Track, Reals]:
    """Outwards from the start, and in each other piece of the graph from a cell of its own."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    piece = graph.pieces[1]
    roots = np.unique(piece, return_index=True)[1]
    roots[piece[start]] = start
    lengths = graph.lengths.clip(1e-9) * shot.pixels_per_unit
    links = csr_array((lengths, graph.ends.T), shape=(len(graph), len(graph)))
    distances = dijkstra(links, False, roots, min_only=True)
    wavelength = max(_wavelength(shot), distances.max() / _MOST_WAVES)
    of_cells = distances / wavelength + uniform(shot.styler.settings.seed, "drift", piece)
    level = level_passages(graph)
    lone = np.flatnonzero(lone_cells(graph))
    spots = specks(shot.points(graph.positions[lone]), 1e-3)
    lines = Paths.concat([shot.from_scene(graph.centre_lines(2 * level)), spots])
    first, last = of_cells[np.vstack([graph.ends[level], np.column_stack([lone, lone])])].T
    track = Track.of(lines)
    return track, first[track.owner] + track.along * ((last - first) / lines.lengths.clip(1e-9))[track.owner]


def on_lines(shot: Shot, middles: Track, phases: Reals, pixels: Indices) -> Reals:
    """By way of the lines as they show, so that at a crossing a pixel belongs to the upper."""
    seen = Track.of(shot.from_scene(inked_lines(shot.styler)))
    station, _ = seen.nearest(shot.places(pixels))
    return np.asarray(phases[middles.beside(seen)][station])


def in_corridors(shot: Shot, pixels: Indices) -> Reals:
    """Phases spread from the middles of the corridors a pixel at a time, and through no wall."""
    from scipy.ndimage import distance_transform_edt

    styler = shot.styler
    width, height = shot.size
    maze = styler.corridors.maze
    track, phases = through(shot, maze.graph, maze.start)
    points = track.points
    if shot.scene.bridges:
        all_lines = passages(maze.graph, level_passages(maze.graph))
        seen = Track.of(shot.from_scene(under_bridges(styler, all_lines)))
        points, phases = seen.points, phases[track.beside(seen)]
    walls = Stroke(shot.scene.line_paths(), WHITE, _WALL_PIXELS / shot.pixels_per_unit)
    is_free = np.zeros(width * height, bool)
    is_free[pixels] = True
    is_free &= shot.cover(walls).ravel() < 128
    field = np.full(width * height, np.nan)
    field[shot.pixels_at(points)] = phases
    field[~is_free] = np.nan
    field = _spread(field.reshape(height, width), is_free.reshape(height, width))
    nearest = distance_transform_edt(np.isnan(field), return_distances=False, return_indices=True)
    return np.asarray(np.nan_to_num(field[*nearest.reshape(2, -1)[:, pixels]]))


def _spread(field: Reals, is_free: Flags) -> Reals:
    """Each free pixel that has no value takes the mean of its neighbours', from those that have one outwards."""
    field = np.pad(field, 1, constant_values=np.nan)
    flat = field.ravel()
    is_waiting = np.pad(is_free, 1).ravel() & np.isnan(flat)
    steps = np.array([-1, 1, -field.shape[1], field.shape[1]])[:, None]
    front = np.flatnonzero(~np.isnan(flat))
    while len(front):
        around = (front + steps).ravel()
        front = np.unique(around[is_waiting[around]])
        flat[front] = np.nanmean(flat[front + steps], axis=0)
        is_waiting[front] = False
    return field[1:-1, 1:-1]
