"""Results in format 1, which were kept in autograded/ and not in the gradebook."""

import json
from pathlib import Path

from course.assignments.assignment import Assignment
from course.gradebook.records import UNKNOWN, Entry, Flags
from course.results import Result

RESULT_FILE = "result.json"


def read_entry(folder: Path, assignment: Assignment) -> Entry | None:
    """What `folder` holds, if that is a whole result in format 1. Grading moves it in."""
    try:
        fields = json.loads((folder / RESULT_FILE).read_bytes())
        if fields["format"] != 1:
            return None
        for verdict in fields["verdicts"]:
            likely = f"\n  Likely cause: {verdict['cause']}. "
            verdict["finding"], _, verdict["advice"] = verdict["message"].partition(likely)
            verdict["earned"] = verdict["points"] * verdict["passed"]
        result, doubted = Result.from_fields(fields), fields["doubted_marks"]
    except (OSError, ValueError, TypeError, KeyError):
        return None
    raised = list(result.flags)
    doubts = {
        k: (mark, f"the answer under your mark for {k} has changed") for k, mark in doubted.items()
    }
    result.flags = [flag for flag in raised if flag not in (why for _, why in doubts.values())]
    result.flags = [flag for flag in result.flags if not flag.startswith("timestamp.txt cannot")]
    tasks = (
        question.key for question in assignment.questions if question.cell.nbgrader.get("task")
    )
    result.answers |= dict.fromkeys(tasks, UNKNOWN)
    return Entry([result], doubts=doubts, flags=Flags(raised))
