"""Routes that paint a figure."""

import networkx as nx
import numpy as np
import pytest
from helpers import PLAIN, piece, pixels, write
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from mazeart import InputError

PAGE = {"size": "800x800mm", "margin": 0, "dpi": 25.4}
SUBJECTS = {
    "square": {"maze": {"columns": 50}},
    "hex": {"maze": {"grid": "hex", "columns": 50}},
    "triangle": {"maze": {"grid": "triangle", "columns": 90}},
    "polar": {"maze": {"grid": "polar", "rows": 27}},
    "smooth": {"maze": {"shape": "circle", "outline": "smooth", "columns": 54}},
    "arc": {"truchet": {"maze": "turn", "columns": 72}},
    "hex tiles": {"truchet": {"maze": "turn", "tiles": "hex", "columns": 44}},
    "multiscale": {"truchet": {"maze": "turn", "tiles": "multiscale", "levels": 2, "columns": 32}},
}


def ring_and_bar():
    """A hole and a separate piece."""
    mask = Image.new("L", (800, 800), 255)
    ImageDraw.Draw(mask).ellipse((170, 90, 630, 550), outline=0, width=95)
    ImageDraw.Draw(mask).rectangle((200, 600, 600, 690), 0)
    mask.save("figure.png")
    return np.asarray(mask) < 128


def hiding(subject, seed=0, **more):
    return piece(seed=seed, page=PAGE, style=PLAIN, reveal={"mask": "figure.png"}, **subject, **more)


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_one_route_paints_the_figure(name):
    figure, art = ring_and_bar(), hiding(SUBJECTS[name], solution={"colour": "red"})
    report = art.verify()
    assert report.perfect
    assert nx.is_tree(art.graph.to_networkx())
    assert report.reveal_covered >= 0.88
    assert report.reveal_inside >= 0.85
    seen = pixels(art, "RGB").astype(int)
    red = ndimage.gaussian_filter(1.0 * (seen[..., 0] - seen[..., 1] > 128), 10)
    assert np.corrcoef(red.ravel(), figure.ravel())[0, 1] > 0.85


@given(
    st.integers(0, 10**6), st.sampled_from(["top", "left", "centre", [400, 140]]), st.sampled_from(["right", "bottom"])
)
def test_the_report_agrees_with_the_route_wherever_the_ends_are(seed, start, end):
    figure, art = ring_and_bar(), hiding({"maze": {"columns": 50, "start": start, "end": end}}, seed)
    report, (x, y) = art.verify(), art.graph.positions.astype(int).T
    route = np.isin(np.arange(len(x)), nx.shortest_path(art.graph.to_networkx(), art.graph.start, art.graph.goals[0]))
    assert report.reveal_covered == pytest.approx(route[figure[y, x]].mean(), abs=0.03)
    assert report.reveal_inside == pytest.approx(figure[y, x][route].mean(), abs=0.03)
    assert report.reveal_covered >= 0.88


@pytest.mark.parametrize("name", ["square", "hex", "arc"])
def test_unsolved_it_gives_nothing_away_by_tone_or_by_dead_ends(name):
    figure, art = ring_and_bar(), hiding(SUBJECTS[name])
    ink = pixels(art) < 128
    assert (
        abs(
            np.corrcoef(ndimage.gaussian_filter(1.0 * ink, 16)[60:-60, 60:-60].ravel(), figure[60:-60, 60:-60].ravel())[
                0, 1
            ]
        )
        < 0.25
    )
    (x, y), degrees = art.graph.positions.clip(0, 799).astype(int).T, np.bincount(np.ravel(art.graph.passages))
    beyond = ~figure[y, x] & (np.maximum(abs(x - 400), abs(y - 400)) < 370)
    assert abs((degrees == 1)[figure[y, x]].mean() - (degrees == 1)[beyond].mean()) < 0.05


