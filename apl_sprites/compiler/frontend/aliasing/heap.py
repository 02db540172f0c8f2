"""Gives each new list or object its origin, and a place in a heap if that origin is shared.

In a heap it has an identity, as in Python: fields, items and locals hold a reference to it. While code is lowered, it
is a `Place` whose cell stands for the heap's items, and whose owner is the reference.
"""

import ast
from collections.abc import Hashable, Mapping

from apl_sprites.compiler.frontend import objects
from apl_sprites.compiler.frontend.aliasing import constants, sharing
from apl_sprites.compiler.frontend.classes import class_of
from apl_sprites.compiler.frontend.context import Context, results
from apl_sprites.compiler.frontend.convert import fits_heap, heap_of, peek, shared_place, to_expr, to_stored
from apl_sprites.compiler.frontend.storage import write
from apl_sprites.compiler.ir import heaps, ops
from apl_sprites.compiler.ir.nodes import Expr, If
from apl_sprites.compiler.model.values import Fresh, FreshDict, Living, Lowered, Place, Unplaced, Value
from apl_sprites.compiler.model.world import Entity, HeapCell
from apl_sprites.errors import Where
from apl_sprites.limits import MAX_SHARED


@results(object)
def identified(cx: Context, value: Value) -> Value:
    """What an expression or a call gives, as a `Place` if it is shared."""
    if place := shared_place(cx, value):
        return place
    if isinstance(value, Unplaced):
        inside = identified(cx, value.value)
        return inside if isinstance(inside, Place) else Unplaced(inside, value.was, value.holder, value.whole)
    if isinstance(value, Expr):
        is_new = objects.is_changeable(value.type) and not (value.type.origin or value.type.optional)
    elif isinstance(value, Fresh | FreshDict | Living):
        is_new = value.origin is None
    elif isinstance(value, Lowered) or not constants.holds_shared(cx.world, value):
        return value
    else:
        return tuple(identified(cx, item) for item in value) if type(value) is tuple else to_expr(cx, value)
    if not is_new:
        return value
    origin = _stable((cx.unique_site(), cx.where)), class_of(cx, value)
    if cx.world.origins.is_shared(origin):
        return _allocate(cx, heap_of(cx, origin), value)
    if isinstance(value, Expr):
        return ops.cast(value, value.type._replace(origin=origin))
    value.origin = origin
    return value


def _stable(site: object) -> Hashable:
    """The parts of a site that are the same after a `Restart`."""
    match site:
        case Where() | int() | str():
            return site
        case tuple():
            return tuple(map(_stable, site))
        case ast.expr() | ast.stmt():
            return site.lineno, site.col_offset, site.end_lineno, site.end_col_offset
    return site.cls if isinstance(site, Entity) else None


def _allocate(cx: Context, cell: HeapCell, value: Value) -> Place:
    heap = cell.heap
    fits_heap(cx, cell, value)
    held = cx.capture(to_expr(cx, value))
    is_full = ops.compare(">=", ops.length(ops.read(heap.items)), heap.constants + MAX_SHARED)
    with cx.into([]):
        cx.raise_fault(f"more than {MAX_SHARED} of these are shared at once", "Let go of those that are done with.")
        fault = cx.out
    cx.emit(If(cx.where, ops.and_(ops.not_(ops.truth(ops.length(ops.read(heap.free)))), is_full), fault))
    place = Place(cell, heaps.Emitter(cx.where, cx.out).allocate(heap))
    write(cx, cell, place.owner, held)
    sharing.note_store(cx, place, value)
    return place


def duplicated[K](cx: Context, values: Mapping[K, Value]) -> dict[K, Value]:
    """The values, with copies of the shared lists and objects that they refer to. What two share is copied once."""
    held = {key: peek(cx, value) for key, value in values.items()} if cx.world.heaps else {}
    with cx.into([]):
        types = {key: to_stored(cx, values[key]).type for key in held if not isinstance(held[key], Lowered)}
    referring = [key for key, type_ in types.items() if heaps.heaps_in(type_)]
    if not referring:
        return dict(values)
    together = cx.capture(to_expr(cx, tuple(values[key] for key in referring)))
    copies = cx.capture(heaps.deep_copy(heaps.Emitter(cx.where, cx.out), together))
    return {**values, **{key: ops.index(copies, number, types[key]) for number, key in enumerate(referring)}}
