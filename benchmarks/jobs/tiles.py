"""2048: slide and merge the tiles, add one, and see whether any move is left."""

from apl_sprites import Game, Label, command


class Tiles(Game):
    name = "sliding tiles"
    hud = [Label("{result}")]
    board = [[2, 0, 2, 4], [0, 4, 4, 0], [8, 0, 0, 8], [2, 2, 0, 0]]
    result, score, turn = 0, 0, 0

    def slide(self, row):
        tiles = [tile for tile in row if tile]
        merged = []
        i = 0
        while i < len(tiles):
            if i + 1 < len(tiles) and tiles[i] == tiles[i + 1]:
                merged.append(tiles[i] * 2)
                self.score += tiles[i] * 2
                i += 2
            else:
                merged.append(tiles[i])
                i += 1
        return merged + [0] * (4 - len(merged))

    def can_move(self):
        for y in range(4):
            for x in range(4):
                if self.board[y][x] == 0:
                    return True
                if x < 3 and self.board[y][x] == self.board[y][x + 1]:
                    return True
                if y < 3 and self.board[y][x] == self.board[y + 1][x]:
                    return True
        return False

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        self.board = [[self.board[3 - x][y] for x in range(4)] for y in range(4)]
        self.board = [self.slide(row) for row in self.board]
        empty = [(x, y) for y in range(4) for x in range(4) if not self.board[y][x]]
        if empty:
            x, y = empty[self.turn * 7 % len(empty)]
            self.board[y][x] = 2
        self.result = self.score * 1000 + max(max(row) for row in self.board) + self.can_move()


game = Tiles()
