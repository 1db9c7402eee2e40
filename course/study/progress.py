"""Run every test, hidden ones too, on a learner's own notebooks."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course.assignments.assignment import Lesson, lesson_names, load_lesson, shipped_root
from course.assignments.cells import cells_of, read_notebook
from course.checks.session import Session
from course.errors import CourseError
from course.grading.run import run_notebook
from course.grading.verdicts import Verdict
from course.sandbox.limits import Limits, Policy
from course.submissions.finding import choose_notebook, is_notebook
from course.submissions.rebuild import is_for_lesson

_MOST_FILES, _LARGEST_FILE = 50, 1e6


@dataclass
class Progress:
    lesson: Lesson
    path: Path
    verdicts: list[Verdict] = field(default_factory=list)
    """Empty if the lesson has not been started, or cannot be read."""
    notes: list[str] = field(default_factory=list)
    problem: str = ""

    @property
    def complete(self) -> bool:
        return bool(self.verdicts) and all(verdict.passed for verdict in self.verdicts)


def check_work(path: Path) -> list[Progress]:
    """Check a notebook, or the lessons in a folder and in the folders directly under it."""
    if not path.exists():
        raise CourseError(f"There is no {path}. Name your notebook, or the folder that holds it.")
    if path.is_file():
        return [_check(_lesson_in(path), [path])]
    found = [_check(lesson, files) for lesson, files in _lessons_under(path)]
    if not found:
        raise CourseError(f"There are no lessons in {path}. Get them with: bayes-course start")
    return found


def _lessons_under(folder: Path) -> Iterator[tuple[Lesson, list[Path]]]:
    nearby = [*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]
    notebooks = sorted(path for path in nearby if is_notebook(path) and path.is_file())
    for name in lesson_names(shipped_root()):
        if files := [
            p for p in notebooks if name in f"{p.absolute().parent.name}/{p.name}".lower()
        ]:
            yield load_lesson(shipped_root(), name), files


def _lesson_in(path: Path) -> Lesson:
    cells = cells_of(read_notebook(path))
    for name in sorted(lesson_names(shipped_root()), key=lambda name: name not in path.name):
        lesson = load_lesson(shipped_root(), name)
        if is_for_lesson(lesson.cells, cells):
            return lesson
    raise CourseError(f"{path.name} holds none of the course's exercises.")


def _check(lesson: Lesson, files: list[Path]) -> Progress:
    folder = Path(os.path.commonpath([path.parent for path in files]))
    try:
        path, notebook = choose_notebook(lesson, folder, files, Limits.notebook_mb)
    except CourseError as error:
        return Progress(lesson, files[0], problem=str(error))
    if not notebook.answered:
        return Progress(lesson, path)
    # A learner's own code needs no isolation, so this works on any system.
    policy, session = Policy(isolate=False), Session(show_hidden=True)
    run = run_notebook(notebook, lesson.tests, policy, _files_beside(path) | lesson.files, session)
    return Progress(lesson, path, run.verdicts, notebook.flags + run.flags)


def _files_beside(notebook: Path) -> dict[str, Path]:
    """The learner's small modules and data. The run gets copies, so it cannot change them."""
    beside = (
        p for p in sorted(notebook.parent.glob("[!.]*")) if p.is_file() and not is_notebook(p)
    )
    small = [p for p in beside if p.stat().st_size < _LARGEST_FILE and os.access(p, os.R_OK)]
    return {path.name: path for path in small[:_MOST_FILES]}
