"""Run a rebuilt notebook from top to bottom: its cells in the student's process, its tests here."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from course.assignments import code
from course.assignments.assignment import exercises_in
from course.checks.calls import LimitPassed, StudentError
from course.checks.diagnosis import NOT_ATTEMPTED
from course.checks.session import Session, using
from course.grading.trusted import TestNames, run_test
from course.grading.verdicts import Verdict
from course.sandbox.host import CellRun, Student
from course.sandbox.limits import Policy
from course.submissions.rebuild import Rebuilt, Step

_SHARED_BY_ADDED_CELLS = 3  # time limits
_SECONDS_FOR_DEFINITIONS = 2
_STOPPED = "It was stopped"  # As a kind of error. No exception of a student's can have this name.


@dataclass
class Run:
    verdicts: list[Verdict] = field(default_factory=list)
    cells: dict[int, CellRun] = field(default_factory=dict)
    """What each code cell that ran put out, by its position among the steps."""
    flags: list[str] = field(default_factory=list)
    fetched: set[str] = field(default_factory=set)
    """The names that the tests took from the student's process."""


def run_notebook(
    notebook: Rebuilt,
    tests: Mapping[str, str],
    policy: Policy,
    files: Mapping[str, Path],
    session: Session | None = None,
) -> Run:
    steps = notebook.steps
    exercises = exercises_in([step.cell for step in steps])
    exercise_of = {test.grade_id: name for name, cells in exercises.items() for test in cells}
    needed = _cells_to_run(steps)
    order = [i for i, step in enumerate(steps) if i in needed or step.cell.is_test]
    if notebook.tests_last:
        order.sort(key=lambda position: steps[position].cell.is_test)

    run, session = Run(), session or Session()
    answer_errors: dict[str, StudentError] = {}
    spare = _SHARED_BY_ADDED_CELLS * policy.limits.seconds
    with contextlib.closing(Student(policy, files)) as student, using(session):
        names = TestNames(student, (step.cell for step in steps if step.author == "lesson"))
        for position in order:
            step, spent = steps[position], student.spent
            cell, label = step.cell, step.cell.grade_id or f"cell {position + 1}"
            student.allow(policy.limits.seconds)
            if cell.is_test:
                if position in needed:  # The student uses a name from its visible part.
                    _run_cell(student, step)
                exercise = exercise_of[cell.grade_id]
                verdict = run_test(cell, tests[cell.grade_id], exercise, names)
                run.verdicts.append(_with_cell_error(verdict, answer_errors.get(exercise)))
            elif step.author == "added" and spare <= 0:
                run.flags.append("added cells ran out of time; later ones gave only definitions")
                if spare > -policy.limits.seconds:
                    _run_definitions(student, cell.source)
            else:
                result = run.cells[position] = _run_cell(student, step)
                if result.error and step.author == "answer":
                    hush = session.secrets_out and result.error.kind != _STOPPED
                    answer_errors[cell.grade_id] = result.error.wordless() if hush else result.error
                run.flags += _cell_flags(label, cell.grade_id in exercises, result)
            if step.author == "added":
                spare -= student.spent - spent
            run.flags += [f"{label} was stopped: {reason}" for reason in student.stops]
            student.stops.clear()
        run.fetched = names.fetched
    run.flags = list(dict.fromkeys(run.flags))
    _trim_output(run, policy.limits.output_mb)
    return run


def _cells_to_run(steps: Sequence[Step]) -> set[int]:
    """The student's process skips illustrations and tests, unless it uses one of their names."""
    binds = {i: code.bound_names(s.cell.source) for i, s in enumerate(steps) if s.cell.is_code}
    running = [i for i in binds if not (steps[i].cell.is_illustration or steps[i].cell.is_test)]
    binders = defaultdict(list)
    for position, names in binds.items():
        for name in names:
            binders[name].append(position)
    for user in running:
        for name in code.used_names(steps[user].cell.source) - binds[user]:
            # A function reads a name when it is called, which may be after a later cell binds it.
            nearest = [i for i in binders[name] if i < user][-1:] or binders[name][:1]
            running += [i for i in nearest if i not in running]
    return set(running)


def _run_cell(student: Student, step: Step) -> CellRun:
    source = re.sub(r"\A\s*\n", "", step.cell.source)  # IPython does not count these lines.
    try:
        result = student.run(source)
    except LimitPassed as stop:
        result = CellRun(error=StudentError(_STOPPED, str(stop)))
    except StudentError as error:  # The cell broke the shell that ran it.
        result = CellRun(error=error)
    if result.error and step.author != "lesson":
        _run_definitions(student, source, below=result.line)
    return result


def _run_definitions(student: Student, source: str, below: int = 0) -> None:
    """A stray `input()`, import or loop beside a right function should not cost its points."""
    definitions = [s.source for s in code.statements(source) if s.is_definition and s.line > below]
    student.allow(_SECONDS_FOR_DEFINITIONS)
    for definition in definitions:
        with contextlib.suppress(LimitPassed, StudentError):
            student.run(definition)
        if len(student.stops) > 2:
            return


def _cell_flags(label: str, is_exercise: bool, result: CellRun) -> list[str]:
    flags = [f"{label} passed the output limit; the rest was dropped"] if result.cut else []
    error = result.error
    if error is None or error.kind in (_STOPPED, "NotImplementedError"):
        return flags
    if is_exercise or error.kind in ("PermissionError", "EOFError"):
        flags.append(f"{label} raised {str(error)[:200]}")
    return flags


def _with_cell_error(verdict: Verdict, error: StudentError | None) -> Verdict:
    """A function that is missing because its cell failed was attempted, and the cell says why."""
    if verdict.cause != NOT_ATTEMPTED or error is None or error.kind == "NotImplementedError":
        return verdict
    where = f", at the line `{error.line}`" if error.line else ""
    message = f"✗ {verdict.exercise} is not defined, because its cell failed.\n  {error}{where}."
    return replace(verdict, message=message, cause=None)


def _trim_output(run: Run, limit_mb: float) -> None:
    """The student's process keeps to the limit itself, but it could be made not to."""
    room = 2 * limit_mb * 1e6
    for result in run.cells.values():
        room -= sum(len(text) + 100 for _, text in result.outputs)
        if room < 0 and result.outputs:
            result.outputs, result.cut = [], True
