"""Making a tiling, by chance or from a layout."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from truchet.arrays import Indices, Reals
from truchet.chance import uniform
from truchet.fields import Field, Sites, read
from truchet.repeats import SYMMETRIES, Motion, symmetric
from truchet.sets import TILE_SETS
from truchet.sets.custom import define_tiles
from truchet.tiling import EMPTY, Border, TileSet, Tiling, TilingError

CUSTOM = "custom"
_CROSSINGS = 0.6
MOST_TILES = 16_000_000
MOST_LEVELS = 8
Weights = Sequence[Field] | Mapping[str, Field]


def _tile_set(tiles: str | TileSet) -> TileSet:
    if isinstance(tiles, TileSet):
        return tiles
    if tiles not in TILE_SETS:
        raise TilingError("tiles", f"there is no tile set {tiles!r}; choose from {', '.join(TILE_SETS)}")
    return TILE_SETS[tiles]


def _blank(tile_set: TileSet) -> int:
    """The variant of an empty tile. Among tiles of several sizes, a bare square would cut its neighbours' outlines."""
    return tile_set.variants.index((tile_set.blank, 0)) if tile_set.traits.divides else EMPTY


def _check_count(count: float, most: int, setting: str, cure: str) -> None:
    if count > most:
        raise TilingError(setting, f"{count:,.0f} tiles are more than the limit of {most:,}; lower {cure}")


def generate(
    tiles: str | TileSet = "arc",
    columns: int | None = None,
    rows: int | None = None,
    *,
    seed: int = 0,
    bias: Field | None = None,
    weights: Weights | None = None,
    subset: str = "all",
    crossings: Field | None = None,
    empty: Field = 0.0,
    levels: int = 4,
    split: Field = 0.5,
    layout: Sequence[str] | None = None,
    border: Border = "cut",
    symmetry: str = "none",
    motifs: Mapping[str, Sequence[str]] | None = None,
    grid: str = "square",
    most_tiles: int = MOST_TILES,
) -> Tiling:
    """The tiles that a preset with these settings would choose. A count left out makes the tiling about square.

    `bias` is the chance of rotation 0, the others sharing the rest. `weights` are instead relative
    chances, one for each variant or by motif name; `subset` names some motifs; and `crossings` is the share of a
    knot's tiles that cross. `empty` is the share of empty tiles. In a multiscale set, a tile divides with the chance
    `split` until there are `levels` sizes. `motifs` and `grid` define the tiles called "custom".

    >>> len(generate("hex-bands", 6, 4, subset="flowing"))
    24
    """
    if tiles == CUSTOM:
        tiles = define_tiles(motifs or {}, grid=grid)
    elif motifs or grid != "square":
        raise TilingError("motifs" if motifs else "grid", f'needs tiles = "{CUSTOM}"; set that, or remove it')
    tile_set = _tile_set(tiles)
    if border != "cut" and (border != "lobes" or not tile_set.traits.divides):
        raise TilingError("border", 'must be "cut" or, for multiscale tiles, "lobes"')
    if layout is None:
        chances = weights_for(tile_set, bias=bias, weights=weights, subset=subset, crossings=crossings)
        size = _size(tile_set, columns, rows)
        tiling = _by_chance(tile_set, *size, seed, bias, chances, empty, levels, split, most_tiles)
    else:
        tiling = from_layout(tile_set, layout)
    for name, asked, actual in (("columns", columns, tiling.columns), ("rows", rows, tiling.rows)):
        if asked not in (None, actual):
            raise TilingError(name, f"the layout has {actual}; say so, or leave this out")
    return replace(symmetric(tiling, _motions(tiling, symmetry), seed), border=border)


def _size(tile_set: TileSet, columns: int | None, rows: int | None) -> tuple[int, int]:
    if columns is None:
        columns = tile_set.traits.columns if rows is None else round(rows * tile_set.row_height + tile_set.overhang)
    if rows is None:
        rows = max(1, round((columns - tile_set.overhang) / tile_set.row_height))
    return columns, rows


