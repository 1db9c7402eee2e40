"""An exercise's answer key, and what it says about one input."""

import copy
import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.checks.judges import Args, Cause, Judge
from course.checks.session import current
from course.quiet import quiet
from course.values import in_unit, unit_of

BREAKS_DOWN = "breaks down"
"""Stands for a result of NaN, infinity or all zeros, or for an arithmetic error."""

Outcome = tuple[Cause, np.ndarray | str]


@dataclass
class Case:
    """All that is needed to judge one call. It holds values and no method."""

    about: str
    parameters: list[str]
    judge: Judge
    target: np.ndarray
    mistakes: Callable[[], Iterable[Outcome]]  # Worked out only after a failure
    unit: str = ""
    """That of the target and the mistakes, as astropy writes it."""


class Key:
    """The right answer to the exercise `name`, and the known ways to get it wrong.

    `about` completes "should return". `right` takes the exercise's arguments. `judge` is a judge,
    or a function of the same arguments that returns one.
    """

    def __init__(
        self, name: str, about: str, judge: Judge | Callable[..., Judge], right: Callable[..., Any]
    ):
        self.name = name
        self.about = about
        self.judge = judge
        self.right = right
        self.mistakes: list[tuple[Cause, Callable[..., Any]]] = []
        current().add(self)

    def mistake(self, name: str, advice: str, *forms: Callable[..., Any]) -> None:
        """Add a known mistake. Each form takes the exercise's arguments and returns what a student
        who makes it would get, or `BREAKS_DOWN`, or None on an input where it does not show."""
        self.mistakes += [(Cause(name, advice), form) for form in forms]

    def case(self, args: Args, expect: Any = None) -> Case:
        with quiet():
            right = self.right(*copy.deepcopy(args)) if expect is None else expect
            own = unit_of(right)
            unit = "" if own is None or own.is_equivalent("") else own.to_string()
            target = in_unit(right, unit)
        if hasattr(right, "units") and hasattr(right, "magnitude"):
            raise ValueError(f"The key of {self.name} gives units that are not astropy's.")
        if target is None or np.isnan(target).any():
            raise ValueError(f"The key of {self.name} gives no real numbers on this input.")
        return Case(
            self.about,
            list(inspect.signature(self.right).parameters),
            self.judge if isinstance(self.judge, Judge) else self.judge(*args),
            target,
            lambda: self.outcomes(args, unit),
            unit,
        )

    def outcomes(self, args: Args, unit: str) -> Iterator[Outcome]:
        for cause, form in self.mistakes:
            try:
                with quiet():
                    value = form(*copy.deepcopy(args))
            except (ArithmeticError, ValueError, IndexError):
                continue  # A wrong method need not cope with every input.
            if value is BREAKS_DOWN:
                yield cause, BREAKS_DOWN
            elif (numbers := in_unit(value, unit)) is not None and not np.isnan(numbers).any():
                yield cause, numbers
