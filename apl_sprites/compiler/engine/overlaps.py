"""The steps that find overlaps, and the broad phase that keeps them linear."""

import math
from dataclasses import dataclass

from apl_sprites.api.declaration import Pair
from apl_sprites.api.handlers import Overlap
from apl_sprites.api.physics import Box
from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.engine.bodies import Outline, body_of, box_on
from apl_sprites.compiler.engine.spawning import pool_of
from apl_sprites.compiler.engine.terrain import extent, map_of
from apl_sprites.compiler.engine.viewing import expression_of, is_mutable, stages_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.attributes import split, varies_in_class
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Assign, Binding, Effect, Expr, Var
from apl_sprites.compiler.ir.types import INT, RAW, list_of
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import Entity, World, remembered
from apl_sprites.compiler.passes.lift import FEW_SLOTS
from apl_sprites.errors import BuildError, did_you_mean
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import overlaps

MAX_TESTED_DIRECTLY = 4
GATHERED_AT_ONCE, MAX_GATHERED_WHOLE = 10, 32
MAX_LIFTED_TURNS = 6


@dataclass(eq=False)
class Watch:
    """One overlap handler and the class that it looks for. `met` and `before` name the fields of its results."""

    method: str
    target: type
    box: Outline
    switch: str | None
    first: bool
    cell: Pair | None
    """The size of the broad phase's cells, if it has one."""
    met: str
    before: str
    candidates: int
    contacts: int
    """How many overlaps are found by bindings. A sprite with more falls back on commands, which are slower."""


def watches(world: World, entity: Entity) -> list[Watch]:
    found = []
    for number, (method, decorator) in enumerate(declarations.decorators(entity, Overlap)):
        box = _attack_box(world, entity, decorator) if decorator.box else body_of(world, entity).box
        for target in world.family(declarations.sprite_class(world, decorator.other, decorator.where)):
            theirs, cell = body_of(world, target).box, None
            if not any(box.half) and not any(theirs.half):
                remedy = "Give one of them a sheet, or a hitbox = (width, height)."
                raise BuildError(decorator.where, f"{entity.name} and {target.name} have no size", remedy)
            resizes = any(each.varying("scale") or any(body_of(world, each).stretches) for each in (entity, target))
            if target.capacity > MAX_TESTED_DIRECTLY and not resizes:
                own, other = abs(entity.cls.scale), abs(target.cls.scale)
                width, height = (2 * (box.half[axis] * own + theirs.half[axis] * other) for axis in (0, 1))
                cell = (width, height) if width and height else None
            name, switch = f"{number}.{target.name}", decorator.box and f"_box.{decorator.box}"
            if target.capacity:
                fields = f"_met.{name}", f"_was.{name}"
                near = _crowding(world, entity, target, cell)
                turns = _enough(near * overlaps.KEYS_EACH) + (target is entity), _enough(near)
                found.append(Watch(method, target.cls, box, switch, decorator.first, cell, *fields, *turns))
    return found


def _crowding(world: World, entity: Entity, target: Entity, cell: Pair | None) -> float:
    """How many targets one cell holds, when a full pool is spread evenly."""
    areas = [math.prod(extent(world, map_of(world, stage))) for stage in stages_of(world, entity)]
    return target.capacity * math.prod(cell) / min(areas) if cell and areas and entity.capacity > FEW_SLOTS else 0


def _enough(mean: float) -> int:
    return min(max(math.floor(mean + 2 * math.sqrt(mean) + 0.5), 1), MAX_LIFTED_TURNS)


def _attack_box(world: World, entity: Entity, decorator: Overlap) -> Outline:
    boxes = {name: box for name in dir(entity.cls) if isinstance(box := getattr(entity.cls, name), Box)}
    if decorator.box not in boxes:
        cause = f'{entity.name} has no box "{decorator.box}"'
        raise BuildError(decorator.where, cause, did_you_mean(decorator.box, boxes, "Its boxes"))
    return box_on(world, entity, boxes[decorator.box])


