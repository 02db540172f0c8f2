"""Run handlers, and start, stop and resume scripts."""

import inspect
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from types import FunctionType

from apl_sprites.api import scripts as api
from apl_sprites.compiler.frontend import unstarted
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.attributes import attribute, cell_of, entity_of, field, split, varies_in_class
from apl_sprites.compiler.frontend.context import Context, built_in, procedure
from apl_sprites.compiler.frontend.convert import locate, settle, to_expr
from apl_sprites.compiler.frontend.operators import negate, truth
from apl_sprites.compiler.frontend.source import definition, is_ours, method_place
from apl_sprites.compiler.frontend.storage import store, widen
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.frontend.syntax.calls import inline
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Call, CoroutineState, Effect, Expr, Procedure, Try, Yield
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import (
    Bound,
    Coroutine,
    FreshDict,
    Instance,
    Place,
    Value,
    Wait,
    describe,
    is_static,
)
from apl_sprites.compiler.model.world import MISSING, Cell, Entity
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import stage


@dataclass(frozen=True)
class ScriptVariant:
    """A script, specialised. `fixed` has the arguments that are known at build time, and MISSING for others."""

    function: FunctionType
    fixed: tuple[Hashable, ...]


OWNER = sentinel("OWNER")
"""In `ScriptVariant.fixed`, the sprite that runs the script."""
NO_KEYWORDS = sentinel("NO_KEYWORDS")
"""In `ScriptVariant.fixed`, an empty `**kwargs`, which a decorator can pass on."""


def _cell(cx: Context, entity: Entity, script: ScriptVariant, role: str) -> Cell:
    number = entity.scripts.index(script)
    cell = cell_of(cx, entity, f"_{role}.{script.function.__name__}{number}")
    cell.inherited = False
    if role in ("wake", "place"):
        widen(cx, cell, INT)
    return cell


def call_on(cx: Context, callee: Procedure, owner: Value) -> None:
    """Call a procedure on a sprite or a stage. The caller must know that a sprite is still in its slot."""
    cx.emit(Call(cx.where, callee, locate(cx, to_expr(cx, owner), callee.pool)[0] if callee.pool else None))


def _procedure(cx: Context, entity: Entity, script: ScriptVariant) -> Procedure:
    def build(cx: Context) -> None:
        cx.is_script = True
        prologue = len(cx.out)
        wake, place = (_cell(cx, entity, script, role) for role in ("wake", "place"))
        made = cx.world.round.procedures[cx.key]
        made.coroutine = CoroutineState(cx.where, place, wake, cx.world.clock, prologue)
        arguments = {
            name: _argument(cx, entity, script, number)
            for number, name in enumerate(inspect.signature(script.function, follow_wrapped=False).parameters)
        }
        _on_yield(cx, inline(cx, script.function, definition(script.function), None, arguments))

    return procedure(cx.world, entity, script.function.__name__, build, script)


def _argument(cx: Context, entity: Entity, script: ScriptVariant, number: int) -> Value:
    fixed = script.fixed[number]
    if fixed is MISSING:
        return field(cx, _cell(cx, entity, script, f"arg{number}"), cx.actor)
    return cx.actor if fixed is OWNER else FreshDict() if fixed is NO_KEYWORDS else fixed


def _on_yield(cx: Context, value: Value) -> Value:
    if isinstance(value, Coroutine):
        return value.run(lambda inner: _on_yield(cx, inner))
    if value is not None and not isinstance(value, Wait):
        cx.refuse(f"a script cannot yield {describe(value)}", "Write yield by itself, or yield wait(seconds).")
    if value is None or value.ticks == 1:
        cx.world.solver.learn(facts.YieldsEveryTick(cx.key))
    if cx.env is not None:
        cx.emit(Yield(cx.where, ops.bare(to_expr(cx, value.ticks if value else 1))))
    return None


def start(cx: Context, coroutine: Coroutine, again: Expr = ops.TRUE) -> None:
    """Start a script, and run it to its first yield. Unless `again` holds, one that is running is left alone."""
    unstarted.note_run(cx, coroutine)
    if coroutine.choose:
        coroutine.choose(lambda each: start(cx, each, again))
        return
    if coroutine.function is None:
        cx.refuse("only a method or a function can be started as a script", "Make this a method of the class.")
    first: Value = coroutine.arguments[0] if coroutine.arguments else None
    if varies_in_class(first) and first.type.kind == "sprite":
        rest = coroutine.arguments[1:]
        split(cx, first, lambda each: start(cx, Coroutine(coroutine.run, coroutine.function, [each, *rest]), again))
        return
    owner = first if entity_of(cx, first) else cx.actor
    entity = entity_of(cx, owner)
    assert entity
    built_in_ = is_ours(coroutine.function.__code__.co_filename)
    script = ScriptVariant(coroutine.function, tuple(_fixed(each, owner, built_in_) for each in coroutine.arguments))
    if script not in entity.scripts:
        cx.world.solver.update(entity, scripts=(*entity.scripts, script))
    wake = _cell(cx, entity, script, "wake")

    def begin() -> None:
        for number, (value, fixed) in enumerate(zip(coroutine.arguments, script.fixed, strict=True)):
            if fixed is MISSING:
                cell = _cell(cx, entity, script, f"arg{number}")
                store(cx, cell, owner, value)
                if cell.type.items:
                    sharing.note_store(cx, Place.of(cell, owner), value)
        callee = _procedure(cx, entity, script)
        recursive = callee in cx.world.round.unfinished  # Then it begins in the next tick.
        store(cx, _cell(cx, entity, script, "place"), owner, 0)
        store(cx, wake, owner, ops.arithmetic("+", ops.read(cx.world.clock), int(recursive)))
        if not recursive:
            cx.world.solver.learn(facts.CallsOut(cx.key))
            call_on(cx, callee, owner)

    def if_idle() -> None:
        is_idle = again is ops.TRUE or negate(cx, truth(cx, field(cx, wake, owner)))
        flow.when(cx, is_idle if again.constant else ops.or_(again, to_expr(cx, is_idle)), begin)

    flow.when(cx, truth(cx, owner), if_idle)


