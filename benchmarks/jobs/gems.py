"""Match three: swap two gems, then clear the lines, drop and refill until the board is still."""

from apl_sprites import Game, Label, command

N = 7


class Gems(Game):
    name = "gem lines"
    hud = [Label("{result}")]
    cells = [(x * x + 3 * y + x * y) % 5 + 1 for y in range(N) for x in range(N)]
    result, seed = 0, 11

    def roll(self, sides):
        self.seed = self.seed * 48271 % 2147483647
        return self.seed % sides

    def matches(self):
        found = set()
        for y in range(N):
            for x in range(N):
                at = y * N + x
                gem = self.cells[at]
                if x < N - 2 and gem == self.cells[at + 1] == self.cells[at + 2]:
                    found.update([at, at + 1, at + 2])
                if y < N - 2 and gem == self.cells[at + N] == self.cells[at + 2 * N]:
                    found.update([at, at + N, at + 2 * N])
        return found

    def drop(self):
        for x in range(N):
            low = N - 1
            for y in range(N - 1, -1, -1):
                if self.cells[y * N + x]:
                    if low != y:
                        self.cells[low * N + x] = self.cells[y * N + x]
                    low -= 1
            for y in range(low + 1):
                self.cells[y * N + x] = self.roll(5) + 1

    @command("go", key="Space")
    def play_turn(self):
        at = self.roll(N * N - N)
        self.cells[at], self.cells[at + N] = self.cells[at + N], self.cells[at]
        while found := self.matches():
            self.result += len(found)
            for at in found:
                self.cells[at] = 0
            self.drop()


game = Gems()
