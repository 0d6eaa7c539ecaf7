"""Remakes the gallery, the manual's pictures, the preset reference and the JSON Schema."""

import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from make_reference import DOCS, generated_pages
from PIL import Image, ImageDraw, ImageOps

import mazeart
from mazeart import render
from mazeart.base.colours import PALETTES, WHITE, Colour
from mazeart.cli import run
from mazeart.drawing.emblem import open_emblem
from mazeart.drawing.lettering import SEMIBOLD, lettering
from mazeart.drawing.model import Drawing, Fill, Layer, Mark, Paper, Placement, Stroke
from mazeart.maze.choice.levels import LEVELS
from mazeart.pipeline import views
from mazeart.pipeline.piece import Piece
from mazeart.pipeline.sudoku_pages import step_cards
from mazeart.preset.loading import BUNDLED, showcase
from mazeart.readers.clip_art import CLIP_ART
from mazeart.render.frames import as_image
from truchet import Paths, Topology, from_layout
from truchet.geometry.box import Box
from truchet.sets import TILE_SETS

GALLERY, IMAGES = DOCS.parent / "gallery", DOCS / "images"
INK, PAPER = Colour.parse("#14324f"), Colour.parse("#f4ead5")


def piece(size: str = "100x100mm", **sections: Any) -> Piece:
    return Piece.of(mazeart.Preset.from_dict({"page": {"size": size, "dpi": 110}, "seed": 3} | sections))


def in_a_row(name: str, pictures: Sequence[Image.Image], gap: int = 16) -> None:
    row = Image.new("RGB", (sum(p.width + gap for p in pictures) - gap, max(p.height for p in pictures)), "white")
    for place, picture in enumerate(pictures):
        row.paste(picture, (sum(p.width + gap for p in pictures[:place]), 0))
    if name.endswith(".png"):
        row = row.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    row.save(IMAGES / name, quality=85, optimize=True)


def gallery() -> None:
    for earlier in (*GALLERY.glob("*.png"), *(BUNDLED / "thumbnails").glob("*.jpg")):
        earlier.unlink()
    cells = []
    for name in showcase():
        preset = mazeart.load(name)
        drawing = Piece.of(preset).drawing()
        thumbnail = as_image(drawing.within(720))
        thumbnail.thumbnail((360, 360), Image.Resampling.LANCZOS)
        thumbnail.save(BUNDLED / "thumbnails" / f"{name}.jpg", quality=80, optimize=True)
        (GALLERY / f"{name}.png").write_bytes(render.encode(drawing.within(680), "png"))
        cells.append(f"[![{name}]({name}.png)](../presets/{name}.toml)<br>**{name}**<br>{preset.description}")
    rows = [f"| {' | '.join([*cells[first : first + 3], '', ''][:3])} |" for first in range(0, len(cells), 3)]
    opening = (
        "Make any of these with `mazeart render NAME`. Each picture links to its preset, and carries it as its recipe."
    )
    (GALLERY / "README.md").write_text(
        "\n".join(["# Gallery", "", opening, "", "| | | |", "|---|---|---|", *rows, ""]), "utf-8"
    )


