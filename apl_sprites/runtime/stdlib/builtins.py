"""Python's built-in functions that are loops, or more than one operation."""

import math
from collections.abc import Iterator
from typing import Any

from apl_sprites.api.declaration import on_device
from apl_sprites.runtime.intrinsics import fault, is_whole, natural_log, peek, position, present, round_away
from apl_sprites.runtime.stdlib.characters import as_ascii_digit, replaced
from apl_sprites.runtime.stdlib.lists import assign_slice, sort

__all__ = ["assign_slice"]

SPLITTER = 2**27 + 1
ASCII = tuple(map(chr, range(32, 127)))


def is_inexact(value: Any) -> bool:
    """At build time: whether a value may be a float."""
    on_device("is_inexact")


def any_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def among(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)


def those_in(candidates: Any, whole: Any) -> Any:
    return (each for each in candidates if each in whole)


def sum_(items: Any, start: Any = 0) -> Any:
    """As CPython does, this adds up what rounding loses from floats, and puts it back at the end."""
    lost = 0
    for item in items:
        total = start + item
        if is_inexact(total) and (start % 1 or item % 1 or abs(total) >= 2**53) and math.isfinite(total):
            added = total - start
            lost += start - (total - added) + (item - added)
        start = total
    return start + lost if is_inexact(start) else start


def prod(items: Any, start: Any = 1) -> Any:
    for item in items:
        start *= item
    return start


def extreme(items: Any, greatest: bool, key: Any, *default: Any) -> Any:
    best: Any = None
    record: Any = None
    for item in items:
        if key:
            rank = key(item)
            if record is None or (rank > record if greatest else rank < record):
                best, record = item, rank
        elif best is None or (item > best if greatest else item < best):
            best = item
    if default:
        return default[0] if (record if key else best) is None else present(best, "this value is None")
    return present(best, "there is nothing to take the least or the greatest of", "Give a default.")


def next_(items: Any, *default: Any) -> Any:
    found = None
    for item in items:
        if default:
            return item
        found = item
        break
    return default[0] if default else present(found, "there is no next item", "Give a default.")


def list_(items: Any) -> Any:
    made = []
    for item in items:
        made.append(item)
    return made.copy()


def sorted_(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    made = list(items)
    sort(made, key=key, reverse=reverse)
    return made.copy()


def map_(function: Any, *iterables: Any, strict: Any = False) -> Any:
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables, strict=strict))


def filter_(function: Any, items: Any) -> Any:
    return (item for item in items if (function(item) if function else item))


def enumerate_(items: Any, number: Any) -> Iterator[Any]:
    for item in items:
        yield number, item
        number += 1


def item(items: Any, at: int) -> Any:
    from_start = at + len(items) if at < 0 else at
    if not 0 <= from_start < len(items):
        fault("the index is out of range", "Compare it with the length first.")
    return peek(items, from_start)


def stepped(items: Any, start: Any, stop: Any, step: int) -> Any:
    low, high = (0, len(items)) if step > 0 else (-1, len(items) - 1)
    first = (low if step > 0 else high) if start is None else _within(start, len(items), low, high)
    last = (high if step > 0 else low) if stop is None else _within(stop, len(items), low, high)
    return [items[at] for at in range(first, last, step)]


def _within(at: int, length: int, low: int, high: int) -> int:
    return max(at + length, low) if at < 0 else min(at, high)


def compare_items(a: Any, b: Any) -> Any:
    for x, y in zip(a, b, strict=False):
        if x != y:
            return -1 if x < y else 1
    return len(a) - len(b)


def equal_items(a: Any, b: Any) -> bool:
    return len(a) == len(b) and all(x == y for x, y in zip(a, b, strict=False))


def first_equal(items: Any, wanted: Any) -> Any:
    return next((at for at, each in enumerate(items) if each == wanted), -1)


def chr_(code: int) -> str:
    if not 32 <= code < 127:
        fault("a device knows only the codes of ASCII, from 32 to 126", "Index a text of the characters instead.")
    return ASCII[min(max(code - 32, 0), 94)]


def ord_(character: str) -> Any:
    at = position(ASCII, character)
    if at < 0:
        fault("a device knows only the codes of ASCII, from 32 to 126", "Use the index method of a text instead.")
    return at + 32


def bit_and(a: int, b: int) -> int:
    both, bit = 0, 1
    while not (-1 <= a <= 0 or -1 <= b <= 0):
        both += a % 2 * (b % 2) * bit
        a, b, bit = a // 2, b // 2, bit * 2
    return both + bit * (b if a == -1 else a if b == -1 else 0)


