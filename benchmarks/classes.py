"""Course folders with a simulated class in them, for our grader and for stock nbgrader."""

import json
import random
import shutil
from pathlib import Path
from typing import Any

import answer_bank
import nbformat
import nbgrader
from helpers import ROOT, new_course, submit

from benchmarks.measure import measure
from course.authoring.build import build
from course.folder import Course

EXAMPLE = "ps1"
"""nbgrader's own, with two notebooks and plain tests."""
_GUIDE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


def simulated_submission(lesson: str, number: int) -> dict[str, Any]:
    """Of the answers, 70% are right, 22% wrong and 8% blank. It is saved with figures, as real
    ones are, and no two are alike."""
    rng = random.Random(f"{lesson} {number}")
    answers = dict(answer_bank.solutions(lesson))
    for exercise in answer_bank.lesson(lesson).exercises:
        known = [answer for answer in answer_bank.bank(lesson) if answer.exercise == exercise]
        right = [answers.pop(exercise), *(answer.source for answer in known if answer.right)]
        wrong = [answer.source for answer in known if not answer.right]
        if pool := rng.choices([right, wrong, []], [70, 22, 8])[0]:
            answers[exercise] = f"# Student {number}\n{rng.choice(pool)}"
    document = answer_bank.notebook(lesson, answers, solved=False)
    worked = json.loads((ROOT / "solutions" / lesson / f"{lesson}.ipynb").read_bytes())
    outputs = {cell["id"]: cell.get("outputs") for cell in worked["cells"]}
    for cell in document["cells"]:
        if outputs.get(cell["id"]):
            cell["outputs"] = outputs[cell["id"]]
    return document


def our_course(folder: Path, lesson: str, students: int) -> Course:
    course = _with_master(folder, lesson)
    build(course, solutions=False)
    _enrol(course, lesson, students)
    return course


def stock_course(folder: Path, lesson: str, students: int) -> Course:
    """The same lesson and students, with nothing of ours in nbgrader's configuration."""
    course = _with_master(folder, lesson)
    (folder / "nbgrader_config.py").write_text("c = get_config()\n")
    measure("nbgrader", "generate_assignment", lesson, cwd=folder)
    _enrol(course, lesson, students)
    return Course.open(folder)


def _with_master(folder: Path, lesson: str) -> Course:
    if lesson != EXAMPLE:
        return new_course(folder, lesson)
    course = new_course(folder)
    shutil.copytree(_GUIDE / "source" / EXAMPLE, folder / "source" / EXAMPLE)
    return course


def _enrol(course: Course, lesson: str, students: int) -> None:
    for number in range(students):
        student = f"student{number:04}"
        if lesson != EXAMPLE:
            submit(course, student, simulated_submission(lesson, number), lesson=lesson)
            continue
        # nbgrader's two example students by turns, with no two copies alike
        for path in (_GUIDE / "submitted" / ("hacker", "bitdiddle")[number % 2]).glob("*/*.ipynb"):
            notebook = nbformat.read(path, 4)
            for cell in notebook.cells:
                if cell.metadata.get("nbgrader", {}).get("solution") and cell.cell_type == "code":
                    cell.source += f"\n# Student {number}"
            submit(course, student, notebook, path.name, lesson)
