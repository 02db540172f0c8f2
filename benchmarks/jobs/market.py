"""Dicts: fill orders from a stock, keep the takings by customer, and find the best seller."""

from apl_sprites import Game, Label, command

PRICES = {"axe": 12, "bread": 2, "cloak": 9, "dagger": 7, "egg": 1, "flask": 4, "gem": 30, "helm": 15}
GOODS = list(PRICES)
CUSTOMERS = ["elf", "dwarf", "witch", "knight", "troll"]


class Market(Game):
    name = "market day"
    hud = [Label("{result}")]
    stock = dict.fromkeys(GOODS, 5)
    result, day = "", 0

    @command("go", key="Space")
    def play_turn(self):
        self.day += 1
        spent, sold = {}, {}
        for order in range(30):
            who = CUSTOMERS[(order * order + self.day) % 5]
            good = GOODS[(order * 3 + self.day * order // 4) % 8]
            if self.stock[good] > 0:
                self.stock[good] -= 1
                spent[who] = spent.get(who, 0) + PRICES[good]
                sold[good] = sold.get(good, 0) + 1
        for good, count in sold.items():
            self.stock[good] += count if PRICES[good] < 10 else 2
        self.result = f"{max(sold, key=sold.get)} {max(spent.values())} {sum(self.stock.values())}"


game = Market()
