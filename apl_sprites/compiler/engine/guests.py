"""A guest is a game that is built as a package for another skill's document, with no skill of its own behind it."""

from apl_sprites.compiler.frontend.context import Context
from apl_sprites.compiler.model.facts import Fact
from apl_sprites.compiler.model.world import World

REMEDIES = {
    "say": "Call game.send_event(...), and have the host skill speak.",
    "ask": "Have the host skill ask, and pass the answer on as a command's argument.",
    "end": "Call game.send_event(...), and have the host skill end its session.",
    "speaking": "Declare talking = exposed(False), and have the host set that while Alexa speaks.",
    "ask_server": "Call game.send_event(...), and have the host skill answer with a command.",
    "saved": "Make it exposed, for the host skill to fill in, and tell the host of changes with game.send_event(...).",
}
"""For each thing that only a game's own skill can do, what a guest does instead."""


class IsGuest(Fact):
    """The game is being exported."""


def is_guest(world: World) -> bool:
    return world.solver.holds(IsGuest())


def needs_skill(cx: Context, feature: str) -> None:
    """Refuses one of REMEDIES in a guest."""
    if is_guest(cx.world):
        cx.refuse(f"{feature} needs the game's own skill, and an exported game has none", REMEDIES[feature])
