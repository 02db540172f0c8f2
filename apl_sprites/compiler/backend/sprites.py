"""A layout for each sprite class, and the component that repeats it for each slot."""

from collections.abc import Callable

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.bindings import bindings, computed_bindings, queue_binding
from apl_sprites.compiler.backend.commands import set_value
from apl_sprites.compiler.backend.drawing import Drawing, in_groups, over
from apl_sprites.compiler.backend.geometry import OVERSIZED, UPRIGHT
from apl_sprites.compiler.backend.names import FRAME, SLOTS
from apl_sprites.compiler.backend.windows import is_still, offsets, sheet_of
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import GROUP, Pool
from apl_sprites.compiler.ir.view import Node, Slots, Window, descendants

TAKEN = {
    *("Container", "EditText", "FlexSequence", "Frame", "GridSequence", "Host", "Image", "Pager", "ScrollView"),
    *("Sequence", "Text", "TouchWrapper", "VectorGraphic", "Video", "Sprite", "Cell", "Button"),
}
"""APL's components, and the document's other layouts."""
ENLIST = set_value(SLOTS, [f"${{{SLOTS}}}", "${[event.source.bind,event.source.uid]}"])
"""Each slot adds its live bindings and its uid to the game's table."""


def _layout_name(pool: Pool) -> str:
    return pool.name + "_" * (pool.name in TAKEN)


def name_frames(drawing: Drawing) -> None:
    """A field that is the very number of its sprite's frame needs no second binding. Call this before commands."""
    for node in descendants(drawing.view.stage):
        frame = ops.bare(node.item.frame) if isinstance(node, Slots) and isinstance(node.item, Window) else None
        if frame and frame.op == "read":
            drawing.writer.names.give(frame.value, FRAME)


def slots_component(drawing: Drawing, slots: Slots, draw: Callable[[Node], Json]) -> Json:
    """`draw` writes any node. A Window is written here, so that all the slots share its atlas and its offsets."""
    pool, item = slots.pool, slots.item
    shared: list[Json] = []
    if isinstance(item, Window) and not is_still(item):
        shared = [{"name": name, "value": value} for name, value in sheet_of(drawing, item.atlas).items()]
        shared.append(offsets(drawing, item))
        own = [] if ops.bare(item.frame).op == "read" else [{"name": FRAME, "value": drawing.follow(item.frame)}]
        box = {name: value for name, value in drawing.box(item).items() if name != "position"}
        drawing.items[pool] = {"type": "Sprite", **box, "bind": own}
    elif pool.slots:
        drawing.items[pool] = draw(item)
    if slots.has_queue:
        shared.append(queue_binding(drawing.writer, drawing.view.inbox))
    component = {"type": "Container", **drawing.box(slots), **(OVERSIZED if slots.size else {})}
    if shared:
        component["bind"] = shared
    if not pool.slots:
        return component
    sprite = {"type": _layout_name(pool)}
    if len(pool.slots) <= GROUP and not slots.size:
        return component | over(pool.slots, sprite)
    triggers = computed_bindings(drawing.writer, [each for each in pool.bindings if each.of_group])
    group = (UPRIGHT if slots.size else {}) | ({"bind": triggers} if triggers else {})
    return component | in_groups(pool.slots, sprite, group)


def class_layouts(drawing: Drawing) -> Json:
    """Only what is named is declared, and one class's bindings may be the first to name another's variable."""
    writer, pools = drawing.writer, drawing.items
    computed = {
        pool: computed_bindings(writer, [each for each in pool.bindings if not each.of_group]) for pool in pools
    }
    return {_layout_name(pool): _layout(item, bindings(writer, pool, computed[pool])) for pool, item in pools.items()}


def _layout(item: Json, state: list[Json]) -> Json:
    own = state + item.get("bind", [])
    item = {name: value for name, value in item.items() if name != "bind"} | {"onMount": [ENLIST]}
    if item["type"] != "Sprite":
        return {"item": item | {"bind": own}}
    if not any("onChange" in binding for binding in own):
        return {"bind": own, "item": item}
    # Amazon's linter allows onChange only on a component's bindings.
    window = {"type": "Sprite", "width": "100%", "height": "100%"}
    return {"item": item | {"type": "Container", "position": "absolute", "bind": own, "item": window}}
