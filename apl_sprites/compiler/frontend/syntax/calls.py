"""Lower calls. A function is written out in place, so its arguments can be of any type, and constants fold."""

import ast
import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import EnumMeta
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType
from typing import Any, NoReturn

from apl_sprites.api.declaration import Declaration
from apl_sprites.api.sprite import Actor, Sprite
from apl_sprites.compiler.frontend import comparisons, objects, operators, sequences, unstarted
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.attributes import attribute, by_class, is_mixed, split, those_with, varies_in_class
from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.builtins.folding import at_build_time
from apl_sprites.compiler.frontend.classes import class_of, special
from apl_sprites.compiler.frontend.context import BUILT_INS, Context, LimitReached, calls, syntax
from apl_sprites.compiler.frontend.convert import check_plain, contents, maxlen_of, peek, to_expr, to_stored
from apl_sprites.compiler.frontend.instances import call_generated, construct, replaced
from apl_sprites.compiler.frontend.operators import kind_of
from apl_sprites.compiler.frontend.source import (
    Definition,
    definition,
    is_compilable,
    is_ours,
    nonlocal_names,
    scope_of,
)
from apl_sprites.compiler.frontend.storage import (
    adopt_capacity,
    changeable,
    follow,
    given_up,
    is_local,
    stored_away,
)
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.frontend.syntax.arguments import keywords, positional
from apl_sprites.compiler.frontend.syntax.expressions import operand
from apl_sprites.compiler.frontend.syntax.parameters import (
    Arguments,
    Keywords,
    apply_defaults,
    bind_arguments,
    signature,
)
from apl_sprites.compiler.frontend.syntax.statements import run
from apl_sprites.compiler.frontend.syntax.targets import pinned
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr
from apl_sprites.compiler.ir.types import NUMERIC
from apl_sprites.compiler.model.values import (
    Bound,
    CallFrame,
    Closure,
    Coroutine,
    Dispatch,
    Indexed,
    Place,
    Value,
    describe,
    is_static,
)
from apl_sprites.compiler.model.world import MISSING, values_of
from apl_sprites.errors import did_you_mean
from apl_sprites.runtime.stdlib import builtins, chance, lists, standard

MAX_SITE_LENGTH = 1_000  # A call adds two steps.
MAX_REENTRY = 16
"""A generator's own code can be entered again from the loop that walks it, which is no recursion."""
MAX_SELF_USE = 4
"""So can a helper that takes a function, from that function."""
STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
REORDERING: set[object] = {lists.reverse, lists.rotate, lists.sort, chance.shuffle, *standard.REORDERING}


@syntax(ast.Call)
def _call(cx: Context, tree: ast.Call) -> Value:
    if cx.site.count(tree) >= MAX_SELF_USE and not is_ours(cx.frame.function.__code__.co_filename):
        _refuse_recursion(cx)
    callee = operand(cx, tree.func.value if isinstance(tree.func, ast.Attribute) else tree.func, tree.args)
    if isinstance(callee, Expr):
        callee = cx.capture(callee)
    args = positional(cx, None if isinstance(tree.func, ast.Attribute) else callee, tree.args)
    kwargs = keywords(cx, tree.keywords)
    if cx.env is None:
        return None
    callers = cx.mode["callers"] if is_ours(cx.frame.function.__code__.co_filename) else (*cx.mode["callers"], cx.where)
    with cx.within(tree), cx.having(call=tree, callers=callers):
        if isinstance(tree.func, ast.Attribute):
            return call_method(cx, callee, tree.func.attr, args, kwargs, tree.func)
        return cx.call(callee, *args, **kwargs)


def _refuse_recursion(cx: Context) -> NoReturn:
    cause = "this call leads back to itself, and a device cannot recurse"
    raise LimitReached(cx.where, cause, "Use a loop, with a list as the stack.")


