"""Write expressions in APL's syntax."""

import itertools
import math
import string
from decimal import Decimal
from typing import Any, NamedTuple

from apl_sprites.bundle import FAULT_TRAP
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.names import HANDLE, NEAR_ROOT, SLOTS, TABLES, Names
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import SELF, Expr, Var

CHOICE, COALESCE, OR, AND, EQUALITY, ORDER, SUM, PRODUCT, UNARY, ATOM = range(10)
INFIX = {
    "coalesce": ("??", COALESCE),
    "or": ("||", OR),
    "and": ("&&", AND),
    "both": ("&&", AND),
    "==": ("==", EQUALITY),
    **{op: (op, ORDER) for op in ("<", "<=", ">", ">=")},
    "+": ("+", SUM),
    "join": ("+", SUM),
    "-": ("-", SUM),
    "*": ("*", PRODUCT),
    "/": ("/", PRODUCT),
    "rem": ("%", PRODUCT),
}
MAX_INLINE_LENGTH = 2
EXACT_DIGITS = 15


class Text(NamedTuple):
    text: str
    level: int = ATOM

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def number_text(value: float) -> Text:
    """The engine reads a fraction as its digits over a power of ten, which can miss the nearest double."""
    if value < 0:
        return Text("-" + number_text(-value).at(ATOM), UNARY)
    if math.isinf(value):
        return Text("1/0", PRODUCT)
    whole, _, fraction = format(Decimal(repr(value)), "f").partition(".")
    fraction = fraction.rstrip("0")
    if len(whole + fraction) <= EXACT_DIGITS and int(whole) + int(fraction or 0) / 10 ** len(fraction) == value:
        return Text(f"{whole}.{fraction}".rstrip("."))
    mantissa, exponent = math.frexp(value)
    above, below = mantissa.as_integer_ratio()
    power = exponent - (below.bit_length() - 1)
    scale = str(2 ** abs(power)) if abs(power) <= 53 else f"Math.pow(2,{abs(power)})"
    return Text(f"{above}{'/' if power < 0 else '*'}{scale}", PRODUCT)


def _has_truth(test: Expr) -> bool:
    return test.op == "truth" or (test.op in ("and", "or") and any(map(_has_truth, test.args)))


def _clamped(call: Expr) -> tuple[Expr, Expr, Expr] | None:
    """The parts of `max(low, min(x, high))`, which the engine can do in one call."""
    if call.value == "Math.max" and len(call.args) == 2 and call.args[1].op == "call":
        low, inner = call.args
        if inner.value == "Math.min" and len(inner.args) == 2 and low.constant and inner.args[1].constant:
            return (low, inner.args[0], inner.args[1]) if low.value <= inner.args[1].value else None
    return None


def _is_json(value: Any) -> bool:
    return (
        all(map(_is_json, value))
        if isinstance(value, tuple)
        else not isinstance(value, float) or (math.isfinite(value) and float(f"{value:.{EXACT_DIGITS}g}") == value)
    )


def _as_json(value: Any) -> Any:
    return [_as_json(item) for item in value] if isinstance(value, tuple) else value


