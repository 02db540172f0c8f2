"""A component: its properties, its place in the tree, and how events see it."""

import math
from collections.abc import Iterator
from functools import cached_property

from .bindings import Binding
from .errors import AplError, Unsupported
from .geometry import IDENTITY, NOWHERE, Matrix, Rect, multiply, single, translation
from .properties import PLACEMENT, PROPERTIES, Percent, Property
from .scope import Scope, ScopeView
from .values import Json, Value, View
from .work import Counts

_DEFAULTS = {
    kind: {name: known.default for name, known in (properties | PLACEMENT).items()}
    for kind, properties in PROPERTIES.items()
}


class Component:
    def __init__(
        self, kind: str, uid: str, scope: Scope, parent: Component | None, layouts: tuple[str, ...], counts: Counts
    ) -> None:
        self.kind, self.uid, self.scope, self.parent = kind, uid, scope, parent
        self.layouts, self.counts = layouts, counts
        self.id = ""
        self.children: list[Component] = []
        self.values: dict[str, Value] = dict(_DEFAULTS[kind])
        self.bindings: dict[str, Binding] = {}
        self.handlers: Json = {}
        self.view = ScopeView(scope)
        self.is_focused = self.is_pressed = self.is_disallowed = False
        self.bounds: Rect = NOWHERE  # in its parent, on whole pixels
        self.laid_out_for: tuple[float, float] | None = None  # its exact size; None after a change in or below it
        self._transform: Matrix | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.kind, self.id, f"in {self.layouts[-1]}" if self.layouts else ""]))

    def walk(self) -> Iterator[Component]:
        """Itself and all below it, parents first."""
        waiting = [self]
        while waiting:
            component = waiting.pop()
            yield component
            waiting += reversed(component.children)

    def lineage(self) -> Iterator[Component]:
        """Itself and its ancestors."""
        component: Component | None = self
        while component:
            yield component
            component = component.parent

    def find_property(self, name: str) -> Property | None:
        if name in PLACEMENT and self.parent and self.parent.kind == "Container":
            return PLACEMENT[name]
        return PROPERTIES[self.kind].get(name)

    def set(self, name: str, value: Value) -> None:
        """What SetValue does."""
        known = self.find_property(name)
        if not known:
            raise AplError(f'SetValue takes "{name}" for a property, and cannot set it on this {self}.')
        if name in self.bindings:
            self.bindings.pop(name).cut()
        self.update(name, known, value)

    def update(self, name: str, known: Property, value: Value) -> None:
        if not known.is_dynamic:
            raise AplError(f'The property "{name}" of {self} cannot change.')
        value = known.read(value, self.scope)
        previous = self.values[name]
        if value == previous:
            return
        self.values[name] = value
        self.counts.properties += 1
        if name == "transform":
            self._transform = None
        elif known.moves and (name != "display" or "none" in (value, previous)):
            for component in self.lineage():
                component.laid_out_for = None
        elif name == "disabled" and value:
            self.is_pressed = False
            if self.is_focused:
                raise Unsupported("disabling the component that has the focus")

    def place(self, bounds: Rect) -> None:
        self.bounds, self._transform = bounds, None

    @property
    def is_shown(self) -> bool:
        return self.values["display"] == "normal" and self.values["opacity"] > 0 and not self.is_disallowed

    @cached_property
    def is_right_to_left(self) -> bool:
        direction = self.values["layoutDirection"]
        return direction == "RTL" or (direction == "inherit" and bool(self.parent and self.parent.is_right_to_left))

    @property
    def transform(self) -> Matrix:
        if self._transform is None:
            self._transform = self._compose_transform()
        return self._transform

    def _compose_transform(self) -> Matrix:
        _, _, width, height = self.bounds
        matrix, is_centred = IDENTITY, False
        for kind, x, y in self.values["transform"]:
            if kind == "translate":
                step = translation(
                    x.amount * width / 100 if isinstance(x, Percent) else x,
                    y.amount * height / 100 if isinstance(y, Percent) else y,
                )
            elif kind == "scale":
                step, is_centred = (x, 0.0, 0.0, y, 0.0, 0.0), True
            else:
                turn = math.radians(single(x)) if math.isfinite(single(x)) else math.nan
                step, is_centred = (math.cos(turn), math.sin(turn), -math.sin(turn), math.cos(turn), 0.0, 0.0), True
            matrix = step if matrix is IDENTITY else multiply(matrix, step)
        if is_centred:
            return multiply(multiply(translation(width / 2, height / 2), matrix), translation(-width / 2, -height / 2))
        return matrix

    def screen_bounds(self) -> Rect:
        """Where layout put it, before any transform."""
        x = y = 0.0
        for component in self.lineage():
            x, y = single(x + component.bounds[0]), single(y + component.bounds[1])
        return (x, y, *self.bounds[2:])


class ComponentView(View):
    """`event.target`, or with a handler's name `event.source`."""

    __slots__ = ("_component", "_handler")

    def __init__(self, component: Component, handler: str = "") -> None:
        self._component, self._handler = component, handler

    def get(self, key: str) -> Value:
        if key == "bind":
            return self._component.view
        return self._component.uid if key == "uid" else self.snapshot().get(key)

    def snapshot(self) -> Json:
        component, values = self._component, self._component.values
        if component.kind not in ("Container", "Frame", "TouchWrapper", "Image"):
            raise Unsupported(f"reading anything but bind and uid from the event of a {component.kind}")
        fields = {
            "bind": component.view,
            "checked": False,
            "disabled": values["disabled"],
            "focused": component.is_focused,
            "height": component.bounds[3],
            "id": component.id,
            "layoutDirection": "RTL" if component.is_right_to_left else "LTR",
            "opacity": values["opacity"],
            "pressed": component.is_pressed,
            "type": component.kind,
            "uid": component.uid,
            "width": component.bounds[2],
        }
        if component.kind == "Image":
            fields |= {"source": values["source"], "url": values["source"]}
        if self._handler:
            value = False if component.kind == "TouchWrapper" else None
            fields |= {"handler": self._handler, "source": component.kind, "value": value}
        return fields
