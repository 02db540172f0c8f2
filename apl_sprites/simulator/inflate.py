"""Builds the tree of components from a document's templates, creating bindings in the order that the engine does."""

import itertools
import math
import re
from collections.abc import Callable
from functools import partial

from .bindings import Variable
from .commands import parameters
from .component import Component
from .errors import AplError, Unsupported
from .formula import Formula, as_array, evaluate, evaluate_nested, formula
from .page import Page, listed, refuse_others
from .properties import PLACEMENT, PROPERTIES, Property
from .scope import Scope, check_name
from .sequencer import Sequencer
from .values import FALSY, Json, Value, as_number, as_text

SHORTEST_TICK = 16.0
FIRST_UID = 1000
MAX_DEPTH = 150  # of components and layouts inside one another

_TOUCH_HANDLERS = ("onDown", "onMove", "onUp", "onCancel", "onPress", "handleKeyDown", "handleKeyUp")
_OWN_HANDLERS = {"TouchWrapper": _TOUCH_HANDLERS, "Video": ("onPlay", "onPause", "onEnd")}
_HANDLERS = {
    kind: ("onMount", "onLayout", "handleVisibilityChange", *_OWN_HANDLERS.get(kind, ())) for kind in PROPERTIES
}
_CHILD_KEYS = {"Container": {"item", "items", "data"}, "Frame": {"item", "items"}, "TouchWrapper": {"item", "items"}}
_KEYS = {
    kind: {"type", "when", "id", "bind", "handleTick", *properties, *PLACEMENT, *_HANDLERS[kind]}
    | _CHILD_KEYS.get(kind, set())
    for kind, properties in PROPERTIES.items()
}
_NOT_PASSED_ON = ("bind", "item", "items", "data")

Layouts = tuple[str, ...]
Watched = list[tuple[Variable, Value]]  # variables with their onChange commands


