"""The leaderboard. Each household has a table of its own, so no stranger sees a player's name."""

from apl_sprites.alexa import store


def record_win(name, *, player):
    store.add(f"wins {player.id}", name)
    return store.top(f"wins {player.id}", 3)
