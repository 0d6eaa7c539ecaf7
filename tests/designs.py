"""Digests of designs, taken through the public API alone so that any release can be asked for them.

`python tests/designs.py FILE` records them. A digest of geometry is the integral of a few waves along
every line of the SVG: it ignores the order of the paths and how they are cut up, and moving one wall,
door, marker or colour changes it.
"""

import hashlib
import json
import re
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import mazeart
import truchet

SVG, LABEL = "{http://www.w3.org/2000/svg}", "{http://www.inkscape.org/namespaces/inkscape}label"
WAVES = np.array([0.83 + 0.41j, -0.29 + 0.67j, 0.051 - 0.037j])
"""In radians to the millimetre: short enough to feel one tile, and one long enough to feel a shift."""
STEP = 0.25
BUNDLED = (
    "archipelago carlson cat circuit contours doors halftone hatchwork honeycomb kyiv labyrinth lagoon memoire "
    "one-line ribbons rose-window saturn sudoku ten-print tide tremaux two-walls"
)
TILES = "arc chord diagonal triangle hex multiscale"
GRIDS = "square hex triangle polar"
GENERATORS = "backtracker hunt-and-kill wilson aldous-broder kruskal prim growing-tree"
ROW_GENERATORS = "division binary-tree sidewinder eller"
PALETTES = "harbour bauhaus ember fjord moss orchard terracotta sorbet neon riso indigo gilded aurora slate"
PLACES = "top-left top top-right right bottom-right bottom bottom-left left centre farthest"
REPORT = (
    "valid perfect solvable cells passages components cycles dead_ends solution_length unreachable "
    "tiles regions strands loops tiles_turned doors"
)
MOTIFS = {"bend": ["arc N E", "arc S W"], "cross": ["line N S", "line W E"]}
SATURN, CAT = "assets/saturn.png", "assets/cat.png"


def _tilings():
    def small(tiles, **more):
        own = {"custom": {"motifs": MOTIFS}, "multiscale": {"columns": 3, "levels": 3}}.get(tiles, {})
        return {"tiles": tiles, "columns": 7} | own | more

    for tiles in TILES.split():
        yield f"automatic {tiles}", {"truchet": {"tiles": tiles}}
        yield f"rows of {tiles}", {"truchet": {"tiles": tiles, "rows": 4}, "page": {"size": "A6", "landscape": True}}
    for tiles in [*TILES.split(), "custom"]:
        yield f"empty {tiles}", {"truchet": small(tiles, empty=0.2, frame=True)}
        yield f"regions of {tiles}", {"truchet": small(tiles), "style": {"fill": "regions"}}
        yield f"strands of {tiles}", {"truchet": small(tiles), "style": {"stroke": "strands", "ends": "round"}}
        yield f"picture in {tiles}", {"truchet": small(tiles, columns=9, image=SATURN)}
        if tiles not in ("triangle", "multiscale"):
            yield f"dithered {tiles}", {"truchet": small(tiles, columns=12, image=SATURN, steer="empty")}
        if tiles != "diagonal":
            yield f"two colours of {tiles}", {"truchet": small(tiles), "style": {"fill": "two-colour"}}
        if tiles not in ("diagonal", "triangle"):
            yield f"ribbons of {tiles}", {"truchet": small(tiles), "style": {"lines": 3}}
        for mode in ["doors"] * (tiles != "triangle") + ["turn", "single-line"] * (tiles in ("arc", "chord")):
            yield f"{mode} {tiles}", {"truchet": small(tiles, maze=mode)}
            yield f"{mode} {tiles} by distance", {"truchet": small(tiles, maze=mode), "style": {"fill": "distance"}}
    for mode in ("turn", "doors", "single-line"):
        yield f"automatic {mode}", {"truchet": {"maze": mode}, "style": {"fill": "two-colour"}}
        yield f"walls of {mode}", {"truchet": small("arc", maze=mode), "style": {"stroke": "strands"}}
        yield f"long {mode}", {"truchet": small("arc", maze=mode, min_length=19, end="farthest")}
    for kind in ("linear", "radial", "noise"):
        for key in ("bias", "empty"):
            yield f"{kind} {key}", {"truchet": small("arc", columns=14, **{key: {"gradient": kind}})}
        yield f"{kind} split", {"truchet": small("multiscale", split={"gradient": kind, "angle": 30, "scale": 0.6})}
    for subset in ("all", "arcs", "curves", "straight", "flowing", "beads"):
        yield f"subset {subset}", {"truchet": small("multiscale", subset=subset, border="lobes")}
    for palette in PALETTES.split():
        yield f"palette {palette}", {"truchet": small("arc"), "style": {"fill": "regions", "palette": palette}}
    yield "weights", {"truchet": small("hex", weights={"arcs": 1, "bar": 4})}
    yield "layout", {"truchet": {"layout": ["0110", "1.01"]}}
    yield "cover", {"truchet": small("arc"), "page": {"size": "A6", "cover": True, "bleed": 3}}


