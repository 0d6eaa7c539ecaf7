"""Our own mazes as other people's pictures: each is spoiled in one way, and its true route is known."""

import io
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps, PngImagePlugin
from scipy import ndimage

import mazeart

SIDE = 720


@dataclass(frozen=True)
class Sample:
    picture: Image.Image
    route: np.ndarray
    """Complex pixels."""
    cell: float
    data: bytes = b""
    """The file, if it is not the picture as a PNG."""
    has_ends: bool = True

    def file(self) -> bytes:
        return self.data or saved(self.picture, "png", compress_level=1)


def saved(picture: Image.Image, kind: str, **options) -> bytes:
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def written(art, kind: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        art.save(path := Path(folder, f"maze.{kind}"))
        return path.read_bytes()


def artwork(rng, *, inner_ends=(), grids=("square", "square", "hex", "polar", "triangle"), **style):
    grid, across = str(rng.choice(grids)), int(rng.integers(9, 20))
    size = {"rows": across // 2 + 1, "end": "bottom"} if grid == "polar" else {"columns": across}
    algorithm = str(rng.choice(["backtracker", "wilson", "kruskal", "prim"]))
    settings = {
        "seed": int(rng.integers(10**6)),
        "page": {"size": f"{SIDE}x{SIDE}mm", "dpi": 25.4, "margin": 110},
        "maze": {"grid": grid, "algorithm": algorithm} | size,
        "style": {"background": "white", "ink": "black", "markers": False, "line_width": rng.uniform(2, 5)} | style,
    }
    art = mazeart.build(mazeart.Preset.from_dict(settings))
    if inner_ends:
        cells, near = art.graph.positions, {"start": (230, 215), "end": (500, 490)}
        ends = {f"maze.{end}": cells[np.hypot(*(cells - near[end]).T).argmin()].tolist() for end in inner_ends}
        art = mazeart.build(art.preset.changed(ends))
    return art


def clean(rng, art=None, **options) -> Sample:
    art = art or artwork(rng, **options)
    picture = Image.fromarray(np.asarray(Image.open(io.BytesIO(written(art, "png"))).convert("RGB")))
    return Sample(picture, np.array(art.solve().path) @ [1, 1j], float(np.median(art.graph.lengths)))


def toned(sample: Sample, change) -> Sample:
    values = change(np.asarray(sample.picture, float))
    return replace(sample, picture=Image.fromarray(values.clip(0, 255).astype(np.uint8)))


def clouds(rng, size: float) -> np.ndarray:
    """A smooth field from 0 to 1."""
    coarse = Image.fromarray(rng.random((int(SIDE / size) + 2,) * 2).astype(np.float32))
    field = np.asarray(coarse.resize((SIDE, SIDE), Image.Resampling.BICUBIC))
    return ((field - field.min()) / np.ptp(field))[..., None]


def photographed(rng, sample: Sample, light=1.0, noise=3.0) -> Sample:
    """Tinted, blurred, seen aslant and compressed."""
    tint = rng.uniform(0.8, 1, 3)
    sample = toned(sample, lambda values: (30 + 0.8 * values) * light * tint)
    turn, (across, down) = rng.uniform(-0.1, 0.1), rng.uniform(-1, 1, 2) * 0.1 / SIDE
    centred = np.array([[1, 0, -SIDE / 2], [0, 1, -SIDE / 2], [0, 0, 1]])
    back = np.linalg.inv(centred) @ np.array([[0.95, -turn, 0], [turn, 0.95, 0], [across, down, 1]]) @ centred
    wider = Image.fromarray(np.pad(sample.picture, ((60, 60), (60, 60), (0, 0)), "edge"))
    shifted = np.array([[1, 0, 60], [0, 1, 60], [0, 0, 1]]) @ back
    picture = wider.transform(
        (SIDE, SIDE), Image.Transform.PERSPECTIVE, (shifted / shifted[2, 2]).ravel()[:8], Image.Resampling.BICUBIC
    ).filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 1)))
    x, y, w = np.linalg.inv(back) @ [sample.route.real, sample.route.imag, np.ones(len(sample.route))]
    sample = replace(sample, picture=picture, route=(x + 1j * y) / w)
    sample = toned(sample, lambda values: values + rng.normal(0, noise, (SIDE, SIDE, 1)))
    return replace(sample, data=saved(sample.picture, "jpeg", quality=int(rng.integers(65, 95))))


def faint_lines(rng) -> Sample:
    strength = 0.14 + 0.86 * clouds(rng, 70) ** 2
    return photographed(rng, toned(clean(rng), lambda values: 255 - (255 - values) * strength), noise=1.5)


