"""The preview of the game in `lab`, in Chromium."""

import json
import re
import shutil
import time
from contextlib import contextmanager

import pytest
from PIL import Image
from playwright.sync_api import expect

from apl_sprites.testing import play

expect.set_options(timeout=30_000)

KEEP_PLAYERS = """
window.players = [];
window.Audio = class extends Audio { constructor(url) { super(url); players.push(this); } };
"""


@contextmanager
def visiting(browser, server):
    with browser.new_context(has_touch=True) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.add_init_script(KEEP_PLAYERS)
        page.goto(server.url)
        expect_running(page)
        yield page
        assert not problems


@pytest.fixture
def page(browser, server):
    with visiting(browser, server) as page:
        yield page


@contextmanager
def edited(page, file, old, new):
    source = file.read_bytes()
    assert old.encode() in source
    file.write_bytes(source.replace(old.encode(), new.encode()))
    try:
        yield
        page.evaluate("document.getElementById('name').textContent = ''")
    finally:
        file.write_bytes(source)
    expect(page.locator("#name")).to_have_text("apple lab")
    expect_running(page)


def expect_running(page):
    expect(page.locator("#status")).to_have_class("running")
    expect(page.locator("#error")).to_be_hidden()


def field(page, name, owner="Lab"):
    return page.locator(f"details[data-key='{owner}'] dt:text-is('{name}') + dd")


def apple_x(page):
    return field(page, "x", "Apple 1")


def say(page, words):
    page.fill("#phrase", words)
    page.keyboard.press("Enter")


def pixels(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate("document.getElementById('screen').toDataURL()")


def expect_colour(page, across, down, colour):
    """At a place given as fractions of the screen."""
    page.wait_for_function(
        """([across, down, colour]) => {
            const screen = document.getElementById('screen');
            const { data } = screen.getContext('2d').getImageData(across * screen.width, down * screen.height, 1, 1);
            return colour.every((part, index) => Math.abs(data[index] - part) < 4);
        }""",
        arg=[across, down, colour],
    )


def pause(page):
    page.click("#pause")
    expect(page.locator("#status")).to_have_text("Paused")


def freeze_timers(page):
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)


# Playing


def test_a_key_moves_a_sprite(page):
    picture = pixels(page)
    page.keyboard.press("ArrowLeft")
    expect(apple_x(page)).to_have_text(re.compile(r"^95\b"))
    assert pixels(page) != picture


@pytest.mark.parametrize("how", ["click", "tap"])
def test_a_button_takes_the_mouse_and_a_finger(page, server, how):
    left, top, width, height = play(server.game)._buttons()["←"]
    zoom = page.locator("#screen").bounding_box()["width"] / 960
    getattr(page, how)("#screen", position={"x": (left + width / 2) * zoom, "y": (top + height / 2) * zoom})
    expect(apple_x(page)).to_have_text(re.compile(r"^95\b"))


def test_the_mouse_swipes_and_a_bar_fills(page):
    box = page.locator("#screen").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.7, box["y"] + box["height"] * 0.7)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.7, box["y"] + box["height"] * 0.2, steps=4)
    page.mouse.up()
    expect(field(page, "count")).to_have_text("1")
    expect_colour(page, 0.15, 0.25, (0, 255, 0))


def test_pause_step_and_the_overlay(page):
    pause(page)
    tick = int(page.text_content("#tick"))
    page.click("#step")
    expect(page.locator("#tick")).to_have_text(str(tick + 1))
    plain = pixels(page)
    page.check("#overlay")
    page.wait_for_function("plain => document.getElementById('screen').toDataURL() !== plain", arg=plain)
    expect(page.locator("#tick")).to_have_text(str(tick + 1))


def test_sound_plays_and_obeys_the_controls(page):
    page.keyboard.press("ArrowLeft")
    page.wait_for_function("() => players.some((each) => !each.loop && each.ended)")
    page.keyboard.press("m")
    page.wait_for_function("() => (window.music = players.find((each) => each.loop))?.currentTime > 0")
    page.uncheck("#sound")
    assert page.evaluate("[music.muted, music.paused]") == [True, False]
    pause(page)
    assert page.evaluate("music.paused")
    page.click("#pause")
    assert not page.evaluate("music.paused")
    say(page, "stop")
    page.wait_for_function("() => music.paused")


def test_after_a_fault_the_fields_are_those_of_its_tick(page):
    page.keyboard.press("f")
    expect(page.locator("#error-text")).to_contain_text("self.board[self.count, 0] = 1")
    assert field(page, "count").text_content() == "77"
    assert field(page, "ticks").text_content() == page.text_content("#tick")


def test_the_clock_is_the_real_one(page):
    assert 0 <= time.time() - float(field(page, "launched").text_content()) < 120


def test_a_grid_shows_whole_in_rows(page):
    page.keyboard.press("a")
    board = field(page, "board")
    expect(board).to_have_text(re.compile(r"10\s*$"))
    assert [len(row) for row in board.inner_text().splitlines()] == [40 * 3 - 1] * 12
    assert board.bounding_box()["height"] > 12 * 12
    board.evaluate("board => board.scrollLeft = 100")
    page.keyboard.press("a")
    expect(board).to_have_text(re.compile(r"20\s*$"))
    assert board.evaluate("board => board.scrollLeft") == 100


