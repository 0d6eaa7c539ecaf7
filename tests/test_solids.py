"""Solids are read back by trimesh, and held against the pixels of the poster."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
import shapely
import trimesh
from helpers import piece, pixels, write
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from mazeart.maze.grid.grids import GRIDS
from mazeart.plot.meshing import skin

PAGE = {"size": "100x100mm", "margin": 5, "dpi": 254}
INK = {"background": "white", "ink": "black", "markers": False}


def sound(mesh):
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert mesh.body_count == 1
    assert mesh.euler_number == 2
    assert mesh.volume > 0
    return mesh


def solid_of(art):
    return sound(trimesh.load(io.BytesIO(art.plot().encode("stl")), "stl"))


def level(mesh, height):
    """The faces that lie at that height."""
    return np.isclose(mesh.triangles[..., 2], height).all(axis=1)


@pytest.mark.parametrize(
    "subject",
    [
        *({"maze": {"grid": grid, "columns": 8, "rows": 5}} for grid in GRIDS),
        {"maze": {"shape": "heart", "columns": 12, "outline": "smooth"}},
        {"truchet": {"columns": 6, "maze": "turn"}},
        {"truchet": {"columns": 4, "tiles": "knot"}},
        {"truchet": {"columns": 3, "tiles": "multiscale"}},
        {"truchet": {"columns": 6, "tiles": "triangle"}},
        {"truchet": {"columns": 9, "tiles": "hex", "shape": "star"}},
    ],
    ids=str,
)
def test_the_walls_are_the_posters_ink_on_one_base(subject):
    art = piece(page=PAGE, style=INK, plot={"height": "5mm", "base": "1.5mm"}, **subject)
    mesh = solid_of(art)
    ink = 1 - pixels(art) / 255
    tops, underside = level(mesh, 6.5), level(mesh, 0)
    assert (mesh.face_normals[tops, 2] > 0.99).all()
    assert mesh.area_faces[tops].sum() == pytest.approx(ink.sum() / 100, rel=0.03)
    assert mesh.volume == pytest.approx(1.5 * mesh.area_faces[underside].sum() + 5 * ink.sum() / 100, rel=0.03)
    assert mesh.volume == pytest.approx(art.plot().report("stl")["volume_mm3"], rel=0.002)
    x, y, _ = mesh.triangles_center[tops].T
    on_ink = ink[(1000 - 10 * y).astype(int), (10 * x).astype(int)] > 0.5
    assert np.average(on_ink, weights=mesh.area_faces[tops]) > 0.97, "mirrored"


@settings(max_examples=25)
@given(st.lists(st.booleans(), min_size=25, max_size=25).filter(any))
def test_blocks_that_touch_at_corners_are_watertight(standing):
    y, x = np.nonzero(np.reshape(standing, (5, 5)))
    walls = shapely.get_parts(shapely.union_all(shapely.box(x, y, x + 1, y + 1)))
    mesh = sound(trimesh.Trimesh(**trimesh.triangles.to_kwargs(skin(walls, shapely.box(0, 0, 5, 5), 1, 2))))
    assert mesh.volume == pytest.approx(25 + 2 * len(x), abs=0.05)


@pytest.mark.parametrize("maze", [{}, {"grid": "polar", "rows": 4}, {"grid": "hex"}, {"walls": "passages"}], ids=str)
def test_the_marble_in_the_report_reaches_every_cell_and_a_larger_does_not(maze):
    art = piece(page=PAGE, style=INK, maze={"columns": 6} | maze)
    mesh = solid_of(art)
    floor = shapely.union_all(shapely.polygons(mesh.triangles[level(mesh, 2), :, :2]))
    walls = shapely.union_all(shapely.polygons(mesh.triangles[level(mesh, 10), :, :2]))
    cells = shapely.points(art.graph.positions * (1, -1) + (0, 100))
    marble = art.plot().report("stl")["marble_mm"]

    def reaches_all(diameter):
        rooms = shapely.get_parts(floor.difference(walls.buffer(diameter / 2)))
        return any((shapely.distance(room, cells) < 2).all() for room in rooms)

    assert reaches_all(marble)
    assert not reaches_all(marble * 1.15)


def test_the_command_writes_a_solid_for_each_panel_and_refuses_what_has_none(cli, refusal):
    write("m.toml", 'page = { size = "60x60mm", margin = 4 }\nmaze.columns = 6')
    report = json.loads(cli("plot", "m.toml", "-o", "m.stl", "--preview", "m.png", "--json").out)
    assert sound(trimesh.load("m.stl")).extents == pytest.approx(report["size_mm"], abs=0.02)
    assert ndimage.label(np.asarray(Image.open("m.png").convert("L")) < 128)[1] == 2
    assert "marble" in cli("plot", "m.toml", "-o", "m.stl", "-o", "m.svg", "--set=page.panels=[2,1]").out
    report = json.loads(cli("plot", "m.toml", "-o", "m.stl", "--set=page.panels=[2,1]", "--json").out)
    meshes = [sound(trimesh.load(f"m-{panel}.stl")) for panel in (1, 2)]
    for mesh, panel in zip(meshes, report["panels"], strict=True):
        assert mesh.extents == pytest.approx(panel["size_mm"], abs=0.02)
    assert report["size_mm"][0] <= 60
    assert report["volume_mm3"] == pytest.approx(sum(mesh.volume for mesh in meshes), rel=0.002)
    for setting in ("maze.weave=1", "maze.floors=2", "plot.base=0"):
        assert setting.split("=")[0] in refusal("plot", "m.toml", "-o", "no.stl", "--set", setting)
    assert not Path("no.stl").exists()


@pytest.mark.parametrize(
    "tiling",
    [
        {"form": "spiral", "shape": "circle", "columns": 16},
        {"form": "rosette", "columns": 16},
        {"shape": "circle", "columns": 10},
        {"tiles": "hex", "columns": 6},
    ],
)
def test_a_marble_has_a_floor_all_along_its_route(tiling):
    art = piece(page=PAGE, truchet=tiling | {"maze": "turn"})
    mesh = solid_of(art)
    underside = shapely.union_all(shapely.polygons(mesh.triangles[level(mesh, 0)][..., :2]))
    assert underside.area > 0.995 * underside.buffer(6).buffer(-6).area
