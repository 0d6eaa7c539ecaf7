"""Flow, organic and Penrose grids, and portraits, judged by their pixels."""

import networkx as nx
import numpy as np
import pytest
import shapely
from helpers import PLAIN, along, image, piece, pixels, rasterised, write
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from scipy import ndimage
from skimage import data, feature

import mazeart
from mazeart.maze.grid import voronoi
from mazeart.maze.grid.grids import GRIDS, GridRequest
from truchet.geometry.mesh import delaunay

PAGE = {"size": "900x900mm", "margin": 10, "dpi": 25.4}
EIGHT = np.ones((3, 3))
PICTURES = {
    "person": lambda: data.astronaut()[20:280, 100:360],
    "cat": data.chelsea,
    "flat": lambda: np.full((40, 40), 128, np.uint8),
    "noise": lambda: np.random.default_rng(0).integers(0, 256, (90, 90), np.uint8),
    "tiny": lambda: np.array([[0, 255], [255, 90]], np.uint8),
}


def photo(name="person"):
    picture = Image.fromarray(PICTURES[name]())
    picture.save("photo.png")
    return picture


def flowing(style=(), seed=0, page=PAGE, **maze):
    return piece(seed=seed, page=page, maze={"grid": "flow"} | maze, style=PLAIN | dict(style))


def walls_and_corridors(seen):
    ink = np.pad(seen < 128, 1)
    return ndimage.label(ink, EIGHT)[1], ndimage.label(~ink, EIGHT)[1]


def likeness(seen, picture, side):
    art = seen.crop(ImageOps.invert(seen).getbbox())
    source = ImageOps.fit(picture.convert("L"), art.size)
    return np.corrcoef(*(np.ravel(each.resize((side, side), Image.Resampling.BOX)) for each in (art, source)))[0, 1]


def slopes_of_walls(seen):
    """At each pixel, the direction square to the walls round it, with its angle doubled."""
    rows, both, columns = feature.structure_tensor(seen.astype(float), 12, order="rc")
    doubled = columns - rows + 2j * both
    return doubled / (np.abs(doubled) + 1e-9)


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_makes_a_perfect_maze_in_ink(name):
    picture, is_photograph = photo(name), name in ("person", "cat")
    art = flowing(image="photo.png", columns={"person": 64, "cat": 100}.get(name, 20), page=PAGE | {"dpi": 40})
    seen = image(art).convert("L")
    assert walls_and_corridors(np.asarray(seen)) == (2, 1)
    assert nx.is_tree(art.graph.to_networkx())
    if is_photograph:
        assert likeness(seen, picture, 32) >= 0.93


def test_a_tall_picture_keeps_its_top():
    tall = np.full((200, 80), 255, np.uint8)
    tall[:20] = 0
    Image.fromarray(tall).save("photo.png")
    seen = pixels(flowing(image="photo.png", columns=16))
    assert seen[20:80, 350:550].mean() < 110 < 200 < seen[150:, 350:550].mean()


def test_a_strong_edge_is_a_wall():
    y, x = np.indices((300, 300)) - 149.5
    Image.fromarray(np.where(np.abs(np.hypot(x, y) - 100) < 2, 0, 255).astype(np.uint8)).save("photo.png")
    seen = pixels(flowing(image="photo.png", columns=36))
    ring = 450 + 450j + 100 / 300 * 880 * np.exp(2j * np.pi * np.linspace(0, 1, 500))
    # It is a bold one, within a fifth of a corridor of the edge, and with hardly more than the one gap that it needs.
    bold = ndimage.maximum_filter(ndimage.binary_erosion(seen < 128, iterations=2), 11)
    assert bold[ring.imag.astype(int), ring.real.astype(int)].mean() > 0.95


