"""Dates, times and durations. A device holds each as a count of days, of microseconds, or both."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from apl_sprites.bundle.shapes import Misfit

type Temporal = date | time | timedelta

EARLIEST: dict[str, Temporal] = {"date": date.min, "time": time.min, "datetime": datetime.min, "timedelta": timedelta()}
"""For each form of a shape, the value that stands in where there is none."""


def form_of(value: object) -> str | None:
    """None for any other value, and for one with a time zone."""
    is_plain = type(value) in (date, time, datetime, timedelta) and not getattr(value, "tzinfo", None)
    return type(value).__name__ if is_plain else None


def from_counts(counts: Sequence[int], form: str) -> Temporal:
    try:
        if form == "timedelta":
            return timedelta(counts[0], microseconds=counts[1])
        if form == "date":
            return date.fromordinal(counts[0] or 1)  # A field is all zeros until it is first assigned.
        moment = datetime.fromordinal(1 if form == "time" else counts[0] or 1) + timedelta(microseconds=counts[-1])
    except ValueError, OverflowError:
        raise Misfit(f"expected the parts of a {form}") from None
    return moment.time() if form == "time" else moment


def to_counts(value: Any, form: str) -> list[int]:
    """It takes what `as_json` gives too. A date and a datetime stand for each other."""
    try:
        if form == "timedelta":
            span = value if isinstance(value, timedelta) else timedelta(seconds=value)
            return [span.days, span.seconds * 1_000_000 + span.microseconds]
        text = value if isinstance(value, str) else value.isoformat()
        moment = datetime.fromisoformat(f"{date.min}T{text}" if form == "time" else text)
        micros = (moment - datetime.fromordinal(moment.toordinal())) // timedelta.resolution
    except TypeError, ValueError, OverflowError, AttributeError:
        raise Misfit(f"expected a {form}" + " with no time zone" * form.endswith("time")) from None
    return {"date": [moment.toordinal()], "time": [micros], "datetime": [moment.toordinal(), micros]}[form]


def as_json(value: Temporal) -> str | float:
    """ISO 8601 text, or a duration's seconds."""
    return value.total_seconds() if isinstance(value, timedelta) else value.isoformat()
