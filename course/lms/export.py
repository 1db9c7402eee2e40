"""Grades for a spreadsheet or an LMS. Whoever has no score is left empty, never 0."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course.errors import CourseError
from course.files import write_whole
from course.folder import Course
from course.gradebook.grades import (
    NOT_SUBMITTED,
    TO_MARK,
    Grades,
    exercise_cells,
    handed_in,
    read_grades,
)
from course.lms.filling import add_column, fill, find_column, lms_id, titles
from course.lms.layouts import CANVAS, MOODLE
from course.lms.rosters import Column, Roster, read_roster
from course.lms.sheets import figure, new_sheet
from course.submissions.receipts import load_receipt

Cells = list[str | float | None]


@dataclass
class Report:
    """What the instructor should know about one lesson's grades."""

    lesson: str
    summary: str = ""
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """What happened, and to whom."""

    def warn(self, what: str, students: Iterable[str]) -> None:
        for student in students:
            self.warnings.setdefault(what, []).append(student)


def export(
    course: Course,
    lessons: Sequence[str] = (),
    format: str | None = None,
    roster: Path | None = None,
    column: str | None = None,
    output: Path | None = None,
) -> tuple[Path, list[Report]]:
    names = list(dict.fromkeys(map(course.resolve, lessons))) or handed_in(course)
    if not names:
        raise CourseError("There are no grades yet. Run `collect` and `grade` first.")
    sheet = read_roster(roster) if roster else None
    if sheet and format not in (None, sheet.system.lower()):
        raise CourseError(f"{roster} is from {sheet.system}, but --format is {format}.")
    if column and not (sheet and sheet.system == CANVAS):
        raise CourseError("--column names an assignment in a Canvas gradebook, given as --roster.")
    format = sheet.system.lower() if sheet else format or "csv"
    if output is None:
        output = Path("grades.csv" if format == "csv" else f"grades-{format}.csv")
        if roster and output.exists() and output.samefile(roster):
            raise CourseError(f"That would write over {roster}. Name a file with --output.")
    if output.is_dir():
        raise CourseError(f"{output} is a folder. Name a file with --output.")

    if sheet:
        reports = _fill_roster(course, sheet, names, bool(lessons), column)
        write_whole(output, bytes(sheet.sheet))
        return output, reports
    if format == "moodle":
        raise CourseError(
            "Moodle takes grades only in its own worksheet. On the assignment's submissions page, "
            "choose Download grading worksheet, and pass that file as --roster."
        )
    everything = [read_grades(course, name) for name in names]
    reports = [report_on(grades) for grades in everything]
    if format == "canvas":
        write_whole(output, new_sheet(_canvas_rows(everything, reports)))
    else:  # Without a byte-order mark, Excel garbles accents.
        write_whole(output, new_sheet(_plain_rows(everything)).encode("utf-8-sig", "replace"))
    return output, reports


def report_on(grades: Grades) -> Report:
    scored = sum(grade.score is not None for grade in grades.rows)
    summary = f"{scored} of {len(grades.rows)} students have a score, out of {grades.out_of:g}."
    report = Report(grades.lesson.name, summary)
    for grade in grades.rows:
        who = [grade.student.id]
        if grade.score is None and grade.status != NOT_SUBMITTED:
            report.warn(f"Left empty, as {grade.status} ({grade.notes[0]})", who)
        elif grade.status == TO_MARK:
            waiting = ", ".join(name for name, points in grade.points.items() if points is None)
            report.warn(f"Scored without {waiting}, which is not yet marked", who)
        if grade.flagged:
            report.warn("Scored, but flagged for you to look at", who)
        if grade.penalty:
            report.warn("Late, with points taken off", who)
        elif grade.late and grade.score is not None:
            why = "" if grade.time else " (the LMS gave no time, so no late policy applies)"
            report.warn(f"Late, with nothing taken off{why}", who)
    return report


