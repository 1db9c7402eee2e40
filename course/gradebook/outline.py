"""Make nbgrader's description of an assignment match what was built, whatever has changed."""

import json
from typing import Any

import nbformat
from nbgrader import api
from nbgrader.utils import compute_checksum
from sqlalchemy import Connection, delete, insert, select, update

from course.assignments.assignment import Assignment, Notebook
from course.assignments.cells import Cell
from course.gradebook import tables as t
from course.gradebook.marks import set_aside
from course.gradebook.records import Outline, Record, read_outline

_TABLES = {
    api.GradeCell: t.GRADE_CELLS,
    api.SolutionCell: t.SOLUTION_CELLS,
    api.TaskCell: t.TASK_CELLS,
}
_KINDS = {model.__mapper__.polymorphic_identity: table for model, table in _TABLES.items()}
SCORED = tuple(kind for kind, table in _KINDS.items() if table is not t.SOLUTION_CELLS)
COMMENTED = tuple(kind for kind, table in _KINDS.items() if table is not t.GRADE_CELLS)


def matches(outline: Outline, assignment: Assignment) -> bool:
    held = {(outline.keys[id], cell.type) for id, cell in outline.cells.items()}
    wanted = {(n.key(c.grade_id), kind) for n in assignment.notebooks for kind, c in _cells(n)}
    points = {key: cell.points for key, cell in assignment.scored.items()}
    names = {notebook.name for notebook in assignment.notebooks}
    return (held, outline.points, outline.notebooks.keys()) == (wanted, points, names)


def add_assignment(connection: Connection, course_id: str, name: str) -> str:
    """Its id, whether or not it is new."""
    if id := connection.scalar(select(t.ASSIGNMENTS.c.id).filter_by(name=name)):
        return str(id)
    if not connection.scalar(select(t.COURSES.c.id).filter_by(id=course_id)):
        connection.execute(insert(t.COURSES), {"id": course_id})
    id = api.new_uuid()
    connection.execute(insert(t.ASSIGNMENTS), {"id": id, "name": name, "course_id": course_id})
    return str(id)


def update_outline(
    connection: Connection,
    course_id: str,
    assignment: Assignment,
    before: Outline,
    records: dict[str, Record],
) -> Outline:
    """Marks on a cell that has gone or has other points are set aside, for all of `records`."""
    assignment_id = add_assignment(connection, course_id, assignment.name)
    wanted = {(n.key(c.grade_id), kind) for n in assignment.notebooks for kind, c in _cells(n)}
    points = {key: cell.points for key, cell in assignment.scored.items()}
    changed = {
        key
        for id, cell in before.cells.items()
        if (key := before.keys[id], cell.type) not in wanted
        or before.points.get(key) != points.get(key)
    }
    for record in records.values():
        set_aside(connection, before, record, changed)
    gone = [id for id, key in before.keys.items() if key in changed]
    for table in (t.GRADES, t.COMMENTS):
        connection.execute(delete(table).where(table.c.cell_id.in_(gone)))
    for table in (*_KINDS.values(), t.CELLS):
        connection.execute(delete(table).where(table.c.id.in_(gone)))
    ids = list(before.notebooks.values())
    connection.execute(delete(t.SOURCE_CELLS).where(t.SOURCE_CELLS.c.notebook_id.in_(ids)))
    for name in before.notebooks.keys() - {notebook.name for notebook in assignment.notebooks}:
        id = before.notebooks[name]
        connection.execute(delete(t.SUBMITTED_NOTEBOOKS).filter_by(notebook_id=id))
        connection.execute(delete(t.NOTEBOOKS).filter_by(id=id))

    kept = {(key, before.cells[id].type) for id, key in before.keys.items() if key not in changed}
    for notebook in assignment.notebooks:
        id = before.notebooks.get(notebook.name) or api.new_uuid()
        if notebook.name not in before.notebooks:
            row = {"id": id, "name": notebook.name, "assignment_id": assignment_id}
            connection.execute(insert(t.NOTEBOOKS), row)
        kernel = json.dumps(notebook.metadata.get("kernelspec", {}))
        connection.execute(update(t.NOTEBOOKS).filter_by(id=id).values(kernelspec=kernel))
        for kind, cell in _cells(notebook):
            if (notebook.key(cell.grade_id), kind) not in kept:
                _add_cell(connection, id, kind, cell)
        if sources := [
            _source_row(notebook, cell, id) for cell in notebook.cells if _is_held(cell)
        ]:
            connection.execute(insert(t.SOURCE_CELLS), sources)
    return read_outline(connection, assignment.name)


def _cells(notebook: Notebook) -> list[tuple[str, Cell]]:
    labels = dict(zip(_KINDS, ("grade", "solution", "task"), strict=True))
    return [(k, c) for c in notebook.cells for k, label in labels.items() if c.nbgrader.get(label)]


def _add_cell(connection: Connection, notebook_id: str, kind: str, cell: Cell) -> None:
    id = api.new_uuid()
    row = {"id": id, "name": cell.grade_id, "notebook_id": notebook_id, "type": kind}
    connection.execute(insert(t.CELLS), row)
    scored = {"max_score": cell.points, "cell_type": cell.kind} if kind in SCORED else {}
    connection.execute(insert(_KINDS[kind]), {"id": id, **scored})


def _is_held(cell: Cell) -> bool:
    is_labelled = any(map(cell.nbgrader.get, ("grade", "solution", "locked", "task")))
    return is_labelled and cell.kind in ("code", "markdown")


def _source_row(notebook: Notebook, cell: Cell, notebook_id: str) -> dict[str, Any]:
    """What stock nbgrader would grade with, if this course's settings were taken away."""
    source = notebook.tests.get(cell.grade_id, cell.source)
    node = nbformat.from_dict({"cell_type": cell.kind, "source": source, "metadata": cell.metadata})
    is_locked = not cell.is_answer and bool(
        cell.nbgrader.get("grade") or cell.nbgrader.get("locked")
    )
    return {
        **{"name": cell.grade_id, "notebook_id": notebook_id, "cell_type": cell.kind},
        **{"source": source, "locked": is_locked, "checksum": compute_checksum(node)},
    }
