"""What tools can know of a game's classes: their fields, properties and hit boxes, and names for their work."""

import inspect
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress

from apl_sprites import bundle
from apl_sprites.api.containers import Grid
from apl_sprites.api.sprite import Alias, Sprite
from apl_sprites.compiler.engine.bodies import body_of
from apl_sprites.compiler.engine.shapes import shape_of
from apl_sprites.compiler.engine.viewing import as_expression, expression_of, field_of
from apl_sprites.compiler.frontend.attributes import attribute, is_method
from apl_sprites.compiler.frontend.builtin_fields import SPRITE_STATE
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import list_of
from apl_sprites.compiler.ir.view import Queries, Query, View
from apl_sprites.compiler.model.solver import Restart, Unsettled
from apl_sprites.compiler.model.world import Entity, Round, World
from apl_sprites.errors import BuildError
from apl_sprites.runtime.engine import overlaps

MAX_TERMS = 20_000
ROLES = {
    role: words
    for words, roles in {
        "start": "enter begin start_pending",
        "update": "step",
        "scripts": "resume",
        "commands": "dispatch",
        "touches": "tapped dragged",
        "motion": "move",
        "on_wall and on_land": "bump",
        "overlaps": "detect meet",
        "pose and clips": "animate",
        "timed events": "fire follow",
        "spawning": "first_look",
        "destroying": "destroy",
        "labels and camera": "finish hud focus",
        "saves": "load snapshot",
    }.items()
    for role in roles.split()
}
"""What a user would call each built-in procedure."""


def add_queries(world: World, view: View) -> dict[str, bundle.Class]:
    """Gives the bundle's classes, without the expressions that the back end writes for the queries.

    Call this last. A property that the game never reads may show lowering things that are not true of the game.
    """
    entities = [*world.stages, *world.sprites]
    view.queries = {entity.name: _queries(world, entity) for entity in entities}
    classes = {entity.name: _class(world, entity, view.queries[entity.name].fields) for entity in entities}
    for entity in entities:
        for name in (name for name, member in entity.members.items() if isinstance(member, property)):
            with _leaving_no_trace(world), suppress(BuildError, Restart, Unsettled):
                if (value := _property(world, entity, name, view.query_faults)) and value.size <= MAX_TERMS:
                    view.queries[entity.name].properties[name] = Query(value=value, shape=shape_of(world, value.type))
    return classes


def _queries(world: World, entity: Entity) -> Queries:
    cls, found = entity.cls, Queries()
    names = [name for name, cell in entity.cells.items() if cell.varies and "." not in name and name[0] != "_"]
    names += [name for name in dir(cls) if isinstance(inspect.getattr_static(cls, name), Alias | Grid)]
    for name in dict.fromkeys([*(SPRITE_STATE if entity.pool else ()), *names]):
        declared = getattr(cls, name, None)
        value = field_of(world, entity, name + ".cells" * isinstance(declared, Grid))
        capacity = entity.cells[name].capacity if name in entity.cells else 0
        found.fields[name] = Query(value=value, shape=shape_of(world, value.type, capacity, declared))
    for cell in world.heaps.values() if entity is world.game else ():
        assert cell.heap
        items = cell.heap.items
        found.fields[items.name] = Query(value=ops.read(items), shape=shape_of(world, list_of(cell.type)))
    if entity.pool:
        box = body_of(world, entity).box
        found.living = ops.read(entity.pool.living)
        found.box = expression_of(world, entity, lambda cx: cx.call(overlaps.bounds, cx.actor, box))
    return found


def _property(world: World, entity: Entity, name: str, faults: list[bundle.Fault]) -> Expr | None:
    """None unless one pure expression gives its value. The solver settles the types of its locals."""

    def lower() -> tuple[Context, Expr]:
        world.round = Round(faults=faults)
        cx = Context(world, (entity, "property", name), entity, entity.where)
        return cx, to_expr(cx, attribute(cx, cx.actor, name))

    cx, value = world.solver.settle(lower)
    return None if world.round.errors else as_expression(cx, value)


@contextmanager
def _leaving_no_trace(world: World) -> Iterator[None]:
    """Puts back the round and the game's variables, which the program shares and the passes have yet to read."""
    cells = [*world.heaps.values(), *(cell for entity in world.entities.values() for cell in entity.cells.values())]
    round_, before = world.round, {cell: dict(vars(cell)) for cell in cells}
    yield
    world.round = round_
    for cell, attributes in before.items():
        vars(cell).update(attributes)


def _class(world: World, entity: Entity, fields: Container[str]) -> bundle.Class:
    bases = [base.__name__ for base in entity.cls.__mro__[1:] if issubclass(base, Sprite)]
    found = bundle.Class(kind=entity.kind, fields={}, bases=bases, file=entity.where.file, line=entity.where.line)
    found["work"], found["others"] = _work(world, entity), _others(entity, fields)
    if entity.pool:
        found["slots"] = entity.slots.start, entity.slots.stop
    return found


def _work(world: World, entity: Entity) -> dict[str, str]:
    """What a user would call each of the class's procedures."""
    work = {}
    for key, procedure in world.round.procedures.items():
        match key:
            case (owner, str(role), None) if owner is world.game and role == f"spawn_{entity.name}":
                work[procedure.name] = "spawning"
            case (owner, str(role), None) if owner is entity and role in ROLES:
                work[procedure.name] = ROLES[role]
            case (owner, str(method), reason) if owner is entity and reason is not None:
                work[procedure.name] = f"{method}()"
    return work


def _others(entity: Entity, fields: Container[str]) -> dict[str, str]:
    """Why each of the class's other names is no field."""
    kinds = {
        name: "property" if isinstance(member, property) else "method" if is_method(member) else "constant"
        for name, member in entity.members.items()
    }
    kinds |= {name: "private" for name, cell in entity.cells.items() if cell.varies and "." not in name}
    return {name: kind for name, kind in kinds.items() if name not in fields and not name.startswith("__")}
