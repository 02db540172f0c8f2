"""Loops, and the locals that they carry from one turn to the next."""

from collections.abc import Callable, Iterable

from apl_sprites.compiler.analysis.effects import Footprints
from apl_sprites.compiler.frontend.aliasing import sharing
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import to_expr, to_stored
from apl_sprites.compiler.frontend.storage import can_change, local_cell, store
from apl_sprites.compiler.frontend.syntax.flow import Lazy, placeholder, resolved
from apl_sprites.compiler.ir import ops, types, walk
from apl_sprites.compiler.ir.nodes import Assign, Block, Body, Exit, Expr, For, If, Var, While, Yield
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model.values import CallFrame, Place, Test, Unplaced, Value
from apl_sprites.compiler.model.world import MISSING, Cell


class Carried(Lazy):
    """A local that a loop assigns, as it is at the start of each turn and after the last."""

    def __init__(self, cell: Cell, entry: Body, first: Value) -> None:
        self.cell, self.entry, self.first = cell, entry, first
        self.repeat: tuple[Body, Body, Value] | None = None
        self.used = self.is_unplaced = False

    def value(self, cx: Context) -> Value:
        if not self.used:
            self.used = True
            first = resolved(cx, self.first)
            self.is_unplaced = isinstance(first, Unplaced)
            with cx.into(self.entry):
                if first is not MISSING:
                    store(cx, self.cell, None, first)
                if self.cell.type.items:
                    sharing.note_store(cx, Place(self.cell), first)
            self._close(cx)
            if first is MISSING and self.cell.varies:
                self.entry.append(Assign(cx.where, self.cell, ops.const(types.zero(self.cell.type), self.cell.type)))
        if not self.cell.varies:
            return MISSING
        held = sharing.taken_from(ops.read(self.cell), sharing.Region(self.cell))
        if can_change(cx, held):
            self.known = Unplaced(held) if self.is_unplaced else Place(self.cell, fixed=held)
            return self.known
        return held

    def close(self, cx: Context, compute: Body, assign: Body, last: Value) -> None:
        self.repeat = compute, assign, last
        if self.used:
            self._close(cx)

    def _close(self, cx: Context) -> None:
        """Every next value is computed before any is assigned, as in `a, b = b, a + b`."""
        if self.repeat:
            (compute, assign, last), self.repeat = self.repeat, None
            last = resolved(cx, last)
            if last is not MISSING and not (isinstance(last, Place) and last.cell is self.cell and not last.path):
                with cx.into(compute):
                    last = cx.capture(to_stored(cx, last), self.cell.name)
                    if last.type.items:
                        last = sharing.taken_from(last, sharing.held_apart(cx, last, self.cell.name))
                with cx.into(assign):
                    store(cx, self.cell, None, last)
                    if self.cell.type.items:
                        sharing.note_store(cx, Place(self.cell), last)


class _Loop:
    """Carries the locals that a loop assigns from each turn to the next, and out of it."""

    def __init__(self, cx: Context, assigned: Iterable[tuple[CallFrame, str]]) -> None:
        assert cx.env is not None
        self.entry = placeholder(cx)
        self.carried: dict[tuple[CallFrame, str], Carried] = {}
        frames = {frame for frame, _ in cx.env if frame.shared}
        assigned = [*assigned, *((frame, name) for frame in frames for name in frame.shared if name in frame.names)]
        for position, key in enumerate(
            sorted({*assigned, *cx.mode["carried"]}, key=lambda key: (key[1], key[0].depth))
        ):
            cell, first = local_cell(cx, key[1], cx.where, position), cx.env.get(key, MISSING)
            self.carried[key] = Carried(cell, self.entry, first)
        cx.env.update(self.carried)

    def end_turn(self, cx: Context) -> None:
        if cx.env is not None:
            compute, assign = placeholder(cx), placeholder(cx)
            for key, each in self.carried.items():
                each.close(cx, compute, assign, cx.env.get(key, MISSING))


def count(
    cx: Context,
    turns: Value,
    assigned: Iterable[tuple[CallFrame, str]],
    turn: Callable[[Expr], object],
    live: Callable[[], Value] | None = None,
    is_over: Callable[[Expr], Expr] | None = None,
    exempt: bool = False,
) -> None:
    """A loop of so many turns. `live` gives that number anew, for a list that the loop may change.

    With `exempt`, it does not count toward the cap on turns.
    """
    index, loop = Var("index", INT, temporary=True), _Loop(cx, assigned)
    before = dict(cx.env or {})
    with cx.into([]), cx.having(loops=(*cx.mode["loops"], loop)):
        turn(cx.temporary(ops.read(index), "index"))  # The loop's own index ends with it, and `break` may keep this.
        loop.end_turn(cx)
        body = cx.out
        now = live() if live else None
    cx.env = before
    over = ops.bare(is_over(ops.read(index))) if is_over else ops.FALSE
    may_shrink = over is not ops.FALSE and _may_change(body, over)
    if may_shrink:
        body = [If(cx.where, over, [Exit(cx.where, loop)]), *body]
    is_live = isinstance(now, Expr) and _may_change(body, now)
    made = For(cx.where, index, ops.bare(to_expr(cx, now if is_live else turns)), body, live=is_live, exempt=exempt)
    cx.emit(Block(cx.where, loop, [made]) if may_shrink else made)


def _may_change(body: Body, value: Expr) -> bool:
    pauses = any(isinstance(statement, Yield) for statement in walk.statements(body))
    return pauses or not value.reads.isdisjoint(Footprints().assigned(body))


def repeat(
    cx: Context, test: Callable[[], Test], assigned: Iterable[tuple[CallFrame, str]], turn: Callable[[], object]
) -> None:
    loop = _Loop(cx, assigned)
    with cx.into([]), cx.having(loops=(*cx.mode["loops"], loop)):
        going = ops.bare(to_expr(cx, test()))
        head, after, cx.out = cx.out, dict(cx.env or {}), []
        if going is not ops.FALSE:
            turn()
            loop.end_turn(cx)
        body = cx.out
    cx.env = None if going is ops.TRUE else after
    cx.emit(While(cx.where, head, going, body, cx.world.endless(cx.where)))
