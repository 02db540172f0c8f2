"""Translates APL expressions to Python source, from the leaves up as they are parsed, so that nothing recurses.

The source reads names from `S`, a mapping to cells. On entering a branch it calls `R` with the branch's count of terms
and the names that it is sure to read, which is how a binding learns what it depends on.
"""

import hashlib
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from .errors import AplError, Unsupported
from .functions import FUNCTIONS, NUMERIC
from .values import read_digits

MAX_DEPTH = 40  # Python's parser allows 200 nested brackets, and a level here opens up to three.
CACHED_EXPRESSIONS = 20_000
LATE_TERMS = 15  # It is parsed each time, which takes as long as this many terms.

NO_NAMES: frozenset[str] = frozenset()


class Code(NamedTuple):
    source: str
    kind: type | None = None  # the type of its value, when that is certain
    reads: frozenset[str] = NO_NAMES  # on every path
    names: frozenset[str] = NO_NAMES  # on any path
    terms: int = 1  # on every path
    size: int = 1  # all of its terms
    depth: int = 0
    helpers: tuple[str, ...] = ()  # definitions of the functions that hold its deepest parts


def combine(source: str, kind: type | None, parts: Sequence[Code], own_terms: int = 1) -> Code:
    reads = names = NO_NAMES
    terms = size = own_terms
    depth = 0
    helpers: tuple[str, ...] = ()
    for part in parts:
        if part.names:
            reads, names = (reads | part.reads, names | part.names) if names else (part.reads, part.names)
        terms += part.terms
        size += part.size
        helpers += part.helpers
        if part.depth > depth:
            depth = part.depth
    if depth >= MAX_DEPTH:
        helper = "part_" + hashlib.sha256(source.encode()).hexdigest()[:24]
        helpers += (f"def {helper}(S,R):return {source}",)
        source, depth = f"{helper}(S,R)", 0
    return Code(source, kind, reads, names, terms, size, depth + 1, helpers)


def call(function: str, kind: type | None, parts: Sequence[Code]) -> Code:
    return combine(f"{function}({','.join([part.source for part in parts])})", kind, parts)


def _branch(code: Code) -> Code:
    """Code that may not run."""
    is_literal = code.size == 1 and not code.reads  # not worth counting
    source = code.source if is_literal else f"(R({(code.terms, *sorted(code.reads))}) or {code.source})"
    return Code(source, code.kind, NO_NAMES, code.names, 0, code.size, code.depth, code.helpers)


def _is_true(code: Code) -> str:
    return code.source if code.kind in (bool, float) else f"{code.source} not in (0.0,'',None)"


# An operator's precedence, the function that handles any types, its result's type, and whether two floats need no call.
_BINARY: dict[str, tuple[int, str, type | None, bool]] = {
    "*": (7, "multiply", float, True),
    "/": (7, "divide", float, False),
    "%": (7, "remainder", float, False),
    "+": (6, "add", None, True),
    "-": (6, "subtract", float, True),
    "<": (5, "less", bool, True),
    "<=": (5, "at_most", bool, True),
    ">": (5, "more", bool, True),
    ">=": (5, "at_least", bool, True),
    "==": (4, "equal", bool, True),
    "!=": (4, "unequal", bool, True),
    "&&": (3, "", None, False),
    "||": (2, "", None, False),
    "??": (1, "", None, False),
}


def _binary(left: Code, operator: str, right: Code) -> Code:
    _, function, kind, is_native = _BINARY[operator]
    if is_native and left.kind is float is right.kind:
        return combine(f"({left.source}{operator}{right.source})", kind or float, (left, right))
    if function:
        return combine(f"{function}({left.source},{right.source})", kind, (left, right))
    right = _branch(right)
    if operator != "??" and left.kind in (bool, float):
        source = f"({left.source} {'and' if operator == '&&' else 'or'} {right.source})"
    else:
        settled = {"&&": "in (0.0,'',None)", "||": "not in (0.0,'',None)", "??": "is not None"}[operator]
        source = f"(t if (t:={left.source}) {settled} else {right.source})"
    return combine(source, left.kind if left.kind is right.kind else None, (left, right))


def _reduce(chain: list[Any], precedence: int) -> None:
    """Group the end of a list of operands and operators, for as long as its operators bind at least this tightly."""
    while len(chain) > 1 and _BINARY[chain[-2]][0] >= precedence:
        chain[-3:] = [_binary(*chain[-3:])]


def _index(owner: Code, function: str, key: Code) -> Code:
    if owner.depth == 0 and owner.reads:  # a bare name
        return combine(f"named_{function}({owner.source.removesuffix('.value')},{key.source})", None, (owner, key))
    return call(function, None, (owner, key))


