"""nbgrader's converters and Formgrader's buttons, doing just what our own commands do."""

import contextlib
import fnmatch
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.converters import BaseConverter
from nbgrader.converters.base import NbGraderException

from course.errors import CourseError
from course.folder import Course
from course.sandbox.launch import launcher
from course.workers import core_count, process_pool, tune_for_batch_work


def generate(converter: BaseConverter) -> None:
    from course.authoring.build import Built, build

    def report(built: Built) -> None:
        for remark in built.remarks:
            converter.log.warning("%s", remark)

    course = course_of(converter)
    with _reporting(converter):
        names = _lessons(converter, course)
        converter.run_pre_convert_hook()
        build(course, names, True, report, not getattr(converter, "no_database", False))
        for name in names:
            converter.set_permissions(name, ".")
            converter.log.info("Built %s into release/ and solutions/", name)
        converter.run_post_convert_hook()


def autograde(converter: BaseConverter) -> None:
    is_server = threading.active_count() > 1
    if not is_server:
        tune_for_batch_work()
    launcher()  # Its imports run alongside ours.
    from course.grading.batch import grade_class

    course, failed = course_of(converter), []
    with _reporting(converter):
        for lesson, students in _chosen(converter, course):
            jobs = 1 if is_server else min(core_count(), len(students))
            is_all = (
                converter.coursedir.student_id == "*" and not converter.coursedir.student_id_exclude
            )
            with process_pool(jobs) as pool:
                chosen = None if is_all else students
                summary = grade_class(
                    course, lesson, pool, students=chosen, force=converter.force, in_flight=2 * jobs
                )
            for path in summary.misplaced:
                converter.log.warning("%s is not in submitted/<student>/%s/", path, lesson)
            for result in summary.results:
                if result.not_graded:
                    failed.append(f"{result.student} was not graded: {result.not_graded}")
                else:
                    converter.log.info(
                        "%s: %g of %g", result.student, result.earned, result.possible
                    )
                for note in result.repairs + result.flags:
                    converter.log.warning("%s: %s", result.student, note)
        if failed:
            raise CourseError("; ".join(failed))


def generate_feedback(converter: BaseConverter) -> None:
    from course.pages.feedback import write_feedback

    course = course_of(converter)
    with _reporting(converter):
        for lesson, students in _chosen(converter, course):
            feedback = write_feedback(course, lesson, students)
            for student, page in feedback.pages.items():
                converter.set_permissions(lesson, student)
                converter.log.info("Wrote %s", page)
            converter.log.info("The class report is %s", feedback.report)
            for warning in feedback.warnings:
                converter.log.warning("%s", warning)


def course_of(command: Any) -> Course:
    """From a converter, or from one of the exchange's commands."""
    return Course(Path(command.coursedir.root).resolve(), command.config)


@contextlib.contextmanager
def _reporting(converter: BaseConverter) -> Iterator[None]:
    """Formgrader shows the log first, and then the exception with all that led to it."""
    try:
        yield
    except (CourseError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


def _lessons(converter: BaseConverter, course: Course) -> list[str]:
    wanted = converter.coursedir.assignment_id
    return _matching(course.lesson_names(), wanted) or [course.resolve(wanted)]


def _chosen(converter: BaseConverter, course: Course) -> Iterator[tuple[str, list[str]]]:
    """The lessons and students that nbgrader was asked for, by name or by pattern."""
    wanted, found = converter.coursedir, False
    for lesson in _lessons(converter, course):
        students = _matching(course.students("submitted", lesson), wanted.student_id)
        if students := [s for s in students if s not in wanted.student_id_exclude.split(",")]:
            found = True
            yield lesson, students
    if not found:
        raise CourseError(
            f"There is nothing in submitted/{wanted.student_id}/{wanted.assignment_id}."
        )


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else fnmatch.filter(names, pattern.replace("[", "[[]"))
