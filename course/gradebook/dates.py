"""Due dates, each student's own, and the course's time zone."""

from datetime import datetime

from sqlalchemy import Connection, delete, insert, update
from traitlets.config import Config

from course.errors import CourseError
from course.gradebook import tables as t
from course.gradebook.lateness import Zones
from course.gradebook.records import Outline, read_setting
from course.times import zone_named

_ZONE = "time zone"


def read_zones(connection: Connection, outline: Outline, config: Config) -> Zones:
    name = read_setting(connection, outline, _ZONE)
    remembered = zone_named(name) if name else None
    try:
        exchange = zone_named(name) if (name := config.Exchange.get("timezone")) else None
    except CourseError:
        exchange = None  # `collect` says what is wrong with it.
    return Zones(remembered or exchange, exchange or remembered)


def remember_zone(connection: Connection, name: str) -> None:
    connection.execute(delete(t.SETTINGS).filter_by(name=_ZONE))
    connection.execute(insert(t.SETTINGS), {"name": _ZONE, "value": name})


def set_class_due(connection: Connection, outline: Outline, due: datetime | None) -> None:
    connection.execute(update(t.ASSIGNMENTS).filter_by(id=outline.id).values(duedate=due))
    outline.due = due


def set_own_due(
    connection: Connection, outline: Outline, student: str, due: datetime | None
) -> None:
    """It replaces any extension that they had, and waits for work that has not come yet."""
    whose = {"assignment": outline.name, "student": student}
    connection.execute(delete(t.DUE_DATES).filter_by(**whose))
    submission = update(t.SUBMISSIONS).filter_by(assignment_id=outline.id, student_id=student)
    connection.execute(submission.values(extension=None))
    if due:
        connection.execute(insert(t.DUE_DATES), {**whose, "due": due})
