"""A change of colour alone makes no geometry, and gives the picture that a fresh start would."""

from collections import Counter

import pytest

from mazeart.maze.centring import Surroundings
from mazeart.maze.graph import Graph
from mazeart.playground.shelf import Shelf
from mazeart.playground.studio import Request, Studio
from mazeart.preset.colouring import FILLS, STROKES
from mazeart.solvers import SOLVERS
from mazeart.styling.inked import Clearance
from mazeart.styling.route import Route
from mazeart.styling.scene import Scene
from truchet.geometry.mesh import Mesh
from truchet.geometry.network import Network

PHOTO = "image = 'assets/chelsea.jpg'"
PIECES = {
    "none, length": "truchet = {columns = 4, maze = 'single-line'}\nstyle = {fill = 'none', stroke = 'length'}",
    "two-colour, strands": "maze = {columns = 4, braid = 1}\nstyle = {fill = 'two-colour', stroke = 'strands'}",
    "regions, ink": "truchet = {columns = 4}\nstyle = {fill = 'regions'}",
    "depth, ramp": "truchet = {columns = 4}\nstyle = {fill = 'depth', stroke = 'ramp'}",
    "distance, ink": "maze = {columns = 3, rows = 2}\nstyle = {fill = 'distance'}\nsolution = {}",
    "distance, ink, passages": "maze = {columns = 4, walls = 'passages'}\nstyle = {fill = 'distance'}",
    "ramp, ink": "truchet = {columns = 3, maze = 'turn'}\nstyle = {fill = 'ramp'}\nsolution = {width = '90%'}",
    "picture, ink": f"maze = {{grid = 'flow', columns = 5, {PHOTO}}}\nstyle.fill = 'picture'",
    "none, picture": f"maze = {{columns = 5, {PHOTO}}}\nstyle.stroke = 'picture'\nsolution = {{}}",
}
COLOURS = {
    "style.ink": "#402010",
    "style.background": "#d0e0f0",
    "style.fill_colour": "pink",
    "style.palette": '["#113355", "#2277aa", "#cc4422", "#ddaa33", "#44aa77"]',
}
BUILDERS = [(kind, "__init__") for kind in (Scene, Graph, Network, Route, Clearance, Surroundings)]
BUILDERS += [(Graph, "distances"), (Graph, "spread"), (Mesh, "of")]


@pytest.fixture
def builds(monkeypatch):
    counts = Counter()

    def counted(name, build):
        def counting(*arguments, **options):
            counts[name] += 1
            return build(*arguments, **options)

        return counting

    for kind, method in BUILDERS:
        monkeypatch.setattr(kind, method, counted(f"{kind.__name__}.{method}", getattr(kind, method)))
    monkeypatch.setitem(SOLVERS, "bfs", counted("solver", SOLVERS["bfs"]))
    return counts


def previewer(folder, text):
    path = folder / "piece.toml"
    path.write_text(text)
    studio = Studio(Shelf(folder, folder, str(path)))

    def preview(changes):
        request = Request(str(path), changes, pixels=100)
        answer = studio.preview(request)
        assert not answer["faults"]
        return answer["picture"], answer["warnings"], studio.report(request)

    return preview


def test_every_fill_and_stroke_is_tried():
    fills, strokes = zip(*(name.split(", ")[:2] for name in PIECES), strict=True)
    assert (set(fills), set(strokes)) == (set(FILLS), set(STROKES))


@pytest.mark.parametrize("name", PIECES)
def test_other_colours_build_nothing(name, builds, tmp_path):
    preview = previewer(tmp_path, PIECES[name])
    first = preview({})
    assert builds["Scene.__init__"]
    builds.clear()
    # A palette would take the place of a picture's colours.
    colours = COLOURS | {"style.stroke": "picture"} if name.endswith("picture") else COLOURS
    recoloured = preview(colours)
    assert not builds
    assert recoloured[0] != first[0]
    assert recoloured == previewer(tmp_path, PIECES[name])(colours)


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        (PIECES["regions, ink"], {"style.palette": '["red", "blue", "red"]'}),
        (PIECES["depth, ramp"], {"style.palette": '["red", "#0000ff80"]', "style.ramp.angle": "10"}),
        (f"maze = {{columns = 3, {PHOTO}}}", {"style.fill": "picture"}),
        (PIECES["ramp, ink"], {"style.markers": "false", "style.ramp.angle": "10"}),
        ("maze.columns = 4\nsolution = {}", {"solution.solver": "left-hand", "solution.width": "10%"}),
        ("truchet = {tiles = 'bands', columns = 3}\nstyle.stroke = 'ramp'", {"style.stroke": "strands"}),
        ("truchet = {tiles = 'knot', columns = 4}\nstyle.casing = 'red'", {"style.ink": "#00000080"}),
    ],
    ids=["fewer colours", "a clear colour", "a picture", "markers", "route", "ribbons", "clear ink"],
)
def test_what_a_change_does_shape_is_made_again(text, changes, tmp_path):
    preview = previewer(tmp_path, text)
    preview({})
    assert preview(changes) == previewer(tmp_path, text)(changes)