def test_a_figure_too_fine_is_refused_with_columns_that_work():
    with pytest.raises(InputError, match=r"maze\.columns = \d+") as refusal:
        piece(maze={"columns": 20}, reveal={"text": "Maria"})
    columns = int(str(refusal.value).rpartition("= ")[2].split()[0])
    assert piece(maze={"columns": columns}, reveal={"text": "Maria"}).verify().reveal_covered >= 0.88


@pytest.mark.parametrize("subject", [{"truchet": {}}, {"truchet": {"maze": "doors"}}, {"maze": {"braid": 0.5}}])
def test_only_a_perfect_maze_can_reveal(subject):
    with pytest.raises(InputError, match="route"):
        piece(reveal={"shape": "star"}, **subject)


def test_a_long_name_gets_corridors_fit_for_a_pencil_or_is_told_what_would(cli, refusal):
    preset = write("p.toml", 'page = { size = "220x50mm" }\nmaze = {}\nreveal.text = "Maximilian"')
    assert cli("verify", preset).err == ""
    assert "or a line break" in refusal("verify", preset, "--set", "maze.columns=60")
    said = refusal("verify", preset, "--set", "page.size=60x20mm")
    larger = said.split('"')[1]
    assert piece(page={"size": larger}, maze={}, reveal={"text": "Maximilian"}).verify().narrowest_mm >= 1


def route_of(art):
    network = art.graph.to_networkx()
    return np.array(nx.shortest_path(network, art.graph.start, art.graph.goals[0]))


def solid_parts(art):
    """What the route paints, without the thin lines that join it, and those lines."""
    x, y = cell_numbers(art)[route_of(art)].T
    on_route = np.zeros((y.max() + 3, x.max() + 3), bool)
    on_route[y, x] = True
    solid = ndimage.binary_opening(ndimage.binary_closing(on_route, np.ones((2, 2))), np.ones((2, 2)))
    return solid, on_route & ~ndimage.binary_dilation(solid)


def cell_numbers(art):
    places = art.graph.positions
    return np.rint((places - places.min(axis=0)) / np.median(art.graph.lengths)).astype(int)


@pytest.mark.parametrize(("word", "seed"), [("EMMA", 1), ("HIM", 2), ("LIMA", 3)])
def test_letters_are_joined_once_each_and_on_the_baseline(word, seed):
    solid, thin = solid_parts(piece(seed=seed, maze={}, reveal={"text": word}))
    assert ndimage.label(solid)[1] == len(word)
    rows, columns = np.nonzero(solid)
    thin[:, : columns.min() + 12] = thin[:, columns.max() - 12 :] = False
    assert ndimage.label(thin)[1] == len(word) - 1
    assert np.nonzero(thin)[0].min() >= rows.max() - 1


def test_a_word_makes_way_for_an_inset():
    solid, _ = solid_parts(piece(maze={}, inset={"text": "Z"}, reveal={"text": "HIM"}))
    boxes = ndimage.find_objects(ndimage.label(solid)[0])
    heights = [rows.stop - rows.start for rows, _ in boxes]
    assert len(boxes) == 3
    assert max(heights) - min(heights) <= 1


def test_a_word_with_no_room_beside_its_inset_is_refused(refusal):
    assert "smaller [inset]" in refusal("verify", "sweethearts", "--set", "reveal.text=LOVE")


def test_what_an_inset_hides_of_a_mask_counts_as_not_covered():
    mask = Image.new("L", (400, 400), 255)
    ImageDraw.Draw(mask).rectangle((20, 170, 380, 330), 0)
    mask.save("bar.png")
    settings = {"page": PAGE, "maze": {"columns": 40}, "reveal": {"mask": "bar.png"}}
    hidden = np.pi * 100**2 * 0.86 / (720 * 320)  # All but a cap of the disc lies on the bar.
    assert piece(**settings, inset={"size": 200}).verify().reveal_covered < 1 - hidden
    with pytest.raises(InputError, match=r"lower inset\.size"):
        piece(**settings, inset={"size": 500})


