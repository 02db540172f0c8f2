"""What an export makes: a game as an APL package, for the document of any skill."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from apl_sprites.bundle import Asset, Named
from apl_sprites.bundle.shapes import Json, Misfit, Shape


def own_name(game: str, name: str) -> str:
    """That of one of a package's layouts, commands or sequencers. No class's name has a hyphen."""
    return f"{game}-{name}"


@dataclass(frozen=True)
class Package:
    name: str
    """That of the game's class, and of the layout that a host uses."""
    template: Json
    """The package, but for the URLs of its assets."""
    assets: dict[str, Asset]
    size: tuple[float, float]
    commands: list[Named]
    parameters: dict[str, Shape | None]
    """The exposed fields, with None for one that a host cannot set."""
    sources: list[str]

    def json(self, url: Callable[[Asset], str] = Asset.data_url) -> Json:
        layouts, inner = self.template["layouts"], own_name(self.name, "-game")
        urls = {"name": "assets", "default": {key: url(asset) for key, asset in self.assets.items()}}
        filled = layouts[inner] | {"parameters": [*layouts[inner]["parameters"], urls]}
        return self.template | {"layouts": layouts | {inner: filled}}


def merged(host: Json, package: Json, name: str) -> Json:
    """A document, or the authoring tool's export of one, with a package in it in place of any earlier export.

    Raises Misfit if the document has a layout of its own by the game's name.
    """
    if "document" in host:
        return host | {"document": merged(host["document"], package, name)}
    layouts = host.get("layouts", {})
    is_update = own_name(name, "-game") in layouts
    sections = {}
    for section in ("layouts", "commands"):
        own = host.get(section, {})
        kept = {key: each for key, each in own.items() if not (is_update and key.partition("-")[0] == name)}
        if clashes := kept.keys() & package[section]:
            raise Misfit(f'has "{min(clashes)}" among its own {section}')
        sections[section] = kept | package[section]
    versions = str(host.get("version")), package["version"]
    return host | {"version": max(versions, key=lambda text: [*map(int, re.findall(r"\d{1,6}", text))])} | sections
