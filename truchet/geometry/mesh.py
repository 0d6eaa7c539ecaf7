"""The floor between walls as triangles (Delaunay), for what no lattice can answer."""

from typing import Any, NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.chance import uniform
from truchet.geometry.box import Box
from truchet.geometry.forest import components, sparse_links
from truchet.geometry.network import Network

_SHAKE = 1e-6
"""Points are moved by so much, since a lattice makes the triangulation slow."""
_REFINEMENTS, _HALVINGS = 6, 3
_BLUNT = 1.5
"""A centre line stops where the walls on its two sides are less than so many radii apart: in a blunt corner."""


def delaunay(points: Points) -> Any:
    """With scipy's own options, and Q5, or Qhull spends a fifth of its time on measuring its own error."""
    from scipy.spatial import Delaunay

    return Delaunay(as_pairs(points), qhull_options="Qbb Qc Qz Q12 Q5")


class Mesh(NamedTuple):
    """Corners run clockwise, and side k of a triangle lies opposite its corner k."""

    points: Points
    triangles: Indices
    neighbours: Indices
    """Beyond each side, or -1."""
    wall: Indices
    """The dart of the walls that runs along each side, or -1."""

    @classmethod
    def of(cls, points: Points, walls: Indices, beyond: Box) -> "Mesh":
        """`walls` are pairs of the points. The corners of `beyond` are added, so that all its inside is covered."""
        points = np.append(points, beyond.corners)
        points += _SHAKE * np.exp(2j * np.pi * uniform(0, "shake", np.arange(len(points))))
        found = delaunay(points)
        one, other = (np.roll(found.simplices, -turn, axis=1).astype(np.int64) for turn in (1, 2))
        dart_keys = walls.ravel().astype(np.int64) * len(points) + walls[:, ::-1].ravel()
        dart_keys = np.append(dart_keys, np.iinfo(np.int64).max)
        side_keys = one * len(points) + other
        order = np.argsort(dart_keys)
        dart = order[np.searchsorted(dart_keys[order], side_keys)]
        return cls(points, found.simplices, found.neighbors, np.where(dart_keys[dart] == side_keys, dart, -1))

    @classmethod
    def along(cls, walls: Network, spacing: float, studs: Points | None = None) -> tuple["Mesh", Network]:
        """With the walls divided until each piece is a side of a triangle, and those pieces.

        Those `studs` that lie in open floor are corners too, and keep its triangles small.
        """
        walls = walls.compacted()
        counts = np.ceil(np.maximum(walls.segments.lengths / spacing, np.abs(walls.sweep) * 3)).clip(1).astype(np.int64)
        walls = walls.divided(counts)
        if studs is not None:  # Such meshes are large, and each refinement would make the whole of one again.
            walls = _uncrowded(walls)
        for later in reversed(range(_REFINEMENTS)):
            free = np.zeros(0, complex) if studs is None else _clear_of(walls.vertices, studs, spacing)
            mesh = cls.of(np.append(walls.vertices, free), walls.ends, Box.around(walls.vertices).grown(1))
            is_missing = np.ones(len(walls), bool)
            is_missing[mesh.wall[mesh.wall >= 0] >> 1] = False
            if not (later and is_missing[walls.segments.lengths > 1e-3 * spacing].any()):
                break
            walls = walls.divided(is_missing + 1)
        return mesh, walls

    @property
    def corners(self) -> Points:
        return self.points[self.triangles]

    @property
    def side_ends(self) -> tuple[Indices, Indices]:
        return np.roll(self.triangles, -1, axis=1), np.roll(self.triangles, -2, axis=1)

    @property
    def spans(self) -> Reals:
        one, other = self.side_ends
        return np.asarray(np.abs(self.points[one] - self.points[other]))

    def holding(self, points: Points) -> Indices:
        """The triangle round each point, found by walking from the nearest. scipy's own search is slow."""
        from scipy.spatial import KDTree

        corners = self.corners
        walking = np.arange(len(points))
        found = np.asarray(KDTree(as_pairs(corners.mean(axis=1)), balanced_tree=False).query(as_pairs(points))[1])
        while len(walking):
            one, other = (np.roll(corners[found[walking]], -turn, axis=1) for turn in (1, 2))
            inward = ((points[walking, None] - one) * (other - one).conj()).imag
            outside = inward.min(axis=1) < -1e-12
            walking = walking[outside]
            found[walking] = self.neighbours[found[walking], inward[outside].argmin(axis=1)]
        return found

    def ways(self, least: float) -> tuple[Indices, Reals]:
        """The pairs of triangles with an open side between them, wider than `least`, and its width."""
        spans = self.spans
        is_open: Flags = (self.wall < 0) & (spans > least) & (self.neighbours > np.arange(len(spans))[:, None])
        return np.column_stack([np.nonzero(is_open)[0], self.neighbours[is_open]]), spans[is_open]

    def centre_lines(self, wanted: Flags, least: float) -> Network:
        """Down the middle of the floor of the triangles `wanted`, wherever it is wider than `least`."""
        first, second, third = self.corners.T
        one, other = second - first, third - first
        to_centre = 0.5j * (one * np.abs(other) ** 2 - other * np.abs(one) ** 2) / (one.conj() * other).imag
        radii = np.abs(to_centre)
        links, spans = self.ways(least)
        is_wanted = wanted[links].all(axis=1)
        links, spans = links[is_wanted], spans[is_wanted]
        roomy = np.zeros(len(first), bool)
        roomy[links] = True
        while True:
            degrees = np.bincount(links.ravel(), minlength=len(first))
            tip = np.where(radii[links[:, 0]] < radii[links[:, 1]], links[:, 0], links[:, 1])
            twig = (degrees[tip] == 1) & (spans < _BLUNT * radii[tip])
            if not twig.any():
                break
            roomy[tip[twig]] = False
            links, spans = links[~twig], spans[~twig]
        # Neighbours in one square of a lattice become one vertex, at the roomiest of them.
        centres = first + to_centre
        square = np.round(centres / least + (0.31 + 0.27j))
        short = square[links[:, 0]] == square[links[:, 1]]
        _, node = components(len(first), links[short])
        widest_first = np.flatnonzero(roomy)[np.argsort(-radii[roomy], kind="stable")]
        kept, chosen = np.unique(node[widest_first], return_index=True)
        ends = np.searchsorted(kept, node[links[~short]]).astype(np.int32)
        return Network(centres[widest_first[chosen]], ends, np.zeros(len(ends)))

    def shared_out(self, walls: Network, seeds: Points, floor: Flags) -> tuple[Network, Indices]:
        """Edges round the floor that is nearest on foot to each seed, and the seed on the right of each dart, or -1."""
        from scipy.sparse.csgraph import dijkstra

        links, _ = self.ways(0)
        centres = self.corners.mean(axis=1)
        homes = self.holding(seeds)
        links = links[floor[links].all(axis=1)]
        steps = sparse_links(len(centres), links, np.abs(centres[links[:, 0]] - centres[links[:, 1]]))
        source = dijkstra(steps, directed=False, indices=np.unique(homes), min_only=True, return_predecessors=True)[2]
        seed_in = np.full(len(centres) + 1, -1)
        seed_in[homes] = np.arange(len(seeds))
        return self.outlined(walls, seed_in[np.maximum(source, -1)])

    def on_the_right(self) -> Flags:
        """The triangles whose nearest wall has them on its right."""
        from scipy.sparse.csgraph import dijkstra

        dart = self.wall.max(axis=1)
        steps = sparse_links(len(self.wall), self.ways(0)[0])
        source = dijkstra(steps, False, np.flatnonzero(dart >= 0), return_predecessors=True, min_only=True)[2]
        return np.asarray(np.append(dart, -1)[np.maximum(source, -1)] % 2 == 0)

    def outlined(self, walls: Network, labels: Indices) -> tuple[Network, Indices]:
        """The edges between triangles of different labels, and the label on the right of each dart."""
        label = np.append(labels, -1)
        triangle, _ = at = np.nonzero(label[:-1, None] > label[self.neighbours])
        one, other = self.side_ends
        dart = self.wall[at]
        sweep = np.where(dart < 0, 0, walls.sweep[dart >> 1] * (1 - 2 * (dart & 1)))
        right = np.column_stack([label[triangle], label[self.neighbours[at]]]).ravel()
        return Network(self.points, np.column_stack([one[at], other[at]]), sweep), right


def _tree(points: Points) -> Any:
    from scipy.spatial import KDTree

    return KDTree(as_pairs(points), balanced_tree=False, compact_nodes=False)


def _uncrowded(walls: Network) -> Network:
    """With pieces halved while another post is nearer to their middle than their ends are. The rest are sure sides."""
    posts = _tree(walls.vertices)
    is_suspect = np.ones(len(walls), bool)
    for _ in range(_HALVINGS):
        start, end = walls.vertices[walls.ends[is_suspect]].T
        is_suspect[is_suspect] = posts.query(as_pairs((start + end) / 2))[0] < 0.499 * np.abs(end - start)
        if not is_suspect.any():
            break
        walls = walls.divided(is_suspect + 1)
        is_suspect = is_suspect.repeat(is_suspect + 1)
    return walls


def lattice(box: Box, spacing: float) -> Points:
    """In rows."""
    across = np.arange(box.left, box.right, spacing)
    down = np.arange(box.top, box.bottom, spacing)
    return np.asarray(across + 1j * down[:, None])


def _clear_of(posts: Points, points: Points, spacing: float) -> Points:
    distances, _ = _tree(posts).query(as_pairs(points), distance_upper_bound=0.8 * spacing)
    return np.asarray(points[np.isinf(distances)])
