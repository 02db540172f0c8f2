"""Unwinding: make a fault end its handler, as an uncaught exception would. APL cannot jump, so this uses a flag.

A check stores its fault code in `raised`, and whatever could be seen after it in the same Try runs only while that is
null. The end of the Try runs its rescue, keeps the launch's first code in `FIRST_FAULT`, and clears `raised`. So it is
null whenever a procedure is called, and a fault never reaches the caller. No Try, check or fault effect is left.

It needs hoisted checks, and loops in their final form.
"""

from dataclasses import replace

from apl_sprites.compiler.analysis.faults import CODE, code_if, code_of, first_of
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import (
    FIRST_FAULT,
    Assign,
    Body,
    Call,
    Effect,
    Expr,
    For,
    If,
    Procedure,
    Program,
    Statement,
    Try,
    Var,
    While,
)
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.passes.check_hoisting import is_check
from apl_sprites.errors import Where

MAX_GUARDED_SINGLY = 4
"""A command's own `when` costs no further command. More statements than this go under one test."""


def unwind(program: Program) -> None:
    unwinder = _Unwinder()
    procedures = walk.reachable(program.boot, program.tick)
    for procedure in procedures:
        procedure.body = walk.transform(walk.transform(procedure.body, unwinder.handler), unwinder.unhandled)
    if unwinder.recovery not in walk.reachable(program.boot, program.tick):
        never = walk.rewriter(lambda expr: ops.number(0) if expr is ops.read(FIRST_FAULT) else expr)
        for procedure in procedures:
            procedure.body = walk.rewrite_body(procedure.body, lambda e: never(e) if FIRST_FAULT in e.reads else e)


class _Unwinder:
    def __init__(self) -> None:
        self.raised = Var("raised", CODE, initial=ops.NULL)
        self.failed = ops.truth(ops.read(self.raised))
        where, first = Where(""), ops.read(FIRST_FAULT)
        kept = Assign(where, FIRST_FAULT, ops.bare(ops.select(ops.truth(first), first, ops.read(self.raised), INT)))
        self.recovery = Procedure("recover", [If(where, self.failed, [kept, Assign(where, self.raised, ops.NULL)])])

    def handler(self, statement: Statement) -> Body:
        if not isinstance(statement, Try):
            return [statement]
        where = statement.where
        if not _raises(statement.body):
            return statement.body
        rescue = [If(where, self.failed, statement.rescue)] * bool(statement.rescue)
        return [*self.body(statement.body, False), *rescue, Call(where, self.recovery)]

    def unhandled(self, statement: Statement) -> Body:
        """A fault in the engine's own code is only recorded."""
        if isinstance(statement, Effect) and statement.name == "fault":
            return [self.store(statement.where, code_of(statement.value), False), Call(statement.where, self.recovery)]
        return [statement]

    def store(self, where: Where, code: Expr, pending: bool) -> Statement:
        return Assign(where, self.raised, first_of(ops.read(self.raised), code) if pending else code)

    def body(self, body: Body, pending: bool) -> Body:
        """With `pending`, a fault may have been raised already."""
        result: Body = []
        run: Body = []
        for position, statement in enumerate(body, 1):
            run.append(statement)
            raises = _raises([statement])
            if raises or position == len(body):
                result += self.guarded(run) if pending else self.each(run, False)
                run, pending = [], pending or raises
        return result

    def guarded(self, run: Body) -> Body:
        """Statements that follow a check. Only the last of them can raise."""
        going = ops.not_(self.failed)
        if sum(not _is_harmless(each) for each in run) > MAX_GUARDED_SINGLY:
            return [If(run[0].where, going, self.each(run, False))]
        result: Body = []
        for each in run:
            lowered = self.statement(each, _is_harmless(each))
            result += lowered if _is_harmless(each) else [If(each.where, going, lowered)]
        return result

    def each(self, run: Body, pending: bool) -> Body:
        return [new for statement in run for new in self.statement(statement, pending)]

    def statement(self, statement: Statement, pending: bool) -> Body:
        where = statement.where
        match statement:
            case Effect(name="check", args=(code,)):
                return [self.store(where, code, pending)]
            case If():
                return [walk.with_bodies(statement, lambda arm: self.body(arm, False))]
            case For():
                return [replace(statement, body=self.body(statement.body, _raises(statement.body)))]
            case While(head=head, test=test, body=body):
                # A loop that the cap has ended leaves its test true.
                raises = _raises(head + body)
                going = ops.bare(ops.and_(ops.not_(self.failed), test)) if raises else test
                loop = replace(statement, head=self.body(head, _raises(body)), test=going, body=self.body(body, False))
                return [loop, self.store(where, code_if(test, code_of(statement.fault)), raises)]
        return [statement]


def _raises(body: Body) -> bool:
    return any(is_check(each) or isinstance(each, While) for each in walk.statements(body))


def _is_harmless(statement: Statement) -> bool:
    """Whether it can run after a fault. Text and lists are not, since nothing would then stop them growing."""
    if isinstance(statement, Assign):
        return statement.var.temporary and statement.var.type.numeric
    return isinstance(statement, Effect) and statement.name in ("check", "seldom", "rarely", "usually")
