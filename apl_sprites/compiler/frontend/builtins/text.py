"""Turn values into text, as `str`, `format` and f-strings do."""

import dataclasses
import inspect
import re
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import partial, reduce
from typing import Any

from apl_sprites.compiler.frontend import comparisons, objects, operators, sequences, unstarted
from apl_sprites.compiler.frontend.attributes import (
    attribute,
    by_class,
    entity_of,
    is_mixed,
    look_up,
    split,
    varies_in_class,
)
from apl_sprites.compiler.frontend.classes import class_of, special
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import NOT_SHOWN_AS_TYPED, contents, peek, settle, to_expr
from apl_sprites.compiler.frontend.sizes import check_spec
from apl_sprites.compiler.frontend.storage import is_frozen
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Effect, Expr
from apl_sprites.compiler.ir.types import RAW, STR, Type
from apl_sprites.compiler.model.values import GridField, Lowered, OneOf, Spread, Value, describe, is_static
from apl_sprites.errors import did_you_mean
from apl_sprites.runtime.stdlib import formats, standard, strings

Piece = tuple[str, str | None, str | None, str | None]
"""Text, and then what a pair of braces holds: a name or an expression, a spec and a conversion."""
SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>^=]))?(?P<sign>[-+ ])?(?P<zero>0)?(?P<width>\d{1,3})?"
    r"(?P<group>[,_])?(?:\.(?P<digits>\d))?(?P<kind>[dfs%bxX])?"
)
PERCENT = re.compile(r"%([-+0]*)(\d*(?:\.\d)?)([dfsirxX%])|[{}]")
METHODS = {
    name: function
    for name, function in inspect.getmembers(strings, inspect.isfunction)
    if name[0] != "_" and hasattr(str, name)
}
NUMERALS = {"b": "01", "x": "0123456789abcdef", "X": "0123456789ABCDEF"}
NAMES = [*METHODS, "format"]


def joined(cx: Context, parts: Sequence[Value]) -> Value:
    known = [part for part in parts if isinstance(part, str)]
    if len(known) == len(parts):
        return "".join(known)
    result = to_expr(cx, "")
    for part in parts:
        result = operators.concatenate(cx, result, part)
    unknown = [part for part in parts if isinstance(part, Expr)]
    sample = "".join(part if isinstance(part, str) else "0" * _is_digits(to_expr(cx, part)) for part in parts)
    markup = any(part.type.markup for part in unknown) or bool(NOT_SHOWN_AS_TYPED.search(sample))
    result = ops.cast(result, Type("str", markup=markup))
    return result if all(map(_is_digits, unknown)) or not cx.mode["capping"] else operators.capped_text(cx, result)


def _is_digits(text: Expr) -> bool:
    plain = ops.bare(text)
    return plain.op == "join" and plain.args[0].constant and plain.args[1].type.kind != "str"


@built_in(str)
def _str(cx: Context, value: Value = "") -> Value:
    return formatted(cx, value, "", "s")


@built_in(repr)
def _repr(cx: Context, value: Value) -> Value:
    return formatted(cx, value, "", "r")


@built_in(formats.percent)
def _percent(cx: Context, template: str, values: Value) -> Value:
    def as_field(found: re.Match[str]) -> str:
        flags, size, kind = found.groups()
        if kind in (None, "%"):
            return kind or found[0] * 2
        align = "<" if "-" in flags else ">" if size and kind in "sr" else ""
        conversion, kind = (f"!{kind}", "s") if kind in "sr" else ("", kind.replace("i", "d"))
        return f"{{{conversion}:{align}{flags.replace('-', '')}{size}{kind}}}"

    items = operators.items_of_tuple(cx, values) if operators.kind_of(values) == "tuple" else (values,)
    kinds = [found[3] for found in PERCENT.finditer(template) if found[3] not in (None, "%")]
    if is_frozen(cx, values) and operators.kind_of(values) == "list":
        items = tuple(sequences.unpack(cx, values, len(kinds)))
    if len(kinds) != len(items):
        cx.refuse(f"this text has places for {len(kinds)} values, not {len(items)}", "Use an f-string.")
    items = tuple(cx.call(int, item) if kind in "di" else item for kind, item in zip(kinds, items, strict=True))
    return method(cx, PERCENT.sub(as_field, template), "format", items, {})


