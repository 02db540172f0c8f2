"""Finds the lists inside a field that the game never removes an item from.

An update can then give an old save the new items and keys that its initial value has. Where the game does remove
some, a missing one may be the player's doing. The analysis is conservative: what it does not recognise may shrink.
"""

from collections import defaultdict
from collections.abc import Iterable

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Expr, Procedure, Var
from apl_sprites.compiler.ir.types import Type

Path = tuple[int | None, ...]
"""The way into a value: an index into a tuple, or None for any item of a list."""


class Shrinking:
    def __init__(self, procedures: Iterable[Procedure]) -> None:
        self._values = defaultdict[Var, list[Expr]](list)
        for procedure in procedures:
            for statement in walk.statements(procedure.body):
                if isinstance(statement, Assign):
                    self._values[statement.var].append(statement.value)

    def stable_lists(self, field: Var, initial: Expr) -> set[Path]:
        """The paths of the lists that never shrink. Giving the field its initial value again does not count."""
        values = [value for value in map(self._resolved, self._values[field]) if value is not initial]
        return _lists_in(field.type, ()).difference(*(self._lost(value, field, field.type, ()) for value in values))

    def _lost(self, value: Expr, field: Var, type_: Type, path: Path) -> set[Path]:
        """The lists that may shrink when the value is stored at the path."""
        value = self._resolved(value)
        if not type_.items or self._path_of(value, field) == path:
            return set()
        if value.op == "select":
            return {each for arm in value.args[1:] for each in self._lost(arm, field, type_, path)}
        if type_.kind == "tuple" and value.op == "array":
            parts = enumerate(zip(value.args, type_.items, strict=False))
            return {each for index, (part, kind) in parts for each in self._lost(part, field, kind, (*path, index))}
        if type_.kind == "list" and (replacements := self._replacements(value, field, path)) is not None:
            return {each for item in replacements for each in self._lost(item, field, type_.item, (*path, None))}
        return _lists_in(type_, path)

    def _replacements(self, value: Expr, field: Var, path: Path) -> list[Expr] | None:
        """If a value is the list with items added or one replaced: those that replace one. Otherwise None."""
        parts = list(map(self._resolved, value.args if value.op == "concat" else [value]))
        if any(self._path_of(part, field) == path for part in parts):
            return []
        start, stop = ops.number(0), None
        new: list[Expr] = []
        for part in parts:
            if part.op == "call" and part.value == "Array.slice" and self._path_of(part.args[0], field) == path:
                if len(part.args) == 3 and part.args[1] is ops.number(0):
                    start = part.args[2]
                elif len(part.args) == 2:
                    stop = part.args[1]
            else:
                new += ops.literal_items(part) or ()
        if stop is start:
            return []
        return new if new and stop is ops.bare(ops.arithmetic("+", start, 1)) else None

    def _path_of(self, value: Expr, field: Var) -> Path | None:
        """Where in the field a value was read from, if it was."""
        steps: list[Expr] = []
        while (value := self._resolved(value)).op == "index":
            value, step = value.args
            steps.append(step)
        if value.op != "read" or value.value is not field:
            return None
        path: Path = ()
        type_ = field.type
        for step in reversed(steps):
            if type_.kind == "tuple" and step.constant:
                path, type_ = (*path, step.value), type_.items[step.value]
            elif type_.kind == "list":
                path, type_ = (*path, None), type_.item
            else:
                return None
        return path

    def _resolved(self, value: Expr) -> Expr:
        """Without casts, checks for faults, and temporaries that only name another value."""
        seen = set()
        while (value := ops.bare(value)) not in seen:
            seen.add(value)
            if value.op == "coalesce" and value.args[1].op == "fault":
                value = value.args[0]
            elif value.op == "read" and value.value.temporary and len(self._values[value.value]) == 1:
                [value] = self._values[value.value]
        return value


def _lists_in(type_: Type, path: Path) -> set[Path]:
    if type_.kind == "list":
        return {path} | _lists_in(type_.item, (*path, None))
    return {each for index, item in enumerate(type_.items) for each in _lists_in(item, (*path, index))}
