"""From an LMS download or a folder to submitted/.

Everything is unpacked beside submitted/'s folders first, and moved in only if all of it can be.
"""

import contextlib
import itertools
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from dateutil.tz import gettz

from course.assignments.assignment import notebook_path
from course.assignments.cells import Cell, cells_of, read_notebook
from course.errors import CourseError
from course.folder import Course
from course.lms.downloads import (
    LEADS_OUT,
    Entry,
    clutter,
    open_download,
    require_within_limits,
)
from course.lms.layouts import (
    FOLDERS,
    MOODLE,
    Attempt,
    Delivery,
    order_of,
    sort_out,
)
from course.lms.rosters import read_roster
from course.lms.students import Student, enrol, identify, read_students
from course.lms.unpacking import Unpacked, inside, unpack
from course.submissions.attempts import OLDER, Shelf
from course.submissions.rebuild import is_for_lesson
from course.submissions.receipts import Receipt, load_receipt
from course.workers import core_count

_SAMPLE = 15


@dataclass
class Arrival:
    student: str
    outcome: str
    late: bool
    notes: list[str]


@dataclass
class Collection:
    lesson: str
    system: str
    arrivals: list[Arrival] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)
    """Each file's name in the download, and why."""
    clutter: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def collect(
    course: Course, lesson: str, path: Path, roster: Path | None = None, force: bool = False
) -> Collection:
    lesson = course.resolve(lesson)
    submitted, source = (course.root / "submitted").resolve(), path.resolve()
    if source.is_relative_to(submitted) or submitted.is_relative_to(source):
        raise CourseError(f"{path} holds submitted/ or is in it. Name a download kept elsewhere.")
    zone_name = course.config.Exchange.get("timezone", "UTC")
    if (zone := gettz(zone_name)) is None:
        raise CourseError(f"c.Exchange.timezone is {zone_name!r}, which is not a time zone.")
    with open_download(path) as entries:
        delivery, collection = _survey(entries, lesson, path)
        class_names = _add_worksheet(delivery, roster, collection) if roster else []
        with course.lock(), _staging(course) as staging:
            staged = _stage(delivery, staging)
            if not force:
                _require_lesson(course, lesson, [attempts[-1][1] for attempts in staged.values()])
            ids = _enrol(course, delivery, class_names, collection)
            for sender in sorted(staged, key=ids.__getitem__):
                shelf = Shelf(course.folder("submitted", ids[sender], lesson), zone)
                _deliver(shelf, sender, staged[sender], collection, force)
    if any(attempt.time for attempts in staged.values() for attempt, _ in attempts):
        collection.notes.append(
            f"Times were read as {zone_name}. If {delivery.system}'s clock is in another zone, "
            "set c.Exchange.timezone in nbgrader_config.py and collect again."
        )
    collection.unplaced.sort()
    return collection


def _survey(entries: list[Entry], lesson: str, path: Path) -> tuple[Delivery, Collection]:
    visible = [entry for entry in entries if not clutter(entry.parts)]
    delivery = sort_out([entry for entry in visible if entry.problem != LEADS_OUT], lesson)
    delivery.strays += [entry for entry in visible if entry.problem == LEADS_OUT]
    collection = Collection(lesson, delivery.system)
    collection.clutter.update(filter(None, (clutter(entry.parts) for entry in entries)))
    whose = "its name does not say whose it is"
    collection.unplaced = [(entry.name, entry.problem or whose) for entry in delivery.strays]
    if not delivery.senders or not any(entry.is_notebook or entry.is_zip for entry in entries):
        raise CourseError(
            f"{path} holds no notebook with a student's name. Give a download from Canvas, Moodle "
            "or Blackboard, or a folder with a folder or a notebook named for each student."
        )
    count, size = len(entries), sum(entry.size for entry in entries)
    for entry in entries:
        if entry.is_zip and not entry.problem:
            inner: list[Entry] = []
            with contextlib.suppress(CourseError):  # It is reported when its turn comes.
                inner = inside(entry, entry.read())
            count, size = count + len(inner), size + sum(file.size for file in inner)
            require_within_limits(count, size)
            if delivery.system == FOLDERS and _is_download(inner, lesson):
                raise CourseError(f"{entry.name} in {path} is itself a download. Collect that.")
    return delivery, collection


def _is_download(entries: list[Entry], lesson: str) -> bool:
    delivery = sort_out([entry for entry in entries if not entry.problem], lesson)
    return delivery.system != FOLDERS and len(delivery.senders) > 1


