"""The passes over the finished document change its cost, and nothing else."""

import json
import runpy
import shutil
from pathlib import Path

from apl_sprites import Game, Label, Sprite, command, wait
from apl_sprites.compiler import backend, build, compile_game
from apl_sprites.compiler.backend import schema
from apl_sprites.compiler.backend.layout_merging import merge_layouts
from apl_sprites.compiler.backend.outlining import outline
from apl_sprites.simulator import Simulator
from apl_sprites.testing import Play, fields, play
from tests.game.helpers import game, work

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def store(name, value):
    return {"type": "SetValue", "property": name, "value": value}


def scoring(name, points, then):
    same = [store("B", f"${{Math.max(B,me.x*{n})+'A 1'}}") for n in range(3)]
    more = [store("B", "${" + "+".join(["B"] * n) + "}") for n in range(20, 23)]
    return [*same, store(name, f"${{{name}+{points}}}"), {"type": then, "when": "${B}"}, *more]


def test_commands_that_differ_in_names_and_numbers_are_written_once():
    procedures = {name: {"commands": [store("B", number)]} for number, name in enumerate(["win", "lose"])}
    procedures |= {"one": {"commands": scoring("A", 10, "win")}, "two": {"commands": scoring("C", 0.5, "lose")}}
    outline(procedures, [], {"A", "B", "C"})
    assert procedures["one"]["commands"] == [{"type": "_0", "a": "A", "b": 10, "c": [{"type": "win"}]}]
    assert procedures["two"]["commands"] == [{"type": "_0", "a": "C", "b": "${0.5}", "c": [{"type": "lose"}]}]
    assert procedures["_0"]["commands"][2:5] == [
        store("B", "${Math.max(B,me.x*2)+'A 1'}"),
        store("${a}", "${G[a]+b}"),
        {"type": "Sequential", "when": "${B}", "commands": "${c}"},
    ]


def test_a_short_repeat_is_not_worth_a_call():
    procedures = {name: {"commands": [store("A", "${A+1}")]} for name in ("one", "two", "three")}
    outline(procedures, [], {"A"})
    assert list(procedures) == ["one", "two", "three"]


def test_components_that_differ_in_names_and_numbers_share_a_layout():
    def label(name, top):
        style = {"position": "absolute", "fontWeight": "bold", "textAlign": "center", "textAlignVertical": "center"}
        return {"type": "Text", "text": f"${{{name}}}", "top": top, "width": "100%", "height": "100%", **style}

    game, layouts = {"type": "Container", "items": [label("A", 1), label("B", 2), label("A", 3)]}, {}
    merge_layouts(game, layouts, {"A", "B"})
    assert game["items"][1] == {"type": "Like0", "_a": "${B}", "_b": 2}
    assert layouts == {"Like0": {"parameters": ["_a", "_b"], "item": label("_a", "${_b}")}}


def test_a_game_of_similar_classes_is_much_smaller_and_plays_the_same(tmp_path, monkeypatch):
    shutil.copy(BENCHMARKS / "scenes/sheet.png", tmp_path)
    (path := tmp_path / "game.py").write_text(runpy.run_path(BENCHMARKS / "menagerie.py")["source"](4, 2))
    small = build(path)
    monkeypatch.setattr(backend, "optimised", lambda document, *_: document)
    large = build(path)
    schema.check(small.document)
    assert len(json.dumps(small.document)) < 0.75 * len(json.dumps(large.document))

    def story(bundle):
        with Play(bundle) as p:
            for turn in range(12):
                p.press(["Space", "ArrowLeft", "Space"][turn % 3])
                p.step(9)
                yield p.labels, [fields(each) for n in range(4) for each in p.all(f"Enemy{n}")]

    told = list(story(small))
    assert told == list(story(large))
    assert len({labels[0] for labels, _ in told}) > 1


class Waiting(Game):
    score = 0
    hud = [Label("Score {score}")]

    def start(self):
        yield wait(1)
        self.score += 1

    @command(key="a")
    def add(self):
        self.score += 10


def test_a_quiet_tick_is_one_command_and_two_tests():
    with Play(compile_game(Waiting()), open_engine=Simulator) as p:
        p.step(2)
        quiet = work(p, ticks=1)
        assert (quiet.commands, quiet.skipped) == (1, 2)


def test_guards_miss_no_script_input_or_label():
    p = play(Waiting())
    p.step(19)
    assert p.labels == ["Score 0"]
    p.step()
    assert p.labels == ["Score 1"]
    p.press("a")
    p.step()
    assert p.labels == ["Score 11"]


def test_a_class_shares_an_earlier_trigger_unless_it_reads_what_changes_in_between():
    def commands(follows):
        class Hare(Sprite):
            pool = 3

            def start(self):
                while True:
                    yield
                    self.x += 2

        class Hound(Sprite):
            pool = 3

            def update(self):
                self.x = game.lead if follows else self.x + 1

        class Chase(Game):
            lead = 0

            def start(self):
                Hare.spawn(x=0)
                Hound.spawn(x=0)

            def update(self):
                self.lead += 1

        with Play(compile_game(Chase()), open_engine=Simulator) as p:
            p.step(2)
            count = work(p, ticks=1).commands
            assert (p.one(Hare).x, p.one(Hound).x) == (6, 3)
            return count

    assert commands(follows=False) == commands(follows=True) - 1
