"""Each row of the device check fails on a device that lacks what it checks. Its own test has them all pass."""

import math
import runpy

import pytest

from apl_sprites import compiler
from apl_sprites.cli.costs import walkers
from apl_sprites.cli.starting import Starter, new
from apl_sprites.simulator import Simulator
from apl_sprites.simulator.engine import FRAME_MS
from apl_sprites.simulator.scope import ScopeView
from apl_sprites.testing import Alexa, Play, play
from apl_sprites.testing.conversation import Conversation, Reply

ARROWS = ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    new(folder := tmp_path_factory.mktemp("check"), Starter.DEVICE_CHECK)
    return folder / "game.py"


@pytest.fixture(scope="module")
def bundle(path):
    return compiler.build(path)


@pytest.fixture(scope="module")
def result(path):
    """Waits for a check's verdict, and gives it with its note."""
    checks = runpy.run_path(str(path))["CHECKS"]

    def result(p, check):
        row = checks.index(check)
        return f"{p.until(lambda: p.game.verdicts[row], seconds=90)} {p.game.notes[row]}".strip()

    return result


def skip_to(p, words):
    while words not in p.game.prompt:
        p.say("skip")
        p.step()
    return p


def lose_reports(monkeypatch):
    monkeypatch.setattr(Conversation, "event", lambda *_: Reply([], "", False, {}, {}))


def test_a_handle_that_keeps_its_first_values_fails(bundle, monkeypatch):
    first, live = {}, ScopeView.get
    monkeypatch.setattr(ScopeView, "get", lambda view, key: first.setdefault((view, key), live(view, key)))
    p = Play(bundle, open_engine=Simulator)
    p.wait(20)
    assert p.game.verdicts[0] == "FAIL" or any("Handle has failed" in label for label in p.labels)


def test_lost_reports_fail(bundle, result, monkeypatch):
    lose_reports(monkeypatch)
    verdict, seconds, _ = result(play(bundle), "Report").split()
    assert verdict == "FAIL"
    assert 10 <= float(seconds) <= 12  # The call may wait for the next try at a save.


def test_a_device_that_sends_no_entities_fails_only_that(bundle, result):
    p = play(bundle)
    p.conversation._context = lambda: None
    assert (result(p, "Report"), result(p, "Entities")) == ("pass 0.1 s", "FAIL")


def test_a_save_passes_only_if_it_came_back(bundle, result):
    first = play(bundle)
    first.until(lambda: "open it again" in first.game.prompt)
    first.say("no")
    assert result(first, "Save") == "FAIL"
    assert result(play(bundle, saves=first.saves), "Save") == "pass"


@pytest.mark.parametrize(
    "refuse",
    [lambda p: p.say("no"), lambda p: p.press_button("No →"), lambda p: p.press("ArrowRight")],
    ids=["voice", "touch", "remote"],
)
def test_no_fails_what_only_the_player_can_tell(bundle, result, refuse):
    p = play(bundle)
    asked = {"Picture": "blinking", "Touch": "Tap", "Speech": "Does Alexa", "Effect": "Do you hear", "Music": "music"}
    for check, words in asked.items():
        refuse(skip_to(p, words))
        assert result(p, check) == "FAIL"
    p.step()
    assert "".join(p.labels).count("FAIL") == 5
    assert result(p, "Keys") == "skip"


def test_yes_or_a_tap_elsewhere_does_not_pass_touch(bundle):
    p = skip_to(play(bundle), "Tap the target")
    p.tap(100, 100)
    p.say("yes")
    p.wait(1)
    assert "Tap the target" in p.game.prompt


def test_a_key_that_never_comes_is_named(bundle, result):
    p = skip_to(play(bundle), "on the remote")
    for key in ARROWS:
        p.press(key)
    assert result(p, "Keys") == "FAIL no Select"


