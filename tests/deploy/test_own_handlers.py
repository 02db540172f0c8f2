"""A game whose server.py has handlers of its own, and the code in docs/server.md."""

import re
import runpy
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

from apl_sprites.cli import app
from apl_sprites.errors import GameError, GameFault
from apl_sprites.testing import Alexa, play

MANUAL = (Path(__file__).parents[2] / "docs/server.md").read_text("utf-8")
DARTS, LEADERBOARD, HINT, SHOP, SHOP_TEST = re.findall(r"^```python\n(.*?)^```", MANUAL, re.M | re.S)
GAME = """
from enum import Enum
from apl_sprites import Game, command, saved

class Hat(Enum):
    NONE = 0
    TOP_HAT = 1

class Party(Game):
    name = "owl party"
    cheers, hat = 0, Hat.NONE
    visits = saved(0)

    def start(self):
        self.visits += 1

    @command()
    def cheer(self, times: int = 1, hat: Hat = Hat.NONE):
        self.cheers, self.hat = self.cheers + times, hat

game = Party()
"""
OWN_DOCUMENT = """
document = {"type": "APL", "version": "2024.1", "mainTemplate": {"item": {"type": "Pager", "id": "p"}}}
given.response_builder.add_directive(RenderDocumentDirective("mine", document))
return given.response_builder.add_directive(ExecuteCommandsDirective([{"type": "AutoPage"}], "mine")).response
"""
OWN_LAUNCH = "return given.response_builder.speak('Hello family').ask('Ready?').response"


def write(folder, game, server):
    (folder / "game.py").write_text(game)
    (folder / "server.py").write_text(server)
    return folder / "game.py"


def party(folder, mine, launch=None):
    """`mine` and `launch` are the bodies of the handlers for "do my thing" and for a launch."""
    lines = [
        "from ask_sdk_core.utils import is_intent_name, is_request_type",
        "from ask_sdk_model.interfaces.alexa.presentation.apl import ExecuteCommandsDirective, RenderDocumentDirective",
        "from apl_sprites.alexa import launch, send",
        "INTENTS = {'MineIntent': ['do my thing']}",
        f"def mine(given):\n{textwrap.indent(mine, '    ')}",
        f"def opening(given):\n    {launch}",
        "def add_handlers(skill):",
        "    skill.request_handler(is_intent_name('MineIntent'))(mine)",
        "    skill.request_handler(is_request_type('LaunchRequest'))(opening)" if launch else "",
    ]
    return write(folder, GAME, "\n".join(lines))


def test_the_manuals_leaderboard_is_shared(tmp_path):
    path = write(tmp_path, DARTS, LEADERBOARD)
    first = play(path, store={"best en-US": {"Bo": 30}})
    for p, throws in [(first, 2), (play(path, store=first.store), 1)]:
        for phrase in [*["throw"] * throws, "finish"]:
            p.say(phrase)
        assert p.until(lambda p=p: p.game.board) == "Ann 40\nBo 30"
    assert play(path).store.top("best en-US") == []


def test_the_manuals_hint_gives_a_command(tmp_path):
    p = play(write(tmp_path, DARTS, LEADERBOARD + HINT))
    assert p.say("give me a hint") == "Like this."
    p.until(lambda: p.game.score == 20)
    assert p.say("give me a hint") == "Once more."


def test_the_manuals_purchase(tmp_path):
    write(tmp_path, DARTS, LEADERBOARD + SHOP)
    (tmp_path / "test_shop.py").write_text(SHOP_TEST)
    runpy.run_path(str(tmp_path / "test_shop.py"))["test_the_golden_dart_can_be_bought"]()


def test_nothing_local_calls_amazon(tmp_path):
    p = play(write(tmp_path, DARTS, LEADERBOARD + SHOP))
    with pytest.raises(GameFault, match=r"(?s)server.py:\d+.*only a deployed skill.*apis="):
        p.say("buy the golden dart")


def test_commands_arrive_with_their_arguments(tmp_path):
    p = play(party(tmp_path, "send(given, 'cheer')\nreturn send(given, 'cheer', times=3, hat='TOP_HAT')"))
    p.say("do my thing")
    p.until(lambda: p.game.cheers == 4)
    assert (p.game.hat, p.game.visits) == ("TOP_HAT", 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("'cheeer'", 'no command by the name "cheeer"'),
        ("'cheer', count=1", 'takes no "count"'),
        ("'cheer', times='${1}'", 'cannot take this "times"'),
        ("'cheer', hat='cap'", "one of NONE, TOP_HAT"),
    ],
)
def test_a_wrong_command_names_its_line(tmp_path, call, message):
    p = play(party(tmp_path, f"return send(given, {call})"))
    with pytest.raises(GameFault, match=f"server.py:6: .*{re.escape(message)}"):
        p.say("do my thing")


def test_a_launch_keeps_the_saves_and_what_the_handler_said(tmp_path):
    p = play(party(tmp_path, "given.response_builder.speak('Thanks <break/>&amp; enjoy.')\nreturn launch(given)"))
    welcome = p.speech[0]
    p.step()
    assert p.say("do my thing") == f"Thanks & enjoy. {welcome}"
    p.until(lambda: p.game.visits == 2)


@pytest.mark.parametrize("sign", ["on time", "early", "never"])
def test_a_game_that_speaks_waits_for_what_the_handler_said(tmp_path, sign):
    thanks = "Thank you very much indeed. " * 8
    path = party(tmp_path, "pass", f"given.response_builder.speak('{thanks}'); return launch(given)")
    path.write_text(GAME.replace("self.visits += 1", "self.say('Party time.')"))
    p = play(path, alexa=Alexa(sign))
    p.until(lambda: "Party time." in p.speech)
    assert p.speech[0].startswith(thanks)
    assert p.cut_off == []


def test_an_own_launch_leaves_the_game_to_be_started(tmp_path):
    p = play(party(tmp_path, "return send(given, 'cheer')", OWN_LAUNCH))
    p.wait(1)
    assert (p.speech[0], p.showing, p.labels) == ("Hello family", False, [])
    with pytest.raises(GameError, match="The game is not on the screen"):
        p.game  # noqa: B018
    p.say("do my thing")
    p.until(lambda: p.game.cheers == 1)


def test_an_own_document_replaces_the_game(tmp_path):
    p = play(party(tmp_path, OWN_DOCUMENT))
    p.say("do my thing")
    p.tap(10, 10)
    p.wait(1)
    assert not p.showing
    p.say("start over")
    assert p.showing


@pytest.mark.parametrize("launch", [None, OWN_LAUNCH])
def test_check_and_record_take_own_handlers(tmp_path, launch):
    game = str(party(tmp_path, OWN_DOCUMENT, launch))
    for arguments in (["check", game], ["record", game, "-o", str(tmp_path / "x.png"), "--do", "0.1 say do my thing"]):
        result = CliRunner().invoke(app, arguments)
        assert (result.exit_code, result.exception) == (0, None)
