"""What goes into `lambda/`: the compiled game, the handlers and the ASK SDK."""

import json
import marshal
import sys
import warnings
from collections.abc import Iterator
from importlib import metadata, resources
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path

from apl_sprites.alexa.hosted import PROGRAM_FILE
from apl_sprites.alexa.program import Program
from apl_sprites.deploy.data_files import RESERVED
from apl_sprites.deploy.server_code import RUNTIME_PACKAGES, ServerCode
from apl_sprites.errors import BuildError, GameError, Where

SDK = ("ask-sdk-core", "ask-sdk-model", "ask-sdk-runtime", "python-dateutil", "six")
HTTP = ("requests", "certifi", "charset-normalizer", "idna", "urllib3")
"""The SDK needs these only to call Alexa's services, which only a server.py can do."""
NOT_PORTABLE = (".pyc", ".so", ".pyd")
CHECKED_BY_HASH = (0b11).to_bytes(4, "little")
MAX_SERVER_BYTES = 200_000_000  # Lambda takes 250 MB in all.


def template(name: str) -> bytes:
    """A file of `lambda_deploy/`."""
    return resources.files("apl_sprites.lambda_deploy").joinpath(name).read_bytes()


def function_files(program: Program, server: ServerCode) -> dict[str, bytes]:
    """The content of each file, by its path in `lambda/`."""
    root = Path(__file__).parents[2]
    packages = [root / package.replace(".", "/") for package in RUNTIME_PACKAGES]
    runtime = [root / "apl_sprites/limits.py", *(file for package in packages for file in package.glob("*.py"))]
    files = {
        PROGRAM_FILE: json.dumps(program, separators=(",", ":")).encode(),
        "lambda_function.py": template("lambda_function.py"),
        "apl_sprites/__init__.py": b'"""The part of apl-sprites that answers Alexa."""\n',
        **{file.relative_to(root).as_posix(): file.read_bytes() for file in runtime},
        **{path: content for name in SDK + (HTTP if server.module else ()) for path, content in _installed(name)},
    }
    taken = {path.partition("/")[0].removesuffix(".py") for path in files if path.endswith(".py")}
    sizes = {file: file.stat().st_size for file in server.files}
    if sum(sizes.values()) > MAX_SERVER_BYTES:
        cause = f"with this file, server.py's files are over {MAX_SERVER_BYTES:,} bytes, which a Lambda cannot hold"
        raise BuildError(Where(str(max(sizes, key=sizes.__getitem__))), cause, "Fetch it from S3, or move it away.")
    for file in server.files:
        path = file.relative_to(server.path.parent).as_posix()
        if path.partition("/")[0].removesuffix(".py") in taken:
            raise BuildError(Where(str(file)), "has the name of a module that the Lambda needs", "Rename it.")
        if path in RESERVED:
            raise BuildError(Where(str(file)), "is named in server.py, but the Lambda reserves that name", "Rename it.")
        try:
            files[path] = file.read_bytes()
        except OSError as error:
            raise BuildError(Where(str(file)), f"cannot be read: {error.strerror}", "server.py names it.") from None
    return files


def bytecode(folder: Path) -> Iterator[tuple[Path, bytes | None]]:
    """Each .pyc that must change so that every module in the folder has one, with None for one to remove.

    Lambda cannot write them, and zipping changes the times that ordinary ones go by. These go by a hash (PEP 552).
    """
    spare = set(folder.rglob("__pycache__/*.pyc"))
    for file in sorted(folder.rglob("*.py")):
        source = file.read_bytes()
        header = MAGIC_NUMBER + CHECKED_BY_HASH + source_hash(source)
        cached = file.parent / "__pycache__" / f"{file.stem}.{sys.implementation.cache_tag}.pyc"
        if not (cached in spare and cached.read_bytes().startswith(header)):
            try:
                with warnings.catch_warnings(action="ignore"):
                    code = compile(source, file.relative_to(folder), "exec", dont_inherit=True, optimize=0)
            except SyntaxError as error:
                raise GameError(Where(str(file), error.lineno or 0), error.msg, "Mend it, or delete it.") from None
            yield cached, header + marshal.dumps(code)
        spare.discard(cached)
    yield from ((file, None) for file in spare)


def _installed(name: str) -> Iterator[tuple[str, bytes]]:
    """A library as it is installed here, with its licence, less its scripts and what suits only this machine."""
    files = metadata.files(name)
    if not files:
        raise GameError(None, f"{name} was installed with no list of its files.", "Use a virtual environment, and pip.")
    for file in files:
        about_install = file.parts[0].endswith(".dist-info") and file.name in ("RECORD", "WHEEL", "direct_url.json")
        if not (file.parts[0] in ("..", "bin") or file.suffix in NOT_PORTABLE or about_install):
            is_index = file.parts[0] == "ask_sdk_model" and file.name == "__init__.py"
            yield file.as_posix(), _lazy(file.read_binary()) if is_index else file.read_binary()


def _lazy(index: bytes) -> bytes:
    """The packages of `ask_sdk_model` import all their classes, some hundreds, and a launch needs a dozen."""
    return index.replace(b"\nfrom .", b"\nlazy from .") + b"\n# Changed by apl-sprites: these imports are lazy.\n"