def _keys(world: World, watch: Watch) -> Var:
    return world.var(f"{world.entity(watch.target).name}.keys{watch.cell}", list_of(INT))


def gather(cx: Context, watch: Watch) -> None:
    """Join the keys of a class's living sprites into one list, which the engine can search natively."""
    if watch.cell:
        remembered(cx.world.round.memo, _keys(cx.world, watch), lambda: _gather(cx, watch))


def _gather(cx: Context, watch: Watch) -> None:
    world, target = cx.world, cx.world.entity(watch.target)
    pool, keys = pool_of(target), _keys(world, watch)
    box = body_of(world, target).box
    corner, own = Var("corner", INT, pool), Var("keys", RAW, pool)
    first = expression_of(world, target, lambda cx: cx.call(overlaps.cell_key, cx.actor, box, watch.cell, 0.5))
    around = (0, 1, overlaps.CELLS_A_ROW, overlaps.CELLS_A_ROW + 1)
    pool.bindings.append(Binding(corner, ops.watch(first)))
    pool.bindings.append(
        Binding(own, ops.watch(ops.array(ops.arithmetic("+", ops.read(corner, SELF), n) for n in around)))
    )
    living, at_once = ops.read(pool.living), min(GATHERED_AT_ONCE, target.capacity)

    def keys_from(start: Expr, count: int) -> list[Expr]:
        ids = [ops.index(living, ops.arithmetic("+", start, n), INT) for n in range(count)]
        return [ops.read(own, ops.handle(each, world.slots)) for each in ids]

    def chunk(turn: Expr) -> None:
        parts = keys_from(cx.capture(ops.arithmetic("*", turn, at_once)), at_once)
        cx.emit(Assign(cx.where, keys, ops.concat(RAW, ops.read(keys), *parts)))

    def anew() -> None:
        if is_mutable(first) and target.capacity <= MAX_GATHERED_WHOLE:
            cx.emit(Assign(cx.where, keys, ops.concat(RAW, *keys_from(ops.number(0), target.capacity))))
            return
        cx.emit(Assign(cx.where, keys, ops.EMPTY))
        loops.count(cx, ops.call("Math.ceil", INT, ops.arithmetic("/", ops.length(living), at_once)), (), chunk)

    if is_mutable(first):
        anew()
        return
    gathered = world.var(keys.name + " of")

    def if_changed() -> None:
        cx.emit(Assign(cx.where, gathered, living))
        anew()

    flow.when(cx, ops.not_(ops.same_items(living, ops.read(gathered))), if_changed)


@built_in(intrinsics.rarely)
def _rarely(cx: Context) -> None:
    cx.emit(Effect(cx.where, "rarely"))


@built_in(intrinsics.usually)
def _usually(cx: Context, turns: int) -> None:
    cx.emit(Effect(cx.where, "usually", value=turns))


@built_in(intrinsics.neighbours)
def _neighbours(cx: Context, watch: Watch) -> Expr:
    return ops.read(_keys(cx.world, watch))


@built_in(intrinsics.position_after)
def _position_after(cx: Context, items: Value, item: Value, at: Value) -> Expr:
    start = ops.arithmetic("+", to_expr(cx, at), 1)
    found = ops.find(ops.slice_(to_expr(cx, items), start), to_expr(cx, item))
    return ops.select(ops.compare("<", found, 0), ops.number(-1), ops.arithmetic("+", found, start), INT)


@built_in(Sprite.touches)
def _touches(cx: Context, self: Value, other: Value) -> Value:
    if not (isinstance(other, Expr) and other.type.kind == "sprite"):
        cx.refuse("touches needs a sprite", "For a whole class, write any(self.touches(s) for s in Cls.all()).")
    if varies_in_class(other):
        return split(cx, other, lambda each: cx.call(overlaps.touches, self, each))
    return cx.call(overlaps.touches, self, other)
