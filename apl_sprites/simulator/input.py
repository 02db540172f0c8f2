"""Touches and keys, and the handlers that they reach."""

from collections.abc import Iterable

from .component import Component
from .engine import FOCUS_EVENT
from .errors import Unsupported
from .formula import evaluate
from .geometry import IDENTITY, Matrix, apply, invert, multiply, single, translation
from .page import Page, listed, refuse_others
from .sequencer import Sequencer, event_scope
from .values import FALSY, Value

Point = tuple[float, float]

_RESERVED_KEYS = ("GoBack", "PageUp", "PageDown", "Home", "End")  # the device keeps these for itself
_FOCUS_DIRECTIONS = {"Tab": 1, "ArrowUp": 3, "ArrowDown": 4, "ArrowLeft": 5, "ArrowRight": 6}


def _singles(numbers: Iterable[float]) -> Matrix:
    a, b, c, d, x, y = map(single, numbers)
    return a, b, c, d, x, y


def _local_point(component: Component, point: Point) -> Point | None:
    """None if a transform flattens the component."""
    to_local = IDENTITY
    for ancestor in reversed(list(component.lineage())):
        inverse = invert(_singles(ancestor.transform))
        if not inverse:
            return None
        from_parent = multiply(_singles(inverse), translation(-ancestor.bounds[0], -ancestor.bounds[1]))
        to_local = _singles(multiply(_singles(from_parent), to_local))
    x, y = apply(to_local, *point)
    return single(x), single(y)


def _contains(component: Component, point: Point | None) -> bool:
    _, _, width, height = component.bounds
    return point is not None and bool(width or height) and 0 <= point[0] <= width and 0 <= point[1] <= height


def _hit(component: Component, point: Point, enclosing: Component | None) -> tuple[bool, Component | None]:
    """Whether the search ends here, and with which TouchWrapper.

    Whatever is topmost takes the touch for the TouchWrapper around it, even an empty Container over a button.
    """
    if not component.is_shown or component.values["pointerEvents"] == "none":
        return False, None
    if not _contains(component, _local_point(component, point)):
        return False, None
    if component.kind == "TouchWrapper":
        enclosing = component
    for child in reversed(component.children):
        if (found := _hit(child, point, enclosing))[0]:
            return found
    return bool(enclosing) or not component.children, enclosing


class Input:
    def __init__(self, page: Page, sequencer: Sequencer) -> None:
        self._page, self._sequencer = page, sequencer
        self._is_touching = False
        self._touched: Component | None = None
        self._held: set[Component] = set()  # those that had a "down" and no end to it yet

    def pointer(self, kind: str, x: float, y: float) -> None:
        point = single(x), single(y)
        if kind == "down":
            self._sequencer.stop_main()
            if self._is_touching:
                return
            self._is_touching, self._touched = True, _hit(self._page.root, point, None)[1]
        target = self._touched
        is_end = kind in ("up", "cancel")
        if is_end:
            self._is_touching, self._touched = False, None
        if not target or target.values["disabled"] or (is_end and target not in self._held):
            return
        if kind != "move":
            self._hold(target, not is_end)

        local = _local_point(target, point)
        is_inside = _contains(target, local)
        if commands := target.handlers.get("on" + kind.title()):
            x, y = local or (float("nan"),) * 2
            details: dict[str, Value] = {"inBounds": is_inside} if kind in ("move", "up") else {}
            details["component"] = {"x": x, "y": y, "width": target.bounds[2], "height": target.bounds[3]}
            scope = event_scope(target, kind.title(), **details)
            self._sequencer.fast(self._sequencer.handler(commands), scope, target).resume()
        if kind == "up" and is_inside:
            self._press(target)

    def key(self, kind: str, code: str, key: str, repeat: bool) -> None:
        if key in _RESERVED_KEYS or not self._page.focused:
            return
        modifiers = dict.fromkeys(["altKey", "ctrlKey", "metaKey", "shiftKey"], False)
        keyboard = {"code": code, "key": key, "repeat": repeat} | modifiers
        for component in self._page.focused.lineage():
            if component.kind == "TouchWrapper" and (
                self._handle_key(component, kind, keyboard) or self._default_key(component, kind, code, key)
            ):
                return

    def _handle_key(self, component: Component, kind: str, keyboard: Value) -> bool:
        scope = event_scope(component, "Key" + kind.title(), keyboard=keyboard)
        for handler in listed(component.handlers.get("handleKey" + kind.title())):
            refuse_others(handler, {"when", "commands", "propagate", "description"}, "a key handler")
            if evaluate(handler.get("when", True), scope) not in FALSY:
                self._sequencer.run_main(self._sequencer.handler(handler.get("commands")), scope, component)
                return evaluate(handler.get("propagate"), scope) in FALSY
        return False

    def _default_key(self, component: Component, kind: str, code: str, key: str) -> bool:
        if key in ("Enter", "NumpadEnter") and component.handlers.get("onPress") and not component.values["disabled"]:
            self._hold(component, kind == "down")
            if kind == "up":
                self._press(component)
            return True
        if kind != "down" or code != key or key not in _FOCUS_DIRECTIONS:
            return False
        focused = self._page.focused
        assert focused
        for other in self._page.root.walk():
            is_usable = other.kind == "TouchWrapper" and other is not focused and not other.values["disabled"]
            if is_usable and all(each.is_shown for each in other.lineage()):
                raise Unsupported(f"moving the focus with {key}, which no handleKeyDown took")
        bounds = list(focused.screen_bounds())
        self._page.events.append({"type": FOCUS_EVENT, "direction": _FOCUS_DIRECTIONS[key], "value": bounds})
        return True

    def _hold(self, component: Component, is_held: bool) -> None:
        component.is_pressed = is_held
        (self._held.add if is_held else self._held.discard)(component)

    def _press(self, component: Component) -> None:
        if component.handlers.get("onPress") and not component.values["disabled"]:
            commands = self._sequencer.handler(component.handlers["onPress"])
            self._sequencer.run_main(commands, event_scope(component, "Press"), component)
