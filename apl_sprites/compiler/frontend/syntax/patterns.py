"""Lower `match`."""

import ast
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from apl_sprites.compiler.frontend import comparisons, operators, sequences
from apl_sprites.compiler.frontend.attributes import attribute, is_mixed
from apl_sprites.compiler.frontend.context import Context, syntax
from apl_sprites.compiler.frontend.convert import peek
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.frontend.syntax.expressions import test
from apl_sprites.compiler.frontend.syntax.statements import run
from apl_sprites.compiler.frontend.syntax.targets import bind_local, pinned
from apl_sprites.compiler.model.values import Test, Value, as_test
from apl_sprites.runtime.stdlib import collections


@syntax(ast.Match)
def _match(cx: Context, tree: ast.Match) -> None:
    subject = pinned(cx, "subject", cx.lower(tree.subject))

    def try_case(position: int) -> None:
        if position < len(tree.cases):
            case = tree.cases[position]
            matched = _matches(cx, case.pattern, subject)
            if guard := case.guard:
                matched = flow.both(cx, matched, lambda: test(cx, guard))
            flow.branch(cx, matched, lambda: run(cx, case.body), lambda: try_case(position + 1))

    try_case(0)


def _all(cx: Context, pairs: Sequence[tuple[ast.pattern, Callable[[], Value]]]) -> Test:
    if not pairs:
        return True
    return flow.both(cx, _matches(cx, pairs[0][0], pairs[0][1]()), lambda: _all(cx, pairs[1:]))


def _any(cx: Context, patterns: list[ast.pattern], subject: Value) -> Test:
    if not patterns:
        return False
    return flow.either(cx, _matches(cx, patterns[0], subject), lambda: _any(cx, patterns[1:], subject))


def _matches(cx: Context, pattern: ast.pattern, subject: Value) -> Test:
    with cx.at(pattern):
        match pattern:
            case ast.MatchValue(value=value):
                return comparisons.equal(cx, subject, cx.lower(value))
            case ast.MatchSingleton(value=value):
                return as_test(comparisons.identical(cx, subject, value))
            case ast.MatchOr(patterns=patterns):
                return _any(cx, patterns, subject)
            case ast.MatchStar(name=name):
                if name:
                    bind_local(cx, name, subject)
                return True
            case ast.MatchAs(pattern=inner, name=name):
                if name:
                    bind_local(cx, name, subject)
                return _matches(cx, inner, subject) if inner else True
            case ast.MatchSequence(patterns=patterns):
                return _matches_sequence(cx, patterns, subject)
            case ast.MatchMapping():
                return _matches_mapping(cx, pattern, subject)
            case _:
                assert isinstance(pattern, ast.MatchClass)
                return _matches_class(cx, pattern, subject)


def _matches_sequence(cx: Context, patterns: list[ast.pattern], subject: Value) -> Test:
    if operators.kind_of(peek(cx, subject)) not in ("list", "tuple"):
        return False
    count = len(patterns)
    star = next((number for number, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), count)

    def fits() -> Value:
        length = sequences.length(cx, subject)
        return comparisons.order(cx, ">=", length, count - 1) if star < count else comparisons.equal(cx, length, count)

    def item(number: int) -> Value:
        if number == star:
            return cx.call(list, sequences.subscript(cx, subject, slice(star, star + 1 - count or None)))
        return sequences.subscript(cx, subject, number if number < star else number - count)

    fitting = as_test(flow.branch(cx, comparisons.equal(cx, subject, None), lambda: False, fits))
    items = [(each, partial(item, number)) for number, each in enumerate(patterns)]
    return flow.both(cx, fitting, lambda: _all(cx, items))


def _matches_mapping(cx: Context, pattern: ast.MatchMapping, subject: Value) -> Test:
    keys = tuple(map(cx.lower, pattern.keys))

    def from_key(position: int) -> Test:
        if position == len(keys):
            if pattern.rest:
                bind_local(cx, pattern.rest, cx.call(collections.without_keys, subject, keys))
            return True
        item = [(pattern.patterns[position], partial(sequences.subscript, cx, subject, keys[position]))]
        matched = flow.both(cx, comparisons.contains(cx, subject, keys[position]), lambda: _all(cx, item))
        return flow.both(cx, matched, lambda: from_key(position + 1))

    return flow.both(cx, _passes(cx, isinstance, subject, Mapping), lambda: from_key(0))


def _matches_class(cx: Context, pattern: ast.MatchClass, subject: Value) -> Test:
    cls = cx.lower(pattern.cls)
    names = [*getattr(cls, "__match_args__", ["__self__"])[: len(pattern.patterns)], *pattern.kwd_attrs]
    patterns = pattern.patterns + pattern.kwd_patterns
    if len(names) < len(patterns) or not all(isinstance(name, str) for name in names):
        cx.refuse("this pattern has more parts than its class", "Name them, as in Coin(value=5).")

    def field(name: str) -> Value:
        return subject if name == "__self__" else attribute(cx, subject, name)

    fields = [(each, partial(field, name)) for name, each in zip(names, patterns, strict=True)]
    fits = _passes(cx, isinstance, subject, cls)
    for name in names if is_mixed(cx, subject) else ():
        fits = flow.both(cx, fits, partial(_passes, cx, hasattr, subject, name))
    return flow.both(cx, fits, lambda: _all(cx, fields))


def _passes(cx: Context, predicate: Callable[..., bool], *args: Value) -> Test:
    return as_test(cx.call(predicate, *args))
