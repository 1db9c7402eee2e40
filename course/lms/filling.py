"""Put a lesson's grades into the right column and rows of a roster."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from course.errors import CourseError
from course.gradebook.grades import NOT_SUBMITTED, Grade, Grades
from course.lms.layouts import CANVAS, MOODLE
from course.lms.rosters import Column, Line, Roster
from course.lms.sheets import figure
from course.lms.students import name_key

Item = TypeVar("Item")
Warn = Callable[[str, Iterable[str]], None]
"""Takes what happened, and the students to whom it did."""


def find_column(roster: Roster, lesson: str, wanted: str | None) -> Column | None:
    """The column with this title, or else the one named for the lesson. A number is not enough:
    "Homework 3" need not be lesson 03."""
    if roster.system == MOODLE:
        return roster.columns[0]
    topic = name_key(re.sub(r"^\d+\W*", "", lesson) or lesson)
    tests: list[Callable[[Column], bool]] = [
        lambda column: name_key(column.header) == name_key(wanted or lesson),
        lambda column: name_key(column.title) == name_key(wanted or lesson),
        lambda column: not wanted and f"_{topic}_" in f"_{name_key(column.title)}_",
    ]
    for test in tests:
        found = list(filter(test, roster.columns))
        if len(found) > 1:
            raise CourseError(f"{lesson} could go in {titles(found)}. Name one with --column.")
        if found:
            return found[0]
    if wanted:
        raise CourseError(
            f"{roster.path.name} has no column {wanted!r}. It has {titles(roster.columns)}."
        )
    return None


def titles(columns: Sequence[Column]) -> str:
    return ", ".join(repr(column.header) for column in columns) or "no assignment"


def add_column(roster: Roster, grades: Grades) -> Column:
    """Canvas makes an assignment for a column that it does not know."""
    column = Column(len(roster.header.cells), grades.lesson.name)
    for row in roster.sheet.rows:
        if len(row.cells) == column.index:
            roster.sheet.set(row, column.index, "")
    roster.sheet.set(roster.header, column.index, column.header)
    if roster.points_row:
        points = figure(grades.out_of).replace(".", roster.decimal_mark)
        roster.sheet.set(roster.points_row, column.index, points)
    return column


def lms_id(grade: Grade, system: str) -> str:
    if grade.receipt and grade.receipt.system == system:
        return grade.receipt.id
    return (grade.student.lms_user_id or "") if system == CANVAS else ""


def fill(roster: Roster, column: Column, grades: Grades, warn: Warn) -> int:
    """Write each score that there is, and return how many. Every other cell stays as it is."""
    maximum, mark = roster.maximum(column), roster.decimal_mark
    scale = maximum / grades.out_of if maximum and grades.out_of else 1.0
    handed_in = [grade for grade in grades.rows if grade.status != NOT_SUBMITTED]
    pairs = _match(roster, handed_in, warn)
    matched = {grade.student.id for _, grade in pairs}
    if handed_in and not matched:
        raise CourseError(
            f"No one who handed in {grades.lesson.name} is in {roster.path.name}. "
            "Is it from another course or assignment?"
        )
    filled = 0
    for line, grade in pairs:
        before, who = line.row[column.index], [grade.student.id]
        if grade.score is None:
            if before:
                warn("The roster's own grade stays, as there is none here to give", who)
            continue
        if before.casefold() in ("ex", "excused"):
            warn("Excused in the roster, and left so", who)
            continue
        score = grade.score * scale
        if roster.system == MOODLE and maximum and round(score, 2) > maximum:
            warn("Cut to the maximum, as Moodle skips a grade above it", who)
            score = maximum
        filled += 1
        if not _is_same(before, figure(score)):
            roster.sheet.set(line.row, column.index, figure(score).replace(".", mark))
            if before:
                warn("A different grade in the roster was replaced", who)
    warn(
        f"Not found in {roster.path.name}, so their grades are not in it",
        (grade.student.id for grade in handed_in if grade.student.id not in matched),
    )
    found = {id(line) for line, _ in pairs}
    warn(
        "In the roster with no submission, so left as they were",
        (line.name or line.id for line in roster.lines if id(line) not in found),
    )
    return filled


def _is_same(cell: str, score: str) -> bool:
    number = cell.replace(",", ".")
    return (number.rstrip("0").rstrip(".") if "." in number else number) == score


def _match(roster: Roster, grades: list[Grade], warn: Warn) -> list[tuple[Line, Grade]]:
    """By the LMS's id. Those without one, who came by the exchange or in a plain folder, are found
    by login or email address, or last by a name that only one row and one student have."""
    by_id = _grouped(grades, lambda grade: [lms_id(grade, roster.system)])
    pairs = [(line, by_id[line.id][0]) for line in roster.lines if len(by_id[line.id]) == 1]
    others = [grade for grade in grades if not lms_id(grade, roster.system)]
    for keys_of_line, keys_of_grade in ((_logins, _accounts), (_line_names, _student_names)):
        lines, students = _grouped(roster.lines, keys_of_line), _grouped(others, keys_of_grade)
        taken = {id(line) for line, _ in pairs}
        for grade in list(others):
            keys = [key for key in keys_of_grade(grade) if len(students[key]) == 1]
            fitting = {id(line): line for key in keys for line in lines[key]}
            if len(fitting) == 1 and not fitting.keys() & taken:
                taken |= fitting.keys()
                pairs.append((fitting.popitem()[1], grade))
                others.remove(grade)
                if keys_of_line is _line_names:
                    warn("Matched to the roster by name alone", [grade.student.id])
    return pairs


def _grouped(items: Sequence[Item], keys: Callable[[Item], list[str]]) -> dict[str, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        for key in set(filter(None, keys(item))):
            groups[key].append(item)
    return groups


def _logins(line: Line) -> list[str]:
    logins = [login.casefold() for login in (line.email, *line.logins)]
    return logins + [login.partition("@")[0] for login in logins]


def _accounts(grade: Grade) -> list[str]:
    return [grade.student.id.casefold(), (grade.student.email or "").casefold()]


def _line_names(line: Line) -> list[str]:
    return [name_key(line.name)]


def _student_names(grade: Grade) -> list[str]:
    return [name_key(grade.student.name or grade.student.id)]
