"""What a Tiled layer, tile or object says about how it is drawn and what it means."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pytiled_parser import Color, Layer, LayerGroup

from apl_sprites.api.declaration import Pair
from apl_sprites.art.level import NOTHING, Meaning
from apl_sprites.errors import BuildError, Where

Tint = tuple[float, float, float, float]
"""Factors for red, green, blue and opacity."""

UNTINTED: Tint = (1, 1, 1, 1)
FLAGS = ("solid", "one_way", "changeable", "front")
TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Style(NamedTuple):
    """What a layer has of its own and from the groups around it."""

    offset: Pair = (0, 0)
    parallax: Pair = (1, 1)
    tint: Tint = UNTINTED
    visible: bool = True
    settings: dict[str, Any] = {}

    def of(self, layer: Layer, where: Where) -> Style:
        red, green, blue, alpha = (min(1, max(0, part / 255)) for part in layer.tint_color or (255,) * 4)
        opacity = alpha * min(1, max(0, number(layer.opacity)))
        factor_x, factor_y = (max(0, number(factor)) for factor in layer.parallax_factor)
        return Style(
            (self.offset[0] + number(layer.offset[0]), self.offset[1] + number(layer.offset[1])),
            (self.parallax[0] * factor_x, self.parallax[1] * factor_y),
            (self.tint[0] * red, self.tint[1] * green, self.tint[2] * blue, self.tint[3] * opacity),
            self.visible and bool(layer.visible),
            self.settings | settings(layer.properties, where),
        )

    @property
    def counts(self) -> bool:
        """Whether the layer is part of play. A hidden one is, if it says that it is solid, one-way or of a kind."""
        return self.parallax == (1, 1) and (self.visible or meaning_of(self.settings) != NOTHING)


def flattened(layers: Iterable[Layer], around: Style, where: Where) -> Iterator[tuple[Layer, Style]]:
    for layer in layers:
        if isinstance(layer, LayerGroup):
            yield from flattened(layer.layers or [], around.of(layer, where), where)
        else:
            yield layer, around.of(layer, where)


def settings(properties: Mapping[str, Any] | None, where: Where) -> dict[str, Any]:
    """The custom properties that mean something here, however their names are spelt: "Solid", "oneWay", "one-way"."""
    found: dict[str, Any] = {}
    for name, value in (properties or {}).items():
        plain = name.strip().lower().replace("-", "_").replace(" ", "_").replace("oneway", "one_way")
        if isinstance(value, dict) and plain in ("kind", *FLAGS):
            remedy = f"Give it the type {'string' if plain == 'kind' else 'bool'} in Tiled."
            raise BuildError(where, f'The property "{name}" is a custom class or a list', remedy)
        if plain == "kind":
            found[plain] = str(value)
        elif plain in FLAGS:
            if (word := str(value).strip().lower()) not in TRUTH:
                cause = f'The property "{name}" is "{value!s:.40}", not true or false'
                raise BuildError(where, cause, "Give it the type bool in Tiled.")
            found[plain] = TRUTH[word]
    return found


def meaning_of(found: Mapping[str, Any]) -> Meaning:
    return Meaning(**{name: found[name] for name in Meaning._fields if name in found})


def number(value: Any) -> float:
    """A position, size or factor from the file."""
    if not abs(result := float(value)) < 1e7:
        raise ValueError(value)
    return result


def css(colour: Color) -> str:
    return "#" + bytes(colour).hex().removesuffix("ff")
