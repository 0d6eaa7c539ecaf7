"""A studio in a process of its own, so that work which is superseded, too long or too large can be stopped."""

import asyncio
import logging
import multiprocessing
import signal
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from mazeart.base.errors import InputError, log
from mazeart.playground.shelf import Shelf
from mazeart.playground.studio import Request, Studio

MOST_BYTES = 2_000_000_000
"""Of memory, where the system can bound it."""
_GRACE, _GLANCE = 1.0, 0.05
"""Seconds. Unwanted work may end by itself for as long as a new process takes to start."""
_TOO_LARGE = "needs more memory than the playground allows; use fewer tiles or cells, or `mazeart render`"


def _serve(pipe: Connection, shelf: Shelf) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle.
    log.addHandler(logging.NullHandler())
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # It is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    studio = Studio(shelf)
    with suppress(EOFError, OSError):  # The server has stopped.
        while True:
            action, request = pipe.recv()
            try:
                answer = getattr(studio, action)(request)
            except InputError as error:
                answer = error
            except MemoryError:
                answer, studio = InputError(_TOO_LARGE), Studio(shelf)
            pipe.send(answer)


class Bench:
    """One request at a time, for at most so many seconds."""

    def __init__(self, shelf: Shelf, seconds: float) -> None:
        self._shelf, self._seconds, self._turn = shelf, seconds, asyncio.Lock()
        self._running: tuple[Any, Any] | None = None

    def start(self) -> Any:
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            pipe, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self._shelf), daemon=True)
            process.start()
            theirs.close()
            self._running = process, pipe
        return self._running[1]

    def stop(self) -> None:
        if self._running:
            (process, _), self._running = self._running, None
            process.kill()
            process.join()

    async def ask(self, action: str, request: Request, is_unwanted: Callable[[], Awaitable[bool]]) -> Any:
        async with self._turn:
            if await is_unwanted():
                raise InputError("was superseded")
            pipe, began = self.start(), time.monotonic()
            try:
                pipe.send((action, request))
                while not await asyncio.to_thread(pipe.poll, _GLANCE):
                    if (spent := time.monotonic() - began) > self._seconds or (spent > _GRACE and await is_unwanted()):
                        raise TimeoutError
                answer = pipe.recv()
            except (EOFError, OSError) as error:
                self.stop()
                self.start()
                slow = f"took over {self._seconds:g} seconds; use fewer tiles or cells, or `mazeart render`"
                died = "could not be made, perhaps for lack of memory; `mazeart render` will say more"
                raise InputError(slow if isinstance(error, TimeoutError) else died) from None
        if isinstance(answer, InputError):
            raise answer
        return answer
