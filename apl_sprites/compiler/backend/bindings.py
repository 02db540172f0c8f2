"""Declare variables and bindings."""

import json
from collections.abc import Sequence

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.commands import Commands, set_value
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.names import HANDLE, KERNEL, NEAR_ROOT, ROOT, SLOTS
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Binding, Kernel, Pool, Var
from apl_sprites.compiler.ir.types import zero

UP = {"name": NEAR_ROOT, "value": f"${{{ROOT}}}"}
"""When what a binding depends on changes, the engine searches all else that does. So each has a handle of its own."""


def computed_bindings(writer: Writer, bindings: list[Binding]) -> list[Json]:
    return [
        {"name": writer.names.of(binding.var), "value": writer.value(binding.value, in_binding=True)}
        | ({"onChange": Commands(writer).statement(binding.on_change)} if binding.on_change else {})
        for binding in bindings
    ]


def queue_binding(writer: Writer, inbox: Var) -> Json:
    """`cmd` passes what it is given on to the inbox, and is empty again. The sequencer makes both happen at once."""
    name, emptying = writer.names.of(inbox), set_value("cmd", []) | {"sequencer": "cmd"}
    return {"name": "cmd", "value": [], "onChange": [emptying, set_value(name, [f"${{{name}}}", "${event.current}"])]}


def kernel_component(writer: Writer, kernel: Kernel) -> Json:
    handle = writer.names.of(kernel.handle)
    writer.own = writer.root = KERNEL
    bound = [{"name": KERNEL, "value": f"${{{handle}}}"}, *computed_bindings(writer, kernel.bindings)]
    writer.own, writer.root = HANDLE, NEAR_ROOT
    mount = [set_value(handle, "${event.source.bind}")]
    return {"type": "Container", "display": "none", "bind": bound, "onMount": mount}


def bindings(writer: Writer, pool: Pool | None, computed: Sequence[Json] = ()) -> list[Json]:
    """Those of a sprite or of the game: handles, then what commands set, then its bindings, which are `computed`."""
    derived = {binding.var for binding in pool.bindings} if pool else set()
    stored = [
        {"name": name, "value": writer.value(var.initial or ops.const(zero(var.type), var.type))}
        for var, name in writer.names.declared.get(pool, {}).items()
        if var not in derived
    ]
    handles = [{"name": HANDLE, "value": f"${{{ROOT}&&{ROOT}.{SLOTS}[data]}}"}] if computed else []
    if f"{NEAR_ROOT}." in json.dumps(computed):
        handles.append(UP)
    return [*handles, *stored, *computed]
