"""Check hoisting: take the checks out of a handler's expressions, and make them before the statement that needs them.

Afterward, code inside a Try faults only at a `check` effect, whose argument is a fault code, or at the cap on turns.
Its expressions may give anything once a check has failed, so `unwinding` must follow. A check is left out if the same
one has passed, and nothing that it reads has been assigned since.
"""

from dataclasses import replace

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.faults import code_if, code_of, first_of, is_raised, separate
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Assign, Body, Effect, Expr, For, If, Statement, Try, While
from apl_sprites.errors import Where

MAX_REMEMBERED = 32
MAX_MERGED_TERMS = 200


def hoist_checks(body: Body, footprints: Footprints) -> Body:
    def change(statement: Statement) -> Body:
        if isinstance(statement, Try):
            statement.body = _Hoister(footprints).body(statement.body)
        return [statement]

    return walk.transform(body, change)


def is_check(statement: Statement) -> bool:
    return isinstance(statement, Effect) and statement.name == "check"


class _Hoister:
    """Rewrites one body. `passed` has the tests for faults that are known to be false."""

    def __init__(self, footprints: Footprints, passed: tuple[Expr, ...] = ()) -> None:
        self.footprints, self.passed = footprints, passed
        self.out: Body = []

    def body(self, body: Body) -> Body:
        for statement in body:
            self.statement(statement)
        return self.out

    def inner(self, body: Body) -> Body:
        return _Hoister(self.footprints, self.passed).body(body)

    def statement(self, statement: Statement) -> None:
        where = statement.where
        match statement:
            case Effect(name="fault", value=index):
                self.check(where, code_of(index))
            case Try():
                self.emit(statement)
            case While():
                self.forget(statement)
                head = _Hoister(self.footprints, self.passed)
                head.body(statement.head)
                test = head.checked(where, statement.test)
                self.emit(replace(statement, head=head.out, test=test, body=head.inner(statement.body)))
            case Assign(var=var, value=value) if var.temporary and _is_null_check(value):
                self.emit(replace(statement, value=self.checked(where, value.args[0])))
                self.check(where, code_if(ops.compare("==", ops.read(var), ops.NULL), code_of(value.args[1].value)))
            case _:
                statement = walk.with_expressions(statement, lambda expr: self.checked(where, expr))
                if isinstance(statement, For):
                    self.forget(statement)
                statement = walk.with_bodies(statement, self.inner)
                if isinstance(statement, If) and all(map(is_check, statement.then + statement.otherwise)):
                    self.check(where, code_if(statement.test, _code(statement.then), _code(statement.otherwise)))
                else:
                    self.emit(statement)

    def checked(self, where: Where, expr: Expr) -> Expr:
        plain, codes = separate(expr) if expr.faults else (expr, [])
        for code in codes:
            self.check(where, code)
        return plain

    def check(self, where: Where, code: Expr) -> None:
        """Checks in a row become one."""
        if code.constant or (test := is_raised(code)) in self.passed:
            return
        self.passed = (*self.passed, test)[-MAX_REMEMBERED:]
        if self.out and is_check(self.out[-1]) and _code(self.out[-1:]).size < MAX_MERGED_TERMS:
            code = first_of(_code([self.out.pop()]), code)
        self.out.append(Effect(where, "check", (code,)))

    def emit(self, statement: Statement) -> None:
        self.out.append(statement)
        self.forget(statement)

    def forget(self, statement: Statement) -> None:
        if self.passed:
            assigned = self.footprints.assigned([statement])
            self.passed = tuple(test for test in self.passed if assigned.isdisjoint(test.reads))


def _is_null_check(value: Expr) -> bool:
    """The temporary that takes such a value can be tested afterward, which saves working it out twice."""
    return value.op == "coalesce" and value.args[1].op == "fault"


def _code(checks: Body) -> Expr:
    return first_of(*(code for check in checks for code in walk.expressions(check)))
