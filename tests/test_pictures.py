import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import shapely
from helpers import along, classic, image, piece, rasterised, table
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

import mazeart
from mazeart.readers.images import on_white
from mazeart.readers.pictures.measures import thickened


def stripped(art):
    return Image.fromarray(np.asarray(image(art).convert("RGB")))


def solved(picture, name="maze.png", **saving):
    picture.save(name, **saving)
    return mazeart.read(name).solve()


def assert_follows(solution, expected, tolerance):
    assert solution.solved
    assert shapely.hausdorff_distance(shapely.LineString(solution.path), shapely.LineString(expected)) < tolerance


def test_every_public_picture_has_its_expected_route(data):
    for row in table(data / "pictures" / "expected.tsv"):
        path = data / "pictures" / row["file"]
        art, ends = mazeart.read(path), [(int(row[f"{end}_x"]), int(row[f"{end}_y"])) for end in ("start", "end")]
        grey = np.asarray(on_white(Image.open(path).convert("RGBA")).convert("L"))
        for solution in [art.solve(None, *ends)] + ([art.solve()] if row["start_is"] != "inside" else []):
            if row["kind"] == "pixel":
                assert solution.length == int(row["path_px"])
                continue
            floor = (grey >= int(row["threshold"])) == (row["walls"] == "dark")
            assert floor[along(np.array(solution.path) + 0.5)].all(), row["file"]
            # The listed length counts steps across and down, along the walls.
            assert 0.8 < solution.length / int(row["path_px"]) < 1.2, row["file"]


OWN = [
    {"maze": {"grid": grid, "rows": rows, "end": "bottom"}}
    for grid, rows in (("square", 12), ("hex", 11), ("triangle", 8), ("polar", 7))
]
OWN += [{"truchet": {"columns": 11, "maze": "turn"}, "style": {"fill": fill}} for fill in ("none", "two-colour")]


@pytest.mark.parametrize("sections", OWN, ids=str)
@settings(max_examples=settings().max_examples // 5)
@given(
    st.integers(0, 999),
    st.floats(0.6, 1.4),
    st.floats(-180, 180),
    st.floats(0, 1.3),
    st.integers(45, 95),
    st.booleans(),
)
def test_own_renders_survive_scaling_turning_blur_and_jpeg(sections, seed, scale, angle, blur, quality, markers):
    style = sections.get("style", {}) | {"markers": markers}
    art = piece(
        **sections | {"style": style}, seed=seed, page={"size": "700x700mm", "dpi": 25.4}, caption={"title": "A maze"}
    )
    side, picture = round(700 * scale), stripped(art)
    picture = picture.resize((side, side)).rotate(
        angle, Image.Resampling.BICUBIC, True, fillcolor=picture.getpixel((0, 0))
    )
    route = (np.array(art.solve().path) @ [1, 1j] - (350 + 350j)) * scale * np.exp(
        -1j * np.radians(angle)
    ) + picture.width * (0.5 + 0.5j)
    solution = solved(picture.filter(ImageFilter.GaussianBlur(blur)), "maze.jpg", quality=quality)
    assert_follows(solution, np.column_stack([route.real, route.imag]), 32 * scale)


def under_a_lamp(picture):
    y, x = np.indices(picture.size[::-1]) / picture.width
    noise = np.random.default_rng(0).normal(0, 5, x.shape)
    return Image.fromarray(
        (np.asarray(picture.convert("L")) * 0.8 * (1 - 0.6 * x * (1 + y) / 2) + 25 + noise)
        .clip(0, 255)
        .astype(np.uint8)
    )


def as_alpha(picture, ink):
    clear = Image.new("RGBA", picture.size, ink)
    clear.putalpha(ImageOps.invert(picture.convert("L")))
    return clear


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("a.gif", lambda picture: picture),
        ("a.bmp", ImageOps.invert),
        ("a.webp", lambda picture: ImageOps.colorize(picture.convert("L"), "red", "white")),
        ("a.tiff", lambda picture: ImageOps.colorize(picture.convert("L"), "yellow", "navy")),
        ("a.png", lambda picture: as_alpha(picture, "black")),
        ("a.png", lambda picture: as_alpha(picture, "white")),
        ("a.jpg", under_a_lamp),
    ],
)
def test_any_format_and_colouring(name, change):
    art = classic(columns=14)
    assert_follows(solved(change(stripped(art)), name), art.solve().path, 16)


