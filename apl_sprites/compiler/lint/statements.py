"""Statements in a game's classes that are valid Python, but do nothing, or not what they seem to."""

import ast
import string
from collections.abc import Iterator
from typing import NamedTuple

import apl_sprites
from apl_sprites.api.game import Game
from apl_sprites.compiler.engine.terrain import terrain_of
from apl_sprites.compiler.engine.timeline import timeline_of
from apl_sprites.compiler.frontend import unstarted
from apl_sprites.compiler.frontend.attributes import public_names
from apl_sprites.compiler.frontend.source import is_ours, own_nodes, where_of
from apl_sprites.compiler.lint.common import Lint, nodes_in
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import did_you_mean, listed

MIN_SIMILARITY = 0.7


class Found(NamedTuple):
    """A `Lint` whose place is still a node."""

    tree: ast.AST
    cause: str
    remedy: str
    is_certain: bool = False


def check(world: World) -> Iterator[Lint]:
    yield from (Lint(call.where, *unstarted.complaint(call)) for call in unstarted.never_run(world))
    for entity in world.entities.values():
        places = [vars(cls)["_where"] for cls in entity.cls.__mro__ if "_where" in vars(cls)]
        for file, line, _, _ in (where for where in places if not is_ours(where.file)):
            for tree in nodes_in(file):
                if isinstance(tree, ast.ClassDef) and tree.lineno == line:
                    yield from (Lint(where_of(file, each.tree), *each[1:]) for each in _in_class(world, entity, tree))


def _in_class(world: World, entity: Entity, cls: ast.ClassDef) -> Iterator[Found]:
    defined: dict[str, int] = {}
    for tree in cls.body:
        match tree:
            case ast.FunctionDef(name=name):
                is_variant = any(name + "." in ast.unparse(mark) for mark in tree.decorator_list)  # As a setter is.
                if name in defined and not is_variant and name != "_":
                    cause = f"this replaces the {name} on line {defined[name]}"
                    yield Found(tree, cause, "Join the two, or give one another name.", is_certain=True)
                if not any("overload" in ast.unparse(mark) for mark in tree.decorator_list):
                    defined[name] = tree.lineno
                yield from _in_method(world, entity, tree)
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in apl_sprites.__all__:
                remedy = f"Write @{name}(...)." if name.islower() else "Assign it to an attribute of the class."
                yield Found(tree, f"this {name} does nothing", remedy, is_certain=True)
            case ast.Assign() | ast.AnnAssign():
                yield from _label_f_strings(entity, tree)


def _label_f_strings(entity: Entity, tree: ast.AST) -> Iterator[Found]:
    calls = (each for each in ast.walk(tree) if isinstance(each, ast.Call) and ast.unparse(each.func) == "Label")
    for part in (part for call in calls for part in ast.walk(call) if isinstance(part, ast.FormattedValue)):
        if isinstance(part.value, ast.Name) and entity.varying(name := part.value.id):
            remedy = f"Take away the f. A label fills in {{{name}}} by itself."
            yield Found(part, f"an f-string shows only the value that {name} starts with", remedy)