def call_method(
    cx: Context, owner: Value, name: str, args: Arguments, kwargs: Keywords, place: ast.AST | None = None
) -> Value:
    if name in text.NAMES and (plain := operators.as_text(cx, owner)) is not owner and not special(cx, owner, name):
        owner = plain
    if varies_in_class(owner):
        return split_call(
            cx, those_with(cx, owner, name), lambda each: call_method(cx, each, name, args, kwargs, place)
        )
    held = peek(cx, owner)
    check_plain(cx, type(held))
    kind = "list" if isinstance(owner, Indexed) else kind_of(held)
    if kind == "tuple" and class_of(cx, owner) and name not in lists.READING:
        kind = "object"
        if name == "_replace":
            return replaced(cx, owner, **kwargs)
    if kind in NUMERIC and name in ("is_integer", "bit_length"):
        return cx.call(getattr(builtins, name), owner, *args)
    if kind == "str":
        return text.method(cx, owner, name, args, kwargs)
    if kind == "never" and name in lists.CHANGING + lists.READING:
        cx.refuse(f'this comes from a list that nothing is ever put in, so it has no "{name}"', "Fill the list.")
    if kind in ("list", "tuple"):
        return _list_method(cx, owner, name, args, kwargs)
    with cx.at(place or cx.where):
        method = attribute(cx, owner, name)
    return MISSING if method is MISSING else cx.call(method, *args, **kwargs)


@calls(Dispatch)
def _dispatch(cx: Context, callee: Dispatch, args: Arguments, kwargs: Keywords) -> Value:
    def call() -> Value:
        return call_method(cx, args[0], callee.name, args[1:], kwargs)

    return by_class(cx, args[0], call, split_call) if is_mixed(cx, args[0]) else call()


def _list_method(cx: Context, items: Value, name: str, args: Arguments, kwargs: Keywords) -> Value:
    if name == "copy" and maxlen_of(items) and not is_ours(cx.frame.function.__code__.co_filename):
        copied = changeable(cx, cx.call(list, items))
        adopt_capacity(cx, copied.cell, items)
        return copied
    if name in lists.READING:
        return cx.call(getattr(lists, name), items, *args, **kwargs)
    if name not in lists.CHANGING:
        cx.refuse(f'a list has no method "{name}"', did_you_mean(name, lists.CHANGING + lists.READING, "Its methods"))
    return _change_list(cx, changeable(cx, items), name, args, kwargs)


def _change_list(cx: Context, place: Place, name: str, args: Arguments, kwargs: Keywords) -> Value:
    if name == "append" and len(args) == 1 and is_local(args[0]):
        cx.call(lists.append, place, stored_away(cx, args[0]))
        follow(cx, args[0], place.inside(pinned(cx, "last", operators.binary(cx, "-", cx.call(len, place), 1))))
        return None
    args = [stored_away(cx, each) for each in args] if name in ("insert", "appendleft") else args
    result = cx.call(getattr(lists, name), place, *args, **kwargs)
    return given_up(contents(cx, result), place.cell)  # What is popped is no longer there.


def split_call(cx: Context, owner: Expr, use: Callable[[Value], Value]) -> Value:
    """As `split`, for calls. Scripts cannot be merged, so for them the class is tested again when they run."""
    scripts = []

    def plain(each: Value) -> Value:
        result = use(each)
        if isinstance(result, Coroutine):
            scripts.append(result)
            unstarted.note_run(cx, result)  # The merged script stands for it.
            return None
        return result

    result = split(cx, owner, plain)
    if not scripts:
        return result
    merged = Coroutine(
        lambda on_yield: split(cx, owner, lambda each: _yield_from(cx, use(each), on_yield)),
        choose=lambda start: split(cx, owner, lambda each: _if_script(use(each), start)),
        loops=len(cx.mode["loops"]),
    )
    return unstarted.watched(cx, merged) if scripts[0].call else merged


def _yield_from(cx: Context, result: Value, on_yield: Callable[[Value], Value]) -> Value:
    """`yield from result`, where one class's method may give a generator and another's a list or None."""
    if isinstance(result, Coroutine):
        return result.run(on_yield)
    if result is not None and result is not MISSING:
        sequences.iterate(cx, result, (), on_yield)
    return None


def _if_script(result: Value, start: Callable[[Coroutine], Value]) -> Value:
    return start(result) if isinstance(result, Coroutine) else None


@calls(Bound)
def _bound(cx: Context, callee: Bound, args: Arguments, kwargs: Keywords) -> Value:
    return cx.call(callee.function, callee.receiver, *args, **kwargs)


@calls(MethodType)
def _method(cx: Context, callee: MethodType, args: Arguments, kwargs: Keywords) -> Value:
    if callee in BUILT_INS:
        return _built_in(cx, callee, args, kwargs)
    return cx.call(callee.__func__, callee.__self__, *args, **kwargs)


@calls(partial)
def _partial(cx: Context, callee: partial[Any], args: Arguments, kwargs: Keywords) -> Value:
    return cx.call(callee.func, *callee.args, *args, **{**callee.keywords, **kwargs})


