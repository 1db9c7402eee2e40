"""Grade one submission. This runs in a worker, and writes nothing."""

import hashlib
from pathlib import Path

from course.assignments.assignment import Lesson
from course.assignments.cells import as_text, squeezed
from course.errors import CourseError, SandboxError
from course.grading.marked_copy import marked_copy
from course.grading.results import Result
from course.grading.run import run_notebook
from course.sandbox.launch import launcher
from course.sandbox.limits import Policy
from course.submissions.finding import EXCHANGE_FILES, choose_notebook, is_notebook, list_files


def grade_submission(
    lesson: Lesson, policy: Policy, student: str, folder: Path
) -> tuple[Result, str | None]:
    """The result and the autograded notebook. SandboxError means that no one can be graded."""
    launcher()
    result, marked = Result(student, lesson.name), None
    try:
        marked = _grade(lesson, policy, folder, result)
    except SandboxError:
        raise
    except (CourseError, OSError) as error:
        result.not_graded = str(error)
    except Exception as error:  # One odd submission must not stop the class.
        result.not_graded = f"the grader failed on it, with {type(error).__name__}: {error}"
    # A file's name can hold bytes that are not text.
    result.not_graded = as_text(result.not_graded)
    result.flags, result.repairs = [*map(as_text, result.flags)], [*map(as_text, result.repairs)]
    return result, marked


def _grade(lesson: Lesson, policy: Policy, folder: Path, result: Result) -> str:
    if result.student != as_text(result.student):
        raise CourseError("the folder's name is not valid UTF-8; rename it")
    files, links = list_files(folder)
    result.flags = [f"{path.name} is a link or a device, and was not read" for path in links]
    chosen, notebook = choose_notebook(lesson, folder, files, policy.limits.notebook_mb)
    beside = [path for path in files if path.is_relative_to(chosen.parent) and path != chosen]
    own_files = _own_files(chosen.parent, beside, policy, result)
    run = run_notebook(notebook, lesson.tests, policy, own_files | lesson.files)
    marked = marked_copy(lesson, notebook, run)
    result.verdicts, result.repairs = run.verdicts, notebook.repairs
    result.flags += notebook.flags + run.flags
    if any("BEGIN SOLUTION" in step.cell.source for step in notebook.steps):
        result.flags.append("it holds the marker BEGIN SOLUTION, as the course's own solutions do")
    result.answers = {
        step.cell.grade_id: hashlib.sha256(squeezed(step.cell.source).encode()).hexdigest()[:16]
        for step in notebook.steps
        if step.author == "answer"
    }
    return marked


def _own_files(folder: Path, files: list[Path], policy: Policy, result: Result) -> dict[str, Path]:
    """The student's data and modules, smallest first, up to half of their disk space."""
    room = policy.limits.disk_mb * 1e6 / 2
    kept = {}
    for size, path in sorted((path.stat().st_size, path) for path in files):
        if is_notebook(path) or path.name in EXCHANGE_FILES:
            continue
        room -= size
        if room >= 0:
            kept[path.relative_to(folder).as_posix()] = path
        else:
            result.flags.append(f"{path.name} is too large, and was left out")
    return kept
