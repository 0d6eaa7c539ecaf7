"""Presets × seeds × variations as jobs, each of which can run on any machine."""

import hashlib
import itertools
import math
import operator
import os
import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mazeart import __version__
from mazeart.base.errors import InputError, brief, suggestion
from mazeart.base.files import StrPath, extension_of, is_folder
from mazeart.base.formats import FORMATS as FORMAT_USES
from mazeart.gallery.layout import FORMATS, file_names
from mazeart.pipeline.edits import carried_over
from mazeart.preset.loading import Overrides, Preset, find, load

MOST_JOBS = 100_000
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_COMMANDS = {"page": "render", "game": "render", "plot": "plot", "animation": "animate"}
_FIELDS = (
    "valid perfect solvable cells passages components cycles dead_ends solution_length unreachable "
    "tiles regions strands loops tiles_turned doors narrowest_mm reveal_covered reveal_inside crossings "
    "solution_mm misleading"
)


class Test(NamedTuple):
    """A condition on the report of `verify`."""

    field: str
    comparison: str
    value: float

    @classmethod
    def parse(cls, text: str) -> "Test":
        match = re.fullmatch(
            r"\s*([\w-]+)\s*(?:([<>!=]=|[<>=])\s*(\d{1,12}(?:\.\d{1,12})?|true|false)\s*)?", text.lower()
        )
        if not match:
            raise InputError(
                f'cannot read {brief(text)}; write a test such as "perfect" or "solution_length>=100"', "--keep"
            )
        if (field := match[1].replace("-", "_")) not in _FIELDS.split():
            raise InputError(f"verify reports no {brief(field)}; {suggestion(field, _FIELDS.split())}", "--keep")
        if not match[2]:
            return cls(field, ">", 0)
        number = {"true": "1", "false": "0"}.get(match[3], match[3])
        return cls(field, match[2], float(number) if "." in number else int(number))

    def passes(self, report: Mapping[str, Any]) -> bool:
        return report.get(self.field) is not None and _COMPARISONS[self.comparison](report[self.field], self.value)


class Job(NamedTuple):
    name: str
    command: str
    """What remakes the piece."""
    formats: tuple[str, ...]
    tests: tuple[Test, ...]
    varied: dict[str, str]
    preset: Preset | None = None
    recipe: dict[str, Any] | None = None
    key: str = ""
    """Changes whenever the results would."""
    error: str = ""
    attachments: dict[str, bytes] | None = None
    """The content of the preset's files, for a worker that does not share our disk."""
    is_on_disk: bool = False
    """Its files are there already, and only its report was lost."""


def _sources(given: Sequence[StrPath]) -> list[str]:
    """With the presets of each folder in its place, and none twice."""
    sources: list[str] = []
    for source in map(str, given):
        files = sorted(Path(source).iterdir()) if is_folder(source) else []
        inside = [str(file) for file in files if extension_of(file) == "toml"]
        if is_folder(source) and not inside and find(source).is_dir():
            raise InputError("has no .toml presets in it; choose another folder", source=source)
        sources += inside or [source]
    return list({str(Path(source).resolve()): source for source in sources}.values())


def _slug(text: str) -> str:
    return re.sub(r"[^\w.]+", "-", re.sub(r"^-(?=[0-9.])", "minus-", text)).strip("-.")[:40]


def _labels(texts: Sequence[str], identities: Sequence[str]) -> list[str]:
    """Safe in file names, and different from each other even where letter case is not."""
    slugs = [_slug(text) for text in texts]
    uses = Counter(slug.casefold() for slug in slugs)
    marks = (hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:6] for identity in identities)
    return [
        slug if slug and uses[slug.casefold()] == 1 else f"{slug}-{mark}".lstrip("-")
        for slug, mark in zip(slugs, marks, strict=True)
    ]


class _Variation(NamedTuple):
    key: str
    value: object
    label: str
    """For names of files."""


def _variations(key: str, values: Sequence[object]) -> list[_Variation]:
    by_text = {str(value): value for value in values}
    labels = _labels(list(by_text), list(by_text))
    setting = _slug(key.split(".")[-1])
    return [_Variation(key, value, f"{setting}-{label}") for value, label in zip(by_text.values(), labels, strict=True)]


def plan_jobs(
    presets: Sequence[StrPath],
    seeds: Sequence[int] | None,
    vary: Mapping[str, Sequence[object]],
    overrides: Overrides,
    formats: Sequence[str],
    tests: tuple[Test, ...],
) -> tuple[int, Iterator[Job]]:
    """How many jobs there are, and the jobs, which are made one at a time."""
    kinds = tuple(dict.fromkeys(kind.strip(". ").lower() for kind in formats))
    for kind in kinds or [""]:
        if kind not in FORMATS:
            raise InputError(f"{brief(kind)} is not known; {suggestion(kind, FORMATS)}", "--formats")
    sources = _sources(presets)
    stems = _labels([Path(source).stem for source in sources], sources)
    axes = [_variations(key, values) for key, values in vary.items()]
    each_seed: Sequence[int | None] = seeds or [None]
    count = len(sources) * len(each_seed) * math.prod(map(len, axes))
    if not 0 < count <= MOST_JOBS:
        problem = f"that makes {count:,} jobs, and a gallery holds from 1 to {MOST_JOBS:,}"
        raise InputError(f"{problem}; change --seeds or --vary")

    def jobs() -> Iterator[Job]:
        taken: Counter[str] = Counter()
        named = zip(sources, stems, strict=True)
        for (source, stem), choice, seed in itertools.product(named, itertools.product(*axes), each_seed):
            name = "_".join([stem, *(each.label for each in choice)])
            if seed is not None:
                name += f"_seed-{seed}"
            taken[name.casefold()] += 1
            if taken[name.casefold()] > 1 or name.casefold() == "contact-sheet":
                name += f"~{taken[name.casefold()]}"
            changes = {**overrides, **{each.key: each.value for each in choice}}
            command = command_for(source, seed, changes, f"{name}.{kinds[0]}")
            varied = {each.key: str(each.value) for each in choice}
            yield _job(Job(name, command, kinds, tests, varied), source, changes, seed)

    return count, jobs()


def command_for(source: str, seed: int | None, changes: Overrides, output: str) -> str:
    use = FORMAT_USES[extension_of(output)].uses[0]
    words = ["mazeart", _COMMANDS[use], source.replace(os.sep, "/")]
    if seed is not None:
        words += ["--seed", str(seed)]
    for key, value in changes.items():
        words += ["--set", f"{key}={value}"]
    return " ".join(map(quoted, [*words, "-o", output])).encode(errors="replace").decode()


def quoted(word: str, system: str = os.name) -> str:
    """As sh, cmd.exe and PowerShell all take it, wherever one spelling can serve them all."""
    if re.fullmatch(r"[\w./=:+-]+", word):
        return word
    if re.search(r"=\s*[\[{]", word) and not re.search(r"['\\]", word):
        word = word.replace('"', "'")  # The same to TOML.
    if not re.search(r'["$`\\!]', word):
        return f'"{word}"'
    return '"{}"'.format(word.replace('"', '\\"')) if system == "nt" else shlex.quote(word)


def _job(job: Job, source: str, changes: Overrides, seed: int | None) -> Job:
    try:
        preset = load(source, changes, seed=seed)
        if preset.edit:
            preset = carried_over(load(source), preset)
        recipe = preset.recipe()
    except InputError as error:
        return job._replace(error=str(error))
    key = hashlib.sha256(repr((recipe, job.formats, job.tests, file_names(""), __version__)).encode()).hexdigest()
    return job._replace(preset=preset, recipe=recipe, key=key)
