"""Give out slots, take them back, and list the living."""

from collections.abc import Callable, Mapping
from functools import partial

from apl_sprites.api.physics import Physics
from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.engine import scripts
from apl_sprites.compiler.engine.timeline import timeline_of
from apl_sprites.compiler.frontend import declarations, sequences
from apl_sprites.compiler.frontend.aliasing import constants
from apl_sprites.compiler.frontend.aliasing.heap import duplicated
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import cell_of, field, sole_entity
from apl_sprites.compiler.frontend.context import Context, built_in, procedure
from apl_sprites.compiler.frontend.convert import contents, heap_at_start, initial_value, load, to_expr, to_stored
from apl_sprites.compiler.frontend.operators import truth
from apl_sprites.compiler.frontend.storage import is_list, store
from apl_sprites.compiler.frontend.syntax import flow, loops
from apl_sprites.compiler.frontend.unification import coerce, join
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Assign, Call, Expr, Pool, Procedure, Var
from apl_sprites.compiler.ir.types import HANDLE, INT, NOBODY, RAW, Type
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Living, Value
from apl_sprites.compiler.model.world import MISSING, Cell, Entity, World
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import clips
from apl_sprites.runtime.stdlib import chance

UNSTARTED, UNDRAWN = "_unstarted", "_undrawn"
"""The game's queues of sprites that `pending_spawns` has yet to start, and to show."""
MAX_INLINED = 2
"""A class that is spawned in more places than this has one procedure for it, which is slower but shorter."""


def pool_of(entity: Entity) -> Pool:
    assert entity.pool
    return entity.pool


def _newest(world: World) -> Var:
    return world.var("newest", INT, ops.number(NOBODY))


def _needs_first_look(world: World, entity: Entity) -> bool:
    """Whether a new sprite must be animated before it is drawn. If not, the build knows its first frame."""
    timeline = timeline_of(world, entity)
    physics = declarations.setting(entity, "physics", Physics)
    falls = entity.varying("_gravity") or (physics and physics.gravity)
    return bool(
        falls
        or timeline.posed
        or timeline.cued
        or entity.solver.holds(facts.PlaysClips(entity))
        or entity.varying("_owner")
    )


def _initialising(cx: Context, entity: Entity, sprite_id: Expr) -> Expr:
    sprite = sequences.trusted(cx, entity, sprite_id)
    cx.just_spawned.add(ops.bare(sprite))
    return sprite


def reset_fields(cx: Context, entity: Entity, handle: Expr | None, kept: frozenset[str] = frozenset()) -> None:
    cells = [
        cell
        for name, cell in entity.cells.items()
        if cell.varies and name.partition(".")[0] not in kept and (cell.declared is not MISSING or cell.inherited)
    ]
    values = {cell: initial_value(cx, cell) for cell in cells}
    if entity is cx.world.game:
        _reset_heaps(cx)
    else:  # Each sprite, and each visit to a scene, has lists and objects of its own.
        owning = (cell for cell in cells if constants.holds_shared(cx.world, cell.declared))
        copies = duplicated(cx, {cell: _model(cx, entity, cell) for cell in owning})
        values |= {cell: to_expr(cx, copy) for cell, copy in copies.items()}
    for cell, value in values.items():
        cx.emit(Assign(cx.where, cell, ops.bare(value), handle, just_spawned=bool(handle)))


def _model(cx: Context, entity: Entity, cell: Cell) -> Expr:
    """What a field's first value is copied from. Code can reach `cell.declared`, through a sprite that is inert."""
    declared = entity.members.get(cell.name, cell.declared)
    held = to_stored(cx, constants.own_copy(cx.world, entity, cell.name, declared, "model"))
    return coerce(cx, held, join(cx, cell.type, held.type))


def _reset_heaps(cx: Context) -> None:
    for cell in list(cx.world.heaps.values()):
        cx.emit(Assign(cx.where, cell.heap.items, ops.bare(heap_at_start(cx, cell))))
        cx.emit(Assign(cx.where, cell.heap.free, ops.EMPTY))


def seed(cx: Context, entity: Entity, owner: Value) -> None:
    if entity.varying("_seed"):
        store(cx, entity.cells["_seed"], owner, cx.call(chance.new_seed))


