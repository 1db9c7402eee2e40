"""What grading found, kept as autograded/<student>/<lesson>/result.json."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course.files import write_whole
from course.grading.verdicts import Verdict

RESULT_FILE = "result.json"
FORMAT = 1


@dataclass
class Result:
    student: str
    lesson: str
    fingerprint: str = ""
    """Changes with the submission or the lesson, after which the score no longer holds."""
    grader: str = ""
    """Changes with the limits or this package, after which `grade` runs it again."""
    not_graded: str = ""
    """Why the submission could not be graded; empty if it was."""
    verdicts: list[Verdict] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    """A digest of each answer that is not blank, by grade id."""
    doubted_marks: dict[str, float] = field(default_factory=dict)
    """Marks given by hand to an answer that has changed since, by grade id."""

    @property
    def earned(self) -> float:
        return sum(verdict.earned for verdict in self.verdicts)

    @property
    def possible(self) -> float:
        return sum(verdict.points for verdict in self.verdicts)

    @property
    def status(self) -> str:
        if self.not_graded:
            return "not graded"
        return "flagged" if self.flags else "repaired" if self.repairs else "graded"


def save_result(result: Result, folder: Path) -> None:
    write_whole(folder / RESULT_FILE, json.dumps({"format": FORMAT, **asdict(result)}, indent=1))


def load_result(folder: Path) -> Result | None:
    """None if there is no whole result, in which case grading again makes one."""
    try:
        fields = json.loads((folder / RESULT_FILE).read_bytes())
        del fields["format"]
        return Result(**{**fields, "verdicts": [Verdict(**v) for v in fields["verdicts"]]})
    except (OSError, ValueError, TypeError, KeyError):
        return None
