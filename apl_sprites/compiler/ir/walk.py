"""Visit and rewrite expressions and statements."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass

from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import (
    Assign,
    Block,
    Body,
    Call,
    Each,
    Effect,
    Expr,
    For,
    If,
    Procedure,
    Statement,
    Try,
    Var,
    While,
    Yield,
)

_BODIES: dict[type, tuple[str, ...]] = {
    If: ("then", "otherwise"),
    For: ("body",),
    While: ("head", "body"),
    Block: ("body",),
    Try: ("body", "rescue"),
}
_EXPRESSIONS: dict[type, tuple[str, ...]] = {
    Assign: ("owner", "value"),
    If: ("test",),
    For: ("count", "stop"),
    While: ("test",),
    Call: ("owner",),
    Yield: ("ticks",),
}


@dataclass
class Every:
    """All expressions of one kind, for `parts` to stop at."""

    op: str

    def __contains__(self, expr: object) -> bool:
        return isinstance(expr, Expr) and expr.op == self.op


def parts(roots: Iterable[Expr], known: Container[Expr] = ()) -> list[Expr]:
    """Each distinct part once, after its own parts, leaving out the `known`. A chain may be thousands deep."""
    done: dict[Expr, None] = {}
    for root in roots:
        if root in done or root in known:
            continue
        stack = [(root, iter(root.args))]
        while stack:
            for arg in stack[-1][1]:
                if arg not in done and arg not in known:
                    if arg.args:
                        stack.append((arg, iter(arg.args)))
                        break
                    done[arg] = None
            else:
                done[stack.pop()[0]] = None
    return list(done)


def rewriter(change: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
    """A function that applies `change` to every part of an expression, from the leaves up."""
    done: dict[Expr, Expr] = {}

    def rewrite(root: Expr) -> Expr:
        for expr in () if root in done else parts([root], done):
            done[expr] = change(ops.rebuild(expr, done))
        return done[root]

    return rewrite


def substitute(root: Expr, values: Mapping[Var, Expr], owner: Expr | None = None) -> Expr:
    """Replace the reads of some variables: those of no sprite, and those of `owner`."""
    if values.keys().isdisjoint(root.reads):
        return root
    if not root.args:
        return values[root.value]
    done: dict[Expr, Expr] = {}
    for expr in parts([root]):
        if expr.op == "read" and expr.value in values and (not expr.args or expr.args[0] is owner):
            done[expr] = values[expr.value]
        else:
            done[expr] = ops.rebuild(expr, done)
    return done[root]


def bodies(statement: Statement) -> list[Body]:
    names = _BODIES.get(type(statement))
    return [getattr(statement, name) for name in names] if names else []


def expressions(statement: Statement) -> list[Expr]:
    """Its own, not those of the statements inside it."""
    if type(statement) is Assign:
        return [statement.owner, statement.value] if statement.owner else [statement.value]
    if isinstance(statement, Effect):
        return list(statement.args)
    return [expr for name in _EXPRESSIONS.get(type(statement), ()) if (expr := getattr(statement, name))]


def temporaries_read(statement: Statement) -> set[Var]:
    """By its own expressions."""
    return {var for expr in expressions(statement) for var in expr.temporaries}


def statements(body: Body) -> Iterator[Statement]:
    """All of them, nested ones too, in order."""
    stack = body[::-1]
    while stack:
        statement = stack.pop()
        yield statement
        if names := _BODIES.get(type(statement)):
            for name in names[::-1]:
                stack += getattr(statement, name)[::-1]


def statements_with_calls(body: Body) -> Iterator[Statement]:
    """As `statements`, with those of each procedure after its call."""
    for statement in statements(body):
        yield statement
        if isinstance(statement, Call):
            yield from statements_with_calls(statement.procedure.body)


def copy[S: Statement](statement: S) -> S:
    """`copy.copy` takes five times as long."""
    twin = object.__new__(type(statement))
    vars(twin).update(vars(statement))
    return twin


def with_bodies[S: Statement](statement: S, change: Callable[[Body], Body]) -> S:
    names = _BODIES.get(type(statement), ())
    statement = copy(statement) if names else statement
    for name in names:
        setattr(statement, name, change(getattr(statement, name)))
    return statement


def with_expressions[S: Statement](statement: S, change: Callable[[Expr], Expr]) -> S:
    changed = statement
    if isinstance(statement, Effect):
        changed = copy(statement)
        vars(changed)["args"] = tuple(map(change, statement.args))
    for name in _EXPRESSIONS.get(type(statement), ()):
        if (expr := getattr(statement, name)) and (new := change(expr)) is not expr:
            changed = copy(statement) if changed is statement else changed
            setattr(changed, name, new)
    return changed


def transform(body: Body, change: Callable[[Statement], Body]) -> Body:
    """Replace each statement, the inner ones first."""
    result = []
    for statement in body:
        nests = type(statement) in _BODIES
        result += change(with_bodies(statement, lambda inner: transform(inner, change)) if nests else statement)
    return result


def rewrite_body(body: Body, change: Callable[[Expr], Expr]) -> Body:
    return transform(body, lambda statement: [with_expressions(statement, change)])


def reachable(*roots: Procedure) -> list[Procedure]:
    """The procedures, and all that they call."""
    found = dict.fromkeys(roots)
    queue = list(roots)
    for procedure in queue:
        for statement in statements(procedure.body):
            if isinstance(statement, Call | Each) and statement.procedure not in found:
                found[statement.procedure] = None
                queue.append(statement.procedure)
    return queue
