"""The one way through, from a source to a file, and its public face."""

from mazeart.base.lazy import load_on_use
from mazeart.base.stopping import is_command

if is_command():  # scipy copies all of numpy's names, which would load these for a tenth of a second.
    load_on_use("numpy", "f2py")
    load_on_use("numpy", "testing")
    load_on_use("numpy", "polynomial")
