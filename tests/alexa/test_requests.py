import copy
import json
import types

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apl_sprites.alexa.handler import WrongSkill
from apl_sprites.alexa.turn import APL
from apl_sprites.bundle import EVENT, GAME, HELP_EVENT, IDLE_SECONDS, MAX_REQUESTS, NUDGE, append
from apl_sprites.bundle.messages import TAGS, Call, Confirm, Say, Suspend
from apl_sprites.bundle.text import to_device
from apl_sprites.limits import RESPONSE_BYTES
from tests.alexa import handmade
from tests.alexa.handmade import INT, SECRETS, TEXT, Device, command, entries, envelope, intent, speech

SAY, CALL = TAGS[Say], TAGS[Call]
GAME_PARTS = {
    "saved": {"best": INT},
    "exposed": {"score": {"kind": "float"}, "who": TEXT},
    "questions": [handmade.question("my score", "{who} has {score}"), handmade.question("my best", "{best:,}")],
    "calls": [handmade.call("double", INT)],
}
COMMANDS = (command(1, "jump"), command(2, "go {n}", slots=[{"name": "n"}]))
BUNDLE = handmade.bundle(*COMMANDS, **GAME_PARTS)
JUMP, GO = intent("ActIntent"), "ActIntent_a"
SCORE, BEST = intent("QuestionIntent"), intent("QuestionIntent_a")


@pytest.fixture
def device():
    device = Device(BUNDLE)
    device.launch()
    return device


def kinds(response):
    return [directive["type"].removeprefix(f"{APL}.") for directive in response.get("directives", ())]


def test_a_launch_draws_the_game_and_leaves_the_microphone_shut():
    device = Device(BUNDLE)
    response = device.launch()
    [render] = response["directives"]
    assert render["document"] == BUNDLE.document
    assert render["datasources"]["assets"] == {"a": "https://art.test/hero-0123.png"}
    assert "shouldEndSession" not in response
    first = device.launched
    device.launch()
    assert device.launched["seed"] != first["seed"]
    assert device.launched["origin"] != first["origin"]


def test_a_command_is_one_silent_set_value(device):
    response = device.send(JUMP)
    execute = {"type": f"{APL}.ExecuteCommands", "token": device.token, "commands": [append("Hero", "${[[1]]}")]}
    assert response == {"directives": [execute]}
    assert len(json.dumps(device.handler(envelope(JUMP, token=device.token)))) < 1000


@pytest.mark.parametrize("token", [None, "another-skill", "apl-sprites:00000000:1"])
def test_a_command_draws_the_game_if_it_is_not_showing(device, token):
    response = device.send(JUMP, token=token)
    assert kinds(response) == ["RenderDocument", "ExecuteCommands"]
    assert [directive["token"] for directive in response["directives"]] == [device.token] * 2
    assert not speech(response)


def test_starting_over_off_the_screen_starts_once(device):
    assert kinds(device.send(intent("AMAZON.StartOverIntent"), token=None)) == ["RenderDocument"]


@pytest.mark.parametrize("said", ["?", "${1+1}", "nan", "1.5", "9" * 400, "", None, ["1"]])
def test_a_number_that_is_not_one_is_null(device, said):
    assert entries(device.send(intent(GO, number=said))["directives"]) == [("Hero", [[2, None]])]


def test_a_word_is_found_through_alexas_resolution():
    device = Device(handmade.bundle(command(1, "pick {fruit}", slots=[handmade.words("fruit", "pear", "apple")])))
    device.launch()
    request = intent("ActIntent", fruit="apples")
    assert entries(device.send(request)["directives"]) == [("Hero", [[1, None]])]
    resolved = {"resolutionsPerAuthority": [{"values": [{"value": {"name": "apple"}}]}]}
    request["intent"]["slots"]["fruit"]["resolutions"] = resolved
    assert entries(device.send(request)["directives"]) == [("Hero", [[1, 1]])]


