"""Lowers `time.time()` and the `datetime` module, which read the device's clock."""

import re
import time

from apl_sprites.compiler.frontend.builtins import text
from apl_sprites.compiler.frontend.builtins.library import written_as
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.operators import items_of_tuple
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Expr
from apl_sprites.compiler.ir.types import FLOAT, INT
from apl_sprites.compiler.model.values import Value, is_static
from apl_sprites.runtime.stdlib import dates

UTC_MILLISECONDS, LOCAL_MILLISECONDS = ops.outside("utcTime", FLOAT), ops.outside("localTime", FLOAT)

for _python, _ours in dates.FUNCTIONS.items():
    written_as(_python, _ours, folds=isinstance(_python, type))


def _reading(cx: Context, name: str, clock: Expr) -> Expr:
    # Storing it keeps this code out of bindings, which would run again at each frame rather than once a tick.
    var = cx.world.var(name, clock.type, ops.number(0))
    cx.emit(Assign(cx.where, var, clock))
    return cx.capture(ops.read(var), "now")


@built_in(time.time)
def _time(cx: Context) -> Value:
    return _reading(cx, "utc seconds", ops.cast(ops.arithmetic("/", UTC_MILLISECONDS, 1000), FLOAT))


@built_in(dates.milliseconds)
def _milliseconds(cx: Context, local: bool) -> Value:
    return _reading(cx, "clock", ops.call("Math.floor", INT, LOCAL_MILLISECONDS if local else UTC_MILLISECONDS))


@built_in(dates.naive)
def _naive(cx: Context, zone: Value) -> None:
    if zone is not None:
        cx.refuse("a device knows only its own time zone", "Leave the zone out. time.time() is the same everywhere.")


@built_in(dates.formatted)
def _strftime(cx: Context, value: Value, template: Value) -> Value:
    if not isinstance(template, str):
        cx.refuse("a date's format must be constant", 'Write it out, as in "%H:%M".')
    if is_static(value):
        return format(value, template) if template else ""
    day, clock = items_of_tuple(cx, cx.call(dates.date_and_time, value))
    parts: list[Value] = []
    for before, directive in re.findall("([^%]*)(%.?)?", template):
        parts.append(before)
        if directive and directive[1:] not in dates.DIRECTIVES:
            known = " ".join(f"%{letter}" for letter in dates.DIRECTIVES)
            cx.refuse(f"{directive} cannot format a date on a device", f"Use {known}, or attributes such as .day.")
        if directive:
            parts.append(cx.call(dates.DIRECTIVES[directive[1]], day, clock))
    return text.joined(cx, parts)