def _take(cx: Context, entity: Entity, given: frozenset[str], give: Callable[[Expr], None]) -> Expr:
    """Take a free slot, which must exist. `give` sets the fields in `given`, which then need no reset."""
    world, pool = cx.world, pool_of(entity)
    sprite = _initialising(cx, entity, ops.index(ops.read(pool.free), 0, INT))
    handle, own_id = cx.handles[ops.bare(sprite)], ops.bare(sprite)
    cx.emit(Assign(cx.where, pool.id, own_id, handle, just_spawned=True))
    reset_fields(cx, entity, handle, given | {"_seed", "_place"})
    timeline, looks = timeline_of(world, entity), _needs_first_look(world, entity)
    if len(timeline.names) > 1:
        store(cx, cell_of(cx, entity, "_at"), sprite, (timeline.waiting if looks else timeline.firsts)[1])
        store(cx, cell_of(cx, entity, "frame"), sprite, timeline.cells[timeline.firsts[1]])
    seed(cx, entity, sprite)
    give(sprite)
    cx.emit(Assign(cx.where, pool.born, ops.read(world.clock), handle, just_spawned=True))
    for queue in [UNSTARTED] * declarations.overrides(entity, "start") + [UNDRAWN] * looks:
        cx.call(intrinsics.splice, field(cx, cell_of(cx, world.game, queue), None), None, None, (sprite,))
    cx.emit(Assign(cx.where, pool.living, ops.bare(ops.concat(RAW, ops.read(pool.living), ops.array([own_id])))))
    cx.emit(Assign(cx.where, pool.free, ops.concat(RAW, ops.slice_(ops.read(pool.free), ops.number(1)))))
    return sprite


def _taking(world: World, entity: Entity) -> Procedure:
    """The procedure that takes a slot and leaves the new sprite's id in `newest`."""

    def build(cx: Context) -> None:
        cx.where = entity.where
        _take(cx, entity, frozenset(), lambda sprite: cx.emit(Assign(cx.where, _newest(world), ops.bare(sprite))))

    return procedure(world, world.game, f"spawn_{entity.name}", build)


def spawn(cx: Context, entity: Entity, fields: Mapping[str, Value], copied: Mapping[str, Value] = {}) -> Expr:
    world, pool = cx.world, pool_of(entity)
    if cx.entity not in entity.spawners:
        world.solver.update(entity, spawners=(*entity.spawners, cx.entity))
    cx.world.solver.learn(facts.Spawns(cx.key, pool))
    fields = {name: contents(cx, value) for name, value in duplicated(cx, fields).items()}
    sites: set[object] = world.remember(("spawned at", entity), set)
    sites.add(cx.site)

    def give(sprite: Expr) -> None:
        for name, value in copied.items():
            store(cx, entity.cells[name], sprite, value, fits=True)
        for name, value in fields.items():
            assign_attribute(cx, sprite, name, value)

    def take() -> Expr:
        # A property's setter is the user's code, which may read any field, or spawn.
        if len(sites) <= MAX_INLINED and not any(
            isinstance(getattr(entity.cls, name, None), property) for name in fields
        ):
            scalars = frozenset(name for name, value in {**copied, **fields}.items() if not is_list(value))
            sprite = _take(cx, entity, scalars, give)
        else:
            cx.emit(Call(cx.where, _taking(world, entity)))
            give(sprite := _initialising(cx, entity, ops.read(_newest(world))))
        return ops.cast(cx.temporary(ops.bare(sprite), "spawned"), entity.type)

    def refuse() -> Expr:
        if entity.cls.pool is None:
            cause = f"there is room for only {entity.capacity} of {entity.name}"
            cx.raise_fault(cause, f"Give the class a pool, such as pool = {max(10, 2 * entity.capacity)}.")
        return ops.const(NOBODY, entity.type)

    has_room = ops.compare("<", ops.length(ops.read(pool.living)), entity.capacity or 1)
    return to_expr(cx, flow.branch(cx, has_room, take, refuse))


@built_in(Sprite.clone)
def _clone(cx: Context, self: Value, /, **fields: Value) -> Expr:
    entity = sole_entity(cx, self)
    cells = [cell for cell in entity.cells.values() if cell.varies and cell.inherited and cell.name not in fields]
    was_read = [cell.was_read for cell in cells]
    copied = duplicated(cx, {cell.name: load(cx, cell, to_expr(cx, self)) for cell in cells})
    for cell, old in zip(cells, was_read, strict=True):
        cell.was_read = old
    return spawn(cx, entity, fields, copied)


def _free(cx: Context, pool: Pool, handle: Expr) -> None:
    next_id = ops.arithmetic("+", ops.read(pool.id, handle), cx.world.slots)
    cx.emit(Assign(cx.where, pool.born, ops.number(0), handle))
    cx.emit(Assign(cx.where, pool.free, ops.concat(RAW, ops.read(pool.free), ops.array([next_id]))))
    if cx.world.solver.holds(facts.IsReadAfterDeath(pool)):
        dead = _dead(cx.world, pool)
        cx.emit(Assign(cx.where, dead, ops.concat(RAW, ops.read(dead), ops.array([handle]))))


