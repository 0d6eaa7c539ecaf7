"""SVG in millimetres, with true arcs and a named layer for each of the drawing's."""

import base64
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, BinaryIO
from xml.etree import ElementTree

from mazeart.drawing.model import Drawing, Fill, Raster, Stroke, Trap
from mazeart.render import path_data
from mazeart.render.binding import svgwrite_module
from truchet.geometry.box import Box

_SMALL_FILE = 9_000_000
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def _number(value: float) -> str:
    return f"{round(value, 4) + 0.0:.12g}"


def _corner_and_size(box: Box) -> tuple[tuple[str, str], tuple[str, str]]:
    return (_number(box.left), _number(box.top)), (_number(box.width), _number(box.height))


def write_svg(drawing: Drawing, file: BinaryIO, *, for_plotter: bool = False) -> None:
    """For a plotter, each layer holds one stroke, and its style stands on the layer itself."""
    # A segment takes about twenty bytes, so a large drawing need not be tried whole.
    segments = drawing.segment_count
    text = _Document(drawing, for_plotter, in_pieces=False).text() if segments < _SMALL_FILE // 20 else ""
    if not text or len(text) > _SMALL_FILE:
        text = _Document(drawing, for_plotter, in_pieces=True).text()
    file.write(b'<?xml version="1.0" encoding="utf-8"?>\n')
    file.write(text.encode())
    file.write(b"\n")


class _Document:
    def __init__(self, drawing: Drawing, for_plotter: bool, in_pieces: bool) -> None:
        self._in_pieces = in_pieces
        corner, size = _corner_and_size(drawing.paper.media)
        svgwrite = svgwrite_module()
        self._svg = svg = svgwrite.Drawing(size=[f"{side}mm" for side in size], debug=False)
        svg["viewBox"] = " ".join(corner + size)
        self._inkscape = svgwrite.extensions.Inkscape(svg)
        self._for_plotter = for_plotter
        if drawing.title:
            svg.set_desc(title=_NOT_XML.sub("", drawing.title))
        if drawing.recipe:
            recipe = ElementTree.Element("recipe", xmlns="urn:mazeart:recipe")
            recipe.text = drawing.recipe
            svg.set_metadata(recipe)
        if drawing.trap:
            self._add_trapped(drawing, drawing.trap)
        else:
            self._add_layers(svg, drawing)

    def _add_trapped(self, plate: Drawing, trap: Trap) -> None:
        """The darkest of the plate's shifted copies is its spread."""
        svg = self._svg
        self._add_layers(svg.add(svg.g(id="plate")), plate)
        trapping = svg.add(self._inkscape.layer("trap", id="trap"))
        for shift in trap.shifts:
            place = _number(shift.real), _number(shift.imag)
            trapping.add(svg.use("#plate", place, style="mix-blend-mode:darken"))
        room = trapping.add(svg.g(style="mix-blend-mode:lighten"))
        self._add_layers(room, replace(plate, layers=trap.room), prefix="trap-")

    def _add_layers(self, parent: Any, drawing: Drawing, prefix: str = "") -> None:
        if drawing.background.alpha:
            corner, size = _corner_and_size(drawing.paper.media)
            opacity = _number(drawing.background.alpha / 255)
            paper = self._svg.rect(corner, size, fill=drawing.background.hex, opacity=opacity)
            parent.add(self._inkscape.layer("background", id=f"{prefix}background")).add(paper)
        for number, layer in enumerate((layer for layer in drawing.layers if layer.marks), 1):
            label = _NOT_XML.sub("", layer.name)
            group = parent.add(self._inkscape.layer(label, id=f"{prefix}layer{number}"))
            for mark in layer.marks:
                if isinstance(mark, Raster):
                    self._add_raster(group, mark)
                else:
                    self._add_shapes(group if self._for_plotter else group.add(self._svg.g()), mark)

    def text(self) -> str:
        return str(self._svg.tostring()).replace("><", ">\n<")

    def _add_shapes(self, group: Any, mark: Fill | Stroke) -> None:
        if not mark.colour.opaque:
            group["opacity"] = _number(mark.colour.alpha / 255)
        if isinstance(mark, Stroke) and mark.multiplies:
            group["style"] = "mix-blend-mode:multiply"
        if isinstance(mark, Stroke) and mark.clip:
            clip = self._svg.defs.add(self._svg.clipPath(id=f"border{len(self._svg.defs.elements)}"))
            clip.add(self._svg.path(path_data.whole(mark.clip.rings)))
            group["clip-path"] = clip.get_funciri()
        pieces: Iterable[str]
        if isinstance(mark, Fill):
            group["fill"] = mark.colour.hex
            pieces = path_data.in_patches(mark.paths) if self._in_pieces else [path_data.whole(mark.paths)]
        elif mark.taper is not None:
            group["fill"] = mark.colour.hex
            pieces = path_data.in_groups(mark.tapered())
        else:
            join = "miter" if mark.cap == "square" else "round"
            group.update({"fill": "none", "stroke": mark.colour.hex, "stroke-width": _number(mark.width)})
            group.update({"stroke-linecap": mark.cap, "stroke-linejoin": join})
            paths = path_data.shortened(mark.paths, overlap=mark.cap == "butt") if self._in_pieces else mark.paths
            pieces = path_data.in_groups(paths)
        for data in pieces:
            group.add(self._svg.path(data))

    def _add_raster(self, group: Any, raster: Raster) -> None:
        """As one PNG, or if that is too long an attribute, as patches small enough for any file."""
        height, width = raster.pixels.shape[:2]
        side = 46 if self._in_pieces else max(width, height)
        scale = raster.box.width / width
        for y in range(0, height, side):
            for x in range(0, width, side):
                patch = raster.pixels[y : y + side + 2, x : x + side + 2]
                box = Box(x, y, x + patch.shape[1], y + patch.shape[0]).placed(scale, raster.box.origin)
                image = self._svg.image(_data_address(patch), *_corner_and_size(box), preserveAspectRatio="none")
                image["image-rendering"] = "optimizeSpeed"
                group.add(image)


def _data_address(pixels: Any) -> str:
    from PIL import Image

    encoded = io.BytesIO()
    Image.fromarray(pixels).save(encoded, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(encoded.getvalue()).decode()
