"""Shared lists and objects have an identity, and are collected when nothing holds them."""

import pytest

from apl_sprites.errors import GameFault
from apl_sprites.limits import MAX_SHARED
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, game_of, refusal, updating

PLAYER = """
import copy

@dataclass
class Player:
    name: str
    score: int = 0
    hand: list = field(default_factory=list)

class Pawn:
    def __init__(self, score):
        self.score = score
"""
KINDS = {
    "dataclasses": ('[Player("a"), Player("b"), Player("c")]', ".score"),
    "objects": ("[Pawn(0), Pawn(0), Pawn(0)]", ".score"),
    "dicts": ('[{"score": 0, "place": 1} for _ in range(3)]', '["score"]'),
    "lists": ("[[0, 1], [0, 2], [0, 3]]", "[0]"),
}
TURNS = """
players, current, n = PLAYERS, None, 0

def start(self):
    for player in self.players:
        yield
        yield
        player@ += 100
        self.last = player@

def update(self):
    self.n += 1
    if self.current is not None:
        self.current@ += self.n
    self.current = self.players[self.n % 3]
    for place, player in enumerate(sorted(self.players, key=lambda each: -each@)):
        player@ += place
    for player in [each for each in self.players if each@ % 2]:
        player@ += 10
    self.at = [each is self.current for each in self.players], self.players.index(self.current)
    if self.n == 3:
        self.players = PLAYERS
"""


def heap_sizes(p):
    heaps = [each for name, each in p.bundle.classes["Test"]["fields"].items() if name.startswith("_heap")]
    return [len(p.engine.eval("${" + heap["expression"] + "}")) for heap in heaps]


@pytest.mark.parametrize("kind", KINDS)
def test_players_take_turns(kind):
    players, score = KINDS[kind]
    assert_agrees(game_of(TURNS.replace("PLAYERS", players).replace("@", score), PLAYER), ticks=9)


@pytest.mark.parametrize(
    "body",
    [
        "self.current.score += 1\nself.current = self.players[self.n % 2]",
        "self.current.hand.append(self.n)\nself.out = str(self.players), f'{self.current}'",
        "self.twin = copy.copy(self.current)\nself.twin.score += 1\nself.twin.hand.append(1)\nself.current.score -= 1",
        "self.both = copy.deepcopy([self.current, self.players[0]])\nself.both[0].score += 5\nself.current.score += 1",
        "self.twin = replace(self.current, name='z')\nself.twin.hand.append(self.n)\nself.current.score += 1",
        "self.current.score += 1\nself.out = self.current == Player('a', 2), self.players.count(self.current)",
        "book = {each.name: each for each in self.players}\nbook['ab'[self.n % 2]].score += 1",
        "self.current.score += 1\nmatch self.current:\n    case Player(score=2):\n        self.out = self.n",
        "for each in self.players[:]:\n    each.score += 1\n    if each.score > 2:\n        self.players.remove(each)",
        "self.out = (self.current or self.players[1]).name\nself.current = None\nself.players[0].score += 1",
    ],
)
def test_a_field_can_be_declared_as_a_part_of_another(body):
    assert_agrees(updating(body, 'players = [Player("a"), Player("b")]\ncurrent = players[0]', PLAYER))


def test_objects_that_equal_only_themselves_can_be_found_and_be_keys():
    body = """
    pawn = self.pawns[self.n % 3]
    self.seen.add(pawn)
    self.visits[pawn] = self.visits.get(pawn, 0) + 1
    pawn.score = 0
    self.out = len(self.seen), self.pawns.index(pawn), Pawn(0) in self.pawns, list(self.visits.values())
    """
    assert_agrees(
        updating(body, "pawns, seen, visits = [Pawn(0), Pawn(0), Pawn(0)], set(), {}", PLAYER)
        .replace("self.seen", "self._seen")
        .replace("self.visits", "self._visits")
        .replace("seen, visits", "_seen, _visits")
    )


