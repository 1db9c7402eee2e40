"""Build lessons with nbgrader in a staging folder, and move them in only if all of them verify."""

import contextlib
import copy
import logging
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters import BaseConverter, GenerateAssignment, GenerateSolution
from nbgrader.converters.base import NbGraderException
from nbgrader.preprocessors import ClearOutput, ClearSolutions, ComputeChecksums, LockCells

from course.assignments.assignment import notebook_path
from course.assignments.cells import read_notebook
from course.authoring.preprocessors import SyncCells
from course.errors import CourseError
from course.folder import Course
from course.workers import InThisThread, core_count, process_pool


def build(
    course: Course,
    lessons: Sequence[str] = (),
    solutions: bool = True,
    on_built: Callable[[str], None] = lambda name: None,
) -> list[str]:
    """Build the lessons, or all of them, and return their names."""
    names = list(dict.fromkeys(map(course.resolve, lessons))) or course.lesson_names()
    if not names:
        raise CourseError("There are no lessons in source/. Each is source/NAME/NAME.ipynb.")
    for name in names:
        _require_one_notebook(course.root / "source", name)
    stages = ["release", "solutions"] if solutions else ["release"]
    jobs = min(core_count(), len(names))
    with tempfile.TemporaryDirectory(prefix=".build-", dir=course.root) as temporary:
        staging = Path(temporary)
        with process_pool(jobs, [__name__]) if jobs > 1 else InThisThread() as executor:
            staged = [executor.submit(_stage, course.root, n, staging, solutions) for n in names]
            for future in as_completed(staged):
                on_built(future.result())
        with course.lock():
            (course.root / "exchange").mkdir(exist_ok=True)  # nbgrader will not make it.
            for name in names:
                _record_in_gradebook(course, name, staging)
                for stage in stages:
                    _move_in(staging / stage / name, course.root / stage / name)
    return names


def _require_one_notebook(source: Path, name: str) -> None:
    master = notebook_path(source, name)
    for other in master.parent.glob("*.ipynb"):
        if other != master:
            raise CourseError(f"{name}: a lesson is one notebook. Move {other.name} elsewhere.")
    try:
        read_notebook(master)
        nbformat.validate(nbformat.read(master, 4))
    except (nbformat.ValidationError, CourseError) as error:
        raise CourseError(f"{name}: {str(error).splitlines()[0]}") from error


def _stage(root: Path, name: str, staging: Path, solutions: bool) -> str:
    course = Course.open(root)
    # A gradebook to throw away. nbgrader spends seconds stamping one that has no table.
    with contextlib.closing(sqlite3.connect(staging / f"{name}.db")) as database:
        database.execute("CREATE TABLE unstamped (id)")
    settings = {
        "assignment_id": name,
        "release_directory": f"{staging.name}/release",
        "solution_directory": f"{staging.name}/solutions",
        "db_url": f"sqlite:///{staging / name}.db",
    }
    for converter in [GenerateAssignment, GenerateSolution][: 1 + solutions]:
        _convert(converter, course, settings)
    return name


def _record_in_gradebook(course: Course, name: str, staging: Path) -> None:
    settings = {"assignment_id": name, "release_directory": f"{staging.name}/discarded"}
    steps = [LockCells, ClearSolutions, ClearOutput, ComputeChecksums, SyncCells]
    _convert(GenerateAssignment, course, settings, preprocessors=steps)


def _convert(
    kind: type[BaseConverter], course: Course, settings: dict[str, str], **options: Any
) -> None:
    """Run one of nbgrader's converters, and turn its logged traceback into a one-line error."""
    failures: list[BaseException] = []

    def note_failure(record: logging.LogRecord) -> bool:
        failures.extend(filter(None, [sys.exception()]))  # nbgrader logs while it handles it.
        return False

    log = logging.Logger("build", logging.ERROR)
    log.addFilter(note_failure)
    config = copy.deepcopy(course.config)
    try:
        kind(course.directory(**settings), config=config, log=log, **options).start()
    except NbGraderException as summary:
        error = failures[0] if failures else summary
        why = f"{_cell_in_hand(error)}{' '.join(str(error).split())}"
        raise CourseError(f"{settings['assignment_id']}: {why}") from error


def _cell_in_hand(error: BaseException) -> str:
    """nbgrader's errors do not say which cell they are about, but its frames know."""
    frame, cell = error.__traceback__, None
    while frame and not isinstance(error, CourseError):
        cell, frame = frame.tb_frame.f_locals.get("cell", cell), frame.tb_next
    if not isinstance(cell, nbformat.NotebookNode):
        return ""
    return f"cell {cell.metadata.get('nbgrader', {}).get('grade_id') or cell.get('id')}: "


def _move_in(staged: Path, final: Path) -> None:
    final.parent.mkdir(exist_ok=True)
    if final.exists():
        final.rename(staged.with_name(f"{staged.name}.old"))
    shutil.move(staged, final)
