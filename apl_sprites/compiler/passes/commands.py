"""Get statements ready to be commands, which have no way to share a part of an expression but a temporary."""

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, Statement, Var, While
from apl_sprites.compiler.passes.share import Prices, guarded, share

PRICES = Prices(naming=12, reading=1)


def name_shared_parts(body: Body) -> Body:
    return walk.transform(body, _change)


def _change(statement: Statement) -> Body:
    roots = walk.expressions(statement)
    if not any(root.size > 3 or root.op == "concat" for root in roots):
        return [statement]
    # Only a SetValue's value can be spliced, so anywhere else a concat must count as an inner part.
    wrapped = [root if isinstance(statement, Assign) else ops.array([root]) for root in roots]
    named, shared = share([(root, ()) for root in wrapped], PRICES, _temporary)
    if not named:
        return [statement]
    replacements = {
        old: new if isinstance(statement, Assign) else ops.index(new, 0) for old, new in zip(roots, shared, strict=True)
    }
    statement = walk.with_expressions(statement, lambda expr: ops.bare(replacements[expr]))
    before: Body = [
        Assign(statement.where, var, ops.bare(guarded(ops.and_(*guard), value))) for var, guard, value in named
    ]
    if isinstance(statement, While):
        statement.head = statement.head + before
        return [statement]
    return [*before, statement]


def _temporary(expr: Expr) -> Var:
    return Var("part", expr.type, temporary=True)
