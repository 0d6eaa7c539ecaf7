"""A gallery's folder: which files are ours, and which jobs are done.

The manifest says so for finished runs. During a run a journal gains a line before each write and
after each job, so that even a kill loses nothing.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import filelock
import msgspec

from mazeart.base.errors import InputError, log
from mazeart.base.files import digest, exists, read_bytes
from mazeart.base.outputs import Guard
from mazeart.gallery.jobs import Job
from mazeart.gallery.layout import FORMATS
from mazeart.gallery.recovery import Found, found_pieces
from mazeart.gallery.work import Result

FORMAT = 1
SUMMARIES = ("manifest.json", "index.html", "contact-sheet.png")
Entry = dict[str, Any]


class _Manifest(msgspec.Struct):
    mazeart_gallery: int
    jobs: list[msgspec.Raw]
    earlier_files: list[str] = []
    earlier_sha256: dict[str, str] = {}


@contextmanager
def opened(folder: Path, guard: Guard) -> Iterator["Store"]:
    """For one run at a time, as two would disown each other's files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = filelock.FileLock(folder / ".mazeart-lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError("another run is making this gallery; wait for it, or choose another", source=folder) from None
    except OSError as error:
        raise InputError(f"cannot be used as a folder ({error.strerror}); choose another", source=folder) from None
    with held:
        yield Store(folder, guard)


