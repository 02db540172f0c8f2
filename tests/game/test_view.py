"""The view as IR: what `--ir` prints, what passes make of it, and the game's component apart from its document."""

import textwrap

import pytest
from PIL import Image

from apl_sprites import compiler
from apl_sprites.compiler.backend.drawing import Drawing
from apl_sprites.compiler.backend.expressions import Writer
from apl_sprites.compiler.backend.game import Host, game_component
from apl_sprites.compiler.backend.geometry import Room
from apl_sprites.compiler.backend.names import Names
from apl_sprites.compiler.engine import assemble
from apl_sprites.compiler.engine.view import view_of
from apl_sprites.compiler.loading import load
from apl_sprites.compiler.passes import optimise
from apl_sprites.simulator import open_engine
from apl_sprites.testing import play

GAME = """\
from apl_sprites import Game, Label, Sheet, Sprite, command


class Dot(Sprite):
    sheet = Sheet("dots.png", columns=2)
    pool = 4
    age = 0

    def update(self):
        self.x += 2
        self.age += 1
        self.opacity = 1 - self.age / 100
        self.frame = self.age % 2


class Test(Game):
    name = "dot test"
    size = (100, 50)
    background = "navy"
    hud = [Label("{score}", at=(0, 0), size=10)]
    score = 0
    seen = [1]

    def start(self):
        Dot.spawn(x=10, y=20)

    @command(key="Space", button="Go")
    def go(self):
        self.score += 1
        self.seen = [self.score]
{more}

game = Test()
"""


@pytest.fixture
def written(tmp_path):
    Image.new("RGBA", (16, 8), "red").save(tmp_path / "dots.png")

    def write(more=""):
        (tmp_path / "game.py").write_text(GAME.replace("{more}", textwrap.indent(textwrap.dedent(more), "    ")))
        return tmp_path / "game.py"

    return write


def section(text, heading):
    return next(part for part in text.split("\n\n") if part.startswith(heading)).strip().splitlines()[1:]


def lowered(path):
    game, namespace, _ = load(path)
    world, program = assemble(game, namespace)
    program.view = view_of(world)
    return world, program


def test_the_ir_prints_the_view_and_the_controls(written):
    text = compiler.explain(written(), without=["lift"])
    assert section(text, "view:") == [
        "    Rectangle(color='#000080')",
        "    Slots(id='Dot', pool=Dot, has_queue=False)",
        "        Window(at=[-4, self.y + -4], size=[8, 8], offset=[self.x, 0], opacity=self.opacity, visible=self.born,"
        " atlas=a0, frames=[0, 1], frame=self.frame)",
        "    Text(id='label', size=[100, 50], text=Test.label0, color='#ffffff', font_size=10, align=[0, 0])",
    ]
    assert "    Space: Key(press=((0,),))" in section(text, "controls:")


def test_lifting_points_the_view_at_the_fields_new_home(written):
    window = section(compiler.explain(written()), "view:")[2]
    assert "offset=[self.now[" in window
    assert "self.x" not in window


def test_range_propagation_reaches_the_queries(written):
    source = written("@property\ndef is_negative(self):\n    return self.score < 0")
    on, off = (compiler.build(source, without).classes["Test"]["properties"] for without in ([], ["range_propagation"]))
    assert on["is_negative"]["expression"] == "false"
    assert "<" in off["is_negative"]["expression"]


def test_a_property_that_would_change_a_fields_type_leaves_the_game_alone(written):
    plain = compiler.build(written())
    more = """
        @property
        def meddling(self):
            self.score = None
            self.seen = [0.5, 1, 2]
            return 1

        @property
        def total(self):
            found = []
            found.append(self.score)
            if self.score:
                found.append(1.5)
            return len(found)
    """
    rich = compiler.build(written(more))
    assert (rich.document, rich.tables) == (plain.document, plain.tables)
    with play(rich) as p:
        p.press("Space")
        p.step()
        assert p.game.total == 2


def test_only_a_game_that_reads_the_finger_follows_it(written):
    assert "onMove" not in str(compiler.build(written()).document)
    assert "onMove" in str(compiler.build(written("def update(self):\n    self.score = int(self.pointer_x)")).document)


def test_the_component_runs_in_a_box_of_another_document(written):
    world, program = lowered(written())
    optimise(program, world)
    drawing = Drawing(program.view, Writer(Names()), Room("across_", "down_", "unit"), {})
    game, commands = game_component(program, drawing, Host([], [], lambda effect, values: []))
    room = [{"name": name, "value": value} for name, value in {"across_": 300, "down_": 100, "unit": 2}.items()]
    page = {"type": "Container", "width": 900, "height": 400, "bind": room}
    box = {"position": "absolute", "left": 40, "top": 0, "width": 300, "height": 100}
    main = {"parameters": ["T", "assets", "launch"], "item": page | {"item": game | box}}
    document = {"type": "APL", "version": "2024.3", "layouts": drawing.layouts, "commands": commands}
    assert not any(word in str(game) for word in ("viewport", "SetFocus", "handleKey", "SendEvent"))
    sources = {"T": drawing.writer.tables, "assets": {"a0": "dots.png"}, "launch": {"seed": 1, "locale": 0}}
    engine = open_engine(document | {"mainTemplate": main}, sources)
    engine.advance(5 * 1000 / world.fps + 1)
    boxes = {item["id"]: item["box"] for item in engine.draw()}
    [dot] = [item["box"] for item in engine.draw() if item["type"] == "Container" and item["box"][2:] == [16, 16]]
    engine.close()
    assert boxes["stage"] == [90, 0, 200, 100]
    assert dot[:2] == [90 + 2 * (10 + 5 * 2 - 4), 2 * (20 - 4)]
