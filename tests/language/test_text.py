"""Text methods give CPython's results in every supported language, and cost a game only for its own characters."""

import pytest

from apl_sprites import compiler
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, game_of, updating

WORDS = {
    "de": ["straße", "ÄRGER", "ßa GROẞ", "Öl und Übel"],
    "en": ["it's 2 O'CLOCK", "  a\tb\r\nc\rd ", "", "42"],
    "es": ["ñandú", "¿QUÉ?", "1ª vez", "½"],
    "fr": ["épée", "ŒUF l'haÿ", "\xa0à\u202fça\xa0", "m²"],
    "it": ["perché", "CITTÀ", "più"],
    "ja": ["ねこ\u3000カタカナー", "漢字", "１２３", "三十", "ａｂＣ", "、。", "ﾈｺ"],
    "pt": ["ação", "IRMÃO", "você\u2028já"],
}
METHODS = (
    *("upper", "lower", "casefold", "title", "capitalize", "split", "splitlines", "strip"),
    *("isalpha", "isalnum", "isdigit", "isdecimal", "isnumeric", "isspace", "isupper", "islower"),
)
CALLS = "\n".join(f"self.{name} = word.{name}()" for name in METHODS)
NUMBER = "self.number = int(word) if word.isdecimal() else -1"


@pytest.mark.parametrize("words", [WORDS["en"], [word for each in WORDS.values() for word in each]], ids=["en", "all"])
def test_methods_of_the_games_own_text(words):
    body = f"word = WORDS[self.n % len(WORDS)]\n{CALLS}\n{NUMBER}"
    assert_agrees(updating(body, before=f"WORDS = {words!r}"), ticks=len(words))


def test_methods_of_text_that_the_build_never_saw():
    bundle = build(updating(f"word = self.word\n{CALLS}\n{NUMBER}\nself.word += ''", "word = saved('')"))
    for word in (word for each in WORDS.values() for word in each):
        p = play(bundle, saves={"word": word})
        p.step()
        assert {name: getattr(p.game, name) for name in METHODS} == {name: getattr(word, name)() for name in METHODS}


def test_a_character_that_appears_only_in_later_code_is_known():
    assert_agrees(updating("self.loud = self.word.upper()\nself.word = 'é' + self.word", "word = 'a'"))


def test_quotes_at_and_braces_sort_where_cpython_sorts_them():
    words = ["Oakes", "O'Neil", 'O"x', "O@", "O{", "O|", "Oz", "O", "O?é", "OA", "O&", "O(", "'", "!é", "", "O'"]
    body = """
        self.words.append(WORDS[self.n % len(WORDS)])
        self.ordered = sorted(self.words)
        last = self.words[-1]
        self.tests = last < "A", last <= "'", '"' > last, last >= "O'", last > ""
    """
    assert_agrees(updating(body, "words = []", f"WORDS = {words!r}"), ticks=len(words))


def test_a_game_in_ascii_pays_for_no_table_and_no_loop(tmp_path):
    body = "self.word += 'b'\nself.loud = self.word.upper()\nself.early = self.word[1:] < self.loud"
    path = tmp_path / "game.py"
    path.write_text(updating(body + "\nself.star = '★'", "word = 'a'"), "utf-8")
    ir = compiler.explain(path)
    assert "String.toUpperCase(word)" in ir
    assert "String.slice(word, 1) < " in ir


LINES = """
    LINES = [{"en-US": "Right", "ja-JP": "正解"}, {"ja-JP": "残念", "en-US": "Wrong"}]
    HELLO = {"en-US": "Hello", "ja-JP": "やあ"}
    STOCK = [{"pen": "red"}, {"cup": "blue"}]
"""


@pytest.mark.parametrize(("locale", "wrong", "hello"), [("en-US", "Wrong", "Hello"), ("ja-JP", "残念", "やあ")])
def test_a_dict_by_locale_can_be_chosen_during_play(locale, wrong, hello):
    members = """
        name = {"en-US": "quick quiz", "ja-JP": "クイズ"}
        hud = [Label("{LINES[i]}"), Label("{line}"), Label("{HELLO}"), Label("{STOCK[i]}")]
        i, line = 0, None
        def start(self):
            self.i += 1
            self.line = LINES[self.i]
            self.say(LINES[1] if self.i else LINES[0])
    """
    p = play(build(game_of(members, LINES)), locale=locale)
    p.wait(1)
    p.until(lambda: len(p.speech) > 1)
    assert (p.speech[-1], p.labels) == (wrong, [wrong, wrong, hello, "{'cup': 'blue'}"])
