"""Lower `ask_server`."""

from collections.abc import Callable, Hashable

from apl_sprites import bundle
from apl_sprites.api import skill as api
from apl_sprites.bundle import messages
from apl_sprites.compiler.engine import guests, link, mirrors
from apl_sprites.compiler.engine.serializing import serialized
from apl_sprites.compiler.engine.shapes import from_outside, holds_sprites, shape_of
from apl_sprites.compiler.frontend import unstarted
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import settle, to_expr, to_stored
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Coroutine, Value
from apl_sprites.compiler.model.world import World
from apl_sprites.runtime.engine import dialogue


def server_calls(world: World) -> dict[Hashable, bundle.ServerCall]:
    calls: dict[Hashable, bundle.ServerCall] = world.round.memo.setdefault("calls", {})
    return calls


@built_in(api.ask_server)
def _ask_server(
    cx: Context, function: Value, /, *arguments: Value, default: Value = None, **keywords: Value
) -> Coroutine:
    guests.needs_skill(cx, "ask_server")
    world, where = cx.world, cx.where
    if not isinstance(function, str):
        cx.refuse("the function's name must be constant", 'Write it out, as in ask_server("rank", score, default=0).')
    given = [cx.capture(to_stored(cx, each)) for each in (*arguments, *keywords.values(), default)]
    *values, fallback = (cx.capture(mirrors.flattened(Emitter(where, cx.out), each)) for each in given)
    if any(holds_sprites(each.type) for each in [*values, fallback]):
        cx.refuse("a sprite means nothing to the server", "Pass its fields.")
    type_ = from_outside(fallback.type)
    world.solver.learn(facts.CallsServer())
    calls = server_calls(world)
    calls[cx.site] = bundle.ServerCall(
        function=function,
        arguments=[shape_of(world, value.type) for value in values],
        keywords=list(keywords),
        result=shape_of(world, type_),
        file=where.file,
        line=where.line,
    )
    index = ops.number(list(calls).index(cx.site))

    def run(on_yield: Callable[[Value], Value]) -> Value:
        sent = [each if each.type.kind == "str" else serialized(cx, each) for each in values]
        ticket = link.new_ticket(cx)
        link.request(cx, link.message(messages.Call, ticket=ticket, function=index, arguments=ops.array(sent)))
        waiting = cx.call(dialogue.await_reply, ticket)
        assert isinstance(waiting, Coroutine)
        waiting.run(on_yield)
        at = _place_of_reply(world, ticket)
        reply = ops.make("coalesce", type_, ops.index(ops.read(world.var("replies")), at), fallback)
        answer = cx.capture(ops.select(ops.compare("<", at, 0), fallback, reply, type_), "reply")
        return settle(cx, cx.capture(mirrors.unflattened(cx, answer, from_outside(given[-1].type))))

    return unstarted.watched(cx, Coroutine(run), is_question=True)


def _place_of_reply(world: World, ticket: Expr) -> Expr:
    return ops.find(ops.read(world.var("tickets")), ticket)


@built_in(dialogue.has_reply)
def _has_reply(cx: Context, ticket: Value) -> Expr:
    return ops.compare(">=", _place_of_reply(cx.world, to_expr(cx, ticket)), 0)
