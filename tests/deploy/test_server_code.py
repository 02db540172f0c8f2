import pytest

from apl_sprites.errors import BuildError, GameFault
from apl_sprites.testing import play

GAME = """from apl_sprites import *
class G(Game):
    name = "card table"
    cards = []
    def start(self):
        self.cards = yield ask_server("deal", default=[0])
game = G()
"""


@pytest.mark.parametrize(
    ("answer", "message"),
    [("[7] * 300", "at most 256 items, not 300.*Return less"), ("['ace']", "not str.*the type of default=")],
)
def test_the_remedy_for_a_wrong_answer_fits_its_cause(tmp_path, answer, message):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "server.py").write_text(f"def deal(): return {answer}")
    with pytest.raises(GameFault, match=f"(?s)game.py:6: .*{message}"):
        play(tmp_path / "game.py").wait(3)


def test_a_server_that_python_cannot_read_is_named(tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "server.py").write_text("def deal(): return [1]", encoding="utf-16")
    with pytest.raises(BuildError, match=r"server.py: SyntaxError: .*null bytes"):
        play(tmp_path / "game.py")