def repeat(items: Any, times: int) -> Any:
    return [each for _ in range(times) for each in items]


def repeat_text(text: str, times: int) -> str:
    return "".join(text for _ in range(times))


def parse_int(text: str) -> int:
    text = text.strip()
    digits = text[1:] if text[:1] in ("-", "+") else text
    if not digits.isdecimal():
        fault("this text is not a whole number", "Test it with isdecimal first.")
        return 0
    number = 0
    for character in digits:
        number = number * 10 + position(tuple("0123456789"), replaced(character, as_ascii_digit))
    return -number if text[:1] == "-" else number


def nearest(x: float, scale: int) -> Any:
    """The whole number nearest to the exact `x * scale`. A true half goes to the even one."""
    scaled = x * scale
    if abs(scaled % 1) != 0.5:
        return round_away(scaled)
    if scale != 1:  # The product may only have been rounded to a half. Dekker's split finds what it lost.
        high = x * SPLITTER - (x * SPLITTER - x)
        lost = high * scale - scaled + (x - high) * scale
        if lost:
            return math.ceil(scaled) if lost > 0 else math.floor(scaled)
    return 2 * round_away(scaled / 2)


def round_(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return number + 0 if is_whole(number) else nearest(number, 1)
    if ndigits < 0:
        return nearest(number / 10**-ndigits, 1) * 10**-ndigits
    return number + 0 if is_whole(number) else nearest(number, 10**ndigits) / 10**ndigits


def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if exp < 0:
        fault("a device cannot work out a modular inverse", "Give pow an exponent of 0 or more.")
    result, base = 1 % mod, base % mod
    while exp > 0:
        if exp % 2:
            result = result * base % mod
        base, exp = base * base % mod, exp // 2
    return result


def degrees(x: float) -> float:
    return x * (180 / math.pi)


def radians(x: float) -> float:
    return x * (math.pi / 180)


def copysign(x: float, y: float) -> float:
    return math.fabs(x) * (-1 if y < 0 else 1)


def fmod(x: float, y: float) -> float:
    return copysign(abs(x) % abs(y), x)


def log(x: float, base: Any = None) -> Any:
    return natural_log(x) if base is None else natural_log(x) / natural_log(base)


def dist(p: Any, q: Any) -> float:
    _check_lengths((p, q))
    return math.hypot(*[a - b for a, b in zip(p, q, strict=False)])


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    return abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol)


def gcd(a: int = 0, *others: int) -> int:
    for b in others:
        while b:
            a, b = b, a % b
    return abs(a)


def _check_lengths(iterables: Any) -> None:
    for each in iterables:
        if len(each) != len(iterables[0]):
            fault("these do not all have the same length", "Compare their lengths first.")


def zipped_strictly(iterables: Any, strict: Any) -> Iterator[Any]:
    """As in Python, the fault comes after the last whole tuple."""
    yield from zip(*iterables, strict=False)
    if strict:
        _check_lengths(iterables)


def transposed(rows: Any, strict: Any) -> Any:
    """`zip(*rows)`."""
    rows = list(rows)
    if strict:
        _check_lengths(rows)
    return [column(rows, at) for at in range(min((len(row) for row in rows), default=0))]


def column(rows: Any, at: int) -> Any:
    return tuple([row[at] for row in rows])


def lcm(a: int = 1, *others: int) -> int:
    for b in others:
        a = a // (gcd(a, b) or 1) * b
    return abs(a)


def isqrt(n: int) -> int:
    root = int(math.sqrt(n))
    return root - (n // root < root) if root else 0  # The float root of a large number may have been rounded up.


def _check_not_negative(*numbers: int) -> None:
    if min(0, *numbers) < 0:
        fault("factorial, comb and perm take no negative number", "Test the argument first.")


def factorial(n: int) -> Any:
    _check_not_negative(n)
    return prod(range(2, n + 1))


def perm(n: int, k: Any = None) -> Any:
    if k is None:
        return factorial(n)
    _check_not_negative(n, k)
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


def comb(n: int, k: int) -> int:
    _check_not_negative(n, k)
    ways = int(k <= n)
    for taken in range(1, min(k, n - k) + 1):
        left = n + 1 - taken
        ways = ways // taken * left + ways % taken * left // taken  # No step is larger than the result.
    return ways


def is_integer(number: float) -> bool:
    return number % 1 == 0


def bit_length(number: int) -> int:
    return len(f"{abs(number):b}") if number else 0


def bin_(number: int) -> str:
    return f"{'-' if number < 0 else ''}0b{abs(number):b}"


def hex_(number: int) -> str:
    return f"{'-' if number < 0 else ''}0x{abs(number):x}"
