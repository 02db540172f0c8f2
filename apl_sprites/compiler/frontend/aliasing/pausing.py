"""Let a name keep its list or object when other code replaces that while a script waits."""

from apl_sprites.compiler.frontend.aliasing.aliases import may_be_displaced
from apl_sprites.compiler.frontend.attributes import cell_of
from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.convert import load, to_expr
from apl_sprites.compiler.frontend.storage import store, widen
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Assign, Body, Expr, If, Yield
from apl_sprites.compiler.ir.types import BOOL
from apl_sprites.compiler.model.values import Place
from apl_sprites.compiler.model.world import Cell, Watcher


def pause(cx: Context, ticks: Expr) -> None:
    resuming: Body = []
    for cell, aliases in cx.aliases.items():
        if cell.temporary or ("replaced", cell) not in cx.world.marks:
            continue
        for alias in aliases:
            link = alias.links[0]
            if link.depth or not _is_only_watcher(cx, alias):
                continue
            cx.world.round.lasting.update(alias.name[:1] if alias.name else ())
            if alias.path:
                continue
            may_be_displaced(cx, link)
            if link.kept and link.gone:
                waiting, old = _watcher(cx, cell, link.key)
                store(cx, waiting, alias.owner, ops.not_(ops.read(link.gone)))
                with cx.having(capturing=False):
                    missed = ops.not_(ops.or_(ops.read(link.gone), to_expr(cx, load(cx, waiting, alias.owner))))
                    taken = Assign(cx.where, link.kept, ops.bare(load(cx, old, alias.owner)))
                resuming.append(If(cx.where, missed, [taken, Assign(cx.where, link.gone, ops.TRUE)]))
    for statement in [Yield(cx.where, ticks), *resuming]:
        cx.emit(statement)


def _is_only_watcher(cx: Context, alias: Place) -> bool:
    """Several sprites that run one script would need a watcher each."""
    return not cx.entity.pool or (alias.cell.pool is not None and ops.bare(alias.owner) is ops.bare(cx.actor))


def _watcher(cx: Context, cell: Cell, key: object) -> Watcher:
    if key not in cell.watchers:
        entity = next(each for each in cx.world.entities.values() if each.cells.get(cell.name) is cell)
        suffix = f"{len(cell.watchers)}.{cell.name}"
        made = Watcher(cell_of(cx, entity, "_waiting." + suffix, False), cell_of(cx, entity, "_old." + suffix))
        made.waiting.inherited = made.old.inherited = False
        cell.watchers[key], cx.world.changed = made, True
    watcher = cell.watchers[key]
    watcher.old.capacity = cell.capacity
    widen(cx, watcher.waiting, BOOL)
    widen(cx, watcher.old, cell.type)
    return watcher