def _mazes():
    for grid in GRIDS.split():
        small = {"grid": grid, "columns": 9}
        yield f"automatic {grid} grid", {"maze": {"grid": grid}}
        yield f"rows of {grid} grid", {"maze": {"grid": grid, "rows": 5, "braid": 0.5}}
        yield f"word on {grid}", {"maze": {"grid": grid, "text": "Hi"}}
        yield f"mask on {grid}", {"maze": {"grid": grid, "mask": CAT}}
        for algorithm in GENERATORS.split() + ROW_GENERATORS.split() * (grid == "square"):
            yield f"{algorithm} on {grid}", {"maze": small | {"algorithm": algorithm}}
        for walls in ("rounded", "passages"):
            yield f"{walls} {grid}", {"maze": small | {"walls": walls}, "style": {"fill": "distance"}}
    for place in PLACES.split():
        yield f"maze from {place}", {"maze": {"columns": 6, "start": place, "end": "farthest"}}
        yield f"tiling from {place}", {"truchet": {"columns": 6, "maze": "turn", "start": place, "end": "farthest"}}
    yield "two lines of text", {"maze": {"text": "no\ni", "algorithm": "eller"}}
    yield "long maze", {"maze": {"columns": 8, "min_length": 60}, "style": {"fill": "two-colour"}}
    yield "ends in millimetres", {"maze": {"columns": 7, "start": [25, 34], "end": [79, 107]}}
    yield "braided walls", {"maze": {"columns": 9, "braid": 1}, "style": {"stroke": "strands"}}
    yield "automatic page", {"maze": {"columns": 5}, "page": {}, "caption": {"title": "Title", "subtitle": "Under"}}
    for grade in ("beginner", "intermediate", "advanced", "expert"):
        yield f"{grade} sudoku", {"sudoku": {"grade": grade}, "solution": {}}


def cases():
    """A function for each, which gives its preset."""
    usual = {"seed": 5, "page": {"size": "A6"}}
    made = {name: lambda s=s: mazeart.Preset.from_dict(usual | s) for name, s in (*_tilings(), *_mazes())}
    return made | {f"preset {name}": lambda name=name: mazeart.load(name) for name in BUNDLED.split()}


def _segments(data):
    """Start, end and signed radius."""
    here = first = 0j
    for command, text in re.findall(r"([Mahvlz])([^Mahvlz]*)", data):
        numbers = [float(word) for word in text.split()]
        if command == "M":
            here = first = complex(*numbers)
            continue
        step = {"h": 1, "v": 1j}[command] * numbers[0] if command in "hv" else complex(*numbers[-2:] or [first - here])
        yield here, here + step, numbers[0] * (2 * numbers[4] - 1) if command == "a" else 0
        here += step


def sampled(data):
    """Points along SVG path data, and the length that each stands for."""
    start, end, radius = np.array([row for row in _segments(data) if abs(row[1] - row[0]) > 1e-6]).reshape(-1, 3).T
    chord, radius = end - start, radius.real
    sweep = 2 * np.arcsin(np.clip(np.abs(chord) / np.where(radius, 2 * radius, np.inf), -1, 1))
    length = np.abs(chord) / np.sinc(sweep / (2 * np.pi))
    counts = np.ceil(length / STEP).astype(int)
    which = np.repeat(np.arange(len(counts)), counts)
    t, turns = (np.arange(counts.sum()) - (np.cumsum(counts) - counts)[which] + 0.5) / counts[which], sweep[which]
    bent = np.sinc(t * turns / (2 * np.pi)) / np.sinc(turns / (2 * np.pi)) * np.exp(0.5j * (t - 1) * turns)
    return start[which] + chord[which] * t * bent, (length / counts)[which]


def _short(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def _layer(layer):
    """Each colour and width shifts the phase of its own lines, so swapping two of them shows."""
    paints, moments = set(), np.zeros(len(WAVES), complex)
    for group in layer:
        width = round(float(group.get("stroke-width", 0)), 2)
        paints.add(paint := f"{group.get('fill')} {group.get('stroke')} {width} {group.get('opacity')}")
        points, lengths = sampled("".join(path.get("d") for path in group.iter(f"{SVG}path")))
        moments += np.exp(1j * ((WAVES.conj()[:, None] * points).real + int(_short(paint)[:4], 16))) @ lengths
    return {"paints": _short(sorted(paints)), "waves": np.round(moments.view(float), 2).tolist()}


def digest(preset):
    art = mazeart.build(preset)
    with tempfile.TemporaryDirectory() as folder:
        art.save(Path(folder, "a.svg"))
        layers = [layer for layer in ElementTree.parse(Path(folder, "a.svg")).getroot() if layer.get(LABEL)]
    found = {"layers": {layer.get(LABEL): _layer(layer) for layer in layers}}
    if preset.sudoku:
        return found | {"facts": [mazeart.generate_sudoku(preset.sudoku.grade, preset.seed)]}
    report, path = art.verify().as_dict(), art.solve().path
    return found | {
        "facts": [report.get(key) for key in REPORT.split()],
        "ends": np.round(path[0] + path[-1], 2).tolist(),
    }


def variants():
    """Of the library's own tilings."""
    tilings = {name: truchet.generate(name, 9, 7, seed=11, empty=0.1) for name in TILES.split()}
    return {name: _short([a.tolist() for a in (t.variant, t.x, t.y, t.level)]) for name, t in tilings.items()}


def agrees(now, then):
    """Waves may differ by the rounding of coordinates to a thousandth of a millimetre."""
    layers = then["layers"]
    return (
        now["facts"] == then["facts"]
        and np.allclose(now.get("ends", 0), then.get("ends", 0), atol=0.02)
        and {name: each["paints"] for name, each in now["layers"].items()}
        == {n: e["paints"] for n, e in layers.items()}
        and all(np.allclose(now["layers"][name]["waves"], each["waves"], 0, 0.3) for name, each in layers.items())
    )


if __name__ == "__main__":
    rows = {"variants": variants()} | {name: digest(preset()) for name, preset in cases().items()}
    Path(sys.argv[1]).write_text("{\n" + ",\n".join(f'"{n}": {json.dumps(row)}' for n, row in rows.items()) + "\n}\n")
