"""Data-binding contexts: names, and the cells that hold their values."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from .errors import AplError, Unsupported
from .values import Value, View, to_json

Traps = dict[str, Callable[[Any], object]]

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_LIBRARIES = frozenset(["Array", "Map", "Math", "String"])
_UNCOVERED = frozenset(["Array", "Log", "Map", "String", "Time", "displayState"])


class Cell:
    """A constant."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value

    def spring(self, key: Value) -> None:
        """Called when an expression indexes this name and finds nothing to index."""


class Undefined(Cell):
    """A name that the document does not define. It is null, and it may be a trap."""

    __slots__ = ("_name", "_traps")

    def __init__(self, name: str, traps: Traps) -> None:
        self.value, self._name, self._traps = None, name, traps

    def spring(self, key: Value) -> None:
        if self._name in self._traps:
            self._traps[self._name](to_json(key))


Cells = Mapping[str, Cell]


class Scope(dict[str, Cell]):
    """Its own names, and those of its ancestors that were looked up. A scope is complete before it has children."""

    __slots__ = ("parent",)

    parent: Cells

    def __missing__(self, name: str) -> Cell:
        if name[0] == "#":
            return self[name[1:]]
        cell = self[name] = self.parent[name]
        return cell

    def child(self, **constants: Value) -> Scope:
        scope = Scope()
        scope.parent = self
        for name, value in constants.items():
            scope[name] = Cell(value)
        return scope


class RootScope(Scope):
    __slots__ = ("_traps",)

    def __init__(self, traps: Traps) -> None:
        self._traps = traps

    def __missing__(self, name: str) -> Cell:
        if name in _UNCOVERED:
            raise Unsupported(f"{name} as a value in an expression")
        return Undefined(name, self._traps)


class ScopeView(View):
    """`event.source.bind`. It reads current values, and whatever reads through it does not come to depend on them."""

    __slots__ = ("_scope",)

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def get(self, key: str) -> Value:
        return self._scope[key].value

    def snapshot(self) -> dict[str, Value]:
        return {}


def check_name(name: Value) -> None:
    if not isinstance(name, str) or not _IDENTIFIER.fullmatch(name):
        raise AplError(f"{name!r} is not a valid name for a binding or a parameter.")
    if name in _LIBRARIES:
        raise Unsupported(f"a binding or parameter that hides {name}")
