import re

import pytest

from apl_sprites import compiler
from apl_sprites.cli.costs import estimate, parts_by_command
from apl_sprites.compiler.backend import outlining

CROWD = """
class Bee(Sprite):
    sheet = Sheet("apple.png")
    pool = 40

    def update(self):
        self.x = (self.x * 7 + 3) % 200


class Hive(Orchard):
    def start(self):
        Hedgehog.spawn(x=120, y=GROUND)
        for i in range({count}):
            Bee.spawn(x=i, y=50)


game = Hive()
"""


def test_check_reports_size_and_work(cli, game):
    run = cli("check", "game.py", "--seconds", "2")
    assert not run.failed
    assert re.search(r"fits: it takes [\d,]+ bytes of the 24,000", run.text)
    assert re.search(r"has \d+ components", run.text)
    assert "Hedgehog's fields and drawing" in run.text
    assert re.match(r"This game needs about \d+% of an Echo Show 5's limit", run.text)
    assert re.search(r"\n +Apple +\d+\.\d+ +\d+%", run.text)
    assert re.search(r"Estimate: [\d.]+ plain walkers", run.text)


def test_work_is_charged_to_the_class_that_does_it(game):
    source = game.read_text().replace("game = Orchard()", "")

    def costs(count):
        game.write_text(source + CROWD.format(count=count))
        return estimate(compiler.build(game), seconds=1)

    few, many = costs(10), costs(40)
    assert next(iter(many.by_class)) == "Bee"
    assert 2.5 < many.by_class["Bee"] / few.by_class["Bee"] < 4.5
    assert many.worst >= many.mean


def test_parts_have_the_users_names(game):
    source = game.read_text().replace("game = Orchard()", "") + CROWD.format(count=2)
    own = """
    @command(key="a", values={"by": 1})
    @command(key="b", values={"by": 2})
    def step(self, by):
        self.y += by

    def update(self):"""
    before, _, after = source.rpartition("\n    def update(self):")
    game.write_text(before + own + after)
    bundle = compiler.build(game)
    known = parts_by_command(bundle)
    written = {name for name in bundle.document["commands"] if not name.startswith(outlining.PREFIX)}
    assert written - {"Loop", "PlaySound", "PlayMusic", "recover"} <= known.keys()
    assert "Hive's labels and camera" in map(str, known.values())
    names = set(map(str, estimate(bundle, seconds=10).parts))
    assert {"Bee.step()", "Hive's commands"} <= names
    assert not [name for name in names if re.search(r"\d|obey|finish|bindings|'s step", name)]


def test_a_measured_speed_stands_in_for_the_reported_one(cli, game):
    def report(*options):
        return " ".join(cli("check", "game.py", "--seconds", "1", *options).text.split())

    reported = report()
    needed = float(re.search(r"takes (\d+) plain walkers a second", reported)[1])
    assert "Echo Show 5 is reported to run at most 100." in reported
    assert "Echo Show 5" not in (slow := report("--speed", "1"))
    assert float(re.search(r"([\d.]+) times your device's limit", slow)[1]) == pytest.approx(needed, abs=0.6)
    assert "about 0% of your device's limit" in report("--speed", "1e6")


@pytest.mark.parametrize("speed", ["0", "-5", "nan", "inf", "fast"])
def test_a_speed_is_a_number_above_0(cli, game, speed):
    run = cli("check", "game.py", "--speed", speed)
    assert run.failed
    assert "speed" in run.text


def test_it_names_the_commands_that_a_remote_cannot_give(cli, game):
    assert "remote can give every command" in cli("check", "game.py", "--seconds", "0.1").text
    source = """from apl_sprites import Game, command
class Duel(Game):
    @command(key="Enter")
    def begin(self): pass
    @command(key="Space")
    def strike(self): pass
    @command("sing")
    def sing(self): pass
    @command(key="ArrowUp", release="rest")
    def climb(self): pass
    @command("rest")
    def rest(self): pass
game = Duel()
"""
    game.write_text(source)
    named = re.findall(r"Duel\.\w+ \(.*\)", cli("check", "game.py", "--seconds", "0.1").text)
    assert sorted(named) == ["Duel.sing (game.py:7)", "Duel.strike (game.py:5)"]