def test_rooms_can_lead_to_each_other():
    before = """
    class Room:
        def __init__(self, name):
            self.name, self.exits, self.visits = name, {}, 0

    ROOMS = [Room(str(n)) for n in range(30)]
    for number, room in enumerate(ROOMS):
        room.exits = {"on": ROOMS[(number + 1) % 30], "back": ROOMS[number - 1]}
    """
    body = """
    self._here = (self._here or ROOMS[0]).exits["on" if self.n % 3 else "back"]
    self._here.visits += 1
    self.out = self._here.name, [room.visits for room in ROOMS]
    """
    assert_agrees(updating(body, "_here = None", before))


RING = """
class Node:
    def __init__(self, value):
        self.value, self.next, self.notes = value, self, [value]
"""


def test_garbage_is_collected_and_nothing_else():
    """Rings are dropped every tick, while a field, a paused script, a sprite and a message each keep one."""
    before = f"""{RING}
class Keeper(Sprite):
    pool = 2
    _node = None
    def update(self):
        self.value = self._node.next.value if self._node else 0
    @on_message("take")
    def take(self, node):
        self.got = node.next.next.value, node.next.notes[:]

def ring(value):
    first, second = Node(value), Node(-value)
    first.next, second.next = second, first
    second.notes = first.notes
    first.notes.append(1)
    return first
"""
    members = """
    n = 0
    def start(self):
        self._kept = ring(1000)
        Keeper.spawn()._node = ring(2000)
        while True:
            mine = ring(self.n)
            for _ in range(17):
                yield
            self.paused_value = mine.next.value, mine.next.next is mine
    def update(self):
        self.n += 1
        self.out = [ring(self.n + k).next.value for k in range(5)], self._kept.next.next.value
        broadcast("take", ring(self.n))
    """
    p = play(build(game_of(members, before)))
    for _ in range(60):
        p.step()
        n, keeper = p.game.n, p.one("Keeper")
        assert p.game.out == ([-n - k for k in range(5)], 1000)
        assert keeper.value == -2000
        assert n < 2 or keeper.got == (n - 1, [n - 1, 1])
    assert p.game.paused_value == (-33, True)
    assert max(heap_sizes(p)) < 100


def test_sharing_past_the_limit_is_a_fault():
    body = "for _ in range(500):\n    node = Node(0)\n    node.next = self._first or node\n    self._first = node"
    with pytest.raises(GameFault, match=f"more than {MAX_SHARED} of these are shared"):
        play(build(updating(body, "_first = None", RING))).step(10)


def test_each_sprite_and_each_visit_to_a_scene_starts_with_its_own():
    before = """
    class Team(Sprite):
        pool = 3
        rows = [[0], [0]]
        current = rows[0]
        def update(self):
            self.current[0] += 1
            self.total = self.rows[0][0] + self.rows[1][0]

    class Level(Scene):
        rows = [[0], [0]]
        current = rows[1]
        def update(self):
            self.current[0] += 1
            self.total = self.rows[0][0] + self.rows[1][0]
    """
    members = """
    def start(self):
        self.go(Level)
        yield
        first = Team.spawn()
        yield
        yield
        Team.spawn()
        first.clone().current[0] += 100
    @command(key="a")
    def again(self):
        self.go(Level)
    """
    p = play(build(game_of(members, before)))
    p.step(5)
    assert [team.rows for team in p.all("Team")] == [[[4], [0]], [[2], [0]], [[103], [0]]]
    assert p.scene.rows == [[0], [5]]
    p.press("a")
    p.step()
    assert p.scene.rows[1][0] <= 1


def test_spawn_copies_what_it_is_given_and_an_assignment_shares_it():
    before = f"{PLAYER}\nclass Token(Sprite):\n    pool = 2\n    player = None"
    members = """
    player = Player("a")
    def start(self):
        Token.spawn(player=self.player)
        Token.spawn().player = self.player
        self.player.score += 1
    """
    assert [token.player.score for token in play(build(game_of(members, before))).all("Token")] == [0, 1]


