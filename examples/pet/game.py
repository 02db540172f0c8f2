"""A pet that grows hungry and lonely in real time, even while the skill is closed. Visit every day to earn coins."""

from datetime import datetime, timedelta

from apl_sprites import (
    Bar,
    Button,
    Clip,
    Game,
    Label,
    Panel,
    Scene,
    Sheet,
    Sprite,
    command,
    on_tap,
    saved,
    start_script,
    tween,
    wait,
)

FULL, LOW = 100, 30
FOOD_AN_HOUR, JOY_AN_HOUR = 3, 2
DAILY_COINS, BOW, CROWN, DYE = 5, 6, 15, 2
COATS = ["white", "pink", "lightskyblue", "khaki"]
INK, PLUM = "#3a2c4a", "#6b4a8c"


def button(text, x, y=140, when=None):
    return Button(text, at=(x, y), size=(76, 26), anchor="center", color=PLUM, when=when)


class Mochi(Sprite):
    sheet = Sheet("mochi.png", columns=5)
    clips = {
        "rest": Clip([0, 1], fps=2),
        "glad": Clip([2], durations=[0.8], mode="once"),
        "eat": Clip([3, 2], fps=6, repeat=3),
        "sad": Clip([4]),
    }
    anchor = "feet"

    def start(self):
        self.x, self.y = game.width / 2, game.height * 0.74
        self.dress()

    def dress(self):
        self.tint = COATS[game.coat]
        Hat.first().destroy()
        if game.hat is not None:
            Hat.spawn(x=self.x, y=self.y - 29, frame=game.hat)

    def pose(self):
        return "sad" if min(game.food, game.joy) < LOW else "rest"

    def bounce(self, clip):
        self.play(clip, restart=True)
        self.scale_x = 1.3
        yield tween(self, "scale_x", 1, 0.3)

    @on_tap
    @command("stroke mochi", "good mochi")
    def stroke(self):
        game.joy = min(game.joy + 2, FULL)
        game.react("glad", "♥")


class Hat(Sprite):
    sheet, anchor = Sheet("hats.png", columns=2), "feet"


class Bubble(Sprite):
    hud = [
        Panel(size=(150, 18), anchor="bottom", color="white", radius=9),
        Label("{words}", at=(0, -9), anchor="center", size=10, color=INK),
    ]
    words = ""

    def start(self):
        yield wait(2.5)
        yield tween(self, "opacity", 0, 0.3)
        self.destroy()


class Floater(Sprite):
    hud = [Label("{words}", anchor="left", color=INK)]
    pool, words, vy = 4, "", -20

    def start(self):
        yield tween(self, "opacity", 0, 1.2)
        self.destroy()


class Home(Scene):
    background = "room.png"

    def start(self):
        Mochi.spawn()
        yield
        game.think("I am so hungry" if game.food < LOW else "I missed you" if game.joy < LOW else "Hello, you!")

    @command("feed mochi", "dinner time", button=button("Feed", 46))
    def feed(self):
        if game.food > FULL - 10:
            game.think("I am full")
        else:
            game.food = min(game.food + 25, FULL)
            game.react("eat", "Yum")

    @command("play a game", "play with mochi", button=button("Play", 128))
    def romp(self):
        if game.food < LOW:
            game.think("Too hungry to play")
            return
        earned = game.joy < FULL - 10  # Only a pet that wants to play pays for it.
        game.joy, game.food = min(game.joy + 20, FULL), game.food - 5
        game.coins += earned
        game.react("glad", "+1 coin" if earned else "Whee")

    @command("go to the shop", "go shopping", button=button("Shop", 210))
    def go_shopping(self):
        game.go(Shop, fade=0.4)


class Shop(Scene):
    background = "shop.png"

    def start(self):
        Mochi.spawn()

    @command("buy the bow", "wear the bow", button=button("Bow {'✓' if owned[0] else str(BOW)}", 46), values={"hat": 0})
    @command(
        "buy the crown",
        "wear the crown",
        button=button("Crown {'✓' if owned[1] else str(CROWN)}", 128),
        values={"hat": 1},
    )
    def wear(self, hat):
        if game.owned[hat] or self.pay(CROWN if hat else BOW):
            game.owned[hat] = True
            game.hat = None if game.hat == hat else hat
            Mochi.first().dress()

    @command("buy some dye", button=button("Dye {DYE}", 210))
    def dye(self):
        if self.pay(DYE):
            game.coat = (game.coat + 1) % len(COATS)
            Mochi.first().dress()

    @command("leave the shop", button=button("Home", 210, 108))
    def leave(self):
        game.go(Home, fade=0.4)

    def pay(self, price):
        if game.coins < price:
            game.shake()
            game.think(f"We need {price - game.coins} more")
            return False
        game.coins -= price
        game.react("glad", f"-{price}")
        return True


class Pet(Game):
    name = "little mochi"
    size, fit = (256, 160), "expand"
    hud = [
        Panel(at=(4, 4), size=(112, 34), radius=5),
        Label("Food", at=(9, 13), anchor="left", size=10),
        Bar("food", FULL, at=(44, 9), size=(66, 8), color="orange"),
        Label("Joy", at=(9, 28), anchor="left", size=10),
        Bar("joy", FULL, at=(44, 24), size=(66, 8), color="hotpink"),
        Panel(at=(252, 4), size=(112, 34), anchor="topright", radius=5),
        Label("Coins {coins}", at=(246, 13), anchor="right", size=10, color="gold"),
        Label("Day {streak}, best {best}", at=(246, 28), anchor="right", size=10),
    ]
    food, joy, coins = saved(50.0), saved(50.0), saved(0)
    streak, best, coat = saved(0), saved(0), saved(0)
    owned = saved([False, False])
    hat: int | None = saved(None)
    seen: datetime | None = saved(None)

    def start(self):
        if not self.seen:
            self.notice("This is Mochi. Keep her fed and happy, and visit every day for coins.")
        self.go(Home)
        while True:
            self.catch_up(datetime.now())
            yield wait(60)

    def catch_up(self, now):
        """Apply the time since the last call, in this visit or in an earlier one. A clock may have gone back."""
        hours = max((now - self.seen) / timedelta(hours=1), 0) if self.seen else 0
        self.food = max(self.food - FOOD_AN_HOUR * hours, 0)
        self.joy = max(self.joy - JOY_AN_HOUR * hours, 0)
        days = (now.date() - self.seen.date()).days if self.seen else 1
        if days > 0:
            self.streak = self.streak + 1 if days == 1 else 1
            self.best = max(self.best, self.streak)
            self.coins += DAILY_COINS
        self.seen = max(now, self.seen or now)

    def think(self, words):
        Bubble.first().destroy()
        Bubble.spawn(x=self.width / 2, y=self.height * 0.74 - 50, words=words)

    def react(self, clip, words):
        mochi = Mochi.first()
        start_script(mochi.bounce(clip))
        Floater.spawn(x=mochi.x + 28, y=mochi.y - 24, words=words)


game = Pet()
