"""The choices of an open question, as its buttons show them."""

from typing import NamedTuple

from apl_sprites.compiler.engine.hud import escaped
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.ir.types import INT, MARKUP
from apl_sprites.compiler.model.world import World


class Shown(NamedTuple):
    texts: Expr
    markup: Var
    focused: Var


def choices_of(world: World) -> Shown | None:
    """None if the game never asks a question with buttons."""
    texts = field_of(world, world.game, "_talk_buttons") if world.game.varying("_talk_buttons") else None
    if texts is None:
        return None
    return Shown(texts, world.var("choices as markup"), world.var("focused choice", INT, ops.number(0)))


def publish(cx: Context) -> None:
    """New choices are escaped, and the first of them takes the focus."""
    if not (shown := choices_of(cx.world)):
        return
    last = cx.world.var("last choices")

    def add(at: Expr) -> None:
        markup = to_expr(cx, escaped(cx, ops.index(shown.texts, at, MARKUP)))
        Emitter(cx.where, cx.out).append(shown.markup, markup)

    def refresh() -> None:
        for var, value in ((last, shown.texts), (shown.markup, ops.EMPTY), (shown.focused, ops.number(0))):
            cx.emit(Assign(cx.where, var, ops.bare(value)))
        loops.count(cx, ops.length(shown.texts), (), add)

    with cx.having(capping=False):
        flow.when(cx, ops.not_(ops.same_items(shown.texts, ops.read(last))), refresh)