def _dead(world: World, pool: Pool) -> Var:
    """The handles of the slots that were freed in this tick."""
    return world.var(f"{pool.name}.dead")


def expire_references(cx: Context) -> None:
    """Clear the ids of the sprites that the last tick destroyed, so that reading one is a fault from now on."""

    def expire(pool: Pool, dead: Var) -> None:
        def clear(at: Expr) -> None:
            handle = ops.index(ops.read(dead), at, HANDLE)
            is_free = ops.not_(ops.truth(ops.read(pool.born, handle)))
            flow.when(cx, is_free, lambda: cx.emit(Assign(cx.where, pool.id, ops.number(0), handle)))

        loops.count(cx, ops.length(ops.read(dead)), (), clear, exempt=True)
        cx.emit(Assign(cx.where, dead, ops.EMPTY))

    for pool in map(pool_of, cx.world.sprites):
        if cx.world.solver.holds(facts.IsReadAfterDeath(pool)):
            dead = _dead(cx.world, pool)
            flow.when(cx, ops.truth(ops.length(ops.read(dead))), partial(expire, pool, dead))


@built_in(Sprite.destroy)
def _destroy(cx: Context, self: Value) -> None:
    entity = sole_entity(cx, self)
    pool = pool_of(entity)

    def build(cx: Context) -> None:
        living = ops.read(pool.living)
        at = cx.capture(ops.find(living, ops.read(pool.id, SELF)), "at")
        rest = ops.slice_(living, ops.number(0), at), ops.slice_(living, ops.arithmetic("+", at, 1))
        cx.emit(Assign(cx.where, pool.living, ops.concat(RAW, *rest)))
        _free(cx, pool, SELF)
        cx.call(clips.end_states, cx.actor)

    cx.world.solver.learn(facts.IsDestroyed(entity))
    cx.world.solver.learn(facts.IsMortal(pool))
    cx.world.solver.learn(facts.Destroys(cx.key, pool))
    flow.when(cx, truth(cx, self), lambda: scripts.call_on(cx, procedure(cx.world, entity, "destroy", build), self))


def destroy_all(cx: Context) -> None:
    def free(pool: Pool, at: Expr) -> None:
        _free(cx, pool, cx.capture(ops.handle(ops.index(ops.read(pool.living), at, INT), cx.world.slots)))

    for pool in [pool_of(entity) for entity in cx.world.sprites if entity.capacity]:
        if cx.world.scenes:  # No reference outlives a restart.
            cx.world.solver.learn(facts.IsMortal(pool))
        loops.count(cx, ops.length(ops.read(pool.living)), (), partial(free, pool))
        cx.emit(Assign(cx.where, pool.living, ops.EMPTY))


def family(cx: Context, cls: type) -> list[Entity]:
    found = cx.world.family(cls)
    if not found:
        cx.world.round.wanted[cls] = None
        cx.refuse(f"{cls.__name__} is never spawned")
    return [entity for entity in found if entity.spawners] or found[:1]


def living_of(cx: Context, entities: list[Entity]) -> Living:
    return Living([(entity, cx.capture(ops.read(pool_of(entity).living), "living")) for entity in entities])


@built_in(vars(Sprite)["all"].__func__)
def _all(cx: Context, cls: type) -> Living:
    return living_of(cx, family(cx, cls))


@built_in(intrinsics.living)
def _living(cx: Context, cls: type) -> Living:
    return living_of(cx, [cx.world.entity(cls)])


@built_in(intrinsics.sole_class)
def _sole_class(cx: Context, cls: type) -> type | None:
    first, *others = family(cx, cls)
    return None if others else first.cls


@built_in(intrinsics.sprite_at)
def _sprite_at(cx: Context, cls: type, at: Value) -> Expr:
    entity = cx.world.entity(cls)
    return sequences.trusted(cx, entity, ops.index(ops.read(pool_of(entity).living), to_expr(cx, at), INT))


@built_in(vars(Sprite)["first"].__func__)
def _first(cx: Context, cls: type) -> Expr:
    entities = family(cx, cls)
    type_ = Type("sprite", options=frozenset(entity.number for entity in entities))
    first = ops.const(NOBODY, type_)
    for entity in reversed(entities):
        first = ops.make("coalesce", type_, ops.index(ops.read(pool_of(entity).living), 0), first)
    return cx.capture(first, "first")
