"""Read attributes: fields, constants, properties and methods."""

import ast
import inspect
from collections.abc import Callable
from enum import Enum
from functools import cached_property, partial
from sys import stdlib_module_names
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any, TypeGuard

from apl_sprites.api.containers import Grid
from apl_sprites.api.game import YIELDING, Game, Scene
from apl_sprites.api.other_engines import instead_of
from apl_sprites.api.sprite import Alias, Sprite
from apl_sprites.compiler.frontend import builtin_fields, objects
from apl_sprites.compiler.frontend.aliasing import constants, sharing
from apl_sprites.compiler.frontend.classes import class_of
from apl_sprites.compiler.frontend.context import BUILT_INS, Context
from apl_sprites.compiler.frontend.convert import contents, load, part_of, peek, settle, shared_place, table, to_expr
from apl_sprites.compiler.frontend.families import is_family
from apl_sprites.compiler.frontend.storage import adopt_capacity, can_change, widen
from apl_sprites.compiler.frontend.syntax.flow import choose, when
from apl_sprites.compiler.frontend.unification import required
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import CONTAINER_PARTS, INT, NEVER
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import (
    Bound,
    Dispatch,
    GridField,
    Instance,
    Lowered,
    Place,
    Super,
    Unplaced,
    Value,
    describe,
    is_static,
)
from apl_sprites.compiler.model.world import MISSING, Cell, Entity
from apl_sprites.errors import BuildError, did_you_mean

Splitter = Callable[[Context, Expr, Callable[[Value], Value]], Value]


def wrapped(cx: Context, value: Value) -> Value:
    return cx.game if isinstance(value, Game) else value


def entity_of(cx: Context, owner: Value) -> Entity | None:
    """The entity of the game, a scene, or a sprite of one known class. None for any other value."""
    if isinstance(owner, Instance):
        return owner.entity
    if isinstance(owner, type) and issubclass(owner, Scene) and owner in cx.world.entities:
        return cx.world.entities[owner]
    if isinstance(owner, Expr) and owner.type.kind == "sprite" and len(owner.type.options) == 1:
        return cx.world.numbered(min(owner.type.options))
    return None


def sole_entity(cx: Context, owner: Value) -> Entity:
    entity = entity_of(cx, owner)
    if entity is None:
        cx.refuse(f"a sprite is needed here, not {describe(owner)}", "Call this on a sprite, such as self.")
    return entity


def varies_in_class(value: Value) -> TypeGuard[Expr]:
    return isinstance(value, Expr) and (
        value.type.kind == "symbol" or (value.type.kind == "sprite" and len(value.type.options) > 1)
    )


def split(cx: Context, value: Expr, use: Callable[[Value], Value]) -> Value:
    """Lower something once for each class that a sprite may have, or each object that a symbol may be."""
    if value.type.kind == "sprite":
        return split_sprite(cx, value, use)
    value = cx.capture(required(cx, value))
    numbers = sorted(value.type.options)
    tests = [ops.compare("==", ops.cast(value, INT), number) for number in numbers]
    return _cases(cx, tests, numbers, [wrapped(cx, cx.world.symbols[number]) for number in numbers], use)


def split_sprite(cx: Context, sprite: Expr, use: Callable[[Expr], Value]) -> Value:
    """Lower something once for each class that a sprite may have. `use` gets the sprite, typed as that class."""
    entities = sorted(map(cx.world.numbered, sorted(sprite.type.options)), key=lambda entity: entity.slots.start)
    slot = cx.capture(ops.arithmetic("rem", sprite, cx.world.slots, INT), "slot")
    tests = [ops.compare("<", slot, entity.slots.stop) for entity in entities]
    cases = [ops.cast(sprite, entity.type._replace(optional=sprite.type.optional)) for entity in entities]
    return _cases(cx, tests, [entity.number for entity in entities], cases, use)


def _cases[V](cx: Context, tests: list[Expr], numbers: list[int], cases: list[V], use: Callable[[V], Value]) -> Value:
    def lower(number: int, case: V) -> Value:
        with cx.within(cx.where, number):
            return use(case)

    return choose(cx, [(test, partial(lower, n, each)) for test, n, each in zip(tests, numbers, cases, strict=True)])


