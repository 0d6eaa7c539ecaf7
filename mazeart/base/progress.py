"""Progress bars, shown only on a terminal and only for work that takes a while."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
_inside_bar = ContextVar("inside_bar", default=False)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount done. Work inside a bar shows none of its own."""
    if _inside_bar.get() or not (sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    _inside_bar.set(True)
    try:
        shape = "{l_bar}{bar}| {elapsed}, {remaining} left"
        with tqdm(desc=label, total=total, delay=0.5, leave=False, bar_format=shape) as bar:
            yield bar.update
    finally:
        _inside_bar.set(False)


def tracked(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    with progress(label, total) as advance:
        for item in items:
            yield item
            advance(1)
