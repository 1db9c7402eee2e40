"""Where each student stands on a lesson: the grader's verdicts joined to the gradebook's marks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from course.assignments.assignment import Lesson
from course.assignments.cells import Cell
from course.checks.diagnosis import EARLIER_EXERCISE, NOT_ATTEMPTED
from course.folder import Course
from course.gradebook.grades import NOT_GRADED, NOT_SUBMITTED, OUT_OF_DATE, read_grades
from course.gradebook.marks import Mark, Record
from course.grading.results import Result, load_result
from course.grading.verdicts import Verdict
from course.pages.outline import Question

AWAITING_GRADING = "it has not been through the grader yet"


@dataclass(frozen=True)
class Item:
    """A test, or an answer that is marked by hand."""

    cell: Cell
    mark: Mark
    verdict: Verdict | None


@dataclass(frozen=True)
class Score:
    """One student's on one question."""

    question: Question
    items: list[Item]
    attempted: bool

    @property
    def earned(self) -> float:
        return sum(item.mark.score or 0.0 for item in self.items)

    @property
    def unmarked(self) -> float:
        """The points that wait for a mark."""
        return sum(item.cell.points for item in self.items if item.mark.score is None)

    @property
    def state(self) -> str:
        """full, part, none, blank or unmarked; or unscored, for a question with no points."""
        if not self.items:
            return "unscored"
        if any(item.mark.score is None for item in self.items):
            return "unmarked"
        if not self.attempted and not self.earned:
            return "blank"
        if self.question.points:
            extra = sum(item.mark.extra_credit for item in self.items)
            is_full = round(self.earned - extra - self.question.points, 6) >= 0
        else:
            is_full = all(item.verdict.passed for item in self.items if item.verdict)
        return "full" if is_full else "part" if self.earned else "none"

    @property
    def failures(self) -> list[Verdict]:
        return [item.verdict for item in self.items if item.verdict and not item.verdict.passed]

    @property
    def mistakes(self) -> dict[str, Verdict]:
        """Each named mistake once, however many tests it failed. Missing work is not a mistake."""
        missing = (NOT_ATTEMPTED, EARLIER_EXERCISE)
        return {v.cause: v for v in reversed(self.failures) if v.cause and v.cause not in missing}


@dataclass(frozen=True)
class Standing:
    record: Record
    submitted: bool
    not_graded: str = ""
    """Why their submission has no score."""
    result: Result | None = None
    scores: list[Score] = field(default_factory=list)
    outdated: bool = False
    """The submission or the lesson has changed since it was graded."""
    late: bool = False
    """By the due date, or as the LMS says. Canvas does not say by how much."""

    @property
    def graded(self) -> bool:
        return self.submitted and not self.not_graded

    @property
    def unmarked(self) -> float:
        return sum(score.unmarked for score in self.scores)


def class_standings(
    course: Course, lesson: Lesson, questions: Sequence[Question]
) -> list[Standing]:
    """Everyone who is on the roster or has handed something in, in order of id."""
    grades = read_grades(course, lesson.name)  # So the pages agree with the export.
    standings = []
    for grade in grades.rows:
        student = grade.student.id
        record = grades.records.get(student) or Record(student)
        result = load_result(course.folder("autograded", student, lesson.name))
        if grade.status == NOT_SUBMITTED:
            standings.append(Standing(record, False))
        elif result is None or result.not_graded or grade.status == NOT_GRADED:
            why = result.not_graded if result else ""
            standings.append(Standing(record, True, why or AWAITING_GRADING, result))
        else:
            scores = [_score(question, record, result) for question in questions]
            outdated = grade.status == OUT_OF_DATE
            standings.append(Standing(record, True, "", result, scores, outdated, grade.late))
    return standings


def _score(question: Question, record: Record, result: Result) -> Score:
    verdicts = {verdict.test: verdict for verdict in result.verdicts}
    items = [
        Item(cell, record.marks.get(cell.name, Mark()), verdicts.get(cell.name))
        for cell in question.scored
    ]
    causes = {item.verdict.cause for item in items if item.verdict}
    # A task, or a test with no answer cell above it, has no cell of its own to leave blank.
    has_no_blank = any(c.name == question.name and not c.is_answer for c in question.scored)
    attempted = (has_no_blank or question.name in result.answers) and causes != {NOT_ATTEMPTED}
    return Score(question, items, attempted)