def is_mixed(cx: Context, value: Value) -> bool:
    """Is it an object whose class is known only on the device?"""
    return is_family(class_of(cx, value))


def by_class(cx: Context, value: Value, lower: Callable[[], Value], splitter: Splitter = split) -> Value:
    """Lower something once for each class that such an object may have. Meanwhile `class_of` gives that class."""

    def as_class(cls: Value) -> Value:
        assert isinstance(cls, type)
        with cx.having(classes=((value, cls), *cx.mode["classes"])):
            return lower()

    result = splitter(cx, to_expr(cx, part_of(cx, contents(cx, value), objects.CLASS)), as_class)
    return None if result is MISSING else result


def look_up(cx: Context, symbol: Expr, use: Callable[[Value], Value]) -> Value:
    """As `split`, but a table where every result is a constant."""
    if symbol.type.kind == "sprite":
        return split(cx, symbol, use)
    with cx.into([]):
        results = {
            number: contents(cx, use(wrapped(cx, cx.world.symbols[number]))) for number in sorted(symbol.type.options)
        }
        constant = not cx.out and all(map(is_static, results.values()))
    if not constant:
        return split(cx, symbol, use)
    found = settle(cx, table(cx, required(cx, symbol), results))
    return Unplaced(found, holder=type(cx.world.symbols[min(results)])) if can_change(cx, found) else found


def those_with(cx: Context, owner: Expr, name: str) -> Expr:
    """Narrow a sprite or a symbol to the options that have an attribute, with a fault for the others."""

    def has(option: Value) -> bool:
        entity = option if isinstance(option, Entity) else entity_of(cx, wrapped(cx, option))
        return bool(name in entity.members or entity.varying(name)) if entity else _has_member(option, name)

    is_sprite = owner.type.kind == "sprite"
    options = {n: cx.world.numbered(n) if is_sprite else cx.world.symbols[n] for n in sorted(owner.type.options)}
    having = [number for number, option in options.items() if name == "__name__" or has(option)]
    if not 0 < len(having) < len(options):
        return owner
    owner = cx.capture(owner)
    if is_sprite:
        slot = ops.arithmetic("rem", owner, cx.world.slots, INT)
        others = [options[number].slots for number in options if number not in having]
        lacks = ops.or_(
            *(ops.and_(ops.compare(">=", slot, each.start), ops.compare("<", slot, each.stop)) for each in others)
        )
    else:
        lacks = ops.and_(*(ops.compare("!=", ops.cast(owner, INT), number) for number in having))
    when(cx, lacks, lambda: cx.raise_fault(f'this has no "{name}"', "Test which one it is first."))
    return ops.cast(owner, owner.type._replace(options=frozenset(having)))


def _has_member(value: object, name: str) -> bool:
    """As `hasattr`, but it runs no property."""
    return objects.class_member(type(value), name, MISSING) is not MISSING or hasattr(value, name)


def class_state(cx: Context, cls: type, name: str) -> dict[str, Any]:
    """The namespace in which an attribute of a class itself is state, as a module's variable is."""
    home = next((base for base in cls.__mro__ if name in vars(base)), cls)
    return cx.world.remember(("class state", home), lambda: dict(vars(home)))


def _is_class_state(cx: Context, cls: type, name: str) -> bool:
    return bool(cx.world.globals) and (id(class_state(cx, cls, name)), name) in cx.world.globals


def _is_shared(cx: Context, cls: type, name: str) -> bool:
    """Whether a plain class's attribute is a list, a dict or a set, which all its objects then share."""
    return isinstance(objects.class_member(cls, name), list | dict | set) and objects.is_users(cls)


def declared(cx: Context, entity: Entity, name: str) -> Any:
    """What the class says of a name, or what module-level code set on the game."""
    if entity is cx.world.game and name in vars(cx.world.instance):
        return vars(cx.world.instance)[name]
    if would_yield(entity, name) and entity.solver.holds(facts.IsAssignedOnGame(name)):
        return MISSING
    return entity.members.get(name, MISSING)


def would_yield(entity: Entity, name: str) -> bool:
    """Whether this is a built-in of the game's that gives way to a field of the user's."""
    return (
        name in YIELDING
        and entity.kind == "game"
        and entity.members.get(name) is inspect.getattr_static(Game, name, MISSING)
    )


