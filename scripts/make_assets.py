"""Draws the sample pictures that bundled presets use."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import splev, splprep

ASSETS = Path(__file__).parent.parent / "presets" / "assets"


def saturn(width: int = 1400, height: int = 1000) -> Image.Image:
    """A banded sphere and its rings, lit from the upper left, ray-traced without perspective."""
    y, x = np.mgrid[-height / 2 : height / 2, -width / 2 : width / 2] / (0.315 * height)
    u, v = x * np.cos(0.42) - y * np.sin(0.42), x * np.sin(0.42) + y * np.cos(0.42)
    tilt, on_globe = 0.36, u**2 + v**2 < 1
    depth = np.sqrt(np.maximum(1 - u**2 - v**2, 0))
    light = np.clip(-0.5 * u - 0.5 * v + 0.7 * depth, 0, 1)
    latitude = v * np.cos(tilt) - depth * np.sin(tilt)
    tone = np.where(on_globe, (0.22 + 0.82 * light) * (0.93 + 0.07 * np.sin(13 * latitude)), 0)
    radius, visible = np.hypot(u, v / np.sin(tilt)), (v > 0) | ~on_globe
    for inner, outer, brightness in ((1.2, 2.26, 0.0), (1.34, 1.82, 1.0), (1.95, 2.2, 0.75)):
        tone = np.where(visible & (radius > inner) & (radius < outer), brightness, tone)
    return Image.fromarray((255 * tone.clip(0, 1)).astype(np.uint8)).reduce(2)


def cat() -> Image.Image:
    """A sitting cat, seen from behind."""
    image = Image.new("L", (800, 1100), 255)
    pen = ImageDraw.Draw(image)

    def curve(points: list[tuple[int, int]], closed: bool) -> list[tuple[float, float]]:
        spline, _ = splprep(np.array(points + points[:1] * closed).T, s=0, per=closed)
        return list(zip(*splev(np.linspace(0, 1, 400), spline), strict=True))

    flank = [(100, 380), (140, 500), (215, 680), (250, 870), (205, 1010), (90, 1050)]
    pen.polygon(curve([(310 + x, y) for x, y in flank] + [(310 - x, y) for x, y in flank[::-1]], True), 0)
    pen.ellipse((125, 135, 495, 435), 0)
    for side in (-1, 1):
        pen.polygon([(310 + side * 180, 260), (310 + side * 172, 20), (310 + side * 30, 160)], 0)
    for x, y in curve([(420, 1002), (580, 985), (690, 880), (690, 730), (640, 600), (700, 490)], False):
        pen.ellipse((x - 44, y - 44, x + 44, y + 44), 0)
    return image.reduce(2)


def balloon(width: int = 500, height: int = 700) -> Image.Image:
    """A striped hot-air balloon over hills at dusk."""
    y, x = np.mgrid[0 : 2 * height, -width:width] / (2 * height)
    sky = np.array([[24, 44, 104], [58, 110, 168], [226, 150, 130], [255, 196, 100]])
    colour = np.stack([np.interp(y, (0, 0.35, 0.66, 0.84), channel) for channel in sky.T], axis=-1)
    for level, swell, phase, tint in (
        (0.84, 9, 1, (120, 72, 120)),
        (0.9, 7, 4, (58, 44, 92)),
        (0.96, 11, 2, (22, 26, 56)),
    ):
        colour[y > level + 0.03 * np.sin(swell * x + phase) + 0.008 * np.sin(31 * x)] = tint
    dome = np.sqrt(np.maximum(0.23**2 - (y - 0.3) ** 2, 0))
    radius = np.where(y < 0.44, dome, np.where(y < 0.61, 0.1825 - 0.8 * (y - 0.44), 0))
    inside = np.abs(x) < radius
    around = np.arcsin(x[inside] / radius[inside])
    gores = np.array([[226, 40, 52], [255, 190, 40], [244, 112, 32]])[np.rint(around * 2.6).astype(int) % 3]
    colour[inside] = gores * (0.72 + 0.28 * np.cos(around + 0.6))[:, None]
    colour[(np.abs(np.abs(x) - 0.036) < 0.005) & (np.abs(y - 0.635) < 0.025)] = (50, 30, 30)
    colour[(np.abs(x) < 0.042) & (np.abs(y - 0.685) < 0.028)] = (70, 38, 26)
    return Image.fromarray(colour.astype(np.uint8)).reduce(2)


def eye(side: int = 600) -> Image.Image:
    """An eye under its brow, shaded as with charcoal."""
    y, x = np.mgrid[-side:side, -side:side] / side
    y, span = y - 0.16, np.maximum(1 - (x / 0.86) ** 2, 0)
    upper, lower = -0.4 * span**0.9 * (1 - 0.15 * x) - 0.05 * x, 0.3 * span * (1 + 0.15 * x) - 0.05 * x

    def band(middle: np.ndarray, width: np.ndarray | float) -> np.ndarray:
        return np.exp(-(((y - middle) / (width + 1e-6)) ** 2))

    skin = 0.3 * band(upper - 0.1, 0.2 * span**0.5) + 0.22 * band(lower + 0.1, 0.1 * span**0.5)
    skin += 0.5 * band(1.1 * upper - 0.16, 0.035 * span**0.5)
    skin += 1.1 * band(-0.93 + 0.3 * (x - 0.2) ** 2, 0.11 * np.maximum(1 - (x / 0.97) ** 2, 0) ** 0.5 * (1 - 0.4 * x))
    radius, turn = np.hypot(x, y + 0.06), np.arctan2(y + 0.06, x)
    iris = np.interp(radius, (0.14, 0.155, 0.27, 0.35, 0.365), (1, 0.42, 0.45, 0.95, 0))
    iris += 0.12 * np.sin(17 * turn) * (np.abs(radius - 0.23) < 0.08)
    ball = np.where(np.hypot(x - 0.11, y + 0.15) < 0.07, 0, iris + 0.3 * band(upper, 0.12))
    dark = np.where((y > upper) & (y < lower), ball, skin)
    dark += 1.2 * band(upper, 0.05 * span**0.3) + 0.7 * band(lower, 0.025 * span**0.3)
    return Image.fromarray((255 * (1 - dark.clip(0, 1))).astype(np.uint8)).reduce(2)


if __name__ == "__main__":
    saturn().save(ASSETS / "saturn.png", optimize=True)
    cat().save(ASSETS / "cat.png", optimize=True)
    balloon().save(ASSETS / "balloon.png", optimize=True)
    eye().save(ASSETS / "eye.png", optimize=True)
