"""Find the syntax tree of a function."""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from types import CodeType, FunctionType
from typing import cast
from weakref import WeakKeyDictionary

from apl_sprites.api.game import Game
from apl_sprites.api.sprite import Actor
from apl_sprites.errors import PACKAGE, BuildError, Where
from apl_sprites.limits import MAX_NESTING

Definition = ast.FunctionDef | ast.Lambda
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)

_FOUND: WeakKeyDictionary[FunctionType, tuple[list[str], Definition]] = WeakKeyDictionary()
_AT_MODULE_LEVEL = "Do it at module level, which runs as ordinary Python when the game is built."
_NO_EXCEPTIONS = "There are no exceptions on the device. Test first with if, and return."
_NO_ASYNC = "Use yield, which makes a method a script."
CHAINS = {ast.BoolOp: "values", ast.Compare: "ops", ast.Match: "cases"}
"""Syntax that is flat as written, and nests when it is lowered."""
REFUSED: dict[type[ast.AST], tuple[str, str]] = {
    ast.Try: ("try", _NO_EXCEPTIONS),
    ast.TryStar: ("try", _NO_EXCEPTIONS),
    ast.With: ("with", _AT_MODULE_LEVEL),
    ast.Import: ("import", _AT_MODULE_LEVEL),
    ast.ImportFrom: ("import", _AT_MODULE_LEVEL),
    ast.ClassDef: ("class", _AT_MODULE_LEVEL),
    ast.AsyncFunctionDef: ("async", _NO_ASYNC),
    ast.Await: ("await", _NO_ASYNC),
    ast.TypeAlias: ("a type statement", "Move it to module level."),
    ast.TemplateStr: ("a t-string", 'Write an f-string, as in f"Score {self.score}".'),
    ast.MatMult: ("@", "Multiply with *."),
}


@cache
def is_ours(file: str) -> bool:
    return file.startswith(PACKAGE)


def is_compilable(function: FunctionType | type) -> bool:
    """Whether its source can be lowered. The standard library's cannot: what works of it has its own lowering."""
    return (function.__module__ or "").partition(".")[0] not in sys.stdlib_module_names


@lru_cache(maxsize=65536)
def where_of(file: str, tree: ast.AST) -> Where:
    line, start, end = (getattr(tree, name, 0) for name in ("lineno", "col_offset", "end_col_offset"))
    source = linecache.getline(file, line)
    if getattr(tree, "end_lineno", line) != line:
        return Where(file, line)
    if not source.isascii():  # The tree counts bytes.
        start, end = (len(source.encode()[:column].decode()) for column in (start, end))
    return Where(file, line, start, end)


def definition(function: FunctionType) -> Definition:
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    known = _FOUND.get(function)
    if known is None or known[0] is not lines:
        known = _FOUND[function] = lines, _definition(code, "".join(lines))
    return known[1]


@lru_cache(maxsize=2048)
def _definition(code: CodeType, source: str) -> Definition:
    candidates = _definitions(source, code.co_name == "<lambda>").get((code.co_firstlineno, code.co_name), [])
    if len(candidates) > 1:
        spans = {(start, end) for _, _, start, end in code.co_positions()}
        candidates = [c for c in candidates if any((p.col_offset, p.end_col_offset) in spans for p in _expressions(c))][
            -1:
        ]
    if not candidates:
        where = Where(code.co_filename, code.co_firstlineno)
        raise BuildError(where, f"the source of {code.co_name} cannot be read", "Define it with def in a .py file.")
    if not is_ours(code.co_filename):
        _check(code.co_filename, candidates[0])
    return candidates[0]


def _expressions(tree: ast.AST) -> Iterator[ast.expr]:
    return (part for part in ast.walk(tree) if isinstance(part, ast.expr) and part is not tree)


@lru_cache(maxsize=64)
def _tree(source: str) -> ast.Module:
    module = ast.parse(source)
    classes = [tree for tree in ast.walk(module) if isinstance(tree, ast.ClassDef)] if ".__" in source else []
    for cls in reversed(classes):  # As Python does, it writes `self.__x` in a class A as `self._A__x`.
        for tree in ast.walk(cls):
            if isinstance(tree, ast.Attribute) and tree.attr.startswith("__") and not tree.attr.endswith("__"):
                tree.attr = f"_{cls.name.lstrip('_')}{tree.attr}"
    return module


