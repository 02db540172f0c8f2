"""Objects that several names share: each fighter of two bands strikes the weakest foe, or heals a friend."""

from dataclasses import dataclass

from apl_sprites import Game, Label, command


@dataclass
class Fighter:
    band: int
    health: int
    attack: int
    armour: int

    def hurt(self, blow):
        self.health = max(0, self.health - max(1, blow - self.armour))


class Battle(Game):
    name = "two bands"
    hud = [Label("{result}")]
    fighters = [Fighter(n % 2, 60 + n * 7 % 30, 3 + n % 5, n % 3) for n in range(10)]
    result = 0

    @command("go", key="Space")
    def play_turn(self):
        for fighter in self.fighters:
            if fighter.health == 0:
                fighter.health = 25
                continue
            target, least = 0, 1000
            for n, other in enumerate(self.fighters):
                if other.band != fighter.band and 0 < other.health < least:
                    target, least = n, other.health
            foe = self.fighters[target]
            foe.hurt(fighter.attack)
        self.result = sum(fighter.health * (n + 1) for n, fighter in enumerate(self.fighters))


game = Battle()
