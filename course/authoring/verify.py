"""Put the model answers, and then the blanks, through the grader. Each error names the cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from course.assignments.assignment import Notebook
from course.assignments.cells import Cell
from course.checks import stored
from course.checks.diagnosis import NOT_ATTEMPTED
from course.checks.keys import Case
from course.errors import CourseError, StudentError
from course.grading.run import Run, Setting, run_notebook
from course.grading.walk import STOPPED
from course.results import Verdict
from course.submissions.rebuild import Rebuilt, rebuild


@dataclass
class Verified:
    targets: dict[str, list[stored.Record]] = field(default_factory=dict)
    """For the visible checks, by exercise."""
    silent_tests: list[str] = field(default_factory=list)
    lax_tests: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What looks wrong, but does not stop it being graded."""


def verify_solutions(notebook: Notebook, solved: Sequence[Cell], setting: Setting) -> Verified:
    verified, confusable = Verified(), []

    def store(name: str, case: Case, args: tuple[Any, ...]) -> None:
        records, record = verified.targets.setdefault(name, []), stored.record(case, args)
        if (twin := stored.find(records, args)) is None:
            records.append(record)
        elif not np.array_equal(twin.target, record["target"]):
            confusable.append(name)

    setting.show_hidden, setting.on_visible = True, store
    rebuilt = rebuild(notebook.cells, solved)
    run = run_notebook(notebook, rebuilt, setting)
    tests = {key: cell for question in notebook.questions for key, cell in question.scored.items()}
    for verdict in (verdict for verdict in run.verdicts if not verdict.passed):
        cell, why, error = _cause(tests[verdict.test], verdict, rebuilt, run)
        excused = verdict.cause == NOT_ATTEMPTED and "not written" in verdict.finding
        if verdict.points and not (verdict.earned or excused or _wants_a_file(error, notebook)):
            raise CourseError(f"cell {cell.name}: {why}")
        verified.remarks.append(f"cell {cell.name}: {why}")
    if confusable:
        raise CourseError(
            f"two visible checks of {confusable[0]} have inputs that a release cannot tell apart. "
            "If they are functions, define each with `def`, under its own name"
        )
    verified.silent_tests = [name for name, ran in run.plain_tests.items() if not ran.complaint]
    verified.lax_tests = [name for name, ran in run.plain_tests.items() if ran.lax]
    verified.remarks += [flag for flag in run.flags if " ended in " in flag]
    return verified


def passed_by_blanks(notebook: Notebook, setting: Setting) -> Iterator[str]:
    run = run_notebook(
        notebook, rebuild(notebook.cells, notebook.cells), replace(setting, left_behind={})
    )
    earning = {verdict.test for verdict in run.verdicts if verdict.earned}
    for question in (question for question in notebook.questions if question.cell.is_answer):
        for key in earning & question.scored.keys():
            yield f"cell {question.scored[key].name}: a blank answer passes it"


def _cause(
    test: Cell, verdict: Verdict, rebuilt: Rebuilt, run: Run
) -> tuple[Cell, str, StudentError | None]:
    """The cell that is to blame, why, and its error if it raised one."""
    if "NameError" in verdict.finding or "is not defined" in verdict.finding:
        for position, ran in run.cells.items():
            cell = rebuilt.steps[position].cell
            if cell.name == test.name:
                break
            if ran.error and not cell.is_test:
                return cell, _with_remedy(ran.error.in_words()), ran.error
    ran_plainly = run.plain_tests.get(test.grade_id)
    error = ran_plainly.error if ran_plainly else None
    said = verdict.detail if verdict.detail.startswith("line ") else verdict.message
    why = f"the solution {'earns only part of' if verdict.earned else 'fails'} it. {said}"
    return test, _with_remedy(" ".join(why.split())), error


def _with_remedy(why: str) -> str:
    if STOPPED in why:
        return f"{why} The limits are c.Grader's, in nbgrader_config.py."
    if "ModuleNotFoundError" in why:
        return f"{why} Install it where bayes-course is installed."
    if "PermissionError" in why or "URLError" in why:
        return f"{why} Graded code has no network, and sees only the assignment's own files."
    return why


def _wants_a_file(error: StudentError | None, notebook: Notebook) -> bool:
    """The test may be of a file that each student hands in, and that source/ rightly lacks."""
    if error is None:
        return False
    if error.kind == "ModuleNotFoundError":
        file = f"{error.message.split()[-1].strip(chr(39))}.py"
        return any(file in cell.source for cell in notebook.cells)
    asks = any(word in error.line for word in ("exists(", "isfile(", "is_file(", "glob("))
    return error.kind == "FileNotFoundError" or asks
