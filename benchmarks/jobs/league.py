"""Sorting: play a round of matches, and rank the teams by points and then by goals."""

from apl_sprites import Game, Label, command

TEAMS = 24


class League(Game):
    name = "league table"
    hud = [Label("{result}")]
    points, goals = [0] * TEAMS, [0] * TEAMS
    result, week = 0, 0

    @command("go", key="Space")
    def play_turn(self):
        self.week += 1
        for team in range(TEAMS):
            scored, conceded = (team * 7 + self.week * team) % 4, (team + self.week * 5) % 3
            self.goals[team] += scored
            self.points[team] += 3 if scored > conceded else 1 if scored == conceded else 0
        table = sorted(range(TEAMS), key=lambda team: (self.points[team], self.goals[team]), reverse=True)
        middle = sorted(self.goals)[TEAMS // 2]
        self.result = middle + sum(place * team for place, team in enumerate(table))


game = League()
