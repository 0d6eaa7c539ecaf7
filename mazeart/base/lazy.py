"""A poster's time is mostly start-up, so tables name their functions without importing them."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any


def imported_on_use(module: str, function: str) -> Callable[..., Any]:
    return partial(_call, module, function)


def _call(module: str, function: str, /, *arguments: object, **named: object) -> Any:
    return getattr(import_module(module), function)(*arguments, **named)
