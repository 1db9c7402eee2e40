"""Small assignments of an instructor's own, and work handed in for them."""

import textwrap

import nbformat
from helpers import grade_all, new_course, submit
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.authoring.build import build
from course.folder import Course

NAME = "Week 1"


def _cell(make, id, source, **labels):
    labels = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | labels
    return make(textwrap.dedent(source).strip(), metadata={"nbgrader": {"grade_id": id, **labels}})


def given(source, id="setup"):
    return _cell(new_code_cell, id, source, locked=True)


def answer(id, source):
    return _cell(new_code_cell, id, source, solution=True)


def written(id, points=4):
    return _cell(new_markdown_cell, id, "Because.", solution=True, grade=True, points=points)


def tested(id, visible="", hidden="", points=2):
    hidden = hidden and f"### BEGIN HIDDEN TESTS\n{textwrap.dedent(hidden)}\n### END HIDDEN TESTS"
    source = f"{textwrap.dedent(visible)}\n{hidden}"
    return _cell(new_code_cell, id, source, grade=True, locked=True, points=points)


tested.__test__ = False


def write_master(course, cells, notebook=NAME, name=NAME, **metadata):
    folder = course.layout.folder("source", name)
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), folder / f"{notebook}.ipynb")
    return folder


def empty_course(folder, settings=""):
    new_course(folder)
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(textwrap.dedent(settings))
    return Course.open(folder)


def course_with(folder, cells, files=(), settings=""):
    course = empty_course(folder, settings)
    source = write_master(course, cells)
    for name, text in dict(files).items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    build(course, solutions=False, in_gradebook=False)
    return course


def worked(course, notebook=NAME, **answers):
    document = nbformat.read(course.layout.folder("release", NAME) / f"{notebook}.ipynb", 4)
    for cell in document.cells:
        id = cell.metadata.get("nbgrader", {}).get("grade_id")
        cell.source = textwrap.dedent(answers.get(id, cell.source))
    return document


def results(course, **students):
    """Each student's result, given their answers by grade id."""
    for student, answers in students.items():
        submit(course, student, worked(course, **answers), lesson=NAME)
    found = grade_all(course, NAME)
    assert [result.not_graded for result in found.values() if result.not_graded] == []
    return found


def earned(course, **students):
    return {id: result.earned for id, result in results(course, **students).items()}