class Writer:
    """A command reads the game's variables by name. A binding does so only for those that it watches."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.tables: Json = {}
        self._keys: dict[str, str] = {}
        letters = string.ascii_lowercase
        self._new_keys = (
            letter + suffix for suffix in itertools.chain([""], map(str, itertools.count())) for letter in letters
        )
        self._in_binding = self._watching = False
        self.own, self.root = HANDLE, NEAR_ROOT
        """The handles through which a binding reads its own component's variables, and the game's."""

    def value(self, expr: Expr, in_binding: bool = False) -> Any:
        """JSON for a property. Arrays are joined by the way that APL splices one into another."""
        expr = ops.bare(expr)
        if expr.op == "concat":
            return [f"${{{self.text(part, in_binding)}}}" for part in expr.args]
        if expr.constant and (isinstance(expr.value, bool | int | str) or expr.value == ()):
            return _as_json(expr.value)
        return f"${{{self.text(expr, in_binding)}}}"

    def condition(self, expr: Expr) -> str:
        self._in_binding = False
        return f"${{{self._test(expr).text}}}"

    def text(self, expr: Expr, in_binding: bool = False, level: int = CHOICE) -> str:
        self._in_binding = in_binding
        return self._write(expr).at(level)

    def table(self, value: Any) -> str:
        if (known := repr(value)) not in self._keys:
            self._keys[known] = next(self._new_keys)
            self.tables[self._keys[known]] = _as_json(value)
        return f"{TABLES}.{self._keys[known]}"

    def _constant(self, value: Any) -> Text:
        match value:
            case None:
                return Text("null", UNARY)
            case bool():
                return Text(str(value).lower(), UNARY)
            case str():
                return Text(f"'{value}'" if value.isprintable() or min(value) >= " " else self.table(value), UNARY)
            case tuple():
                flat = len(value) <= MAX_INLINE_LENGTH and not any(isinstance(item, tuple) for item in value)
                if flat or not _is_json(value):
                    return Text(f"[{','.join(self._constant(item).text for item in value)}]")
                return Text(self.table(value))
        return number_text(value)

    def _test(self, expr: Expr) -> Text:
        """Only its truth matters."""
        if expr.op in ("truth", "cast"):
            return self._test(expr.args[0])
        if expr.op in ("and", "or"):
            sign, level = INFIX[expr.op]
            return Text(sign.join(self._test(arg).at(level) for arg in expr.args), level)
        return self._write(expr)

    def _path(self, expr: Expr) -> str:
        """APL can index a name or an array, but not what is in brackets."""
        written = self._write(expr)
        return written.text if written.level == ATOM and not written.text[0].isdigit() else f"[{written.text}][0]"

    def _read(self, var: Var, owner: Expr | None) -> Text:
        name = self.names.of(var)
        if owner is not None and owner is not SELF:
            return Text(f"{self._path(owner)}.{name}")
        is_plain = self._watching if self._in_binding else owner is None
        return Text(name if is_plain else f"{self.own if owner else self.root}.{name}")

    def _write(self, expr: Expr) -> Text:
        args = expr.args
        match expr.op:
            case "const":
                return self._constant(expr.value)
            case "read":
                return self._read(expr.value, args[0] if args else None)
            case "self":
                return Text(self.own)
            case "outside":
                return Text(expr.value)
            case "cast" | "settled":
                return self._write(args[0])
            case "watch":
                outer, self._watching = self._watching, True
                written = self._write(args[0])
                self._watching = outer
                return written
            case "slot":
                return Text(f"{self.root + '.' if self._in_binding else ''}{SLOTS}[{self._write(args[0]).text}]")
            case "fault":
                return Text(f"{FAULT_TRAP}[{expr.value}]??{self._write(args[0]).at(COALESCE)}", COALESCE)
            case "raise":
                code = self._write(args[0]).at(SUM)
                return Text(f"{FAULT_TRAP}[{code}-1]??{code}", COALESCE)
            case "late":  # A name is looked up when it is parsed, and this parses it after all have been declared.
                return Text(f"eval('#{{{self.names.of(args[0].value)}}}')")
            case "select":
                then, otherwise = (self._write(arm).text for arm in args[1:])
                return Text(f"{self._test(args[0]).at(OR)}?{then}:{otherwise}", CHOICE)
            case "truth":
                return Text(f"{self._test(args[0]).at(OR)}?true:false", CHOICE)
            case "and" if _has_truth(args[0]):
                return Text(f"{self._test(args[0]).at(OR)}?{self._write(args[1]).text}:false", CHOICE)
            case "not" if args[0].op == "==":
                return Text("!=".join(self._write(arg).at(ORDER) for arg in args[0].args), EQUALITY)
            case "not":
                return Text("!" + self._test(args[0]).at(ATOM), UNARY)
            case "neg":
                return Text("-" + self._write(args[0]).at(ATOM), UNARY)
            case "+" if args[1].constant and args[1].value < 0:
                return Text(f"{self._write(args[0]).at(SUM)}-{number_text(-args[1].value).at(PRODUCT)}", SUM)
            case "index":
                return Text(f"{self._path(args[0])}[{self._write(args[1]).text}]")
            case "length":
                return Text(self._path(args[0]) + ".length")
            case "array":
                return Text(f"[{','.join(self._write(arg).text for arg in args)}]")
            case "call" if bounds := _clamped(expr):
                return Text(f"Math.clamp({','.join(self._write(arg).text for arg in bounds)})")
            case "call":
                return Text(f"{expr.value}({','.join(self._write(arg).text for arg in args)})")
        sign, level = INFIX[expr.op]
        left, right = (self._write(arg) for arg in args)
        return Text(left.at(level) + sign + right.at(level + (level > AND)), level)