def test_a_restart_resets_shared_objects_and_a_label_follows_them():
    members = """
    hud = [Label("{players}")]
    players = [[0], [0]]
    current = players[1]
    @command(key="a")
    def score(self):
        self.current[0] += 1
    @command(key="b")
    def again(self):
        self.restart()
    """
    p = play(build(game_of(members)))
    p.press("a")
    p.step()
    assert p.labels == ["[[0], [1]]"]
    p.press("b")
    p.step()
    assert p.labels == ["[[0], [0]]"]
    p.press("a")
    p.step()
    assert p.game.players == [[0], [1]]


def test_shared_deques_keep_their_maxlen():
    assert_agrees(
        updating("(self.a if self.n % 3 else self.b).append(self.n)", "a, b = deque(maxlen=2), deque(maxlen=2)")
    )


def test_fields_that_are_declared_with_one_value_each_have_their_own():
    p = play(build(updating("self.c = self.a\nself.c.append(1)\nself.d = len(self.b)", "a = b = []")))
    p.step(2)
    assert (p.game.a, p.game.d, p.game.c) == ([1, 1], 0, [1, 1])


SAVING = """
name = "taking turns"
players = saved([Player("a"), Player("b")])
current = saved(None)
@command(key="a")
def score(self):
    self.current = self.current or self.players[1]
    self.current.score += 1
    self.current.hand.append(self.current.score)
@command(key="b")
def again(self):
    self.restart()
"""


def test_saved_fields_share_their_objects_after_a_restart_and_at_the_next_launch():
    p = play(build(game_of(SAVING, PLAYER)))
    for key in "aba":
        p.press(key)
        p.step()
    p.wait(3)
    p = play(p.bundle, saves=p.saves)
    p.press("a")
    p.step()
    assert [tuple(each) for each in p.game.players] == [("a", 0, []), ("b", 3, [1, 2, 3])]


def test_a_field_stays_a_part_of_the_saved_field_that_it_was_declared_in():
    members = """
    name = "taking turns"
    hero = Player("a")
    team = saved([hero])
    @command(key="a")
    def score(self):
        self.hero.score += 1
    """
    p = play(build(game_of(members, PLAYER)))
    for _ in range(2):
        p.press("a")
        p.wait(3)
        p = play(p.bundle, saves=p.saves)
    assert (p.game.team[0].score, p.game.hero.score) == (2, 2)


def test_objects_that_lead_to_their_own_class_cannot_be_saved():
    message, _ = refusal(updating("self.first = Node(self.n)", "first = saved(Node(0))", RING))
    assert "lead back to their own class" in message


def test_a_list_can_be_filled_only_through_a_second_name():
    body = """
    self.current = self.players[self.n % 2]
    self.current.hand.append(Pawn(self.n))
    self.scores = [pawn.score for pawn in self.players[0].hand]
    """
    assert_agrees(updating(body, 'players = [Player("a"), Player("b")]', PLAYER))


def test_and_gives_none_or_the_attribute_of_an_object():
    body = "self.current = Player('a') if self.n % 2 else None\nself.who = self.current and self.current.name"
    assert_agrees(updating(body, before=PLAYER))


def test_a_method_of_an_object_of_several_classes_can_be_stored():
    before = """
    class Rock:
        uses = 0
        def use(self):
            self.uses += 1
    class Rope(Rock):
        def use(self):
            self.uses += 2
    """
    body = "self.act = self.bag[self.n % 2].use\nself.act()\nself.uses = [each.uses for each in self.bag]"
    assert_agrees(updating(body, "bag = [Rock(), Rope()]", before))


def test_a_frozen_constant_shows_a_change_to_its_list():
    before = "@dataclass(frozen=True)\nclass Kind:\n    tags: list\nKINDS = [Kind([0]), Kind([])]"
    body = "self.kind = KINDS[self.n % 2]\nself.tags = self.kind.tags\nself.tags.append(1)"
    assert_agrees(updating(body, before=before))
