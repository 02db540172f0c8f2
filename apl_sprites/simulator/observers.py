"""Runs onLayout and handleVisibilityChange, which tell a component of its size and of how much of it shows."""

import math

from .component import Component
from .formula import evaluate
from .geometry import Rect, intersect
from .page import Page, listed
from .sequencer import Sequencer, event_scope
from .values import FALSY, Value


class Observers:
    def __init__(self, page: Page, sequencer: Sequencer) -> None:
        self._page, self._sequencer = page, sequencer
        components = list(page.root.walk())
        self._bounds: dict[Component, Rect | None] = {each: None for each in components if "onLayout" in each.handlers}
        self._visibility: dict[Component, tuple[float, float] | None] = {
            each: None for each in components if "handleVisibilityChange" in each.handlers
        }

    def report_layouts(self) -> bool:
        """Whether there was any change to report."""
        moved = [component for component, bounds in self._bounds.items() if bounds != component.bounds]
        for component in moved:
            x, y, width, height = self._bounds[component] = component.bounds
            self._run(component, "Layout", component.handlers["onLayout"], x=x, y=y, width=width, height=height)
        return bool(moved)

    def report_visibility(self) -> bool:
        """Whether there was any change to report. As in the engine, `display: invisible` counts as showing."""
        changed = {each: now for each, last in self._visibility.items() if (now := self._seen(each)) != last}
        self._visibility |= changed
        for component, (part, opacity) in changed.items():
            handlers = listed(component.handlers["handleVisibilityChange"])
            for last in [each for each in handlers if evaluate(each.get("when", True), component.scope) not in FALSY][
                -1:
            ]:
                details = {"visibleRegionPercentage": part, "cumulativeOpacity": opacity}
                self._run(component, "VisibilityChange", last.get("commands"), **details)
        return bool(changed)

    def _seen(self, component: Component) -> tuple[float, float]:
        seen: Rect = (0.0, 0.0, *self._page.screen.dp)
        for each in component.lineage():
            seen = intersect(seen, each.screen_bounds())
        area = component.bounds[2] * component.bounds[3]
        return area and seen[2] * seen[3] / area, math.prod(each.values["opacity"] for each in component.lineage())

    def _run(self, component: Component, name: str, commands: Value, **details: Value) -> None:
        scope = event_scope(component, name, **details)
        self._sequencer.fast(self._sequencer.handler(commands), scope, component).resume()
