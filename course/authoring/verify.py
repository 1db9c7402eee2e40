"""What must hold of a lesson before it is released. Each error names the cell."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from course.assignments import code
from course.assignments.assignment import data_files, notebook_path
from course.assignments.cells import Cell, cells_of, read_notebook, squeezed
from course.checks import stored
from course.checks.session import Session
from course.errors import CourseError
from course.grading.run import Run, run_notebook
from course.sandbox.limits import Policy
from course.submissions.rebuild import Rebuilt, Step, as_solved

_SECRET = r"(?:SOLUTION|HIDDEN TESTS|MARK SCHEME)"
_REGION = re.compile(rf"BEGIN {_SECRET}[^\n]*\n(.*?)\n[^\n]*END {_SECRET}", re.DOTALL)
_MARKER = r"(?im:^[# \t]*(?:begin|end)[ _-]*(?:solu|hid|mark ?sch)\w*(?: \w+)?[# \t]*$)"
_TELLTALE = re.compile(rf"{_MARKER}|\bcheck\.hidden\(|= ?Key\(")
_CHECKING = re.compile(r"\A(?!def ).*(\bcheck[.(]|\bassert)", re.DOTALL)
_SHORTEST_SECRET = 30  # Anything shorter, such as `return x / y`, may recur by chance.


def targets_from_solutions(master: Sequence[Cell], folder: Path) -> str:
    """Require that every solution passes, and return the visible checks' stored targets."""
    _require_exact_markers(master)
    _require_separate_names(master)
    _require_shared_names_first(master)
    session = Session(show_hidden=True, recording=True)
    run = _run(as_solved(master), master, folder, session)
    for position, result in run.cells.items():
        if result.error:
            raise CourseError(f"cell {master[position].name}: {result.error}")
    for verdict in run.verdicts:
        if not verdict.passed:
            why = " ".join((verdict.detail or verdict.message).split())
            raise CourseError(f"cell {verdict.test}: the solution fails it. {why}")
    answers = {name for cell in master if cell.is_answer for name in code.bound_names(cell.source)}
    for name in sorted(run.fetched - answers):
        test = next(c for c in master if c.is_test and name in code.used_names(c.source))
        raise CourseError(
            f"cell {test.name}: it takes {name} from outside the tests, where a student could "
            "change it. Define it in a test cell."
        )
    return stored.pack(session.stored) if session.stored else ""


def verify_release(release: dict[str, Any], folder: Path) -> None:
    master = cells_of(read_notebook(notebook_path(folder.parent, folder.name)))
    cells = cells_of(release)
    for cell, raw in zip(cells, release["cells"], strict=True):
        if raw.get("outputs"):
            raise CourseError(f"cell {cell.name}: the release holds its output")
    texts = {f"cell {cell.name}": cell.source for cell in cells}
    for name, path in data_files(folder).items():
        texts[f"file {name}"] = path.read_text(encoding="utf-8", errors="replace")
    for where, text in texts.items():
        if leak := next(leaks(master, text), None):
            raise CourseError(f"{where}: the release would hold {leak}")
    blank = _run(Rebuilt([Step(cell, "lesson") for cell in cells]), master, folder, Session())
    for verdict in blank.verdicts:
        if verdict.passed:
            raise CourseError(f"cell {verdict.test}: a blank answer passes it")


def leaks(master: Sequence[Cell], text: str) -> Iterator[str]:
    """The secrets of `master` that `text` gives away."""
    if telltale := _TELLTALE.search(text):
        yield f"a solution or hidden test; check the markers around `{telltale[0].strip()}`"
    text = squeezed(text)
    for cell in master:
        for region in map(squeezed, _REGION.findall(cell.source)):
            if len(region) >= _SHORTEST_SECRET and region in text:
                yield f"the hidden part of cell {cell.name}"


def _require_exact_markers(master: Sequence[Cell]) -> None:
    for cell in master:
        for marker in re.findall(_MARKER, cell.source):
            if not re.search(f"(BEGIN|END) {_SECRET}", marker):
                raise CourseError(f"cell {cell.name}: misspelt marker `{marker.strip()}`")


def _require_separate_names(master: Sequence[Cell]) -> None:
    """The grader keeps the tests' variables apart from the student's, and a kernel does not."""
    tests = [cell for cell in master if cell.is_test]
    owners = {name: test for test in tests for name in code.bound_names(test.source)}
    for test in tests:
        for name in code.bound_names("\n".join(code.imports(test.source))):
            owners.pop(name, None)
    for cell in master:
        if cell.is_code and not cell.is_test:
            names = code.bound_names(cell.source) | code.used_names(cell.source)
            for name in sorted(names & owners.keys() - {"_"}):
                raise CourseError(
                    f"cell {cell.name}: it shares the variable {name} with the test cell "
                    f"{owners[name].name}. Rename one of them."
                )


def _require_shared_names_first(master: Sequence[Cell]) -> None:
    """A test cell stops at its first failed check, which must not take later cells with it."""
    safe: set[str] = set()
    unsafe: dict[str, Cell] = {}
    for test in (cell for cell in master if cell.is_test):
        bound = code.bound_names(test.source)
        for name in sorted((code.used_names(test.source) - bound - safe) & unsafe.keys()):
            raise CourseError(
                f"cell {test.name}: it needs {name}, which cell {unsafe[name].name} defines only "
                "after a check that may fail. Define it before that check."
            )
        statements = (statement.source for statement in code.statements(test.source))
        before = itertools.takewhile(lambda s: not _CHECKING.search(s), statements)
        safe |= code.bound_names("\n".join(before))
        unsafe |= dict.fromkeys(bound, test)


def _run(notebook: Rebuilt, master: Sequence[Cell], folder: Path, session: Session) -> Run:
    tests = {cell.grade_id: cell.source for cell in master if cell.is_test}
    # The instructor's own code needs no isolation, so a build works on any system.
    return run_notebook(notebook, tests, Policy(isolate=False), data_files(folder), session)
