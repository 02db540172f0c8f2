"""The device's side of the link to the skill: saves, speech, calls, and the reports that `bundle` describes."""

import inspect
import math
from collections.abc import Callable, Hashable

from apl_sprites import bundle
from apl_sprites.api import skill as api
from apl_sprites.api.containers import Grid
from apl_sprites.api.game import Game
from apl_sprites.compiler.engine import mirrors
from apl_sprites.compiler.engine.answers import answer_cells
from apl_sprites.compiler.engine.commands import orders_of
from apl_sprites.compiler.engine.locales import in_locale
from apl_sprites.compiler.engine.shapes import from_outside, holds_sprites, shape_of
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend.attributes import cell_of, declared, grid_cells
from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import first_value, settle, to_expr, to_stored
from apl_sprites.compiler.frontend.storage import widen
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter
from apl_sprites.compiler.ir.nodes import Assign, Effect, Expr, Var
from apl_sprites.compiler.ir.types import INT, NUMBER, RAW, STR
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Coroutine, Part, Value
from apl_sprites.compiler.model.world import Cell, World

NOW = ops.outside("elapsedTime", NUMBER)
STAMP = ops.outside("launch.stamp", INT)
SAVED, SAVED_NULLS = ops.outside("launch.saved", RAW), ops.outside("launch.nulls", RAW)
MS = 1000


def number_var(world: World, name: str, first: float = 0) -> Var:
    return world.var(name, NUMBER, ops.number(first))


def shared_cells(world: World, saved_only: bool = False) -> dict[str, Cell]:
    """The cells that the skill reads, by name."""
    return mirrors.mirrored(world, shared_fields(world, saved_only), shared_fields(world, saved_only=True))


def publish_mirrors(cx: Context) -> None:
    mirrors.publish(cx, shared_fields(cx.world), shared_fields(cx.world, saved_only=True))


def shared_fields(world: World, saved_only: bool = False) -> dict[str, Cell]:
    cells = world.game.cells
    names = [name for name, shared in world.game.cls._shared.items() if shared.saved or not saved_only]
    marked = {name: cells.get(f"{name}.cells") or cells[name] for name in names}
    return marked if saved_only else marked | answer_cells(world)


def share_fields(cx: Context) -> None:
    """What the skill can see is state, even if no code changes it."""
    game = cx.world.game
    for entity in cx.world.sprites:
        for name, shared in inspect.getmembers_static(entity.cls, lambda value: isinstance(value, api.Shared)):
            with cx.at(shared.where):
                cx.refuse("a sprite's fields cannot be saved or exposed", f"Make {name} a field of the game.")
    for name, shared in game.cls._shared.items():
        found = declared(cx, game, name)
        cell = grid_cells(cx, Part(cx.game, name, found)) if isinstance(found, Grid) else cell_of(cx, game, name)
        with cx.at(shared.where):
            widen(cx, cell, first_value(cx, cell).type)
            if holds_sprites(cell.type):
                cx.refuse(
                    f"{name} holds a sprite, which means nothing to the skill", "Keep the sprite's fields instead."
                )
            if shared.saved and not _is_finite(shared.value):
                cx.refuse(f"{name} starts as infinity or NaN, which a device cannot send", "Start it as None.")
            if shared.saved:
                cell.external = True
                widen(cx, cell, from_outside(cell.type, cell.capacity))


def _is_finite(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)


def _values(cells: dict[str, Cell]) -> Expr:
    return ops.array([ops.read(cell) for cell in cells.values()])


def entity_value(world: World) -> Expr | None:
    cells = shared_cells(world)
    local = [order for order in orders_of(world) if order.trigger.phrases and world.game not in order.stages]
    scenes = [scene for scene in world.scenes if any(scene in order.stages for order in local)]
    if not (cells or scenes):
        return None
    name = ops.const("", STR)
    for scene in scenes:
        name = ops.select(showing(world, [scene]), ops.const(scene.name, STR), name)
    return ops.array([STAMP, ops.read(number_var(world, "serial")), _values(cells), *[name] * bool(scenes)])


def load_saves(cx: Context) -> None:
    cells = shared_cells(cx.world, saved_only=True)
    publish_mirrors(cx)
    for name, cell in cells.items():
        key = to_expr(cx, name)
        value = ops.make("coalesce", cell.type, ops.index(SAVED, key, cell.type), ops.read(cell))
        if cell.type.optional:
            value = ops.select(ops.compare("<", ops.find(SAVED_NULLS, key), 0), value, ops.NULL)
        cx.emit(Assign(cx.where, cell, ops.bare(value)))
    mirrors.restore(cx, shared_fields(cx.world, saved_only=True))
    if cells:
        cx.emit(Assign(cx.where, cx.world.var("reported"), _values(cells)))


def note_input(cx: Context) -> None:
    cx.emit(Assign(cx.where, number_var(cx.world, "input at"), NOW))


