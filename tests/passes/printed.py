"""The printed IR of a small game, before and after one pass."""

import re
import tempfile
import textwrap
from pathlib import Path

from apl_sprites.compiler.engine import assemble
from apl_sprites.compiler.ir import walk
from apl_sprites.compiler.ir.printer import Printer
from apl_sprites.compiler.loading import load
from apl_sprites.compiler.passes import run_passes


def paused_at(source, name, without=()):
    """The program as the pass first gets it, and the passes that are still to run."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.py")
        path.write_text(source, "utf-8")
        game, namespace, _ = load(path)
        world, program = assemble(game, namespace)
    passes = run_passes(program, world, without)
    assert name in passes
    return program, passes


def printed(program, *headings):
    """The sections whose headings hold these words, without the numbers of lines, faults, blocks and namesakes."""
    text = re.sub(r"  # .*|(?<=fault)\[\d+\]|(?<=block)\d+|#\d+", "", Printer().program(program))
    return "\n".join(part.strip() for part in text.split("\n\n") if any(h in part.split("\n")[0] for h in headings))


def around(name, source, *headings, without=()):
    """Before and after a pass of the pipeline."""
    program, passes = paused_at(source, name, without)
    before = printed(program, *headings or ["Test_step:"])
    next(passes, None)
    return before, printed(program, *headings or ["Test_step:"])


def around_call(change, source, first=lambda body: body):
    """Before and after one of the passes that clean up. `first` prepares the body."""
    program, _ = paused_at(source, "cleanup")
    [step] = [each for each in walk.reachable(program.tick) if each.name == "Test_step"]
    step.body = first(step.body)
    before = printed(program, "Test_step:")
    step.body = change(step.body)
    return before, printed(program, "Test_step:")


def expected(text):
    """Two listings, with a line of dashes between them."""
    return tuple(part.strip() for part in textwrap.dedent(text).split("\n---\n"))
