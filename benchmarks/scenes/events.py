"""Each sprite's clip has timed events: a state, and a handler that sends a message."""

import os
import random

from apl_sprites import Clip, Event, Events, Game, Sheet, Sprite, broadcast, on_event, on_message, wait

COUNT = int(os.environ.get("COUNT", "100"))


class Drummer(Sprite):
    sheet = Sheet("sheet.png", columns=4, rows=4)
    clips = {"rest": Clip([0]), "drum": Clip([4, 5, 6, 7], fps=4)}
    events = Events(Event("drum", 0.25, "state", "striking", 0.25), Event("drum", 0.5, "beat"))
    pool = COUNT
    striking = False

    def start(self):
        yield wait(random.random())
        self.play("drum")

    @on_event("beat")
    def beat(self):
        broadcast("beat", 1)


class Band(Game):
    size = (960, 480)
    beats = 0

    def start(self):
        for i in range(COUNT):
            Drummer.spawn(x=24 + i % 28 * 33, y=24 + i // 28 * 31)

    @on_message("beat")
    def count(self, beats):
        self.beats += beats


game = Band()
