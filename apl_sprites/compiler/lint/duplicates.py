"""A key that stands twice in a legend, in clips or in the tables of an Events. Python keeps only the last."""

import ast
from collections.abc import Iterator

from apl_sprites.compiler.frontend.source import where_of
from apl_sprites.errors import BuildError

TABLES = ("legend", "clips", "sounds", "effects", "footsteps")


def check_duplicates(file: str, nodes: list[ast.AST]) -> None:
    for table in _tables(nodes):
        seen: dict[object, ast.expr] = {}
        for key, value in zip(table.keys, table.values, strict=True):
            if isinstance(key, ast.Constant):
                earlier = seen.setdefault(key.value, value)
                if ast.dump(earlier) != ast.dump(value):
                    cause = f"this replaces the entry for {ast.unparse(key)} on line {earlier.lineno}"
                    raise BuildError(where_of(file, key), cause, "Remove one, or give it another key.")


def _tables(nodes: list[ast.AST]) -> Iterator[ast.Dict]:
    """Those that are written in place, that are named there, or that hold a Clip or a Tile."""
    assigned: dict[str, list[ast.expr]] = {}
    given: list[ast.AST] = []
    for tree in nodes:
        match tree:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                assigned.setdefault(name, []).append(value)
            case ast.Call(func=function, keywords=keywords) if _last_name(function) in ("TileMap", "Events"):
                given += [each.value for each in keywords if each.arg in TABLES]
            case ast.Dict(values=values):
                if any(isinstance(each, ast.Call) and _last_name(each.func) in ("Clip", "Tile") for each in values):
                    given.append(tree)
    for tree in given:
        match tree:
            case ast.Dict(values=values):
                yield tree
                given += values
            case ast.BinOp(left=left, right=right):
                given += [left, right]
            case _:
                given += assigned.pop(_last_name(tree), [])


def _last_name(tree: ast.AST) -> str:
    return tree.id if isinstance(tree, ast.Name) else tree.attr if isinstance(tree, ast.Attribute) else ""
