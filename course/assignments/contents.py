"""The contents page that a learner or a student opens first.

It is a notebook, because JupyterLab opens a Markdown file as text to edit.
"""

import json
from collections.abc import Mapping
from typing import Any

from course.assignments.navigation import link

CONTENTS = "Contents.ipynb"
INTRODUCTION = """\
# Bayesian statistics for astronomers

Each lesson is a lecture and its exercises in one notebook, and takes 60 to 90 minutes."""
HOW_TO_WORK = """\
## How to work

1. Open a lesson and run its cells in order with **Shift+Enter**.
2. At an exercise, replace `raise NotImplementedError()` with your code and run the cell.
3. Run the check below it. If your answer is wrong, the check says what came back and often why.
4. If you are stuck, open a hint. The first is a nudge and the second a method.
5. When you come back another day, click where you stopped and choose \
**Run, Run All Above Selected Cell**.

The **Validate** button in a notebook's toolbar runs all of its visible checks afresh. \
Points come from hidden tests, which ask the same things on other inputs.
"""


def contents_page(links: Mapping[str, str]) -> str:
    """A handout's page. `links` has each notebook's title, by its path from the page."""
    lessons = "\n".join(f"- {link(title, path)}" for path, title in links.items())
    page = page_of({"contents": f"{INTRODUCTION}\n\n{lessons}\n\n{HOW_TO_WORK}"})
    return json.dumps(page, indent=1)


def page_of(texts: Mapping[str, str]) -> dict[str, Any]:
    """A notebook with a Markdown cell for each id and text."""
    cells = [markdown_cell(id, text) for id, text in texts.items()]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def markdown_cell(id: str, text: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": id, "metadata": {}, "source": text}
