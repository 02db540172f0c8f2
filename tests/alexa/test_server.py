import sys
import textwrap

import pytest

from apl_sprites.bundle import EVENT, GAME
from apl_sprites.bundle.messages import Call, Reply, Report, Screen, pack
from apl_sprites.bundle.text import to_device
from apl_sprites.errors import BuildError, GameFault
from apl_sprites.testing.conversation import Conversation
from tests.alexa.handmade import INT, TEXT, bundle, call, command, entries, serialize

RANK = call("rank", INT)
OWN_HANDLER = """
    from ask_sdk_core.utils import is_intent_name
    from apl_sprites.alexa import player_of

    INTENTS = {"HintIntent": ["give me a hint", {"en-US": ["any clue"]}]}

    def add_handlers(skill):
        @skill.request_handler(is_intent_name("HintIntent"))
        def hint(handler_input):
            session = handler_input.attributes_manager.session_attributes
            session["hints"] = session.get("hints", 0) + 1
            score = player_of(handler_input).fields["score"]
            user = handler_input.request_envelope.context.system.user.user_id
            return handler_input.response_builder.speak(f"{user} &amp; {score}<break/> {session['hints']}").response
"""


def talk(folder, source, *calls):
    folder.mkdir(exist_ok=True)
    (folder / "server.py").write_text(textwrap.dedent(source).lstrip())
    game = bundle(command(1, "jump"), folder=folder, calls=calls, exposed={"score": INT})
    return Conversation(
        game, context=lambda: {"entities": [{"id": GAME, "value": serialize(pack(Screen(0, [], [12], "")))}]}
    )


def ask(conversation, *arguments):
    conversation.launch()
    return entries(conversation.event([EVENT, pack(Report(0, [pack(Call(5, 0, list(arguments)))], 0))]).directives)


def test_a_function_gets_python_values_and_its_text_stays_text(tmp_path):
    source = """
        def greet(name, *, player):
            return f"{name} {player.id} {player.locale} {player.fields['score']} " + "${1+1}"
    """
    replies = ask(talk(tmp_path, source, call("greet", TEXT, result=TEXT)), to_device("it's"))
    assert replies == [(GAME, [pack(Reply(5, to_device("it's player en-US 12 ${1+1}")))])]


def test_an_answer_to_an_earlier_launch_does_not_reach_this_one(tmp_path):
    conversation = talk(tmp_path, "def rank(n): return n", RANK)
    token = conversation.launch().directives[0]["token"]
    conversation.launch()
    arguments = [EVENT, pack(Report(0, [pack(Call(5, 0, [1]))], 0))]
    reply = conversation._send({"type": "Alexa.Presentation.APL.UserEvent", "token": token, "arguments": arguments})
    assert ([each["token"] for each in reply.response["response"]["directives"]], reply.directives) == ([token], [])


def test_each_game_has_its_own_neighbours(tmp_path):
    conversations = []
    for factor in (2, 3):
        (tmp_path / str(factor)).mkdir()
        (tmp_path / str(factor) / "rules.py").write_text(f"FACTOR = {factor}")
        source = "def rank(n):\n    import rules\n    return n * rules.FACTOR"
        conversations.append(talk(tmp_path / str(factor), source, RANK))
    assert [ask(each, 10)[0][1][0][2] for each in conversations * 2] == [20, 30, 20, 30]
    assert not {"rules", "server"} & sys.modules.keys()


def test_ordinary_handlers_see_the_game_and_the_session(tmp_path):
    conversation = talk(tmp_path, OWN_HANDLER)
    conversation.launch()
    assert conversation.say("give me a hint").speech == "player & 12 1"
    assert entries(conversation.say("jump").directives) == [("Hero", [[1]])]
    assert conversation.say("any clue").speech == "player & 12 2"


def test_no_handler_can_keep_a_player_in(tmp_path):
    source = """
        def add_handlers(skill):
            skill.request_handler(lambda _: True)(lambda given: given.response_builder.speak("Mine").response)
    """
    conversation = talk(tmp_path, source)
    assert conversation.say("help").speech == "Mine"
    assert conversation.say("stop").ended


def test_an_exception_names_its_line(tmp_path):
    with pytest.raises(GameFault, match=r"server.py:2: ZeroDivisionError"):
        ask(talk(tmp_path, "def rank(n):\n    return 1 // n", RANK), 0)


def test_a_wrong_result_names_the_call(tmp_path):
    with pytest.raises(GameFault, match=r"game.py:70: rank in server.py returned .* expected a number, not str"):
        ask(talk(tmp_path, "def rank(n): return 'first'", RANK), 0)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def rnak(n): pass", r'(?s)game.py:70: server.py has no function "rank".*Did you mean "rnak"'),
        ("def rank(): pass", r"game.py:70: rank\(\) in server.py cannot take this call"),
        ("async def rank(n): pass", "is async"),
        ("x = 1\ndef rank(n:", r"server.py:2: SyntaxError"),
        ("import no_such_library", r"server.py:1: ModuleNotFoundError"),
        ("import game", "imports game.py"),
        ("from apl_sprites import Sprite", "imports apl_sprites"),
        ("rank = abs\nINTENTS = {'Hop': ['jump']}", "is taken by Hero.act1"),
        ("rank = abs\nINTENTS = {'Hop': {'ja-JP': 'ホップ'}}", "no en-US phrase"),
        ("rank = abs\ndef add_handlers(skill):\n    skill.nothing()", r"server.py:3: AttributeError"),
        ("rank = abs\ndef add_handlers(): pass", r"add_handlers\(\) in server.py cannot take"),
    ],
)
def test_a_faulty_server_is_refused_at_once(tmp_path, source, message):
    (tmp_path / "game.py").write_text("")
    with pytest.raises(BuildError, match=message):
        talk(tmp_path, source, RANK)


def test_a_missing_server_is_refused(tmp_path):
    with pytest.raises(BuildError, match=r"game.py:70: there is no server.py"):
        Conversation(bundle(folder=tmp_path, calls=[RANK]))
