"""Reading files, and text as people really save it. `outputs` writes them."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from mazeart.base.errors import InputError, log
from mazeart.base.formats import recognised

StrPath = str | os.PathLike[str]

USES_OF_A_PICTURE = (
    'to engrave it, write a preset with maze = { grid = "flow", image = "FILE" }, '
    "or use it as truchet.image or maze.mask"
)

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]
_MOST_MESS = 10
"""Mazes are mostly punctuation, which the usual threshold would take for a wrong guess."""
_OTHER_ALPHABET = r"""(?m)^[^#\n=]{0,200}= *["'][^"'\n]{0,500}?([À-ÿ]{4}|[a-z][£¥³¹¿¾¼][a-z])"""
"""A setting in Cyrillic, Greek, Chinese or Polish, as Windows-1252 garbles it: no Western word looks so."""


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    if recognised(data, "photo"):
        raise InputError(f"is a picture, where text is needed; {USES_OF_A_PICTURE}")
    text = _as_utf_8(data)
    if text is None:
        text = _in_guessed_encoding(data)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")


def _as_utf_8(data: bytes) -> str | None:
    """What is sound UTF-8 is never left to a guess, which takes a short "I♥U" for Windows-1252."""
    if b"\0" in data.rstrip(b"\0"):  # Plain letters in UTF-16 or UTF-32, which would pass.
        return None
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _in_guessed_encoding(data: bytes) -> str:
    import charset_normalizer

    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS).best()
    if match is None or (match.encoding == "cp1252" and b"\0" in data):
        raise InputError("is not a text file; give one saved as UTF-8")
    if match.encoding == "cp1252" and re.search(_OTHER_ALPHABET, str(match)):
        raise InputError("is in an old encoding whose letters cannot be told for sure; save it as UTF-8")
    if match.encoding == "cp1252":
        log.warning("the file is not UTF-8, so it was read as Windows-1252; if letters look wrong, save it as UTF-8")
    return str(match)


@contextmanager
def reading(path: Path) -> Iterator[BufferedReader]:
    try:
        if "\0" in str(path):
            raise FileNotFoundError(2, "No such file")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror or error}); check the name", source=path) from None


def read_bytes(path: Path, most: int) -> bytes:
    with reading(path) as file:
        # Asking for the whole limit would reserve that much memory.
        size = os.fstat(file.fileno()).st_size
        if size <= most:
            data = file.read() if size else file.read(most + 1)  # A pipe has no size.
            if len(data) <= most:
                return data
    raise InputError(f"is larger than the limit of {most / 1e6:g} MB; use a smaller file", source=path)


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, False for a name that is too long or otherwise impossible."""
    return "\0" not in str(path) and os.access(path, os.F_OK)


def is_folder(path: StrPath) -> bool:
    return exists(Path(path)) and Path(path).is_dir()


def extension_of(path: StrPath) -> str:
    """In small letters, with no dot."""
    return Path(path).suffix.lower().lstrip(".")


def digest(path: Path) -> str:
    import hashlib

    with reading(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def format_of(path: StrPath, known: Collection[str]) -> str:
    """The extension, which must be a known one."""
    extension = extension_of(path)
    if extension not in known:
        problem = f'has the unknown extension ".{extension}"' if extension else "has no extension"
        raise InputError(f"{problem}; use {', '.join('.' + name for name in known)}", source=path)
    return extension


def same_file(one: StrPath, other: StrPath) -> bool:
    return exists(Path(one)) and exists(Path(other)) and Path(one).samefile(other)
