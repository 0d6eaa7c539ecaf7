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
from PIL import Image, ImageDraw

import mazeart

CASES = Path(__file__).parent / "cases" / "pictures"


@pytest.mark.parametrize("listed", reading.listed(CASES), ids=lambda listed: listed[0].name)
def test_each_kind_of_fault(listed):
    unaided, given = reading.score_listed(*listed)
    assert (unaided, given) == ("asked" if listed[1]["ends"] == "points" else "right", "right")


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


def test_a_point_on_a_mark_wins_over_the_marks():
    art = classic(columns=8)
    Image.fromarray(np.asarray(image(art))).save("a.png")
    start, *_, finish = art.solve().path
    solution = mazeart.read("a.png").solve(None, finish, start)
    assert solution.path[0] == pytest.approx(finish, abs=3)
    assert pickle.loads(pickle.dumps(solution)).path == solution.path


def test_points_in_a_drawing_are_its_own_pixels():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90" fill="none" stroke="black">'
    svg += '<path d="M25 5H85V85M65 85H5V5M5 25H65M25 45H85M5 65H65"/></svg>'
    path = mazeart.read(io.BytesIO(svg.encode())).solve().path
    assert np.array([path[0], path[-1]]) == pytest.approx(np.array([[15, 5], [75, 85]]), abs=4)
