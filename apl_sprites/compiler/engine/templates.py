"""The text of labels and answers, whose braces hold expressions as an f-string's do."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import lru_cache
from types import FunctionType
from typing import cast

from apl_sprites.api.declaration import Template
from apl_sprites.compiler.engine.locales import localised
from apl_sprites.compiler.frontend.attributes import attribute, read_global, would_yield
from apl_sprites.compiler.frontend.builtins.text import Piece
from apl_sprites.compiler.frontend.context import BUILT_INS, Context
from apl_sprites.compiler.frontend.convert import contents
from apl_sprites.compiler.frontend.lazy_imports import finish_import
from apl_sprites.compiler.frontend.operators import items_of_tuple
from apl_sprites.compiler.frontend.source import REFUSED, assigned_names, count_of
from apl_sprites.compiler.frontend.syntax.expressions import branches, by_branch
from apl_sprites.compiler.frontend.unification import Conflict
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import CallFrame, Instance, OneOf, Value
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.errors import BuildError, Where

MAX_EXPRESSION_LENGTH = 200
_NOT_IN_BRACES = (*REFUSED, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Lambda)
_PIECE = re.compile(
    r"""(?P<text>[^{}]+|\{\{|\}\})
    | \{ (?P<source>(?:[^{}:!'"\[]|!=|'[^']*+'|"[^"]*+"|\[[^\]{}]*+\])*+)
         (?:!(?P<how>[rsa]))? (?::(?P<spec>[^{}]*))? \}""",
    re.VERBOSE,
)


def pieces(template: str, where: Where) -> Iterator[Piece]:
    """As `string.Formatter.parse`, which would stop at the `!` of `!=`, and at a colon in quotes."""
    at = 0
    while at < len(template):
        if not (found := _PIECE.match(template, at)):
            cause = f'this text has a stray brace, at "{template[at:]:.20}"'
            raise BuildError(where, cause, "Write {{ and }} to show one.")
        text, at = found["text"] or "", found.end()
        yield text[0] if text in ("{{", "}}") else text, found["source"], found["spec"], found["how"]


def value_of(
    cx: Context, stage: Entity, source: str, declared_by: Template, owner: Value = None, to_show: bool = True
) -> Value:
    """An expression such as "level + 1". Its names are the scene's, or else the game's, or else the module's.

    For a sprite class in the scene's place, `owner` is the sprite. A value `to_show` may be a `OneOf`.
    """
    if (tree := _parsed(source)) is None:
        remedy = "Name a field, or write a short expression of fields. To show braces, write {{ and }}."
        cx.refuse(f"a {type(declared_by).__name__.lower()} cannot work out {{{source:.60}}}", remedy)
    if isinstance(tree, ast.Set):
        cx.refuse(f"{source:.60} is a set, which is always true", "Take away the braces.")
    parts = list(ast.walk(tree))
    for part in parts:
        match part:
            case ast.Attribute(ast.Name(name), field) if name in cx.world.known and field not in ("all", "first"):
                remedy = (
                    "Keep the sprite in a field of the game, as in self.hero = Hero.spawn(), and write {hero.lives}."
                )
                cx.refuse(f"{name} is a class, and {field} belongs to each of its sprites", remedy)
    names = {each.id for each in parts if isinstance(each, ast.Name)}
    bound = {name for each in parts if isinstance(each, ast.comprehension) for name in assigned_names(each.target)}
    frame = CallFrame(cast(FunctionType, value_of), frozenset(names), 0)
    values = {
        (frame, name): _named(cx, stage, owner or Instance(stage), name, declared_by) for name in sorted(names - bound)
    }
    if cx.env is not None:
        cx.env.update(values)
    with cx.inside(frame), cx.within(tree):
        result = _shown(cx, tree) if to_show else localised(cx, contents(cx, cx.lower(tree)))
    cx.env = cx.env and {key: value for key, value in cx.env.items() if key[0] is not frame}
    return result


def _shown(cx: Context, tree: ast.expr) -> Value:
    """Branches that share a type make one value, which takes less code to format."""
    parts = branches(tree)
    if not cx.world.solver.holds(facts.HasUnlikeBranches(tree)):
        try:
            return localised(cx, contents(cx, cx.lower(tree)))
        except Conflict:
            if len(parts) > 1:
                cx.world.solver.learn(facts.HasUnlikeBranches(tree))
            raise

    def numbered(taken: ast.expr, value: Value) -> Value:
        return parts.index(taken), *(localised(cx, contents(cx, value)) if part is taken else None for part in parts)

    return OneOf(items_of_tuple(cx, by_branch(cx, tree, numbered)))


@lru_cache(maxsize=1024)
def _parsed(source: str) -> ast.expr | None:
    try:
        tree = ast.parse(source.strip(), mode="eval").body if len(source) <= MAX_EXPRESSION_LENGTH else None
    except SyntaxError, ValueError:
        return None
    return tree if tree and count_of(tree, ast.Name) and not count_of(tree, *_NOT_IN_BRACES) else None


def is_member(world: World, stage: Entity, name: str) -> bool:
    return stage.varying(name) or name in stage.members or (stage is world.game and name in vars(world.instance))


def _named(cx: Context, stage: Entity, own: Value, name: str, declared_by: Template) -> Value:
    if name in ("game", "self"):
        return cx.game if name == "game" else own
    for entity, owner in ((stage, own), (cx.world.game, cx.game)):
        gives_way = would_yield(entity, name) and not entity.varying(name) and name in declared_by.namespace
        if is_member(cx.world, entity, name) and not gives_way:
            return attribute(cx, owner, name)
    if name in declared_by.namespace:
        finish_import(declared_by.namespace, name, cx.where)
        return read_global(cx, declared_by.namespace, name)
    if getattr(builtins, name, None) in BUILT_INS:
        return getattr(builtins, name)
    return attribute(cx, own if stage.pool else cx.game, name)
