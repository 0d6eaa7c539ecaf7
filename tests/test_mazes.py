from collections import Counter

import networkx as nx
import numpy as np
import pytest
from helpers import KNOTS, along, as_networkx, classic, count_areas, piece, pixels, tiled, write
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage, stats

import truchet
from mazeart import InputError
from mazeart.maze.grid import carving
from mazeart.maze.grid.carving import BoundedGrid, carve
from mazeart.maze.grid.generators import GENERATORS, Carving
from mazeart.maze.grid.grids import GRIDS, Grid, square
from mazeart.maze.grid.row_generators import ROW_GENERATORS
from mazeart.maze.verification import on_cycles, verify
from truchet.chance import stream

seeds, sizes = st.integers(0, 10**6), st.integers(1, 9)


@pytest.mark.parametrize(
    ("grid", "algorithm"), [(g, a) for g in GRIDS for a in GENERATORS] + [("square", a) for a in ROW_GENERATORS]
)
def test_every_generator_makes_a_tree_on_its_grids(grid, algorithm):
    for columns, rows in ((1, 1), (2, 7), (7, 1), (9, 8)):
        art = classic(grid=grid, algorithm=algorithm, rows=rows, columns=None if grid == "polar" else columns)
        assert nx.is_tree(art.graph.to_networkx())
        assert art.verify().perfect


@pytest.mark.parametrize(
    ("algorithm", "percent", "leeway"),
    [
        ("backtracker", 10.0, 0.6),
        ("hunt-and-kill", 10.25, 1.25),
        ("wilson", 29.2, 0.6),
        ("aldous-broder", 29.4, 0.6),
        ("kruskal", 30.5, 0.6),
        ("prim", 35.4, 0.6),
        ("division", 23.2, 0.6),
        ("binary-tree", 25.0, 0.6),
        ("sidewinder", 27.7, 0.6),
        ("eller", 29, 1),
    ],
)
def test_dead_ends_match_the_published_shares(algorithm, percent, leeway):
    counts = [classic(seed=seed, algorithm=algorithm, columns=100, rows=100).verify().dead_ends for seed in range(4)]
    assert np.mean(counts) / 100 == pytest.approx(percent, abs=leeway)


def test_growing_tree_lies_between_backtracker_and_prim():
    ends = [classic(algorithm="growing-tree", newest=n, columns=100, rows=100).verify().dead_ends for n in (1, 0.5, 0)]
    assert 900 < ends[0] < 1100 < ends[1] < ends[2] < 3600


@pytest.mark.parametrize(("side", "newest"), [(1, 0.5), (7, 0.5), (90, 0), (150, 0.5), (150, 0.9), (220, 1)])
def test_growing_tree_makes_what_one_plain_list_of_active_cells_would(side, newest):
    links = np.array(nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side + 1)).edges, np.int32)
    job = Carving(side * (side + 1), links, 3, newest)
    neighbours, parents = job.neighbours(), job.first_parents()
    numbers, active = stream(3, "carve"), [job.root]
    while active:
        place = -1 if next(numbers) < newest else int(next(numbers) * len(active))
        if fresh := [other for other in neighbours(active[place]) if parents[other] < 0]:
            parents[fresh[0]] = active[place]
            active.append(fresh[0])
        else:
            del active[place]
    assert (GENERATORS["growing-tree"](job) == job.to_parents(parents)).all()


@pytest.mark.parametrize("algorithm", ["wilson", "aldous-broder"])
def test_all_192_trees_of_three_by_three_are_equally_likely(algorithm):
    grid = square(3, 3)
    trees = Counter(carve(grid, algorithm, seed).tobytes() for seed in range(3000))
    assert len(trees) == 192
    assert stats.chisquare(list(trees.values())).pvalue > 0.001


def test_braiding_opens_its_share_of_dead_ends():
    none, half, every = (classic(columns=40, rows=40, braid=share).verify() for share in (0, 0.5, 1))
    assert half.dead_ends == pytest.approx(none.dead_ends / 2, abs=2)
    assert (every.dead_ends, every.valid, every.perfect) == (0, True, False)


def assert_drawn_as_a_perfect_maze(art, pieces=2):
    """Two openings part the wall in two; an island would be a third piece, and a sealed room a second floor."""
    ink = pixels(art) < 128
    assert count_areas(~ink, 3) == 1
    assert ndimage.label(ink, np.ones((3, 3)))[1] == pieces
    assert not np.pad(ink, (0, 1))[along(art.solve().path)].any()


@pytest.mark.parametrize("walls", ["lines", "rounded"])
@pytest.mark.parametrize("grid", GRIDS)
@given(seeds, st.integers(5, 9))
def test_the_drawing_is_the_graph(grid, walls, seed, rows):
    assert_drawn_as_a_perfect_maze(classic(seed=seed, grid=grid, rows=rows, walls=walls, end="bottom"))