@lru_cache(CACHED_EXPRESSIONS)
def _name(name: str) -> Code:
    return Code(f"S[{name!r}].value", None, frozenset([name]), frozenset([name]))


@lru_cache(CACHED_EXPRESSIONS)
def _number(text: str) -> Code:
    whole, _, fraction = text.partition(".")
    return Code(repr(read_digits(whole, fraction)), float)


class _Translator(Transformer[Token, Code]):
    """A method for each rule of the grammar."""

    def string(self, pieces: list[Token | Code]) -> Code:
        parts = [piece if isinstance(piece, Code) else Code(repr(piece.value), str) for piece in pieces]
        return call("merge", None, parts) if len(parts) > 1 else self.part(parts)

    def part(self, inside: list[Code]) -> Code:
        return inside[0] if inside else Code("''", str)

    def choice(self, parts: list[Code]) -> Code:
        test, yes, no = parts[0], _branch(parts[1]), _branch(parts[2])
        source = f"({yes.source} if {_is_true(test)} else {no.source})"
        return combine(source, yes.kind if yes.kind is no.kind else None, (test, yes, no))

    def begin_chain(self, parts: list[Any]) -> list[Any]:
        return [parts[0], parts[1].strip(), parts[2]]

    def extend_chain(self, parts: list[Any]) -> Any:
        chain, operator = parts[0], parts[1].strip()
        _reduce(chain, _BINARY[operator][0])
        chain += operator, parts[2]
        return chain

    def grouped(self, parts: list[list[Any]]) -> Any:
        _reduce(parts[0], 0)
        return parts[0][0]

    def number(self, tokens: list[Token]) -> Code:
        return _number(tokens[0].value)

    def keyword(self, tokens: list[Token]) -> Code:
        return Code("None") if tokens[0] == "null" else Code(tokens[0].title(), bool)

    def dimension(self, tokens: list[Token]) -> Code:
        raise Unsupported(f"the dimension {tokens[0]} inside an expression")

    def unary(self, parts: list[Any]) -> Code:
        operator, operand = parts
        if operator == "!":
            return combine(f"(not {_is_true(operand)})", bool, [operand])
        if operand.kind is float:
            return combine(f"({operator}{operand.source})", float, [operand])
        return call("negative" if operator == "-" else "positive", float, [operand])

    def name(self, tokens: list[Token]) -> Code:
        return _name(tokens[0].value)

    def late_name(self, tokens: list[Token]) -> Code:
        """`eval('#{name}')` looks its name up each time that it runs. `Scope` knows such a name by its `#`."""
        name = "#" + tokens[0].value.removeprefix("eval('#{").removesuffix("}')")
        return _name(name)._replace(terms=LATE_TERMS, depth=1)

    def call(self, parts: list[Any]) -> Code:
        name = parts[0].partition("(")[0]
        if name == "eval" and parts[1:] and len(parts[1]) == 1:
            return combine(f"eval_({parts[1][0].source},S)", None, parts[1])
        if name not in FUNCTIONS:
            raise Unsupported(f"the function {name}")
        return call(name.replace(".", "_"), float if name in NUMERIC else None, parts[1] if parts[1:] else ())

    def array(self, parts: list[list[Code]]) -> Code:
        items = parts[0] if parts else []
        return combine(f"[{','.join([item.source for item in items])}]", list, items)

    def map(self, entries: list[Code]) -> Code:
        return call("mapping", dict, entries)

    def entry(self, parts: list[Code]) -> Code:
        return call("", tuple, parts)

    def field(self, parts: list[Any]) -> Code:
        return combine(f"field({parts[0].source},{parts[1][1:]!r})", None, parts[:1])

    def nth(self, parts: list[Any]) -> Code:
        return _index(parts[0], "nth", Code(parts[1][1:-1]))

    def item(self, parts: list[Code]) -> Code:
        return _index(parts[0], "item", parts[1])

    def begin_list(self, parts: list[Code]) -> list[Code]:
        return [parts[0]]

    def extend_list(self, parts: list[Any]) -> Any:
        parts[0].append(parts[1])
        return parts[0]


@cache
def _parser() -> Lark:
    return Lark.open(
        "expression.lark", rel_to=__file__, parser="lalr", transformer=_Translator(), g_regex_flags=re.ASCII
    )


@lru_cache(CACHED_EXPRESSIONS)
def translate(text: str) -> Code:
    try:
        code = _parser().parse(text)
    except UnexpectedInput as error:
        place = max(error.pos_in_stream or 0, 0)
        if text.startswith("#{", place):
            raise Unsupported("deferred evaluation, #{...}") from None
        raise AplError(f"Syntax error at character {place + 1}: {text[max(place - 60, 0) : place + 20]}") from None
    assert isinstance(code, Code)
    return code