def glare(rng) -> Sample:
    y, x = np.indices((SIDE, SIDE, 1))[:2]
    shine = 0.88 * np.exp(-(np.abs(x + 1j * y - complex(*rng.uniform(230, 490, 2))) ** 2) / 110**2)
    return photographed(rng, toned(clean(rng), lambda values: 0.75 * values * (1 - shine) + 255 * shine), noise=1.5)


def pen_gaps(rng) -> Sample:
    sample = clean(rng, line_width=2.5)
    y, x = np.nonzero(np.asarray(sample.picture)[..., 0] < 60)
    pen, radius = ImageDraw.Draw(sample.picture), max(2, 0.09 * sample.cell)
    for each in rng.choice(len(x), 40):
        pen.circle((x[each], y[each]), radius, "white")
    return sample


def shadow(rng) -> Sample:
    shade = ndimage.gaussian_filter(1.0 * (clouds(rng, 400) > 0.5), (rng.uniform(3, 25),) * 2 + (0,))
    return photographed(rng, clean(rng), 1 - rng.uniform(0.35, 0.55) * shade, noise=0)


def vignette(rng) -> Sample:
    y, x = np.indices((SIDE, SIDE, 1))[:2] / SIDE - 0.5
    return photographed(rng, clean(rng), 1 - rng.uniform(1, 1.7) * (x**2 + y**2), noise=0)


def table(rng) -> Sample:
    sample, (left, top, right, bottom) = clean(rng), rng.integers(10, 85, 4)
    wood = rng.uniform(20, 130) * np.array([1, 0.75, 0.5]) * (0.7 + 0.6 * clouds(rng, 6))
    wood[top:-bottom, left:-right] = 255
    return photographed(rng, toned(sample, lambda values: np.minimum(values, wood)))


def page_edge(rng) -> Sample:
    sample, inset = clean(rng), rng.uniform(45, 90, 2)
    corners = [(0, inset[0]), (SIDE - inset[1], inset[0]), (SIDE - inset[1], SIDE)]
    ImageDraw.Draw(sample.picture).line(corners, (70, 70, 70), int(rng.integers(2, 7)))
    return photographed(rng, sample)


def marked(colours, shape="disc", **options):
    def spoil(rng) -> Sample:
        sample = clean(rng, inner_ends=("start", "end"), **options)
        pen, radius = ImageDraw.Draw(sample.picture), 0.24 * sample.cell
        for point, colour in zip(sample.route[[0, -1]], colours, strict=True):
            fill, width = (None, 2) if shape == "ring" else (colour, 0)
            pen.circle((point.real, point.imag), radius, fill, colour, width)
        return sample

    return spoil


def outside_ends(sample: Sample, distance: float):
    for end, inward in (sample.route[:2], sample.route[:-3:-1]):
        yield end, (way := (inward - end) / abs(inward - end)), end - way * distance


def arrows(rng) -> Sample:
    sample, colours = clean(rng), [("black", "black"), ("green", "red"), ("blue", "blue")][rng.integers(3)]
    for (_, way, tip), colour in zip(outside_ends(sample, rng.uniform(0, 12)), colours, strict=True):
        outline = tip + way * sample.cell * np.array(
            [0, -0.5 + 0.3j, -0.5 + 0.1j, -1 + 0.1j, -1 - 0.1j, -0.5 - 0.1j, -0.5 - 0.3j]
        )
        ImageDraw.Draw(sample.picture).polygon([(point.real, point.imag) for point in outline], colour)
    return sample


def red_lettering(rng) -> Sample:
    sample = clean(rng)
    for (*_, point), word in zip(outside_ends(sample, 30), ("START", "END"), strict=True):
        ImageDraw.Draw(sample.picture).text((point.real, point.imag), word, "red", ImageFont.load_default(18), "mm")
    return sample


