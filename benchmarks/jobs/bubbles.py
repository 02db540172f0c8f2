"""A bubble sort and a sieve of primes, as a beginner writes them."""

from apl_sprites import Game, Label, command


class Bubbles(Game):
    name = "bubble sort"
    hud = [Label("{result}")]
    result, turn = 0, 0

    @command("go", key="Space")
    def play_turn(self):
        self.turn += 1
        numbers = [(n * 37 + self.turn * 11) % 50 for n in range(14)]
        for end in range(len(numbers) - 1, 0, -1):
            for i in range(end):
                if numbers[i] > numbers[i + 1]:
                    numbers[i], numbers[i + 1] = numbers[i + 1], numbers[i]
        primes = []
        for n in range(2, 60):
            if all(n % p for p in primes):
                primes.append(n)
        self.result = sum(i * n for i, n in enumerate(numbers) if n in primes)


game = Bubbles()
