"""Rebuild a submission: the lesson's cells, with what the student wrote put in its place."""

import builtins
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from course.assignments import code
from course.assignments.assignment import TARGETS_CELL, exercises_in
from course.assignments.cells import Cell, same_text
from course.submissions.matching import listed, match_cells
from course.submissions.salvage import salvage

ANSWERED_ELSEWHERE = "# Answered in another cell."


@dataclass(frozen=True)
class Step:
    cell: Cell
    author: Literal["lesson", "answer", "added"]
    """An answer cell that is still blank is the lesson's."""


@dataclass
class Rebuilt:
    steps: list[Step] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    tests_last: bool = False
    """The submission holds no test cell, so nothing says where among its cells they belong."""

    @property
    def answered(self) -> int:
        return sum(step.author == "answer" for step in self.steps)


def as_solved(master: Sequence[Cell]) -> Rebuilt:
    """A master, as if a student had handed it in."""
    return Rebuilt([Step(cell, "answer" if cell.is_answer else "lesson") for cell in master])


def is_for_lesson(lesson: Sequence[Cell], submitted: Sequence[Cell]) -> bool:
    names = set(exercises_in(lesson)) or {cell.grade_id for cell in lesson if cell.is_answer}
    if any(cell.is_answer and cell.grade_id in names for cell in submitted):
        return True
    # Another lesson may hand the student one of this lesson's functions in a locked cell.
    if set(exercises_in(submitted)) - names - {cell.grade_id for cell in lesson}:
        return False
    return any(code.bound_names(cell.source) & names for cell in submitted if cell.is_code)


def rebuild(lesson: Sequence[Cell], submitted: Sequence[Cell], is_older: bool = False) -> Rebuilt:
    """`is_older` says that the submission began as an earlier release of the lesson."""
    result = Rebuilt()
    own, added = match_cells(lesson, submitted, result.repairs)
    for place, cell in enumerate(lesson):
        version = own.get(place)
        if cell.is_answer:
            result.steps.append(_answer(cell, version))
        elif cell.id != TARGETS_CELL:
            is_question = any(_is_written(after) for after in lesson[place + 1 : place + 2])
            extra = salvage(cell, version, is_question) if version else None
            steps = [Step(cell, "lesson"), *([Step(extra, "added")] if extra else [])]
            result.steps += steps[::-1] if cell.is_test else steps
            if version and cell.grade_id and _differs(version, cell) and (extra or not is_older):
                result.repairs.append(f"changed cell restored: {cell.name}")
        result.steps += [
            Step(Cell(c.kind, c.source, attachments=c.attachments), "added") for c in added[place]
        ]
    missing = [cell for place, cell in enumerate(lesson) if cell.grade_id and place not in own]
    if missing and not is_older:
        result.repairs.append(f"missing cells restored: {listed([c.name for c in missing])}")
    elif unseen := [cell.name for cell in missing if cell.is_answer]:
        result.flags.append(f"it is an earlier release, which may not have had {listed(unseen)}")
    result.tests_last = not any(lesson[place].is_test for place in own)
    for name in exercises_in(lesson):
        _follow_definition(name, result)
    for slot, step in enumerate(result.steps):
        if _is_written(step.cell) and step.author == "lesson":
            _follow_prose(slot, result)
    return result


def _answer(blank: Cell, own: Cell | None) -> Step:
    if own is None or not own.source.strip() or same_text(own, blank):
        return Step(blank, "lesson")
    return Step(replace(blank, source=own.source, attachments=own.attachments), "answer")


def _is_written(cell: Cell) -> bool:
    return cell.is_answer and not cell.is_code


def _differs(own: Cell, cell: Cell) -> bool:
    same_form = own.kind == cell.kind and own.metadata.get("tags") == cell.metadata.get("tags")
    return not (same_form and same_text(own, cell))


def _follow_definition(name: str, result: Rebuilt) -> None:
    """Let a function written in a new cell stand in for an answer cell that was left blank."""
    steps = result.steps
    slot = next((i for i, step in enumerate(steps) if step.cell.grade_id == name), None)
    if slot is None or not steps[slot].cell.is_answer:
        return
    test = next((i for i in range(slot, len(steps)) if steps[i].cell.is_test), len(steps))
    elsewhere = [
        i
        for i, step in enumerate(steps)
        if i != slot and step.author != "lesson" and step.cell.is_code
        if name in code.bound_names(step.cell.source)
    ]
    if not result.tests_last:
        _flag_late_helpers(steps[slot].cell, steps[:test], steps[test:], result)
    if not elsewhere:
        return
    if steps[slot].author == "answer":
        if elsewhere[-1] > test and not result.tests_last:
            result.flags.append(f"{name} is defined again below its tests; the earlier one counts")
        return
    source = ANSWERED_ELSEWHERE if elsewhere[0] < test else steps[elsewhere[-1]].cell.source
    steps[slot] = Step(replace(steps[slot].cell, source=source), "answer")
    result.repairs.append(f"answer taken from another cell: {name}")


def _flag_late_helpers(answer: Cell, above: list[Step], below: list[Step], result: Rebuilt) -> None:
    late = code.used_names(answer.source) & _bound([s for s in below if s.author == "added"])
    if late and (late := late - _bound(above) - set(dir(builtins))):
        result.flags.append(f"{answer.name} uses {min(late)}, which is defined below its tests")


def _bound(steps: list[Step]) -> set[str]:
    return {name for s in steps if s.cell.is_code for name in code.bound_names(s.cell.source)}


def _follow_prose(slot: int, result: Rebuilt) -> None:
    """Let text beside a blank written answer stand in for it, so that a person marks it."""
    steps, blank = result.steps, result.steps[slot].cell
    above, below = (
        [step.cell for step in itertools.takewhile(lambda step: step.author == "added", side)]
        for side in (reversed(steps[:slot]), steps[slot + 1 :])
    )
    # A code cell with no statements holds comments, or prose typed into the wrong kind of cell.
    prose = [c for c in [*above[::-1], *below] if not (c.is_code and code.statements(c.source))]
    if text := "\n\n".join(cell.source for cell in prose).replace(blank.source, "").strip():
        attachments = {name: image for c in prose for name, image in c.attachments.items()}
        steps[slot] = Step(replace(blank, source=text, attachments=attachments), "answer")
        result.repairs.append(f"answer taken from another cell: {blank.name}")
    elif any(step.author == "added" and not step.cell.is_code for step in steps[slot:]):
        result.flags.append(f"{blank.name} is blank, but text was added further down")
