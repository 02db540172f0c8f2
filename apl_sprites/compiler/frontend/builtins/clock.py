"""Lowers `time.time()`, which reads the device's clock."""

import time

from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign
from apl_sprites.compiler.ir.types import FLOAT
from apl_sprites.compiler.model.values import Value

UTC_MILLISECONDS = ops.outside("utcTime", FLOAT)


@built_in(time.time)
def _time(cx: Context) -> Value:
    # Storing it keeps this code out of bindings, which would run again at each frame rather than once a tick.
    clock = cx.world.var("utc seconds", FLOAT, ops.number(0))
    cx.emit(Assign(cx.where, clock, ops.arithmetic("/", UTC_MILLISECONDS, 1000)))
    return cx.capture(ops.read(clock), "now")
