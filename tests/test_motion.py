"""Films, judged by their pixels and by other decoders."""

import os
import signal
import struct
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from scipy import ndimage

import mazeart
from mazeart.pipeline import filming
from mazeart.render import frames as arithmetic

SIDE = 160
WHITE_ON_BLACK = {"background": "black", "ink": "white", "markers": False}


def piece(kind=None, *, seconds=2, fps=10, size=f"{SIDE}x{SIDE}px", order="wave", **sections):
    motion = {"kind": kind, "seconds": seconds, "fps": fps, "order": order}
    return mazeart.build(
        mazeart.Preset.from_dict({"seed": 4, "page": {"size": size, "dpi": 40}, "motion": motion} | sections)
    )


def frames(art):
    film = filming.film(art._piece)
    return np.array([arithmetic.image_of(film.frame(n), opaque=True) for n in range(film.count)]).astype(int)


def still(art):
    art.save("still.png")
    return np.asarray(Image.open("still.png").convert("RGB")).astype(int)


def decoded(path):
    """The frames and the length, by FFmpeg or, for WebP, by libwebp."""
    if path.endswith("webp"):
        pictures, milliseconds = [], 0
        for frame in ImageSequence.Iterator(Image.open(path)):
            pictures.append(np.asarray(frame.convert("RGB")))
            milliseconds += frame.info["duration"]
        return np.array(pictures).astype(int), milliseconds / 1000
    with av.open(path) as container:
        pictures = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
        return np.array(pictures).astype(int), container.duration / av.time_base


def files():
    return sorted(path.name for path in Path().iterdir())


def unlike(one, other):
    return np.abs(one - other).max(axis=-1)


@pytest.mark.parametrize("kind", ["route", "drift"])
@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.webp"])
def test_a_film_has_the_size_length_and_colours_that_were_asked(name, kind):
    art = piece(kind, seconds=0.7, fps=30, size="180x120px", maze={"columns": 6})
    art.animate(name)
    seen, seconds = decoded(name)
    made = frames(art)
    assert seen.shape == (21, 120, 180, 3)
    assert seconds == pytest.approx(0.7, abs=0.002)
    assert np.abs(seen - made).mean(axis=(1, 2, 3)).max() < 5
    assert np.abs(seen[:, 1, 1] - [0xF4, 0xEA, 0xD5]).max() <= (0 if name == "a.gif" else 4)


def test_mp4_is_what_video_sites_want(caplog):
    piece(size="121x120px", seconds=0.3, maze={"columns": 5}).animate("a.mp4")
    data, boxes, place = Path("a.mp4").read_bytes(), [], 0
    while place < len(data):
        size, name = struct.unpack_from(">I4s", data, place)
        boxes.append(name)
        place += size
    assert boxes.index(b"moov") < boxes.index(b"mdat")
    with av.open("a.mp4") as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 122, 120)
    assert "122 × 120" in caplog.text


def test_a_clear_page_stays_clear_where_the_format_can():
    art = piece("draw", seconds=0.5, truchet={"columns": 4}, style={"background": "transparent"})
    for name in ("a.webp", "a.gif", "frames/"):
        art.animate(name)
    webp = Image.open("a.webp")
    webp.seek(4)
    assert (np.asarray(webp)[..., 3] == np.asarray(Image.open("frames/frame-0005.png"))[..., 3]).all()
    assert webp.getpixel((0, 0))[3] == 0
    assert (decoded("a.gif")[0][:, 0, 0] == 255).all()


@pytest.mark.parametrize(
    "sections",
    [{"maze": {"columns": 10}}, {"truchet": {"columns": 8, "maze": "turn"}}, {"maze": {"grid": "polar", "rows": 5}}],
)
def test_the_route_grows_from_the_start_in_one_piece_at_an_even_pace(sections, monkeypatch):
    monkeypatch.setattr("mazeart.motion.drawing.painted", lambda frame, marks: frame)
    film = frames(piece("route", style=WHITE_ON_BLACK, **sections))
    solved = piece(style=WHITE_ON_BLACK, solution={}, **sections)
    assert (film[-1] == still(solved)).all()
    assert (film[0] == still(piece(style=WHITE_ON_BLACK, **sections))).all()
    drawn = unlike(film, film[0]) > 30
    assert all(ndimage.label(each, np.ones((3, 3)))[1] == 1 for each in drawn[1:])
    start = np.array(solved.solve().path[0]) * 40 / 25.4
    assert np.abs(np.argwhere(drawn[1])[:, ::-1] - start).max(axis=1).min() < 6
    ink = np.diff(unlike(film, film[0]).sum(axis=(1, 2)))[1:16]
    assert ink.max() < 1.35 * ink.min()