@pytest.mark.parametrize(("walls", "pieces"), [("lines", (2, 1)), ("single-line", (1, 2))])
def test_one_pen_draws_the_tones_and_the_same_maze(walls, pieces, caplog):
    picture = photo()
    maze = {"grid": "flow", "image": "photo.png", "columns": 48, "walls": walls}
    art = piece(page=PAGE, style=PLAIN, plot={"pen_width": "2mm"}, maze=maze, solution={"colour": "white"})
    plot = piece(page=PAGE, style=PLAIN, plot={"pen_width": "2mm"}, maze=maze).plot()
    plot.save("plot.svg")
    seen = 255 - np.asarray(rasterised("plot.svg", (1800, 1800)))[..., 3]
    assert walls_and_corridors(seen) == pieces
    assert likeness(Image.fromarray(seen), picture, 16) > 0.85
    assert seen[along(2 * np.array(art.solve().path))].min() > 128
    assert (plot.report()["strokes"] == 1) == (walls == "single-line")
    assert "vary its width" not in caplog.text


def test_walls_take_the_pictures_colours_and_all_show():
    bands = np.array([[(200, 30, 30), (255, 255, 255), (30, 30, 200)]], np.uint8)
    Image.fromarray(bands.repeat(30, axis=1).repeat(90, axis=0)).save("photo.png")
    seen = pixels(flowing({"stroke": "picture"}, image="photo.png", columns=20), "RGB").astype(int)
    assert np.diff(seen[:, :250].mean(axis=(0, 1))[[2, 0]]) > 50
    assert np.diff(seen[:, -250:].mean(axis=(0, 1))[[0, 2]]) > 50
    assert walls_and_corridors(np.where(seen.min(axis=2) < 225, 0, 255))[0] == 2


@pytest.mark.parametrize(
    ("maze", "pitch"), [({"shape": "circle"}, 0), ({"flow": "rings"}, 0), ({"flow": "spiral"}, 0.42)], ids=str
)
def test_corridors_run_round_a_circle_or_as_the_pattern_says(maze, pitch):
    slopes = slopes_of_walls(pixels(flowing(columns=30, **maze)))
    y, x = np.indices(slopes.shape) - 450
    ring = np.abs(np.hypot(x, y) - 280) < 130
    agreement = (slopes * np.exp(-2j * (np.arctan2(y, x) + pitch)))[ring].mean()
    assert agreement.real > 0.85
    assert abs(np.angle(agreement)) < 0.15


@settings(max_examples=14)
@given(
    st.sampled_from(["flow", "organic", "penrose"]),
    st.sampled_from([{}, {"shape": "heart"}, {"shape": "star"}, {"text": "R"}, {"mask": "assets/cat.png"}]),
    st.sampled_from(["lines", "rounded", "single-line"]),
    st.sampled_from([None, "easy", "hard"]),
    st.integers(0, 10**6),
)
def test_any_shape_is_a_maze_in_ink_with_a_clear_route(grid, shape, walls, difficulty, seed):
    art = flowing(seed=seed, grid=grid, columns=20, walls=walls, difficulty=difficulty, **shape)
    seen = pixels(art)
    assert nx.is_tree(art.graph.to_networkx())
    assert seen[along(art.solve().path)].min() > 128
    holes = "text" in shape
    assert walls_and_corridors(seen) == ((1, 2) if walls == "single-line" else (2, 1 + holes))


def test_organic_cells_change_in_size():
    size = {"gradient": "linear", "angle": 0}
    across = flowing(grid="organic", columns=30, cell_size=size).graph.positions[:, 0]
    # Cells there are 1.1 and 2.7 times the smallest, so their areas differ six-fold.
    assert 4.5 < (across < 10 + 176).sum() / (across > 890 - 176).sum() < 7.5


def test_penrose_has_two_rhombs_in_the_golden_ratio():
    grid = GRIDS["penrose"].build(GridRequest(40, 40))
    sides = grid.sides.segments
    assert np.ptp(sides.lengths) < 1e-9
    lines = shapely.linestrings(np.stack([sides.start, sides.end], 1).view(float).reshape(-1, 2, 2))
    areas = shapely.area(shapely.get_parts(shapely.polygonize(lines))) / sides.lengths[0] ** 2
    kinds, (thin, thick) = np.unique(areas.round(6), return_counts=True)
    assert kinds == pytest.approx(np.sin(np.radians([36, 72])), abs=1e-6)
    assert thick / thin == pytest.approx((1 + 5**0.5) / 2, rel=0.04)


