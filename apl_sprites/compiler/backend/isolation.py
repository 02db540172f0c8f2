"""Renames all that a package shares with its host's document, so that nothing can clash with the host or with itself.

This works on the written JSON, and so needs no knowledge of what was written.
"""

from collections.abc import Callable
from typing import Any

from apl_sprites.bundle.package import own_name
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.commands import set_value
from apl_sprites.compiler.backend.tokens import objects_in


def rewritten(part: Any, change: Callable[[Json], Json]) -> Any:
    """A copy of some JSON with `change` applied to each object, from the inside out."""
    if isinstance(part, dict):
        return change({key: rewritten(value, change) for key, value in part.items()})
    return [rewritten(each, change) for each in part] if isinstance(part, list) else part


def _target(command: Json) -> str | None:
    """The id that a command names. Every `cmd` leads to the game's inbox, so the nearest will do for any of them."""
    target: str = command.get("componentId", "$")
    return None if target.startswith("$") or command.get("property") == "cmd" else target


def for_each_instance(parts: Json, game: str) -> Json:
    """Make each sequencer that of one component, and remove all ids.

    A component that commands aim at records its uid in a binding of the game, so each instance finds its own.
    """
    targets = sorted(set(filter(None, map(_target, objects_in(parts)))))

    def change(part: Json) -> Json:
        if "sequencer" in part:
            part["sequencer"] = own_name(game, part["sequencer"] + "${event.source.uid}")
        if target := _target(part):
            part["componentId"] = f"${{{target}_id}}"
        elif part.get("property") == "cmd":
            part.pop("componentId", None)
        if (name := part.pop("id", None)) in targets:
            part["onMount"] = [set_value(f"{name}_id", "${event.source.uid}"), *part.get("onMount", [])]
        if "handleTick" in part:
            part["bind"] += [{"name": f"{target}_id", "value": ""} for target in targets]
        return part

    return dict(rewritten(parts, change))


def with_own_names(layouts: Json, commands: Json, game: str) -> Json:
    """A package's sections, with the game's name in front of each layout and command. The layout "" is named `game`."""
    names = {name: own_name(game, name) if name else game for name in [*layouts, *commands]}

    def change(part: Json) -> Json:
        return part | {"type": names[part["type"]]} if part.get("type") in names else part

    return {
        section: {names[name]: rewritten(each, change) for name, each in definitions.items()}
        for section, definitions in {"layouts": layouts, "commands": commands}.items()
    }
