"""What the playground may open: bundled presets, those of its folder, and uploads."""

import hashlib
import os
import re
from pathlib import Path, PureWindowsPath

from mazeart.base.errors import InputError, brief, suggestion
from mazeart.base.files import digest, exists
from mazeart.base.limits import Limits
from mazeart.base.outputs import Guard
from mazeart.preset.loading import BUNDLED, bundled, find

UPLOAD = "upload:"
MOST_UPLOAD, _MOST_STORED = 25_000_000, 500_000_000
"""Bytes: of one file, which a phone's photo fits, and of all."""
_HASHED = 12
"""Digits of an upload's hash, which name its folder."""
_LIMITS = Limits(cells=40_000, hatch=1e6, crossings=40_000, irregular_cells=80_000)
"""What can be drawn while one waits."""


class Shelf:
    """Uploads lie in a temporary folder, and go by a name that holds no path of this machine."""

    def __init__(self, folder: Path, uploads: Path, first: str) -> None:
        self.folder = folder
        self._uploads = uploads
        self.limits = _LIMITS._replace(folders=(folder, BUNDLED, uploads))
        if not self.limits.may_read(path := find(first)):
            raise InputError(
                "is outside the current folder; start the playground in the folder that holds it", source=first
            )
        self.first = path.stem if path.parent == BUNDLED else first
        self._first = {self.first: path}

    def _found(self) -> dict[str, Path]:
        own = {path.name: path for path in sorted(self.folder.glob("*.toml")) if path.name != "pyproject.toml"}
        return own | bundled() | self._first

    def presets(self) -> dict[str, Path]:
        return {name: path for name, path in self._found().items() if self.limits.may_read(path)}

    def source(self, name: str) -> Path:
        if name.startswith(UPLOAD):
            return self.uploaded(name, "preset")
        path = self._found().get(name)
        if path is None or not self.limits.may_read(path):
            raise InputError(f"there is no preset {brief(name)}; {suggestion(name, self.presets())}", "preset")
        return path

    def uploaded(self, name: str, setting: str) -> Path:
        known = re.fullmatch(rf"{UPLOAD}([0-9a-f]{{{_HASHED}}})/([^/\\]+)", name)
        if not known or not exists(path := self._uploads / known[1] / known[2]) or not path.is_file():
            raise InputError("was uploaded before the playground last stopped; open the file again", setting)
        return path

    def with_uploads(self, text: str, setting: str) -> str:
        """With the path of each upload that it names."""
        return re.sub(rf"{UPLOAD}\w+/[\w. -]+", lambda name: self.uploaded(name[0], setting).as_posix(), text)

    def copy_of(self, name: str, sha256: str | None) -> Path | None:
        """A file that a design needs, if it is in the folder or was uploaded. A recipe knows its hash."""
        places = [self.folder / name]
        if sha256:
            places += [path for path in self._uploads.glob("*/*") if path.parent.name == sha256[:_HASHED]]
        present = (path for path in places if self.limits.may_read(path) and exists(path) and path.is_file())
        return next((path for path in present if sha256 in (None, digest(path))), None)

    def store(self, name: str, content: bytes) -> str:
        return self.name_of(self.keep(name, content))

    def keep(self, name: str, content: bytes) -> Path:
        if sum(path.stat().st_size for path in self._uploads.glob("*/*")) + len(content) > _MOST_STORED:
            raise InputError(f"uploads have reached {_MOST_STORED / 1e6:g} MB; start the playground again")
        name = re.sub(r"[^\w. -]+", "-", PureWindowsPath(name).name)[-60:].strip(". ") or "file"
        folder = self._uploads / hashlib.sha256(content).hexdigest()[:_HASHED]
        folder.mkdir(exist_ok=True)
        Guard([]).write(folder / name, content)
        return folder / name

    def name_of(self, path: Path) -> str:
        """By which a request can ask for it."""
        path = Path(os.path.normpath(path))
        if path.is_relative_to(self._uploads):
            return UPLOAD + path.relative_to(self._uploads).as_posix()
        return Path(os.path.relpath(path, BUNDLED if path.is_relative_to(BUNDLED) else self.folder)).as_posix()

    def shown(self, text: str) -> str:
        """With uploads by their plain names."""
        folders = rf"(?:[0-9a-f]{{{_HASHED}}}[/\\]|\.\.[/\\])+"
        return re.sub(rf"({re.escape(str(self._uploads))}[/\\]|{UPLOAD}){folders}", "", text)
