"""Loading and changing presets, and writing them out again as recipes."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from mazeart.base.checking import canonical, checked
from mazeart.base.colours import PALETTES, is_palette_file, palette_items
from mazeart.base.errors import InputError, blaming, brief, suggestion
from mazeart.base.files import USES_OF_A_PICTURE, StrPath, digest, exists
from mazeart.base.limits import limits
from mazeart.base.toml_text import overridden, read_toml
from mazeart.preset.embedded import is_picture, read_recipe
from mazeart.preset.migration import migrated
from mazeart.preset.motifs import drawn_motifs
from mazeart.preset.schema import FORMAT, SUBJECTS, Settings
from mazeart.readers.clip_art import CLIP_ART

_PACKAGE = Path(__file__).parent.parent
BUNDLED = _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent / "presets"
_HINTS_WITHOUT_RECIPE = {
    ".png": USES_OF_A_PICTURE,
    ".svg": 'to tile it, write a preset with truchet = { tiles = "custom", motifs.mine = "FILE" }, '
    "or use it as maze.mask",
}
FILE_SETTINGS = (
    "caption.font",
    "truchet.image",
    "truchet.mask",
    "truchet.font",
    "maze.image",
    "reveal.mask",
    "reveal.font",
    "inset.font",
    "inset.picture",
    "maze.mask",
    "maze.font",
    "maze.file",
    "plot.device",
    "style.start_picture",
    "style.finish_picture",
)
_PICTURE_SETTINGS = ("inset.picture", "style.start_picture", "style.finish_picture")
Overrides = Mapping[str, object]


class Preset(Settings, frozen=True, kw_only=True):
    """Checked settings, in which every file is named by its full path."""

    origin: str = "preset"
    """What error messages call it."""
    palette_file: str = ""
    """Where `style.palette` was read from. Its colours are written in, so that a recipe needs no such file."""

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any], folder: StrPath = ".", origin: str = "preset") -> "Preset":
        """From nested dictionaries shaped like the TOML, whose files are found relative to `folder`."""
        return _preset(settings, {}, Path(folder), origin)

    def changed(self, overrides: Overrides | None = None, *, seed: int | None = None) -> "Preset":
        """A copy with some settings replaced, as in `{"page.size": "A1"}`."""
        changed = _preset(self.as_dict(), _with_seed(overrides, seed), Path(), self.origin)
        return msgspec.structs.replace(changed, palette_file=changed.palette_file or self.palette_file)

    def as_dict(self) -> dict[str, Any]:
        bare = msgspec.structs.replace(self, origin="", palette_file="")
        settings: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(bare))
        del settings["origin"], settings["palette_file"]
        return settings

    def files(self) -> dict[str, Path]:
        """The file that each setting names."""
        return {key: Path(name) for key, name in _named_files(self)}

    def inputs(self) -> list[Path]:
        """Every file that it takes something from."""
        return [*self.files().values(), *([Path(self.palette_file)] if self.palette_file else [])]

    def recipe(self) -> dict[str, Any]:
        """Every setting, with files by base name and hash, so that the design can be remade anywhere."""
        files = self.files()
        recipe = overridden(self.as_dict(), {key: path.name for key, path in files.items()})
        return recipe | ({"files": {key: digest(path) for key, path in files.items()}} if files else {})

    def recipe_text(self) -> str:
        return json.dumps(self.recipe(), separators=(",", ":"))

    def toml(self, folder: StrPath | None = None) -> str:
        """As a preset file to be kept in `folder`. Files that are not under it must be put beside it."""
        import tomli_w

        homes = [BUNDLED, *([Path(folder).absolute()] if folder else [])]
        names = {
            key: next((path.relative_to(home).as_posix() for home in homes if path.is_relative_to(home)), path.name)
            for key, path in self.files().items()
        }
        return tomli_w.dumps(_without_none(overridden(self.as_dict(), names)))


def load(source: StrPath, overrides: Overrides | None = None, *, seed: int | None = None) -> Preset:
    """As `mazeart.load`, but with no word on what the overrides do to the design."""
    path = find(source)
    with blaming(source):
        raw = read_recipe(path) if is_picture(path) else read_toml(path)
        if raw is None:
            hint = _HINTS_WITHOUT_RECIPE.get(path.suffix.lower(), "give a preset, or a picture that mazeart wrote")
            raise InputError(f"carries no mazeart recipe; {hint}")
        return _preset(raw, _with_seed(overrides, seed), path.parent, str(source))


def bundled(folder: Path = BUNDLED) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def showcase() -> list[str]:
    """The bundled presets that are shown off, the best first."""
    return (BUNDLED / "showcase.txt").read_text("utf-8").split()


def find(source: StrPath, folder: Path = BUNDLED, *, only_bundled: bool = False) -> Path:
    """A file of that name, or else the bundled one."""
    path = Path(source)
    known = bundled(folder)
    name = canonical(str(source), "-")
    if not only_bundled and exists(path) and not (path.is_dir() and name in known):
        return path
    if name in known:
        return known[name]
    hint = suggestion(name.removesuffix(".toml"), known, otherwise="check the name, or run `mazeart presets`")
    if not only_bundled and exists(Path(f"{source}.toml")):
        hint = f'did you mean "{source}.toml"?'
    raise InputError(f"there is no such file, and nothing bundled has that name; {hint}", source=source)


def _with_seed(overrides: Overrides | None, seed: int | None) -> dict[str, object]:
    plain = {key: os.fspath(v) if isinstance(v, os.PathLike) else v for key, v in (overrides or {}).items()}
    return plain | ({} if seed is None else {"seed": seed})


def check_format(raw: Mapping[str, Any]) -> None:
    """Before anything else, since a newer file may hold settings unknown here."""
    for key, version in raw.items():
        if canonical(key) == "format" and isinstance(version, int | float) and version > FORMAT:
            raise InputError(f"{brief(version)} is newer than this mazeart reads ({FORMAT}); upgrade mazeart", "format")


def _preset(raw: Mapping[str, Any], overrides: Overrides, folder: Path, origin: str) -> Preset:
    with blaming(origin):
        raw = overridden(migrated(raw), overrides)
        hashes = raw.pop("files", {})
        if not isinstance(hashes, dict):
            raise InputError("is not a setting; remove it", "files")
        check_format(raw)
        if any(canonical(key) == "section" for key in raw):
            raise InputError("is a book, not a preset; run `mazeart book` on it")
        settings = checked(raw, Settings)
        if sum(getattr(settings, subject) is not None for subject in SUBJECTS) != 1:
            raise InputError("needs exactly one of [truchet], [maze] and [sudoku]; add one, or remove the others")
        replaced = {".".join(map(canonical, key.split("."))) for key in overrides}
        fields = _with_full_paths(settings, folder, hashes, replaced)
        with blaming(setting="style.palette"):
            palette, file = _palette(settings.style.palette, Path() if "style.palette" in replaced else folder)
        fields["style"] = msgspec.structs.replace(fields["style"], palette=palette)
        return Preset(**fields, origin=origin, palette_file=file)


def _with_full_paths(
    settings: Settings, folder: Path, hashes: Mapping[str, object], replaced: set[str]
) -> dict[str, Any]:
    """Its fields. The files of `replaced` keys are the user's own choice, so they are sought in the current folder."""
    fields = msgspec.structs.asdict(settings)
    for key, name in _named_files(settings):
        section, setting, *motif = key.split(".", 2)
        is_replaced = key in replaced or f"{section}.{setting}" in replaced
        home, recorded = (Path(), None) if is_replaced else (folder, hashes.get(key))
        with blaming(setting=key):
            _check_drawing(key, name, home)
            path = str(located(name, home, recorded))
        value = fields[section].motifs | {motif[0]: path} if motif else path
        fields[section] = msgspec.structs.replace(fields[section], **{setting: value})
    return fields


