"""`nbgrader autograde` and Formgrader's button, run through our grader."""

import fnmatch
from collections.abc import Iterator
from pathlib import Path

from nbgrader.converters import BaseConverter
from nbgrader.converters.base import NbGraderException

from course.errors import CourseError
from course.folder import Course
from course.grading.batch import grade_class
from course.workers import InThisThread


def autograde(converter: BaseConverter) -> None:
    course = course_of(converter)
    failed = []
    try:
        for lesson, students in chosen(converter, course, "submitted"):
            summary = grade_class(
                course,
                lesson,
                InThisThread(),
                students=students,
                force=converter.force,
                in_flight=1,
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
    except CourseError as error:
        failed.append(str(error))
    for message in failed:
        converter.log.error("%s", message)
    if failed:
        raise NbGraderException("; ".join(failed))


def course_of(converter: BaseConverter) -> Course:
    return Course(Path(converter.coursedir.root).resolve(), converter.config)


def chosen(converter: BaseConverter, course: Course, stage: str) -> Iterator[tuple[str, list[str]]]:
    """The lessons and students that nbgrader was asked for, by name or by pattern."""
    wanted = converter.coursedir
    lessons = _matching(course.lesson_names(), wanted.assignment_id)
    found = False
    for lesson in lessons or [course.resolve(wanted.assignment_id)]:
        students = _matching(course.students(stage, lesson), wanted.student_id)
        if students := [s for s in students if s not in wanted.student_id_exclude.split(",")]:
            found = True
            yield lesson, students
    if not found:
        raise CourseError(
            f"There is nothing in {stage}/{wanted.student_id}/{wanted.assignment_id}."
        )


def _matching(names: list[str], pattern: str) -> list[str]:
    return [pattern] if pattern in names else fnmatch.filter(names, pattern.replace("[", "[[]"))
