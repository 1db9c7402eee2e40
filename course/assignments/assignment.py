"""A lesson as the grader sees it: the released cells, and the master's tests."""

import difflib
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.assignments.cells import Cell, cells_of, read_notebook
from course.errors import CourseError

TARGETS_CELL = "check-targets"
STAMP = "bayes_course"


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: list[Cell]
    """As released, so with no solution or hidden test."""
    tests: dict[str, str]
    """Each test cell's whole source, by grade id."""
    metadata: dict[str, Any]
    files: dict[str, Path]
    """The data files beside the notebook, by relative path."""
    digest: str

    @property
    def exercises(self) -> dict[str, list[Cell]]:
        return exercises_in(self.cells)


def load_lesson(root: Path, name: str) -> Lesson:
    """The lesson from `root`'s source/ and release/, which must agree."""
    master = cells_of(read_notebook(notebook_path(root / "source", name)))
    released = notebook_path(root / "release", name)
    if not released.is_file():
        raise CourseError(f"{name} has not been built. Run: bayes-course build {name}")
    release = read_notebook(released)
    digest = source_digest(root / "source" / name)
    if built_from(release) != digest:
        raise CourseError(f"{name} has changed since it was built. Run: bayes-course build {name}")
    tests = {cell.grade_id: cell.source for cell in master if cell.is_test}
    files = data_files(released.parent)
    return Lesson(name, cells_of(release), tests, release["metadata"], files, digest)


def built_from(notebook: dict[str, Any]) -> str | None:
    """The digest of the master that this notebook was released from, if it still says."""
    try:
        return str(notebook["metadata"][STAMP]["source"])
    except (KeyError, TypeError):
        return None


def notebook_path(stage: Path, name: str) -> Path:
    return stage / name / f"{name}.ipynb"


def lesson_names(root: Path) -> list[str]:
    source = root / "source"
    return sorted(d.name for d in source.iterdir() if notebook_path(source, d.name).is_file())


def resolve_lesson(wanted: str, names: Sequence[str]) -> str:
    """The lesson with this name, or with this number, such as 03."""
    wanted = Path(wanted).name
    numbered = [name for name in names if name.split("-")[0] == wanted.zfill(2)]
    if wanted in names or len(numbered) == 1:
        return wanted if wanted in names else numbered[0]
    close = difflib.get_close_matches(wanted, names, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The lessons are: {', '.join(names)}."
    raise CourseError(f"There is no lesson {wanted!r}. {hint}")


def shipped_root() -> Path:
    """The folder with the course's own source/ and release/: in the wheel, or the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "shipped" if (package / "shipped").is_dir() else package.parent


def data_files(folder: Path) -> dict[str, Path]:
    relative = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.as_posix(): folder / path
        for path in relative
        if path.suffix != ".ipynb" and not any(p.startswith((".", "__")) for p in path.parts)
    }


def source_digest(folder: Path) -> str:
    """Changes with a master's content, but not with its outputs or how it was saved."""
    cells = cells_of(read_notebook(notebook_path(folder.parent, folder.name)))
    content = [(c.kind, c.source, c.nbgrader, c.is_illustration) for c in cells]
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode())
    for name, path in data_files(folder).items():
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def exercises_in(cells: Sequence[Cell]) -> dict[str, list[Cell]]:
    """Each autograded exercise's test cells. A test belongs to the answer cell that its id names,
    or else to the nearest one above it."""
    answers: list[str] = []
    exercises: dict[str, list[Cell]] = {}
    for cell in cells:
        if cell.is_answer and cell.is_code:
            answers.append(cell.grade_id)
        elif cell.is_test:
            named = [name for name in answers if f"{cell.grade_id}-".startswith(f"test-{name}-")]
            exercises.setdefault((named or answers or [cell.grade_id])[-1], []).append(cell)
    return exercises
