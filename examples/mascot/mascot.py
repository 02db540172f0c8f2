"""An owl for another skill's screen. Try it with `apl-sprites preview mascot.py`."""

from apl_sprites import Clip, Game, Sheet, Sprite, command, exposed, on_tap

LEFT, RIGHT, GROUND = 16, 176, 34


class Owl(Sprite):
    sheet = Sheet("owl.png", columns=7)
    clips = {
        "idle": Clip([0, 1], durations=[2, 0.15]),
        "talk": Clip([2, 0], fps=7),
        "walk": Clip([3, 4], fps=8),
        "cheer": Clip([5, 6], fps=8, repeat=4),
    }
    anchor = "feet"
    goal = 96.0

    # A bare @command() has no phrase, key or button. The skill gives it by the method's name.
    @command()
    def cheer(self):
        self.play("cheer", restart=True)

    @command()
    def walk_to(self, x: float):
        self.goal = max(LEFT, min(x, RIGHT))

    @on_tap
    def tickle(self):
        self.cheer()
        game.send_event("tickled")

    def update(self):
        self.x += max(-2, min(self.goal - self.x, 2))

    def pose(self):
        if abs(self.goal - self.x) > 0.1:
            return "walk"
        return "talk" if game.talking else "idle"


class Mascot(Game):  # The layout takes this name.
    name = "owl friend"
    size = (192, 34)
    talking = exposed(False)  # An exposed field is a parameter of the layout.

    def start(self):
        Owl.spawn(x=96, y=GROUND)


game = Mascot()