def green_speck(rng) -> Sample:
    sample = marked(("red", "blue"))(rng) if rng.random() < 0.5 else clean(rng)
    speck = sample.route[len(sample.route) // 2]
    sample.picture.putpixel((int(speck.real), int(speck.imag)), (0, 200, 0))
    return sample


def no_outer_wall(rng) -> Sample:
    sample = marked(("lime", "red"), grids=["square"], line_width=rng.uniform(3, 9))(rng)
    y, x = np.nonzero(np.asarray(sample.picture).max(axis=2) < 128)
    left, top, margin = x.min() + 11, y.min() + 11, int(rng.choice([0, 30]))
    picture = ImageOps.expand(sample.picture.crop((left, top, x.max() - 10, y.max() - 10)), margin, "white")
    return replace(sample, picture=picture, route=sample.route - complex(left - margin, top - margin))


def blocks(rng, wall: int, corridor: int) -> Sample:
    art = artwork(rng, grids=["square"])
    graph, margin = art.graph, int(rng.choice([0, 1, 3])) * (wall + corridor)
    origin, pitch = graph.positions.min(axis=0), graph.lengths[0]
    cells = 2 * np.rint((graph.positions - origin) / pitch).astype(int) + 1
    floor = np.zeros(cells.max(axis=0)[::-1] + 2, bool)
    for x, y in (cells.T, cells[graph.passages].sum(axis=1).T // 2):
        floor[y, x] = True
    floor[0, cells[graph.start, 0]] = floor[-1, cells[graph.goals[0], 0]] = True
    for axis in (0, 1):
        floor = floor.repeat(np.resize([wall, corridor], floor.shape[axis]), axis)
    route = (np.array(art.solve().path) - origin) / pitch * (wall + corridor) + wall + corridor / 2 + margin
    picture = Image.fromarray(np.pad(floor, margin, constant_values=True)).convert("RGB")
    return Sample(picture, route @ [1, 1j], wall + corridor)


def thick_walls(rng) -> Sample:
    if rng.random() < 0.5:
        return blocks(rng, int(rng.integers(10, 20)), int(rng.integers(4, 8)))
    sample = clean(rng, grids=["square", "hex"], line_width="30%")
    wider = (
        ndimage.distance_transform_edt(np.asarray(sample.picture)[..., 0] > 128) > rng.uniform(0.1, 0.17) * sample.cell
    )
    return replace(sample, picture=Image.fromarray(wider).convert("RGB").filter(ImageFilter.GaussianBlur(0.6)))


def one_gap(rng) -> Sample:
    """Its goal is not marked, and is not the centre."""
    return replace(clean(rng, grids=["square", "hex"], inner_ends=["end"]), has_ends=False)


def vector(kind: str):
    def spoil(rng) -> Sample:
        art = artwork(rng)
        sample = clean(rng, art)
        data = written(art, kind).replace(b"recipe", b"remark").replace(b"/Mazeart", b"/Remarks")
        return replace(sample, data=data, route=sample.route * 96 / 25.4, cell=sample.cell * 96 / 25.4)

    return spoil


def odd_metadata(rng) -> Sample:
    sample = clean(rng)
    if rng.random() < 0.5:
        (notes := PngImagePlugin.PngInfo()).add_itxt("XML:com.adobe.xmp", "<x/>" * 700_000, zip=True)
        return replace(sample, data=saved(sample.picture, "png", pnginfo=notes))
    # Turned by its first tag. The second, a resolution, is mistyped as text.
    tags = bytes.fromhex("0002 0112 0003 00000001 00060000 011a 0002 00000003 37320000 00000000")
    exif = b"Exif\0\0MM\0*\0\0\0\x08" + tags
    return replace(sample, data=saved(sample.picture.rotate(90), "jpeg", exif=exif, quality=90))


def speckle(rng) -> Sample:
    flipped = rng.random((SIDE, SIDE, 1)) < rng.uniform(0.005, 0.04)
    return toned(clean(rng), lambda values: np.where(flipped, 255 - values, values))


def light_on_dark(rng) -> Sample:
    return clean(rng, background="#1d2b45", ink=str(rng.choice(["white", "gold", "#7fd0ff"])))


SPOILERS = {
    "clean": clean,
    "light on dark": light_on_dark,
    "faint lines": faint_lines,
    "glare": glare,
    "pen gaps": pen_gaps,
    "shadow": shadow,
    "vignette": vignette,
    "table": table,
    "page edge": page_edge,
    "blue marks": marked(("blue", "red")),
    "dull marks": lambda rng: photographed(rng, marked(("#3f7566", "#9c4a45"))(rng)),
    "dots": marked(("black", "black")),
    "rings": marked(("black", "black"), "ring"),
    "arrows": arrows,
    "red lettering": red_lettering,
    "green speck": green_speck,
    "no outer wall": no_outer_wall,
    "thick walls": thick_walls,
    "two-pixel corridors": lambda rng: blocks(rng, int(rng.integers(1, 4)), 2),
    "one gap": one_gap,
    "svg": vector("svg"),
    "pdf": vector("pdf"),
    "odd metadata": odd_metadata,
    "speckle": speckle,
}


def sample(kind: str, seed: int) -> Sample:
    return SPOILERS[kind](np.random.default_rng([seed, *kind.encode()]))
