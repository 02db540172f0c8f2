"""Build a game's view: the tree that is drawn, its sound and its controls."""

from apl_sprites.compiler.engine import link
from apl_sprites.compiler.engine.inbox import inbox_of
from apl_sprites.compiler.engine.sound import CHANNELS
from apl_sprites.compiler.engine.view import boards, controls, keys, labels, scenery, sprites
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.view import Node, Pair, Picture, View, Window, descendants
from apl_sprites.compiler.model.world import World


def view_of(world: World) -> View:
    """Call this once the game's facts have settled."""
    stage = _stage(world)
    music, paused = (field_of(world, world.game, name) for name in ("_music", "_paused"))
    sounds = list(world.round.assets)[::-1]  # Each channel keeps its first.
    return View(
        size=world.size,
        fps=world.fps,
        stage=stage,
        preloads=_preloads(world, stage),
        channels={name: key for name in CHANNELS.values() for key in sounds if key.startswith(name)},
        music_plays=ops.and_(ops.compare("!=", music, ops.NULL), ops.not_(paused)),
        inbox=inbox_of(world),
        touch=controls.touch_area(world),
        buttons=controls.buttons(world),
        keys=keys.keys(world),
        paused=paused,
        status=link.entity_value(world),
    )


def _stage(world: World) -> list[Node]:
    """From back to front."""
    layered = sorted([*boards.grids(world), *sprites.pools(world)], key=lambda pair: pair[0])
    return [
        *scenery.backgrounds(world),
        *scenery.maps(world, front=False),
        *(node for _, node in layered),
        *scenery.maps(world, front=True),
        *labels.labels(world),
    ]


def _preloads(world: World, stage: list[Node]) -> dict[str, Pair | None]:
    """Scenery is only fetched: every scene's at full size would fill a device's memory."""
    found: dict[str, Pair | None] = {}
    for node in descendants(stage):
        if isinstance(node, Window):
            found[node.atlas.asset] = node.atlas.size
        elif isinstance(node, Picture) and world.scenes:
            found.setdefault(node.asset, None)
    return found
