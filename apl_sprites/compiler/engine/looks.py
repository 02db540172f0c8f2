"""A sprite's `tint`, `scale_x` and `scale_y`: whether each is the built-in one, and which tints a class can have."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from types import FunctionType

from apl_sprites.api.declaration import is_number, is_rgb
from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.frontend.source import definition, is_compilable, is_ours
from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import Assign, Expr, Var
from apl_sprites.compiler.model.world import Entity, World

STRETCHES = ("scale_x", "scale_y")


def _reads(tree: ast.AST, name: str) -> bool:
    """Whether code reads an attribute, other than to give it its next value."""
    match tree:
        case ast.Assign([ast.Attribute(attr=assigned)]) | ast.AugAssign(ast.Attribute(attr=assigned)) if (
            assigned == name
        ):
            return False
        case ast.Attribute(attr=read, ctx=ast.Load()) if read == name:
            return True
    return any(_reads(child, name) for child in ast.iter_child_nodes(tree))


def is_read(world: World, entity: Entity, name: str) -> bool:
    """Whether a method of the game's classes uses an attribute of this name."""

    def find() -> bool:
        classes = {base for cls in (entity.cls, world.game.cls, *world.known.values()) for base in cls.__mro__}
        members = (getattr(each, "fget", each) for cls in classes for each in vars(cls).values())
        methods = (
            each for each in members if isinstance(each, FunctionType) and not is_ours(each.__code__.co_filename)
        )
        return any(_reads(definition(each), name) for each in methods if is_compilable(each))

    return world.remember(("is read", entity, name), find)


def is_built_in(world: World, entity: Entity, name: str) -> bool:
    """A class that gives the name a value, and has a use for it in its code, means a field of its own."""
    value = inspect.getattr_static(entity.cls, name)
    fits = is_number(value) if name in STRETCHES else isinstance(value, str | None) or is_rgb(value)
    return fits and (value == getattr(Sprite, name) or not is_read(world, entity, name))


def stretches(world: World, entity: Entity) -> tuple[str | None, ...]:
    """For each axis, the field that stretches the class along it, if that is ever anything but 1."""
    used = (entity.varying(name) or inspect.getattr_static(entity.cls, name) != 1 for name in STRETCHES)
    return tuple(
        name if is_used and is_built_in(world, entity, name) else None
        for name, is_used in zip(STRETCHES, used, strict=True)
    )


def sources_of(world: World, value: Expr) -> Iterator[tuple[Expr, bool]]:
    """What a value can come from, through any assignment in the game. Each is the value itself, or else may hold it."""
    assigned: dict[Var, list[Expr]] = defaultdict(list)
    for procedure in world.round.procedures.values():
        for statement in walk.statements(procedure.body):
            if isinstance(statement, Assign):
                assigned[statement.var].append(statement.value)
    queue = [(value, True)]
    seen = set(queue)
    for expr, is_whole in queue:
        match expr.op:
            case "read":
                before = [*assigned[expr.value], *filter(None, [expr.value.initial])]
            case "select" | "fault":
                before = list(expr.args[1:])
            case "cast" | "coalesce" | "settled":
                before = list(expr.args)
            case "index":
                before, is_whole = [expr.args[0]], False
            case "array" | "concat" | "call" if not is_whole:
                before = list(expr.args)
            case _:
                yield expr, is_whole
                continue
        queue += (new := [(each, is_whole) for each in dict.fromkeys(before) if (each, is_whole) not in seen])
        seen.update(new)
