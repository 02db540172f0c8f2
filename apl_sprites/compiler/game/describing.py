"""What the bundle says of a game's skill and its classes."""

import inspect
import re
from collections.abc import Callable

from apl_sprites import bundle
from apl_sprites.api.containers import Grid
from apl_sprites.api.skill import Question
from apl_sprites.api.sprite import Alias, Sprite
from apl_sprites.behaviour import overlaps
from apl_sprites.bundle.shapes import Shape
from apl_sprites.compiler.front.builtin_fields import SPRITE_STATE
from apl_sprites.compiler.front.source import attribute_place
from apl_sprites.compiler.front.world import Entity, World
from apl_sprites.compiler.game import link
from apl_sprites.compiler.game.bodies import body_of
from apl_sprites.compiler.game.locales import by_locale, locales_of
from apl_sprites.compiler.game.orders import described, phrases_of
from apl_sprites.compiler.game.shapes import shape_of
from apl_sprites.compiler.game.viewing import expression_of, field_of
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Expr
from apl_sprites.compiler.ir.types import INT
from apl_sprites.errors import BuildError


def skill_of(world: World) -> bundle.Skill:
    cls = world.game.cls
    where = attribute_place(cls, "name")
    questions = [value for _, value in inspect.getmembers(cls) if isinstance(value, Question)]
    return bundle.Skill(
        name=by_locale(world, world.instance.name, where),
        name_file=where.file,
        name_line=where.line,
        commands=described(world),
        questions=[_question(world, each) for each in sorted(questions, key=lambda each: each.where)],
        locales=locales_of(world),
        saved=_shapes(world, saved_only=True),
        exposed=_shapes(world, saved_only=False),
        calls=list(link.server_calls(world).values()),
        speaks="speaks" in world.marks,
    )


def _shapes(world: World, saved_only: bool) -> dict[str, Shape]:
    cells = link.shared_cells(world, saved_only).items()
    return {name: shape_of(world, cell.type, cell.capacity, getattr(world.game.cls, name)) for name, cell in cells}


def _question(world: World, question: Question) -> bundle.Question:
    where = question.where
    phrases, answer = phrases_of(world, question.phrases, where), by_locale(world, question.answer, where)
    for name in re.findall(r"(?<!{){(\w+)", " ".join(answer.values())):
        if name not in world.game.cls._shared and (name in world.game.members or name in world.game.cells):
            is_property = isinstance(world.game.members.get(name), property)
            remedy = f"{'Make the property a field' if is_property else 'Declare it'}: {name} = exposed(0)."
            raise BuildError(where, f'the answer needs "{name}", which the skill cannot see', remedy)
    return bundle.Question(phrases=phrases, answer=answer, file=where.file, line=where.line)


def classes_of(world: World, write: Callable[[Expr], str]) -> dict[str, bundle.Class]:
    any_sprite = ops.handle(ops.outside("§", INT), world.slots)
    from_outside = walk.rewriter(lambda expr: any_sprite if expr is SELF else expr)
    entities = [world.game, *world.scenes, *world.sprites]
    return {entity.name: _class(world, entity, lambda expr: write(from_outside(expr))) for entity in entities}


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
    bases = [base.__name__ for base in cls.__mro__[1:] if issubclass(base, Sprite)]
    found = bundle.Class(kind=entity.kind, fields=fields, bases=bases, file=entity.where.file, line=entity.where.line)
    if pool := entity.pool:
        box = body_of(world, entity).box
        found["living"], found["slots"] = write(ops.read(pool.living)), (pool.slots.start, pool.slots.stop)
        found["box"] = write(expression_of(world, entity, lambda cx: cx.call(overlaps.bounds, cx.actor, box)))
    return found
