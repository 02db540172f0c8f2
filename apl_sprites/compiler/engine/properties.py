"""Let tools read a property, where one expression over the finished document gives its value."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from apl_sprites import bundle
from apl_sprites.compiler.analysis.ranges import Ranges
from apl_sprites.compiler.analysis.symbolic import evaluate
from apl_sprites.compiler.engine.describing import from_any_sprite
from apl_sprites.compiler.engine.shapes import shape_of
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var, node
from apl_sprites.compiler.ir.types import RAW
from apl_sprites.compiler.model.solver import Restart
from apl_sprites.compiler.model.world import Entity, Round, World
from apl_sprites.compiler.passes.exits import remove_exits
from apl_sprites.errors import BuildError

MOST_TERMS = 20_000
MOST_TRIES = 8


def add_properties(world: World, classes: dict[str, bundle.Class], write: Callable[[Expr], str | None]) -> None:
    """Call this once the document is written, so that nothing which is learnt here can change it.

    `write` gives None for an expression that reads a variable or a table that the document lacks.
    """
    written, in_apls_terms = world.round, walk.rewriter(Ranges(None).simplify)
    for entity in [world.game, *world.scenes, *world.sprites]:
        found = classes[entity.name]["properties"] = {}
        for name in (name for name, member in entity.members.items() if isinstance(member, property)):
            with suppress(BuildError, Restart):
                value = _value(world, entity, name, written.faults)
                if value and (text := write(_self_contained(from_any_sprite(world, in_apls_terms(value))))):
                    found[name] = bundle.Field(expression=text, shape=shape_of(world, value.type))
    world.round = written


def _value(world: World, entity: Entity, name: str, faults: list[bundle.Fault]) -> Expr | None:
    """Its locals' types settle as the game's did, by going round."""
    for _ in range(MOST_TRIES):
        world.round, world.solver.is_settled = Round(faults=faults), True
        cx = Context(world, (entity, "property", name), entity, entity.where)
        value = to_expr(cx, attribute(cx, cx.actor, name))
        if world.solver.is_settled and not world.round.errors:
            result = Var("result", value.type, temporary=True)
            outcome = evaluate(remove_exits([*cx.out, Assign(cx.where, result, ops.bare(value))]))
            is_pure = outcome.bails is ops.FALSE and not outcome.writes
            is_usable = is_pure and outcome.values[result].size <= MOST_TERMS
            return ops.cast(outcome.values[result], value.type) if is_usable else None
    return None


def _self_contained(expr: Expr) -> Expr:
    """With its constant tables written out in place."""

    def array(value: Any) -> Expr:
        return (
            node("array", RAW, tuple(map(array, value))) if isinstance(value, tuple) else node("const", RAW, (), value)
        )

    done: dict[Expr, Expr] = {}
    for part in walk.parts([expr]):
        args = tuple(done[arg] for arg in part.args)
        is_table = part.constant and isinstance(part.value, tuple)
        done[part] = array(part.value) if is_table else node(part.op, part.type, args, part.value)
    return done[expr]