@pytest.mark.parametrize("scale", [1, 2, 3, 9])
@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize("margin", [0, 4])
def test_block_mazes_at_any_scale(scale, inverted, margin):
    art = classic(columns=12, rows=9)
    art.save("a.txt")
    cells = np.array(
        [[letter not in "+-|" for letter in line.ljust(49)[::2]] for line in Path("a.txt").read_text().splitlines()]
    )
    blocks = np.pad(cells, margin, constant_values=True).repeat(scale, 0).repeat(scale, 1)
    solution, exact = solved(Image.fromarray(blocks ^ inverted)), 2 * art.solve().length + 1
    assert solution.length == (exact if scale == 1 else pytest.approx(exact * scale, rel=0.2))
    assert blocks[along(np.array(solution.path) + 0.5)].all()


def framed(picture):
    ImageDraw.Draw(picture).rectangle((0, 0, 699, 699), outline="black", width=2)
    return picture


def on_squared_paper(picture):
    paper = np.full((700, 700, 3), 255, np.uint8)
    paper[::13] = paper[:, ::13] = (160, 195, 235)
    return Image.fromarray(np.minimum(paper, picture))


def on_lined_paper(picture):
    paper = np.full((700, 700, 3), 255, np.uint8)
    paper[::17] = (160, 195, 235)
    return Image.fromarray(np.minimum(paper, picture))


def shadowed(picture):
    shade = np.where(np.arange(700) > 380, 0.45, 1)[:, None]
    return Image.fromarray((np.asarray(picture) * shade).astype(np.uint8))


@pytest.mark.parametrize(
    ("style", "maze", "change"),
    [
        ({"stroke": "strands", "markers": False}, {"braid": 0.15}, None),
        ({"fill": "distance"}, {}, None),
        ({}, {"walls": "passages"}, None),
        ({"markers": False}, {}, framed),
        ({"markers": False}, {}, shadowed),
        ({"markers": False}, {}, on_squared_paper),
        ({"markers": False}, {}, on_lined_paper),
    ],
)
def test_colours_frames_and_shadows_do_not_mislead(style, maze, change):
    art = piece(maze={"columns": 14} | maze, style=style, page={"size": "700x700mm", "dpi": 25.4, "margin": 90})
    assert_follows(solved((change or Image.Image.copy)(stripped(art))), art.solve().path, 22)


@pytest.mark.parametrize("margin", [12, 45])
@pytest.mark.parametrize("grid", ["square", "hex", "triangle", "polar"])
def test_a_close_black_frame_hides_no_coloured_wall_and_offers_no_way_round(grid, margin):
    page = {"size": "700x700mm", "dpi": 25.4, "margin": margin}
    art = piece(maze={"grid": grid, "columns": 18, "end": "bottom"}, caption={"title": "A maze"}, page=page)
    assert_follows(solved(framed(stripped(art))), art.solve().path, 22)


@pytest.mark.parametrize(
    "sections",
    [
        {"truchet": {"columns": 12, "maze": "turn"}},
        {"truchet": {"columns": 12, "maze": "single-line"}},
        {"maze": {"text": "HO", "columns": 44}, "style": {"markers": False}},
    ],
    ids=str,
)
def test_hollow_walls_bays_and_holes_are_no_sealed_rooms(sections):
    art = piece(**sections, page={"size": "900x700mm", "dpi": 25.4})
    assert_follows(solved(stripped(art)), art.solve().path, 32)
    assert mazeart.read("maze.png").verify().perfect


@pytest.mark.parametrize("sealed", [1, 4])
def test_sealed_rooms_in_a_picture_are_still_found(sealed):
    art = classic(columns=10, rows=10, algorithm="prim")
    graph, picture = art.graph, stripped(art)
    dead_ends = np.setdiff1d(np.flatnonzero(np.bincount(graph.passages.ravel()) == 1), [graph.start, *graph.goals])
    for centre in graph.positions[dead_ends[:sealed]] @ [1, 1j]:
        low, high = (centre + side * (0.55 + 0.55j) * graph.lengths[0] for side in (-1, 1))
        ImageDraw.Draw(picture).rectangle((low.real, low.imag, high.real, high.imag), outline="black", width=5)
    picture.save("a.png")
    assert mazeart.read("a.png").verify().components == 1 + sealed


@pytest.mark.parametrize("markers", [False, True])
@pytest.mark.parametrize(("background", "ink"), [("white", "orange"), ("black", "white")])
def test_walls_as_wide_as_the_corridors_are_still_walls(background, ink, markers):
    style = {"background": background, "ink": ink, "line_width": "45%", "markers": markers}
    art = classic(style, side=700, grid="hex", columns=16, end="bottom")
    assert_follows(solved(stripped(art)), art.solve().path, 22)


def test_a_large_picture_keeps_its_narrowest_necks_open():
    art = mazeart.build(mazeart.load("doors", {"page.dpi": 103, "solution": None}))
    solution = solved(stripped(art), compress_level=1)
    assert_follows(solution, np.array(art.solve().path) * 103 / 25.4, 60)


