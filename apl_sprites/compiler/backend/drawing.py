"""What the writers of the view's nodes share: the properties that every node has, and repeating a component."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.geometry import FILLING, Room
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import GROUP, Expr, Pool
from apl_sprites.compiler.ir.types import NUMBER, STR
from apl_sprites.compiler.ir.view import Node, View


@dataclass
class Drawing:
    view: View
    writer: Writer
    room: Room
    layouts: Json
    items: dict[Pool, Json] = field(default_factory=dict)
    """The component of each pool's item, which waits to be given its bindings."""

    def follow(self, expr: Expr) -> Any:
        """A property that keeps up with the game."""
        return self.writer.value(ops.watch(ops.bare(expr)), in_binding=True)

    def text(self, value: str | Expr) -> Any:
        return value if isinstance(value, str) else self.follow(value)

    def length(self, units: float | Expr) -> Any:
        if not isinstance(units, Expr):
            return self.room.dp(units)
        if units.constant:
            return self.room.dp(units.value)
        return self.follow(ops.arithmetic("*", units, ops.outside(self.room.unit, NUMBER), NUMBER))

    def display(self, visible: Expr) -> Json:
        if visible is ops.TRUE:
            return {}
        return {"display": self.follow(ops.select(visible, ops.const("normal", STR), ops.const("invisible", STR)))}

    def box(self, node: Node) -> Json:
        """The properties for the fields of `Node`, leaving out those that change nothing."""
        found: Json = ({"id": node.id} if node.id else {}) | FILLING
        if node.size:
            found |= {"left": 0, "top": 0, "width": self.length(node.size[0]), "height": self.length(node.size[1])}
        found |= self._unless(0, self.length, left=node.at[0], top=node.at[1])
        if transform := self._transform(node):
            found["transform"] = transform
        return found | self._unless(1, self.follow, opacity=node.opacity) | self.display(node.visible)

    def _transform(self, node: Node) -> list[Json]:
        """APL turns and scales about the middle, so another pivot is moved there and back."""
        move = self._unless(0, self.length, translateX=node.offset[0], translateY=node.offset[1])
        steps = [self._unless(0, self.follow, rotate=node.angle), self._unless(1, self.follow, scale=node.scale)]
        steps.append(self._unless(1, self.follow, scaleX=node.stretch[0], scaleY=node.stretch[1]))
        if any(steps) and any(node.pivot):
            (x, y), dp = node.pivot, self.room.dp
            there, back = ({"translateX": dp(way * x), "translateY": dp(way * y)} for way in (1, -1))
            steps = [there, *steps, back]
        return list(filter(None, [move, *steps]))

    @staticmethod
    def _unless(default: int, write: Callable[[Expr], Any], **values: Expr) -> Json:
        return {name: write(value) for name, value in values.items() if not value.constant or value.value != default}


def url(asset: str) -> str:
    return f"${{assets.{asset}}}"


def image(asset: str) -> Json:
    return {"type": "Image", "source": url(asset), "scale": "fill"}


def over(numbers: range, item: Json) -> Json:
    """The properties of a Container that repeats an item, with each number as its `data`."""
    bounds = [numbers.stop] if (numbers.start, numbers.step) == (0, 1) else [numbers.start, numbers.stop, numbers.step]
    return {"data": f"${{Array.range({','.join(map(str, bounds))})}}", "item": item}


def in_groups(numbers: range, item: Json, group: Json) -> Json:
    """As `over`, with a Container around each GROUP of them. `group` has more properties for that."""
    stride, step = GROUP * numbers.step, f",{numbers.step}" * (numbers.step != 1)
    own = f"${{Array.range(data,Math.min(data+{stride},{numbers.stop}){step})}}"
    return over(numbers[::GROUP], {"type": "Container", **FILLING, **group, "data": own, "item": item})