def tile_sets() -> None:
    layers: list[Layer] = []
    for row, (name, tile_set) in enumerate(TILE_SETS.items()):
        top = 8j + 46j * row
        layers.append(Layer.of("name", lettering(name, top + 62 + 4j, 5, INK, align=0, font=SEMIBOLD)))
        sample = piece("48x40mm", truchet={"tiles": name, "columns": min(tile_set.traits.columns // 2, 7)})
        layers += map(Placement(1, top + 6 - 1j).layer, sample.drawing().layers)
        for variant in range(min(len(tile_set.variants), 16)):
            symbol, place = (
                "0123456789abcdef"[variant],
                Placement(11, top + 62 + 16 * (variant % 8) + 8j + 17j * (variant // 8)),
            )
            if tile_set.overhang:
                motif, rotation = tile_set.variants[variant]
                scale = 1 / max(tile_set.polygon.side, 1)
                shape, rim = (
                    Paths.apart(s.placed(scale * tile_set.turn**rotation, 0.5 + 0.5j))
                    for s in (motif.curves, tile_set.blank.curves)
                )
            else:
                topology, rim = Topology(from_layout(name, [symbol])), Paths.rectangle(Box(0, 0, 1, 1))
                shape = topology.ink if name in ("triangle", "multiscale") else topology.strands
            mark = Fill(shape, INK) if name in ("triangle", "multiscale") else Stroke(shape, INK, 0.12, "butt")
            label = lettering(symbol, 0.5 + 1.36j, 0.28, INK)
            layers.append(place.layer(Layer.of("tile", Stroke(rim, INK.faded(0.3), 0.02), mark, label)))
    paper = Paper.of(194, 12 + 46 * len(TILE_SETS), 120)
    (IMAGES / "tile-sets.png").write_bytes(render.encode(Drawing(paper, PAPER, tuple(layers)), "png"))


def palettes() -> None:
    marks: list[Fill] = []
    for place, (name, colours) in enumerate(PALETTES.items()):
        corner = complex(3 + 46 * (place % 5), 3 + 17 * (place // 5))
        swatches = (Paths.rectangle(Box(8 * n, 0, 8 * n + 8, 8).placed(1, corner)) for n in range(len(colours)))
        marks += [Fill(swatch, Colour.parse(colour)) for swatch, colour in zip(swatches, colours, strict=True)]
        marks.append(lettering(name, corner + 12.5j, 3.8, INK, align=0))
    (IMAGES / "palettes.png").write_bytes(
        render.encode(Drawing(Paper.of(230, 53, 110), WHITE, (Layer.of("palettes", *marks),)), "png")
    )


def figures() -> None:
    posters = (Piece.of(mazeart.load(name)).drawing().within(760) for name in showcase()[:4])
    in_a_row("hero.jpg", [as_image(poster) for poster in posters])
    in_a_row("gaze.png", [as_image(Piece.of(mazeart.load("gaze")).drawing().within(720))])
    plain = piece(truchet={"columns": 9})
    modes = (piece(truchet={"columns": 9, "maze": mode}, solution={}) for mode in ("turn", "doors", "single-line"))
    in_a_row(
        "maze-modes.png", [as_image(views.findings(plain, plain.maze())), *(as_image(art.drawing()) for art in modes)]
    )
    graded = (piece(maze={"columns": 22, "difficulty": level}, solution={}) for level in LEVELS)
    in_a_row("difficulty.png", [as_image(art.drawing()) for art in graded])
    card = {"maze": {}, "reveal": {"text": "ZOE"}}
    in_a_row("reveal.png", [as_image(piece("150x90mm", **card, **more).drawing()) for more in ({}, {"solution": {}})])
    maze = piece("340x105mm", maze={"columns": 16, "rows": 16, "braid": 0.2})
    attempts = [maze.attempt(name) for name in ("bfs", "astar", "left-hand", "tremaux")]
    (IMAGES / "solvers.png").write_bytes(render.encode(views.comparison(maze, attempts), "png"))
    explanation = mazeart.explain_sudoku(mazeart.generate_sudoku("advanced", 1))
    step_card = next(
        card for card, step in zip(step_cards(explanation), explanation.steps, strict=True) if "wing" in step.technique
    )
    (IMAGES / "sudoku-step.png").write_bytes(render.encode(step_card.within(640), "png"))


def forms() -> None:
    bands = {"form": "double-spiral", "tiles": "hex-bands", "columns": 20}
    double = piece("500x500mm", truchet=bands, style={"fill": "regions", "ink": "#f4ead5", "lines": 5})
    pieces = [*(Piece.of(mazeart.load(name)) for name in ("mandala", "maelstrom")), double]
    in_a_row("forms.png", [as_image(each.drawing().within(620)) for each in pieces])


def printing(scratch: Path) -> None:
    def pictures(name: str, separations: bool = False, **sections: Any) -> list[Image.Image]:
        art = mazeart.build(mazeart.Preset.from_dict({"seed": 3} | sections))
        return [Image.open(path).convert("RGB") for path in art.save(scratch / name, separations=separations)]

    wall = {"size": "250x420px", "panels": [3, 1], "gap": "16px", "cover": True}
    panels = pictures("wall.png", page=wall, truchet={"maze": "turn"}, style={"fill": "ramp"}, solution={})
    phone = {"size": "194x420px", "cover": True}
    wallpaper = pictures("phone.png", page=phone, maze={"grid": "polar", "rows": 6}, style={"fill": "distance"})
    style = {"fill": "ramp", "palette": ["#ffe800", "#ff48b0", "#0078bf"], "background": "white"}
    riso = {"page": {"size": "60x100mm", "dpi": 88.9}, "truchet": {"columns": 6}, "style": style}
    plates = pictures("plate.png", separations=True, **riso)
    printed = ImageOps.expand(pictures("print.png", **riso)[0], 35, "white")
    space = Image.new("RGB", (24, 1), "white")
    in_a_row("printing.png", [*panels, space, *wallpaper])
    in_a_row("plates.png", [*plates, printed])


def bands() -> None:
    square = {"page.size": "300x300mm", "page.margin": 12, "page.area": None, "caption": {}}
    pieces = (Piece.of(mazeart.load(name, square)) for name in ("skein", "liquorice"))
    in_a_row("bands.png", [as_image(each.drawing().within(440)) for each in pieces])


def drawn_tile() -> None:
    vine = {"tiles": "custom", "motifs": {"vine": str(IMAGES / "vine.svg")}}
    alone = piece(truchet=vine | {"layout": ["0"]})
    pattern = piece("200x100mm", truchet=vine | {"columns": 9})
    in_a_row("own-tile.png", [as_image(each.drawing()) for each in (alone, pattern)])


def edits() -> None:
    maze = {"maze": {"columns": 10}, "solution": {}}
    across, down = 0.5, 0.05
    pieces = piece(**maze), piece(**maze, edit=[{"at": [across, down], "do": "shut"}])
    pictures = [as_image(each.drawing()).convert("RGB") for each in pieces]
    for picture in pictures:
        place = [picture.width * (1 + 19 * share) / 21 for share in (across, down)]  # Inside the usual margin.
        ImageDraw.Draw(picture).circle(place, 30, outline="orange", width=5)
    in_a_row("edits.png", pictures)


def invitation() -> None:
    """The example on the page about playing."""
    example = (DOCS / "playing.md").read_text("utf-8").split("```toml wedding.toml")[1].split("```")[0]
    drawing = Piece.of(mazeart.Preset.from_dict(tomllib.loads(example))).drawing()
    in_a_row("invitation.png", [as_image(drawing.within(480))])


def solid(scratch: Path) -> None:
    """The STL's own triangles, seen from above and in front."""
    marble = {
        "page": {"size": "120x120mm", "margin": 2},
        "maze": {"grid": "polar", "rows": 5},
        "style": {"line_width": "2mm"},
    }
    mazeart.build(mazeart.Preset.from_dict(marble)).plot().save(scratch / "marble.stl")
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets = np.fromfile(scratch / "marble.stl", record, offset=84)
    facets = facets[facets["normal"] @ [0, -0.6, 0.8] > 0]
    x, y, z = facets["corners"].transpose(2, 0, 1)
    on_screen = 16 * np.stack([x + 4, 106 - 0.8 * y - 0.6 * z], axis=2)
    light = 0.42 + facets["normal"] @ [-0.15, 0, 0.3] + 0.028 * z.min(axis=1)
    # Lower storeys are painted first; in each, its sides from the back, and then its top.
    order = np.lexsort([-y.mean(axis=1), z.min(axis=1), z.max(axis=1)])
    picture = Image.new("RGB", (2048, 1728), "white")
    canvas = ImageDraw.Draw(picture)
    for facet in order:
        shade = tuple(round(channel * light[facet]) for channel in (255, 190, 110))
        canvas.polygon(on_screen[facet].ravel().tolist(), shade)
    in_a_row("solid.png", [picture.reduce(4)])


def puzzle_sheets() -> None:
    style = {"background": "white", "start_picture": "rabbit", "finish_picture": "carrot"}
    sheets = (Piece.of(mazeart.load("placemat")), piece("A4", maze={"shape": "dinosaur", "columns": 26}, style=style))
    in_a_row(
        "sheets.png", [as_image(each.drawing().within(side)) for each, side in zip(sheets, (707, 500), strict=True)]
    )
    marks: list[Mark] = []
    for place, (name, path) in enumerate(CLIP_ART.items()):
        corner = complex(6 + 40 * (place % 6), 4 + 44 * (place // 6))
        marks += open_emblem(path).fitted(Box(0, 0, 32, 32).placed(1, corner)).marks(INK, WHITE)
        marks.append(lettering(name, corner + 16 + 38j, 4.2, INK))
    drawing = Drawing(Paper.of(244, 92, 110), WHITE, (Layer.of("drawings", *marks),))
    in_a_row("drawings.png", [as_image(drawing)])


def loop(scratch: Path) -> None:
    """Small enough to stand in the README: bold lines, packed harder than a film of the user's."""
    small = {"page.size": "480x200px", "page.margin": "12px", "truchet.columns": 8}
    bold = {"style.lines": 2, "style.line_width": "9%", "style.ribbon": "30%"}
    fps = 16
    motion = {"motion": {"kind": "turn", "seconds": 3, "fps": fps}}
    mazeart.build(mazeart.load("ribbons", small | bold | motion)).animate(f"{scratch}/frames/")
    first, *rest = (Image.open(path).convert("RGB") for path in sorted(scratch.glob("frames/*.png")))
    first.save(IMAGES / "turn.webp", save_all=True, append_images=rest, duration=1000 // fps, quality=60, method=6)


def plots(scratch: Path) -> None:
    small = {"page.size": "210x130mm", "page.dpi": 130, "page.margin": 8, "truchet.levels": 2, "truchet.columns": 6}
    mazeart.build(mazeart.load("woodcut", small | {"plot.hatch": 1.5})).plot().save_preview(scratch / "plot.png")
    in_a_row("plot.png", [Image.open(scratch / "plot.png")])
    round_maze = {
        "page": {"size": "200x200mm", "dpi": 66},
        "maze": {"grid": "polar", "rows": 7},
        "style": {"line_width": "3mm"},
        "plot": {"cut": True},
        "solution": {},
    }
    art = mazeart.build(mazeart.Preset.from_dict(round_maze))
    art.save(scratch / "walls.png")
    (scratch / "cut.png").write_bytes(render.encode(art.plot().preview(least_width=0.5), "png"))
    in_a_row("cut.png", [Image.open(scratch / name) for name in ("walls.png", "cut.png")])


def solved_photo(scratch: Path) -> None:
    """The photograph is simulated, as those that score the reader are."""
    sys.path.append(str(DOCS.parent / "benchmarks"))
    import spoiling

    (photo := scratch / "photo.jpg").write_bytes(spoiling.table(np.random.default_rng(4)).file())
    run(["solve", str(photo), "-o", str(scratch / "solved.png")])
    in_a_row("solved.png", [Image.open(path).resize((480, 480)) for path in (photo, scratch / "solved.png")])


if __name__ == "__main__":
    for path, text in generated_pages().items():
        path.write_text(text, "utf-8")
    with tempfile.TemporaryDirectory() as folder:
        plots(Path(folder))
        solved_photo(Path(folder))
        printing(Path(folder))
        solid(Path(folder))
        loop(Path(folder))
    figures()
    bands()
    drawn_tile()
    edits()
    invitation()
    forms()
    puzzle_sheets()
    gallery()
    tile_sets()
    palettes()
