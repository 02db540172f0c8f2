"""Small documents that play host to exported games."""

import os
import textwrap

import pytest

from apl_sprites import compiler
from apl_sprites.simulator import SEND_EVENT, Screen
from tests.game import helpers

SCREEN = Screen(800, 400)
TICK = 50
needs_amazon = pytest.mark.skipif(not os.environ.get("APL_PROBE"), reason="needs Amazon's engine, named by APL_PROBE")


def written(source):
    """A game's file, beside two cells of art and two sounds."""
    path = helpers.file("cells.png", helpers.strip(2)).with_name("game.py")
    for name in ("tune.mp3", "beep.mp3"):
        path.with_name(name).write_bytes(b"ID3\4" + name.encode())
    imports = "from enum import Enum\nfrom typing import Literal\nimport random\nfrom apl_sprites import *\n"
    path.write_text(imports + textwrap.dedent(source), "utf-8")
    return path


def exported(source):
    return compiler.export(written(source)).json(lambda asset: f"https://example.com/{asset.source}")


def show(open_engine, packages, *items, **more):
    """An engine for a column of items. `more` goes in the column, apart from `document`."""
    imports = [{"name": f"p{number}", "version": "1.0.0"} for number in range(len(packages))]
    document = {"type": "APL", "version": "2024.2", "import": imports, **more.pop("document", {})}
    column = {"type": "Container", "width": "100%", "height": "100%", "items": list(items), **more}
    named = {each["name"]: package for each, package in zip(imports, packages, strict=True)}
    engine = open_engine(document | {"mainTemplate": {"item": column}}, None, named, SCREEN)
    engine.advance(1)
    return engine


def put(target, value, name="cmd"):
    return {"type": "SetValue", "componentId": target, "property": name, "value": value}


def call(target, command, **arguments):
    return put(target, {"command": command, "args": arguments})


def run(engine, *commands, ticks=1):
    if commands:
        engine.execute(list(commands))
    engine.advance(ticks * TICK, TICK)


def texts(engine):
    return [item["text"] for item in engine.draw() if item["type"] == "Text"]


def events(engine):
    return [(each["source"]["id"], *each["arguments"]) for each in engine.take_events() if each["type"] == SEND_EVENT]
