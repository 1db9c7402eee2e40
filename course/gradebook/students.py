"""Read and write nbgrader's table of students."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from nbgrader.api import Gradebook
from sqlalchemy import bindparam, insert, select, update

from course.gradebook.tables import ASSIGNMENTS, STUDENTS, SUBMISSIONS


@dataclass(frozen=True)
class Student:
    """A row of nbgrader's student table."""

    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.first_name, self.last_name]))


def read_students(gradebook: Gradebook) -> dict[str, Student]:
    return {row.id: Student(**row._mapping) for row in gradebook.db.execute(select(STUDENTS))}


def students_with_rows(gradebook: Gradebook, assignment: str) -> list[str]:
    """Those for whom nbgrader holds a submission."""
    query = select(SUBMISSIONS.c.student_id).join(ASSIGNMENTS)
    return list(gradebook.db.scalars(query.where(ASSIGNMENTS.c.name == assignment)))


def save_students(gradebook: Gradebook, students: Iterable[Student]) -> None:
    """Add those who are new and update the others, in one transaction."""
    known = read_students(gradebook)
    added, changed = [], []
    for student in students:
        if student.id not in known:
            added.append(asdict(student))
        elif student != known[student.id]:
            changed.append({**asdict(student), "row": student.id})
    if added:
        gradebook.db.execute(insert(STUDENTS), added)
    if changed:
        gradebook.db.execute(update(STUDENTS).where(STUDENTS.c.id == bindparam("row")), changed)
    gradebook.db.commit()
