"""Begin the game, enter scenes, and start again."""

from functools import partial
from itertools import groupby

from apl_sprites.api.game import Camera, Game, Scene
from apl_sprites.api.sound import Music
from apl_sprites.api.talker import Talker
from apl_sprites.art.maps import Placement
from apl_sprites.compiler.engine import constructing, hosts, link, messages, mirrors, screen, scripts, sound, spawning
from apl_sprites.compiler.engine.bodies import ANCHORS, whole
from apl_sprites.compiler.engine.terrain import declarer, extent, level_of, map_of, terrain_of
from apl_sprites.compiler.engine.viewing import showing
from apl_sprites.compiler.frontend import declarations, sequences
from apl_sprites.compiler.frontend.assigning import assign_attribute
from apl_sprites.compiler.frontend.attributes import attribute
from apl_sprites.compiler.frontend.comparisons import equal
from apl_sprites.compiler.frontend.context import Context, built_in, procedure
from apl_sprites.compiler.frontend.convert import as_number, to_expr
from apl_sprites.compiler.frontend.operators import items_of_tuple, negate, truth
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Call, Expr, Procedure
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model.values import Fresh, Instance, Value, describe
from apl_sprites.compiler.model.world import Entity, World
from apl_sprites.runtime.engine import stage
from apl_sprites.runtime.stdlib import chance

OUTLIVE_RESTART = frozenset(
    ["_seed", "_spawner", "_held", "_pointer_x", "_pointer_y", "_pointer_down", "_music", "_paused", "_place"]
)
STIRS = 3
"""Seeds that are close begin streams that are not."""


@built_in(Game.go)
def _go(cx: Context, _: Value, scene: Value, fade: Value = 0) -> None:
    options = sorted(scene.type.options) if isinstance(scene, Expr) and scene.type.kind == "symbol" else ()
    for cls in [cx.world.symbols[number] for number in options] or [scene]:
        if not (isinstance(cls, type) and issubclass(cls, Scene)):
            if isinstance(cls, type):
                cx.refuse(f"{cls.__name__} is not a scene", f"Write class {cls.__name__}(Scene).")
            cx.refuse(f"go needs a scene class, not {describe(cls)}", "Name the class itself, as in game.go(Title).")
        cx.world.entity(cls)
    seconds = as_number(cx, fade)
    flow.branch(
        cx,
        ops.compare(">", seconds, 0),
        partial(screen.fade_to, cx, scene, seconds),
        partial(assign_attribute, cx, cx.game, "_next", scene),
    )


@built_in(Game.restart)
def _restart(cx: Context, _: Value) -> None:
    assign_attribute(cx, cx.game, "_restart", True)


def seed_streams(cx: Context) -> None:
    if cx.world.game.varying("_spawner"):
        assign_attribute(cx, cx.game, "_spawner", ops.call("Math.abs", INT, ops.outside("launch.seed", INT)))
        for _ in range(STIRS):
            cx.call(chance.new_seed)
    for entity in cx.world.stages:
        spawning.seed(cx, entity, None)


def enter(cx: Context, entity: Entity) -> None:
    """Entering the game itself is how it begins."""
    cx.emit(Call(cx.where, entering(cx.world, entity)))


def entering(world: World, entity: Entity) -> Procedure:
    return procedure(world, entity, "enter", _enter)


def _enter(cx: Context) -> None:
    world, entity = cx.world, cx.entity
    if entity is not world.game:
        spawning.reset_fields(cx, entity, None, OUTLIVE_RESTART)
    else:
        hosts.take_parameters(cx)
    terrain, tilemap = terrain_of(world), map_of(world, entity)
    number = terrain.numbers[tilemap]
    for name, value in {"_map": number, "_camera_x": 0, "_camera_y": 0, "_framed": False}.items():
        assign_attribute(cx, cx.game, name, value)
    if terrain.changes:
        assign_attribute(cx, cx.game, "_tiles", Fresh(terrain.changeable[number]))
    if music := setting_of(world, entity, "music", Music):
        cx.call(Music.play, music)
    elif any(declarations.setting(scene, "music", Music) for scene in world.stages):
        sound.silence_music(cx)
    if tilemap:
        _place_sprites(cx, level_of(world, tilemap).placements)
    scripts.invoke(cx, Instance(entity), "start")


