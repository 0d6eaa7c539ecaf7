"""The one place that picks a cairo binding. `MAZEART_CAIRO=pycairo` or `cairocffi` insists on one."""

import os
from functools import cache
from typing import Any

from mazeart.base.errors import InputError


def _pycairo() -> Any:
    import cairo

    return cairo


def _cairocffi() -> Any:
    import cairocffi

    return cairocffi


@cache
def cairo_module() -> Any:
    """Callers keep to the flat constants and the methods that both bindings have."""
    for name, importer in (("pycairo", _pycairo), ("cairocffi", _cairocffi)):
        if os.environ.get("MAZEART_CAIRO", name) == name:
            try:
                return importer()
            except (ImportError, OSError):  # cairocffi raises OSError when the library itself is missing.
                continue
    raise InputError(
        "PNG and PDF need cairo: `apt install libcairo2` or `brew install cairo`, with `pip install cairocffi`; "
        "on Windows, `pip install pycairo`. SVG works without it"
    )
