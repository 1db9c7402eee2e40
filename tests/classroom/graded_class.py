"""A small graded class, and ways to mark it and to read its pages."""

import contextlib
import functools
import shutil

import answer_bank
from bs4 import BeautifulSoup
from helpers import COINS, grade_all, submit
from sqlalchemy import select

from course.folder import Course
from course.gradebook.records import Entry
from course.gradebook.tables import ENTRIES

WRITTEN = "written-companions"
PROSE = r"I quote an **upper limit**, since $\hat a = \frac{0}{20}$ is at the edge."
# It keeps what it was called with, and a later cell prints that and raises it.
HOARDER = """\
seen = []
def posterior_mode(grid, density):
    seen.append(grid[-1])
    return grid[np.argmax(density)]
"""
TELLER = """\
plt.plot([0, 1]); plt.show()
print("printed" + "-secret", seen)
raise ValueError("raised" + "-secret", seen)
"""


def wrong(exercise, cause):
    bank = answer_bank.bank(COINS)
    return next(a.source for a in bank if (a.exercise, a.cause) == (exercise, cause))


def _documents():
    curious = answer_bank.notebook(COINS, {"posterior_mode": HOARDER, WRITTEN: PROSE})
    curious["cells"].append({"cell_type": "code", "metadata": {}, "source": TELLER})
    unscaled = {"coin_posterior": wrong("coin_posterior", "sum for integral"), WRITTEN: PROSE}
    partial = {
        "coin_posterior": wrong("coin_posterior", "underflow"),
        "equal_tailed_interval": answer_bank.solutions(COINS)["equal_tailed_interval"],
    }
    return {
        "curious": curious,
        "unscaled": answer_bank.notebook(COINS, unscaled),
        "twice [é]": answer_bank.notebook(
            COINS, {**unscaled, "upper_limit": wrong("upper_limit", "level ignored")}
        ),
        "partial": answer_bank.notebook(COINS, partial, solved=False),
        "broken": b'{"cells": [',
    }


@functools.cache
def _graded(built):
    course = Course.open(shutil.copytree(built, built.with_name("graded-class")))
    for student, document in _documents().items():
        submit(course, student, document, name="renamed.ipynb" if student == "partial" else None)
    submit(course, "unscaled", answer_bank.notebook(COINS, solved=False), name="untouched.ipynb")
    folder = course.folder("submitted", "unscaled", COINS)
    (folder / "timestamp.txt").write_text("2026-03-02 15:00:00 UTC")
    (folder / "submission_secret.txt").write_text("0123abcd")
    grade_all(course)
    with course.gradebook() as gradebook:
        gradebook.add_student("absent")
    return course.root


def graded_class(built_course, folder):
    """A copy of the class, which is graded only once."""
    return Course.open(shutil.copytree(_graded(built_course.root), folder / "course"))


def mark(course, student, cell, **fields):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(cell, COINS, COINS, student)
        for name, value in fields.items():
            setattr(grade, name, value)
        gradebook.db.commit()


def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


@contextlib.contextmanager
def changing_result(course, student):
    """The result that the gradebook holds, to change in place."""
    with course.gradebook() as gradebook:
        whose = {"assignment": COINS, "student": student}
        entry = Entry.from_fields(gradebook.db.scalar(select(ENTRIES.c.entry).filter_by(**whose)))
        yield entry.result
        gradebook.db.execute(ENTRIES.update().filter_by(**whose).values(entry=entry.as_fields()))
        gradebook.db.commit()