def test_a_weave_crosses_as_often_inside_the_figure_as_outside():
    figure, art = ring_and_bar(), hiding({"maze": {"columns": 70, "weave": 1}})
    graph = art.graph
    assert nx.is_tree(graph.to_networkx())
    x, y = graph.positions.astype(int).T
    assert np.isin(np.flatnonzero(figure[y, x]), route_of(art)).mean() >= 0.88
    tunnels = graph.passages[graph.lengths > 1.5 * graph.lengths.min()]
    across, down = graph.positions[tunnels].mean(axis=1).astype(int).T
    assert len(tunnels) > 0.04 * len(x)
    assert figure[down, across].mean() == pytest.approx(figure.mean(), rel=0.15)


@pytest.mark.parametrize("maze", [{}, {"weave": 0.5}, {"grid": "hex", "shape": "circle", "outline": "smooth"}])
def test_the_route_paints_a_letter_on_each_floor(maze):
    art = piece(page={"size": "800x400mm"}, maze=maze | {"floors": 2}, reveal={"text": "IO"})
    assert nx.is_tree(art.graph.to_networkx())
    assert art.verify().valid
    assert art.verify().reveal_covered >= 0.88
    x = art.graph.positions[route_of(art), 0]
    assert np.count_nonzero(np.diff(x > 400)) == 1
    assert 1.5 * (x < 400).sum() < (x > 400).sum()


def test_a_figure_on_floors_needs_ends_on_the_first_and_the_last():
    with pytest.raises(InputError, match="every floor"):
        piece(page={"size": "800x400mm"}, maze={"floors": 2, "end": "bottom-left"}, reveal={"shape": "star"})


def test_the_route_visits_each_of_many_pieces():
    mask = Image.new("L", (800, 800), 255)
    for x, y in np.ndindex(8, 8):
        ImageDraw.Draw(mask).ellipse((100 * x + 18, 100 * y + 18, 100 * x + 82, 100 * y + 82), 0)
    mask.save("figure.png")
    art = hiding({"maze": {"columns": 64}})
    x, y = art.graph.positions[route_of(art)].astype(int).T
    visits = np.bincount(ndimage.label(np.asarray(mask) < 128)[0][y, x])[1:]
    assert (visits > 10).sum() >= 62


def test_small_tiles_gather_so_that_the_route_can_reach_them():
    tiles = {"tiles": "multiscale", "maze": "turn", "levels": 3, "columns": 14}
    assert piece(truchet=tiles, reveal={"shape": "heart"}).verify().reveal_covered >= 0.88


def test_the_usual_levels_fall_for_a_pencil_and_others_are_refused_with_those_that_fit(refusal):
    tiles = {"tiles": "multiscale", "maze": "turn"}
    usual, two = (
        piece(page={"size": "A4"}, truchet=tiles | more, reveal={"text": "JO"}) for more in ({}, {"levels": 2})
    )
    assert np.array_equal(usual.graph.positions, two.graph.positions)
    text = 'page.size = "A4"\ntruchet = { tiles = "multiscale", maze = "turn", levels = 3 }\nreveal.text = "JO"'
    assert "truchet.levels = 2" in refusal("render", write("p.toml", text))


def test_automatic_walls_thin_to_leave_a_pencil_its_millimetre(caplog):
    art = piece(page={"size": "A4"}, truchet={"maze": "turn"}, reveal={"text": "JO"})
    assert art.verify().narrowest_mm > 0.99
    assert not caplog.text


def test_automatic_columns_rise_until_a_detail_is_kept(caplog):
    mask = Image.new("L", (600, 600), 255)
    ImageDraw.Draw(mask).ellipse((100, 10, 500, 410), 0)
    ImageDraw.Draw(mask).rectangle((10, 500, 590, 503), 0)
    mask.save("underlined.png")
    maze = {"mask": "underlined.png", "outline": "smooth"}
    art = piece(page=PAGE, style=PLAIN, maze=maze)
    assert not caplog.text
    assert np.ptp(np.nonzero(pixels(art) < 128)[1]) > 700
    piece(maze=maze | {"columns": 30})
    assert "too fine" in caplog.text
