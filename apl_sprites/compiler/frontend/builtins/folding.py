"""Run a pure function of the standard library at build time."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import contents
from apl_sprites.compiler.frontend.sizes import check_call
from apl_sprites.compiler.frontend.syntax.parameters import Arguments, Keywords
from apl_sprites.compiler.model.values import Fresh, Value, describe, is_static
from apl_sprites.limits import MAX_TABLE_ITEMS

PURE_MODULES = ("math", "math.integer", "builtins", "operator", "_operator", "itertools", "string", "colorsys", None)


IMPURE = (print, input, open, exec, eval, id, hash)


INSTEAD = {
    **dict.fromkeys(["logging", "warnings", "pprint"], "Use print, which shows in tests and in the preview."),
    "sleep": "Use yield wait(seconds).",
    **dict.fromkeys(["time", "datetime"], "Read game.time, time.time(), datetime.now() or date.today()."),
    **dict.fromkeys(["random", "secrets", "uuid", "urandom"], "Use random.random, random.randint or random.choice."),
    **dict.fromkeys(["vars", "dir", "locals", "breakpoint"], "Print fields by name, or watch them in the preview."),
    **dict.fromkeys(["complex", "SimpleNamespace"], "Use a tuple or a dataclass."),
}
"""Remedies, by a function's name or its module's."""


def _module_of(owner: object) -> str:
    """The module of a built-in method's class. The method itself names none."""
    return (owner if isinstance(owner, type) else type(owner)).__module__


def at_build_time(cx: Context, callee: Any, args: Arguments, kwargs: Keywords) -> Value:
    """Call a pure function of the standard library whose arguments are known, and refuse any other call."""
    name, module = getattr(callee, "__qualname__", describe(callee)), getattr(callee, "__module__", None)
    args = [contents(cx, arg) for arg in args]
    owner = getattr(callee, "__self__", None)
    is_pure = module in PURE_MODULES and callee not in IMPURE and _module_of(owner) in PURE_MODULES
    if not (is_pure and all(map(is_static, [*args, *kwargs.values()]))):
        remedy = "If its result never changes, call it at module level and keep that."
        if not all(map(is_static, [*args, *kwargs.values()])):
            remedy = "Write it as a loop or a comprehension. docs/language.md lists the functions that work."
        remedy = INSTEAD.get(name) or INSTEAD.get(module or _module_of(owner), remedy)
        if module == "_sitebuiltins" or callee is sys.exit:
            cx.refuse("only the player can end a game", "Call game.restart(), or game.go to a last scene.")
        prefix = f"{module.lstrip('_')}." if module and module != "builtins" and not isinstance(callee, type) else ""
        cx.refuse(f"{prefix}{name} cannot be used while the game plays", remedy)
    check_call(cx, callee, args)
    try:
        result = callee(*args, **kwargs)
    except Exception as error:
        cx.refuse(f"{name} fails here: {error}", "Check its arguments.")
    if isinstance(result, Iterator):
        result = tuple(islice(result, MAX_TABLE_ITEMS + 1))
        if len(result) > MAX_TABLE_ITEMS:
            cx.refuse(f"{name} gives more than {MAX_TABLE_ITEMS} items", "Count in a while loop.")
    return Fresh(result) if isinstance(result, list) else result