def _motions(tiling: Tiling, symmetry: str) -> tuple[Motion, ...]:
    if symmetry not in SYMMETRIES:
        raise TilingError("symmetry", f"there is none called {symmetry!r}; choose from {', '.join(SYMMETRIES)}")
    motions = SYMMETRIES[symmetry]
    if motions and tiling.tile_set.overhang:
        raise TilingError("symmetry", f"needs square tiles, which {tiling.tile_set.name} tiles are not; remove it")
    if any(motion.turn.imag for motion in motions) and tiling.columns != tiling.rows:
        raise TilingError("symmetry", "a quarter turn needs as many rows as columns; make them equal")
    return motions


def weights_for(
    tile_set: TileSet, *, bias: object, weights: Weights | None, subset: str, crossings: Field | None
) -> Weights | None:
    """What the settings that choose among motifs come to. Only one of them may be given."""
    traits = tile_set.traits
    chosen = bias is not None or weights is not None
    if crossings is not None and not traits.crossing_motif:
        raise TilingError("crossings", 'needs tiles = "knot"; set that, or remove it')
    if subset != "all" and subset not in traits.subsets:
        others = f"choose from {', '.join(traits.subsets)}" if traits.subsets else "remove it"
        raise TilingError("subset", f"{tile_set.name} tiles have no subset {subset!r}; {others}")
    if chosen and (subset != "all" or crossings is not None):
        setting = "subset" if crossings is None else "crossings"
        raise TilingError(setting, "cannot be used together with weights or bias; remove one of them")
    if subset != "all":
        return {motif.name: motif.rotations for motif in tile_set.motifs if motif.name in traits.subsets[subset]}
    if chosen or not traits.crossing_motif:
        return weights
    share = _CROSSINGS if crossings is None else crossings

    def rest(sites: Sites) -> Reals:
        return np.asarray(1 - read(share, sites))

    return {motif.name: share if motif.name == traits.crossing_motif else rest for motif in tile_set.motifs}


def _by_chance(
    tile_set: TileSet,
    columns: int,
    rows: int,
    seed: int,
    bias: Field | None,
    weights: Weights | None,
    empty: Field,
    levels: int,
    split: Field,
    most_tiles: int,
) -> Tiling:
    if min(columns, rows) < 1:
        raise TilingError("columns", "a tiling needs at least one column and one row")
    _check_count(columns * rows, most_tiles, "columns", "columns or rows")
    if not 1 <= levels <= MOST_LEVELS:
        raise TilingError("levels", f"must be from 1 to the limit of {MOST_LEVELS}")
    depth = levels if tile_set.traits.divides else 1
    box = tile_set.box(columns, rows)
    if depth > 1:
        _check_count(
            _expected_tiles(tile_set, columns, rows, depth, split, seed),
            most_tiles,
            "levels",
            "levels, split or columns",
        )
    y, x = np.divmod(np.arange(columns * rows, dtype=np.int32), np.int32(columns))
    leaves = []
    for level in range(depth):
        sites = Sites(tile_set.centres(x, y, level), 0.5**level, box, seed)
        divides = np.zeros(len(x), bool)
        if level < depth - 1:
            divides = uniform(seed, "split", level, x, y) < read(split, sites)
        variant = _pick(_chances(tile_set, bias, weights, sites), uniform(seed, "variant", level, x, y))
        if callable(empty) or empty:
            variant[uniform(seed, "empty", level, x, y) < read(empty, sites)] = _blank(tile_set)
        leaves.append((variant[~divides], x[~divides], y[~divides], np.full((~divides).sum(), level, np.int8)))
        count = sum(len(leaf[0]) for leaf in leaves) + 4 * int(divides.sum())
        _check_count(count, most_tiles, "levels", "levels, split or columns")
        x = (2 * x[divides, None] + np.array([0, 1, 0, 1], np.int32)).ravel()
        y = (2 * y[divides, None] + np.array([0, 0, 1, 1], np.int32)).ravel()
    variant, x, y, levels_of = (np.concatenate(column) for column in zip(*leaves, strict=True))
    return Tiling(tile_set, columns, rows, variant, x, y, levels_of)


