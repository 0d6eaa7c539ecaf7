"""Score the reading of pictures: python benchmarks/reading.py [--seeds 0-9] [--kind NAME] [FOLDER ...]

Each FOLDER has pictures and an expected.tsv. Every picture is solved unaided, and again between two given points.
"""

import argparse
import csv
import io
import logging
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import shapely
from spoiling import SPOILERS, sample

import mazeart

VERDICTS = ("right", "right, warned", "asked", "wrong, warned", "wrong")
LENGTH_SLACK = 0.2
"""Listed lengths are good to about 15%, and an unaided route may begin a little further out."""


def verdict(data: bytes, points, is_right) -> str:
    """A false "unreachable" is wrong too."""
    try:
        solution = mazeart.read(io.BytesIO(data)).solve(None, *points)
    except mazeart.InputError:
        return "asked"
    right = solution.solved and len(solution.path) > 1 and is_right(shapely.LineString(solution.path))
    return ("right" if right else "wrong") + ", warned" * bool(solution.as_dict().get("doubts"))


def score_own(kind: str, seed: int) -> tuple[str, str]:
    spoiled = sample(kind, seed)
    route, data = shapely.LineString(np.column_stack([spoiled.route.real, spoiled.route.imag])), spoiled.file()
    points = [route.interpolate(way * spoiled.cell / 2).coords[0] for way in (1, -1)]

    def is_right(line) -> bool:
        return shapely.hausdorff_distance(line, route) < spoiled.cell

    return verdict(data, (), is_right), verdict(data, np.subtract(points, 0.5).tolist(), is_right)


def score_listed(path: Path, row: dict[str, str]) -> tuple[str, str]:
    def point(text: str) -> list[float]:
        return [float(each) for each in text.split(",")]

    ends = [point(row.get(end) or f"{row[f'{end}_x']},{row[f'{end}_y']}") for end in ("start", "end")]
    via, length = [point(each) for each in row.get("via", "").split(";") if each], row.get("route_px") or row["path_px"]

    def is_right(line) -> bool:
        near = max(np.ptp(line.coords, axis=0).max() / 25, 3)
        passes = all(line.distance(shapely.Point(each)) < near for each in via)
        return passes and abs(line.length / int(length) - 1) < LENGTH_SLACK

    return verdict(path.read_bytes(), (), is_right), verdict(path.read_bytes(), ends, is_right)


def listed(folder: Path):
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        return [(folder / row["file"], row) for row in csv.DictReader(file, delimiter="\t")]


def report(title: str, names: list[str], results: list[tuple[str, str]]) -> None:
    for name, (unaided, given) in zip(names, results, strict=True):
        if (unaided, given) != ("right", "right"):
            print(f"  {name}: {unaided}; with points, {given}")
    for how, verdicts in zip(("unaided", "with points"), zip(*results, strict=True), strict=False):
        counts = Counter(verdicts)
        print(f"{title}, {how}, of {len(results)}: " + "; ".join(f"{counts[each]} {each}" for each in VERDICTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seeds", default="0-9")
    parser.add_argument("--kind", action="append", choices=SPOILERS)
    options = parser.parse_args()
    first, last = map(int, options.seeds.split("-"))
    with ProcessPoolExecutor(initializer=logging.disable, initargs=(logging.WARNING,)) as pool:
        if files := [each for folder in options.folders for each in listed(folder)]:
            report("Files", [path.name for path, _ in files], list(pool.map(score_listed, *zip(*files, strict=True))))
        if jobs := [(kind, seed) for kind in options.kind or SPOILERS for seed in range(first, last + 1)]:
            report("Our own", [f"{k} {seed}" for k, seed in jobs], list(pool.map(score_own, *zip(*jobs, strict=True))))


if __name__ == "__main__":
    main()
