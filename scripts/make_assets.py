"""Draws the two sample pictures that bundled presets use."""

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


if __name__ == "__main__":
    saturn().save(ASSETS / "saturn.png", optimize=True)
    cat().save(ASSETS / "cat.png", optimize=True)
