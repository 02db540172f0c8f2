"""Lower `match`."""

import ast

from apl_sprites.compiler.front import flow, operators, sequences
from apl_sprites.compiler.front.attributes import attribute
from apl_sprites.compiler.front.context import Context, syntax
from apl_sprites.compiler.front.convert import contents, to_expr
from apl_sprites.compiler.front.expressions import test
from apl_sprites.compiler.front.statements import run
from apl_sprites.compiler.front.targets import bind_local, pinned
from apl_sprites.compiler.front.values import Value


@syntax(ast.Match)
def _match(cx: Context, tree: ast.Match) -> None:
    subject = pinned(cx, "subject", cx.lower(tree.subject))

    def try_case(position: int) -> None:
        if position < len(tree.cases):
            case = tree.cases[position]
            matched = _matches(cx, case.pattern, subject)
            if guard := case.guard:
                matched = flow.branch(cx, matched, lambda: test(cx, guard), lambda: False)
            flow.branch(cx, matched, lambda: run(cx, case.body), lambda: try_case(position + 1))

    try_case(0)


def _all(cx: Context, pairs: list[tuple[ast.pattern, Value]]) -> Value:
    if not pairs:
        return True
    return flow.branch(cx, _matches(cx, pairs[0][0], pairs[0][1]()), lambda: _all(cx, pairs[1:]), lambda: False)


def _any(cx: Context, patterns: list[ast.pattern], subject: Value) -> Value:
    if not patterns:
        return False
    return flow.branch(cx, _matches(cx, patterns[0], subject), lambda: True, lambda: _any(cx, patterns[1:], subject))


def _matches(cx: Context, pattern: ast.pattern, subject: Value) -> Value:
    with cx.at(pattern):
        match pattern:
            case ast.MatchValue(value=value):
                return operators.equal(cx, subject, cx.lower(value))
            case ast.MatchSingleton(value=value):
                is_kind = value is None or to_expr(cx, subject).type.kind == "bool"
                return is_kind and operators.equal(cx, subject, value)
            case ast.MatchOr(patterns=patterns):
                return _any(cx, patterns, subject)
            case ast.MatchAs(pattern=inner, name=name):
                if name:
                    bind_local(cx, name, subject)
                return _matches(cx, inner, subject) if inner else True
            case ast.MatchSequence(patterns=patterns) if not any(isinstance(each, ast.MatchStar) for each in patterns):
                if operators.kind_of(contents(cx, subject)) not in ("list", "tuple"):
                    return False
                present = operators.negate(cx, operators.equal(cx, subject, None))
                fits = flow.branch(
                    cx,
                    present,
                    lambda: operators.equal(cx, sequences.length(cx, subject), len(patterns)),
                    lambda: False,
                )
                items = [(each, lambda n=n: sequences.subscript(cx, subject, n)) for n, each in enumerate(patterns)]
                return flow.branch(cx, fits, lambda: _all(cx, items), lambda: False)
            case ast.MatchClass(cls=cls, patterns=[], kwd_attrs=names, kwd_patterns=patterns):
                fields = [
                    (each, lambda name=name: attribute(cx, subject, name))
                    for name, each in zip(names, patterns, strict=True)
                ]
                return flow.branch(
                    cx, cx.call(isinstance, subject, cx.lower(cls)), lambda: _all(cx, fields), lambda: False
                )
        cx.refuse(
            "this pattern cannot be used in a game's methods", "Match on constants, Enum members, tuples or classes."
        )
