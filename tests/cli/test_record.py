from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat

from apl_sprites.cli import film
from apl_sprites.cli.script import read_script
from apl_sprites.testing import play

SMALL_CAPTIONED = ("--scale", "0.1", "--captions")


def test_a_png_is_the_last_frame_of_the_script(cli, game):
    Path("input.txt").write_text("# out of order\n1 release ArrowRight\n0.5 hold ArrowRight\n")
    cli("record", "game.py", "-o", "shot.png", "--script", "input.txt", "--do", "1.5 say go left", "--seconds", "2")
    p = play(game)
    for act in (lambda: p.hold("ArrowRight"), lambda: p.release("ArrowRight"), lambda: p.say("go left")):
        p.wait(0.5)
        act()
    p.wait(0.5)
    assert Image.open("shot.png").tobytes() == p.screenshot().tobytes()


@pytest.mark.parametrize("fps", [20, 30, 60])
def test_a_gif_keeps_the_game_s_speed_and_colours(cli, game, fps):
    game.write_text(game.read_text().replace("    size =", f"    fps = {fps}\n    size ="))
    for name in ("demo.gif", "last.png"):
        cli("record", "game.py", "-o", name, "--do", "0 say go left", "--seconds", "1", "--scale", "0.25")
    gif = Image.open("demo.gif")
    durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert len(durations) >= 20
    assert min(durations) >= 20
    assert 1000 <= sum(durations) <= 1050
    assert max(ImageStat.Stat(ImageChops.difference(gif.convert("RGB"), Image.open("last.png"))).mean) < 3


def test_a_lower_frame_rate_keeps_the_speed(cli, game):
    cli("record", "game.py", "-o", "demo.gif", "--do", "0 say left", "--seconds", "1", "--scale", "0.25", "--fps", "5")
    assert [frame.info["duration"] for frame in ImageSequence.Iterator(Image.open("demo.gif"))] == [200] * 6


def test_a_caption_shows_for_a_moment(cli, game):
    def shot(*options):
        cli("record", "game.py", "-o", "shot.png", "--do", "0 say stay", "--scale", "0.25", *options)
        return Path("shot.png").read_bytes()

    assert shot("--seconds", "0.5", "--captions") != shot("--seconds", "0.5")
    assert shot("--captions") == shot()


def test_both_sides_of_a_conversation_are_captioned(cli, monkeypatch):
    cli("new", ".", "--template", "quiz")
    shown, real = [], film._caption
    monkeypatch.setattr(film, "_caption", lambda text, *rest: shown.append(text) or real(text, *rest))
    cli("record", "game.py", "-o", "x.gif", "--do", "9 say Paris", "--seconds", "11", "--fps", "4", *SMALL_CAPTIONED)
    captions = list(dict.fromkeys(shown))
    assert captions[:2] == ["Welcome!", "Your best is 0."]
    assert captions[-2] == "“Paris”"
    assert captions[-1].startswith("The answer was")


def test_a_script_reads_the_same_as_windows_saves_it(tmp_path):
    (tmp_path / "a.txt").write_text("1 say go left\n2 tap 3 4\n")
    (tmp_path / "b.txt").write_bytes("\ufeff\r\n 1s\tSay go left \r\n\r\n2  TAP 3, 4".encode())
    clean, saved = ([cue[:3] for cue in read_script(tmp_path / name)] for name in ("a.txt", "b.txt"))
    assert clean == saved == [(1, "say", ("go left",)), (2, "tap", (3, 4))]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("say left", "does not start with a time"),
        ("nan say left", "does not start with a time"),
        ("1 pres Space", 'Did you mean "press"'),
        ("1 tap 5", 'like "1 tap 160 80"'),
        ("1 swipe", 'like "1 swipe up"'),
        ("0 swipe sideways", "sideways"),
        ("1 say", 'like "1 say go left"'),
        ("0 say lfet", 'Did you mean "left"'),
        ("0 hold ArowLeft", 'Did you mean "ArrowLeft"'),
        ("0 press_button up", 'no button "up"'),
    ],
)
def test_a_bad_line_is_named(cli, game, line, message):
    Path("input.txt").write_text(f"# first\n{line}\n")
    run = cli("record", "game.py", "-o", "demo.gif", "--script", "input.txt")
    assert run.failed
    assert "input.txt:2" in run.text
    assert message in run.text
    assert not Path("demo.gif").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "demo.mp4"], ".gif or .png"),
        (["-o", "apple.png"], "the game's own files"),
        (["-o", "demo.gif", "--seconds", "601"], "the limit is 600"),
        (["-o", "demo.gif", "--seconds", "500"], "Lower --seconds, --fps or --scale"),
        (["-o", "demo.gif", "--screen", "rund"], 'Did you mean "round"'),
        (["-o", "demo.gif", "--script", "missing.txt"], "cannot be read"),
    ],
)
def test_bad_options_are_named(cli, game, options, message):
    run = cli("record", "game.py", *options)
    assert run.failed
    assert message in run.text
