"""Passes: each takes the IR and gives IR that means the same. `optimise` has their order."""

from collections.abc import Callable, Collection
from typing import Protocol, cast

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.magnitudes import Magnitudes
from apl_sprites.compiler.analysis.ranges import Ranges
from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.nodes import Body, Call, Each, Program, Statement
from apl_sprites.compiler.passes.check_hoisting import hoist_checks
from apl_sprites.compiler.passes.commands import name_shared_parts
from apl_sprites.compiler.passes.exits import remove_exits
from apl_sprites.compiler.passes.facts import use_facts
from apl_sprites.compiler.passes.lift import lift, unroll_steps
from apl_sprites.compiler.passes.loops import bound_loops
from apl_sprites.compiler.passes.overflow_checks import check_overflow
from apl_sprites.compiler.passes.ranges import narrow
from apl_sprites.compiler.passes.scripts import state_machine
from apl_sprites.compiler.passes.sieves import sieve_loops
from apl_sprites.compiler.passes.snapshot import take_snapshots
from apl_sprites.compiler.passes.tidy import drop_dead, tidy
from apl_sprites.compiler.passes.unwinding import unwind
from apl_sprites.errors import Where

OPTIONAL = ("tidy", "ranges", "facts", "sieves", "lift", "fuse")
"""The passes that only make a game faster, and that can be switched off."""


class Faults(Protocol):
    """The game's table of faults. Each method adds one, and gives its index."""

    def fault(self, where: Where, cause: str, remedy: str = "") -> int: ...

    def endless(self, where: Where) -> int: ...


def optimise(program: Program, faults: Faults | Callable[[Where], int], without: Collection[str] = ()) -> None:
    table = cast(Faults, getattr(faults, "__self__", faults))
    endless = table.endless

    def each_procedure(change: Callable[[Body], Body]) -> None:
        program.procedures = walk.reachable(program.boot, program.tick)
        for procedure in program.procedures:
            procedure.body = change(procedure.body)

    def tidy_all() -> None:
        footprints = Footprints()
        each_procedure(drop_dead if "tidy" in without else lambda body: tidy(body, footprints))
        _drop_empty_calls(program)

    footprints = Footprints()
    scripts = {each: each.machine for each in walk.reachable(program.boot, program.tick) if each.machine}
    interrupted = {each for each, machine in scripts.items() if machine.wake in footprints.assigned(each.body)}
    for script in scripts:
        script.body = state_machine(script, endless, script in interrupted)
    each_procedure(remove_exits)
    magnitudes = Magnitudes(program)
    each_procedure(lambda body: check_overflow(body, magnitudes, table.fault))
    take_snapshots(program)
    tidy_all()
    ranges = Ranges(None if "ranges" in without else program)
    simplify = walk.rewriter(ranges.simplify)
    each_procedure(lambda body: narrow(body, ranges, simplify))
    if "facts" not in without:
        footprints = Footprints()
        each_procedure(lambda body: use_facts(body, footprints))
    tidy_all()
    footprints = Footprints()
    each_procedure(lambda body: hoist_checks(body, footprints))
    if "sieves" not in without:
        sieve_loops(program)
    if "lift" not in without:
        lift(program, fuse="fuse" not in without)
    unroll_steps(program)
    each_procedure(lambda body: bound_loops(body, endless))
    unwind(program)
    each_procedure(name_shared_parts)


def _drop_empty_calls(program: Program) -> None:
    def change(statement: Statement) -> Body:
        return [] if isinstance(statement, Call | Each) and not statement.procedure.body else [statement]

    for procedure in reversed(program.procedures):
        procedure.body = drop_dead(walk.transform(procedure.body, change))
