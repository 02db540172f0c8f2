"""Exit elimination: replace `break`, `continue` and `return`, which APL lacks, with structured control flow.

What follows an early exit moves into the other branch where that is easy, and otherwise goes under a flag, which also
stops the loops around it. Afterward there is no Exit, and no Block but a Try.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Exit, Expr, For, If, Statement, Try, Var, While
from apl_sprites.compiler.ir.types import BOOL

MAX_DEPTH = 12
"""How far the rest of a body is nested into branches, so that many early returns in a row stay flat."""


class WithoutExits(NamedTuple):
    body: Body
    leaves: tuple[object, ...] = ()
    """The labels that it may exit to."""
    always: bool = False


def remove_exits(body: Body) -> Body:
    return _Remover().body(body, 0).body


class _Remover:
    def __init__(self) -> None:
        self.flags: dict[object, Var] = defaultdict(lambda: Var("left", BOOL, temporary=True))

    def has_left(self, labels: tuple[object, ...]) -> Expr:
        return ops.or_(*(ops.read(self.flags[label]) for label in labels))

    def body(self, body: Body, depth: int) -> WithoutExits:
        result: Body = []
        into = result
        leaves: tuple[object, ...] = ()
        for position, statement in enumerate(body):
            may_nest = depth < MAX_DEPTH and position + 1 < len(body)
            if may_nest and isinstance(statement, If) and _ends(statement.then) != _ends(statement.otherwise):
                arm, rest = "otherwise" if _ends(statement.then) else "then", body[position + 1 :]
                lowered = self.statement(replace(statement, **{arm: getattr(statement, arm) + rest}), depth + 1)
                into += lowered.body
                return WithoutExits(result, _union(leaves, lowered.leaves), lowered.always)
            lowered = self.statement(statement, depth)
            into += lowered.body
            leaves = _union(leaves, lowered.leaves)
            if lowered.always:
                return WithoutExits(result, leaves, True)
            if lowered.leaves and position + 1 < len(body):
                into = []
                result.append(If(statement.where, ops.not_(self.has_left(leaves)), into))
        return WithoutExits(result, leaves)

    def statement(self, statement: Statement, depth: int) -> WithoutExits:
        where = statement.where
        match statement:
            case Exit(label=label):
                return WithoutExits([Assign(where, self.flags[label], ops.TRUE)], (label,), True)
            case If():
                then, otherwise = self.body(statement.then, depth), self.body(statement.otherwise, depth)
                branch = If(where, statement.test, then.body, otherwise.body)
                return WithoutExits([branch], _union(then.leaves, otherwise.leaves), then.always and otherwise.always)
            case Try():
                return WithoutExits([replace(statement, body=self.body(statement.body, depth).body)])
            case Block(label=label):
                inner = self.body(statement.body, depth)
                if label not in inner.leaves:
                    return inner
                others = tuple(other for other in inner.leaves if other is not label)
                return WithoutExits([Assign(where, self.flags[label], ops.FALSE), *inner.body], others)
            case For():
                inner = self.body(statement.body, depth)
                stop = self.has_left(inner.leaves) if inner.leaves else None
                return WithoutExits([replace(statement, body=inner.body, stop=stop)], inner.leaves)
            case While():
                head, inner = self.body(statement.head, depth).body, self.body(statement.body, depth)
                going = ops.not_(self.has_left(inner.leaves))
                if inner.leaves and head:
                    head = [If(where, going, head)]
                return WithoutExits(
                    [While(where, head, ops.and_(going, statement.test), inner.body, statement.fault)], inner.leaves
                )
        return WithoutExits([statement])


def _ends(body: Body) -> bool:
    last = body[-1] if body else None
    return isinstance(last, Exit) or (isinstance(last, If) and _ends(last.then) and _ends(last.otherwise))


def _union(a: tuple[object, ...], b: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(dict.fromkeys(a + b))