@pytest.mark.parametrize("is_showing", [True, False])
def test_help_stops_the_game_then_lists_the_phrases_and_listens(device, is_showing):
    response = device.send(intent("AMAZON.HelpIntent"), token=device.token if is_showing else None)
    [(_, [[tag, _]])] = entries(response["directives"])
    assert tag == TAGS[Suspend]
    if is_showing:
        assert not speech(response)
        assert response["directives"][0]["commands"][1]["arguments"] == [HELP_EVENT]
        response = device.event([HELP_EVENT])
    assert "jump, go three, my score" in speech(response)
    assert response["shouldEndSession"] is False
    assert response["reprompt"]


def test_the_fallback_gives_a_hint_and_play_goes_on(device):
    response = device.send(intent("AMAZON.FallbackIntent"))
    assert "jump" in speech(response)
    assert entries(response["directives"]) == [(GAME, [[NUDGE]])]
    assert "shouldEndSession" not in response


@pytest.mark.parametrize("version", ["2024.3", "1.1", None])
@pytest.mark.parametrize("name", ["Stop", "Cancel", "NavigateHome"])
def test_stop_always_ends_the_skill(device, name, version):
    assert device.send(intent(f"AMAZON.{name}Intent"), version=version)["shouldEndSession"] is True


@pytest.mark.parametrize("request_", [{"type": "LaunchRequest"}, JUMP, intent("AMAZON.HelpIntent")])
@pytest.mark.parametrize(("version", "said"), [(None, "needs a screen"), ("1.9", "too old"), ("2023.3", "too old")])
def test_a_device_that_cannot_play_is_told_why(request_, version, said, caplog):
    response = Device(BUNDLE).send(request_, version=version)
    assert said in speech(response)
    assert response["shouldEndSession"] is True
    assert "directives" not in response
    assert f"its APL version is {version or 'none'}, and the game needs 2024.1" in caplog.text


@pytest.mark.parametrize(("locale", "index"), [("ja-JP", 1), ("en-GB", 2), ("en-IN", 0), ("xx-XX", 0)])
def test_the_nearest_locale_is_used(locale, index):
    device = Device(handmade.bundle(locales=["en-US", "ja-JP", "en-GB"]))
    assert ("ようこそ" in speech(device.launch(locale=locale))) == (locale == "ja-JP")
    assert device.launched["locale"] == index


def test_a_question_is_answered_from_the_entity_in_plain_text(device):
    response = device.send(SCORE, entity=device.entity(0, [3], [12, to_device("<b>{best}&")]))
    assert response["outputSpeech"] == {"type": "PlainText", "text": "<b>{best}& has 12"}


def test_off_the_screen_only_saved_fields_are_known(device):
    device.report(1, [1234])
    assert speech(device.send(BEST, token=None)) == "1,234"
    assert speech(device.send(SCORE, token=None)) == "I can't tell that yet."


def test_a_keep_alive_gets_an_empty_answer_until_the_player_is_idle(device):
    assert device.report(0, idle=IDLE_SECONDS - 1) == {}
    assert entries(device.report(1, [4])["directives"]) == [(GAME, [[TAGS[Confirm], 1]])]
    response = device.report(2, [5], idle=IDLE_SECONDS)
    assert (response["shouldEndSession"], response["directives"][0]["commands"]) == (True, [{"type": "Finish"}])
    assert device.store.read(SECRETS["userId"]).fields == {"best": 5}


def test_the_game_speaks(device):
    assert speech(device.report(1, [0], [[SAY, to_device("It's <hot>.")], [SAY, "Run!"]])) == "It's <hot>. Run!"


@pytest.mark.parametrize(
    "requests",
    [
        [[SAY, "hi"]] * (MAX_REQUESTS + 1),
        [[SAY, "x" * 10**6]],
        [[CALL, 1, -1, [2]]],
        [[CALL, 1, 0, ["2"]]],
        [[CALL, 1, 0]],
    ],
)
def test_forged_requests_are_ignored(requests):
    server = types.SimpleNamespace(double=lambda n: pytest.fail("called"))
    device = Device(BUNDLE, server=server)
    device.launch()
    assert device.report(0, [], requests) == {}


def test_a_new_build_replaces_the_old_one_and_keeps_its_progress(device):
    newer = Device(handmade.bundle(command(7, "jump"), **GAME_PARTS), device.store)
    newer.token, newer.launched = device.token, device.launched
    assert kinds(newer.report(1, [9])) == ["RenderDocument"]
    assert newer.restored("best") == {"best": 9}


