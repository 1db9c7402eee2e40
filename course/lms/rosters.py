"""Read a Canvas gradebook or a Moodle grading worksheet: who is in it, and where grades go."""

import contextlib
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import dateutil.parser

from course.errors import CourseError
from course.lms.layouts import CANVAS, MOODLE
from course.lms.sheets import SEPARATORS, Row, Sheet

MAX_ROSTER_MB = 10
_HEADER_WITHIN = 20
_NUMBER = re.compile(r"\d[\d., ]*")
_PARTICIPANT = re.compile(r"(\D*)(\d+)")
_CANVAS_ID = re.compile(r"\s*\(\d+\)$")
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|points|grade|status)$")
_CANVAS_LOGINS = ("sis user id", "sis login id", "integration id")


@dataclass
class Line:
    """One student's row."""

    row: Row
    id: str
    name: str
    email: str = ""
    logins: list[str] = field(default_factory=list)
    time: datetime | None = None
    late: bool = False


@dataclass
class Column:
    index: int
    header: str
    maximum: str = ""

    @property
    def title(self) -> str:
        return _CANVAS_ID.sub("", self.header)


@dataclass
class Roster:
    path: Path
    system: str
    sheet: Sheet
    header: Row
    lines: list[Line]
    columns: list[Column]
    """Those that take grades."""
    points_row: Row | None = None

    def maximum(self, column: Column) -> float | None:
        text = column.maximum
        if not text:
            return None
        where = f"In {self.path.name}, the maximum for {column.header!r} is {text!r}"
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            raise CourseError(f"{where}, which can be read in two ways. Write it in digits only.")
        if not _NUMBER.fullmatch(text):
            raise CourseError(f"{where}, which is not a number of points.")
        *thousands, last = re.split("[.,]", text.replace(" ", ""))
        return float(f"{''.join(thousands)}.{last}" if thousands else last)

    @property
    def decimal_mark(self) -> str:
        """That of the numbers in it. With none, semicolons go with decimal commas."""
        numbers = [column.maximum for column in self.columns]
        numbers += [line.row[column.index] for column in self.columns for line in self.lines]
        marks = (m[1] for text in numbers if (m := re.fullmatch(r"[\d.,]*\d([.,])\d+", text)))
        return next(marks, "," if self.sheet.separator == ";" else ".")


def read_roster(path: Path) -> Roster:
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MAX_ROSTER_MB * 1e6:
        raise CourseError(f"{path} is larger than a roster's limit of {MAX_ROSTER_MB} MB.")
    content = path.read_bytes()
    if b"\0" in content:
        raise CourseError(f"{path} is a workbook or is in UTF-16. Save it as CSV UTF-8.")
    for separator in SEPARATORS:
        sheet = Sheet(content, separator)
        rows = [row for row in sheet.rows if any(cell.strip(' "') for cell in row.cells)]
        for place, header in enumerate(rows[:_HEADER_WITHIN]):
            for reader in (_canvas, _moodle):
                if roster := reader(path, sheet, header, rows[place + 1 :]):
                    return roster
    raise CourseError(
        f"{path} is neither a Canvas gradebook, with the columns Student and ID, nor a Moodle "
        "grading worksheet, with Identifier and Grade."
    )


def _places(header: Row) -> dict[str, int]:
    titles = (" ".join(text.replace("_", " ").casefold().split()) for text in header.texts())
    places: dict[str, int] = {}
    for place, title in enumerate(titles):
        places.setdefault(title, place)
    return places


def _canvas(path: Path, sheet: Sheet, header: Row, rows: list[Row]) -> Roster | None:
    at = _places(header)
    names = [at[title] for title in ("student", "firstname", "lastname") if title in at]
    if not names or "id" not in at:
        return None
    points = next((r for r in rows if "points possible" in r[min(names)].casefold()), None)
    people = [row for row in rows if row is not points and row.texts() != header.texts()]
    lines = [
        Line(
            row,
            row[at["id"]].removesuffix(".0").lstrip("0"),
            " ".join(row[place] for place in names),
            logins=[row[at.get(title)] for title in _CANVAS_LOGINS],
        )
        for row in people
        if row[at["id"]] or any(row[at.get(title)] for title in _CANVAS_LOGINS)
    ]
    about = (*_CANVAS_LOGINS, "", "student", "firstname", "lastname", "id", "root account")
    skipped = {at.get(title) for title in (*about, "section", "notes")}
    columns = [
        Column(place, title, points[place] if points else "")
        for place, title in enumerate(header.texts())
        if title and place not in skipped
    ]
    columns = [
        column
        for column in columns
        if "read only" not in column.maximum.casefold()
        and not _CANVAS_TOTAL.search(column.header.casefold())
    ]
    return Roster(path, CANVAS, sheet, header, lines, columns, points)


def _moodle(path: Path, sheet: Sheet, header: Row, rows: list[Row]) -> Roster | None:
    at = _places(header)
    if not {"identifier", "grade"} <= at.keys():
        at = _translated(header, rows)
    if not at:
        return None
    if "scale" in at:
        raise CourseError(f"{path} is graded on a scale. In Moodle, set the grade type to Point.")
    lines = [
        Line(
            row,
            match[2],
            row[at.get("full name")],
            row[at.get("email address")],
            time=_time(row[at.get("last modified (submission)")]),
            late=bool(re.search(r"\blate\b", row[at.get("status")], re.IGNORECASE)),
        )
        for row in rows
        if (match := _PARTICIPANT.fullmatch(row[at["identifier"]]))
    ]
    maximum = next(filter(None, (line.row[at.get("maximum grade")] for line in lines)), "")
    column = Column(at["grade"], header[at["grade"]], maximum)
    return Roster(path, MOODLE, sheet, header, lines, [column])


def _translated(header: Row, rows: list[Row]) -> dict[str, int]:
    """The columns of a worksheet in another language, from Moodle's order and what they hold.

    The identifier and the name come first. The grade is just before the maximum, which is the same
    number in every row, and the "Last modified (grade)" column comes later.
    """
    rows = [row for row in rows if (m := _PARTICIPANT.fullmatch(row[0])) and m[1]]
    titles = header.texts()
    dates = [place for place, title in enumerate(titles) if title.endswith(")")]
    if not rows or not dates or _PARTICIPANT.fullmatch(titles[0]):
        return {}
    values = [{row[place] for row in rows} for place in range(dates[-1])]
    maxima = [p for p, v in enumerate(values) if len(v) == 1 and _NUMBER.fullmatch(min(v))]
    if not maxima or maxima[-1] < 3:
        return {}
    at = {"identifier": 0, "full name": 1, "grade": maxima[-1] - 1, "maximum grade": maxima[-1]}
    if not all(text == "" or _NUMBER.fullmatch(text) for text in values[at["grade"]]):
        return {}
    emails = [p for p, v in enumerate(values[: at["grade"]]) if any("@" in text for text in v)]
    return at | ({"email address": emails[0]} if emails else {})


def _time(text: str) -> datetime | None:
    """Moodle writes "Friday, 6 March 2026, 2:15 PM". 06/03/2026 could be either of two days."""
    if re.search(r"[A-Za-z]{3}.*\d{4}.*\d:\d\d|^\d{4}-\d\d-\d\d.\d\d:\d\d", text[:80]):
        with contextlib.suppress(ValueError, OverflowError):
            return dateutil.parser.parse(text, ignoretz=True)
    return None
