"""Write each student's feedback page, and the class report."""

import contextlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course.assignments.assignment import Lesson
from course.errors import CourseError
from course.files import write_whole
from course.folder import Course
from course.pages.outline import Question, lesson_title, questions_of
from course.pages.pages import render
from course.pages.report import report_page
from course.pages.standing import Standing, class_standings
from course.pages.work import ELSEWHERE, read_work
from course.submissions.finding import EXCHANGE_FILES


@dataclass(frozen=True)
class Feedback:
    report: Path
    pages: dict[str, Path]
    """Those written now, by student id."""
    warnings: list[str]
    """What to see to before the pages go out."""


def write_feedback(
    course: Course, lesson_name: str, students: Sequence[str] | None = None
) -> Feedback:
    """Write the pages of `students`, or of all. The report always covers the whole class."""
    lesson = course.lesson(lesson_name)
    questions = questions_of(lesson)
    with course.lock():
        standings = class_standings(course, lesson, questions)
        submitters = {s.record.student: s for s in standings if s.submitted}
        for student in set(course.students("feedback", lesson.name)) - submitters.keys():
            _remove_page(course.folder("feedback", student, lesson.name), lesson)
        if not any(standing.result for standing in standings):
            raise CourseError(
                f"Nothing has been graded for {lesson.name}. Run: bayes-course grade {lesson.name}"
            )
        if unknown := sorted(set(students or ()) - submitters.keys()):
            raise CourseError(f"{unknown[0]} has not handed in {lesson.name}.")
        chosen = [submitters[name] for name in (submitters if students is None else students)]
        pages = {s.record.student: _write_page(course, lesson, questions, s) for s in chosen}
        report = course.root / "reports" / f"{lesson.name}.html"
        write_whole(report, report_page(lesson, questions, standings))
    return Feedback(report, pages, _warnings(chosen, lesson))


def _write_page(
    course: Course, lesson: Lesson, questions: Sequence[Question], standing: Standing
) -> Path:
    student = standing.record.student
    autograded = course.folder("autograded", student, lesson.name)
    work = {}
    if standing.graded and standing.result:
        notebook = autograded / f"{lesson.name}.ipynb"
        try:
            work = read_work(notebook, standing.result, questions)
        except (OSError, ValueError) as error:
            raise CourseError(
                f"{notebook} cannot be read. Run: bayes-course grade {lesson.name} --force"
            ) from error
    html = render(
        "feedback.html",
        title=lesson_title(lesson),
        possible=sum(question.points for question in questions),
        standing=standing,
        work=work,
        elsewhere=work.get(ELSEWHERE, []),
    )
    page = course.folder("feedback", student, lesson.name) / f"{lesson.name}.html"
    write_whole(page, html)
    # The exchange copies this mode, and the student must be able to read the copy.
    page.chmod(0o664 if course.config.CourseDirectory.get("groupshared") is True else 0o644)
    _copy_exchange_files(autograded, page.parent)
    return page


def _copy_exchange_files(autograded: Path, folder: Path) -> None:
    """`nbgrader release_feedback` stops at the first page that lacks one. Work that did not come
    through the exchange gets a secret that nobody holds, so nobody can fetch its page."""
    for name in EXCHANGE_FILES:
        content = (autograded / name).read_bytes() if (autograded / name).is_file() else b""
        if not content and name == "submission_secret.txt":
            if (folder / name).is_file():
                continue
            content = secrets.token_hex(64).encode()
        write_whole(folder / name, content)


def _remove_page(folder: Path, lesson: Lesson) -> None:
    for name in (f"{lesson.name}.html", *EXCHANGE_FILES):
        (folder / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # The instructor may keep other files there.
        folder.rmdir()
        folder.parent.rmdir()


def _warnings(standings: Sequence[Standing], lesson: Lesson) -> list[str]:
    groups = {
        "Not graded": [s for s in standings if s.not_graded],
        "With answers still to mark": [s for s in standings if s.unmarked],
        f"Out of date until you run `bayes-course grade {lesson.name}`": [
            s for s in standings if s.outdated
        ],
    }
    return [
        f"{label}: {len(group)} of {len(standings)}." for label, group in groups.items() if group
    ]
