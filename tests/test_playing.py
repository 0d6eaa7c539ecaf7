"""The playable page, in a real browser, judged by what is on its screen."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
import shapely
from helpers import piece, write
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from player import DESK, Player
from scipy import ndimage

import mazeart
from mazeart.play.tracks import tracks_of

PLAIN = {"background": "white", "ink": "black", "markers": False}
SMALL = {"maze": {"columns": 5, "rows": 6}}
KINDS = {
    "flow": {"maze": {"grid": "flow", "columns": 5}},
    "weave": {"maze": {"columns": 6, "rows": 6, "weave": 1}},
    "rosette": {"truchet": {"maze": "turn", "form": "rosette", "columns": 12}},
    "multiscale": {"truchet": {"maze": "doors", "tiles": "multiscale", "columns": 3, "levels": 2}},
}


def game(**sections):
    art = piece(**{"seed": 3, "page": {"size": "A5"}, "style": PLAIN} | sections)
    art.save("game.html")
    return art


def route_of(art, straying=0.8):
    """As a finger would take it, in long strokes."""
    return shapely.get_coordinates(shapely.LineString(art.solve().path).simplify(straying)) @ [1, 1j]


def board(player):
    """The red, green and blue of the canvas alone."""
    player.page.add_style_tag(content="main > :not(canvas) { visibility: hidden }")
    seen = np.asarray(Image.open(io.BytesIO(player.page.screenshot())).convert("RGB")).astype(int)
    player.page.evaluate("[...document.querySelectorAll('style')].at(-1).remove()")
    return seen


def is_line(seen):
    return seen[..., 0] - seen[..., 1] > 120


@pytest.mark.parametrize("kind", KINDS)
def test_a_finger_can_finish_every_kind_of_maze(browser, kind):
    route = route_of(game(**KINDS[kind]))
    with Player(browser, "game.html") as player:
        player.trace(route)
        assert player.has_won


def test_a_maze_that_was_read_is_played_between_the_ends_given(browser, cli):
    game(**SMALL).save("maze.txt")
    assert cli("solve", "maze.txt", "--start", "0,5", "--end", "4,0", "-o", "game.html").status == 0
    cells = np.array(mazeart.read("maze.txt").solve(start=(0, 5), end=(4, 0)).path) @ [1, 1j]
    with Player(browser, "game.html") as player:
        finish = player.page.locator("#finish").bounding_box()
        across = finish["x"] + finish["width"] / 2 - player.on_screen(player.head).real
        player.trace(player.head + (cells - cells[0]) * across / 4 / player.scale)
        assert player.has_won


@pytest.mark.firefox_too
def test_a_picture_of_a_maze_is_traced_with_the_mouse(browser):
    art = piece(seed=3, page={"size": "A5", "dpi": 96}, style=PLAIN, **SMALL)
    art.save("ours.png")
    Image.open("ours.png").convert("RGB").save("scan.jpg")
    mazeart.read("scan.jpg").save("game.html")
    with Player(browser, "game.html", DESK) as player:
        for number, place in enumerate(player.on_screen(route_of(art)).tolist()):
            player.page.mouse.move(place.real, place.imag)
            if not number:
                player.page.mouse.down()
        assert player.has_won


def test_stairs_are_taken_by_lifting_the_finger(browser):
    art = game(maze={"floors": 2, "columns": 3, "rows": 3})
    path = np.array(art.solve().path) @ [1, 1j]
    steps = np.abs(np.diff(path))
    floors = np.split(path, np.flatnonzero(steps > 0.9 * np.ptp(path.imag) / 2) + 1)
    assert len(floors) > 1
    with Player(browser, "game.html") as player:
        for floor in floors:
            assert abs(player.head - floor[0]) < 2
            player.stroke(*floor[1::4], floor[-1])
        assert player.has_won


def test_no_drag_takes_the_line_through_a_wall(browser):
    route = route_of(game(**SMALL))
    wild = np.random.default_rng(1).uniform(0, [148, 210], (12, 2)) @ [1, 1j]
    with Player(browser, "game.html") as player:
        player.stroke(route[-1])
        assert not player.has_won
        player.push("#restart")
        walls = ndimage.binary_erosion(board(player).max(axis=2) < 60)
        player.stroke(*route[1 : len(route) // 2], *wild, *route[1 : len(route) // 2])
        assert not player.has_won
        line = is_line(board(player))
    assert line.sum() > 100
    assert not (line & walls).any()
    assert ndimage.label(line, np.ones((3, 3)))[1] == 1


@pytest.mark.firefox_too
def test_the_line_unwinds_and_outlives_a_reload_and_a_restart_can_be_undone(browser):
    route = route_of(game(**SMALL))
    with Player(browser, "game.html") as player:
        assert not is_line(board(player))[150:].any()
        player.stroke(*route[1:5])
        early, head = is_line(board(player)), player.head
        player.stroke(*route[5:11], *route[9:3:-1])
        assert (is_line(board(player)) ^ early).sum() < 0.1 * early.sum()
        player.page.reload()
        player.rest()
        assert abs(player.head - head) < 5
        player.push("#restart")
        assert abs(player.head - route[0]) < 1
        player.push("#undo")
        assert abs(player.head - head) < 5


def test_the_clock_runs_from_the_first_move_to_the_finish(browser):
    route = route_of(game(**SMALL))
    with Player(browser, "game.html") as player:
        player.page.evaluate(
            "{ const now = performance.now.bind(performance); performance.now = () => now() + self.later }"
        )
        for later, stretch in ((500_000, route[:3]), (560_000, route[2:])):
            player.page.evaluate(f"self.later = {later}")
            player.trace(stretch)
        player.page.reload()
        player.rest()
        assert re.fullmatch(r"1:[0-2]\d", player.page.inner_text("#time"))


def test_a_hint_shows_only_the_next_stretch_of_the_route(browser):
    art = game(maze={"columns": 9, "rows": 12})
    route = shapely.LineString(art.solve().path)
    with Player(browser, "game.html") as player:
        player.page.evaluate("{ const now = performance.now(); performance.now = () => now + (self.later ?? 0) }")
        player.push("#hint")
        player.page.evaluate("self.later = 2000")
        player.rest()
        y, x = np.nonzero(is_line(board(player)))
        dots = (x + 1j * y - player.corner) / player.scale
    points = shapely.points(dots.real, dots.imag)
    assert shapely.distance(route, points).max() < 5
    assert 0.05 < shapely.line_locate_point(route, points, normalized=True).max() < 0.6


@pytest.mark.parametrize(
    "subject", [{"maze": {"grid": "hex", "columns": 5}}, {"truchet": {"maze": "turn", "columns": 6}}]
)
def test_the_keys_alone_reach_the_finish(browser, subject):
    route = shapely.LineString(game(**subject).solve().path)
    with Player(browser, "game.html", DESK) as player:
        player.press("Backspace")
        for _ in range(40):
            if player.has_won:
                break
            ahead = route.interpolate(route.project(shapely.Point(player.head.real, player.head.imag)) + 6)
            way = complex(ahead.x, ahead.y) - player.head
            keys = player.keys()
            player.press(max(keys, key=lambda key: (keys[key] / way).real))
        assert player.has_won


def test_a_large_maze_is_zoomed_by_pinch_and_wheel_and_the_view_follows_the_line(browser):
    route = route_of(game(maze={"columns": 44, "algorithm": "binary-tree"}), 0.2)
    with Player(browser, "game.html") as player:
        whole, middle = player.scale, 195 + 400j
        held = (middle - player.corner) / player.scale
        player.touch("Start", middle - 30, middle + 30)
        player.touch("Move", middle - 90, middle + 90)
        player.touch("End")
        player.rest()
        assert player.scale == pytest.approx(3 * whole)
        assert abs(player.on_screen(held) - middle) < 2
        player.page.mouse.move(100, 100)
        player.page.mouse.wheel(0, 200)
        player.page.wait_for_timeout(100)
        player.rest()
        assert player.scale < 2.5 * whole
        player.push("#zoom")
        player.tap(player.head)
        assert player.scale > 3 * whole
        corner = player.corner
        far = int(((player.on_screen(route).real > 390) | (player.on_screen(route).imag > 780)).argmax())
        player.trace(route[: far + 1])
        assert abs(player.head - route[far]) < 2
        assert player.corner != corner
        assert 0 < player.on_screen(player.head).real < 390 and 0 < player.on_screen(player.head).imag < 700


def test_a_drag_of_the_dot_moves_it_even_where_corridors_are_too_fine_to_trace(browser):
    route = route_of(game(maze={"columns": 60, "rows": 60, "start": "centre"}), 0.1)
    with Player(browser, "game.html") as player:
        start, whole = player.head, player.scale
        way = route[np.abs(route - start) > 1][0] - start
        place = player.on_screen(start)
        player.touch("Start", place)
        for pixels in (5, 12, 20, 30):
            player.touch("Move", place + pixels * way / abs(way))
        player.touch("End")
        player.rest()
        assert player.scale > 3 * whole
        assert abs(player.head - start) > 1


def test_a_hidden_figure_shows_only_at_the_finish(browser):
    art = game(maze={"columns": 13, "rows": 13}, reveal={"shape": "heart"}, solution={})
    with Player(browser, "game.html") as player:
        assert is_line(board(player)).sum() < 200
        player.trace(route_of(art, 3))
        assert player.has_won
        assert is_line(board(player)).sum() > 15_000


@pytest.mark.firefox_too
def test_words_stay_text_and_the_file_keeps_its_secret(browser):
    sly = '</script><img src=x onerror="alert(1)"> $paper ${x} & «bravo»'
    labels = {"finished": sly, "hint": "Indice", "hints": sly, "instructions": sly, "language": '"><b>'}
    art = game(labels=labels, caption={"title": "</title><b>"}, **SMALL)
    with Player(browser, "game.html") as player:
        assert player.page.title() == "</title><b>"
        assert player.page.inner_text("#hint").strip() == "Indice"
        player.trace(route_of(art))
        assert player.page.inner_text("#won h1") == sly
        assert player.page.locator("img").count() == 0
    game(maze={}, reveal={"text": "Zq"})
    assert not re.search(r"\bZq\b", re.sub(r"[\w+/=]{200,}", "", Path("game.html").read_text("utf-8")))


def test_a_dense_a2_poster_is_a_small_file():
    mazeart.build("courtyards").save("game.html")
    assert Path("game.html").stat().st_size < 2e6


def test_what_cannot_be_played_is_refused(refusal, cli):
    assert "truchet.maze" in refusal("render", "ten-print", "-o", "game.html")
    assert "sudoku" in refusal("render", "sudoku", "-o", "game.html")
    assert "no route" in cli("solve", write("shut.txt", "#######\n#S.#.E#\n#######\n"), "-o", "game.html").err
    assert not Path("game.html").exists()


def test_a_gallery_links_to_its_games(browser, cli):
    write("small.toml", "[maze]\ncolumns = 5\n[page]\ndpi = 10")
    assert cli("gallery", "small.toml", "--seeds", "1", "--formats", "html", "-o", "games").status == 0
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(Path("games/index.html").absolute().as_uri())
        page.click(".card")
        page.click("#play")
        assert page.wait_for_selector("#board").is_visible()


@pytest.mark.parametrize(
    "subject",
    [
        *(KINDS[kind] for kind in ("flow", "rosette", "multiscale")),
        {"maze": {"grid": "polar", "columns": 14, "shape": "mouse"}},
        {"maze": {"grid": "penrose", "columns": 8}},
        {"truchet": {"tiles": "chord", "maze": "turn", "columns": 8}},
        {"truchet": {"tiles": "hex", "maze": "doors", "columns": 12, "shape": "heart"}},
    ],
)
@settings(max_examples=3)
@given(seed=st.integers(0, 999))
def test_no_track_meets_a_wall(subject, seed):
    art = piece(seed=seed, page={"size": "A4"}, **subject)
    tracks = tracks_of(art._piece.styler(), art._piece.maze(), 0.2)
    owner = np.repeat(np.arange(len(tracks.counts)), tracks.counts)
    lines = shapely.linestrings(tracks.points.real, tracks.points.imag, indices=owner)
    assert not shapely.intersects(art.walls.to_shapely(), lines).any()
