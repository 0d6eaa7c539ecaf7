"""The one place that imports the drawing libraries. `MAZEART_CAIRO=pycairo` or `cairocffi` insists on a binding."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mazeart.base.errors import InputError
from mazeart.base.lazy import imported_on_use
from mazeart.base.stopping import is_command

MAC_LIBRARIES = ("/opt/homebrew/lib", "/opt/local/lib", "/usr/local/lib")
"""Where Homebrew and MacPorts put cairo. On Apple silicon, Python looks in neither place."""
_ADVICE = {
    "darwin": "`brew install cairo`",
    "win32": "`pip install pycairo`",
    "linux": "`apt install libcairo2`, or your system's cairo package",
}
_VALIDATORS = ("is_valid_transferlist", "is_valid_pathdata", "is_valid_animation_timing")


def _pycairo() -> Any:
    import cairo

    return cairo


def _on_this_mac() -> list[str]:
    return [place for place in MAC_LIBRARIES if sys.platform == "darwin" and Path(place, "libcairo.2.dylib").exists()]


def _cairocffi() -> Any:
    if places := _on_this_mac():  # ctypes reads this each time that it looks for a library.
        usual = os.environ.get("DYLD_FALLBACK_LIBRARY_PATH", "/usr/local/lib:/usr/lib")
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = ":".join([*places, usual])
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
    if places := _on_this_mac():
        raise InputError(
            f"the cairo in {places[0]} cannot be loaded, as when it and Python are built for different processors; "
            "use Homebrew's own Python. SVG works without it"
        )
    raise InputError(f"PNG and PDF need cairo: {_ADVICE.get(sys.platform, _ADVICE['linux'])}. SVG works without it")


@contextmanager
def _deferred(module: str, *functions: str) -> Iterator[None]:
    """Whatever imports these functions meanwhile gets stand-ins, which load their module if they are ever called."""
    stand_in: Any = SimpleNamespace(**{name: imported_on_use(module, name) for name in functions})
    sys.modules.setdefault(module, stand_in)
    try:
        yield
    finally:
        if sys.modules[module] is stand_in:
            del sys.modules[module]


@cache
def svgwrite_module() -> Any:
    """Without its validators and its font downloader, which we never use and which take a quarter of a run to load."""
    with ExitStack() as stack:
        stack.enter_context(_deferred("svgwrite.data.svgparser", *_VALIDATORS))
        if is_command():  # In someone else's program, another thread might import it at this moment.
            stack.enter_context(_deferred("urllib.request", "urlopen"))
        import svgwrite.extensions
    return svgwrite
