"""Our steps in nbgrader's `generate_assignment` and `generate_solution`."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader import preprocessors as stock
from nbgrader.api import Comment, Grade, MissingEntry

from course.assignments.assignment import STAMP, TARGETS_CELL, source_digest
from course.assignments.cells import cells_of
from course.errors import CourseError

Processed = tuple[NotebookNode, dict[str, Any]]
_WIDGET = "application/vnd.jupyter.widget-view+json"


class StoreTargets(stock.NbGraderPreprocessor):
    """Run the solutions through the grader, and keep what the visible checks need: a collapsed
    cell of target values and advice, which stands in for the hidden keys."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Processed:
        from course.authoring.verify import targets_from_solutions

        folder = Path(resources["metadata"]["path"])
        nb.metadata[STAMP] = {"source": source_digest(folder)}
        if targets := targets_from_solutions(cells_of(nb), folder):
            source = (
                "# Run this cell too. It holds the target values for the checks below.\n"
                f'check.load("{targets}")'
            )
            metadata = {"editable": False, "deletable": False, "jupyter": {"source_hidden": True}}
            setup = next(i for i, cell in enumerate(nb.cells) if cell.cell_type == "code")
            nb.cells.insert(setup + 1, new_code_cell(source, id=TARGETS_CELL, metadata=metadata))
        return nb, resources


class VerifyRelease(stock.NbGraderPreprocessor):
    """Refuse a release that gives an answer away, or in which a blank earns points."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Processed:
        from course.authoring.verify import verify_release

        for cell in nb.cells:
            cell.source = cell.source.strip("\n")
        verify_release(nb, Path(resources["metadata"]["path"]))
        return nb, resources


class SyncCells(stock.SaveCells):
    """nbgrader's SaveCells, but cells may come and go after submissions are in."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook is not None and notebook.submissions:
            self._remove_cells(notebook)
            self._add_cells(notebook)
        super()._create_notebook(nb)

    def _kinds(self) -> dict[str, dict[str, Any]]:
        kinds = ("grade", "solution", "task", "source")
        return {kind: getattr(self, f"new_{kind}_cells") for kind in kinds}

    def _remove_cells(self, notebook: Any) -> None:
        db = self.gradebook.db
        for kind, wanted in self._kinds().items():
            for cell in getattr(notebook, f"{kind}_cells"):
                if cell.name in wanted:
                    continue
                grades = db.query(Grade).filter_by(cell_id=cell.id).all()
                comments = db.query(Comment).filter_by(cell_id=cell.id).all()
                marked = any(g.manual_score is not None or g.extra_credit for g in grades)
                if marked or any(comment.manual_comment for comment in comments):
                    db.rollback()
                    raise CourseError(
                        f"cell {cell.name}: it is gone from the lesson, but has marks or comments "
                        "given by hand. Put it back, or clear them in Formgrader."
                    )
                for row in [*grades, *comments, cell]:
                    db.delete(row)
        db.commit()

    def _add_cells(self, notebook: Any) -> None:
        for kind, wanted in self._kinds().items():
            for name in wanted.keys() - {cell.name for cell in getattr(notebook, f"{kind}_cells")}:
                add = getattr(self.gradebook, f"add_{kind}_cell")
                cell = add(name, self.notebook_id, self.assignment_id, **wanted[name])
                rows = {"grade": [Grade], "solution": [Comment], "task": [Grade, Comment]}
                for submission in notebook.submissions:
                    for row in rows.get(kind, []):
                        self.gradebook.db.add(row(cell_id=cell.id, notebook=submission))
        self.gradebook.db.commit()


class TidySolution(stock.NbGraderPreprocessor):
    """Refuse errors and warnings, and drop whatever differs from one run to the next."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Processed:
        nb.metadata.language_info = {"name": "python"}
        for described, cell in zip(cells_of(nb), nb.cells, strict=True):
            outputs: list[NotebookNode] = []
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    raise CourseError(f"cell {described.name}: {output.ename}: {output.evalue}")
                if output.get("name") == "stderr":
                    raise CourseError(f"cell {described.name}: it warns: {output.text.strip()}")
                widget = output.get("data", {}).pop(_WIDGET, None)
                if widget and "image/png" not in output.data and described.is_illustration:
                    raise CourseError(f"cell {described.name}: {output.data['text/plain']}")
                if output.output_type == "stream" and outputs and "text" in outputs[-1]:
                    outputs[-1].text += output.text
                else:
                    outputs.append(output)
            if cell.cell_type == "code":
                cell.outputs = outputs
            else:  # A marker would show as a heading.
                cell.source = re.sub(
                    r"(?m)^#+ *((?:BEGIN|END) SOLUTION)$", r"<!-- \1 -->\n", cell.source
                )
        return nb, resources


RELEASE_STEPS = [
    stock.IncludeHeaderFooter,
    stock.InstantiateTests,
    stock.LockCells,
    stock.CheckCellMetadata,
    StoreTargets,
    stock.ClearSolutions,
    stock.ClearOutput,
    stock.ComputeChecksums,
    SyncCells,
    stock.ClearHiddenTests,
    stock.ClearMarkScheme,
    VerifyRelease,
    stock.ComputeChecksums,
    stock.CheckCellMetadata,
]
SOLUTION_STEPS = [
    stock.IncludeHeaderFooter,
    stock.LockCells,
    stock.ClearOutput,
    StoreTargets,
    stock.ClearHiddenTests,  # The keys would bury the lesson.
    stock.Execute,
    TidySolution,
]
