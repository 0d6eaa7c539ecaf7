"""Ctrl-C and SIGTERM end a command within a second, whatever it is doing, and leave nothing half made.

Python raises KeyboardInterrupt only between its own steps, and one call to shapely, scipy or cairo can last a minute.
But it writes to its wakeup pipe the moment that a signal arrives, so a small process beside the command keeps the time:

    signal ──▶ the command unwinds, as usual
       └─ still there? ──▶ its unfinished files are removed, and a thread of its own ends it, with status 130
             └─ still there, as the call lets no thread run? ──▶ it is killed

This module is imported before the command is ready for Ctrl-C, so it imports little.
"""

import os
import select
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

INTERRUPTED = 130
MESSAGE = "mazeart: interrupted; no file was left half written"
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_TO_UNWIND, _TO_EXIT = 0.5, 0.2
"""Seconds. The rest of the one second is for the system to take its memory back."""
_unfinished: list[int] = []
"""The pipe on which the timekeeper is told of temporary files, while there is one."""


@contextmanager
def stoppable() -> Iterator[None]:
    """For a whole process, before it has any thread. Windows cannot fork, so there a long call runs to its end."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform == "win32":
        yield
        return
    signals_in, signals_out = os.pipe()
    names_in, names_out = os.pipe()
    order_in, order_out = os.pipe()
    command = os.getpid()
    usual_mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    timekeeper = os.fork()
    if not timekeeper:  # The signals stay blocked here, as a terminal sends Ctrl-C to both.
        try:
            os.close(names_out)
            _Timekeeper(command, signals_in, names_in, order_out).run()
        finally:
            os._exit(0)
    os.close(names_in)
    os.set_blocking(signals_out, False)
    signal.set_wakeup_fd(signals_out, warn_on_full_buffer=False)
    threading.Thread(target=_exit_when_told, args=(order_in,), daemon=True).start()
    _unfinished.append(names_out)
    try:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual_mask)
        yield
    finally:
        os.close(_unfinished.pop())
        with suppress(ChildProcessError):  # Whoever started us may have had children's statuses ignored.
            os.waitpid(timekeeper, 0)


def is_command() -> bool:
    """Whether this process is a command with its timekeeper, and not a program that uses the library."""
    return bool(_unfinished)


def remove_if_stopped(path: Path) -> None:
    """For a temporary file or folder, whose name nothing else will ever have."""
    for pipe in _unfinished:
        with suppress(OSError):
            os.write(pipe, os.fsencode(path.absolute()) + b"\0")


@contextmanager
def scratch_folder() -> Iterator[str]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="mazeart-") as folder:
        remove_if_stopped(Path(folder))
        yield folder


def _exit_when_told(order: int) -> None:
    os.read(order, 1)
    os._exit(INTERRUPTED)


class _Timekeeper:
    """The pipe of names closes when the command ends, however it ends."""

    def __init__(self, command: int, signals: int, names: int, order: int) -> None:
        self._command = command
        self._signals = signals
        self._names = names
        self._order = order
        self._heard = bytearray()

    def run(self) -> None:
        if self._is_signalled() and self._outlasts(_TO_UNWIND):
            self._tidy()
            with suppress(OSError):
                os.write(2, f"{MESSAGE}\n".encode())
            os.write(self._order, b"!")
            if self._outlasts(_TO_EXIT):
                self._tidy()
                os.kill(self._command, signal.SIGKILL)
            while self._listen():
                pass
        self._tidy()

    def _listen(self) -> bool:
        """False once the command has ended."""
        more = os.read(self._names, 65536)
        self._heard += more
        return bool(more)

    def _is_signalled(self) -> bool:
        """Waits for that, or for the command's end."""
        while True:
            ready = select.select([self._signals, self._names], [], [])[0]
            if self._signals in ready and set(os.read(self._signals, 256)) & set(_SIGNALS):
                return True
            if self._names in ready and not self._listen():
                return False

    def _outlasts(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self._names], [], [], left)[0] and not self._listen():
                return False
        return True

    def _tidy(self) -> None:
        *whole_names, _ = bytes(self._heard).split(b"\0")
        for name in whole_names:
            path = Path(os.fsdecode(name))
            with suppress(OSError):  # Nearly always, it has gone already.
                if path.is_dir():
                    import shutil

                    shutil.rmtree(path)
                else:
                    path.unlink()
