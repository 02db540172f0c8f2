"""Lower `play`, and the names of clips."""

import ast
from collections.abc import Iterator

from apl_sprites.api.sprite import Sprite
from apl_sprites.compiler.engine.timeline import Timeline, clips_of, no_such_clip, timeline_of
from apl_sprites.compiler.frontend import declarations
from apl_sprites.compiler.frontend.attributes import cell_of, sole_entity
from apl_sprites.compiler.frontend.comparisons import position
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import settle, to_expr
from apl_sprites.compiler.frontend.operators import kind_of
from apl_sprites.compiler.frontend.source import definition, own_nodes, where_of
from apl_sprites.compiler.frontend.storage import store
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model import facts
from apl_sprites.compiler.model.values import Value, describe
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.engine import clips

ANY = None
"""In a fact, stands for a clip or a cell that is known only on the device."""


@built_in(intrinsics.timeline_of)
def _timeline_of(cx: Context, sprite: Value) -> Timeline:
    return timeline_of(cx.world, sole_entity(cx, sprite))


@built_in(intrinsics.show)
def _show(cx: Context, sprite: Value, cell: Value) -> None:
    store(cx, cell_of(cx, sole_entity(cx, sprite), "frame"), sprite, cell)


@built_in(intrinsics.clip_number)
def _clip_number(cx: Context, sprite: Value, name: Value) -> Value:
    entity = sole_entity(cx, sprite)
    names = timeline_of(cx.world, entity).names
    if name is not None and kind_of(name) != "str":
        cx.refuse(f"a clip's name is needed here, not {describe(name)}", 'Give text, such as "walk".')
    if not isinstance(name, Expr):
        if name not in names:
            raise no_such_clip(cx.world, entity, name, cx.where)
        return names.index(name)
    number = position(cx, names, name)
    fault = cx.fault(INT, f"{entity.name} has no such clip", no_such_clip(cx.world, entity, "", cx.where).remedy)
    return settle(cx, ops.select(ops.compare("<", number, 0), fault, number, INT))


def _results(tree: ast.expr | None) -> Iterator[ast.expr]:
    if isinstance(tree, ast.IfExp):
        yield from _results(tree.body)
        yield from _results(tree.orelse)
    elif tree:
        yield tree


def _note_names(world: World, entity: Entity, file: str, trees: list[ast.expr | None]) -> None:
    """Check the names that are written out, even in a branch never taken, and note which clips can show."""
    for result in (result for tree in trees for result in _results(tree)):
        if not isinstance(result, ast.Constant):
            world.solver.learn(facts.ShowsClip(entity, ANY))
        elif isinstance(result.value, str):
            if result.value not in clips_of(world, entity):
                raise no_such_clip(world, entity, result.value, where_of(file, result))
            world.solver.learn(facts.ShowsClip(entity, result.value))


def _start_on_first_cell(world: World, entity: Entity) -> None:
    """Start `frame` on the first clip's first cell, so that even a free slot shows a cell that is in the image."""
    cells, frame = timeline_of(world, entity).cells, entity.cells.get("frame")
    if frame and len(cells) > 1:
        world.solver.update(frame, declared=cells[1])


def note_poses(world: World, entity: Entity) -> None:
    """Record the clips that a class's `pose` can name, and the cell that it starts on."""
    _start_on_first_cell(world, entity)
    pose = entity.cls.pose
    if declarations.overrides(entity, "pose") and pose is not Sprite.platformer_pose:
        tree = definition(pose)
        returned = [tree.body] if isinstance(tree, ast.Lambda) else []
        returns = [part.value for part in own_nodes(ast.iter_child_nodes(tree)) if isinstance(part, ast.Return)]
        _note_names(world, entity, pose.__code__.co_filename, [*returned, *returns])


@built_in(Sprite.play)
def _play(cx: Context, self: Value, name: Value, restart: Value = False) -> None:
    entity, call = sole_entity(cx, self), cx.mode["call"]
    if isinstance(name, str):
        cx.world.solver.learn(facts.ShowsClip(entity, name))
    written = next(iter(call.args), None)
    if not isinstance(name, str) or isinstance(written, ast.Constant):
        _note_names(cx.world, entity, cx.frame.function.__code__.co_filename, [written or call])
    if name is None or to_expr(cx, name).type.optional:
        cx.world.solver.learn(facts.StopsClips(entity))
    cx.world.solver.learn(facts.PlaysClips(entity))
    cx.call(clips.play, self, name, restart)


@built_in(Sprite.platformer_pose)
def _platformer_pose(cx: Context, self: Value) -> Value:
    entity = sole_entity(cx, self)
    known = clips_of(cx.world, entity)
    if "idle" not in known:
        cx.refuse('platformer_pose needs a clip called "idle"', 'Give it "idle", and any of "run", "jump" and "fall".')
    choices = (["idle"], ["run", "idle"], ["jump", "idle"], ["fall", "jump", "idle"])
    names = [next(name for name in options if name in known) for options in choices]
    for name in names:
        cx.world.solver.learn(facts.ShowsClip(entity, name))
    return cx.call(clips.platformer_pose, self, *names)


def cells_shown(world: World, entity: Entity, count: int) -> list[int]:
    """The cells of its sheet that a class can show."""
    if entity.solver.holds(facts.ShowsCell(entity, ANY)):
        return list(range(count))
    shown = {cell for cell in range(count) if entity.solver.holds(facts.ShowsCell(entity, cell))}
    known = clips_of(world, entity)
    for number, (name, clip) in enumerate(known.items()):
        if not number or any(world.solver.holds(facts.ShowsClip(entity, each)) for each in (name, ANY)):
            shown.update(clip.frames)
    if not known:
        shown.add(entity.cls.frame)
    return sorted(shown)
