"""The rabbit game's preview, in Chromium."""

import json
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from apl_sprites.testing import play

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])


@pytest.fixture
def page(browser, server):
    with browser.new_context(has_touch=True) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.goto(server.url)
        expect(page.locator("#status")).to_have_class("running")
        expect(page.locator("#name")).to_have_text("rabbit meadow")
        yield page
        assert not problems


@contextmanager
def edited(file, old, new):
    source = file.read_bytes()
    assert old.encode() in source
    file.write_bytes(source.replace(old.encode(), new.encode()))
    try:
        yield
    finally:
        file.write_bytes(source)


def rabbit(page, field):
    return page.locator(f"details[data-key='MyChara 1'] dt:text-is('{field}') + dd")


def pixels(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate("document.getElementById('screen').toDataURL()")


def pause(page):
    page.click("#pause")
    expect(page.locator("#status")).to_have_text("Paused")


def test_a_key_moves_the_rabbit(page):
    start, picture = rabbit(page, "x").text_content(), pixels(page)
    page.keyboard.down("ArrowLeft")
    expect(rabbit(page, "x")).not_to_have_text(start)
    page.keyboard.up("ArrowLeft")
    expect(rabbit(page, "clip")).to_have_text("'stay'")
    assert float(rabbit(page, "x").text_content()) < float(start)
    assert pixels(page) != picture


def test_a_phrase_moves_the_rabbit(page):
    start = rabbit(page, "x").text_content()
    page.fill("#phrase", "go right")
    page.keyboard.press("Enter")
    expect(rabbit(page, "x")).not_to_have_text(start)
    page.click("#phrases button:text-is('stay')")
    expect(rabbit(page, "clip")).to_have_text("'stay'")
    assert float(rabbit(page, "x").text_content()) > float(start)


def test_a_phrase_waits_for_the_voice_delay_and_stays_text(page):
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.fill("#delay", "2")
    page.fill("#phrase", "<b>hello</b>")
    page.keyboard.press("Enter")
    page.clock.run_for(1900)
    expect(page.locator("#transcript li").last).to_have_text("<b>hello</b>")
    expect(page.locator("#device")).to_have_class("listening")
    page.clock.run_for(200)
    expect(page.locator("#transcript li").last).to_have_class("alexa")


@pytest.mark.parametrize("how", ["click", "tap"])
def test_a_button_makes_it_jump_with_a_sound(page, server, how):
    p = play(server.game)
    left, top, width, height = p._buttons()["↑"]
    zoom = page.locator("#screen").bounding_box()["width"] / 960
    expect(rabbit(page, "clip")).to_have_text("'stay'")
    with page.expect_response(re.compile(r"\.mp3$")):
        getattr(page, how)("#screen", position={"x": (left + width / 2) * zoom, "y": (top + height / 2) * zoom})


def test_pause_step_and_the_overlay(page):
    pause(page)
    tick = int(page.text_content("#tick"))
    page.click("#step")
    expect(page.locator("#tick")).to_have_text(str(tick + 1))
    plain = pixels(page)
    page.check("#overlay")
    page.wait_for_function("plain => document.getElementById('screen').toDataURL() !== plain", arg=plain)
    expect(page.locator("#tick")).to_have_text(str(tick + 1))


def test_another_screen_and_language(page):
    page.select_option("#screens", "round")
    expect(page.locator("#device")).to_have_class("round")
    box = page.locator("#screen").bounding_box()
    assert box["width"] == box["height"]
    page.select_option("#locale", "ja-JP")
    expect(page.locator("#phrases")).to_contain_text("ジャンプ")


def test_the_authoring_tool_s_file_downloads(page):
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "game.json"
    assert "MyChara" in json.loads(download.value.path().read_bytes())["document"]["layouts"]


def test_an_edit_reloads(page, server):
    with edited(server.game, "rabbit meadow", "bunny field"):
        expect(page.locator("#name")).to_have_text("bunny field")
    expect(page.locator("#name")).to_have_text("rabbit meadow")


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ('return "walk"', 'return "wlak"', r'game\.py:\d+[^$]*return "wlak"[^$]*Did you mean "walk"'),
        ("game = Meadow()", "game = Meadow(", r"game\.py:\d+"),
        ("game = Meadow()", "raise SystemExit('<b>gone</b>')", "<b>gone</b>"),
        ("game = Meadow()", "import os; os._exit(3)", "Python stopped"),
    ],
)
def test_an_error_shows_until_it_is_mended(page, server, old, new, shown):
    with edited(server.game, old, new):
        expect(page.locator("#error-text")).to_have_text(re.compile(shown))
        expect(page.locator("#error")).to_be_visible()
    expect(page.locator("#error")).to_be_hidden()
    expect(page.locator("#status")).to_have_class("running")


def test_a_missing_picture_is_found_when_it_arrives(page, server):
    folder = server.game.parent
    with edited(server.game, '"rabbit.png"', '"art/bunny.png"'):
        expect(page.locator("#error-text")).to_contain_text("bunny.png")
        (folder / "art").mkdir()
        shutil.copy(folder / "rabbit.png", folder / "art/bunny.png")
        expect(page.locator("#error")).to_be_hidden()
