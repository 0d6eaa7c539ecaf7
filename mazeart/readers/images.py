"""Opening a picture so that its pixels are what a viewer would show."""

import io
import struct
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from mazeart.base.errors import InputError, blaming
from mazeart.base.files import reading
from mazeart.base.formats import HEAD, recognised
from mazeart.readers import svg
from truchet.arrays import Flags

MOST_MEGAPIXELS = 150
_WHITE = 200
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_TURNS = dict(enumerate(map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), 2))
"""What undoes each of Exif's orientations."""
# Editors leave megabytes of history in XMP. Pillow still bounds the sum of all text.
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, PngImagePlugin.MAX_TEXT_MEMORY)


def open_picture(source: Path | bytes) -> Image.Image:
    """Upright, in sRGB, as mode L, RGB or RGBA."""
    if isinstance(source, bytes):
        return _decoded(io.BytesIO(source))
    with blaming(source), reading(source) as file:
        return _decoded(file)


def _decoded(file: BinaryIO) -> Image.Image:
    too_large = InputError(f"is over the limit of {MOST_MEGAPIXELS} megapixels; scale it down")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image: Image.Image = Image.open(file, formats=_FORMATS)
            if image.width * image.height > MOST_MEGAPIXELS * 1e6:
                raise too_large
            image.load()
            return _upright(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError("is not a picture that can be read; save it as PNG, JPEG, GIF, BMP, WebP or TIFF") from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError):
        raise InputError("is cut short or damaged; copy or save the picture again") from None


def _upright(image: Image.Image) -> Image.Image:
    """Only the orientation is read, since Pillow's own way fails on any tag that is mistyped."""
    try:
        turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, OSError, struct.error):
        turn = None  # Viewers show such a picture as it is stored.
    return _plain(image) if turn is None else _plain(image).transpose(turn)


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep greys at 255 instead of scaling them.
        values = np.nan_to_num(np.asarray(image, np.float32))
        white = 65535 if image.mode.startswith("I;16") else next((w for w in (1, 255) if values.max() <= w), 65535)
        grey = np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8)
        grey[values == image.info.get("transparency")] = 255
        return Image.fromarray(grey)
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in ("CMYK", "RGB") and image.info.get("icc_profile"):
        from PIL import ImageCms

        try:
            profile, srgb = io.BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, profile, srgb, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # Viewers ignore a broken profile too.
    palette = np.array(image.getpalette() or [], np.uint8).reshape(-1, 3)
    grey_palette = image.mode == "P" and (palette == palette[:, :1]).all()
    return image.convert("L" if image.mode in ("1", "L") or grey_palette else "RGB")


def on_white(image: Image.Image, backdrop: str = "white") -> Image.Image:
    if image.mode != "RGBA":
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, backdrop), image).convert("RGB")


def otsu(grey: NDArray[np.uint8]) -> int:
    """The level that best parts dark from light (Otsu, 1979): light is this level and above."""
    counts = np.array(Image.fromarray(np.atleast_2d(grey)).histogram(), float)
    below, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(np.flatnonzero(spread >= spread.max() * (1 - 1e-9)).mean()) + 1


def rim(pixels: NDArray[Any]) -> NDArray[Any]:
    """The pixels of the border."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _artwork(path: Path) -> tuple[Image.Image, bool]:
    """A picture or an SVG, and whether it is an SVG."""
    with blaming(path), reading(path) as file:
        if recognised(file.read(HEAD), "page") == "svg" or path.suffix.lower() == ".svg":
            file.seek(0)
            return svg.rasterised(file.read(svg.MOST_BYTES + 1)), True
    image = open_picture(path)
    image.thumbnail((4096, 4096))
    return image, False


def logo(path: Path) -> Flags:
    """Its silhouette, less any white that is drawn on its colours."""
    image, is_svg = _artwork(path)
    shape, coloured = _silhouette(image, is_svg, path), np.asarray(on_white(image).convert("RGB")).min(axis=2) < _WHITE
    return np.asarray(shape & coloured) if (shape & coloured).sum() > shape.sum() / 4 else shape


def silhouette(path: Path) -> Flags:
    """What is opaque, if much of the picture is clear; otherwise whatever differs from its border."""
    return _silhouette(*_artwork(path), path)


def _silhouette(image: Image.Image, is_svg: bool, path: Path) -> Flags:
    if is_svg and 0 < (opaque := np.asarray(image.getchannel("A")) >= 128).mean() < 0.98:
        return np.asarray(opaque)
    if image.mode == "RGBA" and 0.02 < (opaque := np.asarray(image.getchannel("A")) >= 128).mean() < 0.98:
        return np.asarray(opaque)
    grey = np.asarray(on_white(image).convert("L"))
    if np.ptp(grey) < 16:
        raise InputError("is blank, with no shape to be seen; use a picture of a shape on a plain ground", source=path)
    dark = grey < otsu(grey)
    return np.asarray(~dark if rim(dark).mean() > 0.9 else dark)