def cell_of(cx: Context, entity: Entity, name: str, initial: Value = MISSING) -> Cell:
    if name not in entity.cells:
        if initial is MISSING:
            initial = declared(cx, entity, name)
        if initial is MISSING:
            initial = builtin_fields.initial_value(entity, name)
        cell = entity.cells[name] = Cell(name, pool=entity.pool, declared=initial)
        if not name.startswith("_module."):
            cell.declared = constants.own_copy(cx.world, entity, name, initial)
        cell.scratch = name.partition(".")[0] in builtin_fields.SCRATCH
        cell.inherited = not builtin_fields.is_bookkeeping(name)
        adopt_capacity(cx, cell, initial)
    cx.world.solver.depend(entity.cells[name])
    return entity.cells[name]


def field(cx: Context, cell: Cell, owner: Value) -> Value:
    owner = cell.owner_for(owner)
    cx.world.solver.depend(cell)
    if not cell.varies and constants.holds_shared(cx.world, cell.declared):
        widen(cx, cell, NEVER)
    if objects.is_changeable(cell.type) if cell.varies else can_change(cx, cell.declared):
        cell.was_read = True
        return Place(cell, owner)
    value = load(cx, cell, owner)
    if isinstance(value, Expr) and value.type.items:  # A tuple or a frozen object may hold what can change.
        value = sharing.taken_from(value, sharing.region_of(Place(cell, owner)), cell)
    return settle(cx, value) if isinstance(value, Expr) else wrapped(cx, value)


def global_cell(cx: Context, namespace: dict[str, Any], name: str) -> Cell:
    """The hidden field of the game that holds a module's variable. A list has one, whatever its names."""
    value = namespace.get(name, MISSING)
    key = id(value) if can_change(cx, value) else (id(namespace), name)
    if key not in cx.world.globals:
        cx.world.globals[key] = cell_of(cx, cx.world.game, f"_module.{len(cx.world.globals)}.{name}", value)
    return cx.world.globals[key]


def outer_namespace(cx: Context, function: FunctionType, name: str) -> dict[str, Any]:
    """Where a name that is not a function's own lives: in its module, or in a closure that was made at build time."""
    if name not in function.__code__.co_freevars or not function.__closure__:
        return function.__globals__
    cell = function.__closure__[function.__code__.co_freevars.index(name)]
    held = {} if cell == CellType() else {name: cell.cell_contents}
    return cx.world.remember(("closure", id(cell)), lambda: (cell, held))[1]


def read_global(cx: Context, namespace: dict[str, Any], name: str) -> Value:
    value = namespace.get(name, MISSING)
    if can_change(cx, value) or (id(namespace), name) in cx.world.globals:
        return field(cx, global_cell(cx, namespace, name), None)
    return wrapped(cx, value)


def is_users_module(value: object) -> bool:
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in (
        *stdlib_module_names,
        "apl_sprites",
    )


def part(cx: Context, whole: Value, step: Value) -> Value:
    """An item or an attribute, which can be changed in place if the whole can."""
    held = part_of(cx, contents(cx, whole), step)
    if not can_change(cx, held):
        return settle(cx, cx.capture(held)) if isinstance(held, Expr) else wrapped(cx, held)
    if place := shared_place(cx, held):
        return place
    if isinstance(whole, Place):
        return whole.inside(step)
    container = whole if isinstance(step, str) and step in CONTAINER_PARTS else None
    if isinstance(whole, Unplaced) or (container is not None and cx.world.origins.tracked):
        return Unplaced(held, holder=getattr(whole, "holder", None), whole=container)
    return held


