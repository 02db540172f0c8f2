"""Sudoku: count the digits that could go in each empty square."""

from apl_sprites import Game, Label, command

PUZZLE = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"


class Sudoku(Game):
    name = "number place"
    hud = [Label("{result}")]
    grid = [[int(PUZZLE[y * 9 + x]) for x in range(9)] for y in range(9)]
    result, turn = 0, 0

    def allowed(self, x, y, digit):
        if digit in self.grid[y] or any(row[x] == digit for row in self.grid):
            return False
        left, top = x // 3 * 3, y // 3 * 3
        return all(self.grid[top + dy][left + dx] != digit for dy in range(3) for dx in range(3))

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        y = self.turn % 9
        self.result = 0
        for x in range(9):
            if self.grid[y][x] == 0:
                options = [digit for digit in range(1, 10) if self.allowed(x, y, digit)]
                self.result = self.result * 7 % 9973 + len(options)
                if len(options) == 1:
                    self.grid[y][x] = options[0]


game = Sudoku()
