"""What a student wrote and drew, from their autograded notebook.

Their cells' printed output and errors are left behind: their functions have been called with the
hidden inputs, and may have kept them.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from course.assignments.cells import cells_of
from course.grading.results import Result
from course.pages.markup import highlighted, image_address, markdown
from course.pages.outline import Question

ELSEWHERE = ""


@dataclass(frozen=True)
class Piece:
    html: Markup
    is_code: bool
    added: bool
    figures: list[str]


def read_work(path: Path, result: Result, questions: Sequence[Question]) -> dict[str, list[Piece]]:
    """Their cells by question. Those added away from any question are under ELSEWHERE."""
    notebook = json.loads(path.read_bytes())
    owners = {name: question.name for question in questions for name in question.cells}
    work = defaultdict(list)
    owner = ELSEWHERE
    for cell, stored in zip(cells_of(notebook), notebook["cells"], strict=True):
        added = cell.metadata.get("tags") == ["added"]
        if not added:
            owner = owners.get(cell.name, ELSEWHERE)
        if added or cell.grade_id in result.answers:
            original = cell.metadata.get("bayes_course", {})  # Older notebooks lack it.
            source = original.get("source", cell.source)
            attachments = original.get("attachments", cell.attachments)
            html = highlighted(source) if cell.is_code else markdown(source, attachments)
            images = (image_address(out.get("data", {})) for out in stored.get("outputs", ()))
            work[owner].append(Piece(html, cell.is_code, added, list(filter(None, images))))
    return work
