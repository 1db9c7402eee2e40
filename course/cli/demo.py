"""A small simulated class, from release to feedback."""

import copy
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from course.assignments.cells import cells_of, read_notebook
from course.authoring.build import build
from course.authoring.init import init_course
from course.files import write_whole
from course.folder import Course
from course.grading.batch import Summary, grade_class
from course.pages.feedback import write_feedback
from course.sandbox.launch import isolation_problem
from course.workers import InThisThread

GRADED = ("01-counting-photons", "03-coin-flips", "06-flux-and-background")
STUDENTS = ("all-right", "blank", "partly-right", "renamed-file", "typical-mistakes")
_MARKER = ".demo"
_MISTAKES = {
    "expected_counts": "return np.round(luminosity / luminosity_per_count)",
    "count_uncertainty": "return expected",
    "coin_posterior": "curve = a**heads * (1 - a) ** tails\n    return curve / curve.sum()",
    "upper_limit": "return np.interp(0.95, np.cumsum(density) / density.sum(), grid)",
    "shortest_interval": "return equal_tailed_interval(grid, density, level)",
    "likelihood": "return stats.norm.pdf(obs, F + B, sigma**2)",
    "marginalize": "return np.trapezoid(joint, B, axis=1)",
}


def run_demo(folder: Path, say: Callable[[str], None]) -> Iterator[tuple[str, Summary]]:
    """Each graded lesson's results. Run again in its folder, it keeps any changes."""
    if not (folder / _MARKER).is_file():
        init_course(folder)
        (folder / _MARKER).touch()
    course = Course.open(folder)
    build(course, solutions=False, on_built=lambda built: say(f"Released {built.name}"))
    for lesson in GRADED:
        _hand_in(course, lesson)
        # These students' code is our own, so the demo may run where there is no isolation.
        isolate = isolation_problem() is None
        summary = grade_class(course, lesson, InThisThread(), students=STUDENTS, isolate=isolate)
        write_feedback(course, lesson)
        yield lesson, summary


def _hand_in(course: Course, lesson: str) -> None:
    assignment = course.lesson(lesson)
    release = read_notebook(assignment.release / f"{lesson}.ipynb")
    right = {
        name: "\n".join(
            line
            for line in source.partition("**Rubric")[0].splitlines()
            if not line.endswith(" SOLUTION")
        )
        for name, source in assignment.notebooks[0].solutions.items()
    }
    mistaken = {
        name: f"{right[name].splitlines()[0]}\n    {body}"
        for name, body in _MISTAKES.items()
        if name in right
    }
    first_half = dict(list(right.items())[: len(right) // 2])
    for student, answers in zip(
        STUDENTS, [right, {}, first_half, right, right | mistaken], strict=True
    ):
        folder = course.folder("submitted", student, lesson)
        name = f"{lesson} (1).ipynb" if student == "renamed-file" else f"{lesson}.ipynb"
        if not folder.exists():
            write_whole(folder / name, json.dumps(_filled(release, answers), indent=1))


def _filled(release: dict[str, Any], answers: dict[str, str]) -> dict[str, Any]:
    notebook = copy.deepcopy(release)
    for cell, raw in zip(cells_of(release), notebook["cells"], strict=True):
        raw["source"] = answers.get(cell.grade_id, cell.source)
    return notebook
