import random

from apl_sprites.testing import fields, play

WAYS = {"ArrowRight": (1, 0), "ArrowDown": (0, 1), "ArrowLeft": (-1, 0), "ArrowUp": (0, -1)}
PLACES = [(x, y) for y in range(10) for x in range(20)]
APPLE = 1
TICKS_A_STEP = 5


class Model:
    """The rules, in plain Python. Only the apple's place comes from the game."""

    def __init__(self):
        self.body = [(x, 5) for x in range(3, 8)]
        self.wanted = (1, 0)
        self.apple = None

    def turn(self, way):
        if self.ahead(way) != self.body[-2]:
            self.wanted = way

    def ahead(self, way):
        return (self.body[-1][0] + way[0]) % 20, (self.body[-1][1] + way[1]) % 10

    def step(self):
        """Move, and say whether the snake lives."""
        head = self.ahead(self.wanted)
        if head == self.apple:
            self.apple = None
        else:
            del self.body[0]
        self.body.append(head)
        return self.body.count(head) == 1


def test_it_agrees_with_a_model_over_5000_random_inputs():
    chance, model = random.Random(1), Model()
    inputs = bites = longest = 0
    apples = set()
    with play("game.py") as snake:
        while inputs < 5000:
            state = fields(snake.game, "body", "board", "score")
            [apple] = [place for place in PLACES if state["board"][place] == APPLE]
            model.apple = model.apple or apple
            apples.add(apple)
            assert (state["body"], apple, state["score"]) == (model.body, model.apple, len(model.body) - 5)
            assert {place for place in PLACES if state["board"][place] > APPLE} == set(model.body)

            keys = chance.choices(list(WAYS), k=chance.randrange(5))
            if chance.random() < 0.8:  # A snake that only wandered would never grow.
                keys.append(min(WAYS, key=lambda key: distance(model.ahead(WAYS[key]), apple)))
            snake.press("Select")  # It ends the notice of a new game, and otherwise does nothing.
            for key in keys:
                snake.press(key)
                model.turn(WAYS[key])
            inputs += len(keys)
            snake.step(TICKS_A_STEP)
            longest = max(longest, len(model.body))
            if not model.step():
                model, bites = Model(), bites + 1
                snake.say("continue")
                snake.step()
    assert bites > 10
    assert longest > 10
    assert len(apples) > 50


def distance(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def test_it_wraps_at_the_edges():
    with play("game.py") as snake:
        snake.say("up")
        snake.step(6 * TICKS_A_STEP)
        assert snake.game.body[-2:] == [(7, 0), (7, 9)]


def test_two_quick_turns_do_not_reverse_it():
    with play("game.py") as snake:
        snake.say("up")
        snake.say("left")
        snake.step(TICKS_A_STEP)
        assert snake.game.body[-1] == (7, 4)


def test_it_waits_for_the_first_move_and_shows_its_result_until_a_tap():
    with play("game.py") as snake:
        start = snake.game.body
        snake.wait(2)
        assert (snake.game.body, snake.labels[-1]) == (start, "Tap, or say “continue”")
        snake.press_button("↑")
        for way in ("left", "down"):
            snake.step(TICKS_A_STEP)
            snake.swipe(way)
        snake.wait(2)
        snake.say("left")
        snake.step()
        assert "Ouch!\nApples 0, best 0" in snake.labels
        snake.tap(160, 80)
        snake.step()
        assert snake.game.body == start


def test_the_best_score_outlives_a_stop():
    with play("game.py") as snake:
        [apple] = [place for place in PLACES if snake.game.board[place] == APPLE]
        snake.say("up")
        snake.until(lambda: snake.game.body[-1][1] == apple[1] and snake.game.heading == 3)
        snake.say("right")
        snake.until(lambda: snake.game.score)
        snake.say("stop")
        assert snake.saved == {"best": 1}
