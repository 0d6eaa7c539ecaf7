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

Pixels = NDArray[np.uint8]
EIGHT = np.ones((3, 3), bool)
"""Makes neighbours of pixels that touch at a corner."""
MOST_MEGAPIXELS = 150
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_BRANDS = slice(8, 64)
"""Where a file of the MP4 family lists the standards that it meets."""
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
            image: Image.Image = Image.open(file, formats=_formats_for(file))
            if image.width * image.height > MOST_MEGAPIXELS * 1e6:
                raise too_large
            image.load()
            return _upright(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        file.seek(0)
        if b"avif" in file.read(_BRANDS.stop)[_BRANDS]:
            raise InputError("is an AVIF that is damaged or of an early kind; save it again, or as PNG") from None
        kinds = "PNG, JPEG, HEIC, AVIF, GIF, BMP, WebP or TIFF"
        raise InputError(f"is not a picture that can be read; save it as {kinds}") from None
    except (OSError, SyntaxError, ValueError, EOFError, TypeError, RuntimeError):
        raise InputError("is cut short or damaged; copy or save the picture again") from None


def _formats_for(file: BinaryIO) -> tuple[str, ...]:
    """Pillow reads HEIC through a plug-in, which is loaded only for such a file."""
    brands = file.read(_BRANDS.stop)[_BRANDS]
    file.seek(0)
    if not brands.startswith(_HEIF_BRANDS) or b"avif" in brands:
        return _FORMATS
    import pi_heif

    pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return ("HEIF",)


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
        whites = (65535,) if image.mode.startswith("I;16") else (1, 255, 65535)
        white = next((each for each in whites if values.max() <= each), whites[-1])
        grey = np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8)
        grey[values == image.info.get("transparency")] = 255
        return Image.fromarray(grey)
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in ("CMYK", "RGB") and image.info.get("icc_profile"):
        from PIL import ImageCms

        try:
            profile = io.BytesIO(image.info["icc_profile"])
            srgb = ImageCms.createProfile("sRGB")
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


def otsu(grey: Pixels) -> int:
    """The level that best parts dark from light (Otsu, 1979): light is this level and above."""
    counts = np.array(Image.fromarray(np.atleast_2d(grey)).histogram(), float)
    below, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(np.flatnonzero(spread >= spread.max() * (1 - 1e-9)).mean()) + 1


def rim(pixels: NDArray[Any]) -> NDArray[Any]:
    """The pixels of the border."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