def disturb(monkeypatch):
    """As another processor or another release of a library might: in the last bits, and in the order of triangles."""
    random = np.random.default_rng(1)

    def shaken(function, only_complex=False):
        def call(first, *others, **options):
            result = function(first, *others, **options)
            if np.asarray(result).dtype not in (float, complex) or (only_complex and not np.iscomplexobj(first)):
                return result
            return result * (1 + 2.0**-52 * random.integers(-2, 3, np.shape(result)))

        return call

    class Shuffled:
        def __init__(self, points):
            self.simplices = np.roll(random.permutation(delaunay(points).simplices), 1, axis=1)

    for name in ("sin", "cos", "exp", "log", "arctan", "arctan2", "angle", "average"):
        monkeypatch.setattr(np, name, shaken(getattr(np, name)))
    monkeypatch.setattr(np, "abs", shaken(np.abs, only_complex=True))
    for name in ("gaussian_filter", "map_coordinates", "distance_transform_edt"):
        monkeypatch.setattr(ndimage, name, shaken(getattr(ndimage, name)))
    monkeypatch.setattr(voronoi, "delaunay", Shuffled)


@pytest.mark.parametrize(
    ("maze", "picture"),
    [
        ({"image": "photo.png", "columns": 40}, "person"),
        ({"image": "photo.png"}, "flat"),
        ({"image": "photo.png"}, "tiny"),
        ({"flow": "rings", "difficulty": "hard"}, "flat"),
        ({"shape": "star"}, "flat"),
        ({"text": "E"}, "flat"),
        ({"grid": "organic", "cell_size": {"gradient": "radial"}}, "flat"),
        ({"grid": "penrose"}, "flat"),
    ],
    ids=str,
)
def test_no_choice_hangs_on_the_last_bits(maze, picture, monkeypatch):
    photo(picture)
    before = flowing(**{"columns": 20} | maze).graph
    disturb(monkeypatch)
    after = flowing(**{"columns": 20} | maze).graph
    assert np.array_equal(before.passages, after.passages)
    assert (before.start, before.goals) == (after.start, after.goals)
    assert np.allclose(before.positions, after.positions, 0, 1e-6)


@pytest.mark.parametrize(
    ("maze", "named"),
    [
        ({"columns": 2000}, "maze.columns"),
        ({"walls": "single-line", "braid": 0.5}, "maze.braid"),
        ({"image": "assets/eye.png", "floors": 2}, "maze.floors"),
        ({"grid": "organic", "cell_size": {"to": 3}}, "maze.cell_size"),
    ],
)
def test_what_cannot_be_made_is_refused_by_name(maze, named):
    with pytest.raises(mazeart.InputError, match=named):
        flowing(**maze)


def test_a_tile_portrait_shows_a_face_with_no_setting(caplog):
    picture = photo()
    seen = image(piece(page=PAGE, style=PLAIN, truchet={"tiles": "triangle", "image": "photo.png"})).convert("L")
    assert likeness(seen, picture, 64) > 0.9
    assert not caplog.text


@pytest.mark.parametrize("portrait", [True, False])
def test_pale_skin_has_no_lone_dark_tiles(portrait):
    skin = np.full((120, 120), 215, np.uint8)
    skin[:15], skin[-15:] = 0, 255
    Image.fromarray(skin).save("photo.png")
    tiles = {"image": "photo.png", "steer": "empty", "columns": 30, "portrait": portrait}
    cheek = pixels(piece(page=PAGE, style=PLAIN, truchet=tiles))[250:650]
    assert (cheek.min() == 255) == portrait


def test_a_format_1_portrait_keeps_its_tiles():
    text = 'truchet = { image = "assets/eye.png", steer = "empty" }'
    old = mazeart.load(write("old.toml", f"format = 1\n{text}"))
    assert (old.recipe()["format"], old.recipe()["truchet"]["portrait"]) == (2, False)
    assert mazeart.load(write("new.toml", text)).recipe()["truchet"]["portrait"]
    mazeart.build(old).save("old.svg")
    assert mazeart.load("old.svg").recipe() == old.recipe()
