"""Has a packaged library load each of its modules when it is first used.

Each package of `ask_sdk_model` imports all its classes, some hundreds in all, and a launch needs a dozen.
"""

import re

REEXPORT = re.compile(rb"^from (\.\w+) import (\w+)\r?\n", re.MULTILINE)
ON_FIRST_USE = """
# Changed by apl-sprites: the names that were imported here are now imported on first use (PEP 562).
from importlib import import_module as _import

_HOMES = {homes}
__all__ = list(_HOMES)


def __getattr__(name):
    if name in _HOMES:
        return getattr(_import(_HOMES[name], __name__), name)
    if "." + name in _HOMES.values():
        return _import("." + name, __name__)
    raise AttributeError("module %r has no attribute %r" % (__name__, name))
"""


def lazy(source: bytes) -> bytes:
    """An `__init__.py` with the same names."""
    homes = {name.decode(): module.decode() for module, name in REEXPORT.findall(source)}
    return REEXPORT.sub(b"", source) + ON_FIRST_USE.format(homes=homes).encode() if homes else source