def test_a_document_of_the_first_release_is_replaced(device):
    device.token = "apl-sprites:0badcafe:100000000000001"
    assert kinds(device.event([EVENT, [100000000000001, 1, 0, [9], []]])) == ["RenderDocument"]


def test_long_speech_and_large_answers_keep_within_a_response(caplog):
    game = handmade.bundle(calls=[handmade.call("lines", INT, result={"kind": "list", "item": TEXT})])
    device = Device(game, server=types.SimpleNamespace(lines=lambda count: ["あ" * 1000] * count))
    device.launch()
    response = device.report(0, [], [[CALL, 1, 0, [2]], [CALL, 2, 0, [2]], *[[SAY, "あ" * 1000]] * 6])
    assert 0.9 * RESPONSE_BYTES < len(json.dumps(response)) < RESPONSE_BYTES
    assert [ticket for _, ticket, _ in entries(response["directives"])[0][1]] == [1]
    assert "bytes of answers" in caplog.text


def test_another_skills_request_is_refused(device):
    with pytest.raises(WrongSkill):
        device.send(JUMP, skill_id="amzn1.ask.skill.other")
    with pytest.raises(WrongSkill):
        device.handler({"request": JUMP})


def with_own_handlers(**options):
    """Users' handlers make the SDK read the whole request."""
    return Device(BUNDLE, server=types.SimpleNamespace(add_handlers=lambda skill: None, double=abs), **options)


RUNTIME_ERROR = {
    "type": f"{APL}.RuntimeError",
    "errors": [{"type": "NEW_ERROR", "message": f"at {SECRETS['apiAccessToken']}"}],
}


@pytest.mark.parametrize(
    "request_", [{"type": "Future.Thing"}, RUNTIME_ERROR, {"type": "SessionEndedRequest", "reason": "NEW"}]
)
def test_what_the_sdk_cannot_read_is_answered_with_nothing(request_, caplog):
    assert with_own_handlers().send(request_) == {}
    assert ("NEW_ERROR" in caplog.text) == (request_ is RUNTIME_ERROR)
    assert "secret" not in caplog.text


def test_an_unknown_viewport_mode_still_plays():
    event = envelope({"type": "LaunchRequest"})
    event["context"]["Viewport"] |= {"mode": "FRIDGE", "video": {"codecs": ["H_999"]}}
    assert kinds(with_own_handlers().handler(event)["response"]) == ["RenderDocument"]


def test_a_failing_server_is_logged_without_tokens(caplog):
    def double(n):
        raise RuntimeError(f"no luck for {SECRETS}")

    device = Device(BUNDLE, server=types.SimpleNamespace(double=double))
    device.launch()
    assert speech(device.report(1, [0], [[CALL, 1, 0, [2]], [SAY, "on we go"]])) == "on we go"
    assert "no luck" in caplog.text
    assert "secret" not in caplog.text


def places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from places(value)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "${1+1}", "\ud800", 10**400, EVENT]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["type", "id", "value"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.integers(0, 3), st.integers(0, 10_000), JUNK)
def test_junk_anywhere_in_a_request_breaks_nothing(which, place, junk):
    errors = []
    device = with_own_handlers(on_error=lambda turn, error: errors.append(error))
    device.launch()
    report = [EVENT, [0, [[SAY, "hi"], [CALL, 1, 0, [2]]], 0, handmade.serialize(device.snapshot(1, [3])), 0, 1]]
    requests = [intent(GO, number="2"), SCORE, {"type": f"{APL}.UserEvent", "arguments": report}, RUNTIME_ERROR]
    event = json.loads(
        json.dumps(envelope(requests[which], token=device.token, entity=device.entity(1, [2], [1, "a"])))
    )
    options = list(places(event))
    holder, key = options[place % len(options)]
    holder[key] = copy.deepcopy(junk)
    try:
        response = device.handler(event)["response"]
    except WrongSkill:
        return
    assert not errors
    assert "${1+1}" not in json.dumps(response.get("directives", []), allow_nan=False)
