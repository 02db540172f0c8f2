"""Scripts that wait on the conversation are parked: they cost nothing until there is news of it.

A parked script's wake time is negative, so no tick resumes it. News wakes them all, and each looks for itself.
"""

from functools import partial

from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Assign, Expr
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.values import Wait
from apl_sprites.compiler.model.world import Cell, Entity
from apl_sprites.runtime.engine import dialogue

WAITING, ASKING = -1, -2
"""Wake times. The script that is ASKING has the open question."""


class Parks(Fact):
    """The script whose wake time is in this field can be parked so."""

    entity: Entity
    field: str
    time: int


@built_in(dialogue.park)
def _park(cx: Context, is_asking: bool) -> Wait:
    script, time = cx.world.round.procedures[cx.key].coroutine, ASKING if is_asking else WAITING
    if not script:
        cx.refuse("only a script can wait for Alexa", "Run this with yield, or with start_script.")
    cx.world.solver.learn(Parks(cx.entity, script.wake.name, time))
    return Wait(ops.arithmetic("-", ops.number(time), ops.read(cx.world.clock)))


def wakes(entity: Entity, *times: int) -> list[Cell]:
    """The wake times of an entity's scripts that can be parked in one of these ways."""
    entity.solver.depend(entity)
    cells = [cell for name, cell in entity.cells.items() if name.startswith("_wake.")]
    return [cell for cell in cells if any(entity.solver.holds(Parks(entity, cell.name, time)) for time in times)]


def can_park(entity: Entity) -> bool:
    return bool(wakes(entity, WAITING, ASKING))


def rouse(cx: Context) -> None:
    """The step, before scripts resume, in which an entity's parked ones get the news."""
    owner, clock = SELF if cx.entity.pool else None, ops.read(cx.world.clock)
    has_news = to_expr(cx, truth(cx, attribute(cx, cx.game, "_talk_has_news")))
    for wake in wakes(cx.entity, ASKING) if owner else ():  # One expression cannot look through a pool.
        is_asking = ops.compare("==", ops.read(wake, owner), ASKING)
        flow.when(cx, is_asking, lambda: assign_attribute(cx, cx.game, "_talk_awaited", clock))
    for wake in wakes(cx.entity, WAITING, ASKING):
        is_due = ops.and_(has_news, ops.compare("<", ops.read(wake, owner), 0))
        flow.when(cx, is_due, partial(cx.emit, Assign(cx.where, wake, clock, owner)))


def forget_news(cx: Context) -> None:
    has_news = truth(cx, attribute(cx, cx.game, "_talk_has_news"))
    flow.when(cx, has_news, lambda: assign_attribute(cx, cx.game, "_talk_has_news", False))


@built_in(dialogue.is_awaited)
def _is_awaited(cx: Context) -> Expr:
    world = cx.world
    tests = [
        ops.and_(
            ops.compare("==", ops.read(wake), ASKING), ops.TRUE if stage is world.game else showing(world, [stage])
        )
        for stage in world.stages
        for wake in wakes(stage, ASKING)
    ]
    if any(wakes(entity, ASKING) for entity in world.sprites):
        tests.append(ops.compare("==", to_expr(cx, attribute(cx, cx.game, "_talk_awaited")), ops.read(world.clock)))
    return ops.or_(*tests)