class Store:
    def __init__(self, folder: Path, guard: Guard) -> None:
        self.folder = folder
        self.guard = guard
        self._journal = folder / ".mazeart-journal"
        self._entries: dict[str, bytes] = {}  # Encoded, they take a tenth of the memory.
        self._ours: set[str] = set()
        self._found: dict[str, Found] = {}
        self._hashes: dict[str, str] = {}  # Of the files that a user might edit, as they were written.
        self._recall()
        if foreign := self._foreign(SUMMARIES):
            raise InputError(f"already holds a {foreign} that is no gallery's; choose another folder", source=folder)
        self._note({"claims": SUMMARIES})
        # The lock shows that no run is at work on these, however new they are.
        for leftover in (*folder.glob(".mazeart-*.part"), *folder.glob("*/.mazeart-*.part")):
            leftover.unlink(missing_ok=True)

    def _recall(self) -> None:
        lines: list[bytes] = []
        if exists(path := self.folder / "manifest.json"):
            with suppress(msgspec.DecodeError):
                manifest = msgspec.json.decode(read_bytes(path, 10**9).removeprefix(b"\xef\xbb\xbf"), type=_Manifest)
                if manifest.mazeart_gallery > FORMAT:
                    raise InputError("was written by a newer mazeart; upgrade, or choose another folder", source=path)
                self._ours.update(SUMMARIES, manifest.earlier_files)
                self._hashes |= manifest.earlier_sha256
                lines += map(bytes, manifest.jobs)
        if not self._ours:
            self._recover()
        for line in lines + (self._journal.read_bytes().splitlines() if exists(self._journal) else []):
            with suppress(ValueError, KeyError, AttributeError):  # A kill may have cut the last line short.
                record = json.loads(line)
                self._ours.update(record.get("claims") or record["files"].values())
                self._entries[record["name"]] = line
                self._hashes |= {name: sha for name, sha in record["sha256"].items() if "/" not in name}

    def _recover(self) -> None:
        self._found = found_pieces(self.folder)
        if self._found:
            log.info("The manifest is missing or damaged, so it is rebuilt from the recipes in the files.")
            self._ours.update(name for piece in self._found.values() for name in piece.files.values())
            index = self.folder / "index.html"
            if not exists(index) or b"data-piece" in index.read_bytes():
                self._ours.update(SUMMARIES)

    def resumed(self, job: Job) -> Job:
        """Told of any files of its own that were found."""
        return job._replace(is_on_disk=job.name in self._found and self._found[job.name].serves(job))

    def _foreign(self, names: Sequence[str]) -> str | None:
        return next((name for name in names if name not in self._ours and exists(self.folder / name)), None)

    def _note(self, record: Entry) -> bytes:
        line = json.dumps(record).encode()
        with self._journal.open("ab") as journal:
            journal.write(b"\n" + line)
        self._ours.update(record.get("claims", ()))
        return line

    def entry(self, name: str) -> Entry:
        return dict(json.loads(self._entries[name]))

    def is_current(self, job: Job) -> bool:
        entry = self.entry(job.name) if job.name in self._entries else {}
        if entry.get("key") != job.key or entry.get("status") == "failed":
            return False
        if not all(
            exists(self.folder / name) and digest(self.folder / name) == sha for name, sha in entry["sha256"].items()
        ):
            return False
        self._entries[job.name] = json.dumps(entry | {"command": job.command, "varied": job.varied}).encode()
        return True

    def _is_edited(self, name: str, content: bytes) -> bool:
        """Whether a file of ours is neither as it was written nor as it is about to be."""
        if name not in self._hashes or not exists(self.folder / name):
            return False
        return digest(self.folder / name) not in (self._hashes[name], hashlib.sha256(content).hexdigest())

    def _set_aside(self, name: str) -> Path:
        self.guard.check(self.folder / name)
        place = self.folder / "earlier" / name
        place.parent.mkdir(exist_ok=True)
        places = (place.with_stem(f"{place.stem}~{n}") if n > 1 else place for n in count(1))
        return (self.folder / name).rename(next(each for each in places if not os.path.lexists(each)))

    def _outdated(self, job: Job, written: Sequence[str]) -> list[str]:
        """Files that bear the piece's name, and would go on showing what it was before."""
        if job.name not in self._entries or self.entry(job.name)["recipe"] == job.recipe:
            return []
        left = ({f"{job.name}.{kind}" for kind in FORMATS} & self._ours) - set(written)
        return sorted(name for name in left if exists(self.folder / name))

    def _write(self, job: Job, result: Result) -> None:
        """Nothing is touched until all its files are known to be ours."""
        names = [name for _, name, _ in result.files]
        if foreign := self._foreign(names):
            raise InputError("is a file that this gallery did not write; move it away", source=self.folder / foreign)
        for _, name, content in result.files:
            (self.folder / name).parent.mkdir(exist_ok=True)
            self.guard.check(self.folder / name)
            if self._is_edited(name, content):
                log.info("%s had been changed, so it is kept as %s", name, self._set_aside(name))
        for name in self._outdated(job, names):
            self._set_aside(name)
        self._note({"claims": names})
        for _, name, content in result.files:
            self.guard.write(self.folder / name, content)

    def record(self, job: Job, result: Result) -> None:
        try:
            self._write(job, result)
        except (InputError, OSError) as error:
            result = Result("failed", result.report, error=str(error))
        entry: Entry = {
            "name": job.name,
            "status": result.status,
            "error": result.error or None,
            "command": job.command,
            "varied": job.varied,
            "key": job.key,
            "recipe": job.recipe,
            "report": result.report,
        }
        files = {role: name for role, name, _ in result.files}
        hashes = {name: hashlib.sha256(content).hexdigest() for _, name, content in result.files}
        if job.is_on_disk and result.status == "done":
            files = self._found[job.name].files
            hashes = {name: digest(self.folder / name) for name in files.values()}
        self._entries[job.name] = self._note({**entry, "files": files, "sha256": hashes})

    def entries(self, names: Sequence[str], status: str | None = None) -> Iterator[Entry]:
        return (entry for entry in map(self.entry, names) if status in (None, entry["status"]))

    def finish(self, names: Sequence[str]) -> None:
        """Write the manifest. Files of earlier runs stay on the disk, and are listed as ours."""
        current = {name for entry in self.entries(names) for name in entry["files"].values()}
        earlier = sorted(name for name in self._ours - current - set(SUMMARIES) if exists(self.folder / name))
        hashes = {name: self._hashes[name] for name in earlier if name in self._hashes}
        with self.guard.writing(self.folder / "manifest.json") as file:
            file.write(f'{{"mazeart_gallery": {FORMAT}, "earlier_files": {json.dumps(earlier)}, '.encode())
            file.write(f'"earlier_sha256": {json.dumps(hashes)}, "jobs": ['.encode())
            for place, name in enumerate(names):
                file.write(b"," * (place > 0) + b"\n" + self._entries[name])
            file.write(b"\n]}\n")
        self._journal.unlink()
