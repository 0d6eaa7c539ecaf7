"""How bad input is reported: one line that names the file, the setting and the fix."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

log = logging.getLogger("mazeart")
"""Warnings, and notes on what was decided for the user."""
_LONGEST_QUOTE = 60


class InputError(ValueError):
    """Something that the user can put right."""

    def __init__(self, problem: str, setting: str = "", source: object = "") -> None:
        super().__init__(problem, setting, str(source))
        self.problem = problem
        self.setting = setting
        self.source = str(source)

    def __str__(self) -> str:
        line = ": ".join(part for part in (self.source, self.setting, self.problem) if part)
        return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in line)


@contextmanager
def blaming(source: object = "", setting: str = "") -> Iterator[None]:
    """Name the file and the setting in errors that do not yet have their own."""
    try:
        yield
    except InputError as error:
        if setting and not error.setting and error.source:
            raise InputError(f"{error.source}: {error.problem}", setting, source) from None
        error.source = error.source or str(source)
        error.setting = error.setting or setting
        raise


def point_named(name: str, point: complex) -> str:
    """As the user wrote it, to be blamed."""
    return f"{name} {round(point.real, 3) + 0.0:g},{round(point.imag, 3) + 0.0:g}"


@contextmanager
def collecting_notes(level: int) -> Iterator[list[str]]:
    """Gather what this thread logs, each thing once."""
    notes: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and record.getMessage() not in notes:
                notes.append(record.getMessage())

    log.addHandler(collector := Collector(level))
    try:
        yield notes
    finally:
        log.removeHandler(collector)


@contextmanager
def silenced() -> Iterator[None]:
    """Drop what this thread logs, during work that is only a trial."""
    thread = threading.get_ident()

    def from_elsewhere(record: logging.LogRecord) -> bool:
        return record.thread != thread

    log.addFilter(from_elsewhere)
    try:
        yield
    finally:
        log.removeFilter(from_elsewhere)


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The nearest choice. If none is near, `otherwise`, or else all of them."""
    import difflib

    names = list(choices)
    if near := difflib.get_close_matches(word.lower(), names, 1):
        return f'did you mean "{near[0]}"?'
    return otherwise or f"choose from {', '.join(names)}"


def brief(value: object) -> str:
    """A value quoted back to the user, however long it was."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        text = f'"{value}"' if isinstance(value, str) else str(value)
    except ValueError:  # Python will not print thousands of digits.
        return "a huge number"
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
