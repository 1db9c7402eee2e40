"""What a student wrote, and what it put out, from their autograded notebooks."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from course.assignments.assignment import STAMP, Assignment
from course.assignments.cells import Cell, as_text, cells_of
from course.markup.html import highlighted, image_address, markdown
from course.results import Result
from course.submissions.rebuild import ANSWERED_ELSEWHERE

ELSEWHERE = ""
_MOST_PRINTED = 2000  # characters a cell


@dataclass(frozen=True)
class Piece:
    html: Markup
    is_code: bool
    added: bool
    figures: list[str]
    printed: str


def read_work(folder: Path, assignment: Assignment, result: Result) -> dict[str, list[Piece]]:
    """Their cells by question. Those added away from any question are under ELSEWHERE. Raises
    OSError or ValueError unless `folder` holds the notebooks that `result` came from."""
    work = defaultdict(list)
    for notebook in assignment.notebooks:
        document = json.loads((folder / f"{notebook.name}.ipynb").read_bytes())
        made_from = document["metadata"].get(STAMP, {}).get("of")
        if made_from not in (None, result.fingerprint):
            raise ValueError("it is from another attempt")
        owners = {name: question.key for question in notebook.questions for name in question.spans}
        owner = ELSEWHERE
        for cell, stored in zip(cells_of(document), document["cells"], strict=True):
            added = cell.tags == ["added"]
            if not added:
                owner = owners.get(cell.name, ELSEWHERE)
            is_answer = cell.is_answer and notebook.key(cell.grade_id) in result.answers
            if added or (is_answer and cell.source != ANSWERED_ELSEWHERE):
                # In format 1, output could be made after a hidden test had run.
                work[owner].append(
                    _piece(cell, added, stored.get("outputs", []) if made_from else [])
                )
    return work


def _piece(cell: Cell, added: bool, outputs: list[dict[str, Any]]) -> Piece:
    original = cell.metadata.get(STAMP, {})
    source = original.get("source", cell.source)
    attachments = original.get("attachments", cell.attachments)
    html = highlighted(source) if cell.is_code else markdown(source, attachments)
    figures = list(filter(None, (image_address(out.get("data", {})) for out in outputs)))
    printed = "".join(as_text(out.get("text") or out.get("evalue")) for out in outputs).rstrip()
    cut = "\n…" * (len(printed) > _MOST_PRINTED)
    return Piece(html, cell.is_code, added, figures, printed[:_MOST_PRINTED] + cut)
