"""Lower calls. A function is written out in place, so its arguments can be of any type, and constants fold."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from enum import EnumMeta
from functools import cache, partial
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from apl_sprites.api.declaration import Declaration
from apl_sprites.api.sprite import Actor
from apl_sprites.behaviour import lists
from apl_sprites.compiler.front import flow, sequences, text
from apl_sprites.compiler.front.attributes import attribute, split, varies_in_class
from apl_sprites.compiler.front.context import BUILT_INS, Context, calls, syntax
from apl_sprites.compiler.front.convert import contents, describe, to_expr
from apl_sprites.compiler.front.expressions import spread
from apl_sprites.compiler.front.operators import kind_of
from apl_sprites.compiler.front.source import Definition, assigned_names, definition, has_yield, is_compilable, is_ours
from apl_sprites.compiler.front.statements import run
from apl_sprites.compiler.front.storage import changeable
from apl_sprites.compiler.front.targets import bind_local, pinned
from apl_sprites.compiler.front.values import Bound, Closure, Coroutine, Frame, Fresh, Indexed, Value, is_static
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.errors import did_you_mean

Arguments = Sequence[Value]
Keywords = Mapping[str, Value]
PURE_MODULES = ("math", "builtins", "operator", "_operator", "itertools", "string", "colorsys", None)
IMPURE = (print, input, open, exec, eval, id, hash)
signature = cache(inspect.signature)


@syntax(ast.Call)
def _call(cx: Context, tree: ast.Call) -> Value:
    if tree in cx.site and not is_ours(cx.frame.function.__code__.co_filename):
        cx.refuse(
            "this call leads back to itself, and a device cannot recurse", "Use a loop, with a list as the stack."
        )
    callee = cx.lower(tree.func.value if isinstance(tree.func, ast.Attribute) else tree.func)
    if isinstance(callee, Expr):
        callee = cx.capture(callee)
    args = spread(cx, tree.args)
    kwargs = {}
    for keyword in tree.keywords:
        value = cx.lower(keyword.value)
        if keyword.arg is None and not isinstance(value, Mapping):
            cx.refuse("** needs a constant dict", "Name the arguments one by one.")
        kwargs.update({keyword.arg: value} if keyword.arg else value)
    if cx.env is None:
        return None
    with cx.having(site=(*cx.site, tree), tree=tree):
        if isinstance(tree.func, ast.Attribute):
            return call_method(cx, callee, tree.func.attr, args, kwargs, tree.func)
        return cx.call(callee, *args, **kwargs)


def call_method(
    cx: Context, owner: Value, name: str, args: Arguments, kwargs: Keywords, place: ast.AST | None = None
) -> Value:
    if varies_in_class(owner):
        return split_call(cx, owner, lambda each: call_method(cx, each, name, args, kwargs, place))
    kind = "list" if isinstance(owner, Indexed) else kind_of(owner if isinstance(owner, Expr) else _peek(cx, owner))
    if isinstance(owner, Mapping) and name == "get":
        return sequences.from_mapping(cx, owner, *args, *[None] * (len(args) == 1))
    if isinstance(owner, Mapping | set) and name not in ("keys", "values", "items", "copy"):
        cx.refuse(f"a {describe(owner)} is constant in a game", "Use a list or fields for what changes.")
    if kind == "str":
        return text.method(cx, owner, name, args, kwargs)
    if kind in ("list", "tuple") and not hasattr(owner, "_fields"):
        if name not in lists.CHANGING + lists.READING:
            cx.refuse(
                f'a list has no method "{name}"', did_you_mean(name, lists.CHANGING + lists.READING, "Its methods")
            )
        return cx.call(
            getattr(lists, name), changeable(cx, owner) if name in lists.CHANGING else owner, *args, **kwargs
        )
    with cx.at(place or cx.where):
        method = attribute(cx, owner, name)
    return cx.call(method, *args, **kwargs)


def _peek(cx: Context, value: Value) -> Value:
    with cx.having(out=[]):
        return contents(cx, value)


def split_call(cx: Context, owner: Expr, use: Callable[[Value], Value]) -> Value:
    """Scripts cannot be merged into one value, so for them the choice of class is made again when they run."""
    scripts = []

    def plain(each: Value) -> Value:
        result = use(each)
        if isinstance(result, Coroutine):
            scripts.append(result)
            return None
        return result

    result = split(cx, owner, plain)
    if not scripts:
        return result
    return Coroutine(
        lambda on_yield: split(cx, owner, lambda each: use(each).run(on_yield)),
        choose=lambda start: split(cx, owner, lambda each: start(use(each))),
    )


@calls(Bound)
def _bound(cx: Context, callee: Bound, args: Arguments, kwargs: Keywords) -> Value:
    return cx.call(callee.function, callee.receiver, *args, **kwargs)


@calls(MethodType)
def _method(cx: Context, callee: MethodType, args: Arguments, kwargs: Keywords) -> Value:
    if callee in BUILT_INS:
        return _built_in(cx, callee, args, kwargs)
    return cx.call(callee.__func__, callee.__self__, *args, **kwargs)


@calls(partial)
def _partial(cx: Context, callee: "partial[Any]", args: Arguments, kwargs: Keywords) -> Value:
    return cx.call(callee.func, *callee.args, *args, **{**callee.keywords, **kwargs})


@calls(Expr)
def _chosen(cx: Context, callee: Expr, args: Arguments, kwargs: Keywords) -> Value:
    if callee.type.kind != "symbol":
        cx.refuse(f"{describe(callee)} cannot be called", "Take away the brackets.")
    return split_call(cx, callee, lambda each: cx.call(each, *args, **kwargs))


def _bind(
    cx: Context, name: str, parameters: inspect.Signature, args: Arguments, kwargs: Keywords
) -> inspect.BoundArguments:
    try:
        return parameters.bind(*args, **kwargs)
    except TypeError as error:
        names = [each for each in parameters.parameters if each not in ("cx", "self", "cls", "_")]
        cx.refuse(f"{name} was called wrongly: {error}", f"It takes ({', '.join(names)}).")


def _built_in(cx: Context, callee: Any, args: Arguments, kwargs: Keywords) -> Value:
    handler = BUILT_INS[callee]
    _bind(cx, callee.__name__, signature(handler), (cx, *args), kwargs)
    return handler(cx, *args, **kwargs)


@calls(FunctionType)
def _function(cx: Context, callee: FunctionType, args: Arguments, kwargs: Keywords) -> Value:
    if callee in BUILT_INS:
        return _built_in(cx, callee, args, kwargs)
    if not is_compilable(callee):
        return _other(cx, callee, args, kwargs)
    if not is_ours(callee.__code__.co_filename):
        cx.world.functions[callee] = None
    parameters = signature(callee, follow_wrapped=False)
    bound = _bind(cx, callee.__name__.rstrip("_"), parameters, args, kwargs)
    bound.apply_defaults()
    return _inline(cx, callee, definition(callee), None, bound.arguments)


@calls(Closure)
def _closure(cx: Context, callee: Closure, args: Arguments, kwargs: Keywords) -> Value:
    spec, kinds = callee.tree.args, inspect.Parameter
    groups = [
        ([*spec.posonlyargs, *spec.args], kinds.POSITIONAL_OR_KEYWORD),
        ([spec.vararg], kinds.VAR_POSITIONAL),
        (spec.kwonlyargs, kinds.KEYWORD_ONLY),
        ([spec.kwarg], kinds.VAR_KEYWORD),
    ]
    parameters = [
        kinds(arg.arg, kind, default=callee.defaults.get(arg.arg, kinds.empty))
        for group, kind in groups
        for arg in group  # type: ignore[attr-defined]
        if arg
    ]
    bound = _bind(cx, getattr(callee.tree, "name", "the lambda"), inspect.Signature(parameters), args, kwargs)
    bound.apply_defaults()
    return _inline(cx, callee.frame.function, callee.tree, callee.frame, bound.arguments)


def _inline(cx: Context, function: FunctionType, tree: Definition, parent: Frame | None, arguments: Keywords) -> Value:
    body = tree.body if isinstance(tree, ast.FunctionDef) else [tree.body]
    names = assigned_names(*body) | frozenset(arguments)
    arguments = {name: pinned(cx, name, value) for name, value in arguments.items()}

    def lower(on_yield: Callable[[Value], Value] | None = None) -> Value:
        frame = Frame(function, names, len(cx.site), parent, on_yield, flow.Label())
        frame.first_argument = parent.first_argument if parent else next(iter(arguments.values()), None)
        with cx.having(frame=frame, site=(*cx.site, tree)):
            for name, value in arguments.items():
                bind_local(cx, name, value)
            if isinstance(tree, ast.Lambda):
                result = cx.lower(tree.body)
            else:
                result = flow.block(cx, frame.returned, lambda: run(cx, tree.body))
        if cx.env and not isinstance(result, Closure | Coroutine):
            cx.env = {key: value for key, value in cx.env.items() if key[0] is not frame}
        return result

    if has_yield(*body):
        return Coroutine(lower, None if parent else function, list(arguments.values()))
    return lower()


@calls(object)
def _other(cx: Context, callee: Any, args: Arguments, kwargs: Keywords) -> Value:
    if isinstance(callee, type | BuiltinFunctionType) and callee in BUILT_INS:
        return _built_in(cx, callee, args, kwargs)
    if isinstance(getattr(callee, "__wrapped__", None), FunctionType):
        return cx.call(callee.__wrapped__, *args, **kwargs)
    name = getattr(callee, "__name__", describe(callee))
    if isinstance(callee, type) and issubclass(callee, Actor):
        cx.refuse(
            f"{name}() makes nothing", f"Write {name}.spawn(x=..., y=...) for a sprite, or game.go({name}) for a scene."
        )
    if isinstance(callee, type) and issubclass(callee, Declaration):
        cx.refuse(f"a {name} cannot be made while the game plays", "Make it at module level, or as a class attribute.")
    if not callable(callee):
        cx.refuse(
            f"{name} cannot be called", "Take away the brackets. A field may be hiding a method of the same name."
        )
    if isinstance(callee, type) and issubclass(callee, tuple) and hasattr(callee, "_fields"):
        bound = _bind(cx, name, signature(callee), args, kwargs)
        bound.apply_defaults()
        made = callee(*(contents(cx, value) for value in bound.arguments.values()))
        return made if is_static(made) else to_expr(cx, made)
    if isinstance(callee, EnumMeta) and len(args) == 1:
        return sequences.from_mapping(cx, cx.world.memo.setdefault(callee, {m.value: m for m in callee}), args[0])  # type: ignore[var-annotated]
    return at_build_time(cx, callee, args, kwargs)


def at_build_time(cx: Context, callee: Any, args: Arguments, kwargs: Keywords) -> Value:
    """A pure function of the standard library can be run now, if its arguments are known."""
    name, module = getattr(callee, "__qualname__", describe(callee)), getattr(callee, "__module__", None)
    args = [contents(cx, arg) for arg in args]
    owner = getattr(callee, "__self__", None)
    is_pure = module in PURE_MODULES and callee not in IMPURE and type(owner).__module__ == "builtins"
    if not (is_pure and all(map(is_static, [*args, *kwargs.values()]))):
        remedy = "Call it at module level and keep the result, or see docs/language.md for what works."
        if isinstance(callee, type) and module not in PURE_MODULES:
            remedy = "Keep state in sprites and the game, and records in a NamedTuple."
        elif module in ("time", "datetime"):
            remedy = "Use yield wait(seconds), or read game.time."
        prefix = f"{module}." if module and module != "builtins" and not isinstance(callee, type) else ""
        cx.refuse(f"{prefix}{name} cannot be used while the game plays", remedy)
    try:
        result = callee(*args, **kwargs)
    except Exception as error:
        cx.refuse(f"{name} fails here: {error}", "Check its arguments.")
    return Fresh(result) if isinstance(result, list) else result