@pytest.mark.parametrize(
    "sections",
    [
        {"truchet": {"columns": 6}, "caption": {"title": "Hi"}},
        {"truchet": {"tiles": "multiscale", "columns": 3, "levels": 2}},
        {"maze": {"columns": 6, "weave": 0.5, "walls": "passages"}, "solution": {}},
        {"sudoku": {"grade": "beginner"}, "solution": {}},
    ],
)
def test_the_pen_starts_on_a_bare_page_and_ends_with_the_poster(sections):
    art = piece("draw", **sections)
    film = frames(art)
    assert np.ptp(film[0], axis=(0, 1)).max() == 0
    assert unlike(film[-1], still(art)).max() <= 3
    assert len({each.tobytes() for each in film}) >= 17


@pytest.mark.parametrize("name", ["maze.png", "maze.txt"])
def test_a_maze_that_was_read_shows_its_route(name):
    made = piece(maze={"columns": 6}, size="240x240px")
    made.save(name)
    if name == "maze.png":
        Image.fromarray(np.asarray(Image.open(name).convert("RGB"))).save(name)  # Without its recipe.
    art = mazeart.read(name, {"motion.fps": 1} | ({"page.dpi": 25} if name == "maze.txt" else {}))
    art.solve().save("solved.png")
    film = frames(art)
    assert unlike(film[-1], np.asarray(Image.open("solved.png").convert("RGB"))).max() <= 3
    assert (unlike(film[0], film[-1]) > 60).mean() > 0.005


LOOPS = {
    "arcs melt": ("turn", {"truchet": {"columns": 5}, "style": {"stroke": "strands"}}),
    "regions merge": (
        "turn",
        {"truchet": {"tiles": "multiscale", "columns": 3, "levels": 2}, "style": {"fill": "regions"}},
    ),
    "hexagons at random": ("turn", {"truchet": {"tiles": "hex", "columns": 4}, "order": "random"}),
    "diagonals swing": ("turn", {"truchet": {"tiles": "diagonal", "columns": 5}, "style": {"fill": "regions"}}),
    "triangles spin": ("turn", {"truchet": {"tiles": "triangle", "columns": 5, "shape": "circle"}, "order": "random"}),
    "bands spin": ("turn", {"truchet": {"tiles": "bands", "columns": 4}, "style": {"lines": 2}}),
    "a form melts": ("turn", {"truchet": {"form": "rosette", "columns": 12}}),
    "strands": ("drift", {"truchet": {"tiles": "knot", "columns": 5}}),
    "corridors": ("drift", {"maze": {"columns": 6, "weave": 0.5}}),
    "ink": ("drift", {"truchet": {"tiles": "multiscale", "columns": 3, "levels": 2}}),
}


