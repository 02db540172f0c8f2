"""Value range propagation: drop the tests, checks and sign corrections that range analysis shows to be needless.

It also bounds the turns of each For, and writes Python's `mod` with APL's `rem`. So it runs even when it is switched
off, knowing no ranges.
"""

from collections.abc import Callable
from dataclasses import replace

from apl_sprites.compiler.analysis.ranges import Ranges
from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import Body, Expr, For, If, While


def propagate_ranges(body: Body, ranges: Ranges, simplify: Callable[[Expr], Expr]) -> Body:
    """`simplify` is `walk.rewriter(ranges.simplify)`. The caller shares it between bodies, for its cache."""

    def inside(inner: Body, known: Ranges) -> Body:
        return propagate_ranges(inner, known, simplify if known is ranges else walk.rewriter(known.simplify))

    def forget(ran: Body) -> None:
        nonlocal ranges, simplify
        if (known := ranges.after(ran)) is not ranges:
            ranges, simplify = known, walk.rewriter(known.simplify)

    result: Body = []
    for statement in body:
        if isinstance(statement, For | While):
            forget([statement])
        statement = walk.with_expressions(statement, simplify)
        if isinstance(statement, If):
            then, otherwise = (ranges.given(statement.test, holds) for holds in (True, False))
            arms = inside(statement.then, then), inside(statement.otherwise, otherwise)
            statement = If(statement.where, statement.test, *arms)
        else:
            statement = walk.with_bodies(statement, lambda inner: inside(inner, ranges))
        if isinstance(statement, For):
            statement = replace(statement, most=min(statement.most, max(ranges.of(statement.count)[1], 0)))
        forget([statement])
        result.append(statement)
    return result
