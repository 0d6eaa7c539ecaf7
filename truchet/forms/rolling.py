"""From a tube written out flat to its form: one turn is kept, joined at the seam, bent, and cut on an outline."""

from dataclasses import replace

import numpy as np

from truchet.arrays import Indices
from truchet.forms.mapping import FormMap
from truchet.geometry.bending import bent_network, through
from truchet.geometry.cutting import Cut, as_network, split_edges
from truchet.geometry.network import Network, part_of
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import Regions, outline_of
from truchet.geometry.scan import crossings
from truchet.patchwork import BARE, with_rim_labels
from truchet.records import Record
from truchet.repeats import Motion, alike

_OFF_LATTICE = 0.0137035
"""The seam lies so far from the edge of a column, where it passes through no vertex and no edge's middle."""
_SAME = 1e-5
_BY_THE_SEAM = 1.5
"""In tiles: no lane reaches farther beyond it."""
_LONGEST = 0.25
"""In radians round a pole. An edge no longer is nearly straight, so that its middle tells where it lies."""


class Roll(Record):
    form: FormMap
    outline: Outline

    @property
    def _seams(self) -> tuple[float, float]:
        left = self.form.origin.real + _OFF_LATTICE
        return left, left + self.form.turn.real

    def _parted_at_seams(self, flat: Network) -> tuple[Network, Indices]:
        segments = flat.segments
        left, right = self._seams
        to_seam = np.minimum(np.abs(segments.start.real - left), np.abs(segments.start.real - right))
        near = np.flatnonzero(to_seam < 2 * np.abs(segments.end - segments.start))
        found = crossings(segments[near].placed(1j), np.array([left, right]))
        which = near[found.segment]
        fresh = len(flat.vertices) + np.arange(len(which))
        ends, sweep, source = split_edges(flat.ends, flat.sweep, which, found.t, fresh)
        return Network(np.append(flat.vertices, segments[which].at(found.t)), ends, sweep), source

    def _one_turn(self, flat: Network) -> Indices:
        left, right = self._seams
        across = flat.segments.at(0.5).real
        return np.flatnonzero((across > left) & (across < right))

    def _in_sight(self, flat: Network) -> Indices:
        """The edges that may reach the outline's box, in which no tile is larger than a unit."""
        segments = flat.segments
        middles = self.form(segments.at(0.5))
        return np.flatnonzero(np.abs(middles - self.outline.box.clamp(middles)) < 2 * segments.lengths)

    def _joined(self, bent: Network, flat: Network) -> Network:
        """With one vertex for each two that lie a turn apart."""
        across = flat.vertices.real[:, None]
        near = np.flatnonzero((np.abs(across - self._seams) < _BY_THE_SEAM).any(axis=1))
        number = np.arange(len(bent.vertices), dtype=np.int32)
        if len(near):
            left, right = near[alike(flat.vertices[near], (Motion(shift=self.form.turn),), _SAME)].T
            number[right] = left
        return replace(bent, ends=number[bent.ends]).compacted()

    def curves(self, flat: Network) -> tuple[Network, Indices]:
        """Not yet cut on the outline. With the flat edge that each edge was part of."""
        flat, source = self._parted_at_seams(flat)
        kept = self._one_turn(flat)
        flat = flat.only(kept)
        source = source[kept]
        counts = np.ceil(flat.segments.lengths * self.form.rate / _LONGEST).clip(1).astype(np.int64)
        if (counts > 1).any():
            flat = flat.divided(counts)
            source = source.repeat(counts)
        kept = self._in_sight(flat)
        flat = flat.only(kept).compacted()
        bent, parent = bent_network(flat, self.form)
        return self._joined(bent, flat), source[kept][parent]

    def lanes(self, flat: Network) -> Network:
        """Those inside the outline. They gain no vertex, which would pass for a cell or a corner."""
        left, right = self._seams
        lone = flat.vertices[(flat.degrees == 0) & (flat.vertices.real > left) & (flat.vertices.real < right)]
        flat = flat.only(self._one_turn(flat)).compacted()
        bent = Network(self.form(flat.vertices), flat.ends, through(flat.segments, self.form).sweep)
        joined = self._joined(bent, flat)
        joined = replace(joined, vertices=np.append(joined.vertices, self.form(lone)))
        return part_of(joined, self.outline.holds(joined.vertices))

    def lines(self, flat: Paths) -> Paths:
        """Each runs on across the seam."""
        if not len(flat):
            return flat
        inner = Cut.of(self.curves(as_network(flat))[0], self.outline).inner
        return inner.paths(inner.strands())

    def areas(self, flat: Network, right: Indices) -> tuple[Network, Indices]:
        """Given and giving the label on the right of each dart."""
        curves, source = self.curves(flat)
        cut = Cut.of(curves, self.outline)
        sides = right.reshape(-1, 2)[source]
        labelled = Regions(flat, right, count=0)
        return cut.network, with_rim_labels(cut, sides, lambda points: labelled.at(self.form.back(points)))

    def area(self, flat: Paths) -> Paths:
        """Outlines, which must not overlap."""
        if not len(flat):
            return flat
        edges = as_network(flat)
        network, right = self.areas(edges, np.tile([0, BARE], len(edges)))
        return outline_of(network, right >= 0)