@pytest.mark.parametrize("grid", GRIDS)
def test_passages_are_one_piece_of_ink_that_holds_the_route(grid):
    art = classic(grid=grid, rows=8, walls="passages")
    ink = pixels(art) < 128
    assert count_areas(ink) == count_areas(~ink, 9) == 1
    assert ink[along(art.solve().path)][3:-3].all()


@pytest.mark.parametrize("tiles", ["arc", "chord"])
@given(seeds, st.integers(3, 9), st.integers(3, 9), st.sampled_from([None, 0.9]))
def test_a_turned_tiling_is_drawn_as_a_perfect_maze(tiles, seed, columns, rows, bias):
    options = {"seed": seed, "tiles": tiles, "columns": columns, "rows": rows, "bias": bias, "maze": "turn"}
    filled, lined = tiled({"fill": "two-colour"}, **options), tiled(**options)
    assert filled.verify().perfect
    ink = np.pad(pixels(filled) < 128, 2)
    assert (count_areas(~ink, 3), count_areas(ink, 3)) == (1, 2)
    for art in (filled, lined):
        assert (np.pad(pixels(art), (0, 1), "edge")[along(art.solve().path)] > 128).all()


@given(seeds, sizes, sizes)
def test_turn_turns_the_fewest_tiles(seed, columns, rows):
    variants = truchet.generate("arc", columns, rows, seed=seed).variant.reshape(rows, columns)
    corners = nx.Graph()
    corners.add_nodes_from((x, y) for x, y in np.ndindex(columns + 1, rows + 1) if (x + y) % 2 == 0)
    for (y, x), turn in np.ndenumerate(variants):
        if turn == (x + y) % 2:
            corners.add_edge((x + turn, y), (x + 1 - turn, y + 1))
    least = nx.number_connected_components(corners) - 1 + len(nx.cycle_basis(corners))
    assert tiled(seed=seed, columns=columns, rows=rows, maze="turn").verify().tiling["tiles_turned"] == least


@given(seeds, sizes, sizes, st.sampled_from(["arc", "chord"]))
def test_single_line_is_one_closed_curve(seed, columns, rows, tiles):
    art = tiled(pitch=80, seed=seed, tiles=tiles, columns=columns, rows=rows, maze="single-line")
    ink, report = np.pad(pixels(art) < 128, 1), art.verify()
    assert (count_areas(ink), count_areas(~ink, 3), report.tiling["strands"], report.perfect) == (1, 2, 1, True)


@pytest.mark.parametrize("tiles", ["arc", "chord", "diagonal", "hex", "multiscale", "custom"])
@given(seeds, st.integers(2, 6), st.integers(2, 5), st.sampled_from([0, 0.2]))
def test_doors_join_every_region(tiles, seed, columns, rows, empty):
    extra = {"multiscale": {"levels": 3, "pitch": 260, "columns": 2, "rows": 2}, "custom": {"motifs": KNOTS}}.get(
        tiles, {}
    )
    options = {"pitch": 80, "columns": columns, "rows": rows, "empty": empty} | extra
    art = tiled({"fill": "none", "line_width": 2.5}, seed=seed, tiles=tiles, maze="doors", **options)
    report, floor = art.verify(), np.pad(pixels(art) > 128, (0, 1), constant_values=True)
    assert report.valid
    assert report.tiling["doors"] == report.tiling["regions"] - 1
    assert count_areas(np.pad(floor, 1, constant_values=True), 3) == 1
    assert floor[along(art.solve().path)].all()


@pytest.mark.parametrize("tiles", ["arc", "chord", "diagonal", "hex", "multiscale", "triangle"])
@given(seeds, st.sampled_from([0, 0.15]))
def test_a_route_across_a_plain_tiling_crosses_no_outline(tiles, seed, empty):
    size = {"columns": 2, "rows": 2, "pitch": 300, "levels": 3} if tiles == "multiscale" else {"columns": 7, "rows": 6}
    art = tiled({"fill": "none", "line_width": 1.5}, seed=seed, tiles=tiles, empty=empty, **size)
    assert (pixels(art)[along(art.solve().path)] > 160).all()


@given(seeds)
def test_broken_mazes_are_caught(seed):
    ground = BoundedGrid.of(square(8, 8))
    passages, random = carve(ground.grid, "wilson", seed), np.random.default_rng(seed)
    passages[random.choice(np.flatnonzero(ground.grid.inner), 5, replace=False)] ^= True
    graph = ground.graph(passages)
    report, network = verify(graph, 0, [63]), nx.Graph(as_networkx(graph))
    assert (report.components, report.cycles) == (nx.number_connected_components(network), len(nx.cycle_basis(network)))
    assert (report.perfect, report.solvable) == (False, nx.has_path(network, 0, 63))
    assert (~on_cycles(graph)).sum() == len(list(nx.bridges(network)))


def test_a_faulty_generator_writes_nothing(monkeypatch):
    monkeypatch.setitem(carving.GENERATORS, "prim", lambda plan: np.zeros(len(plan.links), bool))
    with pytest.raises(InputError, match="nothing was written"):
        classic(algorithm="prim", columns=4).save("a.svg")


