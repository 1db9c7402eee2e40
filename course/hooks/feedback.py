"""`nbgrader generate_feedback` and Formgrader's buttons, writing our pages."""

from nbgrader.converters import BaseConverter
from nbgrader.converters.base import NbGraderException

from course.errors import CourseError
from course.hooks.autograde import chosen, course_of
from course.pages.feedback import write_feedback


def generate_feedback(converter: BaseConverter) -> None:
    course = course_of(converter)
    try:
        for lesson, students in chosen(converter, course, "submitted"):
            feedback = write_feedback(course, lesson, students)
            for student, page in feedback.pages.items():
                converter.set_permissions(lesson, student)
                converter.log.info("Wrote %s", page)
            converter.log.info("The class report is %s", feedback.report)
            for warning in feedback.warnings:
                converter.log.warning("%s", warning)
    except CourseError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error
