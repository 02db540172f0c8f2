"""Condition propagation: inside a branch, replace the branch's own test with true or false.

That drops repeated tests, and the check on a value that was just found not to be None. A condition is forgotten when
anything that it reads is assigned, and before a loop that may assign it.
"""

from dataclasses import replace
from functools import partial

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Body, Expr, For, If, Var, While

Facts = dict[Expr, bool]
MAX_FACTS = 16


def propagate_conditions(body: Body, footprints: Footprints, given: Facts | None = None) -> Body:
    facts = dict(given or {})
    result: Body = []
    for statement in body:
        if isinstance(statement, For | While):
            facts = _without(facts, footprints.assigned([statement])) if facts else facts
        if facts:
            statement = walk.with_expressions(statement, walk.rewriter(partial(_given, facts)))
        if isinstance(statement, If):
            then = propagate_conditions(statement.then, footprints, _with(facts, statement.test, True))
            otherwise = propagate_conditions(statement.otherwise, footprints, _with(facts, statement.test, False))
            statement = replace(statement, then=then, otherwise=otherwise)
        else:
            statement = walk.with_bodies(statement, partial(propagate_conditions, footprints=footprints, given=facts))
        facts = _without(facts, footprints.assigned([statement])) if facts else facts
        result.append(statement)
    return result


def _without(facts: Facts, assigned: set[Var]) -> Facts:
    return {test: holds for test, holds in facts.items() if assigned.isdisjoint(test.reads)}


def _with(facts: Facts, test: Expr, holds: bool) -> Facts:
    if test.op == "not":
        return _with(facts, test.args[0], not holds)
    if test.op == ("and" if holds else "or"):
        return _with(_with(facts, test.args[0], holds), test.args[1], holds)
    if test.constant or test.type.kind != "bool" or test.type.optional:
        return facts
    return dict([*facts.items(), (test, holds)][-MAX_FACTS:])


def _given(facts: Facts, expr: Expr) -> Expr:
    if expr in facts:
        return ops.TRUE if facts[expr] else ops.FALSE
    if expr.op == "coalesce" and facts.get(ops.compare("==", expr.args[0], ops.NULL)) is False:
        return expr.args[0]
    return expr
