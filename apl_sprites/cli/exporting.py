"""`apl-sprites export`."""

import hashlib
import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from apl_sprites.cli.common import AssetsUrl, GameFile, asset_urls, protect, write_assets, write_whole
from apl_sprites.errors import GameError, Where
from apl_sprites.limits import RESPONSE_BYTES
lazy from apl_sprites import compiler
lazy from apl_sprites.bundle import Named, wire
lazy from apl_sprites.bundle.naming import signature
lazy from apl_sprites.bundle.package import Package, merged
lazy from apl_sprites.bundle.shapes import Json, Misfit, Shape
lazy from apl_sprites.deploy.json_files import read_json

SAMPLES: dict[str, object] = {"bool": True, "int": 1, "float": 1.5, "str": "text"}


def export(
    game: GameFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file to write.  [default: build/GAME-package.json beside the game]"),
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="DOC.json",
            help="Write a copy of this document with the package merged in, by default as build/DOC.json.",
        ),
    ] = None,
    assets_url: AssetsUrl = None,
) -> None:
    """Write an APL package that puts the game in a box of any skill's document."""
    url = asset_urls(assets_url)
    host = _read_host(into) if into else None
    package = compiler.export(game)
    output = output or game.parent / "build" / (into.name if into else f"{game.stem}-package.json")
    protect(package.sources, output)
    if into and output.resolve() == into.resolve():
        raise GameError(Where(os.path.abspath(into)), "is your own document, and is only read", "Give -o another name.")
    written = package.json(url)
    if into and host:
        try:
            written = merged(host, written, package.name)
        except Misfit as misfit:
            raise GameError(Where(os.path.abspath(into)), str(misfit), "Rename that, or the game's class.") from None
    notes = write_assets(package.assets.values(), output, assets_url)
    content = json.dumps(written, separators=(",", ":")).encode()
    write_whole(output, content)
    lines = [f"Wrote {output} ({len(content):,} bytes).", *notes]
    if host and (version := _document(written)["version"]) != _document(host).get("version"):
        lines.append(f"Its APL version is raised to {version}, which the game needs. Older devices will not show it.")
    if not into:
        lines += _importing(package, content, f"{(assets_url or 'https://example.com').rstrip('/')}/{output.name}")
    typer.echo("\n".join([*lines, *_usage(package)]), err=not output.is_file())
    if into and wire.size(written) > RESPONSE_BYTES:
        remedy = "Export without --into, then host that package and import it: it does not count towards the limit."
        typer.echo(f"\nWarning: a response of over {RESPONSE_BYTES // 1000} KB may be refused. {remedy}", err=True)


def _document(host: Json) -> Any:
    """The authoring tool's export has its document inside."""
    return host.get("document", host)


def _read_host(path: Path) -> Json:
    remedy = "Give --into the JSON of an APL document, or the authoring tool's export of one."
    host = read_json(path, remedy)
    document = _document(host)
    is_document = isinstance(document, dict) and document.get("type") == "APL" and "mainTemplate" in document
    if not is_document:
        cause = 'is not an APL document, with the type "APL" and a mainTemplate' if path.exists() else "does not exist"
        raise GameError(Where(os.path.abspath(path)), cause, remedy)
    for section in ("layouts", "commands"):
        if not isinstance(document.get(section, {}), dict):
            raise GameError(Where(os.path.abspath(path)), f'has "{section}" that are no JSON object', remedy)
    return host


def _shown(value: object) -> str:
    return "    " + json.dumps(value, ensure_ascii=False)


def _importing(package: Package, content: bytes, url: str) -> list[str]:
    """Devices cache a package by its name and by its URL, so both hold a hash."""
    digest = hashlib.sha256(content).hexdigest()[:12]
    entry = {"name": f"sprites-{digest}", "version": "1.0.0", "source": f"{url}?{digest}"}
    version = package.template["version"]
    return [
        f"\nServe it over HTTPS with CORS headers. Import it in a document of version {version} or later:\n",
        f'    "import": [{json.dumps(entry)}]',
    ]


def _usage(package: Package) -> list[str]:
    name = package.name.lower() if package.name.isascii() else "sprite"
    scale = 200 / max(package.size)
    width, height = (round(side * scale) for side in package.size)
    lines = ["\nPut it in your layout:\n", _shown({"type": package.name, "id": name, "width": width, "height": height})]

    def setting(property_: str, value: object) -> str:
        return _shown({"type": "SetValue", "componentId": name, "property": property_, "value": value})

    commands = {signature(each): setting("cmd", _sample_command(each)) for each in package.commands}
    lines += ["\nIts commands:\n"] * bool(commands) + [f"  {title}\n{line}" for title, line in commands.items()]
    lines += ["\nIts parameters, to give in the layout or to set later:\n", setting("paused", True)]
    for field, shape in package.parameters.items():
        lines.append(setting(field, _sample(shape)) if shape else f"    ({field} has a type that a host cannot give.)")
    return lines


def _sample_command(command: Named) -> object:
    arguments = {name: _sample(shape) for name, shape in command["arguments"].items()}
    return {"command": command["name"], "args": arguments} if arguments else command["name"]


def _sample(shape: Shape) -> object:
    match shape["kind"]:
        case "symbol":
            return next(iter(shape["names"].values()))
        case "tuple":
            return list(map(_sample, shape["items"]))
        case "list":
            return [_sample(shape["item"])]
    return SAMPLES[shape["kind"]]