def _of_record(cx: Context, owner: Value, cls: type, name: str) -> Value:
    held = peek(cx, owner)
    names = held.type.names if isinstance(held, Expr) else objects.layout(cx.world, cls)
    found = [
        cls if name == "__class__" else objects.class_member(each, name, MISSING) for each in objects.members_of(cls)
    ]
    if name in names and not (objects.CLASS in names and any(map(is_method, found))):
        return part(cx, owner, name)
    relatives = objects.members_of(cx.world.records.get(cls, cls))
    if name not in names and not any(hasattr(each, name) for each in relatives):
        known = [each for each in [*names, *dir(relatives[0])] if not each.startswith("_")]
        remedy = "Write copy.copy(...)." if name == "copy" else did_you_mean(name, known, "Its attributes")
        cx.refuse(f'{cls.__name__} has no "{name}" on a device', remedy)
    if is_family(cls) and not (isinstance(found[0], FunctionType | property) and len(set(map(id, found))) == 1):
        if any(isinstance(each, FunctionType) for each in found):
            return Bound(Dispatch(name), owner)
        return by_class(cx, owner, lambda: attribute(cx, owner, name))
    if found[0] is MISSING:
        cx.raise_fault(f'{cls.__name__} has no "{name}"', "Test which class it is first.")
        return MISSING
    if _is_class_state(cx, cls, name) or _is_shared(cx, cls, name):
        return read_global(cx, class_state(cx, cls, name), name)
    return _bind(cx, found[0], owner, cls)


def _of_super(cx: Context, after: type, receiver: Value, name: str) -> Value:
    if is_mixed(cx, receiver):
        cls = class_of(cx, receiver)
        classes = [each for each in objects.members_of(cls or after) if issubclass(each, after)]
    else:
        classes = [receiver if isinstance(receiver, type) else class_of(cx, receiver) or sole_entity(cx, receiver).cls]
    above = [cls.__mro__[cls.__mro__.index(after) + 1 :] for cls in classes]
    found = [next((vars(base)[name] for base in bases if name in vars(base)), MISSING) for bases in above]
    if found[0] is MISSING:
        cx.refuse(f'no class above {after.__name__} has "{name}"', did_you_mean(name, dir(above[0][0])))
    if any(each is not found[0] for each in found):
        cx.refuse("what super() means here depends on the object's class", "Name the class, as in Base.method(self).")
    return _bind(cx, found[0], receiver, classes[0])


def attribute(cx: Context, owner: Value, name: str) -> Value:
    if (entity := entity_of(cx, owner)) and name != "__name__":
        return _of_entity(cx, entity, owner if entity.pool else Instance(entity), name, declared(cx, entity, name))
    if varies_in_class(owner):
        return look_up(cx, those_with(cx, owner, name), lambda each: attribute(cx, each, name))
    match owner:
        case Super(after=after, receiver=receiver):
            return _of_super(cx, after, receiver, name)
        case GridField() if name == "cells":
            return field(cx, grid_cells(cx, owner), owner.owner)
        case GridField(declared=grid):
            return _of_object(cx, grid, name, owner)
        case ModuleType() if is_users_module(owner) and hasattr(owner, name):
            return read_global(cx, vars(owner), name)
        case _ if (cls := class_of(cx, owner)) and (not is_static(owner) or objects.static_class(cx.world, owner)):
            return _of_record(cx, owner, cls, name)
        case Expr() if owner.type.kind == "never":
            cx.refuse(f'this comes from a list that nothing is ever put in, so it has no "{name}"', "Fill the list.")
        case Expr() | Lowered():
            cx.refuse(f'{describe(owner)} has no "{name}" on a device', "See docs/language.md for what works.")
        case None:
            cx.refuse(f'this is always None, which has no "{name}"', "Assign it something first.")
    return _of_object(cx, owner, name, owner)


def grid_cells(cx: Context, grid: GridField) -> Cell:
    entity = entity_of(cx, grid.owner)
    assert entity
    cell = cell_of(cx, entity, grid.name + ".cells", grid.declared.cells)
    cell.length = cell.capacity = len(grid.declared.cells)
    cell.stated = True
    return cell


def _bind(cx: Context, found: Any, receiver: Value, cls: type) -> Value:
    match found:
        case FunctionType():
            return Bound(found, receiver)
        case staticmethod():
            return found.__func__
        case classmethod():
            return Bound(found.__func__, cls)
        case property(fget=getter):
            return cx.call(getter, receiver)
        case cached_property():
            cx.refuse("a device cannot cache a property", "Use @property, or assign a field in start.")
    return wrapped(cx, found)


def is_method(found: object) -> bool:
    return isinstance(found, FunctionType | staticmethod | classmethod | property | cached_property)


