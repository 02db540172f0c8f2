"""Lower each kind of statement."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from apl_sprites.compiler.frontend import operators, sequences, unstarted
from apl_sprites.compiler.frontend.aliasing.aliases import same_place
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.classes import classes_of, special
from apl_sprites.compiler.frontend.context import Context, LimitReached, syntax
from apl_sprites.compiler.frontend.convert import peek
from apl_sprites.compiler.frontend.objects import class_member, is_users, user_method
from apl_sprites.compiler.frontend.source import assigned_names, count_of, has_yield
from apl_sprites.compiler.frontend.storage import as_frozen, can_change, changeable, is_frozen
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.frontend.syntax.expressions import closure, operand, test
from apl_sprites.compiler.frontend.syntax.targets import assign, bind_local, pinned
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.model.values import Bound, CallFrame, Coroutine, Place, Value, Wait
from apl_sprites.compiler.model.world import MISSING
from apl_sprites.errors import BuildError
from apl_sprites.runtime.stdlib import lists, standard

ITERATORS = ("iter", "zip", "enumerate", "reversed")
"""These are lowered as sequences, which could be walked twice."""


def run(cx: Context, body: Sequence[ast.stmt]) -> None:
    """An error may only mean that a fact is not known yet, so note it and go on, to learn what can be learnt."""
    for tree in body:
        if cx.env is None:
            return
        before = cx.env
        try:
            cx.lower(tree)
        except LimitReached:
            raise
        except BuildError as error:
            cx.world.round.errors.append(error)
            cx.env = before


@syntax(ast.Pass, ast.Global, ast.Nonlocal)
def _pass(_: Context, __: ast.stmt) -> None:
    pass


@syntax(ast.Expr)
def _expression(cx: Context, tree: ast.Expr) -> None:
    if isinstance(tree.value, ast.BoolOp):
        test(cx, tree.value)
        return
    value = cx.lower(tree.value)
    call = ast.unparse(tree.value) if isinstance(value, Coroutine | Wait) else ""
    if isinstance(value, Wait):
        cx.refuse("wait does nothing without yield", f"Write yield {call}.")
    if isinstance(value, Coroutine):
        beside = f", or start_script({call})" if value.function or value.choose else ""
        cx.refuse("calling a script does not run it", f"Write yield {call} to wait for it{beside}.")
    if isinstance(tree.value, ast.Attribute) and isinstance(value, Bound):
        cx.refuse("this names a method, and does not call it", f"Write {ast.unparse(tree.value)}().")


@syntax(ast.Assign)
def _assign(cx: Context, tree: ast.Assign) -> None:
    value = cx.lower(tree.value)
    if getattr(getattr(tree.value, "func", None), "id", None) in ITERATORS and not isinstance(value, Coroutine):
        value = cx.call(standard.chain, value) if isinstance(tree.targets[0], ast.Name) else value
    if len(tree.targets) > 1:
        value = pinned(cx, "value", value)
    for target in tree.targets:
        unstarted.check_assignment(cx, target, value)
        assign(cx, target, value)


@syntax(ast.AnnAssign)
def _annotated(cx: Context, tree: ast.AnnAssign) -> None:
    if tree.value:
        value = cx.lower(tree.value)
        unstarted.check_assignment(cx, tree.target, value)
        assign(cx, tree.target, value)


class _Target(NamedTuple):
    """The left side of an augmented assignment, whose parts have been evaluated."""

    old: Value
    write: Callable[[Value], object]
    has_setter: bool = False
    """Python assigns the result back even if it is the same object, which the user's setter would notice."""


def _target_of(cx: Context, tree: ast.AugAssign) -> _Target:
    match target := tree.target:
        case ast.Name(id=name):
            return _Target(cx.lower_as(ast.Name(name, ast.Load()), target), partial(bind_local, cx, name))
        case ast.Attribute(attr=name):
            owner = pinned(cx, "owner", cx.lower(target.value))
            has_setter = any(isinstance(class_member(cls, name), property) for cls in classes_of(cx, owner))
            return _Target(attribute(cx, owner, name), partial(assign_attribute, cx, owner, name), has_setter)
        case ast.Subscript():
            owner = operand(cx, target.value, [target.slice, tree.value])
            at = pinned(cx, "index", cx.lower(target.slice))
            has_setter = any(is_users(cls) and user_method(cls, "__setitem__") for cls in classes_of(cx, owner))
            write = partial(sequences.assign_item, cx, owner, at)
            return _Target(sequences.subscript(cx, owner, at), write, has_setter)


def _in_place(cx: Context, op: str, old: Value, value: Value) -> Value:
    """What an operator such as `+=` gives. It changes a list, or an object that has the method, in place."""
    if is_frozen(cx, old):
        new = operators.binary(cx, op, old, value)
        return as_frozen(cx, new) if can_change(cx, new) else new
    if method := special(cx, old, f"__i{operators.SPECIAL[op]}__"):
        return cx.call(method, value)
    if op in ("+", "*") and operators.kind_of(peek(cx, old)) == "list":
        cx.call(lists.extend if op == "+" else lists.multiply, changeable(cx, old), value)
        return old
    return operators.binary(cx, op, old, value)


@syntax(ast.AugAssign)
def _augmented(cx: Context, tree: ast.AugAssign) -> None:
    with cx.at(tree.target):
        old, write, has_setter = _target_of(cx, tree)
    if has_setter or count_of(tree.value, ast.Call):
        old = pinned(cx, "this value", old)
    value = cx.lower(tree.value)
    with cx.within(tree):
        new = _in_place(cx, operators.BINARY[type(tree.op)][0], old, value)
        was_replaced = isinstance(old, Place) and any(borrow.displaced for borrow in old.borrows)
        is_still_there = isinstance(tree.target, ast.Name) or not was_replaced
        if has_setter or not (is_still_there and can_change(cx, old) and (new is old or _is_itself(cx, new, old))):
            write(new)