def _plain_rows(everything: list[Grades]) -> list[Cells]:
    exercises = list(
        dict.fromkeys(n for grades in everything for n in exercise_cells(grades.lesson))
    )
    about: Cells = ["student", "name", "email", "lms_id", "lesson", "status", "late", "submitted"]
    rows = [[*about, "score", "out_of", "late_penalty", *exercises, "notes"]]
    for grades in everything:
        for grade in grades.rows:
            student = grade.student
            row: Cells = [student.id, student.name, student.email, student.lms_user_id]
            row += [grades.lesson.name, grade.status, "late" if grade.late else ""]
            row += [f"{grade.time:%Y-%m-%d %H:%M:%S} UTC" if grade.time else ""]
            row += [grade.score, grades.out_of, grade.penalty, *map(grade.points.get, exercises)]
            rows.append([*row, "; ".join(grade.notes)])
    return rows


def _canvas_rows(everything: list[Grades], reports: list[Report]) -> list[Cells]:
    """A gradebook of our own making. Canvas finds students by ID and assignments by title."""
    people: dict[str, Cells] = {}
    for place, (grades, report) in enumerate(zip(everything, reports, strict=True)):
        for grade in grades.rows:
            if (id := lms_id(grade, CANVAS)).isdigit():
                name = grade.student.name or grade.student.id
                row = people.setdefault(id, [name, id, "", *[None] * len(everything)])
                if grade.score is not None:
                    row[3 + place] = grade.score
            elif grade.status != NOT_SUBMITTED:
                report.warn("Left out, as they have no Canvas id", [grade.student.id])
        report.summary += f" Canvas will put them in an assignment titled {grades.lesson.name}."
    if not people:
        raise CourseError("No student has a Canvas id. Pass Canvas's own gradebook as --roster.")
    return [
        ["Student", "ID", "Section", *(grades.lesson.name for grades in everything)],
        ["Points Possible", "", "", *(grades.out_of for grades in everything)],
        *people.values(),
    ]


def _fill_roster(
    course: Course, roster: Roster, names: list[str], were_named: bool, wanted: str | None
) -> list[Report]:
    if roster.system == MOODLE and not were_named:
        names = [name for name in names if _was_collected_from(course, name, roster)] or names
    if len(names) > 1 and (wanted or roster.system == MOODLE):
        raise CourseError(
            f"That takes one lesson's grades. Name one of {', '.join(names)}, "
            f"as in: bayes-course export {names[-1]} --roster ..."
        )
    columns = _choose_columns(roster, names, were_named, wanted)
    reports = []
    for name in names:
        if roster.columns and name not in columns:
            reports.append(Report(name, "Not exported, as no column is named for it."))
            continue
        grades = read_grades(course, name)
        report = report_on(grades)
        column = columns.get(name) or add_column(roster, grades)
        filled = fill(roster, column, grades, report.warn)
        new = "" if name in columns else "a new column, "
        report.summary = (
            f"{filled} of {len(roster.lines)} rows filled in, in {new}{column.header!r}."
        )
        if (maximum := roster.maximum(column)) and maximum != grades.out_of:
            report.summary += f" Scores out of {grades.out_of:g} are scaled to {figure(maximum)}."
        else:
            report.summary += f" Scores are out of {grades.out_of:g}."
        reports.append(report)
    return reports


def _was_collected_from(course: Course, lesson: str, worksheet: Roster) -> bool:
    ids = {(MOODLE, line.id) for line in worksheet.lines}
    folders = (course.folder("submitted", s, lesson) for s in course.students("submitted", lesson))
    return any((r.system, r.id) in ids for r in map(load_receipt, folders) if r)


def _choose_columns(
    roster: Roster, names: list[str], were_named: bool, wanted: str | None
) -> dict[str, Column]:
    columns = {name: c for name in names if (c := find_column(roster, name, wanted))}
    if len(names) == len(roster.columns) == 1 and not columns:
        (only,) = roster.columns
        if not any(line.row[only.index] for line in roster.lines):
            columns[names[0]] = only
    missing = [name for name in names if name not in columns]
    if roster.columns and missing and (were_named or not columns):
        raise CourseError(
            f"No column of {roster.path.name} is named for {missing[0]}. "
            f"Choose one of {titles(roster.columns)} with --column."
        )
    if len({column.index for column in columns.values()}) < len(columns):
        raise CourseError(
            f"Two lessons fit one column of {roster.path.name}. Export each with --column."
        )
    return columns
