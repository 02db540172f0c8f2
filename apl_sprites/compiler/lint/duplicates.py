"""A key that stands twice in a legend, in clips or in the tables of an Events. Python keeps only the last."""

import ast
from collections.abc import Iterator

from apl_sprites.api.declaration import Declaration
from apl_sprites.api.maps import TileMap
from apl_sprites.compiler.frontend.source import is_ours, where_of
from apl_sprites.compiler.lint.common import Lint, last_name, nodes_in
from apl_sprites.compiler.model.world import World

TABLES = ("legend", "clips", "sounds", "effects", "footsteps")


def check(world: World) -> Iterator[Lint]:
    return (lint for file in _declaring_files(world) for lint in _in_file(file))


def _in_file(file: str) -> Iterator[Lint]:
    for table in _tables(nodes_in(file)):
        seen: dict[object, ast.expr] = {}
        for key, value in zip(table.keys, table.values, strict=True):
            if isinstance(key, ast.Constant):
                earlier = seen.setdefault(key.value, value)
                if not ast.compare(earlier, value):
                    cause = f"this replaces the entry for {ast.unparse(key)} on line {earlier.lineno}"
                    yield Lint(where_of(file, key), cause, "Remove one, or give it another key.", is_certain=True)


def _declaring_files(world: World) -> list[str]:
    """The files in which the game's classes, maps, clips and events are written."""
    places = []
    for entity in world.entities.values():
        members = [*entity.members.values(), *(entity.cls.clips.values() if entity.pool else ())]
        members += [tile for each in members if isinstance(each, TileMap) for tile in each.legend.values()]
        places += [entity.where, *(each.where for each in members if isinstance(each, Declaration))]
    return [file for file in dict.fromkeys(place.file for place in places) if not is_ours(file)]


def _tables(nodes: list[ast.AST]) -> Iterator[ast.Dict]:
    """The dicts that a TileMap or an Events is given, in place or by name, and those that hold a Clip or a Tile."""
    assigned: dict[str, list[ast.expr]] = {}
    given: list[ast.AST] = []
    for tree in nodes:
        match tree:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                assigned.setdefault(name, []).append(value)
            case ast.Call(func=function, keywords=keywords) if last_name(function) in ("TileMap", "Events"):
                given += [each.value for each in keywords if each.arg in TABLES]
            case ast.Dict(values=values):
                if any(isinstance(each, ast.Call) and last_name(each.func) in ("Clip", "Tile") for each in values):
                    given.append(tree)
    for tree in given:
        match tree:
            case ast.Dict(values=values):
                yield tree
                given += values
            case ast.BinOp(left=left, right=right):
                given += [left, right]
            case _:
                given += assigned.pop(last_name(tree), [])
