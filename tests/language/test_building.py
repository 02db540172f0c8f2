"""From files to IR and APL."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from apl_sprites import compiler
from apl_sprites.errors import BuildError, GameFault
from apl_sprites.testing import play
from tests.language.harness import build, indented, updating
from tests.language.programs import Writer, in_sprites
from tests.language.test_natural_python import CASES

MODULES = {
    "game.py": """
        import rules
        from apl_sprites import Game
        from cast.bats import Bat
        class Cave(Game):
            score = 0
            def start(self):
                Bat.spawn()
            def update(self):
                self.calls = rules.calls, len(rules.LOG)
        game = Cave()
    """,
    "rules.py": """
        calls, LOG = 0, []
        def worth(x):
            global calls
            calls += 1
            return 6 // (3 - x)
    """,
    "cast/bats.py": """
        from typing import TYPE_CHECKING
        from apl_sprites import Sprite
        from rules import LOG, worth
        if TYPE_CHECKING:
            from game import game
        class Bat(Sprite):
            def update(self):
                self.x += 1
                LOG.append(self.x)
                game.score += worth(self.x)
    """,
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(indented(text, 0) + "\n")
    return folder / "game.py"


def test_a_module_of_the_same_name_that_is_imported_already_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rules", textwrap)
    p = play(write(tmp_path, MODULES))
    p.step(2)
    assert p.game.score == 3 + 6
    assert sys.modules["rules"] is textwrap


def test_a_game_in_several_modules(tmp_path):
    p = play(write(tmp_path, MODULES))
    p.step(2)
    assert (p.game.score, p.game.calls) == (9, (1, 1))
    with pytest.raises(GameFault, match=r"rules\.py:5: division by zero"):
        p.step()


def test_a_module_is_read_again_for_each_build(tmp_path):
    compiler.build(write(tmp_path, MODULES))
    p = play(compiler.build(write(tmp_path, {"rules.py": MODULES["rules.py"].replace("6 //", "8 //")})))
    p.step()
    assert p.game.score == 4


def test_a_module_that_imports_the_game_is_told_what_to_do(tmp_path):
    with pytest.raises(BuildError, match=r"(?s)rules\.py:1.*TYPE_CHECKING"):
        compiler.build(write(tmp_path, MODULES | {"rules.py": "from game import game"}))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")]
)
def test_a_file_as_editors_save_it(tmp_path, encoding, newline):
    source = updating('self.text = f"""é{self.n}\n"""')
    (tmp_path / "game.py").write_text(source, encoding, newline=newline)
    assert compiler.build(tmp_path / "game.py").document == build(source).document


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_told_so(tmp_path, encoding):
    (tmp_path / "game.py").write_text(updating("self.text = 'é'"), encoding)
    with pytest.raises(BuildError, match=r"(?s)game\.py.*as UTF-8"):
        compiler.build(tmp_path / "game.py")


def test_the_ir_prints_with_types_and_lines(tmp_path):
    source = updating("if self.n > 2:\n    self.half = self.n / 2", "half = 0.0")
    (tmp_path / "game.py").write_text(source)
    line = source.splitlines().index("        self.n += 1") + 1
    wanted = f"""\
        n: int = n + 1  # game.py:{line}
        if n > 2:  # game.py:{line + 1}
            half: float = n / 2  # game.py:{line + 2}
    """
    assert indented(wanted.rstrip()) in compiler.explain(tmp_path / "game.py")


def test_output_is_the_same_in_every_process(tmp_path):
    sources = [in_sprites(Writer(1, yields=True).members())]
    sources += [updating(*textwrap.dedent(CASES[name]).split("---\n")) for name in ("closures", "a maze chase")]
    sources.append(updating("self.out = [w for w in WORDS if len(w) > self.n]", before="WORDS = {'ab', 'c', 'de'}"))
    paths = [write(tmp_path, {f"game{n}.py": source}).with_name(f"game{n}.py") for n, source in enumerate(sources)]
    program = """
        import sys
        from apl_sprites.compiler import build
        print([(made.document, made.tables, made.faults) for made in map(build, sys.argv[1:])])
    """
    command = [sys.executable, "-c", textwrap.dedent(program), *paths]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second


@pytest.mark.parametrize(
    "template",
    [
        "if self.n % 7 == {k}:\n    self.out += {k}",
        "if self.n > {k}:\n    total = total * 2 % 9 + {k}",
        "if self.n == {k}:\n    return",
    ],
)
@pytest.mark.parametrize("in_sprite", [False, True])
def test_output_grows_in_step_with_a_row_of_ifs(template, in_sprite):
    def size(count):
        body = "\n".join(["total = self.out", *(template.format(k=k) for k in range(count)), "self.out = total + 1"])
        members = f"n = a = out = 0\ndef update(self):\n    self.n += 1\n{indented(body)}"
        return len(json.dumps(build(in_sprites(members) if in_sprite else updating(body, "out = 0")).document))

    small, middle, large = map(size, (20, 60, 100))
    assert large - middle <= 1.25 * (middle - small) + 200
