"""Write results into nbgrader's gradebook, leaving what was given by hand as it is.

This goes through nbgrader's tables and not its `Gradebook` methods, which commit once for each cell
and add up every score each time they load a row. Here a submission is one transaction.
"""

from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.api import Gradebook, MissingEntry, new_uuid
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import bindparam, insert, select, text, update
from traitlets.config import Config

from course.assignments.assignment import Lesson
from course.errors import CourseError
from course.grading.results import Result

STUDENTS, GRADES, COMMENTS = (table.__table__ for table in (api.Student, api.Grade, api.Comment))
SUBMISSIONS, NOTEBOOKS = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
# Without these, each look-up of one student's marks reads the whole class's.
_INDEXED = {"grade": "notebook_id", "comment": "notebook_id", "submitted_notebook": "assignment_id"}


class Recorder:
    def __init__(self, gradebook: Gradebook, lesson: Lesson):
        self.gradebook, self.db, self.lesson = gradebook, gradebook.db, lesson
        unbuilt = (
            f"The gradebook does not match {lesson.name}. Run: bayes-course build {lesson.name}"
        )
        try:
            notebook = gradebook.find_notebook(lesson.name, lesson.name)
        except MissingEntry:
            raise CourseError(unbuilt) from None
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        marked = [*notebook.grade_cells, *notebook.task_cells]
        self.grade_cells = {cell.id: cell.name for cell in marked}
        self.comment_cells = {
            c.id: c.name for c in [*notebook.solution_cells, *notebook.task_cells]
        }
        self.tasks = {cell.name for cell in notebook.task_cells}
        points = {c.grade_id: c.points for c in lesson.cells if c.is_test or c.is_marked_by_hand}
        if points != {cell.name: cell.max_score for cell in marked}:
            raise CourseError(unbuilt)
        self.answer_under = {t.grade_id: n for n, tests in lesson.exercises.items() for t in tests}
        if gradebook.engine.name in ("sqlite", "postgresql"):
            for table, column in _INDEXED.items():
                self.db.execute(
                    text(f"CREATE INDEX IF NOT EXISTS {table}_by_{column} ON {table} ({column})")
                )
        self.db.commit()

    def recorded_students(self) -> set[str]:
        of_lesson = SUBMISSIONS.c.assignment_id == self.assignment_id
        return set(self.db.scalars(select(SUBMISSIONS.c.student_id).where(of_lesson)))

    def record(self, result: Result, previous: Result | None, timestamp: datetime | None) -> None:
        """Store the scores, and flag on `result` each mark whose answer has changed."""
        mine = {"assignment_id": self.assignment_id, "student_id": result.student}
        if result.not_graded and result.student not in self.recorded_students():
            return  # A row would show as a score of 0.
        self._find_or_add(STUDENTS, {"id": result.student})
        submission = self._find_or_add(SUBMISSIONS, mine)
        self.db.execute(update(SUBMISSIONS).filter_by(id=submission).values(timestamp=timestamp))
        notebook = self._find_or_add(
            NOTEBOOKS, {"assignment_id": submission, "notebook_id": self.notebook_id}
        )
        self._record_grades(notebook, result, previous)
        comments = [
            {
                "row": row.id,
                "auto_comment": None if self._answered(name, result) else "No response.",
            }
            for name, row in self._rows(COMMENTS, self.comment_cells, notebook)
        ]
        self._update(COMMENTS, comments)
        if result.flags or result.not_graded:
            self.db.execute(update(NOTEBOOKS).filter_by(id=notebook).values(flagged=True))
        self.db.commit()

    def apply_late_policy(self, config: Config) -> None:
        """nbgrader's own penalties, for everyone: due dates and marks change between runs."""
        duedate = self.gradebook.find_assignment(self.lesson.name).duedate
        of_lesson = update(NOTEBOOKS).filter_by(notebook_id=self.notebook_id)
        self.db.execute(of_lesson.values(late_submission_penalty=None))
        if duedate is not None:
            late = self.db.query(api.SubmittedAssignment).filter(
                SUBMISSIONS.c.assignment_id == self.assignment_id, SUBMISSIONS.c.timestamp > duedate
            )
            policy = AssignLatePenalties(config=config)
            policy.init_plugin()
            for submission in late.all():
                for notebook in submission.notebooks if submission.total_seconds_late > 0 else []:
                    penalty = policy.plugin_inst.late_submission_penalty(
                        submission.student_id, notebook.score, submission.total_seconds_late
                    )
                    if penalty is not None:
                        notebook.late_submission_penalty = min(max(penalty, 0), notebook.score)
        self.db.commit()

    def _record_grades(self, notebook: str, result: Result, previous: Result | None) -> None:
        earned = {verdict.test: verdict.earned for verdict in result.verdicts}
        changes = []
        for name, row in self._rows(GRADES, self.grade_cells, notebook):
            blank = not result.not_graded and not self._answered(name, result)
            score = earned.get(name, 0.0 if blank else None)
            if (
                row.manual_score is not None
                and previous
                and self._doubted(name, row, result, previous)
            ):
                result.doubted_marks[name] = row.manual_score
                result.flags.append(f"the answer under your mark for {name} has changed")
            unmarked = score is None and row.manual_score is None
            needs_look = unmarked or name in result.doubted_marks
            changes.append({"row": row.id, "auto_score": score, "needs_manual_grade": needs_look})
        self._update(GRADES, changes)

    def _doubted(self, name: str, row: Any, result: Result, previous: Result) -> bool:
        """Has the answer changed, now or before, with the mark not looked at since?"""
        answer = self.answer_under.get(name, name)
        still = previous.doubted_marks.get(name) == row.manual_score and row.needs_manual_grade
        return bool(still) or previous.answers.get(answer) != result.answers.get(answer)

    def _answered(self, name: str, result: Result) -> bool:
        return name in result.answers or name in self.tasks

    def _rows(self, table: Any, cells: dict[str, str], notebook: str) -> list[tuple[str, Any]]:
        """The notebook's row for each of `cells`, with the cell's name."""
        query = select(table).filter_by(notebook_id=notebook)
        rows = self.db.execute(query).all()
        if missing := cells.keys() - {row.cell_id for row in rows}:
            self.db.execute(
                insert(table), [{"cell_id": c, "notebook_id": notebook} for c in missing]
            )
            rows = self.db.execute(query).all()
        return sorted((cells[row.cell_id], row) for row in rows)

    def _update(self, table: Any, changes: list[dict[str, Any]]) -> None:
        if changes:
            self.db.execute(update(table).where(table.c.id == bindparam("row")), changes)

    def _find(self, table: Any, fields: dict[str, str]) -> str | None:
        return self.db.scalar(select(table.c.id).filter_by(**fields))

    def _find_or_add(self, table: Any, fields: dict[str, str]) -> str:
        found = self._find(table, fields)
        if found is None:
            found = fields.get("id") or new_uuid()
            self.db.execute(insert(table), {"id": found, **fields})
        return found
