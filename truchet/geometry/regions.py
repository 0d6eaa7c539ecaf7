"""The areas between the edges of a network: finding, outlining and colouring them."""

import itertools

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, offsets_of, run_offsets
from truchet.chance import uniform
from truchet.geometry.box import Box
from truchet.geometry.chains import Chains, follow
from truchet.geometry.forest import components
from truchet.geometry.network import Network, at_opposites
from truchet.geometry.paths import Paths
from truchet.geometry.scan import crossings
from truchet.geometry.segments import Segments
from truchet.records import Record

OUTSIDE = -1
_ASKEW = np.exp(0.3737j)  # No lattice lines up with this, so scan lines miss every vertex.


def frame_round(segments: Segments, box: Box) -> Segments:
    """The border of `box`, clockwise, in pieces that end wherever a segment does."""
    ends = [points[box.touches(points)] for points in (segments.start, segments.end)]
    stops = np.concatenate([box.corners, *ends])
    _, order = np.unique(np.rint(distance_round(box, stops) * 1e6), return_index=True)
    return Segments.lines(stops[order], np.roll(stops[order], -1))


def distance_round(box: Box, points: Points) -> Reals:
    """How far clockwise from the top left corner each point of the border lies."""
    x, y = points.real - box.left, points.imag - box.top
    return np.where((y < 1e-7) | (x > box.width - 1e-7), x + y, 2 * (box.width + box.height) - x - y)


class Regions(Record):
    network: Network
    right: Indices
    """The region on the right of each dart, or `OUTSIDE`."""
    count: int

    @classmethod
    def of(cls, network: Network) -> "Regions":
        """Walk round every face. An area with islands has several such walks, which scan lines then pair up.

        .   outer walk ->  |      (island)      |
        .   scan line   ---+------+------+------+---    the stretch between two crossings is one area
        """
        faces = network.faces()
        face = faces.labels()
        beyond = len(faces.closed)
        found = crossings(network.segments.placed(_ASKEW, 1j * np.e), _scan_lines(network, faces))
        looks_west = 2 * found.segment + ~found.downward
        first_on_line = np.diff(found.line, prepend=-1) != 0
        seen_from_west = np.where(first_on_line, beyond, face[np.roll(looks_west, 1) ^ 1])
        count, area = components(beyond + 1, np.column_stack([seen_from_west, face[looks_west]]))
        region = np.where(area == area[beyond], OUTSIDE, area - (area > area[beyond]))
        return cls(network, region[face], count - 1)

    @property
    def sides(self) -> Indices:
        """The regions on the right and on the left of each edge."""
        return self.right.reshape(-1, 2)

    def at(self, points: Points) -> Indices:
        """The region that holds each point."""
        levels, line = np.unique(np.round(points.imag, 6) + 1e-7, return_inverse=True)
        found = crossings(self.network.segments, levels)
        west = np.append(self.right[2 * found.segment + ~found.downward], OUTSIDE)
        # Complex numbers sort by their real part first, here the line.
        return west[np.searchsorted(found.line + 1j * found.x, line + 1j * points.real)]

    def outlines(self) -> dict[int, Paths]:
        return outlines_by_label(self.network, self.right)

    def colouring(self, colours: int, seed: int) -> Indices | None:
        """A colour for each region, unlike its neighbours', or None if so few will not do."""
        from truchet.geometry.colouring import coloured

        pairs = self.sides[(self.sides.min(1) >= 0) & (self.sides[:, 0] != self.sides[:, 1])].astype(np.int64)
        keys = np.unique(np.concatenate([pairs @ [self.count, 1], pairs @ [1, self.count]]))
        bounds = offsets_of(np.bincount(keys // self.count, minlength=self.count)).tolist()
        flat = (keys % self.count).tolist()
        neighbours = [flat[bounds[region] : bounds[region + 1]] for region in range(self.count)]
        return coloured(neighbours, colours, uniform(seed, "region colour", np.arange(self.count)).tolist())


def _scan_lines(network: Network, faces: Chains) -> Reals:
    """Few heights, at least one through each walk: the roundest in binary, which many walks share."""
    heights = (network.vertices * _ASKEW).imag[network.origins[faces.order]] + np.e
    low, high = (extreme.reduceat(heights, faces.offsets[:-1]) for extreme in (np.minimum, np.maximum))
    margin = (high - low) / 10
    step = 2.0 ** np.floor(np.log2(np.maximum(8 * margin, 1e-12)))
    return np.unique(np.ceil((low + margin) / step) * step)


def outlines_by_label(network: Network, right: Indices) -> dict[int, Paths]:
    """The merged outline of all that bears each label, given the label on the right of each dart."""
    rings, labels = labelled_rings(network, right)
    bounds = run_offsets(labels).tolist()
    return {int(labels[low]): rings[low:high] for low, high in itertools.pairwise(bounds)}


def outline_of(network: Network, inside: Flags) -> Paths:
    """Given which darts have the area on their right."""
    return outlines_by_label(network, inside - 1).get(0, Paths.empty())


def labelled_rings(network: Network, right: Indices) -> tuple[Paths, Indices]:
    """The rings of all those outlines, label by label, and the label of each.

    Negative labels are not outlined. As many darts of a label leave a vertex as arrive there, so sorting
    both by label and vertex pairs each dart with one that follows it.
    """
    darts = np.flatnonzero((right >= 0) & (right != at_opposites(right)))
    darts = darts[np.argsort(right[darts], kind="stable")]
    base = right[darts].astype(np.int64) * len(network.vertices)
    successor = np.empty(len(darts), np.int64)
    arriving, leaving = (np.argsort(base + network.origins[d], kind="stable") for d in (darts ^ 1, darts))
    successor[arriving] = leaving
    chains = follow(successor)
    paths = network.paths(chains._replace(order=darts[chains.order]))
    labels = right[darts[chains.firsts]]
    return paths, labels
