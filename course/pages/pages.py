"""Fill in the templates of the feedback page and the class report."""

import functools
import re
from datetime import timedelta
from typing import Any, NamedTuple

import jinja2

from course.grading.verdicts import Verdict
from course.pages.markup import markdown, svg_address, with_code

_CALL = re.compile(r"^\w+\(.*?\)(?= should return)")


class Diagnosis(NamedTuple):
    """A verdict's message, taken apart."""

    finding: list[str]
    advice: str


def render(template: str, **values: Any) -> bytes:
    # A file's name can hold bytes that are not text.
    return _environment().get_template(template).render(**values).encode(errors="replace")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("course.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        counted=_counted,
        diagnosis=_diagnosis,
        duration=_duration,
        markdown=markdown,
        number=_number,
        svg_address=svg_address,
        with_code=with_code,
    )
    return environment


def _diagnosis(verdict: Verdict) -> Diagnosis:
    finding, _, advice = verdict.message.partition(f"\n  Likely cause: {verdict.cause}. ")
    finding = _CALL.sub(r"`\g<0>`", finding.removeprefix("✗ "))
    return Diagnosis(finding.split("\n  "), advice)


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _counted(count: float, noun: str) -> str:
    return f"{_number(count)} {noun}{'' if count == 1 else 's'}"


def _duration(span: timedelta) -> str:
    """Its two largest units, rounded up to a minute."""
    hours, minutes = divmod(-(-span // timedelta(minutes=1)), 60)
    units = {"day": hours // 24, "hour": hours % 24, "minute": 0 if hours >= 24 else minutes}
    return " ".join(_counted(count, unit) for unit, count in units.items() if count)
