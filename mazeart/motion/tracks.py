"""Lines as rows of stations a pixel apart, and the place on them that is nearest to each pixel."""

from functools import cached_property
from typing import Any

import numpy as np

from mazeart.render import png
from mazeart.styling.lines import in_place, stroke
from mazeart.styling.overlays import passages
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points, Reals, as_pairs
from truchet.geometry.paths import Paths
from truchet.records import Record

_ASKEW = 8
"""In pixels: how much farther a line seems for running at right angles."""


class Track(Record):
    """A station stands in the middle of its own short stretch."""

    points: Points
    ways: Points
    """The direction of travel."""
    lengths: Reals
    owner: Indices
    """The path of each."""

    @classmethod
    def of(cls, paths: Paths) -> "Track":
        """From paths in pixels."""
        fine = paths.divided(paths.segments.lengths)
        parts = fine.segments
        return cls(parts.at(0.5), np.exp(1j * parts.heading(0.5)), parts.lengths, fine.owner)

    @cached_property
    def travelled(self) -> Reals:
        """To each station, along all the paths in turn."""
        return np.cumsum(self.lengths) - self.lengths / 2

    @property
    def along(self) -> Reals:
        """To each station, from the start of its own path."""
        first = np.searchsorted(self.owner, self.owner)
        return np.asarray(self.travelled - (self.travelled - self.lengths / 2)[first])

    def nearest(self, places: Points) -> tuple[Indices, Reals]:
        """For each place, a station, and how far beyond it the nearest point lies."""
        station = nearest_of(self.points, places)
        beyond = ((places - self.points[station]) * self.ways[station].conj()).real
        half = self.lengths[station] / 2
        return station, beyond.clip(-half, half)

    def beside(self, other: "Track") -> Indices:
        """For each station of the other, the nearest that runs the same way. A crossing line is not taken for it."""
        return _nearest(self._with_slopes(), other._with_slopes())

    def _with_slopes(self) -> Reals:
        return np.hstack([as_pairs(self.points), as_pairs(self.ways**2 * _ASKEW / 2)])


def nearest_of(points: Points, places: Points) -> Indices:
    return _nearest(as_pairs(points), as_pairs(places))


def _nearest(among: Any, wanted: Any) -> Indices:
    from scipy.spatial import KDTree

    tree = KDTree(among, leafsize=32, balanced_tree=False, compact_nodes=False)
    return np.asarray(tree.query(wanted, workers=png.threads)[1])


def inked_lines(styler: Styler) -> Paths:
    """The middles of a scene's lines as they show: each line of a ribbon, with gaps where one goes under another."""
    scene = styler.scene
    if scene.passages:
        graph = styler.corridors.maze.graph
        return under_bridges(styler, passages(graph, np.arange(len(graph.ends))))
    seen = (lines.as_seen() for lines in scene.lines)
    return Paths.concat(in_place(styler, lines, stroke(styler, lines, lines.paths())).paths for lines in seen)


def under_bridges(styler: Styler, lines: Paths) -> Paths:
    """Lines along a maze's passages, less what lies under another passage."""
    scene = styler.scene
    if scene.bridges is None:
        return lines
    return scene.bridges.dipped(lines, max(scene.passages, scene.bridge_width))
