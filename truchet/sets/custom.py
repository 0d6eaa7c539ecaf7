"""Square tile sets of the user's own, written as lines and arcs between points of the edge.

A curve is `line A B` or `arc A B`, with an optional sweep in degrees, clockwise from A. A point is
a corner (`NW`), a side's midpoint (`N`), or a side and a share of it from the left or the top
(`N:1/3`).
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np

from truchet.arrays import Points, Reals, as_pairs, as_points
from truchet.geometry.box import Box
from truchet.geometry.forest import components
from truchet.geometry.network import FINE, Network
from truchet.geometry.paths import Paths
from truchet.geometry.regions import Regions, frame_round
from truchet.geometry.scan import crossings
from truchet.geometry.segments import Segments, wrapped
from truchet.sets.compass import NE, NW, SE, SW, joined, line, repeated, spokes
from truchet.sets.midlines import midlines
from truchet.tiling import Motif, TileSet, TilingError
from truchet.traits import Traits

_TILE = Box(-0.5, -0.5, 0.5, 0.5)
_STEP = complex(FINE, FINE)
_CORNERS = {"NW": NW, "NE": NE, "SE": SE, "SW": SW}
_SIDES = {"N": (NW, NE), "E": (NE, SE), "S": (SW, SE), "W": (NW, SW)}
_MOST_VARIANTS, _MOST_CURVES = 120, 32


def define_tiles(motifs: Mapping[str, Sequence[str]], name: str = "custom") -> TileSet:
    """A tile set from named lists of curves, such as `{"bend": ["arc N E", "arc S W"]}`."""
    if not 0 < 4 * len(motifs) <= _MOST_VARIANTS:
        raise TilingError("motifs", f'define 1 to {_MOST_VARIANTS // 4} motifs, such as bend = ["arc N E", "arc S W"]')
    drawn = {label: _parsed(label, curves) for label, curves in motifs.items()}
    ports = _shared_ports(drawn)
    ends = [Counter(np.round(np.append(c.start, c.end), 9).tolist()) for c in drawn.values()]
    corner_walls = any(corner in used for used in ends for corner in _CORNERS.values())
    stops = [NW, *(complex(port, -0.5) for port in ports), NE]
    between = [(a + b) / 2 for a, b in pairwise(stops)]
    north = np.array(between if corner_walls else [NW, *between[1:-1]])
    anchors = np.concatenate([north * 1j**turn for turn in range(4)])
    rim = repeated(line(*stops), 4)
    two_colour = not corner_walls and all(max(used.values()) == 1 for used in ends)
    made = tuple(_motif(label, curves, rim, anchors, two_colour) for label, curves in drawn.items())
    return TileSet(
        name,
        made,
        narrowest=min(_narrowest(motif) for motif in made),
        blank=Motif("empty", 1, rim, spokes(*anchors)),
        two_colour=two_colour,
        alternating=two_colour and len(ports) % 2 == 1,
        corner_walls=corner_walls,
        step=_STEP,
        traits=Traits(
            anchors=tuple(anchors.tolist()) if two_colour else (),
            frame_gap=min(_frame_gap(motif.curves) for motif in made),
        ),
    )


def _frame_gap(curves: Segments) -> float:
    """How near the curves come to a side of the tile, at an end or at a bend, without meeting it there."""
    turned = repeated(curves, 4)
    depths = 0.5 + np.concatenate([turned.y_ranges()[0], turned.start.imag, turned.end.imag])
    return float(depths[depths > FINE].min())


def _point(label: str, word: str) -> complex:
    side, _, share = word.upper().partition(":")
    if side in _CORNERS and not share:
        return _CORNERS[side]
    try:
        # Fraction would work out a power such as 1e999999999 in full.
        along = Fraction(share or "1/2") if "E" not in share else Fraction(-1)
    except (ValueError, ZeroDivisionError):
        along = Fraction(-1)
    if side not in _SIDES or not 0 <= along <= 1:
        raise TilingError(f"motifs.{label}", f"{word!r} is no point of the edge; write N, E, S, W, NW or N:1/3")
    first, last = _SIDES[side]
    # So that 0.333 means a third.
    return first + (last - first) * (round(along.limit_denominator(100) / FINE) * FINE)


def _curve(label: str, text: str) -> tuple[complex, complex, float]:
    kind, *words = text.lower().split() or [""]
    if (kind, len(words)) not in (("line", 2), ("arc", 2), ("arc", 3)):
        raise TilingError(f"motifs.{label}", f'cannot read {text!r}; write "line N S", "arc N E" or "arc NW SE 60"')
    start, end = _point(label, words[0]), _point(label, words[1])
    sweep = 0.0
    if len(words) == 3:
        try:
            sweep = float(np.radians(float(words[2])))
        except ValueError:
            sweep = np.nan
    elif kind == "arc":
        # It leaves its side squarely; from a corner, it leaves along the side.
        inward = -np.sign(start.real) if abs(abs(start.real) - 0.5) < 1e-9 else -1j * np.sign(start.imag)
        sweep = 2 * float(wrapped(np.angle(np.array([(end - start) / inward])))[0])
    if not abs(sweep) <= np.pi + 1e-9 or abs(end - start) < 1e-9:
        raise TilingError(f"motifs.{label}", f"{text!r} needs two different points and a sweep from -180 to 180")
    curve = Segments.of((start, end, sweep))
    if not _TILE.holds(Paths.apart(curve).bounds.corners).all() or _TILE.touches(curve.at(0.5))[0]:
        raise TilingError(f"motifs.{label}", f"{text!r} must run inside the tile; change its points or its sweep")
    return start, end, sweep


def _parsed(label: str, texts: Sequence[str]) -> Segments:
    if not 0 < len(texts) <= _MOST_CURVES:
        raise TilingError(f"motifs.{label}", f"give it 1 to {_MOST_CURVES} curves; blank tiles come from `empty`")
    curves = Segments.of(*(_curve(label, text) for text in texts))
    if len(_shape(curves)) < len(curves):
        raise TilingError(f"motifs.{label}", "has the same curve twice; remove one")
    return curves


def _shape(curves: Segments) -> set[frozenset[complex]]:
    """Equal for equal drawings, whatever the order and direction of their curves."""
    marks = np.round(np.column_stack([curves.start, curves.at(0.5), curves.end]), 6)
    return {frozenset(row) for row in marks.tolist()}


def _shared_ports(drawn: Mapping[str, Segments]) -> list[float]:
    """Where curves end along a side. Any side can face any other, reversed, so all must agree."""
    found: dict[tuple[str, str], set[int]] = {}
    for label, curves in drawn.items():
        for side, (first, last) in _SIDES.items():
            along = (np.append(curves.start, curves.end) - first) / (last - first)
            places = np.rint(along.real[np.abs(along.imag) < 1e-9] / FINE).astype(int).tolist()
            found[label, side] = set(places) - {0, round(1 / FINE)}
    wanted = set().union(*found.values())
    wanted |= {round(1 / FINE) - place for place in wanted}
    for (label, side), places in found.items():
        if missing := wanted - places:
            share = Fraction(min(missing) * FINE).limit_denominator(100)
            raise TilingError(
                f"motifs.{label}",
                f"no curve ends at {side}:{share}, where a turned neighbour's curve arrives; "
                "every side of every motif needs ends at the same points",
            )
    return [place * FINE - 0.5 for place in sorted(wanted)]


def _meetings(one: Segments, other: Segments) -> Points:
    """Where two single curves cross or touch, taken as whole lines and circles."""
    if not one.curved[0] or not other.curved[0]:
        straight, crossed = (other, one) if one.curved[0] else (one, other)
        origin, direction = straight.start[0], (straight.end - straight.start)[0]
    else:
        # Two circles meet on their radical line.
        crossed, apart = other, (other.centres - one.centres)[0]
        if abs(apart) < 1e-9:
            return np.zeros(0, complex)
        origin = one.centres[0] + apart * (0.5 + (one.radii[0] ** 2 - other.radii[0] ** 2) / (2 * abs(apart) ** 2))
        direction = 1j * apart
    direction /= abs(direction)
    level = crossed.placed(1 / direction, -origin / direction)
    if level.curved[0] and abs(abs(level.centres[0].imag) - level.radii[0]) < 1e-7:
        return np.asarray(origin + direction * level.centres.real)
    return np.asarray(origin + direction * crossings(level, np.zeros(1)).x)


def _share_along(curve: Segments, points: Points) -> Reals:
    if curve.curved[0]:
        return np.asarray(0.5 + np.angle((points - curve.centres) / (curve.at(0.5) - curve.centres)) / curve.sweep)
    return np.asarray(((points - curve.start) / (curve.end - curve.start)).real)


def _split_at_meetings(curves: Segments) -> Segments:
    cuts: set[tuple[int, float]] = set()
    for pair in combinations(range(len(curves)), 2):
        one, other = (curves[index : index + 1] for index in pair)
        points = _meetings(one, other)
        shares = np.array([_share_along(one, points), _share_along(other, points)])
        for both in shares.T[(np.abs(shares - 0.5) < 0.5 - 1e-4).all(0)]:
            cuts.update(zip(pair, np.round(both, 9).tolist(), strict=True))
    which, t = np.array(sorted(cuts)).reshape(-1, 2).T
    pieces = curves.split(which.astype(np.int64), t)[0]
    start, end = (as_points(np.rint(as_pairs(p) / FINE + 1e-4) * FINE) for p in (pieces.start, pieces.end))
    return Segments(start, end, pieces.sweep)[start != end]


def _motif(label: str, curves: Segments, rim: Segments, anchors: Points, two_colour: bool) -> Motif:
    rotations = next(turns for turns in (1, 2, 4) if _shape(curves.placed(1j**turns)) == _shape(curves))
    pieces = _split_at_meetings(curves)
    frame = frame_round(joined(rim, Segments.lines(anchors, anchors)), _TILE)
    regions = Regions.of(Network.on_lattice(joined(pieces, frame), _STEP))
    if two_colour:
        # Doubling each region into a plain and an inked copy splits the graph into its two colourings.
        sides = regions.sides[: len(pieces)]
        _, colouring = components(2 * regions.count, np.concatenate([2 * sides + [0, 1], 2 * sides + [1, 0]]))
        plain_corner = colouring[2 * regions.sides[len(pieces), 0]]
        pieces = pieces.flipped(colouring[2 * sides[:, 0]] == plain_corner)
    return Motif(label, rotations, pieces, joined(*(midlines(face, anchors) for face in regions.outlines().values())))


def _narrowest(motif: Motif) -> float:
    """Twice the least distance from a lane to a curve."""
    lanes, curves = (part.divided(np.full(len(part), 12)).start for part in (motif.lanes, motif.curves))
    return 2 * float(min(np.abs(curves - point).min() for point in lanes))
