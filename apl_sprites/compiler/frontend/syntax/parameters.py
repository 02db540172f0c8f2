"""Match a call's arguments to a function's parameters."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache

from apl_sprites.compiler.frontend.attributes import entity_of
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.model.values import FreshDict, Value

Arguments = Sequence[Value]


Keywords = Mapping[str, Value]


signature = cache(inspect.signature)


def bind_arguments(
    cx: Context, name: str, parameters: inspect.Signature, args: Arguments, kwargs: Keywords
) -> inspect.BoundArguments:
    try:
        return parameters.bind(*args, **kwargs)
    except TypeError as error:
        names = [each for each in parameters.parameters if each not in ("cx", "self", "cls", "_")]
        lacks_self = args and entity_of(cx, args[0]) and not parameters.parameters
        remedy = f"A method begins def {name}(self)." if lacks_self else f"It takes ({', '.join(names)})."
        if "argument: 'self'" in str(error):
            remedy = f"Call it on one sprite or object, not on the class: self.{name}()."
        cx.refuse(f"{name} was called wrongly: {error}", remedy)


def apply_defaults(bound: inspect.BoundArguments) -> None:
    bound.apply_defaults()
    for name, parameter in bound.signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            bound.arguments[name] = FreshDict(bound.arguments[name])