def _of_entity(cx: Context, entity: Entity, owner: Value, name: str, found: Any) -> Value:
    if name == "__class__":
        return entity.cls
    if is_method(found):
        cx.world.used.add((entity.cls, name))
        return _bind(cx, found, owner, entity.cls)
    if isinstance(found, Alias):
        reader = builtin_fields.READERS.get(name)
        return cx.call(reader, owner) if reader else attribute(cx, owner, found.field)
    if isinstance(found, Grid):
        return GridField(owner, name, found)
    if entity.pool and _is_class_state(cx, entity.cls, name):
        if entity.varying(name):
            cx.refuse(f"{name} is assigned both on a class and on its sprites", "Give the two different names.")
        return read_global(cx, class_state(cx, entity.cls, name), name)
    cell = cell_of(cx, entity, name)
    if cell.declared is MISSING and not cell.varies:
        raise no_such_field(cx, entity, name)
    return field(cx, cell, owner)


def public_names(entity: Entity) -> list[str]:
    names = [*dir(entity.cls), *(name for name, cell in entity.cells.items() if cell.varies)]
    return [name for name in names if not name.startswith("_") and "." not in name]


def no_such_field(cx: Context, entity: Entity, name: str) -> BuildError:
    declare, close = f"declare it in the class: {name} = 0.", did_you_mean(name, public_names(entity))
    remedy = instead_of(name, bool(entity.pool)) or (close and f"{close} If not, {declare}")
    is_called = isinstance(cx.node, ast.Call) and getattr(cx.node.func, "attr", None) == name
    if is_called:
        methods = [each for each in public_names(entity) if callable(getattr(entity.cls, each, None))]
        remedy = instead_of(name, bool(entity.pool)) or did_you_mean(name, methods) or f"Define it: def {name}(self)."
    if any(name in inspect.get_annotations(cls) for cls in entity.cls.__mro__):
        remedy = f"An annotation gives it no value. Write {name} = ..., in the class or in start."
    if entity is not cx.world.game and hasattr(cx.world.instance, name):
        remedy = f"The game has one: write game.{name}."
    kind = "method" if is_called else "field"
    return BuildError(
        cx.where, f'{entity.name} has no {kind} "{name}"', remedy or f"Declare it in the class: {name} = 0."
    )


def _of_object(cx: Context, source: object, name: str, receiver: Value) -> Value:
    if (
        isinstance(source, type)
        and issubclass(source, Game)
        and name in cx.world.game.cells
        and cx.world.game.cells[name].varies
    ):
        cx.refuse(f"{source.__name__}.{name} is only the value that the game starts with", f"Write game.{name}.")
    home = source if isinstance(source, type) else type(source)
    is_of_class = source is home or name not in getattr(source, "__dict__", ())
    if is_of_class and (_is_class_state(cx, home, name) or _is_shared(cx, home, name)):
        return read_global(cx, class_state(cx, home, name), name)
    is_of_sprites = source is home and issubclass(home, Sprite) and name in builtin_fields.SPRITE_STATE
    if is_of_sprites and class_state(cx, home, name) is class_state(cx, Sprite, name):
        cause = f"{name} belongs to each sprite, and {home.__name__} is a class"
        cx.refuse(cause, f"Write {home.__name__}.first().{name}, or loop over {home.__name__}.all().")
    found = objects.class_member(type(source), name, MISSING)
    if isinstance(found, property) and (not is_static(receiver) or objects.is_users_function(found.fget)):
        return cx.call(found.fget, receiver)
    try:
        value = getattr(source, name)
    except AttributeError:
        kind = getattr(source, "__name__", type(source).__name__)
        remedy = did_you_mean(name, [each for each in dir(source) if not each.startswith("_")])
        cx.refuse(
            f'{kind} has no "{name}"', remedy or ("" if isinstance(source, ModuleType | Enum) else "Check its class.")
        )
    except Exception as error:
        cx.refuse(f"reading {name} fails: {error!r}", "Mend the code that works it out.")
    if isinstance(value, MethodType) and value not in BUILT_INS:
        return Bound(value.__func__, receiver if value.__self__ is source else value.__self__)
    if can_change(cx, value) and objects.is_users(type(source)):
        return Unplaced(value, holder=type(source))
    return wrapped(cx, value)