@calls(Expr)
def _chosen(cx: Context, callee: Expr, args: Arguments, kwargs: Keywords) -> Value:
    if method := special(cx, callee, "__call__"):
        return cx.call(method, *args, **kwargs)
    if callee.type.kind != "symbol":
        is_argument = is_ours(cx.frame.function.__code__.co_filename)
        remedy = "Give a function, as in lambda: self.x > 9." if is_argument else "Take away the brackets."
        cx.refuse(f"{describe(callee)} cannot be called", remedy)
    return split_call(cx, callee, lambda each: cx.call(each, *args, **kwargs))


def _built_in(cx: Context, callee: Any, args: Arguments, kwargs: Keywords) -> Value:
    handler = BUILT_INS[callee]
    if kwargs or len(args) + 1 != handler.__code__.co_argcount or handler.__code__.co_kwonlyargcount:
        bind_arguments(cx, callee.__name__, signature(handler), (cx, *args), kwargs)
    constants = (held if isinstance(held := peek(cx, arg), Mapping) and is_static(held) else arg for arg in args)
    return handler(cx, *constants, **kwargs)


@calls(FunctionType)
def _function(cx: Context, callee: FunctionType, args: Arguments, kwargs: Keywords) -> Value:
    if callee in BUILT_INS:
        return _built_in(cx, callee, args, kwargs)
    if not is_compilable(callee):
        return _other(cx, callee, args, kwargs)
    if callee.__code__.co_filename == "<string>" and args and class_of(cx, args[0]):
        call_generated(cx, callee, args[0], args[1:], kwargs)
        return None
    if not is_ours(callee.__code__.co_filename):
        cx.world.functions[callee] = None
    if cx.mode["noting"] and args and (callee in REORDERING or callee is lists.pop):
        return _noted_whole(cx, callee, changeable(cx, args[0]), args[1:], kwargs)
    code = callee.__code__
    if not (kwargs or code.co_kwonlyargcount or code.co_flags & STARRED) and len(args) == code.co_argcount:
        return inline(cx, callee, definition(callee), None, dict(zip(code.co_varnames, args, strict=False)))
    parameters = signature(callee, follow_wrapped=False)
    bound = bind_arguments(cx, _written_name(callee), parameters, args, kwargs)
    apply_defaults(bound)
    return inline(cx, callee, definition(callee), None, bound.arguments)


def _written_name(function: FunctionType) -> str:
    """As the user calls it. One of ours may be `list_` or `new_date`, to keep clear of Python's."""
    name = function.__name__
    return name.removeprefix("new_").strip("_") if is_ours(function.__code__.co_filename) else name


def _noted_whole(cx: Context, callee: FunctionType, items: Place, args: Arguments, kwargs: Keywords) -> Value:
    """Call `pop` or a reordering, and note it as one event. Its single steps would look like sharing."""
    with cx.having(noting=False):
        result = contents(cx, cx.call(callee, items, *args, **kwargs))
    sharing.note(cx, sharing.Change(*sharing.regions(items)))
    if callee in REORDERING:
        sharing.note(cx, sharing.Reorder(*sharing.regions(items)))
    elif to_stored(cx, result).type.items:
        at = to_expr(cx, [*args, *kwargs.values(), -1][0])
        popped = sharing.held_apart(cx, items.inside(at), "the item")
        cut = sharing.Cut(at, None if at is ops.number(-1) else ops.arithmetic("+", at, 1))
        sharing.note_store(cx, items.inside(cut), None)
        return sharing.taken_from(to_expr(cx, result), popped)
    return result


@calls(Closure)
def _closure(cx: Context, callee: Closure, args: Arguments, kwargs: Keywords) -> Value:
    spec, kinds = callee.tree.args, inspect.Parameter
    groups: list[tuple[Sequence[ast.arg | None], Any]] = [
        ([*spec.posonlyargs, *spec.args], kinds.POSITIONAL_OR_KEYWORD),
        ([spec.vararg], kinds.VAR_POSITIONAL),
        (spec.kwonlyargs, kinds.KEYWORD_ONLY),
        ([spec.kwarg], kinds.VAR_KEYWORD),
    ]
    parameters = [
        kinds(arg.arg, kind, default=callee.defaults.get(arg.arg, kinds.empty))
        for group, kind in groups
        for arg in group
        if arg
    ]
    bound = bind_arguments(cx, getattr(callee.tree, "name", "the lambda"), inspect.Signature(parameters), args, kwargs)
    apply_defaults(bound)
    return inline(cx, callee.frame.function, callee.tree, callee.frame, bound.arguments)


