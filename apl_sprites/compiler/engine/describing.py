"""What the bundle says of a game's skill and its classes."""

import inspect
from collections.abc import Callable, Container

from apl_sprites import bundle
from apl_sprites.api.containers import Grid
from apl_sprites.api.skill import Question
from apl_sprites.api.sprite import Alias, Sprite
from apl_sprites.compiler.engine import link
from apl_sprites.compiler.engine.answers import for_skill, questions_of
from apl_sprites.compiler.engine.bodies import body_of
from apl_sprites.compiler.engine.commands import described, orders_of, phrases_of
from apl_sprites.compiler.engine.locales import by_locale, locales_of
from apl_sprites.compiler.engine.opening import opening_stages, spawned_unasked
from apl_sprites.compiler.engine.shapes import shape_of
from apl_sprites.compiler.engine.viewing import expression_of, field_of
from apl_sprites.compiler.frontend.attributes import is_method
from apl_sprites.compiler.frontend.builtin_fields import SPRITE_STATE
from apl_sprites.compiler.frontend.source import attribute_place
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Expr
from apl_sprites.compiler.ir.types import INT, list_of
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.runtime.engine import overlaps

ROLES = {
    role: words
    for words, roles in {
        "start": "enter begin start_newborn",
        "update": "step",
        "scripts": "resume",
        "commands": "obey",
        "touches": "tapped dragged",
        "motion": "move",
        "on_wall and on_land": "bump",
        "overlaps": "detect meet",
        "pose and clips": "animate",
        "timed events": "fire follow",
        "spawning": "first_look",
        "destroying": "destroy",
        "labels and camera": "finish",
    }.items()
    for role in roles.split()
}
"""What a user would call each built-in procedure."""


def skill_of(world: World) -> bundle.Skill:
    cls = world.game.cls
    where = attribute_place(cls, "name")
    opening = opening_stages(world)
    present = {world.game, *world.scenes, *spawned_unasked(world, opening)}
    return bundle.Skill(
        name=by_locale(world, world.instance.name, where),
        name_file=where.file,
        name_line=where.line,
        commands=described(world),
        opening=[None if stage is world.game else stage.name for stage in opening],
        waiting=[order.number for order in orders_of(world) if present.isdisjoint(order.entities)],
        questions=[_question(world, each) for each in questions_of(world)],
        locales=locales_of(world),
        saved=link.saved_shapes(world),
        exposed=link.shapes_of(world, link.shared_cells(world)),
        calls=list(link.server_calls(world).values()),
        speaks=world.solver.holds(facts.Speaks()),
    )


def _question(world: World, question: Question) -> bundle.Question:
    where = question.where
    phrases, answer = phrases_of(world, question.phrases, where), by_locale(world, question.answer, where)
    answer = {locale: for_skill(world, text, where) for locale, text in answer.items()}
    return bundle.Question(phrases=phrases, answer=answer, file=where.file, line=where.line)


def classes_of(world: World, write: Callable[[Expr], str]) -> dict[str, bundle.Class]:
    entities = [world.game, *world.scenes, *world.sprites]
    return {entity.name: _class(world, entity, lambda expr: write(from_any_sprite(world, expr))) for entity in entities}


def from_any_sprite(world: World, expr: Expr) -> Expr:
    """With the bundle's mark for a sprite's id in place of SELF."""
    any_sprite = ops.handle(ops.outside("§", INT), world.slots)
    return walk.rewriter(lambda part: any_sprite if part is SELF else part)(expr)


def _class(world: World, entity: Entity, write: Callable[[Expr], str]) -> bundle.Class:
    cls = entity.cls
    names = [name for name, cell in entity.cells.items() if cell.varies and "." not in name and name[0] != "_"]
    names += [name for name in dir(cls) if isinstance(inspect.getattr_static(cls, name), Alias | Grid)]
    fields = {}
    for name in dict.fromkeys([*(SPRITE_STATE if entity.pool else ()), *names]):
        declared = getattr(cls, name, None)
        value = field_of(world, entity, name + ".cells" * isinstance(declared, Grid))
        capacity = entity.cells[name].capacity if name in entity.cells else 0
        fields[name] = bundle.Field(expression=write(value), shape=shape_of(world, value.type, capacity, declared))
    for cell in world.heaps.values() if entity is world.game else ():
        assert cell.heap
        items = cell.heap.items
        fields[items.name] = bundle.Field(expression=write(ops.read(items)), shape=shape_of(world, list_of(cell.type)))
    bases = [base.__name__ for base in cls.__mro__[1:] if issubclass(base, Sprite)]
    found = bundle.Class(kind=entity.kind, fields=fields, bases=bases, file=entity.where.file, line=entity.where.line)
    found["work"], found["others"] = _work(world, entity), _others(entity, fields)
    if pool := entity.pool:
        box = body_of(world, entity).box
        found["living"], found["slots"] = write(ops.read(pool.living)), (pool.slots.start, pool.slots.stop)
        found["box"] = write(expression_of(world, entity, lambda cx: cx.call(overlaps.bounds, cx.actor, box)))
    return found


def _work(world: World, entity: Entity) -> dict[str, str]:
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
    kinds = {
        name: "property" if isinstance(member, property) else "method" if is_method(member) else "constant"
        for name, member in entity.members.items()
    }
    kinds |= {name: "private" for name, cell in entity.cells.items() if cell.varies and "." not in name}
    return {name: kind for name, kind in kinds.items() if name not in fields and not name.startswith("__")}
