"""Find the notebook to grade among whatever a student handed in."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from course.assignments.assignment import Lesson, built_from
from course.assignments.cells import cells_of, read_notebook, squeezed
from course.errors import CourseError
from course.submissions.matching import listed
from course.submissions.rebuild import Rebuilt, is_for_lesson, rebuild

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
MAX_FILES = 500
MAX_NOTEBOOKS = 20
_CLUTTER = (".", "__MACOSX", "__pycache__")


def list_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The regular files under `folder`, and the links and devices, which are never opened."""
    if folder.is_symlink() or folder.parent.is_symlink():
        return [], [folder]
    files: list[Path] = []
    others: list[Path] = []
    folders = [folder]
    for current in folders:
        with os.scandir(current) as entries:
            for entry in entries:
                if entry.name.startswith(_CLUTTER):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(Path(entry))
                else:
                    (files if entry.is_file(follow_symlinks=False) else others).append(Path(entry))
                if len(files) + len(others) + len(folders) > MAX_FILES:
                    raise CourseError(f"the submission holds more than {MAX_FILES} files")
    return sorted(files), sorted(others)


def is_notebook(path: Path) -> bool:
    return ".ipynb" in path.name.lower()


def _opens_like_notebook(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.match(rb'(\xef\xbb\xbf)?\s*{\s*"(cells|metadata|nbformat)', file.read(100)))


def choose_notebook(
    lesson: Lesson, folder: Path, files: Sequence[Path], max_mb: float
) -> tuple[Path, Rebuilt]:
    """The notebook with the most answers, rebuilt. Raises CourseError if none can be graded."""
    expected = folder / f"{lesson.name}.ipynb"
    notebooks = [path for path in files if is_notebook(path) or _opens_like_notebook(path)]
    others = [
        path.name for path in files if path not in notebooks and path.name not in EXCHANGE_FILES
    ]
    notebooks.sort(key=lambda path: path != expected)
    usable: dict[Path, Rebuilt] = {}
    problems = []
    for path in notebooks[:MAX_NOTEBOOKS]:
        try:
            usable[path] = open_notebook(lesson, path, max_mb)
        except CourseError as error:
            problems.append(str(error))
    if not usable:
        none = "no notebook was handed in" + (f" (found {listed(others)})" if others else "")
        raise CourseError("; ".join(problems) or none)

    chosen = max(usable, key=lambda path: usable[path].answered)
    rebuilt = usable.pop(chosen)
    if problems and not rebuilt.answered:  # The work may be in the file that cannot be read.
        raise CourseError("; ".join([*problems, f"{chosen.name} holds no answer"]))
    if others and not rebuilt.answered:
        rebuilt.flags.append(f"the notebook is untouched; the work may be in {listed(others)}")
    shown = chosen.relative_to(folder).as_posix()
    if chosen != expected:
        rebuilt.repairs.insert(0, f"graded {shown}")
    for path, other in usable.items():
        why = _why_preferred(rebuilt, other, chosen == expected)
        rebuilt.flags.append(f"took {shown} and not {path.relative_to(folder).as_posix()}: {why}")
    rebuilt.flags += [f"passed over: {problem}" for problem in problems]
    if len(notebooks) > MAX_NOTEBOOKS:
        rebuilt.flags.append(f"only {MAX_NOTEBOOKS} of {len(notebooks)} notebooks were looked at")
    return chosen, rebuilt


def open_notebook(lesson: Lesson, path: Path, max_mb: float) -> Rebuilt:
    if path.stat().st_size > max_mb * 1e6:
        raise CourseError(f"{path.name} is larger than the limit of {max_mb:g} MB")
    notebook = read_notebook(path)
    cells = cells_of(notebook)
    if sum(len(cell.source) for cell in cells) > 2e6:
        raise CourseError(f"{path.name} holds more than 2 million characters of text and code")
    if not is_for_lesson(lesson.cells, cells):
        raise CourseError(f"{path.name} holds none of the exercises of {lesson.name}")
    return rebuild(lesson.cells, cells, is_older=built_from(notebook) not in (None, lesson.digest))


def _why_preferred(chosen: Rebuilt, other: Rebuilt, has_lesson_name: bool) -> str:
    if not other.answered:
        return "that one is untouched"
    if chosen.answered > other.answered:
        return f"it has {chosen.answered} answers against {other.answered}"
    texts = [[squeezed(step.cell.source) for step in version.steps] for version in (chosen, other)]
    if texts[0] == texts[1]:
        return "they hold the same work"
    tie_break = "has the lesson's name" if has_lesson_name else "comes first by name"
    return f"both have {chosen.answered} answers, and it {tie_break}"
