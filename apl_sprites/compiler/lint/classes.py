"""Classes that lack something which they need: a base, a size or a sheet."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any

from apl_sprites.api.hud import Label
from apl_sprites.api.pictures import Sheet
from apl_sprites.api.sprite import Actor
from apl_sprites.compiler.engine.bodies import body_of
from apl_sprites.compiler.frontend.source import attribute_place, where_of
from apl_sprites.compiler.lint.common import Lint, nodes_in
from apl_sprites.compiler.lint.unreachable import overlap_targets
from apl_sprites.compiler.model.world import World


def without_base(file: str, own: list[Any]) -> Iterator[Lint]:
    for cls in filter(inspect.isclass, own):
        members, name = vars(cls), cls.__name__
        is_sprite = isinstance(members.get("sheet"), Sheet)
        has_hud = isinstance(hud := members.get("hud"), list | tuple) and any(isinstance(each, Label) for each in hud)
        is_declared = is_sprite or has_hud or any(hasattr(each, "decorators") for each in members.values())
        if is_declared and not issubclass(cls, Actor) and not cls.__subclasses__():
            remedy = f"Write class {name}(Sprite){'' if is_sprite else f', or class {name}(Scene)'}."
            for tree in nodes_in(file):
                if isinstance(tree, ast.ClassDef) and tree.name == name:
                    yield Lint(where_of(file, tree), f"{name} is neither a sprite nor a scene", remedy, is_certain=True)


def incomplete(world: World, own: list[Any]) -> Iterator[Lint]:
    targets = overlap_targets(world)
    for entity in (each for each in world.sprites if each.cls in own and not each.cls.__subclasses__()):
        if entity.cls in targets and not any(body_of(world, entity).box.half):
            remedy = f"Give {entity.name} a sheet, or a hitbox = (width, height)."
            yield Lint(targets[entity.cls], f"{entity.name} has no size", remedy, is_certain=True)
        if entity.cls.clips and not entity.cls.sheet:
            cause, remedy = f"{entity.name} has clips, but no sheet", 'Add sheet = Sheet("NAME.png").'
            yield Lint(attribute_place(entity.cls, "clips"), cause, remedy, is_certain=True)
