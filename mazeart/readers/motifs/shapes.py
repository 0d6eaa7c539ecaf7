"""What an SVG shows, as flat-coloured shapes in the order of painting.

The only links that are followed are those to an id in the same file, and nothing here can open another.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import svgelements

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError
from mazeart.base.formats import HEAD, is_svg
from mazeart.readers.motifs import outlines
from mazeart.readers.motifs.cascade import INITIAL, Cascade, Style, tag_of
from mazeart.readers.svg import parsed
from truchet.geometry.box import Box

PAGE = 1000
"""Shapes are scaled so that the page's longer side is so long."""
_TOLERANCE = 0.03
_MOST_ELEMENTS, _MOST_POINTS, _DEEPEST = 3000, 200_000, 60
"""Counting each use of an element. A motif is drawn hundreds of times, so it must be far simpler than a logo."""
_GROUPS = ("svg", "g", "a", "switch")
_UNDRAWN = {
    "text": "has text, whose font is not in the file; convert the text to paths",
    "flowRoot": "has text, whose font is not in the file; convert the text to paths",
    "image": "holds a picture, and a motif must be paths and shapes; trace the picture, or remove it",
}
_APPROXIMATED = {
    "stroke-dasharray": "dashes are drawn solid",
    "filter": "filters are left out",
    "marker-start": "markers are left out",
    "marker-mid": "markers are left out",
    "marker-end": "markers are left out",
}
_NO_SVG = "is not an SVG; save the motif as one, made of paths and shapes"
_ELSEWHERE = "refers to another file or an address, which is not followed; paste what it needs into the drawing"


class Shape(NamedTuple):
    colour: Colour
    area: Any
    """All that it paints."""
    line: Any = None
    """The middle of a stroke."""
    width: float = 0

    def mapped(self, matrix: Any) -> "Shape":
        """By one of svgelements' matrices."""
        linear = np.array([[matrix.a, matrix.b], [matrix.c, matrix.d]], float)
        area, line = shapely.transform([self.area, self.line], lambda xy: xy @ linear + [matrix.e, matrix.f])
        return Shape(self.colour, area, line, self.width * abs(matrix.determinant) ** 0.5)

    def within(self, window: Any) -> "Shape":
        # Lines may run along the window's edge, or end on it.
        line = self.line and self.line.intersection(window.buffer(_TOLERANCE / 100, join_style="mitre"))
        return self._replace(area=outlines.polygons_of(self.area.intersection(window)), line=line)


class Drawn(NamedTuple):
    page: Box
    shapes: list[Shape]
    notes: list[str]
    """What is not drawn as an editor would."""


class _Place(NamedTuple):
    style: Style
    matrix: Any
    viewport: complex
    depth: int


def read_shapes(data: bytes) -> Drawn:
    if not is_svg(data[:HEAD]):
        raise InputError(_NO_SVG)
    root = parsed(data)
    if tag_of(root) != "svg":
        raise InputError(_NO_SVG)
    try:
        with np.errstate(all="raise", under="ignore"):
            return _Reader(root).read()
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, ArithmeticError, shapely.errors.ShapelyError) as error:
        reason = str(error)[:80] or "a number or a path is malformed"
        raise InputError(f"is an SVG that cannot be drawn ({reason}); save it again") from None


def _view_box(element: Element) -> Box | None:
    numbers = [float(each) for each in element.get("viewBox", "").replace(",", " ").split()]
    if len(numbers) != 4:
        return None
    left, top, width, height = numbers
    return Box(left, top, left + width, top + height)


def _share(text: str) -> float:
    return float(np.clip(float(text[:-1]) / 100 if text.endswith("%") else float(text), 0, 1))


