"""Reads the values in a device's messages, given the shapes of this build. Anything malformed raises Misfit."""

import logging
from collections.abc import Mapping
from typing import Any

from apl_sprites.bundle import MAX_REQUESTS
from apl_sprites.bundle.messages import Report, unpack
from apl_sprites.bundle.shapes import Misfit, Shape, TooLong
from apl_sprites.bundle.values import to_python

log = logging.getLogger(__name__)


def read_report(arguments: list[object]) -> Report:
    """From the arguments of a UserEvent."""
    report = unpack(arguments[-1], Report)
    if len(report.requests) > MAX_REQUESTS:
        raise Misfit(f"expected at most {MAX_REQUESTS} requests")
    return report


def read_fields(held: list[object], shapes: Mapping[str, Shape]) -> tuple[dict[str, Any], list[str]]:
    """The values by name, and the names of those that are too large. One field that does not fit costs no other."""
    fields, too_large = {}, []
    for value, (name, shape) in zip(held, shapes.items(), strict=False):
        try:
            fields[name] = to_python(value, shape)
        except TooLong:
            too_large.append(name)
        except Misfit as misfit:
            log.warning("The device's value for %s was left out: %s.", name, misfit)
    return fields, too_large
