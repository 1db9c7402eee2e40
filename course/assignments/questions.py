"""A notebook's questions: each answer with its statement and the cells that earn its points."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from course.assignments.cells import Cell

_HEADING = re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE)
_HEADING_OR_CODE = re.compile(rf"^```(?s:.*?)^```|{_HEADING.pattern}", re.MULTILINE)
_HINT = re.compile(r"<details\b.*?</details>", re.DOTALL | re.IGNORECASE)
_POINTS = re.compile(r"\s*\([\d.]+ points?\)\s*$")


@dataclass(frozen=True)
class Question:
    key: str
    """That of `cell`, so unique in the assignment."""
    cell: Cell
    """Its answer cell; or a task, or a test with no answer above it."""
    title: str
    statement: list[Cell]
    """The prose that asks it, without its heading or hints."""
    scored: dict[str, Cell] = field(default_factory=dict)
    """By key: `cell` if that is marked by hand, and the tests."""
    spans: list[str] = field(default_factory=list)
    """The names of all its cells, from the statement to the last test."""

    @property
    def name(self) -> str:
        return self.cell.grade_id

    @property
    def tests(self) -> list[Cell]:
        return [cell for cell in self.scored.values() if cell.is_test]

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.scored.values())


def questions_in(cells: Sequence[Cell], key: Callable[[str], str] = str) -> list[Question]:
    """A test belongs to the answer that its id names, or else to the nearest one in code above."""
    questions: list[Question] = []
    answers: list[Question] = []
    above: list[Cell] = []
    for cell in cells:
        if cell.is_answer or cell.is_marked_by_hand or (cell.is_test and not answers):
            is_task = not (cell.is_answer or cell.is_test)  # A task is its own statement.
            title, statement, stated_in = _statement([cell] if is_task else above)
            spans = [part.name for part in stated_in]
            owner = Question(
                key(cell.grade_id), cell, title or f"`{cell.name}`", statement, {}, spans
            )
            questions.append(owner)
            answers += [owner] if cell.is_answer and cell.is_code else []
            above = []
        elif cell.is_test:
            named = [q for q in answers if f"{cell.grade_id}-".startswith(f"test-{q.name}-")]
            owner = (named or answers)[-1]
        else:
            above.append(cell)
            continue
        owner.spans.append(cell.name)
        if cell.is_test or cell.is_marked_by_hand:
            owner.scored[key(cell.grade_id)] = cell
    return questions


def title_in(cells: Sequence[Cell]) -> str:
    """The heading that a notebook opens with, if it does."""
    opening = _HEADING.match(cells[0].source) if cells and not cells[0].is_code else None
    return opening[2] if opening else ""


def _statement(above: Sequence[Cell]) -> tuple[str, list[Cell], Sequence[Cell]]:
    """The last heading, the prose after it and the cells that they span. Failing a heading, the
    last Markdown cell."""
    prose = {i: _HINT.sub("", c.source) for i, c in enumerate(above) if c.kind == "markdown"}
    headings = [
        (i, m) for i, text in prose.items() for m in _HEADING_OR_CODE.finditer(text) if m[1]
    ]
    title, first = "", max(prose, default=len(above))
    if headings:
        first, heading = headings[-1]
        prose[first] = prose[first][heading.end() :]
        title = "" if heading[1] == "#" else _POINTS.sub("", heading[2])
    statement = [replace(above[i], source=text) for i, text in prose.items() if i >= first]
    return title, statement, above[first:]