def _add_worksheet(delivery: Delivery, path: Path, collection: Collection) -> list[str]:
    """Add what Moodle leaves out of its download, and return the names of the whole class."""
    roster = read_roster(path)
    if (delivery.system, roster.system) != (MOODLE, MOODLE):
        raise CourseError("Here --roster is only for a Moodle download and its grading worksheet.")
    lines = [line for line in roster.lines if line.id in delivery.senders]
    if not lines:
        raise CourseError(f"{path} lists no one in the download. Is it another assignment's?")
    for line in lines:
        sender = delivery.senders[line.id]
        sender.email = line.email
        for attempt in sender.attempts.values():
            attempt.time, attempt.late = line.time, line.late
            attempt.order = order_of(line.time) if line.time else None
    if untimed := len(delivery.senders) - sum(line.time is not None for line in lines):
        collection.notes.append(
            f"{path.name} gives no time that can be read for {untimed} of the submissions. "
            "Times are read from a worksheet in English that no spreadsheet has saved again."
        )
    return [line.name for line in roster.lines]


@contextlib.contextmanager
def _staging(course: Course) -> Iterator[Path]:
    staging = course.root / "submitted" / ".incoming"
    shutil.rmtree(staging, ignore_errors=True)  # A run that was killed leaves it behind.
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        with contextlib.suppress(OSError):
            staging.parent.rmdir()  # Only if it is empty


def _stage(delivery: Delivery, staging: Path) -> dict[str, list[tuple[Attempt, Unpacked]]]:
    """Each sender's attempts, the latest last. Unzipping and hashing release Python's lock."""
    folders = (staging / str(number) for number in itertools.count())
    pool = ThreadPoolExecutor(min(core_count(), 4))
    try:
        jobs = {
            sender.id: [(a, pool.submit(unpack, a, next(folders))) for a in sender.in_order()]
            for sender in delivery.senders.values()
        }
        return {id: [(attempt, job.result()) for attempt, job in jobs[id]] for id in jobs}
    except CourseError as error:
        raise CourseError(f"{error} Nothing was collected. Download it again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _require_lesson(course: Course, lesson: str, attempts: list[Unpacked]) -> None:
    """Refuse a download in which most of a sample of the class handed in something else."""
    attempts = [attempt for attempt in attempts if attempt.notebooks]
    sample = [_readable(a.notebooks) for a in attempts[:: len(attempts) // _SAMPLE + 1]]
    sample = [notebooks for notebooks in sample if notebooks]

    def fitting(name: str) -> int:
        master = cells_of(read_notebook(notebook_path(course.root / "source", name)))
        return sum(any(is_for_lesson(master, cells) for cells in own) for own in sample)

    if 2 * (right := fitting(lesson)) < len(sample):
        other = next((n for n in course.lesson_names() if 2 * fitting(n) > len(sample)), None)
        raise CourseError(
            f"Of {len(sample)} submissions looked at, {len(sample) - right} are not {lesson}"
            + (f": this looks like {other}" if other else "")
            + ". Nothing was collected. To collect it anyway, pass --force."
        )


def _readable(paths: Sequence[Path]) -> list[list[Cell]]:
    notebooks = []
    for path in paths[:_SAMPLE]:
        with contextlib.suppress(CourseError):  # Grading says what is wrong with it.
            notebooks.append(cells_of(read_notebook(path)))
    return notebooks


def _enrol(
    course: Course, delivery: Delivery, class_names: list[str], collection: Collection
) -> dict[str, str]:
    lesson = collection.lesson
    present = course.students("submitted", lesson)
    receipts = {
        id: r for id in present if (r := load_receipt(course.folder("submitted", id, lesson)))
    }
    with course.gradebook() as gradebook:
        known = {id: Student(id) for id in present} | read_students(gradebook)
        ids, notes = identify(delivery, known, receipts, class_names)
        for id in ids.values():
            folder = course.root / "submitted" / id
            if folder.is_symlink() or id.startswith(".") or Path(id).name != id:
                raise CourseError(f"submitted/{id} is a link or a path, so nothing was collected.")
        enrol(gradebook, delivery, ids)
    collection.notes += notes
    return ids


def _deliver(
    shelf: Shelf,
    sender: str,
    attempts: list[tuple[Attempt, Unpacked]],
    collection: Collection,
    force: bool,
) -> None:
    for attempt, unpacked in attempts:
        receipt = Receipt(collection.system, sender, unpacked.digest, attempt.order, attempt.late)
        collection.unplaced += unpacked.unplaced
        collection.clutter.update(unpacked.clutter)
        if unpacked is not attempts[-1][1]:
            shelf.add_earlier(unpacked.folder, receipt, attempt.time)
            continue
        outcome = shelf.add_latest(unpacked.folder, receipt, attempt.time, force)
        notes = shelf.notes
        if outcome != OLDER:
            notes += unpacked.notes + ([] if unpacked.notebooks else ["no notebook was handed in"])
        late = (load_receipt(shelf.current) or receipt).late
        collection.arrivals.append(Arrival(shelf.current.parent.name, outcome, late, notes))
