"""What lies under the walls: each kind of fill is an entry in `PAINTERS`."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np

from mazeart.base.blending import blend
from mazeart.base.colours import WHITE, Colour
from mazeart.drawing.model import Cap, Fill, Mark, Raster
from mazeart.drawing.mosaic import Mosaic
from mazeart.maze.design import Design
from mazeart.maze.model import Maze
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.areas import within_walls
from mazeart.styling.distance import cell_steps, facet_size, floor_by_distance
from mazeart.styling.lines import is_lined
from mazeart.styling.paints import ACROSS, BY_PLACE
from mazeart.styling.scene import Partition
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points
from truchet.geometry.box import Box
from truchet.geometry.forest import components, sparse_links
from truchet.geometry.mesh import Mesh, lattice
from truchet.geometry.network import FINE, Network
from truchet.geometry.paths import Paths

_GRID_TINT, _DOORS_TINT = 0.85, 0.72
_PLAIN_CONTRAST = 40
"""Of 255. A smaller step between facets is not seen as an edge."""
_FINER, _MOST_REFINED = 3, 0.06
"""How many times finer facets are at an edge, and in at most what share of the art: that adds half to their number."""


def _mosaic(
    styler: Styler,
    name: str,
    parted: Callable[[], tuple[Network, Indices]],
    depends_on: Hashable,
    colours: Sequence[Colour],
    *,
    seam: float,
    outline: bool = False,
    cap: Cap = "butt",
) -> list[Mark]:
    """`parted` gives edges, and the number of the colour on the right of each dart."""
    opaque = tuple(colour.opaque for colour in colours)

    def shapes() -> Mosaic:
        return Mosaic.of(*parted(), opaque, seam=seam, outline=outline, cap=cap)

    return styler.once(name, shapes, depends_on, opaque).painted(colours)


def _is_outlined(styler: Styler) -> bool:
    """Whether a pen must draw the edges of the areas, as no line does."""
    return not (styler.medium.overpaints or is_lined(styler))


def shaded(styler: Styler, maze: Maze, labels: Indices, colours: Sequence[Colour], name: str = "shading") -> list[Mark]:
    """Each cell's floor in the colour that its label names, or bare for -1."""
    scene = styler.scene
    if isinstance(design := scene.corridors, Design):

        def parted() -> tuple[Network, Indices]:
            network, cells = design.areas(maze)
            return within_walls(design, network, np.append(labels, -1)[cells], rounded=scene.rounded)

        return _mosaic(styler, name, parted, (maze, labels.tobytes()), colours, seam=styler.seam)
    assert scene.photo is not None
    pixels = scene.photo.pixels().copy()
    painted = scene.photo.labels(maze, labels)
    for label, colour in enumerate(colours):
        mine = painted == label
        pixels[mine] = pixels[mine] // 2 + np.array(colour[:3], np.uint8) // 2
    return [Raster(pixels, scene.extent)]


def _tint(styler: Styler) -> float:
    """How far the ink is mixed with the paper, where one walks on it and the walls must show."""
    if styler.settings.maze:
        return _GRID_TINT
    return _DOORS_TINT if TilingSettings.of(styler.settings, styler.scene.tiling).mode.opens_walls else 0


def _two_colour(styler: Styler) -> list[Mark]:
    colours, chosen = styler.colours, styler.style.fill_colour
    colour = Colour.parse(chosen) if chosen else colours.ink.towards(colours.paper, _tint(styler))
    return [Fill(_ink(styler), colour, outlined=not is_lined(styler))]


def _ink(styler: Styler) -> Paths:
    return styler.once("ink", styler.scene.ink)


def _partition(styler: Styler) -> Partition:
    assert styler.scene.regions is not None
    return styler.once("partition", styler.scene.regions)


def _regions(styler: Styler) -> list[Mark]:
    network, right, colouring = _partition(styler)
    palette = styler.colours.palette
    repeats = tuple(palette.index(colour) for colour in palette)

    def parted() -> tuple[Network, Indices]:
        return network, np.append(colouring(palette), -1)[right]

    outline = _is_outlined(styler)
    return _mosaic(styler, "regions", parted, repeats, palette, seam=styler.region_seam, outline=outline, cap="round")


