"""Tell whether a submission needs grading again, by content and not by dates."""

import functools
import hashlib
from pathlib import Path

from course.assignments.assignment import Lesson
from course.errors import CourseError
from course.sandbox.limits import Limits
from course.submissions.finding import list_files

_BYTES_READ = 100_000_000
_SCORING_CODE = ("checks", "data", "grading", "assignments", "sandbox", "submissions")


def fingerprint(lesson: Lesson, folder: Path) -> str:
    """Of the work and the lesson. Results store it, so it must not change between releases."""
    digest = hashlib.sha256(lesson.digest.encode())
    try:
        files, links = list_files(folder)
        digest.update(ascii([path.name for path in links]).encode())
        for path in files:
            size = path.stat().st_size
            digest.update(ascii((path.relative_to(folder).as_posix(), size)).encode())
            with path.open("rb") as file:
                digest.update(file.read(min(size, _BYTES_READ)))
    except (CourseError, OSError):
        return ""
    return digest.hexdigest()


@functools.cache
def grader_digest(limits: Limits) -> str:
    """Of the code and the limits that a score came from."""
    package = Path(__file__).parents[1]
    files = sorted(path for name in _SCORING_CODE for path in (package / name).glob("*.py"))
    code = b"".join(path.read_bytes() for path in files)
    return hashlib.sha256(code + repr(limits).encode()).hexdigest()
