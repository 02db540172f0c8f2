"""Stage units on the screen. Everything is laid out at its real size, because a device blurs what it scales."""

import math
from typing import Any

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import NUMBER

UNIT = ops.outside("@k", NUMBER)
PLACES = 4
LARGEST_SCREEN = (1920, 1080)
"""In pixels. Art is scaled up for this, either way up."""


def digits(number: float) -> str:
    """For a length in an expression, which can have no exponent."""
    return f"{number:.{PLACES}f}".rstrip("0").rstrip(".")


def unit_resource(size: tuple[float, float]) -> Json:
    """The dp in one stage unit. A round screen must hold the stage's corners."""
    width, height = size
    fitted = f"Math.min(viewport.width/{digits(width)},viewport.height/{digits(height)})"
    return {"numbers": {"k": f"${{viewport.shape=='round'?viewport.width/{digits(math.hypot(*size))}:{fitted}}}"}}


def pixels_per_unit(size: tuple[float, float]) -> float:
    return max(min(across / size[0], down / size[1]) for across, down in (LARGEST_SCREEN, LARGEST_SCREEN[::-1]))


def dp(units: float) -> Any:
    return f"${{{digits(units)}*@k}}" if round(units, PLACES) else 0


def in_dp(units: Expr) -> Expr:
    return ops.arithmetic("*", units, UNIT, NUMBER) if not (units.constant and units.value == 0) else units


def placed(width: float, height: float, left: float = 0, top: float = 0) -> Json:
    return {"position": "absolute", "left": dp(left), "top": dp(top), "width": dp(width), "height": dp(height)}


UNSEEN: Json = {"type": "Container", "position": "absolute", "width": 0, "height": 0}
"""A component that only holds bindings or handlers."""
FILLING = {"position": "absolute", "width": "100%", "height": "100%"}
OVERSIZED = {"layoutDirection": "RTL"}
"""The web view host shrinks a Container that is larger than its parent, unless it runs right to left."""
UPRIGHT = {"layoutDirection": "LTR"}
