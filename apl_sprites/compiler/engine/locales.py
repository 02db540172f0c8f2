"""Text that is given for each locale."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from apl_sprites.compiler.frontend.attributes import split
from apl_sprites.compiler.frontend.builtins.text import formatted
from apl_sprites.compiler.frontend.context import Context, built_in
from apl_sprites.compiler.frontend.convert import peek, settle, to_expr
from apl_sprites.compiler.frontend.operators import unless_none
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.nodes import Expr
from apl_sprites.compiler.ir.types import INT, STR
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import BuildError, Where, did_you_mean
from apl_sprites.runtime import intrinsics
from apl_sprites.runtime.stdlib import formats
from apl_sprites.runtime.stdlib.collections import Dict
from apl_sprites.voice import LOCALES

DEFAULT = "en-US"
LOCALE = ops.outside("launch.locale", INT)


def locales_of(world: World) -> list[str]:
    return list(world.locales) or [DEFAULT]


@built_in(intrinsics.locale)
def _locale(cx: Context, _: Value) -> Value:
    return settle(cx, ops.index(to_expr(cx, tuple(locales_of(cx.world))), LOCALE, STR))


def by_locale(world: World, given: Any, where: Where) -> dict[str, Any]:
    """A text for each of the game's locales. Those are all that any text names, so one that lacks some is refused."""
    if not isinstance(given, Mapping):
        return dict.fromkeys(locales_of(world), given)
    for locale in given:
        if locale not in LOCALES:
            remedy = f"{did_you_mean(locale, LOCALES)} The locales are {', '.join(LOCALES)}.".strip()
            raise BuildError(where, f'there is no locale "{locale}"', remedy)
        if locale not in world.locales:
            world.solver.update(world, locales=(*world.locales, locale))
    for locale in locales_of(world):
        if locale not in given:
            raise BuildError(where, f'this text is missing for "{locale}"', f'Add "{locale}": "..." to it.')
    return {locale: given[locale] for locale in locales_of(world)}


def in_locale(cx: Context, given: Any, lower: Callable[[Value], Value]) -> Value:
    """Lower the text of the locale that the skill was launched in. `given` is a text, or a dict of texts by locale."""
    texts = by_locale(cx.world, given, cx.where).values() if isinstance(given, Mapping) else [localised(cx, given)]
    cases = [(ops.compare("==", LOCALE, n), partial(lower, text)) for n, text in enumerate(texts)]
    return flow.choose(cx, list(cases))


def spoken(cx: Context, given: Value) -> Value:
    """What `game.say` is given, as text in the player's locale."""
    return in_locale(cx, given, partial(formatted, cx))


def localised(cx: Context, value: Value) -> Value:
    """The player's entry of a dict by locale, even of one that is chosen during play. Other values stay as they are."""
    held = peek(cx, value)
    if _is_by_locale(held):
        return in_locale(cx, held, partial(formatted, cx))
    if not isinstance(held, Expr):
        return value
    if held.type.kind == "symbol" and any(_is_by_locale(cx.world.symbols[n]) for n in held.type.options):
        return unless_none(
            cx, value, lambda each: split(cx, to_expr(cx, each), lambda one: formatted(cx, localised(cx, one))), None
        )
    if held.type.cls is Dict and all(part.item.kind == "str" for part in held.type.items):
        locale = _locale(cx, cx.game)
        return unless_none(cx, value, lambda texts: cx.call(formats.in_locale, texts, locale, LOCALES), None)
    return value


def _chosen(cx: Context, symbol: Value) -> Value:
    return split(cx, to_expr(cx, symbol), lambda each: formatted(cx, localised(cx, each)))


def _is_by_locale(value: Value) -> bool:
    return isinstance(value, Mapping) and any(key in LOCALES for key in value)
