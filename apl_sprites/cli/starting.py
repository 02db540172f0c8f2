"""`apl-sprites new`."""

import json
import os
import re
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast
lazy from importlib.resources import files

import typer
lazy from jinja2 import Environment, StrictUndefined

from apl_sprites.cli.common import write_whole
from apl_sprites.errors import GameError, listed
lazy from apl_sprites.bundle import Skill
lazy from apl_sprites.cli.calibration import workload
lazy from apl_sprites.voice.names import invocation_name


class Starter(StrEnum):
    """Each is a folder of `apl_sprites.templates`, but for the mascot, which is the example itself."""

    STARTER = "starter"
    QUIZ = "quiz"
    DEVICE_CHECK = "device-check"
    MASCOT = "mascot"


DEFAULT_NAMES = {
    Starter.STARTER: "hedgehog orchard",
    Starter.QUIZ: "owl quiz",
    Starter.DEVICE_CHECK: "sprite checkup",
}
"""The game's name, where its folder's is not one that Alexa would take."""


def new(
    name: Annotated[Path, typer.Argument(help="The folder to make, such as apple-hunt.")],
    template: Annotated[Starter, typer.Option(help="The game to start from.")] = Starter.STARTER,
) -> None:
    """Start a small game, with art and tests. No file is overwritten."""
    files = render(template, _invocation(name.resolve().name) or DEFAULT_NAMES.get(template, ""))
    if taken := [file for file in files if os.path.lexists(name / file)]:
        raise GameError(None, f"{name} already has {listed(taken)}, so nothing was written.", "Choose another name.")
    for file, content in files.items():
        write_whole(name / file, content)
    game = "mascot.py" if template is Starter.MASCOT else "game.py"
    typer.echo(f"Made {name}. Play it:\n\n    cd {shlex.quote(str(name))}\n    apl-sprites preview {game}\n")


def render(template: Starter, invocation: str) -> dict[str, bytes]:
    """The new folder's files, by name."""
    if template is not Starter.DEVICE_CHECK:
        return _filled(template, invocation=invocation)
    draft = _filled(template, invocation=invocation, base_walkers=1.0, turn_walkers=1.0)
    return _filled(template, invocation=invocation, **workload(draft))


def _filled(template: Starter, **values: object) -> dict[str, bytes]:
    jinja = Environment(keep_trailing_newline=True, undefined=StrictUndefined)
    jinja.filters["literal"] = lambda text: json.dumps(text, ensure_ascii=False)
    made = {}
    templates = files("apl_sprites.templates")
    folder = files("apl_sprites.mascot") if template is Starter.MASCOT else templates / template
    for file in [templates / "gitignore.jinja", *sorted(folder.iterdir(), key=str)]:
        if file.name.endswith(".jinja"):
            text = jinja.from_string(file.read_text("utf-8")).render(values)
            made[file.name.removesuffix(".jinja").replace("gitignore", ".gitignore")] = text.encode()
        elif file.is_file() and file.name != "__init__.py":
            made[file.name] = file.read_bytes()
    return made


def _invocation(folder: str) -> str | None:
    """The folder's words, if Alexa would take them as a skill's name."""
    words = " ".join(re.split(r"[-_\s]+", folder.lower())).strip()
    try:
        return invocation_name(cast(Skill, {"name": {"en-US": words}, "name_file": "", "name_line": 0}), "en-US")
    except GameError:
        return None
