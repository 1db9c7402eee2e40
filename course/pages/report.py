"""The class report: the spread of scores, pass rates, common mistakes and who needs attention."""

import math
import os
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from course.assignments.assignment import Lesson
from course.grading.verdicts import Verdict
from course.pages.outline import Question, lesson_title
from course.pages.pages import render
from course.pages.standing import Standing

_MOST_BARS = 25


@dataclass
class Mistake:
    question: Question
    example: Verdict
    students: list[Standing] = field(default_factory=list)


@dataclass
class Outcome:
    """How the class did on one question."""

    question: Question
    states: Counter[str] = field(default_factory=Counter)
    earned: list[float] = field(default_factory=list)
    unmarked: list[Standing] = field(default_factory=list)
    unexplained: int = 0
    """Students whose answer failed in a way that has no name."""


def report_page(
    lesson: Lesson, questions: Sequence[Question], standings: Sequence[Standing]
) -> bytes:
    graded = [standing for standing in standings if standing.graded]
    possible = sum(question.points for question in questions)
    totals = [standing.record.total for standing in graded]

    def page_of(standing: Standing) -> str:
        path = f"../feedback/{standing.record.student}/{lesson.name}/{lesson.name}.html"
        return quote(os.fsencode(path))

    return render(
        "report.html",
        title=lesson_title(lesson),
        lesson=lesson.name,
        possible=possible,
        standings=standings,
        graded=graded,
        totals=totals,
        median=statistics.median(totals) if totals else None,
        bars=histogram(totals, possible),
        outcomes=outcomes(questions, graded),
        mistakes=common_mistakes(graded),
        under_half=[s for s in graded if _before_penalty(s) < (possible - s.unmarked) / 2],
        page_of=page_of,
    )


def histogram(totals: Sequence[float], possible: float) -> list[tuple[int, int]]:
    """Each bar's lowest score and its number of students. Extra credit lengthens the axis."""
    top = max([possible, *totals])
    width = max(1, math.ceil(top / _MOST_BARS))
    counts = Counter(int(round(total, 6) // width) for total in totals)
    return [(bar * width, counts[bar]) for bar in range(int(round(top, 6) // width) + 1)]


def outcomes(questions: Sequence[Question], graded: Sequence[Standing]) -> list[Outcome]:
    found = {question.name: Outcome(question) for question in questions}
    for standing in graded:
        for score in standing.scores:
            outcome = found[score.question.name]
            outcome.states[score.state] += 1
            if score.state == "unmarked":
                outcome.unmarked.append(standing)
            else:
                outcome.earned.append(score.earned)
            outcome.unexplained += {verdict.cause for verdict in score.failures} == {None}
    return [outcome for outcome in found.values() if outcome.question.scored]


def common_mistakes(graded: Sequence[Standing]) -> list[Mistake]:
    """The commonest first. Each student counts once for each mistake in each exercise."""
    found: dict[tuple[int, str], Mistake] = {}
    for standing in graded:
        for position, score in enumerate(standing.scores):
            for name, verdict in score.mistakes.items():
                mistake = found.setdefault((position, name), Mistake(score.question, verdict))
                mistake.students.append(standing)
    return sorted((found[key] for key in sorted(found)), key=lambda m: -len(m.students))


def _before_penalty(standing: Standing) -> float:
    return standing.record.total + standing.record.penalty
