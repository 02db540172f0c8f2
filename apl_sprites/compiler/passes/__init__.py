"""Passes: each takes the IR and gives IR that means the same. `run_passes` has their order."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Protocol

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.analysis.magnitudes import Magnitudes
from apl_sprites.compiler.analysis.ranges import Ranges
from apl_sprites.compiler.ir import view, walk
from apl_sprites.compiler.ir.liveness import exposed
from apl_sprites.compiler.ir.nodes import Body, Call, Each, Program, Statement
from apl_sprites.compiler.passes.bounds_checks import eliminate_bounds_checks
from apl_sprites.compiler.passes.check_hoisting import hoist_checks
from apl_sprites.compiler.passes.common_subexpressions import eliminate_common_subexpressions
from apl_sprites.compiler.passes.condition_propagation import propagate_conditions
from apl_sprites.compiler.passes.copy_propagation import propagate_copies
from apl_sprites.compiler.passes.dead_code import eliminate_dead_code
from apl_sprites.compiler.passes.exits import remove_exits
from apl_sprites.compiler.passes.garbage_collection import add_collector
from apl_sprites.compiler.passes.if_conversion import convert_branches
from apl_sprites.compiler.passes.kernels import make_kernels
from apl_sprites.compiler.passes.lift import lift, unroll_steps
from apl_sprites.compiler.passes.loop_fission import split_loops
from apl_sprites.compiler.passes.loop_lowering import cap_loops, lower_loops
from apl_sprites.compiler.passes.overflow_checks import check_overflow
from apl_sprites.compiler.passes.range_propagation import propagate_ranges
from apl_sprites.compiler.passes.records import store_in_records
from apl_sprites.compiler.passes.snapshots import take_snapshots
from apl_sprites.compiler.passes.state_machines import lower_scripts
from apl_sprites.compiler.passes.unwinding import unwind
from apl_sprites.errors import Where

OPTIONAL = (
    "if_conversion",
    "copy_propagation",
    "bounds_checks",
    "range_propagation",
    "condition_propagation",
    "lift",
    "fuse",
    "loop_fission",
    "kernels",
    "cost_model",
)
"""The passes that only make a game faster, and that can be switched off. Without "cost_model", all code
that can be a kernel is one."""
MAX_CLEANUP_ROUNDS = 3


class Faults(Protocol):
    """The game's table of faults. Each method adds one, and gives its index."""

    def fault(self, where: Where, cause: str, remedy: str = "") -> int: ...

    def endless(self, where: Where) -> int: ...


def optimise(program: Program, faults: Faults, without: Collection[str] = ()) -> None:
    for _ in run_passes(program, faults, without):
        pass


def run_passes(program: Program, faults: Faults, without: Collection[str] = ()) -> Iterator[str]:
    """Yields each pass's name before it runs, so that a caller can look at the IR between them."""
    yield "state_machines"
    lower_scripts(program, faults.endless)
    yield "garbage_collection"
    add_collector(program)
    yield "exits"
    unset = {var for procedure in walk.reachable(program.boot, program.tick) for var in exposed(procedure.body)}
    _rewrite(program, remove_exits)
    yield "overflow_checks"
    _rewrite(program, partial(check_overflow, magnitudes=Magnitudes(program), fault=faults.fault))
    yield "snapshots"
    take_snapshots(program)
    yield "cleanup"
    _clean_up(program, without)
    ranges = Ranges(None if "range_propagation" in without else program)
    if "bounds_checks" not in without:
        yield "bounds_checks"
        eliminate_bounds_checks(program, ranges)
    yield "range_propagation"
    simplify = walk.rewriter(ranges.simplify)
    _rewrite(program, partial(propagate_ranges, ranges=ranges, simplify=simplify))
    program.view = view.rewritten(program.view, simplify)
    if "condition_propagation" not in without:
        yield "condition_propagation"
        _rewrite(program, partial(propagate_conditions, footprints=Footprints()))
    yield "cleanup"
    _clean_up(program, without)
    yield "check_hoisting"
    _rewrite(program, partial(hoist_checks, footprints=Footprints()))
    yield "lift"
    derived = {each.var: each.value.reads for pool in program.pools for each in pool.bindings}
    homes = [] if "lift" in without else lift(program, fuse="fuse" not in without)
    unroll_steps(program)
    if "kernels" not in without and "loop_fission" not in without:
        yield "loop_fission"
        _rewrite(program, partial(split_loops, footprints=Footprints()))
    yield "loop_capping"
    _rewrite(program, partial(cap_loops, endless=faults.endless))
    if "kernels" not in without:
        yield "kernels"
        make_kernels(program, derived, unset, everywhere="cost_model" in without)
    yield "records"
    store_in_records(program, homes)
    yield "loop_lowering"
    _rewrite(program, partial(lower_loops, endless=faults.endless))
    yield "unwinding"
    unwind(program)
    yield "common_subexpressions"
    _rewrite(program, eliminate_common_subexpressions)


def _rewrite(program: Program, change: Callable[[Body], Body]) -> None:
    program.procedures = walk.reachable(program.boot, program.tick)
    for procedure in program.procedures:
        procedure.body = change(procedure.body)


def _clean_up(program: Program, without: Collection[str]) -> None:
    """If-conversion, copy propagation and dead code elimination, in rounds, since each makes work for the others."""
    footprints = Footprints()

    def clean(body: Body) -> Body:
        body = eliminate_dead_code(body)
        size = _size(body)
        for _ in range(MAX_CLEANUP_ROUNDS if body else 0):
            body = body if "if_conversion" in without else convert_branches(body)
            body = eliminate_dead_code(body if "copy_propagation" in without else propagate_copies(body, footprints))
            if size == (size := _size(body)):
                break
        return body

    def unless_empty(statement: Statement) -> Body:
        return [] if isinstance(statement, Call | Each) and not statement.procedure.body else [statement]

    _rewrite(program, clean)
    for procedure in reversed(program.procedures):
        procedure.body = eliminate_dead_code(walk.transform(procedure.body, unless_empty))


def _size(body: Body) -> int:
    return sum(1 for _ in walk.statements(body))
