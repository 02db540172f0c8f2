"""The work that each benchmark scene makes an engine do. `python -m tests.speed.work` records it anew."""

import json
import os
from pathlib import Path
from unittest.mock import patch

from apl_sprites.compiler import build
from apl_sprites.simulator import Simulator
from apl_sprites.testing import Play

SCENES = Path(__file__).parents[2] / "benchmarks" / "scenes"
RECORDED = Path(__file__).with_name("work.json")
COUNT, TICKS = 40, 40


def scene(name, **settings):
    with patch.dict(os.environ, {key: str(value) for key, value in ({"COUNT": COUNT} | settings).items()}):
        return build(SCENES / f"{name}.py")


def work_of(bundle):
    with Play(bundle, open_engine=Simulator) as playing:
        playing.engine.work.reset()
        playing.step(TICKS)
        total = playing.engine.work.total
    return {
        "commands": total.commands + total.skipped,
        "bindings": total.bindings,
        "properties": total.properties,
        "bytes": len(json.dumps([bundle.document, bundle.tables])),
    }


if __name__ == "__main__":
    work = {path.stem: work_of(scene(path.stem)) for path in sorted(SCENES.glob("*.py"))}
    RECORDED.write_text(json.dumps(work, indent=1) + "\n")