@lru_cache(maxsize=64)
def _definitions(source: str, with_lambdas: bool) -> dict[tuple[int, str], list[Definition]]:
    found: dict[tuple[int, str], list[Definition]] = {}
    module = _tree(source)
    for tree in ast.walk(module) if with_lambdas else _statements(module):
        if isinstance(tree, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            line = min([tree.lineno, *(mark.lineno for mark in getattr(tree, "decorator_list", ()))])
            found.setdefault((line, getattr(tree, "name", "<lambda>")), []).append(cast(Definition, tree))
    return found


def _statements(tree: ast.AST) -> Iterator[ast.AST]:
    """Every statement inside a tree. Skipping expressions makes this ten times as fast as `ast.walk`."""
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        for inner in getattr(tree, name, ()):
            yield inner
            yield from _statements(inner)


def _check(file: str, root: ast.AST) -> None:
    """Refuse what never compiles, even in a branch that is never taken."""
    stack: list[tuple[ast.AST, ast.AST, float]] = [(root, root, 0)]
    while stack:
        tree, placed, depth = stack.pop()
        placed = tree if hasattr(tree, "lineno") else placed
        if (kind := ast.AsyncFunctionDef if getattr(tree, "is_async", False) else type(tree)) in REFUSED:
            name, remedy = REFUSED[kind]
            raise BuildError(where_of(file, placed), f"{name} cannot be used in a game's methods", remedy)
        if depth > MAX_NESTING:
            cause = f"this code is nested more than {MAX_NESTING} deep"
            raise BuildError(where_of(file, placed), cause, "Give some of its parts names of their own.")
        links = len(getattr(tree, CHAINS.get(type(tree), ""), ()))
        children = list(ast.iter_child_nodes(tree))
        if isinstance(tree, ast.Call) and ast.unparse(tree.func).endswith("ssml"):
            children = [
                part for each in children for part in (each.values if type(each) is ast.TemplateStr else [each])
            ]
        for child in reversed(children):
            chained = type(child) is type(tree) and isinstance(tree, ast.If | ast.BinOp | ast.IfExp)
            stack.append((child, placed, depth + (0.1 if chained else 1) + 0.1 * links))


@lru_cache(maxsize=16)
def _own_nodes(roots: tuple[ast.AST, ...]) -> list[ast.AST]:
    return list(own_nodes(roots))


def own_nodes(roots: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of one scope, without those of the functions and comprehensions inside it."""
    stack = list(roots)
    while stack:
        tree = stack.pop()
        yield tree
        if not isinstance(tree, SCOPES):
            stack.extend(ast.iter_child_nodes(tree))
        elif not isinstance(tree, Definition):  # A comprehension's := assigns in the scope around it.
            stack.extend(part.target for part in ast.walk(tree) if isinstance(part, ast.NamedExpr))


@lru_cache(maxsize=4096)
def assigned_names(*roots: ast.AST) -> frozenset[str]:
    names = set()
    for tree in _own_nodes(roots):
        if isinstance(tree, ast.Name) and not isinstance(tree.ctx, ast.Load):
            names.add(tree.id)
        elif isinstance(tree, ast.MatchAs | ast.MatchStar | ast.FunctionDef) and tree.name:
            names.add(tree.name)
        elif isinstance(tree, ast.MatchMapping) and tree.rest:
            names.add(tree.rest)
    return frozenset(names)


@lru_cache(maxsize=4096)
def outer_declared(*roots: ast.AST) -> frozenset[str]:
    """The names in `global` and `nonlocal` statements."""
    return frozenset(n for tree in _own_nodes(roots) if isinstance(tree, ast.Global | ast.Nonlocal) for n in tree.names)


@lru_cache(maxsize=4096)
def nonlocal_names(root: ast.AST) -> frozenset[str]:
    """The locals of a function that its inner functions declare `nonlocal`."""
    inside = () if isinstance(root, ast.Lambda) else _statements(root)
    return frozenset(name for tree in inside if isinstance(tree, ast.Nonlocal) for name in tree.names)


@lru_cache(maxsize=4096)
def has_yield(*roots: ast.AST) -> bool:
    return any(isinstance(tree, ast.Yield | ast.YieldFrom) for tree in _own_nodes(roots))


@lru_cache(maxsize=4096)
def count_of(tree: ast.AST, *kinds: type[ast.AST]) -> int:
    return sum(isinstance(part, kinds) for part in ast.walk(tree))


@lru_cache(maxsize=4096)
def scope_of(tree: Definition) -> tuple[frozenset[str], bool]:
    """The locals that a function assigns, and whether it yields."""
    body = tree.body if isinstance(tree, ast.FunctionDef) else [tree.body]
    return assigned_names(*body) - outer_declared(*body), has_yield(*body)


def method_place(function: object) -> Where | None:
    """The line of a user's def."""
    if not isinstance(function, FunctionType) or is_ours(function.__code__.co_filename):
        return None
    return Where(function.__code__.co_filename, definition(function).lineno)


def has_yield_in(function: FunctionType) -> bool:
    return bool(function.__code__.co_flags & inspect.CO_GENERATOR)


@lru_cache(maxsize=64)
def _classes(source: str) -> list[ast.ClassDef]:
    return [tree for tree in ast.walk(_tree(source)) if isinstance(tree, ast.ClassDef)]


@lru_cache(maxsize=256)
def _assigned_later(source: str, cls: str, is_game: bool) -> dict[str, ast.AST]:
    """Where module-level code, or the game's `__init__`, last replaces what a class says."""
    module = _tree(source).body
    members = [part for each in module if isinstance(each, ast.ClassDef) and each.name == cls for part in each.body]
    inits = [each for each in members if is_game and isinstance(each, ast.FunctionDef) and each.name == "__init__"]
    outside = [each for each in module if not isinstance(each, ast.ClassDef | ast.FunctionDef)]
    owners = [cls, *["game", "self"] * is_game]
    return {
        part.attr: part
        for each in [*inits, *outside]
        for part in ast.walk(each)
        if isinstance(part, ast.Attribute)
        and isinstance(part.ctx, ast.Store)
        and getattr(part.value, "id", 0) in owners
    }


def attribute_place(cls: type[Actor], name: str) -> Where:
    """The line of a class, or of one above it, that gives it an attribute."""
    owner = next((base for base in cls.__mro__ if name in vars(base)), cls)
    where: Where = getattr(owner, "_where", cls._where)
    if is_ours(where.file) or not linecache.getline(where.file, where.line):
        return cls._where
    source = "".join(linecache.getlines(where.file))
    if later := _assigned_later(source, cls.__name__, issubclass(cls, Game)).get(name):
        return where_of(where.file, later)
    classes = _classes(source)
    for tree in own_nodes(part for each in classes if each.lineno == where.line for part in each.body):
        if name == (
            tree.id if isinstance(tree, ast.Name) and isinstance(tree.ctx, ast.Store) else getattr(tree, "name", 0)
        ):
            return where_of(where.file, tree)
    return where
