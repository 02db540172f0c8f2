"""`game.objects(kind)`: the objects of a Tiled map that are no sprites, such as its triggers and paths."""

from collections import namedtuple
from typing import Any

from apl_sprites.api.game import Game
from apl_sprites.art.level import MapObject
from apl_sprites.compiler.engine.terrain import level_of, terrain_of
from apl_sprites.compiler.frontend import sequences
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import did_you_mean

OWN = ("name", "x", "y", "width", "height", "points")


class ReadsObjects(Fact):
    """Code asks for a map's objects of this kind."""

    kind: str


def objects_by_map(world: World) -> list[list[MapObject]]:
    return [level_of(world, tilemap).objects if tilemap else [] for tilemap in terrain_of(world).numbers]


@built_in(Game.objects)
def _objects(cx: Context, _: Value, kind: Value) -> Value:
    if not isinstance(kind, str):
        cx.refuse("the kind must be constant", 'Write it out, as in game.objects("trigger").')
    maps = objects_by_map(cx.world)
    kinds = dict.fromkeys(each.kind for objects in maps for each in objects)
    if kind not in kinds:
        remedy = did_you_mean(kind, kinds, "The kinds") if kinds else "Give an object that class in Tiled."
        cx.refuse(f'no map has an object of the kind "{kind}"', remedy)
    cx.world.solver.learn(ReadsObjects(kind))
    tables = cx.world.remember(("objects", kind, terrain_of(cx.world)), lambda: _tables(maps, kind))
    return sequences.subscript(cx, tables, attribute(cx, cx.game, "_map"))


def _tables(maps: list[list[MapObject]], kind: str) -> tuple[tuple[Any, ...], ...]:
    """Named tuples of one class, so that a loop over them is one loop. One that lacks a property has None."""
    maps = [[each for each in objects if each.kind == kind] for objects in maps]
    names = list(dict.fromkeys(name for objects in maps for each in objects for name in each.properties))
    row = namedtuple("Object", [*OWN, *("_".join(name.split()) for name in names)], rename=True)  # type: ignore[misc]
    return tuple(
        tuple(row(*(getattr(each, name) for name in OWN), *map(each.properties.get, names)) for each in objects)
        for objects in maps
    )
