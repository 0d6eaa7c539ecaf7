"""Recognising a gallery's files by the recipes in them, where its manifest is lost."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from mazeart.base.errors import InputError
from mazeart.base.formats import extensions
from mazeart.gallery.jobs import Job
from mazeart.gallery.layout import file_names
from mazeart.preset.embedded import read_recipe


class Found(NamedTuple):
    files: dict[str, str]
    """By role."""
    design: dict[str, Any]
    solution: object
    """That of its own files, where one shows it."""

    def serves(self, job: Job) -> bool:
        needed = {"thumbnail", *job.formats, *(f"view {kind}" for kind in job.formats)}
        recipe = self.design | {"solution": self.solution}
        return needed <= self.files.keys() and recipe == job.recipe


def _recipe(path: Path) -> dict[str, Any]:
    with suppress(InputError):
        return read_recipe(path) or {}
    return {}


def found_pieces(folder: Path) -> dict[str, Found]:
    """Each view with a recipe vouches for the files named after it, except for pictures of another design."""
    pieces = {}
    for view in folder.glob("views/*.png"):
        if not (design := _recipe(view)):
            continue
        files = {role: name for role, name in file_names(view.stem).items() if (folder / name).is_file()}
        recipes = {kind: _recipe(folder / files[kind]) for kind in extensions("page") if kind in files}
        foreign = [kind for kind, recipe in recipes.items() if recipe | {"solution": None} != design]
        solution = next((recipe.get("solution") for recipe in recipes.values()), "unknown")
        pieces[view.stem] = Found({role: name for role, name in files.items() if role not in foreign}, design, solution)
    return pieces
