"""Have nbgrader read zones rightly. It takes PST and -05:00 for UTC, and -0500 for seconds."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import datetime, tzinfo

import nbgrader.exchange.default  # noqa: F401
from nbgrader import utils

from course.times import as_utc, parse_time

# Each of these reads the time at which work was handed in, and has its own name for the function.
_READERS = ("coursedir", "apps.api", "apps.zipcollectapp", "exchange.default.collect")
_stock = utils.parse_utc
_zones: ContextVar[tuple[tzinfo | None, ...]] = ContextVar("zones", default=())


def read_zones_rightly() -> None:
    utils.parse_utc = functools.partial(parse_utc, is_strict=True)  # For due dates
    for name in _READERS:
        if module := sys.modules.get(f"nbgrader.{name}"):
            module.parse_utc = parse_utc  # type: ignore[attr-defined]


@contextlib.contextmanager
def reading_in(*zones: tzinfo | None) -> Iterator[None]:
    """Meanwhile, an abbreviation such as CST means what it does in one of these."""
    token = _zones.set(zones)
    try:
        yield
    finally:
        _zones.reset(token)


def parse_utc(text: str | datetime | None, is_strict: bool = False) -> datetime | None:
    time, zone = None, ""
    if isinstance(text, str):
        with contextlib.suppress(ValueError):
            time, zone = parse_time(text, *_zones.get())
    if time and zone and time.tzinfo is None and is_strict:
        raise ValueError(
            f"{zone} could be any of several zones. Name a city's, such as America/Chicago."
        )
    return as_utc(time) if time else _stock(text)