def test_a_phrase_that_never_comes_fails(bundle, result):
    p = skip_to(play(bundle), "Stay silent for")
    p.say("jump")  # Too early.
    assert (result(p, "Voice"), result(p, "Session")) == ("FAIL", "FAIL")


@pytest.mark.parametrize(
    ("alexa", "late", "verdict", "least", "most"),
    [
        (Alexa(), 0, "pass", -0.2, 0.2),
        (Alexa("early"), 0, "pass", 0, 3),
        (Alexa("late"), 0, "pass", 2.8, 3.2),
        (Alexa("never"), 0, "pass", 4, 9),
        (Alexa(), 2, "FAIL", -2.2, -1.8),  # As if she went on speaking after the game thought that she had finished.
    ],
)
def test_the_end_of_speech_is_timed_against_the_player(bundle, result, alexa, late, verdict, least, most):
    p = skip_to(play(bundle, alexa=alexa), "Press Yes")
    p.until(lambda: "Now." in p.speech[-1] and not p.speaking)
    p.wait(late)
    p.press("ArrowLeft")
    got, lag, _ = result(p, "Finish").split()
    assert got == verdict
    assert least <= float(lag) <= most


def test_an_answer_that_never_comes_fails(bundle, result):
    assert result(skip_to(play(bundle), "microphone opens"), "Answer") == "FAIL"


def test_a_repeat_that_answers_the_next_question_fails(bundle, result):
    p = skip_to(play(bundle), "straight away")
    for _ in range(2):
        p.until(lambda: p.listening)
        p.say("apple")
    assert result(p, "Repeat") == "FAIL"


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_session_that_closes_after_silence_fails_only_if_it_stays_closed(bundle, result, monkeypatch, is_lost):
    p = skip_to(play(bundle, alexa=Alexa(closes_after_silence=True)), "until this message")
    p.until(lambda: p.listening)
    if is_lost:
        lose_reports(monkeypatch)
    assert result(p, "Silence") == ("FAIL" if is_lost else "pass")


@pytest.fixture(scope="module")
def tick_cost(path):
    """The plain walkers that the game takes a tick of so many turns to cost."""
    names = runpy.run_path(str(path))
    return lambda turns: names["BASE_WALKERS"] + names["TURN_WALKERS"] * turns


def test_the_calibration_holds_for_other_loads(bundle, tick_cost):
    p = skip_to(Play(bundle, open_engine=Simulator), "Measuring")
    for turns in (8, 64, 512):
        p.until(lambda turns=turns: p.game.turns == turns)
        p.engine.work.reset()
        p.step()
        assert walkers(p.engine.work.total) == pytest.approx(tick_cost(turns), rel=0.2)


@pytest.mark.parametrize(("speed", "verdict"), [(50, "FAIL"), (200, "pass"), (1500, "pass")])
def test_a_slow_devices_speed_is_found(bundle, result, tick_cost, speed, verdict):
    """Each frame lasts as long as the ticks of the one before took."""
    p = skip_to(Play(bundle, open_engine=Simulator), "Measuring")
    p.until(lambda: p.game.turns)
    frame = FRAME_MS
    for _ in range(1000):
        before = p.game.time
        p.engine.advance(frame, frame)
        if p.game.speed:
            break
        cost = (p.game.time - before) * bundle.fps * tick_cost(p.game.turns)
        frame = max(math.ceil(cost / speed * 1000 / FRAME_MS), 1) * FRAME_MS
    assert p.game.speed == pytest.approx(speed, rel=0.1)
    assert result(p, "Speed") == f"{verdict} {p.game.speed} walkers/s"
    p.until(lambda: p.game.prompt.endswith(f"--speed {p.game.speed}"))


def test_a_log_that_is_not_written_fails(bundle, result, monkeypatch):
    p = skip_to(Play(bundle, open_engine=Simulator), "Measuring")
    lose_reports(monkeypatch)
    assert result(p, "Log") == "FAIL"
