"""Lowers `time.time()`, which reads the device's clock."""

import time

from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import FLOAT
from apl_sprites.compiler.model.values import Value

UTC_MILLISECONDS = ops.outside("utcTime", FLOAT)


@built_in(time.time)
def _time(_: Context) -> Value:
    return ops.arithmetic("/", UTC_MILLISECONDS, 1000)