def divided_room():
    picture = Image.new("RGB", (200, 200), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((10, 10, 190, 190), outline="black", width=2)
    pen.line((10, 10, 190, 190), "black")
    for x in (60, 110, 150):
        pen.line((x, 10, x, x - 30), "black", 2)
        pen.line((10, x, x - 30, x), "black", 2)
    return picture, pen


def test_no_slipping_through_a_hairline_and_the_reachable_part_is_shown(cli):
    divided_room()[0].save("a.png")
    assert cli("solve", "a.png", "--start", "170,60", "--end", "60,170", "-o", "b.png").status == 1
    red, green, _ = Image.open("b.png").convert("RGB").getpixel((130, 70))
    assert green > red + 30


def test_marks_come_before_gaps_and_doubt_is_never_guessed(cli, refusal):
    picture, pen = divided_room()
    picture.save("closed.png")
    assert "numbered in out-candidates.png" in refusal("solve", "closed.png", "-o", "out.png")
    assert (Path("out-candidates.png").exists(), Path("out.png").exists()) == (True, False)
    pen.ellipse((165, 25, 177, 37), "green")
    pen.ellipse((80, 25, 92, 37), "red")
    picture.save("marked.png")
    assert "green and red marks" in cli("solve", "marked.png").err
    assert mazeart.read("marked.png").solve().path[0] == pytest.approx([171, 31], abs=1.5)


def test_the_route_is_drawn_over_the_original_at_full_size():
    original = stripped(classic(columns=9)).resize((431, 431))
    solution = solved(original)
    for kind in ("png", "svg", "pdf"):
        solution.save(f"out.{kind}")
        result = np.asarray(
            (Image.open("out.png") if kind == "png" else rasterised(f"out.{kind}", (431, 431))).convert("RGB"), int
        )
        assert (np.abs(result - np.asarray(original)).max(axis=2) > 60).mean() < 0.2
        assert np.median(result[along(solution.path)], axis=0).tolist() == [220, 20, 60]


def test_narrow_corridors_in_a_large_photo_are_not_taken_for_light_walls():
    art = classic(columns=100, rows=100, side=1500)
    assert_follows(solved(under_a_lamp(stripped(art)), "a.jpg", quality=90), art.solve().path, 8)


def test_walls_and_threshold_can_be_given():
    stripped(classic(columns=9, walls="passages")).save("a.png")
    assert mazeart.read("a.png", walls="light", threshold=128).verify().perfect


def test_unusable_pictures_are_refused(refusal):
    stripped(classic(columns=5)).save("whole.png")
    whole = Path("whole.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 13_000, 13_000) + whole[24:29]
    Image.new("L", (50, 50), 255).save("blank.png")
    Path("empty.png").touch()
    Path("short.png").write_bytes(whole[: len(whole) // 2])
    Path("vast.png").write_bytes(whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:])
    for name, reason in (
        ("blank", "is blank"),
        ("empty", "is empty"),
        ("short", "cut short"),
        ("vast", "150 megapixels"),
    ):
        assert reason in refusal("solve", f"{name}.png")


@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 30), st.floats(0, 70))
def test_thickening_agrees_with_scipy(seed, height, width, by):
    mask = np.random.default_rng(seed).random((height, width)) < 0.02
    assert (thickened(mask, by) == ndimage.maximum_filter(mask, int(by) | 1)).all()


@pytest.mark.parametrize("name", ["arrows.jpg", "round-arrow.jpg"])
def test_ends_that_were_inked_shut_are_offered_first(name, data, refusal):
    (row,) = (row for row in table(data / "photos" / "expected.tsv") if row["file"] == name)
    offered = re.findall(r"\d at (\d+),(\d+)", refusal("solve", data / "photos" / name, "-o", "out.png"))
    for end in (row["start"], row["end"]):
        assert np.hypot(*(np.array(offered[:2], int) - np.array(end.split(","), int)).T).min() < 6


def test_the_cell_beside_an_arrow_is_offered(refusal):
    picture = Image.new("L", (400, 300), "white")
    maze = piece(maze={"columns": 10}, page={"size": "260x260px", "margin": 0}, style={"markers": False})
    picture.paste(image(maze).convert("L").point(lambda grey: 255 * (grey > 128)), (100, 20))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((100, 20, 359, 279), outline="black", width=6)
    pen.line([(62, 162), (92, 162), (82, 152), (92, 162), (82, 172)], "black", 3)
    picture.save("shut.png")
    x, y = re.search(r"1 at (\d+),(\d+)", refusal("solve", "shut.png", "-o", "out.png")).groups()
    assert (int(x), int(y)) == pytest.approx((115, 162), abs=12)