def _fixed(value: Value, owner: Value, is_built_in: bool) -> Value:
    """An argument's entry in `ScriptVariant.fixed`. Only built-ins, such as tweens, specialise on constants."""
    if value is owner:
        return OWNER
    if isinstance(value, Place) and isinstance(value.fixed, FreshDict) and not value.fixed and not value.cell.mutated:
        return NO_KEYWORDS
    if isinstance(value, Instance) or (is_built_in and is_static(value) and not isinstance(value, int | float)):
        return value
    return MISSING


def resume(cx: Context) -> None:
    """The step in which an entity's scripts go on."""
    entity = cx.entity
    cx.world.solver.depend(entity)
    for script in entity.scripts:
        callee = _procedure(cx, entity, script)

        def go_on(callee: Procedure = callee, script: ScriptVariant = script) -> None:
            if not cx.world.solver.holds(facts.YieldsEveryTick((entity, script.function.__name__, script))):
                cx.emit(Effect(cx.where, "seldom"))
            cx.emit(Call(cx.where, callee, SELF if entity.pool else None))

        wake = ops.read(_cell(cx, entity, script, "wake"), SELF if entity.pool else None)
        due = ops.compare("==", wake, ops.read(cx.world.clock))
        if entity.pool and entity.solver.holds(facts.IsDestroyed(entity)) and script is not entity.scripts[0]:
            due = ops.and_(due, ops.truth(ops.read(entity.pool.born, SELF)))  # An earlier script may have destroyed it.
        flow.when(cx, due, go_on)


def invoke(cx: Context, owner: Value, name: str, arguments: Sequence[Value] = (), again: Expr = ops.TRUE) -> None:
    """Run a handler, with as many of the arguments as it takes. A fault ends it, and its caller goes on."""
    method = attribute(cx, owner, name)
    if isinstance(method, Bound):
        code = method.function.__code__
        if not code.co_flags & inspect.CO_VARARGS:
            arguments = arguments[: max(code.co_argcount - 1, 0)]
    with cx.at(method_place(getattr(method, "function", None)) or cx.where), cx.within(name):
        handler = Try(cx.where, [])
        cx.emit(handler)
        with cx.into(handler.body):
            result = cx.call(method, *arguments)
            if isinstance(result, Coroutine):
                start(cx, result, again)


@built_in(intrinsics.invoke)
def _invoke(cx: Context, owner: Value, name: str, *arguments: Value) -> None:
    invoke(cx, owner, name, arguments)


@built_in(intrinsics.now)
def _now(cx: Context) -> Expr:
    return cx.capture(ops.read(cx.world.clock), "now")


@built_in(api.ticks_in)
def _ticks_in(cx: Context, seconds: Value) -> Value:
    return cx.call(stage.ticks_in, seconds)


@built_in(api.wait)
def _wait(cx: Context, seconds: Value) -> Wait:
    return Wait(_ticks_in(cx, seconds))


@built_in(api.start_script)
def _start_script(cx: Context, script: Value) -> None:
    if not isinstance(script, Coroutine):
        remedy = "Call it, as in start_script(self.blink())." if isinstance(script, Bound) else "Put a yield in it."
        cx.refuse("start_script needs a call of a method that has yield", remedy)
    start(cx, script)


def _wakes(cx: Context, method: Value) -> tuple[Value, list[Cell]]:
    """The owner of a script that is named by its method, and when each form of it is due."""
    function, owner = (method.function, method.receiver) if isinstance(method, Bound) else (method, cx.actor)
    entity = entity_of(cx, owner)
    if not (entity and inspect.isgeneratorfunction(function)):
        cx.refuse("a method that has yield is needed here", "Name it with no brackets, as in self.blink.")
    return owner, [_cell(cx, entity, script, "wake") for script in entity.scripts if script.function is function]


@built_in(api.stop_script)
def _stop_script(cx: Context, method: Value) -> None:
    owner, wakes = _wakes(cx, method)
    for wake in wakes:
        store(cx, wake, owner, 0)


@built_in(api.is_running)
def _is_running(cx: Context, method: Value) -> Value:
    owner, wakes = _wakes(cx, method)
    running = ops.or_(*(ops.truth(to_expr(cx, field(cx, wake, owner))) for wake in wakes))
    return settle(cx, ops.and_(to_expr(cx, truth(cx, owner)), running))
