"""Shows the skill a field that holds shared lists or objects, as a mirror of plain values.

A mirror repeats an object wherever it is held. For saved fields, `REPEATS` lists those repeats, so that loading can
make them one object again. It does so only where their values are still equal, which a merge or an update can change.
"""

from collections.abc import Callable, Mapping
from functools import partial

from apl_sprites.compiler.engine.hud import unless_unchanged
from apl_sprites.compiler.engine.shapes import from_outside
from apl_sprites.compiler.frontend.aliasing import constants
from apl_sprites.compiler.frontend.context import Context, procedure
from apl_sprites.compiler.frontend.convert import to_stored
from apl_sprites.compiler.frontend.storage import widen
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.heaps import Emitter, heaps_in, reachable_heaps, referrers_first, replacing, target
from apl_sprites.compiler.ir.nodes import Call, Expr, Heap
from apl_sprites.compiler.ir.types import INT, RAW, Type, list_of, tuple_of
from apl_sprites.compiler.model.world import Cell, World
from apl_sprites.errors import BuildError, Where
from apl_sprites.limits import MAX_TABLE_ITEMS

REPEATS = "repeated objects"
"""A saved field of pairs: the ordinal of an object among those of all saved fields, and that of its first mention."""


def plain_type(where: Where, type_: Type) -> Type:
    """The type with what each reference leads to in its place."""
    if referrers_first(reachable_heaps([type_])) is None:
        cause = "this holds objects that can lead back to their own class, so it cannot be sent to the skill"
        raise BuildError(where, cause, "Have each keep the other's index or name instead.")
    if type_.kind != "reference":
        return type_._replace(items=tuple(plain_type(where, item) for item in type_.items), origin=None)
    item = type_.origin.item
    plain = plain_type(where, item.type)
    return plain._replace(optional=type_.optional, most=item.capacity if plain.kind == "list" else 0)


def flattened(emit: Emitter, value: Expr, note: Callable[[Emitter, Expr, Heap], None] = lambda *_: None) -> Expr:
    """The value with no references. `note` is told of each, after those inside it."""

    def follow(emit: Emitter, reference: Expr, heap: Heap) -> Expr | None:
        plain = emit.traverse(emit.capture(target(heap, reference)), heap.item.type, follow)
        note(emit, reference, heap)
        return plain

    type_ = plain_type(emit.where, value.type)
    return ops.cast(emit.traverse(value, value.type, follow) or value, type_)


def _allocated(emit: Emitter, item: Expr, heap: Heap) -> Expr:
    reference = emit.allocate(heap)
    emit.body.append(replacing(emit.where, heap, reference, item))
    return reference


def unflattened(
    cx: Context, plain: Expr, type_: Type, place: Callable[[Emitter, Expr, Heap], Expr] = _allocated
) -> Expr:
    """A value from the skill, as a type with references holds it. `place` gives the reference for each part."""

    def make(emit: Emitter, plain: Expr, heap: Heap) -> Expr:
        return place(emit, emit.capture(emit.traverse(plain, heap.item.type, make) or plain), heap)

    for cell in cx.world.heaps.values():
        if cell.heap in reachable_heaps([type_]):
            widen(cx, cell, from_outside(cell.type, cell.capacity))
    return ops.cast(Emitter(cx.where, cx.out).traverse(plain, type_, make) or plain, type_)


def mirrored(world: World, fields: Mapping[str, Cell], saved: Mapping[str, Cell]) -> dict[str, Cell]:
    """The cells that the skill reads for some fields, which include the `saved` ones."""
    cells = {name: _mirror(world, cell) if heaps_in(cell.type) else cell for name, cell in fields.items()}
    return cells | ({REPEATS: _repeats(world)} if _sharing(saved) else {})


def _sharing(fields: Mapping[str, Cell]) -> list[Cell]:
    return [cell for _, cell in sorted(fields.items()) if heaps_in(cell.type)]


