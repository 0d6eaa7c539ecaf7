"""Clicks on the picture. They are kept as shares of the art, so that they hold on any paper."""

import json
from contextlib import suppress

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.choice.edits import OPEN, SHUT, TURN
from mazeart.maze.design import Design
from mazeart.pipeline.piece import Piece
from mazeart.playground.changes import Changes
from mazeart.playground.settings import EDITS, ENDS
from truchet.geometry.box import Box

_TRIED = 12
"""Of the cells nearest to a click. One at the very border may count as outside."""
_DIGITS = 5


def tools(piece: Piece) -> list[str]:
    """What a click can do."""
    design = piece.scene.corridors
    if design is None:
        return []
    if not (isinstance(design, Design) and design.is_ours):
        return [ENDS] if design.maze.places.size else []
    tiling = piece.preset.truchet
    offered = {
        ENDS: not tiling or design.is_maze or _takes_a_route(piece),
        TURN: tiling,
        OPEN: design.is_maze,
        SHUT: design.is_maze,
    }
    return [tool for tool, applies in offered.items() if applies]


def _takes_a_route(piece: Piece) -> bool:
    with suppress(InputError):
        return bool(piece.under(piece.preset.changed({"solution": {}})))
    return False


def _box(piece: Piece) -> Box:
    return piece.corridors.box if isinstance(piece.corridors, Design) else piece.scene.extent


def shares(piece: Piece, on_page: complex) -> list[float]:
    box = _box(piece)
    offset = piece.scene.placement.back(on_page) - box.origin
    return list(np.clip([offset.real / box.width, offset.imag / box.height], 0, 1).round(_DIGITS).tolist())


def snapped(piece: Piece, at: list[float]) -> complex:
    """The middle of the nearest corridor, on the page."""
    box, corridors = _box(piece), piece.corridors
    point = box.origin + complex(at[0] * box.width, at[1] * box.height)
    places = corridors.maze.places
    nearest = places[np.argsort(np.abs(places - point), kind="stable")[:_TRIED]].tolist()
    # A picture's reading may lack the room that was meant, so a point on its floor stays where it is.
    for place in [point, *nearest] if piece.scene.photo else nearest:
        with suppress(InputError):
            end = corridors.end_at(place)
            corridors.between(end, [end])
            return piece.scene.placement.point(place)
    raise InputError("has no corridor near it; click in one", ENDS)


def route_between(piece: Piece, ends: str) -> dict[str, object]:
    """The settings for a route between two clicks."""
    try:
        pairs = np.array(ends.split(","), float).reshape(2, 2).tolist()
    except ValueError:
        raise InputError("cannot be read; click them again", ENDS) from None
    start, end = (snapped(piece, at) for at in pairs)
    return {"solution.start": _pair(start), "solution.end": [_pair(end)]}


def _pair(point: complex) -> list[float]:
    return [round(point.real, _DIGITS), round(point.imag, _DIGITS)]


def edited(piece: Piece, action: str, on_page: complex) -> Changes:
    """Its edits so far, and this one."""
    assert isinstance(piece.corridors, Design)
    edits = [(edit.at, edit.do) for edit in piece.preset.edit] + [(tuple(shares(piece, on_page)), action)]
    counts = list(piece.corridors.counts)
    written = (f"{{at={list(at)},do={json.dumps(do)},counts={counts}}}".replace(" ", "") for at, do in edits)
    return {EDITS: f"[{','.join(written)}]"}
