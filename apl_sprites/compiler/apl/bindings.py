"""Declare variables and formulas."""

import json

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.apl.commands import Commands
from apl_sprites.compiler.apl.expressions import Writer
from apl_sprites.compiler.apl.names import HANDLE, NEAR_ROOT, ROOT, SLOTS
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Formula, Pool
from apl_sprites.compiler.ir.types import zero


def formula_bindings(writer: Writer, formulas: list[Formula]) -> list[Json]:
    return [
        {"name": writer.names.of(formula.var), "value": writer.value(formula.value, in_formula=True)}
        | ({"onChange": Commands(writer).statement(formula.on_change)} if formula.on_change else {})
        for formula in formulas
    ]


def bindings(writer: Writer, pool: Pool | None) -> list[Json]:
    """Those of a sprite or of the game: handles, then what commands set, then the formulas."""
    formulas = pool.formulas if pool else []
    computed = formula_bindings(writer, [formula for formula in formulas if not formula.of_group])
    derived = {formula.var for formula in formulas}
    stored = [
        {"name": name, "value": writer.value(var.first or ops.const(zero(var.type), var.type))}
        for var, name in writer.names.declared.get(pool, {}).items()
        if var not in derived
    ]
    handles = [{"name": HANDLE, "value": f"${{{ROOT}&&{ROOT}.{SLOTS}[data]}}"}] if computed else []
    if f"{NEAR_ROOT}." in json.dumps(computed):
        # A formula that changes what it depends on searches all that depend on the same component. So it needs its own.
        handles.append({"name": NEAR_ROOT, "value": f"${{{ROOT}}}"})
    return [*handles, *stored, *computed]
