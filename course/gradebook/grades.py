"""A lesson's grades as they go out: a score only where it still fits the work handed in."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime

from nbgrader import api
from sqlalchemy import select

from course.assignments.assignment import Lesson
from course.folder import Course
from course.gradebook.marks import Record, read_marks
from course.gradebook.recording import SUBMISSIONS
from course.gradebook.students import Student, read_students
from course.grading.fingerprint import fingerprint
from course.grading.results import Result, load_result
from course.submissions.receipts import Receipt, load_receipt
from course.workers import core_count

NOT_SUBMITTED, NOT_GRADED, OUT_OF_DATE = "not submitted", "not graded", "out of date"
TO_MARK = "to mark"


@dataclass
class Grade:
    student: Student
    status: str
    notes: list[str] = field(default_factory=list)
    points: dict[str, float | None] = field(default_factory=dict)
    """By exercise; None while an answer waits to be marked. Empty if there is no score to give."""
    score: float | None = None
    """After the penalty."""
    penalty: float | None = None
    time: datetime | None = None
    late: bool = False
    flagged: bool = False
    receipt: Receipt | None = None


@dataclass
class Grades:
    lesson: Lesson
    rows: list[Grade]
    due: datetime | None
    records: dict[str, Record]

    @property
    def out_of(self) -> float:
        return sum(c.points for c in self.lesson.cells if c.is_test or c.is_marked_by_hand)


def handed_in(course: Course) -> list[str]:
    """The lessons that anyone has submitted."""
    stages = ("submitted", "autograded")
    return [n for n in course.lesson_names() if any(course.students(s, n) for s in stages)]


def exercise_cells(lesson: Lesson) -> dict[str, list[str]]:
    """The grade ids under each exercise, written ones too."""
    tested = {name: [test.grade_id for test in tests] for name, tests in lesson.exercises.items()}
    for cell in lesson.cells:
        if cell.is_marked_by_hand:
            tested.setdefault(cell.grade_id, []).append(cell.grade_id)
    return tested


def read_grades(course: Course, name: str) -> Grades:
    """A row for everyone whom the gradebook knows or who has handed this lesson in."""
    lesson = course.lesson(name)

    def current_fingerprint(student: str) -> str:
        return fingerprint(lesson, course.folder("submitted", student, lesson.name))

    with course.lock(), ThreadPoolExecutor(min(core_count(), 4)) as pool:
        submitted = course.students("submitted", lesson.name)
        now = dict(zip(submitted, pool.map(current_fingerprint, submitted), strict=True))
        records = read_marks(course, lesson)  # It applies the late policy first.
        students, times, due = _from_gradebook(course, lesson)
        exercises = exercise_cells(lesson)
        rows = []
        for id in sorted(students.keys() | now.keys()):
            student, record = students.get(id, Student(id)), records.get(id, Record(id))
            result = load_result(course.folder("autograded", id, lesson.name))
            grade = _grade(student, record, result, now.get(id), lesson.name, exercises)
            grade.time = None if grade.score is None else times.get(id)
            grade.receipt = load_receipt(course.folder("submitted", id, lesson.name))
            if grade.time and due:  # Then nbgrader decides, as only it knows of extensions here.
                grade.late = bool(record.late_by)
            elif grade.receipt:
                grade.late = grade.receipt.late
            rows.append(grade)
    return Grades(lesson, rows, due, records)


def _from_gradebook(
    course: Course, lesson: Lesson
) -> tuple[dict[str, Student], dict[str, datetime | None], datetime | None]:
    assignments = api.Assignment.__table__
    named = assignments.c.name == lesson.name
    times = select(SUBMISSIONS.c.student_id, SUBMISSIONS.c.timestamp).join(assignments).where(named)
    with course.gradebook() as gradebook:
        return (
            read_students(gradebook),
            {row.student_id: row.timestamp for row in gradebook.db.execute(times)},
            gradebook.db.scalar(select(assignments.c.duedate).where(named)),
        )


def _grade(
    student: Student,
    record: Record,
    result: Result | None,
    fingerprint: str | None,
    lesson: str,
    exercises: dict[str, list[str]],
) -> Grade:
    """`fingerprint` is that of what is in submitted/ now, if anything is."""
    remedy = f"run bayes-course grade {lesson}"
    if fingerprint is None and not record.marks:
        return Grade(student, NOT_SUBMITTED)
    if fingerprint is None:
        return Grade(student, OUT_OF_DATE, ["the work that was graded is no longer in submitted/"])
    if result and result.not_graded:
        return Grade(student, NOT_GRADED, [result.not_graded])
    if not result or not record.marks:
        return Grade(student, NOT_GRADED, [remedy])
    if not fingerprint or result.fingerprint != fingerprint:
        return Grade(student, OUT_OF_DATE, [f"the work or the lesson has changed; {remedy}"])

    notes = [*result.flags, *result.repairs]
    grade = Grade(student, result.status, notes, flagged=bool(result.flags))
    grade.score, grade.penalty = record.total, record.penalty
    for name, cells in exercises.items():
        scores = [record.marks[cell].score if cell in record.marks else None for cell in cells]
        grade.points[name] = None if None in scores else sum(filter(None, scores))
    if waiting := [name for name, points in grade.points.items() if points is None]:
        grade.status = TO_MARK
        grade.notes.insert(0, f"not yet marked: {', '.join(waiting)}")
    return grade
