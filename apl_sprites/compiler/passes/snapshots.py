"""Snapshots: a sprite's `update` and `pose` read the game and other sprites as they were when the updates began.

That makes the sprites' order irrelevant, which lets `lift` step them all at once. A variable is copied only if a step
reads it without writing it, and an earlier step may have changed it. Whether a sprite lives is never copied.
"""

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.ir import ops, walk
from apl_sprites.compiler.ir.nodes import SELF, Assign, Body, Each, Expr, Pool, Procedure, Program, Var


def take_snapshots(program: Program) -> None:
    steps = program.steps.body
    readers = [n for n, step in enumerate(steps) if isinstance(step, Each) and step.procedure.snapshot]
    if not readers:
        return
    footprints = Footprints()
    copies: dict[Var, Var] = {}
    changed: set[Var] = set()
    for step in steps[readers[0] : readers[-1] + 1]:
        changed |= footprints.of([step]).writes
        if isinstance(step, Each) and step.procedure.snapshot:
            footprint = footprints.of_procedure(step.procedure)
            stale = (footprint.reads & changed) - footprint.writes - program.bookkeeping
            if stale:
                _read_copies(program, step.procedure, stale, copies)
    steps[readers[0] : readers[0]] = _copying(program, copies)


def _read_copies(program: Program, procedure: Procedure, stale: set[Var], copies: dict[Var, Var]) -> None:
    def change(expr: Expr) -> Expr:
        if expr.op != "read" or expr.value not in stale or expr.args == (SELF,):
            return expr
        var: Var = expr.value
        copy = copies.setdefault(var, Var("old " + var.name, var.type, var.pool, initial=var.initial))
        if not var.pool:
            return ops.read(copy)
        owner = expr.args[0]
        just_spawned = ops.compare("==", ops.read(var.pool.born, owner), ops.read(program.clock))
        # The step that copies passes over pending spawns, and so does every step that could change them.
        old = ops.select(just_spawned, ops.make("settled", var.type, expr), ops.read(copy, owner))
        if var.pool is procedure.pool:
            is_self = ops.compare("==", ops.read(var.pool.id, owner), ops.read(var.pool.id, SELF))
            return ops.select(is_self, ops.read(var, SELF), old)
        return old

    procedure.body = walk.rewrite_body(procedure.body, walk.rewriter(change))


def _copying(program: Program, copies: dict[Var, Var]) -> Body:
    where = program.steps.body[0].where
    result: Body = []
    procedures: dict[Pool, Procedure] = {}
    for var, copy in copies.items():
        if not var.pool:
            result.append(Assign(where, copy, ops.read(var)))
            continue
        if var.pool not in procedures:
            procedures[var.pool] = Procedure(f"{var.pool.name}_snapshot", pool=var.pool)
            result.append(Each(where, var.pool, procedures[var.pool]))
        procedures[var.pool].body.append(Assign(where, copy, ops.read(var, SELF), SELF))
    program.procedures += procedures.values()
    return result