def test_a_command_is_given_by_name_and_its_event_shows(page):
    form = page.locator("#commands form", has=page.get_by_role("button", name="echo"))
    form.get_by_label("number").fill("7")
    form.get_by_role("button").click()
    expect(page.locator("#events li")).to_have_text(['["echo", 7, "left", "none", false]'])
    form.get_by_label("side").select_option("right")
    form.get_by_label("loud").select_option("true")
    form.get_by_label("text").fill("<b>${1}</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#events li").last).to_have_text('["echo", 7, "right", "<b>${1}</b>", true]')
    form.get_by_label("number").fill("1e17")
    page.keyboard.press("Enter")
    expect(page.locator("#notices")).to_contain_text('cannot take this "number"')
    expect_running(page)


# Voice


def test_phrases_are_typed_or_clicked(page):
    say(page, "Alexa, add one")
    expect(field(page, "count")).to_have_text("1")
    page.click("#phrases button:text-is('add one')")
    expect(field(page, "count")).to_have_text("2")


def test_alexa_speaks_then_listens_and_a_choice_answers(page):
    page.keyboard.press("q")
    expect(page.locator("#alexa")).to_have_text("Alexa is speaking")
    expect(page.locator("#alexa")).to_have_text("Alexa is listening")
    expect(page.locator("#device")).to_have_attribute("data-alexa", "listening")
    expect(page.locator("#transcript li").last).to_have_text("Which fruit?")
    expect(page.locator("#choices button")).to_have_text(["fig", "lime", "pear", "plum", "quince"])
    page.click("#choices button:text-is('quince')")
    expect(field(page, "fruit")).to_have_text("'quince'")
    expect(page.locator("#choices button")).to_have_count(0)
    expect(page.locator("#alexa")).to_be_empty()


def test_a_phrase_waits_for_the_voice_delay_and_stays_text(page):
    freeze_timers(page)
    page.fill("#delay", "2")
    say(page, "<b>hello</b>")
    page.clock.run_for(1900)
    expect(page.locator("#transcript li").last).to_have_text("<b>hello</b>")
    expect(page.locator("#device")).to_contain_class("hearing")
    page.clock.run_for(200)
    expect(page.locator("#transcript li").last).to_have_class("alexa")


def test_restart_drops_a_delayed_phrase(page):
    freeze_timers(page)
    page.fill("#delay", "2")
    say(page, "add one")
    page.click("#restart")
    expect(page.locator("#transcript .player")).to_have_count(0)
    expect_running(page)
    say(page, "go left")
    page.clock.run_for(2100)
    expect(apple_x(page)).to_have_text(re.compile(r"^95\b"))
    assert field(page, "count").text_content() == "0"


def test_japanese_is_composed_before_it_is_said(page):
    page.select_option("#locale", "ja-JP")
    expect(page.locator("#phrases")).to_contain_text("左へ")
    page.focus("#phrase")
    browser = page.context.new_cdp_session(page)
    for text in ("h", "ひ", "ひだりへ", "左へ"):
        browser.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    for code in ("ArrowLeft", "Enter"):  # An input method takes these, to choose a word and to accept it.
        key = {"type": "rawKeyDown", "code": code, "key": "Process", "windowsVirtualKeyCode": 229}
        browser.send("Input.dispatchKeyEvent", key)
    browser.send("Input.insertText", {"text": "左へ"})
    expect(page.locator("#phrase")).to_have_value("左へ")
    expect(page.locator("#transcript .player")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator("#transcript .player")).to_have_text(["左へ"])
    expect(apple_x(page)).to_have_text(re.compile(r"^95\b"))


def test_stop_ends_the_skill_until_it_is_opened(page):
    say(page, "stop")
    expect(page.locator("#ended")).to_be_visible()
    say(page, "add one")
    expect(page.locator("#notices")).to_contain_text('Say "Alexa, open apple lab"')
    say(page, "Alexa, open Apple Lab")
    expect(page.locator("#transcript li")).to_have_text([re.compile("Welcome")])
    expect(page.locator("#ended")).to_be_hidden()
    say(page, "stop")
    page.click("#open")
    expect_running(page)


# server.py and saves


def test_the_game_goes_on_while_the_server_thinks(page):
    page.keyboard.press("s")
    expect(page.locator("#status")).to_have_text("Waiting for the skill")
    expect(field(page, "answer")).to_have_text("42")
    expect_running(page)


def test_a_function_that_never_returns_gives_the_default(page):
    page.keyboard.press("l")
    expect(page.locator("#notices")).to_contain_text(re.compile(r"server\.py:1[12]: .* 8 seconds"))
    expect(field(page, "answer")).to_have_text("-1")
    say(page, "add one")
    expect(field(page, "count")).to_have_text("1")


def test_sys_exit_stops_only_the_game(page):
    page.keyboard.press("x")
    expect(page.locator("#error-text")).to_contain_text("sys.exit(3)")
    page.click("#restart")
    expect_running(page)


