"""Pictures as people really have them. The judge is the route of the maze that was drawn, or a listed one."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import reading
import spoiling
from helpers import classic, image
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

import mazeart

CASES = Path(__file__).parent / "cases" / "pictures"


@pytest.mark.parametrize("listed", reading.listed(CASES), ids=lambda listed: listed[0].name)
def test_each_kind_of_fault(listed):
    unaided, given = reading.score_listed(*listed)
    expected = {"points": ("asked", "right"), "doubted": ("right, warned", "right, warned")}
    assert (unaided, given) == expected.get(listed[1]["ends"], ("right", "right"))


def test_public_photos_are_right_or_unsure(data):
    for listed in reading.listed(data / "photos"):
        unaided, given = reading.score_listed(*listed)
        assert (unaided.startswith("wrong"), given.startswith("right")) == (False, True), listed[0].name


@pytest.mark.parametrize("kind", [kind for kind in spoiling.SPOILERS if kind != "svg"])
def test_our_own_mazes_spoiled(kind):
    assert reading.score_own(kind, 0) == ("asked" if kind == "one gap" else "right", "right")


def two_rooms(slit):
    """A wall with a narrow slit parts the top from the bottom."""
    picture = Image.new("RGB", (260, 260), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((10, 10, 250, 250), outline="black", width=4)
    for y, left in ((50, 10), (90, 50), (170, 10), (210, 50)):
        pen.line((left, y, left + 200, y), "black", 4)
    pen.line((10, 130, 250, 130), "black", 4)
    if slit:
        pen.rectangle((130, 120, 130 + slit, 140), "white")
    picture.save("a.png")
    return "a.png"


def test_a_neck_that_must_be_passed_is_named(cli):
    _, out, err = cli("solve", two_rooms(5), "--start", "30,30", "--end", "230,230", "--json", "-o", "b.png")
    (doubt,) = json.loads(out)["doubts"]
    assert doubt["point"] == pytest.approx([133, 130], abs=8)
    assert "neck far narrower" in err


def test_unreachable_mentions_bridges(cli):
    status, out, _ = cli("solve", two_rooms(0), "--start", "30,30", "--end", "230,230")
    assert (status, "Bridges" in out) == (1, True)


@pytest.mark.parametrize(("y", "solved"), [(127, True), (134, False)])
def test_a_given_point_stays_on_its_side_of_a_wall(y, solved):
    assert mazeart.read(two_rooms(0)).solve(None, (30, 30), (100, y)).solved == solved


def blocks(seed, scale):
    """The floor of a maze with a gap at the top and one at the bottom, and the points along its route."""
    spoiled = spoiling.blocks(np.random.default_rng(seed), scale // 3 + 1, scale)
    return spoiled.picture, spoiled.route


@settings(max_examples=settings().max_examples // 3)
@given(st.integers(0, 999), st.sampled_from([6, 12]), st.booleans())
def test_a_maze_that_is_really_blocked_is_called_so(seed, scale, inverted):
    picture, route = blocks(seed, scale)
    at, half = route[len(route) // 2], 0.7 * scale
    ImageDraw.Draw(picture).rectangle((at.real - half, at.imag - half, at.real + half, at.imag + half), "black")
    (ImageOps.invert(picture) if inverted else picture).save("a.png")
    art = mazeart.read("a.png")
    assert not art.verify().solvable
    assert (art.solve().outcome, art.solve().doubts) == ("unreachable", [])


def test_no_route_in_a_murky_picture_is_never_sure(cli, refusal):
    picture = Image.open(two_rooms(0))
    for y in (6, 246):
        ImageDraw.Draw(picture).rectangle((20, y, 50, y + 9), "white")
    picture.save("clean.png")
    shade = np.linspace(0.5, 1, picture.width)[:, None]
    Image.fromarray((np.asarray(picture) * shade).astype(np.uint8)).save("murky.jpg")
    assert cli("solve", "clean.png").status == 1
    assert "cannot tell" in refusal("solve", "murky.jpg")
    status, out, _ = cli("solve", "murky.jpg", "--start", "30,30", "--end", "230,230", "--json")
    (doubt,) = json.loads(out)["doubts"]
    assert (status, doubt["point"][1]) == (1, pytest.approx(130, abs=6))
    assert "not clear enough" in cli("verify", "murky.jpg").err


def test_verify_names_the_mark_that_it_took_for_floor(cli):
    assert "thin or faint mark" in cli("verify", CASES / "pencil-notes.png").err


def test_a_wide_entrance_does_not_let_the_page_in():
    picture = Image.new("L", (400, 400), "white")
    pen = ImageDraw.Draw(picture)
    pen.line([(140, 20), (380, 20), (380, 380), (44, 380)], "black", 4)
    pen.line([(20, 20), (20, 380)], "black", 4)
    for row, y in enumerate(range(236, 380, 24)):
        pen.line((20 + 24 * (row % 2), y, 356 + 24 * (row % 2), y), "black", 4)
    picture.save("a.png")
    solution = mazeart.read("a.png").solve()
    assert np.array([solution.path[0], solution.path[-1]]) == pytest.approx(np.array([[80, 20], [32, 380]]), abs=12)
    assert solution.length > 6 * 336


@settings(max_examples=settings().max_examples // 4)
@given(st.integers(0, 10**6))
def test_any_point_on_plain_floor_is_taken_where_it_lies(place):
    path = CASES / "scan-edge-line.png"
    floor = np.argwhere(ndimage.minimum_filter(np.asarray(Image.open(path).convert("L")), 7) > 128)
    y, x = floor[place * 7919 % len(floor)].tolist()
    assert mazeart.read(path).solve(None, (x, y), (522, 800)).path[0] == pytest.approx([x, y], abs=3)


def test_a_point_on_a_mark_wins_over_the_marks():
    art = classic(columns=8)
    Image.fromarray(np.asarray(image(art))).save("a.png")
    start, *_, finish = art.solve().path
    solution = mazeart.read("a.png").solve(None, finish, start)
    assert solution.path[0] == pytest.approx(finish, abs=3)
    assert pickle.loads(pickle.dumps(solution)).path == solution.path


def test_a_route_keeps_out_of_the_crack_between_a_wall_and_its_echo():
    path = CASES / "scan-edge-line.png"
    room = ndimage.distance_transform_edt(np.asarray(Image.open(path).convert("L")) > 128)
    x, y = np.array(mazeart.read(path).solve().path, int).T
    assert room[y, x].min() > 130 / 4  # Corridors are so wide.


def test_points_in_a_drawing_are_its_own_pixels():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90" fill="none" stroke="black">'
    svg += '<path d="M25 5H85V85M65 85H5V5M5 25H65M25 45H85M5 65H65"/></svg>'
    path = mazeart.read(io.BytesIO(svg.encode())).solve().path
    assert np.array([path[0], path[-1]]) == pytest.approx(np.array([[15, 5], [75, 85]]), abs=4)