def setting_of[T](world: World, entity: Entity, name: str, kind: type[T]) -> T | None:
    return declarations.setting(declarer(world, entity, name), name, kind)


def _place_sprites(cx: Context, placements: list[Placement]) -> None:
    """Sprites that are placed alike are spawned by one loop over a table."""
    world = cx.world
    placed: dict[Entity, list[Placement]] = {}
    for placement in placements:
        if placement.strict or placement.sprite in world.known:
            entity = world.entity(declarations.sprite_class(world, placement.sprite, placement.where))
            placed.setdefault(entity, []).append(placement)
    for entity, own in placed.items():
        world.solver.update(entity, placed=max(entity.placed, len(own)))
        if entity.cls.pool is not None and len(own) > entity.cls.pool:
            cause = f"the map places {len(own)} of {entity.name}, and its pool is {entity.cls.pool}"
            with cx.at(entity.where):
                cx.refuse(cause, f"Make the pool {len(own)} or more, or leave it out.")
        for number, (names, group) in enumerate(groupby(own, lambda each: ("x", "y", *each.fields))):
            alike = list(group)
            rows = world.remember(("places", id(alike[0])), partial(_rows, entity, alike))

            def spawn(row: Value, entity: Entity = entity, names: tuple[str, ...] = names) -> None:
                constructing.spawn(cx, entity.cls, **dict(zip(names, items_of_tuple(cx, row), strict=True)))

            with cx.at(alike[0].where), cx.within(entity, number):
                sequences.iterate(cx, rows, (), spawn, compact=True)


def _rows(entity: Entity, placements: list[Placement]) -> list[tuple[object, ...]]:
    across, down = ANCHORS[entity.cls.anchor]
    return [
        (*whole((each.x + across * each.width, each.y + down * each.height)), *each.fields.values())
        for each in placements
    ]


def is_switching(cx: Context) -> Expr:
    going = negate(cx, equal(cx, attribute(cx, cx.game, "_next"), None))
    return ops.or_(to_expr(cx, attribute(cx, cx.game, "_restart")), to_expr(cx, going))


def switch(cx: Context) -> None:
    world = cx.world
    spawning.destroy_all(cx)
    screen.brighten(cx)

    def restart() -> None:
        saved = link.shared_fields(world, saved_only=True)
        link.publish_mirrors(cx)
        spawning.reset_fields(cx, world.game, None, OUTLIVE_RESTART.union(saved, vars(Talker)))
        mirrors.restore(cx, saved)
        assign_attribute(cx, cx.game, "_epoch", ops.read(world.clock))
        messages.forget_mail(cx)
        sound.silence_music(cx)
        sound.set_paused(cx, False)
        enter(cx, world.game)

    def go() -> None:
        assign_attribute(cx, cx.game, "_scene", attribute(cx, cx.game, "_next"))
        assign_attribute(cx, cx.game, "_next", None)
        if world.scenes:
            flow.choose(cx, [(showing(world, [scene]), partial(enter, cx, scene)) for scene in world.scenes])

    flow.branch(cx, not world.scenes or truth(cx, attribute(cx, cx.game, "_restart")), restart, go)


def move_camera(cx: Context) -> None:
    world = cx.world
    groups: dict[tuple[Camera, Value], list[Entity]] = {}
    for entity in world.stages:
        if camera := setting_of(world, entity, "camera", Camera):
            tilemap = map_of(world, entity)
            groups.setdefault((camera, tilemap and extent(world, tilemap)), []).append(entity)
    for (camera, ends), entities in groups.items():
        with cx.at(camera.where):
            follow = declarations.sprite_class(world, camera.follow, camera.where)
            flow.when(cx, showing(world, entities), partial(cx.call, stage.aim, follow, camera.lag, ends))
