"""The visual context: what a skill's request says of the screen. It goes by layout, and ignores transforms."""

from .component import Component
from .geometry import IDENTITY, Rect, intersect, single
from .screens import Screen
from .values import Json, to_json


def visual_context(root: Component, screen: Screen) -> Json:
    telling = {ancestor for component in root.walk() if _has_news(component) for ancestor in component.lineage()}
    return _describe(root, (0.0, 0.0, *screen.dp), 1.0, 0, telling)[0]


def _has_news(component: Component) -> bool:
    values = component.values
    return bool(
        values["entities"] or component.kind == "TouchWrapper" or (component.kind == "Video" and values["source"])
    )


def _visibility(component: Component, window: Rect, parent_opacity: float) -> float:
    bounds = component.screen_bounds()
    opacity = single(component.values["opacity"] * parent_opacity)
    if not opacity > 0 or component.values["display"] != "normal" or bounds[2] * bounds[3] <= 0:
        return 0.0
    _, _, width, height = intersect(bounds, window)
    share = single(single(single(single(width) * single(height)) / single(bounds[2] * bounds[3])) * opacity)
    return single(int(single(single(share * 100) + 0.5)) / 100)


def _describe(component: Component, window: Rect, opacity: float, layer: int, telling: set[Component]) -> list[Json]:
    """The component's own entry if it has one, and otherwise those of its descendants."""
    visibility = _visibility(component, window, opacity)
    bounds = component.screen_bounds()
    window, opacity = intersect(bounds, window), single(component.values["opacity"] * opacity)

    children: list[Json] = []
    if visibility and not telling.isdisjoint(component.children):
        below: list[tuple[Rect, int]] = []
        for child in component.children:
            if _visibility(child, window, opacity):
                seen = intersect(child.screen_bounds(), window)
                child_layer = next((level + 1 for other, level in reversed(below) if _overlap(seen, other)), layer)
                below.append((seen, child_layer))
                if child in telling:
                    children += _describe(child, window, opacity, child_layer, telling)
    if component.parent and not _has_news(component):
        return children

    x, y, width, height = map(int, bounds)
    optional = {
        "children": children,
        "entities": to_json(component.values["entities"]),
        "transform": list(component.transform) if component.transform != IDENTITY else None,
        "tags": _tags(component),
        "id": component.id,
        "visibility": visibility if visibility < 1 else None,
    }
    entry = {"uid": component.uid, "position": f"{width}x{height}{x:+}{y:+}:{layer}", "type": _content(component)}
    return [entry | {key: value for key, value in optional.items() if value}]


def _overlap(first: Rect, second: Rect) -> bool:
    """In single precision, so that neighbours touch or overlap just as they do in the engine."""
    return all(
        first[axis] < single(second[axis] + second[axis + 2]) and second[axis] < single(first[axis] + first[axis + 2])
        for axis in (0, 1)
    )


def _tags(component: Component) -> Json:
    values = component.values
    tags: Json = {"disabled": True} if values["disabled"] else {}
    if component.kind == "TouchWrapper":
        tags |= {"focused": component.is_focused, "clickable": True}
    if component.kind == "Video" and values["source"]:
        # No player reports back here, so the media never leaves its first state.
        seeking = ("allowAdjustSeekPositionForward", "allowAdjustSeekPositionBackwards", "allowNext", "allowPrevious")
        tags["media"] = dict.fromkeys(seeking, False) | {
            "audioTrack": values["audioTrack"],
            "entities": [],
            "muted": False,
            "positionInMilliseconds": 0,
            "state": "idle",
            "url": values["source"][0][0],
        }
    if not component.parent:
        tags["viewport"] = {}
    return tags


def _content(component: Component) -> str:
    if component.kind == "Text":
        return "text" if any(component.values["text"]) else "empty"
    if component.kind in ("Image", "Video"):
        return "empty" if not component.values["source"] else "graphic" if component.kind == "Image" else "video"
    kinds = {_content(child) for child in component.children} or {"empty"}
    return kinds.pop() if len(kinds) == 1 else "mixed"
