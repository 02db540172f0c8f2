"""Minesweeper: lay the mines, count each square's neighbours, and flood from a click."""

from apl_sprites import Game, Label, command

W, H = 9, 9
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class Mines(Game):
    name = "mine field"
    hud = [Label("{result}")]
    result, turn = 0, 0

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        mines = {((n * n * 5 + self.turn) % W, (n * 7 + self.turn * 3) % H) for n in range(4)}
        shown = [[False] * W for _ in range(H)]
        stack, total = [(0, 0), (8, 8), (self.turn % W, 4)], 0
        while stack:
            x, y = stack.pop()
            if not (0 <= x < W and 0 <= y < H) or shown[y][x] or (x, y) in mines:
                continue
            shown[y][x] = True
            near = sum((x + dx, y + dy) in mines for dx, dy in AROUND)
            total += 100 + near
            if near == 0:
                stack.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)])
        self.result = total


game = Mines()
