"""Writes an ASK CLI project, or brings one up to date.

A record in the project says what was generated last time. Whatever differs from it is the user's edit, or ASK's.
An update is noted there as unfinished before any file changes, so that an interrupted one is never taken for an edit.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from apl_sprites.alexa.hosted import PROGRAM_FILE
from apl_sprites.bundle import Asset, Bundle
from apl_sprites.bundle.shapes import Json
from apl_sprites.compiler.backend import schema
from apl_sprites.deploy import icon
from apl_sprites.deploy.data_files import RECORD
from apl_sprites.deploy.delivery import deliver
from apl_sprites.deploy.function import bytecode, function_files, template
from apl_sprites.deploy.json_files import json_bytes, read_json
from apl_sprites.deploy.manifest import ICONS, manifest
from apl_sprites.deploy.merge import merge
from apl_sprites.deploy.program import local_handler, model_of, program_of
from apl_sprites.deploy.server_code import ServerCode
from apl_sprites.deploy.settings import RESOURCES, STACK, resources
from apl_sprites.deploy.trial import try_import
from apl_sprites.errors import GameError, Where


class Packaged(NamedTuple):
    """The files to upload, the edits of the user's that held back a change, and server.py's data files."""

    hosted: list[Asset]
    kept: list[str]
    data_files: list[Path]


def package(bundle: Bundle, folder: Path, write: Callable[[Path, bytes], None], profile: str = "default") -> Packaged:
    """Works out every change, makes them, and imports the function once. `write` must replace a file atomically."""
    folder = folder.absolute()
    record = _read_record(folder / RECORD)
    # Once there is a table it stays, or a build that briefly saved nothing would cut players off from their saves.
    server = ServerCode(bundle)
    saves = bool(record.get("saves") or bundle.skill["saved"])
    shared = bool(record.get("shared") or server.uses_store)
    profiles = list(dict.fromkeys([*record.get("profiles", ()), profile]))
    documents, files, hosted = _generate(bundle, server)
    documents[RESOURCES] = resources(folder, profiles, bundle.skill["locales"], saves, shared)

    update, earlier = _Update(folder), [record, *record.get("unfinished", ())]
    for name in {*documents, *(name for each in earlier for name in each.get("documents", ()))}:
        update.document(name, [each.get("documents", {}).get(name) for each in earlier], documents.get(name))
    for name in {*files, *(name for each in earlier for name in each.get("files", ()))}:
        update.file(name, [each.get("files", {}).get(name) for each in earlier], files.get(name))
    lasting = {"saves": saves, "shared": shared, "profiles": profiles}
    generated = {"documents": documents, "files": dict(sorted(update.digests.items()))}

    def apply(path: Path, content: bytes | None) -> None:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            write(path, content)

    write(folder / RECORD, json_bytes(record | lasting | {"unfinished": [*earlier[1:], generated]}))
    for change in update.changes:
        apply(*change)
    write(folder / RECORD, json_bytes(lasting | generated))
    for change in bytecode(folder / "lambda"):
        apply(*change)
    try_import(folder / "lambda")
    return Packaged(hosted, sorted(update.kept), server.data_files)


def _read_record(path: Path) -> Json:
    remedy = "Restore it. Without it, every file there counts as your own edit."
    record = read_json(path, remedy)

    def check(part: Json) -> None:
        fields = ("profiles", list, str), ("documents", dict, str), ("files", dict, str), ("unfinished", list, dict)
        for key, kind, item_kind in fields:
            items = part.get(key, kind())
            if not (isinstance(items, kind) and all(isinstance(item, item_kind) for item in items)):
                raise GameError(Where(str(path)), f'"{key}" is not as apl-sprites wrote it', remedy)
        for each in part.get("unfinished", ()):
            check(each)

    check(record)
    return record


def _generate(bundle: Bundle, server: ServerCode) -> tuple[dict[str, Json], dict[str, bytes], list[Asset]]:
    """Returns the JSON documents that are merged with users' edits, the other files, and the assets to host."""
    schema.check(bundle.document)
    delivery = deliver(bundle)
    local_handler(bundle, server, None)  # An add_handlers that raises is better found here than in the Lambda.
    documents = {"skill-package/skill.json": manifest(bundle.skill)}
    for locale in bundle.skill["locales"]:
        documents[f"skill-package/interactionModels/custom/{locale}.json"] = model_of(bundle, server, locale).json()
    program = program_of(bundle, server)
    program["document"], program["tables"] = delivery.document, delivery.tables
    hosted = list({asset.name: asset for asset in [*bundle.assets.values(), delivery.package] if asset}.values())
    portrait = icon.portrait(bundle)
    files = {
        STACK: template("skill-stack.yaml"),
        **{f"skill-package/{path}": icon.png(portrait, side) for path, side in ICONS.values()},
        **{f"lambda/{path}": content for path, content in function_files(program, server).items()},
        **{f"assets/{asset.name}": asset.content for asset in hosted},
    }
    return documents, files, hosted


class _Update:
    """Works out what to change in a project, from each file's earlier generated versions and its new one.

    The earlier versions are the last one that was finished, and any interrupted since. None stands for no file.
    `changes` are the files to write or remove, and `digests` are for the next record.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.changes: list[tuple[Path, bytes | None]] = []
        self.digests: dict[str, str] = {}
        self.kept: list[str] = []

    def document(self, name: str, earlier: list[Json | None], ours: Json | None) -> None:
        path = self._path(name)
        theirs = read_json(path, "Mend it, or delete it to have it written afresh.") if path.exists() else None
        clashes: list[str] = []
        merged = ours if theirs is None else merge(earlier, ours, theirs, clashes)
        self.kept += [f"{name}: {clash}" if clash else name for clash in clashes]
        if merged != theirs:
            self.changes.append((path, None if merged is None else json_bytes(merged)))

    def file(self, name: str, earlier: list[str | None], content: bytes | None) -> None:
        path = self._path(name)
        ours, theirs = _digest(content), _digest(path.read_bytes() if path.is_file() else None)
        base = earlier[0]
        if theirs in (None, ours, *earlier) or name == f"lambda/{PROGRAM_FILE}":
            if ours != theirs:
                self.changes.append((path, content))
            base = ours
        elif ours != base:
            self.kept.append(name)
        if base:
            self.digests[name] = base

    def _path(self, name: str) -> Path:
        if Path(name).anchor or ".." in Path(name).parts:
            cause = f'names "{name}", which is outside the project'
            raise GameError(Where(str(self._folder / RECORD)), cause, "Remove that entry.")
        return self._folder / name


def _digest(content: bytes | None) -> str | None:
    """Git may change line ends, which is no edit."""
    return None if content is None else hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
