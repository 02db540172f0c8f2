"""Builds a game for the preview. It runs in a worker process."""

import linecache
import traceback
import warnings
from pathlib import Path
from typing import NamedTuple

from apl_sprites.bundle import Bundle
from apl_sprites.bundle.sources import fingerprint
from apl_sprites.errors import GameError, GameWarning, Where
from apl_sprites.voice import Model
lazy from apl_sprites import compiler
lazy from apl_sprites.compiler.reading import noting_reads
lazy from apl_sprites.deploy.program import model_of
lazy from apl_sprites.deploy.server_code import ServerCode


class Build(NamedTuple):
    """A game that can be played. `models` has each locale's interaction model, and `digest` is of its sources."""

    bundle: Bundle
    models: dict[str, Model]
    digest: object


class BuildResult(NamedTuple):
    """A build or an error, with the warnings, and the files and folders that bear on it."""

    build: Build | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    sources: frozenset[Path] = frozenset()


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, GameError) else "".join(traceback.format_exception(error))


def build(path: Path) -> BuildResult:
    linecache.clearcache()  # Messages quote the line as it is now.
    with warnings.catch_warnings(record=True, action="always", category=GameWarning) as caught:
        outcome = _attempt(path)
    texts = (str(GameError(Where(each.filename, each.lineno), str(each.message))) for each in caught)
    return outcome._replace(warnings=tuple(dict.fromkeys(texts)))


def _attempt(path: Path) -> BuildResult:
    reads: list[Path] = []
    try:
        with noting_reads(reads):
            bundle = compiler.build(path)
            server = ServerCode(bundle)
        models = {locale: model_of(bundle, server, locale) for locale in bundle.skill["locales"]}
        sources = frozenset([*map(Path, bundle.sources), server.path, *server.files])
        return BuildResult(Build(bundle, models, fingerprint(sources)), sources=sources)
    except BaseException as error:
        # A search for a missing file lists the nearest folder that exists, so that is among the reads.
        modules = [*path.parent.glob("*.py"), *path.parent.glob("[!.]*/*.py")]
        blamed = [Path(error.where.file)] if isinstance(error, GameError) and error.where else []
        return BuildResult(error=describe(error), sources=frozenset([*reads, *modules, *blamed, path.parent]))
