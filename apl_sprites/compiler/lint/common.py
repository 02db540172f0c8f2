"""What the lints share: their result, and the user's files as syntax trees, which hold no comments."""

import ast
import inspect
import linecache
from functools import lru_cache
from typing import Any, NamedTuple

from apl_sprites.api.game import Game
from apl_sprites.compiler.frontend.source import is_ours
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import Where


class Lint(NamedTuple):
    where: Where
    cause: str
    remedy: str
    is_certain: bool = False


@lru_cache(maxsize=64)
def _nodes(source: str) -> list[ast.AST]:
    return list(ast.walk(ast.parse(source)))


def nodes_in(file: str) -> list[ast.AST]:
    return _nodes("".join(linecache.getlines(file)))


def last_name(tree: ast.AST) -> str:
    """The name that a variable or an attribute ends with, or else ""."""
    return tree.id if isinstance(tree, ast.Name) else tree.attr if isinstance(tree, ast.Attribute) else ""


def names_read(world: World) -> set[str]:
    """Every variable and attribute that the game's files read, even in code that never runs."""

    def find() -> set[str]:
        files = {each.where.file for each in world.entities.values()}
        files |= {function.__code__.co_filename for function in world.functions}
        nodes = (tree for file in files if not is_ours(file) for tree in nodes_in(file))
        return {last_name(tree) for tree in nodes if isinstance(getattr(tree, "ctx", None), ast.Load)}

    return world.remember("names read", find)


def own_definitions(game: Game, namespace: dict[str, Any]) -> list[Any]:
    """The classes and functions of the game's file. There are none if that file may hold other games too."""
    if namespace.get("game") is not game:
        return []
    defined = [each for each in namespace.values() if inspect.isclass(each) or inspect.isfunction(each)]
    return [each for each in defined if each.__module__ == type(game).__module__]
