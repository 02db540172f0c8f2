"""The list of what is on the screen, in painting order."""

from .component import Component
from .geometry import IDENTITY, Matrix, Rect, bounding_box, intersect, multiply
from .screens import Screen
from .values import Json

Clips = tuple[tuple[Matrix, float, float], ...]

_PAINT = {
    "Frame": ("backgroundColor", "borderRadius"),
    "Image": ("source",),
    "Text": ("color", "fontSize", "fontWeight", "textAlignVertical"),
}


def draw(root: Component, screen: Screen) -> list[Json]:
    items: list[Json] = []
    _draw(root, multiply(IDENTITY, _in_parent(root)), (0.0, 0.0, *screen.dp), 1.0, (), items)
    return items


def _in_parent(component: Component) -> Matrix:
    a, b, c, d, x, y = component.transform
    return (a, b, c, d, x + component.bounds[0], y + component.bounds[1])


def _draw(component: Component, matrix: Matrix, clip: Rect, opacity: float, clips: Clips, items: list[Json]) -> None:
    _, _, width, height = component.bounds
    values = component.values
    box = bounding_box(matrix, width, height)
    clip = intersect(clip, box)
    opacity *= values["opacity"]
    item = {
        "type": component.kind,
        "id": component.id,
        "matrix": list(matrix),
        "box": list(box),
        "clip": list(clip),
        "opacity": opacity,
        "uid": component.uid,
        "layout": component.layouts[-1] if component.layouts else "",
        "layouts": component.layouts,
        "size": [width, height],
        "clips": clips,
    }
    for name in _PAINT.get(component.kind, ()):
        item[name] = values[name]
    if component.kind == "Text":
        start, end = ("right", "left") if component.is_right_to_left else ("left", "right")
        align = {"auto": start, "start": start, "end": end}.get(values["textAlign"], values["textAlign"])
        item |= {"text": "".join(values["text"]), "lines": values["text"], "textAlign": align}
    items.append(item)

    if component.children:
        clips = (*clips, (matrix, width, height))
        for child in component.children:
            if child.is_shown:
                local = _in_parent(child)
                seen = intersect((0.0, 0.0, width, height), bounding_box(local, child.bounds[2], child.bounds[3]))
                if seen[2] or seen[3]:
                    _draw(child, multiply(matrix, local), clip, opacity, clips, items)
