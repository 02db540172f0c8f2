"""Fault analysis: which fault an expression would raise, and what it gives when it raises none.

A fault code is an expression that gives one more than a fault's index, or null for no fault.
"""

from functools import reduce

from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import Body, Effect, Expr, For, While, node
from apl_sprites.compiler.ir.types import INT

CODE = INT._replace(optional=True)


def code_of(index: int) -> Expr:
    """Evaluating it springs the simulator's trap."""
    return node("fault", CODE, (ops.number(index + 1),), index)


def first_of(*codes: Expr) -> Expr:
    """The first of some codes that is not null."""
    return reduce(lambda later, code: _or_else(code, later), reversed(codes), ops.NULL)


def _or_else(code: Expr, later: Expr) -> Expr:
    if code.op == "fault" or later.constant:
        return code
    if code.op == "select" and {arm.op for arm in code.args[1:]} == {"fault", "const"}:
        return code_if(code.args[0], *(_or_else(arm, later) for arm in code.args[1:]))
    return ops.bare(ops.make("coalesce", CODE, code, later))


def code_if(test: Expr, then: Expr, otherwise: Expr = ops.NULL) -> Expr:
    return ops.bare(ops.select(test, then, otherwise, CODE))


def is_raised(code: Expr) -> Expr:
    """Whether a code is not null, as a test that springs no trap."""
    if code.op == "select":
        test, then, otherwise = code.args
        return _through_and(ops.bare(ops.select(test, is_raised(then), is_raised(otherwise))))
    if code.op == "coalesce":
        return ops.bare(ops.or_(*map(is_raised, code.args)))
    return ops.TRUE if code.op == "fault" else ops.FALSE


def _through_and(test: Expr) -> Expr:
    """`a and b == null` is `(a and b) == null`. The code that follows has `a and b` too, so one binding serves both."""
    if test.op == "and" and test.args[1].op == "==" and test.args[1].args[1] is ops.NULL:
        first, value = test.args[0], test.args[1].args[0]
        if value.type.kind == "bool":
            return ops.compare("==", ops.and_(first, value), ops.NULL)
    return test


def separate(root: Expr) -> tuple[Expr, list[Expr]]:
    """The expression with no checks in it, and the codes of its checks, in the order in which it makes them."""
    plain: dict[Expr, Expr] = {}
    codes: dict[Expr, list[Expr]] = {}
    for expr in walk.parts([root]):
        if not expr.faults:
            plain[expr], codes[expr] = expr, []
        elif expr.op == "fault":
            plain[expr], codes[expr] = expr.args[0], [code_of(expr.value)]
        elif expr.op in ("select", "and", "or", "coalesce"):
            first, *arms = expr.args
            then, *otherwise = (first_of(*(c for c in codes[arm] if c not in codes[first])) for arm in arms)
            test = ops.compare("==", plain[first], ops.NULL) if expr.op == "coalesce" else plain[first]
            code = code_if(ops.not_(test) if expr.op == "or" else test, then, *otherwise)
            codes[expr] = codes[first] + [code] * (not code.constant)
            results = {"select": arms, "coalesce": expr.args}.get(expr.op, ())
            usual = [each for each in results if each.op != "fault"]
            plain[expr] = plain[usual[0]] if len(usual) == 1 else ops.rebuild(expr, plain)
        else:
            plain[expr] = ops.rebuild(expr, plain)
            codes[expr] = list(dict.fromkeys(code for arg in expr.args for code in codes[arg]))
    return plain[root], codes[root]


def may_fault(body: Body) -> bool:
    """Any loop may, by passing the cap on turns."""
    return any(
        isinstance(each, For | While)
        or (isinstance(each, Effect) and each.name == "fault")
        or any(expr.faults for expr in walk.expressions(each))
        for each in walk.statements(body)
    )