def _mirror(world: World, cell: Cell) -> Cell:
    mirror = world.remember(("mirror", cell), lambda: Cell(f"{cell.name}.mirror", varies=True, external=True))
    mirror.type = plain_type(cell.where or world.game.where, cell.type)
    mirror.capacity = int(mirror.type.most) if cell.type.kind == "reference" else cell.capacity
    return mirror


def _repeats(world: World) -> Cell:
    type_ = list_of(tuple_of(INT, INT))
    return world.remember(REPEATS, lambda: Cell(REPEATS, type_, varies=True, external=True, capacity=MAX_TABLE_ITEMS))


def _identity(world: World, reference: Expr, heap: Heap) -> Expr:
    return ops.array([ops.number([cell.heap for cell in world.heaps.values()].index(heap)), reference])


def publish(cx: Context, fields: Mapping[str, Cell], saved: Mapping[str, Cell]) -> None:
    """Bring the mirrors up to date."""
    world = cx.world

    def write(cx: Context) -> None:
        emit = Emitter(cx.where, cx.out)
        met, repeats = emit.temporary(ops.EMPTY, "met"), emit.temporary(ops.EMPTY, "repeats")

        def note(emit: Emitter, reference: Expr, heap: Heap) -> None:
            first = emit.capture(ops.find(ops.read(met), identity := _identity(world, reference, heap)))
            emit.when(ops.compare(">=", first, 0)).append(repeats, ops.array([ops.length(ops.read(met)), first]))
            emit.append(met, identity)

        for cell in _sharing(fields):
            plain = flattened(emit, ops.read(cell), *[note] * (cell in saved.values()))
            emit.assign(_mirror(world, cell), plain)
        if _sharing(saved):
            emit.assign(_repeats(world), ops.read(repeats))

    def build(cx: Context) -> None:
        unless_unchanged(cx, "mirrors", partial(write, cx))

    if _sharing(fields):
        cx.emit(Call(cx.where, procedure(world, world.game, "mirrors", build)))


def restore(cx: Context, saved: Mapping[str, Cell]) -> None:
    """Give saved fields what their mirrors hold. The heaps must be as the game starts with them."""
    if _sharing(saved):
        cx.emit(Call(cx.where, procedure(cx.world, cx.world.game, "restore", partial(_restore, _sharing(saved)))))


def _restore(cells: list[Cell], cx: Context) -> None:
    world, emit = cx.world, Emitter(cx.where, cx.out)
    made, used = emit.temporary(ops.EMPTY, "made"), emit.temporary(ops.number(0), "used")

    def place(emit: Emitter, item: Expr, heap: Heap) -> Expr:
        repeat, reference = (
            emit.capture(ops.index(ops.read(_repeats(world)), ops.read(used))),
            emit.temporary(ops.cast(ops.NULL, RAW)),
        )
        is_repeat = emit.when(ops.compare("==", ops.index(repeat, 0), ops.length(ops.read(made))))
        is_repeat.assign(used, ops.arithmetic("+", ops.read(used), 1))
        first = is_repeat.capture(ops.index(ops.read(made), ops.index(repeat, 1)))
        earlier = ops.index(first, 1)
        is_same = ops.and_(
            ops.same_items(first, _identity(world, earlier, heap)), ops.same_items(target(heap, earlier), item)
        )
        is_repeat.when(is_same).assign(reference, earlier)
        is_new = emit.when(ops.compare("==", ops.read(reference), ops.NULL))
        is_new.assign(reference, _allocated(is_new, item, heap))
        emit.append(made, _identity(world, ops.read(reference), heap))
        return ops.read(reference)

    # What is loaded takes the places of what the fields started with, which other fields may be declared to share.
    held = (each for cell in cells for each in (cell.declared, *constants.within(world, cell.declared)))
    places = dict.fromkeys(to_stored(cx, each) for each in held if constants.is_shared(world, each))
    heaps = reachable_heaps(cell.type for cell in cells)
    for heap in heaps:
        emit.assign(heap.free, ops.array(each for each in places if each.type.origin is heap))
    for cell in cells:
        emit.assign(cell, unflattened(cx, ops.read(_mirror(world, cell)), cell.type, place))
    for heap in heaps:
        emit.assign(heap.free, ops.EMPTY)
