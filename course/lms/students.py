"""Give each sender in a download the student id that they have had all term."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from nbgrader.api import Gradebook
from sqlalchemy import bindparam, insert, select, update

from course.gradebook.recording import STUDENTS
from course.lms.downloads import safe_name
from course.lms.layouts import (
    ANONYMOUS,
    BLACKBOARD,
    CANVAS,
    MOODLE,
    Delivery,
    Sender,
)
from course.submissions.receipts import Receipt

_BLIND = "participant"


@dataclass(frozen=True)
class Student:
    """A row of nbgrader's student table."""

    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.first_name, self.last_name]))


def read_students(gradebook: Gradebook) -> dict[str, Student]:
    return {row.id: Student(**row._mapping) for row in gradebook.db.execute(select(STUDENTS))}


def name_key(name: str) -> str:
    """The same for "García, María" and "maría garcía", and fit for a folder's name."""
    text = unicodedata.normalize("NFKC", " ".join(_split(name)).lower())
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in text if c not in "'’")
    return "_".join("".join(kept).split())


def identify(
    delivery: Delivery,
    known: dict[str, Student],
    receipts: dict[str, Receipt],
    class_names: Iterable[str] = (),
) -> tuple[dict[str, str], list[str]]:
    """Each sender's student id, and notes. `receipts` are this lesson's, by student id."""
    collected = {r.id: student for student, r in receipts.items() if r.system == delivery.system}
    ids = {sender: collected[sender] for sender in delivery.senders if sender in collected}
    new = [sender for sender in delivery.senders.values() if sender.id not in ids]
    notes: list[str] = []
    if delivery.system == MOODLE:
        wanted = _moodle_ids(delivery, new, known, collected, class_names, notes)
    else:
        wanted = _lasting_ids(delivery.system, new, known)
    if any(sender.id.startswith(ANONYMOUS) for sender in new) and delivery.system == CANVAS:
        notes.append("The download is anonymous, so these students will match no Canvas gradebook.")

    if min(len(known), len(new)) > 2 and not ids and not known.keys() & wanted.values():
        notes.append(
            f"None of these students is among the {len(known)} in the gradebook; all were added. "
            "If they are the same people through another system, they are now listed twice."
        )

    spelling = {id.casefold(): id for id in known}
    taken = {id.casefold() for id in ids.values()}
    for sender in sorted(new, key=lambda sender: wanted[sender.id] not in known):
        id = without_markup(wanted[sender.id]).strip(". ") or "unnamed"
        if id not in known:
            id = spelling.get(id.casefold(), id)
        first_choice, copy = id, 1
        while id.casefold() in taken:
            copy += 1
            id = f"{first_choice}_{copy}"
        taken.add(id.casefold())
        ids[sender.id] = id
    return ids, notes


def enrol(gradebook: Gradebook, delivery: Delivery, ids: dict[str, str]) -> None:
    """Add the new students, and fill in what is blank. What the instructor entered stays."""
    known = read_students(gradebook)
    added, changed = [], []
    for sender in delivery.senders.values():
        student = before = known.get(ids[sender.id], Student(ids[sender.id]))
        if name_key(student.name) in ("", _BLIND):
            first, last = _split(without_markup(sender.name)[:128])
            student = replace(student, first_name=first or None, last_name=last or None)
        lasts = delivery.system in (CANVAS, BLACKBOARD) and not sender.id.startswith(ANONYMOUS)
        student = replace(
            student,
            email=student.email or sender.email or None,
            lms_user_id=student.lms_user_id or (sender.id if lasts else None),
        )
        if student.id not in known:
            added.append(asdict(student))
        elif student != before:
            changed.append({**asdict(student), "row": student.id})
    if added:
        gradebook.db.execute(insert(STUDENTS), added)
    if changed:
        gradebook.db.execute(update(STUDENTS).where(STUDENTS.c.id == bindparam("row")), changed)
    gradebook.db.commit()


def without_markup(text: str) -> str:
    """Formgrader puts names and ids into its pages unescaped."""
    return "".join(c for c in text if c.isprintable() and c not in '<>"')


def _split(name: str) -> tuple[str, str]:
    """First and last names, as far as one string tells."""
    if name.count(",") == 1:
        last, first = name.split(",")
    else:
        first, _, last = name.strip().rpartition(" ")
    return first.strip(), last.strip()


def _lasting_ids(system: str, senders: list[Sender], known: dict[str, Student]) -> dict[str, str]:
    """Canvas's user id, Blackboard's username and a folder's name stay the same all term."""
    by_lms_id = {s.lms_user_id: s.id for s in known.values() if system in (CANVAS, BLACKBOARD)}
    ids = {}
    for sender in senders:
        name = name_key(sender.name) if system == CANVAS else ""
        ids[sender.id] = by_lms_id.get(sender.id) or _folder_name(name, sender.id)
    return ids


def _moodle_ids(
    delivery: Delivery,
    senders: list[Sender],
    known: dict[str, Student],
    collected: dict[str, str],
    class_names: Iterable[str],
    notes: list[str],
) -> dict[str, str]:
    """By email address, or else by name. Where a name is shared, never guess whose work it is."""
    by_email = {s.email.casefold(): s.id for s in known.values() if s.email}
    by_name = defaultdict(list)
    for student in known.values():
        by_name[name_key(student.name or student.id)].append(student)
    names = Counter(name_key(sender.name) for sender in delivery.senders.values())
    names |= Counter(map(name_key, class_names))
    # Within one Moodle assignment, a known name with a new id is someone else. But a download in
    # which every id is new and most names are known is a second assignment, for resubmissions.
    present = set(collected.values())
    returning = sum(any(s.id in present for s in by_name[name]) for name in names)
    if len(senders) == len(delivery.senders) and returning > max(1, len(senders) / 2):
        present = set()

    ids, unsure = {}, set()
    for sender in senders:
        name = name_key(sender.name)
        namesakes = by_name[name]
        is_shared = names[name] > 1 or len(namesakes) > 1 or name in ("", _BLIND)
        is_other = any(s.id in present or (s.email and sender.email) for s in namesakes)
        if sender.email.casefold() in by_email:
            ids[sender.id] = by_email[sender.email.casefold()]
        elif is_shared or is_other or (not namesakes and name in known):
            ids[sender.id] = _folder_name(name, sender.id)
            if not sender.email:
                unsure.add(sender.name)
        else:
            ids[sender.id] = namesakes[0].id if namesakes else _folder_name(name)
    notes += [
        f"More than one student may be called {name}. Their grades will reach the right rows, but "
        "only the email addresses in a --roster can follow them from one assignment to the next."
        for name in sorted(unsure)
    ]
    return ids


def _folder_name(*pieces: str) -> str:
    return "_".join(safe_name(piece.lstrip(". ")) for piece in pieces if piece)
