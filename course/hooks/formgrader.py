"""Have Formgrader list as autograded the work that has been."""

import functools
import sys
from pathlib import Path
from typing import Any

from course.gradebook.students import students_with_rows
from course.submissions.files import exchange_file


def compare_stamps_as_text() -> None:
    """nbgrader compares timestamp.txt with the gradebook's time. That is rightly another if an
    earlier attempt counts or the course's zone applies, and it would ask for grading for ever."""
    if module := sys.modules.get("nbgrader.apps.api"):
        _compare_in(module.NbGraderAPI)


@functools.cache
def _compare_in(api: Any) -> None:
    stock = api.get_autograded_students

    def get_autograded_students(self: Any, assignment_id: str) -> set[str]:
        if self.config.Grader.get("converters") is not True:
            return set(stock(self, assignment_id))
        where = self.coursedir

        def is_graded(student: str) -> bool:
            submitted, copy = (
                Path(where.format_path(step, student, assignment_id))
                for step in (where.submitted_directory, where.autograded_directory)
            )
            stamps = {exchange_file(folder, "timestamp.txt") or b"" for folder in (submitted, copy)}
            return len(stamps) == 1 and any(copy.glob("*.ipynb"))

        with self.gradebook as gradebook:
            return set(filter(is_graded, students_with_rows(gradebook, assignment_id)))

    api.get_autograded_students = get_autograded_students
