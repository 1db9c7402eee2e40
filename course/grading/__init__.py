"""From an assignment and a submission to a result. Only `batch` needs nbgrader.

`program` divides the tests between two processes. `walk` runs cells and plain tests in the
student's, `trusted` runs checks in the grader's, and `run` makes verdicts of both.
"""
