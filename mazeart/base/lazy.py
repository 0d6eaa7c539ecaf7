"""A poster's time is mostly start-up, so tables name their functions without importing them."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module, util
from typing import Any


def imported_on_use(module: str, function: str) -> Callable[..., Any]:
    return partial(_call, module, function)


def load_on_use(package: str, name: str) -> None:
    """Whoever merely copies this module's name out of its package no longer has to wait for it."""
    spec = util.find_spec(f"{package}.{name}")
    if spec and spec.loader and spec.name not in sys.modules:
        spec.loader = util.LazyLoader(spec.loader)
        module = sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(sys.modules[package], name, module)


def _call(module: str, function: str, /, *arguments: object, **named: object) -> Any:
    return getattr(import_module(module), function)(*arguments, **named)
