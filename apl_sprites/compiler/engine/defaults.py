"""The values that a class gives its attributes when it is told nothing else. An old save gets them for new ones."""

import ast
import dataclasses
import inspect
from collections.abc import Collection
from contextlib import suppress
from types import FunctionType
from typing import Any

from apl_sprites.compiler.frontend.objects import user_method
from apl_sprites.compiler.frontend.source import definition


def defaults_of(cls: type, names: Collection[str]) -> dict[str, Any]:
    found = dict(getattr(cls, "_field_defaults", None) or inspect.getmembers_static(cls))
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.name in names and field.default_factory is not dataclasses.MISSING:
            with suppress(Exception):  # It may work only on a device.
                found[field.name] = field.default_factory()
        elif field.default is not dataclasses.MISSING:
            found[field.name] = field.default
    for base in reversed(cls.__mro__):
        for method in filter(None, (user_method(base, "__init__"), user_method(base, "__post_init__"))):
            found |= _assigned_by(method)
    return {name: found[name] for name in names if name in found and not inspect.isdatadescriptor(found[name])}


def _assigned_by(method: FunctionType) -> dict[str, Any]:
    """What `self.name = ...` gives, where that needs only globals, classes, and parameters that have defaults."""
    receiver, *parameters = inspect.signature(method).parameters.values()
    scope = {name: value for name, value in method.__globals__.items() if name not in method.__code__.co_varnames}
    scope |= {each.name: each.default for each in parameters if each.default is not each.empty}

    def value_of(tree: ast.expr) -> Any:
        return eval(compile(ast.Expression(tree), method.__code__.co_filename, "eval"), scope)

    found: dict[str, Any] = {}
    body = definition(method).body
    for statement in body if isinstance(body, list) else ():
        match statement:
            case ast.Assign([target], tree) | ast.AnnAssign(target, _, ast.expr() as tree):
                calls = [each.func for each in ast.walk(tree) if isinstance(each, ast.Call)]
                with suppress(Exception):  # It needs an argument or a local.
                    if all(isinstance(each, ast.Name) and isinstance(value_of(each), type) for each in calls):
                        found |= _attributes(receiver.name, target, value_of(tree))
    return found


def _attributes(receiver: str, target: ast.expr, value: Any) -> dict[str, Any]:
    if isinstance(target, ast.Tuple):
        parts = (_attributes(receiver, *each) for each in zip(target.elts, value, strict=True))
        return {**part for part in parts}
    return {target.attr: value} if isinstance(target, ast.Attribute) and ast.unparse(target.value) == receiver else {}
