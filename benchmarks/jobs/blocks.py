"""Falling blocks: try a piece in every column, keep the best landing, and clear full rows."""

from apl_sprites import Game, Label, command

W, H = 8, 12
PIECES = [[(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (2, 0), (3, 0)], [(0, 0), (0, 1), (1, 1), (2, 1)]]


class Blocks(Game):
    name = "falling blocks"
    hud = [Label("{result}")]
    well = [[0] * W for _ in range(H)]
    result, turn, lines = 0, 0, 0

    def fits(self, piece, x, y):
        return all(x + dx < W and y + dy < H and not self.well[y + dy][x + dx] for dx, dy in piece)

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        piece = PIECES[self.turn % 3]
        best_x, best_y = -1, -1
        for x in range(W):
            y = -1
            while self.fits(piece, x, y + 1):
                y += 1
            if y > best_y:
                best_x, best_y = x, y
        if best_y < 0:
            self.well = [[0] * W for _ in range(H)]
            return
        for dx, dy in piece:
            self.well[best_y + dy][best_x + dx] = 1
        kept = [row for row in self.well if not all(row)]
        self.lines += H - len(kept)
        self.well = [[0] * W for _ in range(H - len(kept))] + kept
        self.result = self.lines * 1000 + best_y * 10 + best_x


game = Blocks()
