"""If-conversion: turn a branch into one assignment of a conditional expression, which is one command and not three.

It converts a branch whose arms each store to the same place, or assign only temporaries of which one is read afterward.
Only the chosen arm is evaluated, so no fault is added. It needs a body with no exits.
"""

from dataclasses import replace

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.liveness import exposed
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, If, Var


def convert_branches(body: Body) -> Body:
    return _Converter(body).body(body)


class _Converter:
    """`spans` has the positions of the first and the last statement that mention each temporary."""

    def __init__(self, body: Body) -> None:
        self.spans: dict[Var, tuple[int, int]] = {}
        self.position = 0
        for position, statement in enumerate(walk.statements(body), 1):
            assigned = {statement.var} if isinstance(statement, Assign) else set()
            for var in assigned | walk.temporaries_read(statement):
                self.spans[var] = (self.spans.get(var, (position,))[0], position)

    def body(self, body: Body) -> Body:
        result: Body = []
        for statement in body:
            self.position += 1
            start = self.position
            if not isinstance(statement, Assign):
                statement = walk.with_bodies(statement, self.body)
            result.append((isinstance(statement, If) and self.converted(statement, start)) or statement)
        return result

    def converted(self, branch: If, start: int) -> Assign | None:
        match branch.then, branch.otherwise:
            case [Assign() as a], [Assign() as b] if (a.var, a.owner, a.just_spawned) == (
                b.var,
                b.owner,
                b.just_spawned,
            ):
                if a.var.type.kind not in ("list", "raw") and "concat" not in (a.value.op, b.value.op):
                    return replace(a, value=ops.bare(ops.select(branch.test, a.value, b.value, a.var.type)))
        arms: list[dict[Var, Expr]] = []
        for arm in (branch.then, branch.otherwise):
            arms.append({})
            for statement in arm:
                if not (isinstance(statement, Assign) and statement.var.temporary) or statement.value.op == "concat":
                    return None
                arms[-1][statement.var] = walk.substitute(statement.value, arms[-1])
        carried = exposed([branch])
        kept = [
            var
            for var in arms[0] | arms[1]
            if var in carried or self.spans[var][0] < start or self.spans[var][1] > self.position
        ]
        if len(kept) != 1:
            return None
        then, otherwise = (arm.get(kept[0]) or ops.read(kept[0]) for arm in arms)
        return Assign(branch.where, kept[0], ops.bare(ops.select(branch.test, then, otherwise, kept[0].type)))
