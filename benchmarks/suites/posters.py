"""Tilings and portraits as pictures to print."""

import sys
from collections.abc import Iterator

from measuring import MAZEART, measure, peer_python
from rows import A1, Row, growth, helper, peer, preset, ratio, render


def starting() -> Iterator[Row]:
    commands = [*MAZEART, "render", "labyrinth", "-o", "out.svg"], [sys.executable, "-c", "import numpy"]
    ours, theirs = measure(*commands, runs=21)
    yield "`render labyrinth` as SVG", ours, f"importing numpy: {theirs}", ratio(ours, theirs), "", "3"


def arcs() -> Iterator[Row]:
    sizes = (render(A1 + f"truchet = {{ columns = {c}, rows = {r} }}") for c, r in ((100, 141), (316, 446)))
    ours, larger, theirs = measure(*sizes, peer("cairo_loop.py", "peer.png"), runs=5)
    yield (
        "A1 arc poster, 300 dpi",
        ours,
        f"cairo loop: {theirs}",
        ratio(ours, theirs),
        growth(ours, larger),
        "0.11, 0.4",
    )


def multiscale() -> Iterator[Row]:
    tiles = 'truchet = {{ tiles = "multiscale", columns = {}, rows = {} }}'
    viewer = peer("viewer_poster.py", "peer.png", python=peer_python("truchet-viewer", "python3.12"))
    ours, larger, theirs = measure(render(A1 + tiles.format(30, 43)), render(A1 + tiles.format(95, 136)), viewer)
    name = "A1 multiscale poster, 15,000 tiles"
    yield name, ours, f"truchet-viewer: {theirs}", ratio(ours, theirs), growth(ours, larger), "0.14, 0.5, 12×"


def turning() -> Iterator[Row]:
    tiles = 'truchet = {{ tiles = "multiscale", columns = {}, rows = {}, maze = "{}" }}'
    sizes = ((30, 43, "turn"), (95, 136, "turn"), (30, 43, "none"))
    ours, larger, plain = measure(*(render(A1 + tiles.format(*size)) for size in sizes))
    yield "The same as a `turn` maze", ours, f"without: {plain}", ratio(ours, plain), growth(ours, larger), "2, 12×"


def portraits() -> Iterator[Row]:
    helper("portrait", "face.png")
    tiles = (
        'truchet = {{ tiles = "multiscale", image = "face.png", steer = "size", maze = "single-line", columns = {} }}'
    )
    page = 'page = {{ size = "{0}x{0}mm" }}\n'
    sizes = (
        [*MAZEART, "plot", preset(page.format(20 * columns) + "format = 1\n" + tiles.format(columns)), "-o", "plot.svg"]
        for columns in (32, 102)
    )
    ours, larger, plain = measure(*sizes, render(A1 + 'truchet = { tiles = "multiscale", columns = 30, rows = 43 }'))
    name = "Plot a one-line portrait of 30,000 tiles"
    yield name, ours, f"A1 multiscale poster: {plain}", ratio(ours, plain), growth(ours, larger), "5, 500 MB, 15×"


def flowing() -> Iterator[Row]:
    helper("portrait", "face.png")
    maze = 'maze = {{ grid = "{}", image = "face.png", columns = {} }}'
    sizes = (("flow", 120), ("flow", 380), ("square", 120))
    ours, larger, plain = measure(*(render(maze.format(*size)) for size in sizes))
    name = "A flowing portrait 120 corridors across, as an A2 PNG"
    yield name, ours, f"on a square grid: {plain}", ratio(ours, plain), growth(ours, larger), "2.5, 500 MB, 15×"


def crossing() -> Iterator[Row]:
    for name, table, over, flat in (
        (
            "A1 knot of 100 × 141 tiles",
            'truchet = {{ tiles = "knot", columns = {}, {} }}',
            "interlace = true",
            "interlace = false",
        ),
        (
            "A1 weave of 100 × 141 cells, solved",
            "maze = {{ columns = {}, {} }}\n[solution]",
            "weave = 0.7",
            "weave = 0",
        ),
    ):
        sizes = ((100, over), (316, over), (100, flat))
        ours, larger, plain = measure(*(render(A1 + table.format(*size)) for size in sizes))
        yield name, ours, f"flat: {plain}", ratio(ours, plain), growth(ours, larger), "3, 15×"


def banding() -> Iterator[Row]:
    table = 'truchet = {{ tiles = "{}", columns = {} }}\nstyle.lines = 7'
    for tiles, ribbons in (("bands", "arc"), ("hex-bands", "hex")):
        sizes = ((tiles, 50), (tiles, 158), (ribbons, 50))
        ours, larger, plain = measure(*(render(A1 + table.format(*size)) for size in sizes))
        name = f"A1 of `{tiles}`, 50 across, with 7 lines"
        yield name, ours, f"`{ribbons}` ribbons: {plain}", ratio(ours, plain), growth(ours, larger), "2, 15×"


def forming() -> Iterator[Row]:
    """Each flat tiling has as many tiles as show in its form, to within 3%."""
    for name, form, tiles, columns, larger, flat in (
        ("spiral of 18,600 arcs", 'form = "spiral", hub = 30', 'tiles = "arc"', 180, 570, 115),
        (
            "rosette of 15,000 multiscale tiles",
            'form = "rosette", hub = 100, rows = 40',
            'tiles = "multiscale"',
            64,
            202,
            31,
        ),
        ("spiral maze of 17,600 arcs", 'form = "spiral", hub = 90', 'maze = "turn"', 216, 684, 112),
    ):
        tables = (f"{form}, columns = {columns}", f"{form}, columns = {larger}", f"columns = {flat}")
        ours, more, plain = measure(*(render(f"{A1}truchet = {{ {tiles}, {table} }}") for table in tables))
        yield f"A1 {name}", ours, f"flat: {plain}", ratio(ours, plain), growth(ours, more), "3, 15×"


def printing() -> Iterator[Row]:
    art = 'truchet = { columns = 60 }\nstyle = { fill = "regions", palette = "riso" }\n'
    panels = 'page = { size = "A2", panels = [3, 1], gap = "30mm", bleed = "3mm" }\n'
    whole = 'page = { size = "1320x594mm", bleed = "3mm" }\n'
    for kind in ("png", "pdf"):
        ours, plain = measure(render(art + panels, f"wall.{kind}"), render(art + whole, f"out.{kind}"), runs=5)
        yield f"Three A2 panels as {kind.upper()}", ours, f"in one piece: {plain}", ratio(ours, plain), "", "2"
    for kind in ("png", "pdf"):
        plates = [*render(art + 'print.trap = "0.2mm"', f"plate.{kind}"), "--separations"]
        ours, plain = measure(plates, render(art, f"out.{kind}"), runs=5)
        yield f"Six trapped A2 plates as {kind.upper()}", ours, f"the poster: {plain}", ratio(ours, plain), "", "2"
