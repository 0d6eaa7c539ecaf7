"""Any tiling as a valid maze, with doors between its regions. In a shape, the outline is its frame."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.bridges import in_one_piece
from mazeart.maze.choice.edits import TURN
from mazeart.maze.design import Design, Neck
from mazeart.maze.ends import Site, choose_ends
from mazeart.maze.graph import Graph
from mazeart.maze.model import End
from mazeart.maze.request import Request
from mazeart.maze.tiled.floor import Floor, Ground, census, has_even_lanes, maze_on, tiled_design, typical_width
from mazeart.maze.tiled.gaps import WIDEST, Doors, doors_in
from mazeart.maze.tiled.gates import LEAST_CHORD, box_frame, cramped_frame_gates, frame_gates, outline_gates
from mazeart.maze.tiled.rims import squared_off
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints, with_gaps
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_RIM_GAP = 0.55
"""In a shape, how far walls keep from the outline, in smallest tiles."""
_RIM_GAP_IN_WALLS = 2.2
"""And in their own thicknesses, so that ink leaves that way open."""
_BRIDGE, _NARROWEST_GATE = 1.8, 0.8
"""In those gaps."""
_WIDER_GAPS = (1, 1.15, 1.3, 1.5, 1.8)
"""Tried in turn, where the outline happens to cut off a region too small for a door."""
_SMALLEST = 0.15
"""An outline cuts curves to any length, and those too short for a door of this width get none."""
_NO_ROOM = 'some regions of these tiles are too small for a door; simplify the motifs, or use "none"'


def with_doors(ground: Ground, request: Request) -> Design:
    box = ground.box
    if ground.bounds:
        ground = ground._replace(bounds=in_one_piece(ground.bounds, _BRIDGE * _rim_gap(ground)))
    topology, doors = _cut(ground, request, box)
    walls = cache(partial(_opened_strands, topology, doors, ground.thickness))
    floor = Floor(ground.tiling, ground.thickness, _joined_lanes(ground, topology, doors), lambda: walls().segments)
    ends = choose_ends(_site(ground, topology, floor), request.ends, "truchet")
    openings = [end for end in ends if end.opening is not None]
    frame = cache(partial(_frame, topology, openings))

    def obstacles() -> Segments:
        return Segments.concat([walls().segments, frame().segments]) if ground.bounds else walls().segments

    maze = maze_on(floor, ends, typical_width(ground.tiling), None if has_even_lanes(ground) else obstacles)
    plain = tiled_design(ground, lambda: topology, lambda: floor, lambda: maze)

    @cache
    def necks() -> list[Neck]:
        found = [*plain.necks(), _tightest_door(topology, doors, ground.thickness)]
        found += [Neck(end.width * LEAST_CHORD, at_frame=True) for end in openings]
        if ground.bounds:  # A curve may come as near to an outline as it likes.
            found.append(Neck(0, at_frame=True))
        return found

    return replace(
        plain,
        walls=walls,
        unrounded_walls=walls,
        frame=frame,
        necks=necks,
        box=box,
        figures=lambda: census(topology, doors=len(doors.lines)),
        is_maze=True,
    )


def _rim_gap(ground: Ground) -> float:
    return max(_RIM_GAP * ground.tiling.smallest, _RIM_GAP_IN_WALLS * ground.thickness)


def _cut(ground: Ground, request: Request, box: Box) -> tuple[Topology, Doors]:
    edits = [edit for edit in request.edits if edit.do != TURN]
    whole = Topology(ground.tiling)
    bounds = ground.bounds
    if bounds is None:
        if doors := doors_in(whole, request.seed, edits, box):
            return whole, doors
        raise InputError(_NO_ROOM, "truchet.maze")
    gap = _rim_gap(ground)
    # At the tiling's own border, curves end as they always do.
    edge = bounds if bounds.shaped else replace(bounds, outer=Rectangle(ground.box.grown(1 + 2 * gap)))
    outline = bounds.outline
    for wider in _WIDER_GAPS:
        curves = squared_off(whole.curves, edge.outline, wider * gap)
        trimmed = Trimmed(whole.tiling, outline, curves, lambda: whole.ink)
        if doors := doors_in(trimmed, request.seed, edits, box, _SMALLEST * ground.tiling.smallest):
            return trimmed, doors
    raise InputError(_NO_ROOM, "truchet.maze")


def _joined_lanes(ground: Ground, topology: Topology, doors: Doors) -> Graph | Network:
    lanes = topology.lanes
    if ground.tiling.tile_set.traits.corner_cells and not ground.bounds:
        ends = np.vstack([lanes.ends, doors.landings]).astype(np.int32)
        return Graph(lanes.vertices, ends, Paths.concat([Paths.apart(lanes.segments), doors.lines]))
    sills = len(lanes.vertices) + np.arange(2 * len(doors.lines)).reshape(-1, 2)
    stops = np.column_stack([doors.landings[:, 0], sills, doors.landings[:, 1]])
    steps = np.stack([stops[:, :-1], stops[:, 1:]], axis=2).reshape(-1, 2)
    vertices = np.append(lanes.vertices, doors.lines.segments.end.reshape(-1, 3)[:, :2])
    ends = np.vstack([lanes.ends, steps]).astype(np.int32)
    return Network(vertices, ends, np.append(lanes.sweep, np.zeros(len(steps))))


def _site(ground: Ground, topology: Topology, floor: Floor) -> Site:
    places = topology.lanes.vertices
    if ground.bounds:
        gap = _rim_gap(ground)
        least = _NARROWEST_GATE * gap + ground.thickness / 2
        gates = outline_gates(places, topology.curves, ground.bounds, WIDEST + gap, least, ground.tiling.smallest)
        return Site(floor.graph, gates, ground.box, floor.locate)
    at_frame = (ground.tiling, topology.curves, np.arange(len(places)), places, ground.thickness)
    gates = frame_gates(*at_frame, on_every_side=False)
    return Site(floor.graph, gates, ground.box, floor.locate, partial(cramped_frame_gates, *at_frame))


def _opened_strands(topology: Topology, doors: Doors, thickness: float) -> Paths:
    gaps, box = doors.gaps, topology.tiling.box
    walls = with_gaps(topology.strands, gaps.strand, gaps.along, gaps.width + thickness)
    # What a door leaves beside the frame may be no more than a bump on it.
    bumps = (box.touches(walls.starts) != box.touches(walls.ends)) & (walls.lengths < thickness)
    return walls[~bumps]


def _frame(topology: Topology, openings: list[End]) -> Paths:
    if not isinstance(topology, Trimmed):
        return box_frame(topology.tiling.box, topology.curves, openings)
    ring, along = topology.outline.way_round(np.array([end.opening for end in openings], complex))
    return with_gaps(topology.cut.rim, ring, along, np.array([end.width for end in openings]))


def _tightest_door(topology: Topology, doors: Doors, thickness: float) -> Neck:
    """A gap is measured along its curve, so the way through is only its chord."""
    curves = topology.strands.segments
    length = float(doors.gaps.width.min(initial=WIDEST)) + thickness
    diameter = 2 * curves.radii[curves.curved].min(initial=WIDEST * 1e6)
    chord = diameter * np.sin(min(length / diameter, np.pi / 2))
    has_corners = np.abs(joints(topology.strands)[1]).max(initial=0) > 1e-3
    return Neck(chord * LEAST_CHORD if has_corners else chord)
