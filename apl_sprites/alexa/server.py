"""The user's server.py, as the handlers call it."""

import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from apl_sprites.alexa.player import Player
from apl_sprites.bundle import ServerCall
from apl_sprites.bundle.values import Misfit, to_held

ADD_HANDLERS = "add_handlers"


class WrongResult(Exception):
    """A function returned something that the game's `default=` does not stand for."""

    def __init__(self, call: ServerCall, misfit: Misfit) -> None:
        super().__init__(f"{call['function']} in server.py returned the wrong thing: {misfit}")
        self.call, self.misfit = call, misfit


def wants_player(function: Callable[..., Any]) -> bool:
    parameter = inspect.signature(function).parameters.get("player")
    return parameter is not None and parameter.kind is parameter.KEYWORD_ONLY


def answer(server: ModuleType | None, call: ServerCall, arguments: tuple[object, ...], player: Player) -> object:
    """The function's result, as the device holds it. With no `default=`, it must be None."""
    function = getattr(server, call["function"])
    named = call.get("keywords", [])
    split = len(arguments) - len(named)
    keywords = dict(zip(named, arguments[split:], strict=True))
    result = function(*arguments[:split], **keywords, **({"player": player} if wants_player(function) else {}))
    try:
        return to_held(result, call["result"])
    except Misfit as misfit:
        raise WrongResult(call, misfit) from None
