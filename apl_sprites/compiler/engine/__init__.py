"""Put a whole game together: its classes' code, and the built-in behaviour that each needs, as one program."""

from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from apl_sprites.api.game import Game
from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.engine import map_objects  # noqa: F401 - It fills the tables.
from apl_sprites.compiler.engine.describing import skill_of
from apl_sprites.compiler.engine.locales import by_locale
from apl_sprites.compiler.engine.settings import check_settings
from apl_sprites.compiler.engine.tick import explore, lower_game
from apl_sprites.compiler.frontend.aliasing.check import copies_that_show
from apl_sprites.compiler.frontend.aliasing.sharing import CopyShows
from apl_sprites.compiler.frontend.builtins import clock, intrinsics, introspection, library  # noqa: F401 - They fill the tables.
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import heap_at_start, initial_value
from apl_sprites.compiler.frontend.objects import check_class
from apl_sprites.compiler.frontend.source import attribute_place, is_ours
from apl_sprites.compiler.frontend.syntax import patterns  # noqa: F401 - They fill the tables.
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Program, forget_unused
from apl_sprites.compiler.ir.types import RAW
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.solver import Restart, Unsettled
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError


def assemble(game: Game, namespace: dict[str, Any], *premises: Fact) -> tuple[World, Program]:
    """`namespace` is that of the game's module. `premises` say what it is built for, as `IsGuest` does."""
    forget_unused()
    world = None
    while True:
        world = World(game, _admit, world)
        for fact in premises:
            world.solver.learn(fact)
        with suppress(Restart):
            return _settle(world, game, namespace)


def _admit(world: World, entity: Entity) -> None:
    check_settings(entity)
    check_class(entity.cls)
    world.solver.schedule(partial(explore, world, entity))


def _settle(world: World, game: Game, namespace: dict[str, Any]) -> tuple[World, Program]:
    world.known = _sprite_classes(namespace)
    by_locale(world, game.name, attribute_place(type(game), "name"))
    idle = [cls for cls in world.known.values() if cls.__module__ == type(game).__module__ and not cls.__subclasses__()]
    if namespace.get("game") is not game:  # The module's classes may belong to other games.
        idle = []
    try:
        program = world.solver.settle(partial(_round, world, idle))
    except Unsettled:
        cause = "the types of this game's fields never settle"
        raise BuildError(world.game.where, cause, "Keep each to one type.") from None
    errors = [*world.round.errors, *copies_that_show(world)]
    copies = [error for error in errors if isinstance(error, CopyShows)]
    if copies and world.origins.share(origin for error in copies for origin in error.origins):
        raise Restart
    if errors:
        raise errors[0]
    for entity in world.entities.values():
        _set_initial_values(world, entity)
    for cell in world.heaps.values():
        assert cell.heap
        cell.heap.items.initial = ops.bare(heap_at_start(Context(world, "heaps", world.game, world.game.where), cell))
    return world, program


def _round(world: World, idle: list[type]) -> Program:
    """`idle` are sprite classes whose code is checked even if nothing spawns them."""
    world.begin_round()
    program = lower_game(world)
    if world.solver.is_settled and not world.round.errors:
        skill_of(world)  # Its phrases may name a new locale.
    if world.solver.is_settled:
        for cls in [*world.round.wanted, *idle]:
            world.entity(cls)
    return program


def _sprite_classes(namespace: dict[str, Any]) -> dict[str, type]:
    """Those that the module names, or that the user's modules which it imports do."""
    modules = [each for each in namespace.values() if isinstance(each, ModuleType)]
    values = [value for names in [*map(vars, modules), namespace] for value in names.values()]
    classes = [value for value in values if isinstance(value, type) and issubclass(value, Sprite)]
    return {cls.__name__: cls for cls in classes if cls is not Sprite and not is_ours(cls._where.file)}


def _set_initial_values(world: World, entity: Entity) -> None:
    cx = Context(world, "initial values", entity, entity.where)
    for cell in entity.cells.values():
        if cell.varies:
            cell.initial = ops.bare(initial_value(cx, cell))
    if entity.pool:
        slots = entity.pool.slots
        entity.pool.free.initial = ops.call("Array.range", RAW, *map(ops.number, (slots.start, slots.stop, slots.step)))
