"""Renames all that a package shares with its host's document, so that nothing can clash with the host or with itself.

Layouts and commands get the game's name in front. Each sequencer is that of one component. Ids go: a component that
commands aim at records its uid in a binding of the game, so each instance finds its own. This works on the written
JSON, and so needs no knowledge of what was written.
"""

from collections.abc import Iterator
from typing import Any

from apl_sprites.bundle.package import own_name
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend.commands import set_value


def _objects(part: Any) -> Iterator[Json]:
    if isinstance(part, dict):
        yield part
    for each in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _objects(each)


def _target(command: Json) -> str | None:
    """The id that a command names. Every `cmd` leads to the game's inbox, so the nearest will do for any of them."""
    target: str = command.get("componentId", "$")
    return None if target.startswith("$") or command.get("property") == "cmd" else target


def isolated(parts: Json, game: str, public: Json) -> Json:
    """`parts` has "layouts" and "commands". `public` is the one layout that keeps its name, which is `game`."""
    targets = sorted(set(filter(None, map(_target, _objects(parts)))))
    own = {*parts["layouts"], *parts["commands"]}

    def renamed(part: Any) -> Any:
        if not isinstance(part, dict):
            return list(map(renamed, part)) if isinstance(part, list) else part
        new = {key: renamed(value) for key, value in part.items() if key != "id"}
        if part.get("type") in own:
            new["type"] = own_name(game, part["type"])
        if "sequencer" in part:
            new["sequencer"] = own_name(game, part["sequencer"] + "${event.source.uid}")
        if target := _target(part):
            new["componentId"] = f"${{{target}_id}}"
        elif part.get("property") == "cmd":
            new.pop("componentId", None)
        if part.get("id") in targets:
            new["onMount"] = [set_value(f"{part['id']}_id", "${event.source.uid}"), *new.get("onMount", [])]
        if "handleTick" in part:
            new["bind"] += [{"name": f"{target}_id", "value": ""} for target in targets]
        return new

    layouts, commands = (
        {own_name(game, name): renamed(each) for name, each in parts[section].items()}
        for section in ("layouts", "commands")
    )
    return {"layouts": {game: renamed(public)} | layouts, "commands": commands}
