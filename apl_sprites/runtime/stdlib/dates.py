"""The `datetime` module's dates, times and durations. Each is held as a count of days, of microseconds, or both."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from apl_sprites.api.declaration import on_device
from apl_sprites.runtime.intrinsics import fault, present

SECOND = 1_000_000
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86400 * SECOND
EPOCH, LAST_DAY = date(1970, 1, 1).toordinal(), date.max.toordinal()
# As Python writes them unless a program sets a locale.
DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = tuple("January February March April May June July August September October November December".split())  # noqa: SIM905


def milliseconds(local: bool) -> int:
    """The device's clock, since 1970 in its own time zone or in UTC."""
    on_device("milliseconds")


def formatted(value: Any, template: str) -> str:
    """`value.strftime(template)`, for a template that the build knows."""
    on_device("formatted")


def naive(zone: object) -> None:
    """Refuse a time zone at build time."""
    on_device("naive")


class IsoCalendarDate(NamedTuple):
    year: int
    week: int
    weekday: int


def _operand(value: Any) -> Any:
    return present(value, "this is None, which is no date or time", "Test it with `if` first.")


def _ordinal(year: int, month: int, day: int) -> int:
    """Years are counted from March, so that a leap day is the last of its year."""
    year -= month < 3
    return year * 365 + year // 4 - year // 100 + year // 400 + (153 * ((month + 9) % 12) + 2) // 5 + day - 306