def _distance(styler: Styler) -> list[Mark]:
    design, colours = styler.corridors, styler.colours.gradient
    if isinstance(design, Design) and (size := facet_size(styler)):
        parted = partial(floor_by_distance, styler, design, size)
        return _mosaic(styler, "distance", parted, size, colours, seam=styler.seam, cap="round")
    return shaded(styler, design.maze, cell_steps(styler), colours, "distance")


def _depths(partition: Partition) -> Indices:
    """How many lines part each region from the one with the longest edge."""
    from scipy.sparse.csgraph import dijkstra

    right = partition.right
    sides = right.reshape(-1, 2)
    count = int(right.max(initial=0)) + 1
    links = sides[sides.min(axis=1) >= 0]
    by_size = np.argsort(-np.bincount(right[right >= 0], minlength=count), kind="stable")
    roots = by_size[np.unique(components(count, links)[1][by_size], return_index=True)[1]]
    return np.asarray(dijkstra(sparse_links(count, links), False, roots, unweighted=True, min_only=True), np.int64)


def _depth(styler: Styler) -> list[Mark]:
    partition = _partition(styler)
    depths = styler.once("depths", partial(_depths, partition))
    colours = blend(styler.colours.palette, max(int(depths.max()) + 1, 2))

    def parted() -> tuple[Network, Indices]:
        return partition.network, np.append(depths, -1)[partition.right]

    return _mosaic(styler, "depth", parted, None, colours, seam=styler.seam, outline=_is_outlined(styler))


def _along_contrasts(styler: Styler, studs: Points, size: float) -> Points:
    """Finer studs in those squares of a lattice that an edge of the picture crosses, or it would have saw teeth."""
    assert styler.scene.picture is not None
    colours = styler.scene.picture(studs.ravel(), WHITE).reshape(*studs.shape, -1)
    corners = [colours[:-1, :-1], colours[:-1, 1:], colours[1:, :-1], colours[1:, 1:]]
    contrast = np.ptp(corners, axis=0).max(axis=2).ravel()
    sharpest = np.argsort(-contrast, kind="stable")[: int(_MOST_REFINED * len(contrast))]
    squares = studs[:-1, :-1].ravel()[sharpest[contrast[sharpest] > _PLAIN_CONTRAST]]
    within = lattice(Box(0, 0, _FINER, _FINER), 1).ravel()[1:] * size / _FINER
    return np.asarray(squares[:, None] + within).ravel()


def _facets(styler: Styler, size: float) -> tuple[Mesh, Network, Indices, Points]:
    """Triangles and the edges of the ink among them; and those that are inked, with their middles."""
    edges = Network.on_lattice(_ink(styler).segments, complex(FINE, FINE) * styler.scene.unit / 16)
    studs = lattice(Box.around(edges.vertices), size)
    if styler.fill.by_picture and styler.medium.overpaints:
        studs = np.append(studs, _along_contrasts(styler, studs, size))
    mesh, walls = Mesh.along(edges, size, studs.ravel())
    inked = np.flatnonzero(mesh.on_the_right())
    return mesh, walls, inked, mesh.corners[inked].mean(axis=1)


def _by_place(styler: Styler) -> list[Mark]:
    """The darker of the two colours, cut into facets too small to see, each painted for its place."""
    scene = styler.scene
    if not len(_ink(styler)):
        return []
    size = scene.extent.longer_side / ACROSS
    if styler.fill.by_picture:
        size = min(size, max(scene.unit, size) / 2)
    mesh, walls, inked, middles = styler.once("facets", partial(_facets, styler, size), size)
    colours, found = BY_PLACE[styler.fill.name](styler, middles)
    labels = np.full(len(mesh.triangles), -1)
    labels[inked] = found
    parted = partial(mesh.outlined, walls, labels)
    return _mosaic(styler, "places", parted, labels.tobytes(), colours, seam=styler.seam, outline=_is_outlined(styler))


PAINTERS: dict[str, Callable[[Styler], list[Mark]]] = {
    "none": lambda styler: [],
    "two-colour": _two_colour,
    "regions": _regions,
    "distance": _distance,
    "depth": _depth,
    **dict.fromkeys(BY_PLACE, _by_place),
}


def floor(styler: Styler) -> list[Mark]:
    solid = Fill(styler.once("solid", styler.scene.solid), styler.colours.ink, outlined=False)
    return [*PAINTERS[styler.fill.name](styler), solid]
