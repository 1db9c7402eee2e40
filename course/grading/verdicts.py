"""The outcome of one test cell."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    test: str
    exercise: str
    points: float
    passed: bool
    message: str = ""
    """The diagnosis. It is fit for the student's eyes."""
    cause: str | None = None
    """The mistake's name, if exactly one fits."""
    picture: str | None = None
    """An SVG, drawn by the grader, of the student's answer beside the target."""
    detail: str = ""
    """For the instructor only: it may quote a hidden test."""

    @property
    def earned(self) -> float:
        return self.points if self.passed else 0.0
