"""Inheritance, references between sprites, and the order in which they see each other."""

from tests.language.harness import assert_agrees, game_of, updating


def test_overrides_super_properties_and_constants_follow_each_class():
    sprites = """
        class Loud:
            def shout(self):
                return self.name().upper()
        class Enemy(Loud, Sprite):
            pool, speed, hp = 2, 1, 3
            @property
            def weak(self):
                return self.hp < 2
            @classmethod
            def name(cls):
                return cls.__name__
            def hit(self, by):
                self.hp -= by
            def update(self):
                self.x += self.speed
        class Bat(Enemy):
            speed = 5
            def hit(self, by):
                super().hit(by * 2)
        class Boss(Bat):
            hp = 9
            def update(self):
                super().update()
                Enemy.hit(self, 1)
    """
    members = """
        def start(self):
            for kind in (Boss, Enemy, Bat, Enemy):
                kind.spawn()
        def update(self):
            for enemy in Enemy.all():
                enemy.hit(1)
            self.seen = [(e.shout(), e.weak, isinstance(e, Bat), type(e) is Bat) for e in Enemy.all()]
            self.fastest = max(Enemy.all(), key=lambda enemy: enemy.speed).x
    """
    assert_agrees(game_of(members, sprites))


def test_writes_are_live_and_what_is_only_read_is_a_snapshot():
    sprites = """
        class Writer(Sprite):
            pool = 5
            def update(self):
                game.score += 1
                self.saw = game.score
        class Reader(Sprite):
            pool = 2
            def update(self):
                self.saw = game.score
    """
    members = """
        score = 0
        def start(self):
            for _ in range(5):
                Writer.spawn(saw=0)
            Reader.spawn(saw=0)
    """
    assert_agrees(game_of(members, sprites), snapshots={"Reader": {"score"}})


def test_a_reference_to_a_destroyed_sprite_never_means_the_next_occupant():
    sprites = """
        class Fly(Sprite):
            pool, number = 2, 0
    """
    members = """
        n, flies = 0, []
        def update(self):
            self.n += 1
            if len(Fly.all()) == 2:
                Fly.first().destroy()
            self.flies.append(Fly.spawn(number=self.n))
            self.flies[0].number += 100
            self.alive = [fly.number if fly else None for fly in self.flies]
    """
    assert_agrees(game_of(members, sprites), ticks=8)


def test_each_sprite_has_its_own_lists_dicts_and_objects():
    sprites = """
        @dataclass
        class Purse:
            coins: int = 0
        class Thief(Sprite):
            pool, step, trail, loot, purse = 3, 0, [], {}, Purse()
            def update(self):
                self.trail.append(self.step)
                self.loot[len(self.trail) % 2] = self.step
                self.purse.coins += self.step
                self.out = sum(self.loot.values()), self.purse.coins
    """
    members = """
        def start(self):
            for step in (1, 2, 3):
                Thief.spawn(step=step, out=(0, 0))
    """
    assert_agrees(game_of(members, sprites))


def test_a_sprite_keeps_a_method_as_its_state():
    sprites = """
        class Guard(Sprite):
            pool = 2
            def start(self):
                self.mood = self.walk
            def walk(self):
                self.x += 1
                if self.x % 3 == 0:
                    self.mood = self.turn
            def turn(self):
                self.y += 1
                self.mood = self.walk
            def update(self):
                self.mood()
                self.walking = self.mood == self.walk
    """
    assert_agrees(game_of("def start(self):\n    Guard.spawn()\n    Guard.spawn(x=1)", sprites), ticks=8)


def test_a_helper_that_takes_a_function_can_be_used_inside_that():
    before = "def twice(action):\n    action(1)\n    action(2)"
    body = "twice(lambda a: twice(lambda b: self.seen.append(a * 10 + b + self.n)))"
    assert_agrees(updating(body, "seen = []", before))