@pytest.mark.parametrize(("kind", "sections"), LOOPS.values(), ids=LOOPS)
def test_a_loop_never_snaps_even_at_its_seam(kind, sections):
    film = frames(piece(kind, seconds=4, fps=25, size="120x120px", **sections))
    steps = unlike(film, np.roll(film, 1, axis=0))
    assert (unlike(film[0], film[len(film) // 2]) > 40).mean() > 0.05
    assert steps[0].mean() <= 1.1 * max(steps[1].mean(), steps[-1].mean()) + 0.05
    # An edge that moves changes a thin line of pixels. A colour that jumps changes a patch.
    assert not ndimage.binary_erosion(steps > 60, np.ones((1, 4, 4))).any()


@pytest.mark.parametrize(
    ("tiling", "style"),
    [
        ({"form": "rosette", "tiles": "hex"}, {"fill": "regions"}),
        ({"form": "spiral", "shape": "circle"}, {"stroke": "ramp", "line_width": "25%"}),
        ({"form": "double-spiral"}, {"stroke": "strands", "line_width": "25%"}),
    ],
)
def test_a_zoom_starts_from_the_poster_and_comes_back_to_it(tiling, style):
    art = piece("zoom", fps=20, truchet=tiling | {"columns": 12, "rows": 2, "hub": "15mm"}, style=style)
    film = frames(art)
    assert (unlike(film[0], still(art)) > 70).mean() < 0.01
    assert (unlike(film[0], film[10]) > 70).mean() > 0.1
    steps = unlike(film, np.roll(film, 1, axis=0)).mean(axis=(1, 2))
    assert steps.max() < 1.3 * steps.min()


def test_a_zoom_falls_inwards():
    film = frames(piece("zoom", truchet={"form": "rosette", "columns": 12, "rows": 2}, style=WHITE_ON_BLACK))[..., 0]
    growth = np.exp(2 * np.pi * 2 / 12 * 5 / len(film))
    middle = (SIDE - 1) / 2
    enlarged = ndimage.affine_transform(film[0], [1 / growth] * 2, middle - middle / growth, order=1)
    assert (np.abs(enlarged - film[5])[20:-20, 20:-20] > 100).mean() < 0.01


def test_melting_lines_never_break():
    film = frames(piece("turn", truchet={"columns": 4}, style=WHITE_ON_BLACK | {"line_width": "18%"}))
    for frame in film:
        pieces, count = ndimage.label(frame[..., 0] > 128)
        # Each piece is a ring, or crosses at least a quarter of a tile.
        assert min(np.bincount(pieces.ravel())) > 0.18 * 0.7 * (SIDE / 4.4) ** 2
        assert 1 <= count <= 14


def test_a_tile_really_takes_its_next_rotation():
    film = frames(piece("turn", fps=20, truchet={"layout": ["01", "11"]}, style=WHITE_ON_BLACK))
    for layout in (["01", "11"], ["10", "00"]):
        wanted = still(piece(truchet={"layout": layout}, style=WHITE_ON_BLACK))
        assert unlike(film, wanted).max(axis=(1, 2)).min() == 0


def test_colours_drift_away_from_the_start_of_a_maze():
    art = piece("drift", fps=30, maze={"columns": 7})
    film = frames(art)
    x, y = np.rint(np.array(art.solve().path)[4:-4] * 40 / 25.4).astype(int).T
    phases = np.angle(np.fft.fft(film[:, y, x, 0], axis=0)[1])
    lags = np.diff(np.unwrap(phases))
    assert (lags < 0.03).all()
    assert lags.sum() < -np.pi
    walls = unlike(still(art), np.array([0x14, 0x32, 0x4F])) == 0
    assert walls.any()
    assert (film[:, walls] == [0x14, 0x32, 0x4F]).all()


@pytest.mark.parametrize(
    ("kind", "subject", "instead"),
    [
        ("route", "[truchet]", "turn"),
        ("turn", "[maze]", "route"),
        ("turn", 'truchet.maze = "turn"', "route"),
        ("drift", "[sudoku]", "draw"),
        ("zoom", "[truchet]", "turn"),
        ("route", 'truchet = { form = "spiral", columns = 12 }', "zoom"),
    ],
)
def test_a_kind_that_does_not_suit_is_refused_with_one_that_does(cli, kind, subject, instead):
    write("p.toml", f'page = {{ size = "A6", dpi = 30 }}\nmotion.seconds = 0.1\n{subject}')
    status, _, said = cli("animate", "p.toml", "--set", f"motion.kind={kind}", "-o", "a.gif", "-o", "frames/")
    assert (status, files()) == (2, ["p.toml"])
    assert "p.toml: motion.kind" in said
    assert f'use "{instead}"' in said
    assert cli("animate", "p.toml", "-o", "a.gif").status == 0
    assert cli("animate", "p.toml", "--set", f"motion.kind={instead}", "-o", "b.gif").status == 0
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--set", "page.size=5000x900px"], "page.size"),
        (["--set", "page.dpi=600"], "page.dpi"),
        (["--set", "motion.fps=60", "-o", "a.gif"], "motion.fps"),
        (["-o", "a.png"], "folder"),
        (["-o", "no/such/"], "does not exist"),
    ],
)
def test_what_cannot_be_filmed_is_refused(cli, arguments, words):
    status, _, said = cli("animate", "two-walls", *arguments)
    assert (status, files()) == (2, [])
    assert words in said


def test_without_the_extra_mp4_names_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.delitem(sys.modules, "mazeart.render.mp4", raising=False)
    status, _, said = cli("animate", "two-walls")
    assert status == 2
    assert '".[video]"' in said


def test_a_poster_is_filmed_for_phones_and_says_so_but_a_page_that_fits_is_kept(cli):
    write("p.toml", "maze.columns = 4\nmotion = { seconds = 1, fps = 2 }")
    assert "1,080 × 1,528" in cli("animate", "p.toml").err
    assert decoded("p.mp4")[0].shape == (2, 1528, 1080, 3)
    cli("solve", "p.toml", "--set", "page.size=1200x900px", "-o", "search.gif")
    assert Image.open("search.gif").size == (1200, 900)


def test_fewer_frames_replace_more_but_not_a_file_of_the_users():
    piece(seconds=0.5, maze={"columns": 4}).animate("out/")
    piece(seconds=0.3, maze={"columns": 4}).animate("out")
    assert sorted(path.name for path in Path("out").glob("*.png")) == [f"frame-000{n}.png" for n in (1, 2, 3)]
    Path("out/frame-0002.png").write_text("retouched")
    with pytest.raises(mazeart.InputError, match="frame-0002"):
        piece(seconds=0.3, maze={"columns": 4}).animate("out/")


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_frames_are_not_kept(name):
    art = piece("drift", seconds=15, maze={"columns": 4})
    film = filming.film(art._piece)
    tracemalloc.start()
    with Path(name).open("wb") as file:
        filming.writer(name[2:])(film, file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < film.count * SIDE**2 * 4 / 2


@pytest.mark.skipif(os.name == "nt", reason="sends a signal")
def test_ctrl_c_leaves_the_old_film():
    write("a.mp4", "the old film")
    command = [
        sys.executable,
        "-m",
        "mazeart",
        "animate",
        "two-walls",
        "--set",
        "page.dpi=30",
        "--set",
        "motion.seconds=600",
    ]
    with subprocess.Popen([*command, "-o", "a.mp4"], stderr=subprocess.PIPE, text=True) as run:
        while len(files()) < 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
        said = run.communicate()[1]
    assert (run.returncode, files(), Path("a.mp4").read_text()) == (130, ["a.mp4"], "the old film")
    assert "Traceback" not in said


@settings(max_examples=30)
@given(st.binary(min_size=8, max_size=8), st.integers(0, 256))
def test_two_channels_at_a_time_mix_as_each_would_alone(data, weight):
    channels = np.frombuffer(data, np.uint8).astype(int)
    words = np.frombuffer(data, np.uint32)
    found = arithmetic.mixed(words[:1], words[1:], np.uint32(weight)).view(np.uint8)
    assert (found == (channels[:4] * (256 - weight) + channels[4:] * weight) // 256).all()


@pytest.mark.parametrize(("more", "margin"), [([], 20), (["--set", "page.dpi=12.7"], 10)])
def test_a_poster_filmed_at_a_size_in_pixels_keeps_its_proportions(cli, more, margin):
    page = 'page = { size = "200x300mm", margin = "20mm" }\n'
    write("p.toml", page + 'truchet.columns = 4\nmotion.seconds = 0.1\nstyle = { background = "black", ink = "white" }')
    assert cli("animate", "p.toml", "--set", "page.size=200x200px", *more, "-o", "p.gif").status == 0
    film = Image.open("p.gif").convert("L")
    assert film.size == (200, 200)
    assert film.point(lambda grey: 255 * (grey > 128)).getbbox()[0] == pytest.approx(margin, abs=1)
