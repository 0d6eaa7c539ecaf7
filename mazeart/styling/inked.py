"""How much room the ink leaves. Lengths are in the scene's units."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.maze.centring import Surroundings
from mazeart.maze.clearance import InkedWalls, Stops, tightest, tightest_in_tree
from mazeart.maze.design import Design
from mazeart.styling.lines import outset_of, stroke, width_of
from mazeart.styling.scene import Lines
from mazeart.styling.styler import Medium, Styler
from truchet.arrays import Points, Reals
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_NO_INK = Medium(widest=0)
SAFE_SHARE = 0.6
"""Ink that takes this share of the tightest gap leaves it plain to see, even at a ribbon's corners."""
_MITRE = np.sqrt(2)
"""How much farther a ribbon may reach at a corner."""
_NEAR_ENOUGH = 0.05
"""A place is taken as the tightest if none can be tighter by this share of its gap."""
_FRAME_STEP = 0.2
_FINEST, _COARSEST = 0.04, 0.4
"""Walls are sampled at least as finely as their tightest gap, within these shares of a tile."""


class Clearance:
    def __init__(self, styler: Styler) -> None:
        assert isinstance(styler.scene.corridors, Design)
        self._styler = styler
        self._scene = styler.scene
        self._corridors = styler.scene.corridors

    def reach(self, *, frame: bool = False, scale: float = 1) -> float:
        """How far the ink may spread from the middle of a wall, or of the frame, where tiles have that `scale`."""
        reaches = (
            scale * lines.span / 2 * _MITRE
            + float(self._styler.inked(scale * width_of(self._styler, lines))) / 2
            + float(self._casing(scale))
            - outset_of(self._styler, lines)
            for lines in self._scene.lines
            if (lines.role == "frame") == frame
        )
        return max(reaches, default=0)

    @property
    def scale(self) -> float:
        """Of the tiles at the tightest place."""
        return self._corridors.necks()[0].scale

    def _casing(self, scale: Reals | float) -> Reals:
        """A pen's is as wide everywhere."""
        return np.asarray(self._styler.casing * (scale if self._styler.medium.overpaints else 1))

    @cached_property
    def at_least(self) -> float:
        """What the necks leave. It is quick, and `narrowest` is never less."""
        necks = self._corridors.necks()
        if self._scene.passages:
            return self._thinnest_passage()
        if leaves := min((lines.leaves for lines in self._scene.lines), default=0):
            between_thinnest = necks[0].gap - float(self._styler.inked(0))
            is_one_width = self._styler.medium.is_one_width
            return (between_thinnest if is_one_width else min(leaves, between_thinnest)) - 2 * self._styler.casing
        return min(
            neck.gap - self.reach(scale=neck.scale) - self.reach(frame=neck.at_frame, scale=neck.scale)
            for neck in necks
        )

    def _thinnest_passage(self) -> float:
        """Here the ink is the way, and it fails by running into the next one."""
        styler, passages = self._styler, self._scene.passages
        width = passages if styler.casing else float(styler.inked(passages))
        if width + 2 * styler.casing >= self._corridors.spacing:
            return 0
        if weight := self._scene.lines[0].weight:
            return float(styler.inked(passages * weight(self._corridors.maze.graph.positions).min()))
        return width

    @cached_property
    def narrowest(self) -> float:
        """The tightest place that must be passed; 0 or less if it is shut."""
        corridors = self._corridors
        plain = all(lines.count == 1 and not lines.weight for lines in self._scene.lines)
        if self._scene.passages or (corridors.necks_are_exact and plain):
            return self.at_least
        neck = corridors.necks()[0]
        spacing = self._spacing()
        if neck.within:
            found = tightest_in_tree(self.walls, self._stops().points, neck.within, spacing)
            # A shut way proves nothing here: it may be a short cut through a wall, for a corridor that leaves the box.
            if min(found, self.at_least) > 0 and abs(found - self.at_least) < _NEAR_ENOUGH * neck.gap:
                return found
        return self._measured(spacing)

    def _spacing(self, scale: float = 1) -> float:
        unit = self._scene.unit
        gap = scale * (self._corridors.necks()[0].gap or unit / 8)
        return float(np.clip(2 * gap, _FINEST * unit, _COARSEST * unit))

    def _doorways(self) -> Segments:
        return self._corridors.doorways()

    def _measured(self, spacing: float) -> float:
        doorways = self._doorways()
        starts, start_reach = self._on_walls(doorways.start)
        ends, end_reach = self._on_walls(doorways.end)
        openings = Segments.lines(starts, ends)
        between_posts = openings.lengths - start_reach - end_reach
        real = starts != ends  # Two openings side by side may have no post between them.
        inside = tightest(self.walls, self._stops(), openings[real], spacing, self.at_least)
        # Openings that run together, or round a corner, may be taken to end at the wrong walls.
        return max(self.at_least, min([inside, *between_posts[real]]))

    def _stops(self) -> Stops:
        """A lane may end close beside a wall, and so between a ribbon's lines. Such a stop is moved out."""
        stops = self._corridors.stops()
        for ribbon in (lines for lines in self._scene.lines if lines.count > 1 and len(lines.paths())):
            distance, away = Surroundings.of_lines(ribbon.paths(), self._scene.unit / 2).nearest(stops.points)
            shortfall = np.maximum((ribbon.span + ribbon.width) / 2 * self._styler.scale_at(stops.points) - distance, 0)
            stops = stops._replace(points=stops.points + away / distance.clip(1e-9) * shortfall)
        return stops

    def _on_walls(self, posts: Points) -> tuple[Points, Reals]:
        """Where each post is drawn, which rounding may have moved, and how far its ink reaches."""
        segments = self.walls.segments
        places = []
        reaches = []
        for post in posts.tolist():
            near = self.walls.only(np.abs(segments.start - post) < segments.lengths + 1)
            fine, reach = near.divided(np.full(len(near.segments), 8))
            points = np.column_stack([fine.start, fine.end])
            nearest = np.abs(points - post) < np.abs(points - post).min() + 1e-6
            places.append(points[nearest][0])
            reaches.append(reach[nearest].max())
        return np.array(places, complex), np.array(reaches)

    def exceeds(self, width: float) -> bool:
        return self.at_least > width or self.narrowest > width

    @cached_property
    def bare(self) -> float:
        """The narrowest place, were the walls mere lines."""
        if self._scene.passages:
            return self._corridors.spacing
        lines = tuple(replace(each, count=1, span=0, weight=None, outset=0) for each in self._scene.lines)
        scene = replace(self._scene, lines=lines, widest_casing=0)
        return Clearance(Styler(scene, self._styler.settings, _NO_INK)).narrowest

    def room_for_ink(self) -> float:
        """A width for all the ink along a wall, casing included, that leaves the tightest place plain to see."""
        room = SAFE_SHARE * max(self.bare, 1e-6)
        ribbons = any(lines.count > 1 for lines in self._scene.lines)
        return float(room / _MITRE) if ribbons else room

    @cached_property
    def walls(self) -> InkedWalls:
        parts = [self._inked(lines) for lines in self._scene.lines]
        return InkedWalls(Segments.concat(part.segments for part in parts), np.vstack([part.reach for part in parts]))

    def _inked(self, lines: Lines) -> InkedWalls:
        paths = lines.paths()
        drawn = stroke(self._styler, replace(lines, count=min(lines.count, 2), flush=False), paths)
        segments = drawn.paths.segments
        if lines.role == "frame":  # Its gaps are the tightest, and it is short.
            segments = drawn.paths.divided(segments.lengths / (_FRAME_STEP * self._scene.unit)).segments
        shares = np.ones((len(segments), 2)) if drawn.taper is None else drawn.taper
        if lines.count > 1:
            bars, weights = self._bars(lines, paths)
            segments = Segments.concat([segments, bars])
            shares = np.vstack([shares, np.column_stack([weights, weights])])
        scales = self._styler.scales(segments).clip(max=lines.most_scale)
        return InkedWalls(segments, self._styler.inked(shares * scales * drawn.width) / 2 + self._casing(scales))

    def _bars(self, ribbons: Lines, paths: Paths) -> tuple[Segments, Reals]:
        """One across each open end, with its weight: the channels between a ribbon's lines are no corridors."""
        strands = paths[~paths.closed]
        firsts, lasts = strands.segments[strands.offsets[:-1]], strands.segments[strands.offsets[1:] - 1]
        tips = Segments.concat([firsts.flipped(), lasts])
        if ribbons.border:
            tips = tips[~ribbons.border.meets_aslant(tips.end, np.full(len(tips), 1 + 1j))]
        across = 0.5j * ribbons.span * np.exp(1j * tips.heading(1)) * self._styler.scale_at(tips.end)
        weights = ribbons.weight(tips.end) if ribbons.weight else np.ones(len(tips))
        return Segments.lines(tips.end - across, tips.end + across), weights
