"""The autograded notebook: the student's work and outputs, and each test's verdict.

Formgrader shows it without any filter, so nothing in it may run as script. It holds no hidden test.
"""

import base64
import json
from typing import Any

from course.assignments.assignment import Lesson
from course.checks.pictures import as_html
from course.grading.run import Run
from course.grading.verdicts import Verdict
from course.pages.inert import inert_cell
from course.sandbox.host import CellRun
from course.submissions.rebuild import Rebuilt


def marked_copy(lesson: Lesson, notebook: Rebuilt, run: Run) -> str:
    verdicts = {verdict.test: verdict for verdict in run.verdicts}
    cells = []
    for position, step in enumerate(notebook.steps):
        cell = step.cell
        is_added = step.author == "added"
        entry: dict[str, Any] = {
            "cell_type": "code" if cell.is_code else "markdown",
            "id": f"added-{position}" if is_added or not cell.id else cell.id,
            "metadata": {"tags": ["added"]} if is_added else cell.metadata,
            "source": cell.source,
        }
        if cell.is_test:
            entry.update(execution_count=None, outputs=_verdict_outputs(verdicts[cell.grade_id]))
        elif cell.is_code:
            entry.update(execution_count=None, outputs=_outputs(run.cells.get(position, CellRun())))
        elif step.author != "lesson":
            entry["source"], entry["attachments"] = inert_cell(cell.source, cell.attachments)
            original = {"source": cell.source, "attachments": cell.attachments}
            entry["metadata"] = {**entry["metadata"], "bayes_course": original}
        elif cell.attachments:
            entry["attachments"] = cell.attachments
        cells.append(entry)
    document = {"cells": cells, "metadata": lesson.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document)


def _outputs(result: CellRun) -> list[dict[str, Any]]:
    outputs = []
    for kind, text in result.outputs:
        if kind != "png":
            outputs.append(_stream("stderr" if kind == "stderr" else "stdout", text))
        elif _is_png(text):
            outputs.append(_display({"image/png": text, "text/plain": "<figure>"}))
    if result.cut:
        outputs.append(_stream("stdout", "\n(The rest of the output was dropped.)\n"))
    if error := result.error:
        outputs.append(_error(error.kind, [str(error), *filter(None, [error.line])]))
    return outputs


def _verdict_outputs(verdict: Verdict) -> list[dict[str, Any]]:
    if verdict.passed:
        return [_stream("stdout", "✓ Passed, on the hidden inputs too.\n")]
    outputs = [_error("CheckFailed", verdict.message.splitlines())]
    if verdict.picture:
        outputs.append(_display({"text/html": as_html(verdict.picture), "text/plain": "<picture>"}))
    return outputs


def _is_png(text: str) -> bool:
    try:
        return base64.b64decode(text.replace("\n", ""), validate=True).startswith(b"\x89PNG")
    except ValueError:
        return False


def _stream(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text}


def _display(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _error(kind: str, lines: list[str]) -> dict[str, Any]:
    return {"output_type": "error", "ename": kind, "evalue": "".join(lines[:1]), "traceback": lines}