class _Reader:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._cascade = Cascade(root)
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
        self._notes = ["style rules with compound selectors are left out"] if self._cascade.unread else []
        self._elements = 0
        self._points = 0

    def read(self) -> Drawn:
        size = (outlines.length(self._root.get(name, "0"), name, 0j) for name in ("width", "height"))
        page = _view_box(self._root) or Box(0, 0, *size)
        if not 0 < min(page.width, page.height) < np.inf:
            raise InputError("is an SVG with no size; give it a viewBox")
        scale = PAGE / max(page.width, page.height)
        place = _Place(INITIAL, svgelements.Matrix.scale(scale), complex(page.width, page.height), 0)
        shapes = [shape for shape in self._shapes(self._root, place) if shape.colour.alpha and not shape.area.is_empty]
        return Drawn(page.placed(scale, 0), shapes, list(dict.fromkeys(self._notes)))

    def _linked(self, link: str) -> Element | None:
        """By `#id` or `url(#id)`. As in a browser, a link to an id that nothing has is no error."""
        inner = re.match(r"url\(([^)]*)\)", link)
        target = (inner[1] if inner else link).strip("'\" ")
        if not target.startswith("#"):
            raise InputError(_ELSEWHERE)
        return self._by_id.get(target[1:])

    def _referred(self, element: Element) -> Element | None:
        links = [link for name, link in element.attrib.items() if name.rpartition("}")[2] == "href"]
        return self._linked(links[0]) if links else None

    def _shapes(self, element: Element, parent: _Place, *, clipping: bool = False) -> list[Shape]:
        self._elements += 1
        if self._elements > _MOST_ELEMENTS or parent.depth > _DEEPEST:
            limit = f"{_MOST_ELEMENTS:,} elements, {_DEEPEST} deep"
            raise InputError(f"is beyond the limit for a motif of {limit}, counting clones; simplify it")
        tag = tag_of(element)
        style = self._cascade.style(element, parent.style)
        if style["display"] == "none":
            return []
        matrix = svgelements.Matrix(style["transform"]) * parent.matrix
        place = _Place(style, matrix, parent.viewport, parent.depth + 1)
        if tag in _UNDRAWN and (tag == "image" or "".join(element.itertext()).strip()):
            raise InputError(_UNDRAWN[tag])
        if tag in outlines.SHAPES:
            shapes = list(self._painted(element, place, clipping))
        elif tag == "use":
            place = self._shifted(element, place)
            shapes = self._clone(element, place, clipping)
        elif tag == "svg" and element is not self._root:
            shapes = self._framed(element, element, self._shifted(element, place))
        elif tag in _GROUPS:
            shapes = self._children(element, place, clipping)
        else:
            return []
        if not shapes:
            return []
        for window in self._windows(place):
            shapes = [shape.within(window) for shape in shapes]
        if style["mix-blend-mode"] != "normal":
            self._notes.append("blend modes are left out")
        self._notes += [note for name, note in _APPROXIMATED.items() if style[name] != "none"]
        opacity = 1 if clipping else _share(style["opacity"])
        return [shape._replace(colour=shape.colour.faded(opacity)) for shape in shapes]

    def _children(self, element: Element, place: _Place, clipping: bool = False) -> list[Shape]:
        return [shape for child in element for shape in self._shapes(child, place, clipping=clipping)]

    def _shifted(self, element: Element, place: _Place) -> _Place:
        x, y = (outlines.length(element.get(name, "0"), name, place.viewport) for name in ("x", "y"))
        return place._replace(matrix=svgelements.Matrix.translate(x, y) * place.matrix)

    def _clone(self, use: Element, place: _Place, clipping: bool) -> list[Shape]:
        original = self._referred(use)
        if original is None:
            return []
        if tag_of(original) == "symbol":
            return self._framed(original, use, place._replace(style=self._cascade.style(original, place.style)))
        return self._shapes(original, place, clipping=clipping)

    def _framed(self, content: Element, frame: Element, place: _Place) -> list[Shape]:
        """The content's view box, fitted in the middle of the frame's width and height."""
        box = _view_box(content)
        if box is None:
            return self._children(content, place)
        width, height = (outlines.length(frame.get(n, "100%"), n, place.viewport) for n in ("width", "height"))
        scale = min(width / box.width, height / box.height)
        shift = complex(width, height) / 2 - box.centre * scale
        matrix = svgelements.Matrix(scale, 0, 0, scale, shift.real, shift.imag) * place.matrix
        shapes = self._children(content, place._replace(matrix=matrix, viewport=complex(box.width, box.height)))
        window = Shape(Colour(0, 0, 0), shapely.box(0, 0, width, height)).mapped(place.matrix).area
        return [shape.within(window) for shape in shapes]

    def _windows(self, place: _Place) -> Iterator[Any]:
        """The areas to which an element's clip and its mask confine it. Figma makes frames and inner strokes so."""
        for name in ("clip-path", "mask"):
            source = self._linked(place.style[name]) if place.style[name].startswith("url") else None
            if source is None:
                continue
            if "objectBoundingBox" in (source.get("clipPathUnits"), source.get("maskContentUnits")):
                raise InputError("has a clip or a mask in shares of its object; apply it to the paths, and save again")
            style = self._cascade.where_it_stands(source)
            inner = place._replace(style=style, matrix=svgelements.Matrix(style["transform"]) * place.matrix)
            window = shapely.Polygon()
            for shape in self._children(source, inner, clipping=name == "clip-path"):
                by_light = name == "mask" and style["mask-type"] != "alpha"
                if by_light and sum(shape.colour[:3]) < 3 * 128:
                    window = window.difference(shape.area)
                else:
                    window = window.union(shape.area)
            yield window

    def _painted(self, element: Element, place: _Place, clipping: bool) -> Iterator[Shape]:
        style, matrix = place.style, place.matrix
        if style["visibility"] != "visible" or not matrix.determinant:
            return
        # Shapes are filled at the page's scale, since a file's own units may be of any size.
        scale = abs(matrix.determinant) ** 0.5
        parts = outlines.subpaths(element, place.viewport, _TOLERANCE / scale)
        parts = [part._replace(points=part.points * scale) for part in parts]
        matrix = svgelements.Matrix.scale(1 / scale) * matrix
        self._points += sum(len(part.points) for part in parts)
        if self._points > _MOST_POINTS:
            raise InputError(f"takes more than the limit of {_MOST_POINTS:,} points to draw; simplify its paths")
        if clipping:
            yield Shape(Colour(0, 0, 0), outlines.filled(parts, style["clip-rule"])).mapped(matrix)
            return
        shapes = []
        if colour := self._colour(style, "fill"):
            shapes.append(Shape(colour, outlines.filled(parts, style["fill-rule"])))
        width = outlines.length(style["stroke-width"], "stroke-width", place.viewport) * scale
        if width > 0 and (colour := self._colour(style, "stroke")):
            lines = outlines.centre_lines(parts)
            shapes.append(Shape(colour, outlines.stroked(lines, width, style), lines, width))
        order = [*style["paint-order"].split(), "fill", "stroke"]
        if order.index("stroke") < order.index("fill"):
            shapes.reverse()
        for shape in shapes:
            yield shape.mapped(matrix)

    def _colour(self, style: Style, part: str) -> Colour | None:
        paint = style[part]
        if paint.lower() == "none":
            return None
        if paint.startswith("url"):
            colour = self._of_gradient(self._linked(paint))
        else:
            colour = Colour.parse(style["color"] if paint.lower() == "currentcolor" else paint.partition(" icc-")[0])
        return colour and colour.faded(_share(style[f"{part}-opacity"]))

    def _of_gradient(self, gradient: Element | None) -> Colour | None:
        """The mean of its stops. Inkscape's swatches are gradients of one stop."""
        for _ in range(_DEEPEST):
            if gradient is None:
                return None
            if tag_of(gradient) == "pattern":
                raise InputError("is painted with a pattern; use flat colours, or convert the pattern to paths")
            stops = [self._cascade.style(stop, INITIAL) for stop in gradient if tag_of(stop) == "stop"]
            colours = [Colour.parse(stop["stop-color"]).faded(_share(stop["stop-opacity"])) for stop in stops]
            if len(set(colours)) > 1:
                self._notes.append("each gradient is drawn in one colour")
            if colours:
                return Colour(*np.rint(np.mean(colours, axis=0)).astype(int).tolist())
            gradient = self._referred(gradient)
        return None
