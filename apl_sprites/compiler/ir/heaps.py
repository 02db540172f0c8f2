"""Statements that allocate in a heap, and that follow the references in a value."""

from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, For, Heap, If, Var
from apl_sprites.compiler.ir.types import INT, RAW, Type
from apl_sprites.errors import Where

Visit = Callable[["Emitter", Expr, Heap], Expr | None]


def heaps_in(type_: Type) -> list[Heap]:
    """Those that a value refers to directly."""
    if type_.kind == "reference":
        return [type_.origin]
    return list(dict.fromkeys(heap for item in type_.items for heap in heaps_in(item)))


def reachable_heaps(types: Iterable[Type]) -> list[Heap]:
    found = list(dict.fromkeys(heap for type_ in types for heap in heaps_in(type_)))
    for heap in found:
        found += [inner for inner in heaps_in(heap.item.type) if inner not in found]
    return found


def referrers_first(heaps: Iterable[Heap]) -> list[Heap] | None:
    """The heaps in an order in which references only lead onward, or None if they can form a cycle."""
    try:
        return list(TopologicalSorter({heap: heaps_in(heap.item.type) for heap in heaps}).static_order())[::-1]
    except CycleError:
        return None


def target(heap: Heap, reference: Expr) -> Expr:
    return ops.index(ops.read(heap.items), reference, heap.item.type)


def replacing(where: Where, heap: Heap, reference: Expr, value: Expr) -> Assign:
    """Stores a value at a reference, which may be one past the end."""
    return Assign(where, heap.items, ops.bare(ops.stored(ops.read(heap.items), reference, value)))


class Emitter:
    """Appends statements to a body. Its loops are exempt from the cap on turns, which would leave a job half done."""

    def __init__(self, where: Where, body: Body) -> None:
        self.where, self.body = where, body

    def assign(self, var: Var, value: Expr) -> None:
        self.body.append(Assign(self.where, var, ops.bare(value)))

    def temporary(self, value: Expr, name: str = "t") -> Var:
        self.assign(var := Var(name, value.type, temporary=True), value)
        return var

    def capture(self, value: Expr) -> Expr:
        return ops.read(self.temporary(value))

    def append(self, items: Var, item: Expr) -> None:
        self.assign(items, ops.concat(RAW, ops.read(items), ops.array([item])))

    def when(self, test: Expr) -> Emitter:
        self.body.append(branch := If(self.where, ops.bare(test), []))
        return Emitter(self.where, branch.then)

    def loop(self, count: Expr) -> tuple[Emitter, Expr]:
        self.body.append(loop := For(self.where, Var("index", INT, temporary=True), ops.bare(count), [], exempt=True))
        return Emitter(self.where, loop.body), ops.read(loop.index)

    def allocate(self, heap: Heap) -> Expr:
        """A reference that nothing uses. Store a value there before allocating again."""
        free = ops.read(heap.free)
        reference = self.capture(_unused(heap, ops.number(0), ops.length(ops.read(heap.items))))
        self.assign(heap.free, ops.concat(RAW, ops.slice_(free, ops.number(1))))
        return reference

    def traverse(self, value: Expr, type_: Type, visit: Visit) -> Expr | None:
        """The value with what `visit` gives in place of each reference, or None if it gives None."""
        if not heaps_in(type_):
            return value
        if type_.optional:
            result = self.temporary(ops.cast(ops.NULL, RAW))
            inside = self.when(ops.compare("!=", value, ops.NULL))
            if new := inside.traverse(value, type_.required, visit):
                inside.assign(result, new)
            return new and ops.read(result)
        if type_.kind == "reference":
            return visit(self, value, type_.origin)
        if type_.kind == "tuple":
            items = [self.traverse(ops.index(value, n), item, visit) for n, item in enumerate(type_.items)]
            return None if None in items else ops.array(filter(None, items))
        result, value = self.temporary(ops.EMPTY), self.capture(value)
        inside, index = self.loop(ops.length(value))
        if new := inside.traverse(ops.index(value, index), type_.item, visit):
            inside.append(result, new)
        return new and ops.read(result)


def _unused(heap: Heap, ordinal: Expr, length: Expr) -> Expr:
    """The free places come first, and then those past the heap's `length`."""
    free = ops.read(heap.free)
    beyond = ops.arithmetic("-", ops.arithmetic("+", length, ordinal), ops.length(free))
    return ops.make("coalesce", heap.reference, ops.index(free, ordinal), beyond)


class Search:
    """A breadth-first search of all that some values refer to. `seen` lists the references found in each heap."""

    def __init__(self, emit: Emitter, heaps: list[Heap]) -> None:
        self.emit, self.heaps = emit, heaps
        self.seen = {heap: emit.temporary(ops.EMPTY, "seen") for heap in heaps}

    def note(self, emit: Emitter, reference: Expr, heap: Heap) -> None:
        seen = self.seen[heap]
        emit.when(ops.compare("<", ops.find(ops.read(seen), reference), 0)).append(seen, reference)

    def finish(self, heaps: list[Heap], scan: Callable[[Emitter, Expr, Heap], object]) -> None:
        """Scans what has been seen in some of the heaps, and what that scan sees, until nothing is left."""
        emit, order = self.emit, referrers_first(self.heaps)
        done = {heap: emit.temporary(ops.number(0), "done") for heap in heaps}
        if order is None:  # Each pass scans at least one item, or else none is left.
            emit, _ = emit.loop(total(ops.length(ops.read(heap.items)) for heap in heaps))
        for heap in (each for each in order or heaps if each in done):
            seen, scanned = ops.read(self.seen[heap]), ops.read(done[heap])
            inside, _ = emit.loop(emit.capture(ops.arithmetic("-", ops.length(seen), scanned)))
            scan(inside, inside.capture(ops.index(seen, scanned, INT)), heap)
            inside.assign(done[heap], ops.arithmetic("+", scanned, 1))


def total(numbers: Iterable[Expr]) -> Expr:
    result = ops.number(0)
    for each in numbers:
        result = ops.arithmetic("+", result, each)
    return result


def deep_copy(emit: Emitter, value: Expr) -> Expr:
    """The value, with a copy of all that it refers to. What it refers to twice is copied once."""
    heaps = reachable_heaps([value.type])
    search = Search(emit, heaps)
    lengths = {heap: emit.capture(ops.length(ops.read(heap.items))) for heap in heaps}

    def copy_of(emit: Emitter, reference: Expr, heap: Heap) -> Expr:
        search.note(emit, reference, heap)
        return emit.capture(_unused(heap, ops.find(ops.read(search.seen[heap]), reference), lengths[heap]))

    def scan(emit: Emitter, reference: Expr, heap: Heap) -> None:
        item = emit.traverse(emit.capture(target(heap, reference)), heap.item.type, copy_of)
        assert item
        emit.body.append(replacing(emit.where, heap, copy_of(emit, reference, heap), item))

    copied = emit.traverse(value, value.type, copy_of)
    assert copied
    search.finish(heaps, scan)
    for heap, seen in search.seen.items():
        emit.assign(heap.free, ops.concat(RAW, ops.slice_(ops.read(heap.free), ops.length(ops.read(seen)))))
    return ops.cast(copied, value.type)
