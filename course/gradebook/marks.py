"""A mark by hand counts only beside the answer that it was given for, and is never thrown away.

When its answer or its cell changes, it is set aside. It comes back if they do.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, insert

from course.assignments.assignment import Assignment
from course.gradebook.records import UNKNOWN, Mark, Outline, Record
from course.gradebook.tables import SET_ASIDE
from course.results import Result

_TEST, _ANSWER = "test", "answer"


def set_aside(
    connection: Connection, outline: Outline, record: Record, keys: Iterable[str]
) -> None:
    """Copy the marks on these cells out of nbgrader's rows, which the caller then clears."""
    entry = record.entry
    tests = {verdict.test for verdict in entry.result.verdicts} if entry else set()
    rows = [
        {
            **{"assignment": outline.name, "student": record.student, "key": key},
            "answer": entry.answer_under(key) if entry and not is_doubted(record, key) else UNKNOWN,
            "kind": _TEST if key in tests else _ANSWER,
            "points": outline.points.get(key),
            **{"by_hand": mark.by_hand, "extra_credit": mark.extra_credit, "comment": mark.comment},
        }
        for key in keys
        if (mark := record.marks.get(key)) and mark.is_touched
    ]
    if rows:
        connection.execute(insert(SET_ASIDE), rows)


def is_doubted(record: Record, key: str) -> bool:
    """Is it still unsure which answer this mark was for?"""
    doubt = open_doubts(record).get(key)
    return doubt is not None and "scaled" not in doubt


def open_doubts(record: Record) -> dict[str, str]:
    """Why each mark that has not been saved again since should be looked at, by key."""
    doubts = record.entry.doubts if record.entry else {}
    return {
        key: why
        for key, (by_hand, why) in doubts.items()
        if (mark := record.marks.get(key)) and mark.is_waiting and mark.by_hand == by_hand
    }


def answers_under(assignment: Assignment, result: Result) -> dict[str, str]:
    """For each cell that can have a mark or a comment, the digest of the answer that it is for."""
    return {
        key: result.answers.get(question.key, "")
        for question in assignment.questions
        for key in (question.key, *question.scored)
    }


def fitting(
    assignment: Assignment, set_aside: list[Row[Any]], key: str, answer: str
) -> Row[Any] | None:
    """The latest mark set aside that was given for this answer, on this cell or on one that has
    since been renamed."""
    cell = assignment.scored.get(key)
    kind = _TEST if cell and cell.is_test else _ANSWER
    present = {key for q in assignment.questions for key in (q.key, *q.scored)} if set_aside else ()
    for row in reversed(set_aside):
        is_renamed = row.key not in present and row.kind == kind and row.answer == answer != ""
        if kind == _TEST:
            is_renamed = is_renamed and row.key.split("/")[-1] == key.split("/")[-1]
        is_same = row.key == key and (row.answer == answer or (row.answer == UNKNOWN and answer))
        has_room = row.by_hand is None or not row.points or bool(cell and cell.points)
        if (is_same or is_renamed) and has_room:
            return row
    return None


def brought_back(assignment: Assignment, key: str, row: Row[Any], mark: Mark) -> tuple[Mark, str]:
    """`mark` with its blanks filled from `row`, and why it should be looked at, if it should."""
    points = assignment.scored[key].points if key in assignment.scored else None
    by_hand, why = row.by_hand, ""
    if by_hand is not None and points is not None and row.points and points != row.points:
        by_hand = round(by_hand * points / row.points, 9)
        why = (
            f"your mark for {key} was scaled from {row.by_hand:g} of {row.points:g} "
            f"to {by_hand:g} of {points:g}"
        )
    if row.answer == UNKNOWN:
        why = f"nothing records which answer your mark for {key} was given for"
    if mark.by_hand is not None:
        by_hand, why = mark.by_hand, ""
    extra_credit, comment = mark.extra_credit or row.extra_credit, mark.comment or row.comment
    return replace(mark, by_hand=by_hand, extra_credit=extra_credit, comment=comment), why


def waiting_to_be_replaced(assignment: Assignment, record: Record) -> list[str]:
    """A flag for each mark set aside because its answer changed, until there is another."""
    latest = {
        row.key: row for row in record.set_aside if row.by_hand is not None or row.extra_credit
    }
    return [
        f"the answer under your mark for {key} has changed, so that mark"
        + (f" of {row.by_hand:g}" if row.by_hand is not None else "")
        + " is set aside"
        for key, row in latest.items()
        if key in assignment.scored and assignment.scored[key].points
        if record.marks.get(key, Mark()).by_hand is None
    ]
