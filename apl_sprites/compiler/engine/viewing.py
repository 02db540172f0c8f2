"""Read a game's state with one expression, for what is drawn and for tools."""

from collections.abc import Callable
from functools import partial, reduce

from apl_sprites.compiler.analysis.bail_outs import evaluate
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import Cell, Entity, World
from apl_sprites.compiler.passes.exits import remove_exits


def expression_of(world: World, entity: Entity, lower: Callable[[Context], Value]) -> Expr:
    """One expression for something pure, such as a field. A sprite's own fields are those of SELF."""
    cx = Context(world, (entity, "expression"), entity, entity.where)
    found = as_expression(cx, to_expr(cx, lower(cx)))
    assert found
    return found


def as_expression(cx: Context, value: Expr) -> Expr | None:
    """The value after the statements lowered so far, in terms of the state before them. None unless they are pure."""
    result = Var("result", value.type, temporary=True)
    outcome = evaluate(remove_exits([*cx.out, Assign(cx.where, result, ops.bare(value))]))
    is_pure = outcome.bails is ops.FALSE and not outcome.writes
    return ops.cast(outcome.values[result], value.type) if is_pure else None


def field_of(world: World, entity: Entity, name: str) -> Expr:
    """An expression for a field. The name may be a path, such as "board.cells"."""
    return expression_of(world, entity, lambda cx: reduce(partial(attribute, cx), name.split("."), cx.actor))


def is_mutable(expr: Expr) -> bool:
    """Whether it reads a field that can change after its sprite is spawned."""
    return any(isinstance(var, Cell) and var.mutable for var in expr.reads)


def showing(world: World, stages: list[Entity]) -> Expr:
    """Whether one of these is on screen. The game stands for the time when no scene is."""
    every = world.stages
    if all(stage in stages for stage in every):
        return ops.TRUE
    if len(stages) > len(every) / 2:
        return ops.not_(showing(world, [stage for stage in every if stage not in stages]))
    scene = field_of(world, world.game, "_scene")
    symbols = (ops.NULL if stage is world.game else ops.const(*world.symbol(stage.cls)) for stage in stages)
    return ops.or_(*(ops.compare("==", scene, symbol) for symbol in symbols))


def stages_of(world: World, entity: Entity) -> list[Entity]:
    """The stages in which a class's code can run. A sprite lives only in the scene that it was spawned in."""
    reached = [entity]
    for each in reached:
        reached += [spawner for spawner in each.spawners if spawner not in reached]
    return [stage for stage in world.stages if stage in reached or world.game in reached]
