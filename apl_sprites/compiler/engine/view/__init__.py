"""Build a game's view: the tree that is drawn, its sound and its controls."""

from apl_sprites.compiler.engine import focus, link, screen
from apl_sprites.compiler.engine.guests import is_guest
from apl_sprites.compiler.engine.inbox import inbox_of
from apl_sprites.compiler.engine.notices import is_showing
from apl_sprites.compiler.engine.sound import CHANNELS
from apl_sprites.compiler.engine.view import boards, controls, keys, notices, scenery, sprites, widgets
from apl_sprites.compiler.engine.viewing import field_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.view import (
    FOCUS_COLORS,
    ONE,
    ORIGIN,
    ZERO,
    Container,
    Node,
    Pair,
    Picture,
    Rectangle,
    View,
    Window,
    descendants,
)
from apl_sprites.compiler.model.world import World


def view_of(world: World) -> View:
    """Call this once the game's facts have settled."""
    stage, overlay = _stage(world), controls.placed_buttons(world) + notices.notice(world)
    margins = [] if is_guest(world) else scenery.margins(world)
    buttons, choices = controls.automatic_buttons(world), controls.choices(world)
    bottom_in_use, corner_in_use = controls.edges_in_use(world, bool(buttons) + bool(choices))
    music, paused = (field_of(world, world.game, name) for name in ("_music", "_paused"))
    sounds = list(world.round.assets)[::-1]  # Each channel keeps its first.
    return View(
        size=world.size,
        expands=screen.expands(world),
        fps=world.fps,
        stage=stage,
        overlay=_faded(world, overlay),
        margins=_faded(world, margins),
        preloads=_preloads(world, [*stage, *overlay, *margins]),
        channels={name: key for name in CHANNELS.values() for key in sounds if key.startswith(name)},
        music_plays=ops.and_(ops.compare("!=", music, ops.NULL), ops.not_(paused)),
        inbox=inbox_of(world),
        touch=controls.touch_area(world),
        buttons=buttons,
        choices=choices,
        bottom_in_use=bottom_in_use and bool(buttons or choices),
        corner_in_use=corner_in_use,
        keys=keys.keys(world),
        paused=paused,
        paused_text=notices.paused_text(world),
        has_notice=is_showing(world),
        status=link.entity_value(world),
    )


def _stage(world: World) -> list[Node]:
    """From back to front."""
    layered = sorted([*boards.grids(world), *sprites.pools(world)], key=lambda pair: pair[0])
    shown = [
        *scenery.backgrounds(world),
        *scenery.maps(world, front=False),
        *(node for _, node in layered),
        *scenery.maps(world, front=True),
    ]
    shake, dark = screen.shake_offset(world), screen.darkness(world)
    if shake != ORIGIN:
        shown = [Container(offset=shake, items=shown)]
    veil = [] if dark is ZERO else [Rectangle(color="#000000", opacity=dark, visible=ops.truth(dark))]
    return [*shown, *_focus_mark(world), *widgets.huds(world), *veil]


def _focus_mark(world: World) -> list[Node]:
    """A glow over the sprite that has a remote's focus."""
    if not (found := focus.sprite_box(world)):
        return []
    visible, (left, top, width, height) = found
    rim = min(world.size) / 60
    x, y = (ops.arithmetic("-", edge, rim) for edge in (left, top))
    size = ops.arithmetic("+", width, 2 * rim), ops.arithmetic("+", height, 2 * rim)
    return [Rectangle(id="focus", offset=(x, y), size=size, visible=visible, color=FOCUS_COLORS[0] + "80", radius=rim)]


def _faded(world: World, nodes: list[Node]) -> list[Node]:
    """What is not under the stage's veil fades by itself."""
    dark = screen.darkness(world)
    return [Container(opacity=ops.arithmetic("-", ONE, dark), items=nodes)] if nodes and dark is not ZERO else nodes


def _preloads(world: World, stage: list[Node]) -> dict[str, Pair | None]:
    """Scenery is only fetched: every scene's at full size would fill a device's memory."""
    found: dict[str, Pair | None] = {}
    for node in descendants(stage):
        if isinstance(node, Window):
            found[node.atlas.asset] = node.atlas.size
        elif isinstance(node, Picture) and world.scenes:
            found.setdefault(node.asset, None)
    return found
