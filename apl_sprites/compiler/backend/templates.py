"""Anti-unification: find the one template that several pieces of APL are, and the arguments that make each of them.

A piece's form is its JSON with a hole for each number and each name. Pieces of one form can share a definition, which
needs a parameter wherever their holes differ.
"""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from typing import Any, Literal, NamedTuple

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.tokens import TOKEN, expression_in, size_of

Kind = Literal["constant", "variable", "member", "call"]
_MEMBER = re.compile(r"\.([A-Za-z]|[A-Za-z]+\d+)")
_FIXED_NUMBERS = {"repeatCount", "delay", "minimumDelay"}
_FREE_TEXTS = {"id", "property", "value", "color", "backgroundColor", "caption", "accessibilityLabel"}


class Hole(NamedTuple):
    kind: Kind
    value: Any
    """What stands in it: a constant as JSON, a name, or the JSON text of a call."""
    is_whole: bool = False
    """It is a property's whole value, and not part of an expression."""


class Form(NamedTuple):
    number: int
    holes: tuple[Hole, ...]
    size: int
    names: frozenset[str]
    """What it looks up, other than through holes."""


class Forms:
    """Works out forms. It remembers each object's, so call `forget` after any has changed."""

    def __init__(self, variables: Set[str], is_call: Callable[[Json], bool] = lambda _: False) -> None:
        self.variables, self.is_call = variables, is_call
        self._numbers: dict[object, int] = {}
        self._known: dict[object, tuple[Form, Any]] = {}

    def forget(self) -> None:
        self._known = {identity: known for identity, known in self._known.items() if not isinstance(identity, int)}

    def of(self, value: Any, key: str = "") -> Form:
        """`key` is the property that holds the value."""
        identity = id(value) if isinstance(value, dict | list) else (key, type(value), value)
        if not (known := self._known.get(identity)):  # Holding on to the value keeps its id from being reused.
            known = self._known[identity] = self._form(value, key), value
        return known[0]

    def _form(self, value: Any, key: str) -> Form:
        if isinstance(value, dict) and self.is_call(value):
            call = {name: each for name, each in value.items() if name != "when"}
            inside = [self.of(each, name) for name, each in call.items()]
            whole = self._leaf("call", [Hole("call", _Frozen(call))], call, *(form.names for form in inside))
            return self._joined("when", [self.of(value["when"]), whole], 7) if "when" in value else whole
        if isinstance(value, dict):
            keys = sum(map(len, value)) + 3 * len(value)
            return self._joined(tuple(value), [self.of(each, name) for name, each in value.items()], keys)
        if isinstance(value, list):
            return self._joined((), [self.of(each, key) for each in value], 0)
        if (text := expression_in(value)) is not None:
            tokens = TOKEN.findall(text)
            holes = [self._hole(token) for token in tokens]
            marks = iter([f"\0{hole.kind}" if hole else token for hole, token in zip(holes, tokens, strict=True)])
            names = frozenset(token for hole, token in zip(holes, tokens, strict=True) if not hole)
            return self._leaf(("$", TOKEN.sub(lambda _: next(marks), text)), list(filter(None, holes)), value, names)
        if _is_free(value, key):
            return self._leaf("constant", [Hole("constant", _Frozen(value), is_whole=True)], value)
        return self._leaf((type(value), value), [], value)

    def _leaf(self, shape: object, holes: list[Hole], value: Any, *names: frozenset[str]) -> Form:
        number = self._numbers.setdefault(shape, len(self._numbers))
        return Form(number, tuple(holes), size_of(value), frozenset().union(*names))

    def _joined(self, shape: object, parts: list[Form], punctuation: int) -> Form:
        number = self._numbers.setdefault((shape, *(part.number for part in parts)), len(self._numbers))
        size = sum(part.size for part in parts) + punctuation + len(parts) + 1
        holes = tuple(hole for part in parts for hole in part.holes)
        return Form(number, holes, size, frozenset().union(*(part.names for part in parts)))

    def _hole(self, token: str) -> Hole | None:
        if token[0].isdigit():  # JSON's parser may read a fraction or a long number another way.
            return Hole("constant", _Frozen(int(token) if token.isdigit() and len(token) < 16 else f"${{{token}}}"))
        if token in self.variables:
            return Hole("variable", _Frozen(token))
        return Hole("member", _Frozen(token[1:])) if _MEMBER.fullmatch(token) else None

    def filled(self, value: Any, fillings: Iterator[str | None], key: str = "") -> Any:
        """A copy with an expression in each hole, in order. None leaves a hole as it is."""

        def token(found: re.Match[str]) -> str:
            return (self._hole(found[0]) and next(fillings)) or found[0]

        if isinstance(value, dict) and self.is_call(value):
            when = {"when": self.filled(value["when"], fillings)} if "when" in value else {}
            return (
                {"type": "Sequential", **when, "commands": f"${{{new}}}"} if (new := next(fillings)) else value | when
            )
        if isinstance(value, dict):
            return {name: self.filled(each, fillings, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.filled(each, fillings, key) for each in value]
        if (text := expression_in(value)) is not None:
            return f"${{{TOKEN.sub(token, text)}}}"
        return f"${{{new}}}" if _is_free(value, key) and (new := next(fillings)) else value


class _Frozen(str):
    """The text of a JSON value, which can be compared and hashed, with the value itself."""

    __slots__ = ("json",)
    json: Any

    def __new__(cls, value: Any) -> _Frozen:
        made = super().__new__(cls, repr(value))
        made.json = value
        return made


def _is_free(value: Any, key: str) -> bool:
    """Whether an expression could stand for this constant."""
    if isinstance(value, str):
        return key in _FREE_TEXTS and "${" not in value
    return key == "value" if isinstance(value, bool) else isinstance(value, int | float) and key not in _FIXED_NUMBERS


def differences(pieces: Sequence[Sequence[Hole]]) -> list[tuple[Hole, ...] | None]:
    """For each hole of a form, what the pieces have in it, or None if they all agree."""
    return [column if column.count(column[0]) < len(column) else None for column in zip(*pieces, strict=True)]