def inline(
    cx: Context, function: FunctionType, tree: Definition, parent: CallFrame | None, arguments: Keywords
) -> Value:
    assigned, yields = scope_of(tree)
    names = assigned.union(arguments)
    with cx.at_site(cx.unique_site(tree)):
        arguments = {name: pinned(cx, name, value) for name, value in arguments.items()}

    def lower(on_yield: Callable[[Value], Value] | None = None) -> Value:
        frame = CallFrame(
            function, names, len(cx.site), parent, on_yield, flow.JumpTarget(), shared=nonlocal_names(tree)
        )
        frame.first_argument = parent.first_argument if parent else next(iter(arguments.values()), None)
        cx.count_statement()  # A call that folds away takes time too.
        if len(cx.site) > MAX_SITE_LENGTH:
            cx.refuse("these helpers call each other too deeply", "Use a loop, or a table.")
        if cx.site.count(tree) > MAX_REENTRY:
            _refuse_recursion(cx)
        with cx.inside(frame), cx.at_site(cx.unique_site(tree)):
            if cx.env is not None:
                cx.env.update({(frame, name): value for name, value in arguments.items()})
            if isinstance(tree, ast.Lambda):
                result = cx.lower(tree.body)
            else:
                result = flow.block(cx, frame.returned, lambda: run(cx, tree.body))
        if cx.env and not isinstance(result, Closure | Coroutine):
            cx.env = {key: value for key, value in cx.env.items() if key[0] is not frame}
        return result

    if yields:
        script = Coroutine(lower, None if parent else function, list(arguments.values()), loops=len(cx.mode["loops"]))
        return script if is_ours(function.__code__.co_filename) else unstarted.watched(cx, script)
    return lower()


@calls(object)
def _other(cx: Context, callee: Any, args: Arguments, kwargs: Keywords) -> Value:
    if isinstance(callee, type | BuiltinFunctionType) and callee in BUILT_INS:
        return _built_in(cx, callee, args, kwargs)
    if isinstance(getattr(callee, "__wrapped__", None), FunctionType):
        start = len(cx.out)
        result = cx.call(callee.__wrapped__, *args, **kwargs)
        if hasattr(callee, "cache_info") and _changes_state(cx.out[start:]):
            cause = f"a device has no cache, so {callee.__name__} would change the game or draw a number at every call"
            cx.refuse(cause, "Keep the result in a field or a dict.")
        return result
    name = getattr(callee, "__name__", describe(callee))
    if isinstance(callee, type) and issubclass(callee, Sprite):
        return cx.call(Sprite.__new__, callee, *args, **kwargs)
    if isinstance(callee, type) and issubclass(callee, Actor):
        cx.refuse(f"{name}() makes nothing", f"Name a scene with no brackets, as in game.go({name}).")
    if isinstance(callee, type) and issubclass(callee, Declaration):
        cx.refuse(f"a {name} cannot be made while the game plays", "Make it at module level, or as a class attribute.")
    if method := special(cx, callee, "__call__"):
        return cx.call(method, *args, **kwargs)
    if not callable(callee):
        remedy = "Take away the brackets. A field may be hiding a method of the same name."
        cx.refuse(f"{name} cannot be called", remedy)
    if isinstance(callee, EnumMeta) and len(args) == 1:
        return _member_with(cx, callee, args[0])
    if isinstance(callee, type):
        check_plain(cx, callee)
    if isinstance(callee, type) and (
        objects.is_users(callee) or callee in objects.STANDS_FOR or hasattr(callee, "_fields")
    ):
        return construct(cx, callee, *args, **kwargs)
    if isinstance(callee, MethodDescriptorType) and args:
        return call_method(cx, args[0], name, args[1:], kwargs)
    return at_build_time(cx, callee, args, kwargs)


def _changes_state(body: Body) -> bool:
    return any(isinstance(each, Assign) and not each.var.temporary for each in walk.statements(body))


def _member_with(cx: Context, enum: Any, value: Value) -> Value:
    if not all(isinstance(member.value, Hashable) for member in enum):
        cx.refuse(f"{enum.__name__} has values that cannot be looked up", "Make them tuples, or loop over its members.")
    members = cx.world.remember(enum, lambda: {member.value: member for member in values_of(enum)})
    is_member = not is_compilable(enum._missing_.__func__) or comparisons.contains(cx, members, value)
    return flow.branch(
        cx, is_member, lambda: sequences.subscript(cx, members, value), lambda: cx.call(enum._missing_, value)
    )
