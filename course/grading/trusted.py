"""Run test cells in the grader's process, reaching into the student's only for their names."""

import builtins
import contextlib
import functools
import io
import traceback
from collections.abc import Callable, Iterable, Mapping
from types import CodeType
from typing import Any

from course.assignments import code
from course.assignments.cells import Cell
from course.checks.calls import CheckFailed, LimitPassed, StudentError, quiet
from course.errors import SandboxError
from course.grading.verdicts import Verdict
from course.sandbox.host import Student


class TestNames(dict[str, Any]):
    """The test cells' globals. Built-ins and the lesson's imports are the grader's own; any other
    name that the tests have not defined is fetched from the student."""

    def __init__(self, student: Student, lesson_cells: Iterable[Cell]):
        super().__init__(__name__="__tests__", __builtins__=builtins)
        self.student = student
        self.fetched: set[str] = set()
        self.imports = {
            name: statement
            for cell in lesson_cells
            if cell.is_code and not cell.is_answer
            for statement in code.imports(cell.source)
            for name in code.bound_names(statement)
        }

    def __missing__(self, name: str) -> Any:
        if name in self.imports:
            exec(_compiled(self.imports[name], "<imports>"), self)
            return self[name]
        if hasattr(builtins, name):
            raise KeyError(name)
        self.fetched.add(name)
        return self.student.fetch(name)

    def lending(self, functions: Mapping[str, Callable[..., Any]]) -> Any:
        return self.student.lending(functions)


def run_test(cell: Cell, source: str, exercise: str, names: TestNames) -> Verdict:
    """A test passes by running to its end, whatever it prints."""
    verdict = functools.partial(Verdict, cell.grade_id, exercise, cell.points)
    try:
        with quiet(), contextlib.redirect_stdout(io.StringIO()):
            exec(_compiled(source, cell.grade_id), names)
    except CheckFailed as failure:
        return verdict(False, str(failure), failure.cause, failure.picture)
    except LimitPassed as limit:
        return verdict(False, f"✗ {exercise} was stopped: {limit}.")
    except SandboxError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.lineno for f in reversed(frames) if f.filename == cell.grade_id), "?")
        detail = f"line {line} of the test cell: {StudentError.of(error, {})}"[:1000]
        how = f"raised {error.kind}" if isinstance(error, StudentError) else "did not pass"
        return verdict(False, f"✗ {exercise} {how} in this test.", detail=detail)
    return verdict(True)


@functools.lru_cache(maxsize=512)
def _compiled(source: str, name: str) -> CodeType:
    return compile(source, name, "exec", optimize=0)