def test_a_damaged_save_is_reported_and_can_be_forgotten(page, server):
    saves = server.game.parent / ".apl-sprites" / "game-saves.json"
    saves.parent.mkdir(exist_ok=True)
    saves.write_text("{")
    page.click("#restart")
    expect(page.locator("#notices")).to_contain_text("game-saves.json holds no saves")
    page.click("#forget")
    expect(page.locator("#notices pre")).to_have_text(["The saves are forgotten."])
    assert not saves.exists()


def test_ctrl_c_ends_a_stuck_server_and_the_page_says_what_it_cannot_do(browser, own_server):
    with visiting(browser, own_server) as page:
        page.keyboard.press("l")
        expect(page.locator("#status")).to_have_text("Waiting for the skill")
        page.keyboard.press("a")
        expect(field(page, "best")).to_have_text("1")
        own_server.interrupt()
        saves = json.loads((own_server.game.parent / ".apl-sprites" / "game-saves.json").read_bytes())
        assert saves["player"]["fields"] == {"best": 1}
        expect(page.locator("#error")).to_contain_text("apl-sprites preview game.py")
        say(page, "add one")
        page.click("#download")
        page.click("#forget")
        expect(page.locator("#notices li", has_text="server has stopped")).to_have_count(3)


# The page


def test_a_reload_keeps_the_screen_and_the_locale(page):
    page.select_option("#screens", "round")
    page.select_option("#locale", "ja-JP")
    page.reload()
    expect(page.locator("#name")).to_have_text("りんご")
    expect(page.locator("#device")).to_contain_class("round")
    box = page.locator("#screen").bounding_box()
    assert box["width"] == box["height"]


@pytest.mark.parametrize(("picker", "last"), [("#screens", "1024x600"), ("#locale", "ja-JP")])
def test_arrow_keys_stay_with_a_picker(page, picker, last):
    page.focus(picker)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.locator(picker)).to_have_value(last)
    expect(page.locator(picker)).to_be_focused()


def test_after_a_click_keys_go_to_the_game(page):
    page.check("#overlay")
    page.keyboard.press("a")
    expect(field(page, "count")).to_have_text("1")


@pytest.mark.parametrize(("width", "height", "least"), [(667, 340, 520), (844, 390, 500), (375, 667, 300)])
def test_the_game_fills_a_small_window(page, width, height, least):
    page.set_viewport_size({"width": width, "height": height})
    assert page.locator("#screen").bounding_box()["width"] >= least
    for part in ("#screen", "#pause", "#screens"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_authoring_tool_s_file_downloads(page):
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "game.json"
    assert "Apple" in json.loads(download.value.path().read_bytes())["document"]["layouts"]


# Saving a change


def test_a_warning_shows_until_it_is_mended(page, server):
    with edited(page, server.game, "self.count = 77", "count = 77"):
        expect(page.locator("#warnings")).to_have_text(re.compile(r"game\.py:\d+: .*Write self\.count\.\s+count = 77"))
        expect(page.locator("#warning-count")).to_have_text("1 warning")
        expect_running(page)
    expect(page.locator("#warning-count")).to_be_hidden()


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("self.count = 77", "self.count = self.tciks", r'game\.py:\d+[^$]*self\.tciks[^$]*Did you mean "ticks"'),
        ("game = Lab()", "raise SystemExit('<b>gone</b>')", "<b>gone</b>"),
        ("game = Lab()", "import os; os._exit(3)", "Python stopped"),
    ],
)
def test_an_error_shows_until_it_is_mended(page, server, old, new, shown):
    with edited(page, server.game, old, new):
        expect(page.locator("#error-text")).to_have_text(re.compile(shown))
        expect(page.locator("#error")).to_be_visible()


def test_a_broken_build_fails_nothing_in_silence(page, server):
    with edited(page, server.game, "game = Lab()", "game = Lab("):
        expect(page.locator("#error")).to_be_visible()
        say(page, "add one")
        expect(page.locator("#notices")).to_contain_text("Nothing heard that, because the game is not running.")
        page.click("#download")
        expect(page.locator("#notices")).to_contain_text("Nothing was downloaded, because the game does not build.")
        page.click("#forget")
        expect(page.locator("#notices")).to_contain_text("The saves are forgotten.")


def test_a_missing_picture_is_found_however_deep_it_arrives(page, server):
    folder = server.game.parent
    (folder / "new/fruit").mkdir(parents=True)
    with edited(page, server.game, "art/apple.png", "new/fruit/red/apple.png"):
        expect(page.locator("#error-text")).to_contain_text("red/apple.png")
        shutil.copytree(folder / "art", folder / "new/fruit/red")
        expect_running(page)


def test_pictures_reload_after_their_folder_is_replaced(page, server):
    art = server.game.parent / "art"
    shutil.rmtree(art)
    expect(page.locator("#error-text")).to_contain_text("apple.png")
    art.mkdir()
    for colour in [(255, 0, 0), (0, 255, 0)]:
        Image.new("RGB", (16, 16), colour).save(art / "apple.png")
        expect_colour(page, 0.5, 0.49, colour)