def report(cx: Context) -> None:
    world, saved = cx.world, _values(shared_cells(cx.world, saved_only=True))
    last, input_at = number_var(world, "reported at", -bundle.REPORT_SECONDS * MS), number_var(world, "input at")
    serial, requests, reported = number_var(world, "serial"), world.var("requests"), world.var("reported")

    def send() -> None:
        idle = ops.arithmetic("/", ops.arithmetic("-", NOW, ops.read(input_at)), MS)
        cx.emit(Assign(cx.where, serial, ops.arithmetic("+", ops.read(serial), 1)))
        # The event goes out after this tick, so it reads a copy.
        whole = ops.array([STAMP, ops.read(serial), idle, saved, ops.read(requests)])
        cx.emit(Assign(cx.where, world.var("report"), whole))
        cx.emit(Effect(cx.where, "report", (ops.read(world.var("report")),)))
        for var, value in ((last, NOW), (requests, ops.EMPTY), (reported, saved)):
            cx.emit(Assign(cx.where, var, value))

    def past(seconds: float) -> Expr:
        return ops.compare(">=", ops.arithmetic("-", NOW, ops.read(last)), seconds * MS)

    asking = ops.truth(ops.length(ops.read(requests))) if world.solver.holds(facts.MakesRequests()) else ops.FALSE
    unsaved = ops.FALSE if saved.constant else ops.not_(ops.same_items(saved, ops.read(reported)))
    due = ops.or_(past(bundle.KEEP_ALIVE_SECONDS), ops.and_(ops.or_(asking, unsaved), past(bundle.REPORT_SECONDS)))
    awaited = ops.compare("<", ops.arithmetic("-", ops.read(last), ops.read(input_at)), bundle.IDLE_SECONDS * MS)
    flow.when(cx, ops.and_(due, awaited), send)


def _request(cx: Context, parts: list[Expr]) -> None:
    """Past the limit, the oldest is dropped."""
    requests = cx.world.var("requests")
    cx.world.solver.learn(facts.MakesRequests())
    kept = ops.slice_(ops.read(requests), ops.number(1 - bundle.MOST_REQUESTS))
    cx.emit(Assign(cx.where, requests, ops.concat(RAW, kept, ops.array([ops.array(parts)]))))


@built_in(Game.say)
def _say(cx: Context, _: Value, text_: Value) -> None:
    cx.world.solver.learn(facts.Speaks())
    said = in_locale(cx, text_, lambda each: text.formatted(cx, each))
    _request(cx, [ops.number(bundle.SAY), to_expr(cx, said)])


def server_calls(world: World) -> dict[Hashable, bundle.ServerCall]:
    calls: dict[Hashable, bundle.ServerCall] = world.round.memo.setdefault("calls", {})
    return calls


def is_input(kind: Expr) -> Expr:
    """Whether an entry of this kind shows that the player is still there."""
    return ops.compare("!=", kind, bundle.REPLY)


def entry_cases(cx: Context, entry: Expr) -> list[tuple[int, Callable[[], object]]]:
    """What the device does with each kind of entry that only the skill sends."""
    return [(bundle.REPLY, lambda: take_reply(cx, entry))]


def take_reply(cx: Context, entry: Expr) -> None:
    """Replies are kept, with their tickets beside them, until newer ones push them out."""
    if cx.world.solver.holds(facts.CallsServer()):
        for name, position in (("tickets", 1), ("replies", 2)):
            var = cx.world.var(name)
            kept = ops.slice_(ops.read(var), ops.number(-4 * bundle.MOST_REQUESTS))
            cx.emit(Assign(cx.where, var, ops.concat(RAW, kept, ops.array([ops.index(entry, position)]))))


@built_in(api.ask_server)
def _ask_server(cx: Context, function: Value, *arguments: Value, default: Value = None) -> Coroutine:
    world, where = cx.world, cx.where
    if not isinstance(function, str):
        cx.refuse("the function's name must be constant", 'Write it out, as in ask_server("rank", score, default=0).')
    given = [cx.capture(to_stored(cx, each)) for each in (*arguments, default)]
    *values, fallback = (cx.capture(mirrors.flattened(Emitter(where, cx.out), each)) for each in given)
    if any(holds_sprites(each.type) for each in [*values, fallback]):
        cx.refuse("a sprite means nothing to the server", "Pass its fields.")
    type_ = from_outside(fallback.type)
    world.solver.learn(facts.CallsServer())
    calls = server_calls(world)
    shapes = [shape_of(world, value.type) for value in values]
    calls[cx.site] = bundle.ServerCall(
        function=function, arguments=shapes, result=shape_of(world, type_), file=where.file, line=where.line
    )
    index = list(calls).index(cx.site)

    def run(on_yield: Value) -> Value:
        counter = number_var(world, "ticket")
        cx.emit(Assign(where, counter, ops.arithmetic("+", ops.read(counter), 1)))
        ticket = cx.capture(ops.read(counter), "ticket")
        deadline = cx.capture(ops.arithmetic("+", NOW, bundle.CALL_TIMEOUT_SECONDS * MS), "deadline")
        _request(cx, [ops.number(bundle.CALL), ticket, ops.number(index), *values])
        at = ops.find(ops.read(world.var("tickets")), ticket)
        loops.repeat(
            cx, lambda: ops.and_(ops.compare("<", at, 0), ops.compare("<", NOW, deadline)), (), lambda: on_yield(None)
        )
        reply = ops.make("coalesce", type_, ops.index(ops.read(world.var("replies")), at), fallback)
        answer = cx.capture(ops.select(ops.compare("<", at, 0), fallback, reply, type_), "reply")
        return settle(cx, cx.capture(mirrors.unflattened(cx, answer, from_outside(given[-1].type))))

    return Coroutine(run)
