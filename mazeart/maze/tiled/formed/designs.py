"""The design of a pattern, a maze or a single line on a form. All its geometry is already bent."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from mazeart.maze.design import Design, Neck
from mazeart.maze.ends import longest_way
from mazeart.maze.model import Maze
from mazeart.maze.request import Request
from mazeart.maze.tiled.corridor import channel, rim_of, walled_in
from mazeart.maze.tiled.floor import Floor, Ground, census, tiled_design
from mazeart.maze.tiled.formed.choosing import Choice, chosen_maze
from mazeart.maze.tiled.formed.ground import BentFloor, FormGround
from mazeart.maze.tiled.turning import necks_of_tiles, shared_floor
from truchet.geometry.forest import components
from truchet.geometry.network import Network, part_of
from truchet.geometry.outline import Polygons
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_NEAR = 3
"""In tiles: every region that the outline cuts has a lane so near to it, even where tiles grow fast."""
_BESIDE = 1e-3
"""Of an edge's length."""
_TILE_REACH = 0.71
"""In its sides: how far from its centre any part of a tile lies."""


def _design(
    ground: FormGround, topology: Callable[[], Topology], floor: Callable[[], Floor], maze: Callable[[], Maze]
) -> Design:
    """Of a pattern. A maze replaces the parts that it changes."""
    flat = ground.flat
    unbent = tiled_design(Ground(flat, ground.thickness, ground.bounds), topology, floor, maze)

    def figures() -> dict[str, int | None]:
        centres = ground.centres_of(ground.tube.one_turn(flat)[0])
        return census(topology(), tiles=int(ground.roll.outline.holds(centres).sum()))

    return replace(
        unbent,
        frame=Paths.empty,
        necks=lambda: [Neck(unbent.tightest * ground.least_scale, scale=ground.least_scale)],
        counts=(ground.tube.columns, ground.tube.period or flat.rows),
        figures=figures,
    )


class _Rolled(Trimmed):
    """A pattern's topology on its form."""

    def __init__(self, ground: FormGround, flat: Topology) -> None:
        super().__init__(ground.flat, ground.roll.outline, ground.roll.curves(flat.curves)[0], Paths.empty)
        self._roll, self._flat = ground.roll, flat

    @cached_property
    def lanes(self) -> Network:
        """One piece in each region. The outline may part a region's lanes, or leave it a sliver that has none."""
        lanes = self._roll.lanes(self._flat.lanes)
        regions = self.regions
        count, piece = components(len(lanes.vertices), lanes.ends)
        reach = _NEAR * self.tiling.tile_set.polygon.side * self._roll.form.scale(lanes.vertices)
        near = np.flatnonzero(~self.outline.clears(lanes.vertices, reach))
        largest_first = near[np.argsort(-np.bincount(piece)[piece[near]], kind="stable")]
        # Only one point of each such piece is looked up, since each costs a scan across the art.
        samples = largest_first[np.sort(np.unique(piece[largest_first], return_index=True)[1])]
        served, first = np.unique(regions.at(lanes.vertices[samples]), return_index=True)
        kept = np.ones(count, bool)
        kept[np.delete(piece[samples], first[served >= 0])] = False
        lanes = part_of(lanes, kept[piece])
        rim = 2 * np.arange(len(self.cut.source), len(self.cut.network))
        at_rim, dart = np.unique(regions.right[rim], return_index=True)
        sides = regions.network.along(rim[dart[~np.isin(at_rim, served)]])
        spots = sides.at(0.5) + _BESIDE * 1j * (sides.end - sides.start)
        return replace(lanes, vertices=np.append(lanes.vertices, spots))


def pattern(ground: FormGround, flat: Topology) -> Design:
    """Its ends are two places far apart in its largest region."""
    topology = cache(lambda: _Rolled(ground, flat))

    @cache
    def floor() -> Floor:
        return BentFloor.of(ground, topology().lanes, lambda: topology().curves.segments)

    @cache
    def maze() -> Maze:
        return ground.maze_along(topology().lanes, longest_way(floor().graph), floor().walls)

    return _design(ground, topology, floor, maze)


def _necks(choice: Choice) -> list[Neck]:
    """The tightest tile, the one whose ink leaves the least, and the channels."""
    assert choice.rooms.ports is not None
    ground, block = choice.corridor.ground, choice.block
    inside = choice.rooms.usable.any(axis=1)
    flat_gaps = np.minimum(necks_of_tiles(block, choice.rooms), 2 * choice.rooms.ports.radii.min(axis=1))[inside]
    scales = ground.form.scale(ground.centres_of(block)[inside])
    # Within a tile, the scale may be so many times more or less than at its centre.
    spread = np.exp(ground.form.rate * _TILE_REACH * block.tile_set.polygon.side * block.sides[inside])
    gaps = flat_gaps * scales / spread
    most = (scales * spread).clip(ground.least_scale)
    tiles = gaps.argmin(), (gaps - ground.thickness * most).argmin()
    necks = [Neck(float(gaps[tile]), scale=float(most[tile])) for tile in tiles]
    for end in (end for end in choice.ends if end.opening is not None):
        along = np.array([end.opening, choice.corridor.lanes.vertices[end.cell]])
        necks.append(Neck(end.width, scale=float(ground.scale(along).max())))
    return necks


def _as_maze(choice: Choice, topology: Callable[[], Topology], rim: Callable[[], Paths]) -> tuple[Design, Tiling]:
    ground, lanes = choice.corridor.ground, choice.corridor.lanes
    floor = BentFloor.of(ground, lanes, lambda: topology().curves.segments)
    maze = ground.maze_along(lanes, choice.ends, lambda: Segments.concat([floor.walls(), rim().segments]))
    tiles = int(choice.rooms.usable.any(axis=1).sum())
    design = replace(
        _design(ground, topology, lambda: floor, lambda: maze),
        rim=rim,
        areas=lambda maze: shared_floor(topology(), ground.roll.outline, maze),
        by_corners=ground.flat.tile_set.traits.corner_cells,
        necks=cache(lambda: _necks(choice)),
        figures=lambda: census(topology(), tiles=tiles, tiles_turned=choice.tiles_turned),
        is_maze=True,
        has_rooms=True,
    )
    return design, ground.flat


def perfect_maze(ground: FormGround, request: Request) -> tuple[Design, Tiling]:
    """With the flat tiling, as it has turned it."""
    choice = chosen_maze(ground, request, gated=True)
    corridor = choice.corridor

    @cache
    def topology() -> Topology:
        area = ground.roll.outline.area
        for end in (end for end in choice.ends if end.opening is not None):
            unit = ground.flat.smallest * float(ground.scale(np.array([end.opening]))[0])
            area = area.difference(channel(complex(corridor.lanes.vertices[end.cell]), end, unit))
        return walled_in(ground.flat, Polygons(area), corridor.curve())

    return _as_maze(choice, topology, cache(lambda: rim_of(topology(), framed=False)))


def single_line(ground: FormGround, request: Request) -> tuple[Design, Tiling]:
    choice = chosen_maze(ground, request, gated=False)
    topology = cache(lambda: walled_in(ground.flat, ground.roll.outline, choice.corridor.curve()))
    return _as_maze(choice, topology, Paths.empty)
