from datetime import date, datetime, time, timedelta, timezone

import pytest

from apl_sprites import Game, Label, command, saved
from apl_sprites.errors import GameFault
from apl_sprites.testing import play
from tests.language.harness import assert_agrees, build, refusal, updating

BEFORE = """
from datetime import UTC, date, datetime, time, timedelta

DAYS = [1, 60, 693654, 693655, 730179, 730180, 730485, 739981, 739982, 3652000]
LEAP = date(2024, 2, 29)
"""
GIVEN = """\
d = date.fromordinal(DAYS[self.n - 1])
t = datetime(2023, 12, 31, 23, 59) + timedelta(hours=self.n * 13 - 14, seconds=self.n // 3, microseconds=self.n // 7)
s = timedelta(days=self.n - 3, minutes=self.n // 4 * 701.5)
"""


@pytest.mark.parametrize(
    "expressions",
    [
        "d, d.year, d.month, d.day, d.weekday(), d.isoweekday(), d.toordinal(), d.isocalendar()[:], str(d), repr(d)",
        "d + timedelta(1), timedelta(hours=49) + d, LEAP - d, d < LEAP, LEAP >= d, d == date(2000, 2, 29), d == t",
        "date(2000 + self.n, self.n, 28), d.replace(day=1), max(d, LEAP), sorted([LEAP, d]), d in (LEAP, date.min)",
        "t, t.hour, t.minute, t.second, t.microsecond, t.date(), t.time(), str(t), repr(t), isinstance(t, date)",
        "t - s, t + s, t - datetime(2024, 1, 2), t > datetime(2024, 1, 3, 1), t.replace(hour=0, day=self.n)",
        "t.time() < time(12, 30), repr(t.time()), t.isoformat(timespec='minutes'), datetime.combine(d, time(self.n))",
        "f'{t:%a %A %d %b %B %m %y %Y %j, %H %I:%M:%S.%f %p 100%%}', LEAP.strftime('%x'), f'{t.date():%d %H}'",
        "s, s.days, s.seconds, s.total_seconds(), str(s), repr(s), bool(s), -s, abs(s), s <= timedelta(0)",
        "s * 3, 0.5 * s, s / 7, s // 7, s / timedelta(hours=1), divmod(s, timedelta(hours=5)), s + s - timedelta(1)",
    ],
)
def test_dates_mean_what_they_do_in_python(expressions):
    assert_agrees(updating(f"{GIVEN}self.result = ({expressions})", before=BEFORE), ticks=10)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("date(2023, 2, 28 + self.n)", "no such date"),
        ("time(23 + self.n)", "no such time"),
        ("date.max + timedelta(self.n)", "outside the years"),
        ("LEAP - (LEAP if self.n > 1 else None)", "is None"),
    ],
)
def test_what_python_raises_is_a_fault(expression, cause):
    p = play(build(updating(f"self.result = {expression}", before=BEFORE)))
    with pytest.raises(GameFault, match=cause):
        p.step()


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("datetime.now(UTC)", "only its own time zone"),
        ("f'{date.today():%c}'", "%c cannot format a date"),
        ("date.today() + 1", "does not work on date and int"),
        ("date.today() < datetime.now()", "not date"),
        ("date.today().yaer", '"year"'),
    ],
)
def test_refusals(expression, message):
    assert message in refusal(updating(f"self.result = {expression}", before=BEFORE))[0]


def test_the_clock_is_in_the_zone_of_the_device():
    class Clock(Game):
        hud = [Label("{shown}")]

        def update(self):
            self.shown = f"{datetime.now():%H:%M:%S} {date.today()}"
            self.stamp = datetime.now().timestamp()
            self.back = datetime.fromtimestamp(self.stamp).replace(microsecond=0)

    tokyo = datetime(2027, 3, 1, 23, 59, 59, tzinfo=timezone(timedelta(hours=9)))
    p = play(Clock(), now=tokyo)
    p.step()
    assert p.labels == ["23:59:59 2027-03-01"]
    p.wait(1)
    assert p.labels == ["00:00:00 2027-03-02"]
    assert p.game.stamp == pytest.approx(tokyo.timestamp() + 1, abs=0.1)
    assert p.game.back == datetime(2027, 3, 2)


def test_dates_are_saved():
    class Pet(Game):
        fed = saved(None)
        visits = saved({})
        longest = saved(timedelta())
        bedtime = saved(time(20))

        @command("feed")
        def feed(self):
            now = datetime.now().replace(microsecond=0)
            if self.fed:
                self.longest = max(self.longest, now - self.fed)
            self.fed, self.bedtime = now, now.time()
            self.visits[date.today()] = self.visits.get(date.today(), 0) + 1

    def visit(when, saves):
        p = play(Pet(), now=when, saves=saves)
        p.say("feed")
        p.step(2)
        p.say("stop")
        return p

    first = visit(datetime(2027, 1, 31, 8), {"visits": {date(2020, 1, 1): 4}})
    assert visit(datetime(2027, 2, 2, 9, 30), first.saves).saved == {
        "fed": datetime(2027, 2, 2, 9, 30),
        "visits": {date(2020, 1, 1): 4, date(2027, 1, 31): 1, date(2027, 2, 2): 1},
        "longest": timedelta(days=2, minutes=90),
        "bedtime": time(9, 30),
    }


@pytest.mark.parametrize(("locale", "unit"), [("en-US", "miles"), ("de-DE", "de-DE")])
def test_a_game_knows_the_locale(locale, unit):
    class Trip(Game):
        name = {"en-US": "long trip", "de-DE": "lange reise"}

        def start(self):
            self.unit = "miles" if self.locale == "en-US" else self.locale

    assert play(Trip(), locale=locale).game.unit == unit