def _expected_tiles(tile_set: TileSet, columns: int, rows: int, depth: int, split: Field, seed: int) -> float:
    """An estimate from a few places, so that a huge tiling is refused before it takes memory."""
    share = (np.arange(32) + 0.5) / 32
    places = (share * columns + 1j * rows * share[:, None]).ravel()
    reaching, total = np.ones(len(places)), np.ones(len(places))
    for level in range(depth - 1):
        dividing = reaching * np.clip(read(split, Sites(places, 0.5**level, tile_set.box(columns, rows), seed)), 0, 1)
        reaching, total = 4 * dividing, total + 3 * dividing
    return float(total.mean()) * columns * rows


def _chances(tile_set: TileSet, bias: Field | None, weights: Weights | None, sites: Sites) -> list[Reals | float]:
    variants = tile_set.variants
    if bias is not None and weights is not None:
        raise TilingError("bias", "cannot be used together with weights; remove one of them")
    if bias is not None:
        if len(variants) == 1:
            raise TilingError("bias", "this tile looks the same in every rotation; remove bias")
        first = np.clip(read(bias, sites), 0, 1)
        return [first] + [(1 - first) / (len(variants) - 1)] * (len(variants) - 1)
    if weights is None:
        return [1.0] * len(variants)
    if isinstance(weights, Mapping):
        names = [motif.name for motif in tile_set.motifs]
        import difflib

        for name in weights:
            if name not in names:
                near = difflib.get_close_matches(name, names, 1)
                hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(names)}"
                raise TilingError("weights", f"{tile_set.name} tiles have no motif {name!r}; {hint}")
        return [read(weights.get(motif.name, 0.0), sites) / motif.rotations for motif, _ in variants]
    if len(weights) != len(variants):
        raise TilingError("weights", f"{tile_set.name} tiles need {len(variants)} weights, not {len(weights)}")
    return [read(weight, sites) for weight in weights]


def _pick(chances: list[Reals | float], draws: Reals) -> Indices:
    total = sum(chances)
    if any(np.any(np.less(chance, 0)) for chance in chances) or not np.all(np.isfinite(total) & np.greater(total, 0)):
        raise TilingError("weights", "none may be negative, and at least one must be above 0 everywhere")
    remaining = draws * total
    picked = np.zeros(len(draws), np.int8)
    for chance in chances[:-1]:
        remaining -= chance
        picked += remaining >= 0
    return picked


def from_layout(tiles: str | TileSet, layout: Sequence[str]) -> Tiling:
    """A tiling written out row by row: for each tile its variant (0-9, then a-z) or `.` for empty."""
    tile_set = _tile_set(tiles)
    rows = ["".join(row.lower().split()) for row in layout]
    symbols = "0123456789abcdefghijklmnopqrstuvwxyz"[: len(tile_set.variants)]
    if not rows or not rows[0]:
        raise TilingError("layout", 'is empty; write its rows, such as ["0110", "1.01"]')
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise TilingError("layout", f"row {number} has {len(row)} tiles but row 1 has {len(rows[0])}; even them up")
        if strays := set(row) - set(symbols + "."):
            raise TilingError("layout", f"row {number} holds {min(strays)!r}; use only {symbols} and . for empty")
    variant = np.array([symbols.find(symbol) for symbol in "".join(rows)], np.int8)
    variant[variant == EMPTY] = _blank(tile_set)
    y, x = np.divmod(np.arange(len(variant), dtype=np.int32), np.int32(len(rows[0])))
    return Tiling(tile_set, len(rows[0]), len(rows), variant, x, y, np.zeros(len(variant), np.int8))
