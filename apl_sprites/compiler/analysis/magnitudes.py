"""Magnitude estimation: how large each whole number can plausibly get, to decide where overflow needs a check.

Range analysis must allow that a counter grows for ever, and so would check every sum. This variant assumes that
no field is added to more than 16 million times, and that a float or a number from outside stays within `UNKNOWN`.
What grows by a factor, such as a hash or a Fibonacci pair, still reaches `EXACT`.
"""

import math

from apl_sprites.compiler.analysis.ranges import PATIENCE, Interval, Ranges
from apl_sprites.compiler.ir.nodes import Expr, Program, Var

EXACT = 2**53
"""A double holds every whole number below this."""
ADDITIONS, LOCAL_ADDITIONS = 2**22, 2**11
"""The factors by which a field and a local that are still growing, after a few additions, are taken to grow."""
LEAP = 2**8
UNKNOWN = 2**36
SMALL = 2**12
"""Stands for a length, a position or what is no number."""
NEGLIGIBLE = 2**-12
"""Growth by no more than this share is that of a counter which has been allowed for."""


def _size(*intervals: Interval) -> float:
    return max((abs(end) for low, high in intervals if low <= high for end in (low, high)), default=0)


class Magnitudes(Ranges):
    def __init__(self, program: Program) -> None:
        self._leapt: dict[Var, int] = {}
        """How often each variable had grown when it last leapt, by taking on what another was widened to."""
        super().__init__(program)

    def size(self, expr: Expr) -> float:
        return _size(self.of(expr))

    def _widened(self, var: Var, old: Interval, new: Interval, times: int) -> Interval:
        slack = _size(old) * NEGLIGIBLE
        if times > 1 and old[0] - slack <= new[0] and new[1] <= old[1] + slack:
            return old
        if _size(new) > _size(old) * LEAP:
            self._leapt[var] = times
        elif times - self._leapt.get(var, 0) > PATIENCE * (3 if var.temporary else 1):
            self._leapt[var] = times
            reach = _size(new) * (LOCAL_ADDITIONS if var.temporary else ADDITIONS)
            new = (old[0] if new[0] == old[0] else -reach, old[1] if new[1] == old[1] else reach)
        is_float = var.type.kind == "float" or (var.type.kind == "number" and not var.temporary)
        limit = UNKNOWN if is_float else EXACT
        return (max(-limit, min(new[0], limit)), max(-limit, min(new[1], limit))) if new[0] <= new[1] else new

    def interval(self, expr: Expr, args: list[Interval]) -> Interval:
        if expr.type.kind in ("none", "bool", "str", "symbol", "sprite"):
            return 0, SMALL
        low, high = super().interval(expr, args)
        if low > high or (math.isfinite(low) and math.isfinite(high)):
            return low, high
        if expr.op == "length" or expr.value in ("String.length", "Array.indexOf"):
            size: float = SMALL
        elif expr.value == "Math.pow":
            size = 2 ** min(math.log2(max(_size(args[0]), 1)) * _size(args[1]), 64)
        elif expr.op in ("mod", "rem"):
            size = _size(args[1])
        elif expr.op == "/" and expr.args[1].type.whole:
            size = _size(args[0])
        else:
            size = max(_size(*args), UNKNOWN)
        return low if math.isfinite(low) else -size, high if math.isfinite(high) else size
