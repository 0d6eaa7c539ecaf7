"""The one way to write a file: whole or not at all, and never at the cost of another.

A `Guard` knows the files that some work was made from, and lets nothing replace them. A name that the user
did not type, such as a default or a numbered one, may replace only a file that mazeart wrote.

Most files say so themselves. For those that cannot, and for every numbered series, a hidden receipt lists what
was written, with its hashes:

    plot-1.hpgl  plot-2.hpgl  .plot.hpgl.mazeart

The receipt also tells which files are left over from a longer series, and which the user has edited since.
"""

import json
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from mazeart.base.errors import InputError, log
from mazeart.base.files import StrPath, digest, exists, reading, same_file
from mazeart.base.formats import MARKED_HEAD, is_marked
from mazeart.base.stopping import remove_if_stopped

_LOCKS_OPEN_FILES = os.name == "nt"
_SETTLING_SECONDS = 1
"""A temporary file is unlocked for an instant as it is made, and again as it is renamed."""
_Hashes = dict[str, list[str]]


def numbered(path: StrPath, count: int, digits: int = 1) -> list[Path]:
    """wall.png as wall-1.png, wall-2.png and so on, with zeros in front if `digits` asks for them."""
    whole = Path(path)
    return [whole.with_stem(f"{whole.stem}-{number:0{digits}}") for number in range(1, count + 1)]


class Guard:
    def __init__(self, inputs: Iterable[StrPath]) -> None:
        self._inputs: set[Path] = set()
        self._swept: set[Path] = set()
        self.protect(inputs)

    def protect(self, inputs: Iterable[StrPath]) -> None:
        self._inputs.update(Path(each).absolute() for each in inputs)

    def check(self, path: StrPath, *, typed: bool = True) -> None:
        """Raise the error that writing would, before any work is done."""
        target = Path(os.path.realpath(path))
        if not (exists(target.parent) and target.parent.is_dir()):
            raise InputError("cannot be written, as its folder does not exist; create the folder first", source=path)
        if not exists(target):
            return
        if any(same_file(each, target) for each in self._inputs):
            raise InputError("is also an input, which would be lost; choose another name", source=path)
        if not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError("is not a file that can be replaced; choose another name", source=path)
        if not typed and not _Receipt(path).vouches_for(Path(path)):
            problem = "exists, and is not as mazeart wrote it; give another name with -o, or this one to replace it"
            raise InputError(problem, source=path)

    @contextmanager
    def writing(self, path: StrPath, *, typed: bool = True) -> Iterator[BinaryIO]:
        """A temporary file that takes the place of `path` only once it is complete."""
        with _explaining(path):
            self.check(path, typed=typed)
            self._sweep(Path(os.path.realpath(path)).parent)
            with _replacing(path) as file:
                yield file
            if not typed and not _bears_our_mark(Path(path)):
                _Receipt(path).write({Path(path).name: [digest(Path(path))]})

    def write(self, path: StrPath, data: bytes) -> None:
        with self.writing(path) as file:
            file.write(data)

    def check_series(self, path: StrPath, count: int, digits: int = 1) -> list[Path]:
        """Raise the error that `write_series` would. Gives the files of an earlier run that it would remove."""
        receipt = _Receipt(path)
        *names, following = numbered(path, count + 1, digits)
        for name in names:
            self.check(name)
            if exists(name) and not receipt.vouches_for(name):
                problem = "exists, and is not as mazeart wrote it; move it away, or choose another name"
                raise InputError(problem, source=name)
        stale = sorted(set(receipt.files()) - set(names))
        doubtful = [name for name in stale if not receipt.vouches_for(name)]
        if following not in stale and exists(following) and _bears_our_mark(following):
            doubtful.append(following)
        if doubtful:
            problem = f"would look like one of this run's {count} files; move it away, or choose another name"
            raise InputError(problem, source=doubtful[0])
        for name in stale:
            self.check(name)
        return stale

    def write_series(self, path: StrPath, contents: Iterable[bytes], count: int, digits: int = 1) -> list[Path]:
        """Write the `numbered` files in place of an earlier run's, which stay until all of these have been made."""
        import hashlib
        import tempfile

        self.check_series(path, count, digits)
        names = numbered(path, count, digits)
        with _explaining(path), tempfile.TemporaryFile(dir=Path(path).parent) as spool:
            sizes: list[int] = []
            hashes: _Hashes = {}
            for name, content in zip(names, contents, strict=True):
                sizes.append(spool.write(content))
                hashes[name.name] = [hashlib.sha256(content).hexdigest()]
            stale = self.check_series(path, count, digits)
            receipt = _Receipt(path)
            receipt.add(hashes)  # If the run is killed, the files of both are still known.
            spool.seek(0)
            for name, size in zip(names, sizes, strict=True):
                self.write(name, spool.read(size))
            for name in stale:
                name.unlink()
            receipt.write(hashes)
        if stale:
            log.info(
                "Removed %s%s, left from an earlier run.", stale[0], f" and {len(stale) - 1} more" * (len(stale) > 1)
            )
        return names

    def _sweep(self, folder: Path) -> None:
        """Remove the temporary files of runs that were killed."""
        if folder in self._swept:
            return
        self._swept.add(folder)
        for part in folder.glob(".mazeart-*.part"):
            with suppress(OSError):  # Its writer is still at work.
                if time.time() - part.stat().st_mtime > _SETTLING_SECONDS:
                    with part.open("rb") as file:
                        _lock(file)
                    part.unlink()


class _Receipt:
    """The hashes of the files that were written under one name, or its numbered forms."""

    def __init__(self, path: StrPath) -> None:
        self._path = Path(path).with_name(f".{Path(path).name}.mazeart")
        self._hashes: _Hashes = {}
        with suppress(OSError, ValueError, msgspec.ValidationError):  # Then it vouches for nothing.
            self._hashes = msgspec.convert(json.loads(self._path.read_bytes()), _Hashes)

    def files(self) -> list[Path]:
        """Those that are still there."""
        beside = (self._path.parent / Path(name).name for name in self._hashes)
        return [path for path in beside if exists(path) and path.is_file()]

    def vouches_for(self, path: Path) -> bool:
        if (hashes := self._hashes.get(path.name)) is not None:
            return digest(path) in hashes
        return _bears_our_mark(path)

    def add(self, hashes: _Hashes) -> None:
        self.write(self._hashes | {name: self._hashes.get(name, []) + new for name, new in hashes.items()})

    def write(self, hashes: _Hashes) -> None:
        with _replacing(self._path) as file:
            file.write(json.dumps(hashes).encode())


def _bears_our_mark(path: Path) -> bool:
    with reading(path) as file:
        return is_marked(file.read(MARKED_HEAD))


def _lock(file: BinaryIO) -> None:
    """Until it is closed, or its process dies. Windows needs no lock, as it will not remove an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def _explaining(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"cannot be written ({error.strerror or error}); make room or choose another folder"
        raise InputError(problem, source=path) from None


@contextmanager
def _replacing(path: StrPath) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".mazeart-{os.urandom(6).hex()}.part")
    remove_if_stopped(temporary)
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):  # On a disk that has no locks, no sweep can take one either.
                _lock(file)
            yield file
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        try:
            temporary.replace(target)
        except PermissionError:
            if not _LOCKS_OPEN_FILES:
                raise
            raise InputError("is open in another program, such as its viewer; close it there", source=path) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
