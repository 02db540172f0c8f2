"""An example twice over: in its own document, and exported into a box where that has its stage."""

import json
import random
import re
import shutil
from pathlib import Path

from apl_sprites import compiler
from apl_sprites.bundle.naming import queue_for
from apl_sprites.bundle.package import merged
from apl_sprites.compiler.backend.package import SEED
from apl_sprites.simulator import Simulator

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    path
    for pattern in ("skill/game.py", "examples/*/game.py", "examples/mascot/mascot.py")
    for path in sorted(ROOT.glob(pattern))
    if not re.search(r"\.ask\(|ask_server\(", path.read_text("utf-8"))
]


def url(asset):
    return f"https://example.com/{asset.name}"


class Pair:
    def __init__(self, path, scratch):
        """What the game saves becomes exposed, and what it says becomes an event."""
        copy = shutil.copytree(path.parent, scratch / "game") / path.name
        source = path.read_text("utf-8").replace(" saved(", " exposed(").replace(".say(", ".send_event('say', ")
        copy.write_text("from apl_sprites import exposed\n" + source, "utf-8")
        self.bundle, package = compiler.build(copy), compiler.export(copy)
        own = self.bundle.export(url, seed=7)
        self.own = own["document"], own["datasources"]
        with Simulator(*self.own) as engine:
            box = next(item["box"] for item in engine.draw() if item["id"] == "stage")
        guest = {"type": package.name, "id": "guest", "position": "absolute"}
        page = {"type": "Container", "item": guest | dict(zip(("left", "top", "width", "height"), box, strict=True))}
        document = merged({"type": "APL", "mainTemplate": {"item": page}}, package.json(url), package.name)
        self.guest = [json.loads(json.dumps(document).replace(json.dumps(SEED), "7"))]
        self.urls = set(map(url, package.assets.values()))

    def open(self, engine_class, is_guest):
        engine = engine_class(*(self.guest if is_guest else self.own))
        engine.advance(1)
        return engine

    def inputs(self, ticks, is_guest):
        """For each tick, the commands to run before it. There are two a second."""
        skill, dice = self.bundle.skill, random.Random(1)
        names = [each["name"] for each in skill["named"] if not each["required"]]
        for tick in range(ticks):
            chosen = [dice.choice(names)] if names and tick % (self.bundle.fps // 2) == 0 else []
            by_name = {"type": "SetValue", "componentId": "guest", "property": "cmd"}
            yield [by_name | {"value": name} if is_guest else queue_for(skill, name, {}) for name in chosen]

    def tick(self, engine, commands):
        if commands:
            engine.execute(commands)
        engine.advance(1000 / self.bundle.fps, 1000 / self.bundle.fps)