@built_in(format)
def formatted(cx: Context, value: Value, spec: Value = "", conversion: str | None = None) -> Value:
    if isinstance(value, OneOf):
        taken, *values = value
        tests = (ops.compare("==", to_expr(cx, taken), number) for number in range(len(values)))
        arms = (partial(formatted, cx, each, spec, conversion) for each in values)
        return flow.choose(cx, list(zip(tests, arms, strict=True)))
    if conversion and spec:
        return formatted(cx, formatted(cx, value, "", conversion), spec)
    held = peek(cx, value)
    if isinstance(held, Expr) and held.type.optional:
        expr = cx.capture(to_expr(cx, value))
        present = partial(formatted, cx, ops.cast(expr, expr.type.required), spec, conversion)
        return flow.branch(cx, comparisons.equal(cx, expr, None), lambda: "None", present)
    if is_mixed(cx, value):
        return by_class(cx, value, lambda: formatted(cx, value, spec, conversion))
    if not conversion and (own := special(cx, value, "__format__")):
        return formatted(cx, cx.call(own, spec))
    if (shown := _of_object(cx, value, conversion)) is not None:
        return formatted(cx, shown, spec)
    value = contents(cx, value)
    if not isinstance(spec, str):
        cx.refuse("a format spec must be constant", "Write it out, as in {score:05d}.")
    check_spec(cx, spec)
    has_address = is_static(value) and not isinstance(value, str) and " at 0x" in repr(value)
    if has_address and not isinstance(value, Enum):
        return _unshown(cx, value, "Show a field of it, or give its class a __str__.")
    if is_static(value) and not isinstance(value, set | frozenset):
        try:
            return format(string.Formatter().convert_field(value, conversion), spec)
        except (ValueError, TypeError) as error:
            if not (isinstance(value, float) and spec.endswith("d")):
                cx.refuse(f'"{spec}" cannot format {describe(value)}: {error}', "Use a spec such as 05d, .1f or >8.")
    if operators.kind_of(value) == "list":
        return cx.call(formats.of_tuple if is_frozen(cx, value) else formats.of_list, value)
    if operators.kind_of(value) == "tuple":
        items = [formatted(cx, item, "", "r") for item in operators.items_of_tuple(cx, value)]
        parts = [part for item in items for part in (", ", item)][1:]
        return formatted(cx, joined(cx, ["(", *parts, "," * (len(items) == 1) + ")"]), spec)
    if isinstance(value, Lowered):
        return _unshown(cx, value, "Show a field of it, or make it a list.")
    expr = cx.capture(to_expr(cx, value))
    match expr.type.kind:
        case "none":
            return formatted(cx, None, spec)
        case "symbol":
            return look_up(cx, expr, lambda each: formatted(cx, each, spec, conversion))
        case "bool":
            return flow.branch(
                cx, expr, *(lambda each=each: formatted(cx, each, spec, conversion) for each in (True, False))
            )
        case "str" if conversion in ("r", "a"):
            return formatted(cx, cx.call(formats.quoted, expr), spec)
    if not (expr.type.numeric or expr.type.kind in ("str", "never")):
        return _unshown(cx, value, "Show a field of it, or give its class a __str__.")
    return _by_spec(cx, expr, spec)


def _of_object(cx: Context, value: Value, conversion: str | None) -> Value:
    """The text that a value's class gives it, or else None."""
    if method := (conversion != "r" and special(cx, value, "__str__")) or special(cx, value, "__repr__"):
        return cx.call(method)
    cls = class_of(cx, value)
    if cls and objects.has_option(cls, "repr"):
        names = [each.name for each in dataclasses.fields(cls) if each.repr]
    elif cls and hasattr(cls, "_fields"):
        names = cls._fields
    else:
        return None
    parts = [part for name in names for part in (", ", f"{name}=", _repr(cx, attribute(cx, value, name)))]
    return joined(cx, [f"{cls.__qualname__}(", *parts[1:], ")"])


def _unshown(cx: Context, value: Value, remedy: str) -> Value:
    """Refuse to show a value that Python writes as an address, unless it is for `print`, which gets its name."""
    if not cx.mode["printing"]:
        unstarted.refuse_as_result(cx, value)
        cx.refuse(f"{describe(value)} cannot be shown as text", remedy)
    if isinstance(value, GridField):
        return cx.call(formats.rows_of, value)
    if varies_in_class(value):
        return split(cx, value, lambda each: _unshown(cx, each, remedy))
    entity = entity_of(cx, value)
    return f"<{entity.name if entity else describe(value)}>"


def _separated(cx: Context, values: Sequence[Value], between: Value) -> Value:
    if any(isinstance(value, Spread) for value in values):
        groups = [value.items if isinstance(value, Spread) else (value,) for value in values]
        return cx.call(strings.join, between, cx.call(standard.chain, *(cx.call(map, str, each) for each in groups)))
    return joined(cx, [part for value in values for part in (between, _str(cx, value))][1:])