def _is_itself(cx: Context, new: Value, old: Value) -> bool:
    return isinstance(new, Place) and isinstance(old, Place) and same_place(cx, new, old) is ops.TRUE


@syntax(ast.Delete)
def _delete(cx: Context, tree: ast.Delete) -> None:
    for target in tree.targets:
        if isinstance(target, ast.Name) and cx.env is not None:
            cx.env.pop((cx.frame, target.id), None)
            continue
        if not isinstance(target, ast.Subscript):
            cx.refuse("del works only on items and locals", "Assign None. To remove a sprite, call its destroy method.")
        items, at = cx.lower(target.value), cx.lower(target.slice)
        with cx.within(target):
            if method := special(cx, items, "__delitem__"):
                cx.call(method, at)
            elif isinstance(at, slice):
                sequences.assign_item(cx, items, at, ())
            else:
                cx.call(lists.pop, items, at)


@syntax(ast.If)
def _if(cx: Context, tree: ast.If) -> None:
    flow.branch(cx, test(cx, tree.test), lambda: run(cx, tree.body), lambda: run(cx, tree.orelse))


def _loop(
    cx: Context, tree: ast.For | ast.While, lower: Callable[[Callable[[], None], list[tuple[CallFrame, str]]], None]
) -> None:
    frame, leave = cx.frame, flow.JumpTarget()

    def turn() -> None:
        again = flow.JumpTarget()
        frame.loops.append((leave, again))
        try:
            flow.block(cx, again, lambda: run(cx, tree.body))
        finally:
            frame.loops.pop()

    def whole() -> None:
        header = tree.target if isinstance(tree, ast.For) else tree.test
        lower(turn, [(frame.holding(name) or frame, name) for name in assigned_names(header, *tree.body)])
        run(cx, tree.orelse)

    flow.block(cx, leave, whole)


def _loop_items(cx: Context, tree: ast.expr) -> Value:
    """What a loop goes through. A list that is written out is walked as a tuple, which copies no item."""
    if isinstance(tree, ast.List) and not any(isinstance(each, ast.Starred) for each in tree.elts):
        return tuple(map(cx.lower, tree.elts))
    return cx.lower(tree)


@syntax(ast.For)
def _for(cx: Context, tree: ast.For) -> None:
    iterable = _loop_items(cx, tree.iter)

    def lower(turn: Callable[[], None], assigned: list[tuple[CallFrame, str]]) -> None:
        def each(item: Value) -> None:
            assign(cx, tree.target, item)
            turn()

        with cx.at(tree.iter):
            sequences.iterate(cx, iterable, assigned, each, compact=has_yield(*tree.body) or _is_long(tree))

    _loop(cx, tree, lower)


def _is_long(tree: ast.For) -> bool:
    return count_of(tree, ast.Call, ast.For, ast.While) > 6


@syntax(ast.While)
def _while(cx: Context, tree: ast.While) -> None:
    endless = isinstance(tree.test, ast.Constant) and tree.test.value
    if endless and not count_of(tree, ast.Break, ast.Return, ast.Yield, ast.YieldFrom):
        cx.refuse(
            "this loop can never end, and would freeze the screen", "Put a yield in it, to go on in the next tick."
        )
    _loop(cx, tree, lambda turn, assigned: loops.repeat(cx, lambda: test(cx, tree.test), assigned, turn))


@syntax(ast.Break, ast.Continue)
def _leave(cx: Context, tree: ast.Break | ast.Continue) -> None:
    flow.jump(cx, cx.frame.loops[-1][isinstance(tree, ast.Continue)])


@syntax(ast.Return)
def _return(cx: Context, tree: ast.Return) -> None:
    value = cx.lower(tree.value) if tree.value else None
    if cx.env is not None:
        flow.jump(cx, cx.frame.returned, value)


@syntax(ast.FunctionDef)
def _nested_function(cx: Context, tree: ast.FunctionDef) -> None:
    if tree.decorator_list:
        cx.refuse("a function inside a method cannot have a decorator", "Make it a method of the class.")
    bind_local(cx, tree.name, closure(cx, tree))


@syntax(ast.Assert)
def _assert(cx: Context, tree: ast.Assert) -> None:
    said = tree.msg.value if isinstance(tree.msg, ast.Constant) else ast.unparse(tree.test)
    flow.when(cx, operators.negate(cx, test(cx, tree.test)), lambda: cx.raise_fault(f"this assertion failed: {said!s}"))


@syntax(ast.Raise)
def _raise(cx: Context, tree: ast.Raise) -> None:
    """The fault ends the handler. Returning too lets the function's result be that of its other ways out."""
    cx.raise_fault(f"this raised {ast.unparse(tree.exc) if tree.exc else 'an exception'}")
    flow.jump(cx, cx.frame.returned, MISSING)


@syntax(ast.Yield, ast.YieldFrom)
def _yield(cx: Context, tree: ast.Yield | ast.YieldFrom) -> Value:
    on_yield = cx.frame.on_yield
    assert on_yield
    value = cx.lower(tree.value) if tree.value else None
    with cx.within(tree):
        if isinstance(tree, ast.Yield):
            return on_yield(value)
        if isinstance(value, Coroutine):
            return value.run(on_yield)
        if isinstance(value, Wait):
            return on_yield(value)
        sequences.iterate(cx, value, (), on_yield)
        return None