def _in_method(world: World, entity: Entity, method: ast.FunctionDef) -> Iterator[Found]:
    nodes = list(ast.walk(method))
    kept = {each.id for each in nodes if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Store)}
    kept |= {each.target.id for each in nodes if isinstance(each, ast.AugAssign) and isinstance(each.target, ast.Name)}
    kept |= {name for each in nodes if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
    first = next((each.arg for each in method.args.args), "self")
    is_handler = hasattr(entity.members.get(method.name), "decorators")
    if is_handler and first not in ("self", "this", "me", *string.ascii_lowercase, "_"):
        yield Found(method, f"{first} stands in the place of self", f"Write def {method.name}(self, {first}).")
    for tree in own_nodes(method.body):
        match tree:
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in kept:
                for owner, word in ((entity, "self"), (world.game, "game")):
                    if name in public_names(owner) and not callable(owner.members.get(name)):
                        yield Found(tree, f"this {name} is a local that nothing reads", f"Write {word}.{name}.")
            case ast.Expr(value=ast.Compare(ops=[ast.Eq()]) | ast.BinOp()) if not _has_call(tree):
                remedy = "Assign with =." if isinstance(tree.value, ast.Compare) else "To change it, write += or -=."
                yield Found(tree, "this works out a value, and throws it away", remedy, is_certain=True)
            case ast.FunctionDef(name=name, args=ast.arguments(args=[ast.arg(arg="self"), *_])) if name not in kept:
                cause = f"{name} is inside {method.name}, and never runs"
                yield Found(tree, cause, "Indent it as the other methods.", is_certain=True)
            case ast.Assign(targets=[ast.Attribute(attr="opacity")], value=ast.Constant(value=int(amount))):
                if amount > 1 and entity.pool and "self.opacity" in ast.unparse(tree):
                    yield Found(tree, f"opacity cannot be {amount}", "Give a number from 0 to 1.", is_certain=True)
            case ast.Yield(value=ast.Call(func=ast.Attribute(attr="play" as name))) if not any(
                function.__name__ == name for function in world.functions
            ):
                remedy = "Call it with no yield, then yield wait(seconds) or wait_until(...)."
                yield Found(tree, f"this waits one tick, and not until {name} has finished", remedy)
            case ast.Compare() | ast.Match():
                for subject, other in _comparisons(tree):
                    yield from _never_equal(world, entity, _origin(subject, nodes), other)


def _has_call(tree: ast.AST) -> bool:
    return any(isinstance(part, ast.Call | ast.Yield | ast.YieldFrom | ast.NamedExpr) for part in ast.walk(tree))


def _comparisons(tree: ast.Compare | ast.Match) -> list[tuple[ast.expr, ast.expr]]:
    """Each pair that is tested for equality."""
    match tree:
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            return [(left, right), (right, left)]
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.Tuple(items) | ast.List(items) | ast.Set(items)]):
            return [(left, item) for item in items]
        case ast.Match(subject, cases):
            ways = (way for case in cases for way in getattr(case.pattern, "patterns", [case.pattern]))
            return [(subject, way.value) for way in ways if isinstance(way, ast.MatchValue)]
    return []


def _origin(tree: ast.expr, nodes: list[ast.AST]) -> ast.expr:
    """What a local was given, if that happens in only one place."""
    if isinstance(tree, ast.Name):
        stores = [each for each in nodes if tree.id in (getattr(each, "id", None), getattr(each, "arg", None))]
        stores = [each for each in stores if not isinstance(getattr(each, "ctx", None), ast.Load)]
        return next((each.value for each in nodes if isinstance(each, ast.Assign) and each.targets == stores), tree)
    return tree


def _never_equal(world: World, entity: Entity, subject: ast.expr, other: ast.expr) -> Iterator[Found]:
    """Find `tile_at` or `clip` compared with a text that it never gives."""
    if not (isinstance(other, ast.Constant) and isinstance(word := other.value, str)):
        return
    match subject:
        case ast.Call(ast.Attribute(ast.Name(owner), "tile_at")) if _has_built_in_tiles(world, entity, owner):
            kinds = [kind for kind in terrain_of(world).kinds if kind]
            if word and word not in kinds and not _is_declared_kind(entity, word):
                known = f"The kinds are {listed(dict.fromkeys(kinds))}. " if kinds else ""
                close = did_you_mean(word, kinds, cutoff=MIN_SIMILARITY)
                remedy = close or f'{known}A legend names one with Tile(kind="...").'
                yield Found(other, f'tile_at never gives "{word}", since no map has that kind of tile', remedy)
        case ast.Attribute(ast.Name("self"), "clip") if entity.pool and not entity.varying("clip"):
            clips = [name for each in world.sprites for name in timeline_of(world, each).names if name]
            if word not in clips and (remedy := did_you_mean(word, clips, cutoff=MIN_SIMILARITY)):
                yield Found(other, f'this is never "{word}"', remedy)


def _has_built_in_tiles(world: World, entity: Entity, owner: str) -> bool:
    is_game = owner == "game" or (owner == "self" and entity is world.game)
    return is_game and world.game.cls.tile_at is Game.tile_at


def _is_declared_kind(entity: Entity, word: str) -> bool:
    """Whether a Tile has this kind, even on the map of a scene that is never shown."""
    keywords = (each for each in nodes_in(entity.where.file) if isinstance(each, ast.keyword) and each.arg == "kind")
    return any(getattr(each.value, "value", None) == word for each in keywords)
