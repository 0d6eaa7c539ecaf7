import io
import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import shapely
from helpers import classic, count_areas, image, pixels, tiled
from hypothesis import given
from hypothesis import strategies as st

import mazeart
import truchet
from mazeart.base.colours import Colour, parse_palette
from mazeart.maze.graph import Graph
from mazeart.maze.verification import on_cycles


@pytest.mark.parametrize("tiles", ["arc", "hex", "multiscale", "diagonal"])
def test_regions_are_the_areas_of_the_picture(tiles):
    art = tiled({"line_width": 2, "fill": "none"}, 120, tiles=tiles, columns=6, rows=5, levels=2, frame=True)
    polygons = shapely.get_parts(art.regions.to_shapely(0.01))
    assert len(polygons) == count_areas(pixels(art) > 128, 6) == art.verify().tiling["regions"]
    assert shapely.is_valid(polygons).all()
    box = art.walls.bounds
    assert shapely.area(polygons).sum() == pytest.approx(box.width * box.height, 1e-4)
    assert shapely.union_all(polygons).area == pytest.approx(box.width * box.height, 1e-4)


def test_strands_are_lines_on_the_ink_even_when_closed():
    art = tiled(columns=6, rows=6, maze="single-line")
    (line,) = shapely.get_parts(art.strands.to_shapely(0.01))
    assert (line.geom_type, line.length) == ("LineString", pytest.approx(art.strands.lengths.sum(), 1e-3))
    x, y = shapely.get_coordinates(line).astype(int).T
    assert (pixels(art)[y, x] < 128).all()
    assert truchet.Topology(truchet.generate("arc", 4, 4)).ink.to_shapely().area == pytest.approx(8, abs=2)


def test_the_graph_is_the_one_that_was_verified():
    art = classic(grid="hex", columns=7, braid=0.4)
    graph, report = art.graph, art.verify()
    network = graph.to_networkx()
    assert (len(network), network.number_of_edges()) == (report.cells, report.passages)
    assert nx.shortest_path_length(network, graph.start, graph.goals[0]) + 1 == report.solution_length
    assert not shapely.intersects(shapely.linestrings(graph.positions[graph.passages]), art.walls.to_shapely()).any()
    assert len(art.strands) == 0


def test_a_tiling_of_ones_own_goes_on_a_page_with_no_recipe():
    tiling = truchet.generate("arc", 8, 5, bias=lambda sites: 1.0 * (sites.centres.real < 4))
    art = mazeart.build(mazeart.load("ribbons", {"page.dpi": 20}), tiling=tiling)
    assert art.verify().tiling["strands"] == truchet.Topology(tiling).census.strands
    assert "mazeart" not in image(art).info
    assert mazeart.build("labyrinth", tiling=tiling).verify().perfect
    assert mazeart.build("two-walls", tiling=tiling).verify().tiling["tiles"] == 40


def test_numpy_numbers_are_numbers():
    plain = mazeart.load("labyrinth", {"truchet.columns": 9, "truchet.bias": 0.5}, seed=4)
    assert (
        mazeart.load("labyrinth", {"truchet.columns": np.int32(9), "truchet.bias": np.float32(0.5)}, seed=np.int64(4))
        == plain
    )
    tilings = (truchet.generate("arc", number(5), number(4), seed=number(3)) for number in (int, np.int64, np.uint8))
    assert len({tiling.variant.tobytes() for tiling in tilings}) == 1
    assert mazeart.generate_sudoku("beginner", np.int64(2)) == mazeart.generate_sudoku("beginner", 2)
    art = classic(columns=4)
    assert art.solve(start=art.graph.positions[1], end=art.graph.positions[2]).solved


def test_one_name_is_a_list_of_one():
    assert mazeart.make_gallery("tide", "g", seeds=np.arange(2), formats="svg", keep="tiles>1", jobs=1) == []
    assert len(list(Path("g").glob("*.svg"))) == 2


@pytest.mark.parametrize("source", ["labyrinth", "doors", "ten-print", "sudoku", "cat", "text", "picture", "tiling"])
def test_a_pickled_artwork_draws_the_same(source):
    def photo():
        image(classic(columns=5)).convert("RGB").save("photo.bmp")
        return mazeart.read("photo.bmp")

    art = {
        "text": lambda: mazeart.read(io.BytesIO(b"#####\nS   E\n#####\n")),
        "picture": photo,
        "tiling": lambda: mazeart.build("labyrinth", truchet.generate("chord", 5, 5)),
    }.get(source, lambda: mazeart.build(source))()
    for thing in [art] if source in ("sudoku", "ten-print") else [art, art.solve()]:
        thing.save("one.svg")
        pickle.loads(pickle.dumps(thing)).save("other.svg")
        assert Path("one.svg").read_bytes() == Path("other.svg").read_bytes()


def test_colours_as_css_functions(cli, refusal):
    assert parse_palette("rgb(255, 0, 10), hsl(120, 100%, 50%), #00f8") == [
        (255, 0, 10, 255),
        (0, 255, 0, 255),
        (0, 0, 255, 136),
    ]
    assert Colour.parse(" Light Blue") == (173, 216, 230, 255)
    assert cli("verify", "labyrinth", "--set", "style.palette=[rgb(1, 2, 3), red]").status == 0
    for doubtful in ("rgb(300, 0, 0)", "rgba(0, 0, 0, 1)"):
        assert "not a colour" in refusal("verify", "labyrinth", "--set", f"style.ink={doubtful}")


@given(st.integers(1, 12).flatmap(lambda n: st.lists(st.tuples(*[st.integers(0, n - 1)] * 2), max_size=20)))
def test_cycles_are_found_in_graphs_that_are_not_flat(pairs):
    pairs += [(20 + a, 20 + b) for a in range(4) for b in range(a)]
    network = nx.MultiGraph(pairs)
    bridges = {frozenset(pair) for pair in nx.bridges(network)}
    found = on_cycles(Graph(np.arange(24) + 0j, np.array(pairs, np.int32)))
    assert found.tolist() == [frozenset(pair) not in bridges for pair in pairs]
