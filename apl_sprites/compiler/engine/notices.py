"""A notice is a pause that shows a text, such as a goal or a result, and that the player ends with a tap or Select."""

from functools import partial

from apl_sprites.api.game import Game
from apl_sprites.compiler.engine import sound
from apl_sprites.compiler.engine.hud import NOTHING, escaped
from apl_sprites.compiler.engine.link import NOW
from apl_sprites.compiler.engine.locales import spoken
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.ir.types import NUMBER, STR
from apl_sprites.compiler.ir.view import ZERO
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import World

DISMISS = -14
"""The entry that a tap on a notice makes, and Select."""
FINAL_MS = 1000
"""For this long, a final notice ignores the taps of a player who was still playing."""


class HasNotices(Fact):
    """Code calls `game.notice`."""


def text_of(world: World) -> Var:
    """As markup. It outlives its notice, until an ordinary pause begins."""
    return world.var("notice", STR, NOTHING)


def _locked_until(world: World) -> Var:
    """0 unless the notice is final."""
    return world.var("notice locked until", NUMBER, ZERO)


def is_showing(world: World) -> Expr:
    if not world.solver.holds(HasNotices()):
        return ops.FALSE
    return ops.and_(field_of(world, world.game, "_paused"), ops.truth(ops.read(text_of(world))))


@built_in(Game.notice)
def _notice(cx: Context, _: Value, text: Value, final: Value = False) -> None:
    cx.world.solver.learn(HasNotices())
    with cx.having(capping=False):
        markup = to_expr(cx, escaped(cx, spoken(cx, text)))
    until = ops.select(to_expr(cx, truth(cx, final)), ops.arithmetic("+", NOW, FINAL_MS), ZERO)
    cx.emit(Assign(cx.where, text_of(cx.world), ops.bare(markup)))
    cx.emit(Assign(cx.where, _locked_until(cx.world), ops.bare(until)))
    sound.set_paused(cx, True)


def pause(cx: Context) -> None:
    """The player's own pause."""
    if cx.world.solver.holds(HasNotices()):
        text = text_of(cx.world)
        cx.emit(Assign(cx.where, text, ops.select(is_showing(cx.world), ops.read(text), NOTHING)))
    sound.set_paused(cx, True)


def dismiss(cx: Context, kind: Expr) -> None:
    """End a notice, if an entry of this kind does. A command ends one that is not final, and then runs."""
    until = ops.read(_locked_until(cx.world))
    is_tap = ops.and_(ops.compare("==", kind, DISMISS), ops.compare(">=", NOW, until))
    is_command = ops.and_(ops.compare(">=", kind, 0), ops.not_(ops.truth(until)))
    flow.when(cx, ops.and_(is_showing(cx.world), ops.or_(is_tap, is_command)), partial(sound.set_paused, cx, False))
