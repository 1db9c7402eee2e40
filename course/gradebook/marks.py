"""A lesson's marks for the whole class, read from the gradebook's tables in a few queries.

nbgrader's own objects add up every score, with a subquery each, whenever they load a row.
"""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import select

from course.assignments.assignment import Lesson
from course.folder import Course
from course.gradebook.recording import COMMENTS, GRADES, NOTEBOOKS, STUDENTS, SUBMISSIONS, Recorder


@dataclass(frozen=True)
class Mark:
    auto: float | None = None
    by_hand: float | None = None
    extra_credit: float = 0.0

    @property
    def score(self) -> float | None:
        """As nbgrader counts it, but None and not 0 while it waits to be marked."""
        given = self.auto if self.by_hand is None else self.by_hand
        return None if given is None else given + self.extra_credit


@dataclass
class Record:
    """What the gradebook holds on one student and one lesson."""

    student: str
    first_name: str = ""
    last_name: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    """By grade id. Empty if nothing of theirs has been graded."""
    comments: dict[str, str] = field(default_factory=dict)
    """The instructor's own, by grade id."""
    late_by: timedelta = timedelta(0)
    """Counted from the due date, with any extension."""
    penalty: float = 0.0

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip() or self.student

    @property
    def total(self) -> float:
        """The points given so far, less the late penalty."""
        return max(sum(mark.score or 0.0 for mark in self.marks.values()) - self.penalty, 0.0)


def read_marks(course: Course, lesson: Lesson) -> dict[str, Record]:
    """A record for everyone on the roster, by id, with the late policy brought up to date."""
    with course.lock(), course.gradebook() as gradebook:
        recorder = Recorder(gradebook, lesson)
        recorder.apply_late_policy(course.config)
        records = {
            row.id: Record(row.id, row.first_name or "", row.last_name or "")
            for row in gradebook.db.execute(select(STUDENTS).order_by(STUDENTS.c.id))
        }

        def rows(tables: Any, *columns: Any) -> list[tuple[Record, Any]]:
            query = select(SUBMISSIONS.c.student_id, *columns).select_from(tables)
            found = gradebook.db.execute(
                query.where(NOTEBOOKS.c.notebook_id == recorder.notebook_id)
            )
            return [(records[row.student_id], row) for row in found]

        submitted = NOTEBOOKS.join(SUBMISSIONS)
        assignments = api.Assignment.__table__
        for record, row in rows(
            submitted.join(assignments),
            SUBMISSIONS.c.timestamp,
            SUBMISSIONS.c.extension,
            assignments.c.duedate,
            NOTEBOOKS.c.late_submission_penalty,
        ):
            record.penalty = row.late_submission_penalty or 0.0
            if row.timestamp and row.duedate:
                due = row.duedate + (row.extension or timedelta(0))
                record.late_by = max(row.timestamp - due, timedelta(0))
        for record, row in rows(submitted.join(GRADES), GRADES):
            mark = Mark(row.auto_score, row.manual_score, row.extra_credit or 0.0)
            record.marks[recorder.grade_cells[row.cell_id]] = mark
        for record, row in rows(submitted.join(COMMENTS), COMMENTS):
            if (row.manual_comment or "").strip():
                record.comments[recorder.comment_cells[row.cell_id]] = row.manual_comment
    return records
