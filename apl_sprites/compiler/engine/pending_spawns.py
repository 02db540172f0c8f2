"""Start the sprites that have just been spawned, and get them ready to be drawn."""

from collections.abc import Callable

from apl_sprites.compiler.engine import scripts
from apl_sprites.compiler.engine.spawning import UNDRAWN, UNSTARTED, pool_of
from apl_sprites.compiler.frontend.attributes import field, sole_entity, split_sprite
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.convert import initial_value, locate, to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Assign, Call, Expr, Procedure, Try
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Test
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.runtime.engine import clips, cues, motion


def _waiting(cx: Context, queue: str) -> Test:
    """Whether a queue of pending spawns holds any."""
    return cx.world.game.varying(queue) and truth(cx, field(cx, cx.world.game.cells[queue], None))


def any_waiting(cx: Context) -> Expr:
    return ops.or_(*(to_expr(cx, _waiting(cx, queue)) for queue in (UNSTARTED, UNDRAWN)))


def _drain(cx: Context, queue: str, role: str, run: Callable[[Context], object]) -> None:
    cell = cx.world.game.cells[queue]
    batch = to_expr(cx, field(cx, cell, None))
    cx.emit(Assign(cx.where, cell, ops.EMPTY))

    def visit(sprite: Expr) -> None:
        entity = sole_entity(cx, sprite)
        pool = pool_of(entity)
        callee = procedure(cx.world, entity, role, run)
        callee.just_spawned = True
        handle, valid = locate(cx, sprite, pool)
        alive = ops.and_(valid, ops.truth(ops.read(pool.born, handle)))
        flow.when(cx, alive, lambda: cx.emit(Call(cx.where, callee, handle)))

    loops.count(
        cx, ops.length(batch), (), lambda at: split_sprite(cx, cx.capture(ops.index(batch, at, batch.type.item)), visit)
    )


def start(cx: Context) -> None:
    """Run the `start` of each sprite that was spawned since the last time, and of those that they spawn."""

    def batch(cx: Context) -> None:
        _drain(cx, UNSTARTED, "begin", lambda cx: scripts.invoke(cx, cx.actor, "start"))

    def build(cx: Context) -> None:
        loops.repeat(cx, lambda: _waiting(cx, UNSTARTED), (), lambda: batch(cx))

    if cx.world.game.varying(UNSTARTED):
        callee = procedure(cx.world, cx.world.game, "start_pending", build)
        cx.world.solver.learn(facts.CallsOut(cx.key))
        flow.when(cx, _waiting(cx, UNSTARTED), lambda: cx.emit(Call(cx.where, callee)))


def firing(world: World, entity: Entity) -> Procedure:
    return procedure(world, entity, "fire", lambda cx: cx.call(cues.fire, cx.actor))


def animate(cx: Context) -> None:
    """Choose a sprite's frame. After a fault in its `pose`, it keeps the last one, whose events do not fire again."""
    step = Try(cx.where, [])
    cx.emit(step)
    with cx.into(step.body):
        cx.call(clips.animate, cx.actor)
    for cell in (cx.entity.cells[name] for name in ("_cue", "_ended") if cx.entity.varying(name)):
        step.rescue.append(Assign(cx.where, cell, ops.bare(initial_value(cx, cell)), SELF))


def show(cx: Context) -> None:
    """Ground and animate the sprites that were spawned too late for this tick's steps, before they are drawn."""

    def first_look(cx: Context) -> None:
        cx.world.solver.learn(facts.CallsOut(cx.key))  # First, so that no round is spent on learning it.
        cx.call(motion.find_ground, cx.actor)
        animate(cx)
        cx.emit(Call(cx.where, firing(cx.world, cx.entity), SELF))
        if cx.entity.varying("_owner"):
            cx.call(cues.follow, cx.actor)

    flow.when(cx, _waiting(cx, UNDRAWN), lambda: _drain(cx, UNDRAWN, "first_look", first_look))
