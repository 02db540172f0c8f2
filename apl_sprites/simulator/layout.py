"""Sizes and places components: absolute children, and others in one column. Edges land on whole pixels."""

import math
from functools import lru_cache

from .component import Component
from .errors import Unsupported
from .geometry import NOWHERE, Rect, single
from .properties import Length, Percent
from .screens import Screen

_NEARLY = 0.0001  # of a pixel
_ACROSS = ("width", "left", "right")
_BACKWARD = ("width", "right", "left")
_DOWN = ("height", "top", "bottom")


def lay_out(root: Component, screen: Screen) -> None:
    """Bring the bounds up to date, going only where something changed."""
    if root.laid_out_for is None:
        width, height = screen.dp
        own_width, own_height = _extent(root.values["width"], width), _extent(root.values["height"], height)
        size = (width if own_width is None else own_width, height if own_height is None else own_height)
        _place(root, (0.0, 0.0, *size), 0.0, 0.0, screen.pixels_per_dp)


def _resolve(length: Length, whole: float | None) -> float | None:
    if isinstance(length, Percent):
        if whole is None:
            raise Unsupported("a percentage of a parent whose own size is auto")
        return single(single(single(length.amount) * whole) * single(0.01))
    return None if length is None or not math.isfinite(length) else single(length)


def _extent(length: Length, whole: float | None) -> float | None:
    extent = _resolve(length, whole)
    return None if extent is None or extent < 0 else extent


def _content_extent(component: Component, dimension: str) -> float:
    if component.kind == "Text":
        raise Unsupported(f"a Text with no {dimension}, which depends on the device's fonts")
    extents = []
    for child in component.children:
        if child.values["position"] != "absolute" and child.values["display"] != "none":
            extent = _extent(child.values[dimension], None)
            extents.append(_content_extent(child, dimension) if extent is None else extent)
    return single(max(extents, default=0.0) if dimension == "width" else sum(extents))


def _span(child: Component, axis: tuple[str, str, str], whole: float, stretches: bool) -> tuple[float, float]:
    """A child's offset and extent along one axis."""
    values = child.values
    extent, near, far = _extent(values[axis[0]], whole), _resolve(values[axis[1]], whole), values[axis[2]]
    far = _resolve(far, whole)
    is_absolute = values["position"] == "absolute"
    if extent is None:
        if is_absolute and near is not None and far is not None:
            extent = max(single(whole - single(near + far)), 0.0)
        else:
            extent = whole if stretches and not is_absolute else _content_extent(child, axis[0])
    if near is not None or far is None:
        return near or 0.0, extent
    return single(single(whole - extent) - far) if is_absolute else -far, extent


def _place(component: Component, box: Rect, parent_x: float, parent_y: float, density: float) -> None:
    left, top, width, height = box
    x, y = parent_x + left, parent_y + top
    is_text = component.kind == "Text"
    (left, snapped_width), (top, snapped_height) = (
        _snap_span(left, x, width, density, is_text),
        _snap_span(top, y, height, density, is_text),
    )
    component.place((left, top, snapped_width, snapped_height))
    if component.laid_out_for == (width, height):
        return  # as in the engine, what is inside keeps its rounding when a component only moves
    component.laid_out_for = (width, height)

    filled = 0.0
    for child in component.children:
        if child.values["display"] == "none":
            for hidden in child.walk():
                hidden.place(NOWHERE)
                hidden.laid_out_for = None
            continue
        # Yoga reads the offset of a child in the flow by the child's direction, and applies it by the parent's.
        reader = component if child.values["position"] == "absolute" else child
        axis = _BACKWARD if reader.is_right_to_left else _ACROSS
        left, child_width = _span(child, axis, width, component.kind != "Frame")
        if component.is_right_to_left:
            left = single(single(width - child_width) - left)
        top, child_height = _span(child, _DOWN, height, False)
        if child.values["position"] != "absolute":
            top, filled = single(top + filled), single(filled + child_height)
        _place(child, (left, top, child_width, child_height), x, y, density)


@lru_cache(4096)
def _snap_span(offset: float, start: float, extent: float, density: float, is_text: bool) -> tuple[float, float]:
    """The extent is the distance between the rounded edges on the screen. A Text is never made smaller."""
    threshold = end_threshold = 0.5
    if is_text:
        threshold = 1.0
        end_threshold = 2 * _NEARLY if _NEARLY <= extent * density % 1 <= 1 - _NEARLY else 1.0
    end = _snap(start + extent, density, end_threshold)
    return _snap(offset, density, threshold), single(end - _snap(start, density, threshold))


def _snap(dp: float, density: float, threshold: float) -> float:
    """Round to a pixel: upward if the fraction reaches the threshold."""
    pixels, fraction = divmod(dp * density, 1)
    return single((pixels + (fraction > threshold - _NEARLY)) / density)
