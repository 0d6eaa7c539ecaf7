"""What an uploaded file is. Whatever holds a design becomes a preset that names its files among the uploads."""

import base64
import io
import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import tomli_w

from mazeart.base.checking import canonical
from mazeart.base.errors import InputError, log
from mazeart.base.files import digest
from mazeart.base.formats import extensions, is_svg, recognised
from mazeart.base.toml_text import overridden, parse_toml, read_toml
from mazeart.pipeline.sources import open_source
from mazeart.playground.shelf import MOST_UPLOAD, Shelf
from mazeart.preset.embedded import read_recipe, recipe_in
from mazeart.preset.loading import BUNDLED, FILE_SETTINGS, Preset, load
from mazeart.readers.images import on_white, open_picture
from mazeart.readers.palettes import read_palette
from mazeart.readers.svg import rasterised

_FONTS = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_PALETTES = (".hex", ".gpl", ".pal", ".ase", ".aco", ".json", ".txt")
_SHOWN_PIXELS = 900
_MOST_MEMBERS, _MOST_UNPACKED = 200, 4 * MOST_UPLOAD
_PLAIN = {"background": "#f9f4e8", "ink": "#14171f", "markers": False}
_PORTRAITS: dict[str, tuple[str, dict[str, object]]] = {
    "An engraved maze": ("maze", {"grid": "flow"}),
    "One line": ("maze", {"grid": "flow", "walls": "single-line"}),
    "Tiles": ("truchet", {"tiles": "multiscale", "steer": "size"}),
}
_PORTRAIT_PAGE = {"size": "A3", "margin": "15mm"}


def opened(shelf: Shelf, name: str, given: Mapping[str, str]) -> dict[str, Any]:
    """`given` has the uploads that stand for files which were missing, by their settings."""
    path = shelf.uploaded(name, "")
    data = path.read_bytes()
    suffix = path.suffix.lower()
    if suffix in _FONTS:
        return {"holds": "font"}
    if data.startswith(b"PK\x03\x04"):
        return _design(shelf, path.stem, *_unpacked(shelf, path), given)
    if suffix == ".toml" or recipe_in(io.BytesIO(data)) is not None:
        return _design(shelf, path.stem, path, {}, given)
    if is_svg(data) or recognised(data, "photo") or suffix[1:] in extensions("photo"):
        return _picture(shelf, path, data)
    if suffix[1:] in extensions("game", "animation", "plot"):
        raise InputError("holds no design to go on with; open the piece's PNG, SVG, PDF or TOML")
    try:
        piece = open_source(path, {"solution": {}}, None, None)
    except InputError:
        with suppress(InputError):
            if suffix in _PALETTES and read_palette(path):
                return {"holds": "palette"}
        raise
    return {"holds": "design", "preset": _stored(shelf, path.stem, piece.preset) if piece.has_recipe else name}


def picture_of(path: Path) -> str:
    """As an address. It is as mazeart reads it, which a browser might turn otherwise, or not read at all."""
    data = path.read_bytes()
    image = on_white(rasterised(data, _SHOWN_PIXELS) if is_svg(data) else open_picture(data)).convert("RGB")
    image.thumbnail((_SHOWN_PIXELS, _SHOWN_PIXELS))
    image.save(file := io.BytesIO(), "JPEG", quality=88)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _picture(shelf: Shelf, path: Path, data: bytes) -> dict[str, Any]:
    picture = picture_of(path)
    is_drawing = is_svg(data)
    name = _beside(path)
    if is_drawing:
        starts = {
            "As a tile": {
                "truchet": {"tiles": "custom", "motifs": {"drawing": name}, "columns": 8},
                "page": {"size": "A3"},
            }
        }
    else:
        starts = {
            label: {subject: options | {"image": name}, "page": _PORTRAIT_PAGE, "style": _PLAIN}
            for label, (subject, options) in _PORTRAITS.items()
        }
    stored = {label: shelf.store(f"{path.stem}.toml", tomli_w.dumps(each).encode()) for label, each in starts.items()}
    return {"holds": "drawing" if is_drawing else "photograph", "picture": picture, "starts": stored}


def _beside(upload: Path) -> str:
    """From any other upload. It has no temporary folder in it, so a file opened again gets the name that it had."""
    return f"../{upload.parent.name}/{upload.name}"


def _unpacked(shelf: Shelf, path: Path) -> tuple[Path, dict[str, Path]]:
    """The design in a ZIP, and each member by its name from there."""
    try:
        with zipfile.ZipFile(path) as bundle:
            members = [each for each in bundle.infolist() if not each.is_dir() and "__MACOSX" not in each.filename]
            if len(members) > _MOST_MEMBERS or sum(each.file_size for each in members) > _MOST_UNPACKED:
                raise InputError("holds too much to be one design; unpack it, and open the preset")
            files = {each.filename: shelf.keep(each.filename, bundle.read(each)) for each in members}
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError, EOFError, OSError):
        raise InputError("is damaged or locked; unpack it, and open the preset") from None
    presets = [name for name, file in files.items() if file.suffix == ".toml"]
    presets.sort(key=lambda name: PurePosixPath(name).name != "preset.toml")
    first = next(iter(presets), None) or next((name for name, file in files.items() if read_recipe(file)), None)
    if first is None:
        raise InputError("holds no preset, and no picture that mazeart wrote")
    folder = str(PurePosixPath(first).parent)
    return files[first], {Path(os.path.relpath(name, folder)).as_posix(): file for name, file in files.items()}


def _design(
    shelf: Shelf, stem: str, path: Path, members: Mapping[str, Path], given: Mapping[str, str]
) -> dict[str, Any]:
    raw = read_toml(path) if path.suffix.lower() == ".toml" else read_recipe(path) or {}
    found: dict[str, Path] = {}
    while True:
        try:
            return {"holds": "design", "preset": _stored(shelf, stem, load(path, found))}
        except InputError as error:
            key = error.setting
            is_file = key in (*FILE_SETTINGS, "style.palette") or key.startswith("truchet.motifs.")
            wanted = _written(raw, key)
            if not is_file or key in found or not isinstance(wanted, str) or not Path(wanted).suffix:
                raise
        name = PureWindowsPath(wanted)
        recorded = raw.get("files", {}).get(key)
        if key in given:
            found[key] = shelf.uploaded(given[key], key)
            if recorded and digest(found[key]) != recorded:
                log.warning("%s is not the file that this was made from, so the design may differ", found[key].name)
        elif file := members.get(name.as_posix()) or shelf.copy_of(name.as_posix(), recorded):
            found[key] = file
        else:
            return {"holds": "design", "missing": {"setting": key, "name": name.name}}


def _written(raw: object, key: str) -> object:
    for name in key.split("."):
        raw = {canonical(each): value for each, value in raw.items()}.get(name) if isinstance(raw, dict) else None
    return raw


def _stored(shelf: Shelf, stem: str, preset: Preset) -> str:
    own = {key: path for key, path in preset.files().items() if not path.is_relative_to(BUNDLED)}
    uploads = {key: shelf.keep(path.name, path.read_bytes()) for key, path in own.items()}
    settings = overridden(parse_toml(preset.toml()), {key: _beside(path) for key, path in uploads.items()})
    return shelf.store(f"{stem}.toml", tomli_w.dumps(settings).encode())
