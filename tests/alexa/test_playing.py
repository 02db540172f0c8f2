"""The skill and a compiled game together."""

import pytest

from apl_sprites.bundle import IDLE_SECONDS, KEEP_ALIVE_SECONDS, REPORT_SECONDS
from apl_sprites.errors import GameFault
from apl_sprites.testing import play

QUIZ = "quiz/game.py"
TITLE = "20 HARD 5 ${1+1} @home <b>'\""
REPORTED = REPORT_SECONDS + 0.2


def count_reports(p):
    reports, event = [], p.conversation.event
    p.conversation.event = lambda arguments: reports.append(arguments) or event(arguments)
    return reports


def finished():
    p = play(QUIZ)
    for utterance in ("add five", "make it hard", "finish"):
        p.say(utterance)
    p.wait(3 * REPORTED)
    return p


def test_a_question_sees_the_screen():
    p = play(QUIZ)
    p.say("add twenty one")
    p.step()
    assert p.say("what's my score") == "21 of 21 on EASY, nobody"


def test_the_servers_text_is_shown_and_spoken_as_typed():
    p = finished()
    assert p.labels == [TITLE]
    assert p.speech[-1] == f"You are {TITLE}"


def test_an_error_in_the_server_names_its_line():
    p = play(QUIZ)
    p.say("finish")
    with pytest.raises(GameFault, match=r"server.py:2: ZeroDivisionError"):
        p.wait(REPORTED)


def test_every_kind_of_field_comes_back_after_a_session_that_just_stops():
    saves = finished().saves
    fields = {"best": 5, "level": "HARD", "title": TITLE, "history": [0, 5], "board": [[0, 5], [0, 0]], "won": True}
    assert saves.read("player").fields == fields
    p = play(QUIZ, saves=saves)
    assert (p.game.score, p.game.best, p.game.history, p.labels) == (0, 5, [0, 5], [TITLE])
    p.say("add six")
    p.wait(REPORTED)
    assert saves.read("player").fields == fields | {"best": 6}


def test_stop_saves_what_no_report_has_carried():
    p = play(QUIZ)
    for _ in range(2):
        p.press("Space")
        p.step(2)
    p.say("stop")
    assert p.ended
    assert p.finished
    assert play(QUIZ, saves=p.saves).game.best == 2


def test_a_command_after_the_end_draws_the_game_and_runs():
    p = play(QUIZ, saves={"best": 9})
    p.say("stop")
    p.say("add three")
    p.step()
    assert (p.game.score, p.game.best) == (3, 9)


@pytest.mark.parametrize("by_voice", [True, False])
def test_pause_and_resume(by_voice):
    p = play(QUIZ)
    p.say("pause") if by_voice else p.press_button("Pause")
    p.step()
    ticks = p.game.ticks
    p.step(5)
    assert p.game.ticks == ticks
    p.say("resume") if by_voice else p.press_button("Pause")
    p.step(5)
    assert p.game.ticks > ticks


def test_help_holds_the_game_until_the_player_answers_or_the_microphone_closes():
    p = play(QUIZ)
    for answer in (lambda: p.say("add one"), lambda: p.wait(25)):
        assert "You can say" in p.say("help")
        p.step()
        ticks = p.game.ticks
        p.wait(5)
        assert p.game.ticks == ticks
        answer()
        p.step(2)
        assert p.game.ticks > ticks
    assert p.game.score == 1


def test_help_does_not_resume_a_paused_game():
    p = play(QUIZ)
    p.say("pause")
    p.say("help")
    p.step()
    ticks = p.game.ticks
    p.wait(30)
    assert p.game.ticks == ticks


def test_an_idle_document_closes_itself_if_the_skill_never_answers():
    p = play(QUIZ)
    silence = p.conversation.event([])
    p.conversation.event = lambda arguments: silence
    p.stall(IDLE_SECONDS)
    p.step()
    assert not p.finished
    p.stall(KEEP_ALIVE_SECONDS)
    p.step()
    assert p.finished


def test_starting_over_keeps_only_the_saves():
    p = play(QUIZ)
    p.say("add four")
    p.step()
    p.say("start over")
    p.step(2)
    assert (p.game.score, p.game.best) == (0, 4)


def test_a_busy_game_reports_at_a_bounded_rate_and_is_let_go():
    p = play(QUIZ)
    reports = count_reports(p)
    p.say("chatter")
    p.wait(10)
    assert 2 <= len(reports) <= 10 / REPORT_SECONDS + 1
    assert ("More!" in p.speech[-1], p.cut_off, p.saved["best"] > 0) == (True, [], True)
    p.until(lambda: p.ended, IDLE_SECONDS + 150)
    assert p.ended
    assert p.finished


def test_a_quiet_game_keeps_the_session_until_the_player_has_gone():
    p = play(QUIZ)
    reports = count_reports(p)
    p.wait(2 * KEEP_ALIVE_SECONDS + 1)
    assert 2 <= len(reports) <= 3
    p.say("what's my score")
    p.wait(IDLE_SECONDS - 1)
    assert not p.ended
    p.wait(KEEP_ALIVE_SECONDS + 2)
    assert p.ended
    assert p.finished
