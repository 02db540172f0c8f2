"""Make a sprite by calling its class or its `spawn`, and run its `__init__`."""

import inspect
from collections.abc import Mapping

from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.engine import spawning
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import contents
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.source import has_yield_in
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model.values import Value


def _made(cx: Context, cls: type[Sprite], fields: Mapping[str, Value], /, *args: Value, **kwargs: Value) -> Expr:
    sprite = spawning.spawn(cx, cx.world.entity(cls), fields)
    if has_yield_in(initialiser := inspect.getattr_static(cls, "__init__")):
        cx.refuse(f"{cls.__name__}'s __init__ cannot yield", "Do what takes time in start.")
    if initialiser is not Sprite.__init__:
        flow.when(cx, truth(cx, sprite), lambda: cx.call(initialiser, sprite, *args, **kwargs))
    return sprite


@built_in(vars(Sprite)["spawn"].__func__)
def spawn(cx: Context, cls: type[Sprite], /, *positional: Value, **fields: Value) -> Expr:
    """Maps and timed events spawn in this way too."""
    parameters = list(inspect.signature(cls.__init__).parameters.values())[1:]
    if needed := [each.name for each in parameters if each.default is each.empty and str(each)[0] != "*"]:
        remedy = f"Call {cls.__name__}({', '.join(needed)}), or give its parameters defaults."
        cx.refuse(f"nothing here gives {cls.__name__}'s __init__ its {needed[0]}", remedy)
    if positional:
        cx.refuse("spawn takes fields by name", f"Write {cls.__name__}.spawn(x=..., y=...).")
    # A keyword that __init__ names is its argument. Otherwise its default would overwrite the field.
    taken = {each.name: fields.pop(each.name) for each in parameters if each.name in fields}
    return _made(cx, cls, fields, **taken)


@built_in(Sprite.__new__)
def _call_class(cx: Context, cls: type[Sprite], /, *args: Value, **kwargs: Value) -> Expr:
    if cls.__init__ is Sprite.__init__:
        return spawn(cx, cls, *args, **kwargs)
    return _made(cx, cls, {}, *args, **kwargs)


@built_in(Sprite.__init__)
def _initialise(cx: Context, self: Value, /, **fields: Value) -> None:
    for name, value in fields.items():
        assign_attribute(cx, self, name, contents(cx, value))
