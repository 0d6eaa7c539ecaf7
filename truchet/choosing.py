"""Making a tiling, by chance or from a layout."""

import difflib
from collections.abc import Mapping, Sequence

import numpy as np

from truchet.arrays import Indices, Reals
from truchet.chance import uniform
from truchet.fields import Field, Sites, read
from truchet.sets import TILE_SETS
from truchet.tiling import EMPTY, TileSet, Tiling, TilingError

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
    tiles: str | TileSet,
    columns: int,
    rows: int,
    *,
    seed: int = 0,
    bias: Field | None = None,
    weights: Weights | None = None,
    empty: Field = 0.0,
    levels: int = 4,
    split: Field = 0.5,
    most_tiles: int = MOST_TILES,
) -> Tiling:
    """A random tiling.

    `bias` is the chance of rotation 0, the others sharing the rest. `weights` are instead relative
    chances, one for each variant or by motif name. `empty` is the share of empty tiles. In a
    multiscale set, a tile divides with the chance `split` until there are `levels` sizes.
    """
    tile_set = _tile_set(tiles)
    if min(columns, rows) < 1:
        raise TilingError("columns", "a tiling needs at least one column and one row")
    _check_count(columns * rows, most_tiles, "columns", "columns or rows")
    if not 1 <= levels <= MOST_LEVELS:
        raise TilingError("levels", f"must be from 1 to the limit of {MOST_LEVELS}")
    depth, box = levels if tile_set.traits.divides else 1, tile_set.box(columns, rows)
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
    remaining, picked = draws * total, np.zeros(len(draws), np.int8)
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