@built_in(print)
def _print(cx: Context, *values: Value, sep: Value = " ", end: Value = "\n", **_: Value) -> None:
    """Lower `print`, under a launch flag that only the test kit and the preview set."""

    def show() -> None:
        with cx.having(printing=True, capping=False):
            line = joined(cx, [_separated(cx, values, " " if sep is None else sep), "\n" if end is None else end])
        cx.emit(Effect(cx.where, "print", (ops.bare(to_expr(cx, line)),)))

    flow.when(cx, ops.truth(ops.outside("launch.prints", RAW)), show)


def _by_spec(cx: Context, expr: Expr, spec: str) -> Value:
    is_text = expr.type.kind == "str"
    parts = SPEC.fullmatch(spec)
    kind = parts and parts["kind"]
    if not parts or (kind and (kind == "s") != is_text) or (parts["digits"] and kind not in ("f", "%") and not is_text):
        cx.refuse(
            f'"{spec}" cannot format {describe(expr)} on a device', "Use a spec such as 05d, .1f, .0%, +d, `,` or >8."
        )
    if not spec:
        return (
            expr if is_text else cx.call(formats.plain, expr, True) if expr.type.kind == "float" else digits(cx, expr)
        )
    fill = parts["fill"] or ("0" if parts["zero"] else " ")
    align = parts["align"] or ("<" if is_text else "=" if parts["zero"] else ">")
    width = int(parts["width"] or 0)
    if is_text:
        expr = (
            ops.call("String.slice", expr.type, expr, *map(ops.number, (0, int(parts["digits"]))))
            if parts["digits"]
            else expr
        )
        return cx.call(formats.padded, "", expr, fill, align, width)
    places = int(parts["digits"] or 6) if kind in ("f", "%") else None
    sign = (parts["sign"] or "").strip("-")
    if kind in NUMERALS:
        pieces = cx.call(formats.in_base, expr, sign, NUMERALS[kind])
    else:
        is_float = expr.type.kind == "float" and not kind
        pieces = cx.call(formats.number, expr, sign, parts["group"], places, kind == "%", is_float)
    result = cx.call(formats.padded, *operators.items_of_tuple(cx, pieces), fill, align, width)
    plain = not NOT_SHOWN_AS_TYPED.search(sign + "0" + fill * 2 * bool(width) + "0") and sign != " "
    return ops.cast(result, STR) if plain and isinstance(result, Expr) else result


@built_in(formats.digits)
def digits(cx: Context, number: Value) -> Value:
    return settle(cx, ops.join_text(to_expr(cx, ""), to_expr(cx, number)))


def from_template(
    cx: Context,
    pieces: Iterable[Piece],
    field: Callable[[str], Value],
    literal: Callable[[str], str] = str,
    shown: Callable[[Value], Value] = lambda text: text,
) -> Value:
    """What `str.format` gives, where `field` works out what a pair of braces holds."""
    parts: list[Value] = []
    for before, name, spec, conversion in pieces:
        parts.append(literal(before))
        if name is not None:
            parts.append(shown(formatted(cx, field(name), spec or "", conversion)))
    return joined(cx, parts)


def method(cx: Context, owner: Value, name: str, args: Sequence[Value], kwargs: Mapping[str, Value]) -> Value:
    args = [contents(cx, arg) for arg in args]
    known_now = all(is_static(each) and not isinstance(each, set | frozenset) for each in [*args, *kwargs.values()])
    if isinstance(owner, str) and hasattr(owner, name) and known_now:
        return cx.call(getattr(owner, name), *args, **kwargs)
    if name == "format" and isinstance(owner, str):
        known: dict[str, Any] = {str(number): arg for number, arg in enumerate(args)} | dict(kwargs)
        automatic = iter(map(str, range(len(template := owner) + 1)))

        def field(key: str) -> Value:
            key, *names = key.split(".")
            key = key or next(automatic)
            if key not in known:
                cx.refuse(f"format was given nothing for {{{key}}}", "Use an f-string.")
            return reduce(partial(attribute, cx), names, known[key])

        try:
            pieces = list(string.Formatter().parse(template))
        except ValueError as error:
            cx.refuse(f"this text has a stray brace: {error}", "Write {{ and }} to show one.")
        return from_template(cx, pieces, field)
    if name == "format":
        texts = [_str(cx, value) for value in [*args, *kwargs.values()]]
        return cx.call(formats.filled, owner, (*map(str, range(len(args))), *kwargs), tuple(texts))
    if name not in METHODS:
        cx.refuse(
            f'text has no method "{name}" on a device',
            did_you_mean(name, NAMES, cutoff=0.75) or "docs/language.md lists those that work.",
        )
    return cx.call(METHODS[name], owner, *args, **kwargs)
