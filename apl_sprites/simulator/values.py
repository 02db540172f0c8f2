"""APL's values, and how the engine converts and compares them.

A value is None, a bool, a float (never an int), a str, a list, a dict or a `View`. None is ever changed in place.
"""

import json
import math
import re
from abc import ABC, abstractmethod
from math import inf, nan
from typing import Any

from .errors import AplError, HugeNumber

Value = Any
Json = dict[str, Any]

FALSY = (0.0, "", None)  # False equals 0.0; empty arrays and maps are true
LONG = 2**63
SPACE = " \t\n\v\f\r"

_NUMBER = re.compile(
    r"\s*(?P<sign>[-+]?)(?:(?P<inf>inf(?:inity)?)"
    r"|0x(?=[\da-f.])(?P<hex>[\da-f]*)(?:\.(?P<hex_fraction>[\da-f]*))?(?:p(?P<twos>[-+]?\d*))?"
    r"|(?!0x)(?=[\d.])(?P<whole>\d*)(?:\.(?P<fraction>\d*))?(?:e(?P<tens>[-+]?\d*))?)\s*(?P<percent>%?)",
    re.ASCII | re.IGNORECASE,
)


class View(ABC):
    """A live, map-like window on a component."""

    __slots__ = ()

    @abstractmethod
    def get(self, key: str) -> Value: ...

    @abstractmethod
    def snapshot(self) -> Json:
        """What an event carries in its place."""


def same(a: Value, b: Value) -> bool:
    """Whether storing `b` over `a` is no change. Unlike in Python, true is not 1, and NaN differs even in arrays."""
    kind = a.__class__
    if kind is not b.__class__ or a != b:
        return False
    if kind is list:
        for x, y in zip(a, b, strict=True):
            if x.__class__ is float is y.__class__:
                if x != y:
                    return False
            elif not same(x, y):
                return False
    elif kind is dict:
        return all(same(value, b[key]) for key, value in a.items())
    return True


def round_half_away(number: float) -> float:
    fraction, whole = math.modf(number)
    return whole + math.copysign(1.0, number) if abs(fraction) >= 0.5 else whole


def read_digits(whole: str, fraction: str, base: int = 10) -> float:
    """The engine reads the two halves of a number apart, so the result is not always the nearest double."""
    halves = [digits.lstrip("0") or "0" for digits in (whole, fraction)]
    if any(len(digits) > 19 or int(digits, base) >= LONG for digits in halves):
        raise AplError(f"The number {whole}.{fraction} has too many digits, which stops Amazon's engine.")
    return float(int(halves[0], base)) + int(halves[1], base) / _power(base, len(fraction))


def _power(base: int, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return inf


def _read_number(text: str) -> float:
    found = _NUMBER.match(text)
    if not found:
        return nan
    if found["inf"]:
        number = inf
    else:
        is_hex = found["hex"] is not None
        whole, fraction, exponent = (
            found.group("hex", "hex_fraction", "twos") if is_hex else found.group("whole", "fraction", "tens")
        )
        if exponent in ("", "+", "-"):
            return nan
        number = read_digits(whole, fraction or "", 16 if is_hex else 10)
        number *= _power(2 if is_hex else 10, float(exponent or 0))
    return (-number if found["sign"] == "-" else number) * (0.01 if found["percent"] else 1.0)


def as_number(value: Value) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, bool):
        return float(value)
    return _read_number(value) if isinstance(value, str) else nan


def _read_integer(text: str, base: int) -> int:
    """As C's strtoll, but 0 when out of range."""
    text = text.lstrip(SPACE).lower()
    sign = -1 if text.startswith("-") else 1
    text = text[text.startswith(("+", "-")) :]
    if base in (0, 16) and re.match("0x[0-9a-f]", text):
        text, base = text[2:], 16
    base = base or (8 if text.startswith("0") else 10)
    digits = text[: len(text) - len(text.lstrip("0123456789abcdefghijklmnopqrstuvwxyz"[:base]))].lstrip("0")
    number = sign * int(digits[:65] or "0", base)
    return number if -LONG <= number < LONG else 0


def as_long(value: Value, base: int = 10) -> int:
    if isinstance(value, float):
        return int(round_half_away(value)) if -LONG <= value < LONG else -LONG
    if isinstance(value, str):
        return _read_integer(value, base)
    return int(value is True)


def as_int(value: Value) -> int:
    """A 32-bit integer: a number wraps round, and text that is out of range gives 0."""
    number = as_long(value)
    wrapped = (number + 2**31) % 2**32 - 2**31
    return 0 if isinstance(value, str) and wrapped != number else wrapped


def _format_number(number: float) -> str:
    if not math.isfinite(number):
        return str(number)
    if abs(number) >= LONG:
        raise HugeNumber(f"The number {number:g} is too large for Amazon's engine to write as text.")
    if number.is_integer():
        return str(int(number))
    fraction, whole = math.modf(abs(number))
    carry, millionths = divmod(int(round_half_away(fraction * 1e6)), 1_000_000)
    return f"{'-' if number < 0 else ''}{int(whole) + carry}.{millionths:06}".rstrip("0").rstrip(".")


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return _format_number(value)
    return "true" if value is True else "false" if value is False else ""


def _read_json_fraction(text: str) -> float:
    """The engine's JSON reader trades the last bit for speed: it scales the digits by a power of ten."""
    mantissa, _, exponent = text.lstrip("-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = whole + fraction
    leading = int(digits[:-1] or 0)
    number = float(int(digits)) if leading < 2**53 else float(leading) * 10 + int(digits[-1])
    tens = int(exponent or 0) - len(fraction)
    if tens < -308:
        return float(text)
    number = number * float(10**tens) if tens >= 0 else number / float(10**-tens)
    return -number if text.startswith("-") else number


def from_json(data: object, exact: bool = False) -> Value:
    """A private copy of JSON data, with its numbers as the engine reads those of a document, or else `exact`."""
    return json.loads(json.dumps(data), parse_int=float, parse_float=float if exact else _read_json_fraction)


def to_json(value: Value) -> Any:
    """A value as it leaves the engine: whole numbers are integers, and infinity and NaN are null."""
    if isinstance(value, float):
        if value.is_integer() and abs(value) <= 2e53:
            return as_long(value)
        return value if math.isfinite(value) else None
    if isinstance(value, list):
        return [to_json(item) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    return to_json(value.snapshot()) if isinstance(value, View) else value
