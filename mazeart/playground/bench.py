"""A studio in a process of its own, so that work which is superseded, too long or too large can be stopped."""

import asyncio
import logging
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from mazeart.base.errors import InputError, log
from mazeart.base.workers import Worker
from mazeart.playground.shelf import Shelf
from mazeart.playground.studio import Request, Studio

MOST_BYTES = 2_000_000_000
"""Of memory, where the system can bound it."""
_GRACE, _GLANCE = 3.0, 0.05
"""Seconds. Unwanted work may end by itself for as long as a new process would take to start and catch up."""
_TOO_LARGE = "needs more memory than the playground allows; use fewer tiles or cells, or `mazeart render`"


class TooHeavy(InputError):
    """The work was given up, so nothing can say which setting was at fault."""


@cache
def _studio(shelf: Shelf) -> Studio:
    """The worker's own, which keeps its last piece."""
    log.addHandler(logging.NullHandler())
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # It is lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    return Studio(shelf)


def _answer(shelf: Shelf, asked: tuple[str, Request]) -> object:
    action, request = asked
    try:
        return getattr(_studio(shelf), action)(request)
    except InputError as error:
        return error
    except MemoryError:
        _studio.cache_clear()
        return TooHeavy(_TOO_LARGE)


class Bench:
    """One request at a time, for at most so many seconds."""

    def __init__(self, shelf: Shelf, seconds: float) -> None:
        self._shelf = shelf
        self._seconds = seconds
        self._turn = asyncio.Lock()
        self._worker: Worker | None = None

    def start(self) -> Any:
        self._worker = self._worker or Worker(partial(_answer, self._shelf))
        return self._worker.pipe

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()
            self._worker = None

    async def ask(self, action: str, request: Request, is_unwanted: Callable[[], Awaitable[bool]]) -> Any:
        async with self._turn:
            if await is_unwanted():
                raise InputError("was superseded")
            pipe = self.start()
            began = time.monotonic()
            try:
                pipe.send((action, request))
                while not await asyncio.to_thread(pipe.poll, _GLANCE):
                    spent = time.monotonic() - began
                    if spent > self._seconds or (spent > _GRACE and await is_unwanted()):
                        raise TimeoutError
                answer = pipe.recv()
            except (EOFError, OSError) as error:
                self.stop()
                self.start()
                slow = f"took over {self._seconds:g} seconds; use fewer tiles or cells, or `mazeart render`"
                died = "could not be made, perhaps for lack of memory; `mazeart render` will say more"
                raise TooHeavy(slow if isinstance(error, TimeoutError) else died) from None
        if isinstance(answer, InputError):
            raise answer
        return answer
