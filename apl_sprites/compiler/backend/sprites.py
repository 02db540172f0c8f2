"""A layout for each sprite class, and the pool that repeats it."""

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.bindings import bindings, formula_bindings
from apl_sprites.compiler.backend.commands import set_value
from apl_sprites.compiler.backend.drawing import Drawing, in_groups, over
from apl_sprites.compiler.backend.geometry import FILLING, OVERSIZED, UPRIGHT, placed
from apl_sprites.compiler.backend.names import FRAME, SLOTS
from apl_sprites.compiler.backend.pictures import Picture, scrolls_as_one
from apl_sprites.compiler.engine.commands import pool_id
from apl_sprites.compiler.engine.spawning import pool_of
from apl_sprites.compiler.ir.nodes import GROUP
from apl_sprites.compiler.model.world import Entity

TAKEN = {
    *("Container", "EditText", "FlexSequence", "Frame", "GridSequence", "Host", "Image", "Pager", "ScrollView"),
    *("Sequence", "Text", "TouchWrapper", "VectorGraphic", "Video", "Sprite", "Cell", "Button"),
}
"""APL's components, and the document's other layouts."""
ENLIST = set_value(SLOTS, [f"${{{SLOTS}}}", "${[event.source.bind,event.source.uid]}"])
"""Each slot adds its live bindings and its uid to the game's table."""


def _layout_name(entity: Entity) -> str:
    return entity.name + "_" * (entity.name in TAKEN)


def class_layouts(drawing: Drawing, pictures: dict[Entity, Picture]) -> Json:
    """Only what is named is declared, and one class's formulas may be the first to name another's variable."""
    writer, formulas, frames = drawing.writer, {}, {}
    for entity, picture in pictures.items():
        formulas[entity] = formula_bindings(writer, [each for each in pool_of(entity).formulas if not each.of_group])
        frames[entity] = [{"name": FRAME, "value": drawing.follow(picture.frame)}] if picture.frame else []
    return {
        _layout_name(entity): _layout(picture, bindings(writer, entity.pool, formulas[entity]) + frames[entity])
        for entity, picture in pictures.items()
    }


def _layout(picture: Picture, own: list[Json]) -> Json:
    item = picture.item | {"onMount": [ENLIST]}
    if item["type"] != "Sprite":
        return {"item": item | {"bind": own}}
    if not any("onChange" in binding for binding in own):
        return {"bind": own, "item": item}
    # Amazon's linter allows onChange only on a component's bindings.
    window = {"type": "Sprite", "width": "100%", "height": "100%"}
    return {"item": item | {"type": "Container", "position": "absolute", "bind": own, "item": window}}


def pool_component(drawing: Drawing, entity: Entity, picture: Picture | None) -> Json:
    pool, sprite = pool_of(entity), {"type": _layout_name(entity)}
    shared = [{"name": name, "value": value} for name, value in (picture.shared if picture else {}).items()]
    component: Json = {"type": "Container", "id": pool_id(entity), **FILLING, "bind": shared}
    if not pool.slots:
        return component
    group: Json = {}
    if map_size := scrolls_as_one(drawing, entity):
        component |= placed(*map_size) | OVERSIZED | drawing.scrolling(*drawing.camera())
        group |= UPRIGHT
    elif len(pool.slots) <= GROUP:
        return component | over(pool.slots, sprite)
    if pulses := formula_bindings(drawing.writer, [each for each in pool.formulas if each.of_group]):
        group["bind"] = pulses
    return component | in_groups(pool.slots, sprite, group)
