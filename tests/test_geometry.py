import networkx as nx
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from truchet.arrays import as_pairs
from truchet.chance import uniform
from truchet.geometry.box import Box
from truchet.geometry.chains import follow
from truchet.geometry.forest import spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.scan import clipped, covers
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints, offset, rounded, thickened, with_gaps

DISC = Paths.circles(np.array([1 + 2j]), 3)
SQUARE = Paths.rectangle(Box(0, 0, 2, 2))
seeds = st.integers(0, 10**6)


def test_a_circle_has_its_exact_measures():
    assert DISC.lengths == pytest.approx([6 * np.pi])
    assert DISC.areas == pytest.approx([9 * np.pi])
    assert DISC.flipped().areas == pytest.approx([-9 * np.pi])
    assert DISC.placed(np.exp(0.3j)).bounds.width == pytest.approx(6)
    assert offset(DISC, 1).areas == pytest.approx([4 * np.pi])


def test_flattening_keeps_its_tolerance():
    middles = DISC.flattened(0.01).segments.at(0.5)
    assert 0.005 < (3 - np.abs(middles - (1 + 2j))).max() <= 0.01


def test_a_square_rounds_to_its_inscribed_circle():
    assert rounded(SQUARE).areas == pytest.approx([np.pi])


def test_a_corner_between_an_arc_and_a_line_becomes_smooth():
    bent = Paths.single(Segments.of((0, 2, 1.0), (2, 2 + 3j)))
    assert np.abs(joints(rounded(bent))[1]).max() < 1e-9


def test_a_gap_may_span_the_start_of_a_loop():
    assert with_gaps(SQUARE, np.array([0]), np.array([0.0]), np.array([1.0])).lengths == pytest.approx([7])


@given(st.floats(0, 7), st.floats(-2, 2))
def test_clipping_agrees_with_shapely(angle, limit):
    normal, ring = complex(np.exp(1j * angle)), Paths.concat([DISC, Paths.circles(np.array([1 + 2j]), 1).flipped()])
    half = shapely.Polygon(as_pairs(normal * (limit + np.array([99j, -99 + 99j, -99 - 99j, -99j]))))
    expected = (shapely.Point(1, 2).buffer(3, 256) - shapely.Point(1, 2).buffer(1, 256)) & half
    assert clipped(ring, normal, limit, filled=True).areas.sum() == pytest.approx(expected.area, abs=1e-3)


def test_insideness_follows_the_arcs():
    points = 8 * (uniform(0, "x", np.arange(500)) + 1j * uniform(0, "y", np.arange(500))) - 2
    assert (covers(DISC, points) == (np.abs(points - (1 + 2j)) < 3)).all()


@given(seeds, st.sampled_from([1, 2, 30, 300, 5000]))
def test_chains_follow_their_links(seed, count):
    random = np.random.default_rng(seed)
    successor = np.where(random.random(count) < 0.03, -1, random.permutation(count))
    order, offsets, closed = follow(successor)
    assert sorted(order) == list(range(count))
    for chain, loops in zip(np.split(order, offsets[1:-1]), closed, strict=True):
        assert successor[chain].tolist() == [*chain[1:], chain[0] if loops else -1]


@given(seeds, st.floats(0.3, 1))
def test_fewest_strands_are_half_the_odd_points(seed, share):
    random = np.random.default_rng(seed)
    sides = [(complex(*a), complex(*b)) for a, b in nx.grid_2d_graph(7, 6).edges if random.random() < share]
    graph = nx.Graph(sides)
    least = sum(max(1, sum(graph.degree[v] % 2 for v in part) // 2) for part in nx.connected_components(graph))
    network = Network.on_lattice(Segments.of(*sides), 1 + 1j)
    chains = network.strands(fewest=True)
    assert len(chains.closed) == least
    assert sorted(chains.order >> 1) == list(range(len(sides)))


@given(seeds)
def test_spanning_forests_are_as_cheap_as_networkx_finds(seed):
    random = np.random.default_rng(seed)
    links, costs = random.integers(0, 15, (30, 2)), random.random(30)
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from((a, b, cost) for (a, b), cost in zip(links.tolist(), costs, strict=True))
    assert costs[spanning_forest(15, links, costs)].sum() == pytest.approx(
        nx.minimum_spanning_tree(graph).size("weight")
    )


@pytest.mark.parametrize("turn", [0.05, 0.19, 0.6])
def test_a_thickened_line_covers_what_a_buffer_does_whether_or_not_its_corners_are_rounded(turn):
    corners = np.cumsum(np.exp(1j * turn * np.array([0, 0, 1, 2, 1, 0, -1])))
    outlines = thickened(Paths.polyline(corners), np.full((6, 2), 0.8))
    ours = shapely.union_all([outlines[n : n + 1].to_shapely(1e-4) for n in range(len(outlines))])
    buffer = shapely.LineString(np.column_stack([corners.real, corners.imag])).buffer(0.4, quad_segs=64)
    assert ours.boundary.hausdorff_distance(buffer.boundary) < 0.005
    assert len(outlines) == (1 if turn < 0.2 else 6)
