"""A lesson's questions, each with its title, its statement and the cells that earn its points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from course.assignments.assignment import Lesson
from course.assignments.cells import Cell
from course.pages.markup import markdown, with_code

_HEADING = re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE)
_HEADING_OR_CODE = re.compile(rf"^```(?s:.*?)^```|{_HEADING.pattern}", re.MULTILINE)
_HINT = re.compile(r"<details\b.*?</details>", re.DOTALL | re.IGNORECASE)
_POINTS = re.compile(r"\s*\([\d.]+ points?\)\s*$")


@dataclass(frozen=True)
class Question:
    name: str
    """The grade id of its answer cell."""
    title: Markup
    statement: Markup
    scored: list[Cell]
    """Its tests, and the answer cell itself if that is marked by hand."""
    cells: frozenset[str]
    """The names of all its cells, from the statement to the last test."""

    @property
    def points(self) -> float:
        return sum(cell.points for cell in self.scored)


def lesson_title(lesson: Lesson) -> str:
    opening = _HEADING.match(lesson.cells[0].source) if not lesson.cells[0].is_code else None
    return opening[2] if opening else lesson.name


def questions_of(lesson: Lesson) -> list[Question]:
    exercises = lesson.exercises
    questions = []
    above: list[Cell] = []
    for cell in lesson.cells:
        if cell.is_answer or cell.is_marked_by_hand or (cell.is_test and cell.name in exercises):
            is_task = not (cell.is_answer or cell.is_test)  # A task is its own statement.
            title, statement, stated_in = _statement([cell] if is_task else above)
            scored = [*([cell] if cell.is_marked_by_hand else []), *exercises.get(cell.name, [])]
            names = frozenset(part.name for part in [*stated_in, cell, *scored])
            questions.append(
                Question(cell.name, with_code(title or f"`{cell.name}`"), statement, scored, names)
            )
            above = []
        elif not cell.is_test:
            above.append(cell)
    return questions


def _statement(above: Sequence[Cell]) -> tuple[str, Markup, Sequence[Cell]]:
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
    statement = Markup().join(
        markdown(text, above[i].attachments, allow_html=True)
        for i, text in prose.items()
        if i >= first
    )
    return title, statement, above[first:]
