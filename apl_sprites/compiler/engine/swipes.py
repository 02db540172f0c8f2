"""Swipes: a finger that moves far enough gives the command for that direction, without waiting to lift."""

from collections.abc import Callable
from functools import partial

from apl_sprites.api.handlers import SWIPES
from apl_sprites.compiler.engine.commands import Command, commands_of, swiped, taps_on_lift
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.attributes import cell_of
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import FLOAT
from apl_sprites.runtime.engine import swipes

BEGIN, GO_ON, END = -17, -18, -19
"""Entries that a finger makes, in a game that has swipes. The first two have a place."""
REACH = 1 / 12
"""The length of a swipe, as a part of the stage's shorter side."""
FIELDS = {"_swipe_start": (0.0, 0.0), "_swipe_state": swipes.STILL}


def entry_cases(cx: Context, entry: Expr, give: Callable[[Command], None]) -> list[tuple[int, Callable[[], object]]]:
    world, place = cx.world, [ops.index(entry, n, FLOAT) for n in (1, 2)]
    commands, late = swiped(world), [each for each in commands_of(world) if taps_on_lift(world, each)]
    if not commands:
        return []
    for name, value in FIELDS.items():
        cell_of(cx, world.game, name, value)

    def give_if(test: Expr, command: Command) -> None:
        with cx.within(command.number):
            flow.when(cx, ops.and_(test, showing(world, command.stages)), partial(give, command))

    def go_on() -> None:
        draggable = tuple(each.cls for each in world.sprites if each.capacity and declarations.hooks(each, "on_drag"))
        way = cx.capture(to_expr(cx, cx.call(swipes.direction, *place, REACH * min(world.size), draggable)))
        for command in commands:
            give_if(ops.compare("==", way, SWIPES.index(str(command.decorator.swipe))), command)

    def end() -> None:
        is_tap = cx.capture(to_expr(cx, truth(cx, cx.call(swipes.is_tap))))
        for command in late:
            give_if(is_tap, command)

    return [(BEGIN, partial(cx.call, swipes.begin, *place)), (GO_ON, go_on), *[(END, end)] * bool(late)]
