"""Reasons to look at a student's work, and Formgrader's flag, which is only up or down.

We raise that flag for each new reason, and lower it when none is left. The instructor settles the
reasons by lowering it. One that the instructor raised is never lowered for them.
"""

from collections.abc import Sequence

from course.gradebook.records import Flags, Record

OWN_FLAG = "you flagged it in Formgrader"


def flags_now(record: Record) -> Flags:
    """As they were last written, with whatever the instructor has done in Formgrader since."""
    before = record.entry.flags if record.entry else Flags()
    rows = {row.id: bool(row.flagged) for row in record.notebooks.values()}
    # Format 1 did not say who raised a flag.
    were_up = before.is_ours or dict.fromkeys(rows if before.raised else (), True)
    is_ours = {id: were_up.get(id, False) for id, is_up in rows.items() if is_up}
    if is_ours:
        return Flags(before.raised, before.settled, is_ours)
    # The flag of a notebook that has been renamed is gone, but no one lowered it.
    was_lowered = bool(were_up.keys() & rows.keys())
    return Flags([], before.settled + before.raised * was_lowered)


def unsettled(record: Record, doubts: Sequence[str]) -> list[str]:
    now = flags_now(record)
    own = [] if all(now.is_ours.values()) else [OWN_FLAG]
    return [doubt for doubt in doubts if doubt not in now.settled] + own


def flags_for(record: Record, doubts: Sequence[str]) -> Flags:
    """What to write, now that these are all the reasons."""
    now = flags_now(record)
    raised = [doubt for doubt in doubts if doubt not in now.settled]
    is_ours = {id: ours for id, ours in now.is_ours.items() if raised or not ours}
    if set(raised) - set(now.raised):
        is_ours = {row.id: True for row in record.notebooks.values()} | is_ours
    return Flags(raised, [doubt for doubt in doubts if doubt in now.settled], is_ours)
