"""What can be downloaded. Each is one entry here, and is offered only for pieces that have it."""

import io
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tomli_w

from mazeart.base.errors import InputError
from mazeart.base.formats import extensions
from mazeart.base.stopping import scratch_folder
from mazeart.base.toml_text import overridden, parse_toml
from mazeart.maze.design import Design
from mazeart.pipeline import exporters, printing
from mazeart.pipeline.piece import Piece
from mazeart.pipeline.playing import why_unplayable
from mazeart.pipeline.plotting import solid_of
from mazeart.plot.devices import LANGUAGES, load_device
from mazeart.preset.loading import BUNDLED

_MOST_MEGAPIXELS = 150
_LABELS = {"gcode": "G-code", "webp": "WebP"}


class File(NamedTuple):
    ending: str
    """Of its name."""
    content: bytes


class Offer(NamedTuple):
    label: str
    group: str
    write: Callable[[Piece], File]
    suits: Callable[[Piece], object] = lambda piece: True


def _zipped(members: Iterable[tuple[str, bytes]]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as bundle:
        for name, member in members:
            bundle.writestr(name, member)
    return content.getvalue()


def _page(kind: str, piece: Piece, *, separations: bool = False) -> File:
    drawing = piece.drawing()
    if kind == "png" and np.prod(drawing.paper.pixels, dtype=float) > _MOST_MEGAPIXELS * 1e6:
        raise InputError(f"makes over {_MOST_MEGAPIXELS} megapixels; lower it, or use `mazeart render`", "page.dpi")
    saved = _saved(kind, partial(printing.save, piece, drawing, separations=separations))
    return saved._replace(ending=f"-plates{saved.ending}") if separations else saved


def _saved(kind: str, save: Callable[[Path], list[Path]]) -> File:
    """As the command would write it. Where that is a file for each panel, they come in a ZIP."""
    with scratch_folder() as folder:
        files = save(Path(folder) / f"panel.{kind}")
        if len(files) == 1:
            return File(f".{kind}", files[0].read_bytes())
        return File(f"-{kind}.zip", _zipped((file.name, file.read_bytes()) for file in files))


def _preset(piece: Piece) -> File:
    """With any files of the user's that it needs, each in a folder named for its setting."""
    own = {key: path for key, path in piece.preset.files().items() if path.parent != BUNDLED / "assets"}
    if not own:
        return File(".toml", piece.preset.toml().encode())
    names = {key: f"{key.replace('.', '-')}/{path.name}" for key, path in own.items()}
    text = tomli_w.dumps(overridden(parse_toml(piece.preset.toml()), names))
    files = [(names[key], path.read_bytes()) for key, path in own.items()]
    return File(".zip", _zipped([("preset.toml", text.encode()), *files]))


def _plot(kind: str, piece: Piece) -> File:
    saved = _saved(kind, piece.plot().save)
    return saved._replace(ending=f"-plot{saved.ending}") if kind in extensions("page") else saved


def _can_stand(piece: Piece) -> bool:
    scene, maze = piece.scene, piece.preset.maze
    return bool(scene.corridors) and not (scene.photo or scene.signs or (maze and maze.weave))


def _is_plottable(kind: str, piece: Piece) -> bool:
    options = piece.preset.plot
    if piece.scene.photo:
        return False
    if kind not in LANGUAGES:
        return True
    return load_device(options.device).language == kind if options.device else not options.cut


def _exported(kind: str, piece: Piece) -> File:
    return File(f".{kind}", exporters.encode(piece, kind, piece.own_attempt))


def _film(kind: str, piece: Piece) -> File:
    return File(f".{kind}", exporters.encode(piece, kind))


def _can_be_filmed(kind: str, piece: Piece) -> bool:
    return not piece.scene.photo and (kind != "mp4" or find_spec("av") is not None)


def _is_text(piece: Piece) -> bool:
    design, maze = piece.scene.corridors, piece.preset.maze
    return isinstance(design, Design) and bool(design.write_text and maze and maze.floors == 1 and not maze.weave)


OFFERS = {
    **{kind: Offer(kind.upper(), "Print", partial(_page, kind)) for kind in extensions("page")},
    "plates": Offer("Plates", "Print", partial(_page, "pdf", separations=True), lambda piece: not piece.scene.photo),
    "toml": Offer("TOML", "Keep", _preset, lambda piece: piece.has_recipe),
    "txt": Offer("Text", "Keep", partial(_exported, "txt"), _is_text),
    "html": Offer("Playable page", "Share", partial(_exported, "html"), lambda piece: not why_unplayable(piece)),
    **{
        kind: Offer(_LABELS.get(kind, kind.upper()), "Share", partial(_film, kind), partial(_can_be_filmed, kind))
        for kind in exporters.FILM_FORMATS
    },
    **{
        f"plot.{kind}": Offer(
            "Plotter SVG" if kind == "svg" else _LABELS.get(kind, kind.upper()),
            "Make",
            partial(_plot, kind),
            partial(_is_plottable, kind),
        )
        for kind in extensions("plot")
        if kind != "stl"
    },
    "stl": Offer("STL", "Make", lambda piece: _saved("stl", solid_of(piece).save), _can_stand),
}


def offered(piece: Piece) -> list[str]:
    return [name for name, offer in OFFERS.items() if offer.suits(piece)]
