"""Give each sender in a download a student id of their own, and a row for the gradebook."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from course.gradebook.students import Student
from course.lms.deliveries import Delivery, Sender
from course.lms.names import name_key, split_name, without_markup
from course.lms.system import Collecting, System
from course.submissions.receipts import Receipt

NAMELESS = ("", "participant")
"""The keys of names that say nothing, and give way when the real one is known."""


def identify(
    system: System, delivery: Delivery, receipts: dict[str, Receipt], collecting: Collecting
) -> dict[str, str]:
    """Each sender's student id. `receipts` are this lesson's, by student id."""
    known = collecting.known
    collected = defaultdict(list)
    for student, receipt in receipts.items():
        if receipt.system == system.name:
            collected[receipt.id].append(student)
    wanted = system.student_ids(delivery, dict(collected), collecting)
    if min(len(known), len(wanted)) > 2 and not known.keys() & wanted.values():
        delivery.notes.append(
            f"None of these students is among the {len(known)} in the gradebook; all were added. "
            "If they are the same people through another system, they are now listed twice."
        )

    ids = {sender: id for sender, id in wanted.items() if id in collected[sender]}
    spelling = {id.casefold(): id for id in known}
    taken = {id.casefold() for id in ids.values()}
    new = [sender for sender in delivery.senders if sender not in ids]
    for sender in sorted(new, key=lambda sender: wanted[sender] not in known):
        id = without_markup(wanted[sender]).strip(". ") or "unnamed"
        if id not in known:
            id = spelling.get(id.casefold(), id)
        first_choice, copy = id, 1
        while id.casefold() in taken:
            copy += 1
            id = f"{first_choice}_{copy}"
        taken.add(id.casefold())
        ids[sender] = id
    return ids


def lasting_ids(
    delivery: Delivery,
    collected: dict[str, list[str]],
    known: dict[str, Student],
    new_id: Callable[[Sender], str],
) -> dict[str, str]:
    """Student ids, for a system that calls each sender the same all term."""
    by_lms_id = {s.lms_user_id: s.id for s in known.values() if s.lms_user_id}
    return {
        id: collected[id][-1] if id in collected else by_lms_id.get(s.lms_user_id) or new_id(s)
        for id, s in delivery.senders.items()
    }


def with_blanks_filled(student: Student, sender: Sender) -> Student:
    """What the instructor entered stays."""
    if name_key(student.name) in NAMELESS:
        first, last = split_name(without_markup(sender.name)[:128])
        student = replace(student, first_name=first or None, last_name=last or None)
    return replace(
        student,
        email=student.email or sender.email or None,
        lms_user_id=student.lms_user_id or sender.lms_user_id or None,
    )
