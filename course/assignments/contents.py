"""The contents page that a learner or a student opens first."""

import json
from collections.abc import Mapping
from urllib.parse import quote

CONTENTS = "Contents.ipynb"
_INTRODUCTION = """\
# Bayesian statistics for astronomers

Each lesson is a lecture and its exercises in one notebook, and takes 60 to 90 minutes.

{lessons}

## How to work

1. Open a lesson and run its cells in order with **Shift+Enter**.
2. At an exercise, replace `raise NotImplementedError()` with your code and run the cell.
3. Run the check below it. If your answer is wrong, the check says what came back and often why.
4. If you are stuck, open a hint. The first is a nudge and the second a method.

The **Validate** button in a notebook's toolbar runs all of its visible checks afresh. \
Points come from hidden tests, which ask the same things on other inputs.
"""
_SELF_STUDY = """
To run those too, save your notebook, open a terminal (File, New, Terminal) and type
`bayes-course check`.
"""


def contents_page(links: Mapping[str, str], self_study: bool) -> str:
    """A notebook, because JupyterLab opens a Markdown file as text to edit.

    `links` has each notebook's title, by its path from the page.
    """
    lines = [f"- [{title}]({quote(path)})" for path, title in links.items()]
    text = _INTRODUCTION.format(lessons="\n".join(lines)) + (_SELF_STUDY if self_study else "")
    cell = {"cell_type": "markdown", "id": "contents", "metadata": {}, "source": text}
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {"cells": [cell], "metadata": {"kernelspec": kernel}}
    return json.dumps({**notebook, "nbformat": 4, "nbformat_minor": 5}, indent=1)