def _checked_ordinal(year: int, month: int, day: int) -> int:
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    if not (1 <= month <= 12 and 1 <= day <= (28 + is_leap if month == 2 else 30 + (month + month // 8) % 2)):
        fault("there is no such date", "To reach another day, add a timedelta.")
    return _in_range(_ordinal(year, month, day))


def _in_range(ordinal: int) -> int:
    if not 1 <= ordinal <= LAST_DAY:
        fault("this date is outside the years 1 to 9999")
    return ordinal


def _checked_micros(hour: int, minute: int, second: int, microsecond: int) -> int:
    if not (0 <= hour < 24 and 0 <= minute < 60 and 0 <= second < 60 and 0 <= microsecond < SECOND):
        fault("there is no such time of day", "To reach another time, add a timedelta to a datetime.")
    return hour * HOUR + minute * MINUTE + second * SECOND + microsecond


def _or(given: Any, kept: int) -> Any:
    return kept if given is None else given


def _arguments(first: str, second: int, microsecond: int) -> str:
    """The end of a time's `repr`, which leaves out zeros."""
    return first + (f", {second}, {microsecond})" if microsecond else f", {second})" if second else ")")


def _fraction(microsecond: int) -> str:
    return f".{microsecond:06d}" if microsecond else ""


class _Ordered:
    def _minus(self, other: Any) -> Any:
        """A number with the sign of the difference."""
        raise NotImplementedError

    def __lt__(self, other: Any) -> Any:
        return self._minus(other) < 0 if type(_operand(other)) is type(_operand(self)) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._minus(other) <= 0 if type(_operand(other)) is type(_operand(self)) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self._minus(other) > 0 if type(_operand(other)) is type(_operand(self)) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return self._minus(other) >= 0 if type(_operand(other)) is type(_operand(self)) else NotImplemented


class _Formatted(_Ordered):
    def strftime(self, format: str) -> str:
        return formatted(self, format)

    def __format__(self, spec: str) -> str:
        return formatted(self, spec) if spec else str(self)


class _Calendar(_Formatted):
    """What a date and a datetime share."""

    _days: int

    def _civil(self) -> tuple[int, int, int]:
        """The inverse of `_ordinal`. Four centuries have 146,097 days, and four years 1,461."""
        century, rest = divmod(4 * self._days + 1223, 146097)
        year, rest = divmod(rest // 4 * 4 + 3, 1461)
        month, rest = divmod(rest // 4 * 5 + 2, 153)
        return century * 100 + year + month // 10, (month + 2) % 12 + 1, rest // 5 + 1

    @property
    def year(self) -> int:
        return self._civil()[0]

    @property
    def month(self) -> int:
        return self._civil()[1]

    @property
    def day(self) -> int:
        return self._civil()[2]

    def toordinal(self) -> int:
        return self._days

    def weekday(self) -> int:
        return (self._days + 6) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def isocalendar(self) -> IsoCalendarDate:
        thursday = Date(self._days + 3 - self.weekday())  # A week belongs to the year of its Thursday.
        return IsoCalendarDate(thursday.year, (thursday._day_of_year() + 6) // 7, self.isoweekday())

    def _day_of_year(self) -> int:
        return self._days - _ordinal(self.year, 1, 0)

    def _replaced_days(self, year: Any, month: Any, day: Any) -> int:
        kept = self._civil()
        is_kept = year is None and month is None and day is None
        return self._days if is_kept else _checked_ordinal(_or(year, kept[0]), _or(month, kept[1]), _or(day, kept[2]))

    def _date_text(self) -> str:
        year, month, day = self._civil()
        return f"{year:04d}-{month:02d}-{day:02d}"


class _Clock(_Formatted):
    """What a time and a datetime share."""

    _micros: int
    tzinfo = None

    @property
    def hour(self) -> int:
        return self._micros // HOUR

    @property
    def minute(self) -> int:
        return self._micros // MINUTE % 60

    @property
    def second(self) -> int:
        return self._micros // SECOND % 60

    @property
    def microsecond(self) -> int:
        return self._micros % SECOND

    def _replaced_micros(self, hour: Any, minute: Any, second: Any, microsecond: Any) -> int:
        return _checked_micros(
            _or(hour, self.hour), _or(minute, self.minute), _or(second, self.second), _or(microsecond, self.microsecond)
        )

    def _time_text(self, timespec: str) -> str:
        text = f"{self.hour:02d}:{self.minute:02d}:{self.second:02d}"
        if timespec == "auto":
            return text + _fraction(self.microsecond)
        length = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}[timespec]
        return f"{text}.{self.microsecond:06d}"[:length]


@dataclass(frozen=True)
class Date(_Calendar):
    _days: int

    def _minus(self, other: Any) -> Any:
        return self._days - other._days

    def __add__(self, other: Any) -> Any:
        return Date(_in_range(self._days + other.days)) if type(_operand(other)) is timedelta else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if type(_operand(other)) is timedelta:
            return Date(_in_range(self._days - other.days))
        return TimeDelta(self._minus(other), 0) if type(_operand(other)) is date else NotImplemented

    def replace(self, year: Any = None, month: Any = None, day: Any = None) -> Date:
        return Date(self._replaced_days(year, month, day))

    def isoformat(self) -> str:
        return self._date_text()

    def __str__(self) -> str:
        return self._date_text()

    def __repr__(self) -> str:
        return f"datetime.date{self._civil()}"


@dataclass(frozen=True)
class Time(_Clock):
    _micros: int

    def _minus(self, other: Any) -> Any:
        return self._micros - other._micros

    def replace(self, hour: Any = None, minute: Any = None, second: Any = None, microsecond: Any = None) -> Time:
        return Time(self._replaced_micros(hour, minute, second, microsecond))

    def isoformat(self, timespec: str = "auto") -> str:
        return self._time_text(timespec)

    def __str__(self) -> str:
        return self._time_text("auto")

    def __repr__(self) -> str:
        return _arguments(f"datetime.time({self.hour}, {self.minute}", self.second, self.microsecond)


@dataclass(frozen=True)
class DateTime(_Calendar, _Clock):
    _days: int
    _micros: int

    def _minus(self, other: Any) -> Any:
        return self._days - other._days or self._micros - other._micros

    def __add__(self, other: Any) -> Any:
        if type(_operand(other)) is not timedelta:
            return NotImplemented
        return _moment(self._days + other.days, self._micros + other._micros)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if type(_operand(other)) is timedelta:
            return _moment(self._days - other.days, self._micros - other._micros)
        if type(_operand(other)) is not datetime:
            return NotImplemented
        return _span(self._days - other._days, self._micros - other._micros)

    def date(self) -> Date:
        return Date(self._days)

    def time(self) -> Time:
        return Time(self._micros)

    def timestamp(self) -> float:
        return (self._days - EPOCH) * 86400 - _zone_seconds() + self._micros / SECOND

    def replace(
        self,
        year: Any = None,
        month: Any = None,
        day: Any = None,
        hour: Any = None,
        minute: Any = None,
        second: Any = None,
        microsecond: Any = None,
    ) -> DateTime:
        return DateTime(self._replaced_days(year, month, day), self._replaced_micros(hour, minute, second, microsecond))

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        return f"{self._date_text()}{sep}{self._time_text(timespec)}"

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __repr__(self) -> str:
        year, month, day = self._civil()
        first = f"datetime.datetime({year}, {month}, {day}, {self.hour}, {self.minute}"
        return _arguments(first, self.second, self.microsecond)


@dataclass(frozen=True)
class TimeDelta(_Ordered):
    days: int
    _micros: int

    @property
    def seconds(self) -> int:
        return self._micros // SECOND

    @property
    def microseconds(self) -> int:
        return self._micros % SECOND

    def total_seconds(self) -> float:
        return self.days * 86400 + self._micros / SECOND

    def _total(self) -> int:
        return self.days * DAY + self._micros

    def _minus(self, other: Any) -> Any:
        return self.days - other.days or self._micros - other._micros

    def __bool__(self) -> bool:
        return self.days != 0 or self._micros != 0

    def __neg__(self) -> TimeDelta:
        return _span(-self.days, -self._micros)

    def __abs__(self) -> TimeDelta:
        return -self if self.days < 0 else self

    def __add__(self, other: Any) -> Any:
        if type(_operand(other)) is not timedelta:
            return NotImplemented
        return _span(self.days + other.days, self._micros + other._micros)

    def __sub__(self, other: Any) -> Any:
        if type(_operand(other)) is not timedelta:
            return NotImplemented
        return _span(self.days - other.days, self._micros - other._micros)

    def __mul__(self, other: Any) -> Any:
        return _span(0, round(self._total() * other))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        is_ratio = isinstance(_operand(other), timedelta)
        return self._total() / other._total() if is_ratio else _span(0, round(self._total() / other))

    def __floordiv__(self, other: Any) -> Any:
        is_ratio = isinstance(_operand(other), timedelta)
        return self._total() // other._total() if is_ratio else _span(0, self._total() // other)

    def __mod__(self, other: Any) -> Any:
        return _span(0, self._total() % other._total()) if isinstance(_operand(other), timedelta) else NotImplemented

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __str__(self) -> str:
        clock = Time(self._micros)
        days = f"{self.days} day{'' if abs(self.days) == 1 else 's'}, " if self.days else ""
        return f"{days}{clock.hour}:{clock.minute:02d}:{clock.second:02d}{_fraction(clock.microsecond)}"

    def __repr__(self) -> str:
        text = f", days={self.days}" if self.days else ""
        text += f", seconds={self.seconds}" if self.seconds else ""
        text += f", microseconds={self.microseconds}" if self.microseconds else ""
        return f"datetime.timedelta({text[2:] or '0'})"


def _span(days: int, micros: int) -> TimeDelta:
    return TimeDelta(days + micros // DAY, micros % DAY)


def _moment(days: int, micros: int) -> DateTime:
    return DateTime(_in_range(days + micros // DAY), micros % DAY)


def _zone_seconds() -> int:
    return round((milliseconds(True) - milliseconds(False)) / 1000)


def new_date(year: int, month: int, day: int) -> Date:
    return Date(_checked_ordinal(year, month, day))


def new_time(hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0, tzinfo: object = None) -> Time:
    naive(tzinfo)
    return Time(_checked_micros(hour, minute, second, microsecond))


def new_datetime(year: int, month: int, day: int, *clock: Any, **named: Any) -> DateTime:
    return combine(new_date(year, month, day), new_time(*clock, **named))


def new_timedelta(
    days: float = 0,
    seconds: float = 0,
    microseconds: float = 0,
    milliseconds: float = 0,
    minutes: float = 0,
    hours: float = 0,
    weeks: float = 0,
) -> TimeDelta:
    days += 7 * weeks
    whole = math.floor(days)
    rest = (days - whole) * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND + milliseconds * 1000
    return _span(whole, round(rest + microseconds))


def combine(date: Any, time: Any) -> DateTime:
    return DateTime(date._days, time._micros)


def now(tz: object = None) -> DateTime:
    naive(tz)
    days, rest = divmod(milliseconds(True), DAY // 1000)
    return DateTime(EPOCH + days, rest * 1000)


def today() -> Date:
    return Date(EPOCH + milliseconds(True) // (DAY // 1000))


def from_timestamp(timestamp: float, tz: object = None) -> DateTime:
    naive(tz)
    days, seconds = divmod(math.floor(timestamp) + _zone_seconds(), 86400)
    return _moment(EPOCH + days, seconds * SECOND + round(timestamp % 1 * SECOND))


STANDS_FOR: dict[type, type] = {Date: date, Time: time, DateTime: datetime, TimeDelta: timedelta}

FUNCTIONS: dict[Any, Any] = {
    date: new_date,
    time: new_time,
    datetime: new_datetime,
    timedelta: new_timedelta,
    date.today: today,
    date.fromordinal: lambda ordinal: Date(_in_range(ordinal)),
    date.fromtimestamp: lambda timestamp: from_timestamp(timestamp).date(),
    datetime.now: now,
    datetime.today: now,
    datetime.combine: combine,
    datetime.fromordinal: lambda ordinal: DateTime(_in_range(ordinal), 0),
    datetime.fromtimestamp: from_timestamp,
}
"""What each of the module's functions is compiled as."""

DIRECTIVES: dict[str, Any] = {
    "Y": lambda day, _: f"{day.year:04d}",
    "y": lambda day, _: f"{day.year % 100:02d}",
    "m": lambda day, _: f"{day.month:02d}",
    "B": lambda day, _: MONTH_NAMES[day.month - 1],
    "b": lambda day, _: MONTH_NAMES[day.month - 1][:3],
    "d": lambda day, _: f"{day.day:02d}",
    "j": lambda day, _: f"{day._day_of_year():03d}",
    "A": lambda day, _: DAY_NAMES[day.weekday()],
    "a": lambda day, _: DAY_NAMES[day.weekday()][:3],
    "H": lambda _, clock: f"{clock.hour:02d}",
    "I": lambda _, clock: f"{(clock.hour + 11) % 12 + 1:02d}",
    "p": lambda _, clock: "AM" if clock.hour < 12 else "PM",
    "M": lambda _, clock: f"{clock.minute:02d}",
    "S": lambda _, clock: f"{clock.second:02d}",
    "f": lambda _, clock: f"{clock.microsecond:06d}",
    "%": lambda _, __: "%",
}
"""Those of `strftime`, as functions of a date and a time."""


def date_and_time(value: Any) -> tuple[Any, Any]:
    """`strftime` takes a date to be at midnight, and a time to be on the first day of 1900."""
    value = _operand(value)
    return date(1900, 1, 1) if type(value) is time else value, time() if type(value) is date else value
