"""Text that is given for each locale."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.frontend.syntax import flow
from apl_sprites.compiler.ir import ops
from apl_sprites.compiler.ir.types import INT
from apl_sprites.compiler.model.values import Value
from apl_sprites.compiler.model.world import World
from apl_sprites.errors import BuildError, Where, did_you_mean
from apl_sprites.voice import LOCALES

DEFAULT = "en-US"
LOCALE = ops.outside("launch.locale", INT)


def locales_of(world: World) -> list[str]:
    return list(world.locales) or [DEFAULT]


def by_locale(world: World, given: Any, where: Where) -> dict[str, Any]:
    """A game has every locale that any of its texts names, so each text must have them all."""
    if not isinstance(given, Mapping):
        return dict.fromkeys(locales_of(world), given)
    for locale in given:
        if locale not in LOCALES:
            remedy = f"{did_you_mean(locale, LOCALES)} The locales are {', '.join(LOCALES)}.".strip()
            raise BuildError(where, f'there is no locale "{locale}"', remedy)
        if locale not in world.locales:
            world.locales[locale], world.changed = None, True
    for locale in locales_of(world):
        if locale not in given:
            raise BuildError(where, f'this text is missing for "{locale}"', f'Add "{locale}": "..." to it.')
    return {locale: given[locale] for locale in locales_of(world)}


def in_locale(cx: Context, given: Any, lower: Callable[[Value], Value]) -> Value:
    """Lower the text of the locale that the skill was launched in."""
    texts = by_locale(cx.world, given, cx.where).values() if isinstance(given, Mapping) else [given]
    cases = [(ops.compare("==", LOCALE, n), partial(lower, text)) for n, text in enumerate(texts)]
    return flow.choose(cx, list(cases))
