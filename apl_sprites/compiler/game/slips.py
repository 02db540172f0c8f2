"""Lines that are good Python, but do nothing, or not what they seem to. They are found in the syntax tree."""

import ast
import linecache
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import apl_sprites
from apl_sprites.compiler.front.attributes import public_names
from apl_sprites.compiler.front.source import is_ours, own_nodes, where_of
from apl_sprites.compiler.front.world import Entity, World
from apl_sprites.compiler.game.reel import reel_of
from apl_sprites.compiler.game.terrain import terrain_of
from apl_sprites.errors import BuildError, did_you_mean

CLOSE = 0.7


class Slip(NamedTuple):
    tree: ast.AST
    cause: str
    remedy: str


@lru_cache(maxsize=64)
def _nodes(source: str) -> list[ast.AST]:
    return list(ast.walk(ast.parse(source)))


def nodes_in(file: str) -> list[ast.AST]:
    return _nodes("".join(linecache.getlines(file)))


def check_slips(world: World) -> None:
    for entity in world.entities.values():
        places = [vars(cls)["_where"] for cls in entity.cls.__mro__ if "_where" in vars(cls)]
        for file, line, _, _ in (where for where in places if not is_ours(where.file)):
            for tree in nodes_in(file):
                if isinstance(tree, ast.ClassDef) and tree.lineno == line:
                    for slip in _in_class(world, entity, tree):
                        raise BuildError(where_of(file, slip.tree), slip.cause, slip.remedy)


def _in_class(world: World, entity: Entity, cls: ast.ClassDef) -> Iterator[Slip]:
    defined: dict[str, int] = {}
    for tree in cls.body:
        match tree:
            case ast.FunctionDef(name=name):
                is_variant = any(name + "." in ast.unparse(mark) for mark in tree.decorator_list)  # As a setter is.
                if name in defined and not is_variant and name != "_":
                    cause = f"this replaces the {name} on line {defined[name]}"
                    yield Slip(tree, cause, "Join the two, or give one another name.")
                if not any("overload" in ast.unparse(mark) for mark in tree.decorator_list):
                    defined[name] = tree.lineno
                yield from _in_method(world, entity, tree)
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in apl_sprites.__all__:
                remedy = f"Write @{name}(...)." if name.islower() else "Assign it to an attribute of the class."
                yield Slip(tree, f"this {name} does nothing", remedy)
            case ast.Assign() | ast.AnnAssign():
                yield from _frozen_text(entity, tree)


def _frozen_text(entity: Entity, tree: ast.AST) -> Iterator[Slip]:
    calls = (each for each in ast.walk(tree) if isinstance(each, ast.Call) and ast.unparse(each.func) == "Label")
    for part in (part for call in calls for part in ast.walk(call) if isinstance(part, ast.FormattedValue)):
        if isinstance(part.value, ast.Name) and entity.varying(name := part.value.id):
            remedy = f"Take away the f. A label fills in {{{name}}} by itself."
            yield Slip(part, f"an f-string shows only the value that {name} starts with", remedy)


def _in_method(world: World, entity: Entity, method: ast.FunctionDef) -> Iterator[Slip]:
    nodes = list(ast.walk(method))
    kept = {each.id for each in nodes if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Store)}
    kept |= {name for each in nodes if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
    first = next((each.arg for each in method.args.args), "self")
    is_handler = hasattr(entity.members.get(method.name), "triggers")
    if is_handler and first not in ("self", "this", "me", *string.ascii_lowercase, "_"):
        yield Slip(method, f"{first} stands in the place of self", f"Write def {method.name}(self, {first}).")
    for tree in own_nodes(method.body):
        match tree:
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in kept:
                for owner, word in ((entity, "self"), (world.game, "game")):
                    if name in public_names(owner) and not callable(owner.members.get(name)):
                        yield Slip(tree, f"this {name} is a local that nothing reads", f"Write {word}.{name}.")
            case ast.Expr(value=ast.Compare(ops=[ast.Eq()]) | ast.BinOp()) if not _has_call(tree):
                remedy = "Assign with =." if isinstance(tree.value, ast.Compare) else "To change it, write += or -=."
                yield Slip(tree, "this works out a value, and throws it away", remedy)
            case ast.FunctionDef(name=name, args=ast.arguments(args=[ast.arg(arg="self"), *_])) if name not in kept:
                yield Slip(tree, f"{name} is inside {method.name}, and never runs", "Indent it as the other methods.")
            case ast.Assign(targets=[ast.Attribute(attr="opacity")], value=ast.Constant(value=int(amount))):
                if amount > 1 and entity.pool and "self.opacity" in ast.unparse(tree):
                    yield Slip(tree, f"opacity cannot be {amount}", "Give a number from 0 to 1.")
            case ast.Compare(left=left, comparators=[ast.Constant(value=str(word))], ops=[ast.Eq() | ast.NotEq()]):
                words = _answers(world, entity, left)
                if word not in words and (remedy := did_you_mean(word, words, cutoff=CLOSE)):
                    yield Slip(tree, f'this is never "{word}"', remedy)


def _has_call(tree: ast.AST) -> bool:
    return any(isinstance(part, ast.Call | ast.Yield | ast.YieldFrom | ast.NamedExpr) for part in ast.walk(tree))


def _answers(world: World, entity: Entity, tree: ast.expr) -> list[str]:
    """All that a built-in can give, if it gives one of a few words."""
    match tree:
        case ast.Call(func=ast.Attribute(attr="tile_at")):
            return ["", *terrain_of(world).kinds]
        case ast.Attribute(value=ast.Name(id="self"), attr="clip") if entity.pool and not entity.varying("clip"):
            return [str(name) for each in world.sprites for name in reel_of(world, each).names if name]
    return []