def test_verify_draws_sealed_areas_and_cycles(cli):
    write("m.txt", "+--+--+--+\n|S    |  |\n+  +  +--+\n|       G|\n+--+--+--+\n")
    status, out, _ = cli("verify", "m.txt", "--set", "page.dpi=40", "-o", "a.png")
    assert status == 1
    assert "1 cell of 6 cannot be reached" in out
    assert "1 cycle" in out
    red, _, blue = np.asarray(Image.open("a.png").convert("RGB"), int).transpose(2, 0, 1)
    assert (red - blue > 80)[30:90, 220:290].mean() > 0.9
    assert (blue - red > 150)[:, :200].sum() > 1000


@pytest.mark.parametrize(
    ("grid", "algorithm"), [("square", "eller"), ("hex", "prim"), ("triangle", "wilson"), ("polar", "kruskal")]
)
def test_the_six_pieces_of_a_word_become_one_maze(grid, algorithm):
    art = classic(side=1600, text="КИЇВ", grid=grid, algorithm=algorithm)
    assert art.verify().perfect
    assert (pixels(art)[along(art.solve().path)] > 128).all()


def test_a_silhouette_shapes_the_maze():
    mask = Image.new("RGBA", (300, 100))
    for left in (0, 200):
        ImageDraw.Draw(mask).ellipse((left, 0, left + 99, 99), "white")
    mask.save("mask.png")
    report = classic(mask="mask.png", columns=60).verify()
    assert report.perfect
    assert report.cells == pytest.approx(2 * np.pi * 100 + 20, rel=0.04)


def test_ends_go_where_they_are_asked():
    def ends(**options):
        path = classic(columns=9, rows=9, **options).solve().path
        return np.round(np.array([path[0], path[-1]]) / 250).tolist()

    assert ends(start="left", end="top-right") == [[0, 1], [2, 0]]
    assert ends(start=[250, 470], end="centre") == [[1, 2], [1, 1]]
    usual, farthest = (classic(columns=9, rows=9, start=s, end=s).verify().solution_length for s in (None, "farthest"))
    assert farthest > usual


def test_a_least_length_is_met_or_refused():
    assert classic(columns=10, rows=10, min_length=60).verify().solution_length >= 60
    with pytest.raises(InputError, match="min_length: the longest route found"):
        classic(columns=4, rows=4, min_length=17)


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (1, 4), (5, 1), (7, 3)])
def test_the_square_grid_is_the_one_that_its_faces_give(columns, rows):
    grid, width = square(columns, rows), columns + 1
    corners = [y * width + x + step for y in range(rows) for x in range(columns) for step in (0, 1, width + 1, width)]
    plain = Grid.of_faces(grid.centres, grid.sides.vertices, np.array(corners), np.full(columns * rows, 4), 1)
    assert (grid.cells.tolist(), grid.sides.ends.tolist()) == (plain.cells.tolist(), plain.sides.ends.tolist())
    assert grid.centres.tolist() == grid.sides.vertices[corners].reshape(-1, 4).mean(axis=1).tolist()


def test_a_route_that_ends_in_a_cell_on_the_frame_stops_short_of_it():
    art = tiled({"line_width": "8%"}, columns=5, rows=1, maze="turn", bias=0, start="left", end="centre")
    assert (np.pad(pixels(art), (0, 1), "edge")[along(art.solve().path)] > 128).all()


def test_doors_leave_no_bumps_on_the_frame():
    art = tiled({"line_width": "5mm"}, tiles="hex", columns=8, rows=8, maze="doors")
    walls, box = art.strands, art.walls.bounds
    assert walls.lengths[box.touches(walls.starts) ^ box.touches(walls.ends)].min() >= 5


@pytest.mark.parametrize("mode", ["turn", "doors"])
@pytest.mark.parametrize(
    "tiling",
    [
        {"tiles": "hex", "columns": 12},
        {"tiles": "multiscale", "levels": 3, "columns": 4, "split": {"from": 0.2, "to": 1, "angle": 0}},
    ],
)
def test_an_end_lies_near_the_middle_of_the_side_that_it_names(tiling, mode):
    middles = {"top": (0.5, 0), "right": (1, 0.5), "bottom": (0.5, 1), "left": (0, 0.5)}
    for start, end in (("top", "bottom"), ("left", "right")):
        art = piece(truchet=tiling | {"maze": mode, "start": start, "end": end})
        box, path = art.walls.bounds, np.array(art.solve().path)
        shares = (path[[0, -1]] - [box.left, box.top]) / [box.width, box.height]
        assert np.abs(shares - [middles[start], middles[end]]).max() < 0.25


def test_a_small_round_clearing_is_not_a_square():
    page = {"size": "200x200mm", "margin": 10}
    graph = piece(page=page, maze={"columns": 24}, inset={"size": "60mm"}).graph
    cleared = 24 * 24 - len(graph.positions)
    across = 24 - np.unique(graph.positions[:, 1].round(3), return_counts=True)[1].min()
    assert cleared / across**2 == pytest.approx(np.pi / 4, abs=0.08)