class Inflater:
    def __init__(self, page: Page, sequencer: Sequencer) -> None:
        self._page, self._sequencer = page, sequencer
        self._uids = itertools.count(FIRST_UID)
        self._formulas: dict[tuple[int, bool], Formula] = {}
        self._depth = 0

    def inflate(self, template: Json, datasources: Json) -> tuple[Component, Scope]:
        """The top component, and the scope that holds the data sources."""
        names = [parameter.name for parameter in parameters(template)]
        given = {name: datasources.get(name, datasources if name == "payload" else {}) for name in names}
        scope = self._page.scope.child()
        root = self._layout(template, given, scope, None, ())
        if not root:
            raise AplError("The mainTemplate makes no component.")
        return root, scope

    def _first(
        self, items: list[Value], given: Json, scope: Scope, parent: Component | None, layouts: Layouts
    ) -> Component | None:
        """Inflate the first item whose `when` holds. What a layout's caller has `given` overrides the item's own."""
        for item in items:
            if not isinstance(item, dict):
                raise Unsupported(f"{item!r} as a component")
            if evaluate(item.get("when", True), scope) in FALSY:
                continue
            kind = as_text(evaluate(item.get("type"), scope))
            self._depth += 1
            if self._depth > MAX_DEPTH:
                raise Unsupported(f"components and layouts nested more than {MAX_DEPTH} deep, as at {kind}")
            component: Component | None
            if kind in PROPERTIES:
                component = self._component(kind, item, given, scope.child(), parent, layouts)
            elif kind in self._page.layouts:
                component = self._layout(
                    self._page.layouts[kind], item | given, scope.child(), parent, (*layouts, kind)
                )
            else:
                raise Unsupported(f'the component "{kind}", and the document has no such layout')
            self._depth -= 1
            return component
        return None

    def _layout(
        self, layout: Json, given: Json, scope: Scope, parent: Component | None, layouts: Layouts
    ) -> Component | None:
        refuse_others(layout, {"parameters", "bind", "item", "items", "description"}, "a layout")
        names = set()
        for name, default in parameters(layout):
            variable = self._variable(self._formula(given.pop(name, None), nested=False), scope, layouts)
            if variable.value is None:
                variable.value = evaluate(default, scope)
            scope[name] = variable
            names.add(name)
        for key in _NOT_PASSED_ON:
            if key in given:
                raise Unsupported(f'"{key}" on a use of the layout {layouts[-1]}, where the engine would ignore it')
        watched = self._bind(layout, scope, layouts, names)
        component = self._first(_items(layout), given, scope, parent, layouts)
        if component:
            self._watch(watched, component)
        return component

    def _component(
        self, kind: str, item: Json, given: Json, scope: Scope, parent: Component | None, layouts: Layouts
    ) -> Component:
        page = self._page
        written = item | given
        refuse_others(written, _KEYS[kind], f"a {kind}")
        watched = self._bind(item, scope, layouts, set())
        component = Component(kind, f":{next(self._uids)}", scope, parent, layouts, page.work.entries[layouts, ()])
        page.components[component.uid] = component
        if "id" in written:
            component.id = re.sub(r"[^A-Za-z0-9_-]", "", as_text(evaluate(written["id"], scope)))
            if component.id:
                page.components.setdefault(component.id, component)
        self._assign(component, PROPERTIES[kind], written)
        component.handlers = {name: written[name] for name in _HANDLERS[kind] if name in written}
        if kind == "Image" and not component.values["scale"]:
            raise Unsupported('an Image whose scale is not "fill"')
        if kind == "Video":
            component.is_disallowed = page.disallow_video
            if component.values["autoplay"] and not component.is_disallowed:
                page.tell_player(component, "play", restarts=True)
        for handler in listed(written.get("handleTick")):
            refuse_others(handler, {"when", "minimumDelay", "commands", "description"}, "a tick handler")
            period = as_number(evaluate(handler.get("minimumDelay"), scope))
            period = 1000.0 if math.isnan(period) else max(period, SHORTEST_TICK)
            self._sequencer.start_ticking(component, handler, period)
        self._watch(watched, component)

        adopt = partial(self._adopt, component, layouts)
        if kind == "Container":
            _populate(item, scope, component, adopt)
        else:
            adopt(_items(item), scope)
        if parent and parent.kind == "Container":
            self._assign(component, PLACEMENT, written)
        return component

    def _adopt(self, parent: Component, layouts: Layouts, items: list[Value], scope: Scope) -> None:
        if child := self._first(items, {}, scope, parent, layouts):
            parent.children.append(child)

    def _formula(self, value: Value, nested: bool) -> Formula:
        """Cached by identity, because a pool inflates the same part of the document many times."""
        key = id(value), nested
        if key not in self._formulas:
            self._formulas[key] = formula(value, nested)
        return self._formulas[key]

    def _variable(self, value: Formula, scope: Scope, layouts: Layouts) -> Variable:
        first, binding = self._page.graph.bind(value, scope, self._page.work.entries[layouts, ()])
        variable = Variable(first)
        if binding:
            binding.target, variable.source = variable, binding
        return variable

    def _bind(self, owner: Json, scope: Scope, layouts: Layouts, taken: set[str]) -> Watched:
        watched = []
        for definition in listed(owner.get("bind")):
            refuse_others(definition, {"name", "value", "onChange", "description"}, "a binding")
            name = definition.get("name")
            check_name(name)
            if name in taken or "value" not in definition:
                raise AplError(f'The binding "{name}" {"is defined twice" if name in taken else "has no value"}.')
            taken.add(name)
            scope[name] = variable = self._variable(self._formula(definition["value"], nested=True), scope, layouts)
            if definition.get("onChange"):
                watched.append((variable, definition["onChange"]))
        return watched

    def _watch(self, watched: Watched, component: Component) -> None:
        for variable, commands in watched:
            variable.on_change = self._sequencer.change_handler(component, commands)

    def _assign(self, component: Component, properties: dict[str, Property], written: Json) -> None:
        for name, known in properties.items():
            if name in written:
                value = self._formula(written[name], known.is_nested)
                first, binding = self._page.graph.bind(value, component.scope, component.counts)
                component.values[name] = known.read(first, component.scope)
                if binding:
                    binding.target = partial(component.update, name, known)
                    component.bindings[name] = binding


def _items(owner: Json) -> list[Value]:
    return listed(owner.get("item", owner.get("items")))


def _populate(item: Json, scope: Scope, container: Component, adopt: Callable[[list[Value], Scope], None]) -> None:
    """With data, a child for each datum. With none, even an empty array, a child for each item."""
    items = _items(item)
    data = evaluate_nested(as_array(item.get("data", []), scope), scope)
    for position, datum in enumerate(data):
        index = float(len(container.children))
        adopt(items, scope.child(data=datum, index=index, length=float(len(data)), dataIndex=float(position)))
    if not data:
        for each in items:
            adopt(listed(each), scope.child(index=float(len(container.children)), length=float(len(items))))