def _palette(given: str | tuple[str, ...], folder: Path) -> tuple[str | tuple[str, ...], str]:
    """As a bundled palette's name or as CSS's colours, however it was shared; and its file, if it has one."""
    if isinstance(given, str) and is_palette_file(given):
        path = located(given, folder)
        from mazeart.readers.palettes import read_palette

        return tuple(colour.hex for colour in read_palette(path)), str(path)
    if isinstance(given, str) and given.strip().lower() in PALETTES:
        return given, ""
    return tuple(re.sub("^(?=[0-9a-fA-F]{6}$)", "#", item) for item in palette_items(given)), ""


def _named_files(settings: Settings) -> Iterator[tuple[str, str]]:
    for key in FILE_SETTINGS:
        name = settings.value_of(key)
        if name is not None and not _is_bundled(key, name):
            yield key, name
    for motif, name in drawn_motifs(settings.truchet):
        if not re.fullmatch(r"\w+", motif):  # The name becomes part of a key, and of a gallery's folders.
            raise InputError("needs a name of only letters, digits and _; rename it", f"truchet.motifs.{motif}")
        yield f"truchet.motifs.{motif}", name


def _is_bundled(key: str, name: str) -> bool:
    """Whether it names a device or a drawing that comes with mazeart, and so no file."""
    if key == "plot.device":
        return not name.lower().endswith(".toml")
    return key in _PICTURE_SETTINGS and name in CLIP_ART


def _check_drawing(key: str, name: str, folder: Path) -> None:
    """A bare word that is no file was meant for a bundled drawing."""
    if key in _PICTURE_SETTINGS and name.isalpha() and not exists(folder / name):
        raise InputError(f"{brief(name)} is neither a file nor a bundled drawing; {suggestion(name, CLIP_ART)}")


def located(name: str, folder: Path, expected: object = None) -> Path:
    """A file beside its preset or, for a recipe, wherever a copy with the recorded hash is."""
    written = PureWindowsPath(name).as_posix() if "\\" in name else name
    places = [folder / os.path.expanduser(written)]  # noqa: PTH111
    if expected is not None or written == f"assets/{Path(written).name}":
        places.append(BUNDLED / "assets" / Path(written).name)
    if not limits().may_read(places[0]):
        raise InputError(f"{brief(name)} is outside the folder in which the playground was started; copy it in")
    present = [place for place in places if exists(place) and place.is_file()]
    for place in present:
        if expected is None or digest(place) == expected:
            return place.absolute()
    if places[0] in present:
        raise InputError(f"{brief(name)} has changed since the picture was made; restore it, or name it with --set")
    if not Path(written).suffix:
        raise InputError(f"{brief(name)} is no file; give a file's path with its extension, such as .ttf or .png")
    raise InputError(f"{brief(name)} is missing from the folder {brief(str(folder))}; put it there, or use --set")


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    return {key: _without_none(v) if isinstance(v, dict) else v for key, v in table.items() if v is not None}
